"""Marking answers."""

import json

import pytest

import certify
from tests.support import run


@pytest.fixture
def folder(tmp_path):
    """The PRC fails, the DRC holds, the inradius is √2/2 and `omp_ratio` is 4/5."""
    certify.check([[5, 0, 4], [0, 5, 0], [0, 0, 3]], [0, 1], output=tmp_path / "exercise-01.json")
    certify.sparsity([[1, 0, 1], [0, 1, 1]], jobs=1, output=tmp_path / "exercise-02.json")
    return tmp_path


def marks(folder, text, encoding="utf-8"):
    (folder / "answers.csv").write_text(text, encoding)
    return certify.mark(folder).rows


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("prc", {"fails": "right", "Not met": "right", "FALSE": "right", "yes": "wrong", "perhaps": "unreadable"}),
        ("drc", {"holds": "right", "no": "wrong", "": "blank", "drc": "unreadable"}),
        ("inradius", {"sqrt(2)/2": "right", "1/√2": "right", "cos(pi/4)": "right", "sqrt(3)/2": "wrong"}),
        ("inradius", {"0.71": "right", "0.7071": "right", "0.72": "wrong", "0.7081": "wrong", "71/100": "wrong"}),
        (
            "omp_ratio",
            {"0.8": "right", ".80": "right", "8/10": "right", "0.81": "wrong", "0.75": "wrong", "1": "wrong"},
        ),
        ("inradius", {"7.07e-1": "right", "7.1E-01": "right", "707e-3": "right", "7.09e-1": "wrong", "7e0": "wrong"}),
        ("inradius", {"inradius": "unreadable", "0) or (1 == 1": "unreadable", "1/0": "unreadable"}),
    ],
)
def test_each_form_of_answer(folder, name, answers):
    rows = marks(folder, f"student,exercise,{name}\n" + "".join(f"Ann,1,{answer}\n" for answer in answers))
    assert [row.marks[name] for row in rows] == list(answers.values())


def test_levels(folder):
    assert marks(folder, "exercise,level(omp),spark\n2,1,4\n")[0].marks == {"level(omp)": "right", "spark": "wrong"}


def test_other_columns_and_a_total_are_not_marked(folder):
    text = "student,exercise,OMP ratio,drc,remarks\nAnn,1.0,4/5,Holds.,late\nTotal,1,,,\n"
    assert marks(folder, text) == [("Ann", 1, {"omp_ratio": "right", "drc": "right"})]
    assert "'remarks' names no verdict or number" in repr(certify.mark(folder))


def test_a_table_as_a_spreadsheet_saves_it(folder):
    text = "Week 3;;;\r\nStudent;Exercise;PRC;Inradius\r\nZoë;1;not met;0,71\r\n;2;;\r\n;;;\r\n"
    assert marks(folder, text, "utf-8-sig") == [("Zoë", 1, {"prc": "right", "inradius": "right"})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,prc\nAnn,no\n", "no column called exercise"),
        ("student,exercise,prc\n,1,\n", "no answers yet"),
        ("exercise,prc\n7,no\n", "line 2: there is no exercise 7"),
        ("exercise,prc\nfirst,no\n", "number of an exercise"),
        ("exercise,prx\n1,no\n", "No column is named after"),
        ("exercise,prc,prc\n1,no,yes\n", "two columns"),
        ("student,exercise,inradius\nAnn,1,0,71\n", "column with no name"),
    ],
)
def test_bad_tables(folder, text, message):
    with pytest.raises(certify.InputError, match=message):
        marks(folder, text)


def test_a_certificate_that_was_tampered_with_marks_nothing(folder):
    path = folder / "exercise-01.json"
    path.write_text(path.read_text().replace('"prc": "fails"', '"prc": "holds"'))
    with pytest.raises(certify.InputError, match="not valid"):
        marks(folder, "exercise,prc\n1,holds\n")


def test_the_command_line(folder):
    (folder / "mine.csv").write_text("student,exercise,prc,drc\nAnn,1,no,no\n")
    assert run("mark", ".", "mine.csv", cwd=folder).stdout.split()[-5:] == ["Ann", "1", "right", "wrong", "1/2"]
    assert json.loads(run("mark", ".", "mine.csv", "--json", cwd=folder).stdout)["rows"][0]["score"] == 1
