"""The words for the radii of verdicts, in a report, a proposition and a worked example."""

from __future__ import annotations

from collections.abc import Iterator

from certify.exact.entries import as_fraction
from certify.kernel.claims import INFINITY
from certify.notation.formula import Math, math
from certify.notation.tex import written
from certify.report.common import Report
from certify.report.terms import SUFFICIENT, TITLES
from certify.report.typeset.document import Block, Heading, Items, Line, Matrix, Tabular, Together, header, line, say
from certify.results.radius import Radius

MOST_ENTRIES = 120  # of a dictionary that a worked example prints


def _definition(report: Report) -> Block:
    question = report.proof.question
    kept = "the rank of each class" if "labels" in question else "the rank of the inliers" * ("inliers" in question)
    return say(
        "The radius of a verdict is how far each entry of @ may move@ before the verdict changes.",
        "the Gram matrix" if report.proof.dictionary.is_gram else "the data as read",
        f", keeping {kept}," if kept else "",
    )


def _bound(text: str) -> Math:
    return Math(r"\infty", text) if text == INFINITY else written(text)


def _remark(report: Report, name: str, radius: Radius) -> str:
    if radius.upper == INFINITY:
        rank = report.claims.get("rank")
        if name == "theorem14" and rank and rank < len(report.proof.question["inliers"]):
            return "dependent inliers never meet it"
        return "no dictionary with the other verdict was found"
    return "arbitrarily small moves break the tie" if as_fraction(radius.upper) == 0 else ""


def findings(report: Report) -> Iterator[Block]:
    if not report.radii:
        return
    rows: list[list[Line]] = [
        [[name], [report.word(name)], [_bound(radius.lower)], [_bound(radius.upper)], [_remark(report, name, radius)]]
        for name, radius in report.radii.items()
    ]
    yield Together(
        [_definition(report), Together([Tabular(header("", "verdict", "at least", "at most", ""), rows)], 2)]
    )


def _enclosure(radius: Radius) -> Line:
    if radius.upper == INFINITY:
        return line("at least $@$", written(radius.lower))
    if as_fraction(radius.upper) == 0:
        return line("$0$")
    return line("at least $@$ and at most $@$", written(radius.lower), written(radius.upper))


def statement(report: Report) -> Iterator[Block]:
    if not report.radii:
        return
    yield _definition(report)
    yield Items(
        [
            line("The verdict on @ has a radius of @.", TITLES.get(name, name), _enclosure(radius))
            for name, radius in report.radii.items()
        ]
    )


def _from_below(radius: Radius) -> Block:
    if as_fraction(radius.lower) == 0:
        return say("It is not proved to survive any move, so the lower bound is $0$.")
    return say(
        "A move of at most $@$ in each entry changes the two sides of the condition by too little to exchange them, so "
        "the radius is at least that.",
        written(radius.lower),
    )


def _from_above(name: str, verdict: str | None, radius: Radius, is_gram: bool) -> Iterator[Block]:
    if radius.upper != INFINITY and as_fraction(radius.upper) == 0:
        coherence = "Adding a little to the diagonal of the Gram matrix lowers the coherence"
        outliers = "Making the outliers' parts in the subspace a little smaller lowers the left side alone"
        yield say("The two sides are equal. @, so the radius is $0$.", coherence if name == "theorem14" else outliers)
    if radius.flip is None or radius.distance is None:
        yield say("No dictionary with the other verdict was found.")
        return
    words = ("is not met", "is met") if name in SUFFICIENT else ("fails", "holds")
    shown = len(radius.flip) * len(radius.flip[0]) <= MOST_ENTRIES
    yield say(
        "The condition @ for @, none of whose entries is more than $@$ from the data's.",
        words[0] if verdict == "holds" else words[1],
        f"the {'Gram matrix' if is_gram else 'dictionary'} below" if shown else "a dictionary in the certificate",
        written(radius.distance),
    )
    if shown:
        yield Matrix(math("G'" if is_gram else r"\Pi'"), [list(map(written, row)) for row in radius.flip])


def working(report: Report) -> Iterator[Block]:
    if not report.radii:
        return
    yield Heading("How far the entries may move")
    yield _definition(report)
    for name, radius in report.radii.items():
        yield say("The verdict on @ is: @.", TITLES.get(name, name), report.word(name))
        yield _from_below(radius)
        yield from _from_above(name, report.verdict(name), radius, report.proof.dictionary.is_gram)
