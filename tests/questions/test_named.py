"""A catalogue name, or the matrix itself, stands wherever a file does."""

import pytest

import certify
from certify.exact.errors import InputError
from tests.support import run


def test_a_name_is_the_catalogues_dictionary():
    assert certify.geometry("icosahedron").dual_points == 20
    assert certify.sparsity("ETF 3x6").claims == certify.sparsity(certify.catalog("etf", 3, 6)).claims


def test_a_name_brings_its_labels():
    entry = certify.catalog("union", 4, 2, 2, 3)
    assert certify.cluster("union 4 2 2 3").claims == certify.cluster(entry).claims
    by_class = certify.check("union 4 2 2 3", class_=entry.labels[-1], columns="1-5")
    assert by_class.certificate()["question"]["inliers"] == [2, 3, 4]


def test_names_and_typed_matrices_as_outliers_and_against(tmp_path):
    saved = tmp_path / "proof.json"
    asked = run("check", "[1 0; 0 1; 0 0]", "--outliers", "icosahedron", "-o", saved)
    assert (asked.returncode, asked.stderr) == (0, "")
    assert run("verify", saved, "--against", "{{1,0},{0,1},{0,0}}", "--outliers", "icosahedron").returncode == 0
    assert not certify.verify(saved, against="[1 0; 0 1; 0 0]", outliers="A 2").valid
    assert certify.verify(certify.geometry("D4").certificate(), against="24-cell").valid


def test_one_long_column_is_an_atom_beside_other_atoms():
    assert len(certify.check("[1 0; 0 1; 0 0; 0 0]", outliers="[1; 1; 5; 5]").certificate()["question"]["inliers"]) == 2


def test_a_file_wins_over_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "icosahedron").write_text("1 0\n0 1\n")
    assert certify.geometry("icosahedron").dual_points == 4


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("icosahedran", "no file has that name.*Did you mean 'icosahedron'"),
        ("e8.csv", "Check the path"),
        ("data/e8", "path"),
    ],
)
def test_what_is_neither_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        certify.geometry(name)
