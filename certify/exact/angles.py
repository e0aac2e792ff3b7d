"""The angles in written entries, and their cosines as elements of a number field."""

from collections.abc import Iterator
from math import gcd, lcm, prod

from flint import arb, fmpq, fmpz, fmpz_poly

from certify.exact import limits
from certify.exact.bounded import bounded, integer_power, reciprocal
from certify.exact.clock import tick
from certify.exact.entries import DEGREE_TOO_HIGH, HALF, TRIGONOMETRIC, Entries
from certify.exact.errors import InputError
from certify.exact.field import Number
from certify.exact.grammar import Operation, Tree

_BAD_ANGLE = "an angle is not a rational multiple of pi. Write it in radians, like cos(2*pi/7)"
_RATIONAL_COSINES = {fmpq(0): fmpq(1), fmpq(1, 3): HALF, HALF: fmpq(0), fmpq(2, 3): -HALF, fmpq(1): fmpq(-1)}


def _in_pi(tree: Tree) -> tuple[fmpq, fmpq]:
    """The rationals a and b of an angle a + b·pi."""
    if isinstance(tree, str):
        if tree != "pi":
            raise InputError(_BAD_ANGLE)
        return fmpq(0), fmpq(1)
    if not isinstance(tree, Operation):
        return tree, fmpq(0)
    operator, operands = tree
    a, b = _in_pi(operands[0])
    if operator == "-":
        return -a, -b
    if operator == "/" and not b:
        return reciprocal(a), b
    if len(operands) == 1:
        raise InputError(_BAD_ANGLE)
    for c, d in map(_in_pi, operands[1:]):
        if operator == "+":
            a, b = bounded(a + c), bounded(b + d)
        elif operator == "*" and not (b and d):
            a, b = bounded(a * c), bounded(a * d + b * c)
        elif operator == "**" and not (b or d) and c.q == 1:
            a = integer_power(a, c.p)
        else:
            raise InputError(_BAD_ANGLE)
    return a, b


def cosine_angles(call: Operation) -> list[fmpq]:
    """The multiples of pi, in [0, 1], whose cosines give a trigonometric function's value.

    sin x = cos(pi/2 − x); tan x and cot x are sin 2x/(1 ± cos 2x), which needs no larger field than they do.
    """
    radians, x = _in_pi(call.operands[0])
    if radians:
        raise InputError(_BAD_ANGLE)
    if call.operator in ("tan", "cot"):
        angles = [2 * x, HALF - 2 * x]
    else:
        angles = [x if call.operator in ("cos", "sec") else HALF - x]
    return [abs(angle - 2 * ((angle + 1) / 2).floor()) for angle in angles]


def denominators(tree: Tree) -> Iterator[int]:
    """The denominator of each angle in the tree whose cosine is irrational."""
    if isinstance(tree, Operation):
        if tree.operator in TRIGONOMETRIC:
            yield from (int(angle.q) for angle in cosine_angles(tree) if angle.q > 3)
        else:
            for operand in tree.operands:
                yield from denominators(operand)


def cosine_degree(q: int) -> int:
    """The degree of cos(pi/q), unless it is past the limit. It is at least √q/2, so a huge q is not factored."""
    if q > 4 * limits.MAX_DEGREE**2 or (degree := int(fmpz(2 * q).euler_phi()) // 2) > limits.MAX_DEGREE:
        raise InputError(DEGREE_TOO_HIGH)
    return degree


def with_angle(bases: list[int], q: int) -> list[int]:
    """Pairwise coprime numbers such that q, and each of the bases, divides one of them."""
    merged = [lcm(q, *(b for b in bases if gcd(b, q) > 1)), *(b for b in bases if gcd(b, q) == 1)]
    if prod(map(cosine_degree, merged)) > limits.MAX_DEGREE:
        raise InputError(DEGREE_TOO_HIGH)
    return merged


class Cosines:
    """The cosines in the field of some entries."""

    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self._expected: list[int] = []

    def expect(self, tree: Tree) -> None:
        """Note the angles of an entry, and refuse them at once if they need too large a field."""
        for q in denominators(tree):
            self._expected = with_angle(self._expected, q)

    def adjoin_expected(self) -> None:
        for q in sorted(self._expected, reverse=True):
            self._add_angle(q)

    def value(self, call: Operation) -> Number:
        """The value of a trigonometric function."""
        name = call.operator
        first, *rest = map(self.cosine, cosine_angles(call))
        if name in ("tan", "cot"):
            return bounded(rest[0] * reciprocal(1 + first if name == "tan" else 1 - first))
        return reciprocal(first) if name in ("sec", "csc") else first

    def cosine(self, angle: fmpq) -> Number:
        """cos(angle·pi), for 0 ≤ angle ≤ 1."""
        if angle.q <= 3:
            return _RATIONAL_COSINES[angle]
        q = next((q for q in self.entries.cosine_tables if q % angle.q == 0), int(angle.q))
        if q not in self.entries.cosine_tables:
            self._add_angle(q)
        table, k = self.entries.cosine_tables[q], int((angle * q).p)
        while len(table) <= k:
            tick()
            table.append(2 * table[1] * table[-1] - table[-2])
        return table[k]

    def _add_angle(self, q: int) -> None:
        outside = self.entries.field.degree % cosine_degree(q) != 0
        lower = [fmpq(c) for c in fmpz_poly.cos_minpoly(2 * q).coeffs()[:-1]]
        twice, embed = self.entries.locate(lower, lambda: 2 * arb.cos_pi_fmpq(fmpq(1, q)), outside)
        self.entries.cosine_tables[q] = [fmpq(1), twice / 2]
        if embed:
            self.entries.angles.append(q)
