"""Enclosures of a given accuracy, and decimals that are rounded in a chosen direction."""

from contextlib import suppress

from flint import arb, fmpq, fmpz

from certify.exact import surd
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import ROUGH, Real, precision
from certify.exact.tiers import Arbs


def enclosure(x: Real, bits: int) -> arb:
    """A ball with `bits` correct bits, or the narrowest that time allows. It may be infinite."""
    tier = precision(bits + 32)
    best = arb("nan")
    with suppress(OutOfTime, Undecided):
        best = x.at(ROUGH)
        while best.rel_accuracy_bits() < bits and tier.bits < surd.MOST_BITS:
            if (found := x.at(tier)).is_finite():
                best = found
            if best.contains(0) and x.compare(0) == 0:
                return arb(0)
            tier = Arbs(2 * tier.bits)
    return best


def decimal(x: arb | fmpq, digits: int, up: bool) -> str:
    """A decimal of at most `digits` significant digits that lies above x, or below it.

    >>> decimal(fmpq(2, 3), 3, up=False), decimal(fmpq(2, 3), 3, up=True), decimal(fmpq(1, 10**9), 3, up=True)
    ('0.666', '0.667', '1e-9')
    """
    if isinstance(x, arb):
        x = x.mid().fmpq() + (1 if up else -1) * x.rad().fmpq()
    if x < 0:
        return "-" + decimal(-x, digits, not up)
    if x == 0:
        return "0"
    exponent = len(x.p.str()) - len(x.q.str())
    if x < fmpq(10) ** exponent:
        exponent -= 1  # now 10^exponent ≤ x < 10^(exponent + 1)
    scaled = x / fmpq(10) ** (exponent + 1 - digits)
    figures = fmpz(scaled.ceil() if up else scaled.floor()).str()
    exponent += len(figures) - digits  # rounding up can carry
    if not -6 <= exponent < digits:
        return f"{figures[0]}.{figures[1:]}".rstrip("0").rstrip(".") + f"e{exponent}"
    figures = "0" * -exponent + figures
    point = max(exponent, 0) + 1
    return f"{figures[:point]}.{figures[point:]}".rstrip("0").rstrip(".")
