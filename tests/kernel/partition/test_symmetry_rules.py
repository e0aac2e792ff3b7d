"""The rules `angles`, `orbits` and `images`: against the oracle and the walk, and against forged evidence."""

import copy

import numpy as np
import pytest
from hypothesis import assume, given, settings

import certify
from certify.exact.errors import Rejected
from certify.exact.tiers import FLOATS
from certify.kernel.partition import symmetry_rules
from certify.kernel.partition.split import LEADERS
from certify.notation import claims
from certify.notation.certificate import assemble
from certify.search.partition import PartitionSearch
from tests import oracle
from tests.kernel.support import CUBE, approximately, bounds, cells
from tests.support import partitions
from tests.symmetric import disguised, named, orbit_step, roots_of_b, ternary, with_basis

VALUES = ("inradius", "coherence", "dual_coherence", "omp_ratio", "bp_ratio")


def lifted(atoms, outliers):
    return [[*atom, "0"] for atom in atoms] + [list(map(str, atom)) for atom in outliers], len(atoms)


def answered(atoms, inliers, whole, **options):
    proof = with_basis(atoms, inliers, **options)
    proof.accept(orbit_step(proof, whole))
    proof.accept({"rule": "images"})
    PartitionSearch(proof, (), ("bp_ratio",)).run()
    return proof


def assert_as_the_oracle(proof, expected):
    assert proof.facts()["dual_points"] == expected["dual_points"] == 2 * proof.dual_points.count
    for name in VALUES:
        value = proof.value(name)
        assert approximately(value.lower) == float(expected["values"][name]) == approximately(value.upper), name


PARTITIONS = {
    "B3 under the cube": lifted(roots_of_b(3), [[*atom, 1] for atom in CUBE] + [[*atom, -1] for atom in CUBE]),
    "the cube under two outliers": lifted(CUBE, [[1, 2, 0, 1], [0, 1, 1, 3]]),
    "A3 with repeats": lifted(named("D 3") + named("D 3")[:2], [[1, 0, 0, 1], [0, 1, 0, 1], [0, 1, 0, 1]]),
    "an outlier that is an inlier": lifted(CUBE, [[1, 1, 1, 0], [0, 0, 0, 1]]),
    "the icosahedron": lifted(named("icosahedron"), [[0, 0, 1, 1], [0, 0, -1, 1]]),
}


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("name", PARTITIONS)
def test_a_disguised_partition_is_answered_as_by_the_oracle(name, whole):
    atoms, count = PARTITIONS[name]
    atoms, order = disguised(atoms, 7, ("1", "3", "sqrt(2)"))
    inliers = [k for k, j in enumerate(order) if j < count]
    assert_as_the_oracle(answered(atoms, inliers, whole), oracle.check(atoms, inliers))


@pytest.mark.parametrize("normalize", [True, False])
@settings(max_examples=25)
@given(problem=partitions())
def test_any_partition_is_answered_as_by_the_oracle(normalize, problem):
    expected = oracle.check(*problem, normalize)
    assume(expected["rank"] > 1)
    for whole in (False, True):
        assert_as_the_oracle(answered(*problem, whole, normalize=normalize), expected)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_part_of_a_symmetric_dictionary_has_the_walks_dual_points(seed, normalize):
    """Removing atoms leaves small groups, many orbits and facets of many shapes."""
    atoms = disguised(ternary(4), seed, ("1",))[0][2 * seed :]
    proof = answered(atoms, None, False, normalize=normalize)
    walked = certify.geometry(atoms, rows=True, engine="walk", normalize=normalize).proof

    def listed(points):
        w = points.at(FLOATS, np.arange(points.count)).mid
        products = w @ points.subspace.coordinates(FLOATS).mid.T
        return sorted(map(tuple, np.vstack([products, -products]).round(7).tolist()))

    assert listed(proof.dual_points) == listed(walked.dual_points)


@pytest.fixture(scope="module")
def honest():
    """D5 has two orbits, and facets of several cells. Its outlier is fixed by only some of the symmetries."""
    atoms, count = lifted(named("D 5"), [[1, 0, 0, 0, 0, 1]])
    proof = with_basis(atoms, range(count))
    return proof, {whole: orbit_step(proof, whole) for whole in (False, True)}


def forged(honest, change, whole=False):
    proof, steps = honest
    step = copy.deepcopy(steps[whole])
    proof.examine(step)
    change(step)
    with pytest.raises(Rejected) as caught:
        proof.examine(step)
    return str(caught.value)


def identity(count):
    return [2 * j for j in range(count)]


def adding(images, key="symmetries"):
    def change(step):
        (step if key == "symmetries" else step["points"][0])[key] += bytes(images).hex()

    return change


def setting(key, value):
    return lambda step: step["points"][0].update({key: value(step) if callable(value) else value})


def test_a_permutation_that_is_no_symmetry(honest):
    assert "changes an inner product" in forged(honest, adding([4, 2, 0, *identity(20)[3:]]))
    assert "changes an inner product" in forged(honest, adding([1, *identity(20)[1:]]))
    assert "not a permutation" in forged(honest, adding([2, *identity(20)[1:]]))


