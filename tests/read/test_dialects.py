"""One matrix, as many programs print it and as people paste it: each form is read rightly, or refused for its cause."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
import sympy

from certify.exact.errors import InputError
from certify.read import Layout, load

PLAIN = sympy.Matrix([[1, 0, 2, 1], [0, 1, 2, -1]])
HALVES = sympy.Matrix([[2, 0, 1, 1], [0, 2, 1, -1]]) / 2
ROOTS = sympy.Matrix([[1, 0, "sqrt(2)/2", "sqrt(2)/2"], [0, 1, "sqrt(2)/2", "-sqrt(2)/2"]])
MIXED = sympy.Matrix([["(1+sqrt(5))/2", "2*sqrt(3)", "cos(pi/7)"], ["-cos(2*pi/7)", "1-sqrt(2)", "2**(1/3)"]])
FRAME = pd.DataFrame(np.array(PLAIN, dtype=int))

FORMS = [
    (
        PLAIN,
        {
            "matlab": "A = [1 0 2 1; 0 1 2 -1];",
            "matlab without brackets": "1 0 2 1; 0 1 2 -1",
            "matlab without brackets, with commas": "1,0,2,1;0,1,2,-1",
            "matlab with commas and blanks": "[1 0, 2 1; 0, 1, 2 -1]",
            "matlab with sums": "[1, 0, 1 + 1, 3 - 2; 0, 2 / 2, 2 * 1, - 1]",
            "latex's rows alone": "1 & 0 & 2 & 1 \\\\\n0 & 1 & 2 & -1",
            "latex in braces": r"\begin{array}{llll}{1}&{0}&{2}&{1}\\{0}&{1}&{2}&{-1}\end{array}",
            "latex with its space": r"\begin{pmatrix}1&0&2&1\\0&1&2&-1\end{pmatrix} \in \mathbb{R}^{2 \times 4}.",
            "pandas with a named index": FRAME.rename_axis("k").to_string(),
            "polars": "shape: (2, 4)\n┌───┬───┐\n│ a ┆ b ┆ c ┆ d │\n│ --- ┆ --- ┆ --- ┆ --- │\n╞═══╪═══╡\n"
            "│ 1 ┆ 0 ┆ 2 ┆ 1 │\n│ 0 ┆ 1 ┆ 2 ┆ -1 │\n└───┴───┘",
            "matlab continued": "A = [1 0 ...\n  2 1; ...\n  0 1 2 -1];",
            "matlab with comments": "% atoms\nA = [ % two rows\n1, 0, 2, 1; %first\n0, 1, 2, -1 % second\n];",
            "matlab at its prompt": ">> A = [1 0 2 1; 0 1 2 -1]\n\nA =\n\n  1  0  2  1\n  0  1  2  -1\n\n>> ",
            "matlab wrapped": "A =\n\n  Columns 1 through 3\n\n  1  0  2\n  0  1  2\n\n  Column 4\n\n  1\n  -1\n",
            "matlab's factor": "A =\n\n   1.0e+03 *\n\n  0.0010  0  0.0020  0.0010\n  0  0.0010  0.0020  -0.0010\n",
            "matlab's factor, wrapped": "ans =\n 1.0e-02 *\n Columns 1 through 2\n 100 0\n 0 100\n"
            " Columns 3 through 4\n 200 100\n 200 -100\n",
            "matlab's live editor": "A = 2×4\n  1  0  2  1\n  0  1  2  -1\n",
            "matlab's single": "A =\n\n  2×4 single matrix\n\n  1  0  2  1\n  0  1  2  -1\n",
            "octave wrapped": "A =\n\n Columns 1 and 2:\n\n  1  0\n  0  1\n\n Columns 3 and 4:\n\n  2  1\n  2  -1\n",
            "octave's factor": "A =\n\nCommon scale factor is 10\n\n 0.1 0 0.2 0.1\n 0 0.1 0.2 -0.1\n",
            "a sign in front": "-[-1 0 -2 -1; 0 -1 -2 1]",
            "a factor behind": "[2 0 4 2; 0 2 4 -2] ./ 2;",
            "julia's display": "julia> A\n2×4 Matrix{Int64}:\n 1  0  2   1\n 0  1  2  -1\n",
            "julia's adjoint": "2×4 adjoint(::Matrix{Int64}) with eltype Int64:\n 1  0  2   1\n 0  1  2  -1\n",
            "julia's sparse": "2×4 SparseMatrixCSC{Int64, Int64} with 6 stored entries:\n 1  ⋅  2   1\n ⋅  1  2  -1\n",
            "julia's typed": "Float32[1.0f0 0.0 2.0 1.0; 0.0 1.0 2.0 -1.0]",
            "julia's vectors": "2-element Vector{Vector{Int64}}:\n [1, 0, 2, 1]\n [0, 1, 2, -1]\n",
            "r": "> A\n     [,1] [,2] [,3] [,4]\n[1,]    1    0    2    1\n[2,]    0    1    2   -1\n",
            "r wrapped": "     [,1] [,2] [,3]\n[1,]  1  0  2\n[2,]  0  1  2\n     [,4]\n[1,]  1\n[2,]  -1\n",
            "r with column names": "     a b c  d\n[1,] 1 0 2  1\n[2,] 0 1 2 -1\n",
            "r with row names": "  [,1] [,2] [,3] [,4]\nx  1  0  2  1\ny  0  1  2  -1\n",
            "r with names, wrapped": "  a b\nx 1 0\ny 0 1\n  c  d\nx 2  1\ny 2 -1\n",
            "gap": "gap> M := [ [ 1, 0, 2, 1 ], \n  [ 0, 1, 2, -1 ] ];;",
            "gap's display": "gap> Display(M);\n[ [   1,   0,   2,   1 ],\n  [   0,   1,   2,  -1 ] ]\n",
            "mathematica's output": "Out[3]= {{1, 0, 2, 1}, {0, 1, 2, -1}}",
            "mathematica's forms": "m = {{1.`, 0, 2.`16., 1}, {0, 1, 0.2*^1, -1}} // MatrixForm",
            "mathematica's MatrixForm": "MatrixForm[{{1, 0, 2, 1}, {0, 1, 2, -1}}]",
            "c": "double A[2][4] = {{1, 0, 2, 1},\n {0, 1, 2, -1}};",
            "numpy's str": str(np.array(PLAIN, dtype=float)),
            "numpy's repr": repr(np.array(PLAIN, dtype=np.float32)),
            "numpy wrapped": np.array2string(np.array(PLAIN, dtype=float), max_line_width=12),
            "numpy's scalars": str([list(row) for row in np.array(PLAIN, dtype=float)]),
            "numpy's source": "import numpy as np\n\nA = np.array([\n  [1, 0, 2, 1],  # x\n  [0, 1, 2, -1],\n])\n",
            "python's prompt": ">>> A = np.array([[1, 0, 2, 1],\n...   [0, 1, 2, -1]])",
            "ipython": "In [2]: A\nOut[2]: \narray([[ 1,  0,  2,  1],\n       [ 0,  1,  2, -1]])",
            "under a title": "Dictionary 3:\n[[1 0 2 1]\n [0 1 2 -1]]",
            "pytorch": "tensor([[1., 0., 2., 1.],\n  [ 0.,  1.,  2., -1.]], device='cuda:0', grad_fn=<MmBackward0>)",
            "tensorflow": "tf.Tensor(\n[[ 1.  0.  2.  1.]\n [ 0.  1.  2. -1.]], shape=(2, 4), dtype=float32)",
            "pandas": FRAME.to_string(),
            "pandas wrapped": FRAME.to_string(line_width=10),
            "pandas with names, wrapped": FRAME.add_prefix("atom").to_string(line_width=20),
            "pandas with its size": FRAME.to_string(show_dimensions=True),
            "pandas' markdown": "|    |  0 |  1 |  2 |  3 |\n|---:|---:|---:|---:|---:|\n| 0 | 1 | 0 | 2 | 1 |\n"
            "| 1 | 0 | 1 | 2 | -1 |",
            "sympy's pretty": sympy.pretty(PLAIN, use_unicode=True),
            "sympy's ascii": sympy.pretty(PLAIN, use_unicode=False),
            "sympy's flat": "Matrix(2, 4, [1, 0, 2, 1, 0, 1, 2, -1])",
            "sympy's srepr": sympy.srepr(PLAIN),
            "sage": "sage: A\n[ 1  0  2  1]\n[ 0  1  2 -1]\n",
            "sage's blocks": "[ 1  0| 2  1]\n[-----+-----]\n[ 0  1| 2 -1]\n",
            "sage's source": "A = matrix(QQ, [[1, 0, 2, 1], [0, 1, 2, -1]])",
            "magma's source": "A := Matrix(RationalField(), 2, 4, [1,0,2,1,\n 0,1,2,-1]);",
            "maple's source": "A := Matrix(2, 4, [[1,0,2,1],[0,1,2,-1]], datatype = anything, shape = []):",
            "maple's display": "     [1  0  2   1]\nA := [           ]\n     [0  1  2  -1]\n",
            "maxima": "A: matrix([1,0,2,1],[0,1,2,-1])$",
            "pari": "%1 = \n[1 0 2  1]\n\n[0 1 2 -1]\n",
            "macaulay2": "matrix{{1,0,2,1},{0,1,2,-1}}",
            "latex": "\\begin{bmatrix}\n1 & 0 & 2 & 1 \\\\\n0 & 1 & 2 & -1\n\\end{bmatrix}",
            "latex in an equation": "\\begin{equation}\\label{eq:a}\n\\mathbf{\\Phi} = \\left(\\begin{array}{rr|rr}\n"
            "1 & 0 & 2 & \\phantom{-}1 \\\\[2pt] % first\n0 & 1 &\n 2 & -1 \\\\\n\\end{array}\\right).\n"
            "\\end{equation}",
            "latex's table": "\\begin{tabular}{lrrrr}\n\\toprule\n & a & b & c & d \\\\\n\\midrule\n"
            "x & 1 & 0 & 2 & 1 \\\\\ny & 0 & 1 & 2 & $-1$ \\\\\n\\bottomrule\n\\end{tabular}",
            "markdown without outer bars": "a | b | c | d\n--- | :-: | --- | ---\n1 | 0 | 2 | 1\n0 | 1 | 2 | -1\n",
            "markdown in bold": "| a | b | c | d |\n|-|-|-|-|\n| **1** | 0 | 2 | 1 |\n| 0 | `1` | 2 | $-1$ |\n",
            "a grid": "+---+---+---+----+\n| 1 | 0 | 2 | 1  |\n"
            "+---+---+---+----+\n| 0 | 1 | 2 | -1 |\n+---+---+---+----+",
            "tabulate": "  a    b    c    d\n---  ---  ---  ---\n  1    0    2    1\n  0    1    2   -1",
        },
    ),
    (
        HALVES,
        {
            "julia": "Rational{Int64}[1 0 1//2 1//2; 0 1 1//2 -1//2]",
            "julia formatted": "A = [\n  1 0 1 // 2 1 // 2\n  0 1 1 // 2 -1 // 2\n]",
            "julia's display": "2×4 Matrix{Rational{Int64}}:\n 1//1  0//1  1//2   1//2\n 0//1  1//1  1//2  -1//2",
            "fractions": "[[1, 0, Fraction(1, 2), Rational(1, 2)], [0, 1, S(1)/2, Fraction(-1, 2)]]",
            "sympy's pretty": sympy.pretty(HALVES, use_unicode=True),
            "sympy's latex": sympy.latex(HALVES),
            "latex's short forms": r"$\begin{pmatrix}1&0&\frac12&\tfrac{1}2\\0&1&0{,}5&-5\times10^{-1}\end{pmatrix}$",
            "latex's factor": "\\[ A = \\frac{1}{2}\n\\begin{bmatrix} 2&0&1&1 \\\\ 0&2&1&-1 \\end{bmatrix} \\]",
            "a decimal factor": "0.5 .* [2 0 1 1; 0 2 1 -1]",
            "two factors": "3*np.array([[2, 0, 1, 1], [0, 2, 1, -1]]) / 6",
        },
    ),
    (
        ROOTS,
        {
            "a factor": "A = 1/sqrt(2)*[sqrt(2) 0 1 1; 0 sqrt(2) 1 -1];",
            "radical signs": "1 0 1/√2 √2/2\n0 1 √(1/2) -1/√2\n",
            "radical signs and commas": "1,0,cos(π/4),√2/2\n0,1,2√2/4,−1/√2\n",
            "a radical factor": "1/√2 · [√2 0 1 1; 0 √2 1 -1]",
            "mathematica": "{{1, 0, 1/Sqrt[2], 1/Sqrt[2]}, {0, 1, 1/Sqrt[2], -(1/Sqrt[2])}}",
            "mathematica's factor": "1/Sqrt[2] {{Sqrt[2], 0, 1, 1}, {0, Sqrt[2], 1, -1}}",
            "mathematica's csv": '1,0,"1/Sqrt[2]","1/Sqrt[2]"\n0,1,"1/Sqrt[2]","-(1/Sqrt[2])"\n',
            "gap": "[ [ 1, 0, 1/Sqrt(2), 1/ER(2) ], [ 0, 1, Sqrt(2)/2, -Sqrt(2)/2 ] ]",
            "numpy": "np.array([[np.sqrt(2), 0, 1, 1], [0, math.sqrt(2), 1, -1]]) / np.sqrt(2)",
            "sympy's str": str(ROOTS),
            "sympy's repr": repr(ROOTS),
            "sympy's latex": sympy.latex(ROOTS),
            "matlab's symbols": "A =\n\n[1, 0, 2^(1/2)/2,  2^(1/2)/2]\n[0, 1, 2^(1/2)/2, -2^(1/2)/2]\n",
            "sage": "[ 1  0  1/2*sqrt(2)  1/2*sqrt(2)]\n[ 0  1  1/2*sqrt(2) -1/2*sqrt(2)]",
            "latex": r"\frac1{\sqrt2}\begin{bmatrix}\sqrt 2&0&1&1\\ 0 & 2\frac{\sqrt{2}}{2} & 1 & -1\end{bmatrix}",
            "latex's quotients": r"\begin{matrix}1&0&\frac12\sqrt2&1/\sqrt{2}\\0&1&\sqrt{\frac12}&-1/\frac{2}{\sqrt2}"
            r"\end{matrix}",
            "markdown": "|a|b|c|d|\n|-|-|-|-|\n| 1 | 0 | $\\frac{1}{\\sqrt 2}$ | √2/2 |\n| 0 | 1 | 1/√2 | -1/√2 |",
        },
    ),
    (
        MIXED,
        {
            "sympy's repr": repr(MIXED),
            "sympy's latex": sympy.latex(MIXED),
            "mathematica": "{{1/2 (1 + Sqrt[5]), 2 Sqrt[3], Cos[\\[Pi]/7]},\n {-Cos[(2 Pi)/7], 1 - Sqrt[2], 2^(1/3)}}",
            "maple": "Matrix([[1/2+1/2*5^(1/2), 2*3^(1/2), cos(1/7*Pi)], [-cos(2/7*Pi), 1-2^(1/2), 2^(1/3)]])",
            "julia": "[(1 + √5)/2 2√3 cos(π/7); -cos(2π/7) 1 - √2 ∛2]",
            "latex": r"\begin{pmatrix}\frac{1+\sqrt5}{2} & 2\sqrt{3} & \cos\frac{\pi}{7} \\"
            r"-\cos\left(2\pi/7\right) & 1-\sqrt2 & 2^{1/3}\end{pmatrix}",
        },
    ),
]
CASES = [pytest.param(wanted, text, id=name) for wanted, forms in FORMS for name, text in forms.items()]


def values(source):
    return np.array([[float(sympy.sympify(text)) for text in atom] for atom in source.atoms]).T


@pytest.mark.parametrize(("wanted", "text"), CASES)
def test_every_dialect_in_a_file_on_standard_input_and_as_the_argument(wanted, text, read, monkeypatch):
    source = read(text)
    assert values(source) == pytest.approx(np.array(wanted, dtype=float), abs=1e-14)
    assert source.precision is None
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.replace("\n", "\r\n").encode())))
    assert load("-").atoms == load(text).atoms == source.atoms


LARGE = np.arange(2000).reshape(40, 50)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (str(LARGE), "line 1.*left out in printing"),
        (repr(LARGE / 7), "left out in printing"),
        (str(LARGE.reshape(-1, 2)), "line 4.*left out in printing"),
        (pd.DataFrame(LARGE).to_string(max_cols=4), "left out in printing"),
        (pd.DataFrame(LARGE[:, :2]).to_string(max_rows=4), "left out in printing"),
        (pd.DataFrame(LARGE).add_prefix("atom").to_string(max_cols=4), "left out in printing"),
        ("tensor([[1., 2.,  ..., 3.],\n  [4., 5.,  ..., 6.]])", "left out in printing"),
        ("[[1. 2. 3. ...\n  4. 5. 6.]\n [1. 2. 3. ...\n  4. 5. 7.]]", "left out in printing"),
        ("9×9 Matrix{Int64}:\n 1  2  …  3\n ⋮     ⋱\n 4  5  …  6", "left out in printing"),
        (r"\begin{bmatrix}1 & \cdots & 2\\3 & \cdots & 4\end{bmatrix}", "left out in printing"),
        ("{{1, 2, 3}, <<7>>, {4, 5, 6}}", "left out in printing"),
        (' [,1] [,2]\n[1,] 1 2\n [ reached getOption("max.print") -- omitted 3 rows ]', "left out in printing"),
        ("# A tibble: 12 × 2\n a b\n1 3 4\n2 5 6\n# ℹ 10 more rows", "left out in printing"),
        ("A = 3×3\n 1 0 2\n 0 1 2\n", "announces 3 rows of 3"),
        ("Matrix(2, 3, [1, 2, 3, 4])", "announces 2 rows of 3"),
        ("30 x 30 dense matrix over Integer Ring (use the '.str()' method)", "without giving its entries"),
        ("Columns 3 through 4\n1 2\n3 4\n", "line 1: this block of columns"),
        ("Columns 1 through 2\n1 2\n3 4\nColumns 3 through 4\n1 2\n", "line 4: this block of columns"),
        (" [,1] [,2]\n[1,] 1 2\n[2,] 3 4\n [,3] [,4]\n[1,] 5 6\n", "line 4: this block of columns"),
        (sympy.pretty(ROOTS, use_unicode=True), "drawn over several lines"),
        (sympy.pretty(ROOTS, use_unicode=False), "drawn over several lines"),
        (sympy.pretty(MIXED, use_unicode=True), "drawn over several lines"),
        ("[ 1/2   1/2]\n[2     3   ]\n[          ]\n[ 1     0  ]", "drawn over several lines"),
        ("   (1,1)   1\n   (2,2)   3\n", "sparse matrix by positions"),
        ("  (0, 0)\t1.0\n  (1, 1)\t3.0\n", "sparse matrix by positions"),
        ("A(:,:,1) =\n1 2\n3 4\nA(:,:,2) =\n1 2\n3 4\n", "three dimensions"),
        ("<<1, 0> | <2, 1>>", "angle brackets"),
        ("[[1, 0] [2, 1]]", "joins blocks"),
        ("[1; 0;; 2; 1]", "joins blocks"),
        ("matrix(GF(2), [[1, 0], [1, 1]])", "not a ring of real numbers"),
        ("Matrix(QQ, 2, [1, 0, 1, 0, 1, 1])", "both rows and columns"),
        ("Matrix([[1, 2], [0, 1]], shape = symmetric)", "not applied"),
        ("A <- matrix(c(1, 0, 2, 1), nrow = 2)", "R's source"),
        ("cbind(c(1, 0), c(2, 1))", "R's source"),
        ("Transpose[{{1, 0}, {2, 1}}]", "'Transpose' is not applied.*--rows"),
        ("np.array([[1, 0], [2, 1]]).T", "transpose.*--rows"),
        ("np.array([1, 0, 2, 1]).reshape(2, 2)", "not applied"),
        (r"\begin{bmatrix}1&0\\2&1\end{bmatrix}^\top", "transpose.*--rows"),
        ("TransposedMat([[1, 0], [2, 1]])", "'TransposedMat' is not applied.*--rows"),
        ("DiagonalMatrix([1, 2])", "not applied"),
        ("np.array([[0.5, 1], [1, 2]], dtype=int)", "cut the entries"),
        (sympy.pretty(sympy.Matrix([[2, 3]]) * sympy.cbrt(4), use_unicode=True), "drawn over several lines"),
        ("A =\n 1 0\n 0 1\nB =\n 1 2\n 3 4", "line 4.*second matrix"),
        ("> 1 0 1\n0 1 1\n1 1 0", "line 1 has 4 entries"),
        ("A = 1 0 1\n0 1 1\n1 1 0", "line 1 has 5 entries"),
        ("\\begin{matrix}1&2\\end{matrix}\\label{a\nb}", "LaTeX command"),
        ("[1 2; 3 4; 5]", "line 1, row 3 has 1 entry"),
        (r"\begin{pmatrix}1&0.\overline{3}\\3&4\end{pmatrix}", "LaTeX command"),
        (r"\begin{pmatrix}1{,}000&2\\3&4\end{pmatrix}", "--decimal"),
        ("1 + 2*[1 0; 2 1]", "not a factor"),
        ("1 - [1 0; 2 1]", "not a factor"),
        ("1 ./ [1 3; 2 1]", "not a factor"),
        ("c*[1 0; 2 1]", "not a factor"),
        ("[1 0; 2 1]/2 + 1", "not applied"),
        ("[1 0; 2 1]^2", "not applied"),
        ("[1 0; 2 1]*[1 0; 2 1]", "not applied"),
        ("[1 0; 2 1] [1 0; 2 1]", "joins blocks"),
        ("A = [1 0; 2 1]\nB = [1 0; 2 1]", "line 2.*Keep one matrix"),
        ("0*[1 0; 2 1]", "factor .0. is not"),
        ("1 1/2√2\n0 1", "two ways"),
        (r"\begin{bmatrix}1&1/2\sqrt2\\2&1\end{bmatrix}", "two ways"),
        (r"\begin{bmatrix}1&2\frac12\\2&1\end{bmatrix}", "mixed number"),
        (r"\begin{bmatrix}a&1&0\\b&2&1\end{bmatrix}", "'a' is not a number"),
        ("[[-x, y], [1, 2]]", "'-x' is not a number"),
        ("[x y; 1 2; 3 4]", "'x' is not a number"),
        ("1 2 3\n- - -\n4 5 6", "missing value"),
        ("[1 2 3;\n ...\n 4 5 6]", "left out in printing"),
        (r"\begin{bmatrix}1&\\2&1\end{bmatrix}", "blank"),
        ("\\begin{bmatrix}\n1&0\\\\\n2&\\alpha\n\\end{bmatrix}", "line 3, entry 2.*alpha"),
        ("[1,,2; 3,,4]", "missing"),
        ("[1 π; 0 1]", "not algebraic"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_their_cause(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_long_integer_that_gap_breaks_over_lines(read):
    assert read("[ [ 12\\\n34\\\n56, 1 ], \n [ 0, 1 ] ]").atoms == [["123456", "0"], ["1", "1"]]


def test_radical_signs_in_python():
    assert load([["1/√2", "2√3"]]).atoms == [["1/sqrt(2)"], ["2*sqrt(3)"]]


def test_names_are_not_translated(read):
    source = read("a,b,kind\n1,0,π\n0,1,Pi\n1,1,x·y\n", "kind", rows=True)
    assert source.labels == ("π", "Pi", "x·y")


@pytest.mark.parametrize("name", ["using phone", "import duty", "> high", "sage: dry"])
def test_a_row_name_is_not_taken_for_a_command(name, read):
    assert read(f"{name},1,0.5\nother,3,4\n").atoms == [["1", "3"], ["0.5", "4"]]


def test_a_file_wins_over_an_argument_and_a_missing_one_is_named(saved, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    saved("3 4\n5 6\n", "[1 0; 0 1]")
    assert load("[1 0; 0 1]").atoms == [["3", "5"], ["4", "6"]]
    with pytest.raises(InputError, match="cannot read"):
        load("run[2].csv", Layout())
