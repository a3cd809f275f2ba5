"""scikit-learn estimators around `ann` and `svem`. Importing this module needs scikit-learn.

They skip the built-in cross-validation, as scikit-learn brings its own. The fitted model is
`model_`, for `vn.validann(estimator.model_, x=..., obs=...)`.
"""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .api.recipes import Recipe, ann, svem
from .arrays import Array
from .data.labels import plain_label
from .data.table import default_names


class _Estimator(BaseEstimator):
    _recipe: ClassVar[Recipe]

    def _fit(self, x: Array, y: Any, kind: str, sample_weight: Any) -> Self:
        settings = self.get_params()
        seed = settings.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(1_000_000)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        check_consistent_length(y, weights)
        order = np.lexsort([y, *x.T])  # scikit-learn expects the order of rows not to matter
        table, y, weights = self._named(x[order]), y[order], weights[order]
        settings |= {"kind": kind, "weights": weights, "cv": None, "seed": seed}
        settings |= {"groups": False, "time": False}  # its columns are plain numbers
        self.model_ = self._recipe(table, y, list(table), **settings)
        return self

    def _named(self, x: Array) -> pd.DataFrame:
        return pd.DataFrame(
            x, columns=getattr(self, "feature_names_in_", default_names(x.shape[1]))
        )

    def _new(self, x: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._named(validate_data(self, x, reset=False))


class _Regressor(RegressorMixin, _Estimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        x, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        return self._fit(x, y, "continuous", sample_weight)

    def predict(self, X: Any) -> Array:
        table = self._new(X)
        return self.model_.predict(table).to_numpy(copy=True)


class _Classifier(ClassifierMixin, _Estimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        x, y = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        return self._fit(x, y, "nominal", sample_weight)

    def predict_proba(self, X: Any) -> Array:
        table = self._new(X)
        # A class whose rows all had weight 0 is unknown to the model.
        columns = [plain_label(label) for label in self.classes_]
        return (
            self.model_.predict_proba(table)
            .reindex(columns=columns, fill_value=0.0)
            .to_numpy(copy=True)
        )

    def predict(self, X: Any) -> Array:
        chances = self.predict_proba(X)
        return self.classes_[chances.argmax(axis=1)]


class _Ann(_Estimator):
    _recipe = ann

    def __init__(
        self,
        size: int | None = None,
        decay: float | str = "auto",
        restarts: int | None = None,
        act_hid: str = "tanh",
        skip: bool = False,
        maxit: int = 200,
        random_state: Any = None,
    ) -> None:
        self.size, self.decay, self.restarts, self.act_hid = size, decay, restarts, act_hid
        self.skip, self.maxit, self.random_state = skip, maxit, random_state


class _Svem(_Estimator):
    _recipe = svem

    def __init__(
        self,
        size: int = 3,
        n_models: int | None = None,
        exclude: float = 0.5,
        leave_out: int = 2,
        tours: int = 5,
        random_state: Any = None,
    ) -> None:
        self.size, self.n_models, self.exclude = size, n_models, exclude
        self.leave_out, self.tours, self.random_state = leave_out, tours, random_state


class AnnRegressor(_Regressor, _Ann):
    """`vn.ann` for a continuous response.

    Parameters
    ----------
    size : int, optional
    decay : float or "auto"
    restarts : int, optional
    act_hid : str
    skip : bool
    maxit : int
        These are as for `vn.ann`.
    random_state : int or RandomState, optional

    Attributes
    ----------
    model_ : Model
    """


class AnnClassifier(_Classifier, _Ann):
    """`vn.ann` for classes.

    Parameters
    ----------
    size : int, optional
    decay : float or "auto"
    restarts : int, optional
    act_hid : str
    skip : bool
    maxit : int
        These are as for `vn.ann`.
    random_state : int or RandomState, optional

    Attributes
    ----------
    model_ : Model
    """


class SvemRegressor(_Regressor, _Svem):
    """`vn.svem` for a continuous response.

    Parameters
    ----------
    size : int
    n_models : int, optional
    exclude : float
    leave_out : int
    tours : int
        These are as for `vn.svem`.
    random_state : int or RandomState, optional

    Attributes
    ----------
    model_ : Model
    """


class SvemClassifier(_Classifier, _Svem):
    """`vn.svem` for classes.

    Parameters
    ----------
    size : int
    n_models : int, optional
    exclude : float
    leave_out : int
    tours : int
        These are as for `vn.svem`.
    random_state : int or RandomState, optional

    Attributes
    ----------
    model_ : Model
    """
