"""Coq accepts what is exported. `make Proof.vo` checks the proof, and `make check` its assumptions too."""

import numpy as np
import pytest

import certify
from tests.coq.support import CASES, GALLERY, claim, export_case, gallery_entries, make, needs_coq, verdict_claims
from tests.support import ROOT

pytestmark = needs_coq

WRITTEN = {
    "decimals": [["1.50", "-0.0", "1e-3", "007"], ["-2.5E+1", ".5", "2/6", "+3"], ["0", "0", "0", "1e20"]],
    "nested roots": [["sqrt(2+sqrt(2))", "3^(-3/2)", "1"], ["2**(1/2)", "-2^2", "1-(2-sqrt(1/2))"], ["0", "0", "9"]],
    "angles": [["cos(pi/6)", "sin(-3*pi/4)", "cos(-25*pi/3)"], ["sin(pi*7/6)", "cos(pi/2)", "1"], ["0", "0", "2"]],
    "normalised by hand": [
        [f"1/sqrt({1 + k * k})" for k in range(1, 7)],
        [f"{k}/sqrt({1 + k * k})" for k in range(1, 7)],
    ],
    "floats": np.random.default_rng(0).standard_normal((4, 5)),
}


def accepted(folder, *targets):
    done = make(folder, *targets)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_known_cases(case, built):
    export_case(case, built)
    assert claim(built)[:-1] == verdict_claims(case["expect"]["verdicts"])
    accepted(built, "Proof.vo")


@pytest.mark.parametrize(("file", "inliers"), gallery_entries())
def test_the_gallery(file, inliers, built):
    assert len(certify.check(GALLERY / file, inliers, coq=built).coq["stated"]) == 6
    accepted(built, "Proof.vo")


@pytest.mark.parametrize("name", WRITTEN)
def test_each_way_of_writing_entries(name, built):
    assert certify.check(WRITTEN[name], [0, 1], as_written=True, coq=built).coq["left_out"] == {}
    accepted(built)
    listed = {line.rpartition(".")[2] for line in (ROOT / "proofs" / "coq" / "axioms.txt").read_text().split()}
    used = {line.split()[0] for line in (built / "assumptions.txt").read_text().splitlines()[1:] if line[0] != " "}
    assert "sig_forall_dec" in used and used <= listed


@pytest.mark.parametrize("outlier", ["1/2", "3/4", "1", "sqrt(2)"])
def test_atoms_at_their_given_lengths(outlier, built):
    matrix = [[1, 0, outlier, 0], [0, 1, 0, "1/3"], [0, 0, 1, "1/9"]]
    assert len(certify.check(matrix, [0, 1], normalize=False, coq=built).coq["stated"]) == 5
    assert "normalised" not in (built / "Statement.v").read_text()
    accepted(built, "Proof.vo")


def test_witnesses_among_too_many_dual_points(built):
    certify.check(certify.catalog("simplex", 33), range(17), verdicts_only=True, coq=built)
    accepted(built, "Proof.vo")


def test_a_degenerate_polar_over_a_quadratic_field(built):
    assert len(certify.check(certify.catalog("600-cell"), range(30), coq=built).coq["stated"]) == 6
    accepted(built, "Proof.vo")
