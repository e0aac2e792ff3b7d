"""The question `cluster`: Theorem 15, condition (24), and what SSC does. See docs/certificate-cluster.md."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from certify.exact.clock import tick
from certify.kernel.cluster.classes import PURSUITS, VALUES, Class, all_of, components
from certify.kernel.cluster.rules import spanned
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof, Standing

VERDICTS = ("theorem15", "dual_directions", "ssc_bp", "ssc_omp")
FURTHER = ("drc", "new_signals", "connected_bp", "connected_omp", "connected")  # stated class by class
FACTS = ("isolated", "in_span", "selected", "branch_count", "support", "unique")  # that may be withheld
MOST_POINTS = 10_000  # memory grows with the square of their number
MOST_PAIRS = 4_000_000  # of a class and a point; each class lists all the points of the others
NUMERIC_LABEL = re.compile(r"[-+]?[0-9]{1,400}(\.[0-9]{1,400})?([eE][-+]?[0-9]{1,3})?")


def _order(label: str) -> tuple[bool, Decimal, str]:
    """Numbers come first, by size."""
    return (False, Decimal(label), label) if NUMERIC_LABEL.fullmatch(label) else (True, Decimal(), label)


def members_by_label(labels: Iterable[str]) -> dict[str, list[int]]:
    """The points of each class, in the order of the classes."""
    members: dict[str, list[int]] = {}
    for j, label in enumerate(labels):
        members.setdefault(label, []).append(j)
    return {label: members[label] for label in sorted(members, key=_order)}


def excess(labels: Collection[str]) -> str | None:
    """The limit that these labelled points are past, if any."""
    if len(labels) > MOST_POINTS:
        return f"more than {MOST_POINTS:,} points"
    most = MOST_PAIRS // max(len(labels), 1)
    return f"more than {most:,} classes among {len(labels):,} points" if len(set(labels)) > most else None


def decided(standings: dict[str, Standing]) -> JSON:
    """An undecided verdict is left out, so that no claim depends on how much time there was."""
    return {name: standing.verdict for name, standing in standings.items() if standing.verdict != "undecided"}


class Cluster(Proof):
    """The question is {"labels": [...]}. The evidence is that of smaller proofs, each about a class or a point."""

    command = "cluster"
    parts: tuple[str, ...] = ("labels",)
    verdict_names: tuple[str, ...] = (*VERDICTS, *FURTHER)

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        question.keys(*self.parts)
        self.labels = [node.text() for node in question["labels"].items(dictionary.count)]
        if limit := excess(self.labels):
            question.reject(f"there are {limit}")
        self.classes = {}
        for label, members in members_by_label(self.labels).items():
            tick()
            self.classes[label] = Class(dictionary, label, members)
        self._known_standings: tuple[int, list[tuple[dict[str, Standing], dict[int, dict[str, Standing]]]]] = (-1, [])

    @property
    def evidence(self) -> list[JSON]:
        groups: list[JSON] = []
        for label, part in self.classes.items():
            groups.append({"rule": "class", "label": label, "evidence": part.evidence})
            for rule, proofs in (("without", part.without), ("pursuit", part.pursuits)):
                groups += [{"rule": rule, "point": j, "evidence": proof.evidence} for j, proof in proofs.items()]
        return [group for group in groups if group["evidence"]]

    def accept(self, step: JSON, place: str = "evidence") -> None:
        """Hand each step of a group to the proof that the group names."""
        node = Node(step, place)
        rule = node["rule"].choice("class", "without", "pursuit")
        key = "label" if rule == "class" else "point"
        node.keys("rule", key, "evidence")
        proof: Proof
        if rule == "class":
            proof = self.classes.get(node[key].text()) or node[key].expected("the label of a class")
        else:
            j = node[key].integer(0, self.dictionary.count - 1)
            part = self.classes[self.labels[j]]
            if rule == "without":
                spanned(part, node)
            if not node["evidence"].items():  # a proof that no step pays for would only take memory
                return
            proof = part.leaving_out(j) if rule == "without" else part.pursuit(j)
        for inner in node["evidence"].items():
            tick()
            proof.accept(inner.value, f"{place} ({rule} {ascii(node[key].value)[:40]})")

    def _standings(self) -> list[tuple[dict[str, Standing], dict[int, dict[str, Standing]]]]:
        """For each class, its verdicts and those on its points."""
        steps = sum(len(group["evidence"]) for group in self.evidence)
        if self._known_standings[0] != steps:
            points = [(part, part.point_standings()) for part in self.classes.values()]
            self._known_standings = steps, [(part.standings(each), each) for part, each in points]
        return self._known_standings[1]

    def by_class(self, name: str) -> dict[str, Standing]:
        """What is proved of one verdict for each class."""
        return {label: own[name] for label, (own, _) in zip(self.classes, self._standings(), strict=True)}

    def standing(self, name: str) -> Standing:
        """A verdict holds when it does for every class. Without Theorem 15's hypothesis all four fail."""
        return all_of(self.by_class(name).values())

    def facts(self) -> JSON:
        subspaces, points = [], {}
        for part, (own, each) in zip(self.classes.values(), self._standings(), strict=True):
            edges = {kind: found for kind in PURSUITS if len(found := part.edges(kind)) == len(part.members)}
            subspaces.append(
                {
                    "label": part.label,
                    "rank": part.facts()["rank"],
                    "size": len(part.members),
                    "isolated": part.isolated,
                    "values": {name: part.measured(name) for name in VALUES if part.spanned},
                    "verdicts": decided(own),
                    "components": {kind: components(part.members, found) for kind, found in edges.items()},
                    "sure_components": {kind: components(part.members, part.edges(kind, sure=True)) for kind in edges},
                }
            )
            for j in part.members:
                points[j] = {"label": part.label, "verdicts": decided(each[j]), **part.point_facts(j)}
        return {"subspaces": subspaces, "points": [points[j] for j in sorted(points)]}

    def granted(self, claims: Node) -> JSON:
        """A class or a point may name what was withheld, which claims nothing."""
        facts = self.facts()
        for key in filter(claims.__contains__, facts):
            for proved, claim in zip(facts[key], claims[key].items(len(facts[key])), strict=True):
                if "within_rounding" in claim:
                    names = claim["within_rounding"].items()
                    proved["within_rounding"] = [name.choice(*self.verdict_names, *FACTS) for name in names]
        return facts
