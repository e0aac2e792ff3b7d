"""Decimals that are rounded in a chosen direction."""

from flint import arb, fmpq, fmpz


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
    exponent -= x < fmpq(10) ** exponent  # now 10^exponent ≤ x < 10^(exponent + 1)
    scaled = x / fmpq(10) ** (exponent + 1 - digits)
    figures = fmpz(scaled.ceil() if up else scaled.floor()).str()
    exponent += len(figures) - digits  # rounding up can carry
    if not -6 <= exponent < digits:
        return f"{figures[0]}.{figures[1:]}".rstrip("0").rstrip(".") + f"e{exponent}"
    figures = "0" * -exponent + figures
    point = max(exponent, 0) + 1
    return f"{figures[:point]}.{figures[point:]}".rstrip("0").rstrip(".")
