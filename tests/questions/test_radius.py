"""`radius`: both bounds mean what they say, by the other commands and by the oracle."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import certify
from certify import InputError
from tests import oracle
from tests.support import assert_verifies, partitions, reread, run

EXAMPLE = [[5, 0, 4], [0, 5, 0], [0, 0, 3]]
TYPED = "5,0,4; 0,5,0; 0,0,3"
OPPOSITE = {"holds": "fails", "fails": "holds"}
PLANES = np.array([[9, 0, 6, 0, 0, 0], [0, 9, 6, 0, 0, 0], [0, 0, 0, 9, 0, 6], [0, 0, 0, 0, 9, -6]]).tolist()


def assert_both_bounds(ask, matrix, **options):
    """`ask` is a question with all but its dictionary."""
    result = ask(matrix, radius=True, **options)
    assert_verifies(result)
    assert result.radius.keys() == {name for name, verdict in result.verdicts.items() if verdict != "undecided"}
    for name, radius in result.radius.items():
        if Fraction(radius.lower):
            assert ask(matrix, tolerance=radius.lower, **options).verdicts[name] == result.verdicts[name]
        if radius.flip:
            moves = np.abs(np.array(matrix, float) - np.vectorize(Fraction)(radius.flip).astype(float))
            assert float(radius.lower) < moves.max() <= float(radius.distance)
            assert radius.upper in ("0", radius.distance)
            assert ask(radius.flip).verdicts[name] == OPPOSITE[result.verdicts[name]]
    return result


def of_inliers(*inliers, **fixed):
    return lambda matrix, **options: certify.check(matrix, inliers, **fixed, **options)


def ratios(result):
    return {name: float(radius.upper) / float(radius.lower) for name, radius in result.radius.items()}


@pytest.mark.parametrize("normalize", [True, False])
def test_the_bounds_are_close_for_verdicts_that_hold_and_that_fail(normalize):
    assert max(ratios(assert_both_bounds(of_inliers(0, 1, normalize=normalize), EXAMPLE)).values()) < 12


def test_a_known_radius_is_enclosed():
    """In one dimension, without normalising, the inlier 5 and the outlier 2 meet when each has moved by 3/2."""
    for radius in certify.check([[5, 2]], [0], normalize=False, radius=True).radius.values():
        assert 1 <= float(radius.lower) < 1.5 <= float(radius.upper) <= 1.6


def test_a_gram_matrix_moves_in_its_inner_products():
    result = assert_both_bounds(of_inliers(0, 1, gram=True), [[25, 0, 20], [0, 25, 0], [20, 0, 25]])
    assert all(radius.flip for radius in result.radius.values())


def test_noisy_data_is_measured_as_read_and_its_flips_have_the_rank_given():
    random = np.random.default_rng(3)
    flat = np.linalg.qr(random.normal(size=(6, 2)))[0] @ random.normal(size=(2, 5))
    data = np.hstack([flat + 1e-5 * random.normal(size=flat.shape), random.normal(size=(6, 6))])
    result = assert_both_bounds(of_inliers(*range(5)), data, rank=2)
    assert all(ratios(result)[name] < 10 for name in ("prc", "drc", "omp"))
    assert certify.check(result.radius["omp"].flip, range(5)).rank == 2
    assert result.radius["theorem14"].upper == "Infinity"
    assert "dependent inliers never meet it" in repr(result)


def test_classes():
    result = assert_both_bounds(lambda matrix, **options: certify.cluster(matrix, list("aaabbb"), **options), PLANES)
    assert len(result.radius) == 4
    assert max(ratios(result).values()) < np.inf


@pytest.mark.parametrize(("level", "normalize"), [(1, True), (2, True), (2, False), (3, True)])
def test_supports_of_one_size(level, normalize):
    def ask(matrix, **options):
        return certify.sparsity(matrix, level=level, normalize=normalize, jobs=1, **options)

    frame = [[9, 0, 0, 0, 4], [0, 9, 0, 0, 5], [0, 0, 9, 0, 4], [0, 0, 0, 9, 6]]
    result = assert_both_bounds(ask, frame)
    assert all(float(radius.lower) > 0.01 for radius in result.radius.values())
    assert all(radius.flip for name, radius in result.radius.items() if result.verdicts[name])


@pytest.mark.parametrize("gram", [False, True])
def test_two_lines_fail_only_when_they_meet(gram):
    points = np.array([[1, 2, 0, 0], [0, 0, 1, 3]])
    result = certify.cluster(points.T @ points if gram else points, list("aabb"), gram=gram, radius=True)
    assert all(radius.flip for radius in result.radius.values())


def test_atoms_whose_lengths_no_double_can_compare():
    assert_verifies(certify.check([["1e200", 0, 4], [0, "1e-200", 0], [0, 0, 3]], [0, 1], only="prc", radius=True))


def test_a_dictionary_that_is_held_in_parts():
    atoms = np.random.default_rng(0).normal(size=(100, 700))
    radius = certify.check(atoms, [0, 1], only="theorem14", radius=True, time_limit=0).radius["theorem14"]
    assert 0 < float(radius.lower) < float(radius.upper)


def test_a_dependence_that_any_move_breaks():
    radius = certify.sparsity([[1, 0, 1], [0, 1, 0]], level=1, only="unique", radius=True).radius["unique"]
    assert radius.lower == "0"
    assert float(radius.upper) < 1e-9


def test_levels_have_no_radius():
    with pytest.raises(InputError, match="Add level=M"):
        certify.sparsity(EXAMPLE, radius=True)


def test_the_lasso():
    def ask(matrix, **options):
        return certify.cluster(matrix, list("aaabbb"), lambda_="1/2", only="ssc_lasso", **options)

    assert ratios(assert_both_bounds(ask, PLANES))["ssc_lasso"] < 30


@settings(max_examples=10)
@given(partitions())
def test_the_oracle_agrees_on_every_flip(case):
    atoms, inliers = case
    result = certify.check(atoms, inliers, rows=True, radius=True)
    assert_verifies(result)
    for name, radius in result.radius.items():
        assert float(radius.lower) <= float(radius.upper)
        if radius.flip:
            truth = oracle.check(list(zip(*radius.flip, strict=True)), inliers)
            assert (truth["rank"], truth["verdicts"][name]) == (result.rank, OPPOSITE[result.verdicts[name]])


def test_a_tie_has_the_radius_0_and_a_flip_very_near():
    result = certify.check([[1, 0, 1], [0, 1, 1], [0, 0, "sqrt(2)"]], [0, 1], radius=True)
    for name in ("prc", "drc", "omp"):
        radius = result.radius[name]
        assert (radius.lower, radius.upper) == ("0", "0")
        assert float(radius.distance) < 1e-9
        assert certify.check(radius.flip, [0, 1]).verdicts[name] == "holds"


def test_a_tie_that_no_move_breaks():
    simplex = certify.check([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], [0, 1], only="theorem14", radius=True)
    assert simplex.to_json()["radius"] == {"theorem14": {"lower": "0", "upper": "Infinity"}}


def test_a_verdict_that_the_tolerance_withholds_has_no_radius():
    result = certify.check(EXAMPLE, [0, 1], tolerance="0.111", radius=True)
    assert result.radius.keys() == {"theorem14", "omp", "bp"}
    assert result.radius["omp"].lower == "0.111"


@pytest.mark.parametrize("factor", ["1e-400", "1e-30", "1e30", "1e400"])
def test_the_bounds_scale_with_the_data(factor):
    scaled = [[f"{x}*{factor}" for x in row] for row in EXAMPLE]
    radius = certify.check(scaled, [0, 1], only="prc", radius=True).radius["prc"]
    assert Fraction(radius.lower) / Fraction(factor) == Fraction("0.078")
    assert Fraction(radius.upper) / Fraction(factor) < Fraction("0.4")


def test_atoms_keep_their_irrational_factors():
    roots = [[f"9*sqrt({p})" if i == j else 0 for j, p in enumerate((2, 3, 5, 6, 10))] for i in range(5)]
    result = certify.check(roots, [0, 1], only="theorem14", radius=True)
    assert result.certificate()["dictionary"]["atoms"][0][0] == "9*sqrt(2)"
    assert float(result.radius["theorem14"].lower) > 0.5


def test_a_short_time_limit_leaves_true_bounds():
    points = np.random.default_rng(0).integers(-9, 9, (8, 30))
    assert_verifies(certify.check(points, range(5), radius=True, time_limit=0.05))


def test_it_is_in_every_form_of_the_result():
    result = certify.check(EXAMPLE, [0, 1], only="prc", radius=True)
    radius = result.radius["prc"]
    for page in (repr(result), result.latex(), result.explain(), result._repr_markdown_()):
        assert "radius" in page
        assert radius.lower in page
        assert radius.upper in page
    assert radius.flip[0][0] in result.explain()
    assert "radius" not in certify.check(EXAMPLE, [0, 1]).to_json()


def test_saved_flips_are_read_exactly(tmp_path):
    done = run("check", TYPED, "--inliers", "0,1", "--only", "prc,drc", "--save-flips", "near", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["radius"].keys() == {"prc", "drc"}
    for name, verdict in (("prc", "holds"), ("drc", "fails")):
        flipped = certify.check(tmp_path / "near" / f"{name}.csv", [0, 1])
        assert (flipped.verdicts[name], flipped.tolerance) == (verdict, None)


def test_a_flip_never_replaces_the_input(tmp_path):
    (path := tmp_path / "prc.csv").write_text("5,0,4\n0,5,0\n0,0,3\n")
    with pytest.raises(InputError, match="overwrite the input"):
        certify.check(path, [0, 1], save_flips=tmp_path)
    with pytest.raises(InputError, match="takes a folder"):
        certify.check(EXAMPLE, [0, 1], save_flips=path)
    assert path.read_text() == "5,0,4\n0,5,0\n0,0,3\n"


def test_recognized_numbers_have_no_radius():
    with pytest.raises(InputError, match="recognize=True"):
        certify.check(EXAMPLE, [0, 1], radius=True, recognize=True)


@pytest.mark.parametrize(
    ("mine", "shown"),
    [
        (EXAMPLE, True),
        ([["10/2", 0, 4], [0, 5, 0], [0, 0, 3]], True),
        ([[1, 0, 4], [0, 1, 0], [0, 0, 3]], False),
        ([[0, 5, 0], [5, 0, 4], [0, 0, 3]], False),
    ],
    ids=["the same", "written otherwise", "scaled", "reflected"],
)
def test_a_referee_sees_a_radius_only_of_their_own_entries(mine, shown):
    checked = certify.verify(reread(certify.check(EXAMPLE, [0, 1], only="prc", radius=True)), mine, [0, 1])
    assert checked.valid or not shown
    assert ("radius" in checked.to_json()) is shown
    assert ("at most" in repr(checked)) is shown


def test_a_referees_common_factors_are_not_divided_out_of_a_radius():
    tiny = [[f"sqrt({p})/1000" if i == j else 0 for j, p in enumerate((2, 3, 5, 6, 10))] for i in range(5)]
    checked = certify.verify(reread(certify.check(np.eye(5, dtype=int), [0], only="prc", radius=True)), tiny, [0])
    assert checked.valid
    assert checked.radius == {}


def test_the_flips_of_merged_points_come_with_their_labels(tmp_path):
    points = "5,-5,0,0,0,3,0; 0,0,0,5,1,4,1; 0,0,5,0,0,0,3; 0,0,0,0,5,0,5"
    labels = ['b, "1"' if label == "b" else label for label in "bbababa"]
    result = certify.cluster(points, labels, distinct=True, only="ssc_omp", save_flips=tmp_path)
    flipped = certify.cluster(tmp_path / "ssc_omp.csv", tmp_path / "flips.labels.txt", only="ssc_omp")
    assert {str(result.ssc_omp), str(flipped.ssc_omp)} == {"holds", "fails"}
    assert flipped.proof.question == result.proof.question
