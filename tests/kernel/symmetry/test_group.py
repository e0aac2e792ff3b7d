"""Tables, groups and orbits of sets, against brute force."""

import random
from itertools import pairwise, product

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.kernel.node import Node
from certify.kernel.symmetry import canonical
from certify.kernel.symmetry.angles import Angles
from certify.kernel.symmetry.canonical import Orbits
from certify.kernel.symmetry.group import Group
from tests import oracle
from tests.kernel.support import dictionary
from tests.symmetric import disguised, members, named, roots_of_b, short_roots, symmetry_group, ternary

STEP = Node(None, "step")


def angles(atoms, **options):
    d = dictionary(atoms, **options)
    return Angles(d, d.atoms, d.atoms[:0])


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize(
    "atoms",
    [
        disguised(roots_of_b(3), 1)[0],
        disguised(named("icosahedron"), 2, ("1", "sqrt(2)"))[0],
        [[10**10, 1], [1, 10**10], [10**10, -1], [10**10 + 1, 1]],
        [[1, *[2**31 - 1] * 3], [1, *[2**31 - 2] * 3], [1, 0, 0, 5]],
        [[1, *[2**31 - 1] * 3], [1, 0, 0, 5]],
        [[2**31, 2**31], [1, 0]],
    ],
    ids=["rational", "irrational", "too long for 64 bits", "a sum too long for them", "few but wide", "just too long"],
)
def test_entries_of_the_table_compare_as_the_products_do(atoms, normalize):
    signed = [[side * x for x in v] for v in oracle.vectors(atoms, normalize) for side in (1, -1)]
    products = [oracle.dot(u, v) for u, v in product(signed, repeat=2)]
    pairs = sorted(zip(angles(atoms, normalize=normalize).table.ravel().tolist(), products, strict=True))
    for (i, x), (j, y) in pairwise(pairs):
        assert oracle.tied(x, y) if i == j else oracle.less(x, y)
    assert all((i == 0) == oracle.tied(x, 0) for i, x in pairs)


def test_a_gram_matrix_gives_the_table_of_its_atoms():
    atoms = np.array([[2, 0, 1], [1, -3, 0], [0, 1, 1], [-4, 0, -2], [1, 1, 5]])
    assert np.array_equal(angles(atoms @ atoms.T, is_gram=True).table, angles(atoms).table)


def test_a_repeated_atom_is_dropped_only_from_its_own_side():
    d = dictionary([[1, 0], [0, 1], [-2, 0], [3, 0], [1, 0]])
    assert Angles(d, d.atoms, np.array([3, 4])).atoms.tolist() == [0, 1, 3]
    assert angles([[1, 0], [-2, 0], [-1, 0]], normalize=False).atoms.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("icosahedron", 120),
        ("600-cell", 14400),
        ("D 4", 1152),
        ("E6", 103680),
        ("E8", 696729600),
        ("cube 6", 46080),
        ("etf 7 28", 2903040),
        ("lines 9", 36),
        ("spikes-hadamard 16", 20643840),
        ("random 5 12", 2),
    ],
)
def test_the_whole_group_is_found_in_any_disguise(name, order):
    assert symmetry_group(disguised(named(name), 3)[0]).order == order


def test_an_order_beyond_64_bits_is_exact():
    group = symmetry_group(short_roots(20))
    assert group.order == 2**20 * 2432902008176640000
    assert Orbits(group).of(np.arange(40)[None] % 4 == 0)[1].tolist() == [184756 * 2**10]


@pytest.mark.parametrize("crowded", [0, 10**6])
@pytest.mark.parametrize("atoms", [named("D 4"), named("dodecahedron"), ternary(3), short_roots(4)], ids=len)
def test_names_and_sizes_of_orbits_are_those_of_brute_force(atoms, crowded, monkeypatch):
    monkeypatch.setattr(canonical, "CROWDED", crowded)
    group, source = symmetry_group(atoms), random.Random(4)
    every = members(group)
    assert len(every) == group.order and group.contains(every).all()
    sets = np.array([[source.random() < share for _ in group.table] for share in [0, 1, *[0.1, 0.2, 0.5] * 12]])
    sets = np.vstack([sets, sets[:, source.choice(every)]])
    orbits = [frozenset(map(bytes, marks[every])) for marks in sets]
    names, sizes = Orbits(group).of(sets)
    assert sizes.tolist() == list(map(len, orbits))
    assert all(bytes(name) in orbit for name, orbit in zip(names, orbits, strict=True))
    assert len(set(map(bytes, names))) == len(set(orbits))


def test_sets_are_named_in_halves_where_memory_is_short(monkeypatch):
    group = symmetry_group(named("D 4"))
    sets = np.eye(24, dtype=bool) | np.eye(24, dtype=bool)[5]
    names, sizes = Orbits(group).of(sets)
    monkeypatch.setattr(canonical, "MOST_HELD", 24 * 30)
    again = Orbits(group).of(sets)
    assert (again[0] == names).all() and (again[1] == sizes).all()
    monkeypatch.setattr(canonical, "MOST_HELD", 1)
    with pytest.raises(MemoryError):
        Orbits(group).of(sets)


def test_the_limit_on_memory_counts_the_marks_of_the_images(monkeypatch):
    monkeypatch.setattr(canonical, "MOST_HELD", 12)
    level, marks = symmetry_group(short_roots(3)).levels[0], np.zeros((1, 6), bool)
    images, rows = canonical.Images(np.arange(1), marks, marks, np.ones(1)), np.zeros(3, int)
    assert images.moved(level, rows[:2], rows[:2]).marks.size == 12
    with pytest.raises(MemoryError):
        images.moved(level, rows, rows)


def test_generators_that_hide_part_of_a_stabiliser_are_rejected():
    table, base = angles(short_roots(3)).table, np.array([0, 2, 4])
    swap, turn, other_swap = [2, 3, 0, 1, 4, 5], [2, 3, 4, 5, 0, 1], [0, 1, 4, 5, 2, 3]
    with pytest.raises(Rejected, match="do not generate its stabiliser"):
        Group(table, base, np.array([swap, turn]), STEP)
    group = Group(table, base, np.array([swap, turn, other_swap]), STEP)
    assert group.order == 12
    assert group.contains(np.array([[1, 0, 2, 3, 4, 5], [0, 0, 0, 0, 0, 0], turn])).tolist() == [False, False, True]


@pytest.mark.parametrize("base", [[0, 2], []])
def test_a_base_that_some_symmetry_could_fix_is_rejected(base):
    with pytest.raises(Rejected, match="do not tell the signed atoms apart"):
        Group(angles(short_roots(3)).table, np.array(base, int), np.zeros((0, 6), int), STEP)
