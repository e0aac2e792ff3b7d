"""Reports say no more than is proved, whatever a valid certificate leaves out."""

import json

import pytest

import certify
from certify.notation.cells import write_cells
from certify.notation.digits import approximate, shown, signed
from certify.notation.tex import value
from tests.report.support import THREE_LINES, example
from tests.support import ROOT, reread

STORED = sorted((ROOT / "tests" / "certificates").glob("*.json"))


def claim(lower, upper, exact=None):
    return {"lower": lower, "upper": upper, "exact": exact}


def one_line(text):
    return " ".join(str(text).split())


@pytest.mark.parametrize(
    ("number", "digits", "text"),
    [
        ("1234567.8", 6, "1.23456...e+6"),
        ("12345.6", 4, "1.234...e+4"),
        ("123456.7", 6, "123456..."),
        ("1e3", 2, "1000"),
    ],
)
def test_no_zero_passes_for_a_digit(number, digits, text):
    assert approximate(claim(number, number), digits) == text


def test_a_closed_form_lies_in_an_interval_and_does_not_equal_it():
    root = claim("0.866", "0.867", "sqrt(3)/2")
    assert (shown(root), value(root).tex) == ("sqrt(3)/2 in [0.866, 0.867]", r"\frac{\sqrt{3}}{2} \in [0.866, 0.867]")


@pytest.mark.parametrize(
    ("lower", "upper", "text"),
    [
        ("0.49999999", "0.50000001", "~0.5"),
        ("9.9999999e399", "1.0000001e400", "~1e+400"),
        ("-1.0000001e-400", "-9.9999999e-401", "~-1e-400"),
        ("0.3", "5", "[0.3, 5]"),
    ],
)
def test_a_rounded_entry_is_near_the_number(lower, upper, text):
    assert signed(claim(lower, upper)) == text


def test_a_dual_point_beyond_doubles_is_rounded_rightly():
    result = certify.check([[1, 1, 1], [0, "1e-400", 1], [0, 0, 1]], [0, 1], as_written=True)
    assert "cell +0 -1, about (1, -2e+400, 0)" in one_line(result)


def test_the_legend_names_the_rungs_that_are_shown():
    assert "Only sufficient: PRC, DRC. Necessary and sufficient: OMP, BP." in str(
        certify.check(THREE_LINES, "0-2", normalize=False)
    )
    assert "Only sufficient" not in str(certify.check(THREE_LINES, "0-2", only="omp"))


def test_a_dual_point_is_blamed_only_if_an_outlier_is_too_close_to_it():
    """The outlier is orthogonal to the dual point (1, -1), and the DRC fails at (1, 1)."""
    result = certify.check([[1, 0, 2], [0, 1, 2], [0, 0, 1]], [0, 1])
    assert "too close to the dual point of cell +0 +1" in one_line(result)
    document = reread(result)
    point = {"rule": "point", "cell": write_cells(2 * result.proof.inliers + [0, 1], 3)}
    document["evidence"] = [{"rule": "basis", "atoms": [0, 1]}, point]
    document["claims"] = {"verdicts": {"drc": "fails"}, "ties": [], "ties_undecided": ["drc"]}
    checked = certify.verify(document)
    assert checked.valid and "too close" not in one_line(checked)
    assert "of rank 2, counting from 0. 4 dual points, by Lemma 2." in one_line(checked)


def test_nothing_is_said_of_points_on_which_nothing_is_claimed():
    document = reread(example("names"))
    del document["claims"]["points"]
    checked = certify.verify(document)
    assert checked.valid and "at every point" not in one_line(checked)


def test_a_proposition_gives_the_distance_from_the_span():
    assert "Its distance from the span is $d = 3$" in one_line(example("outside the span").latex())


def test_the_margins_include_the_outlier_that_breaks_each_condition():
    """The first outlier is the best for OMP, and the only one that breaks the PRC."""
    outliers = [[3, 0, 2], *([1, 1, 1 + k / 1024] for k in range(500, 530))]
    result = certify.check([[1, 0, 0], [0, 1, 0], *outliers], [0, 1], rows=True, as_written=True)
    lines = result.plot(picture="margins").axes[0].lines
    marks = next(line.get_xdata() for line in lines if line.get_label().startswith("PRC"))
    assert (len(marks), marks.max()) == (24, pytest.approx(3 * (2 / 13) ** 0.5))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_certificate_without_evidence_is_shown_and_promises_nothing(path):
    bare = json.loads(path.read_text("utf-8")) | {"evidence": [], "claims": {}}
    bare.pop("radius", None)
    bare.get("tolerance", {})["evidence"] = []
    checked = certify.verify(bare)
    for page in (repr(checked), checked.latex(), checked.explain(), checked._repr_markdown_()):
        assert not any(word in page for word in ("None", "holds", "is met", "guaranteed", "recovers"))


@pytest.mark.filterwarnings("error")
def test_loose_bounds_stay_within_their_picture():
    document = reread(example("names"))
    for bounds in document["claims"]["subspaces"][0]["values"].values():
        bounds.update(claim("-5", "9999999"))
    figure = certify.verify(document).plot(picture="classes")
    assert max(max(line.get_xdata()) for line in figure.axes[0].lines) <= 1
    figure.encoded("png", 20)
