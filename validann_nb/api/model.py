"""The model that users hold."""

from concurrent.futures import Executor
from dataclasses import fields
from io import BytesIO
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..checks import one_of, spell_checked, true_or_false
from ..data.folds import Splitter
from ..data.labels import Label
from ..data.scheme import Fold
from ..fitting.equations import equations, listed_weights, named_weights, networks_of
from ..fitting.model import FittedModel
from ..fitting.territory import FAR_OUTSIDE, beyond_ranges
from ..notes import warn
from ..stats.thresholds import named_for
from ..store.model_file import load_model, save_model
from ..store.workbook import WORKBOOK, write_workbook
from ..validation.profiles import typical_row
from ..views.display import as_text
from ..views.sections.maps import map_of_sites
from ..words import count
from ..writing import write_atomically
from .display import HasCharts, Text
from .job import Job
from .projection import Projection, projecting

_ROWS_CHECKED_IN_FULL = 20_000


class Model(HasCharts, FittedModel):
    """A fitted or imported model: a network, an ensemble of them, or a scikit-learn estimator.

    Attributes
    ----------
    settings : dict
        The arguments of the fit, with what it chose where they were left open.
    decay : float or None
        The weight decay that was used.
    thresholds : dict
        For two classes, the probability that each named rule chose.
    members : DataFrame
        A row for each restart, run or pair.
    value : float
        The objective at the end of training.
    history : ndarray
        Its course, for one network.
    stopped : bool
        Whether the fit was cut short.
    left_out : dict
        Why each unused column was not a predictor.
    """

    def predict(self, data: Any, thr: str | float | None = None) -> pd.Series:
        """Predict the response or class of each row.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.
        thr : float or str, optional
            For two classes, the probability from which the positive one is predicted, or the
            name of one of the model's `thresholds`.

        Returns
        -------
        Series
            With a gap where a predictor that the model needs has one.
        """
        model, values, index = self._to_predict(data)
        cut = None if thr is None else self.threshold_of(thr)
        return self.response.decode(model.decide(values, cut)[0], index)

    def _to_predict(self, data: Any) -> tuple[Self, Array, pd.Index]:
        model, values, index = self.reading(data)
        if self.territory is not None and len(index):
            some = values[:, :: 1 + len(index) // _ROWS_CHECKED_IN_FULL]
            far = beyond_ranges(self.encoding, values) > FAR_OUTSIDE
            far[:: 1 + len(index) // _ROWS_CHECKED_IN_FULL] |= self.novelty_of(some) > FAR_OUTSIDE
            if far.any():
                least = "At least " if some.shape != values.shape else ""
                warn(
                    f"{least}{far.sum():,} of {count(len(far), 'row')} "
                    f"{'is' if far.sum() == 1 else 'are'} "
                    "far outside the data that the model learned from, where its predictions are "
                    "guesses. model.novelty(data) shows which."
                )
        return model, values, index

    def novelty(self, data: Any) -> pd.Series:
        """Say how far each row is from those that the model learned from.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.

        Returns
        -------
        Series
            Above 1 for a row beyond a predictor's range, or with an unseen combination of values.
        """
        _, values, index = self.reading(data)
        return pd.Series(self.novelty_of(values), index, name="novelty")

    def predict_members(self, data: Any) -> pd.DataFrame:
        """Give each member's own prediction, or each restart's for one network.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.

        Returns
        -------
        DataFrame
            A column for each member. For two classes it is the positive one's probability, and
            for more the columns are (class, member).
        """
        _, values, index = self.reading(data)
        outputs = networks_of(self).peers.outputs(self.encoding, values, each=True)
        columns = pd.RangeIndex(1, 1 + len(outputs), name="member")
        if self.response.outputs > 1:
            columns = pd.MultiIndex.from_product([self.levels, columns], names=["class", "member"])
        return pd.DataFrame(outputs.swapaxes(0, 1).reshape(len(columns), -1).T, index, columns)

    def predict_proba(self, data: Any) -> pd.DataFrame:
        """Give the probability of each class.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.

        Returns
        -------
        DataFrame
            A column for each class.
        """
        self.check_chances()
        model, values, index = self._to_predict(data)
        return pd.DataFrame(self.response.chances(model.outputs(values)).T, index, self.levels)

    def suitability(self, data: Any) -> pd.Series:
        """Give the probability of the positive class, such as a species' presence.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.

        Returns
        -------
        Series
        """
        if not self.response.is_binary:
            raise ValueError(f"Suitability needs two classes, which '{self.response.name}' is not.")
        return self.predict_proba(data).iloc[:, self.response.positive].rename("suitability")

    def predict_interval(self, data: Any, level: float = 0.9, of: str = "row") -> pd.DataFrame:
        """Predict with an interval that is calibrated on the held-out errors.

        It follows their size and skew, and widens where members disagree or the row is novel.

        Parameters
        ----------
        data : DataFrame or array
            Columns are matched by name, or by position if either side has no names.
        level : float
            The share of new rows that the intervals should hold.
        of : {"row", "mean"}
            Where one new observation will fall, or where the mean of many such lies.

        Returns
        -------
        DataFrame
            Columns `prediction`, `lower` and `upper`.
        """
        model, values, index = self._to_predict(data)
        middle, (lower, upper) = model.with_bounds(values, level, one_of("of", of, ("row", "mean")))
        return pd.DataFrame({"prediction": middle, "lower": lower, "upper": upper}, index)

    @spell_checked
    def predict_raster(
        self,
        rasters: Any,
        path: str | PathLike[str] | None = None,
        *,
        thr: str | float | None = None,
        scenario: Any = None,
        crs: Any = None,
        executor: Executor | None = None,
    ) -> Projection:
        """Predict every cell of a map. It needs the `geo` extra.

        Band 1 is the prediction, suitability or class. Then come `novelty` and `spread`.

        Parameters
        ----------
        rasters : path, list or dict
            A layer for each predictor, as for `extract`.
        path : str or path, optional
            The GeoTIFF to write. Without it, there are only the maps and the areas.
        thr : float or str, optional
            For two classes, also write the range at this threshold. Maps and areas use it, or
            else max_sens_spec.
        scenario : path, list or dict, optional
            A second set of those layers, such as a warmer climate, to predict and compare.
        crs : str or int, optional
            What the fit's `coords` are in, if not the layers' system; for drawing the sites.
        executor : concurrent.futures.Executor, optional
            Where to work on the windows of cells; by default on this machine's cores.

        Returns
        -------
        Projection
        """
        models = {self.response.name: self}
        return Job(projecting(models, rasters, path, thr, scenario, crs, executor)).result()

    def suitability_map(self, sites: Any, coords: Any = None) -> Any:
        """Map the positive class's probability.

        Parameters
        ----------
        sites : DataFrame
            The predictors and the coordinates.
        coords : two str, optional
            The columns of x and y; by default those of the fit.

        Returns
        -------
        altair.Chart
        """
        return map_of_sites(self, sites, coords).chart()

    @property
    def column_types(self) -> dict[str, tuple[Label, ...]]:
        """By column, its levels or none for a number, as far as the model knows them."""
        known = self.encoding.predictors if self.predictor.knows_types else ()
        return {p.name: p.levels for p in known} | {self.response.name: self.response.levels}

    @property
    def held_out(self) -> pd.Series | None:
        """Out-of-fold predictions, indexed like the data; None without cross-validation or rows."""
        if self.tested is None or self.rows is None:
            return None
        return self.response.decode(self._over_all_rows(self.tested.pred), self.rows.index)

    @property
    def held_out_proba(self) -> pd.DataFrame | None:
        """Out-of-fold probabilities, a column for each class."""
        if self.tested is None or self.tested.prob is None or self.rows is None:
            return None
        return pd.DataFrame(self._over_all_rows(self.tested.prob).T, self.rows.index, self.levels)

    def _over_all_rows(self, values: Array) -> Array:
        assert self.rows is not None and self.tested is not None
        spread = np.full((*values.shape[:-1], len(self.rows.index)), np.nan)
        spread[..., self.tested.positions] = values
        return spread

    @property
    def folds(self) -> Splitter | None:
        """The folds that were used. Pass them as cv= to validate another fit on the same ones."""
        if self.validation is None or self.rows is None:
            return None
        kept = self.rows.kept
        return Splitter(tuple(Fold(kept[f.train], kept[f.test]) for f in self.validation.folds))

    @property
    def wts(self) -> Array:
        """The weights in your units and the fit's `order`; for an ensemble, a line per member."""
        return listed_weights(self)

    @property
    def named_weights(self) -> pd.DataFrame:
        """A row for each connection, and a column for each member."""
        return named_weights(self)

    @property
    def par_of(self) -> Array:
        """The fitted parameters of `objfn`."""
        return self._detail("par_of", "a fit with objfn")

    @property
    def oob_rase(self) -> float:
        """SVEM's out-of-bag error."""
        return self._detail("oob_rase", "SVEM")

    @property
    def performance(self) -> pd.DataFrame:
        """For two classes, held-out statistics at each threshold."""
        if self.threshold_scores is None:
            raise AttributeError(
                "This model has no performance, which needs two classes and cross-validation."
            )
        return named_for(self.response, self.threshold_scores)

    @property
    def published_performance(self) -> pd.DataFrame:
        """The same by flexsdm's method, which flatters."""
        return named_for(self.response, self._detail("published_performance", "ESM"))

    def _detail(self, name: str, owner: str) -> Any:
        if (detail := getattr(self.details, name, None)) is None:
            raise AttributeError(f"This model has no {name}, which only {owner} gives.")
        return detail

    def equations(self) -> Text:
        """Write a single network as lines of arithmetic in your units.

        Returns
        -------
        str
        """
        return Text(equations(self))

    def summary(self) -> Text:
        """Give the scores, findings and settings and, for a single network, its weights.

        Returns
        -------
        str
        """
        return Text(as_text(self, in_full=True))

    def code(self) -> Text:
        """Write the Python that repeats this fit exactly.

        Returns
        -------
        str
        """
        return Text(self.recipe.code(self))

    @spell_checked
    def to_excel(self, path: str | PathLike[str], data: Any = None) -> None:
        """Write a workbook whose formulas predict: type the predictors, and read the prediction.

        Parameters
        ----------
        path : str or path
        data : DataFrame or array, optional
            The rows to start with; by default one of typical values.
        """
        with write_atomically(path, WORKBOOK) as file:
            file.write(self.workbook(data))

    def workbook(self, data: Any = None) -> bytes:
        """Give the file that `to_excel` writes.

        Parameters
        ----------
        data : DataFrame or array, optional

        Returns
        -------
        bytes
        """
        networks_of(self)
        values = typical_row(self) if data is None else self.reading(data)[1]
        write_workbook(self, values, file := BytesIO())
        return file.getvalue()

    @spell_checked
    def save(self, path: str | PathLike[str], include_rows: bool = False) -> None:
        """Write a model file, for `load`.

        Parameters
        ----------
        path : str or path
        include_rows : bool
            Also keep the rows that it was fitted to, with their labels. `held_out`, `folds`,
            `compare` and the charts of its own errors need them.
        """
        save_model(self, path, true_or_false("include_rows", include_rows))


def as_model(fitted: FittedModel) -> Model:
    model = Model(**{field.name: getattr(fitted, field.name) for field in fields(fitted)})
    vars(model).update(vars(fitted))  # with what has been worked out already
    return model


def load(path: str | PathLike[str]) -> Model:
    """Open a model file, from this or any earlier release.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Model
    """
    return as_model(load_model(path))
