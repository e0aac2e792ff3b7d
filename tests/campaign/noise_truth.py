"""The truth about noise: κ, the Lasso and stopped OMP, by brute force. Nothing here comes from `certify`.

The argument `o` is the oracle. No path is followed: every independent signed support is tried at every λ.
"""

from itertools import pairwise, product
from typing import NamedTuple

from tests.campaign.brackets import Spread


def gain(o, vs, inliers):
    """κ, from the list of all dual points. It is infinite if `omp` fails."""
    phi = [vs[j] for j in inliers]
    span, points = o._orthonormal(phi), o.dual_points(phi)
    ratios = [(v, o._largest_product([v], points)) for j, v in enumerate(vs) if j not in inliers]
    gains = (o.norm(o._residual(v, span)) / (1 - ratio) if o.less(ratio, 1) else o.mp.inf for v, ratio in ratios)
    return max(gains, default=o.ZERO)


def breaking_signal(o, atoms, question, gain_step, signal_step):
    """The signal of a step `noise-signal`, as docs/certificate-noise.md defines it. The atoms are as written."""
    inliers, [worst], weights = question["inliers"], gain_step["worst"], signal_step["coefficients"]
    place = [j for j in range(len(atoms)) if j not in inliers].index(worst)
    cell = bytes.fromhex(gain_step["cells"])[place * len(weights) :][: len(weights)]
    away = o._residual(atoms[worst], o._orthonormal([atoms[j] for j in inliers]))
    weights = [o.number(t) * (-1) ** code for t, code in zip(weights, cell, strict=True)]
    weights.append(o.number(question["noise"]) / o.norm(away))
    return o._combination(weights, [*(atoms[code // 2] for code in cell), away])


def stopped_runs(o, vs, signal, level, steps, chosen=()):
    """Every order in which stopped OMP can select atoms."""
    rest = o._residual(signal, o._orthonormal([vs[j] for j in chosen]))
    scores = [abs(o.dot(v, rest)) for v in vs]
    if len(chosen) == steps or not o.less(level, best := max(scores)):
        return [chosen]
    leaders = [j for j, score in enumerate(scores) if o.tied(score, best)]
    return [run for j in leaders for run in stopped_runs(o, vs, signal, level, steps, (*chosen, j))]


class Stretch(NamedTuple):
    """For each λ from `low` to `high`, the sizes a − λb of the coefficients on some atoms give a minimiser."""

    terms: dict
    low: object
    high: object


def _solutions(o, inequalities):
    """The interval of λ > 0 in which every a + λb ≥ 0, or None."""
    low, high = o.ZERO, o.mp.inf
    for a, b in inequalities:
        if o.tied(b, 0):
            if o.less(a, 0):
                return None
        elif b > 0:
            low = max(low, -a / b)
        else:
            high = min(high, -a / b)
        if o.less(high, low) or not o.less(0, high):
            return None
    return low, high


def _inequalities(o, terms, some, rest, point):
    yield from ((a, -b) for a, b in terms.values())
    for v in some:  # the residual is rest + λ·point
        alpha, beta = o.dot(v, rest), o.dot(v, point)
        yield from ((alpha, 1 + beta), (-alpha, 1 - beta))


class Lasso:
    """The minimisers of one signal on the atoms `among`. At each λ they form a polytope with independent vertices."""

    def __init__(self, o, vs, among, signal):
        self.o, some = o, [vs[j] for j in among]
        self.trivial = o._largest_product(some, [signal])
        self.stretches = [Stretch({}, self.trivial, o.mp.inf)]
        for size in range(1, o.rank(some) + 1):
            for support, duals in o._independent_sets(some, size):
                fit = [o.dot(dual, signal) for dual in duals]
                rest = o._minus(signal, 1, o._combination(fit, [some[i] for i in support]))
                for signs in product((1, -1), repeat=size):
                    point, rows = o._combination(signs, duals), zip(support, signs, fit, duals, strict=True)
                    terms = {among[i]: (s * x, s * o.dot(dual, point)) for i, s, x, dual in rows}
                    if ends := _solutions(o, _inequalities(o, terms, some, rest, point)):
                        self.stretches.append(Stretch(terms, *ends))

    def _vertex(self, stretch, level):
        return {j: size for j, (a, b) in stretch.terms.items() if self.o.less(0, size := a - level * b)}

    def vertices(self, level):
        """The sizes of the coefficients that are not 0, for each vertex."""
        less = self.o.less
        return [self._vertex(s, level) for s in self.stretches if not less(level, s.low) and not less(s.high, level)]

    def used(self, level):
        return set().union(*self.vertices(level))

    def safe(self, inliers):
        """The supremum of the λ at which some minimiser uses an outlier."""
        strays = (s for s in self.stretches[1:] if self._vertex(s, (s.low + s.high) / 2).keys() - set(inliers))
        return max((s.high for s in strays), default=self.o.ZERO)

    def facts(self, level):
        vertices = self.vertices(level)
        return {"lasso_support": sorted(self.used(level)), "lasso_unique": len(set(map(frozenset, vertices))) == 1}

    def sign(self, level, inliers):
        clean = [vertex.keys() <= set(inliers) for vertex in self.vertices(level)]
        return 1 if not any(clean) else -1 if all(clean) else 0

    def error(self, level, inliers):
        """The least and the largest share of ‖x‖₁ on outliers. A zero minimiser counts as 1."""
        shares = [
            sum(size for j, size in x.items() if j not in inliers) / sum(x.values()) if x else self.o.ONE
            for x in self.vertices(level)
        ]
        return Spread(min(shares), max(shares))


def windows(o, lassos, classes):
    """The maximal intervals of λ in which each point uses its class and no other, from the top down."""

    def right(level):
        each = ((lasso.used(level), own) for lasso, own in zip(lassos, classes, strict=True))
        return o.less(0, level) and all(used and used <= set(own) for used, own in each)

    ends = sorted({o.ZERO, *(x for lasso in lassos for s in lasso.stretches[1:] for x in (s.low, s.high))})
    ends = [ends[0], *(high for low, high in pairwise(ends) if o.less(low, high))]
    pieces = [piece for low, high in pairwise(ends) for piece in ((low, high), (high, high))]
    found, joined = [], False
    for low, high in pieces:
        holds = right((low + high) / 2)
        if holds and joined:
            found[-1][1] = high
        elif holds:
            found.append([low, high])
        joined = holds
    return [{"from": low, "to": high, "includes": [right(low), right(high)]} for low, high in reversed(found)]
