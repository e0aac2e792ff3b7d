"""Complex dictionaries, against known answers and against plain linear algebra in complex doubles."""

import json
from itertools import combinations

import numpy as np
import pytest
import sympy

from certify import InputError, catalog, check, cluster, family, geometry, pursue, sparsity, verify

DFT = "fourier 7 1 2 4"
SMALL = [[1, 0, 1], [0, 1, 1j]]


def gaussian_integers(seed):
    choose = np.random.default_rng(seed)
    shape = choose.integers(2, 6), choose.integers(4, 8)
    a = choose.integers(-2, 3, shape) + 1j * choose.integers(-1, 2, shape)
    a[0, ~a.any(0)], a[0, 0] = 1, 1 + 1j
    if seed % 3 == 0:
        a[:, -1] = a[:, 0] * 1j + a[:, 1] * (2 - 1j) + (not (a[:, 0] * 1j + a[:, 1] * (2 - 1j)).any())
    return a


def unit(a):
    return a / np.linalg.norm(a, axis=0)


def ratio(a, support):
    return np.abs(np.linalg.pinv(a[:, support]) @ np.delete(a, support, 1)).sum(0).max()


def sets(a, size):
    return [list(atoms) for atoms in combinations(range(a.shape[1]), size)]


def spark_of(a):
    sizes = range(1, a.shape[1] + 1)
    return next((m for m in sizes if any(np.linalg.matrix_rank(a[:, k], 1e-9) < m for k in sets(a, m))), None)


def spectra(a, size):
    return np.array([np.linalg.eigvalsh(a[:, k].conj().T @ a[:, k]) for k in sets(a, size)])


def coefficients(failure, count):
    z = np.zeros(count, complex)
    z[list(failure.coefficients)] = [complex(sympy.sympify(text)) for text in failure.coefficients.values()]
    return z


def holds(value, x):
    return float(value.lower) - 1e-9 <= x <= float(value.upper) + 1e-9


def test_rows_of_the_seven_point_dft():
    result = sparsity(DFT)
    assert (result.coherence.exact, result.spark) == ("sqrt(2)/3", 4)
    assert result.levels == dict.fromkeys(("theorem14", "babel", "omp", "bp", "unique"), 1)
    assert "C^3, with complex coefficients" in repr(result)
    assert "Over the complex numbers" in repr(result)


@pytest.mark.parametrize("rows", [(0, 1, 3, 9), (2, 3, 4, 5, 7, 12), (5, 6)])
def test_rows_of_a_prime_dft_have_full_spark(rows):
    assert sparsity(catalog("fourier", 13, *rows), only="spark").spark == len(rows) + 1


def test_spikes_with_fourier_in_sixteen_dimensions():
    result = sparsity("spikes-fourier 16", only="spark,coherence,unique")
    assert (result.spark, result.coherence.exact, result.levels["unique"]) == (8, "1/4", 3)


def test_alltops_gabor_frame():
    assert sparsity("gabor 5", only="coherence").coherence.exact == "sqrt(5)/5"


def test_coefficients_are_complex():
    """Over the reals, a and i·a would be independent and orthogonal."""
    result = sparsity([[1, "I"], ["I", -1]])
    assert (result.spark, result.coherence.exact) == (2, "1")


@pytest.mark.parametrize("seed", range(12))
def test_levels_and_constants_agree_with_doubles(seed):
    a, normalize = gaussian_integers(seed), seed % 4 > 0
    phi, spark = unit(a) if normalize else a, spark_of(a)
    result = sparsity(a, normalize=normalize)
    assert result.spark == spark
    assert holds(result.coherence, np.abs(np.triu(phi.conj().T @ phi, 1)).max())
    level = result.levels["omp"]
    assert all(ratio(phi, k) < 1 + 1e-9 for k in sets(phi, level) if 0 < level < a.shape[1])
    if level + 1 < (spark or 0):
        assert max(ratio(phi, k) for k in sets(phi, level + 1)) > 1 - 1e-9
    assert level <= result.bounds["bp"]["lower"] <= result.bounds["bp"]["upper"] <= result.levels["unique"]
    if spark:
        assert np.abs(a @ coefficients(result.breaks["spark"], a.shape[1])).max() < 1e-6
    size = min(3, (spark or 4) - 1)
    constants = sparsity(a, level=size, normalize=normalize)
    assert holds(constants.erc, max(ratio(phi, k) for k in sets(phi, size)))
    assert holds(constants.ric_upper, max(spectra(phi, size).max() - 1, 0))
    assert holds(constants.ric_lower, max(1 - spectra(phi, size).min(), 0))
    assert all(constants.values[name].narrow(20) for name in ("erc", "ric"))
    for each in (result, constants):
        assert verify(json.loads(json.dumps(each.certificate())), a, normalize=normalize, time_limit=0, memory_limit=0)


