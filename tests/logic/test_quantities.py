"""What each name of a number means in a statement, question by question."""

import pytest

import certify
from certify.exact.errors import InputError, Undecided
from certify.kernel.cluster.proof import Cluster
from certify.kernel.noise.gain import NoisyPartition
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.pursuit.proof import Pursuit
from certify.kernel.sparsity import Sparsity, spark
from certify.logic.quantities import INFINITE, Supposition, counts, quantity
from tests.kernel.support import AXES, CORNER, SIX, assume, begin, between, ends, partition, planar


def named(proof, name, argument=None):
    return ends(quantity(proof, name, argument))


def test_a_tolerance_keeps_the_dimension_of_coordinates_but_not_the_rank_of_a_gram_matrix():
    def verdict(**options):
        return certify.check([[2, 1], [1, 2]], [0], only="theorem14", **options).satisfies("dimension == 2")

    assert verdict(gram=True) == verdict(tolerance="0.01") == "holds"
    assert verdict(gram=True, tolerance="0.01") == "undecided"


def test_only_check_counts_outliers():
    assert counts(partition())["outliers"] == 1
    assert "outliers" not in counts(certify.geometry([[1, 0], [0, 1]]).proof)


def test_the_support_of_the_lasso_is_counted_once_it_is_known():
    question = {"signal": {"coordinates": ["3", "1"]}}
    assert "lasso_support" not in counts(begin(Pursuit, CORNER, question))
    assert counts(begin(NoisyPursuit, CORNER, question | {"lambda": "2"}))["lasso_support"] is None
    assert named(certify.pursue([[1, 0], [0, 1]], [3, 1], lambda_=2).proof, "lasso_support") == (1, 1)


def test_the_gain_is_infinite_only_where_omp_is_proved_to_fail():
    def noisy(noise, *ratio):
        return assume(begin(NoisyPartition, CORNER, {"inliers": [0, 1], "noise": noise}), between("omp_ratio", *ratio))

    for name in ("noise_gain", "lambda_safe"):
        assert quantity(noisy("1", 1), name, None) is INFINITE
        assert named(noisy("1", "1/2"), name) == named(noisy("1", 0, "1/2"), name) == (0, None)
    assert INFINITE.upper is None and INFINITE.lower.compare(10**1000) == 1
    assert named(noisy("1", 1, 2), "omp_ratio") == (1, 2)
    for proof, name, argument in ((noisy(None, 1), "lambda_safe", None), (noisy("1", 1), "noise_gain", "1")):
        with pytest.raises(InputError, match="not a number here"):
            quantity(proof, name, argument)


def test_one_signal_has_a_safe_lambda_though_omp_fails_on_it():
    question = {"signal": {"coordinates": ["1", "1"]}, "inliers": [0, 1], "lambda": None}
    proof = begin(NoisyPursuit, CORNER, question, {"rule": "omp"})
    assert proof.standing("omp").verdict == "fails" and named(proof, "lambda_safe")[0] == 0


def test_the_kruskal_rank_is_one_below_the_spark_or_is_the_number_of_atoms():
    def knowing(atoms, least):
        return assume(begin(Sparsity, atoms, {}), spark.SPARK_AT_LEAST.proved(least))

    assert [named(knowing(SIX, 4), name) for name in ("spark", "kruskal_rank")] == [(4, 6), (3, 5)]
    assert [named(knowing(AXES, 3), name) for name in ("spark", "kruskal_rank")] == [(3, None), (2, 3)]
    assert quantity(knowing(AXES, 4), "spark", None) is INFINITE and named(knowing(AXES, 4), "kruskal_rank") == (3, 3)


@pytest.fixture(scope="module")
def constants():
    """Each atom has the product 1 with both of the others, so the Babel function of size 1 is 1."""
    atoms = [[1, 1, 0], [1, 0, 1], [0, 1, 1]]
    return certify.sparsity(atoms, level=2, normalize=False, only="babel_function").proof


def test_a_constant_is_of_the_size_in_brackets_or_else_of_the_level(constants):
    assert [named(constants, "babel_function", size) for size in ("2", None)] == [(2, 2)] * 2
    for size in (1, 3):
        assert quantity(constants, "babel_function", str(size)) is constants.constant("babel_function", size)


@pytest.mark.parametrize("size", ["0", "4", "-1", "3/2", "omp", "1" * 5000], ids=lambda size: size[:5])
def test_a_constant_has_no_other_sizes(constants, size):
    with pytest.raises(InputError, match="a size from 1 to 3"):
        quantity(constants, "nsc", size)


@pytest.mark.parametrize(
    ("name", "argument", "reason"),
    [
        ("nsc", None, "needs --level"),
        ("level", None, "name of a condition"),
        ("level", "spark", "name of a condition"),
        *[(name, "1", "not a number here") for name in ("spark", "kruskal_rank", "coherence", "atoms")],
    ],
)
def test_what_sparsity_refuses(name, argument, reason):
    with pytest.raises(InputError, match=reason):
        quantity(begin(Sparsity, SIX, {}), name, argument)


@pytest.mark.parametrize("name", ["spark", "kruskal_rank", "level", "nsc", "classes", "noise_gain"])
def test_a_partition_has_no_numbers_of_other_questions(name):
    with pytest.raises(InputError, match="not a number here"):
        quantity(partition(between("omp_ratio", 1)), name, None)


def test_a_wrong_name_is_answered_with_the_nearest_one():
    with pytest.raises(InputError, match=r"Did you mean inradius\?$"):
        quantity(partition(), "INRADIOUS", None)


def test_values_exist_only_where_every_class_in_question_is_spanned():
    proof = planar()
    assert named(proof, "inradius", "a")[0] == 0
    for label in ("b", None):
        with pytest.raises(Undecided):
            quantity(proof, "inradius", label)


def test_a_label_names_one_class_or_is_refused():
    proof = begin(Cluster, [[1]] * 6, {"labels": ["1", "01", "2.0", "2.0", "6/2", "b"]})
    assert named(proof, "size", "2") == (2, 2) and named(proof, "size", "b") == (1, 1)
    for label, reason in (("1", "the same number"), ("3", "no class has"), ("c", "no class has")):
        with pytest.raises(InputError, match=reason):
            quantity(proof, "size", label)


def test_labelled_points_with_a_lambda_have_values_of_their_own():
    proof = certify.cluster([[1, 2]], [1, 1], lambda_="1/2").proof
    assert named(proof, "lambda_trivial") == ends(proof.value("lambda_trivial"))


def test_a_supposition_must_say_what_its_numbers_are():
    with pytest.raises(NotImplementedError):
        quantity(begin(Supposition, [[1]], {}), "atoms", None)
