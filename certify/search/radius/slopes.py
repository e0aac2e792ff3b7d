"""The logarithms of the values that conditions compare, in doubles, each with its gradient in the atoms.

Every value is a maximum over witnesses, such as a dual point and an outlier. Its gradient is a weighted mean over the
witnesses that come within about `softness` of the maximum, so that a step which lowers one does not raise the next.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from certify.exact.decide import Rows
from certify.kernel.cells import Cells, signs_of
from certify.search.enumeration import expected_cells
from certify.search.hunt.measures import Doubles, lengths
from certify.search.precision import DOUBLES, scatter
from certify.search.simplex import least_l1, renumber

TINY = 1e-300
FLAT = 1e-13  # a share of a length below which a direction counts as absent
MOST_ACTIVE = 12
MOST_HULL = 3000  # cells; beyond that, the dual points that matter are found by ascent
MOST_PROGRAMS = 200


class Slope(NamedTuple):
    """`pull(weight)` adds that multiple of the gradient to the gauge's."""

    value: float
    pull: Callable[[float], None]

    def plus(self, other: Slope) -> Slope:
        def pull(weight: float) -> None:
            self.pull(weight)
            other.pull(weight)

        return Slope(self.value + other.value, pull)

    def minus(self, other: Slope) -> Slope:
        return self.plus(Slope(-other.value, lambda weight: other.pull(-weight)))


def constant(value: float) -> Slope:
    return Slope(value, lambda _: None)


def log(x: Doubles) -> Doubles:
    return np.log(np.abs(x) + TINY)


def spanning(rows: Doubles, count: int) -> Rows:
    """So many rows, each the farthest from the span of those before."""
    picks = []
    for _ in range(count):
        picks.append(int(lengths(rows).argmax()))
        step = rows[picks[-1]] / (lengths(rows[picks[-1]]) + TINY)
        rows = rows - np.outer(rows @ step, step)
    return np.array(picks, np.intp)


class Gauge:
    """One dictionary, with one atom a row, and the gradient that is being summed."""

    def __init__(self, atoms: Doubles, softness: float) -> None:
        self.atoms, self.softness = atoms, softness
        self.gradient = np.zeros_like(atoms)

    def largest(self, values: Doubles, pull_one: Callable[..., None]) -> Slope:
        """`pull_one(weight, *index)` adds the gradient of one of the values."""
        flat = values.ravel()

        def pull(weight: float) -> None:
            active = np.flatnonzero(flat >= flat.max() - 4 * self.softness)
            active = active[np.argsort(-flat[active], kind="stable")[:MOST_ACTIVE]]
            shares = np.exp((flat[active] - flat.max()) / self.softness)
            for k, share in zip(active, shares / shares.sum(), strict=True):
                pull_one(weight * share, *np.unravel_index(k, values.shape))

        return Slope(float(flat.max()), pull) if flat.size else constant(log(0))

    def worst(self, slopes: Sequence[Slope]) -> Slope:
        return self.largest(np.array([slope.value for slope in slopes]), lambda weight, k: slopes[k].pull(weight))

    def babel(self, size: int) -> Slope:
        """The largest sum of `size` cosines with one atom. For size 1 it is the coherence."""
        gram = self.atoms @ self.atoms.T * (1 - np.eye(len(self.atoms)))
        nearest = np.argsort(-np.abs(gram), 1)[:, :size]
        sums = np.abs(np.take_along_axis(gram, nearest, 1)).sum(1)

        def pull(weight: float, j: int) -> None:
            signs = np.sign(gram[j, nearest[j]]) * weight / (sums[j] + TINY)
            self.gradient[j] += signs @ self.atoms[nearest[j]]
            self.gradient[nearest[j]] += np.outer(signs, self.atoms[j])

        return self.largest(log(sums), pull)


