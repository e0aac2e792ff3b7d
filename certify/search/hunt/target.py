"""What is hunted: the sizes worth trying, and the screen that a candidate passes before the kernel sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.grammar import Tree
from certify.logic.box import Box, Example, flaw
from certify.logic.statement import words
from certify.search.hunt import classes, measures
from certify.search.hunt.constants import constants
from certify.search.hunt.margin import margin, quantities
from certify.search.hunt.measures import Doubles, Measures

MOST_COST = 2_000_000  # entries worked out at once; a dictionary that needs more goes to the kernel unscreened


class Shape(NamedTuple):
    """The number of atoms and the rank of each group. A group of rank `dimension` is unconstrained."""

    dimension: int
    groups: tuple[int, ...]
    ranks: tuple[int, ...]

    @property
    def size(self) -> tuple[int, int]:
        return sum(self.groups), self.dimension


class Order(NamedTuple):
    """Examples are shrunk in this order."""

    degenerate: bool
    atoms: int
    dimension: int
    entry: int
    total: int
    negatives: int


def matrix(example: Example) -> Any:
    """One atom a row."""
    return np.array([atom for group in example for atom in group])


def split(atoms: Any, groups: Sequence[int]) -> list[Any]:
    return np.split(atoms, np.cumsum(groups)[:-1], 1)


def grouped(atoms: Any, groups: Sequence[int]) -> Example:
    """The rows of one integer matrix, in order within each group."""
    rows = iter(map(tuple, atoms.tolist()))
    return tuple(tuple(sorted((next(rows) for _ in range(n)), reverse=True)) for n in groups)


@dataclass(frozen=True)
class Goal:
    """`judge` asks the kernel. `tree` is a statement that every example meets, if one is known."""

    box: Box
    judge: Callable[[Example], bool | None]
    tree: Tree | None
    level: int | None
    degenerate: bool  # whether degenerate examples are as good as any
    weight: float | None = None  # the length of the noise for `check`, or λ for `cluster`
    frames: tuple[Any, ...] = ()  # classical dictionaries to try, with one integer atom a row
    _refused: set[Example] = field(default_factory=set)

    @property
    def names(self) -> set[str]:
        return set() if self.tree is None else set(words(self.tree))

    @property
    def keys(self) -> set[str]:
        return set() if self.tree is None else set(quantities(self.tree))

    def order(self, example: Example) -> Order:
        atoms = matrix(example)
        flawed = not self.degenerate and flaw(self.box.question, example) is not None
        return Order(
            flawed, len(atoms), atoms.shape[1], int(abs(atoms).max()), int(abs(atoms).sum()), int((atoms < 0).sum())
        )

    def cost(self, shape: Shape) -> int:
        (count, dimension), names = shape.size, self.names
        if self.box.question == "sparsity":
            return measures.sparsity_cost(count, dimension, names)
        if self.box.question == "cluster":
            return classes.cost(shape.groups, shape.ranks, dimension, names)
        return 100 + measures.partition_cost(shape.groups[0], shape.ranks[0], shape.groups[1], dimension, names)

    def counts(self, dimension: Any, groups: Sequence[Any], ranks: Sequence[Any]) -> Measures:
        found = self.box.counts(tuple(groups), dimension)
        if self.box.question == "cluster":
            for k, (size, rank) in enumerate(zip(groups, ranks, strict=True), 1):
                found |= {f"size({k})": size, f"rank({k})": rank}
        return found | ({"rank": ranks[0]} if self.box.question == "check" else {})

    def allowed(self, dimension: Any, groups: Sequence[Any], ranks: Sequence[Any]) -> Any:
        """Whether these sizes, or arrays of them, lie in the box and may meet the statement."""
        counts, sizes = self.counts(dimension, groups, ranks), self.box.sizes
        fits = self.tree is None or margin(self.tree, counts) > 0
        for key, count in counts.items():
            if (name := key.partition("(")[0]) in sizes:
                fits = fits & (sizes[name].start <= count) & (count < sizes[name].stop)
        return fits

    def measured(self, atoms: Doubles, shape: Shape) -> Measures:
        groups = split(atoms, shape.groups)
        if self.box.question == "check":
            found = measures.partition(groups[0], groups[1], shape.ranks[0], self.names)
            if self.weight and "noise_gain" in found:
                found["lambda_safe"] = found["noise_gain"] * self.weight
        elif self.box.question == "cluster":
            found = classes.cluster(groups, shape.ranks, self.names, self.weight)
        else:
            found = measures.sparsity(atoms, self.level, self.names) | constants(atoms, self.level, self.keys)
        return found | self.counts(*shape)

    def margins(self, atoms: Doubles, shape: Shape) -> Doubles:
        if self.tree is None or self.cost(shape) > MOST_COST:
            return 1.0
        return margin(self.tree, self.measured(atoms, shape))

    def screen(self, atoms: Doubles, groups: tuple[int, ...]) -> tuple[Doubles, Any]:
        """The margin of each dictionary, −1 outside the box, and whether it seems degenerate."""
        question, (batch, _, dimension) = self.box.question, atoms.shape
        margins, flawed = np.full(batch, -1.0), np.zeros(batch, bool)
        units = measures.unit(atoms.astype(float))
        parts, scaled = split(units, groups), units if self.box.normalize else atoms.astype(float)
        ranked = len(groups) if question == "cluster" else question == "check"
        ranks = np.stack([measures.ranks(x) if k < ranked else np.full(batch, dimension) for k, x in enumerate(parts)])
        ranks[:, ~atoms.any(2).all(1)] = 0
        for own in sorted(set(map(tuple, ranks.T.tolist()))):
            shape = Shape(dimension, groups, own)
            if min(own) > 0 and self.allowed(*shape):
                rows, step = np.flatnonzero(np.equal(ranks.T, own).all(1)), 1 + MOST_COST // self.cost(shape)
                for start in range(0, len(rows), step):
                    tick()
                    margins[rows[start : start + step]] = self.margins(scaled[rows[start : start + step]], shape)
                hits = rows[margins[rows] > 0]
                if len(hits) and not self.degenerate:
                    flawed[hits] = measures.degenerate(question, [x[hits] for x in parts], own)
        return np.nan_to_num(margins, nan=-1.0), flawed

    def tidied(self, atoms: Any) -> Any:
        """Those of some integer dictionaries whose entries fit, without needless factors and signs."""
        if self.box.normalize:
            atoms = atoms // np.maximum(np.gcd.reduce(atoms, 2, keepdims=True), 1)
        atoms = atoms * np.sign(np.take_along_axis(atoms, (atoms != 0).argmax(2)[..., None], 2))
        return atoms[abs(atoms).max((1, 2), initial=0) <= self.box.entry]

    def hits(self, atoms: Any, groups: tuple[int, ...], below: Order | None) -> list[tuple[Order, Example]]:
        """The integer dictionaries that pass the screen and seem smaller than `below`, the smallest first."""
        if len(atoms := self.tidied(atoms)) == 0:
            return []
        margins, flawed = self.screen(atoms, groups)
        sizes = np.stack([abs(atoms).max((1, 2)), abs(atoms).sum((1, 2)), (atoms < 0).sum((1, 2))], 1).tolist()
        found = set()
        for i in np.flatnonzero(margins > 0).tolist():
            order = Order(bool(flawed[i]), atoms.shape[1], atoms.shape[2], *sizes[i])
            if below is None or order < below:
                found.add((order, grouped(atoms[i], groups)))
        return sorted(found)

    def certified(self, hits: Iterable[tuple[Order, Example]], below: Order | None) -> Example | None:
        """The first hit that the kernel accepts. Nothing else becomes an example."""
        for _, example in hits:
            if example not in self._refused and (below is None or self.order(example) < below):
                if self.box.ranks_fit(example) and self.judge(example):
                    return example
                self._refused.add(example)
        return None
