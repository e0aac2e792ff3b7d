"""Brute-force answers for small dictionaries, straight from the definitions. Nothing here comes from `certify`.

Atoms are given one after another, as lists of integers, Fractions, floats or entry texts. Answers have the shape of
the command line's JSON, with mpmath numbers for values. A difference below 1e-100 counts as zero. The 200 working
digits leave room for that even when a condition number of 1e40 is squared.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import mpmath

mp = mpmath.mp.clone()
mp.dps = 200
TIE = mp.mpf(10) ** -100
ZERO, ONE = mp.mpf(0), mp.mpf(1)
LADDER = ("prc", "drc", "omp", "bp")


@cache
def number(entry):
    """An entry as an mpmath number. Algebraic texts go to SymPy, which runs them: pass only the tests' own."""
    if hasattr(entry, "_mpf_"):
        return mp.mpf(entry)
    try:
        ratio = Fraction(entry)
    except ValueError:
        import sympy

        return mp.mpf(sympy.sympify(entry, rational=True).evalf(mp.dps + 10))
    return mp.mpf(int(ratio.numerator)) / int(ratio.denominator)


def less(a, b):
    return b - a > TIE


def tied(a, b):
    return abs(a - b) <= TIE


def dot(u, v):
    return mp.fdot(u, v)


def norm(v):
    return mp.sqrt(dot(v, v))


def vectors(atoms, normalize=True):
    raw = [[number(x) for x in atom] for atom in atoms]
    return [_scaled(v, 1 / norm(v)) if any(v) else v for v in raw] if normalize else raw  # a zero atom stays zero


def from_gram(rows):
    """Atoms with this positive semidefinite Gram matrix, in as many coordinates as its rank (Cholesky)."""
    gram = vectors(rows, normalize=False)
    atoms = [[] for _ in gram]
    for j, row in enumerate(gram):
        rest = [x - dot(atom, atoms[j]) for x, atom in zip(row, atoms, strict=True)]
        if less(0, rest[j]):
            atoms = [[*atom, x / mp.sqrt(rest[j])] for atom, x in zip(atoms, rest, strict=True)]
    return atoms


# Linear algebra


def _scaled(v, factor):
    return [factor * x for x in v]


def _minus(v, factor, w):
    return [x - factor * y for x, y in zip(v, w, strict=True)]


def _combination(weights, vs):
    return [dot(weights, coordinates) for coordinates in zip(*vs, strict=True)]


def _residual(v, orthonormal):
    for q in orthonormal:
        v = _minus(v, dot(q, v), q)
    return v


def _orthonormal(vs):
    basis = []
    for v in vs:
        rest = _residual(v, basis)
        if less(0, length := norm(rest)):
            basis.append(_scaled(rest, 1 / length))
    return basis


def rank(vs):
    return len(_orthonormal(vs))


def _independent_sets(vs, size, chosen=(), orthonormal=(), duals=()):
    """Each independent set of this size, with the vectors of its span that give a vector's coefficients in it."""
    if len(chosen) == size:
        yield chosen, duals
        return
    for j in range(chosen[-1] + 1 if chosen else 0, len(vs) - size + len(chosen) + 1):
        rest = _residual(vs[j], orthonormal)
        if less(0, length := norm(rest)):
            new = _scaled(rest, length**-2)
            updated = [*(_minus(dual, dot(dual, vs[j]), new) for dual in duals), new]
            yield from _independent_sets(vs, size, (*chosen, j), [*orthonormal, _scaled(new, length)], updated)


# The polar


def _face_points(inliers, size):
    """One of each ± pair of the polar's points that are nearest to 0 where `size` independent inliers give ±1."""
    for _, duals in _independent_sets(inliers, size):
        for signs in product((ONE, -ONE), repeat=size - 1):
            point = _combination((ONE, *signs), duals)
            if not any(less(ONE, abs(dot(atom, point))) for atom in inliers):
                yield point


def dual_points(inliers):
    """The vertices of the polar of these vectors, both signs. Vertices differ when their tight atoms do."""
    found = {}
    for point in _face_points(inliers, rank(inliers)):
        tight = [int(mp.sign(x)) if tied(abs(x), ONE) else 0 for x in (dot(atom, point) for atom in inliers)]
        found[tuple(tight)] = point
        found[tuple(-t for t in tight)] = _scaled(point, -1)
    return list(found.values())


def dual_direction(inliers, signal):
    """The shortest of the polar's points that maximise the product with the signal, from a search of every face."""
    points = [point for size in range(1, rank(inliers) + 1) for point in _face_points(inliers, size)]
    points += [_scaled(point, -1) for point in points]
    best = max(dot(signal, point) for point in points)
    return min((point for point in points if tied(dot(signal, point), best)), key=norm)


def _largest_product(us, vs):
    return max((abs(dot(u, v)) for u in us for v in vs), default=ZERO)


def _coherence(vs):
    return max((abs(dot(u, v)) for u, v in combinations(vs, 2)), default=ZERO)


