"""Stored certificates verify in every later version, and state what they stated.

Never regenerate or edit a file in tests/certificates. A new rule or format gets a new file.
"""

import hashlib
import json

import pytest

import certify
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.complex.sparsity import ComplexSparsity
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.pursuit import TolerantPursuit
from certify.kernel.tolerance.sparsity import TolerantSparsity
from tests.campaign.originals import every_rule, rules_in
from tests.campaign.truth import false_claims
from tests.support import ROOT

FOLDER = ROOT / "tests" / "certificates"
STORED = {  # the start of each file's SHA-256, and what it proves
    "check": ("47dacc34", "tie(prc) and tie(drc) and tie(omp) and bp and inradius == sqrt(3)/2 and dual_points == 6"),
    "check-gram": ("c4b5240c", "drc and not prc and not tie(prc) and dual_coherence == 2*sqrt(2)/5"),
    "check-radius": ("ced27bd9", "tie(prc) and tie(omp) and not theorem14"),
    "check-shifts": ("5b097951", "bp and not omp"),
    "check-snapped": ("b3403c4e", "prc and not theorem14 and rank == 2 and bp_ratio == 0"),
    "check-symmetric": ("eac6c55d", "dual_points == 24 and inradius == sqrt(2)/2 and not bp"),
    "check-symmetric-inliers": ("5a0149e9", "dual_points == 24 and inradius == sqrt(2)/2 and not bp"),
    "check-tolerance": ("b79ac562", "bp and not prc and rank == 2 and dual_points == 6"),
    "geometry": ("1d8129d9", "inradius == sqrt(2)/2 and dual_points == 8"),
    "geometry-recognised": ("23a716cd", "coherence == 1/sqrt(5) and dual_points == 20"),
    "sparsity": ("da5523fc", "unique and tie(drc) and tie(omp) and tie(bp) and not tie(prc)"),
    "sparsity-levels": ("86d7c3bf", "spark == 5 and level(unique) == 2 and level(bp) == 1"),
    "sparsity-constants": ("a33f8978", "erc == 8 + 2*sqrt(6) and nsc == (48 + 2*sqrt(6))/57 and 1.1697 < ric < 1.1698"),
    "sparsity-tolerance": (
        "938d8584",
        "spark == 6 and level(bp) == 2 and level(babel) == 1 and 0.495 < nsc(2) < 0.498",
    ),
    "sparsity-tolerance-sweep": ("45fe36c7", "prc and omp"),
    "sparsity-symmetric": ("b214a3b2", "tie(omp) and tie(unique)"),
    "cluster": ("c9ebd4c4", "theorem15 and dual_directions and ssc_bp and ssc_omp and inradius(line) == 1"),
    "cluster-halves": ("7ba25618", "theorem15 and dual_directions and ssc_bp and ssc_omp"),
    "cluster-tolerance": ("3e1bc5b1", "theorem15 and dual_directions and ssc_bp and ssc_omp and rank(b) == 1"),
    "pursue": ("28b26b77", "tie(omp) and tie(bp) and not unique and branch_count == 3 and l1_norm == 2"),
    "pursue-gram": ("e74b1868", "omp and bp and unique and l1_norm == 3"),
    "pursue-tolerance": ("45d99caa", "omp and bp and unique and selected == 2 and support == 2"),
    "check-complex": ("dc98bfbf", "not omp and not bp and omp_ratio == 4/3 and coherence == 2/3 and rank == 2"),
    "check-complex-tolerance": ("26068dfd", "omp and bp and not theorem14 and 0.75 < omp_ratio < 0.77"),
    "hunt/conjecture": ("ecb24ff8", "drc and tie(prc)"),
    "check-parts": ("68094d29", "prc and rank == 2 and 0.23 < omp_ratio < 0.24"),
    "sparsity-complex": ("a5338903", "coherence == sqrt(2)/3 and spark == 4 and level(omp) == 1"),
    "sparsity-complex-constants": ("686515e1", "ric == sqrt(19/45)"),
    "sparsity-complex-gram": ("153593c7", "unique and not bp and erc == (3 + sqrt(19))/5"),
    "sparsity-complex-sweep": ("8a222557", "omp"),
    "sparsity-complex-tolerance": ("ee05522e", "spark == 6 and level(omp) == 2 and level(babel) == 1"),
    "sparsity-radius": ("fcb1aaaa", "omp"),
    "cluster-radius": ("8d1ae797", "ssc_omp"),
}


@pytest.mark.parametrize("name", STORED)
def test_it_verifies_and_states_what_it_stated(name):
    path, (digest, statement) = FOLDER / f"{name}.json", STORED[name]
    assert hashlib.sha256(path.read_bytes()).hexdigest().startswith(digest)
    checked, stored = certify.verify(path, require=statement), json.loads(path.read_bytes())
    assert checked.valid, checked.reason
    assert checked.required == "holds"
    assert checked.claims == stored["claims"]
    assert "VALID" in repr(checked)
    assert false_claims(stored) == []


def steps_of(pattern):
    return [step for path in FOLDER.glob(pattern) for step in json.loads(path.read_bytes())["evidence"]]


def test_together_they_use_every_rule():
    assert sorted(path.stem for path in FOLDER.glob("*.json")) == sorted(name for name in STORED if "/" not in name)
    assert rules_in(steps_of("*.json") + steps_of("noise/*.json")) == every_rule()


@pytest.mark.parametrize("kind", [ComplexPartition, ComplexSparsity])
def test_those_about_complex_atoms_use_each_of_their_rules(kind):
    assert rules_in(steps_of(f"{kind.command}-complex*.json")) >= kind.rules.keys()


@pytest.mark.parametrize("path", sorted(FOLDER.glob("noise/*.json")), ids=lambda path: path.stem)
def test_those_about_noise_are_true(path):
    assert false_claims(json.loads(path.read_bytes())) == []


def test_those_with_a_tolerance_use_its_rules():
    sections = [json.loads(path.read_bytes())["tolerance"] for path in FOLDER.glob("*-tolerance.json")]
    used = rules_in([step for section in sections for step in section["evidence"]])
    assert used >= {*TolerantPartition.rules, *TolerantPursuit.rules, *TolerantSparsity.rules}
