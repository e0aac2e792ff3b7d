"""A verdict that the rounding decides does not come out by another way."""

import numpy as np
import pytest

import certify
from certify.runtime import progress
from tests.rounding.support import rotated, union
from tests.support import assert_verifies, reread

HEIGHT = 3**0.5 / 2
THREE_LINES = rotated([[1, 0.5, -0.5, 0.75], [0, HEIGHT, HEIGHT, HEIGHT / 2], [0, 0, 0, 0.5]], 0)  # prc to omp tie
THIRD = rotated([[1, 0, 1 / 3], [0, 1, 0], [0, 0, (8 / 9) ** 0.5]], 0)  # Theorem 14 ties at size 2
QUESTIONS = {
    "check": lambda: certify.check(THREE_LINES, [0, 1, 2], rank=2),
    "sparsity": lambda: certify.sparsity(THIRD, jobs=1),
    "cluster": lambda: certify.cluster(union(3, 6, 1, 2, 2), [0, 0, 1, 1], rank=1),
}


def test_a_verdict_that_was_not_asked_is_about_the_tolerance_too():
    result = certify.check(THREE_LINES, [0, 1, 2], rank=2, only="bp_ratio,omp_ratio,coherence")
    assert [result.satisfies(text) for text in ("omp", "tie(omp)", "omp_ratio < 1")] == ["undecided"] * 3
    assert result.satisfies("bp and not theorem14 and omp_ratio < 2") == "holds"
    assert result.within_rounding == []
    assert_verifies(result)


def test_comparing_the_sides_of_a_verdict_that_was_not_asked():
    result = certify.check(THREE_LINES, [0, 1, 2], rank=2, only="bp", require="inradius > subspace_coherence")
    assert (result.required, result.within_rounding, result.verdicts) == ("undecided", [], {"bp": "holds"})
    assert result.decided
    assert_verifies(result)


def test_a_level_that_was_not_asked_is_about_the_tolerance_too():
    result = certify.sparsity(THIRD, only="omp", jobs=1)
    assert result.satisfies("level(theorem14) >= 2") == "undecided"
    assert result.satisfies("level(theorem14) >= 1 and level(omp) == 3 and coherence < 1/2") == "holds"


def test_a_tie_that_the_rounding_leaves_open_is_not_required_either():
    atoms = np.array([[1, 0, 0, 1, 0], [0, 1, 0, 1, 1], [0, 0, 1, 1, 1e-17]]) * np.pi  # atoms 1 and 4 all but repeat
    atoms[0, 4] = 1e-17 * np.e
    assert certify.sparsity(atoms, level=2, as_written=True, jobs=1).unique.tie is True
    result = certify.sparsity(atoms, level=2, require="tie(unique)", jobs=1)
    assert (result.unique, result.unique.tie, result.required) == ("fails", None, "undecided")


@pytest.mark.parametrize("command", sorted(QUESTIONS.keys() - {"sparsity"}))  # which searches on the whole tolerance
def test_progress_says_that_its_results_are_the_centres(command):
    said = []
    with progress.listening(lambda text, lasting: said.extend([text] * lasting)):
        QUESTIONS[command]()
    assert said
    assert all(text.endswith(" as written") for text in said)


@pytest.mark.parametrize(
    "statement",
    [
        "inradius - subspace_coherence > 0",
        "2*omp_ratio < 2",
        "dual_coherence/inradius >= 1",
        "inradius^2 < 3/4",
        "tie(prc)",
    ],
)
def test_no_rewording_of_an_undecided_verdict_gets_through(statement):
    result = certify.check(THREE_LINES, [0, 1, 2], rank=2, require=statement)
    assert result.required == certify.verify(reread(result), require=statement).required == "undecided"
    literal = certify.check(THREE_LINES, [0, 1, 2], rank=2, as_written=True, require=statement)
    assert literal.required != "undecided"


def test_theorem_14_with_its_bound_written_out_is_undecided():
    assert certify.check(THIRD, [0, 1], require="coherence < 1/3").required == "undecided"
