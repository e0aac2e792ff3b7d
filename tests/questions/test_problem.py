"""Around the kernel: what is read, what is said in notes, and which files are written."""

import math
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import certify
from certify.exact.entries import Entries, as_fraction
from certify.exact.real import Real
from certify.kernel.proof import Value
from certify.results.answers import Quantity
from certify.search import enumeration, walk
from certify.search.precision import DOUBLES, Stuck

PAIRS = [(1, 1), (1, 2), (2, 3), (1, 4), (2, 5), (1, 6), (4, 5), (2, 7), (5, 6), (3, 8)]
UNITS = np.array([[f"{x}/sqrt({a * a + b * b})" for x in (a, b)] for a, b in PAIRS]).T


def test_the_list_of_the_catalogue_cannot_be_saved(tmp_path):
    with pytest.raises(certify.InputError, match="Name the dictionary"):
        certify.catalog(output=tmp_path / "list.csv")


def test_a_subcover_that_is_too_large_is_left_out(monkeypatch):
    def too_large(*_):
        begun.append(True)
        raise walk.TooLarge

    begun = []
    monkeypatch.setattr(enumeration.Enumeration, "within_reach", False)
    monkeypatch.setattr(walk, "covers", too_large)
    result = certify.geometry(np.random.default_rng(0).integers(-9, 9, (4, 20)), time_limit=0)
    assert begun and not result.decided


def test_atoms_normalised_by_hand_may_have_their_outliers_apart():
    apart = certify.check(UNITS[:, :9].tolist(), outliers=UNITS[:, 9:].tolist())
    assert apart.claims == certify.check(np.array(PAIRS).T, range(9)).claims


def test_a_gram_matrix_is_not_taken_for_outliers():
    with pytest.raises(certify.InputError, match="Gram matrix"):
        certify.check(np.eye(6, dtype=int), outliers=certify.catalog("paley", 5))


@pytest.mark.parametrize("signal", ["1.+2*a0", "GoldenRatio + 2*a0", "a1 + 1. - 2*a0"])
def test_a_term_without_an_atom_does_not_join_a_coefficient(signal):
    with pytest.raises(certify.InputError, match="cannot read"):
        certify.pursue([[1, 0], [0, 1]], signal)


def test_signs_within_a_coefficient():
    assert certify.pursue([[1, 0], [0, 1]], "-2e-1*a0 + 1E+1*(1 - 2)*a1").l1_norm.exact == "51/5"


@pytest.mark.parametrize("option", [{"normalize": False}, {"distinct": True}])
def test_options_that_a_certificate_overrules_are_refused(option):
    with pytest.raises(certify.InputError, match="as they are"):
        certify.pursue(from_=certify.check([[1, 0, 2], [0, 1, 2]], [0, 1]), **option)


@pytest.mark.parametrize("bounds", [("0.5", "1"), ("1", "3"), ("0.11", "0.13")])
def test_short_bounds_are_no_float(bounds):
    with pytest.raises(certify.Undecided):
        value = Value(*(Real.of(as_fraction(bound)) for bound in bounds))
        float(Quantity({"lower": bounds[0], "upper": bounds[1], "exact": None}, value, Entries()))


def test_a_value_asked_to_one_digit_is_still_a_float():
    assert float(certify.geometry([[1, 0], [0, 1]], digits=1).inradius) == pytest.approx(math.sqrt(0.5))


def test_an_estimate_of_the_dual_points_is_not_stated_as_their_number():
    cube = np.array([(1, *signs) for signs in product((1, -1), repeat=9)]).T
    (note,) = certify.geometry(cube + np.arange(cube.size).reshape(cube.shape) % 7 * 3, only="inradius").notes
    assert note.startswith("Inliers in general position would have about")


def test_a_list_that_is_left_out_has_its_reason():
    result = certify.geometry(np.eye(40, dtype=int), list=True)
    assert (result.decided, result.notes) == (False, ["The dual points are too many to list."])


@pytest.mark.parametrize(
    "save",
    [
        lambda path: certify.catalog("union", 6, 2, 2, 5, output=path),
        lambda path: certify.hunt("theorem15", csv=path, jobs=1),
    ],
)
def test_points_are_not_replaced_without_their_labels(save, tmp_path):
    (tmp_path / "points.csv").write_text("earlier", "utf-8")
    (tmp_path / "points.labels.txt").mkdir()
    with pytest.raises(certify.InputError, match=r"points\.labels\.txt"):
        save(tmp_path / "points.csv")
    assert (tmp_path / "points.csv").read_text("utf-8") == "earlier"


@pytest.mark.parametrize("output", ["points.labels.txt", "points.csv"])
def test_a_hunt_does_not_overwrite_its_own_certificate(output, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(certify.InputError, match="same file"):
        certify.hunt("theorem15", csv=tmp_path / "points.csv", output=f"~/{output}")


def test_numbers_beyond_doubles_end_an_attempt_without_a_warning(recwarn):
    with pytest.raises(Stuck):
        DOUBLES.of(lambda t: SimpleNamespace(mid=np.array([-np.inf]), rad=np.array([np.inf])))
    assert not recwarn


def test_counts_below_the_box_are_not_sent_to_a_larger_one():
    swept = certify.hunt("atoms == 1", exhaustive=True, jobs=1)
    assert (swept.found, swept.box["decided"]) == (False, 0)
    assert swept.notes == ["No dictionary in this box has the statement's own counts. Give sizes that hold them."]
    assert certify.hunt("atoms == 1", exhaustive=True, outliers=0, jobs=1).found


def test_a_picture_cannot_replace_its_certificate_under_another_spelling(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(certify.InputError, match="another option writes"):
        certify.check([[1, 0], [0, 1]], [0], output=tmp_path / "same.svg", plot="~/same.svg")
