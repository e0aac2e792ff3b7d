"""The words of `sparsity`: one table of levels or verdicts, each with what breaks it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.notation.formula import Math, math
from certify.notation.words import plural
from certify.report import constants, subject, terms
from certify.report.common import Report, remarks, stated, value_table
from certify.report.reasons import along_the_ladder, reason
from certify.report.typeset.document import Block, Code, Heading, Items, Line, Tabular, header, line, say
from certify.results.breaks import Break, breaking, sparsest
from certify.results.failures import SECONDS

TITLES = terms.TITLES | {"prc": "Theorem 13, PRC", "drc": "Theorem 13, DRC"}
MEANINGS = {
    "theorem14": r"$\mu(\Pi) < 1/(2M-1)$",
    "babel": r"$\mu_1(M-1) + \mu_1(M) < 1$",
    "prc": "every $M$ atoms are independent and meet the PRC",
    "drc": "every $M$ atoms are independent and meet the DRC",
    "omp": "every $M$ atoms are independent, and OMP selects no other atom for a signal in their span",
    "bp": "every vector with a support of $M$ atoms is the only BP solution for its signal",
    "unique": r"$2M < \operatorname{spark}(\Pi)$",
}
FAILURES = {
    "theorem14": r"$\mu(\Pi) \ge 1/(2M-1)$",
    "babel": r"$\mu_1(M-1) + \mu_1(M) \ge 1$",
    "prc": "some $M$ atoms are dependent or do not meet the PRC",
    "drc": "some $M$ atoms are dependent or do not meet the DRC",
    "omp": "some $M$ atoms are dependent, or OMP can select another atom for a signal in their span",
    "bp": "some vector with a support of $M$ atoms is not the only BP solution for its signal",
    "unique": r"$2M \ge \operatorname{spark}(\Pi)$",
}
WIDTHS = 16, 14  # of the first columns, so that the spark lines up with the levels
LONGEST = 74  # characters of a combination of atoms that is written exactly


def level_range(report: Report, name: str) -> tuple[int, int]:
    """The least and the greatest value that the claims leave for a level."""
    level, bounds = report.claims["levels"][name], report.claims.get("bounds", {}).get(name, {})
    if level is not None:
        return level, level
    count, upper = report.proof.dictionary.count, bounds.get("upper")
    return max(bounds.get("lower", 0), 0), count if upper is None else min(upper, count)


def _signal(report: Report, signal: Signal) -> Line:
    text = report.lengths.sum(signal)
    return (
        ["the signal ", Code(text)] if len(text) <= LONGEST else [f"a signal near {report.lengths.rough_sum(signal)}"]
    )


def _dependence(report: Report, z: Signal) -> Line:
    atoms = report.named(*z.atoms.tolist(), most=40)
    if len(z.atoms) == 1:
        return line("Atom @ is zero.", atoms)
    try:
        text = report.lengths.sum(z)
    except Undecided:
        return line("Atoms @ are dependent.", atoms)
    if len(text) > LONGEST:
        return line("Atoms @ are dependent: about @ = 0.", atoms, report.lengths.rough_sum(z))
    return line("Atoms @ are dependent: @.", atoms, Code(f"{text} = 0"))


def _why(report: Report, name: str, found: Break) -> Line:
    first, *rest = found.support
    support = report.named(*found.support, most=40)
    if found.null_vector and found.dependent:
        return _dependence(report, found.null_vector)
    if name == "theorem14":
        return line("Atoms @ and @ are the closest pair.", *map(report.named, sorted(found.support)))
    if name == "babel":
        return line("Atom @ is too near to @.", report.named(first), report.named(*sorted(rest), most=40))
    if found.null_vector:
        others = report.named(*sorted(set(found.null_vector.atoms.tolist()) - set(found.support)), most=40)
        signal = _signal(report, found.signal) if found.signal else "a signal on it"
        return line("Support @. The support @ also gives @.", support, others, signal)
    follows = along_the_ladder(found.cause, holds=False) if found.cause not in ("", name) else ""
    if not (found.partition and found.own):
        return line("Support @.@", support, follows and f" {follows}")
    support += " (a tie)" if found.partition.standing(name).tie else ""
    if found.signal and name == "omp":
        return line("Support @. OMP can select another atom first on @.", support, _signal(report, found.signal))
    if found.signal:
        return line("Support @. Other atoms give @ at no greater l1 cost.", support, _signal(report, found.signal))
    why = reason(report, found.partition, name) or follows
    return line("Support @.@", support, why and line(" @", why))


def _broken(report: Report, name: str, size: int, is_level: bool) -> Line:
    """What makes a condition fail at this size, if that is known and quickly written."""
    if name in report.withheld:
        return [subject.WITHHELD]
    with suppress(OutOfTime, Undecided), time_limit(2 * SECONDS):
        if found := breaking(cast(Sparsity, report.nearby or report.proof), name, size):
            why = _why(report, name, found)
            if is_level:
                return line("M = @: @", size, why)
            early = found.partition and len(found.support) < size
            return line("It fails already at M = @. @", len(found.support), why) if early else why
    return []


def _level(report: Report, name: str) -> list[Line]:
    lower, upper = level_range(report, name)
    level = f"{lower} to {upper}" if report.claims["levels"][name] is None else str(lower)
    return [[TITLES[name]], [level], _broken(report, name, upper + 1, is_level=True)]


def _verdict(report: Report, name: str, size: int) -> list[Line]:
    broken = report.verdict(name) == "fails" or name in report.withheld
    return [[TITLES[name]], [report.word(name)], _broken(report, name, size, is_level=False) if broken else []]


def _spark_bounds(report: Report) -> tuple[int, int | None] | None:
    bounds = report.claims.get("bounds", {}).get("spark")
    if spark := report.claims.get("spark"):
        return spark, spark
    return (bounds["lower"], bounds["upper"]) if bounds else None


def _spark(report: Report) -> Iterator[list[Line]]:
    if report.claims.get("spark", 0) is None:
        yield [["Spark"], ["infinite"], ["The atoms are independent."]]
        yield [["Kruskal rank"], [str(report.proof.dictionary.count)], []]
    elif bounds := _spark_bounds(report):
        (lower, upper), z = bounds, sparsest(cast(Sparsity, report.nearby or report.proof))
        spark = str(lower) if lower == upper else f"{lower} or more" if upper is None else f"{lower} to {upper}"
        yield [
            ["Spark"],
            [spark],
            [subject.WITHHELD] if "spark" in report.withheld else _dependence(report, z) if z else [],
        ]
        least, most = lower - 1, report.proof.dictionary.count if upper is None else upper - 1
        yield [["Kruskal rank"], [str(least) if least == most else f"{least} to {most}"], []]


def _symbols(report: Report) -> dict[str, Math]:
    size = cast(Sparsity, report.proof).size or 1
    return terms.SYMBOLS | {name: constants.symbol(name, size) for name in constants.SYMBOLS}


def _tables(report: Report) -> Iterator[Block]:
    size, verdicts, levels = cast(Sparsity, report.proof).size, *map(report.claims.get, ("verdicts", "levels"))
    if size and verdicts:
        yield say("Does every support of @ meet the condition?", plural(size, "atom"))
        yield Tabular([], [_verdict(report, name, size) for name in verdicts], WIDTHS)
    if levels:
        yield say("A level is the largest M such that every support of up to M atoms meets the condition.")
        yield Tabular(header("Condition", "Level", "What breaks the next"), [_level(report, n) for n in levels], WIDTHS)
    yield Tabular([], list(_spark(report)), WIDTHS)
    yield value_table(report, report.values, _symbols(report))
    yield from constants.supports(report)
    yield from constants.table(report)
    names, notes = {*(levels or ()), *(verdicts or ())}, []
    if names & terms.SUFFICIENT:
        notes.append(
            "Theorems 13 and 14 and the Babel bound are only sufficient; the other conditions are also necessary."
        )
    if report.lengths.rounded:
        notes.append("The atoms' lengths are not known exactly, so sums use unit(a0), which is a0 scaled to length 1.")
    elif names:
        notes.append("Signals and null vectors combine the atoms a0, a1, ... as written, before any normalising.")
    yield remarks(notes)


def findings(report: Report) -> Iterator[Block]:
    yield say("@; atoms count from 0.", subject.heading(report))
    yield from _tables(report)


def _recovered(report: Report, name: str) -> str:
    """The vectors for which a condition is proved to hold, if any."""
    size = cast(Sparsity, report.proof).size
    if size and report.verdict(name) == "holds":
        return f"every vector with a support of {plural(size, 'atom')}"
    level = level_range(report, name)[0] if name in report.claims.get("levels", ()) else 0
    return f"every {level}-sparse vector" if level else ""


def conclusions(report: Report) -> Iterator[str]:
    """What is proved of OMP and BP, or else what the sufficient conditions give."""
    failures, clauses = _failures(report), []
    for name in ("omp", "bp"):
        if vectors := _recovered(report, name):
            clauses.append(f"{TITLES[name]} recovers {vectors}")
        elif name in failures and failures[name] <= (cast(Sparsity, report.proof).size or 1):
            atoms = plural(failures[name], "atom")
            clauses.append(f"the condition for {TITLES[name]} fails on some support of {atoms}")
    if clauses:
        yield from clauses
    elif vectors := next(filter(None, (_recovered(report, name) for name in ("drc", "prc", "babel", "theorem14"))), ""):
        yield f"OMP and BP both recover {vectors}"
    elif report.claims.get("levels") or report.claims.get("verdicts"):
        yield "no guarantee for OMP or BP is proved here"


def given(report: Report) -> Iterator[Block]:
    yield from constants.definitions(report)
    if report.claims.get("levels"):
        yield say(
            r"The level $L$ of a condition is the largest number, at most $@$, such that the condition holds for "
            r"every $M$ with $1 \le M \le L$.",
            report.proof.dictionary.count,
        )


def _between(symbol: str, lower: int, upper: int | None) -> Math:
    if upper is None:
        return math(rf"{symbol} \ge @", lower)
    return math(f"{symbol} = @", lower) if lower == upper else math(rf"@ \le {symbol} \le @", lower, upper)


def statement(report: Report) -> Iterator[Block]:
    size = cast(Sparsity, report.proof).size or 0
    items = [line("@.", stated(_symbols(report)[name], claim)) for name, claim in report.values.items()]
    items += constants.items(report)
    if report.claims.get("spark", 0) is None:
        items.append(line("The atoms are independent."))
    elif bounds := _spark_bounds(report):
        items.append(line("$@$.", _between(r"\operatorname{spark}(\Pi)", *bounds)))
    for name in report.claims.get("levels", ()):
        items.append(line(f"$@$ for the condition that {MEANINGS[name]}.", _between("L", *level_range(report, name))))
    for name, verdict in report.claims.get("verdicts", {}).items():
        if verdict != "undecided":
            items.append(line(f"For $M = @$, {(MEANINGS if verdict == 'holds' else FAILURES)[name]}.", size))
    yield from (say("Then the following hold."), Items(items))


def _failures(report: Report) -> dict[str, int]:
    """The size at which each condition is shown to fail."""
    sizes = {name: level_range(report, name)[1] + 1 for name in report.claims.get("levels", ())}
    failed = [name for name in MEANINGS if report.verdict(name) == "fails"]
    return sizes | dict.fromkeys(failed, cast(Sparsity, report.proof).size or 0)


def working(report: Report) -> Iterator[Block]:
    from certify.report.worked import sparsity

    yield Heading("The conditions")
    yield say(
        r"Theorem 14 needs only the coherence $\mu(\Pi)$, the largest size of an entry off the diagonal, in condition "
        r"(4). The Babel function $\mu_1(M)$ is the largest sum of the sizes of $M$ entries off the diagonal in one "
        "row. Theorem 13 takes every $M$ atoms in turn as the inliers, and asks for the PRC (10) or the DRC (11). To "
        "see one support worked through, give it to check."
    )
    names = {*report.claims.get("levels", ()), *report.claims.get("verdicts", ())}
    yield Items([line(f"{TITLES[name]}: {meaning}.") for name, meaning in MEANINGS.items() if name in names])
    yield from _tables(report)
    yield from sparsity.faults(report, _failures(report))
