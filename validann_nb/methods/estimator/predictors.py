"""scikit-learn's estimators as fitted predictors."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ...arrays import Array
from ...data.encoding import Encoding, Predictor
from ...data.labels import position_of
from ...data.response import Response
from ...fitting.predictor import FittedPredictor, mirrored_threshold


@dataclass(frozen=True)
class _Estimator(FittedPredictor):
    estimator: Any
    response: Response
    threshold: float = 0.5

    @property
    def gives_chances(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def mirrored(self) -> Self:
        response = replace(self.response, positive=1 - self.response.positive)
        return replace(self, response=response, threshold=mirrored_threshold(self.threshold))

    def _outputs_of(self, table: Any, usable: Array) -> Array:
        """`table` holds the usable rows."""
        outputs = np.full((self.response.outputs, len(usable)), np.nan)
        if usable.any():
            outputs[:, usable] = self._predicted(table)
        return outputs

    def _predicted(self, table: Any) -> Array:
        estimator, response = self.estimator, self.response
        if not response.is_classes:
            predicted = np.asarray(estimator.predict(table), float).reshape(len(table), -1)
            if predicted.shape[1] > 1:
                raise ValueError(
                    "The estimator predicts several responses at once. Fit one for each."
                )
            return predicted.T
        # A fold may have lacked a class.
        chances = np.zeros((len(response.levels), len(table)))
        codes = np.array([position_of(label, response.levels) for label in estimator.classes_])
        if self.gives_chances:
            chances[codes] = np.asarray(estimator.predict_proba(table)).T
        else:
            chances[codes] = np.asarray(estimator.classes_)[:, None] == np.ravel(
                estimator.predict(table)
            )
        return chances[[response.positive]] if response.outputs == 1 else chances


def _usable(values: Array, with_gaps: bool) -> Array:
    return np.logical_or(with_gaps, ~np.isnan(values).any(axis=0))


def decision_threshold(estimator: Any) -> float:
    """Of the later of two classes, where the estimator was given or has tuned one."""
    found = getattr(estimator, "best_threshold_", getattr(estimator, "threshold", None))
    by_chance = getattr(estimator, "response_method", "auto") != "decision_function"
    return (
        float(found)
        if isinstance(found, float) and by_chance and hasattr(estimator, "predict_proba")
        else 0.5
    )


@dataclass(frozen=True)
class OnOurInputs(_Estimator):
    """Fitted here, to the inputs that a network would get."""

    fill: Array | None = None
    centre: Array | float = 0.0
    scale: Array | float = 1.0

    @property
    def accepts_gaps(self) -> bool:
        return self.fill is not None

    def inputs(self, encoding: Encoding, values: Array) -> pd.DataFrame:
        inputs = encoding.expand(values).T
        if self.fill is not None:
            inputs = np.where(np.isnan(inputs), self.fill, inputs)
        return pd.DataFrame((inputs - self.centre) / self.scale, columns=encoding.input_names)

    def outputs(self, encoding: Encoding, values: Array) -> Array:
        usable = _usable(values, self.accepts_gaps)
        return self._outputs_of(self.inputs(encoding, values[:, usable]), usable)


@dataclass(frozen=True)
class OnOwnColumns(_Estimator):
    """Fitted elsewhere, to columns whose types only new rows can show. It gets them as given."""

    # By name, the distinct cells of a column of labels, or of whole numbers, which may be codes.
    cells: dict[str, pd.Series] = field(default_factory=dict)
    takes_gaps: bool = False
    knows_types = False

    @property
    def accepts_gaps(self) -> bool:
        return self.takes_gaps

    def read(self, encoding: Encoding, table: pd.DataFrame) -> tuple[Self, Encoding, Array]:
        cells, predictors, values = {}, [], np.empty(table.shape[::-1])
        for line, (name, column) in zip(values, table.items(), strict=True):
            if column.dtype.kind in "iuf":
                line[:] = column.to_numpy(float, na_value=np.nan)
                if column.count() and (column.dropna() == column.dropna().round()).all():
                    cells[name] = column.dropna().drop_duplicates().sort_values()
                predictors.append(Predictor(name))
            else:
                codes, distinct = pd.factorize(column)
                line[:], cells[name] = (
                    np.where(codes < 0, np.nan, codes),
                    pd.Series(distinct, dtype=column.dtype),
                )
                predictors.append(Predictor(name, tuple(map(str, distinct))))
        bound, encoding = (
            replace(self, cells=cells, takes_gaps=True),
            replace(encoding, predictors=tuple(predictors)),
        )
        try:
            bound.outputs(encoding, values[:, np.isnan(values).any(axis=0)])
        except ValueError, TypeError:  # only trying tells whether a pipeline fills gaps
            bound = replace(bound, takes_gaps=False)
        return bound, encoding, values

    def outputs(self, encoding: Encoding, values: Array) -> Array:
        usable = _usable(values, self.takes_gaps)
        lines = zip(encoding.predictors, values[:, usable], strict=True)
        table = pd.DataFrame({p.name: self._column(p, line) for p, line in lines})
        return self._outputs_of(table.to_numpy() if encoding.unnamed_columns else table, usable)

    def _column(self, predictor: Predictor, values: Array) -> pd.Series:
        cells, gaps = self.cells.get(predictor.name), np.isnan(values)
        if cells is None or not len(cells):
            return pd.Series(values)
        if predictor.levels:
            positions = np.nan_to_num(values).astype(int)
        else:  # the nearest number that occurs
            numbers = cells.to_numpy(float)
            positions = np.searchsorted((numbers[1:] + numbers[:-1]) / 2, np.nan_to_num(values))
        column = cells.take(positions).reset_index(drop=True)
        return column.mask(gaps) if gaps.any() else column
