"""Write the results of a proof as claims. `kernel.claims.confirm` checks them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

from flint import arb, fmpq

from certify.exact.clock import time_limit
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.limits import MAX_DIGITS, MAX_EXPONENT
from certify.exact.tiers import EXACT
from certify.kernel.claims import INFINITY, equals, read_closed_form
from certify.kernel.node import JSON
from certify.kernel.proof import Proof, Standing, Value
from certify.kernel.tolerance.kind import is_tolerant
from certify.notation.decimals import decimal, enclosure

CLOSED_FORM_SECONDS = 3
Guesses: TypeAlias = Callable[[Value], Iterable[str]]  # closed forms to try, from untrusted code


def _bound(x: arb | fmpq, digits: int, up: bool) -> str:
    """A decimal above or below x ≥ 0, with an exponent that a checker will read."""
    text = decimal(x, digits, up)
    exponent = int(text.partition("e")[2] or 0)
    if exponent > MAX_EXPONENT:
        return INFINITY if up else f"1e{MAX_EXPONENT}"
    if exponent < -MAX_EXPONENT:
        return f"1e-{MAX_EXPONENT}" if up else "0"
    return text


def enclose(value: Value, digits: int) -> JSON:
    """Two decimals, rounded outward."""
    bits = digits * 10 // 3 + 20
    low = enclosure(value.lower, bits)
    high = enclosure(value.upper, bits) if value.upper is not None else None
    return {
        "lower": _bound(low, digits, up=False) if low > 0 and low.is_finite() else "0",
        "upper": _bound(high, digits, up=True) if high is not None and high.is_finite() else INFINITY,
        "exact": None,
    }


def fraction_claim(x: fmpq, digits: int) -> JSON:
    """The claim on a value that is known to be this fraction."""
    exact = str(x) if x.height_bits() <= 3 * MAX_DIGITS else None
    return {"lower": _bound(x, digits, up=False), "upper": _bound(x, digits, up=True), "exact": exact}


def _with_closed_form(written: JSON, value: Value, digits: int, guesses: Guesses) -> None:
    with suppress(OutOfTime, Undecided), time_limit(CLOSED_FORM_SECONDS):
        for text in guesses(value):
            with suppress(InputError):
                if equals(value, number := read_closed_form(text)):
                    written.update(fraction_claim(number, digits) if isinstance(number, fmpq) else {"exact": text})
                    return


def verdicts(proof: Proof, names: Collection[str], withheld: Collection[str]) -> JSON:
    """The claims on the named verdicts. One in `withheld` is left undecided."""
    standings = {name: proof.standing(name) for name in proof.verdict_names if name in names}
    standings |= {name: Standing() for name in standings if name in withheld}
    failed = {name: standing.tie for name, standing in standings.items() if standing.verdict == "fails"}
    stated = {
        "verdicts": {name: standing.verdict for name, standing in standings.items()},
        "ties": [name for name, tie in failed.items() if tie],
        "ties_undecided": [name for name, tie in failed.items() if tie is None],
    }
    return stated if proof.verdict_names else {}


def enclose_loosely(value: Value, digits: int) -> JSON:
    """Bounds over a tolerance, in no more digits than tell their width.

    They are padded a little, since a checker that works them out in other arithmetic must not find them too narrow.
    """
    low, high = (None if x is None else enclosure(x, 4 * digits + 64) for x in (value.lower, value.upper))
    with suppress(Undecided):  # an eigenvalue may have no exact form
        if value.lower is value.upper and isinstance(number := value.lower.at(EXACT), fmpq):
            return fraction_claim(number, digits)
    if low is None or not low.is_finite():
        return enclose(value, digits)
    lower = low.mid().fmpq() - low.rad().fmpq()
    upper = high.mid().fmpq() + high.rad().fmpq() if high is not None and high.is_finite() else None
    size, width = upper or lower, lower if upper is None else upper - lower
    if not width > 0:
        return enclose(value, digits)
    pad, digits = min(width / 8, max(size, fmpq(1)) / 10**9), min(digits, 2 + len(str((size / width).ceil())))
    return {
        "lower": _bound(max(lower - pad, fmpq(0)), digits, up=False),
        "upper": INFINITY if upper is None else _bound(upper if upper == 1 else upper + pad, digits, up=True),
        "exact": None,
    }


def _written(item: Any, write: Callable[[Value], JSON]) -> Any:
    if isinstance(item, Value):
        return write(item)
    if isinstance(item, dict):
        return {key: _written(entry, write) for key, entry in item.items()}
    return [_written(entry, write) for entry in item] if isinstance(item, list) else item


def write(results: JSON, digits: int, guesses: Guesses) -> JSON:
    """Results whose leaves may be values, as claims."""
    pending: list[tuple[JSON, Value]] = []

    def enclosed(value: Value) -> JSON:
        pending.append((enclose(value, digits), value))
        return pending[-1][0]

    claims: JSON = _written(results, enclosed)
    for written, value in pending:  # last, so that they get only the time that is left
        _with_closed_form(written, value, digits, guesses)
    return claims


def write_loosely(results: JSON, digits: int) -> JSON:
    """The same for results about a tolerance."""
    claims: JSON = _written(results, lambda value: enclose_loosely(value, digits))
    return claims


def state(proof: Proof, names: Collection[str], digits: int, guesses: Guesses, withheld: Collection[str] = ()) -> JSON:
    """All the claims: the facts, and the named verdicts and values."""
    results = proof.facts() | verdicts(proof, names, withheld)
    if proof.value_names:
        results["values"] = {name: proof.value(name) for name in proof.value_names if name in names}
    if not is_tolerant(proof):
        return write(results, digits, guesses)
    centre = proof.of_centre()
    if "values" in centre:
        centre["values"] = {name: value for name, value in centre["values"].items() if name in names}
    return write_loosely(results, digits) | {"centre": write(centre, digits, guesses)}


def beside_centre(claims: JSON) -> JSON:
    """The claims of a tolerance, changed so that each value holds the centre's own under `centre`."""
    centre = dict(claims.pop("centre", {}))
    classes = zip(claims.get("subspaces", ()), centre.pop("subspaces", ()), strict=False)
    for part, own in [(claims, centre), *classes]:
        for name, value in own.pop("values", {}).items():
            if name in part.get("values", ()):
                part["values"][name]["centre"] = value
    if centre:
        claims["centre"] = centre
    return claims
