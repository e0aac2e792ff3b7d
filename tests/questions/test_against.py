"""`verify --against` accepts a certificate only for the referee's own problem."""

import json
from pathlib import Path

import numpy as np
import pytest

import certify
from tests.rounding.support import union
from tests.support import reread, run

FOLDER = Path(__file__).with_name("impostors")
CORNER = [[1, 0, 1], [0, 1, 1], [0, 0, 0]]  # the outlier lies in the plane of the inliers, so OMP and BP fail


@pytest.mark.parametrize(
    ("name", "file", "options"),
    [
        ("gram-of-higher-rank", "plane", {"inliers": "0,1", "require": "bp"}),
        ("gram-of-higher-rank-spark", "plane", {"require": "spark > atoms"}),
        ("identity-far-away", "dependent", {"inliers": "0,1", "rank": 1, "require": "bp"}),
        ("identity-far-away", "dependent", {"inliers": "0,1", "recognize": True, "require": "bp"}),
        ("four-places-moved", "four-places", {"inliers": "0,1", "require": "omp"}),
        ("four-places-moved", "four-places", {"inliers": "0,1", "rank": 2, "require": "omp"}),
        ("integers-moved", "integers", {"inliers": "0,1"}),
        ("zero-signal", "dependent", {"inliers": "0,1", "require": "omp and bp"}),
        ("sum-rescaled", "sum", {"inliers": "0,1", "signal": "a0 + a1", "require": "omp"}),
    ],
)
def test_a_valid_certificate_of_another_problem_is_rejected(name, file, options):
    certificate = json.loads((FOLDER / f"{name}.json").read_bytes())
    assert certify.verify(certificate).valid
    assert certify.verify(certificate, FOLDER / f"{file}.csv", **options).valid is False


def test_a_statement_may_not_rest_on_a_signal_that_the_certificate_chose():
    certificate = reread(certify.pursue(CORNER, "a0", [0, 1]))
    assert "name it with --signal" in certify.verify(certificate, CORNER, [0, 1], require="omp").reason
    assert certify.verify(certificate, CORNER, [0, 1], signal="a0", require="omp").required
    assert certify.verify(certificate, CORNER, signal="a0", require="unique").required
    assert "name it with --inliers" in certify.verify(certificate, CORNER, signal="a0", require="omp").reason


def test_a_statement_may_not_rest_on_a_level_that_the_certificate_chose(tmp_path):
    np.savetxt(tmp_path / "a.csv", CORNER, "%d", ",")
    certify.sparsity(CORNER, level=1, output=tmp_path / "c.json")
    asked = ("verify", "c.json", "--against", "a.csv", "--require", "omp")
    statuses = [run(*asked, *level, cwd=tmp_path).returncode for level in ([], ["--level", 2], ["--level", 1])]
    assert statuses == [4, 4, 0]
    assert certify.verify(tmp_path / "c.json", CORNER, require="level(omp) >= 1").required


def test_a_statement_may_not_rest_on_inliers_or_labels_that_the_certificate_chose():
    no_outliers, one_class = certify.check(CORNER, [0, 1, 2]), certify.cluster(CORNER, ["a"] * 3)
    assert "name it with --inliers" in certify.verify(no_outliers, CORNER, require="omp").reason
    assert "name it with --labels" in certify.verify(one_class, CORNER, require="ssc_omp").reason
    assert "name it with --inliers" in certify.verify(certify.geometry(CORNER, [0]), CORNER, require="rank == 1").reason
    assert certify.verify(certify.geometry(CORNER), CORNER, require="rank == 2").required
    assert certify.verify(no_outliers, CORNER, require="coherence == sqrt(2)/2").required


def test_the_certificates_account_of_its_origin_is_replaced_by_the_referees():
    certificate = reread(certify.check(CORNER, [0, 1]))
    elsewhere = {"atoms": [["1", "0", "0"], ["0", "1", "0"], ["1", "1", "1"]], "normalize": True}
    certificate["rounding"] = {"method": "rank", "distance": "1", "read": elsewhere}
    assert "rounding" in certify.verify(certificate).to_json()
    assert "rounding" not in certify.verify(certificate, CORNER, [0, 1]).to_json()


def test_the_method_and_the_rank_are_the_referees():
    rng = np.random.default_rng(0)
    atoms = np.hstack([rng.normal(size=(5, 2)) @ rng.normal(size=(2, 4)), rng.normal(size=(5, 1))])
    certificate = reread(certify.check(atoms, range(4), rank=2))
    assert certify.verify(certificate, atoms, range(4), rank=2).valid
    assert "made with --rank" in certify.verify(certificate, atoms, range(4)).reason
    assert certify.verify(certificate, atoms, range(4), rank=1).valid is False
    assert certify.verify(reread(certify.check(atoms, range(4), rank=1)), atoms, range(4), rank=2).valid is False


