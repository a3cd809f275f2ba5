"""One network at each step of its training, for a learner to watch."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..data.model_frame import ModelFrame
from ..engine.batch import Glimpse, Plan
from ..engine.cores import one_blas_thread
from ..engine.descent import Descent
from ..families import family_of
from .ensemble import Ensemble
from .model import FittedModel
from .problem import Draw
from .scaled_rows import ScaledRows

_MOST_ROWS, MOST_WEIGHTS = 1000, 5000


@dataclass(frozen=True)
class Learning:
    data: ModelFrame
    iterations: list[int]
    steps: Ensemble  # a member for each of those
    trained: Array  # positions of some of its rows
    held: Array  # and of some that it never saw

    def errors(self, positions: Array) -> Array:
        rows, family = self.data.rows, family_of(self.data.response)
        outputs = self.steps.outputs(self.data.encoding, rows.values[:, positions], each=True)
        with np.errstate(all="ignore"):
            losses = family.output_losses(outputs, rows.y[positions])
            return family.error(np.average(losses, axis=-1, weights=rows.weights[positions]))


def _some(positions: Array) -> Array:
    return positions[:: 1 + len(positions) // _MOST_ROWS]


def learning_of(glimpse: Glimpse) -> Learning | None:
    """None for a network that sees only part of its sample, or is too large to follow."""
    batch, path = glimpse.batch, dict(glimpse.path)
    sample: ScaledRows | None = batch.origin
    if sample is None or batch.lines is not None or batch.table.shape[1] != len(sample):
        return None
    if not path or glimpse.arch.n_weights > MOST_WEIGHTS:
        return None
    data, seen = sample.problem.data, batch.row_weights[batch.weighting[0]] > 0
    others = np.setdiff1d(np.arange(len(data.rows)), sample.unmerged)
    held = np.concatenate([sample.positions[~seen], others])
    steps = sample.ensemble(glimpse.arch, np.array([*path.values()]), np.ones(len(path)))
    return Learning(data, list(path), steps, _some(sample.positions[seen]), _some(held))


def rehearsal(model: FittedModel, plan: Plan) -> Learning:
    """A network like the model's, trained from a random start without a third of the rows."""
    problem, every = model.problem, np.arange(model.fitted_rows)
    rng = np.random.default_rng([problem.seed, Draw.INNER_FOLDS])
    folds = problem.scheme.inner_folds(every, 3, 1, rng)
    held = folds[-1] if len(folds) and np.count_nonzero(~folds[-1]) > 1 else every < 0
    warped = bool(model.networks and model.networks.warp)
    sample = ScaledRows(problem, 0, _some(every[~held]), plan.arch.act_out, warped=warped)
    starts = plan.arch.random_weights(rng, 1, model.settings.get("rang"))
    with one_blas_thread():
        descent = Descent(plan, [sample.batch(starts, model.decay or 0)])
        while not descent.finished:
            descent.advance()
    learning = learning_of(descent.glimpse)
    assert learning is not None
    return replace(learning, held=_some(every[held]))