class Residual:
    """What is left of a point by the coefficients x on some chosen atoms, whose products with it are held fixed.

    Those products are 0 for OMP, and ±λ for the Lasso.
    """

    def __init__(self, gauge: Gauge, point: int, chosen: Rows, x: Doubles | None = None) -> None:
        self.gauge, self.point, self.chosen, self.rows = gauge, point, chosen, gauge.atoms[chosen]
        self.inverse = np.linalg.pinv(self.rows)
        self.x = gauge.atoms[point] @ self.inverse if x is None else x
        self.vector = gauge.atoms[point] - self.x @ self.rows
        self.products = gauge.atoms @ self.vector

    def best(self, atoms: Rows) -> Slope:
        """The largest product with these atoms."""
        gauge = self.gauge

        def pull(weight: float, k: int) -> None:
            j, share = atoms[k], weight / (self.products[atoms[k]] or TINY)
            y = gauge.atoms[j] @ self.inverse
            across = gauge.atoms[j] - y @ self.rows
            gauge.gradient[j] += share * self.vector
            gauge.gradient[self.point] += share * across
            gauge.gradient[self.chosen] -= share * (np.outer(self.x, across) + np.outer(y, self.vector))

        return gauge.largest(log(self.products[atoms]), pull)


class Span:
    """Inliers of a given rank, against some outliers. `frame` is an orthonormal basis, one vector a column."""

    def __init__(self, gauge: Gauge, inliers: Rows, rank: int) -> None:
        self.gauge, self.inliers, self.rank = gauge, inliers, rank
        self.outliers = np.delete(np.arange(len(gauge.atoms)), inliers)
        self.frame = np.linalg.svd(gauge.atoms[inliers], full_matrices=False)[2][:rank].T
        self.coordinates = gauge.atoms @ self.frame

    def shadow(self) -> Slope:
        """`subspace_coherence`."""
        gauge, sizes = self.gauge, lengths(self.coordinates[self.outliers])

        def pull(weight: float, k: int) -> None:
            j, share = self.outliers[k], weight / (sizes[k] ** 2 + TINY)
            inside = self.frame @ self.coordinates[j]
            x = np.linalg.lstsq(self.coordinates[self.inliers].T, self.coordinates[j])[0]
            gauge.gradient[j] += share * inside
            gauge.gradient[self.inliers] += share * np.outer(x, gauge.atoms[j] - inside)

        return gauge.largest(log(sizes), pull)

    def maximisers(self, atoms: Rows, signals: Doubles) -> tuple[Cells, Doubles]:
        """For each signal, in coordinates, the cell and the point of these atoms' polar with the largest product."""
        found = least_l1(DOUBLES, self.coordinates[atoms], signals, spanning(self.coordinates[atoms], self.rank))
        return renumber(found.cells, atoms), found.points

    def cells(self, atoms: Rows) -> Cells:
        """Of all the dual points of these inliers if they are few. Else of the long ones, and each outlier's best."""
        from scipy.spatial import ConvexHull, QhullError

        if 1 < self.rank <= 8 and expected_cells(self.rank, len(atoms)) <= MOST_HULL:
            codes = np.arange(2 * len(atoms))
            with suppress(QhullError):
                hull = ConvexHull(self.coordinates[atoms[codes >> 1]] * signs_of(codes[:, None]), qhull_options="QJ")
                cells = np.sort(renumber(hull.simplices.astype(np.intp), atoms), 1)
                return np.compress(cells[:, 0] & 1 == 0, cells, 0)  # one of each ± pair
        signals = np.vstack([self.coordinates[self.outliers], scatter(32, self.rank) - 0.5])
        found = []
        for _ in range(4):
            cells, signals = self.maximisers(atoms, signals)
            found.append(np.sort(cells, 1))
        return np.unique(np.vstack(found), axis=0)


