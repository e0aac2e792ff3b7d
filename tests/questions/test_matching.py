"""A second input, such as labels, outliers or a signal, must meet the atoms that the user means."""

import numpy as np
import pandas as pd
import pytest

import certify
from certify import InputError
from tests.support import reread

TWO_PLANES = [[1, 0, 1, 0, 0, 0], [0, 1, 1, 0, 0, 0], [0, 0, 0, 1, 0, 1], [0, 0, 0, 0, 1, 1]]
FRAME = pd.DataFrame(TWO_PLANES, columns=list("abcdef"), index=list("wxyz"))
SHUFFLED = pd.Series(dict(zip("adbecf", "PQPQPQ", strict=True)))


def inliers_of(result):
    return result.proof.question["inliers"]


@pytest.fixture
def saved(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    "ask",
    [
        lambda labels: certify.check(FRAME, labels=labels, class_="P"),
        lambda labels: certify.check(FRAME.T, labels=labels.to_frame("label"), class_="P", rows=True),
        lambda labels: certify.check(FRAME, labels=labels, class_="P", columns="0-4"),
        lambda labels: certify.check(FRAME, labels == "P"),
    ],
)
def test_a_series_in_another_order_is_refused(ask):
    assert inliers_of(ask(SHUFFLED.sort_index())) == [0, 1, 2]
    with pytest.raises(InputError, match="in another order: 'd' stands in the place of 'b'"):
        ask(SHUFFLED)


def test_so_is_a_file_of_labels(saved):
    atoms = saved("atoms.csv", FRAME.to_csv())
    assert certify.cluster(atoms, saved("l.csv", SHUFFLED.sort_index().to_csv(header=["label"]))).ssc_omp == "holds"
    with pytest.raises(InputError, match="in another order"):
        certify.cluster(atoms, saved("l.csv", SHUFFLED.to_csv(header=["label"])))


def test_an_index_counts_for_nothing_if_the_atoms_have_no_names():
    labels = pd.Series(list("PPPQQQ"), index=[0, 3, 1, 4, 2, 5])  # as after a shuffle of both
    assert inliers_of(certify.check(TWO_PLANES, labels=labels, class_="P")) == [0, 1, 2]


def test_so_are_coordinates_in_another_order(saved):
    inliers, signal = saved("in.csv", "x,y,z\n1,0,0\n0,1,0\n"), pd.Series({"z": 0, "y": 0, "x": 1, "w": 1})
    assert certify.check(inliers, outliers=saved("out.csv", "x,y,z\n1,0,5\n"), rows=True).prc == "holds"
    with pytest.raises(InputError, match="in another order"):
        certify.check(inliers, outliers=saved("out.csv", "z,y,x\n5,0,1\n"), rows=True)
    certificate = reread(certify.pursue(FRAME, signal.to_numpy()))
    for ask in (lambda: certify.pursue(FRAME, signal), lambda: certify.verify(certificate, FRAME, signal=signal)):
        with pytest.raises(InputError, match="in another order"):
            ask()
    assert certify.pursue(FRAME, signal.sort_index()).support == [2]


@pytest.mark.parametrize(
    ("inliers", "outliers", "options"),
    [
        ("2 3\n1 0 0\n0 1 0\n", "1 1 0\n0 0 1\n1 0 5\n", {"skip": 1, "rows": True}),
        ("1,0,7\n0,1,7\n0,0,7\n", "0,1,1\n0,0,1\n1,5,0\n", {"columns": "0-1"}),
    ],
)
def test_an_option_for_the_inliers_drops_no_outlier(inliers, outliers, options, saved):
    with pytest.raises(InputError, match="applies to both files"):
        certify.check(saved("in.txt", inliers), outliers=saved("out.txt", outliers), **options)


def test_an_option_that_both_files_need_applies_to_both(saved):
    inliers, outliers = saved("in.txt", "2 4\n1 0 0 9\n0 1 0 9\n"), saved("out.txt", "2 4\n1 0 5 9\n1 1 0 9\n")
    result = certify.check(inliers, outliers=outliers, skip=1, columns="0-2", rows=True)
    assert (result.omp, result.omp_ratio.exact) == ("fails", "sqrt(2)")


