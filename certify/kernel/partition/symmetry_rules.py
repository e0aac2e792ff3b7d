"""The rules that use symmetries of the inliers. The arguments are in proofs/soundness/symmetry.md."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.cells import both_signs
from certify.kernel.node import Node
from certify.kernel.partition.facets import behind_walls, far_sides
from certify.kernel.partition.feasible import as_keys, tight_sets
from certify.kernel.partition.images import MOST_IMAGES, Found, ImagePoints
from certify.kernel.partition.points import CellPoints
from certify.kernel.partition.polar_rules import measure
from certify.kernel.partition.sides import check_sides
from certify.kernel.partition.split import COUNT, DUAL_POINTS, LEADERS, Split
from certify.kernel.proof import Fact, Finding, Rules, exactly
from certify.kernel.symmetry.angles import MOST_ATOMS, Angles
from certify.kernel.symmetry.canonical import Orbits
from certify.kernel.symmetry.group import Group


class Tables(NamedTuple):
    """The angles of the atoms that symmetries permute, and those of the inliers alone."""

    moved: Angles
    inliers: Angles


OF_INLIERS, OF_ALL = Fact[Tables](), Fact[Tables]()
TABLES = {False: OF_INLIERS, True: OF_ALL}  # by whether the outliers are among the atoms
ORBITS = Fact[Found]()


def angles(proof: Split, step: Node) -> list[Finding]:
    """Rule C15 `angles`: order the products of the inliers exactly; with "outliers", of the outliers too.

    Lemma: the coherence is attained by the closest pair of these atoms, or by a pair that has another atom in it.
    """
    step.keys("rule", "outliers")
    d, whole = proof.dictionary, step["outliers"].flag()
    atoms = np.union1d(proof.inliers, proof.outliers) if whole else proof.inliers
    if len(atoms) > MOST_ATOMS or TABLES[whole].among(proof.findings):
        step.reject(f"this step may occur once, for at most {MOST_ATOMS} atoms")
    moved = Angles(d, atoms, proof.outliers)
    known = proof.fact(OF_INLIERS) if whole else Tables(moved, moved)
    tables = Tables(moved, known.inliers if known else Angles(d, proof.inliers, proof.outliers))
    rows = np.append(moved.closest, np.delete(d.atoms, atoms))
    return [TABLES[whole].proved(tables), exactly("coherence", d.nearest(rows), rows)]


def inlier_group(tables: Tables, step: Node) -> Group:
    """The group of a step's "base" and "symmetries", as it acts on the inliers."""
    moved, inliers = tables
    images = moved.outer(moved.symmetries(step["symmetries"])[:, ~moved.apart])
    symmetries = np.searchsorted(both_signs(inliers.atoms), images)
    return Group(inliers.table, inliers.read(step["base"], 1).ravel(), symmetries, step)


def _read_sets(node: Node, width: int) -> Array:
    """Rows of marks, each in whole bytes."""
    try:
        packed = np.frombuffer(bytes.fromhex(node.text()), np.uint8).reshape(-1, -(-width // 8))
    except ValueError:
        node.expected(f"sets of {width} bits, each in whole bytes of hexadecimal digits")
    return np.unpackbits(packed, axis=1, count=width).view(bool)


def _check_facet(inliers: Angles, group: Group, tight: Array, cells: Rows, node: Node) -> tuple[Rows, Array]:
    """The atom beyond each ridge of one dual point's cells, and the tight sets of its neighbours."""
    tick()
    fixing, neighbours = inliers.permutations(node["stabiliser"]), _read_sets(node["neighbours"], len(tight))
    if not tight[cells].all():
        node.reject("the cells do not all have the same point")
    if len(fixing) and not (group.contains(fixing).all() and (tight[fixing] == tight).all()):
        node.reject("the stabiliser has a permutation that is outside the group, or that moves the point")
    if (neighbours == tight).all(1).any():
        node.reject("the point is listed as its own neighbour")
    bounding = np.vstack([behind_walls(inliers.table, cells[0], fixing), neighbours])
    return far_sides(cells, bounding, node), neighbours


def orbits(proof: Split, step: Node) -> list[Finding]:
    """Rule C16 `orbits`: one dual point of each orbit, and with it their number.

    Lemma: the graph of the polar is connected. So if every neighbour of each listed point is the image of a listed
    point, then every dual point is. Symmetries keep ‖ω‖, and ‖Ψᵀω‖∞ too if they permute the outliers.
    """
    step.keys("rule", "outliers", "base", "symmetries", "points")
    space, whole, nodes = proof.subspace(step), step["outliers"].flag(), step["points"].items()
    tables = proof.fact(TABLES[whole]) or step.reject("the rule 'angles' must come first, with the same 'outliers'")
    inliers, group = tables.inliers, inlier_group(tables, step)
    for node in nodes:
        node.keys("cells", "stabiliser", "neighbours", "size")
    facets = [inliers.read(node["cells"], space.rank) for node in nodes]
    if space.rank < 2 or min(map(len, facets), default=0) == 0:
        step.reject("the rank must be at least 2, and there must be points, each with a cell")
    first = np.array([cells[0] for cells in facets])
    leaders = CellPoints(space, inliers.outer(first))
    tight = np.zeros((len(nodes), len(inliers.table)), bool)
    np.put_along_axis(tight, first, True, axis=1)
    rows, which, table = tight_sets(leaders, inliers.atoms, step)
    tight[rows] = table[which]
    checked = [_check_facet(inliers, group, *each) for each in zip(tight, facets, nodes, strict=True)]
    across, neighbours = (np.vstack(parts) for parts in zip(*checked, strict=True))
    check_sides(space, inliers.outer(np.vstack(facets)), inliers.outer(across), np.arange(len(across)), step)

    names, sizes = Orbits(group).of(np.vstack([tight, neighbours]))
    keys = as_keys(names).tolist()
    if len(set(keys[: len(nodes)])) < len(nodes):
        step.reject("two points lie in one orbit")
    if len(set(keys)) > len(nodes):
        step.reject("a neighbour is not the image of a listed point")
    for node, size in zip(nodes, sizes.tolist(), strict=False):
        node["size"].integer(size, size)
    count, invariant = sum(sizes[: len(nodes)].tolist()), whole or len(proof.rivals) == 0
    findings = [COUNT.proved(count), ORBITS.proved(Found(leaders, tight, inliers, group, count, invariant))]
    if invariant:
        findings += measure(proof, leaders)
    else:
        findings.append(exactly("inradius", 1 / leaders.radius, leaders))
    return [*findings, LEADERS.proved(leaders)] if whole else findings


def images(proof: Split, step: Node) -> list[Finding]:
    """Rule C17 `images`: the images of the points of the last `orbits` are all the dual points."""
    step.keys("rule")
    found = (ORBITS.among(proof.findings) or step.reject("the rule 'orbits' must come first"))[-1]
    if found.total > MOST_IMAGES or proof.dual_points:
        step.reject(f"this rule lists at most {MOST_IMAGES} dual points, and only if they are not yet listed")
    points = ImagePoints(found)
    return [DUAL_POINTS.proved(points), *([] if found.invariant else measure(proof, points))]


RULES: Rules = {"angles": angles, "orbits": orbits, "images": images}
