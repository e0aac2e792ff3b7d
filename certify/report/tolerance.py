"""The words for a set of dictionaries within a tolerance, and for its centre."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from certify.exact.decide import Rows
from certify.exact.entries import as_fraction
from certify.kernel.node import JSON
from certify.notation.decimals import decimal
from certify.notation.words import printable
from certify.report.common import Report

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant
    from certify.kernel.tolerance.pursuit import TolerantPursuit


def _brief(tolerance: str) -> str:
    """A long text is rounded down, so that what is said of it stays true."""
    return printable(tolerance) if len(tolerance) <= 40 else decimal(as_fraction(tolerance), 20, up=False)


def _how_near(nearby: Tolerant) -> str:
    entries = nearby.members.section.value["entries"]
    texts = sorted(set(entries), key=as_fraction) if isinstance(entries, list) else [entries]
    if len(texts) == 1:
        return _brief(texts[0])
    return f"each atom's own tolerance (from {_brief(texts[0])} to {_brief(texts[-1])})"


def _ranks(nearby: Tolerant) -> str:
    """The hypothesis on the ranks, where the claims rest on one."""
    question = nearby.question
    if "labels" in question:
        ranks = [part["rank"] for part in nearby.facts()["subspaces"]]
        if "lambda" in question and not any(ranks):  # the Lasso rests on no rank
            return ""
        if None in ranks or (len(ranks) > 8 and len(set(ranks)) > 1):
            return " and whose classes have the same ranks as the centre's"
        return f" and whose classes have rank {ranks[0] if len(set(ranks)) == 1 else ', '.join(map(str, ranks))}"
    bases = [len(step["basis"]) for step in nearby.evidence if step["rule"] == "inliers"]
    rank = bases[0] if bases else nearby.centre.facts().get("rank")
    return f" and whose inliers have rank {rank}" if rank else ""


def signals(report: Report) -> str:
    """The signals that the claims of `pursue` are about, if they have a tolerance of their own."""
    own: JSON | None = report.nearby.members.section.value.get("signal") if report.nearby else None
    if own is None:
        return ""
    text = f"every signal within {_brief(own['entries'])} of the one given"
    if "atoms" not in report.proof.question["signal"]:
        return text
    if not (atoms := cast(Rows, cast("TolerantPursuit", report.nearby).home).tolist()):
        return "the zero signal"
    return f"{text} that lies in the span of {'atom' if len(atoms) == 1 else 'atoms'} {report.named(*atoms)}"


def members(report: Report, nearby: Tolerant) -> str:
    """The dictionaries, and any signals, that the claims are about."""
    entries = "real and imaginary parts" if nearby.dictionary.is_complex else "entries"
    data = "the data with its common factors divided out" if any(report.lengths.squares) else "the data"
    dictionaries = f"every dictionary whose {entries} are within {_how_near(nearby)} of {data}{_ranks(nearby)}"
    if not any(nearby.members.tolerances):
        return signals(report) or "the data as read"
    return f"{dictionaries}, and {signals(report)}" if signals(report) else dictionaries


def scope(report: Report, nearby: Tolerant) -> str:
    return f"Verdicts and enclosures are proved for {members(report, nearby)}."


def notes(report: Report, nearby: Tolerant) -> Iterator[str]:
    yield scope(report, nearby)
    centre = "the nearby dictionary of the given rank" if report.distance else "the data as read"
    yield f"Any signals, points and steps that are shown belong to the centre of the tolerance: {centre}."
    if "dual_points" in report.claims and report.claims["dual_points"] is None and nearby.centre.facts()["dual_points"]:
        yield (
            "The rounding may decide the number of dual points: it is not proved to be the same throughout the "
            "tolerance. --recognize looks for the exact dictionary behind the data."
        )
