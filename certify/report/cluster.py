"""The words of `cluster`: the guarantees, each class, and what SSC does on each point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.cluster.proof import Cluster
from certify.kernel.conditions import CONDITIONS, IMPLICATIONS
from certify.kernel.node import JSON
from certify.notation.formula import Math, math
from certify.notation.words import plural
from certify.report import subject
from certify.report.common import Report, remarks, stated, value_table
from certify.report.terms import SUFFICIENT, TITLES
from certify.report.typeset.document import Block, Heading, Items, Line, Tabular, Together, header, line, say

SYMBOLS = {  # of one class
    "inradius": math("r"),
    "dual_coherence": math(r"\mu(\Psi, \mathcal{D})"),
    "direction_coherence": math(r"\mu(\Psi, \mathcal{V})"),
}
_MET_IN = "in every class, each point lies in the span of the rest and $@ < @$"
_UNMET_IN = r"some class has a point outside the span of the rest, or has $@ \ge @$"
_MEANINGS = {  # if it holds, and if it fails
    "theorem15": (_MET_IN, _UNMET_IN),
    "dual_directions": (_MET_IN, _UNMET_IN),
    "ssc_bp": (
        "SSC-BP represents each point, and every minimiser uses only that point's class",
        "some point has a minimiser of SSC-BP that uses another class, or cannot be represented by its class",
    ),
    "ssc_omp": (
        "SSC-OMP represents each point, and selects only from its class, however ties are broken",
        "for some point SSC-OMP can select from another class, or that point cannot be represented by its class",
    ),
}
_SUBJECTS = {"theorem15": "The hypothesis of Theorem 15", "dual_directions": "Condition (24)"}
MOST_POINTS = 40  # rows of the table of points
_MET = {"holds": "met", "fails": "not met"}


def _meaning(report: Report, name: str) -> Line:
    """What a verdict says, which must be decided."""
    holds, fails = _MEANINGS[name]
    sides = CONDITIONS[name].values if name in CONDITIONS else ()
    return line(holds if report.verdict(name) == "holds" else fails, *(Math(SYMBOLS[x].tex, x) for x in sides))


def _verdict(report: Report, name: str) -> list[Line]:
    verdict, guaranteed = report.verdict(name), [TITLES[link.weak] for link in IMPLICATIONS if link.strong == name]
    more = f", which guarantees {' and '.join(guaranteed)}" if guaranteed and verdict == "holds" else ""
    return [[TITLES[name]], [report.word(name)], line("@@", _meaning(report, name), more) if verdict in _MET else []]


def tally(report: Report, name: str, points: dict[int, JSON], title: str, good: str, bad: str) -> Iterator[str]:
    """How one verdict comes out on the points of a class."""
    by = {word: [j for j, point in points.items() if point.get("verdicts", {}).get(name) == word] for word in _MET}
    withheld = [j for j, point in points.items() if name in point.get("within_rounding", ())]
    if len(by["holds"]) == len(points):
        yield f"{title} {good} at every point."
    elif by["holds"] or by["fails"] or withheld:
        parts = [f"{good} at {len(by['holds'])} of {plural(len(points), 'point')}"] if by["holds"] else []
        parts += [f"{bad} at {report.named(*by['fails'])}"] if by["fails"] else []
        parts += [f"{'is ' * (name != 'drc')}withheld at {report.named(*withheld)}"] if withheld else []
        unknown = len(points) - len(by["holds"]) - len(by["fails"]) - len(withheld)
        yield f"{title} {'; '.join(parts + [f'not settled at {unknown} more'] * (unknown > 0))}."


def connection(report: Report, claim: JSON, kind: str) -> Iterator[str]:
    parts, sure = (claim.get(key, {}).get(kind) for key in ("components", "sure_components"))
    if parts and len(parts) > 1:
        shown = " ".join(f"{{{report.named(*part, most=6)}}}" for part in parts[:6]) + " ..." * (len(parts) > 6)
        yield f"The class falls into {len(parts)} components: {shown}."
    elif parts and sure and len(sure) == 1:
        yield "The class is connected."
    elif parts:
        outcomes = "branches" if kind == "omp" else "minimisers"
        yield f"The class is connected by all the {outcomes} together; a single choice of them may leave it apart."


def _sentences(report: Report, claim: JSON, own: dict[int, JSON]) -> Iterator[str]:
    verdicts = claim.get("verdicts", {})
    if isolated := claim.get("isolated"):
        which = (
            f"Point {report.named(*isolated)} is"
            if len(isolated) == 1
            else f"Points {report.named(*isolated)} are each"
        )
        yield (
            f"{which} outside the span of the rest of the class, which Theorem 15 silently excludes. So all four "
            "verdicts fail, and the class has no values. More points from its subspace would mend that if the data "
            "is exact. If it is noisy or rounded, give the dimension of the subspace with --rank, or see what "
            "Lasso-SSC does on the points as they are with --lambda."
        )
    names = [] if isolated else [name for name in _MEANINGS if name in SUFFICIENT and name in verdicts]
    conditions = [f"{TITLES[name]} is {_MET[verdicts[name]]}." for name in names]
    yield " ".join([*conditions, *tally(report, "drc", own, "The DRC is", "met", "not met")])
    for kind in ("bp", "omp"):
        counted = tally(report, f"ssc_{kind}", own, TITLES[f"ssc_{kind}"], "keeps to the class", "fails")
        yield " ".join([*counted, *connection(report, claim, kind)])
    if verdicts.get("new_signals") == "holds":
        yield "New signals from this subspace are covered: OMP and BP use only this class for each of them."
    elif "new_signals" in verdicts:
        yield "New signals from this subspace are not covered: for some, OMP can select a point of another class."
    if withheld := claim.get("within_rounding"):
        yield f"Withheld for this class, as the data is rounded: {', '.join(withheld)}."


def _classes(report: Report) -> Iterator[Block]:
    classes, points = cast(Cluster, report.proof).classes, report.claims.get("points", [])
    yield Tabular([], [_verdict(report, name) for name in _MEANINGS if report.verdict(name)])
    for claim, (label, part) in zip(report.claims.get("subspaces", ()), classes.items(), strict=False):
        which = f"{'point' if len(part.members) == 1 else 'points'} {report.named(*part.members)}"
        opening = say("Class @: @@.", label, which, f" of rank {claim['rank']}" if claim.get("rank") else "")
        sentences = _sentences(report, claim, {j: points[j] if points else {} for j in part.members})
        yield Together([opening, value_table(report, claim.get("values", {}), SYMBOLS), remarks(sentences, 2)])


def _uses(report: Report, point: JSON, key: str, own: str) -> str:
    labels = cast(Cluster, report.proof).labels
    if key not in point:
        return "?"
    others_first = sorted(point[key], key=lambda j: labels[j] == own)
    atoms = [
        report.named(j) + ("" if labels[j] == own else "*")
        for j in (others_first if len(others_first) > 10 else point[key])
    ]
    text = " ".join(atoms if len(atoms) <= 10 else [*atoms[:9], "..."]) or "none"
    if key == "support":
        return f"{text} (not unique)" if atoms and point.get("unique") is False else text
    return text + (f" ({point['branch_count']:,} branches)" if point.get("branch_count", 1) > 1 else "")


def _points(report: Report) -> Iterator[Block]:
    """A table of the points that were pursued. If they are too many, those that go wrong come first."""
    labels, points = cast(Cluster, report.proof).labels, report.claims.get("points", [])

    def fine(j: int) -> bool:
        return all(points[j].get("verdicts", {}).get(name) != "fails" for name in ("ssc_bp", "ssc_omp"))

    def row(j: int) -> list[Line]:
        drc = _MET.get(points[j].get("verdicts", {}).get("drc"), "-")
        uses = [_uses(report, points[j], key, labels[j]) for key in ("support", "selected")]
        return [[cell] for cell in (report.named(j), labels[j], drc, *uses)]

    pursued = [j for j, point in enumerate(points) if "support" in point or "selected" in point]
    if rows := [row(j) for j in sorted(sorted(pursued, key=fine)[:MOST_POINTS])]:
        yield say("Each point by all the others, over every minimiser and branch; * marks another class:")
        yield Together([Tabular(header("point", "class", "DRC", "BP uses", "OMP selects"), rows)], 2)
    if len(pursued) > len(rows):
        yield remarks([f"... and {len(pursued) - len(rows):,} more; --json gives them all."], 2)


def opening(report: Report) -> Iterator[Block]:
    count = len(cast(Cluster, report.proof).classes)
    classes = "1 class" if count == 1 else f"{count:,} classes"
    method = report.method and f"The leave-one-out dual points are listed by {report.method}."
    yield remarks([f"{subject.heading(report)}; {classes}, with points counting from 0.", method])


def findings(report: Report) -> Iterator[Block]:
    yield from opening(report)
    yield from _classes(report)
    yield Together(list(_points(report)))
    if len(cast(Cluster, report.proof).classes) == 1:
        yield say("There is only one class, so no point can use another. Check the labels, and --rows.")


def conclusions(report: Report) -> Iterator[str]:
    words = {"holds": "keeps every point to its class", "fails": "does not keep every point to its class"}
    known = [f"{TITLES[n]} {words[word]}" for n in ("ssc_bp", "ssc_omp") if (word := report.verdict(n)) in words]
    if report.verdict("theorem15") == "holds":
        yield "Theorem 15 guarantees SSC-BP and SSC-OMP, on these points and on new signals from their subspaces"
    elif known:
        yield "; ".join(known)
    elif report.verdict("dual_directions") == "holds":
        yield "condition (24) guarantees SSC-BP"
    elif any(map(report.verdict, _MEANINGS)):
        yield "no guarantee is proved here, and no failure of SSC either"


def given(report: Report) -> Iterator[Block]:
    classes = cast(Cluster, report.proof).classes.items()
    yield say("These points fall into classes by their index $j$:")
    yield Items([line("Class @: $@$.", label, report.index_set(part.members)) for label, part in classes])


def _facts(report: Report, label: str, claim: JSON) -> Line:
    facts = [line("rank $@$", claim["rank"])] if claim.get("rank") else []
    facts += [stated(SYMBOLS[name], value) for name, value in claim.get("values", {}).items()]
    said = line(f"Class @ has {', '.join('@' for _ in facts)}. ", label, *facts) if facts else []
    if isolated := claim.get("isolated"):
        outside = r"Each point $j \in @$ lies outside the span of the rest of class @."
        said += line(outside, report.index_set(isolated), label)
    return said


def _stated(report: Report, name: str) -> Line:
    if name in _SUBJECTS:
        return line("@ is @: @.", _SUBJECTS[name], _MET[str(report.verdict(name))], _meaning(report, name))
    clause = str(_meaning(report, name)[0])
    return line("@.", clause[0].upper() + clause[1:])


def statement(report: Report) -> Iterator[Block]:
    classes = zip(cast(Cluster, report.proof).classes, report.claims.get("subspaces", ()), strict=False)
    facts = [_facts(report, label, claim) for label, claim in classes]
    verdicts = [_stated(report, name) for name in _MEANINGS if report.verdict(name) in _MET]
    yield from (say("Then the following hold."), Items([*filter(None, facts), *verdicts]))


def working(report: Report) -> Iterator[Block]:
    from certify.report.worked import cluster

    yield Heading("Class by class")
    yield say(
        r"Leave out each point of a class in turn. The least inradius of the rest is $r$, in equation (21), and all "
        r"their dual points make $\mathcal{D}$, in (22). Theorem 15 compares $r$ with the largest cosine "
        r"$\mu(\Psi, \mathcal{D})$ between one of those and a point of another class, in (23). Condition (24) keeps "
        r"only one direction for each point, in $\mathcal{V}$: the shortest solution of its dual problem (6)."
    )
    yield from _classes(report)
    yield from cluster.faults(report)
