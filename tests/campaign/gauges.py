"""Each claim about a tolerance as a number that the screen can work out for a member, and a bound on that number."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tests.campaign import screen
from tests.campaign.screen import Polar, Representations
from tests.oracle import number

SIDES = {
    "prc": ("subspace_coherence", "inradius"),
    "drc": ("dual_coherence", "inradius"),
    "theorem15": ("dual_coherence", "inradius"),
    "dual_directions": ("direction_coherence", "inradius"),
    "omp": ("omp_ratio", 1),
    "bp": ("bp_ratio", 1),
}


class Gauge(NamedTuple):
    """The claim is that `read(atoms, signals)` does not pass `bound`, on this `side` of it: 1 above, −1 below."""

    name: str
    read: Callable
    bound: float
    side: int


def _enclosures(claims, values, prefix=""):
    for name, claim in claims.get("values", {}).items():
        if lower := float(number(claim["lower"])):
            yield Gauge(f"{prefix}{name} from below", values[name], lower, -1)
        if claim["upper"] != "Infinity" and claim["upper"] not in ("0", "1"):
            yield Gauge(f"{prefix}{name} from above", values[name], float(number(claim["upper"])), 1)


def _verdict(name, word, margin):
    """The margin is positive where the condition holds."""
    if word in ("holds", "fails"):
        yield Gauge(f"{name} {word}", margin, 0, -1 if word == "holds" else 1)


def _comparisons(claims, values, sides, prefix=""):
    def margin(left, right, *member):
        return (values[right](*member) if right in values else right) - values[left](*member)

    for name, word in claims.get("verdicts", {}).items():
        if name in sides:
            yield from _verdict(prefix + name, word, partial(margin, *sides[name]))


def _polar(inliers, outliers, rank, method, *arguments):
    return lambda atoms, _: method(Polar(atoms[:, inliers], atoms[:, outliers], rank), *arguments)


def _of_partition(claims, members):
    [(inliers, rank)] = members.ranks
    outliers = [j for j in range(len(members.data)) if j not in inliers]
    polar = partial(_polar, inliers, outliers, rank)
    values = {name: polar(getattr(Polar, name)) for name in claims["values"] if name != "coherence"}
    values["coherence"] = lambda atoms, _: screen.coherence(atoms)
    yield from _enclosures(claims, values)
    yield from _comparisons(claims, values, SIDES | {"theorem14": ("coherence", 1 / (2 * len(inliers) - 1))})
    if claims["dual_points"] and len(inliers) > rank:
        yield Gauge("dual_points", polar(Polar.count_margin, claims["dual_points"]), 0, -1)


def _of_pursuits(claims, among, inliers, signal, prefix=""):
    """`signal` picks the signals from the atoms and the members' own signals."""

    def omp(allowed):
        return lambda atoms, own: screen.omp_margin(atoms[:, among], signal(atoms, own), np.isin(among, allowed))

    def bp(method, *sets):
        marks = [np.isin(among, each) for each in sets]
        return lambda atoms, own: method(Representations(atoms[:, among], signal(atoms, own)), *marks)

    yield from _enclosures(claims, {name: bp(getattr(Representations, name)) for name in ("l1_norm", "residual_norm")})
    for name, word in claims.get("verdicts", {}).items():
        if name.endswith(("omp", "bp")):
            margin = omp(inliers) if name.endswith("omp") else bp(Representations.bp_margin, inliers)
            yield from _verdict(prefix + name, word, margin)
    if claims.get("selected"):
        yield Gauge(f"{prefix}selected", omp(claims["selected"]), 0, -1)
    if claims.get("support"):
        yield Gauge(f"{prefix}support gains no atom", bp(Representations.bp_margin, claims["support"]), 0, -1)
        yield Gauge(f"{prefix}support loses no atom", bp(Representations.least_share, claims["support"]), 0, -1)


def _of_class(claims, own, rank, count):
    others = [j for j in range(count) if j not in own]

    def worst(pick, value):
        def read(atoms, _):
            polars = {j: Polar(atoms[:, [k for k in own if k != j]], atoms[:, others], rank) for j in own}
            return pick([value(polar, atoms[:, j]) for j, polar in polars.items()], axis=0)

        return read

    values = {
        "inradius": worst(np.min, lambda polar, _: polar.inradius()),
        "dual_coherence": worst(np.max, lambda polar, _: polar.dual_coherence()),
        "direction_coherence": worst(np.max, Polar.direction_coherence),
    }
    if claims["values"]:
        yield from _enclosures(claims, values, "class ")
        values["drc"] = worst(np.max, lambda polar, _: polar.dual_coherence() / polar.inradius())
        yield from _comparisons(claims, values, SIDES | {"drc": ("drc", 1)}, "class ")


def _of_cluster(claims, members):
    count, labels = len(members.data), members.question["labels"]
    for own, rank in members.ranks:
        [part] = [part for part in claims["subspaces"] if part["label"] == labels[own[0]]]
        yield from _of_class(part, own, rank, count)
        for j in own if count > 1 else ():
            among = [k for k in range(count) if k != j]
            point = claims["points"][j] if part["isolated"] == [] else claims["points"][j] | {"verdicts": {}}
            yield from _of_pursuits(point, among, own, lambda atoms, _, j=j: atoms[:, j], "point ")


def gauges(certificate, members):
    """For the claims of a certificate that states all that is proved."""
    claims, everyone = certificate["claims"], list(range(len(members.data)))
    if certificate["command"] == "pursue":
        return list(_of_pursuits(claims, everyone, members.question.get("inliers", everyone), lambda _, own: own))
    return list((_of_cluster if certificate["command"] == "cluster" else _of_partition)(claims, members))
