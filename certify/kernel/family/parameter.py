"""The parameter t, its exact values, and the coordinate u in which the entries are algebraic.

If t is a number, then u = t in the one chart 0. If t is an angle, then t = unit·(chart·π + 2·atan u) with −1 < u ≤ 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import total_ordering

from flint import arb, ctx, fmpq, fmpq_poly

from certify.exact.clock import afford, tick
from certify.exact.errors import InputError
from certify.exact.field import sign
from certify.exact.grammar import Operation, Parser, Tree, quote
from certify.exact.trees import written
from certify.kernel.claims import read_closed_form
from certify.kernel.family.angles import ONE, linear
from certify.kernel.family.ring import MOST_DEGREE
from certify.kernel.family.roots import Root, real_roots
from certify.kernel.node import Node

MOST_CHARTS = 64  # on either side of 0
START, END = Root(-1), Root(1)  # of each chart of an angle
_HALF_TANGENTS = {  # tan(f(x)/2)
    "acos": "sqrt(1 - {x}**2)/(1 + {x})",
    "asin": "{x}/(1 + sqrt(1 - {x}**2))",
    "atan": "{x}/(1 + sqrt(1 + {x}**2))",
}


@total_ordering
@dataclass(frozen=True)
class Point:
    """A value of t. `unit` is 0 if t is a number. An angle a + b·π with a ≠ 0 has no algebraic u, only `radians`.

    Lemma (Lindemann): such an angle equals no angle with an algebraic u, so enclosures tell the two apart.
    """

    unit: int
    chart: int
    u: Root | None
    radians: tuple[fmpq, ...] = ()

    def ball(self, bits: int) -> arb:
        with ctx.workprec(bits):
            if self.u is not None:
                x = self.u.ball(bits)
                return self.unit * (self.chart * arb.pi() + 2 * x.atan()) if self.unit else x
            a, b = self.radians
            return arb(a) + arb(b) * arb.pi()

    def __lt__(self, other: Point) -> bool:
        if self.u is not None and other.u is not None:
            return (self.chart, self.u) < (other.chart, other.u)
        if self == other:
            return False
        bits = 128
        while self.ball(bits).overlaps(other.ball(bits)):
            afford(100, bits := 2 * bits)
        return bool(self.ball(bits) < other.ball(bits))

    def compare(self, x: fmpq) -> int:
        """The sign of t − x."""
        other = Parameter("", self.unit).value(x)
        return 0 if self == other else -1 if self < other else 1


@dataclass(frozen=True)
class Parameter:
    """`unit` is 0 for a number. For an angle, the entries use only whole multiples of t/unit."""

    name: str
    unit: int

    def point(self, chart: int, u: Root) -> Point:
        """The start of a chart is the end of the one before."""
        return Point(self.unit, chart - 1, END) if self.unit and u == START else Point(self.unit, chart, u)

    def parsed(self, text: str) -> Point:
        """The value of t that a text gives. Raise InputError if it gives none."""
        try:
            return self.value(Parser(text).parse())
        except InputError as error:
            raise InputError(
                f"cannot read {quote(text)} as a value of {self.name}: {str(error).rstrip('.')}."
            ) from None

    def value(self, tree: Tree) -> Point:
        if not self.unit:
            return Point(0, 0, Root(tree if isinstance(tree, fmpq) else read_closed_form(written(tree))))
        parts = linear(tree)
        a, b = parts.pop(ONE, fmpq(0)), parts.pop("pi", fmpq(0))
        turns = b / self.unit
        if a and not parts:
            return Point(self.unit, 0, None, (a, b))
        if not parts:
            chart = (turns - fmpq(1, 2)).ceil()
            return self.point(int(chart), Root(read_closed_form(f"tan(pi*({(turns - chart) / 2}))")))
        call, times = parts.popitem()
        times /= self.unit
        if a or parts or turns.q > 1 or not isinstance(call, Operation):
            raise InputError("write an angle in radians, like 0.5, 3*pi/4 or pi - acos(1/3)")
        x = written(call.operands[0])
        if abs(times) == 2 and call.operator == "atan":
            u = read_closed_form(x) * times / 2
        elif abs(times) == 1:
            if call.operator == "acos" and read_closed_form(x) == -1:  # half of it has no tangent
                return self.point(int(turns.p + times.p), Root(0))
            u = read_closed_form(_HALF_TANGENTS[call.operator].format(x=x)) * times
        else:
            raise InputError(f"{call.operator} has a factor that is not allowed here")
        if sign(u * u - 1) > 0:  # 2·atan u = ±π + 2·atan(−1/u)
            return self.point(int(turns.p) + sign(u), Root(-1 / u))
        return self.point(int(turns.p), Root(u))

    def read(self, node: Node) -> Point:
        """A point of the evidence: {"chart", "u"}, where u is a fraction or the one root in an interval."""
        node.keys("chart", "u")
        most = MOST_CHARTS if self.unit else 0
        chart, u = node["chart"].integer(-most, most), _read_root(node["u"])
        if self.unit and not START < u <= END:
            node["u"].reject("it must be more than -1 and at most 1")
        return Point(self.unit, chart, u)


def _read_root(node: Node) -> Root:
    if isinstance(node.value, str):
        return Root(node.rational())
    node.keys("polynomial", "interval")
    f = fmpq_poly([item.rational() for item in node["polynomial"].items()]).numer()
    low, high = (item.rational() for item in node["interval"].items(2))
    if not 0 < f.degree() <= MOST_DEGREE:
        node["polynomial"].reject(f"its degree must be from 1 to {MOST_DEGREE}")
    tick()
    roots = [root for factor, _ in f.factor()[1] for root in real_roots(factor, low, high, [])]
    if len(roots) != 1:
        node.reject(f"the polynomial has {len(roots)} roots in the interval, not one")
    return roots[0]
