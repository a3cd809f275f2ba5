"""Several models judged on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd

from ..arrays import Array
from ..families.scores import Difference, differences
from ..fitting.model import FittedModel
from ..stats.predictions import Predictions

BEST, TIED, WORSE = "best", "cannot be told apart", "worse"


@dataclass(eq=False, repr=False)
class ComparedModels[M: FittedModel]:
    """`models` and `names` run in step with the rows of `table`."""

    models: list[M]
    names: list[str]
    failures: dict[str, str]  # the models that could not be fitted, and why
    unfinished: int = 0  # how many a stop left undone

    def by_response(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for number, model in enumerate(self.models):
            groups.setdefault(model.response.name, []).append(number)
        return groups

    @property
    def has_rivals(self) -> bool:
        """Whether any response has more than one model."""
        return len(self.models) > len(self.by_response())

    def _error(self, number: int) -> float:
        model = self.models[number]
        return float(model.scores.loc["held_out", model.family.error_name])

    @cached_property
    def best(self) -> dict[str, M]:
        """For each response, the model with the lowest held-out RMSE or log loss."""
        return {
            response: self.models[min(numbers, key=self._error)]
            for response, numbers in self.by_response().items()
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """Held-out scores, and each model's error minus the best one's with its 95% interval."""
        lines = []
        for model in self.models:
            best = self.best[model.response.name]
            gap = paired_difference(model, best)
            verdict = BEST if model is best else WORSE if gap.lower > 0 else TIED
            lines.append(
                {"response": model.response.name, "method": model.method, "size": model.size}
                | {"decay": model.decay, **model.scores.loc["held_out"]}
                | dict(zip(("difference", "lower", "upper"), gap, strict=True))
                | {"verdict": verdict}
                | model.recipe.in_a_comparison(model)
                | dict(model.scores[model.family.error_name].filter(["new_groups"]))
            )
        return pd.DataFrame(lines, pd.Index(self.names, name="model"))

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The first model's error minus the second's, for every pair with the same response."""
        tables = []
        for numbers in self.by_response().values():
            lines = {self.names[n]: self.models[n].cross_validated["held_out"] for n in numbers}
            tables.append(differences_of(lines, self.models[numbers[0]].tested_units))
        return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)


def differences_of(lines: Mapping[str, Predictions], units: Array) -> pd.DataFrame:
    pairs = zip(combinations(lines, 2), differences(list(lines.values()), units), strict=True)
    columns = ["first", "second", "difference", "lower", "upper"]
    return pd.DataFrame([(*names, *gap) for names, gap in pairs], columns=columns)


def paired_difference(
    first: FittedModel, second: FittedModel, against: str = "held_out"
) -> Difference:
    pairs = first.cross_validated["held_out"], second.cross_validated[against]
    return next(differences(pairs, first.tested_units))
