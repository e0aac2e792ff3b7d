"""The classical dictionaries, with one atom of each ± pair.

Atoms are normalised exactly when they are read, so each is given at whatever length keeps its entries simple.
"""

from collections.abc import Container, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from math import isqrt, prod

from certify.catalogue.entry import Entry, written
from certify.catalogue.hadamard import conference, hadamard, prime_power
from certify.exact.errors import InputError

GOLDEN, GOLDEN_INVERSE = "(1+sqrt(5))/2", "(sqrt(5)-1)/2"
FANO_LINES = [(i, (i + 1) % 7, (i + 3) % 7) for i in range(7)]
# By Niven's theorem these are the only rational cosines of t·pi in the first quadrant.
RATIONAL_COSINES = {Fraction(0): Fraction(1), Fraction(1, 3): Fraction(1, 2), Fraction(1, 2): Fraction(0)}

Number = int | Fraction | str
Atoms = list[list[Number]]


def _negative(x: Number) -> Number:
    """Minus x, for a number or a product written as text."""
    if isinstance(x, str):
        return x[1:] if x.startswith("-") else f"-{x}"
    return -x


def _cos(t: Fraction) -> Number:
    """cos(t·pi), reduced to the first quadrant."""
    t = min(t % 2, -t % 2)
    if t > Fraction(1, 2):
        return _negative(_cos(1 - t))
    return RATIONAL_COSINES.get(t, f"cos({t.numerator}*pi/{t.denominator})".replace("(1*", "("))


def _sin(t: Fraction) -> Number:
    return _cos(Fraction(1, 2) - t)


def _root(n: int) -> Number:
    return isqrt(n) if isqrt(n) ** 2 == n else f"sqrt({n})"


def _plus(a: int, x: Number) -> Number:
    return f"{a}+{x}".replace("+-", "-") if isinstance(x, str) else a + x


def _signed(pattern: Sequence[Number]) -> Atoms:
    """Every choice of signs for the non-zero entries, but for the first of them."""
    first = next(i for i, x in enumerate(pattern) if x)
    choices = [(x, _negative(x)) if x and i > first else (x,) for i, x in enumerate(pattern)]
    return [list(atom) for atom in product(*choices)]


def _on_supports(n: int, supports: Iterable[Container[int]], size: int = 1) -> Atoms:
    """The vectors of R^n that are ±size on one of the supports and 0 elsewhere."""
    return [atom for support in supports for atom in _signed([size * (i in support) for i in range(n)])]


def _spikes(n: int, size: int = 1) -> Atoms:
    return _on_supports(n, combinations(range(n), 1), size)


def _cyclic(*pattern: Number) -> Atoms:
    return [atom for i in range(len(pattern)) for atom in _signed(pattern[i:] + pattern[:i])]


def lines(n: int) -> Entry:
    """Line k is at the angle k·pi/n."""
    angles = [Fraction(k, n) for k in range(n)]
    if n % 4:
        atoms = [[_cos(t), _sin(t)] for t in angles]
    else:
        # The length 2·sin(t·pi) halves the degree of the field.
        atoms = [[_sin(2 * t), _plus(1, _negative(_cos(2 * t)))] if t else [1, 0] for t in angles]
    return Entry(f"lines {n}", f"{n} equally spaced lines in R^2", written(atoms))


def simplex(n: int) -> Entry:
    """The n + 1 atoms have equal lengths and add up to zero."""
    atoms: Sequence[Sequence[Number]]
    if rows := hadamard(n + 1):
        atoms = [[row[0] * x for x in row[1:]] for row in rows]
    else:
        # With s = sqrt(n + 1) the atoms are n·s·e_i + (1 - s)·1 and -n·1.
        s = _root(n + 1)
        on = 1 + (n - 1) * s if isinstance(s, int) else f"1+{n - 1}*{s}".replace("+1*", "+")
        off = _plus(1, _negative(s))
        atoms = [[on if i == j else off for j in range(n)] for i in range(n)] + [[-n] * n]
    return Entry(f"simplex {n}", f"the {n + 1} vertices of a regular simplex in R^{n}", written(atoms))


def icosahedron() -> Entry:
    return Entry("icosahedron", "the 6 diagonals of the icosahedron in R^3", written(_cyclic(0, 1, GOLDEN)))


def dodecahedron() -> Entry:
    atoms = _signed([1, 1, 1]) + _cyclic(0, GOLDEN_INVERSE, GOLDEN)
    return Entry("dodecahedron", "the 10 diagonals of the dodecahedron in R^3", written(atoms))


