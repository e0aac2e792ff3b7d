"""A dictionary in parts agrees with the same atoms written out, and a malformed one is rejected."""

import base64
import copy
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact import linalg
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.large import gaps, integers
from certify.kernel.large.arrays import Binary, Written
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts
from certify.kernel.node import Node


def exactly(x):
    return Fraction(str(x))


def encloses(balls, exact):
    pairs = zip(balls.mid.flat, balls.rad.flat, exact.flat, strict=True)
    return all(abs(exactly(x) - Fraction(mid)) <= Fraction(rad) for mid, rad, x in pairs)


def some_matrix(random, height, width):
    values = random.standard_normal((height, width)) * 10.0 ** random.integers(-6, 7, (height, 1))
    values[:, 1:] *= random.random((height, width - 1)) > 0.2
    match random.integers(4):
        case 0:
            return Binary(values)
        case 1:
            return Binary(values.astype(np.float32))
        case 2:
            return Binary(random.integers(1, 4, (height, width)).astype(np.int8))
    return Written([[f"{x:.4e}" if random.random() < 0.7 else "-2/7" for x in row] for row in values])


def some_parts(seed):
    """Two parts on the same rows, so that the rows of all are dependent, for every other seed."""
    random = np.random.default_rng(seed)
    width, atoms = int(random.choice([4, 7, 30])), random.permutation(12)
    first = some_matrix(random, 2, width)
    second = first if seed % 2 else some_matrix(random, 2, width)
    weights = [Binary(random.standard_normal((4, 2))), Written([[f"{k}/3", "0.1"] for k in range(5)])]
    return Parts(
        [
            Part(atoms[:4], first, weights[0]),
            Part(atoms[4:9], second, weights[1]),
            Part(atoms[9:], some_matrix(random, 3, width)),
        ]
    )


def written_out(parts):
    def values(matrix):
        rows = matrix.array.tolist() if isinstance(matrix, Binary) else matrix.rows
        return np.array([[Fraction(x) for x in row] for row in rows], object)

    atoms = {}
    for part in parts.each:
        rows = values(part.weights).dot(values(part.rows)) if part.weights else values(part.rows)
        atoms |= dict(zip(part.atoms.tolist(), rows, strict=True))
    return [list(map(str, atoms[j])) for j in sorted(atoms)]


@pytest.mark.parametrize("seed", range(24))
def test_it_agrees_with_the_atoms_written_out(seed):
    random, parts = np.random.default_rng(seed), some_parts(seed)
    stored = Node(Large(parts, normalize=False).to_json(), "dictionary")
    large, plain = Dictionary.from_json(stored), Dictionary(written_out(parts), normalize=False)
    assert (np.array(large.matrix) == plain.matrix).all()
    assert (Dictionary(list(large.texts)).matrix == plain.matrix).all()
    assert encloses(parts.floats, plain.matrix)
    assert encloses(FLOATS.run(large.gram, large.atoms, large.atoms), plain.gram(EXACT, plain.atoms, plain.atoms))
    assert large.coherence.compare(plain.coherence) == 0
    assert (large.products_with(EXACT, plain.matrix[0]) == plain.products(EXACT, plain.atoms[:1], plain.atoms)[0]).all()
    for _ in range(8):
        rows, columns = (random.permutation(12)[: random.integers(1, 13)] for _ in range(2))
        assert (large.products(EXACT, rows, columns) == plain.products(EXACT, rows, columns)).all()
        assert encloses(FLOATS.run(large.products, rows, columns), plain.products(EXACT, rows, columns))
        assert large.rank(rows) == linalg.rank(plain.matrix[rows])
        relations = [linalg.echelon(table[rows].T)[0][: large.rank(rows)] for table in (large.skeleton, plain.matrix)]
        assert (relations[0] == relations[1]).all()


@pytest.mark.parametrize("seed", range(8))
def test_normalised_products_are_enclosed(seed):
    large, plain = Large(some_parts(seed)), Dictionary(written_out(some_parts(seed)))
    balls, fine = FLOATS.run(large.gram, large.atoms, large.atoms), ARBS.run(plain.gram, plain.atoms, plain.atoms)
    assert encloses(balls, np.frompyfunc(lambda x: x.mid().fmpq(), 1, 1)(fine))


def test_the_extremes_of_doubles_are_exact():
    row = [5e-324, -1.7976931348623157e308, 0.0, -0.0, 0.1, 2.0**60, -3.0]
    assert list(map(exactly, Binary(np.array([row])).exact.row(0))) == list(map(Fraction, row))


def test_products_that_overflow_are_not_enclosed():
    large = Large(Parts([Part(np.arange(2), Binary(np.array([[1e200, 1], [1e200, -1e200]])))]), normalize=False)
    assert not np.isfinite(FLOATS.run(large.gram, large.atoms, large.atoms).rad).any()


def test_a_rank_is_right_where_the_prime_or_the_sampled_columns_lose_it():
    assert integers.rank(np.array([[1, 1], [1, 1 + integers.PRIME]], object), 2) == 2
    wide = np.ones((2, 200), object)
    assert integers.rank(wide, 2) == 1
    wide[1, 1] = 2
    assert integers.rank(wide, 2) == 2


