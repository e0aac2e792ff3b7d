"""Move classes of atoms into exact subspaces of given ranks, keeping the dependences between the classes.

Rounding each class's subspace by itself would put the subspaces in general position. So the span of everything is
fixed first, and each class is built inside it, starting from the directions that it shares with sums of earlier
classes. A flat is an exact subspace, held as a basis of short decimals; a vector is placed in one by rounding its
coefficients.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, reduce
from itertools import chain, combinations, islice

import numpy as np
from flint import arb, fmpq

from certify.exact import linalg
from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Texts
from certify.rounding.rounded import CLEAR_GAP, DOUBLE, Rounded

MOST_SETS = 256  # of earlier classes that one class is compared with, the smallest first


class Entangled(Exception):
    """The dependence among these classes could not be kept."""

    def __init__(self, classes: Sequence[int]) -> None:
        self.classes = sorted(classes)


def _leading(rows: Doubles, count: int) -> Doubles:
    """An orthonormal basis of the subspace of this dimension that fits the rows best."""
    return np.linalg.svd(rows, full_matrices=False)[2][:count]


def _off(rows: Doubles, basis: Doubles) -> Doubles:
    """The parts of the rows that are orthogonal to an orthonormal basis."""
    return rows - rows @ basis.T @ basis


class Flat:
    """The span of independent exact rows."""

    def __init__(self, rows: Objects) -> None:
        self.rows, self.rank = rows, len(rows)
        self.floats: Doubles = rows.astype(float)

    @staticmethod
    def spanned(rows: Objects) -> Flat:
        """A well-conditioned basis from among the rows."""
        rest = rows.astype(float)
        chosen: list[int] = []
        for _ in range(linalg.rank(rows)):
            lengths = np.linalg.norm(rest, axis=1)
            lengths[chosen] = -1
            chosen.append(int(lengths.argmax()))
            rest = _off(rest, rest[chosen[-1:]] / max(lengths.max(), 1e-300))
        return Flat(rows[chosen])

    @cached_property
    def basis(self) -> Doubles:
        return _leading(self.floats, self.rank)

    def meet(self, other: Flat) -> Flat:
        """The intersection, by Zassenhaus's algorithm."""
        width = self.rows.shape[1]
        rows, pivots = linalg.echelon(np.block([[self.rows, self.rows], [other.rows, 0 * other.rows]]))
        shared = rows[[i for i, pivot in enumerate(pivots) if pivot >= width], width:]
        return Flat(shared / abs(shared).max(1)[:, None])

    def nearest(self, basis: Doubles) -> tuple[Doubles, Doubles]:
        """The principal directions of another subspace, the nearest first, and their distances from this one."""
        mixes, sines, _ = np.linalg.svd(_off(basis, self.basis), full_matrices=False)
        return (mixes.T @ basis)[::-1], sines[::-1]


