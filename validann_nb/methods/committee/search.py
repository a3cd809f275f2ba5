"""What a committee tries within one sample, and the seats that each kind of network earns."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...engine.batch import Batch, Plan, Trained
from ...engine.network import Architecture, forward, input_derivatives
from ...families import Family, family_of
from ...fitting.scaled_rows import ScaledRows
from ..inner_search import InnerSearch

DECAYS = np.array([0.002, 0.015, 0.08, 0.35, 1.4, 6])
# Two forms of a table are compared by a few networks only, so a small lead is no reason to switch.
_CLEAR_LEAD = 0.96
_CHANCE = 0.7  # standard errors
_MOST_SLOPES = 2_000_000


@dataclass(frozen=True)
class Kind:
    """Of network."""

    decay: float
    by_relevance: bool = False


@dataclass(frozen=True)
class Form:
    """What all members share."""

    sample: ScaledRows
    family: str
    units: int

    @property
    def arch(self) -> Architecture:
        inputs, outputs = len(self.sample.table) - 1, len(self.sample.target)
        return Architecture(inputs, self.units, outputs, "relu", self.sample.act_out)

    def plan(self, maxit: int) -> Plan:
        family = family_of(replace(self.sample.problem.data.response, family=self.family))
        return member_plan(family, self.arch, maxit)


def member_plan(family: Family, arch: Architecture, maxit: int) -> Plan:
    return replace(family.plan(arch, maxit, reltol=2e-4), sparse=True)


class Search:
    def __init__(self, form: Form) -> None:
        sample = form.sample
        self.form, self.sample, self.arch = form, sample, form.arch
        self.folds = InnerSearch(sample, self.arch)
        self.weights = self.folds.weights * self.folds.held.any(axis=0)
        self.truth = sample.offset + sample.unit * sample.target[:, self.folds.rows].astype(float)
        self.kinds: list[Kind] = []
        self.outputs: list[Array] = []  # of each kind, on the rows that it had not seen

    def errors(self, outputs: Array) -> Array:
        """Squared, in the user's units; for classes that is the Brier score."""
        with np.errstate(all="ignore"):
            errors = np.square(outputs - self.truth).sum(axis=-2) @ self.weights
        return np.nan_to_num(errors, nan=np.inf, posinf=np.inf)

    def _unseen(self, form: Form, batch: Batch, trained: Trained) -> Array:
        outputs = self.folds.unseen(form.arch, trained.weights, batch.table)
        return form.sample.offset + form.sample.unit * outputs

    def note_decays(self, batch: Batch, trained: Trained) -> None:
        self.kinds = [Kind(decay) for decay in DECAYS]
        self.outputs = list(self._unseen(self.form, batch, trained))
        self.networks = trained.weights.reshape(len(self.folds), len(DECAYS), -1)
        self.best = self._best_decay()
        self.near = np.arange(3) + np.clip(self.best - 1, 0, len(DECAYS) - 3)
        self.evidence = np.array([self._evidence(fold) for fold in range(len(self.folds))])

    def _best_decay(self) -> int:
        """The heaviest of those that trail the leader by no more than chance would explain."""
        errors = self.errors(np.array(self.outputs))
        if not np.ptp(errors.clip(max=1e300)):
            return len(DECAYS) // 2
        with np.errstate(all="ignore"):
            losses = np.square(self.outputs - self.truth).sum(axis=-2) * self.weights
            behind = losses - losses[errors.argmin()]
            close = behind.sum(axis=1) <= _CHANCE * np.linalg.norm(behind, axis=1)
        return int(np.flatnonzero(close & np.isfinite(errors)).max())

    def _evidence(self, fold: int) -> Array:
        """Per line, sums over held-out rows of its predictor's part in the prediction: that
        times the error, the square of this product, and its own square.
        """
        sample, networks = self.sample, self.networks[fold, self.near]
        rows = self.folds.rows[self.folds.held[fold]]
        rows = rows[:: 1 + len(rows) * self.arch.inputs * self.arch.outputs // _MOST_SLOPES]
        table, spans = sample.table[:, rows].astype(float), sample.problem.data.encoding.spans
        with np.errstate(all="ignore"):
            errors = sample.target[:, rows] - forward(self.arch, networks, table)[1].mean(axis=0)
            parts = input_derivatives(self.arch, networks, table).mean(axis=0) * table[1:]
            parts = np.add.reduceat(
                parts[:, np.argsort(sample.order)], [span.start for span in spans], axis=1
            )
            products = parts * errors[:, None]
            sums = [terms.sum(axis=(0, 2)) for terms in (products, products**2, parts**2)]
        return np.repeat(sums, [span.stop - span.start for span in spans], axis=1)[:, sample.order]

    def _borne_out(self, folds: slice) -> Array:
        """The most of each line's part that held-out rows bear out: 1 if real, and 0 for noise."""
        # A fold's own held-out rows are to judge the result, so they do not testify.
        others = np.delete(self.evidence, folds, axis=0)
        product, noise, square = (others if len(others) else self.evidence).sum(axis=0)
        with np.errstate(all="ignore"):
            return np.nan_to_num(1 + (product + np.sqrt(noise)) / square, nan=1).clip(0, 1)

    def relevance(self, folds: slice = slice(None)) -> Array:
        """Of each line of the table: the weight that good networks rightly gave it, around 1."""
        networks = self.networks[folds][:, self.near].reshape(-1, self.arch.n_weights)
        hidden_layer, output_layer = self.arch.layers(networks)
        onward = np.linalg.norm(self.arch.parts(output_layer)[1], axis=1)
        squares = np.einsum("mh,mhi->i", onward, np.square(hidden_layer[..., 1:]))
        squares *= self._borne_out(folds) ** 4
        return np.maximum(np.sqrt(squares / (squares.mean() or 1)), 0.05)

    def by_relevance(self) -> list[Batch]:
        """A batch for each fold, since a fold's relevance must not know its held-out rows."""
        batches, near = [], len(self.near)
        for fold in range(len(self.folds)):
            factors = self.relevance(slice(fold, fold + 1))
            starts = self.networks[:, self.near].reshape(-1, self.arch.n_weights)
            self.arch.layers(starts)[0][..., 1:] /= np.maximum(factors, 1)
            batch = self.folds.batch(self.sample.stressing(factors), DECAYS[self.near], starts)
            batches.append(batch.take(slice(fold * near, (fold + 1) * near)))
        return batches

    def note_relevance(self, trained: list[Trained]) -> None:
        weights = np.array([result.weights for result in trained])
        for fold, of_fold in enumerate(weights):
            self.arch.layers(of_fold)[0][..., 1:] *= self.relevance(slice(fold, fold + 1))
        table = self.sample.table[:, self.folds.rows]
        outputs = self.folds.unseen(self.arch, np.concatenate(list(weights)), table)
        self.kinds += [Kind(decay, True) for decay in DECAYS[self.near]]
        self.outputs += list(self.sample.offset + self.sample.unit * outputs)

    def at_best_decay(self, form: Form) -> Batch:
        return self.folds.batch(form.sample, DECAYS[[self.best]])

    def is_better(self, other: Form, batch: Batch, trained: Trained) -> bool:
        theirs, ours = self._unseen(other, batch, trained)[0], self.outputs[self.best]
        return bool(self.errors(theirs) < _CLEAR_LEAD * self.errors(ours))

    def seats(self, members: int) -> tuple[list[Kind], Array]:
        """Each seat goes to the kind that most lowers the error of the mean; and that mean."""
        outputs, total, chosen = np.array(self.outputs), np.zeros_like(self.truth), []
        first = self.near[0]  # lighter decays have shown no real lead
        # A kind that wins by luck should not take every seat, so the decays around it get one each.
        for seat in range(members):
            errors = self.errors((total + outputs) / (seat + 1))
            best = (
                int(errors[first:].argmin()) + first if errors.min() < errors.max() else self.best
            )
            if members >= 8 and seat < len(self.near):
                best = self.near[seat]
            chosen.append(best)
            total += outputs[best]
        return [self.kinds[number] for number in sorted(chosen)], total / members
