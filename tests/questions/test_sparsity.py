"""`sparsity` against the known answers and the oracle, and as users meet it."""

import json
import math
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.exact import decide
from certify.kernel import workers
from certify.kernel.sparsity import spark, sweep
from certify.search.sparsity import costs
from tests import oracle
from tests.support import assert_verifies, cases, encloses, partial_result, reread, run, vectors

SIMPLEX = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]


def ask(atoms, *level, **options):
    return certify.sparsity([[str(x) for x in atom] for atom in atoms], *level, rows=True, **options)


def spikes(dimension, *others):
    return [*np.eye(dimension, dtype=int).tolist(), *map(list, others)]


@st.composite
def dictionaries(draw, nudges=True):
    """Small integer atoms, or spikes with flat atoms, whose levels are higher. One entry may be off by 1e-40."""
    if draw(st.booleans()):
        atoms = draw(st.lists(vectors(draw(st.integers(2, 5)), draw(st.sampled_from([1, 3]))), min_size=1, max_size=6))
    else:
        dimension = draw(st.integers(3, 5))
        flat = st.lists(st.sampled_from(draw(st.sampled_from([(1, -1), (2, -2, 3)]))), min_size=dimension)
        atoms = spikes(dimension, *(draw(flat)[:dimension] for _ in range(draw(st.integers(1, 2)))))
        atoms = atoms[draw(st.integers(0, 2)) :]
    if nudges and draw(st.booleans()):
        j, i = draw(st.integers(0, len(atoms) - 1)), draw(st.integers(0, len(atoms[0]) - 1))
        atoms[j][i] += Fraction(draw(st.sampled_from([1, -1])), 10**40)
    return atoms


@st.composite
def machinery(draw):
    """Tier 1 everywhere or nowhere, and the heuristics and splitting of large problems on small ones."""
    patch = pytest.MonkeyPatch.context()
    return patch, draw(st.sampled_from([0, math.inf])), draw(st.booleans())


def asked_with(setup, atoms, *level, **options):
    context, floats_from, as_if_large = setup
    with context as patch:
        patch.setattr(decide, "FLOATS_FROM", floats_from)
        if as_if_large:
            for module, name in ((costs, "AT_ONCE"), (spark, "PART"), (sweep, "PART"), (sweep, "FEW")):
                patch.setattr(module, name, 0)
        result = ask(atoms, *level, **options)
    assert_verifies(result)
    return result


@pytest.mark.parametrize("case", cases("sparsity"), ids=lambda case: case["name"])
def test_known_answers(case):
    result, expected = ask(case["atoms"]), case["expect"]
    assert (result.levels, result.spark) == (expected["levels"], expected["spark"])
    claim = result.claims["values"]["coherence"]
    assert Fraction(claim["lower"]) <= Fraction(expected["values"]["coherence"]) <= Fraction(claim["upper"])
    assert result.decided
    assert_verifies(result)


@settings(max_examples=30)
@given(dictionaries(), st.booleans(), machinery())
def test_levels_agree_with_the_oracle(atoms, normalize, setup):
    result, expected = asked_with(setup, atoms, normalize=normalize), oracle.sparsity(atoms, normalize)
    assert (result.levels, result.spark) == (expected["levels"], expected["spark"])
    assert encloses(result.claims["values"]["coherence"], expected["values"]["coherence"])
    for name, level in result.levels.items():
        assert (name in result.breaks) == (level < len(atoms))
        if name in oracle.LADDER and level < len(atoms):
            found = result.breaks[name]
            alone = oracle.check(atoms, found.support, normalize)
            assert len(found.support) == found.size == level + 1
            assert alone["rank"] < found.size or alone["verdicts"][name] == "fails"


def oracle_ties(atoms, size, normalize):
    """The rungs on which the worst support ties."""
    answers = [oracle.check(atoms, support, normalize) for support in combinations(range(len(atoms)), size)]
    return {
        name
        for name in oracle.LADDER
        if any(name in answer["ties"] for answer in answers)
        and all(a["rank"] == size and (a["verdicts"][name] == "holds" or name in a["ties"]) for a in answers)
    }


