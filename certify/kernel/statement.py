"""The language of `--require` and `hunt`, decided exactly on a proof. A statement is true, false or None.

    statement  = either ["implies" statement]
    either     = both {"or" both}
    both       = negation {"and" negation}
    negation   = "not" negation | sum {("<" | "<=" | "==" | "!=" | ">=" | ">") sum}

The connectives are Kleene's: a result is None unless every way of settling its undecided parts gives the same one.
Numbers are intervals that hold the true value, so a comparison is decided only if it holds at all their points.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise

from flint import fmpq

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.field import Algebraic, Number
from certify.exact.grammar import Node, Parser, Tree, quote
from certify.exact.real import Real, largest, smallest
from certify.exact.tiers import EXACT, Tier
from certify.kernel.claims import equals
from certify.kernel.proof import ONE, ZERO, Proof, Value

RELATIONS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
CONNECTIVES = ("implies", "or", "and", "not")
ARITHMETIC = ("+", "-", "*", "/", "**", "sqrt", "cbrt", "abs", "cos", "sin", "tan")
MOST_CHARACTERS = 1000


class _Parser(Parser):
    def expression(self) -> Tree:
        self.descend(1)
        tree = self._chain("or")
        if self.take("implies"):
            tree = Node("or", (Node("not", (tree,)), self.expression()))
        self.descend(-1)
        return tree

    def _chain(self, word: str) -> Tree:
        parts: list[Tree] = []
        while not parts or self.take(word):
            parts.append(self._chain("and") if word == "or" else self._negation())
        return parts[0] if len(parts) == 1 else Node(word, tuple(parts))

    def _negation(self) -> Tree:
        if self.take("not"):
            self.descend(1)
            tree = Node("not", (self._negation(),))
            self.descend(-1)
            return tree
        sides, relations = [self.sum()], []
        while relation := self.take(*RELATIONS, "="):
            relations.append("==" if relation == "=" else relation)
            sides.append(self.sum())
        links = [Node(relation, pair) for relation, pair in zip(relations, pairwise(sides), strict=True)]
        return Node("and", tuple(links)) if len(links) > 1 else links[0] if links else sides[0]

    def unexpected(self, wanted: str) -> InputError:
        found = quote(self.token) if self.token else "nothing"
        return InputError(f"expected {wanted.replace('a number', 'a name or a number')} but found {found}")


def words(tree: Tree) -> Iterator[str]:
    """Every name in a tree, those of the proof's functions included."""
    if isinstance(tree, str) and tree != "pi":
        yield tree
    elif isinstance(tree, Node):
        if tree.operator not in (*RELATIONS, *CONNECTIVES, *ARITHMETIC):
            yield tree.operator
        for operand in tree.operands:
            yield from words(operand)


def _written(tree: Tree) -> str:
    if not isinstance(tree, Node):
        return f"({tree})"
    parts = [_written(operand) for operand in tree.operands]
    if len(parts) > 1:
        return f"({tree.operator.join(parts)})"
    return f"({'1/' if tree.operator == '/' else tree.operator}({parts[0]}))"


def _constant(tree: Tree) -> Number:
    """A constant, in a field of its own."""
    return read_numbers([_written(tree)], lambda _: "a constant")[1][0] if not isinstance(tree, fmpq) else tree


