"""Sets of values of the parameter, in words and formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from certify.kernel.family.diagram import Piece
from certify.kernel.family.parameter import Point
from certify.kernel.family.proof import UNDEFINED, Family
from certify.kernel.node import JSON
from certify.logic.family.statement import Answer
from certify.notation.family.points import figures
from certify.notation.formula import Math, math
from certify.notation.tex import figures as typeset_figures
from certify.notation.tex import written
from certify.report.common import Report
from certify.report.terms import SUFFICIENT
from certify.report.typeset.document import Line, line

LONGEST_END = 48  # characters of a closed form within a sentence
LONGEST_POLYNOMIAL = 105


@dataclass(frozen=True)
class FamilyReport(Report):
    """`margins` works out the curves of the picture: for each verdict, the values of t and the margins there."""

    proof: Family
    statement: str | None = None  # that is required
    answer: Answer | None = None
    counterexample: JSON | None = None
    margins: Callable[[], dict[str, Any]] = dict


def joined(lines: list[Line], word: str) -> Line:
    return [part for k, each in enumerate(lines) for part in ([word, *each] if k else each)]


def described(symbol: Math, claim: JSON, digits: int = 12) -> Line:
    """One value of the parameter: its closed form and digits, or its digits and polynomial."""
    shared = (text for n in range(digits, 3, -1) if not (text := figures(claim, n)).startswith("["))
    number = typeset_figures(next(shared, figures(claim, digits)))
    relation = r"\in" if number.plain.startswith("[") else "="
    if claim["exact"] is not None:
        form = written(claim["exact"])
        return (
            line("$@ = @$", symbol, form)
            if form.plain == number.plain
            else line(f"$@ = @ {relation} @$", symbol, form, number)
        )
    said = line(f"$@ {relation} @$", symbol, number)
    if "polynomial" not in claim:
        return said
    subject = line("where $@$ is", written(claim["variable"])) if "(" in claim["variable"] else line("which is")
    if len(claim["polynomial"]) > LONGEST_POLYNOMIAL:
        degree = max(int(power.split()[0]) for power in [*claim["polynomial"].split("x**")[1:], "1"])
        return line("@, @ a root of a polynomial of degree @ that --json gives", said, subject, degree)
    return line("@, @ a root of $@$", said, subject, written(claim["polynomial"]))


class Wording:
    """An end without a short closed form is called t_1, t_2 and so on, in ascending order."""

    def __init__(self, report: FamilyReport) -> None:
        self.family = family = report.proof
        self.t = written(family.parameter.name)
        self.pieces: dict[str, list[Piece]] = {}
        self.ends: dict[Point, JSON] = {}
        for name, claims in (report.claims["verdicts"] | report.claims["values"]).items():
            self.pieces[name] = family.pieces(name)
            for piece, claim in zip(self.pieces[name], claims, strict=True):
                self.ends |= {piece.low: claim["from"], piece.high: claim["to"]}
        long = [p for p, claim in self.ends.items() if claim["exact"] is None or len(claim["exact"]) > LONGEST_END]
        inner = sorted(point for point in long if point not in (family.first, family.last))
        self.named = {point: math("{@}_{@}", self.t, k) for k, point in enumerate(inner, 1)}
        self.range = math(r"@ \le @ \le @", self.end(family.first), self.t, self.end(family.last))

    def end(self, point: Point) -> Math:
        if point in (self.family.first, self.family.last):
            return written(self.family.question["from" if point == self.family.first else "to"])
        return self.named[point] if point in self.named else written(self.ends[point]["exact"])

    def condition(self, piece: Piece) -> Math:
        """An end of the range goes without saying."""
        low, high, (first, last), _ = piece
        below, above = (r"\le" if included else "<" for included in (first, last))
        if low == high:
            return math("@ = @", self.t, self.end(low))
        from_start, to_end = first and low == self.family.first, last and high == self.family.last
        if from_start and not to_end:
            return math(f"@ {above} @", self.t, self.end(high))
        if to_end and not from_start:
            return math(r"@ \ge @" if first else "@ > @", self.t, self.end(low))
        return math(f"@ {below} @ {above} @", self.end(low), self.t, self.end(high))

    def where(self, name: str, label: str | None) -> Line:
        return joined([[self.condition(piece)] for piece in self.pieces[name] if piece.label == label], " or ")

    def verdict(self, name: str, gaps: bool = True) -> Line:
        """To follow the name of a condition. Without `gaps`, only what is proved is said."""
        labels = {piece.label for piece in self.pieces[name]}
        fails = "is not met" if name in SUFFICIENT else "fails"
        if labels == {"holds"}:
            return line("holds for every $@$ in the range", self.t)
        if labels <= {"fails", UNDEFINED}:
            return line("@ for no $@$ in the range", "is met" if name in SUFFICIENT else "holds", self.t)
        if None not in labels:
            return line("holds if and only if @", self.where(name, "holds"))
        words = {"holds": "holds", "fails": fails} | ({None: "is undecided"} if gaps else {})
        return joined([line("@ if @", word, self.where(name, k)) for k, word in words.items() if k in labels], "; ")

    def thresholds(self, digits: int = 12) -> Iterator[Line]:
        for point, symbol in self.named.items():
            yield described(symbol, self.ends[point], digits)
