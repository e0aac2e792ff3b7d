"""The clustering benchmarks, in small files with the layouts in which they are shipped."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse

import certify
from certify.exact.errors import InputError
from certify.read import Layout, limits, load

FEA = np.array([[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [0, 0, 2], [1, 2, 3]])
GND = np.array([[1], [1], [1], [2], [2], [3]])


def numbers(source):
    return [[int(text) for text in atom] for atom in source.atoms]


@pytest.fixture
def mat(tmp_path):
    def write(**arrays):
        scipy.io.savemat(tmp_path / "a.mat", arrays)
        return tmp_path / "a.mat"

    return write


def test_tracks_become_columns_of_two_coordinates_a_frame(mat):
    x = np.ones((3, 5, 4))
    x[:2] = np.arange(40).reshape(2, 5, 4)
    path = mat(x=x, y=x * [[[2]], [[2]], [[1]]], K=np.eye(3), s=[[1], [1], [2], [2], [2]], frames=4)
    source = load(path)
    assert numbers(source)[1] == [4, 24, 5, 25, 6, 26, 7, 27]
    assert source.labels == ("1", "1", "2", "2", "2")
    assert numbers(load(path, Layout(variable="y", classes=2)))[0][:2] == [16, 56]
    assert load(x).atoms == source.atoms


def test_faces_with_a_page_for_each_subject(mat):
    faces, trials = np.arange(24).reshape(4, 3, 2), np.array([np.eye(2), np.eye(3)], object)
    source = load(mat(Y=faces, I=faces.reshape(2, 2, 3, 2), Ind=trials, s=trials), Layout(classes="2"))
    assert numbers(source) == faces[:, :, 1].T.tolist()
    assert source.labels == ("2",) * 3


def test_the_whole_of_yale_b_is_over_the_limit_but_two_subjects_are_not():
    faces = np.zeros((2016, 64, 38), np.uint8) + np.arange(38, dtype=np.uint8)
    with pytest.raises(InputError, match=r"limit.*--classes"):
        load(faces)
    source = load(faces, Layout(classes=[3, 38], keep_rows="0-1"))
    assert numbers(source) == [[2, 2]] * 64 + [[37, 37]] * 64


@pytest.mark.parametrize(
    ("stack", "first"),
    [("first", [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]), ("last", [0, 12, 4, 16, 8, 20]), ("classes", [0, 12])],
)
def test_another_stack_gets_a_question_whose_answers_work(stack, first):
    array = np.arange(24).reshape(2, 3, 4)
    with pytest.raises(InputError, match=rf"--stack {stack} for [^,]* in R\^{len(first)}\b"):
        load(array)
    assert numbers(load(array, Layout(stack=stack)))[0] == first


def test_options_that_do_not_fit_a_stack():
    with pytest.raises(InputError, match="third row of ones"):
        load(np.zeros((3, 2, 2)), Layout(stack="tracks"))
    with pytest.raises(InputError, match="Drop --rows"):
        load(np.ones((3, 2, 2)), Layout(rows=True))
    with pytest.raises(InputError, match="Drop it"):
        load(FEA, Layout(stack="first"))


def test_points_in_rows_get_a_question_and_bring_their_labels(mat):
    path = mat(fea=FEA, gnd=GND)
    with pytest.raises(InputError, match=r"--rows for 6 points in R\^3, or --no-rows"):
        load(path)
    assert load(path, Layout(rows=False)).labels is None
    source = load(path, Layout(rows=True, keep_rows="5,0,3"), labels=f"{path}:gnd")
    assert (numbers(source), source.labels) == (FEA[[5, 0, 3]].tolist(), ("3", "1", "2"))


def test_a_certificate_of_some_classes_is_confirmed_against_the_whole_file(tmp_path):
    np.savez(path := tmp_path / "a.npz", fea=FEA, gnd=GND)
    assert certify.cluster(path, rows=True, classes="1,2", output=tmp_path / "c.json").ssc_bp == "holds"
    assert certify.verify(tmp_path / "c.json", against=path, rows=True, classes=[1, 2], require="ssc_bp").valid
    assert not certify.verify(tmp_path / "c.json", against=path, rows=True, classes=[1, 3]).valid
    certify.check(path, rows=True, class_=1, output=tmp_path / "d.json")
    assert certify.verify(tmp_path / "d.json", against=path, rows=True).valid


@pytest.mark.parametrize("form", ["array", "sparse", "lists", "text"])
def test_the_limit_on_entries_applies_to_the_selection(form, monkeypatch, saved):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 12)
    text = "\n".join(",".join(map(str, row)) for row in FEA)
    given = {"array": FEA, "sparse": scipy.sparse.csr_array(FEA), "lists": FEA.tolist(), "text": saved(text)}[form]
    assert numbers(load(given, Layout(rows=True, classes="2-3"), labels=GND)) == FEA[3:].tolist()
    assert numbers(load(given, Layout(columns="2"))) == [FEA[:, 2].tolist()]
    for layout in (Layout(), Layout(keep_rows="0-4")):
        with pytest.raises(InputError, match="limit of 12"):
            load(given, layout)