class Statement:
    """A parsed statement. It is never run as code."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            if len(text) > MOST_CHARACTERS:
                raise InputError(f"it is longer than the limit of {MOST_CHARACTERS} characters")
            self.tree = _Parser(text).parse()
        except InputError as error:
            raise self._complaint(error) from None
        self.names = frozenset(words(self.tree))

    def _complaint(self, error: InputError) -> InputError:
        example = '"drc and not prc" or "omp implies inradius > 1/2"'
        return InputError(f"statement {quote(self.text)}: {error}. Write it like {example}.")

    def decide(self, proof: Proof, withheld: Collection[str] = ()) -> bool | None:
        """What the proof shows of the statement. Names in `withheld` count as unknown."""
        try:
            return _Reading(proof, withheld).truth(self.tree)
        except InputError as error:
            raise self._complaint(error) from None


Interval = Value | None  # here a lower bound may be negative; None is the whole line


class _Reading:
    def __init__(self, proof: Proof, withheld: Collection[str]) -> None:
        self.proof, self.withheld = proof, withheld

    def truth(self, tree: Tree) -> bool | None:
        if isinstance(tree, str):
            return self._verdict(tree, tie=False)
        if not isinstance(tree, Node) or tree.operator not in (*CONNECTIVES, *RELATIONS, "tie"):
            raise InputError("a number stands where a condition should. Compare it with something")
        if tree.operator == "tie":
            return self._verdict(tree.operands[0], tie=True)
        if tree.operator in RELATIONS:
            possible, wanted = self._signs(*tree.operands), RELATIONS[tree.operator]
            return True if possible <= wanted else None if possible & wanted else False
        parts = [self.truth(operand) for operand in tree.operands]
        if tree.operator == "not":
            return None if parts[0] is None else not parts[0]
        decisive = tree.operator == "or"
        return decisive if decisive in parts else None if None in parts else not decisive

    def _verdict(self, name: Tree, tie: bool) -> bool | None:
        if not isinstance(name, str) or name not in self.proof.verdict_names:
            known = ", ".join(self.proof.verdict_names) or "none"
            raise InputError(f"{quote(str(name))} is not a verdict here; the verdicts are: {known}")
        if name in self.withheld:
            return None
        standing = self.proof.standing(name)
        return standing.tie if tie else {"holds": True, "fails": False}.get(standing.verdict)

    def _signs(self, left: Tree, right: Tree) -> set[int]:
        """The signs that left − right may have."""
        a, b = self.number(left), self.number(right)
        if a is None or b is None:
            return {-1, 0, 1}
        with suppress(Undecided, OutOfTime):
            for value, constant in ((a, right), (b, left)):  # the constant may lie outside K
                if not any(words(constant)) and equals(value, _constant(constant)):
                    return {0}
        least, most = a.against(b)
        return set(range(least, most + 1))

    def number(self, tree: Tree) -> Interval:
        if not any(words(tree)):
            with suppress(InputError):
                return Value.point(Real.of(self.proof.dictionary.entries.value(tree)))
            if not isinstance(tree, Node) or tree.operator not in ("+", "-", "*", "/", "sqrt"):
                return Value.point(self._outside(tree))
        if not isinstance(tree, Node):
            return self._quantity(str(tree), None)
        if tree.operator in (*CONNECTIVES, *RELATIONS, "tie"):
            raise InputError("a condition stands where a number should")
        if tree.operator not in ARITHMETIC:
            return self._quantity(tree.operator, tree.operands[0])
        if tree.operator == "**":
            return self._power(*tree.operands)
        operands = [self.number(operand) for operand in tree.operands]
        if tree.operator not in _OPERATIONS:
            raise InputError(f"{tree.operator} applies only to constants")
        with suppress(Undecided, OutOfTime):
            return _OPERATIONS[tree.operator](*operands) if None not in operands else None
        return None

    def _quantity(self, name: str, argument: Tree | None) -> Interval:
        if isinstance(argument, Node):
            raise InputError(f"{quote(name)} takes a plain name or number in its brackets")
        value = self.proof.quantity(name, None if argument is None else str(argument))
        if name in self.withheld or argument in self.withheld:
            return None
        return value if (exact := value.exact) is None else Value.point(exact)

    @staticmethod
    def _outside(tree: Tree) -> Real:
        """A constant from another field. It has enclosures, but no exact arithmetic with K."""
        number = _constant(tree)

        def formula(t: Tier) -> object:
            if t is EXACT and isinstance(number, Algebraic):
                raise Undecided("a constant lies outside the dictionary's field")
            return t.lift(number)

        return Real(formula)

    def _power(self, base: Tree, exponent: Tree) -> Interval:
        n = None if any(words(exponent)) else _constant(exponent)
        if not isinstance(n, fmpq) or n.q > 2 or abs(n) > 8:
            raise InputError("a value's exponent must be a multiple of 1/2 from -8 to 8")
        x = self.number(Node("sqrt", (base,)) if n.q == 2 else base)
        with suppress(Undecided, OutOfTime):
            power = x and _product(Value.point(ONE), *[x] * abs(int(n.p)))
            return power if n >= 0 or power is None else _reciprocal(power)
        return None


def _sum(*terms: Value) -> Interval:
    lower = reduce(operator.add, (term.lower for term in terms))
    uppers = [term.upper for term in terms if term.upper is not None]
    if all(term.lower is term.upper for term in terms):
        return Value.point(lower)
    return Value(lower, reduce(operator.add, uppers) if len(uppers) == len(terms) else None)


def _negative(x: Value) -> Interval:
    return None if x.upper is None else Value.point(-x.lower) if x.lower is x.upper else Value(-x.upper, -x.lower)


def _product(*factors: Value) -> Interval:
    x = factors[0]
    for y in factors[1:]:
        if x.lower is x.upper and y.lower is y.upper:
            x = Value.point(x.lower * y.lower)
        elif x.upper is not None and y.upper is not None:
            corners = [a * b for a in (x.lower, x.upper) for b in (y.lower, y.upper)]
            x = Value(smallest(corners), largest(corners))
        elif x.lower.compare(ZERO) >= 0 and y.lower.compare(ZERO) >= 0:
            x = Value(x.lower * y.lower)
        else:
            return None
    return x


def _reciprocal(x: Value) -> Interval:
    """Unknown wherever the divisor may be zero."""
    if x.upper is None:
        return Value(ZERO, 1 / x.lower) if x.lower.compare(ZERO) > 0 else None
    if x.lower.compare(ZERO) <= 0 <= x.upper.compare(ZERO):
        return None
    return Value.point(1 / x.lower) if x.lower is x.upper else Value(1 / x.upper, 1 / x.lower)


def _root(x: Value) -> Interval:
    if x.lower.compare(ZERO) < 0:
        return None
    return Value.point(x.lower.sqrt()) if x.lower is x.upper else Value(x.lower.sqrt(), x.upper and x.upper.sqrt())


def _size(x: Value) -> Interval:
    if x.lower.compare(ZERO) >= 0:
        return x
    return _negative(x) if x.upper is not None and x.upper.compare(ZERO) <= 0 else Value(ZERO)


_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "+": _sum,
    "-": _negative,
    "*": _product,
    "/": _reciprocal,
    "sqrt": _root,
    "abs": _size,
}
