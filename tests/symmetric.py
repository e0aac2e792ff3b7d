"""Symmetric dictionaries in disguise, and proofs that use their symmetries whatever their size."""

import random
from itertools import combinations, product

import numpy as np

import certify
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.symmetry.angles import Angles
from certify.kernel.symmetry.group import Group
from certify.search.basis import extend
from certify.search.precision import DOUBLES
from certify.search.symmetry.automorphisms import automorphisms
from certify.search.symmetry.orbits import OrbitSearch


def named(name):
    return [list(atom) for atom in certify.catalog(name).atoms]


def short_roots(n):
    return [[str(int(i == j)) for i in range(n)] for j in range(n)]


def roots_of_b(n):
    """Two lengths, whose ratio is irrational."""
    long = [
        [str((k == i) + sign * (k == j)) for k in range(n)] for i, j in combinations(range(n), 2) for sign in (1, -1)
    ]
    return short_roots(n) + long


def ternary(n):
    """Every vector of entries −1, 0 and 1, up to sign."""
    return [list(map(str, v)) for v in product((1, 0, -1), repeat=n) if next(filter(None, v), 0) == 1]


def disguised(atoms, seed, factors=("1", "2", "3/7", "10")):
    """The atoms in another order, with other signs and lengths; and where each has come from."""
    source = random.Random(seed)
    order = source.sample(range(len(atoms)), len(atoms))
    scales = [source.choice("+-") + source.choice(factors) for _ in order]
    return [[f"{scale}*({x})" for x in atoms[j]] for j, scale in zip(order, scales, strict=True)], order


def with_basis(atoms, inliers=None, **options):
    d = Dictionary([[str(x) for x in atom] for atom in atoms], **options)
    proof = Partition(d, Node({"inliers": list(range(d.count) if inliers is None else inliers)}, "question"))
    proof.accept({"rule": "basis", "atoms": extend(d, proof.inliers).tolist()})
    return proof


def orbit_step(proof, whole=False):
    """The step that search would offer for the rule `orbits`. The proof gets its step `angles`."""
    return DOUBLES.run(lambda _: OrbitSearch(proof, whole).evidence(60))


def symmetry_group(atoms):
    d = Dictionary([[str(x) for x in atom] for atom in atoms])
    table = Angles(d, d.atoms, d.atoms[:0]).table
    base, generators = automorphisms(table, np.zeros(len(table), int))
    return Group(table, np.append(base, np.arange(len(table))), generators, Node(None, "group"))


def members(group):
    """Every member, by brute force."""
    found = [tuple(range(len(group.table)))]
    seen = set(found)
    for g in found:
        new = set(map(tuple, group.levels[0].generators[:, g].tolist())) - seen
        seen |= new
        found += new
    return np.array(found)
