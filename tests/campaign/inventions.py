"""Well-formed steps drawn at random. On a tiny problem many are valid, though no search would propose them."""

from copy import deepcopy

NUMBERS = ("1", "1", "-1", "2", "1/2", "-1/2", "1/4")
LEVELS = ("0", "0", "1/2", "-1/2", "1", "-1", "9/10")


def _some(rng, atoms, most=3):
    return rng.sample(atoms, rng.randint(0, min(most, len(atoms))))


def _cells(rng, atoms, width, count):
    """Cells in the form that a cover wants."""
    chosen = [sorted(rng.sample(atoms, min(width, len(atoms)))) for _ in range(count)]
    return bytes(2 * j + (k and rng.randrange(2)) for cell in chosen for k, j in enumerate(cell)).hex()


def _basis(rng, d, atoms):
    """As a rule a true one, in any order."""
    basis = []
    for j in rng.sample(atoms, len(atoms)):
        basis += [j] * (d.rank(d.atoms[[*basis, j]]) > len(basis))
    return basis if rng.random() < 0.85 else _some(rng, atoms)


def _of_partition(rng, d, inliers):
    basis, atoms = _basis(rng, d, inliers), _some(rng, inliers)
    cell = _cells(rng, inliers, len(basis), 1)
    return rng.choice(
        [
            *[{"rule": "basis", "atoms": basis}] * 4,
            *({"rule": rule} for rule in ("coherence", "lemma2", "orthogonal", "disjoint")),
            {"rule": "point", "cell": cell},
            {"rule": "cover", "repeats": [], "cells": cell},
            {"rule": "weights", "weights": [rng.choice(["0", "1", "2", "9"]) for _ in inliers]},
            {"rule": "omp-signal", "atoms": atoms, "coefficients": rng.choices(NUMBERS, k=len(atoms))},
        ]
    )


def _of_pursuit(rng, d, atoms, inliers):
    support, extra, pins = _some(rng, atoms), _some(rng, atoms, rng.randrange(2)), _some(rng, atoms, rng.randrange(3))
    pair = {"support": support, "extra": extra, "coefficients": rng.choices(NUMBERS, k=len(extra))}
    pair |= {"pins": pins, "levels": rng.choices(LEVELS, k=len(pins))}
    return rng.choice(
        [
            *[{"rule": "bp", **pair}] * 6,
            *[{"rule": "bp-inliers", **pair}] * 2,
            *[{"rule": "omp-branch", "atoms": support}] * 2,
            {"rule": "span", "basis": _basis(rng, d, atoms)},
            {"rule": "omp-bound", "basis": _basis(rng, d, inliers)},
            {"rule": "omp"},
        ]
    )


def _for_partition(rng, proof):
    return _of_partition(rng, proof.dictionary, proof.inliers.tolist())


def _for_pursue(rng, proof):
    return _of_pursuit(rng, proof.dictionary, proof.dictionary.atoms.tolist(), proof.inliers.tolist())


def _for_sparsity(rng, proof):
    d, atoms = proof.dictionary, proof.dictionary.atoms.tolist()
    size, ties, basis = rng.randint(1, rng.choice([2, d.count])), rng.random() < 0.5, _basis(rng, d, atoms)
    support, listed = rng.sample(atoms, min(size, d.count)), rng.choice([0, 0, 1, 2])
    duals = {"patterns": _cells(rng, atoms, size, listed), "cells": _cells(rng, atoms, len(basis) + 1, listed)}
    inner = [{"rule": "basis", "atoms": _basis(rng, d, support)}, _of_partition(rng, d, support)]
    bound = rng.choice([None, "1/100", "1/3", "1/2", "1", "3"])
    return rng.choice(
        [
            *({"rule": rule} for rule in ("coherence", "babel")),
            *({"rule": "sweep", "condition": name, "size": size, "ties": ties} for name in ("prc", "drc", "omp")),
            *[{"rule": "support", "atoms": support, "evidence": inner[: rng.randint(1, 2)]}] * 3,
            {"rule": "independent", "size": size},
            {"rule": "span", "basis": basis},
            {"rule": "nsc", "size": size, "bound": bound, **duals},
            {"rule": "erc", "size": size, "bound": bound, "supports": [{"atoms": support, "evidence": inner}][:listed]},
            {"rule": "ric", "side": rng.choice(["ric_lower", "ric_upper"]), "support": support, "bound": bound},
            {"rule": "null-vector", "atoms": support, "coefficients": rng.choices(NUMBERS, k=len(support))},
            {"rule": "bp-sweep", "size": size, "ties": ties, "basis": basis, **duals},
            {"rule": "bp-atoms", "size": size, "basis": basis, "cells": _cells(rng, atoms, len(basis) + 1, d.count)},
        ]
    )