def _inradius(points):
    return 1 / max(map(norm, points))


def _coherence_with(outliers, points):
    return _largest_product(outliers, [_scaled(point, 1 / norm(point)) for point in points])


def _bp_ratio(outliers, residuals, points):
    """The largest p(Φ, Ψz)/‖z‖₁ over z with Ψz in S.

    The numerator is convex, so a vertex of {Ψz in S, ‖z‖₁ ≤ 1} attains it. Vertices are circuits of the outliers' parts
    orthogonal to S, and every circuit writes one of those parts in some basis of them.
    """
    best = ZERO
    for basis, duals in _independent_sets(residuals, rank(residuals)):
        for j in set(range(len(outliers))) - set(basis):
            z = [-ONE, *(dot(dual, residuals[j]) for dual in duals)]
            signal = _combination(z, [outliers[i] for i in (j, *basis)])
            best = max(best, _largest_product([signal], points) / sum(map(abs, z)))
    return best


# The questions


def _verdict(holds):
    return "holds" if holds else "fails"


def _partition(vs, inliers):
    """The rank, the dual points, the values, and the two sides of each strict inequality of the ladder."""
    phi = [vs[j] for j in inliers]
    psi = [v for j, v in enumerate(vs) if j not in inliers]
    span, points = _orthonormal(phi), dual_points(phi)
    values = {
        "inradius": _inradius(points),
        "subspace_coherence": max((norm([dot(q, v) for q in span]) for v in psi), default=ZERO),
        "dual_coherence": _coherence_with(psi, points),
        "omp_ratio": _largest_product(psi, points),
        "bp_ratio": _bp_ratio(psi, [_residual(v, span) for v in psi], points),
    }
    sides = {
        "prc": (values["subspace_coherence"], values["inradius"]),
        "drc": (values["dual_coherence"], values["inradius"]),
        "omp": (values["omp_ratio"], ONE),
        "bp": (values["bp_ratio"], ONE),
    }
    return len(span), points, values, sides


def check(atoms, inliers, normalize=True):
    """`rank`, `dual_points`, `verdicts`, `ties` and the six `values` of one partition."""
    vs, inliers = vectors(atoms, normalize), sorted(set(inliers))
    dimension, points, values, sides = _partition(vs, inliers)
    values["coherence"] = _coherence(vs)
    if normalize:
        sides = {"theorem14": (values["coherence"], ONE / (2 * len(inliers) - 1)), **sides}
    return {
        "rank": dimension,
        "dual_points": len(points),
        "verdicts": {name: _verdict(less(*pair)) for name, pair in sides.items()},
        "ties": [name for name, pair in sides.items() if tied(*pair)],
        "values": values,
    }


def geometry(atoms, normalize=True):
    """`rank`, `dual_points`, and the `values` inradius and coherence, with every atom an inlier."""
    vs = vectors(atoms, normalize)
    points = dual_points(vs)
    values = {"inradius": _inradius(points), "coherence": _coherence(vs)}
    return {"rank": rank(vs), "dual_points": len(points), "values": values}


def _all_independent(vs, size):
    return all(rank(subset) == size for subset in combinations(vs, size))


def _babel(vs, size):
    rows = [sorted((abs(dot(u, v)) for v in vs[:i] + vs[i + 1 :]), reverse=True) for i, u in enumerate(vs)]
    return max(sum(row[:size]) for row in rows)


def level_verdicts(atoms, size, normalize=True):
    """Whether every support of exactly this size is independent and meets each condition."""
    vs = vectors(atoms, normalize)
    independent = _all_independent(vs, size)
    holds = {}
    if normalize:
        holds["theorem14"] = independent and less(_coherence(vs), ONE / (2 * size - 1))
        holds["babel"] = independent and less(_babel(vs, size - 1) + _babel(vs, size), ONE)
    holds |= dict.fromkeys(LADDER, independent)
    for support in combinations(range(len(vs)), size):
        if not any(holds[name] for name in LADDER):
            break
        *_, sides = _partition(vs, support)
        holds |= {name: False for name, pair in sides.items() if not less(*pair)}
    holds["unique"] = _all_independent(vs, min(2 * size, len(vs)))
    return {name: _verdict(value) for name, value in holds.items()}


def sparsity(atoms, normalize=True):
    """`levels`, `spark` (None if the atoms are independent) and the value coherence."""
    vs = vectors(atoms, normalize)
    sizes = range(1, len(vs) + 1)
    levels = {}
    for size in sizes:
        for name, verdict in level_verdicts(atoms, size, normalize).items():
            if levels.setdefault(name, 0) == size - 1 and verdict == "holds":
                levels[name] = size
        if size not in levels.values():
            break
    spark = next((size for size in sizes if not _all_independent(vs, size)), None)
    return {"levels": levels, "spark": spark, "values": {"coherence": _coherence(vs)}}