def test_a_sum_is_not_read_against_the_headers_names():
    frame = pd.DataFrame([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 5]], columns=["a1", "a2", "a3", "a4"])
    with pytest.raises(InputError, match=r"also the name of another atom.*0\*a0"):
        certify.pursue(frame, "a1 + a2", "a1,a2")
    assert certify.pursue(frame, "a0 + a1", "a1,a2").omp == "holds"
    assert certify.pursue(frame, "0*a0 + a1 + a2", "a1,a2").support == [1, 2]


@pytest.mark.parametrize("inliers", [{0: True, 1: True, 2: False}, np.ma.array([0, 1, 5], mask=[0, 0, 1])])
def test_inliers_whose_values_or_mask_would_be_ignored_are_refused(inliers):
    with pytest.raises(InputError, match="takes indices, names or a boolean mask"):
        certify.check(TWO_PLANES, inliers)


def test_a_first_label_is_not_taken_for_a_header_when_one_atom_is_left_out(saved):
    def inliers(text):
        return inliers_of(certify.check(TWO_PLANES, labels=saved("l.txt", text), columns="0-4", class_=1))

    with pytest.raises(InputError, match="'noise' may be the first of 6 labels"):
        inliers("noise\n1\n1\n2\n2\n2\n")
    assert (inliers("label\nnoise\n1\n1\n2\n2\n2\n"), inliers("label\n1\n1\n2\n2\n2\n")) == ([1, 2], [0, 1])


def test_a_catalogue_name_takes_labels_as_a_file_does():
    assert inliers_of(certify.check("lines 4", columns="0-2", labels="a,a,b,b", class_="b")) == [2]
    with pytest.raises(InputError, match="order of the selection"):
        certify.check("lines 4", columns="3,2,1,0", labels="a,a,a,b", class_="b")
    with pytest.raises(InputError, match="no line of labels"):
        certify.cluster("union 6 2 2 5", label_column=0)
    with pytest.raises(InputError, match="shape of its own, 2x3"):
        certify.geometry("lines 3", shape="3x2")


def test_a_part_of_a_gram_matrix_is_advised_rightly():
    gram = "1,0.5,0.1,0.9; 0.5,1,0.2,0.3; 0.1,0.2,1,0; 0.9,0.3,0,1"
    with pytest.raises(InputError, match="same atoms with `columns` and with `keep_rows`"):
        certify.sparsity(gram, gram=True, columns="0-2")
    assert certify.sparsity(gram, gram=True, columns="0-2", keep_rows="0-2", jobs=1).coherence.exact == "1/2"


def test_a_zero_atom_is_named_by_its_number_after_merging():
    assert "atom 1 is zero" in " ".join(repr(certify.sparsity("[1 1 0 0 1; 0 0 0 1 1]", distinct=True, jobs=1)).split())


def test_a_frame_keeps_its_index_beside_a_first_column_of_labels():
    frame = FRAME.T.copy()
    frame.insert(0, "species", list("PPPQQQ"))
    result = certify.check(frame, rows=True, label_column="species", class_="P", keep_rows=list("abd"))
    assert (list(result.atom_names), inliers_of(result)) == (list("abd"), [0, 1])


def test_labels_in_a_row_of_a_complex_array_are_whole_numbers():
    atoms = np.array([[0, 1, 1, 0], [1, 1, 0, 1j], [1, 0, 1, 1]])
    assert inliers_of(certify.check(atoms, label_column=0, class_=1, columns="1-3")) == [0, 1]


def test_a_tolerance_on_divided_atoms_says_so():
    """It is about 100 times as wide as that of the atoms as they were typed."""
    rows = [(1, 100, 0), (1, 100, 100), (1, 2, 100), (1, -100, 100), (1, 1, 0), (1, 1, 1)]
    units = [[f"{x}/sqrt({sum(y * y for y in row)})" for x in row] for row in rows]
    result = certify.check(units, "0-3", rows=True, rank=2, only="omp")
    for report in (result, certify.verify(reread(result), units, rows=True, rank=2)):
        assert "of the data with its common factors divided out and whose" in " ".join(repr(report).split())


