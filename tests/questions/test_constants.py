"""The constants of `sparsity`, against brute force and against each other."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.kernel.sparsity.constants import CONSTANTS
from certify.search.sparsity.constants import ConstantSearch
from tests import oracle
from tests.support import assert_verifies, encloses, narrow, run, vectors

ALL = "babel_function,erc,nsc,ric"


@st.composite
def small(draw):
    """Integer atoms, rich in ties and dependences, and a size."""
    atoms = draw(st.lists(vectors(draw(st.integers(2, 4)), draw(st.sampled_from([1, 1, 3]))), min_size=2, max_size=6))
    return atoms, draw(st.integers(1, len(atoms)))


def units(atoms, normalize=True):
    atoms = np.array(atoms, float).T
    return atoms / np.linalg.norm(atoms, axis=0) if normalize else atoms


def reached(name, witness, phi):
    """The number that a support and its vector give, by the constant's definition."""
    x = np.zeros(phi.shape[1])
    x[list(witness.vector)] = list(witness.vector.values())
    if name == "nsc":
        assert np.allclose(phi @ x, 0) and np.isclose(abs(x).sum(), 1)
        return abs(x[witness.support]).sum()
    assert set(witness.vector) == set(witness.support) and witness.outlier not in witness.support
    if name == "erc":
        assert np.allclose(phi[:, witness.support].T @ (phi @ x - phi[:, witness.outlier]), 0)
        return abs(x).sum()
    if name == "babel_function":
        return abs(phi[:, witness.outlier] @ phi[:, witness.support]).sum()
    change = np.linalg.norm(phi @ x) ** 2 / (x @ x) - 1
    return max({"ric": abs(change), "ric_lower": -change, "ric_upper": change}[name], 0)


@settings(max_examples=40)
@given(small(), st.booleans())
def test_each_constant_is_that_of_brute_force_and_is_attained(problem, normalize):
    atoms, size = problem
    result = certify.sparsity(atoms, size, rows=True, normalize=normalize, only=ALL)
    for name in CONSTANTS:
        true, claim = oracle.constant(name, atoms, size, normalize), result.claims["values"][name]
        assert encloses(claim, true) and (narrow(claim) or true < 1e-100)
        witness = result.attained.get(name, {}).get(size)
        assert witness or true < 1e-100
        if witness and witness.vector and true > 1e-100:
            assert reached(name, witness, units(atoms, normalize)) == pytest.approx(float(true))
    assert_verifies(result)


@pytest.mark.parametrize("seed", range(6))
def test_the_known_inequalities(seed):
    rng = np.random.default_rng(seed)
    atoms = np.hstack([np.eye(8, dtype=int) * 9, rng.choice([-3, 3], (8, 2))]) + rng.integers(-1, 2, (8, 10)) * (
        seed % 2
    )
    result = certify.sparsity(atoms, only=f"{ALL},babel,omp,bp,spark,coherence")
    babel, erc, nsc, ric, lower, upper = (
        {m: float(x) for m, x in result.constants[name].items()} for name in CONSTANTS
    )
    mu, close = float(result.coherence), 1e-12
    for m in range(2, 8):
        assert babel[m - 1] <= babel[m] <= m * mu + close
        assert ric[m - 1] <= ric[m] == max(lower[m], upper[m]) <= babel[m - 1] + close
        assert (
            nsc[m - 1] <= nsc[m] <= min(nsc[1] + nsc[m - 1], erc[m] / (1 + erc[m]) if m < result.spark else 1) + close
        )
        assert babel[m - 1] >= 1 or erc[m] <= babel[m] / (1 - babel[m - 1]) + close
        assert (nsc[m] < 0.5, lower[m] < 1) == (m <= result.levels["bp"], m <= result.kruskal_rank)
        assert m >= result.spark or (erc[m] < 1) == (m <= result.levels["omp"])
        assert 2 * m > 8 or ric[2 * m] >= 2**0.5 - 1 or nsc[m] < 0.5
    assert ric[2] == mu


def test_a_constant_of_zero_is_exact():
    result = certify.sparsity([[1, 1], [1, -1]], 1, normalize=False, only="erc,ric")
    assert (result.erc.exact, result.ric_lower.exact, result.ric.exact) == ("0", "0", "1")


def test_a_huge_bound_from_pairs_does_not_pass_for_the_constant():
    atoms = [["-1", "1"], ["1", "0"], ["-1", "1/10**40"]]
    result = certify.sparsity(atoms, 2, rows=True, only="erc")
    assert result.decided and float(result.erc) == pytest.approx(2**0.5 * 1e40)