def _circuits(vs):
    """The sizes of the entries of each null vector of minimal support. A convex function is largest at one of them."""
    for size in range(2, rank(vs) + 2):
        for subset in combinations(vs, size):
            *rest, last = subset
            if rank(rest) == rank(subset) == size - 1:
                gram = mp.matrix([[dot(u, v) for v in rest] for u in rest])
                yield [ONE, *map(abs, mp.lu_solve(gram, mp.matrix([dot(u, last) for u in rest])))]


def constant(name, atoms, size, normalize=True):
    """`babel_function`, `erc`, `nsc`, `ric`, `ric_lower` or `ric_upper`, for the supports of this size."""
    vs = vectors(atoms, normalize)
    supports = list(combinations(range(len(vs)), size))
    if name == "babel_function":
        return _babel(vs, size)
    if name == "nsc":
        return max((sum(sorted(z)[-size:]) / sum(z) for z in _circuits(vs)), default=ZERO)
    if name == "erc":
        splits = [([vs[j] for j in own], [v for j, v in enumerate(vs) if j not in own]) for own in supports]
        return max(_largest_product(psi, dual_points(phi)) for phi, psi in splits)
    grams = (mp.matrix([[dot(vs[i], vs[j]) for j in support] for i in support]) for support in supports)
    spectrum = [x for gram in grams for x in mp.eigsy(gram, eigvals_only=True)]
    sides = {"ric_lower": max(1 - min(spectrum), ZERO), "ric_upper": max(max(spectrum) - 1, ZERO)}
    return max(sides.values()) if name == "ric" else sides[name]


def omp_branches(atoms, signal, normalize=True):
    """Every order in which OMP can select atoms, sorted. It stops when the residual is orthogonal to all of them."""
    vs, [target] = vectors(atoms, normalize), vectors([signal], normalize=False)

    def branches(chosen):
        rest = _residual(target, _orthonormal([vs[j] for j in chosen]))
        scores = [abs(dot(v, rest)) for v in vs]
        if tied(best := max(scores), 0):
            return [chosen]
        return [order for j, score in enumerate(scores) if tied(score, best) for order in branches((*chosen, j))]

    return branches(())


def bp_minimisers(atoms, signal, normalize=True):
    """The least ℓ1 norm (`value`), the atoms `used` by some minimiser, whether it is `unique`, and the `vertices`.

    The minimisers form a polytope whose vertices have independent supports, which differ from vertex to vertex.
    The answer is None if the signal is outside the atoms' span.
    """
    vs, [target] = vectors(atoms, normalize), vectors([signal], normalize=False)
    span = _orthonormal(vs)
    if less(0, norm(_residual(target, span))):
        return None
    solutions = {}
    for basis, duals in _independent_sets(vs, len(span)):
        weights = {j: x for j, dual in zip(basis, duals, strict=True) if not tied(x := dot(dual, target), 0)}
        solutions[tuple(weights)] = [weights.get(j, ZERO) for j in range(len(vs))]
    value = min(sum(map(abs, x)) for x in solutions.values())
    best = {support: x for support, x in solutions.items() if tied(sum(map(abs, x)), value)}
    return {"value": value, "used": sorted(set().union(*best)), "unique": len(best) == 1, "vertices": [*best.values()]}


def _class_values(own, others):
    """No values unless each point lies in the span of the rest of its class."""
    rests = [own[:i] + own[i + 1 :] for i in range(len(own))]
    if any(rank(rest) < rank(own) for rest in rests):
        return {}
    points = [point for rest in rests for point in dual_points(rest)]
    directions = [dual_direction(rest, v) for rest, v in zip(rests, own, strict=True)]
    return {
        "inradius": _inradius(points),
        "dual_coherence": _coherence_with(others, points),
        "direction_coherence": _coherence_with(others, directions),
    }


def cluster(atoms, labels, normalize=True):
    """The four `verdicts`, and `subspaces` with each class's `label`, `rank` and `values`, sorted by label as given."""
    vs, labels = vectors(atoms, normalize), list(labels)
    subspaces = []
    for label in sorted(set(labels)):
        own = [v for v, other in zip(vs, labels, strict=True) if other == label]
        others = [v for v, other in zip(vs, labels, strict=True) if other != label]
        subspaces.append({"label": str(label), "rank": rank(own), "values": _class_values(own, others)})
    values = [subspace["values"] for subspace in subspaces]
    spanned = all(values)

    def stays_in_class(used):
        return spanned and all(
            (labels[:j] + labels[j + 1 :])[i] == labels[j]
            for j, v in enumerate(vs)
            for i in used(vs[:j] + vs[j + 1 :], v)
        )

    holds = {
        "theorem15": spanned and all(less(v["dual_coherence"], v["inradius"]) for v in values),
        "dual_directions": spanned and all(less(v["direction_coherence"], v["inradius"]) for v in values),
        "ssc_bp": stays_in_class(lambda rest, v: bp_minimisers(rest, v, normalize=False)["used"]),
        "ssc_omp": stays_in_class(lambda rest, v: set().union(*omp_branches(rest, v, normalize=False))),
    }
    return {"verdicts": {name: _verdict(value) for name, value in holds.items()}, "subspaces": subspaces}
