"""One class of points: its values, and what follows for each of its points."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import ClassVar

from certify.exact.decide import Rows
from certify.exact.real import Real, largest, smallest
from certify.kernel.cluster import rules
from certify.kernel.cluster.rules import COHERENCE, DIRECTION, INRADIUS, ISOLATED, LEFT_OUT, Direction, LeftOut
from certify.kernel.conditions import CONDITIONS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Bound, Rules, Standing, Value
from certify.kernel.pursuit.proof import FAILS, HOLDS, STRICTLY_FAILS, Pursuits, truth
from certify.kernel.pursuit.target import Target

VALUES = ("inradius", "dual_coherence", "direction_coherence")
GUARANTEES = ("theorem15", "dual_directions")
PURSUITS = ("bp", "omp")


def all_of(standings: Iterable[Standing]) -> Standing:
    """The standing of several conditions together, which is that of the worst."""
    return Standing(*map(max, zip(*standings, strict=True)))


def follows(own: Standing, premise: Standing) -> Standing:
    """The standing of a condition that holds whenever `premise` does."""
    return HOLDS if premise == HOLDS else own


def needs(own: Standing, *consequences: Standing) -> Standing:
    """The standing of a condition that implies these."""
    return own.meet(FAILS) if any(other.verdict == "fails" for other in consequences) else own


def _extreme(pick: Callable[[list[Real]], Real], values: list[Value]) -> Value:
    """The least or the largest of some values."""
    uppers = [value.upper for value in values if value.upper is not None]
    lower = pick([value.lower for value in values])
    if all(value.lower is value.upper for value in values):
        return Value.point(lower)
    return Value(lower, pick(uppers) if uppers and (pick is smallest or len(uppers) == len(values)) else None)


def worst(name: str, values: list[Value]) -> Value:
    """The least of some inradii, or the largest of some coherences."""
    return _extreme(smallest if name == "inradius" else largest, values)


def components(atoms: list[int], edges: dict[int, Collection[int]]) -> list[list[int]]:
    """The connected components of these atoms, when each j is joined to those of them in edges[j]."""
    part = {j: [j] for j in atoms}
    for j, others in edges.items():
        for k in others:
            if k in part and part[k] is not part[j]:
                small, large = sorted((part[j], part[k]), key=len)
                large += small
                part.update(dict.fromkeys(small, large))
    return sorted(sorted(members) for j, members in part.items() if members[0] == j)


class Without(Partition):
    """The rest of a point's class, against the other classes."""

    def __init__(self, whole: Class, point: int) -> None:
        self._others = whole.outliers
        super().__init__(whole.dictionary, Node({"inliers": [k for k in whole.members if k != point]}, "class"))

    def _outliers(self) -> Rows:
        return self._others


