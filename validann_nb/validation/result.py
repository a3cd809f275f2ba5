"""What the results of validann and assess share."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from ..displayed import Displayed
from ..models.model import Model
from .evaluation import Evaluation
from .finding import Finding
from .structure import Structure


class Result(Displayed):
    """Parts that the inputs do not allow, such as profiles without predictors, are None."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation

    @property
    def model(self) -> Model | None:
        return self.evaluation.model

    @property
    def findings(self) -> list[Finding]:
        """The worst first."""
        return self.evaluation.findings

    @cached_property
    def charts(self) -> Mapping[str, Any]:
        """Altair charts by name."""
        from ..views.display import charts_of

        return charts_of(self)

    @property
    def _on_rows(self) -> Structure | None:
        structure = self.evaluation.structure
        return structure if structure and structure.has_rows else None

    @property
    def ri(self) -> pd.DataFrame | None:
        """Relative importance: a row for each method, whose absolute values sum to 100."""
        return self.evaluation.structure and self.evaluation.structure.ri

    @property
    def ri_spread(self) -> pd.DataFrame | None:
        """Low and high importance over the members or restarts."""
        return self.evaluation.structure and self.evaluation.structure.ri_spread

    @property
    def y_hat(self) -> pd.DataFrame | None:
        """Profile curves: 101 steps by six curves for each predictor."""
        return self._on_rows and self._on_rows.y_hat

    @property
    def profiles(self) -> pd.DataFrame | None:
        """The same curves as a long table, with the predictors' values and the members' spread."""
        return self._on_rows and self._on_rows.profile_table

    @cached_property
    def abs_sensitivity(self) -> pd.DataFrame | None:
        """The derivative of the prediction at each row."""
        return self._on_rows and self._on_rows.sensitivity_table(relative=False)

    @cached_property
    def rel_sensitivity(self) -> pd.DataFrame | None:
        """That derivative times the predictor, over the prediction."""
        return self._on_rows and self._on_rows.sensitivity_table(relative=True)

    @property
    def sensitivity_spread(self) -> pd.DataFrame | None:
        """The mean derivative on a sample of rows, and its spread over the members or restarts."""
        return self._on_rows and self._on_rows.sensitivity_spread
