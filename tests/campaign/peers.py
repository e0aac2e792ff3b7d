"""The dual points and the inradius equal those of pycddlib and lrs, through both engines."""

import shutil
import subprocess
from fractions import Fraction
from itertools import combinations, product
from unittest.mock import patch

from flint import fmpq, fmpq_mat

import certify
from certify.notation import closed_forms
from certify.runtime.confined import unconfined
from certify.search import double_description
from tests.campaign import problems
from tests.campaign.trials import Fault, tier_1
from tests.support import narrow


def missing():
    """The peers that are not installed."""
    return ["pycddlib"] * (not double_description.installed()) + ["lrs"] * (not shutil.which("lrs"))


def _inequalities(atoms):
    return [[1, *(side * x for x in atom)] for atom in atoms for side in (1, -1)]


def pycddlib(atoms):
    import cdd.gmp

    matrix = cdd.gmp.matrix_from_array(_inequalities(atoms), rep_type=cdd.RepType.INEQUALITY)
    return {tuple(row[1:]) for row in cdd.gmp.copy_generators(cdd.gmp.polyhedron_from_matrix(matrix)).array}


def lrs(atoms):
    """After an overflow it begins again with longer arithmetic. What it printed before that may be wrong."""
    rows = "".join(" ".join(map(str, row)) + "\n" for row in _inequalities(atoms))
    text = f"polar\nH-representation\nbegin\n{2 * len(atoms)} {len(atoms[0]) + 1} rational\n{rows}end\n"
    printed = subprocess.run(["lrs"], input=text, capture_output=True, encoding="ascii", check=True).stdout
    lines = printed.rpartition("\nbegin\n")[2].splitlines()
    return {tuple(map(Fraction, line.split()[1:])) for line in lines if line.startswith(" 1 ")}


def on_sphere(point):
    """The inverse of the stereographic projection, which keeps points rational and takes circles to circles."""
    square = sum(Fraction(x) ** 2 for x in point)
    return [2 * x / (square + 1) for x in point] + [(square - 1) / (square + 1)]


def _roots(dimension):
    pairs = product(combinations(problems.spikes(dimension), 2), (1, -1))
    return [problems.combined((1, side), pair) for pair, side in pairs]


def _atoms(rng):
    """A dictionary, whether it has unit atoms, and what is special about it."""
    dimension = rng.choice([2, 3, 3, 3, 4, 4, 5])
    count = dimension + rng.randint(0, 5 if dimension < 5 else 2)
    kind = rng.choice(["signs", "signs", "roots", "cube", "on faces", "unit", "unit", "generic"])
    if kind in ("roots", "cube"):
        pool = _roots(dimension) if kind == "roots" else [[1, *u] for u in product((1, -1), repeat=dimension - 1)]
        atoms = rng.sample(pool + problems.spikes(dimension), min(count, len(pool) + dimension))
    elif kind == "on faces":
        atoms = [problems.vector(rng, dimension, 2) for _ in range(dimension)]
        while len(atoms) < count:
            weights = problems.vector(rng, len(atoms), 1)
            atoms.append([Fraction(x, sum(map(abs, weights))) for x in problems.combined(weights, atoms)])
    else:
        bound = {"signs": 1, "unit": rng.choice([1, 2]), "generic": 50}[kind]
        atoms = [problems.vector(rng, dimension - (kind == "unit"), bound) for _ in range(count)]
    kinds = problems.nudge(rng, atoms, (8, 12, 16, 16, 40)) if rng.random() < 0.5 else []
    return list(map(on_sphere, atoms)) if kind == "unit" else atoms, kind == "unit", [kind, *kinds]


def _spanning(atoms):
    matrix = fmpq_mat([[fmpq(*Fraction(x).as_integer_ratio()) for x in atom] for atom in atoms])
    return all(map(any, atoms)) and matrix.rank() == len(atoms[0])


def _lifted(vector):
    """An isometry into one more dimension, so that the atoms span a proper subspace."""
    return (Fraction(3, 5) * vector[0], *vector[1:], Fraction(4, 5) * vector[0])


def _compare(result, points, listed):
    claim, square = result.claims["values"]["inradius"], 1 / max(sum(x * x for x in point) for point in points)
    if result.dual_points != len(points):
        raise Fault(f"{result.method} finds {result.dual_points} dual points, and the peers {len(points)}")
    if not (narrow(claim) and Fraction(claim["lower"]) ** 2 <= square <= Fraction(claim["upper"]) ** 2):
        raise Fault(f"{result.method} finds the inradius {claim}, and the peers the root of {square}")
    if listed and {tuple(map(Fraction, point.coordinates)) for point in result.points()} != points:
        raise Fault(f"{result.method} lists other dual points than the peers")


def campaign(trial):
    rng = trial.rng
    while not _spanning((drawn := _atoms(rng))[0]):
        pass
    atoms, unit, kinds = drawn
    trial.subject = [list(map(str, atom)) for atom in atoms]
    if (points := pycddlib(atoms)) != lrs(atoms):
        raise Fault("pycddlib and lrs disagree")
    degenerate = any(sum(sum(map(Fraction.__mul__, w, a)) in (1, -1) for a in atoms) > len(w) for w in points)
    lifted, forced, listed = (rng.random() < chance for chance in (0.2, 0.4, 0.1))
    if lifted:
        atoms, points = list(map(_lifted, atoms)), set(map(_lifted, points))
    # Closed forms and a process for each call of cddlib would take most of the time.
    with (
        tier_1(forced),
        patch.object(closed_forms, "guesses", lambda *_, **__: []),
        patch.object(double_description, "confined", unconfined),
    ):
        for engine in ("walk", "cdd"):
            texts = [list(map(str, atom)) for atom in atoms]
            _compare(certify.geometry(texts, rows=True, normalize=unit, engine=engine), points, listed)
    flags = {"degenerate": degenerate, "in a subspace": lifted, "tier 1 forced": forced, "points compared": listed}
    trial.count(*kinds, *(name for name, flag in flags.items() if flag))