def test_sweeps_in_doubles_agree_with_numpy():
    choose = np.random.default_rng(1)
    a = choose.integers(-9, 10, (20, 26)) + 1j * choose.integers(-9, 10, (20, 26))
    result, phi = sparsity(a, level=3, only="erc,ric,omp"), unit(a)
    worst = max(ratio(phi, k) for k in sets(phi, 3))
    assert float(result.erc) == pytest.approx(worst)
    assert float(result.ric) == pytest.approx(np.abs(spectra(phi, 3) - 1).max())
    assert result.omp == ("holds" if worst < 1 else "fails")
    found = result.attained["ric_upper"][3]
    x = np.array(list(found.vector.values()))
    assert np.linalg.norm(phi[:, found.support] @ x) ** 2 == pytest.approx(1 + float(result.ric_upper))
    assert len(json.loads(json.dumps(result.to_json()))["attained"]["erc"]["3"]["vector"].popitem()[1]) == 2


def test_a_null_vector_bounds_bp_below_uniqueness():
    choose = np.random.default_rng(2)
    a = choose.integers(-9, 10, (8, 16)) + 1j * choose.integers(-9, 10, (8, 16))
    result = sparsity(a, only="bp,unique")
    assert result.bounds["bp"]["upper"] < result.levels["unique"] == 4
    [step] = [
        s
        for s in result.certificate()["evidence"]
        if s["rule"] == "support" and s["evidence"][-1]["rule"] == "null-vector"
    ]
    z, vector = np.zeros(16, complex), step["evidence"][-1]
    z[vector["atoms"]] = [complex(*map(float, pair)) for pair in vector["coefficients"]]
    sizes = np.abs(z) * np.linalg.norm(a, axis=0)
    assert np.abs(a @ z).max() < 1e-9 * sizes.sum() and sizes[step["atoms"]].sum() >= sizes.sum() / 2


@pytest.mark.parametrize("seed", range(8))
def test_check_agrees_with_doubles(seed):
    a = gaussian_integers(seed)
    result, independent = check(a, [0, 1]), np.linalg.matrix_rank(a[:, :2]) == 2
    assert set(result.verdicts) == {"theorem14", "omp", "bp"}
    if independent:
        assert float(result.omp_ratio) == pytest.approx(ratio(unit(a), [0, 1]))
        assert result.bp == "holds" or result.omp == "fails"
    assert verify(result.certificate(), a, [0, 1], time_limit=0, memory_limit=0)


def test_dependent_inliers_get_only_bounds():
    result = check([[1, 0, 1, 1], [0, 1, 1j, 1j], [0, 0, 0, 1]], [0, 1, 2])  # the third inlier costs least
    assert (result.rank, result.omp_ratio.exact, result.omp) == (2, None, "undecided")
    assert holds(result.omp_ratio, (2 / 3) ** 0.5)


def test_a_hermitian_gram_matrix_gives_the_same_answers():
    a = gaussian_integers(3)
    gram = sparsity(a.conj().T @ a, gram=True)
    assert gram.levels == sparsity(a).levels
    assert np.abs(a @ coefficients(gram.breaks["spark"], a.shape[1])).max() < 1e-6
    assert verify(gram, a)
    assert not verify(gram, a.conj())
    with pytest.raises(InputError, match="Gram matrix"):
        sparsity([[1, 0.5j], [0.5j, 1]], gram=True)


def test_floats_are_answered_for_every_dictionary_near_them():
    a = np.fft.fft(np.eye(13))[[0, 1, 3, 9]]
    result = sparsity(a)
    assert result.tolerance and (result.spark, result.levels["omp"]) == (5, 1)
    assert holds(result.coherence, 3**0.5 / 4) and result.coherence.exact is None
    assert verify(result.certificate(), a, time_limit=0, memory_limit=0)


def test_a_dependence_that_rounding_hides_leaves_the_spark_open():
    a = np.hstack([np.eye(4), np.fft.fft(np.eye(4)) * np.exp(0.3j)])
    result = sparsity(a, only="spark")
    assert result.bounds["spark"]["lower"] <= 4 and "spark" in result.within_rounding


