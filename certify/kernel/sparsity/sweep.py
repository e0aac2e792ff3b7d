"""The one sweep over all supports of a size. It grows them atom by atom, and drops each family that a bound settles.

One tier, on the workers, passes on whatever it cannot prove. The exact signs of those few are then decided here.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows, evaluate, signs, worth_floats
from certify.exact.tiers import ARBS, FLOATS, Array, Singular, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Finding
from certify.kernel.sparsity.babel import greatest, off_diagonal
from certify.kernel.sparsity.conditions import Counterexample, swept
from certify.kernel.sparsity.margins import MARGINS, Fit, family_bound
from certify.kernel.workers import each

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity

MOST_PRODUCTS = 2**18  # of dual points with atoms, for one support
MOST_KEPT = 2**10  # atoms whose products are all kept in doubles
BATCH = 2**15  # entries worked out at once
PART = 2**22  # entries in one part for a worker, before the last atom is added
FEW = 3  # a family of no more supports is not worth bounding


def largest_size(name: str, d: Dictionary) -> int:
    """The largest size that can be swept. There must be an outlier, and not too many vectors of signs."""
    return min(d.count - 1, d.dimension, d.count if name == "omp" else (MOST_PRODUCTS // d.count).bit_length())


class Sweep:
    """The supports of one size, under `prc`, `drc` or `omp`."""

    limit: Array = 1  # on `omp_ratio`

    def __init__(self, dictionary: Dictionary, name: str, size: int, tier: Tier | None = None) -> None:
        self.dictionary, self.name, self.size = dictionary, name, size
        self.tier = tier or (FLOATS if worth_floats(dictionary.count**2, 4 * size**2) else ARBS)
        self.points = 0 if name == "omp" else 2 ** (size - 1)
        self.entries = dictionary.count * (size + self.points)  # about how many one support takes

    def __reduce__(self) -> tuple[Any, ...]:
        return self._rebuild, (self.dictionary.to_json(), self._arguments())

    def _arguments(self) -> tuple[Any, ...]:
        return self.name, self.size

    @classmethod
    def _rebuild(cls, dictionary: JSON, arguments: tuple[Any, ...]) -> Sweep:
        return cls(Dictionary.from_json(Node(dictionary, "dictionary")), *arguments)

    def _products(self, t: Tier, atoms: Rows) -> Array:
        return self.dictionary.gram(t, atoms, self.dictionary.atoms)

    @cached_property
    def _table(self) -> Array:
        return self._products(FLOATS, self.dictionary.atoms)

    def products(self, t: Tier, atoms: Rows) -> Array:
        """These rows of G."""
        return self._table[atoms] if t is FLOATS and self.dictionary.count <= MOST_KEPT else self._products(t, atoms)

    def fit(self, t: Tier, supports: Rows) -> Fit:
        return Fit.of(t, self.dictionary, self.products, supports)

    def margin(self, t: Tier, supports: Rows) -> Array:
        """Negative exactly for the supports that meet the condition."""
        return MARGINS[self.name](t, self.fit(t, supports))

    @cached_property
    def neighbours(self) -> Array:
        """For each atom G_jj, and then its largest products with others."""

        def rows(t: Tier, atoms: Rows) -> Array:
            g = self.products(t, atoms)
            nearest = greatest(t, off_diagonal(t.abs(g), atoms), self.size)
            return t.join([g[np.arange(len(atoms)), atoms][:, None], nearest], axis=-1)

        return self.tier.join(list(evaluate(self.tier, rows, self.dictionary.atoms, self.dictionary.count)))

    def bound(self, t: Tier, prefixes: Rows) -> Array:
        """Negative only for prefixes whose every extension to a support meets the condition."""
        table, more = self.neighbours, self.size - prefixes.shape[1]
        by_prc = self.name in ("prc", "drc")
        return family_bound(t, self.fit(t, prefixes), more, table[:, 1:], table[:, 0], by_prc, self.limit)

    def unproved(self, formula: Callable[[Tier, Rows], Array], rows: Rows, entries: int) -> Array:
        """Where this sweep's tier does not prove the formula negative. There must be a row."""
        step, found = 1 + (BATCH if self.tier is FLOATS else BATCH // 16) // entries, []
        for start in range(0, len(rows), step):
            tick()
            found.append(self.tier.run(lambda t, part: t.signs(formula(t, part)), rows[start : start + step]) != -1)
        return np.concatenate(found)

    def _children(self, prefixes: Rows, most: int) -> Iterator[Rows]:
        """Each unsettled prefix with each atom that can come next, in batches of at most `most`."""
        count, depth = self.dictionary.count, prefixes.shape[1]
        last = prefixes[:, -1] if depth else np.full(1, -1)
        choices = count - self.size + depth - last
        if depth and (large := np.flatnonzero((choices - 1) * (self.size - depth) >= FEW)).size:
            choices[large[~self.unproved(self.bound, prefixes[large], 2 * count * depth)]] = 0
        ends = np.cumsum(choices)
        for start in range(0, ends[-1], most):
            tick()
            child = np.arange(start, min(start + most, ends[-1]))
            parent = np.searchsorted(ends, child, side="right")
            yield np.column_stack([prefixes[parent], last[parent] + 1 + child - (ends - choices)[parent]])

    def _descend(self, prefixes: Rows, depth: int, most: int) -> Iterator[Rows]:
        """The unsettled extensions of these prefixes to `depth` atoms."""
        stack: list[Iterator[Rows]] = [iter([prefixes])]
        while stack:
            if (batch := next(stack[-1], None)) is None:
                stack.pop()
            elif batch.shape[1] == depth:
                yield batch
            else:
                stack.append(self._children(batch, most))

    def parts(self, first: Rows | tuple[()] = ()) -> Iterator[Rows]:
        """Batches of prefixes that lack one atom, and go on from the `first` atoms."""
        most = 1 + PART // self.entries // (8 if self.tier is FLOATS else 1024)
        return self._descend(np.array([first], np.intp), self.size - 1, most)

    def doubtful(self, supports: Rows) -> Rows:
        """What this sweep's tier leaves unproved among these supports."""
        return supports[self.unproved(self.margin, supports, self.entries)]

    def __call__(self, prefixes: Rows) -> Rows:
        """What stays unproved in one part."""
        batches = self._descend(prefixes, self.size, 1 + PART // self.entries)
        return np.vstack([np.zeros((0, self.size), np.intp), *map(self.doubtful, batches)])

    def side(self, row: Rows) -> int:
        """The sign of one margin, which is 1 for a dependent support."""
        try:
            return int(signs(lambda t, _: self.margin(t, row[None]), np.arange(1), 1)[0])
        except Singular:
            return 1

    def decide(self, rows: Rows, ties: bool, step: Node) -> None:
        """Raise Counterexample unless each of these has a negative margin or, with `ties`, none above zero."""
        for row in rows:
            side = self.side(row)
            if side > 0 or (side == 0 and not ties):
                raise Counterexample(f"{step.place}: {self.name} is not proved for {self.describe(row)}", row)

    def describe(self, row: Rows) -> str:
        return f"the support {ascii(row.tolist())[:80]}"


def sweep(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S6 `sweep`: every support of this size is independent and meets the condition; with "ties", it may tie."""
    step.keys("rule", "condition", "size", "ties")
    name, ties = step["condition"].choice(*MARGINS), step["ties"].flag()
    size = step["size"].integer(1, largest_size(name, proof.dictionary))
    work = proof.sweep(name, size)
    for doubtful in each(work, work.parts()):
        work.decide(doubtful, ties, step)
    return [swept(name, size, ties)]
