"""`cluster` on rounded data."""

import json
from functools import partial

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError
from certify.kernel.cluster.proof import VERDICTS, Cluster
from certify.kernel.distance import Reading
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.pursuit.proof import Pursuit
from certify.kernel.sparsity import Sparsity
from tests.rounding.support import FORMS, rotated, saved, union
from tests.support import assert_verifies, partial_result, reread, run

# Points 2 and 3 are equal but lie in different classes, so the pursuits tie.
TIED = np.array([[1, 0, 1, 1, 0, 1], [0, 1, 1, 1, 0, 1], [0, 0, 0, 0, 1, 1]])
HALVES = [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("kind", "question"),
    [
        (Partition, {"inliers": [0]}),
        (Sparsity, {}),
        (Cluster, {"labels": ["a", "a"]}),
        (Pursuit, {"signal": {"atoms": [0], "coefficients": ["1"]}}),
    ],
)
def test_nothing_is_proved_of_an_unchecked_gram_matrix(kind, question):
    with pytest.raises(TypeError, match="numbers as read"):
        kind(Reading([["1", "2"], ["2", "1"]], is_gram=True), Node(question, "question"))


def test_recognize_checks_an_exact_gram_matrix_in_every_command():
    for ask, more in ((certify.cluster, [[0, 0]]), (certify.pursue, ["a0"]), (certify.sparsity, [])):
        with pytest.raises(InputError, match="not positive semidefinite"):
            ask([[1, 2], [2, 1]], *more, gram=True, recognize=True)


def test_hidden_ranks_are_refused_and_ranks_follow_the_sorted_labels():
    points, labels = np.hstack([union(0, 8, 3, 1, 6), union(1, 8, 2, 1, 6)]), [10] * 6 + [9] * 6
    with pytest.raises(
        InputError, match=r"class 9 have rank 6 as written, but rank 2.* \| .*rank='2,3' .*as_written=True"
    ):
        certify.cluster(points, labels)
    result = certify.cluster(points, labels, rank="2,3")
    assert [(part.label, part.rank) for part in result.subspaces] == [("9", 2), ("10", 3)]
    assert certify.verify(reread(result), against=points, labels=labels, rank="2,3").valid
    assert [part.rank for part in certify.cluster(points, labels, as_written=True).subspaces] == [6, 6]
    with pytest.raises(InputError, match="one for each of the 2 classes"):
        certify.cluster(points, labels, rank=[2, 3, 3])


def test_noisy_classes_get_the_suggestion():
    points, labels = union(0, 20, 2, 2, 6, noise=0.02), [0] * 6 + [1] * 6
    result = certify.cluster(points, labels)
    assert any("as many dimensions as points" in note and "--rank" in note for note in result.notes)
    assert result.ssc_bp == "fails"
    assert certify.cluster(points, labels, rank=2, as_written=True).ssc_bp == "holds"


def test_noise_that_reaches_the_precision_is_not_taken_for_a_rank():
    mixes = np.linalg.qr(np.random.default_rng(0).normal(size=(26, 26)))[0]
    points = rotated(0.5 ** np.arange(26)[:, None] * mixes, 0, 30).astype("float32")
    with pytest.raises(InputError, match="rank=S with the dimension that is meant"):
        certify.cluster(points, [0] * 26)


def test_classes_inside_one_small_subspace_fail_only_as_written():
    """Any nudge makes the three subspaces independent, and then SSC-BP succeeds."""
    points = rotated(union(0, 4, 3, 3, 8), 1, 30)
    ask = partial(certify.cluster, points, np.arange(3).repeat(8), rank=3, only="ssc_bp")
    assert (ask().ssc_bp, ask(as_written=True).ssc_bp) == ("undecided", "fails")


@pytest.mark.parametrize("shape", [(12, 2, 2, 5), (4, 3, 2, 6)])
def test_ordinary_unions_get_every_verdict_in_every_format(shape, tmp_path):
    points, labels = union(3, *shape), np.arange(shape[2]).repeat(shape[3])
    literal = certify.cluster(points, labels, rank=shape[1], as_written=True)
    for form in FORMS:
        result = certify.cluster(saved(points, form, tmp_path), labels, rank=shape[1])
        assert result.verdicts == literal.verdicts
        assert result.decided
        assert result.within_rounding == []
    quick = certify.cluster(points, labels, rank=shape[1], verdicts_only=True)
    assert quick.claims["verdicts"] == literal.claims["verdicts"]