def test_a_label_that_ends_in_a_plus_leaves_the_next_number_alone(saved):
    ions = saved("ions.txt", "ion x y z\nCa2+ -1 1 0\nK+ 1 1 0\nCl 1 0 3\n")
    assert certify.sparsity(ions, rows=True, only="coherence").coherence.exact == "sqrt(5)/10"


def test_a_radius_is_not_that_of_the_longer_of_two_repeats():
    atoms = "100,0,60,0.6; 0,100,0,0; 0,0,80,0.8"
    with pytest.raises(InputError, match="merges some that differ"):
        certify.check(atoms, [0, 1], distinct=True, radius=True)
    longer = reread(certify.check(atoms, [0, 1], columns="0-2", radius=True, only="prc"))
    assert certify.verify(longer, atoms, [0, 1], columns="0-2").radius
    assert not certify.verify(longer, atoms, [0, 1], distinct=True).radius


ROWS = pd.DataFrame([[1, 0, 0], [0, 1, 0], [1, 1, 4], [1, 1, 5]], columns=list("xyz"))
CLASSES, OTHER_ORDER = pd.Series(list("aabb")), [2, 0, 3, 1]


@pytest.mark.parametrize(
    "naming", [lambda labels: {"labels": labels, "class_": "a"}, lambda labels: {"inliers": labels == "a"}]
)
def test_a_frame_names_its_rows_even_by_default(naming):
    shuffled = ROWS.iloc[OTHER_ORDER], CLASSES.iloc[OTHER_ORDER]
    for atoms, labels in ((ROWS, CLASSES), shuffled):
        assert certify.check(atoms, rows=True, **naming(labels)).omp == "holds"
    for atoms, labels in ((ROWS, shuffled[1]), (shuffled[0], CLASSES)):
        with pytest.raises(InputError, match="in another order"):
            certify.check(atoms, rows=True, **naming(labels))


@pytest.mark.parametrize("text", ["z,y,x\n0,1,1\n", "name,value\nz,0\ny,1\nx,1\n"])
def test_a_signals_file_names_its_coordinates(text, saved):
    assert certify.pursue(ROWS, saved("s.csv", "x,y,z\n1,1,0\n"), [0, 1], rows=True).omp == "holds"
    with pytest.raises(InputError, match="in another order"):
        certify.pursue(ROWS, saved("s.csv", text), [0, 1], rows=True)


@pytest.mark.parametrize("text", ["label,name\nb,r\na,p\nb,s\na,q\n", ",name,label\n0,r,b\n1,p,a\n2,s,b\n3,q,a\n"])
def test_the_names_may_stand_in_any_column_of_the_labels(text, saved):
    with pytest.raises(InputError, match="in another order"):
        certify.check(ROWS.set_axis(list("pqrs")), rows=True, labels=saved("l.csv", text), class_="a")


def test_names_settle_which_order_labels_are_in():
    atoms, labels = ROWS.set_axis(list("pqrs")), CLASSES.set_axis(list("pqrs"))
    for given in (labels, labels[list("rpsq")]):
        assert inliers_of(certify.check(atoms, rows=True, labels=given, class_="a", keep_rows="r,p,s,q")) == [1, 3]


def test_a_sum_may_be_numpys_text():
    assert certify.pursue(ROWS, np.str_("a0 + a1"), rows=True).support == [0, 1]


@pytest.mark.parametrize(("signal", "term"), [("a1 + a2", "0*a0"), ("unit(a1) + unit(a2)", "0*unit(a0)")])
def test_the_advice_on_a_sum_can_be_followed(signal, term):
    frame = pd.DataFrame(np.eye(4, dtype=int), columns=["a1", "a2", "a3", "a4"])
    with pytest.raises(InputError) as refusal:
        certify.pursue(frame, signal)
    assert str(refusal.value).endswith(f" {term}.")
    assert certify.pursue(frame, f"{signal} + {term}").support == [1, 2]


def test_greek_in_a_header_or_a_label_is_a_name(saved):
    points = saved("p.csv", "$\\mu$,$\\sigma^2$,label\n1,0,$\\phi$\n2,0,$\\phi$\n0,1,$\\varphi$\n0,2,$\\varphi$\n")
    assert inliers_of(certify.check(points, rows=True, label_column="label", class_="$\\varphi$")) == [2, 3]
