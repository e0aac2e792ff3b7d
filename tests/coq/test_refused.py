"""Coq refuses false claims, altered matrices and proofs that assume something."""

import os
import re

import pytest

import certify
from tests.coq.support import beside_two_axes, make, needs_coq

pytestmark = needs_coq


def edit(folder, names, old, new):
    for name in names:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))


def refused_at(folder):
    """The name of the lemma in Proof.v at which `make` stops."""
    done = make(folder)
    assert done.returncode != 0 and "Coq has checked" not in done.stdout
    line = int(re.search(r'File "./Proof.v", line (\d+)', done.stderr)[1])
    above = "\n".join((folder / "Proof.v").read_text().splitlines()[:line])
    return re.findall(r"(?:Lemma|Instance|Theorem) (\w+)", above)[-1]


@pytest.mark.parametrize(("old", "new"), [("~ PRC Pi", "PRC Pi"), ("  BP Pi", "  ~ BP Pi"), ("0.866026", "0.8660251")])
def test_an_altered_claim(old, new, built):
    edit(built, ["Statement.v"], old, new)
    assert refused_at(built) == "verdict"


@pytest.mark.parametrize("bounds", ["0.8660255 0.866026", "0.866025 0.8660254"])
def test_false_bounds_on_the_inradius(bounds, built):
    edit(built, ["Statement.v", "Proof.v"], "0.866025 0.866026", bounds)
    assert refused_at(built) == "inradius"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3/2]", "3/2 + 1e-30]"),
        ("sqrt 3 / 2]", "sqrt 2 / 2]"),
        (" 1]]", " -1]]"),
        ("[0; 1; 2]%nat", "[0; 1]%nat"),
        ("normalised (columns matrix inliers)", "columns matrix inliers"),
    ],
)
def test_an_altered_dictionary(old, new, built):
    edit(built, ["Statement.v"], old, new)
    assert refused_at(built) == "the_matrix"


@pytest.mark.parametrize(
    ("name", "true_of", "false_of"),
    [
        ("theorem14", (0, 0, 1), (2, 3, 6)),
        ("theorem14", (2, 3, 6), (0, 0, 1)),
        ("prc", (3, 0, 4), (3, 0, 0)),
        ("prc", (4, 0, 3), (3, 0, 4)),
        ("drc", (4, 0, 3), (2, 2, 1)),
        ("drc", (2, 2, 1), (4, 0, 3)),
        ("omp", (3, 0, 4), (3, 0, 0)),
        ("omp", (2, 2, 1), (2, 3, 6)),
        ("bp", (2, 2, 1), (3, 4, 0)),
        ("bp", (3, 4, 0), (3, 4, 12)),
    ],
)
def test_the_evidence_for_one_dictionary_on_another_with_the_opposite_verdict(name, true_of, false_of, built, tmp_path):
    other = tmp_path / "other"
    true = certify.check(beside_two_axes(true_of), [0, 1], only=name, coq=built)
    false = certify.check(beside_two_axes(false_of), [0, 1], only=name, coq=other)
    assert true.verdicts[name] != false.verdicts[name]
    for file, end in (("Statement.v", "Definition claim"), ("Evidence.v", "Definition the_atoms")):
        dictionary, rest = (other / file).read_text().partition(end)[0], (built / file).read_text().partition(end)[2]
        (built / file).write_text(dictionary + end + rest)
    assert refused_at(built) == name


def test_a_polytope_that_lacks_a_vertex(built):
    text = (built / "Evidence.v").read_text()
    (built / "Evidence.v").write_text(re.sub(r";\n  v [^\n]*\]\.\n", "].\n", text))
    assert refused_at(built).startswith("polytope")


@pytest.mark.parametrize(
    "proof",
    [
        "Theorem verdict : claim. Admitted.",
        "Axiom add_spec : claim. Definition verdict := add_spec.",
        "Module Uint63. Axiom add_spec : claim. End Uint63. Definition verdict := Uint63.add_spec.",
        "Unset Guard Checking. Fixpoint loop (n : nat) : claim := loop n. Definition verdict := loop 0.",
    ],
    ids=["admitted", "an axiom with a standard name", "in a module with a standard name", "endless recursion"],
)
def test_a_proof_that_assumes_something(proof, built):
    (built / "Proof.v").write_text(f"Require Import Statement.\n{proof}\n")
    done = make(built)
    assert done.returncode != 0 and "REFUSED" in done.stdout


def test_a_proof_of_another_claim(built):
    (built / "Proof.v").write_text(
        "Module Statement. Definition claim := True. End Statement. Definition verdict := I."
    )
    done = make(built)
    assert done.returncode != 0 and "Audit.v" in done.stderr


def test_an_altered_claim_that_is_older_than_its_compiled_file(built):
    edit(built, ["Statement.v"], "~ PRC Pi", "PRC Pi")
    os.utime(built / "Statement.v", (0, 0))
    done = make(built, "afresh")
    assert done.returncode != 0 and "Coq has checked" not in done.stdout
