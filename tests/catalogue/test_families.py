"""Each family of the catalogue has its defining property, checked at 200 digits."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.fft import dct

from certify.catalogue.families import build, listing
from certify.exact.errors import InputError
from tests import oracle
from tests.oracle import dot, mp, number, tied


def unit_atoms(name):
    entry = build(name)
    return oracle.vectors(oracle.from_gram(entry.atoms) if entry.gram else entry.atoms)


def integers(entry):
    return np.array([[int(x) for x in atom] for atom in entry.atoms])


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 6, 7, 8, 12, 20])
def test_lines_are_equally_spaced(n):
    atoms = unit_atoms(f"lines {n}")
    assert len(atoms) == n
    for k, (x, y) in enumerate(atoms):
        assert tied(x, mp.cos(k * mp.pi / n)) and tied(y, mp.sin(k * mp.pi / n))


@pytest.mark.parametrize("n", range(1, 13))
def test_simplex_atoms_meet_at_one_obtuse_angle(n):
    atoms = unit_atoms(f"simplex {n}")
    assert (len(atoms), len(atoms[0])) == (n + 1, n)
    assert all(tied(n * dot(u, v), -1) for u, v in combinations(atoms, 2))


@pytest.mark.parametrize(("d", "n"), [(4, 5), (3, 6), (6, 16), (7, 28), (5, 10), (7, 14), (9, 18), (13, 26)])
def test_equiangular_frames_meet_the_welch_bound(d, n):
    atoms = unit_atoms(f"etf {d}x{n}")
    assert (len(atoms), len(atoms[0])) == (n, d)
    assert all(tied(dot(u, v) ** 2 * d * (n - 1), n - d) for u, v in combinations(atoms, 2))


@pytest.mark.parametrize("q", [5, 9, 13, 49, 81, 125])
def test_a_paley_matrix_is_twice_an_orthogonal_projection(q):
    entry = build("paley", [q])
    gram = np.array([[float(number(x)) for x in row] for row in entry.atoms])
    assert np.array_equal(gram, gram.T) and np.allclose(gram @ gram, 2 * gram) and np.trace(gram) == q + 1
    assert entry.gram and "Gram matrix: read with --gram" in entry.csv().splitlines()[0]


@pytest.mark.parametrize(
    ("name", "dimension", "cosines"),
    [
        ("icosahedron", 3, {"1/sqrt(5)": 5}),
        ("dodecahedron", 3, {"sqrt(5)/3": 3, "1/3": 6}),
        ("600-cell", 4, {"cos(pi/5)": 12, "1/2": 20, "cos(2*pi/5)": 12, "0": 15}),
        ("cube 4", 4, {"1/2": 4, "0": 3}),
    ],
)
def test_every_vertex_of_a_polytope_sees_the_known_angles(name, dimension, cosines):
    atoms = unit_atoms(name)
    assert (len(atoms), len(atoms[0])) == (1 + sum(cosines.values()), dimension)
    for u in atoms:
        products = [abs(dot(u, v)) for v in atoms]
        assert {text: sum(tied(x, number(text)) for x in products) for text in cosines} == cosines


@pytest.mark.parametrize(
    ("name", "pairs"), [("A1", 1), ("A4", 10), ("D2", 2), ("D4", 12), ("D5", 20), ("E6", 36), ("E7", 63), ("E8", 120)]
)
def test_roots_are_closed_under_their_reflections(name, pairs):
    half = integers(build(name))
    roots = np.vstack([half, -half])
    members = set(map(tuple, roots))
    assert (len(members), np.linalg.matrix_rank(half)) == (2 * pairs, int(name[1]))
    [square] = set((half * half).sum(axis=1))
    for root in half:
        multiples, remainders = np.divmod(2 * roots @ root, square)
        assert not remainders.any()
        assert set(map(tuple, roots - np.outer(multiples, root))) == members


@pytest.mark.parametrize("n", [1, 2, *range(4, 92, 4), 100, 244])
def test_spikes_come_with_a_hadamard_basis(n):
    spikes, rows = np.split(integers(build("spikes-hadamard", [n])), 2)
    assert np.array_equal(spikes, np.eye(n))
    assert (abs(rows) == 1).all() and np.array_equal(rows @ rows.T, n * np.eye(n))


@pytest.mark.parametrize("n", [1, 2, 3, 6, 8])
def test_spikes_come_with_the_dct_basis(n):
    atoms = unit_atoms(f"spikes-dct {n}")
    assert np.allclose(np.array(atoms, dtype=float), np.vstack([np.eye(n), dct(np.eye(n), axis=0, norm="ortho")]))
    assert all(tied(dot(u, v), 0) for u, v in combinations(atoms[n:], 2))


def test_random_integer_atoms_fill_their_range_and_are_never_zero():
    counts = Counter(map(tuple, integers(build("random", [2, 800, 1]))))
    assert set(counts) == {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)} - {(0, 0)}
    assert min(counts.values()) > 60


@pytest.mark.parametrize("dimension", [1, 2, 10])
def test_random_unit_atoms_lie_on_the_sphere_and_favour_no_direction(dimension):
    atoms = [[Fraction(x) for x in atom] for atom in build("random-unit", [dimension, 600]).atoms]
    assert all(sum(x * x for x in atom) == 1 for atom in atoms)
    sample = np.array(atoms, dtype=float) * dimension**0.5
    assert np.allclose(sample.mean(axis=0), 0, atol=0.2)
    assert np.allclose(sample.T @ sample / 600, np.eye(dimension), atol=0.2)


@pytest.mark.parametrize("sizes", [(6, 2, 3, 5), (2, 2, 200, 2), (1, 1, 2, 1)])
def test_each_class_of_a_union_spans_its_subspace(sizes):
    dimension, rank, classes, points = sizes
    entry = build("union", sizes)
    atoms, labels = integers(entry), np.array(entry.labels)
    assert atoms.shape == (classes * points, dimension) and atoms.any(axis=1).all()
    assert Counter(entry.labels) == {str(label): points for label in range(classes)}
    assert {np.linalg.matrix_rank(atoms[labels == label]) for label in labels} == {rank}
    assert np.linalg.matrix_rank(atoms) == dimension


@pytest.mark.parametrize(
    ("name", "atoms"),
    [
        ("random 3 2", [["-7", "7", "5"], ["-5", "0", "-1"]]),
        ("random-unit 3 1", [["-82000/1001877", "-28000/1001877", "-998123/1001877"]]),
        ("union 3 1 2 1", [["-49", "-35", "35"], ["-3", "-5", "8"]]),
    ],
)
def test_a_seed_names_one_dictionary_for_good(name, atoms):
    assert build(name, seed=1).atoms == atoms != build(name, seed=2).atoms


def test_csv_has_one_atom_per_column():
    comment, *rows = build("lines 4").csv().splitlines()
    assert comment.startswith("# lines 4: ") and "Gram" not in comment
    assert rows == ["1,1,0,-1", "0,1,2,1"]


def test_every_listed_family_can_be_built_again_from_its_entry_name():
    examples = {"fourier": [7, 0, 3], "E": [6], "etf": [6, 16], "paley": [5]}
    for name, sizes, _ in listing():
        entry = build(name, examples.get(name, [2] * len(sizes.split())))
        assert entry.name.split()[0] == name and entry.csv().isascii()
        assert build(entry.name) == entry


@pytest.mark.parametrize(
    ("name", "sizes", "meant"),
    [
        ("e8", [], "E 8"),
        ("E", [8], "E 8"),
        ("E_8 root system", [], "E 8"),
        ("A4-roots", [], "A 4"),
        ("24-cell", [], "D 4"),
        ("600 Cell", [], "600-cell"),
        ("ETF-7x28", [], "etf 7 28"),
        ("equiangular 7 × 28", [], "etf 7 28"),
        ("simplex3", [], "simplex 3"),
        ("spikes+DCT", [4], "spikes-dct 4"),
        ("spikes with Hadamard", [4], "spikes-hadamard 4"),
        ("5 lines", [], "lines 5"),
        ("fourier 13 0-3", [], "fourier 13 0 1 2 3"),
        ("Fourier-13 (1-2,5)", [7], "fourier 13 1 2 5 7"),
    ],
)
def test_spellings(name, sizes, meant):
    assert build(name, sizes).name == meant


@pytest.mark.parametrize(
    ("name", "sizes", "message"),
    [
        ("icosohedron", [], "Did you mean 'icosahedron'"),
        ("hadamrd8", [], "Did you mean 'spikes-hadamard'"),
        ("600-cel", [], "Did you mean '600-cell'"),
        ("", [], "It has lines, simplex"),
        ("lines", [], "Write 'lines N'"),
        ("icosahedron", [3], "got 1 size"),
        ("lines", [-3], "from 1 to 64, not -3"),
        ("E9", [], "from 6 to 8, not 9"),
        ("cube", [10**9], "from 1 to 16"),
        ("cube" + "9" * 30, [], "more than 20 digits"),
        ("random", [1000, 100_000], "limit of 1,000,000 entries"),
        ("etf", [4, 8], "no equiangular tight frame of 8 atoms"),
        ("fourier 7 -1 2", [], "'-1' is not a row or a range"),
        ("fourier 7 3-1", [], "'3-1' is not a row or a range"),
        ("fourier 7 1 - 3", [], "'-' is not a row or a range"),
        ("fourier 7 0..3", [], "'0..3' is not a row or a range"),
        ("paley", [7], "1 modulo 4"),
        ("paley", [21], "prime power"),
        ("hadamard", [6], "multiple of 4. Try 4 or 8"),
        ("hadamard", [92], "do not reach order 92. Try 88 or 96"),
        ("union", [3, 4, 2, 5], "no subspace of dimension 4"),
        ("union", [5, 3, 2, 2], "3 POINTS or more"),
    ],
)
def test_bad_requests_are_explained(name, sizes, message):
    with pytest.raises(InputError, match=message):
        build(name, sizes)


def test_a_negative_seed_is_refused():
    with pytest.raises(InputError, match="seed must be 0 or more"):
        build("random 2 2", seed=-1)
