"""The question `family`. Each step replays the evidence of `check` or `sparsity` on one point or one open interval."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from certify.exact.clock import tick
from certify.exact.errors import InputError, Undecided
from certify.exact.real import Real
from certify.kernel import workers
from certify.kernel.conditions import LADDER
from certify.kernel.family.diagram import Piece, Span, pieces
from certify.kernel.family.dictionary import Parametric, Undefined
from certify.kernel.family.parameter import MOST_CHARTS, START, Point
from certify.kernel.family.places import Interval, Line, Place
from certify.kernel.family.roots import Root
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import PARTITION, Partition
from certify.kernel.proof import Fact, Finding, Proof, Rules

UNDEFINED = "undefined"
# The rules that touch the entries only through the tiers and `linalg`.
OF_CHECK = ("coherence", "basis", "lemma2", "cover", "point", "representations", "disjoint", "bp-duals", "bp-signal")
OF_SPARSITY = ("coherence", "support", "sweep", "bp-sweep", "null-vector")


@dataclass(frozen=True)
class Proved:
    """What one step shows. `labels` has verdicts and formulas. Where there is no dictionary, `reason` says why."""

    span: Span
    labels: dict[str, str]
    evidence: list[JSON] | None
    reason: str = ""


PROVED = Fact[Proved]()


def _check_rules(evidence: Node, allowed: tuple[str, ...]) -> None:
    for step in evidence.items():
        if step["rule"].choice(*allowed) == "support":
            _check_rules(step["evidence"], OF_CHECK)


def _confirm(family: Family, step: Node, span: Span, place: Place) -> list[Finding]:
    """Replay a step's evidence on its place, and confirm what the step says."""
    chart = span.high.chart
    try:
        proof = family.replayed(place, chart, step["evidence"])
    except Undefined as reason:
        if step["evidence"].value is not None or step["verdicts"].keys() or step["values"].keys():
            step.reject(f"there is no dictionary here: {reason}")
        labels = dict.fromkeys((*family.verdict_names, *family.value_names), UNDEFINED)
        return [PROVED.proved(Proved(span, labels, None, str(reason)))]
    labels = {}
    for name in step["verdicts"].keys(*family.verdict_names):
        labels[name] = step["verdicts"][name].choice("holds", "fails")
        if proof.standing(name).verdict != labels[name]:
            step["verdicts"][name].reject("the evidence does not prove this at every point of the place")
    for name in step["values"].keys(*family.value_names):
        labels[name] = text = step["values"][name].text()
        if not (text.isascii() and text.isprintable() and family.has_formula(proof, place, chart, name, text)):
            step["values"][name].reject("the evidence does not prove this formula at every point of the place")
    return [PROVED.proved(Proved(span, labels, proof.evidence))]


def at(family: Family, step: Node) -> list[Finding]:
    """Rule F1 `at`: evidence for one algebraic value of u. Lemma: every sign there is decided exactly."""
    step.keys("rule", "point", "verdicts", "values", "evidence")
    point = family.point(step["point"])
    return _confirm(family, step, Span(point, point), Place(family.line, family.ends(Span(point, point))[1]))


def between(family: Family, step: Node) -> list[Finding]:
    """Rule F2 `between`: evidence for an open interval within one chart.

    Lemma: a rule depends on u only through the signs that it asks for. If each is the same throughout the interval,
    then at every point the rule takes the same course, on the values that the functions have there.
    """
    step.keys("rule", "from", "to", "verdicts", "values", "evidence")
    span = Span(family.point(step["from"]), family.point(step["to"]))
    low, high = family.ends(span)
    if not low < high or family.parameter.point(span.high.chart, low) != span.low:
        step.reject("the ends must be in ascending order, and within one chart")
    try:
        return _confirm(family, step, span, Interval(family.line, low, high))
    except Undecided as error:
        tick()
        step.reject(str(error))