def test_a_symmetry_of_the_inliers_that_moves_an_outlier(honest):
    own = honest[1][False]["symmetries"]
    padded = "".join(own[k : k + 40] + "28" for k in range(0, len(own), 40))
    assert "changes an inner product" in forged(honest, lambda step: step.update(symmetries=padded), whole=True)


def test_a_symmetry_that_breaks_the_partition():
    proof = with_basis([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [0, 1])
    step = orbit_step(proof, whole=True)
    step["symmetries"] += cells("+2 +1 +0")
    with pytest.raises(Rejected, match="exchanges an inlier and an outlier"):
        proof.accept(step)


def test_a_stabiliser_that_moves_its_point(honest):
    assert "outside the group" in forged(honest, adding(identity(20)[:1] * 20, "stabiliser"))
    assert "moves the point" in forged(honest, adding([code + 1 for code in identity(20)], "stabiliser"))


def test_a_stabiliser_outside_the_group():
    proof = with_basis(CUBE)
    step = orbit_step(proof) | {"symmetries": ""}
    with pytest.raises(Rejected, match="outside the group"):
        proof.accept(step)


def test_a_stabiliser_with_one_member_outside_the_group():
    proof, mirror, other = with_basis(CUBE), cells("+0 +2 +1 +3"), cells("+3 +1 +2 +0")
    step = orbit_step(proof) | {"symmetries": mirror, "base": cells("+0 +1 +2")}
    step["points"] = [{"size": 2, "cells": cells("+0 +1 +3"), "stabiliser": mirror + other, "neighbours": ""}]
    with pytest.raises(Rejected, match="outside the group"):
        proof.accept(step)


def test_a_symmetry_that_moves_a_base_atom_gives_no_wall_beyond_it():
    """The square face +0 +1 +2 +3 is cut along +0 +3. Its quarter turn has walls for the first atom alone."""
    proof = with_basis(CUBE)
    step = orbit_step(proof)
    turn, mirror, face = cells("+1 +3 +0 +2"), cells("+0 +2 +1 +3"), cells("+0 +1 +3")
    beside = np.packbits(np.isin(np.arange(8), [0, 2, 5, 7])).tobytes().hex()
    step["points"] = [{"size": 6, "cells": face, "stabiliser": turn + mirror, "neighbours": beside}]
    proof.examine(step)
    step["points"][0]["stabiliser"] = turn
    with pytest.raises(Rejected, match=r"the cone is not covered.* cell 0 without its atom number 1"):
        proof.examine(step)


def test_a_cone_that_is_not_covered(honest):
    def lose_a_cell(step):
        point = max(step["points"], key=lambda point: len(point["cells"]))
        point["cells"] = point["cells"][:-10]

    for change in (lose_a_cell, setting("stabiliser", ""), setting("neighbours", "")):
        assert "the cone is not covered" in forged(honest, change)


def test_a_cell_that_is_repeated_to_close_its_ridges(honest):
    def fold(step):
        step["points"][0].update(cells=step["points"][0]["cells"][:10] * 2, neighbours="", stabiliser="")

    assert "fold over their ridge" in forged(honest, fold)


def test_a_point_that_is_its_own_neighbour():
    proof = with_basis(CUBE)
    step = orbit_step(proof)
    step["points"] = [{"size": 6, "cells": cells("+0 +1 +3"), "stabiliser": "", "neighbours": "a5aa"}]
    with pytest.raises(Rejected, match="its own neighbour"):
        proof.accept(step)


def test_a_neighbour_that_is_no_dual_point(honest):
    assert "not the image of a listed point" in forged(honest, setting("neighbours", "ff" * 5))


def test_an_orbit_that_is_left_out_or_listed_twice(honest):
    assert "not the image of a listed point" in forged(honest, lambda step: step["points"].pop())
    assert "two points lie in one orbit" in forged(honest, lambda step: step["points"].append(step["points"][0]))
    assert "there must be points" in forged(honest, lambda step: step["points"].clear())


def test_a_wrong_orbit_size(honest):
    assert "size: expected an integer from" in forged(
        honest, setting("size", lambda step: step["points"][0]["size"] + 2)
    )


def test_cells_of_two_points_or_of_none(honest):
    both = setting("cells", lambda step: step["points"][0]["cells"] + step["points"][1]["cells"])
    assert "do not all have the same point" in forged(honest, both)
    assert "each with a cell" in forged(honest, setting("cells", ""))
    assert "dependent" in forged(honest, setting("cells", cells("+0 +0 +1 +2 +3")))
    assert "unknown key" in forged(honest, setting("stray", 0))
    assert "in whole bytes" in forged(honest, setting("neighbours", "ff"))


def test_a_point_that_is_not_feasible():
    proof = with_basis([[1, 0], [0, 1], [1, 1], [1, -1]])
    step = orbit_step(proof)
    step["points"][0]["cells"] = cells("+0 +1")
    with pytest.raises(Rejected, match="not feasible"):
        proof.accept(step)


def test_the_images_are_numbered_as_the_format_says():
    proof = answered(named("D 4"), None, False)
    points, space = proof.dual_points, proof.subspace()
    rest = np.arange(1, points.count)
    tight = points.at(FLOATS, rest).mid @ space.signed(FLOATS).mid.T > 1 - 1e-9
    assert (tight.argmax(1) % 2 == 0).all() and tight.tolist() == sorted(tight.tolist())


def test_steps_out_of_order():
    proof = with_basis(CUBE)
    step = orbit_step(with_basis(CUBE))
    for early, reason in ((step, "'angles' must come first"), ({"rule": "images"}, "'orbits' must come first")):
        with pytest.raises(Rejected, match=reason):
            proof.accept(early)
    for once in ({"rule": "angles", "outliers": False}, {"rule": "images"}):
        proof.accept(once)
        with pytest.raises(Rejected):
            proof.accept(once)
        proof.accept(step)


def test_symmetries_of_the_inliers_alone_say_nothing_of_the_outliers(honest):
    proof, steps = honest
    assert {found.name for found in proof.examine(steps[False]) if hasattr(found, "name")} == {"inradius"}
    assert LEADERS.among(proof.examine(steps[False])) == []


def test_an_outlier_that_is_orthogonal_to_the_inliers_breaks_no_symmetry():
    proof = with_basis(lifted(CUBE, [[0, 0, 0, 1]])[0], range(4))
    assert bounds(proof, orbit_step(proof))["dual_coherence"] == (0, 0)


def test_the_images_begin_with_the_points_of_the_last_orbits(monkeypatch):
    monkeypatch.setattr(symmetry_rules, "MOST_IMAGES", 42)
    proof = with_basis(named("D 5"))
    step = orbit_step(proof)
    for each in (step, step | {"points": step["points"][::-1]}, {"rule": "images"}):
        proof.accept(each)
    assert bytes(proof.dual_points.cells(np.arange(1))[0].tolist()).hex() == step["points"][-1]["cells"][:10]


def test_symmetries_of_the_partition_give_every_value_without_a_list():
    atoms, count = PARTITIONS["the icosahedron"]
    proof, expected = with_basis(atoms, range(count)), oracle.check(atoms, list(range(count)))["values"]
    proof.accept(orbit_step(proof, whole=True))
    PartitionSearch(proof, (), ("bp_ratio",)).run()
    assert proof.dual_points is None
    assert [approximately(proof.value(name).exact) for name in VALUES] == [float(expected[name]) for name in VALUES]


def test_a_count_without_a_list_is_not_carried_over_to_a_tolerance(monkeypatch):
    """The one leader of the icosahedron is firm, which must not be taken for a survey of all the points."""
    proof = with_basis(named("icosahedron"))
    proof.accept(orbit_step(proof))
    certificate = assemble(proof, claims.state(proof, (), 30, lambda _: ()), None)
    certificate["claims"] = {"dual_points": 20}
    assert certify.verify(certificate).valid
    certificate["tolerance"] = {"entries": "1e-9", "evidence": []}
    assert "dual_points" in certify.verify(certificate).reason
    certificate["evidence"].append({"rule": "images"})
    assert certify.verify(certificate).valid
    monkeypatch.setattr(symmetry_rules, "MOST_IMAGES", 19)
    with pytest.raises(Rejected, match="at most 19"):
        proof.accept({"rule": "images"})


@pytest.mark.parametrize(
    ("atoms", "inliers"),
    [
        ([[1, 0, 0], [0, 1, 0], [0, 3, 1], [1, 1, 5]], [0, 1, 2]),
        ([[1, 0, 0], [0, 1, 0], [0, -3, 1], [1, 1, 5]], [0, 1]),
        ([[1, 0, 0], [0, 1, 0], [0, 1, 9], [1, 0, -9]], [0, 1]),
        ([[1, 0], [0, 1], [0, -2]], [0, 1, 2]),
        ([[1, 0], [0, 1]], [0, 1]),
        ([[2]], [0]),
    ],
    ids=["inliers", "one of each", "outliers", "a repeat", "orthogonal", "one atom"],
)
@pytest.mark.parametrize("whole", [False, True])
def test_angles_finds_the_closest_pair_wherever_it_is(atoms, inliers, whole):
    proof = with_basis(atoms, inliers)
    proof.accept({"rule": "angles", "outliers": whole})
    assert approximately(proof.value("coherence").exact) == float(oracle.geometry(atoms)["values"]["coherence"])


def test_the_limits_on_atoms_and_rank(monkeypatch):
    line = with_basis([[1], [2]])
    line.accept({"rule": "angles", "outliers": False})
    point = {"size": 2, "cells": cells("+0"), "stabiliser": "", "neighbours": "40"}
    with pytest.raises(Rejected, match="rank must be at least 2"):
        line.accept({"rule": "orbits", "outliers": False, "base": cells("+0"), "symmetries": "", "points": [point]})
    monkeypatch.setattr(symmetry_rules, "MOST_ATOMS", 3)
    proof = with_basis(CUBE, [0, 1, 2])
    proof.accept({"rule": "angles", "outliers": False})
    with pytest.raises(Rejected, match="at most 3 atoms"):
        proof.accept({"rule": "angles", "outliers": True})
