"""A statement, decided for every value of the parameter. The argument is in proofs/soundness/family.md."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

from certify.exact.clock import tick
from certify.exact.entries import TRIGONOMETRIC
from certify.exact.errors import InputError, Undecided
from certify.exact.grammar import Operation, Tree, quote
from certify.exact.real import Real
from certify.exact.trees import mentions
from certify.kernel.family.angles import INVERSES
from certify.kernel.family.diagram import Span, labelled_spans, spans
from certify.kernel.family.dictionary import Undefined
from certify.kernel.family.entries import NoValue, Reader
from certify.kernel.family.parameter import Point
from certify.kernel.family.places import Place
from certify.kernel.family.proof import UNDEFINED, Family, Proved
from certify.kernel.family.roots import Root
from certify.kernel.node import Node
from certify.kernel.proof import Proof, Standing, Value
from certify.logic.family.shrinking import cover
from certify.logic.quantities import Supposition, quantity
from certify.logic.statement import RELATIONS, Statement, words

DEFINED = "defined"  # the verdict that the entries make a dictionary
_COUNTS = {
    "level": ("atoms", "dimension"),
    "inliers": ("atoms", "dimension", "inliers", "outliers", "rank", "dual_points"),
}
_STANDINGS = {"holds": Standing(-1, -1), "fails": Standing(0, 1)}
_TRUE, _FALSE = Standing(-1, -1), Standing(1, 1)


class Answer(NamedTuple):
    """`truth` is None if it is undecided. A false statement is false on all of `span`, perhaps for want of atoms."""

    truth: bool | None
    span: Span | None = None
    undefined: bool = False


class _Here(Supposition):
    """What is known on one place: standings that are given, and perhaps a replayed proof and a reader of functions."""

    def __init__(
        self, statement: Bound, given: dict[str, Standing], reader: Reader | None = None, proof: Proof | None = None
    ) -> None:
        self.statement, self.given, self.reader, self.proof = statement, given, reader, proof
        self.verdict_names = (*statement.verdicts,)
        self.dictionary = SimpleNamespace(entries=reader or statement.family.family.entries)  # type: ignore[assignment]

    def standing(self, name: str) -> Standing:
        if self.proof and name in self.proof.verdict_names:
            return self.proof.standing(name)
        return self.given.get(name, Standing())

    def quantity(self, name: str, argument: str | None) -> Value:
        if self.reader and name in self.statement.functions:
            with suppress(NoValue):
                return Value.point(Real.of(self.reader.value(self.statement.functions[name])))
        elif self.reader and self.proof:
            value, zero = quantity(self.proof, name, argument), Real.of(self.reader.u * 0)  # which makes it a function
            lower = value.lower + zero
            return Value(lower, lower if value.upper is value.lower else value.upper and value.upper + zero)
        raise Undecided("it has no value here")


class Bound(Statement):
    """A statement about one family. Each comparison of t with a constant, and each function of t, gets a name."""

    def __init__(self, text: str, family: Family) -> None:
        self.family = family
        self.thresholds: dict[str, tuple[Point, set[int]]] = {}  # and the signs of t less it that make the name true
        self.functions: dict[str, Tree] = {}
        self.comparisons: list[Tree] = []  # the other ones
        if (name := family.parameter.name).lower() in (*family.verdict_names, DEFINED, *self.numbers):
            raise InputError(f"In a statement, {name} would be both the parameter and a result. Rename the parameter.")
        self.cased = (*self.cased, name)
        super().__init__(text)
        for kind, used, known in (
            ("verdict", self.verdicts - self.thresholds.keys(), (*family.verdict_names, DEFINED)),
            ("number", {w for tree in self.comparisons for w in words(tree)} - self.functions.keys(), self.numbers),
        ):
            if strays := sorted(used - {*known}):
                error = InputError(f"{quote(strays[0])} is not a {kind} here; the {kind}s are: {', '.join(known)}")
                raise self._complaint(error)

    @property
    def numbers(self) -> tuple[str, ...]:
        return (*self.family.value_names, *_COUNTS[self.family.kind])

    def prepared(self, tree: Tree) -> Tree:
        parameter = self.family.parameter
        if isinstance(tree, Operation) and tree.operator in RELATIONS:
            for side, (own, other) in ((1, tree.operands), (-1, tree.operands[::-1])):
                if isinstance(own, str) and own == parameter.name and {*words(other)} <= {*INVERSES}:
                    name = f"#{len(self.thresholds)}"
                    self.thresholds[name] = parameter.value(other), {side * s for s in RELATIONS[tree.operator]}
                    return name
        if mentions(tree, parameter.name) and (not isinstance(tree, Operation) or tree.operator in TRIGONOMETRIC):
            with suppress(NoValue):  # a function that the entries cannot express is refused now
                self.family.family.reader(Place(self.family.line, Root(0)), 0).value(tree)
            self.functions[name := f"#{parameter.name}{len(self.functions)}"] = tree
            return name
        if isinstance(tree, Operation) and tree.operator != "tie":  # which would take a comparison's name for a verdict
            tree = Operation(tree.operator, tuple(map(self.prepared, tree.operands)))
            self.comparisons += [tree] if tree.operator in RELATIONS else []
        return tree

    def _on_place(self, step: Proved, given: dict[str, Standing], chart: int, place: Place) -> str | None:
        """Replay a step on a part of its own place. Where there is no dictionary, nothing about one is true."""
        reader, proof = self.family.family.reader(place, chart), None
        try:
            proof = self.family.replayed(place, chart, Node(step.evidence, "evidence"))
        except Undefined:
            for tree in self.comparisons:
                (alone := copy(self)).tree = tree
                if {*words(tree)} <= self.functions.keys() and alone.decide(_Here(self, given, reader)) is None:
                    return None
        except Undecided:
            return None
        return _label(self.decide(_Here(self, given, reader, proof)), step)

    def _on_step(self, step: Proved, given: dict[str, Standing]) -> Iterator[tuple[Span, str | None]]:
        family, chart, undefined = self.family, step.span.high.chart, step.evidence is None
        given = given | {name: _STANDINGS[label] for name, label in step.labels.items() if label in _STANDINGS}
        given[DEFINED] = _FALSE if undefined else _TRUE
        truth = self.decide(_Here(self, given))
        if truth is not None or not (self.comparisons or ("tie" in self.names and not undefined)):
            yield step.span, _label(truth, step)
            return
        points = {step.span.low}
        if not step.span.single:
            points = set()
            for low, high, label in cover(
                family.line, *family.ends(step.span), partial(self._on_place, step, given, chart)
            ):
                span = Span(family.parameter.point(chart, low), family.parameter.point(chart, high))
                points |= {*span} - {*step.span}
                yield span, label
        for span in (Span(point, point) for point in points):
            yield span, self._on_place(step, given, chart, Place(family.line, family.ends(span)[1]))

    def _on_region(self, region: Span) -> list[tuple[Span, str | None]]:
        """No threshold lies within the region, so each comparison with one has a single truth there."""
        given = {}
        for name, (point, wanted) in self.thresholds.items():
            side = 0 if region == Span(point, point) else 1 if point <= region.low else -1
            given[name] = _TRUE if side in wanted else _FALSE
        if (truth := self.decide(_Here(self, given))) is not None:
            return [(region, "true" if truth else "false")]
        steps = [p for p in self.family.proved if p.span.low <= region.high and region.low <= p.span.high]
        found: list[tuple[Span, str]] = []
        for of_values in (False, True):  # steps that give only formulas are seldom needed
            for step in steps:
                if of_values == (bool(step.labels) and step.labels.keys() <= {*self.family.value_names}):
                    found += [(span, label) for span, label in self._on_step(step, given) if label]
            parts = [part for part in labelled_spans(region.low, region.high, found) if region.holds(part[0])]
            if all(label for _, label in parts):
                break
        return parts

    def everywhere(self) -> Answer:
        """The counterexample is a fraction or lies in an interval, if one does."""
        marks = (point for point, _ in self.thresholds.values())
        parts = [
            part for region in spans(self.family.first, self.family.last, marks) for part in self._on_region(region)
        ]
        for wanted in ("false", UNDEFINED):
            if found := [span for span, label in parts if label == wanted]:
                plain = (span for span in found if not span.single or (span.low.u and span.low.u.rational is not None))
                return Answer(False, next(plain, found[0]), wanted == UNDEFINED)
        return Answer(True if all(label for _, label in parts) else None)


def _label(truth: bool | None, step: Proved) -> str | None:
    if truth is None:
        tick()  # what is unknown for want of time must not count as false
        return UNDEFINED if step.evidence is None else None
    return "true" if truth else "false"


@dataclass(frozen=True)
class ForAll:
    """The text of a statement, which is read once the family is known."""

    text: str

    def about(self, family: Family) -> Bound:
        return Bound(self.text, family)
