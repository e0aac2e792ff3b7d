"""The Lasso and stopped OMP by brute force in doubles, for small integer problems. It shares no code with `certify`."""

from itertools import combinations, product

import numpy as np

TIE = 1e-9


def unit(atoms, normalize=True):
    """One atom a row. A zero atom stays zero."""
    atoms = np.array(atoms, float)
    lengths = np.linalg.norm(atoms, axis=1, keepdims=True)
    return atoms / np.where(lengths > 0, lengths, 1) if normalize else atoms


def stretches(atoms, signal):
    """Each independent signed support that gives a minimiser at some λ: (atoms, u, v, least λ, largest λ).

    Its coefficients are u − λv. The minimisers at one λ form a polytope, whose vertices are among these.
    """
    found = [((), np.zeros(0), np.zeros(0), np.abs(atoms @ signal).max(initial=0), np.inf)]
    for size in range(1, min(atoms.shape) + 1):
        for support in combinations(range(len(atoms)), size):
            chosen = atoms[list(support)]
            if np.linalg.matrix_rank(chosen, TIE) < size:
                continue
            inverse = np.linalg.inv(chosen @ chosen.T)
            u = inverse @ chosen @ signal
            alpha = atoms @ (signal - u @ chosen)
            for signs in map(np.array, product((1, -1), repeat=size)):
                v = inverse @ signs
                beta = atoms @ (v @ chosen)
                a, b = np.r_[u * signs, alpha, -alpha], np.r_[-v * signs, 1 + beta, 1 - beta]  # a + λb ≥ 0
                low, high = (-a[b > TIE] / b[b > TIE]).max(initial=0), (-a[b < -TIE] / b[b < -TIE]).min(initial=np.inf)
                if low <= high + TIE and high > TIE and (a[np.abs(b) <= TIE] > -TIE).all():
                    found.append((support, u, v, low, high))
    return found


def vertices(found, level):
    """The minimisers with independent supports, each as a dict of its coefficients that are not 0."""
    each = (
        zip(support, u - level * v, strict=True)
        for support, u, v, low, high in found
        if low - TIE <= level <= high + TIE
    )
    return [{j: x for j, x in terms if abs(x) > TIE} for terms in each]


def in_use(found, level):
    return sorted(set().union(*vertices(found, level)))


def knots(found):
    """Every λ at which anything can change, with one between each two and one beyond each end, in ascending order."""
    ends = np.unique(np.round([x for *_, low, high in found for x in (low, high) if TIE < x < np.inf], 12))
    ends = np.r_[0, ends[np.diff(ends, prepend=0) > 10 * TIE]]
    ends = np.r_[ends, 2 * ends[-1] + 1]
    return np.sort(np.r_[ends[1:], (ends[1:] + ends[:-1]) / 2])


def lambda_safe(found, outliers):
    levels = knots(found)
    bad = [k for k, level in enumerate(levels) if set(in_use(found, level)) & set(outliers)]
    return levels[bad[-1] + 1] if bad else 0


def points(atoms):
    """The stretches of each point by the others. A point's own place is taken by a zero atom."""
    return [stretches(atoms * (np.arange(len(atoms)) != j)[:, None], atom) for j, atom in enumerate(atoms)]


def right(found, labels, level):
    """Whether Lasso-SSC is right at each point."""
    return [{labels[k] for k in in_use(own, level)} == {label} for own, label in zip(found, labels, strict=True)]


def stopped_runs(atoms, signal, level=0, steps=None, order=()):
    """Every run of OMP."""
    chosen = atoms[list(order)].T
    residual = signal - chosen @ np.linalg.lstsq(chosen, signal)[0] if order else signal
    sizes = np.abs(atoms @ residual)
    if len(order) == steps or sizes.max() <= level + TIE:
        return [order]
    leaders = np.flatnonzero(sizes > sizes.max() - TIE).tolist()
    return [run for j in leaders for run in stopped_runs(atoms, signal, level, steps, (*order, j))]


def noise_gain(atoms, inliers):
    """κ, from the cheapest representation of each outlier's projection; infinite if `omp` fails."""
    phi, gains = atoms[inliers], [0]
    rank = np.linalg.matrix_rank(phi, TIE)
    bases = [phi[list(basis)] for basis in combinations(range(len(phi)), rank)]
    for psi in np.delete(atoms, inliers, axis=0):
        shadow = np.linalg.pinv(phi, TIE) @ phi @ psi
        ratio = min(np.abs(np.linalg.pinv(b.T) @ shadow).sum() for b in bases if np.linalg.matrix_rank(b, TIE) == rank)
        gains.append(np.linalg.norm(psi - shadow) / (1 - ratio) if ratio < 1 - TIE else np.inf)
    return max(gains)
