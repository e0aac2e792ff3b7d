import itertools

import pytest

import certify
from certify.exact.errors import InputError
from certify.read import Layout, load

ATOMS = [[1, 2, 3, 4], [5, 6, 7, 8]]


def firsts(source):
    return [atom[0] for atom in source.atoms]


@pytest.mark.parametrize("classes", ["1,3", "[3, 1.0]", [1, 3], {3.0, "1"}, "1-1,3"])
def test_classes_keep_the_order_of_the_file(classes):
    source = load(ATOMS, Layout(classes=classes), labels=[3, 2, 1, 3])
    assert (firsts(source), source.labels) == (["1", "3", "4"], ("3", "1", "3"))


def test_classes_of_a_flat_list_and_of_a_gram_matrix():
    assert load([1, 2, 3, 4], Layout(shape="2x2", classes="B"), labels="a,b").atoms == [["3", "4"]]
    gram = [[1, 2, 3], [2, 4, 5], [3, 5, 6]]
    for rows in (False, True):
        assert load(gram, Layout(gram=True, rows=rows, classes="a"), labels="a,b,a").atoms == [["1", "3"], ["3", "6"]]


@pytest.mark.parametrize(
    ("classes", "message"), [("1,9", "no atom has the label '9'"), ("", "nothing"), (itertools.count(1), "label '3'")]
)
def test_classes_that_are_not_there(classes, message):
    with pytest.raises(InputError, match=message):
        load(ATOMS, Layout(classes=classes), labels=[1, 2, 1, 2])


def test_classes_need_labels():
    with pytest.raises(InputError, match="--labels"):
        load(ATOMS, Layout(classes="1"))


def test_labels_are_given_for_all_the_atoms_or_for_those_kept():
    assert load(ATOMS, Layout(columns="3,1"), labels="a,b,c,d").labels == ("d", "b")
    assert load(ATOMS, Layout(columns="3,1"), labels="p,q").labels == ("p", "q")
    with pytest.raises(InputError, match=r"3 labels.* 4 atoms .* of which 2 are selected"):
        load(ATOMS, Layout(columns="3,1"), labels="a,b,c")
    with pytest.raises(InputError, match="rising order"):
        load(ATOMS, Layout(columns="3,2,1,0"), labels="a,a,b,b")


def test_labels_are_cut_beside_a_column_of_row_names(saved):
    path = saved("name,p,q,r\nx,1,2,3\ny,4,5,6\n")
    source = load(path, Layout(columns="R,p"), labels="a,b,c")
    assert (firsts(source), source.labels, source.names) == (["3", "1"], ("c", "a"), ("r", "p"))


def test_unicode_forms_of_a_word_are_one_label():
    assert set(load(ATOMS, labels=["\u00e9t\u00e9", "e\u0301te\u0301"] * 2).labels) == {"\u00e9t\u00e9"}


@pytest.mark.parametrize("other", ["Sit down", "sit  down", "sitdown"])
def test_labels_that_differ_by_case_or_blanks_get_a_question(other):
    labels = ["sit down", other, "run", "run"]
    with pytest.raises(InputError, match="--exact-labels"):
        load(ATOMS, labels=labels)
    assert len(set(load(ATOMS, Layout(exact_labels=True), labels=labels).labels)) == 3


def test_atoms_are_named_by_their_header_in_any_case(saved):
    path = saved("age,Dose,body mass,x-1\n1,0,2,1\n0,1,2,1\n0,0,1,3\n")
    for inliers, expected in [
        ("AGE,dose", [0, 1]),
        ("body mass, 0", [0, 2]),
        (["x-1", 1], [1, 3]),
        ("age dose", [0, 1]),
    ]:
        assert certify.check(path, inliers=inliers, only="omp").proof.inliers.tolist() == expected
    with pytest.raises(InputError, match="The names are 'age', 'Dose'"):
        certify.check(path, inliers="height")


def test_a_name_that_two_columns_share_gets_a_question(saved):
    path = saved("ab,AB,c\n1,0,2\n0,1,2\n")
    assert firsts(load(path, Layout(columns="AB"))) == ["0"]
    with pytest.raises(InputError, match="several are called 'Ab'"):
        load(path, Layout(columns="Ab"))


def test_the_label_column_is_named_in_any_case(read):
    assert read("x,y,Kind\n1,0,a\n0,1,b\n", "kind", rows=True).labels == ("a", "b")


def test_reports_use_the_names_of_the_atoms(saved):
    result = certify.check(saved("age,dose,mass\n1,0,2\n0,1,2\n0,0,1\n"), inliers="age,dose")
    assert "Outlier 2 (mass) is nearest" in " ".join(repr(result).split())
    assert result.to_json()["atom_names"] == ["age", "dose", "mass"]


def test_labels_beside_an_index_are_cut_with_their_points(saved):
    path = saved("0,a\n1,a\n2,a\n3,b\n")
    assert load(ATOMS, Layout(columns="0,3"), labels=path).labels == ("a", "b")
