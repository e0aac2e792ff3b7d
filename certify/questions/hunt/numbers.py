"""What a proof shows of a number that is written in the language of statements, such as omp_ratio - 1."""

from __future__ import annotations

from functools import partial

from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Parser, Tree, quote
from certify.exact.real import Real
from certify.kernel.claims import INFINITY
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.logic.statement import Statement, value_of
from certify.notation import claims, closed_forms
from certify.notation.decimals import decimal, enclosure


def parsed_number(text: str, option: str) -> Tree:
    """A text that is one number, and no part of a condition."""
    try:
        bare, bracketed = (Statement(f"{each} > 0").tree for each in (text, f"({text})"))
        if isinstance(text, str) and isinstance(bare, Operation) and bare == bracketed and bare.operator == ">":
            return bare.operands[0]
    except InputError:
        pass
    raise InputError(f'{option} takes a number such as "dual_coherence/inradius", not {quote(str(text))}.')


def _end(x: Real | None, digits: int, up: bool) -> str:
    if x is None or not (ball := enclosure(x, 4 * digits + 20)).is_finite() or not abs(ball) < 1e300:
        return INFINITY if up else f"-{INFINITY}"
    return decimal(ball, digits, up)


def bounds(number: Tree, proof: Proof, digits: int) -> JSON:
    """Decimals on either side of it, which may be negative."""
    value = value_of(number, proof)
    lower, upper = (value.lower, value.upper) if value else (None, None)
    return {"lower": _end(lower, digits, up=False), "upper": _end(upper, digits, up=True), "exact": None}


def _negated(text: str) -> str:
    tree = Parser(text).parse()
    return f"-({text})" if text[0] == "-" or (isinstance(tree, Operation) and tree.operator == "+") else f"-{text}"


def claim(number: Tree, proof: Proof, digits: int) -> JSON:
    """The same, with a closed form if one is proved. Those are sought for numbers that are not negative."""
    found = bounds(number, proof, digits)
    negative = found["upper"].startswith("-")
    size = value_of(Operation("-", (number,)) if negative else number, proof)
    if size is None or found["upper"] == INFINITY or (found["lower"].startswith("-") and not negative):
        return found
    own = claims.write({"": size}, digits, partial(closed_forms.guesses, entries=proof.dictionary.entries))[""]
    if negative:
        return {
            "lower": f"-{own['upper']}",
            "upper": f"-{own['lower']}",
            "exact": own["exact"] and _negated(own["exact"]),
        }
    return dict(own)
