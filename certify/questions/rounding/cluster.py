"""Which verdicts on labelled points the rounding decides: at each point, for each class, and for all together."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import ARBS
from certify.kernel.cluster.classes import GUARANTEES, PURSUITS, VALUES, Class, components
from certify.kernel.cluster.proof import Cluster
from certify.kernel.conditions import CONDITIONS
from certify.kernel.node import JSON
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Standing, Value
from certify.notation.words import printable
from certify.questions.rounding.examination import UNCHECKED, examined
from certify.questions.rounding.partition import Guard, Shape, known_points, thin
from certify.questions.rounding.pursuit import FACTS, NEAR_SPAN, Atoms, Outcome, PursuitGuard
from certify.questions.run import GRACE, Run
from certify.rounding.rounded import SAFETY, Rounded, margin
from certify.search.cluster import ClusterSearch, shortest_on_face
from certify.search.precision import DOUBLES, Stuck

Reasons = dict[str, str]
FOLLOWS = "it follows only from verdicts that are within rounding"
NEAR_DIRECTION = "it rests on a dual direction that a near-dependence within the class leaves ill-determined"
NEAR_EDGE = "it rests on edges that the rounding makes or breaks"


def _together(verdict: str, parts: Iterable[tuple[str, Standing, str | None]]) -> str | None:
    """The doubt about all the parts, from the name, standing and doubt of each. One firm failure will do."""
    reasons = [reason and f"{name}, {reason}" for name, standing, reason in parts if standing.verdict == verdict]
    return None if verdict == "fails" and None in reasons else next(filter(None, reasons), None)


class _ClassGuard:
    """A verdict is firm by its own margin, or if it follows from a firm one."""

    def __init__(self, part: Class, atoms: Atoms) -> None:
        self.part, self.atoms, self.each = part, atoms, part.point_standings()
        self.own = part.standings(self.each)
        self.outcomes: dict[str, dict[int, Outcome]] = {kind: {} for kind in PURSUITS}

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.part, self.atoms.data)

    def _pursuits(self, j: int) -> PursuitGuard:
        atoms = self.atoms
        length = atoms.data.dictionary.norms(ARBS)[j]
        return PursuitGuard(self.part.pursuit(j), atoms, atoms.units[j], length, atoms.relative[j])

    def _margin_doubt(self, name: str) -> str | None:
        """For `theorem15` or `dual_directions`, from its values alone."""
        part, verdict = self.part, self.own[name].verdict
        if part.spanned is False or len(part.outliers) == 0:
            return None
        sides = part.measured(CONDITIONS[name].left), part.measured("inradius")
        if verdict == "undecided" or sides[0].against(sides[1]).verdict != verdict:
            return FOLLOWS
        shape = self.shape.with_inradius(sides[1])
        if name == "dual_directions":
            reason = thin(margin(*sides, shape.unit), shape.error + shape.drift)
            return reason or (None if self._directions_firm(shape, verdict == "holds") else NEAR_DIRECTION)
        lists = [points for proof in (part, *part.without.values()) for points in known_points(proof)]
        lists += [points for one in (part.left_out or {}).values() for points in one.points[1:]]
        return shape.drc_doubt(sides, lists, verdict == "holds")

    def _direction_range(self, j: int, cell: Rows, size: int) -> tuple[float, float]:
        """Bounds on the coherence of a dual direction, whether or not the point's least coefficients are 0."""
        tick()
        cells, firm = [cell], self._pursuits(j).fit(cell[:size] >> 1).firm
        try:
            if len(firm) == 0:
                raise Stuck
            if len(firm) < size:
                cells.append(np.r_[cell[firm], shortest_on_face(DOUBLES, self.part, j, cell[firm]) ^ 1])
            values, turns = np.hstack([self.shape.measure(one[None]) for one in cells])
        except (Stuck, np.linalg.LinAlgError):
            return 0, np.inf
        return (values - SAFETY * turns).min(), (values + SAFETY * turns).max()

    def _directions_firm(self, shape: Shape, holds: bool) -> bool:
        slack, found = SAFETY * (shape.error + shape.drift), [one[:4] for one in self.part.directions]
        ranges = (self._direction_range(j, cell, size) for j, _, cell, size in found)
        if not holds:
            return any(low - slack > shape.top for low, _ in ranges)
        if np.linalg.norm(shape.shadows, axis=1).max() + slack < shape.radius:
            return True
        return len(found) == len(self.part.members) and all(high + slack < shape.radius for _, high in ranges)

    def _drc_doubt(self, j: int) -> str | None:
        part, verdict = self.part, self.each[j]["drc"].verdict
        if each := part.left_out:
            sides = Value.point(each[j].coherence), Value.point(each[j].inradius)
            return self.shape.with_inradius(sides[1]).drc_doubt(sides, each[j].points, verdict == "holds")
        if j in part.without and part.without[j].standing("drc").verdict == verdict:
            return Guard(part.without[j], self.atoms.data).reason("drc")
        return FOLLOWS

    def _at_point(self, j: int, guarantees: Collection[str]) -> Reasons:
        """`guarantees` are the sufficient conditions that hold firmly for the class."""
        tick()
        part, verdicts = self.part, {name: standing.verdict for name, standing in self.each[j].items()}
        doubts: dict[str, str | None] = dict.fromkeys(verdicts, FOLLOWS)
        if j in part.pursuits:
            guard = self._pursuits(j)
            for kind in PURSUITS:
                if part.pursuits[j].standing(kind).verdict != "undecided":
                    outcome = self.outcomes[kind][j] = getattr(guard, kind)
                    doubts |= {name: outcome.doubts.get(name) for name in FACTS[kind]}
                    doubts[f"ssc_{kind}"] = outcome.doubts.get(kind)
            doubts["in_span"] = guard.span_doubt() if part.pursuits[j].in_span is False else None
        settled = len(part.outliers) == 0 and verdicts["drc"] == "holds"
        if j in (part.isolated or ()) or "theorem15" in guarantees or settled:
            doubts |= dict.fromkeys(verdicts)
        elif any(verdicts[name] == "fails" and not doubts[name] for name in ("ssc_bp", "ssc_omp")):
            doubts["drc"] = None
        elif verdicts["drc"] != "undecided":
            doubts["drc"] = self._drc_doubt(j)
            if verdicts["drc"] == "holds" and not doubts["drc"]:
                doubts |= dict.fromkeys(verdicts)
        if "dual_directions" in guarantees:
            doubts["ssc_bp"] = None
        return {name: reason for name, reason in doubts.items() if reason and verdicts.get(name) != "undecided"}

    def _connection_doubt(self, kind: str) -> str | None:
        members, outcomes = self.part.members, self.outcomes[kind]
        holds = self.own[f"connected_{kind}"].verdict == "holds"
        edges: dict[int, Collection[int]] = {j: one.sure if holds else one.possible for j, one in outcomes.items()}
        return None if (len(components(members, edges)) == 1) == holds else NEAR_EDGE

    def _nearly_isolated(self) -> bool:
        """Whether only the rounding puts some point in the span of the rest. Such a point has a leverage near 1."""
        part, data = self.part, self.atoms.data
        if not (space := part.fact(SUBSPACE)):
            return False
        mixes = np.linalg.svd(self.atoms.units[part.inliers], full_matrices=False)[0][:, : space.rank]
        suspects = np.setdiff1d(part.inliers[(mixes**2).sum(1) > 0.9], part.isolated or [])
        return any(data.rank(part.inliers[part.inliers != j]) < space.rank for j in suspects)

    def examine(self) -> tuple[Reasons, dict[int, Reasons]]:
        """The doubts about the class, and about each of its points."""
        part, own = self.part, self.own
        doubts = {name: self._margin_doubt(name) for name in GUARANTEES}
        guarantees = [name for name in GUARANTEES if own[name].verdict == "holds" and not doubts[name]]
        points = {j: self._at_point(j, guarantees) for j in part.members}
        for name in ("drc", "ssc_bp", "ssc_omp"):
            each = ((f"at point {j}", self.each[j][name], points[j].get(name)) for j in part.members)
            doubts[name] = _together(own[name].verdict, each)
        for name, consequence in (("theorem15", "drc"), ("dual_directions", "ssc_bp")):
            if own[consequence].verdict == "fails" and not doubts[consequence]:
                doubts[name] = None
        if "theorem15" not in guarantees:
            proved = part.standing("omp").verdict != "undecided"
            doubts["new_signals"] = Guard(part, self.atoms.data).reason("omp") if proved else FOLLOWS
        doubts |= {f"connected_{kind}": self._connection_doubt(kind) for kind in PURSUITS}
        both = ((f"for {k.upper()}", own[f"connected_{k}"], doubts[f"connected_{k}"]) for k in PURSUITS)
        doubts["connected"] = _together(own["connected"].verdict, both)
        reasons = {name: reason for name, reason in doubts.items() if reason and own[name].verdict != "undecided"}
        return reasons | ({"isolated": NEAR_SPAN} if self._nearly_isolated() else {}), points


