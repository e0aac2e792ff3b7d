"""What every result offers."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import certify
from certify.exact.errors import Rejected
from certify.notation import claims
from tests.support import assert_verifies

ROWS = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]
RESULTS = {
    "check": (lambda: certify.check(ROWS, [0, 1]), "prc inradius rank points save to_json decided satisfies plot"),
    "sparsity": (lambda: certify.sparsity(certify.catalog("icosahedron")), "levels bounds spark breaks"),
    "cluster": (lambda: certify.cluster([[1, 2, 0, 0], [0, 0, 1, 3]], [0, 0, 1, 1]), "subspaces theorem15"),
    "pursue": (lambda: certify.pursue(ROWS, "a0 + a1", [0, 1]), "steps minimiser branches support"),
    "hunt": (lambda: certify.hunt("drc and not prc", exhaustive=True, jobs=1), "found matrix smallest drc"),
    "verify": (lambda: certify.verify(certify.check(ROWS, [0, 1])), "valid reason prc"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_tab_completion_offers_the_findings_and_no_internals(name):
    ask, documented = RESULTS[name]
    result = ask()
    offered = set(dir(result))
    assert offered >= set(documented.split())
    assert not offered & {"proof", "run", "showing", "finish", "withheld", "firm", "doubts", "asked", "facts", "cause"}
    assert all(hasattr(result, word) and not word.startswith("_") for word in offered)


def test_a_claim_that_the_kernel_does_not_confirm_is_not_saved(monkeypatch, tmp_path):
    monkeypatch.setattr(claims, "enclose", lambda value, digits: {"lower": "7", "upper": "8", "exact": None})
    with pytest.raises(Rejected, match="does not prove this lower bound"):
        certify.check(ROWS, [0, 1], output=tmp_path / "c.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize("name", RESULTS)
def test_results_pickle(name, used):
    result = RESULTS[name][0]()
    parts = [getattr(result, word) for word in dir(result) if not callable(getattr(result, word))] if used else []
    copy = pickle.loads(pickle.dumps(result))
    assert (repr(copy), copy.to_json(), copy.values) == (repr(result), result.to_json(), result.values)
    assert_verifies(copy)
    assert [repr(pickle.loads(pickle.dumps(part))) for part in parts] == list(map(repr, parts))


def test_a_result_on_rounded_data_unpickles_in_a_new_process():
    atoms = np.random.default_rng(0).normal(size=(4, 7))
    results = [certify.check(atoms, [0, 1]), certify.sparsity(atoms), certify.cluster(atoms, [0] * 3 + [1] * 4)]
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(results), capture_output=True, check=True)
    assert done.stdout.decode().split() == str(results).split()
