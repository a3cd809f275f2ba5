from dataclasses import replace

import numpy as np
import pytest

from validann_nb.api.job import Job
from validann_nb.engine import objective as objectives
from validann_nb.engine.activations import HIDDEN_ACTIVATIONS
from validann_nb.engine.batch import Batch, Plan, Status
from validann_nb.engine.curvature import LimitedCurvature
from validann_nb.engine.network import Architecture, forward, input_derivatives, with_ones
from validann_nb.engine.objective import Objective
from validann_nb.engine.trainer import Trainer

OUTPUTS = [
    *(("squared_error", act_out, 1) for act_out in ("linear", "sigmoid", "tanh", "exp")),
    ("cross_entropy", "sigmoid", 1),
    ("cross_entropy", "softmax", 3),
]
LAYOUTS = [(0, "tanh", False), *((2, a, s) for a in HIDDEN_ACTIVATIONS for s in (False, True))]


def problem(arch, loss, rows=25, members=3, seed=0):
    rng = np.random.default_rng(seed)
    table = with_ones(rng.normal(size=(arch.inputs, rows)))
    if loss == "squared_error":
        target = np.tanh(table[1:2]) + 0.1 * rng.normal(size=rows)
    else:
        labels = rng.integers(max(2, arch.outputs), size=rows)
        target = (labels == np.arange(arch.outputs)[:, None]).astype(float)
    starts, decay = arch.random_weights(rng, members, 0.5), np.linspace(0, 0.3, members)
    return Batch(table, target, starts, decay, rng.random((members, rows)), np.arange(members))


def train(plan, *batches):
    return Job(Trainer().train("", plan, batches)).result()


def slopes(function, point, axis):
    """Central differences along each line of one axis."""
    nudges = 1e-6 * np.eye(point.shape[axis])
    nudges = nudges[:, None] if axis else nudges[..., None]
    return np.array([(function(point + n) - function(point - n)) / 2e-6 for n in nudges])


@pytest.mark.parametrize(("loss", "act_out", "outputs"), OUTPUTS)
@pytest.mark.parametrize(("hidden", "act_hid", "skip"), LAYOUTS)
def test_derivatives_match_finite_differences(loss, act_out, outputs, hidden, act_hid, skip):
    arch = Architecture(3, hidden, outputs, act_hid, act_out, skip)
    batch = problem(arch, loss)
    objective = Objective(Plan(arch, loss, 0), [batch])
    by_weight = slopes(lambda weights: objective(weights)[0], batch.starts, 1).T
    np.testing.assert_allclose(objective(batch.starts)[1], by_weight, rtol=1e-5, atol=1e-6)

    by_input = slopes(lambda table: forward(arch, batch.starts, table)[1], batch.table, 0)[1:]
    analytic = input_derivatives(arch, batch.starts, batch.table)
    np.testing.assert_allclose(analytic, by_input.transpose(1, 2, 0, 3), rtol=1e-5, atol=1e-7)


def test_tables_of_different_lengths_and_blocks_of_rows_change_nothing(monkeypatch):
    plan = Plan(Architecture(3, 2, skip=True), "squared_error", 0)
    batches = [problem(plan.arch, plan.loss, rows, seed=rows) for rows in (10, 25)]
    alone = [Objective(plan, [batch])(batch.starts) for batch in batches]
    monkeypatch.setattr(objectives, "LONGEST_BLOCK", 7)
    together = Objective(plan, batches)(np.vstack([batch.starts for batch in batches]))
    for joint, parts in zip(together, zip(*alone, strict=True), strict=True):
        np.testing.assert_allclose(joint, np.concatenate(parts))


