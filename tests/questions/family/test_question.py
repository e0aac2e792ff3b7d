"""Known answers, isolated values, limits and bad input."""

import json
import pickle

import pytest
import sympy

import certify
from certify.exact.errors import OutOfTime
from certify.kernel.family import ring
from certify.kernel.family.proof import Family
from tests.kernel.family.support import CIRCLING, EQUICORRELATED, TILT, ask, shape
from tests.support import ROOT, assert_verifies, run

PLANE = [[1, 0, 0], [0, 1, 0]]


def test_an_outlier_at_an_angle_to_a_plane():
    result = ask(TILT, [0, 1], 0, "pi/2")
    assert shape(result.theorem14) == "[0, acos(1/3)] fails; (acos(1/3), pi/2] holds"
    assert shape(result.prc) == "[0, pi/4] fails; (pi/4, pi/2] holds"
    assert {shape(result.verdicts[name]) for name in ("drc", "omp", "bp")} == {"[0, 0] fails; (0, pi/2] holds"}
    assert shape(result.bp_ratio) == "[0, 0] 1; (0, pi/2] 0"
    assert result.dual_coherence[0].expr == sympy.cos(sympy.Symbol("t")) / sympy.sqrt(2)
    assert (result.prc[0].to.expr, result.decided) == (sympy.pi / 4, True)
    assert_verifies(result)


def test_equicorrelated_atoms():
    result = ask(EQUICORRELATED, [0, 1, 2], -1, 2, gram=True, verdicts_only=True)
    assert (
        shape(result.omp) == "[-1, -1/5) undefined; [-1/5, -1/5] fails; (-1/5, 1) holds; [1, 1] fails; (1, 2] undefined"
    )
    assert repr(result.theorem14) == "holds if and only if -1/5 < t < 1/5"
    end = result.drc[2].to
    assert (end.lower[:13], end.polynomial, end.variable) == ("0.36248031726", "19*x**3 + 9*x**2 - 3*x - 1", "t")
    assert result.values == {}


def test_a_verdict_that_is_not_monotone():
    assert repr(ask(CIRCLING, [0, 1], 0, "pi/2").omp) == (
        "holds if and only if t < atan(4 - sqrt(15)) or t > atan(4 + sqrt(15))"
    )


@pytest.mark.parametrize(
    ("atoms", "inliers", "name", "expected"),
    [
        ([[1, 0, 0], [1, "t", 0], [0, 1, 1]], [0, 1], "prc", "[-1, 0) fails; [0, 0] holds; (0, 1] fails"),
        ([*PLANE, [1, "t", 0], [0, 0, 1]], [0, 1, 2], "prc", "[-1, 1] holds"),
        ([*PLANE, [0, 0, "t"]], [0, 1], "omp", "[-1, 0) holds; [0, 0] undefined; (0, 1] holds"),
        ([*PLANE, [1, 0, "t/t"]], [0, 1], "omp", "[-1, 0) holds; [0, 0] undefined; (0, 1] holds"),
        ([*PLANE, [1, 0, "2*t**2-1"]], [0, 1], "bp", "[-1, -sqrt(2)/2) holds; [-sqrt(2)/2, -sqrt(2)/2] fails"),
        (
            [*PLANE, ["t", 0, "sqrt(1/4-t**2)"]],
            [0, 1],
            "omp",
            "[-1, -1/2) undefined; [-1/2, -1/2] fails; (-1/2, 1/2) holds",
        ),
    ],
    ids=["the rank drops", "inliers coincide", "an atom vanishes", "a pole", "an irrational point", "a root"],
)
def test_isolated_values(atoms, inliers, name, expected):
    result = ask(atoms, inliers, -1, 1, only=name)
    assert shape(result.verdicts[name]).startswith(expected)
    assert_verifies(result)


