"""A statement cannot restate a withheld verdict, and a sweep counts only what lies in its box."""

import pytest

import certify
from certify.logic.statement import Statement


@pytest.mark.parametrize(
    ("verdict", "definition"),
    [
        ("prc", "inradius > subspace_coherence"),
        ("prc", "subspace_coherence != inradius"),
        ("drc", "dual_coherence < inradius"),
        ("omp", "omp_ratio < 1"),
        ("bp", "1 >= bp_ratio"),
    ],
)
def test_the_definition_of_a_withheld_verdict_is_withheld(verdict, definition):
    proof, statement = certify.check([[1, 0, 1], [0, 1, 0], [0, 0, 2]], [0, 1]).proof, Statement(definition)
    assert statement.decide(proof, [verdict]) is None
    assert statement.decide(proof, {"prc", "drc", "omp", "bp"} - {verdict}) is True
    assert Statement("inradius > 1/2 and omp_ratio < 2").decide(proof, [verdict]) is True


def test_definitions_are_withheld_for_classes_and_signals():
    proof = certify.cluster([[1, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 2]], [1, 1, 1, 2, 2]).proof
    for verdict, left in (("theorem15", "dual_coherence"), ("dual_directions", "direction_coherence")):
        statement = Statement(f"{left}(1) < inradius(1)")
        assert (statement.decide(proof), statement.decide(proof, [verdict])) == (True, None)
    proof, statement = certify.pursue([[1], [0]], [2, 0]).proof, Statement("residual_norm == 0")
    assert (statement.decide(proof), statement.decide(proof, ["in_span"])) == (True, None)


def test_a_sweep_does_not_count_dictionaries_of_another_rank():
    """Two inliers on one of the four lines, with any outlier, are at most 2 * 4 representatives."""
    found = certify.hunt("omp_ratio > 9", exhaustive=True, atoms=3, inliers=2, rank=1, dimension=2, max_entry=1, jobs=1)
    assert found.outcome == "none"
    assert 0 < found.box["decided"] <= 8