@settings(max_examples=30)
@given(dictionaries(), st.booleans(), machinery(), st.data())
def test_verdicts_and_ties_agree_with_the_oracle(atoms, normalize, setup, data):
    size = min(data.draw(st.sampled_from([2, 2, 1, 3, 9])), len(atoms))
    result = asked_with(setup, atoms, size, normalize=normalize)
    assert result.verdicts == oracle.level_verdicts(atoms, size, normalize)
    assert result.ties_undecided == []
    assert set(result.ties) & set(oracle.LADDER) == oracle_ties(atoms, size, normalize)
    assert ("unique" in result.ties) == (oracle.sparsity(atoms, False)["spark"] == 2 * size)


@settings(max_examples=20)
@given(dictionaries(nudges=False), st.data())
def test_theorems_13_and_14_against_the_pursuits(atoms, data):
    result = ask(atoms)
    levels = result.levels
    assert levels["theorem14"] <= levels["prc"] <= levels["drc"] <= levels["omp"] <= levels["bp"]
    for name in ("theorem14", "drc", "omp", "bp"):
        support = sorted(data.draw(st.permutations(range(len(atoms))))[: levels[name]])
        x = [data.draw(st.sampled_from([-3, -1, 1, 2])) for _ in support]
        if support:
            signal = np.dot(np.array(x, object), np.array(atoms, object)[support]).tolist()
            assert oracle.bp_minimisers(atoms, signal)["used"] == support
            assert name == "bp" or all(sorted(order) == support for order in oracle.omp_branches(atoms, signal))
    for name in ("omp", "bp"):
        if (found := result.breaks.get(name)) and found.signal:
            orders = oracle.omp_branches(atoms, found.signal) if name == "omp" else None
            used = set().union(*orders) if orders else set(oracle.bp_minimisers(atoms, found.signal)["used"])
            assert used - set(found.support)
        elif found:
            assert oracle.rank(oracle.vectors([atoms[j] for j in found.support])) < found.size


@pytest.mark.parametrize(("nudge", "omp", "tie"), [(0, "fails", True), (1, "holds", False), (-1, "fails", False)])
def test_a_tie_and_its_nudges(nudge, omp, tie):
    """Against e1 and e2, the atom (1, 1, 1, 1) has omp_ratio 1."""
    result = ask([*spikes(4)[:3], [1, 1, 1, 1 + Fraction(nudge, 10**40)]], 2)
    atoms = result.proof.dictionary.texts
    assert result.verdicts == oracle.level_verdicts(atoms, 2)
    assert (result.omp, result.omp.tie) == (omp, tie)


@pytest.mark.parametrize(("last", "bp", "tie"), [(0, "fails", True), (1, "fails", False), (-1, "holds", False)])
def test_basis_pursuit_at_a_tie_without_normalising(last, bp, tie):
    """The null vector is (3 + δ, 1, 1, −1)."""
    result = ask(spikes(3, [3 + Fraction(last, 10**40), 1, 1]), 1, normalize=False)
    assert (result.bp, result.bp.tie) == (bp, tie)
    assert set(result.verdicts) == {"prc", "drc", "omp", "bp", "unique"}
    assert_verifies(result)


def test_spikes_with_hadamard():
    result = certify.sparsity(certify.catalog("spikes-hadamard", 16), jobs=1)
    assert (result.levels["theorem14"], result.levels["omp"], result.levels["bp"], result.spark) == (2, 3, 3, 8)
    assert len(result.breaks["spark"].support) == 8


