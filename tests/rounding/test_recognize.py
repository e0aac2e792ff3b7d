"""--recognize finds the exact dictionary behind any rotation, and refuses what has none."""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.rounding.identify import identify
from tests.rounding.support import named, rotated, saved
from tests.support import assert_verifies


def scrambled(atoms, seed):
    rng = np.random.default_rng(seed)
    return rotated(rng.permutation(atoms, axis=1) * rng.choice([-1, 1], atoms.shape[1]), seed)


@pytest.mark.parametrize("form", ["float64", "%.9f", "%.8f"])
@pytest.mark.parametrize(
    "name",
    [("icosahedron",), ("dodecahedron",), ("lines", 7), ("lines", 8), ("lines", 5), ("paley", 13), ("spikes-dct", 3)],
)
def test_classical_dictionaries_are_recognised(name, form, tmp_path, seed=0):
    path = saved(scrambled(named(*name), seed), form, tmp_path)
    result, exact = certify.geometry(path, recognize=True), certify.geometry(certify.catalog(*name))
    assert (result.rank, result.dual_points) == (exact.rank, exact.dual_points)
    for value in ("inradius", "coherence"):
        assert result.values[value].lower == exact.values[value].lower
    assert float(result.distance.bound) < 1e-7
    assert certify.verify(result, path, recognize=True).valid


@pytest.mark.parametrize("form", ["float32", "%.6f"])
def test_the_tie_of_the_7x28_frame_is_restored(form, tmp_path):
    path = saved(scrambled(named("etf", 7, 28), 0), form, tmp_path)
    assert certify.check(path, [0, 1], recognize=True, only="theorem14").ties == ["theorem14"]


def test_integer_atoms_of_many_lengths_need_no_roots():
    atoms = np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1], [2, 1, 0], [3, 1, 1], [3, 2, 0], [4, 1, 0], [3, 3, 1]]).T
    result = certify.check(rotated(atoms, 0), [0, 1, 3], recognize=True)
    assert result.proof.dictionary.entries.field.degree == 1
    assert result.claims == certify.check(atoms, [0, 1, 3]).claims
    assert_verifies(result)


@pytest.mark.parametrize("scale", [1, 3, np.pi])
def test_lengths_are_recognised_up_to_one_scale(scale):
    atoms = np.array([[1, 0, 0], [0, 2, 0], [0.5, 1, 1]]).T
    result = certify.check(scale * rotated(atoms, 0), [0, 1], recognize=True, normalize=False)
    assert "omp" in result.ties
    assert float(result.inradius.lower) == pytest.approx(scale * 2 / 5**0.5, rel=1e-12)
    assert result.inradius.exact == {1: "2*sqrt(5)/5", 3: "6*sqrt(5)/5"}.get(scale, result.inradius.exact)
    assert_verifies(result)


def test_arbitrary_lengths_matter_only_when_not_normalised():
    atoms = rotated(named("icosahedron"), 0) * np.random.default_rng(0).uniform(1, 2, 6)
    assert certify.geometry(atoms, recognize=True).coherence.exact == "sqrt(5)/5"
    with pytest.raises(certify.InputError, match="length of atom"):
        certify.geometry(atoms, recognize=True, normalize=False)


def test_a_rounded_gram_matrix_is_recognised(tmp_path):
    atoms = named("icosahedron")
    path = saved(atoms.T @ atoms, "%.8f", tmp_path)
    result = certify.geometry(path, gram=True, recognize=True)
    assert (result.rank, result.dual_points) == (3, 20)
    assert certify.verify(result, path, gram=True, recognize=True).valid


@pytest.mark.parametrize("form", ["float64", "float32", "%.9f", "%.4f"])
@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 8)])
def test_random_data_is_refused(shape, form, tmp_path, seed=0):
    with pytest.raises(certify.InputError, match="found no exact dictionary"):
        certify.geometry(saved(np.random.default_rng(seed).normal(size=shape), form, tmp_path), recognize=True)


def test_a_rounded_matrix_that_is_no_gram_matrix_is_sent_to_recognize(tmp_path):
    atoms = named("dodecahedron")
    with pytest.raises(certify.InputError, match="try recognize=True"):
        certify.geometry(saved(atoms.T @ atoms, "%.8f", tmp_path), gram=True)


def test_simple_numbers_that_form_no_gram_matrix_are_refused(tmp_path):
    cosine = 0.5**0.5
    path = saved(np.array([[1, cosine, cosine], [cosine, 1, -cosine], [cosine, -cosine, 1]]), "%.9f", tmp_path)
    with pytest.raises(certify.InputError, match="do not form a Gram matrix"):
        certify.geometry(path, gram=True, recognize=True)


def test_random_numbers_match_no_more_often_than_stated():
    assert sum(identify(x, 1e-6) is not None for x in np.random.default_rng(0).random(150)) <= 3


@pytest.mark.parametrize("places", [2, 3])
def test_a_few_places_are_enough_where_dependences_bear_the_matches_out(places):
    result = certify.geometry(named("icosahedron").round(places), recognize=True)
    assert (result.coherence.exact, result.dual_points) == ("sqrt(5)/5", 20)


def test_four_places_hide_a_tie_that_is_found_again():
    rows = [["1.0000", "0.5000", "-0.5000", "1.5000"], ["0", "0.8660", "0.8660", "0.8660"], ["0", "0", "0", "1.0000"]]
    assert certify.check(rows, "0-2").omp == "undecided"
    assert "omp" in certify.check(rows, "0-2", recognize=True).ties


def test_the_exact_values_of_doubles_are_tried():
    atoms = [[Fraction(x) for x in row] for row in rotated(named("icosahedron"), 0)]
    assert certify.geometry(atoms, recognize=True).coherence.exact == "sqrt(5)/5"


@pytest.mark.parametrize("last", [["0.2", "0.9", "0.6"], ["1", "1", "1"], ["1/3", "sqrt(2)", "1"], ["1000", "0", "0"]])
def test_exact_data_with_nothing_behind_it_stays(last):
    atoms = np.array([["1000", "0", "0"], ["0", "1000", "0"], last], object).T
    result = certify.check(atoms, [0, 1], recognize=True)
    assert (result.distance, result.claims) == (None, certify.check(atoms, [0, 1]).claims)


@pytest.mark.parametrize("shape", [(2, 4), (2, 5), (3, 6)])
def test_random_data_of_three_places_is_refused(shape):
    for seed in range(10):
        with pytest.raises(certify.InputError, match="found no exact dictionary"):
            certify.geometry(np.random.default_rng(seed).normal(size=shape).round(3), recognize=True)