class Snap:
    """`groups[i]` is to have rank `ranks[i]`. Other atoms move only where they depend on the groups."""

    def __init__(self, data: Rounded, groups: Sequence[Rows], ranks: Sequence[int]) -> None:
        self.data, self.groups, self.ranks, self.units = data, groups, ranks, data.units
        self.grouped = np.concatenate(groups)
        spill = [np.append(data.singular_values(group), 0)[rank] for group, rank in zip(groups, ranks, strict=True)]
        # Noise shows in what the ranks leave over. The fits absorb some of it, hence the factor.
        noise = 2 * math.hypot(*spill) / math.sqrt(len(self.grouped))
        self.noisy = Rounded(data.dictionary, np.maximum(data.errors, noise))
        level = max(float(self.noisy.errors.min()), DOUBLE)
        self.places = min(16, max(3, math.ceil(math.log10(10 * math.sqrt(self.units.shape[1]) / level))))
        self.flats: dict[int, Flat] = {}
        self._known: dict[tuple[int, ...], int] = {}
        self._dependent: list[tuple[int, ...]] = []

    def _rank(self, atoms: Rows, least: int) -> int:
        """The rank at the data's precision or, where the singular values show a clear gap, at its noise."""
        fine, coarse = (max(data.rank(atoms), least) for data in (self.data, self.noisy))
        if coarse >= fine:
            return fine
        values = self.data.singular_values(atoms)
        return coarse if values[coarse - 1] > CLEAR_GAP * values[coarse] else fine

    def _atoms(self, classes: Sequence[int]) -> Rows:
        return np.concatenate([self.groups[i] for i in classes])

    def _sum_rank(self, classes: tuple[int, ...]) -> int:
        if classes not in self._known:
            tick()
            ranks = [self.ranks[i] for i in classes]
            self._known[classes] = min(self._rank(self._atoms(classes), max(ranks)), sum(ranks))
        return self._known[classes]

    def _place(self, vectors: Doubles, flat: Flat | None) -> Objects:
        """Exact vectors near these in the flat, or anywhere if there is none."""
        tick()
        weights = vectors if flat is None else np.linalg.lstsq(flat.floats.T, vectors.T, rcond=0)[0].T
        unit = 10**self.places
        short = np.frompyfunc(lambda x: fmpq(round(x * unit), unit), 1, 1)(weights)
        return short if flat is None else linalg.product(short, flat.rows)

    @cached_property
    def _whole(self) -> tuple[Flat | None, Rows]:
        """The flat that holds all the classes, if general position would not do, and the other atoms in it."""
        atoms, width = self.data.dictionary.atoms, self.units.shape[1]
        rest = np.delete(atoms, self.grouped)
        rank = self._sum_rank(tuple(range(len(self.groups))))
        if len(rest) and (joint := self._rank(atoms, rank)) < min(rank + self._rank(rest, 1), width):
            return Flat(self._place(_leading(self.units, joint), None)), rest
        if rank < min(sum(self.ranks), width):
            return Flat(self._place(_leading(self.units[self.grouped], rank), None)), rest[:0]
        return None, rest[:0]

    def _shared(self, i: int) -> Iterator[tuple[Flat, int]]:
        """Sums of earlier classes that class i meets in more dimensions than it must, and in how many."""
        earlier, whole = tuple(self.flats), self._whole[0]
        whole_rank = whole.rank if whole else self.units.shape[1]
        if not earlier or self._sum_rank((*earlier, i)) == self._sum_rank(earlier) + self.ranks[i]:
            return
        smaller = chain.from_iterable(combinations(earlier, size) for size in range(1, len(earlier)))
        for classes in (*islice(smaller, MOST_SETS), earlier):
            joint = self._sum_rank((*classes, i))
            if joint < whole_rank and (count := self.ranks[i] + self._sum_rank(classes) - joint) > 0:
                self._dependent.append((*classes, i))
                yield Flat.spanned(np.vstack([self.flats[k].rows for k in classes])), min(count, self.ranks[i])

    def _build(self, i: int) -> Flat:
        rank = self.ranks[i]
        fit, shared = _leading(self.units[self.groups[i]], rank), list(self._shared(i))
        near = 10 * max([DOUBLE, *(flat.nearest(fit)[1][count - 1] for flat, count in shared)])
        for (a, _), (b, _) in combinations(shared[:6], 2):  # a direction that three classes share comes first
            if 0 < (both := a.meet(b)).rank < min(a.rank, b.rank):
                shared.append((both, int((both.nearest(fit)[1] < near).sum())))
        rows: Objects = np.empty((0, fit.shape[1]), object)
        for flat, count in sorted(shared, key=lambda pair: pair[0].rank):
            present = len(rows) + flat.rank - linalg.rank(np.vstack([rows, flat.rows]))
            if (missing := min(count - present, rank - len(rows))) > 0:
                directions = flat.nearest(fit)[0][:count]
                mixes, sizes, _ = np.linalg.svd(_off(directions, Flat(rows).basis), full_matrices=False)
                new = (mixes.T @ directions)[:missing][sizes[:missing] > min(near, 0.1)]
                rows = np.vstack([rows, self._place(new, flat)])
        free = _leading(_off(fit, Flat(rows).basis), rank - len(rows))
        return Flat(np.vstack([rows, self._place(free, self._whole[0])]))

    def _homes(self) -> list[list[Flat]]:
        """For each atom, the flats that it must lie in: its class's, and any that hold it up to rounding."""
        homes: list[list[Flat]] = [[] for _ in self.units]
        for i, flat in self.flats.items():
            gaps = np.linalg.norm(_off(self.units, flat.basis), axis=1)
            inside = gaps <= 4 * np.maximum(self.data.errors, DOUBLE)
            for j in self.groups[i]:
                homes[j].insert(0, flat)
            for j in np.setdiff1d(np.flatnonzero(inside), self.groups[i]):
                homes[j].append(flat)
        whole, rest = self._whole
        for j in rest:
            homes[j] = homes[j] or [whole] if whole else []
        return homes

    def _original(self, j: int) -> int:
        """The first atom that atom j repeats, up to its length, its sign and rounding."""
        signs = np.sign(self.units[: j + 1] @ self.units[j])
        gaps = np.linalg.norm(self.units[: j + 1] - np.where(signs, signs, 1)[:, None] * self.units[j], axis=1)
        return int(np.argmax(gaps <= np.maximum(self.data.errors[: j + 1] + self.data.errors[j], DOUBLE)))

    def _moved(self) -> dict[int, Objects]:
        d, homes = self.data.dictionary, self._homes()
        originals = [self._original(j) for j in range(d.count)]
        for j in reversed(range(d.count)):
            originals[j] = first = min(originals[originals[j]], originals[j])
            homes[first] = list(dict.fromkeys(homes[first] + homes[j]))
        moved: dict[int, Objects] = {}
        norms = d.norms(ARBS)
        for j, first in enumerate(originals):
            if first in moved:
                factor, power = _scientific(norms[j] / norms[first])
                factor = math.copysign(factor, self.units[j] @ self.units[first])
                moved[j] = moved[first] * self._place(np.array([factor]), None)[0] * power
            elif homes[j]:
                length, power = _scientific(norms[j])
                home = reduce(lambda a, b: self._narrowed(a, b, j), homes[j])
                moved[j] = self._place(self.units[[j]] * length, home)[0] * power
        return moved

    def _narrowed(self, flat: Flat, other: Flat, j: int) -> Flat:
        """The intersection, unless atom j is near both flats only because they are nearly parallel."""
        both = flat.meet(other)
        gap = np.linalg.norm(_off(self.units[[j]], both.basis))
        return flat if both.rank == flat.rank or gap > min(100 * max(self.noisy.errors[j], DOUBLE), 0.5) else both

    def texts(self) -> Texts:
        """The new dictionary, or raise Entangled."""
        for i in sorted(range(len(self.groups)), key=lambda i: -self.ranks[i]):
            self.flats[i] = self._build(i)
        moved = self._moved()

        def exact_rank(classes: Sequence[int]) -> int:
            tick()
            return linalg.rank(np.array([moved[j] for j in self._atoms(classes)]))

        for i, rank in enumerate(self.ranks):
            if exact_rank([i]) != rank or not all(any(moved[j]) for j in self.groups[i]):
                raise Entangled([i])
        for classes in self._dependent:
            if exact_rank(classes) > self._sum_rank(classes):
                raise Entangled(classes)
        return [list(map(_text, moved[j])) if j in moved else row for j, row in enumerate(self.data.dictionary.texts)]


def _scientific(x: arb) -> tuple[float, fmpq]:
    """x as a double near 1 times a power of ten."""
    power = fmpq(10) ** round(float(x.log()) / math.log(10))
    return float(ARBS.run(lambda _: x / power)), power


def _text(x: fmpq) -> str:
    """A decimal if there is one, else a fraction."""
    places = x.q.bit_length()
    scaled = x * fmpq(10) ** places
    if scaled.q != 1 or x.q == 1:
        return str(x)
    digits = scaled.p.str()
    short = digits.rstrip("0")
    return str(Decimal(f"{short}e{len(digits) - len(short) - places}")).lower()
