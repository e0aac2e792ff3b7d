"""Vectors are on the user's atoms, and a failure signal that is pasted into `pursue` fails there too."""

import re

import numpy as np
import pytest
import sympy

import certify

PAIRS = [(1, 1), (1, 2), (2, 3), (1, 4), (2, 5), (1, 6), (4, 5), (2, 7), (5, 6), (3, 8)]
BY_HAND = np.array([[f"{x}/sqrt({a * a + b * b})" for x in (a, b)] for a, b in PAIRS]).T.tolist()
CORNER = np.array([[1, 0, 0.5**0.5], [0, 1, 0.5**0.5]])
INTEGERS = np.array([[1, 0, 0, 1, 1, 2], [0, 1, 0, 1, -1, 1], [0, 0, 1, 0, 1, 2]])
TURNED = np.linalg.qr(np.random.default_rng(0).standard_normal((3, 3)))[0] @ INTEGERS
UNITS = TURNED / np.linalg.norm(TURNED, axis=0)
RECOGNISED = {
    "corner": CORNER,
    "unit": UNITS,
    "simple lengths": TURNED,
    "one arbitrary length": UNITS * np.e,
    "arbitrary lengths": UNITS * np.random.default_rng(1).uniform(0.5, 2, 6),
}
CASES = {name: (atoms, {"recognize": True}) for name, atoms in RECOGNISED.items()} | {
    "divided": (BY_HAND, {}),
    "divided and merged": ([[row[0], *row] for row in BY_HAND], {"distinct": True}),
}
each = pytest.mark.parametrize(("atoms", "options"), CASES.values(), ids=CASES)


def floats(atoms, options):
    matrix = np.array(sympy.Matrix(atoms).evalf(), float)
    return matrix[:, 1:] if "distinct" in options else matrix


def combined(matrix, coefficients):
    return sum(float(sympy.sympify(text)) * matrix[:, int(j)] for j, text in coefficients.items())


def test_a_null_vector_is_of_the_files_atoms():
    assert "-a0 - a1 + sqrt(2)*a2 = 0" in repr(certify.sparsity(CORNER, recognize=True, only="spark", jobs=1))


@each
def test_the_witnesses_of_sparsity_are_on_the_users_atoms_and_fail_when_pasted(atoms, options):
    breaks = certify.sparsity(atoms, only="spark,omp,bp", jobs=1, **options).to_json()["breaks"]
    assert np.allclose(combined(floats(atoms, options), breaks["spark"]["coefficients"]), 0)
    for name in ("omp", "bp"):
        found = breaks[name]
        for signal in (found["sum"], " + ".join(f"({c})*a{j}" for j, c in found["coefficients"].items())):
            assert certify.pursue(atoms, signal, found["support"], **options).verdicts[name] == "fails"


@each
def test_the_signals_that_check_prints_fail_when_pasted(atoms, options):
    report = repr(certify.check(atoms, [0, 1], **options))
    for name in ("omp", "bp"):
        phrase = re.search(rf"\n{name.upper()} .*?signal\s[\s|v]*([^.:]+)", report, re.S)[1]
        for signal in {phrase, *phrase.split(" = ")}:
            result = certify.pursue(atoms, signal, [0, 1], **options)
            assert result.verdicts[name] == "fails"
            assert certify.verify(result, atoms, inliers=[0, 1], signal=signal, **options).valid


@each
def test_a_minimiser_as_written_gives_the_signal(atoms, options):
    matrix = floats(atoms, options)
    result = certify.pursue(atoms, "unit(a0) - 2*unit(a2)", **options)
    units = matrix / np.linalg.norm(matrix, axis=0)
    written = result.minimiser.as_written
    for numbers in (written.floats, np.array(written.expr.evalf(), float).ravel()):
        assert np.allclose(matrix @ numbers, units[:, 0] - 2 * units[:, 2])


@pytest.mark.parametrize("atoms", RECOGNISED.values(), ids=RECOGNISED)
def test_a_dual_point_of_recognised_atoms_is_a_vertex_for_the_users(atoms):
    for point in certify.geometry(atoms, [0, 2], recognize=True).points():
        products = combined(atoms, dict(enumerate(point.coordinates))) @ (atoms / np.linalg.norm(atoms, axis=0))
        assert np.allclose(products[[0, 2]], point.u)


def test_a_sum_means_the_atoms_before_they_were_divided():
    result = certify.pursue(BY_HAND, "a0")
    assert result.l1_norm.exact == "1"
    assert certify.verify(result, BY_HAND, signal="1/sqrt(2), 1/sqrt(2)").valid
    assert not certify.verify(certify.pursue(BY_HAND, "1, 1"), BY_HAND, signal="a0").valid
    with pytest.raises(certify.InputError, match="sides of '=' differ"):
        certify.pursue(BY_HAND, "(1, 1) = a0")


def test_a_sum_that_depends_on_rounded_lengths_is_refused():
    with pytest.raises(certify.InputError, match=r"unit\(a0\)"):
        certify.pursue(RECOGNISED["arbitrary lengths"], "a0 + a1", recognize=True)
