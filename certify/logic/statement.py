"""The language of `--require` and `hunt`, decided exactly on a proof. A statement is true, false or None.

    statement  = either ["implies" statement]
    either     = both {"or" both}
    both       = negation {"and" negation}
    negation   = "not" negation | sum {("<" | "<=" | "==" | "!=" | ">=" | ">") sum}

The connectives are Kleene's, so a result other than None stands however the undecided parts are settled. Numbers are
intervals that hold the true value, so a comparison is decided only if it holds at all their points.
The argument is in proofs/soundness/statements.md.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from flint import fmpq

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.field import Algebraic, Number
from certify.exact.grammar import Operation, Parser, Tree, quote
from certify.exact.real import Real, largest, smallest
from certify.exact.tiers import EXACT, Tier
from certify.exact.trees import written
from certify.kernel.claims import equals
from certify.kernel.conditions import CONDITIONS
from certify.kernel.proof import ONE, ZERO, Proof, Standing, Value
from certify.logic.quantities import quantity
from certify.logic.spelling import suggestion

RELATIONS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
CONNECTIVES = ("implies", "or", "and", "not")
TRUTH_VALUED = (*CONNECTIVES, *RELATIONS, "tie")
ON_CONSTANTS = ("cbrt", "cos", "sin", "tan", "cot", "sec", "csc", "Abs")
ARITHMETIC = ("+", "-", "*", "/", "**", "sqrt", "abs", *ON_CONSTANTS)
MOST_CHARACTERS = 1000
MOST_FACTORS = 32  # values multiplied together; exact powers of powers would fill the memory
_NAME = re.compile(r"\b(inradius|\w+_coherence|rank|size)((?u:\s)*\([^)]*)|\b[a-z_]\w*", re.IGNORECASE | re.ASCII)
DEFINITIONS: dict[str, tuple[Tree, Tree]] = {  # the verdicts that are comparisons, with their left and right sides
    **{name: (left, right) for name, (left, right) in CONDITIONS.items() if not callable(right)},
    "in_span": ("residual_norm", fmpq(0)),
}
Known: TypeAlias = Mapping[tuple[Tree, Tree], Standing]  # the standing of `left < right`, for some pairs of sides


class _Parser(Parser):
    def expression(self) -> Tree:
        self.descend(1)
        tree = self._chain("or")
        if self.take("implies"):
            tree = Operation("or", (Operation("not", (tree,)), self.expression()))
        self.descend(-1)
        return tree

    def _chain(self, word: str) -> Tree:
        parts: list[Tree] = []
        while not parts or self.take(word):
            parts.append(self._chain("and") if word == "or" else self._negation())
        return parts[0] if len(parts) == 1 else Operation(word, tuple(parts))

    def _negation(self) -> Tree:
        if self.take("not"):
            self.descend(1)
            tree = Operation("not", (self._negation(),))
            self.descend(-1)
            return tree
        sides, relations = [self.sum()], []
        while relation := self.take(*RELATIONS, "="):
            relations.append("==" if relation == "=" else relation)
            sides.append(self.sum())
        links = [Operation(relation, pair) for relation, pair in zip(relations, pairwise(sides), strict=True)]
        return Operation("and", tuple(links)) if len(links) > 1 else links[0] if links else sides[0]

    def _primary(self) -> Tree:
        if self.token in CONNECTIVES:
            raise self.unexpected("a number")
        return super()._primary()

    def unexpected(self, wanted: str) -> InputError:
        found = quote(self.token) if self.token else "nothing"
        return InputError(f"expected {wanted.replace('a number', 'a name or a number')} but found {found}")


def words(tree: Tree) -> Iterator[str]:
    """Every name in a tree, those of the proof's functions included."""
    if isinstance(tree, str) and tree not in ("pi", "GoldenRatio"):
        yield tree
    elif isinstance(tree, Operation):
        if tree.operator not in (*RELATIONS, *CONNECTIVES, *ARITHMETIC):
            yield tree.operator
        for operand in tree.operands:
            yield from words(operand)


def _verdicts(condition: Tree) -> Iterator[str]:
    """The names that stand as conditions, and not within a comparison such as `level(omp) > 1`."""
    if isinstance(condition, str):
        yield condition
    elif isinstance(condition, Operation) and condition.operator not in RELATIONS:
        for operand in condition.operands:
            yield from _verdicts(operand)


@lru_cache(256)
def constant(tree: Tree) -> Number:
    """A tree without names, in a field of its own."""
    return tree if isinstance(tree, fmpq) else read_numbers([written(tree)], lambda _: "in a constant")[1][0]


