"""What the results of validann and assess share."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import pandas as pd

from ..fitting.model import FittedModel
from ..statements import Finding
from .diagnostics import Diagnostics
from .findings import all_findings
from .sensitivities import sensitivity_spread, sensitivity_table
from .structure import Structure
from .verdict import verdicts


class Judgement:
    """Parts that the inputs do not allow, such as profiles without predictors, are None."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self.diagnostics = diagnostics

    @property
    def model(self) -> FittedModel | None:
        """The model that was judged, if one was."""
        return self.diagnostics.model

    @cached_property
    def findings(self) -> list[Finding]:
        """Objects with `code`, `severity` and `text`, the worst first."""
        return all_findings(self.diagnostics)

    @property
    def verdict(self) -> dict[str, str]:
        """The answers, under "predictive", "replicative" and "structural"."""
        return {one.validity: one.answer for one in verdicts(self.diagnostics, self.findings)}

    @property
    def checks(self) -> pd.DataFrame:
        """What each answer rests on: columns `validity`, `check` and `outcome`."""
        answers = verdicts(self.diagnostics, self.findings)
        lines = [(one.validity, *check) for one in answers for check in one.checks]
        return pd.DataFrame(lines, columns=["validity", "check", "outcome"])

    def by_position(self) -> Self:
        """The same, with rows named by their place in the table."""
        if not self.diagnostics.row_labels:
            return self
        other = copy(self)
        other.diagnostics = replace(self.diagnostics, row_labels=False)
        vars(other).pop("findings", None)
        return other

    @property
    def _on_ranges(self) -> Structure | None:
        structure = self.diagnostics.structure
        return structure if structure and structure.has_ranges else None

    @property
    def _on_rows(self) -> Structure | None:
        structure = self.diagnostics.on_new or self.diagnostics.structure
        return structure if structure and structure.has_rows and structure.model.networks else None

    @property
    def ri(self) -> pd.DataFrame | None:
        """Relative importance: a row for each method, whose absolute values sum to 100."""
        structure = self.diagnostics.structure
        return structure and structure.ri.loc[:, structure.drivers]

    @property
    def ri_spread(self) -> pd.DataFrame | None:
        """Low and high importance over the members or restarts."""
        structure = self.diagnostics.structure
        return structure and structure.ri_spread.loc[:, structure.drivers]

    @property
    def ri_together(self) -> pd.DataFrame | None:
        """For predictors that move together, their importance as one and the sum of their own."""
        return self._on_ranges and self._on_ranges.ri_together

    @property
    def effects(self) -> pd.DataFrame | None:
        """Each predictor's average effect: `predictor`, `value`, `effect`, `lower` and `upper`."""
        return self._on_ranges and self._on_ranges.effects

    @property
    def interactions(self) -> pd.DataFrame | None:
        """Pairs of the leading predictors, the strongest first: `first`, `second`, `strength`."""
        return self._on_ranges and self._on_ranges.interactions

    @property
    def y_hat(self) -> pd.DataFrame | None:
        """Profile curves: 101 steps by six curves for each predictor."""
        return self._on_ranges and self._on_ranges.y_hat

    @property
    def profiles(self) -> pd.DataFrame | None:
        """The same curves as a long table, with the predictors' values and the members' spread."""
        return self._on_ranges and self._on_ranges.profile_table

    @cached_property
    def abs_sensitivity(self) -> pd.DataFrame | None:
        """The derivative of the prediction at each row."""
        return self._on_rows and sensitivity_table(self._on_rows, relative=False)

    @cached_property
    def rel_sensitivity(self) -> pd.DataFrame | None:
        """That derivative times the predictor, over the prediction."""
        return self._on_rows and sensitivity_table(self._on_rows, relative=True)

    @cached_property
    def sensitivity_spread(self) -> pd.DataFrame | None:
        """The mean derivative on a sample of rows, and its spread over the members or restarts."""
        return self._on_rows and sensitivity_spread(self._on_rows)
