"""The truth about complex dictionaries, in complex mpmath numbers. Nothing here comes from `certify`.

No atom is written as two real ones. The argument `o` is the real oracle, which supplies the precision and the ties.
"""

from functools import cache
from itertools import combinations

from tests.campaign.brackets import Bracket, OnDemand, largest, sign

REWEIGHTINGS = 25


def inner(o, u, v):
    """uᴴv."""
    return o.mp.fdot(v, u, conjugate=True)


def _norm(o, v):
    return o.mp.sqrt(inner(o, v, v).real)


def numbers(o, rows):
    return [[o.mp.mpc(o.number(real), o.number(imaginary)) for real, imaginary in row] for row in rows]


def atoms_of(o, dictionary):
    """The atoms as written. Raise ValueError if no atoms have the Gram matrix."""
    if "atoms" in dictionary:
        return numbers(o, dictionary["atoms"])
    gram = numbers(o, dictionary["gram"])  # gram[j][k] is a_kᴴa_j
    atoms = [[o.ZERO] for _ in gram]
    for k in range(len(gram)):
        rest = [row[k] - inner(o, atoms[k], atom) for row, atom in zip(gram, atoms, strict=True)]
        if o.less(0, rest[k].real):
            atoms = [[*atom, x / o.mp.sqrt(rest[k].real)] for atom, x in zip(atoms, rest, strict=True)]
    for v, row in zip(atoms, gram, strict=True):
        if not all(o.tied(inner(o, u, v), x) for u, x in zip(atoms, row, strict=True)):
            raise ValueError("this is no Gram matrix")
    return atoms


def _unit(o, atoms):
    return [[x / _norm(o, v) for x in v] if o.less(0, _norm(o, v)) else v for v in atoms]


def _residual(o, v, span):
    for q in span:
        v = o._minus(v, inner(o, q, v), q)
    return v


def _span_and_kernel(o, vs):
    """An orthonormal basis of the span, and a basis of the null vectors."""
    span, sums, kernel = [], [], []
    for j, v in enumerate(vs):
        z = [o.ONE if k == j else o.ZERO for k in range(len(vs))]
        for q, of_q in zip(span, sums, strict=True):
            c = inner(o, q, v)
            v, z = o._minus(v, c, q), o._minus(z, c, of_q)
        if o.less(0, length := _norm(o, v)):
            span.append(o._scaled(v, 1 / length))
            sums.append(o._scaled(z, 1 / length))
        else:
            kernel.append(z)
    return span, kernel


def rank(o, vs):
    return len(_span_and_kernel(o, vs)[0])


def _cost(o, phi, span, v):
    """The least ℓ1 norm of v's projection on these atoms.

    Any positive weights give a representation and a dual vector, and so two bounds. They meet if Φ is independent.
    """
    y = o.mp.matrix([inner(o, q, v) for q in span] or [0])
    if o.tied(o.mp.norm(y), 0):
        return Bracket(o.ZERO, o.ZERO)
    a = o.mp.matrix([[inner(o, q, atom) for atom in phi] for q in span])
    if len(span) == len(phi):
        return Bracket(cost := o.mp.norm(o.mp.lu_solve(a, y), 1), cost)
    weights, low, high = [o.ONE] * len(phi), o.ZERO, o.mp.inf
    for _ in range(REWEIGHTINGS):
        dual = o.mp.lu_solve(a * o.mp.diag(weights) * a.H, y)
        products = list(map(abs, a.H * dual))
        sizes = [w * x for w, x in zip(weights, products, strict=True)]
        low, high = max(low, abs(inner(o, dual, y)) / max(products)), min(high, sum(sizes))
        weights = [size + high / 10**9 for size in sizes]
    return Bracket(low, high)


def _circuits(o, vs):
    """Each null vector of minimal support, up to a factor, as a dict."""
    for size in range(1, rank(o, vs) + 2):
        for some in combinations(range(len(vs)), size):
            kernel = _span_and_kernel(o, [vs[j] for j in some])[1]
            if len(kernel) == 1 and not any(o.tied(x, 0) for x in kernel[0]):
                yield dict(zip(some, kernel[0], strict=True))


def _split(o, vs, inliers):
    phi = [vs[j] for j in inliers]
    return phi, _span_and_kernel(o, phi)[0], [v for j, v in enumerate(vs) if j not in inliers]


