"""How bounds and verdicts pass along the ladder."""

import pytest

from certify.kernel.conditions import LADDER
from certify.kernel.partition.proof import Geometry
from certify.kernel.partition.split import SUBSPACE
from tests.kernel.support import begin, between, ends, partition


def test_partition_has_theorem_14_and_bounds_of_1_for_unit_atoms_only():
    unit, raw = partition(), partition(normalize=False)
    assert (unit.verdict_names, raw.verdict_names) == (("theorem14", *LADDER), LADDER)
    assert (ends(unit.value("inradius")), ends(raw.value("inradius"))) == ((0, 1), (0, None))
    alone = begin(Geometry, [[1, 0], [0, 1]], {"inliers": [0, 1]})
    assert alone.verdict_names == () and len(alone.outliers) == 0


def test_partition_passes_upper_bounds_down_the_ladder():
    known = SUBSPACE.proved(True), between("inradius", "1/2", "3/4")
    proof = partition(*known, between("subspace_coherence", "1/5", "1/4"))
    assert [ends(proof.value(name)) for name in ("dual_coherence", "omp_ratio", "bp_ratio")] == [
        (0, 0.25),
        (0, 0.5),
        (0, 0.5),
    ]
    assert partition(*known, normalize=False).value("bp_ratio").upper is None


@pytest.mark.parametrize(
    ("findings", "normalize", "expected"),
    [
        ([between("coherence", None, "1/4")], True, [(-1, -1)] * 4),
        ([between("coherence", None, "1/4")], False, [(-1, 1)] * 4),
        ([between("coherence", "1/3", "1/3")], True, [(-1, 1)] * 4),
        ([between("dual_coherence", None, "1/4"), between("inradius", "1/2")], True, [(-1, 1)] + [(-1, -1)] * 3),
        ([between("dual_coherence", None, "1/2"), between("inradius", "1/2")], True, [(-1, 1)] + [(-1, 0)] * 3),
        ([between("omp_ratio", 2)], True, [(1, 1)] * 3 + [(-1, 1)]),
        ([between("omp_ratio", 1, 1)], True, [(0, 1), (0, 1), (0, 0), (-1, 0)]),
    ],
)
def test_partition_passes_success_down_the_ladder_and_failure_up(findings, normalize, expected):
    proof = partition(*findings, normalize=normalize)
    assert [proof.standing(name) for name in LADDER] == expected


def test_a_new_value_is_not_taken_to_be_at_most_1():
    proof = partition()
    proof.value_names += ("condition_number",)
    assert proof.value("condition_number").upper is None


def test_theorem_14_fails_only_by_its_own_comparison():
    proof = partition(between("omp_ratio", 2, 2))
    assert (proof.standing("prc").verdict, proof.standing("theorem14").verdict) == ("fails", "undecided")