class DualPoints:
    """The points of those of some cells that are independent."""

    def __init__(self, span: Span, cells: Cells) -> None:
        self.span, self.gauge = span, span.gauge
        faces = span.coordinates[cells >> 1] * signs_of(cells)[..., None]
        sound = np.abs(np.linalg.det(faces)) > FLAT**2 * lengths(faces).prod(1)
        self.cells, self.inverses = cells[sound], np.linalg.inv(faces[sound])
        self.points = self.inverses.sum(2)
        self.norms = lengths(self.points)
        self.products = self.points @ span.coordinates[span.outliers].T

    def _on_cell(self, k: int, gradient: Doubles) -> None:
        self.gauge.gradient[self.cells[k] >> 1] += signs_of(self.cells[k])[:, None] * gradient

    def _through(self, k: int, vector: Doubles) -> None:
        """Add the gradient of vector·ω. With the cell's atoms as the rows of F, ω is Fᵀ(FFᵀ)⁻¹1."""
        frame, inverse, point = self.span.frame, self.inverses[k], self.points[k]
        inside = vector @ frame
        self._on_cell(k, np.outer(point @ inverse, vector - frame @ inside) - np.outer(inside @ inverse, frame @ point))

    def _pull_norm(self, weight: float, k: int) -> None:
        self._through(k, weight * self.span.frame @ self.points[k] / self.norms[k] ** 2)

    def _pull_product(self, weight: float, k: int, i: int) -> None:
        j, share = self.span.outliers[i], weight / (self.products[k, i] or TINY)
        self.gauge.gradient[j] += share * self.span.frame @ self.points[k]
        self._through(k, share * self.gauge.atoms[j])

    def radius(self) -> Slope:
        """The reciprocal of the inradius."""
        return self.gauge.largest(log(self.norms), self._pull_norm)

    def omp_ratio(self) -> Slope:
        return self.gauge.largest(log(self.products), self._pull_product)

    def coherence(self) -> Slope:
        def pull(weight: float, k: int, i: int) -> None:
            self._pull_product(weight, k, i)
            self._pull_norm(-weight, k)

        return self.gauge.largest(log(self.products / self.norms[:, None]), pull)

    def bp_ratio(self) -> Slope:
        """The largest ω·Ψz with Ψz in S and ‖z‖₁ = 1, which is the least ‖Ψᵀη‖∞ among the η that project to ω."""
        span, psi = self.span, self.gauge.atoms[self.span.outliers]
        left, sizes, right = np.linalg.svd(psi - span.coordinates[span.outliers] @ span.frame.T, full_matrices=False)
        beyond = sizes > 100 * FLAT * lengths(psi).max(initial=0)
        across, lift = left[:, beyond], right[beyond] / sizes[beyond, None]
        rest = self.products - self.products @ across @ across.T
        sizes = np.abs(rest).max(1, initial=0)  # each bounds its point's ratio
        live = np.argsort(-sizes)[: min(MOST_PROGRAMS, (sizes > 1e-9).sum())]
        if len(live) == 0:
            return constant(log(0))
        basis, rest = spanning(across, across.shape[1]), rest[live]
        misses = rest - np.linalg.solve(across[basis], rest[:, basis].T).T @ across.T
        start = np.c_[np.tile(basis, (len(live), 1)), np.abs(misses).argmax(1)]
        found = least_l1(DOUBLES, across, np.eye(len(basis) + 1)[[-1] * len(live)], start, rest)

        def pull(weight: float, row: int) -> None:
            k, atoms, cost = live[row], found.cells[row] >> 1, found.costs[row]
            z = np.linalg.inv(np.c_[across[atoms], rest[row, atoms]])[-1]
            eta = span.frame @ self.points[k] + (found.points[row, :-1] / cost - self.products[k] @ across) @ lift
            self.gauge.gradient[span.outliers[atoms]] += weight * np.outer(z, eta)
            self._on_cell(k, -weight * np.outer(z @ psi[atoms] @ span.frame @ self.inverses[k], eta))

        return self.gauge.largest(-log(found.costs), pull)
