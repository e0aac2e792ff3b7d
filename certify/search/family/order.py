"""The covering of a range by steps: the verdicts first, and then the formulas.

Evidence is found at a sample, and replayed on an interval that shrinks to the nearest change of any sign that the
rules ask for. The ends become points with evidence of their own, and the same is done with what is left on either side.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise

from certify.exact.errors import Rejected, Undecided
from certify.exact.tiers import EXACT
from certify.kernel.family.diagram import Span, labelled_spans
from certify.kernel.family.dictionary import Undefined
from certify.kernel.family.functions import Function
from certify.kernel.family.parameter import Point
from certify.kernel.family.places import Place
from certify.kernel.family.proof import UNDEFINED, Family
from certify.kernel.family.roots import Root
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.logic.family.marks import marks
from certify.logic.family.shrinking import Shrinking, cover
from certify.notation.family.formulas import formulas
from certify.notation.family.points import MOST_DEGREE, point_json
from certify.runtime import progress
from certify.search.family.evidence import for_partition
from certify.search.family.hurry import Hurried, Hurry

MOST_COST = 4096
CHEAP = ("coherence", "subspace_coherence")
GROUPS = (*((name,) for name in CHEAP), ("inradius", "omp_ratio", "dual_coherence"), ("bp_ratio",))


def _follow_branch(proof: Proof, name: str, place: Place) -> None:
    """Where it is cheap, end the interval at a value's next change of branch, as that one may have a short formula."""
    with suppress(Undecided, ZeroDivisionError):
        x, line = proof.value(name).lower.at(EXACT), place.line
        if isinstance(place, Shrinking) and isinstance(x, Function):
            branch = line.spot(place.sample).branch(x.term)
            if name in CHEAP or line.cost(branch) <= MOST_COST:
                (x - Function(place, branch)).sign()


