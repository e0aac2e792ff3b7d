"""What `sparsity` proves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.sparsity import Sparsity
from certify.notation.formula import Math, math
from certify.notation.tex import index_set
from certify.report.common import Report, heading
from certify.report.sparsity import TITLES, level_range
from certify.report.typeset import setting
from certify.report.typeset.document import Block, Heading, Line, Paragraph, Table, header, line, say
from certify.results.failures import failures

_CONDITIONS = {
    "theorem14": r"$\mu(\Pi) < 1/(2M-1)$",
    "babel": r"$\mu_1(M-1) + \mu_1(M) < 1$",
    "prc": "every $M$ atoms are independent and meet the PRC",
    "drc": "every $M$ atoms are independent and meet the DRC",
    "omp": "every $M$ atoms are independent, and OMP selects no other atom for a signal in their span",
    "bp": "every vector with a support of $M$ atoms is the only BP solution for its signal",
    "unique": r"$2M < \operatorname{spark}(\Pi)$",
}


def _between(symbol: str, lower: int, upper: int | None) -> Math:
    if upper is None:
        return math(rf"{symbol} \ge @", lower)
    return math(f"{symbol} = @", lower) if lower == upper else math(rf"@ \le {symbol} \le @", lower, upper)


def _measures(report: Report) -> Iterator[Line]:
    claims, spark = report.claims, r"\operatorname{spark}(\Pi)"
    if coherence := claims.get("values", {}).get("coherence"):
        yield [*setting.stated(math(r"\mu(\Pi)"), coherence), "."]
    if "spark" in claims:
        yield line(f"${spark} = @$.", claims["spark"]) if claims["spark"] else line("The atoms are independent.")
    elif bounds := claims.get("bounds", {}).get("spark"):
        yield line("$@$.", _between(spark, bounds["lower"], bounds["upper"]))


def given(report: Report) -> Iterator[Block]:
    if report.claims.get("levels"):
        yield say(
            r"The level $L$ of a condition is the largest number, at most $@$, such that the condition holds for "
            r"every $M$ with $1 \le M \le L$.",
            report.proof.dictionary.count,
        )


def statement(report: Report) -> Iterator[Block]:
    size = cast(Sparsity, report.proof).size or 0
    levels = [
        line(f"$@$ for the condition that {_CONDITIONS[name]}.", _between("L", *level_range(report, name)))
        for name in report.claims.get("levels", {})
    ]
    verdicts = [
        line(f"For $M = @$ it is @ that {_CONDITIONS[name]}.", size, "true" if verdict == "holds" else "false")
        for name, verdict in report.claims.get("verdicts", {}).items()
        if verdict != "undecided"
    ]
    yield say("Then the following hold.")
    yield from setting.listed([*_measures(report), *levels, *verdicts])


def _tables(report: Report) -> Iterator[Block]:
    proof = cast(Sparsity, report.proof)
    broken = failures(proof, report.claims)

    def row(name: str, outcome: Line) -> list[Line]:
        support = line("$@$", index_set(sorted(broken[name].support))) if name in broken else []
        return [[TITLES[name]], outcome, line(_CONDITIONS[name]), support]

    if levels := report.claims.get("levels"):
        rows = [row(name, [_between("L", *level_range(report, name))]) for name in levels]
        yield Table(header("", "Level", r"For every $M \le L$", "Beyond it, broken by atoms"), rows)
    if verdicts := report.claims.get("verdicts"):
        rows = [row(name, [report.word(name)]) for name in verdicts]
        yield Table(header("", f"$M = {proof.size}$", "Meaning", "Broken by atoms"), rows)


def display(report: Report) -> Iterator[Block]:
    yield say("@; atoms count from 0.", heading(report))
    yield from _tables(report)
    yield from setting.listed(list(_measures(report)))


def working(report: Report) -> Iterator[Block]:
    if coherence := report.claims.get("values", {}).get("coherence"):
        lead = "The coherence is the largest size of an entry off the diagonal: "
        yield Paragraph([lead, *setting.stated(math(r"\mu(\Pi)"), coherence), "."])
    yield Heading("The conditions")
    yield say(
        r"Theorem 14 needs only the coherence, in condition (4). The Babel function $\mu_1(M)$ is the largest sum of "
        "the sizes of $M$ entries off the diagonal in one row. Theorem 13 takes every $M$ atoms in turn as the "
        "inliers, and asks for the PRC (10) or the DRC (11). To see one support worked through, give it to check."
    )
    yield from _tables(report)
