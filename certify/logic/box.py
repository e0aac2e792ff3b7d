"""Cover a box of small integer dictionaries. The argument is in proofs/soundness/box.md."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, combinations_with_replacement, islice, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpz_mat

from certify.exact.clock import tick
from certify.kernel.workers import each
from certify.logic.batch import refuted
from certify.logic.laws import Sketch, possible
from certify.logic.statement import Statement

Atom: TypeAlias = tuple[int, ...]
Group: TypeAlias = tuple[Atom, ...]
Example: TypeAlias = tuple[Group, ...]  # the inliers and the outliers; or the classes; or all the atoms as one group
BATCH = 2**16  # entries of Gram matrices worked out at once
PART = 32  # examples in one part for a worker


class Size(NamedTuple):
    """Smaller means earlier in this order."""

    atoms: int
    dimension: int
    entry: int


def _rank(*atoms: Atom) -> int:
    return int(fmpz_mat(list(atoms)).rank())


def _repeats(atoms: Group) -> bool:
    return any(_rank(a, b) == 1 for a, b in combinations(atoms, 2))


def flaw(question: str, example: Example) -> str | None:
    """What makes an example degenerate, if anything does. It depends on the lines' Gram matrix alone."""
    if question != "sparsity" and sum(map(bool, example)) < 2:
        return "there are no outliers" if question == "check" else "there is one class"
    if question == "check" and any(_rank(*example[0], atom) == _rank(*example[0]) for atom in example[1]):
        return "an outlier lies in the inliers' span"
    if question != "cluster":
        return "two atoms are parallel" if any(map(_repeats, example)) else None
    for k, points in enumerate(example):
        rank = _rank(*points)
        if any(_rank(*points, atom) == rank for other in example[:k] + example[k + 1 :] for atom in other):
            return "a point lies in the span of another class"
        if any(_rank(*points[:j], *points[j + 1 :]) < rank for j in range(len(points))):
            return "a point lies outside the span of the rest of its class"
        if rank > 1 and _repeats(points):
            return "two points are parallel in a class that is not a line"
    return None


@dataclass(frozen=True)
class Box:
    """Every dictionary of non-zero integer atoms with entries from −`entry` to `entry` and these `sizes`.

    `sizes` has `atoms` and `dimension`; `inliers`, `outliers` and `rank` for `check`; `classes` and `rank`, which
    bounds every class, for `cluster`.
    """

    question: str
    sizes: Mapping[str, range]
    entry: int
    normalize: bool = True

    def counts(self, groups: tuple[int, ...], dimension: int) -> dict[str, int]:
        """The sizes that do not depend on the entries."""
        named = {"check": dict(zip(("inliers", "outliers"), groups, strict=False)), "cluster": {"classes": len(groups)}}
        return {"atoms": sum(groups), "dimension": dimension} | named.get(self.question, {})

    def splits(self, atoms: int) -> Iterator[tuple[int, ...]]:
        """Every allowed way to share this many atoms among the groups."""
        if self.question == "check":
            yield from ((m, atoms - m) for m in self.sizes["inliers"] if atoms - m in self.sizes["outliers"])
            return
        for classes in self.sizes.get("classes", [1]):
            for cuts in combinations(range(1, atoms), classes - 1):
                yield tuple(b - a for a, b in zip((0, *cuts), (*cuts, atoms), strict=True))

    def ranks_fit(self, example: Example) -> bool:
        ranked = {"check": example[:1], "cluster": example}.get(self.question, ())
        return all(_rank(*group) in self.sizes["rank"] for group in ranked)


def _pattern(atom: Atom) -> Atom:
    """The image of an atom under a signed permutation of coordinates that is sorted and not negative."""
    return tuple(sorted(map(abs, atom), reverse=True))


def _atoms(dimension: int, entry: int, normalize: bool) -> list[Atom]:
    """One of each ± pair; only those without a common factor if lengths do not matter. Each pattern leads its run."""
    found = []
    for atom in product(range(entry, -entry - 1, -1), repeat=dimension):
        tick()
        if next(filter(None, atom), 0) > 0 and (math.gcd(*atom) == 1 or not normalize):
            found.append(atom)
    return sorted(found, key=_pattern)  # stable, and a pattern is the greatest of its images


def _choices(count: int, groups: tuple[int, ...], start: int = 0) -> Iterator[tuple[int, ...]]:
    """A multiset of indices for each group, end to end. Those of the first group are at least `start`."""
    for chosen in combinations_with_replacement(range(start, count), groups[0]):
        yield from (chosen + rest for rest in _choices(count, groups[1:])) if groups[1:] else [chosen]