def test_rows_without_weight_are_skipped_and_the_loss_is_that_of_all_rows():
    plan = Plan(Architecture(3, 9), "squared_error", 0)
    batch, weighting = problem(plan.arch, plan.loss, rows=3000, members=6), np.arange(6) // 2
    row_weights = batch.row_weights[:3] * (np.arange(3000) % 3 != np.arange(3)[:, None])
    objective = Objective(plan, [replace(batch, row_weights=row_weights, weighting=weighting)])

    def by_hand(weights):
        errors = forward(plan.arch, weights, batch.table)[1][:, 0] - batch.target
        penalty = batch.decay * np.square(weights).sum(axis=1)
        return (row_weights[weighting] * errors**2).sum(axis=1) + penalty

    value, gradient, _ = objective(batch.starts)
    assert objective.rows == 2000
    np.testing.assert_allclose(value, by_hand(batch.starts))
    np.testing.assert_allclose(gradient, slopes(by_hand, batch.starts, 1).T, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("inputs", [3, 400], ids=["BFGS", "L-BFGS"])
def test_descent_finds_the_known_minimum_of_ridge_regression(inputs):
    plan = Plan(Architecture(inputs, 0), "squared_error", 1000, reltol=1e-14)
    batch = problem(plan.arch, plan.loss, rows=900)
    (trained,) = train(plan, batch)
    for weights, decay, found in zip(batch.row_weights, batch.decay, trained.weights, strict=True):
        weighted = batch.table * weights
        curvature = weighted @ batch.table.T + decay * np.eye(inputs + 1)
        exact = np.linalg.solve(curvature, weighted @ batch.target[0])
        np.testing.assert_allclose(found, exact, atol=1e-5)
    assert (trained.status == Status.CONVERGED).all()


def test_a_member_that_diverges_spoils_no_other():
    plan = Plan(Architecture(3, 2, act_hid="exp"), "squared_error", 30)
    batch = problem(plan.arch, plan.loss)
    wild = batch.starts * np.array([[1], [1e4], [1]])
    (sound,), (mixed,) = train(plan, batch), train(plan, replace(batch, starts=wild))
    assert mixed.usable.tolist() == [True, False, True]
    np.testing.assert_allclose(mixed.weights[[0, 2]], sound.weights[[0, 2]], rtol=1e-6)


def test_the_history_falls_to_the_value():
    plan = Plan(Architecture(3, 2), "squared_error", 40, keep_history=True)
    (trained,) = train(plan, problem(plan.arch, plan.loss))
    for history, value, iterations in zip(
        trained.history, trained.value, trained.iterations, strict=True
    ):
        assert (np.diff(history) < 0).all()
        assert (history[-1], len(history)) == (value, iterations + 1)


def test_sparse_decay_squares_the_sum_of_a_units_incoming_sizes():
    plan = Plan(Architecture(2, 1, act_hid="relu"), "squared_error", 0, sparse=True)
    batch = problem(plan.arch, plan.loss)
    weights = np.tile([1.0, 30, -40, 2, 3], (3, 1))
    objective = Objective(plan, [replace(batch, row_weights=0 * batch.row_weights)])
    by_hand = 1 + 70**2 / 2 + 2**2 + 3**2
    np.testing.assert_allclose(objective(weights)[0], batch.decay * by_hand, rtol=2e-3)
    by_weight = slopes(lambda weights: objective(weights)[0], batch.starts, 1).T
    np.testing.assert_allclose(objective(batch.starts)[1], by_weight, rtol=1e-5, atol=1e-7)


def test_limited_memory_gives_the_direction_of_bfgs_on_its_last_pairs():
    rng, size = np.random.default_rng(0), 20
    bowl, curvature = np.diag(rng.uniform(1, 9, size)), LimitedCurvature(np.ones(1), size)
    moves, gradient = rng.normal(size=(30, size)), rng.normal(size=(1, size))
    for move in moves[:, None]:
        rho = 1 / np.vecdot(move, move @ bowl)
        found = curvature.direction(move, move @ bowl, rho, gradient, gradient)
    inverse = np.eye(size) * (moves[-1] @ bowl @ moves[-1]) / np.square(bowl @ moves[-1]).sum()
    for move in moves[-curvature.MEMORY :]:
        rho = 1 / (move @ bowl @ move)
        turn = np.eye(size) - rho * np.outer(move, bowl @ move)
        inverse = turn @ inverse @ turn.T + rho * np.outer(move, move)
    np.testing.assert_allclose(found, -gradient @ inverse)