class Family(Proof):
    """The question is {"parameter", "from", "to"}, with "inliers" or with "level"."""

    command = "family"
    rules: ClassVar[Rules] = {"at": at, "between": between}

    def __init__(self, family: Parametric, question: Node) -> None:
        dictionary: Any = family  # it has the texts and the count of a `Dictionary`, but no numbers
        super().__init__(dictionary, question)
        self.family, self.parameter = family, family.parameter
        self.kind = "level" if "level" in question else "inliers"
        question.keys("parameter", "from", "to", self.kind)
        question["parameter"].choice(self.parameter.name)
        self.first, self.last = self._end(question["from"]), self._end(question["to"])
        if self.last < self.first:
            question.reject("the range ends before it begins")
        if self.kind == "level":
            question["level"].integer(1, family.count - 1)
        elif len(question["inliers"].indices(family.count)) == 0:
            question.reject("there are no inliers")
        self.verdict_names = PARTITION if family.normalize else LADDER
        self.value_names = ("coherence",) if self.kind == "level" else Partition.value_names
        self._points: dict[str, Point] = {}

    def _end(self, node: Node) -> Point:
        try:
            point = self.parameter.parsed(node.text() if node.text().isprintable() else "")
        except InputError as error:
            node.reject(str(error))
        if point.unit and not abs(point.ball(64)) < 3 * (MOST_CHARTS - 1) * point.unit:
            node.reject("this angle is past the limit. The family repeats itself, so take a range nearer to 0")
        return point

    @classmethod
    def read(cls, dictionary: Node, question: Node) -> Self:
        kind = "gram" if "gram" in dictionary else "atoms"
        dictionary.keys(kind, "normalize")
        texts = [[entry.text() for entry in row.items()] for row in dictionary[kind].items()]
        try:
            family = Parametric(texts, kind == "gram", dictionary["normalize"].flag(), question["parameter"].text())
        except InputError as error:
            dictionary.reject(str(error))
        return cls(family, question)

    def point(self, node: Node) -> Point:
        node.keys("chart", "u")
        if (key := json.dumps(node.value)) not in self._points:
            self._points[key] = self.parameter.read(node)
        return self._points[key]

    @staticmethod
    def ends(span: Span) -> tuple[Root, Root]:
        """The values of u at the ends of a span, in the chart of its upper end."""
        if span.low.u is None or span.high.u is None:
            raise TypeError("evidence is given only between algebraic values of u")
        return span.low.u if span.low.chart == span.high.chart else START, span.high.u

    def begun(self, place: Place, chart: int) -> Proof:
        """The question of `check` or `sparsity` on a place, with no evidence yet. Raise Undefined if there is none."""
        kind: Callable[[Any, Node], Proof] = Partition
        if self.kind == "level":
            from certify.kernel.sparsity import Sparsity

            kind = Sparsity
        member = self.family.on(place, chart, with_zeros=self.kind == "level")
        return kind(member, Node({self.kind: self.question[self.kind]}, "question"))

    def replayed(self, place: Place, chart: int, evidence: Node) -> Proof:
        proof = self.begun(place, chart)
        if evidence.value is None:
            evidence.reject("there is a dictionary here")
        _check_rules(evidence, OF_SPARSITY if self.kind == "level" else OF_CHECK)
        with workers.using(map):  # functions cannot be sent to a worker
            for step in evidence.items():
                tick()
                proof.accept(step.value, evidence.place)
        return proof

    def has_formula(self, proof: Proof, place: Place, chart: int, name: str, text: str) -> bool:
        """Whether a text in the parameter is defined on the place, and equal to both bounds on a value."""
        try:
            formula = Real.of(self.family.reader(place, chart).numbers([text])[0])
        except InputError:
            return False
        value = proof.value(name)
        return all(bound is not None and bound.compare(formula) == 0 for bound in {value.lower, value.upper})

    @property
    def line(self) -> Line:
        return self.family.line

    @property
    def proved(self) -> list[Proved]:
        return PROVED.among(self.findings)

    def pieces(self, name: str) -> list[Piece]:
        """The maximal pieces of the range, for a verdict or a value."""
        return pieces(self.first, self.last, [(p.span, p.labels[name]) for p in self.proved if name in p.labels])
