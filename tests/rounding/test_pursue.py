"""`pursue` on rounded atoms and signals."""

import json
import re

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError
from tests.rounding.support import FORMS, rotated, saved, union
from tests.support import assert_verifies, reread, run

ATOMS = union(0, 12, 12, 1, 20)
SPARSE = ATOMS[:, [2, 5]] @ [1.5, -0.25]


@pytest.mark.parametrize("kind", ["float64", "float32"])
def test_a_computed_signal_is_withheld_with_a_sum_that_works(kind):
    atoms, signal = ATOMS.astype(kind), SPARSE.astype(kind)
    assert certify.pursue(atoms, signal, [2, 5], as_written=True).claims["verdicts"] == {"omp": "fails", "bp": "fails"}
    result = certify.pursue(atoms, signal, [2, 5])
    assert result.claims["verdicts"] == {"omp": "undecided", "bp": "undecided"}
    assert not {"support", "selected", "unique"} & result.to_json().keys()
    assert result.satisfies("support > 2") == "undecided"
    assert "taken literally" in " ".join(repr(result).split())
    assert_verifies(result)
    (text,) = re.findall('--signal "(.*)"', " ".join(result.notes))
    assert text == "1.5*a2 - 0.25*a5"
    mended = certify.pursue(atoms, text, [2, 5])
    assert (mended.omp, mended.bp, mended.support, mended.selected) == ("holds", "holds", [2, 5], [2, 5])


def test_the_command_exits_3_without_inliers_too(tmp_path):
    np.savetxt(tmp_path / "y.txt", SPARSE)
    ask = ["pursue", saved(ATOMS, "float64", tmp_path), "--signal", tmp_path / "y.txt", "--json"]
    done = run(*ask)
    assert done.returncode == 3
    assert {"support", "selected"} <= set(json.loads(done.stdout)["within_rounding"])
    assert len(json.loads(run(*ask, "--as-written").stdout)["support"]) == 12


def test_a_rounded_signal_is_guarded_on_exact_atoms():
    atoms = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1]]).T
    result = certify.pursue(atoms, [0.1 + 0.2, 0.3, 0.0], [1])
    assert {"omp", "bp"} <= set(result.within_rounding)


def test_lying_in_the_span_up_to_rounding_is_withheld():
    result = certify.pursue(ATOMS[:, :6], SPARSE)
    assert "in_span" in result.within_rounding
    assert not result.decided


@pytest.mark.parametrize("signal", [[1e-10, 1e-10], "1e-10, 1.1e-10", "1000.5, 1e-20", "1, 1 + 1e-30"])
def test_short_signals_are_exact(signal):
    atoms = [[1, 0, 1], [0, 1, 1]]
    assert certify.pursue(atoms, signal, [0, 1]).claims == certify.pursue(atoms, signal, [0, 1], as_written=True).claims


@pytest.mark.parametrize("seed", range(4))
def test_a_generic_signal_gets_every_result(seed):
    signal = np.random.default_rng(seed).normal(size=12)
    assert certify.pursue(ATOMS, signal, [0, 1]).claims == certify.pursue(ATOMS, signal, [0, 1], as_written=True).claims


def test_rank_moves_the_inliers():
    atoms = union(0, 9, 2, 2, 5)
    with pytest.raises(InputError, match=r"--rank 2 .*--as-written"):
        certify.pursue(atoms, "a0 + 2*a1", "0-4")
    result = certify.pursue(atoms, "a0 + 2*a1", "0-4", rank=2)
    assert (result.omp, result.bp) == ("holds", "holds")
    assert certify.verify(reread(result), against=atoms, signal="a0 + 2*a1", rank=2).valid


def test_recognize_restores_the_ties():
    atoms = rotated([[1, 0, 0.5**0.5], [0, 1, 0.5**0.5]], 0)
    assert certify.pursue(atoms, "2*a0 + a1", [0, 1], recognize=True).branch_count == 2
    with pytest.raises(InputError, match="--recognize"):
        certify.pursue(atoms, [1, 2], recognize=True)


@pytest.mark.parametrize("seed", range(24))
def test_whatever_is_stated_of_a_rotated_copy_is_true_of_the_original(seed, tmp_path):
    rng = np.random.default_rng(seed)
    atoms = np.hstack([np.eye(4, dtype=int)[:, : 2 + seed % 3], rng.integers(-1, 2, (4, 4))])
    atoms, signal = atoms[:, atoms.any(0)], np.r_[1, rng.integers(-2, 3), 0, seed % 5 == 0]
    exact, moved = certify.pursue(atoms, signal, [0, 1]), rotated(np.column_stack([atoms, signal]), seed)
    result = certify.pursue(saved(moved[:, :-1], FORMS[seed % 4], tmp_path), moved[:, -1], [0, 1])
    for name in ("omp", "bp"):
        assert result.verdicts[name] == ("undecided" if name in result.within_rounding else exact.verdicts[name])
    for name in {"support", "unique", "selected", "branch_count", "in_span"} - set(result.within_rounding):
        assert result.claims[name] == exact.claims[name]


def test_verify_confirms_the_signal(tmp_path):
    atoms = [[1, 0, 1], [0, 1, 1]]
    result = certify.pursue(atoms, [2, 1])
    assert certify.verify(result, against=atoms, signal="a0 + a2").valid
    assert "another signal" in certify.verify(result, signal="2, sqrt(2)").reason
    assert "no signal" in certify.verify(certify.check(atoms, [0]), signal=[2, 1]).reason
    result.save(tmp_path / "c.json")
    assert run("verify", tmp_path / "c.json", "--signal", "2,2").returncode == 4
