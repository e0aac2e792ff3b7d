"""The check that the results which a certificate claims follow from its proof."""

from __future__ import annotations

from typing import Any

from flint import arb_poly

from certify.exact import surd
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.field import Number, minimal_polynomial, substitute
from certify.exact.real import Real
from certify.exact.tiers import EXACT, Arbs
from certify.kernel.node import Node, brief
from certify.kernel.proof import Proof, Value

INFINITY = "Infinity"


def read_closed_form(text: str) -> Number:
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
        if claim["exact"].value is not None and not equals(value, read_closed_form(claim["exact"].text())):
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
