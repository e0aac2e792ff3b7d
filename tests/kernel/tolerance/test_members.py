"""How far an atom moves, and what that does to the coherence."""

from math import sqrt

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact.errors import Rejected
from certify.kernel.large.arrays import Written
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts
from certify.kernel.node import Node
from certify.kernel.tolerance.members import Members, positive
from tests import oracle
from tests.kernel.support import dictionary
from tests.kernel.tolerance.support import around, assert_nearly_attained, close, ends, moving, solved, turned


def errors(nearby):
    return tuple(map(float, nearby.members.errors))


def test_an_atom_moves_as_far_as_the_corner_of_its_own_box():
    nearby = around(solved("geometry", [[3, 4], [1, 0], [0, 1]]), ["0.1", "0", "0.3"])
    assert errors(nearby) == close(0.1 * sqrt(2), 0, 0.3 * sqrt(2))
    assert [nearby.members.fixed(np.array(atoms)) for atoms in ([1], [0, 1])] == [True, False]


def test_a_centre_off_the_data_is_farther_from_the_opposite_corner():
    nearby = around(solved("geometry", [[3, 4], [1, 0]]), "0.1", dictionary([["3.09", "3.95"], [1, 0]]))
    assert errors(nearby) == close(sqrt(0.19**2 + 0.15**2), 0.1 * sqrt(2))


def test_a_unit_atom_moves_by_more_than_the_share_of_its_length():
    """The member (6.4, 4.8) lies 6 from the atom (10, 0), and has the direction (0.8, 0.6)."""
    [error] = errors(moving("geometry", [[10]], [6], normalize=True))
    assert error == close(0.75)
    assert 0.6 < sqrt(0.2**2 + 0.6**2) < error


@pytest.mark.parametrize("error", [10, 11])
def test_an_atom_that_may_be_zero_has_every_direction(error):
    nearby = moving("check", [[10], [0, 1]], [error, 0], inliers=[0], normalize=True)
    assert ends(nearby.value("coherence")) == ends(nearby.value("subspace_coherence")) == (0, 1)
    assert {nearby.standing(name).verdict for name in nearby.verdict_names} == {"undecided"}


def test_equal_atoms_of_a_gram_matrix_can_part_by_the_root_of_the_tolerance():
    centre, member = np.ones((2, 2)), np.array([[1.02, 0.98], [0.98, 1.02]])

    def root(gram):
        sizes, axes = np.linalg.eigh(gram)
        return axes * np.sqrt(sizes.clip(0)) @ axes.T

    nearby = around(solved("geometry", [[1, 1], [1, 1]], gram=True), "0.02")
    assert errors(nearby) == close(*[np.linalg.norm(root(member) - root(centre), 2)] * 2)


def test_independent_atoms_of_a_gram_matrix_move_in_proportion_to_it():
    gram, change = [[4, 1], [1, 1]], 0.02 / 4 + 0.01
    as_written = around(solved("geometry", gram, gram=True), ["0.02", "0.01"])
    assert errors(as_written) == close(*[0.03 * sqrt(5 / 3)] * 2)
    unit, x = around(solved("geometry", gram, gram=True, normalize=True), ["0.02", "0.01"]), change * sqrt(8 / 3)
    assert errors(unit) == close(*[x / sqrt(1 - x * x)] * 2)


def test_the_rank_of_a_gram_matrix_is_not_the_dimension_of_its_members():
    """The outlier may leave the line of the inlier, and basis pursuit then cannot use it."""
    centre = solved("check", [[1, 2], [2, 4]], inliers=[0], gram=True)
    assert centre.standing("bp").verdict == "fails"
    assert oracle.check(oracle.from_gram([[1, 2], [2, "4.000001"]]), [0], False)["verdicts"]["bp"] == "holds"
    assert around(centre, "0.000001").standing("bp").verdict == "undecided"


def test_the_coherence_moves_with_both_atoms():
    lower, upper = ends(moving("geometry", [[2], [2]], [0.1, 0.1]).value("coherence"))
    assert (lower, upper) == close(4 - 0.2 * 2.1, 4 + 0.2 * 2.1)
    for bound, atom in ((lower, [1.9]), (upper, [2.1])):
        assert_nearly_attained(bound, oracle.geometry(turned([atom] * 2), False)["values"]["coherence"], 4, 0.92)


@pytest.mark.parametrize("power", [-400, -160, 160, 400])
@pytest.mark.parametrize("normalize", [True, False])
def test_no_scale_makes_a_tie_decided(power, normalize):
    atoms = [[f"{x}e{power}" for x in atom] for atom in ([5, 0, 0], [0, 5, 0], [3, 4, 0], [-4, 3, 0], [0, 5, 0])]
    size, options = f"1e{power - 3}", {"normalize": normalize}
    assert around(solved("check", atoms, inliers=[0, 1, 2, 3], **options), size).standing("omp").verdict == "undecided"
    pursuit = around(solved("pursue", atoms, signal="a1", inliers=[0, 1, 2, 3], **options), size)
    assert pursuit.standing("omp").verdict == pursuit.standing("bp").verdict == "undecided"
    assert pursuit.facts() == {"in_span": True}


def large(atoms):
    rows = Written([list(map(str, atom)) for atom in atoms])
    return Large(Parts([Part(np.arange(len(atoms)), rows)]), normalize=False)


def written_out(atoms):
    return dictionary(atoms, normalize=False)


@pytest.mark.parametrize("data", [large, written_out])
@pytest.mark.parametrize("centre", [large, written_out])
def test_the_centre_may_lie_on_the_edge_of_the_box_but_not_beyond(centre, data):
    def members(entries):
        pair = centre([[3, 4], [1, 0]]), data([["3.5", 4], ["1.25", 0]])
        return Members(*pair, Node({"entries": entries}, "tolerance"))

    assert list(map(float, members("0.5").errors)) == pytest.approx([sqrt(1.25), sqrt(0.75**2 + 0.25)], rel=1e-5)
    with pytest.raises(Rejected, match="not proved to lie within"):
        members("0.4999999999")


def test_an_irrational_atom_that_is_written_as_in_the_data_needs_no_tolerance():
    centre = solved("geometry", [["sqrt(2)", 1], [1, 0]])
    data = dictionary([centre.dictionary.texts[0], ["1.05", 0]])
    assert around(centre, ["0", "0.1"], data).members.fixed(np.array([0]))


def test_the_finest_tolerance_sets_the_precision():
    coherence = around(solved("geometry", [[1], ["1/3"]]), ["0", "1e-200"]).value("coherence")
    assert (coherence.upper - coherence.lower).compare(fmpq(5, 10**200)) < 0


@pytest.mark.parametrize("errors", [[0.1, 11], [11, 0.1]])
def test_one_atom_with_every_direction_leaves_the_error_of_a_set_unknown(errors):
    members = moving("geometry", [[10], [0, 10]], errors, normalize=True).members
    assert not members.error(np.array([0, 1])).is_finite()
    assert members.error(np.array([], int)) == 0


def test_zero_is_not_positive():
    assert [positive(x).is_finite() for x in (arb(1), arb(0), arb(1, 2))] == [True, False, False]
