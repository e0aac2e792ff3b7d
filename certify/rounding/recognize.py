"""The exact Gram matrix behind rounded atoms. Inner products do not change under rotation, so neither does it."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np
from flint import fmpq

from certify.exact import surd
from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.entries import Entries, read_numbers
from certify.exact.errors import InputError
from certify.exact.field import Number, sign, square_root
from certify.exact.linalg import Objects
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary, Texts
from certify.notation.closed_forms import exact_text
from certify.notation.decimals import decimal
from certify.notation.entry_text import entry_text
from certify.rounding.identify import Match, identify
from certify.rounding.rounded import DOUBLE, Rounded

MOST_CHANCE = 1e-4  # of all the matches together, where no exact dependence among the atoms bears them out
BORNE_OUT = (0.0, 0.02, 0.1, 0.5)  # the chance allowed to one match, by the number of atoms beyond the rank
COARSEST = 0.01  # the largest error for which that holds
LOOSER = 16  # the last digit of a table is often wrong


class Unrecognised(Exception):
    """Why the data is not taken for an exact dictionary."""


def _identify_all(
    values: Doubles, error: float, name: Callable[[int], str], allowed: float = 0.0
) -> tuple[list[Match], Rows]:
    """A match for each set of values that agree up to the error, and the set of each value."""
    order = np.argsort(values, kind="stable")
    sets = np.split(order, np.flatnonzero(np.diff(values[order]) > 2 * error) + 1)
    matches, which = [], np.zeros(len(values), np.intp)
    for k, members in enumerate(sets):
        tick()
        low, high = float(values[members[0]]), float(values[members[-1]])
        match = identify((low + high) / 2, error, allowed) if high - low <= 2 * error else None
        if match is None:
            raise Unrecognised(
                f"{name(int(members[0]))}, {low:.12g}, is no simple algebraic number to within {error:.1g}"
            )
        matches.append(match)
        which[members] = k
    return matches, which


def _lengths(d: Dictionary, error: float) -> tuple[list[str], list[Match], bool]:
    """The squared lengths: exact ratios, times a common scale that is rounded (the last result) unless it is simple."""
    norms = d.norms(ARBS)
    longest = ARBS.maximum(norms)
    ratios = (norms / longest).astype(float)
    matches, which = _identify_all(ratios, error, lambda j: f"the length of atom {j} relative to the longest")
    size = float(longest.min(1 / longest))
    scale = identify(size, error * size) if size > 1e-6 else None
    if scale and scale.chance < MOST_CHANCE:
        common, rounded = f"1/({scale.square})" if longest > 1 else scale.square, False
    else:
        common, rounded = decimal(ARBS.run(lambda _: longest * longest), 2 - int(math.log10(error)), up=True), True
    return [f"({matches[k].square})*({common})" for k in which], matches, rounded


def squared_lengths(data: Rounded) -> tuple[list[str], bool] | None:
    """The squared lengths behind the atoms, if their ratios are simple, and whether their common scale is rounded."""
    error = 2 * max(float(data.errors.max()), DOUBLE)
    for allowed in (error, LOOSER * error):
        with suppress(Unrecognised):
            squares, _, rounded = _lengths(data.dictionary, allowed)
            return squares, rounded
    return None


def _tree_lengths(squares: Objects) -> Objects:
    """Squared lengths that put the inner products along a spanning forest into the field of their squares."""
    lengths = np.full(len(squares), None)
    for root in range(len(squares)):
        if lengths[root] is None:
            lengths[root], reached = fmpq(1), [root]
            for i in reached:
                for j in np.flatnonzero(squares[i].astype(bool)):
                    if lengths[j] is None:
                        lengths[j] = lengths[i] * squares[i, j]
                        reached.append(int(j))
    return lengths


def _write(squares: Objects, signs: Doubles, choices: list[Objects], entries: Entries) -> Texts:
    """The Gram matrix, with the first choice of squared lengths that needs no new roots, or else the first."""

    @cache
    def root(x: Number) -> Number | None:
        tick()
        return square_root(x, entries.field) if x else x

    @cache
    def text(x: Number, side: int) -> str:
        found = root(x)
        if found is None:
            return exact_text(side * surd.sqrt(x), entries)
        return entry_text(side * sign(found) * found, entries)

    tables = [squares * lengths * lengths[:, None] for lengths in choices]
    table = next((table for table in tables if all(root(x) is not None for x in table.flat)), tables[0])
    return [
        [text(x, -1 if side < 0 else 1) for x, side in zip(*rows, strict=True)]
        for rows in zip(table, signs, strict=True)
    ]


def _attempt(data: Rounded, error: float, extra: tuple[str, ...], allowed: float = 0.0) -> Dictionary:
    d, cosines = data.dictionary, data.cosines
    matches, which = _identify_all(
        abs(cosines).ravel(), error, lambda k: "the cosine between atoms {} and {}".format(*divmod(k, d.count)), allowed
    )
    lengths, length_matches, _ = ([], [], False) if d.normalize else _lengths(d, error)
    try:
        entries, numbers = read_numbers([*(match.square for match in matches), *lengths], str)
        squares = np.array(numbers, object)[which].reshape(cosines.shape)
        given = [np.array(numbers[len(matches) :], object)]
        choices = [np.full(d.count, fmpq(1)), _tree_lengths(squares)] if d.normalize else given
        exact = Dictionary(_write(squares, cosines, choices, entries), True, d.normalize, extra=extra)
    except InputError:
        raise Unrecognised("the nearest simple numbers do not form a Gram matrix in a field of modest degree") from None
    if exact.dimension != (rank := data.rank(d.atoms)):
        raise Unrecognised(f"the nearest simple numbers give rank {exact.dimension}, but the data has rank {rank}")
    # Every dictionary has the cosine 1, on the diagonal.
    chance = math.prod(match.chance for match in [*matches[:-1], *length_matches[:-1]])
    if rank == d.count > 1 and chance > MOST_CHANCE:
        raise Unrecognised("the data has too few digits to tell its simple inner products from an accident")
    return exact


def _allowed(data: Rounded) -> float:
    """The chance that one match may have, where the exact dependences among the atoms will test them all."""
    cosines = abs(data.cosines)
    repeats = np.tril(cosines > 1 - 4 * data.errors.max(), -1).any(1).sum()
    surplus = data.dictionary.count - repeats - data.rank(data.dictionary.atoms)
    return BORNE_OUT[np.clip(surplus, 0, len(BORNE_OUT) - 1)] if data.errors.max() <= COARSEST else 0.0


def recognize(data: Rounded, extra: tuple[str, ...] = (), stated: bool = False) -> Dictionary:
    """A proved Gram matrix of the data's rank, with simple entries near the data's; or raise Unrecognised.

    Errors that the user has `stated` are not doubted.
    """
    error = 2 * max(float(data.errors.max()), DOUBLE)
    try:
        exact = _attempt(data, error, extra, _allowed(data))
    except Unrecognised as first:
        if stated:
            raise
        try:
            return _attempt(data, LOOSER * error, extra)
        except Unrecognised:
            raise first from None
    if stated:  # the matches were sought within the widest error
        moves = abs(Rounded.within(exact, ()).cosines - data.cosines)
        for i, j in np.argwhere(moves > data.errors + data.errors[:, None] + 8 * DOUBLE)[:1]:
            raise Unrecognised(f"the simple cosine between atoms {i} and {j} lies outside their errors")
    return exact