@dataclass
class Doubts:
    """The reason for each result that is withheld."""

    overall: Reasons = field(default_factory=dict)
    classes: dict[str, Reasons] = field(default_factory=dict)
    points: dict[int, Reasons] = field(default_factory=dict)

    def removed_from(self, claims: JSON) -> JSON:
        """Each class and point names what it loses. Components go with any doubt about their edges."""
        lost: dict[str, set[str]] = {label: set(reasons) for label, reasons in self.classes.items()}
        for j, point in enumerate(claims["points"]):
            _withhold(point, self.points.get(j))
            lost.setdefault(point["label"], set()).update(point.get("within_rounding", ()))
        for part in claims["subspaces"]:
            _withhold(part, self.classes.get(part["label"]))
            for kind in PURSUITS:
                if part["label"] not in self.classes or lost[part["label"]] & {f"connected_{kind}", FACTS[kind][0]}:
                    for key in ("components", "sure_components"):
                        part[key].pop(kind, None)
        return claims


def _withhold(claim: JSON, names: Collection[str] | None) -> None:
    """None stands for a part that was never examined."""
    stated = [
        *claim["verdicts"],
        *(name for facts in (*FACTS.values(), ["in_span", "isolated"]) for name in facts if name in claim),
    ]
    if withheld := [name for name in stated if names is None or name in names]:
        claim["within_rounding"] = withheld
    for name in withheld:
        del (claim if name in claim else claim["verdicts"])[name]


