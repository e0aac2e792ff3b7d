"""What the tests of the kernel share: small dictionaries, steps of evidence, and proofs begun by hand."""

import re

import numpy as np
import pytest
from flint import fmpq

from certify.exact.real import ROUGH, Real
from certify.exact.tiers import ARBS, EXACT
from certify.kernel.cluster.proof import Cluster
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Bound, Value
from certify.logic.laws import Sketch

HEXAGON = [[1, 0, 0], [1, 2, 0], [-1, 2, 0], [1, 1, 1], [0, 1, -1]]  # inliers 0 to 2
CUBE = [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]]  # each face is a square: two cells share its point
SKEW = [[1, 0, 0, 0], [1, 2, 0, 0], [1, -1, 3, 0], [1, 1, 1, 1]]  # inliers 0 to 2 are independent
HEXAGON_COVER = "+0 +1, +1 +2, +0 -2"
CUBE_COVER = "+0 +1 +2, +1 +2 +3, +0 +1 -2, +0 -2 -3, +0 -1 +2, +0 -1 -3"
CORNER = [[1, 0], [0, 1], [1, 1]]
TWINS = [[1, 0], [2, 0], [0, 1]]
OPEN, HOLDS, TIE, FAILS, STRICTLY = (-1, 1), (-1, -1), (0, 0), (0, 1), (1, 1)
TRIANGLE = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [-1, -2, 2], [-2, -4, 4]]
BASIS = {"rule": "basis", "atoms": [0, 1]}
RAW, GRAM = {"normalize": False}, {"is_gram": True}
PAIR = [[1, 0], [3, 4]]
AXES = np.eye(3, dtype=int).tolist()
SIX = [[4, 1, 0, -1, 0], [1, -5, 1, 0, 1], [0, 1, 3, 1, 0], [-1, 0, 1, -6, 1], [1, 1, 0, 1, 4], [2, -1, -1, 1, 1]]


def dictionary(atoms, **options):
    return Dictionary([[str(x) for x in atom] for atom in atoms], **options)


def begin(kind, atoms, question, *steps, **options):
    proof = kind(dictionary(atoms, **options), Node(question, "question"))
    for step in steps:
        proof.accept(step)
    return proof


def assume(proof, *findings):
    """Add findings as if a rule had proved them, to see what the proof concludes."""
    proof.rules = proof.rules | {"assume": lambda *_: list(findings)}
    proof.accept({"rule": "assume"})
    return proof


def real(x):
    return None if x is None else Real.of(fmpq(str(x)))


def between(name, lower=None, upper=None):
    return Bound(name, real(lower), real(upper))


def approximately(x):
    """A real number for comparison with doubles, once the tiers are seen to agree on it."""
    if x is None:
        return None
    rough, ball = x.at(ROUGH), x.at(ARBS)
    exact = ARBS.run(lambda t: t.lift(x.at(EXACT)))
    assert rough.overlaps(exact) and ball.overlaps(exact)
    return pytest.approx(float(exact), rel=1e-12, abs=1e-14)


def ends(value):
    return approximately(value.lower), approximately(value.upper)


def bounds(proof, step):
    """What a step proves of each value."""
    return {found.name: ends(found) for found in proof.examine(step) if isinstance(found, Bound)}


def cells(text):
    """From "+0 -1, +0 +2" to the certificate's codes."""
    return "".join(f"{2 * int(atom) + (sign == '-'):02x}" for sign, atom in re.findall(r"([+-])(\d+)", text))


def start(atoms, inliers, basis=None):
    dictionary = Dictionary([[str(x) for x in atom] for atom in atoms])
    proof = Partition(dictionary, Node({"inliers": list(range(inliers))}, "question"))
    if basis:
        proof.accept({"rule": "basis", "atoms": basis})
    return proof


def cover_step(text, repeats=()):
    return {"rule": "cover", "repeats": list(repeats), "cells": cells(text)}


def signal(rule, atoms, coefficients, **more):
    return {"rule": rule, "atoms": atoms, "coefficients": [str(c) for c in coefficients], **more}


def put(document, path, value):
    *parents, last = path.split(".")
    for key in parents:
        document = document[key]
    document[last] = value


def pair(support, extra=(), coefficients=(), pins=(), levels=(), rule="bp"):
    parts = {"support": support, "extra": extra, "coefficients": coefficients, "pins": pins, "levels": levels}
    return {"rule": rule} | {key: list(part) for key, part in parts.items()}


def written(atoms, inliers, evidence, stated=()):
    return {
        "format": "subspace-certify",
        "version": 1,
        "command": "check",
        "dictionary": {"atoms": [[str(x) for x in atom] for atom in atoms], "normalize": True},
        "question": {"inliers": list(range(inliers))},
        "claims": dict(stated),
        "evidence": evidence,
    }


THIRDS = Value(real("1/3"), real("2/3"))


def partition(*findings, **options):
    """Two inliers, so that Theorem 14 asks for a coherence below 1/3."""
    return assume(begin(Partition, [[1, 0], [0, 1], [1, 1]], {"inliers": [0, 1]}, **options), *findings)


def group(rule, name, *evidence):
    return {"rule": rule, "label" if rule == "class" else "point": name, "evidence": list(evidence)}


def planar(*steps, atoms=TRIANGLE, labels="aaabb"):
    return begin(Cluster, atoms, {"labels": list(labels)}, group("class", "a", BASIS), *steps, normalize=False)


def with_basis(atoms, inliers, rank, *steps, **options):
    basis = {"rule": "basis", "atoms": list(range(rank))}
    return begin(Partition, atoms, {"inliers": list(range(inliers))}, basis, *steps, **options)


def sketch(kind=Partition, **options):
    return Sketch(begin(kind, [[1]], {"inliers": [0]} if kind is Partition else {"level": 1}, **options))
