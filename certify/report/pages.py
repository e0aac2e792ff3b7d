"""The pages of a result: its report and a worked example. Each command words their parts once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from certify.report import radius, subject, tolerance
from certify.report.common import Report, in_time, remarks, value_table
from certify.report.typeset.document import Block, Heading, Tabular, Together, say

SECONDS = 10  # for the numbers of one page


class Wording(Protocol):
    """What a command's module provides."""

    def findings(self, report: Report) -> Iterable[Block]:
        """The report, up to its notes."""

    def conclusions(self, report: Report) -> Iterable[str]:
        """The clauses that end the report. `subject.conclusion` makes each a sentence."""

    def given(self, report: Report) -> Iterable[Block]:
        """The notation and the question, to follow the dictionary."""

    def statement(self, report: Report) -> Iterable[Block]:
        """What is proved and nothing else, to follow `given`."""

    def working(self, report: Report) -> Iterable[Block]:
        """The steps of a worked example, to follow the Gram matrix."""


def wording(report: Report) -> Wording:
    """Each module loads its command's part of the kernel, so only the one that is needed is imported."""
    lasso = {"lambda", "steps"} & report.proof.question.keys()
    match report.proof.command:
        case "check" if "noise" in report.proof.question:
            from certify.report import noise_gain

            return noise_gain
        case "pursue" if lasso:
            from certify.report import lasso as stopped

            return stopped
        case "cluster" if lasso:
            from certify.report import lasso_cluster

            return lasso_cluster
        case "sparsity":
            from certify.report import sparsity

            return sparsity
        case "cluster":
            from certify.report import cluster

            return cluster
        case "pursue":
            from certify.report import pursue

            return pursue
        case "check" | "geometry":
            from certify.report import partition

            return partition
    raise KeyError(report.proof.command)


def _ending(report: Report) -> list[Block]:
    if report.conjecture:
        from certify.report import conjecture

        return [*_ending(replace(report, conjecture=None)), *conjecture.findings(report)]
    question, own = report.proof.question, wording(report)
    if report.claims.get("verdicts") and len(question.get("inliers", ())) == report.proof.dictionary.count:
        return [remarks(report.notes), remarks([subject.NO_OUTLIER])]
    if not (clauses := "; ".join(own.conclusions(report))):
        return [remarks(report.notes)]
    repeated = report.nearby and tolerance.scope(report, report.nearby)  # the conclusion says it
    return [remarks(note for note in report.notes if note != repeated), say("@", subject.conclusion(report, clauses))]


def findings(report: Report) -> list[Block]:
    """The report for the terminal."""
    return [*wording(report).findings(report), *radius.findings(report), *_ending(report)]


def display(report: Report) -> list[Block]:
    """The report for a notebook, which has no shorter one to fall back on."""
    return [*in_time(wording(report).findings(report), SECONDS), *radius.findings(report), *_ending(report)]


def summary(report: Report) -> list[Block]:
    """The claims alone, which take no time to write."""
    claims = report.claims
    rows = [(name, report.word(name)) for name in claims.get("verdicts", ())]
    rows += [(f"level({name})", str(level)) for name, level in claims.get("levels", {}).items() if level is not None]
    rows += [(name, str(claims[name])) for name in ("rank", "dual_points", "spark") if claims.get(name)]
    table = Together([Tabular([], [[[name], [word]] for name, word in rows])], indent=2)
    short = "There was no time for the full report. --json and -o give all that is proved."
    heading = say("@.", subject.heading(report))
    return [heading, Together([table, value_table(report, report.values)]), remarks([*report.notes, short])]


def _worked(report: Report) -> Iterator[Block]:
    from certify.report.worked.atoms import gram_matrix, unit_atoms

    yield Heading("The dictionary")
    if report.nearby:
        yield say("The example is worked for the centre of the tolerance. Verdicts and enclosures are for all of it.")
    yield from subject.dictionary(centre := replace(report, nearby=None))
    yield from wording(report).given(centre)
    yield from unit_atoms(report.proof.dictionary)
    yield Heading("The Gram matrix")
    yield from gram_matrix(report.proof.dictionary)
    yield from wording(report).working(report)
    yield from radius.working(report)


def explanation(report: Report) -> list[Block]:
    """The example worked through, as on a blackboard."""
    return [*in_time(_worked(report), SECONDS), *_ending(report)]


def introduced(lead: str, report: Report, shown: str | None) -> str | None:
    """A result's Markdown, after a text on where it came from and after its dictionary."""
    from certify.report.typeset import markdown

    blocks = [*(say("@", " ".join(part.split())) for part in lead.split("\n\n")), *subject.dictionary(report)]
    return shown and f"{markdown.write(blocks)}\n\n{shown}"