@pytest.mark.parametrize(
    ("outlier", "low", "high", "expected"),
    [
        (TILT[2], "-pi", "pi", "-3*pi/4 < t < -pi/4 or pi/4 < t < 3*pi/4"),
        (TILT[2], 0.5, 1.6, "t > pi/4"),
        (TILT[2], "acos(3/4)", "pi - asin(1/3)", "pi/4 < t < 3*pi/4"),
        (["cos(t/2)", 0, "sin(t/2)"], 0, "2*pi", "pi/2 < t < 3*pi/2"),
        ([1, 0, "tan(t + pi/3)"], "-pi/3", "pi/2", "-pi/12 < t < pi/6 or pi/6 < t < 5*pi/12"),
    ],
)
def test_angles(outlier, low, high, expected):
    result = ask([*PLANE, outlier], [0, 1], low, high, only="prc")
    assert repr(result.prc) == f"holds if and only if {expected}"
    assert_verifies(result)


@pytest.mark.parametrize("low", ["0", "pi"])
def test_the_polynomial_of_an_angle(low):
    end = ask([*PLANE, ["cos(t)**2", 0, "sin(t)**5+cos(t)/3"]], [0, 1], low, f"{low}+pi/2", only="prc").prc[0].to
    value = sympy.sympify(end.variable).subs("t", sympy.Rational(end.lower))
    assert end.exact is None
    assert abs(sympy.sympify(end.polynomial).subs("x", value).evalf(40)) < 1e-24


def test_a_range_of_one_point():
    assert shape(ask(TILT, [0, 1], "pi/4", "pi/4").prc) == "[pi/4, pi/4] fails"


def test_all_supports():
    result = ask(EQUICORRELATED, None, "-1/5", 1, gram=True, level=2)
    assert repr(result.prc) == "holds if and only if t < sqrt(5)/5"
    assert (repr(result.theorem14), repr(result.bp)) == ("holds if and only if t < 1/3", "holds if and only if t < 1")
    assert_verifies(result)


def test_all_supports_where_only_basis_pursuit_succeeds():
    atoms = [*sympy.eye(6).tolist(), [1] * 6, [1, -1, 1, -1, "t", 1]]
    result = ask(atoms, None, 0, 1, level=2, only="omp,bp")
    assert (repr(result.omp), repr(result.bp)) == (
        "holds for no t in the range",
        "holds if and only if t < (35 - 12*sqrt(6))/19",
    )
    atoms[-1][4] = result.bp[0].to.exact
    assert certify.sparsity(atoms, rows=True, level=2, jobs=1).satisfies("tie(bp)")
    assert_verifies(result)


def test_lengths_count_without_normalising():
    result = ask([*PLANE, ["t", 0, 1]], [0, 1], 0, 2, normalize=False)
    assert (repr(result.omp), "theorem14" in result.verdicts) == ("holds if and only if t < 1", False)


def test_pieces_in_python():
    result = pickle.loads(pickle.dumps(ask(TILT, [0, 1], 0, "pi/2")))
    assert [result.prc.at(t) for t in (0.78, "pi/4", sympy.pi / 3)] == ["fails", "fails", "holds"]
    assert (bool(result.omp), bool(ask(TILT, [0, 1], 1, 2).omp)) == (False, True)
    with pytest.raises(certify.InputError, match="outside the range"):
        result.prc.at(2)


def test_past_the_limit_of_degree_the_gap_is_narrow(monkeypatch):
    atoms = [[1, 0, 0], ["t", 1, 0], [2, "-1-t", "9*t"]]
    threshold = float(ask(atoms, [0, 1], 0, 1, only="omp").omp[0].to)
    monkeypatch.setattr(ring, "MOST_DEGREE", 5)
    result = ask(atoms, [0, 1], 0, 1, only="omp")
    before, gap, after = result.omp
    assert [piece.verdict for piece in (before, gap, after)] == ["fails", "undecided", "holds"]
    assert threshold - 1e-11 < float(gap.from_) <= threshold <= float(gap.to) < threshold + 1e-11
    assert not result.decided and "if and only if" not in repr(result)
    assert "No verdict is stated on omp" in result.latex()
    monkeypatch.undo()
    assert_verifies(result)


