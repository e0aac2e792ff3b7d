"""Pictures: that they can be drawn of anything, that they are right, and how they are saved."""

import subprocess
import sys

import numpy as np
import pytest

import certify
from certify.report import pictures
from tests.report.support import KINDS, THREE_LINES, example
from tests.support import run


def drawn(figure, start):
    """The points of the line or the polygon whose label starts so."""
    artists = [artist for axes in figure.axes for artist in (*axes.lines, *axes.patches)]
    (artist,) = [artist for artist in artists if artist.get_label().startswith(start)]
    return artist.get_xydata() if hasattr(artist, "get_xydata") else artist.get_xy()


def points(array):
    return {tuple(row) for row in np.round(array, 9).tolist()}


def words(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_every_result_has_a_picture(kind):
    assert example(kind).plot().encoded("png", dpi=40).startswith(b"\x89PNG")


def test_the_plane_has_the_right_regions_dual_points_and_shadow():
    figure = certify.check([[4, 4, 2], [3, -3, 1], [0, 0, 2]], [0, 1]).plot(picture="geometry")
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    assert points(drawn(figure, r"$\mathcal{K}")) == points(corners * [0.8, 0.6])
    assert points(drawn(figure, "DRC")) == points(corners * 0.6)
    assert np.allclose(np.linalg.norm(drawn(figure, "incircle"), axis=1), 0.6)
    assert points(drawn(figure, "dual points")) == points([[1.25, 0], [-1.25, 0], [0, 5 / 3], [0, -5 / 3]])
    assert np.allclose(drawn(figure, "outliers"), [[2 / 3, 1 / 3]])


def test_a_solid_shows_each_dual_point_once():
    assert len(drawn(certify.geometry(certify.catalog("icosahedron")).plot(picture="geometry"), "dual points")) == 20
    assert len(drawn(certify.geometry(certify.catalog("cube", 3)).plot(picture="geometry"), "dual points")) == 6


@pytest.mark.parametrize("kind", ["three lines", "thin", "gram", "not normalised"])
def test_the_worst_margins_are_the_certified_values(kind):
    result = example(kind)
    figure, r = result.plot(picture="margins"), float(result.inradius)
    wanted = {"PRC": float(result.subspace_coherence) / r, "DRC": float(result.dual_coherence) / r}
    for name, ratio in (wanted | {"OMP": float(result.omp_ratio)}).items():
        assert drawn(figure, name)[:, 0].max() == pytest.approx(ratio, rel=1e-4)


def test_the_ladder_carries_the_verdicts():
    shown = words(example("three lines").plot(picture="ladder"))
    assert [shown.count(word) for word in ("✓ holds", "✗ not met (tie)", "✗ fails (tie)", "✗ not met")] == [2, 2, 3, 1]
    assert words(example("withheld").plot(picture="ladder")).count("? undecided: withheld") == 5
    assert "needs unit atoms" in words(
        certify.check("1,0,2; 0,1,0; 0,0,9", [0, 1], normalize=False).plot(picture="ladder")
    )


@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_suffix_chooses_the_format_and_the_bytes_repeat(tmp_path, suffix, start):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        certify.geometry([[1, 0], [0, 1]], plot=path, picture="gram")
    assert paths[0].read_bytes().startswith(start) and paths[0].read_bytes() == paths[1].read_bytes()
    assert sorted(tmp_path.iterdir()) == paths


def test_a_picture_never_replaces_an_input_or_the_certificate(tmp_path):
    path = tmp_path / "atoms.svg"
    path.write_text("1,0\n0,1\n")
    for attempt in (lambda: certify.geometry(path, plot=path), lambda: certify.geometry(path).plot(path)):
        with pytest.raises(certify.InputError, match="overwrite the input"):
            attempt()
    with pytest.raises(certify.InputError, match="another option writes"):
        certify.geometry(path, plot=tmp_path / "both.png", output=tmp_path / "both.png")
    assert path.read_text() == "1,0\n0,1\n" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plot": "a.jpg"}, "must end in .png"),
        ({"plot": "no/such/folder.png"}, "folder does not exist"),
        ({"plot": "a.png", "picture": "pie"}, "Choose from geometry"),
        ({"picture": "ladder"}, "Give plot=FILE too"),
    ],
)
def test_a_bad_request_is_refused_before_the_input_is_read(options, message):
    with pytest.raises(certify.InputError, match=message):
        certify.check("no such file.csv", [0], **options)


def test_a_picture_that_does_not_apply_says_why():
    with pytest.raises(certify.InputError, match="rank, at most 3"):
        example("geometry").plot(picture="geometry")
    with pytest.raises(certify.InputError, match="Choose from levels, constants, gram"):
        example("levels").plot(picture="ladder")


def test_without_matplotlib_the_extra_is_named_before_any_work(monkeypatch):
    monkeypatch.setattr(pictures.request, "find_spec", lambda _: None)
    with pytest.raises(certify.InputError, match=r"pip install .*\[plot\]"):
        certify.check("no such file.csv", [0], plot="a.png")


def test_matplotlib_is_loaded_only_for_a_picture():
    code = "import certify, sys; r = certify.geometry([[1]]); r.latex(), r.explain(), r._repr_markdown_()"
    command = [sys.executable, "-c", f"{code}; print('matplotlib' in sys.modules)"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "False\n"


def test_verify_draws_what_it_has_checked(tmp_path):
    certify.check(THREE_LINES, "0-2", output=tmp_path / "c.json")
    assert run("verify", "c.json", "c.json", "--plot", "a.png", cwd=tmp_path).returncode == 2
    done = run("verify", "c.json", "--plot", "a.png", "--picture", "ladder", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "") and (tmp_path / "a.png").stat().st_size > 10_000


def test_a_shadow_at_rank_3_says_whether_it_is_inside():
    """The first outlier lies along the usual line of sight, so it would seem to be at the centre."""
    result = certify.check([[1, 0, 0, 8, 1, 4], [0, 1, 0, 4, 0, 0], [0, 0, 1, 4, 0, 0], [0, 0, 0, 1, 9, 3]], [0, 1, 2])
    marks = {line.get_label(): line.get_xydata() for line in result.plot(picture="geometry").axes[0].lines}
    outside, between, inside = (
        next(marks[k] for k in marks if word in k) for word in ("outside", "but not", "e the in")
    )
    assert (len(outside), len(between), len(inside)) == (1, 1, 1)
    assert (outside**2).sum() == pytest.approx(96 / 97, rel=1e-3)


def test_a_cube_has_one_polygon_for_each_face_that_is_seen():
    faces = certify.geometry([[1, 0, 0], [0, 1, 0], [0, 0, 1]]).plot(picture="geometry").axes[1].collections[0]
    assert [len(path.vertices) - 1 for path in faces.get_paths()] == [4, 4, 4]


def test_a_picture_can_be_drawn_in_given_axes():
    from matplotlib.figure import Figure

    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert certify.check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], [0, 1]).plot(ax=left) is figure
    certify.geometry("icosahedron").plot(ax=right)
    assert r"\dfrac{\sqrt{2}}{2}" in left.get_title() and left.lines and len(right.child_axes) == 2
