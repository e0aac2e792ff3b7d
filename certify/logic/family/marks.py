"""Algebraic points that enclose a range, and cut it where one chart ends and the next begins."""

from __future__ import annotations

from flint import arb, fmpq

from certify.exact.errors import Undecided
from certify.kernel.family.parameter import END, Parameter, Point
from certify.kernel.family.roots import Root, simplest


def algebraic_near(parameter: Parameter, t: arb, side: int) -> Point:
    """A point with a short fraction for u, a little to one side of t."""
    if not parameter.unit:
        return parameter.point(0, Root(t.mid().fmpq()))
    s = t / parameter.unit
    chart = int((s / arb.pi() + 0.5).mid().floor().unique_fmpz())
    u = ((s - chart * arb.pi()) / 2).tan().mid().fmpq()
    near = simplest(*sorted(u + side * fmpq(k, 10**6) for k in (1, 2)))
    if abs(near) > 1:
        chart, near = chart + (1 if near > 0 else -1), -1 / near
    return parameter.point(chart, Root(near))


def marks(parameter: Parameter, first: Point, last: Point) -> list[Point]:
    """In ascending order. An end whose u is not algebraic gives way to a point just outside the range."""
    low, high = (
        algebraic_near(parameter, end.ball(128), side) if end.u is None else end
        for end, side in ((first, -1), (last, 1))
    )
    if first < low or high < last:
        raise Undecided("no points were found that enclose the range")
    return sorted({low, high, *(parameter.point(chart, END) for chart in range(low.chart, high.chart))})
