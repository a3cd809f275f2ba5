"""Whether the errors look like noise."""

from collections.abc import Callable, Iterator
from functools import wraps

import numpy as np

from ...arrays import Array
from ...statements import REPLICATIVE, Finding
from ...stats import residuals
from ...stats.moments import mean, summary_statistics
from ...stats.predictions import Predictions
from ...words import count, listed, number, percent
from ..diagnostics import Diagnostics
from ..structure import FEWEST_TO_SHOW

FEWEST_ROWS, ROWS_FOR_A_TEST = 15, 30
_FEWEST_NEIGHBOURS = 10
type Rule = Callable[[Diagnostics], Iterator[Finding]]


def _on_residuals(
    fewest: int, centred: bool = True
) -> Callable[[Callable[[Diagnostics, Predictions], Iterator[Finding]]], Rule]:
    def decorate(rule: Callable[[Diagnostics, Predictions], Iterator[Finding]]) -> Rule:
        @wraps(rule)
        def applied(diagnostics: Diagnostics) -> Iterator[Finding]:
            pairs = diagnostics.pairs
            if pairs is None or pairs.response.is_classes or len(pairs) < fewest:
                return
            # Errors this small are the optimiser's rounding, whose pattern matters to nobody.
            errors = pairs.residuals - (pairs.residuals.mean() if centred else 0)
            if np.abs(errors).mean() > 0.01 * pairs.obs.std():
                yield from rule(diagnostics, pairs)

        return applied

    return decorate


def bias_in_words(pairs: Predictions) -> str:
    error = mean(pairs.residuals, pairs.weights)
    side = "low" if error > 0 else "high"
    if pairs.obs.min() >= 0 and pairs.obs.any():
        share = abs(error) / mean(pairs.obs, pairs.weights)
        if share < 0.0005:
            return "On average, predictions are neither too high nor too low."
        return f"On average, predictions are {percent(share)} too {side}."
    return f"On average, predictions are too {side} by {number(abs(error))}."


@_on_residuals(3, centred=False)
def biased(diagnostics: Diagnostics, pairs: Predictions) -> Iterator[Finding]:
    error, spread = mean(pairs.residuals, pairs.weights), pairs.residuals.std(ddof=1)
    large = abs(error) > 0.25 * spread or (
        pairs.obs.min() >= 0 and abs(error) > 0.1 * pairs.obs.mean()
    )
    if large and abs(error) * np.sqrt(len(pairs)) > 3 * spread:
        yield Finding(
            "biased",
            "warning",
            REPLICATIVE,
            f"Predictions are too {'low' if error > 0 else 'high'}",
            f"{bias_in_words(pairs)} The mean error (observed minus predicted) is {number(error)}.",
            "Look for a shift in units or conditions between these rows and the model's own.",
            "residual_histogram",
        )
    elif len(pairs) >= _FEWEST_NEIGHBOURS and spread > 0.01 * pairs.obs.std():
        share, p_value = residuals.trend(pairs)
        if share > 0.2 * diagnostics.bar and p_value < 0.001:
            yield Finding(
                "biased",
                "warning",
                REPLICATIVE,
                "Predictions are too high in one range and too low in another",
                f"A curve through residuals and predictions explains {percent(share)} of the "
                "error.",
                "They vary more than they should: try more decay or fewer hidden units."
                if np.corrcoef(pairs.pred, pairs.residuals)[0, 1] < -np.sqrt(share / 2)
                else "Try more hidden units or less decay, or transform the response.",
                "residual_predicted",
            )


def has_neighbours(pairs: Predictions) -> bool:
    neighbours = int(np.count_nonzero(np.diff(np.sort(pairs.steps)) == 1))
    return len(pairs) >= FEWEST_ROWS and neighbours >= _FEWEST_NEIGHBOURS


