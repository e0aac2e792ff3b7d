"""Each rule of `check` and `geometry` rejects evidence that is corrupted against it, and says why."""

import re
from contextlib import suppress
from itertools import product

import numpy as np
import pytest

import certify
from certify.exact.errors import Rejected
from certify.notation.decimals import enclosure
from certify.search import relaxation
from tests.kernel.support import CUBE, CUBE_COVER, HEXAGON, HEXAGON_COVER, SKEW, cells, cover_step, put, signal, start
from tests.support import reread


def test_the_honest_covers_are_accepted():
    for proof, text, count in (
        (start(HEXAGON, 3, [0, 1]), HEXAGON_COVER, 6),
        (start(CUBE, 4, [0, 1, 2]), CUBE_COVER, 6),
    ):
        proof.accept(cover_step(text))
        assert proof.facts()["dual_points"] == count


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (cover_step(""), "cannot have 0 cells"),
        (cover_step("+0 +1, +1 +2"), "not shared with exactly one"),
        (cover_step("+0 +1"), "not shared with exactly one"),
        (cover_step("+0 +1, +0 +1"), "not shared with exactly one"),
        (cover_step(HEXAGON_COVER * 2), "not shared with exactly one"),
        (cover_step("+0 +1, +0 -1"), "not feasible"),
        (cover_step("+0 +1, +1 +2, +0 +2"), "not feasible"),
        (cover_step("+1 +0, +1 +2, +0 -2"), "ascending order"),
        (cover_step("-0 -1, +1 +2, +0 -2"), "first positive"),
        (cover_step("+0 -0, +1 +2, +0 -2"), "distinct atoms"),
        (cover_step("+0 +3, +1 +2, +0 -2"), "atom 3, which is not allowed"),
        (cover_step("+0 +99, +1 +2, +0 -2"), "atom 99, which is not allowed"),
        (cover_step("+0 +1 +2"), "cells of 2 atoms"),
        (cover_step("+0 +1, +0 -1", [[2, 1]]), "does not repeat"),
        (cover_step("+0 +1, +0 -1", [[2, 2]]), "repeated"),
        (cover_step("+0 +1, +0 -1", [[2, -1]]), "an integer from 0"),
        ({"rule": "subcover", "cells": cells("+0 +1")}, "not shared"),
        ({"rule": "subcover", "cells": cells("+0 +3, +0 -3")}, "not allowed"),
        ({"rule": "point", "cell": cells("+0 -1")}, "not feasible"),
        ({"rule": "point", "cell": cells("+0 +0")}, "dependent"),
        ({"rule": "point", "cell": cells("+0 +3")}, "not allowed"),
        ({"rule": "point", "cell": cells("+0 +1, +1 +2")}, "expected 1 cells"),
        ({"rule": "lemma2"}, "independent ones"),
        ({"rule": "orthogonal"}, "independent ones"),
        ({"rule": "basis", "atoms": [0, 2]}, "already fixed"),
        ({"rule": "weights", "weights": ["1/2", "1/2", "1/2"]}, "do not dominate"),
        ({"rule": "weights", "weights": ["-1/100", "9", "9"]}, "negative"),
        ({"rule": "weights", "weights": ["9", "9"]}, "expected 3 items"),
        ({"rule": "representations", "cells": cells("+0 +1")}, "expected 2 cells"),
        ({"rule": "representations", "cells": cells("+0 +1, +0 +4")}, "not allowed"),
        ({"rule": "representations", "cells": cells("+0 +1, +2 -2")}, "cell 1 are dependent"),
        (signal("omp-signal", [0, 1, 2], [2, -1, 1]), "signal is zero"),
        (signal("omp-signal", [], []), "signal is zero"),
        (signal("omp-signal", [3], [1]), "not allowed"),
        (signal("omp-signal", [-2], [1]), "an integer from 0"),
        (signal("omp-signal", [True], [1]), "an integer"),
        (signal("omp-signal", [0], ["sqrt(2)"]), "number field"),
        (signal("omp-signal", [0], ["10**10**10"]), "limit"),
        (signal("bp-signal", [3], [1], cell=cells("+0 +1")), "does not lie in the subspace"),
        (signal("bp-signal", [0], [1], cell=cells("+0 +1")), "not allowed"),
        (signal("bp-signal", [3, 4], [0, 0], cell=cells("+0 +1")), "signal is zero"),
        (signal("bp-signal", [3, 4], [1, 1], cell=cells("+0 -1")), "not feasible"),
        ({"rule": "disjoint"}, "meets the subspace"),
        ({"rule": "bp-duals", "complement": [3], "points": [], "cells": ""}, "must be known first"),
        ({"rule": "coherence", "value": "0"}, "unknown key"),
        ({"rule": "trust me"}, "expected one of"),
    ],
)
def test_forged_steps(step, reason):
    with pytest.raises(Rejected, match=reason):
        start(HEXAGON, 3, [0, 1]).accept(step)


