"""Everything that a certificate can claim, worked out by the oracle. Nothing here comes from `certify`.

A condition's *sign* is −1 if it holds, 0 at a tie, and 1 if it fails strictly.
"""

import importlib.util
import json
import re
from functools import cache, lru_cache
from itertools import combinations

from tests.campaign import complex_truth, noise_truth
from tests.campaign.brackets import OnDemand, Spread, sign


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


def atoms_of(o, dictionary):
    """The atoms as written. Raise ValueError if no atoms have the Gram matrix."""
    if "atoms" in dictionary:
        return o.vectors(dictionary["atoms"], normalize=False)
    atoms = o.from_gram(dictionary["gram"])
    for u, row in zip(atoms, dictionary["gram"], strict=True):
        if not all(o.tied(o.dot(u, v), o.number(x)) for v, x in zip(atoms, row, strict=True)):
            raise ValueError("this is no Gram matrix")
    return atoms


def _words(signs):
    return {name: "holds" if side < 0 else "fails" for name, side in signs.items()}


def _check(o, atoms, normalize, question):
    found = o.check(atoms, question["inliers"], normalize)
    signs = {
        name: -1 if word == "holds" else int(name not in found["ties"]) for name, word in found["verdicts"].items()
    }
    if "noise" in question:
        gain = found["values"]["noise_gain"] = noise_truth.gain(o, o.vectors(atoms, normalize), question["inliers"])
        if question["noise"] is not None:
            found["values"]["lambda_safe"] = gain if gain == o.mp.inf else gain * o.number(question["noise"])
    return found | {"signs": signs}


def _sparsity(o, atoms, normalize, question):
    found, vs = o.sparsity(atoms, normalize), o.vectors(atoms, normalize)
    spark = found["spark"] or o.mp.inf
    found["bounds"] = found["levels"] | {"spark": spark}
    found["constants"] = OnDemand(lambda name: OnDemand(lambda m: o.constant(name, atoms, int(m), normalize)))
    if size := question.get("level"):
        found["values"] = OnDemand(lambda name: found["constants"][name][size], found["values"])
        supports = combinations(range(len(vs)), size) if size < spark else ()
        each = [_check(o, vs, False, {"inliers": support})["signs"] for support in supports]
        found["signs"] = {name: max((signs[name] for signs in each), default=1) for name in o.LADDER}
        found["signs"]["unique"] = sign(o, 2 * size, spark)
        if normalize and spark == 1:  # with a zero atom every condition fails
            found["signs"] |= {"theorem14": 1, "babel": 1}
        elif normalize:
            found["signs"]["theorem14"] = sign(o, (2 * size - 1) * found["values"]["coherence"], 1)
            found["signs"]["babel"] = sign(o, o._babel(vs, size - 1) + o._babel(vs, size), 1)
    return found


def _pursuits(o, vs, among, signal, inliers, level=0, steps=None):
    """The facts on a signal that the atoms `among` represent, the signs of both pursuits, and what they always use."""
    some = [vs[j] for j in among]
    branches = noise_truth.stopped_runs(o, some, signal, level, steps) if some else [()]
    orders = [{among[i] for i in order} for order in branches]
    best = o.bp_minimisers(some, signal, normalize=False) or {"vertices": [], "unique": False, "value": o.mp.inf}
    supports = [{among[i] for i, x in enumerate(vertex) if x} for vertex in best["vertices"]]

    def standing(outcomes):
        clean = [used <= set(inliers) for used in outcomes]
        return 1 if not any(clean) else -1 if all(clean) else 0

    return {
        "in_span": bool(supports),
        "branch_count": len(orders),
        "selected": sorted(set().union(*orders)),
        "support": sorted(set().union(*supports)),
        "unique": best["unique"],
        "values": {"l1_norm": best["value"]},
        "signs": {"omp": standing(orders), "bp": standing(supports)},
        "always": {"omp": set.intersection(*orders), "bp": supports[0] if best["unique"] else set()},
    }


def _level(o, question):
    return None if question.get("lambda") is None else o.number(question["lambda"])