def spatial_pattern(diagnostics: Diagnostics) -> Iterator[Finding]:
    pairs, places = diagnostics.pairs, diagnostics.coordinates
    if pairs is None or places is None:
        return
    errors = pairs.signed_errors
    known = np.flatnonzero(np.isfinite(places).all(axis=0))[:: 1 + len(pairs) // 50_000]
    if len(known) < ROWS_FOR_A_TEST:
        return
    moran, noise = residuals.spatial_correlation(errors[known], places[:, known])
    if moran > max(0.2, 3 * noise) * np.sqrt(diagnostics.bar):
        yield Finding(
            "spatial_pattern",
            "warning",
            REPLICATIVE,
            "Errors follow a pattern on the map",
            f"A site's error and those of its five nearest have a correlation (Moran's I) of "
            f"{moran:.2f}, so places differ in something that the model misses.",
            "See where the errors cluster, and add a predictor that differs between those places.",
            "error_map",
        )


@_on_residuals(FEWEST_ROWS)
def autocorrelated(diagnostics: Diagnostics, pairs: Predictions) -> Iterator[Finding]:
    if pairs.time is None:
        return
    correlations, counts = residuals.correlation_of_neighbours(pairs)
    # Lag 1 is the usual suspect; picking the worst of the others needs stronger evidence.
    needed = np.maximum(0.2, np.where(np.arange(len(correlations)), 4, 2.8) / np.sqrt(counts + 1))
    needed[counts < _FEWEST_NEIGHBOURS] = np.inf
    lag = int((np.abs(correlations) / needed).argmax())
    if abs(correlations[lag]) > needed[lag] * np.sqrt(diagnostics.bar):
        yield Finding(
            "autocorrelated",
            "warning",
            REPLICATIVE,
            "Errors follow a pattern in time",
            f"Errors {count(lag + 1, 'step')} apart have a correlation of "
            f"{correlations[lag]:.2f}, so the past holds something that the model misses.",
            "Add earlier values of the response or the predictors as predictors.",
            "acf",
        )


@_on_residuals(ROWS_FOR_A_TEST)
def heteroscedastic(diagnostics: Diagnostics, pairs: Predictions) -> Iterator[Finding]:
    along, structure = {"the predictions": pairs.pred}, diagnostics.structure
    if structure is not None:
        for position in structure.ranking[:5]:
            predictor = structure.model.encoding.predictors[position]
            values = diagnostics.predictor_of_pairs(position)
            if values is not None and not predictor.levels and not predictor.gap_input:
                along[f"'{predictor.name}'"] = values
    for number_tried, (name, values) in enumerate(along.items()):
        sizes, p_value = residuals.spread_by_third(pairs.residuals, values)
        unlikely = p_value < (0.0005 if number_tried else 0.005) ** diagnostics.bar
        if unlikely and sizes.max() > (1 + 0.8 * diagnostics.bar) * sizes.min():
            times = f"{number(sizes.max() / sizes.min(), 2)} times" if sizes.min() else "far"
            yield Finding(
                "heteroscedastic",
                "warning",
                REPLICATIVE,
                "Errors are larger in some ranges than in others",
                f"They are {times} as large in one third of {name} as in another, so the RMSE is "
                "too hopeful there and too gloomy elsewhere.",
                "Quote each prediction's own interval, or if errors grow with the response, model "
                "its logarithm.",
                "residual_predicted",
            )
            return


@_on_residuals(FEWEST_ROWS)
def non_normal(diagnostics: Diagnostics, pairs: Predictions) -> Iterator[Finding]:
    crookedness = 1 - residuals.straightness(pairs.residuals)
    # Normal samples exceed the second bound about once in two hundred.
    if crookedness > max(0.015, 1.1 / len(pairs) ** 0.84):
        shape = summary_statistics(pairs.residuals, pairs.weights)
        yield Finding(
            "non_normal",
            "warning" if crookedness > 0.05 * diagnostics.bar else "info",
            REPLICATIVE,
            "Errors are not bell-shaped",
            f"Their skewness is {shape['skewness']:.2f} and their kurtosis "
            f"{shape['kurtosis']:.1f}; normal errors have 0 and 3.",
            "Read MAE beside RMSE, which hangs on a few rows, or transform the response.",
            "residual_qq",
        )


def _are_peaks(pairs: Predictions, far: Array) -> bool:
    """Whether those rows are the far end of a long tail, and not apart from all the others."""
    rest = np.delete(pairs.obs, far)
    long_tail = rest.max() - np.median(rest) > 3 * (np.median(rest) - rest.min())
    return bool(long_tail and np.mean(pairs.obs[far] > np.quantile(pairs.obs, 0.75)) > 0.6)


@_on_residuals(FEWEST_ROWS)
def outliers(diagnostics: Diagnostics, pairs: Predictions) -> Iterator[Finding]:
    distances = residuals.robust_distances(pairs.residuals)
    limit = (5 + 30 / len(pairs)) * diagnostics.bar**0.25
    far = np.flatnonzero((distances > limit) & (np.abs(pairs.residuals) > 0.5 * pairs.obs.std()))
    if len(far):
        worst = far[np.argsort(-distances[far])[:5]]
        share = np.square(pairs.residuals[far]).sum() / np.square(pairs.residuals).sum()
        # The share of one or two rows would give their errors away.
        of_all, few = (
            f"That makes up {percent(share)} of all squared error. ",
            len(far) < FEWEST_TO_SHOW,
        )
        yield Finding(
            "outliers",
            "warning" if share > 0.2 * diagnostics.bar else "info",
            REPLICATIVE,
            "Some rows are missed by far",
            f"In {count(len(far), 'row')} the error is over {int(limit)} times the usual size. "
            f"{'' if few else of_all}".strip(),
            "They are the response's own peaks, which it cannot reach: keep them, look for a "
            "predictor of them, and do not rely on it there."
            if _are_peaks(pairs, far)
            else "Check them for recording errors; drop a row only if it is wrong.",
            "residual_predicted",
            f"{of_all if few else ''}The worst: {'row' if len(worst) == 1 else 'rows'} "
            f"{listed(pairs.take(worst).labels)}.",
        )


RULES = (
    biased,
    autocorrelated,
    spatial_pattern,
    heteroscedastic,
    non_normal,
    outliers,
)
