"""The sections on a classifier's predictions."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...decisions.costs import Costs
from ...stats.classes import agreement, rankings, rates, two_class_counts
from ...stats.predictions import Predictions
from ...stats.ranking import cuts
from ...validation.assessment import ClassJudgement
from ...validation.structure import FEWEST_TO_SHOW
from ...words import count, number, percent
from ..blocks import Block, Control, Figure, Section, Table
from ..charts import classes as charts
from .background import background_section
from .errors import rows_in_words
from .series import group_tables
from .thresholds import threshold_tables

_OVERALL = {
    "Accuracy": "Share of rows classed rightly",
    "AccuracyLower": "Low end of its 95% interval",
    "AccuracyUpper": "High end of that interval",
    "AccuracyNull": "Accuracy of always naming the commonest class",
    "AccuracyPValue": "How often that rule would do this well by luck",
    "Kappa": "Agreement beyond chance",
    "McnemarPValue": "McNemar's test; small when one kind of mistake outnumbers the other",
}


def class_sections(assessment: ClassJudgement, include_rows: bool) -> list[Section]:
    pairs, about = assessment.pairs, rows_in_words(assessment.diagnostics)
    if pairs.response.has_background and pairs.prob is not None:
        return [background_section(assessment)]
    if assessment.positive is not None:
        about += f" The positive class is {assessment.positive}."
    heat_map = Figure(
        "confusion",
        "Confusion matrix",
        "The diagonal counts the right answers. Each column is one observed class, so a dark "
        f"cell off the diagonal shows what that class is mistaken for. {_counted(pairs)}",
        partial(charts.confusion, pairs),
        wide=len(pairs.response.levels) > 4,
    )
    main, more = _by_class(assessment)
    blocks = [heat_map, main, _overall(assessment), more, _counts(assessment)]
    blocks += group_tables(assessment.diagnostics, include_rows)
    sections = [Section("predictions", "Classes", about, blocks)]
    if pairs.prob is not None:
        sections.append(
            Section("errors", "Probabilities", about, _of_probabilities(assessment, include_rows))
        )
    return sections


def _counted(pairs: Predictions) -> str:
    rows = count(len(pairs), f"{pairs.source} row")
    return f"These are weighted counts of {rows}." if pairs.is_weighted else f"These are {rows}."


def info_table(assessment: ClassJudgement) -> Table:
    facts = assessment.info.rename(lambda name: name[0].upper() + name[1:])
    facts["CCR"] = percent(facts["CCR"])
    if assessment.positive is not None:
        facts["Positive class"] = str(assessment.positive)
    frequencies = assessment.frequencies
    facts[f"{'Weighted rows' if assessment.pairs.is_weighted else 'Rows'} by class"] = "; ".join(
        f"{k}: {number(n, 6)}" for k, n in frequencies.items()
    )
    explanation = f"{rows_in_words(assessment.diagnostics)} CCR is the correct classification rate."
    if assessment.pairs.response.has_background:
        facts, explanation = facts.drop(["CCR", "Kappa"]), rows_in_words(assessment.diagnostics)
    return Table("info", "Summary", explanation, facts.to_frame(""))


def cost_tables(assessment: ClassJudgement) -> list[Block]:
    if (costs := assessment.costs) is None or assessment.mistakes is None:
        return []
    pairs, (own, *others) = assessment.pairs, costs["cost"]
    outcome = (
        f"saves {percent(1 - own / min(others))} of the cost of the better of the two simple rules"
        if own < min(others)
        else "saves nothing beside the better of the two simple rules"
    )
    false_alarm, miss = map(number, assessment.mistakes)
    text = (
        f"Missing a row of {pairs.response.class_name(pairs.response.positive)} costs {miss}, and "
        "a "
        f"false alarm {false_alarm}. On the {count(len(pairs), f'{pairs.source} row')}, the model "
        f"{outcome}."
    )
    at = (
        ""
        if assessment.threshold is None
        else f", at a threshold of {number(assessment.threshold)}"
    )
    names = [f"Acting on the model{at}", "Doing nothing", "Acting on every row"]
    table = pd.DataFrame({"Cost per row": costs["cost"].to_numpy()}, names)
    return [Table("costs", "Expected cost", text, table, lead=names[0])]


def _counts(assessment: ClassJudgement) -> Table:
    side, top = charts.class_headings(assessment.pairs)
    table = pd.DataFrame(assessment.confusion.to_numpy(), pd.Index(side, name="Predicted"), top)
    explanation = (
        f"Predicted classes are in rows, and observed in columns. {_counted(assessment.pairs)}"
    )
    return Table("counts", "Confusion matrix as a table", explanation, table, folded=True)


def _overall(assessment: ClassJudgement) -> Table:
    values = assessment.overall.astype(object)
    values[values.index.str.endswith("PValue") & (assessment.overall < 0.001)] = "< 0.001"
    table = pd.DataFrame({"Value": values, "Meaning": pd.Series(_OVERALL)}, list(_OVERALL))
    if assessment.positive is None:
        table = table.drop("McnemarPValue")
    explanation = "Accuracy means little unless it beats AccuracyNull."
    return Table("overall", "Overall statistics", explanation, table, decimals=3, folded=True)


def _by_class(assessment: ClassJudgement) -> list[Block]:
    table = assessment.by_class.rename_axis("Class")
    main = ["Recall", "Precision", "F1", "Specificity", "Balanced Accuracy"]
    main += ["AUC"] if assessment.pairs.prob is not None else []
    rest = ["Prevalence", "Detection Rate", "Detection Prevalence", "Neg Pred Value"]
    return [
        Table(
            "by_class",
            "Each class against the rest",
            "Recall (sensitivity) is the share of the class that is found, and precision (positive "
            "predictive value) the share of its predictions that are right; F1 is their harmonic "
            "mean. Specificity is the share of other rows kept out, and balanced accuracy its mean "
            "with recall. Precision is undefined for a class that is never predicted.",
            pd.concat(
                [
                    assessment.frequencies.rename(
                        "Weighted rows" if assessment.pairs.is_weighted else "Rows"
                    ),
                    table[main],
                ],
                axis=1,
            ).rename_axis("Class"),
            lead=assessment.positive,
        ),
        Table(
            "more_by_class",
            "More statistics by class",
            "As shares of all rows: those in the class, those rightly predicted as it, and all "
            "those predicted as it. Last, the negative predictive value: how often 'not this "
            "class' is right.",
            table[rest],
            folded=True,
        ),
    ]


def _of_probabilities(assessment: ClassJudgement, include_rows: bool) -> list[Block]:
    pairs, model = assessment.pairs, assessment.model
    by_rule = model is not None and model.predictor.threshold in model.thresholds.values()
    thresholds = model.thresholds if model and by_rule else {}
    ordinal = pairs.response.kind == "ordinal" and not pairs.response.is_binary
    blocks: list[Block] = []
    wide = len(pairs.response.levels) > 20
    if rankings(pairs):
        blocks += [
            Figure(
                "roc",
                "ROC curves" if not pairs.response.is_binary else "ROC curve",
                "The receiver operating characteristic shows, for every threshold, how many of a "
                "class are found against how many others are taken for it. Top left is perfect "
                "and the dashed line is guessing; AUC is the area beneath."
                + (" Each curve takes a level and all above it as positive." if ordinal else ""),
                partial(charts.roc, pairs, thresholds),
                wide,
            ),
            Figure(
                "precision_recall",
                "Precision against recall",
                "As more of a class is found (recall), how many of those predictions are right "
                "(precision). Top right is perfect. For a rare class this is the harder test.",
                partial(charts.precision_recall, pairs),
                wide,
            ),
        ]
    if pairs.response.is_binary and rankings(pairs):
        name = pairs.response.class_name(pairs.response.positive)
        gain = (
            f"Acting on the highest-scoring rows first, the share of all {name} rows that is "
            "reached."
        )
        lift = f"How many times as common {name} is among those rows as among all."
        blocks += [
            Figure(
                kind,
                kind.capitalize(),
                f"{text} The dashed line is picking at random.",
                partial(charts.gain_or_lift, pairs, kind == "lift"),
            )
            for kind, text in (("gain", gain), ("lift", lift))
        ]
    blocks.append(
        Figure(
            "calibration",
            "Calibration",
            "On the dashed line, what is called 70% likely happens 70% of the time. Larger points "
            "hold more rows, and their lines are 95% intervals.",
            partial(charts.calibration_chart, pairs, 1 if include_rows else FEWEST_TO_SHOW),
        )
    )
    # Step by step, the slider would show each row's probability and class.
    if pairs.response.is_binary and rankings(pairs) and include_rows:
        start = 0.5 if assessment.threshold is None else assessment.threshold
        folds = model.validation.predictors if model and model.validation else ()
        by_fold = pairs.source == "held-out" and len({fold.threshold for fold in folds}) > 1
        own = " Elsewhere on this page, each fold uses a threshold of its own, so figures differ."
        blocks.append(
            Control(
                "threshold",
                "Try another threshold",
                f"A row is predicted as {pairs.response.class_name(pairs.response.positive)} from "
                "this probability up. A threshold that you pick by these rows will do a little "
                "worse on others." + (own if by_fold else ""),
                partial(_threshold_state, pairs, start, assessment.mistakes),
                wide=False,
            )
        )
    return blocks + (threshold_tables(model) if model else [])


def _threshold_state(pairs: Predictions, start: float, costs: Costs | None) -> dict[str, Any]:
    """Every stop of the slider is worked out here, so that the page only looks them up."""
    (ranking,) = rankings(replace(pairs, aligned=None)).values()
    counted, thresholds = cuts(*ranking, pairs.weights), np.arange(101) / 100
    _, hits, false_alarms = counted.at(thresholds)
    counts = two_class_counts(hits, false_alarms, counted[1][-1], counted[2][-1])
    of_positive = {name: values[:, 1] for name, values in rates(counts).items()}
    statistics = dict(zip(("Accuracy", "Kappa"), agreement(counts), strict=True))
    statistics |= {name: of_positive[name] for name in ("Recall", "Precision", "F1", "Specificity")}
    levels, positive = pairs.response.levels, pairs.response.positive
    return {
        "classes": [str(levels[1 - positive]), str(levels[positive])],
        "start": round(100 * start),
        "costs": costs and list(costs),
        "shares": (counts.reshape(-1, 4) / pairs.weights.sum()).round(8).tolist(),
        "counts": [[number(round(n, 4), 7) for n in at.ravel().tolist()] for at in counts],
        "statistics": [
            [name, [number(v) if np.isnan(v) else f"{v:z.3f}" for v in values]]
            for name, values in statistics.items()
        ],
    }
