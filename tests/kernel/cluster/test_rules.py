"""The rules of a class, on three points in a plane."""

from math import sqrt

import pytest

from certify.exact.errors import Rejected
from certify.kernel.cluster import classes
from certify.kernel.cluster.proof import Cluster
from certify.kernel.cluster.rules import DIRECTION, INRADIUS
from certify.logic.quantities import quantity
from tests.kernel.support import HOLDS, STRICTLY, TRIANGLE, approximately, begin, bounds, cells, ends, group, planar


@pytest.mark.usefixtures("tiers")
def test_rules_leave_each_point_out():
    """Without each point in turn, the dual points are (0, 1), (2, −1); (1, 0), (1, −2); and (1, 1), (1, −1)."""
    step = {"rule": "leave-one-out", "repeats": [], "cells": cells("+0 +2, +1 +2, +0 -1")}
    step["patches"] = [cells("+1 -2"), cells("+0 -2"), cells("+0 +1")]
    part = planar(group("class", "a", step)).classes["a"]
    found = [(approximately(x.inradius), approximately(x.coherence)) for x in part.left_out.values()]
    assert found == [(1 / sqrt(5), 4), (1 / sqrt(5), 6 / sqrt(5)), (1 / sqrt(2), 6 / sqrt(2))]
    assert [ends(part.measured(name)) for name in classes.VALUES[:2]] == [(1 / sqrt(5),) * 2, (6 / sqrt(2),) * 2]
    assert all(each["drc"] == STRICTLY for each in part.point_standings().values())
    mirrored = planar(group("class", "a", step), atoms=[*TRIANGLE[:3], [-1, 2, 2]], labels="aaab").classes["a"]
    assert approximately(mirrored.left_out[2].coherence) == 3 / sqrt(2)
    step_with_copy = step | {"repeats": [[3, 0]], "patches": ["", *step["patches"][1:], ""]}
    copied = planar(group("class", "a", step_with_copy), atoms=[*TRIANGLE[:3], TRIANGLE[0]], labels="aaaa")
    assert ends(quantity(copied, "inradius", None)) == (1 / sqrt(5),) * 2
    for proof, sizes in ((part, [1, 1]), (copied.classes["a"], [1])):
        assert [points.count for points in proof.left_out[2].points] == sizes
    assert copied.classes["a"].left_out[3].points == []
    alone = planar(group("class", "a", step), atoms=TRIANGLE[:3], labels="aaa")
    assert ends(quantity(alone, "dual_coherence", None)) == (0, 0) and alone.standing("drc") == HOLDS


def test_rules_need_no_patch_for_a_repeated_point():
    step = {"rule": "leave-one-out", "repeats": [[2, 0], [3, 1]], "cells": cells("+0 +1, +0 -1"), "patches": [""] * 4}
    square = {"atoms": [[1, 0], [0, 1], [-1, 0], [0, 1]], "labels": "aaaa"}
    assert ends(quantity(planar(group("class", "a", step), **square), "inradius", None)) == (1 / sqrt(2),) * 2
    twice = step | {"repeats": [], "cells": cells("+0 +1, +0 -1, +2 +3, +2 -3")}
    assert ends(quantity(planar(group("class", "a", twice), **square), "inradius", None)) == (1 / sqrt(2),) * 2
    with pytest.raises(Rejected, match="expected one of"):
        planar(group("class", "a", step | {"patches": ["", "", "", "00"]}), **square)


def test_rules_bound_the_least_inradius_by_weights_and_by_a_direction():
    part = planar().classes["a"]
    assert bounds(part, {"rule": "weights", "weights": ["1", "1", "1"]})[INRADIUS] == (1 / 3, None)
    assert INRADIUS not in bounds(part, {"rule": "weights", "weights": ["1", "1", "0"]})
    step = {"rule": "direction", "point": 2, "support": [0, 1], "active": [], "signs": []}
    assert bounds(part, step) == {INRADIUS: (None, 1 / sqrt(2))}
    for proof, coherence in ((part, 6 / sqrt(2)), (planar(atoms=TRIANGLE[:3], labels="aaa").classes["a"], 0)):
        assert approximately(DIRECTION.among(proof.examine(step))[0].coherence) == coherence


def test_rules_allow_a_direction_to_touch_further_atoms():
    """The direction of the last point is (1, 0), where the first three atoms are all tight."""
    part = planar(atoms=[[1, 0], [1, 1], [-1, 1], [2, 0]], labels="aaaa").classes["a"]
    for active, signs in (([], []), ([1], [1]), ([2], [-1])):
        step = {"rule": "direction", "point": 3, "support": [0], "active": active, "signs": signs}
        assert bounds(part, step)[INRADIUS] == (None, 1)
    assert DIRECTION.among(part.examine(step))[0].tight.tolist() == [0, 5]
    with pytest.raises(Rejected, match="1 or -1"):
        part.accept(step | {"signs": [0]})


def test_rules_check_the_multiplier_of_every_active_atom():
    """(1, 0, −1) is feasible and a maximiser, but (1, 0, 0) is a shorter one."""
    atoms = [[1, 0, 0], [1, 1, 0], [0, 0, 1], [2, 0, 0], ["1/2"] * 3]
    step = {"rule": "direction", "point": 3, "support": [0], "active": [1, 2], "signs": [1, -1]}
    evidence = group("class", "a", {"rule": "basis", "atoms": [0, 1, 2]}, step)
    with pytest.raises(Rejected, match="multiplier of atom 2"):
        begin(Cluster, atoms, {"labels": ["a"] * 5}, evidence, normalize=False)


def test_rules_reject_a_patch_that_closes_up_on_one_edge():
    """Atoms 3 and 4 are in every cell. Without atom 4, the atoms 1, 5, 0 and 2 lie along the edge x = 1."""
    atoms = [[1, 0, 0], [1, 1, 0], [1, -1, 0], [0, 3, 0], [2, 0, 0], [1, "1/2", 0], [1, 0, 1]]

    def patched(text):
        step = {"rule": "leave-one-out", "repeats": [], "cells": cells("+3 +4, +3 -4")}
        step["patches"] = ["", "", "", cells("+1 +4, +2 +4, +1 -2"), cells(text), ""]
        return planar(group("class", "a", step), atoms=atoms, labels="aaaaaab")

    assert ends(quantity(patched("+1 +3, +1 +2, +2 -3"), "inradius", "a")) == (1, 1)
    with pytest.raises(Rejected, match="fold over"):
        patched("+0 +5, +1 +5, +0 +2, +1 +2")


def test_a_dual_point_of_the_whole_class_may_be_the_nearest_to_an_outlier():
    """The outlier's shadow is the dual point (1, −1), which no patch has."""
    step = {"rule": "leave-one-out", "repeats": [], "cells": cells("+0 +2, +1 +2, +0 -1")}
    step["patches"] = [cells("+1 -2"), cells("+0 -2"), cells("+0 +1")]
    proof = planar(group("class", "a", step), atoms=[*TRIANGLE[:3], [1, -1, 1]], labels="aaab")
    assert ends(quantity(proof, "dual_coherence", "a")) == (sqrt(2),) * 2


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize(
    ("rest", "isolated"),
    [([], [0, 1]), ([[0, -2]], [0]), ([[3, 0], [1, 0]], [1]), ([["1e-400", 1]], []), ([[2, 0], [0, 2]], [])],
)
def test_a_point_is_isolated_unless_another_has_a_coefficient_on_it(rest, isolated):
    assert planar(atoms=[[1, 0], [0, 1], *rest], labels="a" * (2 + len(rest))).classes["a"].isolated == isolated
