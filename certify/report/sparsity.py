"""The report of `sparsity`: one table of levels or verdicts, each with what breaks it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.notation.words import index_list, plural
from certify.report import ladder
from certify.report.common import SUFFICIENT, Report, heading, notes, paragraph, value_table
from certify.report.points import combination_text
from certify.results.breaks import Break, sparsest
from certify.results.failures import failure

TITLES = ladder.TITLES | {
    "babel": "Babel bound",
    "prc": "Theorem 13, PRC",
    "drc": "Theorem 13, DRC",
    "unique": "Unique",
}
WITHHELD = "Within rounding."
MARGIN = 34
LONGEST = 200  # characters of a combination of atoms
SECONDS = 2  # for describing one failure


def level_range(report: Report, name: str) -> tuple[int, int]:
    """The least and the greatest value that the claims leave for a level."""
    level, bounds = report.claims["levels"][name], report.claims.get("bounds", {}).get(name, {})
    if level is not None:
        return level, level
    count, upper = report.proof.dictionary.count, bounds.get("upper")
    return max(bounds.get("lower", 0), 0), count if upper is None else min(upper, count)


def _combination(signal: Signal) -> str | None:
    """Σ c_j a_j, if that is short."""
    written = combination_text(signal)
    return written if len(written) <= LONGEST else None


def _signal(signal: Signal) -> str:
    return f"the signal {text}" if (text := _combination(signal)) else "a signal that --json prints"


def _dependence(z: Signal) -> str:
    how = f": {text} = 0" if (text := _combination(z)) else ", by a null vector that --json prints"
    return f"Atoms {index_list(z.atoms.tolist(), 40)} are dependent{how}."


def _why(name: str, found: Break) -> str:
    atoms = index_list(found.support, 40)
    if name == "theorem14":
        return f"Atoms {min(found.support)} and {max(found.support)} are the closest pair."
    if name == "babel":
        return f"Atom {found.support[0]} is too near to {index_list(sorted(found.support[1:]), 40)}."
    if found.null_vector and found.dependent:
        return _dependence(found.null_vector)
    if found.null_vector:
        others = index_list(sorted(set(found.null_vector.atoms.tolist()) - set(found.support)), 40)
        signal = _signal(found.signal) if found.signal else "a signal on it"
        return f"Support {atoms}. The support {others} also gives {signal}."
    with suppress(OutOfTime, Undecided), time_limit(SECONDS):
        if found.partition and found.own:
            tie = " (a tie)" if found.partition.standing(name).tie else ""
            if found.signal and name == "omp":
                return f"Support {atoms}{tie}. OMP can select another atom first on {_signal(found.signal)}."
            if found.signal:
                return f"Support {atoms}{tie}. Other atoms give {_signal(found.signal)} at no greater l1 cost."
            return f"Support {atoms}{tie}. {ladder.reason(found.partition, name)}"
    return f"Support {atoms}."


def _row(title: str, word: str, why: str) -> Iterator[str]:
    first, *rest = paragraph(why, MARGIN) or [""]
    yield f"{title:18}{word:{MARGIN - 20}}  {first.strip()}".rstrip()
    yield from rest


def _level_rows(report: Report, proof: Sparsity) -> Iterator[str]:
    yield from ("", "A level is the largest M such that every support of up to M atoms meets the condition.", "")
    yield from _row("Condition", "Level", "What breaks the next")
    for name, level in report.claims["levels"].items():
        lower, upper = level_range(report, name)
        found = failure(proof, name, upper + 1)
        why = f"M = {found.size}: {_why(name, found.witness)}" if found else ""
        why = WITHHELD if name in report.claims.get("within_rounding", ()) else why
        yield from _row(TITLES[name], f"{lower} to {upper}" if level is None else str(level), why)


def _verdict_rows(report: Report, proof: Sparsity, size: int) -> Iterator[str]:
    yield from ("", f"Does every support of {plural(size, 'atom')} meet the condition?", "")
    for name, verdict in report.claims["verdicts"].items():
        found = failure(proof, name, size) if verdict == "fails" else None
        why = _why(name, found.witness) if found else ""
        if found and found.witness.partition and len(found.support) < size:
            why = f"It fails already at M = {len(found.support)}. {why}"
        why = WITHHELD if name in report.claims.get("within_rounding", ()) else why
        yield from _row(TITLES[name], report.word(name), why)


def _spark_row(report: Report, proof: Sparsity) -> Iterator[str]:
    z = sparsest(proof)
    why = WITHHELD if "spark" in report.claims.get("within_rounding", ()) else _dependence(z) if z else ""
    if "spark" in report.claims:
        spark = report.claims["spark"]
        yield from ("", *_row("Spark", str(spark or "infinite"), why if spark else "The atoms are independent."))
    elif bounds := report.claims.get("bounds", {}).get("spark"):
        upper = "or more" if bounds["upper"] is None else f"to {bounds['upper']}"
        yield from ("", *_row("Spark", f"{bounds['lower']} {upper}", why))


def _conclusion(claims: JSON, size: int | None) -> Iterator[str]:
    for name in ("omp", "bp"):
        level = claims.get("levels", {}).get(name) or claims.get("bounds", {}).get(name, {}).get("lower", 0)
        if claims.get("verdicts", {}).get(name) == "holds":
            yield f"{name.upper()} recovers every vector with a support of {plural(size or 0, 'atom')}."
        elif level > 0:
            yield f"{name.upper()} recovers every {level}-sparse vector."


def lines(report: Report) -> Iterator[str]:
    proof, claims = cast(Sparsity, report.proof), report.claims
    yield from paragraph(f"{heading(report)}; atoms count from 0.")
    if proof.size and claims.get("verdicts"):
        yield from _verdict_rows(report, proof, proof.size)
    if claims.get("levels"):
        yield from _level_rows(report, proof)
    yield from _spark_row(report, proof)
    if claims.get("values"):
        yield from ("", *value_table(claims["values"]))
    stated = {*claims.get("levels", ()), *claims.get("verdicts", ())}
    legend = (
        "Theorems 13 and 14 and the Babel bound are only sufficient; the rows for OMP, BP and uniqueness are exact."
    )
    signals = "Signals and null vectors combine the atoms a0, a1, ... as written, before any normalising."
    yield from notes([*[legend] * bool(stated & SUFFICIENT), *[signals] * bool(stated), *report.notes])
    yield from notes(_conclusion(claims, proof.size))