@pytest.mark.parametrize("form", FORMS)
def test_a_rotated_tie_is_withheld_everywhere(form, tmp_path):
    file = saved(rotated(TIED[:, [0, 1, 2, 3, 3]], 0) * [1, 1, 1, 1, 1.7], form, tmp_path)
    result = certify.cluster(file, [0, 0, 0, 1, 1], rank="2,1")
    assert "ssc_omp" in result.points[3]["within_rounding"]
    assert "ssc_omp" not in result.points[3]["verdicts"]
    assert "ssc_omp" in result.subspaces[1].within_rounding
    assert result.subspaces[1].ssc_omp == "undecided"
    assert "withheld at 3, 4" in " ".join(repr(result).split())
    assert_verifies(result)


@pytest.mark.parametrize("seed", [*range(12), 209])
def test_whatever_is_stated_of_a_rotated_copy_is_true_of_the_original(seed, tmp_path):
    rng = np.random.default_rng(seed)
    dimension, labels = int(rng.integers(3, 6)), [0] * 5 + [1] * 5
    while True:
        parts = [rng.integers(-1, 2, (dimension, 2 + seed % 2)) @ rng.integers(-1, 2, (2 + seed % 2, 5)) for _ in "ab"]
        if (points := np.hstack(parts)).any(0).all():
            break
    exact, ranks = certify.cluster(points, labels), [np.linalg.matrix_rank(part) for part in parts]
    result = certify.cluster(saved(rotated(points, seed), FORMS[seed % 4], tmp_path), labels, rank=ranks)
    for name in VERDICTS:
        assert result.verdicts[name] == ("undecided" if name in result.within_rounding else exact.verdicts[name])
    for key in ("subspaces", "points"):
        for stated, true in zip(result.claims[key], exact.claims[key], strict=True):
            # A class with an isolated point fails the DRC as a whole, and says nothing of it point by point.
            assert stated["verdicts"].items() <= ({"drc": "fails"} | true["verdicts"]).items()
            assert all(
                stated[name] == true[name]
                for name in ("support", "selected", "isolated")
                if stated.get(name) is not None
            )
    assert_verifies(result)


def test_a_withheld_verdict_is_unknown_to_statements_and_exits_3(tmp_path):
    file = saved(rotated([[1, 2, 3, 5], [0, 0, 0, 0]], 0), "float64", tmp_path)
    ask = ["cluster", file, "--labels", "0,0,1,1", "--rank", 1]
    done = run(*ask, "--json", "-o", tmp_path / "c.json")
    assert done.returncode == 3
    assert set(VERDICTS) <= set(json.loads(done.stdout)["within_rounding"])
    assert certify.verify(tmp_path / "c.json", require="not ssc_bp").required == "undecided"
    assert run(*ask, "--as-written", "--require", "not ssc_bp").returncode == 0


def test_recognize_gives_the_exact_answer():
    result = certify.cluster(rotated(TIED, 0), HALVES, recognize=True)
    assert result.claims["points"] == certify.cluster(TIED, HALVES).claims["points"]
    assert_verifies(result)


def test_noise_and_shuffled_labels_prove_nothing():
    rng, labels = np.random.default_rng(0), [0] * 12 + [1] * 12
    for points, given in ((rng.normal(size=(20, 24)), labels), (union(0, 20, 2, 2, 12), rng.permutation(labels))):
        result = certify.cluster(points, given, rank=2, require="theorem15")
        assert {*result.verdicts.values(), result.required} == {"undecided"}
        assert_verifies(result)


def test_mild_noise_on_well_separated_subspaces_keeps_its_guarantee():
    result = certify.cluster(union(0, 40, 2, 3, 15, noise=1e-3), np.arange(3).repeat(15), rank=2)
    assert set(result.verdicts.values()) == {"holds"}
    assert float(result.tolerance) > 1e-3
    assert_verifies(result)


def test_an_interrupted_proof_states_nothing_of_the_centre_alone(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("certify.search.tolerance.complete", interrupt)
    result = partial_result(lambda: certify.cluster(rotated([[1, 2, 3, 5], [0] * 4], 0), [0, 0, 1, 1], rank=1))
    assert set(result.verdicts.values()) == {"undecided"}
    assert_verifies(result)
