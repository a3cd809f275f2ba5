"""Whether the committee's intervals hold floods, and its curves on concrete make sense.

Pass a CSV file of one CAMELS gauge, with columns date, precip_mm, tair_c, pet_mm and flow_mm.
"""

import sys
import warnings

from common import show

import validann_nb as vn


def floods(path):
    """Fitted to the first 60% of the days, and judged on the rest."""
    days = vn.read_table(path)[["date", "precip_mm", "tair_c", "pet_mm", "flow_mm"]]
    lags = {f"{c}_{k}": days[c].shift(k) for c in ("precip_mm", "flow_mm") for k in (1, 2)}
    days = days.assign(**lags).dropna()
    early, late = days.iloc[: int(0.6 * len(days))], days.iloc[int(0.6 * len(days)) :]
    for seed in range(3):
        ends = vn.committee(early, "flow_mm", seed=seed).predict_interval(late)
        covered = late.flow_mm.between(ends.lower, ends.upper)
        yield {
            "seed": seed,
            "all days": covered.mean(),
            "top hundredth of predictions": covered[ends.prediction.rank(pct=True) > 0.99].mean(),
            "of observations": covered[late.flow_mm.rank(pct=True) > 0.99].mean(),
        }


def concrete():
    """The change from one end of each curve to the other."""
    for seed in range(10):
        model = vn.committee(vn.dataset("concrete"), "compressive_strength", cv=None, seed=seed)
        curves = vn.validann(model).effects.groupby("predictor").effect
        yield {"seed": seed, **(curves.last() - curves.first())[["cement", "age", "water"]]}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    show(list(concrete()))
    if sys.argv[1:]:
        show(list(floods(sys.argv[1])))