@pytest.mark.parametrize("index", [3, -1, [2, 2, 0], (1, 2), ([0, 5], 1), (slice(1, 4), [0, 2]), ([0, 1], [2, 3])])
def test_the_matrix_is_indexed_as_an_array_is(index):
    found, wanted = Large(some_parts(0)).matrix[index], Dictionary(written_out(some_parts(0))).matrix[index]
    assert np.shape(found) == np.shape(wanted)
    assert np.all(found == wanted)


def test_the_matrix_computes_and_compares_as_an_array_does():
    large, plain = Large(some_parts(0)).matrix, Dictionary(written_out(some_parts(0))).matrix
    assert (large * fmpq(2) - plain == large).all()
    assert not (large != Large(some_parts(0)).matrix).any()


@pytest.mark.parametrize("seed", range(6))
def test_the_gaps_bound_the_true_ones(seed):
    centre = Large(some_parts(seed))
    near = centre.parts.floats.mid * (1 + 10.0 ** -(3 * seed + 1))
    data = Large(Parts([Part(np.arange(12), Binary(near))]))
    differences = abs(np.array(centre.matrix) - np.array(data.matrix))
    assert all(ARBS.run(lambda t: gaps.widest(centre, data) >= t.lift(differences.max(1))))
    a, b = (ARBS.run(lambda t, d=d: t.lift(d.matrix[:]) * d.scales(t)[:, None]) for d in (centre, data))
    assert all(ARBS.run(lambda t: gaps.distances(centre, data) >= t.sqrt(((a - b) * (a - b)).sum(1))))
    assert ARBS.run(gaps.moves, centre, data, differences.max(1) * fmpq(999, 1000)) == {}
    allowed = abs(np.array(data.matrix)).max(1)
    moves = ARBS.run(gaps.moves, centre, data, allowed)
    farthest = ARBS.run(lambda t: t.sqrt(t.lift(((differences + allowed[:, None]) ** 2).sum(1))))
    assert all(moves[j] >= farthest[j] for j in range(12))


def encoded(*numbers):
    return base64.b64encode(np.array(numbers, "<f8").tobytes()).decode()


SOUND = {
    "format": "subspace-certify",
    "version": 2,
    "command": "check",
    "dictionary": {
        "parts": [
            {"atoms": [2], "rows": {"type": "float64", "width": 3, "base64": encoded(4, 0, 3)}},
            {"atoms": [0, 1], "rows": [["1", "1", "0"], ["1", "-1", "0"]], "weights": [["1", "1"], ["1", "-1"]]},
        ],
        "normalize": True,
    },
    "question": {"inliers": [0, 1]},
    "claims": {"verdicts": {"prc": "fails", "drc": "holds"}, "ties": [], "ties_undecided": []},
    "evidence": [{"rule": "basis", "atoms": [0, 1]}, {"rule": "lemma2"}],
}


def test_a_certificate_in_parts_is_about_its_atoms():
    assert certify.verify(SOUND, against=[[1, 0, 4], [0, 1, 0], [0, 0, 3]]).valid
    assert not certify.verify(SOUND, against=[[1, 0, 4], [0, 1, 0], [0, 0, 2]]).valid


@pytest.mark.parametrize(
    ("part", "change"),
    [
        (0, {"atoms": [1]}),
        (0, {"atoms": [3]}),
        (0, {"atoms": [2, 3]}),
        (0, {"atoms": []}),
        (0, {"rows": []}),
        (0, {"rows": [["4", "0"]]}),
        (0, {"rows": [["0", "0", "0"]]}),
        (0, {"rows": [["sqrt(2)", "0", "1"]]}),
        (0, {"rows": [["4e9999", "0", "3"]]}),
        (0, {"rows": {"type": "float64", "width": 3, "base64": encoded(4, np.nan, 3)}}),
        (0, {"rows": {"type": "float64", "width": 3, "base64": encoded(4, 0)}}),
        (0, {"rows": {"type": "float64", "width": 3, "base64": ""}}),
        (0, {"rows": {"type": "float64", "width": 3, "base64": "é" + encoded(4, 0, 3)}}),
        (0, {"rows": {"type": "object", "width": 3, "base64": encoded(4, 0, 3)}}),
        (0, {"rows": {"type": "float64", "width": 3, "base64": encoded(1, 0, 3)}}),
        (0, {"scale": "2"}),
        (1, {"weights": [["1", "1"]]}),
        (1, {"weights": [["1"], ["1"]]}),
        (1, {"weights": [["1", "1"], ["0", "0"]]}),
        (1, {"weights": [["1", "1"], ["2", "2"]]}),
    ],
)
def test_a_changed_part_is_rejected(part, change):
    forged = copy.deepcopy(SOUND)
    forged["dictionary"]["parts"][part] |= change
    assert certify.verify(forged).valid is False


def test_a_short_certificate_cannot_ask_for_a_vast_dictionary():
    forged = copy.deepcopy(SOUND)
    forged["dictionary"]["parts"] = [{"atoms": list(range(3000)), "rows": [["1"] * 3000], "weights": [["1"]] * 3000}]
    assert "limit" in repr(certify.verify(forged))
