"""`cluster` against known answers, the oracle and the exact pursuits."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.exact import decide
from certify.search import cluster as search
from certify.search import double_description, leave_one_out
from tests import oracle
from tests.support import assert_verifies, cases, encloses, narrow, partial_result, run, vectors

KNOWN = {case["name"]: case for case in cases("cluster")}
PLANE = [[1, 0, 0], [0, 1, 0], [1, 1, 0]]


def cluster(atoms, labels, **options):
    return certify.cluster(atoms, labels, rows=True, **options)


@st.composite
def unions(draw):
    """Small classes, rich in ties and repeats. One atom may be nudged by 1e-40 within its subspace."""
    dimension, atoms, labels = draw(st.integers(2, 5)), [], []
    for label in range(draw(st.sampled_from([2, 2, 1, 3]))):
        rank = draw(st.integers(1, min(3, dimension)))
        basis = draw(st.lists(vectors(dimension, draw(st.sampled_from([1, 3]))), min_size=rank, max_size=rank))
        mixes = draw(st.lists(vectors(rank, draw(st.sampled_from([1, 2]))), min_size=rank + 1, max_size=rank + 2))
        if draw(st.integers(0, 3)) == 3:
            mixes[0] = [x + Fraction(y, 10**40) for x, y in zip(mixes[0], draw(vectors(rank)), strict=True)]
        mixed = [[sum(c * b[i] for c, b in zip(mix, basis, strict=True)) for i in range(dimension)] for mix in mixes]
        own = [atom for atom in mixed if max(map(abs, atom)) > 0.5][: 9 - len(atoms)] or basis[: 9 - len(atoms)]
        atoms, labels = atoms + own, labels + [label] * len(own)
    return atoms, labels


def assert_agrees(result, expected):
    assert result.claims["verdicts"] == expected["verdicts"]
    for claim, wanted in zip(result.claims["subspaces"], expected.get("subspaces", ()), strict="subspaces" in expected):
        assert (claim["label"], claim["rank"]) == (wanted["label"], wanted["rank"])
        assert claim["values"].keys() == wanted["values"].keys()
        for name, number in wanted["values"].items():
            assert narrow(value := claim["values"][name]), name
            if isinstance(number, str):
                assert abs(Fraction(value["lower"]) - Fraction(number)) < Fraction(1, 10**28)
            else:
                assert encloses(value, number), name


@pytest.mark.parametrize("engine", ["auto", "cdd"])
@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(name, engine):
    if engine == "cdd" and not double_description.installed():
        pytest.skip("pycddlib is not installed")
    result = cluster(KNOWN[name]["atoms"], KNOWN[name]["labels"], engine=engine)
    assert_agrees(result, KNOWN[name]["expect"])
    assert_verifies(result)


@settings(max_examples=20)
@given(unions(), st.booleans(), st.sampled_from([0, 10**30]))
def test_agrees_with_the_oracle_with_tier_1_on_and_off(problem, normalize, threshold):
    atoms, labels = problem
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decide, "FLOATS_FROM", threshold)
        result = cluster(atoms, labels, normalize=normalize)
    assert_agrees(result, oracle.cluster(atoms, labels, normalize))
    assert not result.claims["ties_undecided"]
    assert_verifies(result)
    assert repr(result).endswith(".")
    assert cluster(atoms, labels, normalize=normalize, verdicts_only=True).verdicts == result.verdicts


@settings(max_examples=8)
@given(unions())
def test_each_point_agrees_with_the_oracle_and_with_theorem_15(problem):
    atoms, labels = problem
    result = cluster(atoms, labels)
    for j, point in enumerate(result.points):
        rest = [k for k in range(len(atoms)) if k != j]
        others, own = [atoms[k] for k in rest], [i for i, k in enumerate(rest) if labels[k] == labels[j]]
        best = oracle.bp_minimisers(others, atoms[j])
        assert point["support"] == [rest[i] for i in (best["used"] if best else ())]
        assert point["selected"] == sorted({rest[i] for order in oracle.omp_branches(others, atoms[j]) for i in order})
        if not (part := result.subspaces[labels[j]]).isolated:
            assert point["verdicts"]["drc"] == oracle.check(others, own)["verdicts"]["drc"]
        if part.theorem15:
            assert {labels[k] for k in point["support"] + point["selected"]} == {labels[j]}
            assert certify.check(atoms, part.members, rows=True, only="omp").omp == part.new_signals == "holds"


def test_the_dual_direction_need_not_be_a_dual_point():
    atoms = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]]
    atoms = [[*atom, 0] for atom in atoms] + [[1, 1, 0, 5], [2, 2, 0, 10]]
    labels = [0] * 6 + [1] * 2
    assert_agrees(cluster(atoms, labels), oracle.cluster(atoms, labels))


def test_a_class_of_one_point_fails_everything_with_the_reason():
    result = cluster([*PLANE, [0, 0, 1]], ["a", "a", "a", "b"])
    assert set(result.verdicts.values()) == {"fails"}
    assert [(part.isolated, bool(part.values)) for part in result.subspaces] == [([], True), ([3], False)]
    assert "outside the span of the rest" in repr(result)


def test_theorem_15_can_leave_a_class_disconnected():
    result = cluster([[1, 0], [2, 0], [0, 1], [0, 3]], [7] * 4)
    assert result.subspaces[0].components == {"bp": [[0, 1], [2, 3]], "omp": [[0, 1], [2, 3]]}
    assert result.satisfies("theorem15 and not connected and not connected_bp and rank(7) == 2 and classes == 1")
    assert result.satisfies("inradius(7) == 1/sqrt(2) and dual_coherence == 0 and size(7) == 4")
    assert list(result.to_json()["verdicts"]) == ["theorem15", "dual_directions", "ssc_bp", "ssc_omp"]
    with pytest.raises(certify.InputError, match="no class has the label"):
        result.satisfies("inradius(8) > 0")


def test_connection_that_rests_on_ties_is_said_to():
    result = cluster([[1], [2], [3], [4]], [0] * 4)
    assert result.connected and len(result.claims["subspaces"][0]["sure_components"]["omp"]) == 4
    assert "a single choice" in " ".join(repr(result).split())


def test_labels_sort_by_number_and_then_by_text():
    labels = ["b", 10, 2.0, "a", -1, 2.5]
    result = cluster([[1, k] for k in range(6)], labels, require="rank(2.5) == 1 and rank(a) == 1")
    assert [part.label for part in result.subspaces] == ["-1", "2", "2.5", "10", "a", "b"] and result.required


def test_a_tie_in_a_number_field_and_as_a_gram_matrix():
    """Two of three lines at 60 degrees have the inradius 1/2, and the other class is at 60 degrees to a dual point."""
    atoms = [[1, 0, 0], ["1/2", "sqrt(3)/2", 0], ["-1/2", "sqrt(3)/2", 0], [0, 1, "sqrt(3)"], [0, 2, "2*sqrt(3)"]]
    labels = [0, 0, 0, 1, 1]
    result = cluster(atoms, labels)
    assert_agrees(result, oracle.cluster(atoms, labels))
    assert result.theorem15.tie and result.subspaces[0].inradius.exact == "1/2"
    gram = [["+".join(f"({x})*({y})" for x, y in zip(a, b, strict=True)) for a in atoms] for b in atoms]
    assert certify.cluster(gram, labels, gram=True).claims == result.claims


def test_shared_and_separate_polars_agree_on_larger_classes(monkeypatch):
    entry = certify.catalog("union", 6, 4, 2, 12)
    shared = certify.cluster(entry, only="inradius,dual_coherence,drc")
    monkeypatch.setattr(leave_one_out, "proposals", lambda plan: [])
    separate = certify.cluster(entry, only="inradius,dual_coherence,drc")
    assert [group["rule"] for group in shared.proof.evidence].count("without") == 0
    assert [group["rule"] for group in separate.proof.evidence].count("without") == 24
    for ours, theirs in zip(shared.claims["subspaces"], separate.claims["subspaces"], strict=True):
        assert ours["values"] == theirs["values"]
    assert [point["verdicts"]["drc"] for point in shared.points] == [p["verdicts"]["drc"] for p in separate.points]


@pytest.mark.parametrize("name", KNOWN)
def test_a_class_out_of_reach_gets_bounds_and_the_pursuits(name, monkeypatch):
    case = KNOWN[name]
    monkeypatch.setattr(leave_one_out, "seconds", lambda plan: float("inf"))
    result = cluster(case["atoms"], case["labels"])
    for verdict, word in result.verdicts.items():
        assert word in (case["expect"]["verdicts"][verdict], *["undecided"] * (not verdict.startswith("ssc")))
    for claim, wanted in zip(result.claims["subspaces"], case["expect"].get("subspaces", ()), strict=False):
        assert "too many to list" in repr(result).replace("\n", " ")
        for key, number in wanted["values"].items():
            slack, value = Fraction(1, 10**50), claim["values"][key]
            assert Fraction(value["lower"]) - slack <= Fraction(number) <= Fraction(value["upper"]) + slack
        assert Fraction(claim["values"]["inradius"]["lower"]) > 0
    assert_verifies(result)


def test_an_interrupted_search_leaves_a_valid_certificate(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "offer_direction", interrupt)
    case = KNOWN["theorem15-without-dual-directions"]
    result = partial_result(lambda: cluster(case["atoms"], case["labels"]))
    assert (result.theorem15, result.ssc_bp, result.decided) == ("undecided", "holds", False)
    assert "interrupted" in repr(result)
    assert_verifies(result)
    assert_verifies(cluster(case["atoms"], case["labels"], time_limit=1e-9))


def test_the_command_line(tmp_path):
    (tmp_path / "a.csv").write_text("x,y,class\n1,0,u\n2,0,u\n0,1,v\n0,3,v\n", "utf-8")
    reading = ("--rows", "--label-column", "class")
    done = run("cluster", "a.csv", *reading, "--json", "-o", "c.json", cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["verdicts"]["theorem15"]) == (0, "holds")
    assert "The labels are those given" in run("verify", "c.json", "--against", "a.csv", *reading, cwd=tmp_path).stdout
    with pytest.raises(certify.InputError, match="which class"):
        cluster(PLANE, None)
