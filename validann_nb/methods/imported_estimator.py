"""Models that scikit-learn fitted elsewhere. A network among them keeps its weights."""

from copy import deepcopy
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding, Predictor
from ..data.labels import plain_label
from ..data.response import Response
from ..data.table import default_names
from ..fitting.model import FittedModel
from .estimator import WithoutWeights
from .estimator.predictors import OnOwnColumns, decision_threshold
from .estimator.recipe import EstimatorDetails
from .imported import imported_network, unnamed_response

_ACTIVATIONS = {"identity": "linear", "logistic": "sigmoid"}
_AFFINE_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


class ImportedEstimator(WithoutWeights):
    name = "imported estimator"

    def code(self, model: FittedModel) -> str:
        response = model.settings["response"]
        named = "" if response is None else f", response={response!r}"
        call = f"model = vn.from_sklearn(fitted{named})"
        return f"import validann_nb as vn\n\n# `fitted` is the fitted estimator.\n{call}"


def imported_estimator(fitted: Any, response: str | None) -> FittedModel:
    _check_fitted(fitted)
    if (network := _as_network(getattr(fitted, "best_estimator_", fitted), response)) is not None:
        return network
    fitted = deepcopy(fitted)  # the caller may go on to fit it again
    named = hasattr(fitted, "feature_names_in_")
    names = list(fitted.feature_names_in_) if named else default_names(fitted.n_features_in_)
    classes: Any = getattr(fitted, "classes_", ())
    if np.ndim(classes[0] if len(classes) else 0):
        raise ValueError("The estimator predicts several responses at once. Fit one for each.")
    levels = tuple(map(plain_label, classes))
    described = Response(
        response or unnamed_response(names), "nominal" if levels else "continuous", levels
    )
    return FittedModel(
        ImportedEstimator(),
        described,
        Encoding(tuple(map(Predictor, names)), 0 if named else len(names)),
        OnOwnColumns(fitted, described, decision_threshold(fitted)),
        settings={"response": response},
        details=EstimatorDetails(getattr(fitted, "best_estimator_", fitted)),
    )


def _check_fitted(fitted: Any) -> None:
    kind = type(fitted).__name__
    if isinstance(fitted, type) or not hasattr(fitted, "predict"):
        raise ValueError(
            f"from_sklearn needs a fitted estimator that can predict, which a {kind} cannot. "
            "A search must have refit=True."
        )
    if not hasattr(fitted, "n_features_in_"):
        raise ValueError(
            f"This {kind} has not been fitted to a table. Fit it first, or have it fitted and "
            "cross-validated with vn.estimator."
        )


def _as_network(fitted: Any, response: str | None) -> FittedModel | None:
    """An MLP with one hidden layer, with any linear scalers before it folded into its weights."""
    steps = [step for _, step in getattr(fitted, "steps", [(None, fitted)])]
    *scalers, mlp = [step for step in steps if step not in (None, "passthrough")]
    linear = all(
        type(s).__name__ in _AFFINE_SCALERS and not getattr(s, "clip", False) for s in scalers
    )
    if len(getattr(mlp, "coefs_", ())) != 2 or not linear:
        return None
    (into, out_of), (hidden_bias, output_bias) = mlp.coefs_, mlp.intercepts_
    if out_of.shape[1] > 1 and mlp.out_activation_ != "softmax":
        raise ValueError("The MLP predicts several responses at once. Fit one for each response.")
    for scaler in reversed(scalers):
        slope, shift = _affine(scaler)
        into, hidden_bias = slope[:, None] * into, hidden_bias + shift @ into
    layers = [np.vstack([hidden_bias, into]).T, np.vstack([output_bias, out_of]).T]
    return imported_network(
        np.append(*layers),
        (*into.shape, out_of.shape[1]),
        order="nnet",
        act_hid=_ACTIVATIONS.get(mlp.activation, mlp.activation),
        act_out=_ACTIVATIONS.get(mlp.out_activation_, mlp.out_activation_),
        predictors=getattr([*scalers, mlp][0], "feature_names_in_", None),
        levels=getattr(mlp, "classes_", None),
        response=response,
    )


def _affine(scaler: Any) -> tuple[Array, Array]:
    """The slope and shift by which a scaler maps each column."""
    if type(scaler).__name__ == "MinMaxScaler":
        return scaler.scale_, scaler.min_
    scale = np.ones(scaler.n_features_in_) if scaler.scale_ is None else scaler.scale_
    centre = (
        scaler.mean_ if getattr(scaler, "with_mean", False) else getattr(scaler, "center_", None)
    )
    return 1 / scale, -(0 if centre is None else centre) / scale