def _for_cluster(rng, proof):
    d, j = proof.dictionary, rng.randrange(proof.dictionary.count)
    label = proof.labels[j]
    members = proof.classes[label].members
    rest, others = [k for k in members if k != j], [k for k in range(d.count) if k != j]
    active = _some(rng, rest, 1)
    direction = {"rule": "direction", "point": j, "support": _some(rng, rest), "active": active}
    direction["signs"] = [rng.choice([1, -1]) for _ in active]
    return rng.choice(
        [
            {"rule": "class", "label": label, "evidence": [_of_partition(rng, d, members)]},
            {"rule": "class", "label": label, "evidence": [direction]},
            {"rule": "without", "point": j, "evidence": [_of_partition(rng, d, rest)]},
            {"rule": "pursuit", "point": j, "evidence": [_of_pursuit(rng, d, others, rest)]},
        ]
    )


def _for_complex(rng, proof):
    """The steps for real atoms, with complex coefficients. A span counts the real atoms."""
    step = MAKERS.get(proof.command, _for_partition)(rng, proof)
    if proof.command == "check" and rng.random() < 0.4:
        atoms = _some(rng, proof.dictionary.atoms.tolist())
        step = {"rule": "null-vector", "atoms": atoms, "coefficients": rng.choices(NUMBERS, k=len(atoms))}
    for each in (step, *step.get("evidence", ())):
        if "coefficients" in each:
            each["coefficients"] = [rng.sample([x, rng.choice(["0", "0", "1"])], 2) for x in each["coefficients"]]
    if step["rule"] == "span":
        step["basis"] = [2 * j + k for j in step["basis"] for k in (0, 1)]
    return step


def _codes(rng, atoms, most):
    return [2 * j + rng.randrange(2) for j in _some(rng, atoms, most)]


def _of_lasso(rng, atoms):
    cell, extra = _codes(rng, atoms, rng.choice([1, 2, 3])), _codes(rng, atoms, 1)
    ties = {"extra": extra, "coefficients": rng.choices(NUMBERS, k=len(extra))}
    ties |= {"zero": [code // 2 for code in cell], "pins": _codes(rng, atoms, 2)}
    knot = {"rule": "lasso-knot", "cell": cell, "pivot": _codes(rng, atoms, 1)}
    plain = [{"rule": "lasso", "cell": cell}, {"rule": "lasso-inliers", "cell": cell}, {"rule": "lasso-zero"}, knot]
    return rng.choice([*plain, plain[0] | {"ties": ties}, knot | {"ties": ties, "between": ties}])


def _for_noise(rng, proof):
    atoms = proof.dictionary.atoms.tolist()
    if rng.random() < 0.3:
        return MAKERS.get(proof.command, _for_partition)(rng, proof)
    if proof.command == "pursue":
        return _of_lasso(rng, atoms)
    if proof.command == "cluster":
        return {"rule": "lasso", "point": rng.choice(atoms), "evidence": [_of_lasso(rng, atoms)]}
    rank, outliers = proof.dictionary.rank(proof.inliers), proof.outliers.tolist()
    if rng.random() < 0.4:
        return {"rule": "noise-signal", "coefficients": rng.choices(("0", "1/100", "1/10", "1/2", "2", "9"), k=rank)}
    cells = [2 * j + rng.randrange(2) for _ in outliers for j in rng.sample(proof.inliers.tolist(), rank)]
    return {"rule": "noise-gain", "cells": bytes(cells).hex(), "worst": rng.sample(outliers, min(1, len(outliers)))}


def _maker(proof):
    if proof.dictionary.is_complex:
        return _for_complex
    if proof.question.keys() & {"noise", "lambda", "steps"}:
        return _for_noise
    return MAKERS.get(proof.command, _for_partition)


MAKERS = {"sparsity": _for_sparsity, "cluster": _for_cluster, "pursue": _for_pursue}


def _grouped(step):
    return step["rule"] != "support" and "evidence" in step


def _singly(evidence):
    """The steps, with each of a cluster's groups split into groups of one."""
    for step in evidence:
        yield from (step | {"evidence": [inner]} for inner in step["evidence"]) if _grouped(step) else [step]


def evidence(rng, proof, valid):
    """Invented steps for a proof's problem, and some of the `valid` ones, in any order. Any kind may be missing."""
    invent, steps = _maker(proof), deepcopy(list(_singly(valid)))
    steps += [invent(rng, proof) for _ in range(rng.choice([4, 12, 40]))]
    if rng.random() < 0.3:
        rng.shuffle(steps)
    kept = {rule: rng.choice([0, 0.4, 1, 1]) for rule in sorted(set(map(_kind, steps)))}
    return [step for step in steps if rng.random() < kept[_kind(step)]]


def _kind(step):
    return (step["evidence"][0] if _grouped(step) else step)["rule"]
