"""All the findings about an evaluation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.cores import one_blas_thread
from ..statements import SEVERITIES, STRUCTURAL, Finding
from .diagnostics import Diagnostics
from .rules import classes, data, errors, skill, training

_ABOUT_THE_FIT = (*data.ABOUT_THE_FIT, *skill.ABOUT_THE_FIT, *training.ABOUT_THE_FIT)
_RULES = (*data.RULES, *skill.RULES, *training.RULES)


@one_blas_thread()
def all_findings(diagnostics: Diagnostics) -> list[Finding]:
    model = diagnostics.model
    with np.errstate(all="ignore"):  # a comparison with NaN is false, and so finds nothing
        if model is None:
            found = []
        elif model.digest:
            found = [
                f
                for f in model.digest.findings
                if f.about_the_fit or f.validity == STRUCTURAL or not diagnostics.given
            ]
        else:
            found = [f for rule in _ABOUT_THE_FIT for f in rule(model)]
            found = [*skill.hidden_groups(model, diagnostics.bar), *found]
            found = [replace(finding, about_the_fit=True) for finding in found]
        stored = {finding.code for finding in found if not finding.about_the_fit} - {"leakage"}
        rules = (*_RULES, _in_most_replicates)
        found += [f for rule in rules for f in rule(diagnostics) if f.code not in stored]
    return sorted(found, key=lambda finding: -SEVERITIES.index(finding.severity))


def _in_most_replicates(diagnostics: Diagnostics) -> Iterator[Finding]:
    """What only one deal of the folds shows is that deal's accident."""
    rules = (*errors.RULES, *classes.RULES)
    deals = [[f for rule in rules for f in rule(one)] for one in diagnostics.replicates]
    for code in dict.fromkeys(finding.code for deal in deals for finding in deal):
        found = [next((f for f in deal if f.code == code), None) for deal in deals]
        levels = sorted(SEVERITIES.index(f.severity) if f else -1 for f in found)
        if (level := levels[(len(levels) - 1) // 2]) >= 0:
            yield next(f for f in found if f and f.severity == SEVERITIES[level])
