"""Delimited text, as spreadsheets, NumPy, R, pandas, MATLAB and people write it."""

import gzip
import io
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact.errors import InputError
from certify.read import Layout, load

WANTED = [[1, Fraction(-1, 2), 1250], [0, Fraction(1, 4), -3]]
CLEAN = "1,-0.5,1250\n0,0.25,-3\n"

SAME = {
    "no last newline": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "powershell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "cp1252 header": "é,è,à\n".encode("cp1252") + CLEAN.encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": "  1  -0.5 1250\n  0  0.25   -3\n",
    "tabs and blanks": "1 -0.5\t1250\n0 0.25\t-3\n",
    "no-break spaces": CLEAN.replace(",", "\u00a0"),
    "padded": " 1 , -0.5 , 1250\u00a0\n0, 0.25, -3\n",
    "quoted": '"1","-0.5","1250"\n"0", "0.25", "-3"\n',
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "empty rows": "\n,,\n1,-0.5,1250\n\n,,\n0,0.25,-3\n,,\n",
    "semicolons": "1;-0,5;1250\n0;0,25;-3\n",
    "semicolons with points": "1;-0.5;1250\n0;0.25;-3\n",
    "sep line": "sep=;\n1;-0,5;1.250,0\n0;0,25;-3\n",
    "tabs with decimal commas": "1\t-0,5\t1250\n0\t0,25\t-3\n",
    "blanks with decimal commas": "1,0 -0,5 1250,0\n0,0 0,25 -3,0\n",
    "quoted decimal commas": '1,"-0,5",1250\n0,"0,25",-3\n',
    "quoted thousands": '1,-0.5,"1,250"\n0,0.25,-3\n',
    "no-break thousands": "1;-0,5;1\u202f250\n0;0,25;-3\n",
    "no-break thousands among blanks": "1 -0.5 1\u00a0250\n0 0.25 -3\n",
    "unicode minus": CLEAN.replace("-", "−"),
    "full width": "１,-０．５,1250\n0,0.25,-3\n",
    "fortran": "1.0D+00 -5.0D-01 1.25D+03\n0. .25 -3.\n",
    "comments": "# a, b\n% 1,2,3\n1,-0.5,1250 # first\n// x\n0,0.25,-3\n",
    "title": "Frame 3, from 2020\n\n" + CLEAN,
    "padded title and header": "Table 1,,\nExported,2024-01-02,\na,b,c\n" + CLEAN,
    "title as wide as a short header": "My frame\n1 -0.5 1250\n0 0.25 -3\n",
    "header over two lines": '"atom\none",b,c\n' + CLEAN,
    "column of remarks": "a,b,c,note\n1,-0.5,1250,checked\n0,0.25,-3,\n",
    "row names": "x,1,-0.5,1250\ny,0,0.25,-3\n",
    "row names with blanks": "row 1\t1\t-0.5\t1250\nrow 2\t0\t0.25\t-3\n",
    "title over named rows": "Table 1\n,a,b,c\nx,1,-0.5,1250\ny,0,0.25,-3\n",
    "pandas": ",0,1,2\n0,1,-0.5,1250\n1,0,0.25,-3\n",
    "pandas with blanks": "   0     1     2\n0  1 -0.50  1250\n1  0  0.25    -3\n",
    "pandas filtered": ",a,b,c\n7,1,-0.5,1250\n3,0,0.25,-3\n",
    "named index": "id,a,b,c\n1,1,-0.5,1250\n2,0,0.25,-3\n",
    "index called #": "#,a,b,c\n1,1,-0.5,1250\n2,0,0.25,-3\n",
    "write.csv": '"","V1","V2","V3"\n"1",1,-0.5,1250\n"2",0,0.25,-3\n',
    "write.csv2": '"";"V1";"V2";"V3"\n"1";1;-0,5;1250\n"2";0;0,25;-3\n',
    "write.table": '"V1" "V2" "V3"\n"1" 1 -0.5 1250\n"2" 0 0.25 -3\n',
    "write.table with names": '"a b" "c" "d"\n"x y" 1 -0.5 1250\n"z" 0 0.25 -3\n',
    "save -ascii": " 1.0000000e+00 -5.0000000e-01  1.2500000e+03\n 0.0000000e+00  2.5000000e-01 -3.0000000e+00\n",
    "printed by numpy": "[[ 1.   -0.5\n  1250. ]\n [ 0.    0.25 -3.  ]]\n",
    "numpy's repr": "array([[1., -0.5, 1250.],\n       [0., 0.25, -3.]], dtype=float32)\n",
    "matlab literal": "A = [1 -0.5 1250; 0 0.25 -3];\n",
    "matlab literal on lines": "A = [\n1, -0.5, 1250\n0, 0.25, -3\n];\n",
    "matlab's display": "A =\n\n  1  -0.5000  1250\n  0   0.2500    -3\n",
    "under a title in brackets": "[run 1]\n1 -0.5 1250\n0 0.25 -3\n",
    "a constructor on one line": "np.matrix([1 -0.5 1250; 0 0.25 -3], dtype=float)",
    "mathematica": "{{1, -1/2, 1250}, {0, 1/4, -3}}",
    "markdown": "```\n| a | b | c |\n|---|---|---|\n| 1 | -0.5 | 1250 |\n| 0 | 0.25 | -3 |\n```\n",
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_matrix(form, read, matrix):
    assert matrix(read(SAME[form])) == WANTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no numbers"),
        ("a,b\n", "only words"),
        ("1,2\n3\n4,5\n", "line 2 has 1 entry, but line 1 has 2"),
        ("1,2\n1,2,3\n", "line 2 has 3 entries"),
        ("0,1\n0,1,2\n1,3,4\n", "line 1 has 2 entries"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3 has 2 entries"),
        ("1,2\n3,4\nabc\n", "line 3 has 1 entry"),
        ("1,,2\n3,4,5\n", "line 1, entry 2: the cell is blank"),
        (",1,2\n3,4,5\n6,7,8\n", "line 1, entry 1: the cell is blank"),
        ("a,b,c\n1,2,\n3,4,\n", "line 2, entry 3: the cell is blank"),
        ("x,1,2\n3,4,5\n", "line 1, entry 1: 'x' is not a number"),
        ("x,1,2\n", "'x' is not a number"),
        ("1,2,x\n3,4,5\n", "entry 3: 'x' is not a number"),
        ("1,2,x\n3,4,y\n", "--columns"),
        ("1,2\nl,4\n5,6\n", "line 2, entry 1: 'l'"),
        ("O.5\n1\n", "'O.5' is not a number"),
        ("1x,2y\n1,2\n", "'1x' is not a number"),
        ("phi,1\n-phi,2\n", "'phi' is not a number"),
        ("sqr(2),1\nsqr(3),2\n", "line 1, entry 1"),
        ("a,b\n-,-\n1,2\n", "line 2.*--keep-rows"),
        ("pi,pi\n1,2\n", "not algebraic"),
        ("pi,1\npi,2\n", "not algebraic"),
        ("nan,nan\n1,2\n", "missing value"),
        ("NA,1\nNA,2\n", "missing value"),
        ("#N/A,1\n1,2\n", "spreadsheet error"),
        ("1,-Inf\n1,2\n", "infinite"),
        ("TRUE,FALSE\n1,2\n", "truth value"),
        ("1,2\n3,2024-01-02\n", "date"),
        ("1,2\n3,1/2/2024\n", "date"),
        ("1,2\n3,2-Jan\n", "date"),
        ("1,2\n3,(4)\n", "accountants"),
        ("1,2\n3,4-\n", "accountants"),
        ("1 -2; 3 -4\n5 6; 7 8\n", "--delimiter|--decimal"),
        ("1 - 2\n3 4 5\n", "'-' marks a missing value"),
        ("[[1 2 ... 3]\n [4 5 ... 6]]", "left out in printing"),
        *[(f"1;2\n{error};3\n4;5", "line 2.*spreadsheet error") for error in ("#NV", "#N/D", "#¡DIV/0!", "#ЗНАЧ!")],
        ("0.1234-100 1\n1 2", "Fortran"),
        ("1,000,5\n2,500,3\n", "inside numbers"),
        ("0,7071\n-0,7071\n", "inside numbers"),
        ("0,7071\n0,5774\n0,4472\n", "inside numbers"),
        (b"\x80\x04\x95 pickled", "pickle"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "no format"),
    ],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "atoms"),
    [
        ("0,1\n1.0,0.5\n", {"header": True}, [["1.0"], ["0.5"]]),
        ("0,1\n1.0,0.5\n", {"header": False}, [["0", "1.0"], ["1", "0.5"]]),
        ("0,1.0\n1,0.5\n", {"index": True}, [["1.0", "0.5"]]),
        ("0,1.0\n1,0.5\n", {"index": False, "header": False}, [["0", "1"], ["1.0", "0.5"]]),
        ("a b\n1 5 6\n2 7 8\n", {"index": True}, [["5", "7"], ["6", "8"]]),
        ("a b\n1 5 6\n2 7 8\n", {"index": False}, [["1", "2"], ["5", "7"], ["6", "8"]]),
        ("0,7071\n-0,7071\n", {"decimal": "comma"}, [["0.7071", "-0.7071"]]),
        ("1\t1,234\n", {"decimal": "comma"}, [["1"], ["1.234"]]),
        ("1\t1,234\n", {"decimal": "point"}, [["1"], ["1234"]]),
        ("1,05\n", {"delimiter": "comma"}, [["1"], ["05"]]),
        ("# c\n2 7\n1 2 9\n3 4 9\n", {"skip": 2, "columns": "0-1", "rows": True}, [["1", "2"], ["3", "4"]]),
        ("a,b\n1,2\n3,4\nTotal\n", {"keep_rows": "0-1"}, [["1", "3"], ["2", "4"]]),
        ("1\n2\n3\n4\n", {"shape": "2x2"}, [["1", "2"], ["3", "4"]]),
        ("1\n2\n0\n-0.0\n", {"shape": (1, 2)}, [["1"], ["2"]]),
        ("+-\n++\n", {}, [["1", "1"], ["-1", "1"]]),
        ("Order two\n+ -\n+ +\n", {}, [["1", "1"], ["-1", "1"]]),
        ("1 + sqrt(2)  cos( pi / 7 )\n1 -sqrt(2)\n", {}, [["1 + sqrt(2)", "1"], ["cos( pi / 7 )", "-sqrt(2)"]]),
        ("1 + sqrt(2), 2 + 3\ntan(pi/8), 2^(1/3)\n", {}, [["1 + sqrt(2)", "tan(pi/8)"], ["2 + 3", "2^(1/3)"]]),
        ("sqrt(2),sqrt(5);sqrt(3),1", {}, [["sqrt(2)", "sqrt(3)"], ["sqrt(5)", "1"]]),
        ("1,1000000\n0,1\n", {}, [["1", "0"], ["1000000", "1"]]),
    ],
)
def test_options_and_special_layouts(content, options, atoms, read):
    assert read(content, **options).atoms == atoms


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1\n2\n3\n", {"shape": "2x2"}, "needs 4"),
        ("1,2\n3,4\n", {"shape": "4x1"}, "flat list"),
        ("1,2\n", {"shape": "3"}, "such as 3x8"),
        ("1,2\n", {"gram": True}, "square"),
        ("1,2\n", {"variable": "D"}, "Drop --variable"),
        ("1,2\n", {"skip": -1}, "--skip"),
        ("x,1,2\ny,3,4\n", {"columns": "0-1"}, "columns 1-2"),
        ("# c\nformat q\n2 7\n1 2 3\n4 5 6\n", {}, "--skip 3"),
    ],
)
def test_options_that_do_not_fit(content, options, message, read):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_integers_of_thousands_of_digits(delimiter, read):
    rows = [["7" * 9000, "-" + "12" * 4500, "1"], ["3" * 9001, "0", "5" * 9000]]
    assert read("\n".join(map(delimiter.join, rows)), rows=True).atoms == rows


