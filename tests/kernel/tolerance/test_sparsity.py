"""Whatever `sparsity` proves of a tolerance must be true of its hardest members."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact.errors import Rejected
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity, spark
from certify.kernel.zeros import WithZeros
from certify.search.sparsity.failures import offer_dependence, offer_heavy, offer_support
from certify.search.sparsity.patterns import Patterns
from tests.campaign.truth import false_of_member
from tests.kernel.sparsity.support import proof_of, spanned, within
from tests.kernel.support import BASIS, FAILS, OPEN, STRICTLY
from tests.support import reread


def texts(atoms):
    return [[str(Fraction(x)) for x in atom] for atom in atoms]


def flattering(member, tolerance, rng):
    """The corner of the box around a member at which some set of its atoms looks most independent, or any corner."""
    chosen = rng.choice(len(member), rng.integers(1, min(member.shape) + 1), replace=False)
    left, _, right = np.linalg.svd(member[chosen].astype(float), full_matrices=False)
    corner = rng.choice([-1, 1], member.shape)
    if rng.random() < 0.5:
        corner[chosen] = np.where(np.outer(left[:, -1], right[-1]) < 0, -1, 1)
    return member.astype(object) + corner.astype(object) * tolerance


def attack(seed):
    """Claims about data on whose box a member with ties and dependences lies, and those that are false of it."""
    rng = np.random.default_rng(seed)
    dimension, most = rng.integers(2, 5), rng.choice([1, 1, 2, 6])
    member = rng.integers(-most, most + 1, (rng.integers(2, dimension + 3), dimension))
    if seed % 3 == 0:
        member = np.vstack([np.eye(dimension, dtype=int) * rng.integers(1, 4), member[:2]])
    member[~member.any(1), 0] = 1
    tolerance, normalize = Fraction(1, int(rng.choice([4, 30, 1000, 10**7, 10**30]))), seed % 4 > 0
    data, gram = flattering(member, tolerance, rng), seed % 7 == 0
    if gram:
        member = member @ member.T
        data = member + np.eye(len(member), dtype=object) * tolerance
    level = int(rng.integers(1, min(len(member), 3) + 1)) if seed % 2 else None
    result = certify.sparsity(
        texts(data), level, rows=True, gram=gram, normalize=normalize, tolerance=str(tolerance), jobs=1, digits=12
    )
    dictionary = {"gram" if gram else "atoms": texts(member.tolist()), "normalize": normalize}
    certificate = reread(result)
    return certificate, false_of_member(certificate, {"dictionary": dictionary})


@pytest.mark.parametrize("seed", range(24))
def test_no_claim_is_false_of_a_member_at_a_corner(seed):
    certificate, wrong = attack(seed)
    assert wrong == []
    assert certify.verify(certificate, time_limit=0, memory_limit=0).valid


def passes(proof, step):
    try:
        proof.accept(step)
    except Rejected:
        return False
    return True


@pytest.mark.parametrize(("tolerance", "proved"), [("0.0009", True), ("0.001", False)])
def test_independence_is_proved_up_to_the_edge_and_no_further(tolerance, proved):
    """Moving each entry by 0.001 makes the first two atoms equal, and the moves point straight at each other."""
    centre = spanned([["1.001", "0.999"], ["0.999", "1.001"], [1, -3]], normalize=False)
    assert passes(within(tolerance, centre), {"rule": "independent", "size": 2}) is proved


@pytest.mark.parametrize("part", [0, 2**22])
@pytest.mark.parametrize("size", [2, 3, 5, 6])
def test_every_nearly_dependent_set_is_met(size, part, monkeypatch):
    monkeypatch.setattr(spark, "PART", part)
    rng = np.random.default_rng(size)
    atoms = rng.integers(-999, 1000, (9, 6))
    assert passes(within("1e-3", spanned(atoms)), {"rule": "independent", "size": size})
    for *others, last in list(combinations(range(9), size))[:: 1 + size * 2]:
        planted = atoms.astype(object)
        planted[last] = rng.choice([-2, -1, 1, 3], size - 1) @ atoms[others] + rng.choice([-1, 1], 6) * Fraction(
            1, 1000
        )
        assert not passes(within("1e-3", spanned(planted)), {"rule": "independent", "size": size})


def test_independence_needs_the_span_and_no_more_atoms_than_its_rank():
    with pytest.raises(Rejected, match="span"):
        within("1e-9", proof_of([[1, 0], [0, 1]])).accept({"rule": "independent", "size": 2})
    assert not passes(within("1e-9", spanned([[1, 0, 0], [0, 1, 0], [1, 1, 0]])), {"rule": "independent", "size": 3})


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("name", ["prc", "drc", "omp"])
def test_a_sweep_does_not_pass_where_a_member_ties(name, ties):
    """With 0.499 raised to 0.5, the support of the first two atoms ties in all three."""
    centre = proof_of([[1, 0, 0], [0, 1, 0], ["0.499", "0.499", 3]], normalize=False)
    step = {"rule": "sweep", "condition": name, "size": 2, "ties": ties}
    assert passes(within("1e-6", centre), step)
    assert not passes(within("0.001", centre), step)


def test_the_centres_own_sweeps_do_not_carry_over():
    centre = proof_of([[1, 0, 0], [0, 1, 0], [1, 1, "1e-9"]])
    centre.accept({"rule": "independent", "size": 3})
    centre.accept({"rule": "sweep", "condition": "omp", "size": 1, "ties": False})
    nearby = within("1e-9", centre)
    assert (nearby.spark_bounds(), nearby.level_bounds("omp")) == ((2, None), (0, 3))


def test_a_finding_that_does_not_carry_over_leaves_no_trace():
    assert within("1e-9", spanned([[1, 0], [0, 1]])).findings == []


def test_the_babel_bound_is_widened():
    centre = proof_of([[1, 0, 0], [0, 1, 0], [1, 1, "2.6458"]])  # both products lie just below 1/3
    for tolerance, bounds in (("1e-9", (2, 2)), ("1e-4", (1, 2))):
        (nearby := within(tolerance, centre)).accept({"rule": "babel"})
        assert nearby.level_bounds("babel") == bounds
    assert not passes(within("1e-9", proof_of([[1, 0], [0, 1]], normalize=False)), {"rule": "babel"})


@pytest.mark.parametrize(("entries", "spark"), [(["0", "0", "0", "0.01"], 3), (["0", "0", "1e-99", "0"], 4)])
def test_a_null_vector_counts_only_if_its_atoms_do_not_move(entries, spark):
    centre = proof_of([[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]])
    offer_dependence(centre, np.arange(3))
    assert within(entries, centre).spark_bounds()[1] == spark


def test_an_atom_that_can_vanish_leaves_the_spark_at_one():
    assert within("0.1", proof_of([[1, 0], [0, "0.1"]], normalize=False)).spark_bounds()[0] == 1


def test_more_atoms_than_coordinates_stay_a_witness_of_dependence():
    centre = proof_of([[1, 0], [0, 1], [1, 1], [2, 0]])
    for atoms in ([0, 1, 2], [0, 3]):
        offer_dependence(centre, np.array(atoms))
    assert [z.atoms.tolist() for z in within("1e-9", centre).null_vectors] == [[0, 1, 2]]


@pytest.mark.parametrize(("tolerance", "most"), [("0", 2), ("1e-9", None)])
def test_the_rank_of_a_gram_matrix_bounds_the_spark_only_if_nothing_moves(tolerance, most):
    centre = Sparsity(WithZeros([["1", "1"], ["1", "1"]], is_gram=True), Node({}, "question"))
    assert within(tolerance, centre).spark_bounds() == (2, most)


def test_a_zero_atom_fixes_the_spark_and_allows_no_step():
    centre = Sparsity(WithZeros([["1", "0"], ["0", "0"]]), Node({}, "question"))
    nearby = within(["1e-9", "0"], centre)
    assert nearby.spark_bounds()[0] == 1
    with pytest.raises(Rejected, match="an atom is zero"):
        nearby.accept({"rule": "babel"})


def test_where_nothing_moves_each_finding_of_the_centre_is_kept_once():
    centre = proof_of([[1, 0, 0], [0, 1, 0], [1, 1, 1]])
    nearby = within("0", centre)
    for step in ({"rule": "independent", "size": 3}, {"rule": "span", "basis": [0, 1, 2]}, {"rule": "coherence"}):
        centre.accept(step)
        assert nearby.findings == centre.findings


def test_theorem_14_is_not_read_from_the_products_of_atoms_as_written():
    centre = proof_of([["1/9", 0], ["1/9", "1e-9"], [0, "1/9"]], normalize=False)
    centre.accept({"rule": "coherence"})
    assert within("1e-6", centre).standing_at("omp", 1) == OPEN


@pytest.mark.parametrize(
    ("evidence", "tolerance", "omp", "bp"),
    [
        ([BASIS], "1e-3", STRICTLY, OPEN),
        ([BASIS], "1", OPEN, OPEN),
        ([{"rule": "omp-signal", "atoms": [0], "coefficients": ["1"]}], "1e-3", OPEN, OPEN),
    ],
    ids=["it is kept", "it is lost", "no basis"],
)
def test_a_failing_support_is_kept_while_its_widened_sides_stay_apart(evidence, tolerance, omp, bp):
    centre = proof_of([[1, 0, 0], [0, 1, 0], [2, 0, 1]], normalize=False)
    centre.accept({"rule": "support", "atoms": [0, 1], "evidence": evidence})
    nearby = within(tolerance, centre)
    assert (nearby.standing_at("omp", 2), nearby.standing_at("bp", 2)) == (omp, bp)
    assert [known.witness.inliers.tolist() for known in nearby.known if known.name == "omp"] == [[0, 1]] * (omp != OPEN)


def test_the_centres_constants_are_granted_only_where_they_are_claimed():
    nearby = within("1e-3", proof_of([[1, 0], [3, 4]]))
    for claims in ({}, {"centre": {}}):
        assert "constants" not in nearby.granted(Node(claims, "claims"))["centre"]
    granted = nearby.granted(Node({"centre": {"constants": {"babel_function": {"1": {}}}}}, "claims"))
    assert granted["centre"]["constants"]["babel_function"]["1"].exact.compare(fmpq(3, 5)) == 0


def test_a_failure_whose_widened_sides_just_meet_is_kept_but_not_as_strict():
    """The outlier has the ratio 3/2, and the bound on its move is exactly 1/2."""
    centre = proof_of([[1, 0, 0, 0], ["3/2", 1, 0, 0]], normalize=False)
    centre.accept({"rule": "support", "atoms": [0], "evidence": [BASIS | {"atoms": [0]}]})
    assert within(["0", "1/4"], centre).standing_at("omp", 1) == FAILS


@pytest.mark.parametrize("normalize", [True, False], ids=["by a tie", "strictly"])
def test_a_dependent_support_of_the_centre_shows_nothing(normalize):
    centre = proof_of([[1, 0, 0], [2, 0, 0], [3, 0, 0]], normalize)
    evidence = [{"rule": "basis", "atoms": [0]}, {"rule": "point", "cell": "02"}]
    centre.accept({"rule": "support", "atoms": [0, 1], "evidence": evidence})
    assert centre.standing_at("omp", 2).verdict == "fails"
    assert within("1e-9", centre).standing_at("omp", 2).verdict == "undecided"


def test_bp_fails_throughout_only_if_the_atoms_span_the_space():
    for padding, verdict in (([], "fails"), ([0], "undecided")):
        centre = spanned([[*atom, *padding] for atom in ([1, 0], [0, 1], [3, 1])], normalize=False)
        assert offer_heavy(centre, np.array([0]), centre.dictionary.matrix[0, 0] * np.array([3, 1, -1], object))
        assert within("1e-9", centre).standing_at("bp", 1).verdict == verdict


def test_bp_holds_only_as_far_as_its_bound_can_be_widened():
    """The null vector (1.998, 1, -1) has a share just below 1/2, and a move of 0.002 makes it tie."""
    centre = spanned([[1, 0], [0, 1], ["1.998", 1]], normalize=False)
    (patterns := Patterns(centre)).sweep(1, patterns.safe_bound(1))
    assert [within(x, centre).standing_at("bp", 1).verdict for x in ("1e-5", "0.002")] == ["holds", "undecided"]


def test_a_failure_by_a_tie_does_not_carry_over():
    centre = proof_of([[1, 0, 0], [0, 1, 0], ["1/2", "1/2", 1]], normalize=False)
    assert offer_support(centre, "omp", np.arange(2), ties=True, signals=False)
    assert within("1e-50", centre).standing_at("omp", 2).verdict == "undecided"


@pytest.mark.parametrize("key", ["babel", "sweep", "independent"])
def test_claims_need_the_tolerances_own_evidence(key):
    atoms = np.hstack([np.eye(9), np.ones((9, 1))]) + np.random.default_rng(0).normal(size=(9, 10)) / 99
    certificate = reread(certify.sparsity(atoms, tolerance="1e-6"))
    section = certificate["tolerance"]
    assert certify.verify(certificate, time_limit=0, memory_limit=0).valid
    certificate["evidence"] += [step for step in section["evidence"] if step["rule"] == key]
    section["evidence"] = [step for step in section["evidence"] if step["rule"] != key]
    assert "claims" in certify.verify(certificate, time_limit=0, memory_limit=0).reason