def cell600() -> Entry:
    pattern: list[Number] = [GOLDEN, 1, GOLDEN_INVERSE, 0]
    even = [order for order in permutations(range(4)) if sum(a > b for a, b in combinations(order, 2)) % 2 == 0]
    atoms = _spikes(4, 2) + _signed([1] * 4) + [atom for order in even for atom in _signed([pattern[i] for i in order])]
    return Entry("600-cell", "the 60 diagonals of the 600-cell in R^4", written(atoms))


def cube(n: int) -> Entry:
    return Entry(f"cube {n}", f"the {2 ** (n - 1)} diagonals of the cube in R^{n}", written(_signed([1] * n)))


def _roots(letter: str, n: int, atoms: Atoms) -> Entry:
    where = f"R^{n}" if len(atoms[0]) == n else f"a subspace of dimension {n} in R^{len(atoms[0])}"
    return Entry(f"{letter} {n}", f"the {len(atoms)} pairs of roots of {letter}{n} in {where}", written(atoms))


def roots_a(n: int) -> Entry:
    return _roots("A", n, [[(k == i) - (k == j) for k in range(n + 1)] for i, j in combinations(range(n + 1), 2)])


def roots_d(n: int) -> Entry:
    return _roots("D", n, _on_supports(n, combinations(range(n), 2)))


def roots_e(n: int) -> Entry:
    """E7 comes from the Hamming code. E6, which has no rational coordinates in R^6, is given inside E8."""
    if n == 7:
        return _roots("E", n, _spikes(7, 2) + _on_supports(7, (set(range(7)) - set(line) for line in FANO_LINES)))
    atoms = _on_supports(8, combinations(range(8), 2), 2)
    atoms += [[1, *signs] for signs in product((1, -1), repeat=7) if prod(signs) == 1]
    return _roots("E", n, atoms if n == 8 else [atom for atom in atoms if atom[5] == atom[6] == atom[7]])


def paley(q: int) -> Entry:
    """The Gram matrix is I + C/sqrt(q). As C² = qI and C has trace 0, half its eigenvalues are 2 and half are 0."""
    if q % 4 != 1 or not (field := prime_power(q)):
        raise InputError(f"paley: Q must be a prime power that is 1 modulo 4, not {q}. Try 5, 9, 13, 17, 25 or 29.")
    rows = [[f"{c}/{_root(q)}" if c else 1 for c in row] for row in conference(*field)]
    return Entry(f"paley {q}", f"Paley's {q + 1} equiangular lines in R^{(q + 1) // 2}", written(rows), gram=True)


def etf(dimension: int, count: int) -> Entry:
    """The 6x16 and 7x28 frames put ±1 on supports of size 3, any two of which share one coordinate."""
    if count == dimension + 1:
        return simplex(dimension)
    if (dimension, count) == (3, 6):
        return icosahedron()
    if count == 2 * dimension and count % 4 == 2 and prime_power(count - 1):
        return paley(count - 1)
    supports = {(6, 16): [(0, 1, 2), (0, 3, 4), (1, 3, 5), (2, 4, 5)], (7, 28): FANO_LINES}.get((dimension, count))
    if supports is None:
        raise InputError(
            f"etf: the catalogue has no equiangular tight frame of {count} atoms in R^{dimension}. Try 3x6, 6x16, "
            "7x28, a simplex (2x3, 3x4, ...) or a Paley frame (5x10, 7x14, 9x18, 13x26, ...)."
        )
    atoms = written(_on_supports(dimension, supports))
    return Entry(f"etf {dimension} {count}", f"{count} equiangular lines in R^{dimension}", atoms)


def _with_spikes(family: str, basis: str, atoms: Sequence[Sequence[Number]]) -> Entry:
    n = len(atoms)
    return Entry(f"{family} {n}", f"the {n} spikes of R^{n}, then the {basis} basis", written([*_spikes(n), *atoms]))


def spikes_hadamard(n: int) -> Entry:
    if (rows := hadamard(n)) is None:
        if n % 4:
            cause = f"no Hadamard matrix has order {n}, as it is not 1, 2 or a multiple of 4"
        else:
            cause = f"the constructions of Sylvester and Paley do not reach order {n}"
        below = next(m for m in range(n, 0, -1) if hadamard(m))
        above = next(m for m in range(n, 2 * n) if hadamard(m))
        raise InputError(f"spikes-hadamard: {cause}. Try {below} or {above}.")
    return _with_spikes("spikes-hadamard", "Hadamard", rows)


def spikes_dct(n: int) -> Entry:
    waves = [[_cos(Fraction(k * (2 * i + 1), 2 * n)) for i in range(n)] for k in range(n)]
    return _with_spikes("spikes-dct", "DCT-II", waves)
