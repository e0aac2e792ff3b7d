"""Sheets of exercises."""

import json

import pytest

import certify
from tests import oracle
from tests.support import run


def sheet(statement=None, count=3, **options):
    return certify.hunt(statement, exercises=count, **{"jobs": 1, "time_limit": 0} | options)


def test_thirty_exercises_differ_and_are_tidy_and_the_oracle_agrees_with_their_answers():
    exercises = sheet("drc and not prc", 30).to_json()["exercises"]
    assert len({json.dumps(each["answers"]) for each in exercises}) == 30
    for each in exercises:
        answers, truth = each["answers"], oracle.check(list(zip(*each["matrix"], strict=True)), each["inliers"])
        assert max(abs(entry) for row in each["matrix"] for entry in row) <= 12
        assert (answers["drc"], answers["prc"]) == ("holds", "fails")
        for name in ("inradius", "subspace_coherence", "dual_coherence"):
            assert len(answers[name]["exact"]) <= 12
            assert oracle.tied(oracle.number(answers[name]["exact"]), truth["values"][name])


def test_a_rare_statement_gets_examples_derived_from_the_first():
    exercises = sheet("level(babel) > level(prc)", 12).exercises
    assert len({each.result.matrix.tobytes() for each in exercises}) == 12
    for each in exercises:
        assert abs(each.result.matrix).max() <= 12
        assert certify.verify(each.result, each.result.matrix, require="level(babel) > level(prc)").required


def test_seeds_give_different_exercises_and_one_seed_the_same():
    found = [json.dumps(sheet("drc and not prc", 1, seed=seed).to_json()["exercises"]) for seed in (*range(8), 0)]
    assert len(set(found)) >= 7
    assert found[0] == found[-1]


def test_without_a_statement_the_verdicts_vary():
    assert {each.answers["drc"] for each in sheet(count=12).exercises} == {"holds", "fails"}


@pytest.mark.parametrize(
    ("statement", "options", "asked"),
    [
        ("level(omp) >= 1 and atoms == 4", {}, ["coherence", "level(omp)"]),
        ("ssc_bp", {}, ["inradius", "ssc_bp"]),
        ("ssc_lasso", {"lambda_": "1/2"}, ["lambda_trivial", "ssc_lasso"]),
        (None, {"question": "cluster", "lambda_": "1/2"}, ["lambda_trivial", "ssc_lasso"]),
        ("nsc < 1", {"level": 2}, ["coherence", "nsc"]),
        (None, {"question": "cluster"}, ["dual_coherence", "inradius", "theorem15"]),
    ],
)
def test_the_statement_says_what_is_asked(statement, options, asked):
    found = sheet(statement, 2, **options)
    assert [list(each.answers) for each in found.exercises] == [asked, asked]
    assert "Exercise 2" in found.latex()
    assert "Solution" not in found.latex()
    assert "Solution 2" in found.explain()


def test_too_few_are_reported_as_such():
    found = sheet("drc and not prc", 30, atoms=3, dimension=3, max_entry=1, time_limit=1)
    assert found.found is None
    assert "of the 30 exercises were found" in repr(found)
    assert sheet("prc and not drc").found is False


def test_a_folder_holds_what_a_class_needs_and_is_never_overwritten(tmp_path):
    words = ["hunt", "drc", "--exercises", 2, "--folder", "week"]
    assert run(*words, cwd=tmp_path).returncode == 0
    folder = tmp_path / "week"
    assert certify.verify(folder / "exercise-02.json", folder / "exercise-02.csv", [0, 1], require="drc").required
    assert "Solution 2" in (folder / "solutions.tex").read_text()
    assert "Solution" not in (folder / "exercises.tex").read_text()
    assert (folder / "answers.csv").read_text() == "student,exercise,dual_coherence,inradius,drc\n,1,,,\n,2,,,\n"
    again = run(*words, cwd=tmp_path)
    assert (again.returncode, "new or empty folder" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exercises": 0}, "`exercises` takes"),
        ({"exercises": 2, "exhaustive": True}, "about one example"),
        ({"exercises": 2, "output": "proof.json"}, "about one example"),
        ({"exercises": 2, "maximize": "inradius"}, "different hunts"),
        ({"exercises": 2, "latex": True, "count_from": 1}, "a sheet counts from 0"),
        ({"folder": "week"}, "Add exercises=N"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(certify.InputError, match=message):
        certify.hunt("drc", **options)