def _pursue(o, atoms, normalize, question):
    given, everyone = question["signal"], range(len(atoms))
    if "coordinates" in given:
        signal = list(map(o.number, given["coordinates"]))
    else:
        terms = list(zip(map(o.number, given["coefficients"]), given["atoms"], strict=True))
        signal = [o.mp.fsum(c * atoms[j][i] for c, j in terms) for i in range(len(atoms[0]))]
    vs, inliers, level = o.vectors(atoms, normalize), question.get("inliers", everyone), _level(o, question)
    found = _pursuits(o, vs, everyone, signal, inliers, level or 0, question.get("steps"))
    found["values"]["residual_norm"] = o.norm(o._residual(signal, o._orthonormal(atoms)))
    found["signs"] |= {name: -1 if found[name] else 1 for name in ("unique", "in_span")}
    if "lambda" in question or "steps" in question:
        lasso = noise_truth.Lasso(o, vs, everyone, signal)
        found["values"] |= {"lambda_safe": lasso.safe(inliers), "lambda_trivial": lasso.trivial}
        if level:
            found |= lasso.facts(level)
            found["signs"] |= {"lasso": lasso.sign(level, inliers), "lasso_unique": -1 if found["lasso_unique"] else 1}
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
        signs = {f"ssc_{kind}": 1 if j in isolated else own for kind, own in points[j]["signs"].items()}
        if values:
            duals = o.dual_points(rests[j])
            signs["drc"] = sign(o, o._coherence_with(others, duals), o._inradius(duals))
        points[j] |= {"signs": signs, "verdicts": _words(signs)}
    signs = {name: max(points[j]["signs"].get(name, 1) for j in members) for name in ("drc", "ssc_bp", "ssc_omp")}
    for name, side in (("theorem15", "dual_coherence"), ("dual_directions", "direction_coherence")):
        signs[name] = sign(o, values[side], values["inradius"]) if values else 1
    signs["new_signals"] = sign(o, o._largest_product(others, o.dual_points(own)), 1)
    found = {"rank": rank, "size": len(members), "isolated": isolated, "values": values}
    found |= {"components": {}, "sure_components": {}}
    for kind, used in (("bp", "support"), ("omp", "selected")):
        found["components"][kind] = _components(members, {j: points[j][used] for j in members})
        found["sure_components"][kind] = _components(members, {j: points[j]["always"][kind] for j in members})
        signs[f"connected_{kind}"] = -1 if len(found["components"][kind]) == 1 else 1
    signs["connected"] = max(signs["connected_bp"], signs["connected_omp"])
    return found | {"signs": signs, "verdicts": _words(signs)}


def _add_lassos(part, members, points, lassos, level):
    """Add the facts on Lasso-SSC to those of one class and its points."""
    for j in members:
        points[j] |= lassos[j].facts(level)
        points[j]["signs"]["ssc_lasso"] = lassos[j].sign(level, members) if points[j]["lasso_support"] else 1
        points[j]["verdicts"] = _words(points[j]["signs"])
    edges = {j: points[j]["lasso_support"] for j in members}
    part["components"]["lasso"] = _components(members, edges)
    sure = {j: used if points[j]["lasso_unique"] else () for j, used in edges.items()}
    part["sure_components"]["lasso"] = _components(members, sure)
    part["signs"]["ssc_lasso"] = max(points[j]["signs"]["ssc_lasso"] for j in members)
    part["signs"]["connected_lasso"] = -1 if len(part["components"]["lasso"]) == 1 else 1
    part["verdicts"] = _words(part["signs"])


def _lasso_ssc(o, vs, question, subspaces, points):
    labels, level, count = question["labels"], _level(o, question), len(vs)
    classes = [[k for k, other in enumerate(labels) if other == label] for label in labels]
    lassos = [noise_truth.Lasso(o, vs, [k for k in range(count) if k != j], v) for j, v in enumerate(vs)]
    values = {
        "lambda_safe": max(lasso.safe(own) for lasso, own in zip(lassos, classes, strict=True)),
        "lambda_trivial": min(lasso.trivial for lasso in lassos),
    }
    if level:
        for part in subspaces:
            _add_lassos(part, classes[labels.index(part["label"])], points, lassos, level)
        errors = [lasso.error(level, own) for lasso, own in zip(lassos, classes, strict=True)]
        values["preserving_error"] = Spread(*(sum(ends) / count for ends in zip(*errors, strict=True)))
        values["preserving_share"] = o.ONE * [point["signs"]["ssc_lasso"] for point in points].count(-1) / count
    return {"values": values, "lambda_windows": noise_truth.windows(o, lassos, classes)}


def _cluster(o, atoms, normalize, question):
    labels, vs = question["labels"], o.vectors(atoms, normalize)
    points = [{"label": label} for label, _ in zip(labels, vs, strict=True)]

    def order(label):
        return (0, float(label), label) if re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", label) else (1, 0, label)

    subspaces = [
        {"label": label} | _class(o, vs, [j for j, other in enumerate(labels) if other == label], points)
        for label in sorted(set(labels), key=order)
    ]
    noisy = _lasso_ssc(o, vs, question, subspaces, points) if "lambda" in question else {}
    signs = {name: max(part["signs"][name] for part in subspaces) for name in subspaces[0]["signs"]}
    return {"subspaces": subspaces, "points": points, "signs": signs} | noisy


QUESTIONS = {"check": _check, "geometry": _check, "sparsity": _sparsity, "cluster": _cluster, "pursue": _pursue}


@lru_cache(maxsize=512)
def answer(text):
    o, (command, dictionary, question) = oracle_for(text), json.loads(text)
    if "complex" in dictionary:
        atoms = complex_truth.atoms_of(o, dictionary)
        return o, complex_truth.QUESTIONS[command](o, atoms, dictionary["normalize"], question)
    return o, QUESTIONS[command](o, atoms_of(o, dictionary), dictionary["normalize"], question)
