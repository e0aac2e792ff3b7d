"""Complex entries, in every form that is read."""

import io
import random

import mpmath
import numpy as np
import pytest
import scipy.io
import scipy.sparse
import sympy

from certify import InputError, catalog
from certify.read import Layout, load
from certify.read.factors import approximate

A = np.array([[1, 0.5 - 0.25j, -2j], [1j, -1, 3 + 1j]])
W = np.exp(2j * np.pi / 7)


def matrix(source):
    assert source.is_complex
    parts = np.array([[approximate(text) for text in atom] for atom in source.atoms])
    return (parts[:, ::2] + 1j * parts[:, 1::2]).T


@pytest.fixture
def text(tmp_path):
    def loaded(content, **options):
        (path := tmp_path / "atoms.txt").write_text(content, "utf-8")
        return load(path, Layout(**options))

    return loaded


def saved(**options):
    np.savetxt(file := io.StringIO(), A, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "1,0.5-0.25i,-2i\ni,-1,3+i",
        "1 0.5-0.25j -2j\n1j -1 3+1j",
        "a,b,c\n1,1/2 - I/4,-2*I\nI,-1,3 + I",
        "1;0,5-0,25i;-2i\ni;-1;3+i",
        str(A),
        repr(A),
        str(A.tolist()),
        saved(),
        saved(delimiter=",", fmt="%.2f"),
        "A =\n\n   1.0000 + 0.0000i   0.5000 - 0.2500i  -0.0000 - 2.0000i\n"
        "   0.0000 + 1.0000i  -1.0000 + 0.0000i   3.0000 + 1.0000i",
        "A = [1 0.5-0.25i -2i; 1i -1 3 + 1i];",
        "2×3 Matrix{ComplexF64}:\n 1.0+0.0im   0.5-0.25im  -0.0-2.0im\n 0.0+1.0im  -1.0+0.0im    3.0+1.0im",
        "     [,1]       [,2] [,3]\n[1,] 1+0i  0.5-0.25i 0-2i\n[2,] 0+1i -1.0+0.00i 3+1i",
        "{{1, 1/2 - I/4, -2 I}, {I, -1, 3 + I}}",
        "{{1, 0.5 - 0.25 I, 2 E^(-(I Pi)/2)}, {Exp[I Pi/2], -1, 3 + I}}",
        "Matrix([[1, 1/2 - I/4, -2*I], [I, -1, 3 + I]])",
        "[ [ 1, 1/2-1/4*E(4), -2*E(4) ], [ E(4), -1, 3+E(4) ] ]",
        r"\begin{pmatrix} 1 & \frac{1}{2}-\frac{i}{4} & -2i \\ i & -1 & 3+i \end{pmatrix}",
        "%%MatrixMarket matrix array complex general\n2 3\n1 0\n0 1\n0.5 -0.25\n-1 0\n0 -2\n3 1",
        "# name: A\n# type: complex matrix\n# rows: 2\n# columns: 3\n (1,0) (0.5,-0.25) (0,-2)\n (0,1) (-1,0) (3,1)",
    ],
)
def test_texts(content, text):
    assert matrix(text(content)) == pytest.approx(A)


@pytest.mark.parametrize(
    "given",
    [A, A.astype(np.complex64), A.tolist(), sympy.Matrix(A), mpmath.matrix(A.tolist()), scipy.sparse.csc_array(A)],
)
def test_objects(given):
    source = load(given)
    assert (matrix(source) == A).all() and not source.tolerances


@pytest.mark.parametrize("kind", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.mat"])
def test_binary_files_keep_their_precision(name, kind, tmp_path):
    a, path = (A * W).astype(kind), tmp_path / name
    {"npy": np.save, "npz": np.savez, "mat": lambda p, x: scipy.io.savemat(p, {"A": x})}[name[-3:]](path, a)
    source = load(path)
    assert (matrix(source) == a).all()
    assert source.exactness == ("float32" if kind is np.complex64 else "doubles")


def test_rows_and_selections():
    assert (matrix(load(A.T, Layout(rows=True))) == A).all()
    assert (matrix(load(A, Layout(columns="1-2"))) == A[:, 1:]).all()
    assert not load(A, Layout(columns="0", keep_rows="0")).is_complex


def test_a_flat_list_with_an_imaginary_half(text):
    content = "\n".join(map(str, [*A.T.real.flat, *A.T.imag.flat]))
    assert (matrix(text(content, shape="2x3")) == A).all()
    assert (matrix(load(A.T.ravel(), Layout(shape="2x3"))) == A).all()


def test_a_flat_list_of_complex_unit_atoms_suggests_its_shape(text):
    a = np.fft.fft(np.eye(7))[:, [1, 2, 4]] / 3**0.5 * np.array([0.6, 1, 1.28]) * np.exp(0.4j)
    with pytest.raises(InputError, match="--shape 3x7"):
        text("\n".join(f"{x:.9f}" for x in [*a.real.flat, *a.imag.flat]))


def test_a_hermitian_market_file_mirrors_the_conjugate(text):
    source = text("%%MatrixMarket matrix coordinate complex hermitian\n2 2 3\n1 1 2 0\n2 1 1 -1\n2 2 2 0")
    assert (matrix(source) == np.array([[2, 1 + 1j], [1 - 1j, 2]])).all()


def test_decimals_and_stated_errors_give_tolerances(text):
    assert text("0.7071+0.7071i,1\n0.1234,-i").tolerances == ("0.00005", "0.00005")
    assert text("1+2i±0.01,1\n1,-i").tolerances[0] == "0.01"


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("exp(2*pi*I*3/7)", W**3),
        ("exp(-2*I*pi/7)/sqrt(3)", 3**-0.5 / W),
        ("e^(2i*pi/7)", W),
        ("(-1)**(2/7)", W),
        ("-(-1)^(5/7)", 1 / W),
        ("exp(2*pi*j/7)**-9", W**-9),
        ("1/(1+2*I)", 1 / (1 + 2j)),
        ("1/(1+exp(2*pi*I/7))", 1 / (1 + W)),
        ("cos(2*pi/7) + I*sin(2*pi/7)", W),
        ("E(7)^2-E(7)", W * W - W),
        ("-sqrt(2)**3*I", -(2**1.5) * 1j),
        ("1.5e-3-2e+2j", 0.0015 - 200j),
    ],
)
def test_exact_entries(entry, value):
    assert matrix(load([[entry, 1]]))[0, 0] == pytest.approx(value)


