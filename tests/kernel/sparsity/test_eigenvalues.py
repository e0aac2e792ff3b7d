"""The extreme eigenvalues of a support: their enclosures, their closed forms, and where those end."""

from types import SimpleNamespace

import numpy as np
import pytest
from flint import arb, fmpz_poly

from certify.exact.errors import Undecided
from certify.exact.tiers import ARBS, Arbs
from certify.kernel.sparsity import eigenvalues
from certify.kernel.sparsity.eigenvalues import Stretch, spectral_norm
from tests.kernel.support import approximately, dictionary

GRAMS = {
    "one atom": [[3]],
    "two atoms": [[3, 1], [1, 7]],
    "two irrational atoms": [[3, "2**(1/3)"], ["2**(1/3)", 7]],
    "quadratic": [[5, 1, 0], [1, 8, 0], [0, 0, 6]],
    "below its conjugate": [["5 - sqrt(2)", 0, 0], [0, 2, 0], [0, 0, 3]],
    "quadratic in the field": [[5, "sqrt(2)", 0], ["sqrt(2)", 7, 0], [0, 0, 6]],
}
CUBIC = [[2, 1, 0], [1, 3, 1], [0, 1, 5]]


def stretch(gram, side=1, normalize=False, size=None):
    return Stretch(dictionary(gram, is_gram=True, normalize=normalize), np.arange(size or len(gram)), side)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("name", GRAMS)
def test_the_closed_form_and_the_enclosures_agree_with_numpy(name, side, normalize):
    found = stretch(GRAMS[name], side, normalize)
    gram = ARBS.run(found.dictionary.gram, found.support, found.support).astype(float)
    assert approximately(found) == np.linalg.eigvalsh(side * gram)[-1] - side
    assert found.at(ARBS).rad() < 1e-50


def test_one_irrational_atom_has_a_closed_form():
    assert approximately(stretch([["2**(1/3)"]])) == 2 ** (1 / 3) - 1


def test_a_cubic_eigenvalue_has_only_its_polynomial():
    found = stretch(CUBIC)
    assert found.polynomial == fmpz_poly(np.poly(CUBIC - np.eye(3)).round().astype(int).tolist()[::-1])
    with pytest.raises(Undecided, match="no sum of square roots"):
        approximately(found)


def test_eigenvalues_that_the_enclosure_does_not_part_are_not_guessed():
    with pytest.raises(Undecided, match="too close"):
        approximately(stretch([[1, 0, 0], [0, 2, 0], [0, 0, "2 + 1e-90"]]))


def test_the_limit_on_the_degree_counts_the_field_only_if_the_support_needs_it(monkeypatch):
    gram = [[2, 0, 0], [0, 3, 0], [0, 0, "sqrt(2)"]]
    monkeypatch.setattr(eigenvalues, "MOST_DEGREE", 2)
    assert stretch(gram, size=2).polynomial == fmpz_poly([-2, 1])
    monkeypatch.setattr(eigenvalues, "MOST_DEGREE", 5)
    with pytest.raises(Undecided, match="too high a degree"):
        _ = stretch(gram).polynomial


def test_the_limit_on_digits(monkeypatch):
    monkeypatch.setattr(eigenvalues, "MOST_BITS", 100)
    assert stretch(CUBIC).at(Arbs(100)).is_finite()
    with pytest.raises(Undecided, match="too many digits"):
        stretch(CUBIC).at(Arbs(101))


def test_a_norm_holds_for_every_matrix_within_the_balls():
    norm = ARBS.run(lambda _: spectral_norm(np.array([[arb(3, 0.25), arb(0)], [arb(0), arb(1)]]), 64))
    assert norm.contains(2.75) and norm.contains(3.25) and norm.rad() < 0.26


def test_a_repeated_norm_has_the_accuracy_asked_for():
    norm = ARBS.run(lambda t: spectral_norm(t.lift(3 * np.eye(4, dtype=int)), 64))
    assert norm.contains(3) and norm.rel_accuracy_bits() >= 64


def test_the_lower_side_is_enclosed_however_little_is_known_of_the_trace():
    blurred = SimpleNamespace(gram=lambda *_: np.array([[arb(1, 0.875)]]))
    found = Stretch(blurred, np.arange(1), -1).at(ARBS)
    assert found.contains(-0.875) and found.contains(0.875)
