"""Hunts, from Python and from the command line."""

import json
import shlex
import signal

import numpy as np
import pytest

import certify
from certify.logic.statement import Statement
from certify.questions.hunt.conjecture import Conjecture
from certify.questions.hunt.sizes import box_of
from certify.runtime import progress, workers
from certify.search.hunt.target import Goal, split
from tests.support import partial_result, reread, run


def hunt(statement, **options):
    return certify.hunt(statement, **{"jobs": 1, "time_limit": 0} | options)


@pytest.mark.parametrize(
    "statement", ["drc and not prc", "omp and not drc", "bp and not omp", "prc and not theorem14", "tie(prc)"]
)
def test_small_examples_are_found_and_certified(statement):
    found = hunt(statement)
    assert found.size == {"atoms": 3, "dimension": 3, "entry": 1}
    assert found.degenerate is None
    assert certify.verify(reread(found), found.matrix, found.inliers, require=statement).required == "holds"


def test_a_thin_example():
    found = hunt("prc and rank >= 2 and subspace_coherence > 99/100", dimension=3, outliers=1, shrink=0)
    assert len(found.inliers) >= 12  # cos(pi/22) is below 99/100
    assert found.prc and float(found.subspace_coherence) > 0.99


def test_the_question_is_told_from_the_names():
    levels = hunt("level(bp) > level(omp)", shrink=0)
    assert levels.levels["bp"] > levels.levels["omp"]
    classes = hunt("theorem15 and not dual_directions", degenerate=True, shrink=0)
    again = certify.cluster(classes.matrix, classes.labels)
    assert again.theorem15 and not again.dual_directions
    assert hunt("rank(1) > rank(2)", shrink=0).question == "cluster"


@pytest.mark.parametrize("seed", range(2))
def test_axes_and_a_sparse_atom_are_tried_before_random_dictionaries(seed):
    found = hunt("level(babel) <= level(prc)", counterexample=True, seed=seed, shrink=0)
    assert found.levels["babel"] > found.levels["prc"]
    assert found.attempts < 20
    assert (found.matrix != 0).sum() < 2 * len(found.matrix)


def test_the_catalogue_is_tried():
    found = hunt("atoms == 16 and dimension == 6 and coherence <= 1/3", question="sparsity", shrink=0)
    assert found.coherence.exact == "1/3"


def test_constants_can_be_hunted():
    found = hunt("nsc(2) < 1/2 and ric(3) > 1/2 and atoms > dimension", shrink=0)
    assert found.constants["nsc"][2] < 0.5 < found.constants["ric"][3]
    assert hunt("erc < babel_function", level=2, exhaustive=True, max_entry=1).smallest


def test_sizes_are_kept():
    found = hunt("drc and not prc", dimension=4, rank=2, inliers="3-4", outliers=(2, 2), max_entry=2)
    assert (found.matrix.shape, found.inliers, found.rank) == ((4, 5), [0, 1, 2], 2)
    assert abs(found.matrix).max() <= 2


def test_examples_and_counterexamples_are_told_apart():
    example, counterexample = (hunt("omp implies drc", counterexample=c, exhaustive=True) for c in (False, True))
    assert example.drc and "an EXAMPLE" in repr(example) and "add counterexample=True" in repr(example)
    assert counterexample.omp and not counterexample.drc and "a COUNTEREXAMPLE" in repr(counterexample)
    assert hunt("drc implies omp", counterexample=True).found is False


def test_a_function_is_a_conjecture():
    def drc_means_prc(result):
        if result.rank == 1:
            raise certify.Undecided
        return result.prc or not result.drc

    found = hunt(drc_means_prc, counterexample=True, shrink=2)
    assert found.drc and not found.prc and found.command is None
    assert hunt(drc_means_prc, counterexample=True, exhaustive=True, atoms=2, max_entry=1).found is None


def test_degenerate_examples_come_last():
    assert hunt("not omp", exhaustive=True).size == {"atoms": 3, "dimension": 3, "entry": 1}
    assert hunt("not omp", exhaustive=True, degenerate=True).size == {"atoms": 2, "dimension": 1, "entry": 1}
    for exhaustive in (False, True):
        only = hunt("not omp", exhaustive=exhaustive, dimension=2, atoms=3, max_entry=1)
        assert "span" in only.degenerate
        assert only.smallest is exhaustive


def test_none_in_a_box_differs_from_none_found():
    none = hunt("drc and not prc", exhaustive=True, dimension="1-2", max_entry=1)
    assert not none and none.box["sizes"]["dimension"] == [1, 2]
    assert "has the statement's own counts" in repr(hunt("atoms > 9", exhaustive=True))
    undefined = hunt("1/bp_ratio < 0", exhaustive=True, atoms=2, max_entry=1)
    out_of_time = hunt("drc and not prc", exhaustive=True, time_limit=1e-9)
    for unsure in (undefined, out_of_time, hunt("drc and not prc", dimension=2, time_limit=0.1)):
        assert "NONE FOUND" in repr(unsure)
        with pytest.raises(certify.Undecided):
            bool(unsure)


def test_an_undecided_smaller_dictionary_spoils_minimality():
    found = hunt("inradius / subspace_coherence < 1", exhaustive=True)
    assert found and not found.smallest


def test_ctrl_c_ends_a_hunt_even_if_it_comes_while_a_candidates_values_are_written(monkeypatch):
    pending = [signal.SIGINT]

    def guesses(*_, **__):
        if pending:
            signal.raise_signal(pending.pop())
        return []

    monkeypatch.setattr("certify.notation.closed_forms.guesses", guesses)
    assert "interrupted" in repr(partial_result(lambda: hunt(lambda result: result.inradius.exact == "7")))