PLANES = union(4, 8, 2, 2, 5)
WIDE = [[5, 0, 4], [0, 5, 0], [0, 0, 3]]


def test_the_certificates_tolerance_must_reach_the_referees():
    narrow, exact = (reread(certify.check(WIDE, [0, 1], tolerance=each)) for each in ("1e-3", None))
    assert certify.verify(narrow, WIDE, [0, 1], tolerance=1e-3, require="drc").required
    assert certify.verify(narrow, WIDE, [0, 1], tolerance=1e-4).tolerance == "1e-3"
    assert certify.verify(narrow, WIDE, [0, 1], require="drc").required
    assert "narrower than the 0.002" in certify.verify(narrow, WIDE, [0, 1], tolerance=0.002).reason
    assert "is missing" in certify.verify(exact, tolerance=1e-3).reason


def test_a_tolerance_around_longer_atoms_is_not_the_referees():
    stretched = reread(certify.check(1000 * np.array(WIDE), [0, 1], tolerance=1))
    assert stretched["claims"]["verdicts"]["drc"] == "holds"
    assert certify.verify(stretched, WIDE, [0, 1], tolerance=1, require="drc").valid is False


def test_a_verdict_that_the_rounding_decides_is_not_confirmed():
    path = FOLDER / "rotated-tie.npy"
    assert certify.check(path, [0, 1]).omp == "undecided"
    for options in ({"only": "prc"}, {"only": "omp_ratio", "as_written": True}):
        checked = certify.verify(reread(certify.check(path, [0, 1], **options)), path, [0, 1], require="omp")
        assert checked.required == "undecided"
    literal = reread(certify.check(path, [0, 1], as_written=True))
    assert certify.verify(literal, path, [0, 1]).valid is None
    assert certify.verify(literal, path, [0, 1], as_written=True).valid


def test_evidence_with_no_tolerance_is_carried_over_to_the_referees():
    labels, signal = [0] * 5 + [1] * 5, {"signal": "a0 + 2*a1", "inliers": "0-4"}
    for ask, question in (
        (certify.check, {"inliers": "0-4"}),
        (certify.cluster, {"labels": labels}),
        (certify.pursue, signal),
    ):
        literal = reread(ask(PLANES, rank=2, as_written=True, **question))
        checked = certify.verify(literal, PLANES, rank=2, **question)
        assert checked.verdicts == ask(PLANES, rank=2, **question).verdicts
        assert 0 < float(checked.tolerance) < 1e-13
        assert certify.verify(checked.certificate()).valid


def test_a_hypothesis_on_the_signal_is_the_referees_too():
    atoms = union(0, 6, 6, 1, 9)
    sparse, dense = atoms[:, [1, 4]] @ [1.5, 0.7], np.random.default_rng(0).normal(size=6)
    certificate = reread(certify.pursue(atoms, sparse, [1, 4]))
    assert certify.verify(certificate, atoms, [1, 4], signal=sparse, require="omp").required
    assert certify.verify(certificate, signal=sparse).valid
    for other in (dense, sparse + 1e-9 * dense, "1.5*a1 + 0.8*a4"):
        assert certify.verify(certificate, atoms, [1, 4], signal=other, require="omp").valid is False


@pytest.mark.parametrize("name", ["babel_function", "erc", "nsc", "ric", "ric_lower", "ric_upper"])
def test_a_constant_with_no_size_rests_on_the_level(name):
    atoms = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]
    result = certify.sparsity(atoms, level=1, only=name)
    assert "name it with --level" in certify.verify(result, atoms, require=f"2*{name} < 2").reason
    assert certify.verify(result, atoms, level=1, require=f"2*{name} < 2").required
    assert certify.verify(result, atoms, require=f"{name}(1) < 1 and coherence <= 1").required


def test_a_rank_is_confirmed_with_no_file():
    result = certify.check(CORNER, [0, 1])
    assert certify.verify(result, rank=2).valid
    assert "have rank 2 in the certificate" in certify.verify(result, rank=1).reason
    assert certify.verify(certify.sparsity(CORNER), rank=2).valid is False
    classes = certify.cluster([[1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1]], labels=[0, 0, 0, 1])
    found = [certify.verify(classes, rank=rank).valid for rank in (2, [2, 1], 1, [1, 2], [2, 1, 1])]
    assert found == [True, True, False, False, False]


def test_the_atoms_own_lengths_are_confirmed_with_no_file():
    assert certify.verify(certify.check(CORNER, [0, 1]), normalize=False).valid is False
    assert certify.verify(certify.check(CORNER, [0, 1], normalize=False), normalize=False).valid


def test_recognised_numbers_are_not_as_written_even_with_a_rank():
    result = certify.check([["1.0000", "0.0000", "0.5000"], ["0.0000", "1.0000", "0.8660"]], [0, 1], recognize=True)
    assert "made with --recognize" in certify.verify(result, rank=2, as_written=True).reason
