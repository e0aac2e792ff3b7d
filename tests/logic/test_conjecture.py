"""A certificate's `conjecture` is checked, and is shown only where it is proved."""

import pytest

import certify
from tests.support import reread

EXAMPLE = [[5, 0, 4], [0, 5, 0], [0, 0, 3]]  # the DRC holds and the PRC fails


def stating(section, **options):
    return reread(certify.check(EXAMPLE, [0, 1], **options)) | {"conjecture": section}


@pytest.mark.parametrize(
    "section",
    [
        {"statement": "drc implies prc", "truth": False},
        {"statement": "prc", "truth": False, "where": "rank == 2"},
        {"statement": "omp_ratio == 4/5", "truth": True},
    ],
)
def test_what_the_evidence_proves(section):
    checked = certify.verify(stating(section))
    assert checked.to_json()["conjecture"] == section
    assert section["statement"] in repr(checked)


@pytest.mark.parametrize(
    ("section", "reason"),
    [
        ({"statement": "prc implies drc", "truth": False}, "does not prove that this is false"),
        ({"statement": "drc implies prc", "truth": True}, "does not prove that this is true"),
        ({"statement": "prc", "truth": False, "where": "rank == 3"}, "conjecture.where"),
        ({"statement": "1/bp_ratio > 0", "truth": False}, "does not prove that this is false"),
        ({"statement": "level(omp) > 1", "truth": False}, "not a number here"),
        ({"statement": r"prc \input{x}", "truth": False}, "conjecture.statement"),
        ({"statement": "prc", "truth": 0}, "true or false"),
        ({"statement": "prc"}, "'truth' is missing"),
        ({"statement": "prc", "truth": False, "smallest": True}, "unknown key"),
        (None, "expected an object"),
    ],
)
def test_forgeries(section, reason):
    checked = certify.verify(stating(section))
    assert checked.valid is False
    assert reason in checked.reason


def test_under_a_tolerance_it_must_be_true_of_every_member():
    assert certify.verify(stating({"statement": "omp_ratio == 4/5", "truth": True}, tolerance="0.01")).valid is False


def test_it_is_dropped_when_the_evidence_is_carried_over_to_the_referees_tolerance():
    document = stating({"statement": "omp_ratio == 4/5", "truth": True}, only="omp")
    checked = certify.verify(document, [["5±0.01", 0, 4], *EXAMPLE[1:]], [0, 1])
    assert checked.valid
    assert "conjecture" not in checked.to_json()


def test_a_hunt_states_what_it_refutes():
    found = certify.hunt("omp implies drc", counterexample=True, where="2*omp_ratio > 1", jobs=1)
    assert reread(found)["conjecture"] == {"statement": "omp implies drc", "truth": False, "where": "2*omp_ratio > 1"}
    for latex in (found.latex(), certify.verify(reread(found)).latex()):
        words = " ".join(latex.split())
        assert "the following conjecture is false" in words
        assert "> 1$, if the condition for OMP holds, then the DRC holds." in words


def test_a_function_is_no_part_of_the_certificate():
    found = certify.hunt(lambda result: bool(result.prc), counterexample=True, where="drc", shrink=0, jobs=1)
    assert reread(found)["conjecture"] == {"statement": "drc", "truth": True}
