"""`check --coq` exports only what the report says of the user's own numbers."""

import json
import pickle

import pytest

import certify
from certify.exact.errors import InputError, OutOfTime
from tests.coq.support import THREE_LINES, beside_two_axes, claim
from tests.support import run

ROUNDED = [[1.0, 0.5, -0.5, 0.75], [0.0, 0.866025, 0.866025, 0.433013], [0.0, 0.0, 0.0, 0.5]]  # ties but for rounding


def test_the_command_line_writes_the_folder_and_says_so(tmp_path):
    done = run("check", THREE_LINES, "--inliers", "0-2", "--coq", "proof", "--json", cwd=tmp_path)
    coq = json.loads(done.stdout)["coq"]
    assert (done.returncode, coq["folder"], coq["left_out"]) == (0, "proof", {})
    assert list(coq["stated"].values()) == claim(tmp_path / "proof")
    assert coq["stated"]["inradius"] == "inradius_between Pi 0.866025 0.866026"
    assert "The numbers are exact, from three-lines.csv." in (tmp_path / "proof" / "Statement.v").read_text()


def test_a_verdict_that_the_rounding_decides_is_left_out(tmp_path):
    result = certify.check(ROUNDED, "0-2", tolerance="1e-6", coq=tmp_path)
    assert result.coq["left_out"] == dict.fromkeys(["prc", "drc", "omp"], "the report leaves it undecided")
    assert claim(tmp_path)[:-1] == ["~ Theorem14 Pi", "BP Pi"]
    assert "exactly as it is written" in (tmp_path / "Statement.v").read_text()


def test_as_written_states_them_all(tmp_path):
    assert len(certify.check(ROUNDED, "0-2", as_written=True, coq=tmp_path).coq["stated"]) == 6


@pytest.mark.parametrize(
    ("matrix", "option"),
    [(ROUNDED, {"recognize": True}), ([[1, 0, 0.707107, 0], [0, 1, 0.707107, 0], [0, 0, 1e-6, 1]], {"rank": 2})],
    ids=["recognised", "moved"],
)
def test_another_dictionary_than_the_users_is_refused(matrix, option, tmp_path):
    with pytest.raises(InputError, match="moved or recognised"):
        certify.check(matrix, "0-2", coq=tmp_path / "proof", **option)
    assert list(tmp_path.iterdir()) == []


def test_a_result_with_nothing_to_state_is_not_decided(tmp_path):
    result = certify.check(THREE_LINES, "0-2", only="coherence", coq=tmp_path)
    assert not result.decided and list(tmp_path.iterdir()) == []
    assert "No Coq proof was written" in str(result)


def test_the_time_limit_leaves_out_what_it_cuts_short(tmp_path, monkeypatch):
    def too_slow(*_):
        raise OutOfTime

    monkeypatch.setattr("certify.coq.polar.walk", too_slow)
    result = certify.check(beside_two_axes((3, 0, 4)), [0, 1], coq=tmp_path)
    assert result.coq["left_out"] == dict.fromkeys(["prc", "drc", "inradius"], "the time limit passed")
    assert claim(tmp_path) == ["~ Theorem14 Pi", "OMP Pi", "BP Pi"]


def test_the_record_of_an_export_survives_pickling(tmp_path):
    result = certify.check(THREE_LINES, "0-2", coq=tmp_path)
    assert pickle.loads(pickle.dumps(result)).coq == result.coq


def test_the_certificate_may_go_into_the_same_folder(tmp_path):
    certify.check(THREE_LINES, "0-2", coq=tmp_path, output=tmp_path / "certificate.json")
    assert certify.verify(tmp_path / "certificate.json").valid and len(claim(tmp_path)) == 6


def test_a_matrix_that_is_stated_undivided_is_not_called_divided(tmp_path):
    atoms = [[f"sqrt({p})", 0, 0] for p in (2, 3)] + [[0, "sqrt(5)", 0], [0, 0, "sqrt(7)"], [0, 0, "sqrt(11)"]]
    result = certify.check(atoms, [0, 1], rows=True, distinct=True, only="prc", coq=tmp_path)
    assert "divided" in repr(result) and "divided" not in (tmp_path / "Statement.v").read_text()
