"""Conference and Hadamard matrices, by the constructions of Sylvester and Paley."""

from itertools import product

Matrix = list[list[int]]


def prime_power(q: int) -> tuple[int, int] | None:
    """The prime p and the exponent k with q = p^k, if there are any."""
    p = next((p for p in range(2, q + 1) if q % p == 0), None)
    if p is None:
        return None
    return next(((p, k) for k in range(1, q.bit_length()) if p**k == q), None)


def _quadratic_character(p: int, k: int) -> dict[tuple[int, ...], int]:
    """Map each element of GF(p^k), a tuple of coefficients, to 1 if it is a square, -1 if not, and 0 if zero.

    Try each rule x^k = tail(x) with tail(0) != 0, which makes x a unit, until the powers of x are all the
    non-zero elements. The ring is then a field, and its squares are the even powers.
    """
    tails = (tail for tail in product(range(p), repeat=k) if tail[0])
    character: dict[tuple[int, ...], int] = {}
    while len(character) < p**k:
        tail, power, sign = next(tails), (1,) + (0,) * (k - 1), 1
        character = {(0,) * k: 0}
        while power not in character:
            character[power], sign = sign, -sign
            power = tuple((low + power[-1] * t) % p for low, t in zip((0, *power[:-1]), tail, strict=True))
    return character


def conference(p: int, k: int) -> Matrix:
    """Paley's C of order q + 1 for odd q = p^k, with CCᵀ = qI: symmetric if q = 1 mod 4, and otherwise skew."""
    character = _quadratic_character(p, k)
    field = sorted(character)
    border = 1 if len(field) % 4 == 1 else -1
    core = [[character[tuple((x - y) % p for x, y in zip(a, b, strict=True))] for b in field] for a in field]
    return [[0] + [1] * len(field)] + [[border, *row] for row in core]


def _doubled(a: Matrix, b: Matrix) -> Matrix:
    """The block matrix [[a, b], [b, -a]]."""
    return [x + y for x, y in zip(a, b, strict=True)] + [x + [-t for t in y] for x, y in zip(b, a, strict=True)]


def _shifted(matrix: Matrix, shift: int) -> Matrix:
    return [[x + shift * (i == j) for j, x in enumerate(row)] for i, row in enumerate(matrix)]


def hadamard(n: int) -> Matrix | None:
    """Orthogonal rows of ±1, or None if neither construction reaches order n. Powers of 2 are Sylvester's."""
    if n == 1:
        return [[1]]
    if n % 2 == 0 and (half := hadamard(n // 2)):
        return _doubled(half, half)
    if n % 4 == 0 and (field := prime_power(n - 1)):
        return _shifted(conference(*field), 1)
    if n % 8 == 4 and (field := prime_power(n // 2 - 1)):
        c = conference(*field)
        return _doubled(_shifted(c, 1), _shifted(c, -1))
    return None
