"""Random dictionaries that are the same on every platform.

Python promises to keep only the stream of `Random(seed).random()`, so nothing else is drawn, and all that follows a
draw is integer arithmetic.
"""

from fractions import Fraction
from math import isqrt
from random import Random

from flint import fmpz_mat

from certify.catalogue.entry import Entry, check_size, written
from certify.exact.errors import InputError

DIGIT = 9
GRID = 1000


def _integer(source: Random, bound: int) -> int:
    """Uniform from -bound to bound."""
    return (int(source.random() * 2**53) * (2 * bound + 1) >> 53) - bound


def _vector(source: Random, dimension: int, bound: int, terms: int = 1) -> list[int]:
    """A non-zero vector, each entry of which is a sum of `terms` uniform integers."""
    while True:
        vector = [sum(_integer(source, bound) for _ in range(terms)) for _ in range(dimension)]
        if any(vector):
            return vector


def _unit_vector(source: Random, dimension: int) -> list[Fraction]:
    """A rational point of the sphere, close to uniform.

    A nearly Gaussian direction is projected stereographically from the farther pole, rounded to a grid and projected
    back. The inverse projection is a rational map, so the length is exactly 1.
    """
    *rest, last = direction = _vector(source, dimension, 10**6, terms=12)
    scale = isqrt(sum(x * x for x in direction)) + abs(last)
    plane = [round(Fraction(GRID * x, scale)) for x in rest]
    square = sum(t * t for t in plane)
    height = GRID**2 - square if last > 0 else square - GRID**2
    return [Fraction(x, GRID**2 + square) for x in [*(2 * GRID * t for t in plane), height]]


def _of_full_rank(source: Random, count: int, dimension: int) -> fmpz_mat:
    while True:
        matrix = fmpz_mat([_vector(source, dimension, DIGIT) for _ in range(count)])
        if matrix.rank() == min(count, dimension):
            return matrix


def integer(dimension: int, count: int, bound: int = DIGIT, *, seed: int) -> Entry:
    check_size("random", dimension, count)
    source = Random(seed)
    return Entry(
        f"random {dimension} {count} {bound}",
        f"{count} random atoms in R^{dimension} with integer entries from -{bound} to {bound}, seed {seed}",
        written(_vector(source, dimension, bound) for _ in range(count)),
    )


def unit(dimension: int, count: int, *, seed: int) -> Entry:
    check_size("random-unit", dimension, count)
    source = Random(seed)
    return Entry(
        f"random-unit {dimension} {count}",
        f"{count} random rational atoms of length 1 in R^{dimension}, seed {seed}",
        written(_unit_vector(source, dimension) for _ in range(count)),
    )


def union(dimension: int, rank: int, classes: int, points: int, *, seed: int) -> Entry:
    """Each class is `points` integer combinations of a random basis, and spans its subspace."""
    if rank > dimension:
        raise InputError(f"union: R^{dimension} has no subspace of dimension {rank}. Give a RANK of at most DIM.")
    if points < rank:
        raise InputError(f"union: spanning a subspace of dimension {rank} takes {rank} POINTS or more, not {points}.")
    check_size("union", dimension, classes * points)
    source = Random(seed)
    blocks = [_of_full_rank(source, points, rank) * _of_full_rank(source, rank, dimension) for _ in range(classes)]
    return Entry(
        f"union {dimension} {rank} {classes} {points}",
        f"{points} points on each of {classes} random subspaces of dimension {rank} in R^{dimension}, "
        f"class after class, seed {seed}",
        written(atom for block in blocks for atom in block.tolist()),
        labels=[str(label) for label in range(classes) for _ in range(points)],
    )
