"""What a model has to beat: a linear model, a constant, and the response's own past."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..engine.network import Architecture
from ..engine.trainer import Steps, Trainer
from ..families import family_of
from .ensemble import Ensemble
from .problem import Problem
from .scaled_rows import ScaledRows
from .thresholds import thresholds_within


@dataclass(frozen=True)
class Baselines:
    """Of one fold."""

    linear: Ensemble
    constant: Array
    threshold: float  # the linear model's, by the same rule as the model's own

    def outputs(self, problem: Problem, train: Array, test: Array) -> dict[str, Array]:
        rows, family = problem.data.rows, family_of(problem.data.response)
        outputs = {
            "linear": self.linear.outputs(problem.data.encoding, rows.values[:, test]),
            "constant": np.repeat(self.constant[:, None], len(test), axis=1),
        }
        if rows.past is not None:
            past = rows.values[rows.past]
            known = family.persistence(past[test], past[train], rows.y[train], rows.weights[train])
            outputs["persistence"] = np.where(np.isnan(known), outputs["constant"], known)
        return outputs


def fit_baselines(trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[Baselines]]:
    if not samples:
        return []
    problem = samples[0].problem
    response, rule = problem.data.response, problem.thresholds.default
    family = family_of(replace(response, family="gaussian"))
    act_out = family.inverse_link
    arch = Architecture(len(problem.data.encoding.indicators), 0, response.outputs, act_out=act_out)
    samples = [
        one
        if one.act_out == act_out and one.warp is None
        else ScaledRows(problem, one.number, one.unmerged, act_out)
        for one in samples
    ]
    start = np.zeros((1, arch.n_weights))
    batches = [one.batch(start, family.baseline_decay * one.usual_weight) for one in samples]
    plan = family.plan(arch, 200)
    trained = yield from trainer.train("Fitting the baselines", plan, batches)
    baselines = []
    for sample, result in zip(samples, trained, strict=True):
        linear = sample.ensemble(arch, result.weights, np.ones(1))
        threshold = thresholds_within(sample, linear)[rule] if rule else 0.5
        baselines.append(Baselines(linear, family.constant(sample.y, sample.weights), threshold))
    return baselines
