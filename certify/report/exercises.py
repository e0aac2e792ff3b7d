"""A sheet of exercises, and their answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from certify.exact.grammar import Tree
from certify.kernel.node import JSON
from certify.notation.formula import Math
from certify.notation.tex import index_set, value
from certify.report import conjecture, subject
from certify.report.common import Report
from certify.report.typeset.document import Block, Code, Heading, Items, Line, line, say

SOURCE = "The notation is that of You and Vidal, Geometric Conditions for Subspace-Sparse Recovery (ICML 2015)."
MEANINGS = {
    "inradius": "the inradius",
    "coherence": "the coherence",
    "subspace_coherence": "the outliers' coherence with the subspace",
    "dual_coherence": "the outliers' coherence with the dual points",
    "direction_coherence": "the outliers' coherence with the dual directions",
    "dual_points": "the number of dual points",
    "spark": "the spark",
}


def _given(report: Report) -> Iterator[Block]:
    question = report.proof.question
    yield from subject.dictionary(report)
    if "inliers" in question:
        yield subject.split(0, question["inliers"], report.proof.dictionary.count)
    for label in dict.fromkeys(question.get("labels", ())):
        members = [j for j, own in enumerate(question["labels"]) if own == label]
        yield say(r"Class @ has the atoms with $j \in @$.", label, index_set(members))
    if "labels" in question:
        yield say("Leave out each point in turn, and give the least inradius and the largest coherence of any class.")
    if "level" in question:
        yield say("Consider all the supports of $M = @$ atoms.", question["level"])
    for part in ("noise", "lambda"):
        if question.get(part):
            yield say("The @ is @.", part, Code(question[part]))


def _task(report: Report, name: str, number: Tree | None) -> Line:
    """The name is that of the answer's column."""
    if number is None:
        return line("@: does @ hold?", Code(name), conjecture.subject(name))
    if name.startswith("level("):
        condition = conjecture.subject(name.removeprefix("level(").removesuffix(")"))
        return line(
            "@: find the largest $M$ such that @ holds for all supports of up to $M$ atoms.", Code(name), condition
        )
    symbol = conjecture.symbol(report, number)
    if name in MEANINGS:
        return line("@: find @.", Code(name), MEANINGS[name])
    return line("@: find $@$.", Code(name), Math(symbol.tex, "its value"))


def exercise(number: int, report: Report, answers: JSON, numbers: Mapping[str, Tree]) -> list[Block]:
    tasks = [_task(report, name, numbers.get(name)) for name in answers]
    return [Heading(f"Exercise {number}"), *_given(report), Items(tasks)]


def solution(number: int, answers: JSON) -> list[Block]:
    lines = [
        line("@: @", Code(name), answer if isinstance(answer, str) else [value(answer)])
        for name, answer in answers.items()
    ]
    return [Heading(f"Solution {number}", major=True), Items(lines)]