@dataclass
class FamilySearch:
    """Offer steps to `family` until its range is covered. `values` get formulas, and `compared` exact evidence."""

    family: Family
    verdicts: Collection[str]
    values: Collection[str] = ()
    compared: Collection[str] = ()
    ties: bool = False  # whether to settle if each failure is a tie

    @property
    def _marks(self) -> list[Point]:
        return marks(self.family.parameter, self.family.first, self.family.last)

    def _proposed(self, chart: int, u: Root, names: Collection[str]) -> list[JSON] | None:
        try:
            with progress.silent():
                proof = self.family.begun(Place(self.family.line, u), chart)
                if isinstance(proof, Partition):
                    return for_partition(proof, {*names, "bp_ratio"} if self.ties and "bp" in names else names)
                from certify.search.family.level import for_level  # which loads the rules of `sparsity`

                return for_level(proof, names, self.ties)
        except Undefined:
            return None

    def _replayed(self, place: Place, chart: int, names: Collection[str]) -> Proof | None:
        """The sample's evidence on the place, less any steps that are past the limits. None if it has no dictionary."""
        evidence = self._proposed(chart, place.sample, names)
        while True:
            try:
                return self.family.replayed(place, chart, Node(evidence, "evidence"))
            except Undefined:
                return None
            except (Undecided, Rejected):
                if not evidence:
                    raise
                evidence = evidence[:-1]

    def _verdicts_on(self, chart: int, place: Place) -> JSON | None:
        with suppress(Undecided, Rejected):
            if (proof := self._replayed(place, chart, {*self.verdicts, *self.compared})) is None:
                return {"verdicts": {}, "values": {}, "evidence": None}
            for name in self.compared:
                _ = proof.value(name).exact  # the interval ends where the two bounds part
            found = {name: proof.standing(name).verdict for name in self.verdicts}
            decided = {name: verdict for name, verdict in found.items() if verdict != "undecided"}
            return {"verdicts": decided, "values": {}, "evidence": proof.evidence}
        return None

    def _formulas_on(self, near: Mapping[str, Sequence[str]], own: bool, chart: int, place: Place) -> JSON | None:
        """For each value that `near` names, its texts are tried first, and then with `own` those found here."""
        found = {}
        with suppress(Undecided, Rejected):
            if (proof := self._replayed(place, chart, near)) is None:
                return None
            for name, texts in near.items():
                for text in chain(texts, formulas(self.family, proof.value(name), place, chart) if own else ()):
                    with suppress(Undecided):
                        if self.family.has_formula(proof, place, chart, name, text):
                            found[name] = text
                            break
                else:
                    _follow_branch(proof, name, place)
            return {"verdicts": {}, "values": found, "evidence": proof.evidence} if found else None
        return None

    def _offer(self, span: Span, found: JSON | None) -> None:
        if found is None:
            return
        low, high = map(point_json, span)
        where = {"rule": "at", "point": low} if span.single else {"rule": "between", "from": low, "to": high}
        with suppress(Rejected, Undecided):  # the place then stays undecided
            self.family.accept(where | found)

    def _intervals(
        self, work: Callable[[int, Place], JSON | None], gaps: Iterable[Span] | None = None, hurry: Hurry | None = None
    ) -> Iterator[Span]:
        """Cover the range, or these gaps in it. Offer each interval's step, and hand on the interval."""
        family, kind = self.family, Shrinking if hurry is None else partial(Hurried, hurry)
        for gap in map(Span._make, pairwise(self._marks)) if gaps is None else gaps:
            chart = gap.high.chart
            for low, high, found in cover(family.line, *family.ends(gap), partial(work, chart), kind):
                span = Span(family.parameter.point(chart, low), family.parameter.point(chart, high))
                progress.report(f"{family.parameter.name} near {span.low.ball(64).str(4, radius=False)}")
                self._offer(span, found)
                yield span

    def _place(self, point: Point) -> Place:
        return Place(self.family.line, self.family.ends(Span(point, point))[1])

    def _decide_at(self, point: Point) -> None:
        self._offer(Span(point, point), self._verdicts_on(point.chart, self._place(point)))

    def _open(self) -> list[Span]:
        """The points and intervals on which a verdict is missing, each within one chart."""
        complete = [(p.span, "done") for p in self.family.proved if p.labels.keys() >= {*self.verdicts}]
        parts = (part for a, b in pairwise(self._marks) for part in labelled_spans(a, b, complete))
        return [*dict.fromkeys(span for span, label in parts if label is None)]

    def decide(self) -> None:
        """The verdicts. Exact work that is slow is put off until balls have narrowed all the gaps that it leaves."""
        hurry, tried = Hurry(), set[Point]()
        for span in chain(self._intervals(self._verdicts_on, hurry=hurry), [self._marks]):
            for point in (point for point in span if point not in tried):
                tried.add(point)
                if len(self._marks) == 1:
                    self._decide_at(point)
                else:
                    hurry.attempt(point, partial(self._decide_at, point))
        if hurry.put_off:
            for span in self._intervals(self._verdicts_on, [gap for gap in self._open() if not gap.single]):
                for point in {*span} - tried:
                    tried.add(point)
                    self._decide_at(point)
            for gap in self._open():
                if gap.single and gap.low in hurry.put_off:
                    self._decide_at(gap.low)

    def _formulas_at(self, names: Collection[str], point: Point, own: bool) -> None:
        """Carry the neighbours' formulas over to a point. With `own`, what is left gets a closed form."""
        touching = [p for p in self.family.proved if point in p.span]
        near = {
            name: [p.labels[name] for p in touching if p.labels.get(name, UNDEFINED) != UNDEFINED]
            for name in names
            if not any(p.span.single and name in p.labels for p in touching)
        }
        if near := {name: texts for name, texts in near.items() if texts or own}:
            self._offer(Span(point, point), self._formulas_on(near, own, point.chart, self._place(point)))

    def describe(self) -> None:
        """The formulas, group by group, so that the cuts of a cheap value do not repeat the work for a dear one."""
        for group in GROUPS:
            if names := [name for name in group if name in self.values]:
                points = {*self._marks}
                for span in self._intervals(partial(self._formulas_on, dict.fromkeys(names, ()), True)):
                    points |= {*span}
                    for point in span:
                        self._formulas_at(names, point, own=False)
                for point in sorted(points):
                    self._formulas_at(names, point, own=self._place(point).sample.polynomial.degree() <= MOST_DEGREE)
