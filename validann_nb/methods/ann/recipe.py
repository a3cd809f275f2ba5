"""Training one network's restarts, after choosing their decay."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from ...arrays import Array
from ...checks import one_of, real_number, true_or_false, whole_number
from ...data.folds import LARGE_TABLE
from ...engine.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from ...engine.batch import Batch, Plan, Status, Trained
from ...engine.network import Architecture, forward
from ...engine.trainer import Steps, Trainer
from ...families import family_of
from ...families.gaussian import OUTPUT_RANGES
from ...fitting.crossval import Outcome, SampleFit, check_size, cross_validate
from ...fitting.problem import Draw, Options, Problem, new_problem
from ...fitting.scaled_rows import ScaledRows
from ...fitting.weight_orders import ORDERS, finite_vector, read_weights
from ..sizes import distinct_rows, usual_size
from .custom_loss import UserLoss
from .decay import MOST_NETWORKS, DecayChoice, choose_decay


@dataclass(frozen=True)
class AnnDetails:
    par_of: Array | None


def ann(
    data: Any,
    response: Any,
    predictors: Any = None,
    *,
    size: int | None = None,
    decay: float | str = "auto",
    restarts: int | None = None,
    family: str = "gaussian",
    act_hid: str = "tanh",
    act_out: str | None = None,
    skip: bool = False,
    start: Any = None,
    order: str = "validann",
    rang: float | None = None,
    maxit: int = 200,
    abstol: float = 1e-10,
    reltol: float = 1e-6,
    objfn: Callable[..., Any] | None = None,
    par_of: Any = None,
    **options: Unpack[Options],
) -> Steps[Outcome]:
    """Fit a network with one hidden layer, and cross-validate the whole recipe.

    Parameters
    ----------
    data : DataFrame or array
    response : str or array-like
        A column's name, or the values themselves.
    predictors : list of str, optional
        By default, every usable column without another role.
    size : int, optional
        Hidden units, 0 for none; by default it follows the number of rows.
    decay : float or "auto"
        The penalty on squared weights; "auto" chooses it by cross-validation.
    restarts : int, optional
        Random starts, of which the lowest `value` is kept.
    family : {"gaussian", "positive", "count"}
        For a number. The last two predict its mean through a log link, and so never below 0.
    act_hid : {"tanh", "sigmoid", "linear", "exp", "relu"}
    act_out : {"linear", "sigmoid", "tanh", "exp"}, optional
        For a continuous response.
    skip : bool
        Also connect the inputs directly to the output.
    start : array-like, optional
        The one set of starting weights, in your units.
    order : {"validann", "nnet"}
        The order of `start` and of the model's `wts`.
    rang : float, optional
        Random starts are uniform within plus or minus this.
    maxit : int
        Stop after this many iterations.
    abstol : float
        Stop below this value.
    reltol : float
        Stop when the value improves by less than this share.
    objfn : callable, optional
        Your own loss, ``objfn(y, y_hat, par_of)``.
    par_of : array-like, optional
        Parameters of `objfn`, which are optimised with the weights.
    """
    problem = new_problem(
        data, response, predictors, options, order_matters=objfn is not None, family=family
    )
    rows = distinct_rows(problem)
    arch = Architecture(
        len(problem.data.encoding.indicators),
        usual_size(problem, rows) if size is None else whole_number("size", size),
        problem.data.response.outputs,
        one_of("act_hid", act_hid, HIDDEN_ACTIVATIONS),
        _output_activation(problem, act_out),
        true_or_false("skip", skip),
    )
    if restarts is None:
        restarts = 1 if rows > LARGE_TABLE else 2 if objfn else 3 if rows > 3000 else 5
    restarts = whole_number("restarts", restarts, 1) if start is None else 1
    check_size(problem, arch, max(restarts, MOST_NETWORKS), "Use fewer restarts or folds.")
    one_of("order", order, ORDERS)
    _check_objective(problem, objfn, par_of)
    tolerances = {"abstol": real_number("abstol", abstol), "reltol": real_number("reltol", reltol)}
    plan = family_of(problem.data.response).plan(arch, whole_number("maxit", maxit), **tolerances)
    plan = replace(plan, keep_history=True, ordered=plan.ordered and start is None)
    if isinstance(decay, str):
        one_of("decay", decay, ["auto"])
    trainer = _Restarts(
        plan,
        (None if plan.maxit else 0.0) if decay == "auto" else real_number("decay", decay),
        restarts,
        None if rang is None else real_number("rang", rang, 1e-9),
        None if start is None else read_weights(start, arch, order, "start"),
        objfn,
        finite_vector([] if par_of is None else par_of, "par_of"),
    )
    precise = start is not None or objfn is not None or reltol < 1e-7
    fits, validation = yield from cross_validate(problem, trainer.fit, arch.act_out, precise)
    return Outcome(problem, fits[0], validation, {"size": arch.hidden, "restarts": restarts})


def _output_activation(problem: Problem, act_out: str | None) -> str:
    response, y = problem.data.response, problem.data.rows.y
    usual = family_of(response).inverse_link
    if act_out is None or one_of("act_out", act_out, OUTPUT_ACTIVATIONS) == usual:
        return usual
    if usual != "linear" or act_out == "softmax":
        what = (
            f"has {len(response.levels)} classes"
            if response.is_classes
            else f"is {response.family}"
        )
        raise ValueError(
            f"act_out='{act_out}' does not suit '{response.name}', which {what}. "
            f"Leave act_out unset to get '{usual}', or change kind or family."
        )
    low, high = OUTPUT_RANGES[act_out]
    if not problem.scale and (y.min() < low or y.max() > high):
        raise ValueError(
            f"act_out='{act_out}' reaches only {low:g} to {high:g}, but '{response.name}' runs "
            f"from {y.min():g} to {y.max():g}. Use scale=True, or act_out='linear'."
        )
    return act_out


def _check_objective(problem: Problem, objfn: Any, par_of: Any) -> None:
    if objfn is None and par_of is not None:
        raise ValueError("par_of holds extra parameters of objfn, but no objfn was given.")
    if objfn is None:
        return
    try:
        inspect.signature(objfn).bind("y", "y_hat", "par_of")
    except TypeError:
        raise ValueError("objfn must be a function of three arguments: y, y_hat, par_of.") from None
    if problem.data.response.is_classes:
        raise ValueError(
            "objfn needs a continuous response. To model a 0/1 response with your own loss, "
            "pass kind='continuous', act_out='sigmoid' and scale=False."
        )


@dataclass(frozen=True)
class _Restarts:
    plan: Plan
    decay: float | None
    restarts: int
    rang: float | None
    start: Array | None
    objfn: Callable[..., Any] | None
    par_of: Array

    def fit(self, trainer: Trainer, samples: list[ScaledRows]) -> Steps[list[SampleFit | None]]:
        choices = [DecayChoice(self.decay or 0.0)] * len(samples)
        searched = 0.0 if self.decay is not None else 0.1 if self.objfn else 0.7
        if self.decay is None:
            with trainer.share(0, searched):
                choices = yield from choose_decay(trainer, self.plan, samples, self.rang)
        batches = list(map(self._batch, samples, choices, strict=True))
        if trainer.stopped and choices[0].weights is not None and not samples[0].number:
            unfinished = yield from self._as_it_stands(trainer, samples[0], batches[0])
            return [unfinished, *(None for _ in samples[1:])]
        with trainer.share(searched, 1):
            trained = yield from trainer.train("Training", self.plan, batches)
        fits = list(map(self._best, samples, batches, trained, strict=True))
        for sample, choice, fit in zip(samples, choices, fits, strict=True):
            if fit is not None and choice.unseen is not None:
                fit.unseen = choice.unseen if sample.sign > 0 else 1 - choice.unseen
        return fits

    def _as_it_stands(
        self, trainer: Trainer, sample: ScaledRows, batch: Batch
    ) -> Steps[SampleFit | None]:
        """Stopped while choosing the decay: the best network of that search is the model."""
        with trainer.share(1, 1), trainer.unstoppable():
            plan = replace(self.plan, maxit=0)
            (trained,) = yield from trainer.train("Stopping", plan, [batch.take(slice(1))])
        trained.status[trained.usable] = Status.RUNNING
        return self._best(sample, batch, trained)

    def _batch(self, sample: ScaledRows, choice: DecayChoice) -> Batch:
        arch = self.plan.arch
        if self.start is not None:
            starts = sample.as_trained(arch, self.start[None])
        else:
            starts = arch.random_weights(sample.rng(Draw.STARTS), self.restarts, self.rang)
            if choice.weights is not None:
                starts[0] = choice.weights
        if self.objfn is None:
            return sample.batch(starts, choice.decay)
        loss, decay = UserLoss.on(sample, self.objfn), choice.decay
        if choice.weights is not None:
            outputs = forward(arch, choice.weights[None], sample.table)[1][0, 0]
            decay *= loss.per_squared_error(outputs, self.par_of)
        starts = np.hstack([starts, np.tile(self.par_of, (len(starts), 1))])
        return replace(sample.batch(starts, decay), custom_loss=loss)

    def _best(self, sample: ScaledRows, batch: Batch, trained: Trained) -> SampleFit | None:
        if (trained.status == Status.DIVERGED).all():
            raise ValueError(
                "Every start diverged: the loss is not finite at its starting weights. "
                + (
                    "Check that objfn gives a number there, and at par_of."
                    if self.objfn
                    else "Use scale=True, a smaller rang or start, or act_hid='tanh'."
                )
            )
        usable = np.flatnonzero(trained.usable)
        if not len(usable):
            return None
        ranked = usable[np.argsort(trained.value[usable], kind="stable")]
        best, arch = ranked[0], self.plan.arch
        weights, extra = np.split(trained.weights[ranked], [arch.n_weights], axis=1)
        finished = trained.finished.all()
        if sample.number and not finished:
            return None
        return SampleFit(
            sample.ensemble(arch, weights, (ranked == best).astype(float)),
            {
                "value": np.where(trained.usable, trained.value, np.nan),
                "iterations": trained.iterations,
                "status": trained.labels,
                "weight": (np.arange(len(trained.value)) == best).astype(float),
            },
            trained.value[best],
            trained.history[best],
            AnnDetails(extra[0] if self.objfn else None),
            float(batch.decay[0]),
            share_done=float(finished),
        )
