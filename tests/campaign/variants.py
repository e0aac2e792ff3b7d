"""Small random problems with complex atoms, with noise, with radii, with symmetries, and held as large data is."""

from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from unittest.mock import patch

import numpy as np

from certify.search.sparsity import costs
from certify.search.symmetry import sweeps
from tests.campaign import problems
from tests.campaign.problems import Problem

UNITS = (1, -1, 1j, -1j)
LEVELS = ("1/10", "1/4", "1/2", "1/2", "2/3", "1", "1", "2", "sqrt(2)/2", "1/1000")


@dataclass
class Steered(Problem):
    """It is asked with some of search's thresholds changed, so that it takes the paths of a large problem."""

    thresholds: tuple = ()

    def steering(self):
        stack = ExitStack()
        for name, value in self.thresholds:
            stack.enter_context(patch(name, value))
        return stack

    def ask(self, **options):
        with self.steering():
            return super().ask(**options)


def _gaussian(rng, dimension):
    bound = rng.choice([1, 1, 2, 4])
    parts = problems.vector(rng, 2 * dimension, bound)
    return np.array(parts[::2]) + 1j * np.array(parts[1::2])


def _gaussian_atoms(rng):
    """Spikes with flat atoms have ties and the higher levels. Sums with complex weights are dependent only over C."""
    if rng.random() < 0.4:
        dimension = rng.randint(2, 5)
        sizes = rng.choice([UNITS, UNITS, (1 + 1j, 1 - 1j, 2, -1j)])
        flat = [rng.choices(sizes, k=dimension) for _ in range(rng.choice([1, 1, 2]))]
        return np.r_[np.eye(dimension, dtype=complex), flat][-6:]
    dimension = rng.randint(1, 4)
    atoms = [_gaussian(rng, dimension) for _ in range(rng.randint(2, dimension + 1))]
    if rng.random() < 0.5:
        atoms.append(sum(rng.choice([*UNITS, 1 + 2j]) * atom for atom in rng.sample(atoms, rng.randint(1, 2))))
    return np.array([atom for atom in atoms if atom.any()])


def complex_atoms(rng, command, rational=False):
    atoms, options, kinds = _gaussian_atoms(rng), {}, []
    if not atoms.imag.any():
        atoms[0] *= 1j
    count = len(atoms)
    if command == "check":
        options["inliers"] = sorted(rng.sample(range(count), min(count, rng.choice([1, 2, 2, 3]))))
    elif rng.random() < 0.5:
        options["level"] = rng.randint(1, min(count, 3))
    parts = atoms.view(float).astype(int).tolist()
    if rng.random() < 0.3:
        kinds = problems.nudge(rng, parts, (1, 2, 3) if rational else (8, 16, 40))
    x, y = np.array(parts, object)[:, ::2], np.array(parts, object)[:, 1::2]
    if rng.random() < 0.2 and (y @ x.T != x @ y.T).any():
        x, y, options["gram"], kinds = x @ x.T + y @ y.T, y @ x.T - x @ y.T, True, [*kinds, "Gram"]
    texts = [[f"{a} + ({b})*I" for a, b in zip(*rows, strict=True)] for rows in zip(x, y, strict=True)]
    if not rational and "gram" not in options and rng.random() < 0.2:
        order, kinds = rng.choice([3, 5, 8]), [*kinds, "algebraic"]
        texts = [[f"({first})*exp(2*pi*I*{j + 1}/{order})", *rest] for j, (first, *rest) in enumerate(texts)]
    if rng.random() < 0.3:
        options["normalize"], kinds = False, [*kinds, "not normalised"]
    return Problem(command, texts, options, kinds)


def add_noise(rng, problem):
    """Give the problem its E, its λ or its steps. Points may be asked about their subspaces too."""
    options, more = problem.options, rng.random() < 0.5
    if problem.command == "check":
        options |= {"noise": rng.choice(["0", "1/10", "1/10", "3"])}
    elif problem.command == "cluster":
        names = "ssc_lasso,connected_lasso,preserving_share,preserving_error,lambda_safe,lambda_trivial"
        options |= {"lambda_": rng.choice(LEVELS), "only": f"{names},ssc_bp,theorem15" if more else names}
    else:
        options |= {"steps": rng.randint(1, 3)} if rng.random() < 0.4 else {}
        options |= {"lambda_": rng.choice(LEVELS)} if "steps" not in options or more else {}
    return problem


def noisy(rng, command):
    return add_noise(rng, problems.exact(rng, command))