def test_sympys_expressions_keep_their_values():
    choose = random.Random(0)
    leaves = [sympy.I, sympy.sqrt(2), sympy.Rational(-3, 2), sympy.root(-1, 3), sympy.exp(sympy.I * sympy.pi / 4)]

    def drawn(depth):
        if depth == 0:
            return choose.choice(leaves)
        x, y = drawn(depth - 1), drawn(choose.randrange(depth))
        return choose.choice([x + y, x - y, x * y, x**2, x / (y + 7)])

    for _ in range(40):
        x = drawn(3)
        assert matrix(load([[x, sympy.I]]))[0, 0] == pytest.approx(complex(x), abs=1e-9), x


def test_a_saved_catalogue_entry_is_read_back(tmp_path):
    catalog("fourier", 7, 1, 2, 4, output=tmp_path / "f.csv")
    assert matrix(load(tmp_path / "f.csv")) == pytest.approx(np.fft.fft(np.eye(7))[[1, 2, 4]])


def test_a_header_of_index_letters_stays_a_header(text):
    source = text("i,j\n1,0\n0,1")
    assert (source.names, source.is_complex) == (("i", "j"), False)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1,1/2i\n0,1", {}, "two ways"),
        ("1,1/-2i\n0,1", {}, "two ways"),
        ("1,2j**2\n0,1", {}, "two ways"),
        ("1 +2i 3 -4i\n1 +i 3 -i", {}, "one complex number or two"),
        ("1 +2*I 3 -4*I\n1 +2*I 3 -1*I", {}, "one complex number or two"),
        ("1,exp(I)\n0,1", {}, "rational multiple of pi"),
        ("1,exp(I*pi+1)\n0,1", {}, "rational multiple of pi"),
        ("1,sqrt(I)\n0,1", {}, "argument of sqrt is complex"),
        ("1,(1+I)**(1/2)\n0,1", {}, "fractional power"),
        ("1,I/(I-I)\n0,1", {}, "divides by zero"),
        ("1,(sqrt(2)+I)**99999\n0,1", {}, "too long"),
        ("1,(2+I)**(10**90)\n0,1", {}, "too long"),
        ("1,2,i\n0,1,j", {}, "may be names"),
        ("I,I\n1,-1", {}, "--no-header"),
        ("I,1\nI,-1", {}, "--no-index"),
        ("1.0 +2.0j 3.0 -1.0j\n1.0 -2.0j 0.0 +1.0j", {}, "one complex number or two"),
        ("1\n0\n0\n1\n0.6\n0.8\n0.8\n-0.6", {"shape": "2x2"}, "--shape 2x4"),
    ],
)
def test_refusals_name_their_cause(content, options, message, text):
    with pytest.raises(InputError, match=message):
        text(content, **options)


def test_the_advice_settles_each_doubt(text):
    assert (matrix(text("I,I\n1,-1", header=False)) == np.array([[1j, 1j], [1, -1]])).all()
    assert (matrix(text("I,1\nI,-1", index=False)) == np.array([[1j, 1], [1j, -1]])).all()
    assert (matrix(text("a,b\nI,I\n1,-1")) == np.array([[1j, 1j], [1, -1]])).all()
    assert matrix(text("1 +2j\n1 -2j", delimiter="blank")).shape == (2, 2)


@pytest.mark.parametrize(
    "entry", ["0.5000-i*0.8660", "0.5000 - I*0.8660", "0.5000 + -0.8660i", "-0.8660j+0.5000", "-0.8660*I + 0.5000"]
)
def test_rounded_parts_keep_their_tolerance_in_any_order(entry, text):
    source, usual = text(f"1,0,{entry}\n0,1,1"), text("1,0,0.5000-0.8660i\n0,1,1")
    assert (matrix(source) == matrix(usual)).all()
    assert source.tolerances == usual.tolerances == ("0.00005",) * 3
