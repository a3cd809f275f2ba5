"""The outputs for the same rows, again and again, with a few predictors changed each time."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..data.encoding import Encoding
from ..data.mixture import Mixture
from ..engine.activations import ACTIVATIONS
from ..engine.network import activate_output, combine_hidden, project
from ..engine.objective import cells_per_row
from .ensemble import Ensemble
from .predictor import FittedPredictor

type Changes = Mapping[int, Array]
_CELLS_AT_ONCE = 1_000_000


class Changing:
    """Call it with new values by predictor. A mixture keeps its sum."""

    def __init__(
        self, predictor: FittedPredictor, encoding: Encoding, values: Array, mixture: Mixture | None
    ) -> None:
        self.predictor, self.encoding = predictor, encoding
        self.values, self.mixture = values, mixture

    def __call__(self, changes: Changes) -> Array:
        if self.mixture and set(changes) & set(self.mixture.parts):
            self.mixture.keep(table := self._table(changes), changes)
            changes = {number: table[number] for number in (*changes, *self.mixture.parts)}
        return self._outputs(changes)

    def _table(self, changes: Changes) -> Array:
        table = self.values.copy()
        for number, line in changes.items():
            table[number] = line
        return table

    def _outputs(self, changes: Changes) -> Array:
        return self.predictor.outputs(self.encoding, self._table(changes))


class _ChangingNetworks(Changing):
    """A changed input moves the hidden sums by its own weights, in the members that have any."""

    def __init__(
        self,
        stack: Ensemble,
        encoding: Encoding,
        values: Array,
        mixture: Mixture | None,
        each: bool,
    ) -> None:
        super().__init__(stack, encoding, values, mixture)
        self.stack, self.each = stack, each
        self.fed = stack.fed(stack.filled(encoding.expand(values)))
        self.hidden_layer, self.output_layer = stack.arch.layers(stack.weights)
        self.direct = stack.arch.parts(self.output_layer)[2]
        self.uses = np.asarray(self.hidden_layer[..., 1:].any(axis=1))
        self.sums, self.skipped = (
            project(self.hidden_layer, self.fed),
            np.zeros((len(self.uses), 1, 1)),
        )
        if stack.arch.direct:
            self.uses |= self.direct.any(axis=1)
            self.skipped = project(self.direct, self.fed[1:])
        self.before = self._of_members(self.output_layer, self.sums.copy(), self.skipped)
        self.mean = np.einsum("m,m...->...", stack.shares, self.before)

    def _of_members(self, output_layer: Array, sums: Array, skipped: Array) -> Array:
        arch = self.stack.arch
        totals = combine_hidden(arch, output_layer, ACTIVATIONS[arch.act_hid].apply(sums))
        return self.stack.in_units(
            activate_output(arch, totals + skipped if arch.direct else totals)
        )

    def _outputs(self, changes: Changes) -> Array:
        stack, encoding = self.stack, self.encoding
        inputs = [
            n for k in changes for n in range(encoding.spans[k].start, encoding.spans[k].stop)
        ]
        used = np.flatnonzero(self.uses[:, inputs].any(axis=1))
        if not len(used):
            return self.before if self.each else self.mean
        lines = np.concatenate([encoding.predictors[k].expand(v) for k, v in changes.items()])
        of_some, fed = len(used) < len(self.uses), np.add(1, inputs)
        members = used if of_some else slice(None)
        moves = stack.fed(stack.filled(lines, inputs), inputs)[1:] - self.fed[fed]
        weights = self.hidden_layer[..., fed][members]
        sums = weights * moves if len(inputs) == 1 else project(weights, moves)
        sums += self.sums[members]
        skipped = self.skipped[members]
        if stack.arch.direct:
            skipped = skipped + project(self.direct[..., inputs][members], moves)
        after = self._of_members(self.output_layer[members], sums, skipped)
        if not self.each:
            after -= self.before[members]
            return self.mean + np.einsum("m,m...->...", stack.shares[members], after)
        whole = self.before.copy() if of_some else after
        whole[members] = after
        return whole


def changing(
    predictor: FittedPredictor,
    encoding: Encoding,
    values: Array,
    mixture: Mixture | None,
    each: bool = False,
) -> Changing:
    """With `each`, an ensemble's outputs have a first axis of members."""
    if not isinstance(predictor, Ensemble):
        return Changing(predictor, encoding, values, mixture)
    return _ChangingNetworks(
        predictor if each else predictor.active, encoding, values, mixture, each
    )


def rows_at_once(predictor: FittedPredictor, each: bool) -> int:
    if not isinstance(predictor, Ensemble):
        return 100_000
    members = len((predictor if each else predictor.active).weights)
    return max(
        64, _CELLS_AT_ONCE // (members * cells_per_row(predictor.arch) + predictor.arch.inputs // 4)
    )