def test_a_gram_matrix_and_algebraic_entries():
    by_gram = certify.sparsity([[3, -1, -1, -1], [-1, 3, -1, -1], [-1, -1, 3, -1], [-1, -1, -1, 3]], gram=True)
    by_atoms = ask([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    assert (by_gram.levels, by_gram.spark) == (by_atoms.levels, 4)
    assert by_gram.breaks["omp"].signal is None and by_gram.breaks["omp"].coefficients
    hidden = ask([[1, 0, 0], ["sqrt(2)", 1, 0], [0, 0, 1], ["2", "sqrt(2)", "sqrt(3)"], [1, 2, 3]])
    assert (hidden.spark, hidden.breaks["spark"].support) == (3, [1, 2, 3])
    assert_verifies(by_gram)
    assert_verifies(hidden)


def test_independent_atoms_have_an_infinite_spark():
    result = ask([[1, 0, 0], [1, 1, 0], [1, 1, 1]])
    assert (result.spark, result.levels["bp"], result.levels["unique"]) == (None, 3, 3)
    assert result.satisfies("spark > 10**1000 and level(bp) == atoms")
    assert not result.satisfies("spark == 4")


def test_only_what_is_named_or_mentioned_is_claimed():
    result = certify.sparsity(SIMPLEX, only="omp", require="level(bp) >= 1 and spark == 4")
    assert (result.levels, result.spark, result.required) == ({"omp": 1, "bp": 1}, 4, "holds")
    brief = certify.sparsity(SIMPLEX, 1, only="omp", verdicts_only=True, require="bp and level(omp) == 1")
    assert (brief.verdicts, brief.required, "spark" in brief.claims) == (
        {"omp": "holds", "bp": "holds"},
        "holds",
        False,
    )
    assert_verifies(brief)


@pytest.mark.parametrize(
    "options",
    [
        {"level": 0},
        {"level": 5},
        {"level": 1.5},
        {"only": "inradius"},
        {"only": "babel", "normalize": False},
        {"require": "level(spark) > 1"},
        {"require": "omp"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(certify.InputError):
        certify.sparsity(SIMPLEX, **options)


def test_a_spark_out_of_reach_gets_bounds_and_a_reason(monkeypatch):
    monkeypatch.setattr("certify.search.sparsity.order.QUICK", 0.05)
    result = certify.sparsity(certify.catalog("random", 30, 90), only="spark", jobs=1)
    bounds = result.bounds["spark"]
    assert 3 <= bounds["lower"] < bounds["upper"] <= 31
    assert "spark" not in result.to_json() and not result.decided and "out of reach" in repr(result)
    with pytest.raises(certify.Undecided):
        _ = result.spark
    assert_verifies(result)


@pytest.mark.parametrize("cause", [KeyboardInterrupt, certify.OutOfTime])
def test_an_interrupted_sweep_leaves_bounds_that_verify(cause, monkeypatch):
    def stop(*_):
        raise cause

    with monkeypatch.context() as patch:
        patch.setattr(workers, "_signed", stop)
        ask = partial(certify.sparsity, certify.catalog("spikes-hadamard", 16))
        result = partial_result(ask) if cause is KeyboardInterrupt else ask()
    assert (result.levels["theorem14"], result.levels["omp"], result.decided) == (2, None, False)
    assert result.bounds["omp"]["lower"] == 2 < result.bounds["omp"]["upper"]
    assert "2 to " in repr(result)
    assert_verifies(result)


def test_sweeps_on_workers_give_the_same_certificate(monkeypatch):
    atoms = cases("sparsity")[-1]["atoms"]
    alone = reread(ask(atoms, jobs=1))
    for name in ("START_SECONDS", "HANDOVER_SECONDS"):
        monkeypatch.setattr(f"certify.runtime.workers.{name}", 0)
    assert reread(ask(atoms, jobs=2)) == alone


def test_the_command_line(tmp_path):
    (tmp_path / "a.csv").write_text("\n".join(",".join(map(str, row)) for row in SIMPLEX), "utf-8")
    done = run("sparsity", "a.csv", "-o", "c.json", "--require", "level(omp) >= 2", cwd=tmp_path)
    assert done.returncode == 1 and "-a0 - a1 - a2 + a3 = 0" in done.stdout
    checked = run("verify", "c.json", "--against", "a.csv", "--json", cwd=tmp_path)
    assert checked.returncode == 0 and json.loads(checked.stdout)["spark"] == 4
    verdicts = run("sparsity", "a.csv", "--level", 2, "--json", cwd=tmp_path)
    assert verdicts.returncode == 0 and json.loads(verdicts.stdout)["ties"] == ["unique"]
    assert run("sparsity", "a.csv", "--time-limit", 1e-9, cwd=tmp_path).returncode == 3
