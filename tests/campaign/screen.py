"""Values and margins of many small dictionaries at once, by brute force in doubles. Nothing here comes from `certify`.

They only guide the search for a member that refutes a claim; the oracle judges what is found. Atoms are arrays of
(dictionary, atom, coordinate), and are already normalised if they are to be.
"""

from itertools import combinations, product

import numpy as np

SMALL = 1e-9  # relative; less counts as zero


def _norms(x):
    return np.linalg.norm(x, axis=-1)


def _largest(x):
    return np.abs(x).reshape(len(x), -1).max(1, initial=0)


def coherence(atoms):
    return _largest(atoms @ atoms.mT * (1 - np.eye(atoms.shape[1])))


class Polar:
    """The point of every cell of the inliers, and the least `slack` that the other inliers have at it."""

    def __init__(self, inliers, outliers, rank):
        self.span = np.linalg.svd(inliers / _norms(inliers)[..., None])[2][:, :rank]
        phi, self.psi, self.outliers = inliers @ self.span.mT, outliers @ self.span.mT, outliers
        cells = np.array(list(combinations(range(phi.shape[1]), rank)))
        signs = np.array([(1, *rest) for rest in product((1, -1), repeat=rank - 1)], float)
        matrices = phi[:, cells]
        regular = np.abs(np.linalg.det(matrices / _norms(matrices)[..., None])) > SMALL
        points = np.linalg.solve(np.where(regular[..., None, None], matrices, np.eye(rank)), signs.T).mT
        others = np.array([[j not in cell for j in range(phi.shape[1])] for cell in cells])
        slack = 1 - (np.abs(points @ phi.mT[:, None]) * others[:, None]).max(-1)
        self.slack = np.where(regular[..., None], slack, -1).reshape(len(phi), -1)
        self.points = points.reshape(len(phi), -1, rank) * (self.slack > -SMALL)[..., None]

    def _nearness(self):
        return np.abs(self.points @ self.psi.mT).max(-1, initial=0) / np.maximum(_norms(self.points), 1e-300)

    def inradius(self):
        return 1 / _norms(self.points).max(1)

    def subspace_coherence(self):
        return _largest(_norms(self.psi))

    def dual_coherence(self):
        return _largest(self._nearness())

    def omp_ratio(self):
        return _largest(self.points @ self.psi.mT)

    def bp_ratio(self):
        """Over the circuits of the outliers' parts orthogonal to the inliers."""
        parts, best = self.outliers - self.psi @ self.span, np.zeros(len(self.psi))
        lengths, count = _norms(self.outliers), parts.shape[1]
        for some in (list(some) for size in range(count) for some in combinations(range(count), size + 1)):
            units = parts[:, some] / lengths[:, some, None]
            z = np.linalg.svd(units)[0][..., -1][:, None]
            in_span, z = _norms(z @ units)[:, 0] < SMALL, z / lengths[:, None, some]
            ratio = _largest(self.points @ (z @ self.psi[:, some]).mT) / np.abs(z).sum((1, 2))
            best = np.maximum(best, ratio * in_span)
        return best

    def direction_coherence(self, point):
        """Right where one dual point has the largest product with the point."""
        best = np.abs(self.points @ (point[:, None] @ self.span.mT).mT)[..., 0].argmax(1)
        return self._nearness()[np.arange(len(best)), best]

    def count_margin(self, count):
        """Positive while this many points are feasible. Right where each dual point has one cell."""
        slack = -np.sort(-np.c_[self.slack, -np.ones(len(self.slack))], axis=1)
        return np.minimum(slack[:, count // 2 - 1], -slack[:, count // 2])


def omp_margin(atoms, signals, allowed):
    """The least lead of the allowed atoms over the rest, until OMP stops or selects another. Negative if it does."""
    rows, scale = np.arange(len(atoms)), _norms(signals) * _norms(atoms).max(1)
    margin, residual, rest = np.ones(len(atoms)), signals, atoms
    for _ in range(min(atoms.shape[1:])):
        sizes = np.abs(atoms @ residual[..., None])[..., 0]
        going = (sizes.max(1) > SMALL * scale) & (margin > 0)
        lead = (_largest(sizes[:, allowed]) - _largest(sizes[:, ~allowed])) / np.maximum(sizes.max(1), 1e-300)
        margin = np.where(going, np.minimum(margin, lead), margin)
        new = rest[rows, sizes.argmax(1)]
        new = new / np.maximum(_norms(new), 1e-300)[:, None]
        residual = residual - new * (new * residual).sum(1, keepdims=True)
        rest = rest - (rest @ new[..., None]) * new[:, None]
    return margin


class Representations:
    """Each representation of the signals by independent atoms. Its `norms` are infinite where there is none."""

    def __init__(self, atoms, signals):
        count, size = atoms.shape[1], _norms(signals)
        lengths, found = np.maximum(_norms(atoms), 1e-300), []
        for rank in range(1, min(atoms.shape[1:]) + 1):
            sets = np.array(list(combinations(range(count), rank)))
            units = (atoms / lengths[..., None])[:, sets]
            gram = units @ units.mT
            regular = np.linalg.det(gram) > 1e-13
            gram = np.where(regular[..., None, None], gram, np.eye(rank))
            y = np.linalg.solve(gram, units @ signals[:, None, :, None]).mT
            miss = np.where(regular, _norms(signals[:, None] - (y @ units)[:, :, 0]), np.inf)
            x = np.zeros((len(atoms), len(sets), count))
            np.put_along_axis(x, np.broadcast_to(sets, y[:, :, 0].shape), y[:, :, 0], 2)
            found.append((x, miss))
        x, self.misses = (np.concatenate(parts, 1) for parts in zip(*found, strict=True))
        self.used, self.x = np.abs(x) > SMALL * size[:, None, None], np.abs(x) / lengths[:, None]
        self.norms = np.where(self.misses <= SMALL * size[:, None], self.x.sum(-1), np.inf)

    def l1_norm(self):
        return self.norms.min(1)

    def residual_norm(self):
        return np.where(np.isfinite(self.l1_norm()), 0, self.misses.min(1))

    def bp_margin(self, allowed):
        """Positive while the minimisers use only allowed atoms."""
        clean = ~(self.used & ~allowed).any(-1)
        inner, outer = (np.where(kind, self.norms, np.inf).min(1) for kind in (clean, ~clean))
        return np.nan_to_num(np.minimum(outer / inner, 3) - 1, nan=-1)

    def least_share(self, support):
        """Positive while the minimiser uses every atom of the support."""
        best = self.x[np.arange(len(self.x)), self.norms.argmin(1)]
        return best[:, support].min(1) / best.sum(1) - SMALL