class Class(Partition):
    """One class against all the others. As a `Partition` it is about new signals, for which no point is left out."""

    unstated_names = (INRADIUS, COHERENCE)
    rules: ClassVar[Rules] = Partition.rules | {
        "basis": rules.basis,
        "weights": rules.weights,
        "leave-one-out": rules.leave_one_out,
        "direction": rules.direction,
        "halves": rules.halves,
    }

    def __init__(self, dictionary: Dictionary, label: str, members: list[int]) -> None:
        super().__init__(dictionary, Node({"inliers": members}, "class"))
        self.label, self.members = label, members
        self.without: dict[int, Without] = {}
        self.pursuits: dict[int, Pursuits] = {}
        self._measured: dict[tuple[str, int], Value] = {}

    @property
    def isolated(self) -> list[int] | None:
        """The points outside the span of the rest; None until the basis is fixed."""
        return self.fact(ISOLATED)

    @property
    def left_out(self) -> dict[int, LeftOut] | None:
        return self.fact(LEFT_OUT)

    @property
    def directions(self) -> list[Direction]:
        return DIRECTION.among(self.findings)

    @property
    def spanned(self) -> bool | None:
        """Whether each point lies in the span of the rest; None if that is not known."""
        return not self.isolated if self.has_basis else None

    @property
    def disjoint(self) -> bool:
        """Whether the span of the other classes is proved to meet this one's only at 0."""
        return any(step["rule"] == "disjoint" for step in self.evidence)

    def leaving_out(self, point: int) -> Without:
        """The proof about the rest of the class, which must be `spanned`."""
        if point not in self.without:
            self.without[point] = Without(self, point)
        return self.without[point]

    @cached_property
    def others(self) -> frozenset[int]:
        return frozenset(self.outliers.tolist())

    def pursuit(self, point: int) -> Pursuits:
        """The proof about one point, represented by all the others."""
        if point not in self.pursuits:
            target = Target.of_atom(self.dictionary, point, self.dictionary.atoms)
            self.pursuits[point] = Pursuits(target, self.inliers[self.inliers != point], self.others, Node({}, "point"))
        return self.pursuits[point]

    def point_facts(self, point: int) -> JSON:
        return self.pursuits[point].facts() if point in self.pursuits else {}

    def measured(self, name: str) -> Value:
        """r_i, μ(Ψ_i, D_i) or μ(Ψ_i, V_i). Nothing is known of them unless the class is `spanned`."""
        key = name, sum(len(proof.evidence) for proof in (self, *self.without.values()))
        if key not in self._measured:
            self._measured[key] = Value.of(self._bounds(name)) if self.spanned else Value()
        return self._measured[key]

    def _bounds(self, name: str) -> list[Bound]:
        """Lemma: D_i holds the whole class's dual points, and both D_i and V_i lie in its subspace."""
        shadow = Bound(name, upper=self.value("subspace_coherence").upper)
        if name == "direction_coherence":
            parts = {found.point: Value.point(found.coherence) for found in self.directions}
            bounds = [shadow]
        else:
            parts, whole = {j: proof.value(name) for j, proof in self.without.items()}, self.value(name)
            if name == "inradius":
                bounds = [*self.found(INRADIUS), Bound(name, upper=whole.upper)]
            else:
                bounds = [*self.found(COHERENCE), Bound(name, lower=whole.lower), shadow]
        unknown = [Value()] if len(parts) < len(self.members) else []
        each = worst(name, [*parts.values(), *unknown])
        return [*bounds, Bound(name, each.lower, each.upper)]

    def _compare(self, name: str) -> Standing:
        """The standing of `theorem15` or `dual_directions`, from the values alone."""
        if self.spanned is False:
            return STRICTLY_FAILS
        known = self._standings.get(name, Standing())
        if known.least < known.most:
            left, right = CONDITIONS[name].sides(self.measured, Value.point, len(self.members))
            self._standings[name] = known.meet(left.against(right))
        return self._standings[name]

    def _pursued(self, point: int, kind: str, isolated: Collection[int] | None) -> Standing:
        """OMP may select no outlier for an isolated point, which fails all the same. BP cannot represent it."""
        if point in (isolated or ()):
            return STRICTLY_FAILS
        own = self.pursuits[point].standing(kind) if point in self.pursuits else Standing()
        return Standing(own.least) if kind == "omp" and isolated is None else own

    def _drc(self, point: int, each: dict[int, LeftOut] | None) -> Standing:
        if each:
            return Value.point(each[point].coherence).against(Value.point(each[point].inradius))
        return self.without[point].standing("drc") if point in self.without else Standing()

    def point_standings(self) -> dict[int, dict[str, Standing]]:
        """Lemma: Theorem 15 implies the DRC at each point, and that both pursuits (Theorem 5); (24) implies BP.

        So does being `disjoint`, since then the other classes' share of a representation is 0 and only costs.
        """
        theorem, directions = map(self._compare, GUARANTEES)
        for_bp = HOLDS if self.spanned and HOLDS not in (theorem, directions) and self.disjoint else directions
        found, spanned, isolated, left_out = {}, self.spanned, self.isolated, self.left_out
        for j in self.members:
            bp, omp = (self._pursued(j, kind, isolated) for kind in PURSUITS)
            drc = needs(follows(self._drc(j, left_out), theorem), bp, omp) if spanned else Standing()
            found[j] = {"drc": drc, "ssc_bp": follows(follows(bp, drc), for_bp), "ssc_omp": follows(omp, drc)}
        return found

    def edges(self, kind: str, sure: bool = False) -> dict[int, Collection[int]]:
        """For each point where that is known, the atoms that some outcome uses; with `sure`, some that all use."""
        found: dict[int, Collection[int]] = {}
        for j, proof in self.pursuits.items():
            if kind == "omp" and (branches := proof.branches):
                found[j] = branches.always if sure else branches.selected
            elif kind == "bp" and "support" in (facts := proof.facts()):
                found[j] = facts["support"] if facts["unique"] or not sure else ()
        return found

    def _connected(self, kind: str) -> Standing:
        edges = self.edges(kind)
        whole = len(components(self.members, edges)) == 1
        return truth(whole if whole or len(edges) == len(self.members) else None)

    def standings(self, points: dict[int, dict[str, Standing]]) -> dict[str, Standing]:
        """Every verdict on this class, given its `point_standings`."""
        found = {name: all_of(each[name] for each in points.values()) for name in ("drc", "ssc_bp", "ssc_omp")}
        if self.spanned is False:
            found["drc"] = STRICTLY_FAILS
        theorem = needs(self._compare("theorem15"), found["drc"])
        connected = {f"connected_{kind}": self._connected(kind) for kind in PURSUITS}
        return {
            "theorem15": theorem,
            "dual_directions": needs(self._compare("dual_directions"), found["ssc_bp"]),
            **found,
            "new_signals": follows(self.standing("omp"), theorem),
            **connected,
            "connected": all_of(connected.values()),
        }