def _omp_ratio(o, vs, inliers):
    phi, span, psi = _split(o, vs, inliers)
    return largest(_cost(o, phi, span, v) for v in psi)


def _bp_ratio(o, vs, inliers):
    """The largest cost of Ψz over ‖z‖₁, for Ψz in S. Circuits attain it only if no two of them share an outlier."""
    phi, span, psi = _split(o, vs, inliers)
    circuits, each = list(_circuits(o, [_residual(o, v, span) for v in psi])), []
    for z in circuits:
        signal = o._combination(list(z.values()), [psi[j] for j in z])
        each.append([cost / sum(map(abs, z.values())) for cost in _cost(o, phi, span, signal)])
    apart = sum(map(len, circuits)) == len(set().union(*circuits))
    return largest(each) if apart else Bracket(largest(each).low, _omp_ratio(o, vs, inliers).high)


def _against_one(o, ratio):
    return Bracket(sign(o, ratio.low, 1), sign(o, ratio.high, 1))


def _babel(o, vs, size):
    others = [vs[:j] + vs[j + 1 :] for j in range(len(vs))]
    rows = [sorted((abs(inner(o, u, v)) for v in rest), reverse=True) for u, rest in zip(vs, others, strict=True)]
    return max(sum(row[:size]) for row in rows)


RATIOS = {"omp": _omp_ratio, "bp": _bp_ratio}


def check(o, atoms, normalize, question):
    vs, inliers = _unit(o, atoms) if normalize else atoms, sorted(set(question["inliers"]))
    values = {f"{name}_ratio": ratio(o, vs, inliers) for name, ratio in RATIOS.items()}
    signs = {name: _against_one(o, values[f"{name}_ratio"]) for name in RATIOS}
    values["coherence"] = _babel(o, vs, 1)
    if normalize:
        signs["theorem14"] = sign(o, (2 * len(inliers) - 1) * values["coherence"], 1)
    return {"rank": rank(o, [vs[j] for j in inliers]), "values": values, "signs": signs}


def _constant(o, name, vs, size):
    supports = list(combinations(range(len(vs)), size))
    if name == "babel_function":
        return _babel(o, vs, size)
    if name == "erc":
        return largest(_omp_ratio(o, vs, support) for support in supports)
    grams = (o.mp.matrix([[inner(o, vs[i], vs[j]) for j in support] for i in support]) for support in supports)
    spectrum = [x for gram in grams for x in o.mp.eighe(gram, eigvals_only=True)]
    below, above = max(1 - min(spectrum), o.ZERO), max(max(spectrum) - 1, o.ZERO)
    return {"ric_lower": below, "ric_upper": above, "ric": max(below, above)}[name]


def sparsity(o, atoms, normalize, question):
    vs, count = _unit(o, atoms) if normalize else atoms, len(atoms)
    spark = min(map(len, _circuits(o, vs)), default=o.mp.inf)

    @cache
    def standing(name, size):
        if name in RATIOS and size < spark:
            each = (RATIOS[name](o, vs, support) for support in combinations(range(count), size))
            return _against_one(o, largest(each))
        if name == "unique":
            found = sign(o, 2 * size, spark)
        elif name in RATIOS or spark == 1:
            found = 1
        elif name == "theorem14":
            found = sign(o, (2 * size - 1) * _babel(o, vs, 1), 1)
        else:
            found = sign(o, _babel(o, vs, size - 1) + _babel(o, vs, size), 1)
        return Bracket(found, found)

    def level(name):
        sizes = range(1, count + 1)
        surely = next((size - 1 for size in sizes if standing(name, size).high >= 0), count)
        return Bracket(surely, next((size - 1 for size in sizes if standing(name, size).low >= 0), count))

    size = question.get("level")
    return {
        "spark": None if spark == o.mp.inf else spark,
        "levels": OnDemand(level),
        "bounds": OnDemand(level, {"spark": spark}),
        "constants": OnDemand(lambda name: OnDemand(lambda m: _constant(o, name, vs, int(m)))),
        "values": OnDemand(lambda name: _constant(o, name, vs, size), {"coherence": _babel(o, vs, 1)}),
        "signs": OnDemand(lambda name: standing(name, size)),
    }


QUESTIONS = {"check": check, "sparsity": sparsity}