def _check_condition(tree: Tree) -> None:
    if isinstance(tree, str):
        return
    if not isinstance(tree, Operation) or tree.operator not in TRUTH_VALUED:
        raise InputError("a number stands where a condition should. Compare it with something")
    if tree.operator == "tie" and not isinstance(tree.operands[0], str):
        raise InputError("tie takes the name of a verdict in its brackets")
    for operand in tree.operands:
        if tree.operator not in RELATIONS:
            _check_condition(operand)
        elif _check_number(operand) > MOST_FACTORS:
            raise InputError(f"it multiplies more than the limit of {MOST_FACTORS} values together")


def _check_number(tree: Tree) -> int:
    """Refuse what is not a number. Return its degree in the values that it names."""
    if isinstance(tree, Operation) and tree.operator in TRUTH_VALUED:
        raise InputError("a condition stands where a number should")
    if not any(words(tree)):
        constant(tree)
        return 0
    if not isinstance(tree, Operation):
        return 1
    name, operands = tree
    if name not in ARITHMETIC:
        if isinstance(operands[0], Operation):
            raise InputError(f"{quote(name)} takes a plain name or number in its brackets")
        return 1
    if name in ON_CONSTANTS:
        raise InputError(f"{name} applies only to constants")
    degrees = [_check_number(operand) for operand in operands]
    if name != "**":
        return sum(degrees) if name == "*" else max(degrees)
    n = None if degrees[1] else constant(operands[1])
    if not isinstance(n, fmpq) or n.q > 2 or abs(n) > 8:
        raise InputError("a value's exponent must be a multiple of 1/2 from -8 to 8")
    return degrees[0] * max(abs(int(n.p)), 1)


class Statement:
    """A parsed statement. It is never run as code."""

    cased: tuple[str, ...] = ("GoldenRatio", "Abs")  # other names match in any case, but a class's label does not

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f'A statement is a text such as "drc and not prc", not {type(text).__name__}.')
        self.text = text
        try:
            if len(text) > MOST_CHARACTERS:
                raise InputError(f"it is longer than the limit of {MOST_CHARACTERS} characters")
            self.tree = self.prepared(_Parser(_NAME.sub(self._folded, text)).parse())
            _check_condition(self.tree)
        except InputError as error:
            raise self._complaint(error) from None
        self.names = frozenset(words(self.tree))
        self.verdicts = frozenset(_verdicts(self.tree))

    def _folded(self, name: re.Match[str]) -> str:
        if name[2]:  # a label
            return name[1].lower() + name[2]
        return name[0] if name[0] in self.cased else name[0].lower()

    def prepared(self, tree: Tree) -> Tree:
        """A statement about a family gives names here to the parts that mention its parameter."""
        return tree

    def _complaint(self, error: InputError) -> InputError:
        example = '"drc and not prc" or "omp implies inradius > 1/2"'
        if str(error).endswith("?"):  # it has a better suggestion
            return InputError(f"statement {quote(self.text)}: {error}")
        return InputError(f"statement {quote(self.text)}: {str(error).rstrip('.')}. Write it like {example}.")

    def decide(self, proof: Proof, withheld: Collection[str] = (), known: Known | None = None) -> bool | None:
        """What the proof shows of the statement, given what else is `known`. Names in `withheld` count as unknown."""
        try:
            return _Reading(proof, withheld, known or {}).truth(self.tree)
        except InputError as error:
            raise self._complaint(error) from None
        except (Undecided, OutOfTime):
            return None


Interval: TypeAlias = Value | None  # here a lower bound may be negative; None is the whole line


def value_of(number: Tree, proof: Proof) -> Interval:
    """What a proof shows of one side of a statement's comparison."""
    return _Reading(proof, (), {}).number(number)


