"""Entries reach Statement.v as they were written, or are refused by name."""

import pytest

import certify
from certify.coq import WrittenMatrix
from certify.exact.errors import InputError
from certify.kernel.dictionary import Dictionary


@pytest.mark.parametrize(
    ("text", "coq"),
    [
        ("-2/6", "-2/6"),
        ("1.50", "1.50"),
        ("-2.5E+1", "-2.5e+1"),
        (".5", "1/2"),
        ("sqrt(3)/2", "sqrt 3 / 2"),
        ("1-(2-sqrt(1/2))", "1 - (2 - sqrt (1 / 2))"),
        ("1/(2*sqrt(2))", "1 / (2 * sqrt 2)"),
        ("1/0.25", "1 / (1/4)"),
        ("-2^2", "-(2 ^ 2)"),
        ("(-2)**2", "(-2) ^ 2"),
        ("3^(-3/2)", "1 / (sqrt 3) ^ 3"),
        ("2*GoldenRatio", "2 * ((1 + sqrt 5) / 2)"),
        ("cos(2*pi/3)", "cos (2 * PI / 3)"),
    ],
)
def test_an_entry_keeps_its_form(text, coq):
    assert WrittenMatrix(Dictionary([[text]])).rows == [(coq,)]


@pytest.mark.parametrize("text", ["cos(pi/7)", "cos(pi/12)", "cbrt(2)", "2**(1/3)", "tan(pi/3)", "1e2000", "2^1001"])
def test_an_entry_that_coq_is_not_given_is_named(text, tmp_path):
    with pytest.raises(InputError, match=r"`coq` cannot state .* \(atom 1, entry 0\)"):
        certify.check([["1", text], ["0", "1"]], [0], as_written=True, coq=tmp_path / "proof")
    assert list(tmp_path.iterdir()) == []


def test_a_gram_matrix_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot take a Gram matrix"):
        certify.check([[2, 1], [1, 2]], [0], gram=True, coq=tmp_path)


def test_floats_are_stated_as_their_exact_values(tmp_path):
    certify.check([[1 / 3, 0.0], [0.0, 1.0]], [0], coq=tmp_path)
    assert "{}/{}".format(*(1 / 3).as_integer_ratio()) in (tmp_path / "Statement.v").read_text()


def test_atoms_normalised_by_hand_keep_their_factors(tmp_path):
    matrix = [[f"1/sqrt({1 + k * k})" for k in range(1, 7)], [f"{k}/sqrt({1 + k * k})" for k in range(1, 7)]]
    certify.check(matrix, [0], coq=tmp_path)
    assert "[1 / sqrt 2; 2 / sqrt 5; 3 / sqrt 10; 4 / sqrt 17;" in (tmp_path / "Statement.v").read_text()


def test_a_files_name_stays_inside_its_comment(tmp_path):
    data = tmp_path / 'a *) Axiom x : False. (* "b.csv'
    data.write_text("1,0\n0,1\n")
    certify.check(data, [0], coq=tmp_path / "proof")
    text = (tmp_path / "proof" / "Statement.v").read_text()
    assert (text.count("(*"), text.count("*)"), text.count('"')) == (1, 1, 0)
    assert text.index("Axiom") < text.index("*)")
