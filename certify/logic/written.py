"""Whether a text that is to be shown means the exact number that it is shown for."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from functools import cache

from flint import fmpq, fmpz

from certify.exact import surd
from certify.exact.entries import Entries
from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Parser, Tree
from certify.exact.surd import Exact, Root, Surd


def parse(text: str) -> Tree:
    """The tree of a text that we wrote. Its integers may pass the limits on input, so they go round the parser."""
    long = re.compile(r"[0-9]{40,}")
    names = {digits: f"n{k}" for k, digits in enumerate(set(long.findall(text)))}
    integers = {name: fmpq(fmpz(digits)) for digits, name in names.items()}

    def restored(tree: Tree) -> Tree:
        if isinstance(tree, Operation):
            return Operation(tree.operator, tuple(map(restored, tree.operands)))
        return integers.get(tree, tree) if isinstance(tree, str) else tree

    return restored(Parser(long.sub(lambda digits: names[digits[0]], text)).parse())


def _nested_roots(x: Exact) -> set[Root]:
    roots = {root for monomial in x.terms for root in monomial if root.depth > 1} if isinstance(x, Surd) else set()
    return roots.union(*(_nested_roots(root.radicand) for root in roots))


def means(text: str, number: Exact, entries: Entries, **names: Exact) -> bool:
    """Whether the text, with these values for its names, is proved equal to a number over the field of `entries`.

    Lemma: two numbers are equal exactly when the sign of their difference is 0.
    """
    nested = _nested_roots(number)

    @cache  # a long form repeats one root in every term
    def root(tree: Tree) -> Exact:
        radicand = value(tree)
        for known in nested:  # two ways of writing one root would be slow to cancel
            if surd.sign(known.radicand - radicand) == 0:
                return Surd({frozenset([known]): fmpq(1)})
        if not isinstance(radicand, Surd) and entries.field.degree > 1 and surd.sign(radicand) > 0:
            with suppress(InputError):
                return entries.root(radicand, 2)
        return surd.sqrt(radicand)

    def value(tree: Tree) -> Exact:
        """As `Entries.value`, but a square root may lie outside the field."""
        match tree:
            case str() if tree in names:
                return names[tree]
            case Operation("**", (str() as name, fmpq() as power)) if name in names and power.q == 1 and power > 0:
                return math.prod([names[name]] * int(power.p), start=fmpq(1))
            case Operation("+", terms):
                return sum(map(value, terms), fmpq(0))
            case Operation("*", factors):
                return math.prod(map(value, factors), start=fmpq(1))
            case Operation("-", (operand,)):
                return -value(operand)
            case Operation("/", (operand,)):
                return surd.inverse(value(operand))
            case Operation("sqrt", (operand,)):
                return root(operand)
        return entries.value(tree)

    try:
        return surd.sign(surd.merged(value(parse(text)) - number)) == 0
    except (InputError, ArithmeticError):
        return False