class _Reading:
    def __init__(self, proof: Proof, withheld: Collection[str], known: Known) -> None:
        self.proof, self.withheld, self.known = proof, withheld, known

    def truth(self, tree: Tree) -> bool | None:
        if not isinstance(tree, Operation):
            return self._verdict(str(tree), tie=False)
        if tree.operator == "tie":
            return self._verdict(str(tree.operands[0]), tie=True)
        if tree.operator in RELATIONS:
            possible, wanted = self._signs(*tree.operands), RELATIONS[tree.operator]
            return True if possible <= wanted else None if possible & wanted else False
        parts = [self.truth(operand) for operand in tree.operands]
        if tree.operator == "not":
            return None if parts[0] is None else not parts[0]
        decisive = tree.operator == "or"
        return decisive if decisive in parts else None if None in parts else not decisive

    def _verdict(self, name: str, tie: bool) -> bool | None:
        if name not in self.proof.verdict_names:
            known = ", ".join(self.proof.verdict_names) or "none"
            near = suggestion(name, self.proof.verdict_names)
            raise InputError(f"{quote(name)} is not a verdict here; the verdicts are: {known}.{near}")
        if name in self.withheld:
            return None
        standing = self.proof.standing(name)
        return standing.tie if tie else {"holds": True, "fails": False}.get(standing.verdict)

    def _signs(self, left: Tree, right: Tree) -> set[int]:
        """The signs that left − right may have."""
        a, b = self.number(left), self.number(right)
        heads = {side.operator if isinstance(side, Operation) else side for side in (left, right)}  # less any label
        if a is None or b is None or any(heads == {*DEFINITIONS.get(name, ())} for name in self.withheld):
            return {-1, 0, 1}
        for value, side in ((a, right), (b, left)):  # a constant may lie outside K
            with suppress(Undecided, OutOfTime):
                if not any(words(side)) and isinstance(number := constant(side), Algebraic) and equals(value, number):
                    return {0}
        least, most = a.against(b).meet(self.known.get((left, right), Standing()))
        mirrored = self.known.get((right, left), Standing())
        return set(range(max(least, -mirrored.most), min(most, -mirrored.least) + 1))

    def number(self, tree: Tree) -> Interval:
        if not any(words(tree)):
            if isinstance(number := constant(tree), fmpq):
                return Value.point(number)
            with suppress(InputError):
                return Value.point(self.proof.dictionary.entries.value(tree))
            if not isinstance(tree, Operation) or tree.operator not in _OPERATIONS:
                return Value.point(self._outside(number))
        if not isinstance(tree, Operation):
            return self._quantity(str(tree), None)
        if tree.operator not in ARITHMETIC:
            return self._quantity(tree.operator, tree.operands[0])
        if tree.operator == "**":
            return self._power(*tree.operands)
        operands = [self.number(operand) for operand in tree.operands]
        with suppress(Undecided, OutOfTime):
            return _OPERATIONS[tree.operator](*operands) if None not in operands else None
        return None

    def _quantity(self, name: str, argument: Tree | None) -> Interval:
        try:
            value = quantity(self.proof, name, None if argument is None else str(argument))
        except Undecided:  # it may not exist
            return None
        if name in self.withheld or argument in self.withheld:
            return None
        return value if (exact := value.exact) is None else Value.point(exact)

    @staticmethod
    def _outside(number: Number) -> Real:
        """A constant from another field. It has enclosures, but no exact arithmetic with K."""

        def formula(t: Tier) -> object:
            if t is EXACT:
                raise Undecided("a constant lies outside the dictionary's field")
            return t.lift(number)

        return Real(formula)

    def _power(self, base: Tree, exponent: Tree) -> Interval:
        n: fmpq = constant(exponent)  # `_check_number` has seen to that
        x = self.number(Operation("sqrt", (base,)) if n.q == 2 else base)
        with suppress(Undecided, OutOfTime):
            power = x and _paired(_times, [x] * abs(int(n.p)) or [Value.point(ONE)])
            return power if n >= 0 or power is None else _reciprocal(power)
        return None


def _paired(operation: Callable[[Value, Value], Interval], parts: Sequence[Value]) -> Interval:
    """Combine halves, so that a long sum or product is not a deep formula."""
    if len(parts) == 1:
        return parts[0]
    x, y = _paired(operation, parts[::2]), _paired(operation, parts[1::2])
    return x and y and operation(x, y)


def _plus(x: Value, y: Value) -> Interval:
    if x.lower is x.upper and y.lower is y.upper:
        return Value.point(x.lower + y.lower)
    return Value(x.lower + y.lower, x.upper and y.upper and x.upper + y.upper)


def _negative(x: Value) -> Interval:
    return None if x.upper is None else Value.point(-x.lower) if x.lower is x.upper else Value(-x.upper, -x.lower)


def _times(x: Value, y: Value) -> Interval:
    if x.lower is x.upper and y.lower is y.upper:
        return Value.point(x.lower * y.lower)
    if x.lower.compare(ZERO) >= 0 and y.lower.compare(ZERO) >= 0:
        return Value(x.lower * y.lower, x.upper and y.upper and x.upper * y.upper)
    if x.upper is None or y.upper is None:
        return None
    corners = [a * b for a in (x.lower, x.upper) for b in (y.lower, y.upper)]
    return Value(smallest(corners), largest(corners))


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
    if x.upper is None:
        return Value()
    return _negative(x) if x.upper.compare(ZERO) <= 0 else Value(ZERO, largest([-x.lower, x.upper]))


_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "+": lambda *terms: _paired(_plus, terms),
    "-": _negative,
    "*": lambda *factors: _paired(_times, factors),
    "/": _reciprocal,
    "sqrt": _root,
    "abs": _size,
}
