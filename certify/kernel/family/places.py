"""A place is one value of u or an open interval of them. A sign on a place is the sign at each of its points."""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq

from certify.exact import field
from certify.exact.errors import Undecided
from certify.kernel.family.probes import Probe, Spot
from certify.kernel.family.ring import Ring
from certify.kernel.family.roots import Root, between
from certify.kernel.family.terms import Term, Terms

MOST_CELLS = 32  # in doubt at once; with more, halving them does not pay
CHEAP = 256  # a cost of exact cuts that is not worth one halving; it doubles with each
HALVINGS, FURTHER = 12, 40  # before exact cuts are sought; and more, if those are dear or out of reach


class Cell(NamedTuple):
    """The closed interval from index·2^power to (index + 1)·2^power."""

    index_: int
    power: int

    @property
    def ends(self) -> tuple[fmpq, fmpq]:
        width = fmpq(2) ** self.power
        return self.index_ * width, (self.index_ + 1) * width

    @property
    def finest(self) -> bool:
        """Whether halving has gone far enough: to about the last digit of a double."""
        return self.index_.bit_length() > 52 or self.power < -256

    @property
    def halves(self) -> list[Cell]:
        return [Cell(2 * self.index_ + k, self.power - 1) for k in (0, 1)]


class Line(Terms):
    """The terms, with what is known of them at each point and on each cell."""

    def __init__(self, ring: Ring) -> None:
        super().__init__(ring)
        self.spot = cache(lambda u: Spot(self, u))
        self.probe = cache(self._probe)

    def _probe(self, cell: Cell) -> Probe:
        with ctx.workprec(bits := 192 + cell.index_.bit_length() // 64 * 64):
            return Probe(self, arb((2 * cell.index_ + 1, cell.power - 1), (1, cell.power - 1)), bits, wide=True)


class Place:
    """The single value `sample`. The terms that a place is asked about must be defined on all of it."""

    def __init__(self, line: Line, sample: Root) -> None:
        self.line, self.sample = line, sample
        self.square_roots: dict[Term, Term] = {}  # those that are known as quotients here

    def sign(self, term: Term) -> int:
        """−1, 0 or 1, or raise Undecided."""
        return self.line.spot(self.sample).sign(term) if (x := term.rational) is None else field.sign(x)

    def ball(self, term: Term) -> arb:
        """An enclosure at about the current precision."""
        return +self.line.spot(self.sample).probe(ctx.prec + 64).look(term)[1]


class Interval(Place):
    """The open interval from `low` to `high`, which holds the sample."""

    def __init__(self, line: Line, low: Root, high: Root) -> None:
        super().__init__(line, between(low, high))
        self.low, self.high = low, high
        self._signs: dict[Term, int] = {}

    def ball(self, term: Term) -> arb:
        """The whole line, so that the rules decide everything in the exact tier."""
        return arb("nan")

    def cut(self, point: Root) -> None:
        """A sign is not proved to stay the same past this point."""
        raise Undecided(f"a sign may change within the interval, near u = {point.ball(64).str(8, radius=False)}")

    def blocked(self, low: Root, high: Root) -> None:
        """Nothing is known of a sign from `low` to `high`."""
        raise Undecided(f"a sign is past the limits, near u = {low.ball(64).str(8, radius=False)}")

    def sign(self, term: Term) -> int:
        if term not in self._signs:
            side = super().sign(term)
            if term.rational is None and not self._follows(term, side):
                self._confirm(self.line.polynomial(term.quotient.top) if term.quotient else term)
            self._signs[term] = side
        return self._signs[term]

    def _follows(self, term: Term, side: int) -> bool:
        """Whether the operands' signs show that the term's is constant."""
        if term.operator == "max":
            return any(self._signs.get(operand) == 1 for operand in term.operands)
        return term.operator in ("*", "/", "sqrt") and side != 0 and all(map(self.sign, term.operands))

    def _meets(self, cell: Cell) -> bool:
        low, high = cell.ends
        return bool(low < self.high.bounds()[1] and self.low.bounds()[0] < high)

    def _first_cells(self) -> list[Cell]:
        low, high = self.low.bounds()[0], self.high.bounds()[1]
        width = high - low
        power = width.p.bit_length() - width.q.bit_length() + 1
        first, last = (int((end / fmpq(2) ** power).floor()) for end in (low, high))
        return [Cell(index, power) for index in range(first, last + 1)]

    def _doubts(self, cells: list[tuple[Cell, Term]], halvings: int, cheap: int) -> list[tuple[Cell, Term]]:
        """Cells that hold every zero of a term, each with what is left of the term there, nearest the sample first."""
        found = []
        for done in range(halvings + 1):
            seen = [(cell, *self.line.probe(cell).look(term)) for cell, term in cells if self._meets(cell)]
            doubtful, cells = [(cell, term) for cell, term, ball in seen if not (ball > 0 or ball < 0)], []
            for cell, term in doubtful:
                last = done == halvings or len(doubtful) > MOST_CELLS
                if last or cell.finest or self.line.cost(term) <= cheap << done:
                    found.append((cell, term))
                else:
                    cells += [(half, term) for half in cell.halves]
        return sorted(found, key=lambda pair: abs(pair[0].ends[0] - self.sample.bounds()[0]))

    def _beside_gap(self, cell: Cell) -> bool:
        """Whether the interval ends near the cell at a long fraction, as it does short of a root that is dear."""
        low, high = cell.ends
        ends = (end.rational for end in (self.low, self.high) if end.rational is not None)
        return any(x.q > 2**HALVINGS and abs(x - low) <= MOST_CELLS * (high - low) for x in ends)

    def exact_cuts(self, cell: Cell, term: Term) -> list[Root]:
        return [point for branch in self.line.branches(term) for point in self.line.cuts(branch, *cell.ends)]

    def _cuts(self, cell: Cell, term: Term) -> list[Root]:
        """The points of the cell at which the term may begin or cease to be zero."""
        if not self._meets(cell) or (self._beside_gap(cell) and not self._doubts([(cell, term)], FURTHER, 0)):
            return []
        try:
            return [point for point in self.exact_cuts(cell, term) if self.low < point < self.high]
        except Undecided:
            for small, _ in self._doubts([(cell, term)], FURTHER, 0):
                if self._meets(small):
                    self.blocked(*map(Root, small.ends))
            return []

    def _confirm(self, term: Term) -> None:
        """Lemma: a continuous function that near some point is either 0 or not small, is 0 either everywhere or
        nowhere near it. So the boundary of the term's zeros lies among the cuts, and between cuts its sign is constant.
        """
        cuts, side = {self.sample}, super().sign(term)
        for cell, part in self._doubts([(cell, term) for cell in self._first_cells()], HALVINGS, CHEAP):
            for point in self._cuts(cell, part):
                cuts.add(point)
                if side != 0 and self.low < point < self.high and self.line.spot(point).evident_sign(part) != side:
                    self.cut(point)
        if side == 0:
            for a, b in pairwise(sorted({self.low, self.high, *cuts})):
                if self.low <= a and b <= self.high and self.line.spot(between(a, b)).sign(term) != 0:
                    self.cut(a if self.sample <= a else b)
