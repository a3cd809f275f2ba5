"""Predictive, replicative and structural validation."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..checks import one_of, spell_checked
from ..data.table import as_column, as_table, line_up, own_index
from ..fitting.model import FittedModel
from ..fitting.weight_orders import finite_vector
from ..methods.imported import imported_network
from ..notes import warn
from ..stats.classes import overall
from ..stats.metrics import all_metrics, kling_gupta
from ..stats.moments import summary_statistics
from ..stats.predictions import Predictions
from ..validation import breakdowns
from ..validation.coverage import coverage, usual_bounds
from ..validation.diagnostics import Diagnostics, checked_model, diagnose, diagnose_on
from ..validation.given import PairedRows, given_series, new_rows, own_groups, predicted_rows
from ..validation.judgement import Judgement
from ..validation.profiles import GRIDS
from ..words import count
from .display import HasCharts
from .model import Model


def _rows_in_words(pairs: Predictions) -> str:
    """As a Series' name, which is printed with it."""
    if pairs.source == "training":
        return "training rows, which flatter the model; quote held_out_metrics"
    return pairs.rows


class Validation(HasCharts, Judgement):
    """The result of `validann`. A part that the inputs do not allow is None.

    `metrics`, `residuals` and the three summaries are of the rows that you gave, or else of the
    training rows; `kge` and the scores of parts are then of the held-out rows. For a classifier
    the metrics are those of `assess`, and there are no residuals.
    """

    @property
    def _own(self) -> Predictions | None:
        given, model = self.diagnostics.given, self.model
        return given.pairs if given else model.training if model else None

    @property
    def _numeric(self) -> Predictions | None:
        return None if self.diagnostics.is_classes else self._own

    def _metrics_of(self, pairs: Predictions | None) -> pd.Series | None:
        if pairs is None:
            return None
        if pairs.response.is_classes:
            values = overall(pairs)
        elif pairs is self.diagnostics.pairs:
            values = self.diagnostics.metrics.values
        else:
            values = all_metrics(pairs, self.diagnostics.n_weights).values
        return values.rename(_rows_in_words(pairs))

    @cached_property
    def metrics(self) -> pd.Series | None:
        """The 27 metrics."""
        return self._metrics_of(self._own)

    @cached_property
    def held_out_metrics(self) -> pd.Series | None:
        """The same, of the model's held-out rows."""
        return self._metrics_of(self.model.tested if self.model else None)

    @cached_property
    def coverage(self) -> pd.DataFrame | None:
        """How often 90% intervals hold, by range of the prediction."""
        pairs, bounds = self.diagnostics.pairs, usual_bounds(self.diagnostics)
        return None if pairs is None or bounds is None else coverage(pairs, bounds)

    @property
    def kge(self) -> pd.Series | None:
        """`KGE` with its parts `r`, `alpha` and `beta`, and `KGE2012` with its `gamma`."""
        pairs = self.diagnostics.pairs
        if pairs is None or pairs.response.is_classes:
            return None
        return pd.Series(kling_gupta(pairs), name=_rows_in_words(pairs))

    @cached_property
    def by_group(self) -> pd.DataFrame | None:
        """Scores for each of `groups`."""
        pairs, groups = self.diagnostics.pairs, self.diagnostics.groups
        return None if pairs is None or groups is None else breakdowns.by_group(pairs, groups)

    @cached_property
    def by_season(self) -> pd.DataFrame | None:
        """Scores for each quarter of the year, from December."""
        return self.diagnostics.pairs and breakdowns.by_season(self.diagnostics.pairs)

    @cached_property
    def by_range(self) -> pd.DataFrame | None:
        """Errors in the lowest 30% of the observations, and then up to 70, 90, 98 and 100%."""
        return self.diagnostics.pairs and breakdowns.by_range(self.diagnostics.pairs)

    @property
    def residuals(self) -> pd.Series | None:
        """Observed minus predicted."""
        pairs = self._numeric
        return pairs and pd.Series(pairs.residuals, pairs.index, name="residual")

    @property
    def obs_stats(self) -> pd.Series | None:
        """Summary statistics of the observations."""
        return self._numeric and summary_statistics(self._numeric.obs, self._numeric.weights)

    @property
    def sim_stats(self) -> pd.Series | None:
        """Summary statistics of the predictions."""
        return self._numeric and summary_statistics(self._numeric.pred, self._numeric.weights)

    @property
    def resid_stats(self) -> pd.Series | None:
        """Summary statistics of the residuals."""
        return self._numeric and summary_statistics(self._numeric.residuals, self._numeric.weights)