@pytest.mark.parametrize("seed", range(3))
def test_no_member_of_a_tolerance_refutes_it(seed):
    choose = np.random.default_rng(seed)
    a = choose.integers(-9, 10, (6, 8)) + 1j * choose.integers(-9, 10, (6, 8))
    constants, one = sparsity(a, level=2, tolerance="0.02"), check(a, [0, 3], tolerance="0.02")
    assert all(
        float(x.upper) - float(x.lower) < float(x.upper) / 4 for x in (constants.erc, constants.ric, one.omp_ratio)
    )
    for _ in range(20):
        phi = unit(a + 0.02 * (choose.choice([-1, 1], a.shape) + 1j * choose.choice([-1, 1], a.shape)))
        assert holds(constants.coherence, np.abs(np.triu(phi.conj().T @ phi, 1)).max())
        assert holds(constants.erc, max(ratio(phi, k) for k in sets(phi, 2)))
        assert holds(constants.ric, np.abs(spectra(phi, 2) - 1).max())
        assert holds(one.omp_ratio, ratio(phi, [0, 3]))


def test_a_tolerance_that_reaches_a_dependence_is_not_called_independent():
    a = [[1, 1], ["I", "I+1/100"]]
    assert sparsity(a, tolerance="1/10000", only="spark").spark is None
    assert "spark" in sparsity(a, tolerance="1/100", only="spark").within_rounding


def test_a_certificate_of_the_real_parts_is_about_another_dictionary():
    real = [[1, 0, 1], [0, 0, 0], [0, 1, 0], [0, 0, 1]]  # the same texts as SMALL
    assert "complex" in verify(sparsity(real), SMALL).reason
    assert "complex" in verify(sparsity(SMALL), real).reason
    assert not verify(sparsity(SMALL), [[1, 0, 1], [0, 1, -1j]])
    assert not verify(sparsity(SMALL, tolerance="0.01"), [[1, 0, 1], [0, 1, 1.5j]], tolerance="0.01")


@pytest.mark.parametrize(
    "ask",
    [
        lambda: geometry(SMALL),
        lambda: cluster(SMALL, [0, 0, 1]),
        lambda: pursue(SMALL, [1, 0]),
        lambda: check(SMALL, [0], only="prc"),
        lambda: check(SMALL, [0], require="inradius > 0"),
        lambda: check(SMALL, [0], noise="0.1"),
        lambda: sparsity(SMALL, only="nsc"),
        lambda: sparsity(SMALL, level=1, require="drc"),
    ],
)
def test_what_rests_on_a_polytope_is_refused_in_one_line(ask):
    with pytest.raises(InputError, match=r"complex.*polytope") as refusal:
        ask()
    assert "\n" not in str(refusal.value)


def test_other_refusals():
    with pytest.raises(InputError, match="must be real"):
        family([["t", "I"], [1, 1]], [0], from_=0, to=1)
    with pytest.raises(InputError, match="`rank` is only for real"):
        check(SMALL, [0, 1], rank=1)
    with pytest.raises(InputError, match="atom 1 is zero"):
        check([[1j, 0], [1, 0]], [0])
    assert sparsity([[1j, 0], [1, 0]]).spark == 1


def test_distinct_merges_atoms_that_differ_by_a_phase():
    assert sparsity([[1, "2*I", 1], ["I", -2, 0]], distinct=True).spark is None


def test_real_inliers_with_complex_outliers():
    assert check([[1], [0]], outliers=[[1], [1j]]).omp_ratio.exact == "sqrt(2)/2"


@pytest.mark.parametrize("ask", [lambda: sparsity(DFT, level=2), lambda: check(DFT, [0, 1]), lambda: check(DFT, [0])])
def test_every_page_says_that_the_atoms_are_complex(ask):
    result = ask()
    assert r"\mathbf{C}" in result.latex() and "conjugate transpose" in result.explain()
    assert "complex coefficients" in result._repr_markdown_()
    assert "*I" in repr(verify(result))
    assert result.plot().axes


def test_a_rank_that_is_owed_to_rounding_is_refused():
    atoms = [["1", "0", "0.7071", "0.1234"], ["0", "0.7071i", "0.5000i", "0.3000"], ["0", "0.7071", "0.5001", "0.9111"]]
    with pytest.raises(InputError, match="lower rank at the data's precision"):
        check(atoms, [0, 1, 2], require="rank == 3")
    assert check(atoms, [0, 1, 2], as_written=True).rank == 3
    assert check(atoms, [0, 1]).rank == 2


def test_a_tie_at_a_level_is_left_open_under_a_tolerance():
    a = [[1, 0, 0, 0, "1/2"], [0, 1, 0, 0, "I/2"], [0, 0, 1, 0, "1/2"], [0, 0, 0, 1, "1/2"]]
    asked = {"level": 2, "only": "omp", "normalize": False}
    assert sparsity(a, **asked).omp.tie
    nearby = sparsity(a, tolerance="1/100", **asked)
    assert (nearby.omp, nearby.within_rounding) == ("undecided", ["omp"])


def test_a_zero_atom_that_may_move_is_named_by_its_own_number():
    with pytest.raises(InputError, match="atom 1 is zero"):
        sparsity([[1, 0, 1j], [0, 0, 1]], tolerance="0.01")
