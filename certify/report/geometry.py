"""The report of `geometry`, and the opening lines that `check` shares with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.partition.proof import Partition
from certify.notation.words import index_list, plural
from certify.report.common import Report, heading, notes, paragraph, value_table


def opening(report: Report) -> Iterator[str]:
    """What was read, which atoms are inliers, and who found the dual points."""
    proof = cast(Partition, report.proof)
    facts, inliers = proof.facts(), proof.inliers.tolist()
    rank, count = facts["rank"], facts["dual_points"]
    span = f" of rank {rank}" if rank else ""
    yield from paragraph(
        f"{heading(report)}; inlier{'s' * (len(inliers) > 1)} {index_list(inliers)}{span}, counting from 0."
    )
    if count:
        points = plural(count, "dual point") if count < 10**15 else f"2^{rank} dual points"
        method = report.method or ("Lemma 2" if len(inliers) == rank else "a cover that is proved complete")
        yield f"{points}, by {method}."
    elif rank:
        yield "The dual points are not listed: bounds and witnesses give what follows."


def lines(report: Report) -> Iterator[str]:
    yield from opening(report)
    yield ""
    yield from value_table(report.claims.get("values", {}))
    yield from notes(report.notes)
