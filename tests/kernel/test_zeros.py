"""Zero atoms: the spark is 1, a pursuit ignores them, and the other questions refuse them."""

import json

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError, Rejected
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.sparsity import Sparsity
from certify.kernel.zeros import WithZeros

ATOMS = [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("options", [{}, {"normalize": False}, {"distinct": True}, {"gram": True}])
def test_the_spark_is_one_and_every_level_zero(options, tmp_path):
    given = np.diag([1, 0, 1]) if "gram" in options else ATOMS
    result = certify.sparsity(given, output=tmp_path / "c.json", **options)
    assert (result.spark, set(result.levels.values()), result.breaks["spark"].support) == (1, {0}, [1])
    assert result.decided
    assert "Atom 1 is zero." in repr(result)
    assert certify.verify(tmp_path / "c.json", against=given, require="spark < 2", **options).valid


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_condition_fails_at_every_size(level):
    assert set(certify.sparsity(ATOMS, level=level).verdicts.values()) == {"fails"}


@pytest.mark.parametrize("step", [{"rule": "coherence"}, {"rule": "babel"}, {"rule": "independent", "size": 1}])
def test_rules_that_assume_unit_atoms_are_rejected(step):
    proof = Sparsity(WithZeros([["1", "0"], ["0", "0"]]), Node({}, "question"))
    with pytest.raises(Rejected, match="null-vector"):
        proof.accept(step)
    assert proof.spark_bounds() == (1, None)


@pytest.mark.parametrize("seed", range(12))
def test_a_pursuit_is_that_of_the_other_atoms_under_the_indices_given(seed):
    random = np.random.default_rng(seed)
    atoms = random.choice([-2, -1, 1, 2], (3, 2 + seed % 4))
    signal, at = (atoms[:, :2] @ [1, 2] + [seed % 3 == 0, 0, 0]).tolist(), seed % 3
    moved = [j + (j >= at) for j in range(atoms.shape[1])]
    options = {"normalize": seed < 8}
    plain = certify.pursue(atoms, signal, inliers=[0, 1], **options)
    padded = certify.pursue(np.insert(atoms, at, 0, axis=1), signal, inliers=moved[:2] + [at] * (seed % 2), **options)
    assert (padded.verdicts, padded.claims["values"]) == (plain.verdicts, plain.claims["values"])
    assert padded.support == [moved[j] for j in plain.support]
    assert padded.selected == [moved[j] for j in plain.selected]


def test_a_certificate_of_a_pursuit_is_tied_to_its_zero_atom(tmp_path):
    certify.pursue(ATOMS, [1, 2], inliers=[0, 2], output=(path := tmp_path / "c.json"))
    assert certify.verify(path, against=[[2, 0, 0], [0, 0, 3]], signal=[1, 2], inliers=[0, 2], require="bp").valid
    for other in ([[1, 1, 0], [0, 2, 1]], [[0, 0, 0], [0, 0, 1]]):
        assert certify.verify(path, against=other).valid is False


def test_other_questions_refuse_a_zero_atom(tmp_path):
    with pytest.raises(InputError, match="atom 1 is zero"):
        certify.check(ATOMS, inliers=[0])
    with pytest.raises(InputError, match="coherence is not defined"):
        certify.sparsity(ATOMS, only="coherence")
    with pytest.raises(InputError, match="atom 0 is zero"):
        certify.pursue([[0, 0], [0, 0]], [1, 0])
    with pytest.raises(TypeError, match="zero"):
        Partition(WithZeros([["1"], ["0"]]), Node({"inliers": [0]}, "question"))
    certify.check([[1, 1, 0], [0, 1, 1]], inliers=[0], output=(path := tmp_path / "c.json"))
    forged = json.loads(path.read_text())
    forged["dictionary"]["atoms"][1] = ["0", "0"]
    path.write_text(json.dumps(forged))
    assert "atom 1 is zero" in repr(certify.verify(path))


def test_an_atom_that_may_have_been_rounded_to_zero_gets_a_question():
    rounded = [["0.70711", "0.00000", "0.31623"], ["0.70711", "0.00000", "0.94868"]]
    with pytest.raises(InputError, match="as_written=True"):
        certify.sparsity(rounded)
    assert certify.sparsity(rounded, as_written=True).spark == 1


def test_a_zero_among_binary_floats_is_exact():
    atoms = np.insert(np.random.default_rng(0).normal(size=(3, 4)), 1, 0, axis=1)
    assert certify.sparsity(atoms).spark == 1
    result = certify.pursue(atoms, "a2", inliers=[2])
    assert (result.omp, result.selected) == ("holds", [2])


def test_no_tolerance_is_granted_around_a_zero_atom():
    forged = certify.pursue(ATOMS, [1, 0], inliers=[0]).certificate()
    forged["tolerance"] = {"entries": "1/1000", "signal": "0", "evidence": []}
    assert "atom 1 is zero" in certify.verify(forged).reason
