"""Small random problems for every command, rich in ties, near ties, repeats and dependences."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

import numpy as np

import certify

NUDGES = (8, 16, 40, 90)  # powers of 1/10
ROOTS = ("sqrt(2)", "sqrt(3)", "GoldenRatio", "cbrt(2)", "2*cos(pi/7)")


@dataclass
class Problem:
    """`kinds` names what is special about it, for the tally."""

    command: str
    atoms: list
    options: dict = field(default_factory=dict)
    kinds: list = field(default_factory=list)

    def ask(self, **options):
        alone = {"jobs": 1} if self.command == "sparsity" else {}
        return getattr(certify, self.command)(self.atoms, rows=True, **self.options | alone | options)


def vector(rng, dimension, bound):
    while not any(found := [rng.randint(-bound, bound) for _ in range(dimension)]):
        pass
    return found


def combined(weights, atoms):
    return [sum(c * x for c, x in zip(weights, column, strict=True)) for column in zip(*atoms, strict=True)]


def spikes(dimension):
    return np.eye(dimension, dtype=int).tolist()


def flat(rng, dimension, rank, more):
    """`rank` atoms, as a rule independent, and up to `more` short sums of them."""
    bound = rng.choice([1, 1, 2, 5])
    basis = spikes(dimension)[:rank] if rng.random() < 0.3 else [vector(rng, dimension, bound) for _ in range(rank)]
    sums = [combined(vector(rng, rank, rng.choice([1, 1, 2])), basis) for _ in range(more)]
    return basis + [atom for atom in sums if any(atom)]


def nudge(rng, atoms, powers=NUDGES):
    """Move one atom or several, in any direction or towards another atom. Return what was done."""
    power, moved = rng.choice(powers), rng.sample(range(len(atoms)), min(rng.choice([1, 1, 2, 9]), len(atoms)))
    for j in moved:
        push = vector(rng, len(atoms[j]), 1) if rng.random() < 0.5 else rng.choice(atoms)
        atoms[j] = [x + Fraction(round(y), 10**power) for x, y in zip(atoms[j], push, strict=True)]
    return [f"nudged by 1e-{power}", *["several atoms nudged"] * (len(moved) > 1)]


def _partition(rng):
    dimension = rng.randint(2, 4)
    rank = rng.randint(1, dimension) if rng.random() < 0.3 else rng.randint(2, max(dimension - 1, 2))
    inliers = flat(rng, dimension, rank, rng.choice([0, 0, 1, 2, 3]))
    bound = rng.choice([1, 1, 2, 4])
    atoms = inliers + [vector(rng, dimension, bound) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 3]))]
    order = rng.sample(range(len(atoms)), len(atoms))
    return [atoms[j] for j in order], {"inliers": [k for k, j in enumerate(order) if j < len(inliers)]}


def _geometry(rng):
    atoms, question = _partition(rng)
    return atoms, question if len(atoms) > 5 or rng.random() < 0.3 else {}


def _sparsity(rng):
    """Spikes with flat atoms have the higher levels."""
    dimension = rng.randint(2, 4)
    if rng.random() < 0.5:
        atoms = [vector(rng, dimension, rng.choice([1, 3])) for _ in range(rng.randint(2, 5))]
    else:
        sizes = rng.choice([(1, -1), (2, -2, 3), (1, -1, 2)])
        atoms = spikes(dimension + 1) + [[rng.choice(sizes) for _ in range(dimension + 1)] for _ in range(2)]
        atoms = atoms[rng.randint(0, 1) :][: rng.randint(5, 6)]
    return atoms, {"level": rng.randint(1, min(len(atoms), 3))} if rng.random() < 0.5 else {}


def _cluster(rng):
    dimension, atoms, labels = rng.randint(2, 4), [], []
    for label in rng.sample(["a", "b", "2", "10"], rng.choice([1, 2, 2, 2, 3])):
        rank = min(rng.choice([1, 2, 2, 3]), dimension)
        own = flat(rng, dimension, rank, rng.choice([1, 2, 2]))[: 7 - len(atoms)]
        atoms, labels = atoms + own, labels + [label] * len(own)
    if rng.random() < 0.2:  # classes that interleave, have isolated points or are one point
        atoms = atoms[: rng.randint(1, len(atoms))]
        labels = rng.choices("aab", k=len(atoms))
    return atoms, {"labels": labels}


def _pursue(rng):
    atoms, question = _partition(rng)
    among = question["inliers"] if rng.random() < 0.6 else range(len(atoms))
    terms = [f"+ ({rng.choice([1, 1, -1, 2])})*a{j}" for j in rng.sample(among, rng.randint(1, min(3, len(among))))]
    signal = " ".join(terms) if rng.random() < 0.75 else vector(rng, len(atoms[0]), 2)
    return atoms, {"signal": signal} | (question if rng.random() < 0.9 else {})


MAKERS = {"check": _partition, "geometry": _geometry, "sparsity": _sparsity, "cluster": _cluster, "pursue": _pursue}
COMMANDS = tuple(MAKERS)


def _irrational(rng, atoms):
    """Stretch one coordinate or some atoms by a root, or turn the plane into a hexagonal or pentagonal one."""
    root, way = rng.choice(ROOTS), rng.randrange(3)
    if way == 0:
        return [[f"({x})*{root}", *map(str, rest)] for x, *rest in atoms]
    if way == 1:
        return [[f"({x})*{root}" if j % 2 == 0 else str(x) for x in atom] for j, atom in enumerate(atoms)]
    angle = rng.choice(["pi/3", "pi/3", "pi/4", "2*pi/5"])
    return [[f"{x} + ({y})*cos({angle})", f"({y})*sin({angle})", *map(str, rest)] for x, y, *rest in atoms]


def gram_of(atoms):
    def inner(u, v):
        if isinstance(u[0], str):
            return " + ".join(f"({x})*({y})" for x, y in zip(u, v, strict=True))
        return sum(x * y for x, y in zip(u, v, strict=True))

    return [[inner(atoms[min(i, j)], atoms[max(i, j)]) for j in range(len(atoms))] for i in range(len(atoms))]


def exact(rng, command, nudged=0.25):
    """A problem with exact entries, which are nudged with this probability."""
    atoms, options = MAKERS[command](rng)
    kinds = nudge(rng, atoms) if rng.random() < nudged else []
    if rng.random() < 0.15:
        atoms, kinds = _irrational(rng, atoms), [*kinds, "algebraic"]
    if rng.random() < 0.15 and not isinstance(options.get("signal"), list):
        atoms, options["gram"], kinds = gram_of(atoms), True, [*kinds, "Gram"]
    if rng.random() < 0.3:
        options["normalize"], kinds = False, [*kinds, "not normalised"]
    return Problem(command, [list(map(str, atom)) for atom in atoms], options, kinds)


def rounded(rng, command):
    """A rotated copy in doubles, to be snapped if the inliers hide a dependence, and otherwise recognised."""
    atoms, options = MAKERS[command](rng)
    dimension, inliers = len(atoms[0]), options.get("inliers", ())
    turn = np.eye(dimension)
    for pair in map(list, combinations(range(dimension), 2)):
        angle = rng.uniform(0.3, 1.2)
        turn[pair] = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) @ turn[pair]
    if command == "pursue":
        options["signal"] = f"a{rng.choice(inliers or [0])} - 2*a0"
    rank = int(np.linalg.matrix_rank([atoms[j] for j in inliers])) if inliers else dimension
    if rank < min(dimension, len(inliers)):
        return Problem(command, (atoms @ turn).tolist(), options | {"rank": rank}, ["snapped"])
    return Problem(command, (atoms @ turn).tolist(), options | {"recognize": True}, ["recognised"])


def any_kind(rng, command):
    return rounded(rng, command) if rng.random() < 0.12 else exact(rng, command)
