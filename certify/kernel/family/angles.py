"""Angles as they are written: sums of rational multiples of pi, of the parameter, and of one inverse function."""

from __future__ import annotations

from flint import fmpq

from certify.exact.bounded import bounded, integer_power, reciprocal
from certify.exact.errors import InputError
from certify.exact.grammar import Tree

ONE = fmpq(1)
INVERSES = ("acos", "asin", "atan")


def linear(tree: Tree) -> dict[Tree, fmpq]:
    """The coefficients, none of them zero, of 1, of each name and of each call of an inverse function."""
    if isinstance(tree, fmpq):
        return {ONE: tree} if tree else {}
    if isinstance(tree, str) or tree.operator in INVERSES:
        return {tree: ONE}
    parts = [linear(operand) for operand in tree.operands]
    numbers = [part.get(ONE, fmpq(0)) for part in parts if set(part) <= {ONE}]
    others = [part for part in parts if not set(part) <= {ONE}]
    found: dict[Tree, fmpq] = {}
    if tree.operator == "+":
        for key, c in (item for part in parts for item in part.items()):
            found[key] = bounded(found.get(key, 0) + c)
    elif tree.operator == "-":
        found = {key: -c for key, c in parts[0].items()}
    elif tree.operator == "*" and len(others) <= 1:
        found = others[0] if others else {ONE: ONE}
        for number in numbers:
            found = {key: bounded(c * number) for key, c in found.items()}
    elif tree.operator == "/" and not others:
        found = {ONE: reciprocal(numbers[0])}
    elif tree.operator == "**" and not others and numbers[1].q == 1:
        found = {ONE: integer_power(numbers[0], numbers[1].p)}
    else:
        raise InputError("an angle is not a sum of rational multiples. Write it like 2*t + pi/3")
    return {key: c for key, c in found.items() if c}
