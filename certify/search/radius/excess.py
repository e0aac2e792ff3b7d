"""For each verdict, the logarithm of its condition's left side over its right: negative where it seems to hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.cells import Cells
from certify.kernel.conditions import LADDER
from certify.search.hunt import measures
from certify.search.hunt.measures import Doubles, lengths
from certify.search.precision import Stuck
from certify.search.radius.slopes import FLAT, DualPoints, Gauge, Residual, Slope, Span, constant, log

Excess: TypeAlias = Callable[[Gauge], Slope]
OF_CLASSES = ("theorem15", "dual_directions", "ssc_bp", "ssc_omp")
MOST_SCREENED = 2**22  # entries, when supports are compared
KEPT_SUPPORTS, ACTIVE_SUPPORTS = 300, 8


class Group(NamedTuple):
    """Atoms that must have this rank."""

    atoms: Rows
    rank: int


def theorem14(size: int, gauge: Gauge) -> Slope:
    return gauge.babel(1).plus(constant(log(2 * size - 1)))


def babel(size: int, gauge: Gauge) -> Slope:
    first, second = gauge.babel(size), gauge.babel(size - 1)
    total = float(np.logaddexp(first.value, second.value))

    def pull(weight: float) -> None:
        for part in (first, second):
            part.pull(weight * np.exp(part.value - total))

    return Slope(total, pull)


def of_partition(name: str, inliers: Group, gauge: Gauge) -> Slope:
    span = Span(gauge, *inliers)
    points = DualPoints(span, span.cells(inliers.atoms))
    if name in ("omp", "bp"):
        return points.omp_ratio() if name == "omp" else points.bp_ratio()
    return (span.shadow() if name == "prc" else points.coherence()).plus(points.radius())


def _selections(span: Span) -> Iterator[Slope]:
    """Every step of OMP on every point, for as long as it keeps to the class."""
    for point in span.inliers:
        tick()
        chosen, own = span.inliers[:0], span.inliers[span.inliers != point]
        while len(chosen) < span.rank:
            left = Residual(span.gauge, point, chosen)
            if lengths(left.vector) < FLAT * lengths(span.gauge.atoms[point]):
                break
            yield left.best(span.outliers).minus(left.best(own))
            chosen = np.append(chosen, own[np.abs(left.products[own]).argmax()])


def _of_class(name: str, span: Span) -> Slope:
    if name == "ssc_omp":
        return span.gauge.worst(list(_selections(span)))
    rests = {point: span.inliers[span.inliers != point] for point in span.inliers}

    def directions() -> DualPoints:
        cells = [span.maximisers(rest, span.coordinates[[point]])[0] for point, rest in rests.items()]
        return DualPoints(span, np.vstack(cells))

    def polars() -> Iterator[Cells]:
        for rest in rests.values():
            tick()
            yield span.cells(rest)

    if name == "ssc_bp":
        return directions().bp_ratio()
    points = DualPoints(span, np.unique(np.vstack(list(polars())), axis=0))
    return (points if name == "theorem15" else directions()).coherence().plus(points.radius())


def of_classes(name: str, classes: Sequence[Group], gauge: Gauge) -> Slope:
    return gauge.worst([_of_class(name, Span(gauge, *group)) for group in classes])


def _lasso(gauge: Gauge, point: int, own: Rows, level: float) -> Residual:
    """The residual is the nearest vector to the point with no product above λ, which is a least-distance program."""
    from scipy.optimize import nnls

    signed = np.vstack([gauge.atoms[own], -gauge.atoms[own]])
    system = np.vstack([-signed.T, signed @ gauge.atoms[point] - level])
    try:
        weights = nnls(system, np.eye(len(system))[-1])[0]
    except RuntimeError:
        raise Stuck from None
    x = np.subtract(*weights.reshape(2, -1)) / (1 - system[-1] @ weights)
    return Residual(gauge, point, own[x != 0], x[x != 0])


def ssc_lasso(level: float, classes: Sequence[Group], gauge: Gauge) -> Slope:
    """Within its class each point must have a product above λ, and leave a residual that has none with the others."""
    slopes, bar = [], constant(log(level))
    for members, _ in classes:
        others = np.delete(np.arange(len(gauge.atoms)), members)
        for point in members:
            tick()
            own = members[members != point]
            slopes.append(bar.minus(Residual(gauge, point, own[:0]).best(own)))
            slopes.append(_lasso(gauge, point, own, level).best(others).minus(bar))
    return gauge.worst(slopes)


def likely_supports(atoms: Doubles, size: int, most: int) -> Rows:
    """All the supports of a size if they are few. Else each atom's nearest neighbours, with it and without it."""
    if comb(len(atoms), size) <= most:
        return measures.subsets(len(atoms), size)  # type: ignore[no-any-return]
    nearest = np.argsort(-np.abs(atoms @ atoms.T), 1)
    return np.unique(np.sort(np.vstack([nearest[:, :size], nearest[:, 1 : size + 1]]), 1), axis=0)[:most]


class Supports:
    """A condition on all the supports of one size. Those that stand worst at the start are watched."""

    def __init__(self, name: str, atoms: Doubles, size: int, failing: Sequence[Rows]) -> None:
        self.name, self.size, self.failing = name, size, failing
        most = MOST_SCREENED // (len(atoms) * (atoms.shape[1] + 2**size))
        if most == 0:
            raise Stuck
        self.watched = likely_supports(atoms, size, most)
        self.watched = self.worst(atoms, KEPT_SUPPORTS)

    def worst(self, atoms: Doubles, count: int) -> Rows:
        """So many supports. OMP's condition stands in for BP's, which has no closed form."""
        if len(self.watched) <= count:
            return self.watched
        rest = np.array([np.delete(np.arange(len(atoms)), support) for support in self.watched])
        gaps = measures.partition(atoms[self.watched], atoms[rest], self.size, ())
        return self.watched[np.argsort(gaps["omp" if self.name == "bp" else self.name])[:count]]

    def __call__(self, gauge: Gauge) -> Slope:
        supports = [*self.worst(gauge.atoms, ACTIVE_SUPPORTS * (4 if self.name == "bp" else 1)), *self.failing]
        return gauge.worst([of_partition(self.name, Group(support, self.size), gauge) for support in supports])


def of_sparsity(name: str, atoms: Doubles, size: int, failing: Sequence[Rows]) -> Excess | None:
    """None where the verdict turns on dependence alone."""
    if name in ("theorem14", "babel"):
        return partial(theorem14 if name == "theorem14" else babel, size)
    if name in LADDER and size < len(atoms) and size <= atoms.shape[1]:
        return Supports(name, atoms, size, failing)
    return None