def with_gain(rng):
    """A problem of `check` whose outliers mostly lie so far from the subspace that `omp` holds, and κ is finite."""
    dimension = rng.randint(1, 3)
    inliers = [[*atom, 0] for atom in problems.flat(rng, dimension, rng.randint(1, dimension), rng.choice([0, 1, 2]))]
    outliers = [[*problems.vector(rng, dimension, 2), rng.choice([2, -3, 5, 9])] for _ in range(rng.randint(1, 3))]
    options, kinds = {"noise": rng.choice(["1/10", "1/2", "3"])}, []
    if rng.random() < 0.3:
        inliers, options["normalize"] = [[5 * x for x in atom] for atom in inliers], False
    order = rng.sample(range(count := len(inliers + outliers)), count)
    atoms = [(inliers + outliers)[j] for j in order]
    if rng.random() < 0.15:
        atoms, options["gram"], kinds = problems.gram_of(atoms), True, ["Gram"]
    options["inliers"] = [k for k, j in enumerate(order) if j < len(inliers)]
    return Problem("check", [list(map(str, atom)) for atom in atoms], options, kinds)


def with_radii(rng, command):
    problem = problems.exact(rng, command, nudged=0.1)
    if command == "sparsity":
        problem.options.setdefault("level", rng.randint(1, 2))
    problem.options["radius"] = True
    return problem


def _orbits(rng):
    """The images of some vectors under the cyclic shift, and perhaps changes of sign, up to a factor of ±1."""
    dimension, atoms = rng.choice([2, 3, 3, 4]), []
    signs = list(product((1, -1), repeat=dimension)) if rng.random() < 0.5 else [(1,) * dimension]
    for _ in range(3):
        seed = np.array(problems.vector(rng, dimension, rng.choice([1, 1, 2])))
        images = [tuple((np.roll(seed, k) * s).tolist()) for k in range(dimension) for s in signs]
        orbit = sorted({max(image, tuple(-x for x in image)) for image in images})
        if sum(map(len, atoms)) + len(orbit) <= 7:
            atoms.append(orbit)
    return atoms or _orbits(rng)


def symmetric(rng, command):
    """In another order, with other signs and lengths. One atom may be nudged, which breaks most of the symmetries."""
    orbits = _orbits(rng)
    own = [k == 0 or rng.random() < 0.3 for k in range(len(orbits))]
    rows = [([*atom, 0 if inside else 1], inside) for orbit, inside in zip(orbits, own, strict=True) for atom in orbit]
    rng.shuffle(rows)
    factors = rng.choices([1, -1, 2, Fraction(-1, 3)], k=len(rows))
    atoms = [[factor * x for x in atom] for factor, (atom, _) in zip(factors, rows, strict=True)]
    kinds = problems.nudge(rng, atoms, (8, 16, 40)) if rng.random() < 0.2 else []
    options = {} if command == "sparsity" else {"inliers": [j for j, (_, inside) in enumerate(rows) if inside]}
    zero = [f"{sweeps.__name__}.{name}" for name in ("WORTH", "CHEAP", "SECONDS_A_BRANCH")]
    thresholds = tuple((name, 0) for name in (*zero, f"{costs.__name__}.AT_ONCE"))
    thresholds += ((f"{sweeps.__name__}.looks_symmetric", lambda *_: True),)
    return Steered(command, [list(map(str, atom)) for atom in atoms], options, kinds, thresholds)


def held_in_parts(problem):
    thresholds = (("certify.questions.problem.is_large", lambda *_: True),)
    return Steered(problem.command, problem.atoms, problem.options, problem.kinds, thresholds)


def in_parts(rng, command):
    return held_in_parts(problems.rounded(rng, command) if rng.random() < 0.3 else problems.exact(rng, command))


VARIANTS = {
    "complex": (complex_atoms, ("check", "sparsity")),
    "noise": (noisy, ("pursue", "check", "pursue", "cluster")),
    "radius": (with_radii, ("check", "check", "sparsity", "check", "cluster")),
    "symmetry": (symmetric, ("check", "sparsity", "geometry")),
    "parts": (in_parts, ("check", "cluster", "pursue", "check", "sparsity")),
}
TURNS = ("complex", "noise", "parts", "complex", "noise", "symmetry", "radius")


def drawn(rng, number):
    """The name of the variant whose turn it is, and a problem."""
    make, commands = VARIANTS[name := TURNS[number % len(TURNS)]]
    return name, make(rng, rng.choice(commands))