def test_closed_forms_and_ties_of_a_frame():
    result = certify.sparsity(
        certify.catalog("spikes-hadamard", 4), 2, require="nsc == 1/2 and erc == 1 and ric == 1/2"
    )
    assert result.required == "holds"
    table = certify.sparsity(certify.catalog("spikes-hadamard", 4), only="ric").constants
    assert [x.exact for x in table["ric"].values()] == ["0", "1/2", "sqrt(2)/2", "1"]


def test_an_eigenvalue_that_is_no_sum_of_roots_gets_its_polynomial():
    path = [[4, 1, 0, 0], [1, 4, 2, 1], [0, 2, 4, 1], [0, 1, 1, 4]]
    value = certify.sparsity(path, 4, gram=True, only="ric").to_json()["values"]["ric_upper"]
    x = np.linalg.eigvalsh(np.array(path) / 4)[-1] - 1
    assert value["exact"] is None and float(value["lower"]) == pytest.approx(x)
    assert value["polynomial"] == "256*x**4 - 112*x**2 - 16*x + 1"


def test_an_eigenvalue_in_the_dictionarys_own_field():
    result = certify.sparsity(certify.catalog("icosahedron"), 3, require="ric == 2/sqrt(5)")
    assert (result.required, result.ric_lower.exact) == ("holds", "2*sqrt(5)/5")
    assert_verifies(result)


def test_a_statement_names_a_constant_at_any_size():
    frame = certify.catalog("spikes-hadamard", 4)
    result = certify.sparsity(frame, only="bp", require="nsc(1) == 1/3 and ric(3) > ric(2) and kruskal_rank == 3")
    assert result.required == "holds" and result.constants.keys() == {"nsc", "ric"}
    assert certify.verify(result.certificate(), require="nsc(1) < 1/2").required == "holds"
    for statement in ("nsc < 1", "nsc(0) < 1", "nsc(9) < 1", "erc(1.5) < 1", "ric(omp) < 1"):
        with pytest.raises(certify.InputError, match="a size from 1 to 8"):
            certify.sparsity(frame, require=statement)


def test_constants_out_of_reach_get_bounds(monkeypatch):
    atoms = np.random.default_rng(0).integers(-9, 10, (10, 16))
    exact = certify.sparsity(atoms, 4)
    attempt = ConstantSearch._attempt

    def exact_is_too_slow(self, name, size, swept, factor):
        found = attempt(self, name, size, swept, factor)
        return found._replace(seconds=1e9) if (swept, factor) == (size, 1) else found

    monkeypatch.setattr(ConstantSearch, "_attempt", exact_is_too_slow)
    result = certify.sparsity(atoms, 4)
    assert result.decided and any("only bounds" in note for note in result.notes)
    for name in ("erc", "nsc", "ric"):
        lower, upper = float(result.values[name].lower), float(result.values[name].upper)
        assert lower <= float(exact.values[name]) <= upper < 1.1 * lower
    assert_verifies(result)


def test_the_table_in_every_form(tmp_path):
    words = "sparsity", "[1 0 0 1; 0 1 0 1; 0 0 1 1]", "--only", "nsc,erc"
    assert "3  2 + sqrt(3)  0.788675" in run(*words, "--plot", tmp_path / "a.svg").stdout
    assert "constants of the supports" in (tmp_path / "a.svg").read_text("utf-8")
    found = json.loads(run(*words, "--json").stdout)
    assert found["constants"]["nsc"]["1"]["exact"] == "(sqrt(3) - 1)/2"
    assert found["attained"]["nsc"]["1"]["support"] == [3]
    assert r"\alpha_{1} = \frac{\sqrt{3}-1}{2}" in run(*words, "--latex").stdout


def test_a_result_with_constants_can_be_pickled():
    result = certify.sparsity(np.random.default_rng(0).normal(size=(4, 7)), 2)
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


def test_a_zero_atom_has_no_constants():
    assert certify.sparsity([[1, 0, 0], [0, 1, 0]], 1).values == {}
    with pytest.raises(certify.InputError, match="nsc is not defined"):
        certify.sparsity([[1, 0, 0], [0, 1, 0]], only="nsc")


def test_a_result_with_an_eigenvalues_polynomial_can_be_pickled():
    result = certify.sparsity([[1, 0, 0, 1, 2], [0, 1, 0, 3, 1], [0, 0, 1, 1, 5]], level=3, jobs=1)
    assert "a root of" in repr(result)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