def test_slow_exact_work_is_put_off_and_then_done(monkeypatch):
    atoms = [[1, 0, 0], ["t", 1, 0], [2, "-1-t", "9*t"]]
    expected = shape(ask(atoms, [0, 1], 0, 1, only="omp").omp)
    monkeypatch.setattr("certify.search.family.hurry.SHARE", 1e99)
    monkeypatch.setattr("certify.search.family.hurry.DEAR", 0)
    assert shape(ask(atoms, [0, 1], 0, 1, only="omp").omp) == expected


def test_at_the_time_limit_what_is_proved_is_kept(monkeypatch):
    accept = Family.accept

    def slow(family, step):
        if len(family.evidence) == 3:
            raise OutOfTime
        accept(family, step)

    monkeypatch.setattr(Family, "accept", slow)
    result = ask(TILT, [0, 1], 0, "pi/2")
    monkeypatch.undo()
    assert [piece.verdict for piece in result.prc] == ["undecided", "fails", "holds", "undecided"]
    assert not result.decided and "time limit" in repr(result)
    assert_verifies(result)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1,0,ρ\n0,1,0\n0,0,1\n", "rho"),
        ("a;b;c\n1;0;theta\n0;1;0\n0;0;1\n", "theta"),
        ("1 0 t\n0 1 0\n0 0 1\n", "t"),
        ("[[1, 0, s], [0, 1, 0], [0, 0, 1]]", "s"),
        ("t,0,t^2\n0,1,0\n0,0,t\n", "t"),
        ("t,t-t,t*t\n0,1,0\n0,0,t\n", "t"),
    ],
)
def test_files_as_people_write_them(text, name, tmp_path):
    (path := tmp_path / "atoms.txt").write_text(text, "utf-8")
    assert repr(certify.family(path, [0, 1], from_="1/2", to=2).prc) == f"holds if and only if {name} < 1"


def test_a_sympy_matrix():
    angle = sympy.Symbol("angle", real=True)
    matrix = sympy.Matrix([[1, 0, sympy.cos(angle)], [0, 1, 0], [0, 0, sympy.sin(angle)]])
    assert repr(certify.family(matrix, [0, 1], from_=0, to=sympy.pi / 2).prc) == "holds if and only if angle > pi/4"


def test_decimals_are_taken_as_written_and_that_is_said():
    result = ask([*PLANE, ["t", 0, 0.7071067812]], [0, 1], 0, 1)
    assert result.prc[0].to.exact == "1767766953/2500000000"
    assert "exactly as written" in repr(result)


@pytest.mark.parametrize(
    ("entry", "options", "message"),
    [
        ("t*cos(t)", {}, "in one way only"),
        ("exp(t)", {}, "does not apply to t"),
        ("cos(t**2)", {}, "angle"),
        ("cos(2t)", {}, "Write each product with"),
        ("2theta", {}, "Write each product with"),
        ("2**t", {}, "exponent"),
        ("t**1000", {}, "at most 256"),
        ("t+s", {}, "has the symbol"),
        ("s", {"parameter": "t"}, "the parameter is t"),
        ("t", {"parameter": "pi"}, "cannot name the parameter"),
        ("2", {}, "No entry"),
        ("0.5±0.1", {}, "no tolerance"),
        ("t+-0.1", {}, "no tolerance"),
        ("rho +- 0.1", {}, "no tolerance"),
        ("t", {"from_": 2}, "Exchange them"),
        ("t", {"to": "pi"}, "`to`: cannot read"),
        ("cos(t)", {"to": "1e9"}, "past the limit"),
        ("t", {"to": None}, "Give the range"),
        ("t", {"level": 1}, "either the inliers"),
        ("t", {"level": 3, "inliers": None}, "from 1 to 2"),
        ("t", {"only": "spark"}, "not asked here"),
        ("t", {"require": "babel"}, "not a verdict here"),
    ],
)
def test_bad_input(entry, options, message):
    given = {"inliers": [0, 1], "from_": 0, "to": 1, "rows": True} | options
    with pytest.raises(certify.InputError, match=message):
        certify.family([*PLANE, [1, 0, entry]], **given)