@spell_checked
def validann(
    model: Model | None = None,
    *,
    obs: Any = None,
    sim: Any = None,
    x: Any = None,
    newdata: Any = None,
    wts: Any = None,
    nodes: Any = None,
    na_rm: bool = True,
    grid: str = "range",
    time: Any = None,
    groups: Any = None,
    gap_codes: bool = True,
) -> Validation:
    """Validate a model, a set of weights, or any observed and simulated values.

    Parameters
    ----------
    model : Model, optional
        Alone, it is judged on its training and held-out rows.
    obs : array-like, optional
        Observed values.
    sim : array-like, optional
        Predictions. Given `obs` and `x`, the model makes them.
    x : DataFrame or array, optional
        Predictors.
    newdata : DataFrame, optional
        New rows with the predictors and the response, or with the response given as `obs`.
    wts : array-like, optional
        Without a model, weights in validann's order.
    nodes : three int, optional
        Their numbers of inputs, hidden units and outputs.
    na_rm : bool
        Leave out rows with gaps; if False, they are an error.
    grid : {"range", "percentile"}
        Profiles take equal steps over the range, or steps of one percentile.
    time : str, array-like or True, optional
        The rows' times, or True if they are in time order. Dates are noticed by themselves.
    groups : str or array-like, optional
        Each row's site or subject. Each is scored, and only rows of one are neighbours.
    gap_codes : bool
        Whether numbers such as -999 in `obs` and `sim`, far outside the rest, count as gaps.

    Returns
    -------
    Validation
    """
    one_of("grid", grid, GRIDS)
    if model is None:
        if newdata is not None:
            raise ValueError("newdata needs a model to predict it. Pass one, or give obs and sim.")
        diagnostics = _without_model(obs, sim, x, wts, nodes, time, groups, gap_codes)
    elif wts is not None or nodes is not None:
        raise ValueError("A model has its own weights. Pass either a model, or wts and nodes.")
    elif newdata is not None:
        if x is not None or sim is not None:
            raise ValueError("newdata takes the place of x and sim. Pass one or the other.")
        diagnostics = diagnose_on(checked_model(model), newdata, obs, time, grid, groups)
    else:
        diagnostics = _with_model(checked_model(model), obs, sim, x, time, groups, grid, gap_codes)
    if not na_rm and diagnostics.given and diagnostics.given.dropped:
        raise ValueError(
            f"There are gaps in {count(diagnostics.given.dropped, 'row')}, and na_rm is False. "
            "Fill them, or pass na_rm=True to leave those rows out."
        )
    if model is not None and diagnostics.given is None:
        named = model.settings.get("groups") if model.rows and model.rows.group_labels else None
        own = named if groups is None and isinstance(named, str) else groups
        diagnostics = replace(diagnostics, own_groups=own_groups(model, own))
    return Validation(replace(diagnostics, names_groups=groups is not None))


def _with_model(
    model: FittedModel,
    obs: Any,
    sim: Any,
    x: Any,
    time: Any,
    groups: Any,
    grid: str,
    gap_codes: bool,
) -> Diagnostics:
    if obs is not None and sim is None and x is not None:
        return diagnose(model, *predicted_rows(model, x, "x", obs, time, groups), grid)
    given: PairedRows | None = None
    if obs is not None and sim is not None:
        if model.response.is_classes:
            raise ValueError("For a classifier pass newdata, or obs and x; or use assess.")
        given = given_series(obs, sim, time, groups, gap_codes, model.response)
        if x is not None:
            by_label = own_index(obs) is not None and own_index(x) is not None
            table = model.encoding.select(x, "x")
            x = line_up(table, "x", "obs", as_column(obs, "obs").index, by_label)
    elif obs is not None or sim is not None:
        if model.rows is None:
            raise ValueError("Give obs with sim, or obs with x for the model to predict.")
        message = "Only one of obs and sim was given, so the training rows are used instead."
        warn(message)
    return diagnose(model, None if x is None else new_rows(model, x, "x"), given, grid)


def _without_model(
    obs: Any, sim: Any, x: Any, wts: Any, nodes: Any, time: Any, groups: Any, gap_codes: bool
) -> Diagnostics:
    if (obs is None) != (sim is None) or (obs is None and (wts is None or nodes is None)):
        raise ValueError("Give a model, or both obs and sim, or both wts and nodes.")
    if nodes is not None and wts is None:
        raise ValueError("nodes describes the network of wts, which was not given.")
    given = None if obs is None else given_series(obs, sim, time, groups, gap_codes)
    n_weights = None if wts is None else len(finite_vector(wts, "wts"))
    if nodes is None:
        return Diagnostics(given=given, n_weights=n_weights)
    network = imported_network(wts, nodes, predictors=None if x is None else list(as_table(x, "x")))
    structure = diagnose(network, None if x is None else new_rows(network, x, "x")).structure
    assert structure is not None
    return Diagnostics(None, given, None, replace(structure, knows_activations=False), n_weights)