def _gram_keys(batch: Any, groups: tuple[int, ...], normalize: bool) -> list[bytes]:
    """For each dictionary, the exact Gram matrix after some change of signs and of order within groups.

    Lemma: φ_i·φ_j is determined by the fraction g_ij·|g_ij| / (g_ii·g_jj). Doubles only choose the order.
    """
    g = batch @ batch.mT
    squares = np.einsum("bii->bi", g)
    top, bottom = g * abs(g), squares[:, :, None] * squares[:, None, :] if normalize else np.ones_like(g)
    common = np.gcd(top, bottom)
    top, bottom = top // common, bottom // common
    group = np.repeat(np.arange(len(groups)), groups)
    weights = (np.sqrt(abs(top) / bottom) * np.sqrt(2 + group)).sum(-1).round(9)
    order = np.lexsort((weights, np.broadcast_to(group, weights.shape)))
    rows = np.arange(len(g))
    top, bottom = (x[rows[:, None, None], order[:, :, None], order[:, None, :]] for x in (top, bottom))
    for j in range(1, len(group)):
        flip = np.where(top[rows, j, (top[:, j] != 0).argmax(-1)] < 0, -1, 1)[:, None]
        top[:, j] *= flip
        top[:, :, j] *= flip
    return [x.tobytes() for x in np.stack([top, bottom], 1)]


def representatives(groups: tuple[int, ...], dimension: int, entry: int, normalize: bool) -> Iterator[Any]:
    """The dictionaries whose largest entry is `entry`, up to symmetry, as arrays of (dictionary, atom, coordinate).

    Lemma: a signed permutation of coordinates turns an atom of least pattern in the first group into that pattern,
    which then has the least index in the group.
    """
    atoms = _atoms(dimension, entry, normalize)
    table = np.array(atoms, np.int64)
    for lead in (i for i, atom in enumerate(atoms) if atom == _pattern(atom)):
        choices = _choices(len(atoms), (groups[0] - 1, *groups[1:]), lead)
        while chosen := [(lead, *rest) for rest in islice(choices, 1 + BATCH // sum(groups) ** 2)]:
            tick()
            batch = table[np.array(chosen)]
            if len(batch := batch[abs(batch).max((1, 2)) == entry]):
                yield batch


@dataclass
class BoxSearch:
    """Decide a box in order of size. What it has recorded stays true if it is cut short.

    `judge` proves or refutes one example, or returns None. It must refute whatever `statement` is false for, and with
    `by_gram` it must depend on the Gram matrix and the counts alone.
    """

    box: Box
    judge: Callable[[Example], bool | None]
    statement: Statement | None
    like: Sketch
    by_gram: bool
    report: Callable[[Size, int], None]
    decided: int = 0
    undecided: list[tuple[Size, Example]] = field(default_factory=list)
    size: Size | None = None  # everything smaller is swept

    def _candidates(
        self, size: Size, seen: dict[tuple[int, ...], set[bytes]], degenerate: bool | None
    ) -> Iterator[Example]:
        """The representatives of one size, less those that counts or enclosures refute or whose Gram matrix is seen."""
        box, statement = self.box, self.statement
        for groups in box.splits(size.atoms):
            tick()
            counts, met = box.counts(groups, size.dimension), seen.setdefault(groups, set())
            if statement and not possible(statement, self.like, counts):
                continue
            for batch in representatives(groups, size.dimension, size.entry, box.normalize):
                self.report(size, self.decided)
                if statement and box.question == "check":
                    false = refuted(statement, self.like, batch, counts)
                    # Their rank is their number of inliers. A second sweep meets the same ones.
                    if groups[0] in box.sizes["rank"] and degenerate is not True:
                        self.decided += int(np.count_nonzero(false))
                    batch = batch[~false]
                for key, atoms in zip(_gram_keys(batch, groups, box.normalize), batch, strict=True):
                    if key not in met or not self.by_gram:
                        met.add(key)
                        rows = map(tuple, atoms.tolist())
                        example = tuple(tuple(islice(rows, count)) for count in groups)
                        if box.ranks_fit(example) and degenerate in (None, flaw(box.question, example) is not None):
                            yield example

    def first(self, degenerate: bool | None) -> Example | None:
        """The first example that is degenerate, or is not, or either. None if there is none but the `undecided`."""
        for atoms, dimension in product(self.box.sizes["atoms"], self.box.sizes["dimension"]):
            seen: dict[tuple[int, ...], set[bytes]] = {}
            for entry in range(1, self.box.entry + 1):
                self.size = size = Size(atoms, dimension, entry)
                parts = _parts(self._candidates(size, seen, degenerate))
                for verdicts in each(partial(_judged, self.judge), parts):
                    self.report(size, self.decided)
                    for example, truth in verdicts:
                        if truth:
                            return example  # type: ignore[no-any-return]
                        if truth is None:
                            self.undecided.append((size, example))
                        else:
                            self.decided += 1
        return None


def _parts(examples: Iterator[Example]) -> Iterator[list[Example]]:
    while part := list(islice(examples, PART)):
        yield part


def _judged(judge: Callable[[Example], bool | None], part: list[Example]) -> list[tuple[Example, bool | None]]:
    return [(example, judge(example)) for example in part]