@pytest.mark.parametrize(
    ("basis", "reason"),
    [([0], "do not span"), ([0, 1, 2], "not independent"), ([], "not independent"), ([0, 3], "not allowed")],
)
def test_a_wrong_rank(basis, reason):
    with pytest.raises(Rejected, match=reason):
        start(HEXAGON, 3).accept({"rule": "basis", "atoms": basis})


def test_a_rank_that_is_wrong_by_a_hair():
    atoms = [[1, 0, 0], [0, 1, 0], [1, 1, "1e-400"]]
    with pytest.raises(Rejected, match="do not span"):
        start(atoms, 3, [0, 1])


def test_rules_need_the_basis():
    with pytest.raises(Rejected, match="must come first"):
        start(HEXAGON, 3).accept(cover_step(HEXAGON_COVER))


def test_a_folded_cover():
    """Both triangulations of one face close up on each other, and every point is feasible."""
    with pytest.raises(Rejected, match="fold over"):
        start(CUBE, 4, [0, 1, 2]).accept(cover_step("+0 +1 +2, +1 +2 +3, +0 +1 +3, +0 +2 +3"))


def test_a_flat_cell():
    """Atom 2 repeats atom 1, so a cell can hold both while every ridge still has its partner."""
    with pytest.raises(Rejected, match="dependent"):
        start([[1, 0], [0, 1], [0, 2]], 3, [0, 1]).accept(cover_step("+0 +1, +1 +2, +0 -2"))


def test_repeats_cannot_remove_each_other():
    with pytest.raises(Rejected, match="does not repeat a remaining"):
        start([[1, 0], [0, 1], [1, 1], [2, 2]], 4, [0, 1]).accept(cover_step("+0 +1, +0 -1", [[2, 3], [3, 2]]))


def test_an_outlier_is_no_original():
    with pytest.raises(Rejected, match="does not repeat a remaining"):
        start([[1, 0], [0, 1], [1, 1], [2, 2]], 3, [0, 1]).accept(cover_step("+0 +1, +0 -1", [[2, 3]]))


def test_rank_one_has_one_cell():
    with pytest.raises(Rejected, match="cannot have 2 cells"):
        start([[1, 0], [2, 0]], 2, [0]).accept(cover_step("+0, +0"))


