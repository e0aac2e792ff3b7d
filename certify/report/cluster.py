"""The report of `cluster`: the guarantees, each class, and what SSC does on each point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.cluster.proof import Cluster
from certify.kernel.node import JSON
from certify.notation.words import index_list, plural, printable
from certify.report.common import SUFFICIENT, Report, heading, notes, paragraph, table, value_table

TITLES = {
    "theorem15": ("Theorem 15", "inradius > dual_coherence in every class; guarantees SSC-BP and SSC-OMP"),
    "dual_directions": ("Condition (24)", "inradius > direction_coherence in every class; guarantees SSC-BP"),
    "ssc_bp": ("SSC-BP", "every minimiser of every point uses only that point's class"),
    "ssc_omp": ("SSC-OMP", "OMP selects only from each point's class, however ties are broken"),
}
MOST_POINTS = 40  # rows of the table of points
_MET = {"holds": "met", "fails": "not met"}


def _tally(name: str, points: dict[int, JSON], title: str, good: str, bad: str) -> Iterator[str]:
    """How one verdict comes out on the points of a class."""
    by = {word: [j for j, point in points.items() if point.get("verdicts", {}).get(name) == word] for word in _MET}
    withheld = [j for j, point in points.items() if name in point.get("within_rounding", ())]
    if len(by["holds"]) == len(points):
        yield f"{title} {good} at every point."
    elif by["holds"] or by["fails"] or withheld:
        parts = [f"{good} at {len(by['holds'])} of {plural(len(points), 'point')}"] if by["holds"] else []
        parts += [f"{bad} at {index_list(by['fails'])}"] if by["fails"] else []
        parts += [f"{'is ' * (name != 'drc')}within rounding at {index_list(withheld)}"] if withheld else []
        unknown = len(points) - len(by["holds"]) - len(by["fails"]) - len(withheld)
        yield f"{title} {'; '.join(parts + [f'not settled at {unknown} more'] * (unknown > 0))}."


def _connection(claim: JSON, kind: str) -> Iterator[str]:
    parts, sure = (claim.get(key, {}).get(kind) for key in ("components", "sure_components"))
    if parts and len(parts) > 1:
        shown = " ".join(f"{{{index_list(part, 6)}}}" for part in parts[:6]) + " ..." * (len(parts) > 6)
        yield f"The class falls into {len(parts)} components: {shown}."
    elif parts and sure and len(sure) == 1:
        yield "The class is connected."
    elif parts:
        outcomes = "minimisers" if kind == "bp" else "branches"
        yield f"The class is connected by all the {outcomes} together; a single choice of them may leave it apart."


def _class(claim: JSON, label: str, members: list[int], points: list[JSON]) -> Iterator[str]:
    rank = f" of rank {claim['rank']}" if claim.get("rank") else ""
    yield from ("", f"Class {printable(label)}: point{'s' * (len(members) > 1)} {index_list(members)}{rank}.")
    verdicts, own = claim.get("verdicts", {}), {j: points[j] if points else {} for j in members}
    if isolated := claim.get("isolated"):
        which = f"Point {isolated[0]} is" if len(isolated) == 1 else f"Points {index_list(isolated)} are each"
        yield from paragraph(
            f"{which} outside the span of the rest of the class, which Theorem 15 silently excludes. So all four "
            "verdicts fail, and the class has no values. More points from its subspace would mend that.",
            2,
        )
    yield from value_table(claim.get("values", {}))
    stated = [] if isolated else [name for name in TITLES if name in SUFFICIENT and name in verdicts]
    sentences = [f"{TITLES[name][0]} is {_MET[verdicts[name]]}." for name in stated]
    yield from paragraph(" ".join([*sentences, *_tally("drc", own, "The DRC is", "met", "not met")]), 2)
    for kind in ("bp", "omp"):
        tally = _tally(f"ssc_{kind}", own, f"SSC-{kind.upper()}", "keeps to the class", "fails")
        yield from paragraph(" ".join([*tally, *_connection(claim, kind)]), 2)
    if verdicts.get("new_signals") == "holds":
        yield "  New signals from this subspace are covered: OMP and BP use only this class for each of them."
    elif "new_signals" in verdicts:
        yield "  New signals from this subspace are not covered: for some, OMP can select a point of another class."
    if withheld := claim.get("within_rounding"):
        yield from paragraph(f"Within rounding for this class, and so withheld: {printable(', '.join(withheld))}.", 2)


def _uses(point: JSON, key: str, labels: list[str], own: str) -> str:
    if key not in point:
        return "?"
    others_first = sorted(point[key], key=lambda j: labels[j] == own)
    atoms = [f"{j}{'*' * (labels[j] != own)}" for j in (others_first if len(others_first) > 10 else point[key])]
    text = " ".join(atoms if len(atoms) <= 10 else [*atoms[:9], "..."]) or "none"
    if key == "support":
        return text + " (not unique)" * (bool(atoms) and point.get("unique") is False)
    return text + (f" ({point['branch_count']:,} branches)" if point.get("branch_count", 1) > 1 else "")


def _points(labels: list[str], points: list[JSON]) -> Iterator[str]:
    """A table of the points that were pursued. If they are too many, those that go wrong come first."""

    def fine(j: int) -> bool:
        return all(points[j].get("verdicts", {}).get(name) != "fails" for name in ("ssc_bp", "ssc_omp"))

    pursued = [j for j, point in enumerate(points) if "support" in point or "selected" in point]
    rows = [
        (
            str(j),
            printable(labels[j]),
            _MET.get(points[j].get("verdicts", {}).get("drc"), "-"),
            *(_uses(points[j], key, labels, labels[j]) for key in ("support", "selected")),
        )
        for j in sorted(sorted(pursued, key=fine)[:MOST_POINTS])
    ]
    if rows:
        yield from ("", "Each point by all the others, over every minimiser and branch; * marks another class:")
        yield from table([("point", "class", "DRC", "BP uses", "OMP selects"), *rows], indent=2)
    if len(pursued) > len(rows):
        yield f"  ... and {len(pursued) - len(rows):,} more; --json gives them all."


def conclusion(report: Report) -> str:
    """One plain sentence on what SSC does."""
    if report.verdict("theorem15") == "holds":
        return "Theorem 15 guarantees SSC-BP and SSC-OMP, on these points and on new signals from their subspaces."
    words = {"holds": "keeps every point to its class", "fails": "does not keep every point to its class"}
    known = [f"{TITLES[n][0]} {words[word]}" for n in ("ssc_bp", "ssc_omp") if (word := report.verdict(n)) in words]
    if report.verdict("dual_directions") == "holds" and not known:
        return "Condition (24) guarantees SSC-BP."
    return "; ".join(known) + "." if known else "No guarantee is proved here, and no failure of SSC either."


def lines(report: Report) -> Iterator[str]:
    proof, points = cast(Cluster, report.proof), report.claims.get("points", [])
    classes = f"{len(proof.classes):,} class{'es' * (len(proof.classes) > 1)}"
    yield from paragraph(f"{heading(report)}; {classes}, with points counting from 0.")
    if report.method:
        yield f"The leave-one-out dual points are listed by {report.method}."
    rows = [(title, report.word(n), text) for n, (title, text) in TITLES.items() if report.verdict(n)]
    yield from ["", *table(rows)] if rows else []
    for claim, (label, part) in zip(report.claims.get("subspaces", ()), proof.classes.items(), strict=False):
        yield from _class(claim, label, part.members, points)
    yield from _points(proof.labels, points)
    yield from notes(report.notes)
    if rows:
        yield from ("", conclusion(report))
