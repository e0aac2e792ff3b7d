"""A dictionary in parts. It has the same results as one that is written out, but touches few entries exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np
from flint import arb, fmpq, fmpz_mat
from numpy.lib.mixins import NDArrayOperatorsMixin

from certify.exact import linalg
from certify.exact.balls import EPS, GROW, TINY, Balls, Doubles
from certify.exact.decide import Rows
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.linalg import Objects
from certify.exact.real import Maximum, Real
from certify.exact.tiers import FLOATS, Arbs, Array, Constant, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large import integers
from certify.kernel.large.arrays import Scaled, scaled
from certify.kernel.large.parts import Parts, read_parts
from certify.kernel.node import JSON, Node

MOST_PRODUCTS = 2 * 10**8  # for the inner products of all the parts' rows
MOST_TABLED = 2048  # atoms whose Gram matrix is kept in doubles
MANY = 24  # atoms whose independence is quicker to show in doubles than modulo a prime
MOST_KEPT = 2**17  # exact products


_balls = np.frompyfunc(arb, 1, 1)


class LazyRows(NDArrayOperatorsMixin):
    """It serves as an array of exact numbers. A row is made when it is first indexed, and all for any other use."""

    def __init__(self, shape: tuple[int, ...], row: Callable[[int], list[fmpq]]) -> None:
        self.shape, self.size, self._row = shape, shape[0] * shape[1], row
        self._made: dict[int, Objects] = {}

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        first, *rest = index if isinstance(index, tuple) else (index,)
        wanted, places = np.unique(rows := np.arange(len(self))[first], return_inverse=True)
        some = np.empty((len(wanted), self.shape[1]), object)
        for k, j in enumerate(wanted.tolist()):
            if j not in self._made:
                self._made[j] = np.fromiter(self._row(j), object)
            some[k] = self._made[j]
        places = places.reshape(np.shape(rows))
        return some[places][:, *rest] if isinstance(first, slice) else some[places, *rest]

    def __iter__(self) -> Iterator[Objects]:
        return map(self.__getitem__, range(len(self)))

    def __array__(self, *_: object, **__: object) -> Objects:
        return np.asarray(self[:])

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return getattr(ufunc, method)(*(x[:] if isinstance(x, LazyRows) else x for x in inputs), **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self[:], name)


class Large(Dictionary):
    """Its atoms have rational coordinates, and none is zero."""

    texts: Parts

    def __init__(
        self, parts: Parts, is_gram: bool = False, normalize: bool = True, extra: tuple[str, ...] = ()
    ) -> None:
        if is_gram:
            raise TypeError("parts hold coordinates")
        self.texts = self.parts = parts
        self.is_gram, self.normalize, self.zeros = False, normalize, []
        self.count, self.dimension = parts.shape
        self.atoms = np.arange(self.count)
        self.entries = read_numbers(extra, lambda i: f"signal, entry {i}")[0]
        self.matrix = cast(Objects, LazyRows(parts.shape, lambda j: parts.atom(j).row(0)))
        squares = parts.gathered([part.squares() for part in parts.each])
        if not squares.all():
            raise InputError(f"atom {squares.astype(bool).argmin()} is zero, so it has no direction")
        self._shrink = Constant(lambda t: 1 / t.lift(parts.denominators))
        self.norms = Constant(lambda t: t.sqrt(t.lift(squares) * self._shrink(t) * self._shrink(t)))
        self.lengths = self.norms if normalize else Constant(lambda t: t.lift(np.ones(self.count, int)))
        self.scales = Constant(self._scales)
        self._rows: dict[int, Objects] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_columns", "_table")} | {"_rows": {}}

    @cached_property
    def _generators(self) -> Objects | None:
        """The rows of all the parts, if they are so few that the atoms are best held by their coefficients on them."""
        count = sum(len(part.rows) for part in self.parts.each)
        if 2 * count > self.dimension or count**2 * self.dimension > MOST_PRODUCTS:
            return None
        return np.vstack([part.rows.exact.integers for part in self.parts.each])

    @cached_property
    def _coefficients(self) -> Objects:
        """Each atom times its denominator, on the generators or else in coordinates."""
        if self._generators is None:
            return self.parts.exact.integers
        table, start = np.zeros((self.count, len(self._generators)), object), 0
        for part in self.parts.each:
            table[part.atoms, start : (start := start + len(part.rows))] = part.mixes.integers
        return table

    @cached_property
    def _covectors(self) -> Objects:
        """Lemma: with coefficients C on generators N, the inner products are C·(N·Nᵀ)·Cᵀ. This is all but the Cᵀ."""
        if (rows := self._generators) is None:
            return self._coefficients
        return integers.times(self._coefficients, integers.times(rows, rows.T))

    @cached_property
    def _faithful(self) -> Scaled:
        """Lemma: a vector in the generators' span is fixed by its products with them and, if they are independent, by
        its coefficients."""
        rows = self._generators
        free = rows is None or integers.rank(rows, len(rows)) == len(rows)
        return Scaled(self._coefficients if free else self._covectors, self.parts.denominators)

    @cached_property
    def skeleton(self) -> Objects:
        return cast(Objects, LazyRows(self._faithful.integers.shape, self._faithful.row))

    @cached_property
    def _columns(self) -> fmpz_mat:
        return linalg.to_flint(fmpz_mat, self._coefficients).transpose()

    def _with_all(self, rows: Rows) -> Objects:
        """The integer products of these atoms with all. The latest are kept, as each tier asks for the same."""
        if len(self._rows) * self.count > MOST_KEPT:
            self._rows = {}
        if new := [j for j in rows.tolist() if j not in self._rows]:
            self._rows |= zip(new, integers.product(self._covectors[new], self._columns), strict=True)
        return np.array([self._rows[j] for j in rows.tolist()], object).reshape(len(rows), self.count)

    def products(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        if t is FLOATS:
            return self.gram(t, rows, columns) * self.lengths(t)[rows, None] * self.lengths(t)[columns]
        if len(rows) > len(columns):
            return self.products(t, columns, rows).T
        if 8 * len(columns) > self.count:
            whole = self._with_all(rows)[:, columns]
        else:
            whole = integers.product(self._covectors[rows], linalg.to_flint(fmpz_mat, self._coefficients[columns].T))
        lifted = _balls(whole) if isinstance(t, Arbs) else whole
        return lifted * self._shrink(t)[rows, None] * self._shrink(t)[columns]

    def products_with(self, t: Tier, vector: Objects) -> Array:
        """a_j·v for every atom."""
        try:
            given = scaled([vector]) if set(map(type, vector)) == {fmpq} else None
        except InputError:
            given = None
        if given is None:
            return t.dot(t.lift(self.matrix[:]), t.lift(vector)[:, None])[:, 0]
        row = given.integers if self._generators is None else integers.times(given.integers, self._generators.T)
        return t.lift(integers.product(row, self._columns)[0]) * self._shrink(t) / t.lift(given.denominators)

    @cached_property
    def units(self) -> Balls:
        """The φ_j in tier 1."""
        balls: Balls = FLOATS.run(lambda t: self.parts.floats * self.scales(t)[:, None])
        return balls

    @cached_property
    def _errors(self) -> Doubles:
        """Lemma: let ‖φ_j − m_j‖ ≤ r_j and n_j = ‖m_j‖ + r_j. By Cauchy and Schwarz, m_i·m_j in doubles is within
        e_i·n_j + n_i·e_j of φ_i·φ_j, where e_j = r_j + Dε·n_j/2. Row j is (e_j, n_j)."""
        r, m = (np.sqrt(np.einsum("ij,ij->i", x, x)) * GROW + TINY for x in (self.units.rad, self.units.mid))
        return np.column_stack([(r + self.dimension * EPS * (m + r) / 2) * GROW, (m + r) * GROW])

    def _float_gram(self, rows: Rows, columns: Rows) -> Balls:
        units, errors = self.units.mid, self._errors
        mid = units[rows] @ (units if columns is self.atoms else units[columns]).T
        rad = errors[rows] @ errors[columns, ::-1].T
        rad += TINY
        return Balls(mid, rad if errors.max() < 2.0**300 else rad * np.nan)  # then nothing has overflowed

    @cached_property
    def _table(self) -> Balls:
        return self._float_gram(self.atoms, self.atoms)

    def gram(self, t: Tier, rows: Rows, columns: Rows) -> Array:
        if t is not FLOATS:
            return super().gram(t, rows, columns)
        if self.count > MOST_TABLED:
            return self._float_gram(rows, columns)
        return self._table[rows][:, columns] if len(rows) <= len(columns) else self._table[columns][:, rows].mT

    def rank(self, atoms: Rows) -> int:
        """Lemma: the atoms of one part span no more dimensions than it has rows."""
        counts = np.bincount(self.parts.owners[atoms], minlength=len(self.parts.each))
        most = int(np.minimum(counts, [len(part.rows) for part in self.parts.each]).sum())
        most = min(most, self.dimension)
        if most > MANY and self._independent(atoms[:most]):
            return most
        return integers.rank(self._faithful.integers[atoms], most)

    def nearest(self, atoms: Rows) -> Real:
        def row(t: Tier, rows: Rows) -> Array:
            sizes = self.moduli(t, atoms[rows], self.atoms)
            (sizes.mid if t is FLOATS else sizes)[np.arange(len(rows)), atoms[rows]] *= 0  # any radius will do
            return t.maximum(sizes)

        return Maximum(row, len(atoms), self.count)

    def to_json(self) -> JSON:
        return {"parts": self.parts.to_json(), "normalize": self.normalize}


def read_large(node: Node, extra: tuple[str, ...]) -> Large:
    node.keys("parts", "normalize")
    try:
        return Large(read_parts(node["parts"]), False, node["normalize"].flag(), extra)
    except InputError as error:
        node.reject(str(error))