def test_a_cell_that_is_infeasible_by_a_hair():
    """A nudge bends each square face one way, so exactly one of the eight ways to cut the faces is a cover."""
    faces = (
        ("+0 +1 +2, +1 +2 +3", "+0 +1 +3, +0 +2 +3"),
        ("+0 +1 -2, +0 -2 -3", "+0 +1 -3, +1 -2 -3"),
        ("+0 -1 +2, +0 -1 -3", "+0 +2 -3, +1 -2 +3"),
    )
    accepted = 0
    for cuts in product(*faces):
        with suppress(Rejected):
            start([*CUBE[:3], [1, "-1+3e-90", "-1+1e-90"]], 4, [0, 1, 2]).accept(cover_step(", ".join(cuts)))
            accepted += 1
    assert accepted == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"complement": [3, 4]}, "independent of the basis"),
        ({"complement": [2]}, "not allowed"),
        ({"points": [3], "cells": cells("+3 +4")}, "an integer from 0 to 2"),
        ({"points": [0], "cells": cells("+3 +3")}, "dependent"),
        ({"points": [0], "cells": cells("+0 +3")}, "not allowed"),
        ({"points": [0]}, "expected 1 cells"),
    ],
)
def test_forged_duals(change, reason):
    proof = start(HEXAGON, 3, [0, 1])
    proof.accept(cover_step(HEXAGON_COVER))
    with pytest.raises(Rejected, match=reason):
        proof.accept({"rule": "bp-duals", "complement": [3], "points": [], "cells": ""} | change)


def test_inliers_that_are_not_orthogonal():
    with pytest.raises(Rejected, match="not orthogonal"):
        start(SKEW, 3, [0, 1, 2]).accept({"rule": "orthogonal"})


@pytest.mark.parametrize(
    ("key", "forged", "reason"),
    [
        ("weights", ["0", "0", "0"], "do not bound"),
        ("unit", "1", "do not bound"),
        ("unit", "-1", "do not bound"),
        ("unit", "0", "do not bound"),
        ("unit", "1e-40", "too much room"),
        ("factor", [[2**40], [0, 0], [0, 0, 0]], "an integer from"),
        ("factor", [[1, 1], [0, 0], [0, 0, 0]], "expected 1 items"),
        ("order", [0, 0, 1], "repeated"),
        ("order", [0, 1], "expected 3 items"),
    ],
)
def test_forged_trees(key, forged, reason):
    proof = start(SKEW, 3, [0, 1, 2])
    step = relaxation.sign_tree(proof.subspace())[0]
    with pytest.raises(Rejected, match=reason):
        proof.accept(step | {key: forged})


def test_a_poor_start_for_the_tree_costs_only_time():
    proof = start(np.random.default_rng(0).integers(-9, 10, (9, 9)).tolist(), 9, list(range(9)))
    step = relaxation.sign_tree(proof.subspace())[0]
    (listed,) = (found.lower for found in proof.examine({"rule": "lemma2"}) if found[0] == "inradius")
    for cell in (step["cell"], cells("+0 +1 +2 +3 +4 +5 +6 +7 +8")):
        (found,) = proof.examine(step | {"cell": cell})
        assert enclosure(found.lower, 150).overlaps(enclosure(listed, 150))


@pytest.fixture
def tie():
    """prc, drc and omp tie; bp holds."""
    atoms = [[1, 0, 0], ["1/2", "sqrt(3)/2", 0], ["-1/2", "sqrt(3)/2", 0], ["3/2", "sqrt(3)/2", 1]]
    return reread(certify.check(atoms, [0, 1, 2], rows=True))


