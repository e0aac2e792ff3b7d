"""A concluding sentence is true on its own, and a verdict comes with its real reason."""

import re

import pytest

import certify
from tests.report.support import ROUNDED, THREE_LINES, example

UNEQUAL = [[1, 0, "0.1"], [0, 1, "0.1"]]
SCALED = "With the atoms scaled to length 1, "


def last_sentence(page):
    return " ".join(str(page).split("\n\nThe dictionary answered")[0].split("\n\n")[-1].split())


def test_a_level_that_needs_the_scaling_says_so():
    assert last_sentence(certify.sparsity(UNEQUAL, only="bp", jobs=1)) == f"{SCALED}BP recovers every 1-sparse vector."
    as_written = certify.sparsity(UNEQUAL, only="bp", normalize=False, jobs=1)
    assert as_written.levels["bp"] == 0 and "recovers" not in repr(as_written)


@pytest.mark.parametrize(
    ("options", "clause"),
    [
        ({"level": 2, "only": "bp"}, "the condition for BP fails on some support of 2 atoms"),
        ({"only": "theorem14"}, "OMP and BP both recover every 1-sparse vector"),
        ({"level": 2, "only": "prc"}, "no guarantee for OMP or BP is proved here"),
    ],
)
def test_sparsity_concludes_even_without_a_guarantee(options, clause):
    assert last_sentence(certify.sparsity(UNEQUAL, **options, jobs=1)) == f"{SCALED}{clause}."


def test_python_is_told_of_keywords_and_users_names_stay_as_they_are():
    result = certify.cluster([[1, 0, 1], [0, 1, 1]], ["--mine", "--mine", "b"])
    for text in (repr(result), result._repr_markdown_()):
        assert "--rank" not in text and "Class --mine" in text
    assert "with `rank`" in " ".join(repr(result).split())
    assert "exhaustive=True can prove" in " ".join(repr(certify.hunt("drc", shrink=0, jobs=1)).split())


def test_atoms_that_are_not_scaled_get_no_such_words():
    assert last_sentence(certify.check([[1, 0, "3/5"], [0, 1, 0], [0, 0, "4/5"]], [0, 1])).startswith("OMP and BP are")
    assert "scaled" not in repr(example("not normalised"))


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("three lines", f"{SCALED}BP is guaranteed"),
        ("names", f"{SCALED}SSC-BP does not keep"),
        ("pursuit", f"{SCALED}some branches of OMP"),
        ("recognised", "For the exact Gram matrix that was recognised, BP is"),
        ("moved", "For the nearby dictionary of the given rank, with the atoms scaled to length 1, OMP"),
    ],
)
def test_every_page_names_the_dictionary_in_its_conclusion(kind, words):
    result = example(kind)
    latex = result.latex(explain=True).replace(r"\kern0pt", "")
    for page in (repr(result), result.explain(), result._repr_markdown_().split("<details>")[0], latex):
        assert words in " ".join(page.split())


def test_with_no_outlier_there_is_nothing_to_decide():
    for result in (certify.check([[1, 0], [0, 1]], [0, 1]), certify.pursue([[1, 0], [0, 1]], [1, 2], [0, 1])):
        assert "nothing to decide" in last_sentence(result) and "rows=True" in last_sentence(result)
        assert "guaranteed" not in repr(result)
    assert "nothing to decide" not in repr(certify.geometry(THREE_LINES))


@pytest.mark.parametrize("only", ["prc,drc,omp", "drc"])
def test_a_verdict_that_follows_along_the_ladder_says_so(only):
    document = certify.check([[1, 0, 0], [0, 1, 0], [3, 3, 1]], [0, 1], rows=True, only=only).certificate()
    document["evidence"] = [
        {"rule": "basis", "atoms": [0, 1]},
        {"rule": "omp-signal", "atoms": [0, 1], "coefficients": ["1", "1"]},
    ]
    del document["claims"]["values"]
    text = " ".join(repr(certify.verify(document)).split())
    assert re.search("dual_coherence > inradius( v)? This follows along the ladder: OMP fails.", text)


def test_numbers_that_show_a_verdict_stay_its_reason():
    assert "along the ladder" not in repr(example("three lines")) + repr(certify.check(ROUNDED, range(3)))


def test_what_is_not_proved_is_not_blamed_on_the_rounding():
    """The proof for a whole tolerance may simply be out of reach."""
    text = " ".join(repr(example("withheld")).split())
    assert "withheld: known for the centre, but not proved" in text and "within rounding" not in text.lower()


def test_a_conclusion_under_a_tolerance_names_the_set_and_the_scaling():
    sentence = last_sentence(certify.check([[1, 0, 1], [0, 1, 1], [0, 0, 9]], [0, 1], tolerance="0.001"))
    assert sentence.startswith("For every dictionary whose entries are within 0.001 of the data")
    assert "with the atoms scaled to length 1, OMP and BP are both" in sentence


def test_values_alone_say_that_the_atoms_were_scaled():
    square = [[2, 0], [0, 2]]
    assert last_sentence(certify.geometry(square)).startswith(f"{SCALED}the inradius is 0.707106...")
    assert last_sentence(certify.geometry(square, normalize=False)).startswith("The inradius is 1.41421...")
    assert "length 1, the inradius lies in [0.7" in last_sentence(certify.geometry(square, tolerance="0.001"))


def test_a_conclusion_does_not_deny_a_failure_that_a_reason_cites():
    result = certify.check("1,0,3; 0,1,3; 0,0,1", [0, 1], only="prc")
    assert "OMP fails" in repr(result) and last_sentence(result) == f"{SCALED}no guarantee is proved here."
