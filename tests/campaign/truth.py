"""Everything that a certificate can claim, worked out by the oracle. Nothing here comes from `certify`.

A condition's *sign* is −1 if it holds, 0 at a tie, and 1 if it fails strictly.
"""

import importlib.util
import json
import re
from functools import cache, lru_cache
from itertools import combinations

from tests.campaign.members import Members, within


@cache
def _oracle(tie):
    """A copy of the oracle for which a difference below 10^−tie is zero."""
    spec = importlib.util.find_spec("tests.oracle")
    oracle = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(oracle)
    oracle.mp.dps = 2 * tie
    oracle.TIE = oracle.mp.mpf(10) ** -tie
    return oracle


def oracle_for(text):
    """A nudge may show only in a high order, so the threshold lies below the eighth power of the longest number's."""
    digits = max(map(len, re.findall(r"\d+", text)), default=0)
    return _oracle(100 * (1 + 8 * digits // 100))


def _atoms(o, dictionary):
    """The atoms as written. Raise ValueError if no atoms have the Gram matrix."""
    if "atoms" in dictionary:
        return o.vectors(dictionary["atoms"], normalize=False)
    atoms = o.from_gram(dictionary["gram"])
    for u, row in zip(atoms, dictionary["gram"], strict=True):
        if not all(o.tied(o.dot(u, v), o.number(x)) for v, x in zip(atoms, row, strict=True)):
            raise ValueError("this is no Gram matrix")
    return atoms


def _sign(o, left, right):
    return 0 if o.tied(left, right) else 1 if left > right else -1


def _words(signs):
    return {name: "holds" if sign < 0 else "fails" for name, sign in signs.items()}


def _check(o, atoms, normalize, question):
    found = o.check(atoms, question["inliers"], normalize)
    signs = {
        name: -1 if word == "holds" else int(name not in found["ties"]) for name, word in found["verdicts"].items()
    }
    return found | {"signs": signs}


class _OnDemand(dict):
    """Entries that are worked out only if a claim names them."""

    def __init__(self, work, known=()):
        super().__init__(known)
        self.work = work

    def __missing__(self, key):
        self[key] = self.work(key)
        return self[key]


def _sparsity(o, atoms, normalize, question):
    found, vs = o.sparsity(atoms, normalize), o.vectors(atoms, normalize)
    spark = found["spark"] or o.mp.inf
    found["bounds"] = found["levels"] | {"spark": spark}
    found["constants"] = _OnDemand(lambda name: _OnDemand(lambda m: o.constant(name, atoms, int(m), normalize)))
    if size := question.get("level"):
        found["values"] = _OnDemand(lambda name: found["constants"][name][size], found["values"])
        supports = combinations(range(len(vs)), size) if size < spark else ()
        each = [_check(o, vs, False, {"inliers": support})["signs"] for support in supports]
        found["signs"] = {name: max((signs[name] for signs in each), default=1) for name in o.LADDER}
        found["signs"]["unique"] = _sign(o, 2 * size, spark)
        if normalize and spark == 1:  # with a zero atom every condition fails
            found["signs"] |= {"theorem14": 1, "babel": 1}
        elif normalize:
            found["signs"]["theorem14"] = _sign(o, (2 * size - 1) * found["values"]["coherence"], 1)
            found["signs"]["babel"] = _sign(o, o._babel(vs, size - 1) + o._babel(vs, size), 1)
    return found


def _pursuits(o, vs, among, signal, inliers):
    """The facts on a signal that the atoms `among` represent, the signs of both pursuits, and what they always use."""
    some = [vs[j] for j in among]
    branches = o.omp_branches(some, signal, normalize=False) if some else [()]
    orders = [{among[i] for i in order} for order in branches]
    best = o.bp_minimisers(some, signal, normalize=False) or {"vertices": [], "unique": False, "value": o.mp.inf}
    supports = [{among[i] for i, x in enumerate(vertex) if x} for vertex in best["vertices"]]

    def sign(outcomes):
        clean = [used <= set(inliers) for used in outcomes]
        return 1 if not any(clean) else -1 if all(clean) else 0

    return {
        "in_span": bool(supports),
        "branch_count": len(orders),
        "selected": sorted(set().union(*orders)),
        "support": sorted(set().union(*supports)),
        "unique": best["unique"],
        "values": {"l1_norm": best["value"]},
        "signs": {"omp": sign(orders), "bp": sign(supports)},
        "always": {"omp": set.intersection(*orders), "bp": supports[0] if best["unique"] else set()},
    }


def _pursue(o, atoms, normalize, question):
    given, everyone = question["signal"], range(len(atoms))
    if "coordinates" in given:
        signal = list(map(o.number, given["coordinates"]))
    else:
        terms = list(zip(map(o.number, given["coefficients"]), given["atoms"], strict=True))
        signal = [o.mp.fsum(c * atoms[j][i] for c, j in terms) for i in range(len(atoms[0]))]
    found = _pursuits(o, o.vectors(atoms, normalize), everyone, signal, question.get("inliers", everyone))
    found["values"]["residual_norm"] = o.norm(o._residual(signal, o._orthonormal(atoms)))
    found["signs"] |= {name: -1 if found[name] else 1 for name in ("unique", "in_span")}
    return found


def _components(members, edges):
    parts = [{j} for j in members]
    for j in members:
        joined = [part for part in parts if part & {j, *edges[j]}]
        parts = [part for part in parts if part not in joined] + [set().union(*joined)]
    return sorted(map(sorted, parts))


def _class(o, vs, members, points):
    """The facts on one class. Those on its points go into `points`."""
    own, others = [vs[j] for j in members], [v for j, v in enumerate(vs) if j not in members]
    rests = {j: [vs[k] for k in members if k != j] for j in members}
    rank, values = o.rank(own), o._class_values(own, others)
    isolated = [j for j in members if o.rank(rests[j]) < rank]
    for j in members:
        points[j] |= _pursuits(o, vs, [k for k in range(len(vs)) if k != j], vs[j], members)
        signs = {f"ssc_{kind}": 1 if j in isolated else sign for kind, sign in points[j]["signs"].items()}
        if values:
            duals = o.dual_points(rests[j])
            signs["drc"] = _sign(o, o._coherence_with(others, duals), o._inradius(duals))
        points[j] |= {"signs": signs, "verdicts": _words(signs)}
    signs = {name: max(points[j]["signs"].get(name, 1) for j in members) for name in ("drc", "ssc_bp", "ssc_omp")}
    for name, side in (("theorem15", "dual_coherence"), ("dual_directions", "direction_coherence")):
        signs[name] = _sign(o, values[side], values["inradius"]) if values else 1
    signs["new_signals"] = _sign(o, o._largest_product(others, o.dual_points(own)), 1)
    found = {"rank": rank, "size": len(members), "isolated": isolated, "values": values}
    found |= {"components": {}, "sure_components": {}}
    for kind, used in (("bp", "support"), ("omp", "selected")):
        found["components"][kind] = _components(members, {j: points[j][used] for j in members})
        found["sure_components"][kind] = _components(members, {j: points[j]["always"][kind] for j in members})
        signs[f"connected_{kind}"] = -1 if len(found["components"][kind]) == 1 else 1
    signs["connected"] = max(signs["connected_bp"], signs["connected_omp"])
    return found | {"signs": signs, "verdicts": _words(signs)}


def _cluster(o, atoms, normalize, question):
    labels, vs = question["labels"], o.vectors(atoms, normalize)
    points = [{"label": label} for label, _ in zip(labels, vs, strict=True)]

    def order(label):
        return (0, float(label), label) if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", label) else (1, 0, label)

    subspaces = [
        {"label": label} | _class(o, vs, [j for j, other in enumerate(labels) if other == label], points)
        for label in sorted(set(labels), key=order)
    ]
    signs = {name: max(part["signs"][name] for part in subspaces) for name in subspaces[0]["signs"]}
    return {"subspaces": subspaces, "points": points, "signs": signs}


QUESTIONS = {"check": _check, "geometry": _check, "sparsity": _sparsity, "cluster": _cluster, "pursue": _pursue}


@lru_cache(maxsize=512)
def _answer(text):
    o, (command, dictionary, question) = oracle_for(text), json.loads(text)
    return o, QUESTIONS[command](o, _atoms(o, dictionary), dictionary["normalize"], question)


def _encloses(o, claim, number):
    lower, upper = o.mp.mpf(o.number(claim["lower"])), claim["upper"]
    inside = not o.less(number, lower) and (upper == "Infinity" or not o.less(o.number(upper), number))
    return inside and (claim["exact"] is None or o.tied(o.number(claim["exact"]), number))


def _differences(o, claim, truth, place):
    """The places at which a claim is not true. Null claims nothing, except of the spark."""
    if isinstance(claim, dict) and "exact" in claim:
        agree = _encloses(o, claim, truth)
    elif isinstance(claim, dict) and "lower" in claim:
        agree = claim["lower"] <= truth and (claim["upper"] is None or truth <= claim["upper"])
    elif isinstance(claim, dict):
        keys = [key for key in claim if key != "within_rounding"]  # that claims nothing
        return [wrong for key in keys for wrong in _differences(o, claim[key], truth[key], f"{place}.{key}")]
    elif isinstance(claim, list) and claim and isinstance(claim[0], dict):
        pairs = enumerate(zip(claim, truth, strict=True))
        return [wrong for i, pair in pairs for wrong in _differences(o, *pair, f"{place}[{i}]")]
    else:
        agree = claim == truth or (claim is None and place != "claims.spark")
    return [] if agree else [f"{place} is {claim}, but the oracle finds {str(truth)[:60]}"]


def _wrong_verdicts(claims, signs):
    for name, word in claims.get("verdicts", {}).items():
        failure = {0} if name in claims["ties"] else {0, 1} if name in claims["ties_undecided"] else {1}
        if signs[name] not in {"holds": {-1}, "fails": failure, "undecided": {-1, 0, 1}}[word]:
            yield f"{name} {word} with the ties {claims['ties']}, but the oracle finds the sign {signs[name]}"


def _wrong_distance(o, dictionary, rounding):
    def table(given):
        if "gram" not in given:
            vs = o.vectors(given["atoms"], given["normalize"])
            return [[o.dot(u, v) for v in vs] for u in vs] if "gram" in dictionary else vs
        rows = o.vectors(given["gram"], normalize=False)
        lengths = [o.mp.sqrt(row[j]) if given["normalize"] else 1 for j, row in enumerate(rows)]
        return [[x / (a * b) for x, b in zip(row, lengths, strict=True)] for row, a in zip(rows, lengths, strict=True)]

    pairs = zip(table(dictionary), table(rounding["read"]), strict=True)
    gaps = [[abs(x - y) for x, y in zip(*pair, strict=True)] for pair in pairs]
    distance = max(map(max if "gram" in dictionary else o.norm, gaps))
    if o.less(o.number(rounding["distance"]), distance):
        yield f"the distance is {o.mp.nstr(distance)}, not within {rounding['distance']}"


def _false_of(certificate, claims):
    o, truth = _answer(json.dumps([certificate[key] for key in ("command", "dictionary", "question")]))
    apart = ("verdicts", "ties", "ties_undecided", "centre")
    facts = {key: claim for key, claim in claims.items() if key not in apart and claim != {}}
    return [*_differences(o, facts, truth, "claims"), *_wrong_verdicts(claims, truth.get("signs"))]


def false_of_member(certificate, member):
    """A line on each claim about a tolerance that is false of a member, which has a `dictionary` and a `question`."""
    return _false_of(certificate | member, certificate["claims"])


def _wrong_tolerance(certificate):
    """The centre must be a member, and the claims must be true at a corner of the box too."""
    members, dictionary = Members(certificate), certificate["dictionary"]
    rows = zip(dictionary.get("atoms") or dictionary["gram"], members.data, members.tolerances, strict=True)
    if not all(within(*row) for row in rows):
        yield "the centre does not lie within the tolerance"
    yield from _false_of(certificate, certificate["claims"].get("centre", {}))
    if member := members.some():
        yield from (f"{wrong}, for the member {member}" for wrong in false_of_member(certificate, member))


def false_claims(certificate):
    """A line on each claim that is not true. A problem or claim that has no meaning raises an exception."""
    wrong = _false_of(certificate, certificate["claims"])
    if "rounding" in certificate:
        o = oracle_for(json.dumps(certificate["dictionary"]))
        wrong += _wrong_distance(o, certificate["dictionary"], certificate["rounding"])
    if "tolerance" in certificate:
        wrong += _wrong_tolerance(certificate)
    return wrong
