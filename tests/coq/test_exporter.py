"""What an export claims, and what it leaves out. None of this needs Coq."""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.coq import WrittenMatrix, export
from certify.kernel.dictionary import Dictionary
from tests.coq.support import CASES, beside_two_axes, claim, export_case, verdict_claims


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_claim_has_the_known_verdicts_and_encloses_the_known_inradius(case, tmp_path):
    assert export_case(case, tmp_path).coq["left_out"] == {}
    *verdicts, inradius = claim(tmp_path)
    assert verdicts == verdict_claims(case["expect"]["verdicts"])
    low, high = map(Fraction, inradius.removeprefix("inradius_between Pi ").split())
    assert low <= Fraction(case["expect"]["values"]["inradius"]) <= high <= low * Fraction("1.00003")


@pytest.mark.parametrize("name", ["theorem14", "prc", "drc", "omp", "bp"])
@pytest.mark.parametrize("outlier", [(0, 0, 1), (3, 4, 0)], ids=["holds", "fails"])
def test_one_verdict_can_be_asked_alone(name, outlier, tmp_path):
    result = certify.check(beside_two_axes(outlier), [0, 1], only=name, coq=tmp_path)
    assert claim(tmp_path) == verdict_claims({name: "holds" if outlier[2] else "fails"})
    assert list(result.coq["stated"]) == [name]


@pytest.mark.parametrize(
    ("name", "holds"),
    [("theorem14", False), *((name, side) for name in ("prc", "drc", "omp", "bp") for side in (0, 1))],
)
def test_a_wrong_verdict_finds_no_evidence_and_writes_nothing(name, holds, tmp_path):
    atoms = [["1", "0", "0"], ["0", "1", "0"], ["3", "4", "0"] if holds else ["1", "1", "9"]]
    done = export(tmp_path, WrittenMatrix(Dictionary(atoms)), [0, 1], {name: bool(holds)}, inradius=False)
    assert (done.stated, list(done.left_out), list(tmp_path.iterdir())) == ({}, [name], [])


def test_what_needs_too_many_dual_points_is_left_out_by_name(tmp_path):
    """The PRC holds, but these 17 orthogonal inliers have 131,072 dual points. OMP's proof needs none of them."""
    outlier = np.r_[2, np.zeros(16, int), 9]
    result = certify.check(np.column_stack([np.eye(18, 17, dtype=int), outlier]), range(17), coq=tmp_path)
    assert result.prc == "holds" and result.decided
    assert claim(tmp_path) == ["~ Theorem14 Pi", "OMP Pi", "BP Pi"]
    assert list(result.coq["left_out"]) == ["prc", "drc", "inradius"]
    assert "Left out: prc, because it takes a list of the dual points" in (tmp_path / "Statement.v").read_text()
    assert any(note.startswith("The Coq proof leaves out drc, because") for note in result.notes)


def test_failures_are_found_without_listing_the_dual_points(tmp_path):
    result = certify.check(certify.catalog("simplex", 33), range(17), verdicts_only=True, coq=tmp_path)
    assert result.coq["left_out"] == {}
    assert claim(tmp_path) == ["~ Theorem14 Pi", "~ PRC Pi", "~ DRC Pi", "~ OMP Pi", "~ BP Pi"]


def test_an_export_is_the_same_each_time(tmp_path):
    for name in "ab":
        export_case(CASES[8], tmp_path / name)
    assert (tmp_path / "a" / "Evidence.v").read_text() == (tmp_path / "b" / "Evidence.v").read_text()
