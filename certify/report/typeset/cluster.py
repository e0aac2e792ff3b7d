"""What `cluster` proves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from certify.kernel.cluster.proof import Cluster
from certify.kernel.node import JSON
from certify.notation.formula import math
from certify.notation.tex import brief, index_set
from certify.report.cluster import TITLES, conclusion
from certify.report.common import Report, heading
from certify.report.typeset import setting
from certify.report.typeset.document import Block, Heading, Line, Table, header, line, say

_SYMBOLS = {
    "inradius": "r_{@}",
    "dual_coherence": r"\mu(\Psi_{@}, \mathcal{D}_{@})",
    "direction_coherence": r"\mu(\Psi_{@}, \mathcal{V}_{@})",
}
_SPANNED = "each point lies in the span of the rest of its class"
_MEANINGS = {
    "theorem15": rf"{_SPANNED}, and $r_i > \mu(\Psi_i, \mathcal{{D}}_i)$ for every class $i$",
    "dual_directions": rf"{_SPANNED}, and $r_i > \mu(\Psi_i, \mathcal{{V}}_i)$ for every class $i$",
    "ssc_bp": "SSC-BP represents each point, and every solution uses only that point's class",
    "ssc_omp": "SSC-OMP represents each point, and selects only from that point's class, however ties are broken",
}


def _classes(report: Report) -> Iterator[tuple[int, str, JSON]]:
    labels = cast(Cluster, report.proof).classes
    for i, (label, claim) in enumerate(zip(labels, report.claims.get("subspaces", ()), strict=False), 1):
        yield i, label, claim


def given(report: Report) -> Iterator[Block]:
    classes = cast(Cluster, report.proof).classes
    yield say("These points fall into classes by their index $j$:")
    yield from setting.listed(
        [
            line("Class $@$, labelled @: $@$.", i, label, index_set(part.members))
            for i, (label, part) in enumerate(classes.items(), 1)
        ]
    )
    yield say(
        r"For class $i$, let $r_i$ be the least leave-one-out inradius, $\mathcal{D}_i$ the leave-one-out dual points, "
        r"$\mathcal{V}_i$ the dual directions, and $\Psi_i$ the points of the other classes."
    )


def _facts(i: int, claim: JSON) -> Iterator[Line]:
    if claim.get("rank"):
        yield line("Class $@$ has rank $@$.", i, claim["rank"])
    if claim.get("isolated"):
        yield line(r"Each point $j \in @$ lies outside the span of the rest of it.", index_set(claim["isolated"]))
    for name, value in claim.get("values", {}).items():
        yield [*setting.stated(math(_SYMBOLS[name].replace("@", str(i))), value), "."]


def statement(report: Report) -> Iterator[Block]:
    facts = [[part for fact in _facts(i, claim) for part in (*fact, " ")] for i, _, claim in _classes(report)]
    verdicts = [
        line(f"It is @ that {meaning}.", "true" if verdict == "holds" else "false")
        for name, meaning in _MEANINGS.items()
        if (verdict := report.verdict(name)) in ("holds", "fails")
    ]
    yield say("Then the following hold.")
    yield from setting.listed([*filter(None, facts), *verdicts])


def _tables(report: Report) -> Iterator[Block]:
    rows: list[list[Line]] = []
    for _, label, claim in _classes(report):
        values = claim.get("values", {})
        missing = "none" if claim.get("isolated") else "?"
        cells: list[Line] = [[brief(values[name]) if name in values else missing] for name in _SYMBOLS]
        rows.append([[label], [str(claim.get("rank") or "?")], *cells])
    yield Table(header("Class", "Rank", *(f"${symbol.replace('@', 'i')}$" for symbol in _SYMBOLS.values())), rows)
    verdicts = [
        [[TITLES[name][0]], [report.word(name)], line(meaning)]
        for name, meaning in _MEANINGS.items()
        if report.verdict(name)
    ]
    if verdicts:
        yield Table(header("", "Verdict", "Meaning"), verdicts)
        yield say("@", conclusion(report))


def display(report: Report) -> Iterator[Block]:
    yield say("@.", heading(report))
    yield from _tables(report)


def working(report: Report) -> Iterator[Block]:
    yield Heading("Class by class")
    yield say(
        r"Leave out each point of a class in turn. The least inradius of the rest is $r_i$, in equation (21), and all "
        r"their dual points make $\mathcal{D}_i$, in (22). Theorem 15 compares the two in (23). Condition (24) keeps "
        "only one direction for each point: the shortest solution of its dual problem (6)."
    )
    yield from _tables(report)
