"""Claims: a proof's results in writing, and the check that written results follow from a proof."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

from flint import arb, arb_poly, fmpq

from certify.exact import surd
from certify.exact.clock import time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.field import Number, minimal_polynomial, substitute
from certify.exact.limits import MAX_DIGITS, MAX_EXPONENT
from certify.exact.real import Real, decimal
from certify.exact.tiers import EXACT, Arbs
from certify.kernel.node import JSON, Node, brief
from certify.kernel.proof import Proof, Standing, Value

INFINITY = "Infinity"
CLOSED_FORM_SECONDS = 3
Guesses: TypeAlias = Callable[[Value], Iterable[str]]  # closed forms to try, from untrusted code


def _read(text: str) -> Number:
    return read_numbers([text], lambda _: "closed form")[1][0]


def equals(value: Value, number: Number) -> bool:
    """Whether a value is proved equal to a number, which may lie in a field of its own.

    Lemma: two roots of p are equal if p′ has no zero between them.
    """
    exact, written = value.exact, Real.of(number)
    if exact is None:
        return False
    p = minimal_polynomial(number)
    for tier in (Arbs(192), Arbs(768), Arbs(12288)):
        if not exact.at(tier).overlaps(written.at(tier)):
            return False
        if not tier.run(lambda t: arb_poly(p.derivative())(exact.at(t).union(written.at(t)))).contains(0):
            return surd.sign(substitute(p, exact.at(EXACT))) == 0
    return False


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
    low = value.lower.enclosure(bits)
    high = value.upper.enclosure(bits) if value.upper is not None else None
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
                if equals(value, number := _read(text)):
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


def state(proof: Proof, names: Collection[str], digits: int, guesses: Guesses, withheld: Collection[str] = ()) -> JSON:
    """All the claims: the facts, and the named verdicts and values."""
    pending: list[tuple[JSON, Value]] = []

    def write(item: Any) -> Any:
        if isinstance(item, Value):
            pending.append((enclose(item, digits), item))
            return pending[-1][0]
        if isinstance(item, dict):
            return {key: write(entry) for key, entry in item.items()}
        return [write(entry) for entry in item] if isinstance(item, list) else item

    results = proof.facts() | verdicts(proof, names, withheld)
    if proof.value_names:
        results["values"] = {name: proof.value(name) for name in proof.value_names if name in names}
    claims: JSON = write(results)
    for written, value in pending:  # last, so that they get only the time that is left
        _with_closed_form(written, value, digits, guesses)
    return claims


def _confirm_value(value: Value, claim: Node) -> None:
    claim.keys("lower", "upper", "exact")
    lower, upper = claim["lower"], claim["upper"]
    bits = 4 * max(len(lower.text()), len(upper.text())) + 64
    if lower.rational() > 0 and value.lower.compare(lower.rational(), bits) < 0:
        lower.reject("the evidence does not prove this lower bound")
    if upper.text() != INFINITY and (value.upper is None or value.upper.compare(upper.rational(), bits) > 0):
        upper.reject("the evidence does not prove this upper bound")
    if claim["exact"].value is not None and not claim["exact"].text().isprintable():
        claim["exact"].expected("a closed form on one line")
    try:
        if claim["exact"].value is not None and not equals(value, _read(claim["exact"].text())):
            claim["exact"].reject("the evidence does not prove this closed form")
    except InputError as error:
        claim["exact"].reject(str(error))


def _confirm(proved: Any, claim: Node) -> None:
    """A claim may leave out keys. Whatever it states must be what is proved."""
    if isinstance(proved, Value):
        _confirm_value(proved, claim)
    elif isinstance(proved, dict):
        for key in claim.keys(*proved):
            _confirm(proved[key], claim[key])
    elif isinstance(proved, list):
        for item, node in zip(proved, claim.items(len(proved)), strict=True):
            _confirm(item, node)
    elif type(claim.value) is not type(proved) or claim.value != proved:
        claim.reject(f"the evidence proves {proved!a}, not {brief(claim.value)}")


def _confirm_verdicts(proof: Proof, claims: Node) -> None:
    """A failure is claimed to be strict unless it is listed in `ties` or `ties_undecided`."""
    stated = claims["verdicts"]
    names = stated.keys(*proof.verdict_names)
    failed = [name for name in names if stated[name].value == "fails"]
    ties, unsure = ([node.choice(*failed) for node in claims[key].items()] for key in ("ties", "ties_undecided"))
    for name in names:
        if stated[name].value != "undecided":
            standing = proof.standing(name)
            _confirm(standing.verdict, stated[name])
            if (name in ties or name not in unsure) and standing.tie is not (name in ties):
                claims["ties"].reject(
                    f"the evidence does not prove that {name} is {'' if name in ties else 'not '}a tie"
                )


def confirm(proof: Proof, claims: Node) -> None:
    """Raise Rejected unless the proof implies every claim."""
    proved = proof.granted(claims) | {"values": {name: proof.value(name) for name in proof.value_names}}
    verdict_keys = ("verdicts", "ties", "ties_undecided")
    keys = claims.keys(*proved, *verdict_keys, "within_rounding")
    if any(key in keys for key in verdict_keys):
        _confirm_verdicts(proof, claims)
    if "within_rounding" in claims:  # names what was withheld, and claims nothing
        for node in claims["within_rounding"].items():
            if not (node.text().isascii() and node.text().isidentifier()):  # it is printed among what is proved
                node.expected("the name of a result")
    for key in keys:
        if key in proved:
            _confirm(proved[key], claims[key])
