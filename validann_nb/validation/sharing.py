"""A model without its rows, fit to be handed to someone who may not see them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..data.rows import checksum
from ..fitting.digest import Digest
from ..fitting.equations import networks_of
from ..fitting.model import FittedModel
from ..words import two_digits
from .diagnostics import diagnose
from .findings import all_findings
from .profiles import rounded
from .verdict import verdicts


def without_rows(model: FittedModel) -> FittedModel:
    if model.rows is None:
        return model
    response, *predictors = map(_with_rounded_span, [model.response, *model.encoding.predictors])
    return replace(
        model,
        response=response,
        encoding=replace(model.encoding, predictors=tuple(predictors)),
        predictor=networks_of(model).with_rounded_fill(model.encoding),
        rows=None,
        validation=None,
        digest=_digest(model),
    )


def _with_rounded_span(column: Any) -> Any:
    if (span := column.gap_codes.span) is None:
        return column
    low, high = rounded(np.array([span]))[0].tolist()
    return replace(column, gap_codes=replace(column.gap_codes, span=(low, high)))


def _digest(model: FittedModel) -> Digest:
    diagnostics = diagnose(model)
    assert model.rows is not None and diagnostics.structure is not None
    findings = all_findings(diagnostics)
    structure = diagnostics.structure.for_a_page(include_rows=False, row_labels=False)
    assert model.territory is not None
    return Digest(
        rows=len(model.rows),
        table_rows=len(model.rows.index),
        tested_rows=model.tested_rows,
        folds_in_words=model.folds_in_words,
        checksum=checksum(model.rows.fingerprints),
        scores=model.scores,
        score_intervals=model.score_intervals,
        hidden_groups=model.hidden_groups,
        past=model.rows.past,
        widths=model.widths,
        territory=model.territory,
        mixture=model.mixture,
        outlines=structure.outlines,
        spreads=np.array([two_digits(spread) for spread in structure.spreads]),
        rare_levels=structure.hidden_levels,
        importance=diagnostics.structure.ri,
        importance_spread=diagnostics.structure.ri_spread,
        effects=structure.effects,
        interactions=structure.interactions,
        importance_together=structure.ri_together,
        findings=[replace(finding, row_evidence="") for finding in findings],
        verdicts=verdicts(diagnostics, findings),
    )
