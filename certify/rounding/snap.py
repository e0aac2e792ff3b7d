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
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from certify.exact import linalg
from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large
from certify.rounding.rounded import CLEAR_GAP, DOUBLE, Rounded

MOST_SETS = 256  # of earlier classes that one class is compared with, the smallest first
MOST_SUMMARISED = 600  # points of a class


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


_exactly = np.frompyfunc(lambda x: fmpq(*x.as_integer_ratio()), 1, 1)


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


class Placed(NamedTuple):
    """An exact vector, by its coefficients on the rows of a flat."""

    flat: Flat
    weights: Objects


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
        self.float_type = np.float32 if self.places < 7 else np.float64  # in a large dictionary, in place of decimals
        self.flats: dict[int, Flat] = {}
        self._known: dict[tuple[int, ...], int] = {}
        self._meets: dict[tuple[Flat, Flat], Flat] = {}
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

    @cached_property
    def _summaries(self) -> tuple[Doubles, list[Rows]]:
        """The inner products of the classes' leading directions, scaled as `Rounded.rank` does, and each one's rows."""
        rows = []
        for group, rank in zip(self.groups, self.ranks, strict=True):
            tick()
            weighted = self.units[group] / np.maximum(self.noisy.errors[group], DOUBLE)[:, None]
            rows.append(np.linalg.eigh(weighted @ weighted.T)[1][:, -rank:].T @ weighted)
        stacked = np.vstack(rows)
        return stacked @ stacked.T, np.split(np.arange(len(stacked)), np.cumsum(self.ranks)[:-1])

    def _clearly_spans(self, classes: Sequence[int], rank: int) -> bool:
        """A quick test that the classes have at least this rank. Summaries have no larger singular values."""
        if max(map(len, self.groups)) > MOST_SUMMARISED:
            return False
        products, places = self._summaries
        rows = np.concatenate([places[i] for i in classes])
        squares = np.linalg.eigvalsh(products[np.ix_(rows, rows)])
        return bool(squares[-rank] > 2 * sum(len(self.groups[i]) for i in classes) + 1e-12 * squares[-1])

    def _sum_rank(self, classes: tuple[int, ...]) -> int:
        if classes not in self._known:
            tick()
            ranks = [self.ranks[i] for i in classes]
            most = min(sum(ranks), self.units.shape[1])
            full = self._clearly_spans(classes, most)
            self._known[classes] = most if full else min(self._rank(self._atoms(classes), max(ranks)), most)
        return self._known[classes]

    def _short(self, numbers: Doubles) -> Objects:
        """Exact numbers near these, with no more digits than the data calls for."""
        tick()
        if is_large(self.data.dictionary):
            return np.asarray(_exactly(numbers.astype(self.float_type).astype(float)))
        unit = 10**self.places
        return np.asarray(np.frompyfunc(lambda x: fmpq(round(x * unit), unit), 1, 1)(numbers))

    def _weights(self, vectors: Doubles, flat: Flat) -> Objects:
        return self._short(np.linalg.lstsq(flat.floats.T, vectors.T, rcond=0)[0].T)

    def _place(self, vectors: Doubles, flat: Flat | None) -> Objects:
        """Exact vectors near these in the flat, or anywhere if there is none."""
        return self._short(vectors) if flat is None else linalg.product(self._weights(vectors, flat), flat.rows)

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
        allowed = np.maximum(self.data.errors[: j + 1] + self.data.errors[j], DOUBLE)
        near = np.flatnonzero(abs(self._marks[: j + 1] - self._marks[j]) <= allowed + 1e-12)
        signs = np.sign(self.units[near] @ self.units[j])
        gaps = np.linalg.norm(self.units[near] - np.where(signs, signs, 1)[:, None] * self.units[j], axis=1)
        return int(near[np.argmax(gaps <= allowed[near])])

    @cached_property
    def _marks(self) -> Doubles:
        """A number for each atom. Two of them differ by no more than their atoms do, up to sign."""
        direction = np.sin(np.arange(1, 1 + self.units.shape[1]) ** 2)
        return np.asarray(abs(self.units @ direction) / np.linalg.norm(direction))

    def _scientific(self, x: arb) -> tuple[float, fmpq]:
        """x as a double near 1 times a power of ten or, in a large dictionary, of two."""
        base = 2 if is_large(self.data.dictionary) else 10
        power = fmpq(base) ** round(float(x.log()) / math.log(base))
        return float(ARBS.run(lambda _: x / power)), power

    def _moved(self) -> dict[int, Placed]:
        d, homes = self.data.dictionary, self._homes()
        originals = [self._original(j) for j in range(d.count)]
        for j in reversed(range(d.count)):
            originals[j] = first = min(originals[originals[j]], originals[j])
            homes[first] = list(dict.fromkeys(homes[first] + homes[j]))
        moved: dict[int, Placed] = {}
        norms = d.norms(ARBS)
        for j, first in enumerate(originals):
            if first in moved:
                factor, power = self._scientific(norms[j] / norms[first])
                factor = math.copysign(factor, self.units[j] @ self.units[first])
                moved[j] = Placed(moved[first].flat, moved[first].weights * self._short(np.array([factor]))[0] * power)
            elif homes[j]:
                length, power = self._scientific(norms[j])
                home = reduce(lambda a, b: self._narrowed(a, b, j), homes[j])
                moved[j] = Placed(home, self._weights(self.units[[j]] * length, home)[0] * power)
        return moved

    def _narrowed(self, flat: Flat, other: Flat, j: int) -> Flat:
        """The intersection, unless atom j is near both flats only because they are nearly parallel."""
        if (flat, other) not in self._meets:
            self._meets[flat, other] = flat.meet(other)
        both = self._meets[flat, other]
        gap = np.linalg.norm(_off(self.units[[j]], both.basis))
        return flat if both.rank == flat.rank or gap > min(100 * max(self.noisy.errors[j], DOUBLE), 0.5) else both

    def _written(self, moved: dict[int, Placed], extra: tuple[str, ...]) -> Dictionary:
        d = self.data.dictionary
        if is_large(d):
            from certify.rounding.large import with_moved

            if large := with_moved(d, {j: (each.flat.rows, each.weights) for j, each in moved.items()}, extra):
                return large

        def texts(j: int) -> list[str]:
            tick()
            return list(map(_text, linalg.product(moved[j].weights[None], moved[j].flat.rows)[0]))

        return Dictionary(
            [texts(j) if j in moved else d.texts[j] for j in range(d.count)], False, d.normalize, extra=extra
        )

    def dictionary(self, extra: tuple[str, ...] = ()) -> Dictionary:
        """The new dictionary, in a field that holds `extra`; or raise Entangled."""
        for i in sorted(range(len(self.groups)), key=lambda i: -self.ranks[i]):
            self.flats[i] = self._build(i)
        moved = self._moved()
        for i, group in enumerate(self.groups):
            if not all(any(moved[j].weights) for j in group):
                raise Entangled([i])
        d = self._written(moved, extra)
        for i, (group, rank) in enumerate(zip(self.groups, self.ranks, strict=True)):
            tick()
            if d.rank(group) != rank:
                raise Entangled([i])
        for classes in self._dependent:
            tick()
            if d.rank(self._atoms(classes)) > self._sum_rank(classes):
                raise Entangled(classes)
        return d


def _text(x: fmpq) -> str:
    """A decimal if there is one, else a fraction."""
    places = x.q.bit_length()
    scaled = x * fmpq(10) ** places
    if scaled.q != 1 or x.q == 1:
        return str(x)
    digits = scaled.p.str()
    short = digits.rstrip("0")
    return str(Decimal(f"{short}e{len(digits) - len(short) - places}")).lower()