def test_a_gram_matrix_that_is_not_symmetric_is_refused():
    with pytest.raises(certify.InputError, match="symmetric"):
        ask([[1, "t"], ["-t", 1]], [0], 0, 1, gram=True)


@pytest.mark.parametrize("entry", ["t", "cos(theta)", sympy.Symbol("rho") + 1])
def test_another_command_points_here(entry):
    with pytest.raises(certify.InputError, match="certify family"):
        certify.check([[1, 0, entry], [0, 1, 2]], [0])


def test_the_command_line():
    words = [
        "family",
        ROOT / "examples" / "tilt.csv",
        "--inliers",
        "0,1",
        "--parameter",
        "t",
        "--from",
        "0",
        "--to",
        "pi/2",
    ]
    done = run(*words, "--require", "omp", "--digits", "3", "--json")
    found = json.loads(done.stdout)
    quarter = {"lower": "0.785", "upper": "0.786", "exact": "pi/4"}
    assert (done.returncode, found["parameter"], found["counterexample"]["exact"]) == (1, "t", "0")
    assert found["verdicts"]["prc"][1] == {
        "from": quarter,
        "to": {"lower": "1.57", "upper": "1.58", "exact": "pi/2"},
        "includes": [False, True],
        "verdict": "holds",
    }
    assert run(*words, "--tolerance", "0.1").returncode == 2


def test_a_threshold_where_a_length_is_the_root_of_a_square():
    atoms = [[int(i == j) for i in range(5)] for j in range(4)] + [["cos(t)", 0, 0, 0, "sin(t)"]]
    assert shape(ask(atoms, [0, 1, 2, 3], 0, "pi").prc) == "[0, pi/3] fails; (pi/3, 2*pi/3) holds; [2*pi/3, pi] fails"


def in_latex(entry):
    return rf"\begin{{pmatrix}} 1 & 0 & {entry} \\ 0 & 1 & 0 \\ 0 & 0 & 1 \end{{pmatrix}}"


@pytest.mark.parametrize(
    ("latex", "entry"),
    [
        (r"\cos\theta", "cos(theta)"),
        (r"2\sin 2t", "2*sin(2*t)"),
        (r"\cos\theta\sin\theta + 1", "cos(theta)*sin(theta) + 1"),
        (r"\sqrt{1-\rho^2}", "sqrt(1-rho^2)"),
        (r"\frac{3}{2}\rho", "3*rho/2"),
        (r"\sqrt{2}\varphi", "sqrt(2)*phi"),
        (r"\rho\sqrt{2}", "sqrt(2)*rho"),
    ],
)
def test_a_family_may_be_pasted_from_latex(latex, entry):
    pasted, typed = (
        certify.family(atoms, [0, 1], from_=0, to=1, only="prc")
        for atoms in (in_latex(latex), [[1, 0, entry], [0, 1, 0], [0, 0, 1]])
    )
    assert shape(pasted.prc) == shape(typed.prc)


@pytest.mark.parametrize("latex", [r"\cosh t", r"\cos\theta/2", r"1/2\rho", r"1/\sqrt2\rho", r"\cos t^2", r"\rho\rho"])
def test_latex_that_has_two_meanings_or_none_is_refused(latex):
    with pytest.raises(certify.InputError, match="row 1, entry 3"):
        certify.family(in_latex(latex), [0, 1], from_=0, to=1)


def test_two_forms_of_a_greek_letter_are_two_symbols():
    with pytest.raises(certify.InputError, match="varphi"):
        certify.family(r"\begin{pmatrix}1&0&\phi\\0&1&\varphi\\0&0&1\end{pmatrix}", [0, 1], from_=0, to=2)