def test_places_are_the_files_own(read):
    content = "Title\n,a,b\nx,1,2\n\ny,3,4\n"
    assert read(content).where(0, 1) == "atoms.csv, line 5, entry 2"
    assert read(content, rows=True).where(0, 1) == "atoms.csv, line 3, entry 3"
    assert read("1\n2\n3\n4\n5\n6\n", shape="3x2", index=False).where(1, 0) == "atoms.csv, line 4, entry 1"


def test_a_flat_list_may_count(read):
    assert read("0\n1\n2\n3\n4\n5\n", shape="3x2").atoms == [["0", "1", "2"], ["3", "4", "5"]]


def test_standard_input(monkeypatch, matrix):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert matrix(load("-")) == WANTED


def test_missing_file_and_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            load(path)


def _grids(cells):
    return st.integers(2, 5).flatmap(
        lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=2, max_size=5)
    )


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_grids(st.integers(-2, 12).map(str) | st.sampled_from(["1/2", "-sqrt(2)"])), st.sampled_from(",;\t "))
def test_small_exact_matrices_need_no_options(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "small.txt"
    path.write_text("".join(delimiter.join(row) + "\n" for row in rows))
    assert load(path, Layout(rows=True)).atoms == rows


PIECES = [*'\n\n\n,,;\t "#+-[]{}():.', "0", "1", "2", "0.5", "a", "id", "pi", "sep=", "begin\n", "end\n", "1e", "é"]
PIECES += [
    *"*/&|√\\",
    "...",
    "\\begin{matrix}",
    "\\end{matrix}",
    "\\frac",
    "Matrix(",
    ">> ",
    "[1,]",
    "Column 1\n",
    "A =",
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["rows", "gram", "header", "index"], st.booleans()),
        **dict.fromkeys(["columns", "keep_rows"], st.sampled_from(["0", "1"])),
        "shape": st.just("1x2"),
        "decimal": st.just("comma"),
    },
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20), OPTIONS, st.sampled_from([None, 0, "a"]))
def test_any_text_is_a_rectangle_or_a_one_line_error(tmp_path_factory, pieces, options, label_column):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes("".join(pieces).encode())
    try:
        atoms = load(path, Layout(**options), label_column).atoms
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len({len(atom) for atom in atoms}) == 1 and atoms[0]


def test_a_row_that_holds_only_its_name_is_refused(read):
    with pytest.raises(InputError, match="line 2 holds no numbers"):
        read("a,1\nb\n", keep_rows="1")