def test_a_hunt_that_is_cut_short_can_be_repeated():
    heard = []

    def impatient(text, lasting):
        heard.append(text)
        if sum(line.startswith("shrinking") for line in heard) == 3:
            raise KeyboardInterrupt

    with progress.listening(impatient):
        cut = partial_result(lambda: hunt("omp and 20*inradius < subspace_coherence", dimension=4, atoms=5))
    assert "interrupted" in repr(cut) and "--shrink" in cut.command
    assert json.loads(run(*shlex.split(cut.command)[1:], "--json").stdout)["matrix"] == cut.matrix.tolist()


def test_workers_do_not_change_the_example(monkeypatch):
    monkeypatch.setattr(workers, "START_SECONDS", 0)
    monkeypatch.setattr(workers, "HANDOVER_SECONDS", 0)
    options = {"seed": 5, "shrink": 1, "dimension": 3, "inliers": 2}
    alone, shared = (hunt("omp and 10*inradius < subspace_coherence", jobs=jobs, **options) for jobs in (1, 2))
    assert alone.to_json() == shared.to_json()


def test_the_command_line(tmp_path):
    words = ["omp implies drc", "--counterexample", "--dim", "4", "--seed", "3", "--shrink", "1"]
    first = run("hunt", *words, "--json", "-o", "c.json", "--csv", "a.csv", cwd=tmp_path)
    answer = json.loads(first.stdout)
    assert (first.returncode, answer["found"], answer["verdicts"]["drc"]) == (0, True, "fails")
    assert json.loads(run(*shlex.split(answer["command"])[1:], "--json").stdout)["matrix"] == answer["matrix"]
    assert certify.verify(tmp_path / "c.json", tmp_path / "a.csv", answer["inliers"], require="omp").required
    by_theorem = run("hunt", "prc and not bp")
    assert by_theorem.returncode == 1 and "Theorem 4" in by_theorem.stdout
    assert run("hunt", "drc and not prc", "--dimension", "2", "--time-limit", "0.1").returncode == 3


@pytest.mark.parametrize(
    ("statement", "options", "message"),
    [
        ("drc and not prx", {}, "not a verdict"),
        ("babel", {}, "needs level=M"),
        ("nsc < 1/2", {}, "needs `level`"),
        ("nsc(99) < 1/2", {}, "a size from 1 to 64"),
        ("theorem14", {"normalize": False}, "not a verdict"),
        ("rank(9) > 1 and theorem15", {}, "no class has the label"),
        ("prc) or (drc", {}, "expected"),
        (None, {}, "is a text"),
        ("prc", {"dimension": "4-2"}, "`dimension` takes"),
        ("prc", {"atoms": 1000}, "`atoms` takes"),
        ("prc", {"rank": 3, "dimension": 2}, "No dictionary"),
        ("prc", {"atoms": 3, "inliers": 2, "outliers": 2}, "No dictionary"),
        ("prc", {"classes": 2}, "does not apply"),
        ("prc", {"max_entry": 0}, "`max_entry` takes"),
        ("prc", {"seed": -1}, "`seed` takes"),
        ("prc", {"question": "cluster", "level": 2}, "`level` goes"),
        ("prc and atoms > 100", {}, "fit none"),
        ("prc", {"exhaustive": True, "dimension": 12, "max_entry": 3}, "at most"),
        ("prc", {"output": "same", "csv": "same"}, "same file"),
    ],
)
def test_bad_input(statement, options, message):
    with pytest.raises(certify.InputError, match=message):
        hunt(statement, **options)


@pytest.mark.parametrize(
    ("question", "groups", "level", "texts"),
    [
        ("check", (2, 2), None, ["theorem14", "prc", "drc", "tie(omp)", "bp", "bp_ratio > 1/2"]),
        ("check", (4, 1), None, ["dual_points == 12", "inradius^2 >= 1/5 implies rank < 3"]),
        ("sparsity", (3,), 2, ["babel", "drc", "level(bp) > level(omp) + 1", "spark > 3"]),
        ("sparsity", (5,), 2, ["nsc > 3/4", "nsc(1) < 1/2", "ric(3) > 3/2", "ric_lower > 9/10", "ric_upper(3) > 3/2"]),
        ("sparsity", (4,), 2, ["erc > 3/2", "babel_function > 4/3", "babel_function(3) < 2", "kruskal_rank == 3"]),
        ("cluster", (4, 2), None, ["theorem15", "dual_directions", "ssc_bp", "connected_bp"]),
    ],
)
def test_the_screen_agrees_with_the_kernel(question, groups, level, texts):
    batch = np.random.default_rng(1).integers(-1, 3, (16, sum(groups), 3))
    if question == "cluster":
        batch[:, :4, 2], batch[:, 4:, 2] = 0, 3
        batch[:, 5] = batch[:, 4]
    batch = batch[batch.any(2).all(1)]
    examples = [tuple(tuple(map(tuple, group[0].tolist())) for group in split(atoms[None], groups)) for atoms in batch]
    results = [Conjecture(question, None, None, True, level, True).ask(example) for example in examples]
    if question == "sparsity":
        results = [certify.sparsity(atoms.T, level, require=" or ".join(texts), jobs=1) for atoms in batch]
    for text in texts:
        conjecture = Conjecture(question, Statement(text), None, True, level, True)
        target = Goal(box_of(conjecture, 1, {}, None, False), conjecture.judge, conjecture.statement.tree, level, True)
        with np.errstate(all="ignore"):
            passed = (target.screen(batch, groups)[0] > 0).tolist()
        assert passed == [bool(result.satisfies(text)) for result in results], text