def _examine(proof: Cluster, data: Rounded, run: Run) -> Doubts:
    doubts = Doubts()

    def work() -> None:
        atoms = Atoms(data)
        for label, part in proof.classes.items():
            own, points = _ClassGuard(part, atoms).examine()
            tick()  # a comparison that was cut short may yet succeed when the claims are written
            doubts.classes[label] = own
            doubts.points |= points

    examined(run, work)
    unchecked = dict.fromkeys(proof.verdict_names, UNCHECKED)
    for name in proof.verdict_names:
        each = (
            (f"in class {printable(label)}", standing, doubts.classes.get(label, unchecked).get(name))
            for label, standing in run.do(lambda name=name: proof.by_class(name), at_least=GRACE).items()  # type: ignore[misc]
        )
        if (verdict := proof.standing(name).verdict) != "undecided" and (reason := _together(verdict, each)):
            doubts.overall[name] = reason
    return doubts


def _steps(proof: Cluster) -> int:
    return sum(len(group["evidence"]) for group in proof.evidence)


def within_rounding(proof: Cluster, asked: Collection[str], data: Rounded, run: Run) -> Doubts:
    """What is to be withheld. If that is a verdict that was asked, fuller evidence may show a wider margin."""
    doubts, steps = _examine(proof, data, run), _steps(proof)
    if doubtful := doubts.overall.keys() & set(asked):
        run.search(ClusterSearch(proof, {*doubtful, "ssc_bp", "ssc_omp"}, VALUES, each=True).run)
        if _steps(proof) > steps:
            return _examine(proof, data, run)
    return doubts