@pytest.mark.parametrize(
    ("path", "forged", "reason"),
    [
        ("claims.rank", 3, "proves 2, not 3"),
        ("claims.rank", 2.0, "proves 2, not 2.0"),
        ("claims.dual_points", 4, "proves 6, not 4"),
        ("claims.verdicts.theorem14", "holds", "proves 'fails'"),
        ("claims.verdicts.bp", "fails", "proves 'holds'"),
        ("claims.verdicts.bp", True, "proves 'holds'"),
        ("claims.verdicts.rip", "holds", "unknown key"),
        ("claims.ties", ["prc", "drc"], "omp is not a tie"),
        ("claims.ties", ["theorem14", "prc", "drc", "omp"], "theorem14 is a tie"),
        ("claims.ties", ["prc", "drc", "omp", "bp"], "expected one of"),
        ("claims.values.inradius.lower", "0.866025403784438646763723170753", "this lower bound"),
        ("claims.values.inradius.upper", "0.866025403784438646763723170752", "this upper bound"),
        ("claims.values.inradius.upper", "nan", "cannot read"),
        ("claims.values.inradius.exact", "-sqrt(3)/2", "this closed form"),
        ("claims.values.inradius.exact", "sqrt(3)/2 + 1e-9000", "this closed form"),
        ("claims.values.inradius.exact", "__import__('os')", "cannot read"),
        ("claims.values.omp_ratio.upper", "0." + "9" * 500, "this upper bound"),
        ("claims.guarantee", "everything", "unknown key"),
        ("question.inliers", [0, 1], "not allowed|does not prove|proves"),
        ("question.inliers", [0, 1, 2, 3], "do not span"),
        ("question.inliers", [], "no inliers"),
        ("question.outliers", [], "unknown key"),
        ("dictionary.normalize", False, "unknown key|does not prove|proves"),
        ("dictionary.normalize", 1, "true or false"),
        ("dictionary.gram", [["1"]], "unknown key"),
        ("dictionary.atoms", [["1", "0"], ["0"]], "same number of entries"),
        ("dictionary.atoms", [["0"]], "zero"),
        ("dictionary.atoms", [[0.5]], "a string"),
        ("dictionary", {"gram": [["1", "2"], ["2", "1"]], "normalize": True}, "not positive semidefinite"),
        ("dictionary", {"gram": [["2", "1"], ["0", "2"]], "normalize": True}, "symmetric"),
        ("evidence", [], "proves 'undecided'"),
        ("version", 3, "an integer from 1 to 2"),
        ("format", "other", "expected one of"),
        ("command", "os:system", "expected one of"),
        ("comment", "believe me", "unknown key"),
    ],
)
def test_forged_certificates(tie, path, forged, reason):
    put(tie, path, forged)
    checked = certify.verify(tie)
    assert checked.valid is False
    assert re.search(reason, checked.reason)


def test_a_tie_proved_from_one_side(tie):
    tie["evidence"] = [step for step in tie["evidence"] if step["rule"] in ("basis", "omp-signal")]
    tie["evidence"][0]["atoms"] = [0, 2]  # on this basis the outlier's representation is not the cheapest
    tie["claims"] = {"verdicts": {"omp": "fails"}, "ties": [], "ties_undecided": ["omp"]}
    assert certify.verify(tie).valid
    for ties in (["omp"], []):
        tie["claims"] |= {"ties": ties, "ties_undecided": []}
        assert "does not prove that omp" in certify.verify(tie).reason


def test_repeated_keys(tmp_path):
    path = tmp_path / "twice.json"
    certify.check(HEXAGON, [0, 1, 2], rows=True, output=path)
    path.write_text(path.read_text().replace('"rank": 2', '"rank": 3, "rank": 2'))
    assert "'rank' is repeated" in certify.verify(path).reason


@pytest.mark.parametrize("cell", ["+0 -1 +2", "-2 +0 +1", "-1 -2 -0"])
def test_a_cell_of_all_the_inliers_has_the_point_that_solving_gives(cell):
    """With a copy of an inlier the cell no longer holds them all, so its point is solved for."""
    direct, solved = start(SKEW, 3, [2, 0, 1]), start([*SKEW[:3], SKEW[0], SKEW[3]], 4, [2, 0, 1])
    first, second = (proof.examine({"rule": "point", "cell": cells(cell)}) for proof in (direct, solved))
    assert [(a.upper or a.lower).compare(b.upper or b.lower) for a, b in zip(first, second, strict=True)] == [0, 0, 0]


@pytest.mark.parametrize("cell", ["+0 -0 +1", "+0 +0 +2", "+0 +1 +3"])
def test_a_cell_that_lacks_an_independent_inlier_is_no_dual_point(cell):
    with pytest.raises(Rejected, match=r"dependent|not allowed"):
        start(SKEW, 3, [2, 0, 1]).accept({"rule": "point", "cell": cells(cell)})
