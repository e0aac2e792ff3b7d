"""A proof in progress: the evidence accepted so far, and what follows from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Real, largest, smallest
from certify.exact.surd import Exact
from certify.exact.tiers import Singular
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node

ZERO = Real.of(0)
ONE = Real.of(1)
T = TypeVar("T")


class Bound(NamedTuple):
    """Proved bounds on the value called `name`. The `witness` attains one of them, and is kept only to be shown."""

    name: str
    lower: Real | None = None
    upper: Real | None = None
    witness: object = None


def exactly(name: str, value: Real, witness: object = None) -> Bound:
    return Bound(name, value, value, witness)


class Fact(Generic[T]):
    """A kind of result other than a bound. A rule returns `kind.proved(x)`, and `proof.fact(kind)` gives x back."""

    def proved(self, content: T) -> Finding:
        return self, content

    def among(self, findings: Iterable[Finding]) -> list[T]:
        return [finding[1] for finding in findings if finding[0] is self]  # type: ignore[misc]


Finding: TypeAlias = Bound | tuple[Fact[Any], object]
Rule: TypeAlias = Callable[[Any, Node], Sequence[Finding]]  # from a proof and a step to what the step proves
Rules: TypeAlias = dict[str, Rule]


def on_demand(load: Callable[[str], Rules], *names: str) -> Rules:
    """Rules whose module is not imported until a step names one. `load(name)` imports it and returns its rules."""

    def rule(proof: Proof, step: Node) -> Sequence[Finding]:
        name = step["rule"].text()
        return load(name)[name](proof, step)

    return dict.fromkeys(names, rule)


class Standing(NamedTuple):
    """What is proved of a condition `left < right`: the sign of left − right lies from `least` to `most`."""

    least: int = -1
    most: int = 1

    @property
    def verdict(self) -> str:
        return "holds" if self.most < 0 else "fails" if self.least >= 0 else "undecided"

    @property
    def tie(self) -> bool | None:
        """Whether the two sides are equal; None if that is not known."""
        return True if self == (0, 0) else None if self.least <= 0 <= self.most else False

    def meet(self, other: Standing) -> Standing:
        """What follows when both standings are proved of one condition."""
        return Standing(max(self.least, other.least), min(self.most, other.most))


@dataclass(frozen=True)
class Value:
    """Bounds on a number that is not negative. An upper bound of None is infinite."""

    lower: Real = ZERO
    upper: Real | None = None

    @staticmethod
    def point(x: Real | Exact | int) -> Value:
        number = Real.of(x)
        return Value(number, number)

    @staticmethod
    def of(bounds: list[Bound]) -> Value:
        """The best of several bounds."""
        for bound in bounds:
            if bound.lower is not None and bound.lower is bound.upper:
                return Value(bound.lower, bound.upper)
        uppers = [bound.upper for bound in bounds if bound.upper is not None]
        lowers = [bound.lower for bound in bounds if bound.lower is not None]
        return Value(largest(lowers or [ZERO]), smallest(uppers) if uppers else None)

    @property
    def exact(self) -> Real | None:
        """The number itself, if the bounds are proved to meet."""
        with suppress(Undecided, OutOfTime):
            if self.upper is not None and self.lower.compare(self.upper) == 0:
                return self.lower
        return None

    def against(self, right: Value) -> Standing:
        """The standing of `self < right`."""
        least, most = -1, 1
        with suppress(Undecided, OutOfTime):
            if self.upper is not None:
                most = self.upper.compare(right.lower)
            if self.lower is self.upper and right.lower is right.upper:
                least = most
            elif most >= 0 and right.upper is not None:
                least = self.lower.compare(right.upper)
        return Standing(least, most)


class Proof:
    """One question about one dictionary. A subclass names its rules, verdicts and values."""

    command: ClassVar[str]
    rules: ClassVar[Rules]
    dictionary_kind: ClassVar[type[Dictionary]] = Dictionary
    verdict_names: tuple[str, ...] = ()
    value_names: tuple[str, ...] = ()
    unstated_names: tuple[str, ...] = ()  # values that the rules bound but no certificate claims

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        if not dictionary.provable:
            raise TypeError("nothing can be proved of numbers as read: they may not be a Gram matrix")
        if dictionary.zeros and not self.dictionary_kind.takes_zeros:
            raise TypeError("this question has no answer where an atom is zero")
        self.dictionary = dictionary
        self.question: JSON = question.value
        self._steps: list[tuple[JSON, Sequence[Finding]]] = []

    @classmethod
    def read(cls, dictionary: Node, question: Node) -> Self:
        """The problem that a certificate states."""
        return cls(cls.dictionary_kind.from_json(dictionary), question)

    @property
    def evidence(self) -> list[JSON]:
        return [step for step, _ in self._steps]

    def examine(self, step: JSON, place: str = "evidence") -> Sequence[Finding]:
        """What a step proves by the rule that it names, or raise Rejected."""
        node = Node(step, f"{place}[{len(self._steps)}]")
        rule = node["rule"].choice(*self.rules)
        node.place += f" (rule '{rule}')"
        try:
            return self.rules[rule](self, node)
        except Singular as error:
            node.reject(f"the atoms of cell {error.row} are dependent")

    def accept(self, step: JSON, place: str = "evidence") -> None:
        """Examine a step and keep it. A rejection or an interruption leaves the proof as it was."""
        self._steps.append((step, self.examine(step, place)))

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, findings in self._steps for finding in findings]

    def found(self, name: str) -> list[Bound]:
        """Every bound that the rules have proved on a value."""
        if name not in self.value_names + self.unstated_names:
            raise KeyError(name)  # a misspelt name must not read as "nothing is proved"
        return [finding for finding in self.findings if isinstance(finding, Bound) and finding.name == name]

    def fact(self, kind: Fact[T]) -> T | None:
        """The first fact of this kind that was proved."""
        return next(iter(kind.among(self.findings)), None)

    def value(self, name: str) -> Value:
        return Value.of(self.found(name))

    def standing(self, name: str) -> Standing:
        """What is proved of one of `verdict_names`."""
        raise KeyError(name)

    def facts(self) -> JSON:
        """The results other than verdicts and values, such as the rank, as JSON whose leaves may be `Value`s."""
        raise NotImplementedError

    def granted(self, claims: Node) -> JSON:
        """What claims are compared with: the facts, each replaced by its claim if that is weaker and so also true."""
        return self.facts()


def coherence(proof: Proof, step: Node) -> list[Finding]:
    """Rule C1 `coherence`: compute μ(Π) from its definition."""
    step.keys("rule")
    return [exactly("coherence", proof.dictionary.coherence)]
