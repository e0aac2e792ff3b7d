"""Which dictionary rounded data stands for: itself, a nearby one of lower rank, or the exact one behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import numpy as np

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Reading
from certify.logic.identity import real_atoms
from certify.notation.certificate import distance_between
from certify.notation.words import plural, printable
from certify.questions.options import Options
from certify.questions.problem import Problem
from certify.questions.rounding.hidden import Groups, cut_at, refuse_hidden_ranks, typed_atoms, with_gaps
from certify.results.lengths import Lengths, squared_length
from certify.rounding.allowance import covering, evened
from certify.rounding.gaps import last_place
from certify.rounding.rounded import DOUBLE, Rounded

UNMOVED = Decimal("1e-70")  # the bound that a distance of 0 gets is below this


def _noise_hint(data: Rounded, groups: Groups) -> tuple[str, ...]:
    d = data.dictionary
    for name, atoms in groups.items():
        most = len(atoms) if len(atoms) == d.count else min(len(atoms), d.dimension)
        if not d.is_gram and 2 < most == data.rank(atoms):
            full = "as many dimensions as points" if most == len(atoms) else "all the dimensions of the space"
            advice = (
                "If they are noisy samples of a smaller subspace, give its dimension with --rank, or run the Lasso on "
                "them with --lambda in cluster or pursue."
            )
            return (f"{name[0].upper()}{name[1:]} span {full}. {advice}",)
    return ()


def _ranks(options: Options, data: Rounded, groups: Groups) -> list[int]:
    """The rank asked of each group. One value for several classes spares those with fewer points."""
    ranks = options.ranks
    if not groups:
        raise InputError("--rank applies to inliers or classes, and this question has none. Drop it.")
    if data.dictionary.is_gram:
        raise InputError("--rank moves coordinates, and a Gram matrix has none. Give the atoms, or use --recognize.")
    if len(ranks) == 1 < len(groups):
        ranks = [min(ranks[0], len(atoms)) for atoms in groups.values()]
    if len(ranks) != len(groups):
        each = f", or one for each of the {len(groups)} classes" * (len(groups) > 1)
        raise InputError(f"--rank takes one value{each}, not {len(ranks)}.")
    for (name, atoms), rank in zip(groups.items(), ranks, strict=True):
        if rank > (most := data.rank(atoms)):
            raise InputError(
                f"--rank {rank}: {name} span only {plural(most, 'dimension')} at the data's precision. "
                f"Give a rank of at most {most}."
            )
    return ranks


def _snapped(data: Rounded, groups: Groups, ranks: list[int], extra: tuple[str, ...]) -> Dictionary | None:
    """None if the ranks are already right."""
    from certify.rounding.snap import Entangled, Snap

    d, sets = data.dictionary, list(groups.values())
    exact = all(d.rank(atoms) == rank for atoms, rank in zip(sets, ranks, strict=True))
    if exact and (len(sets) == 1 or not data.nearly_dependent(np.concatenate(sets))):
        return None
    try:
        return Snap(data, sets, ranks).dictionary(extra)
    except Entangled as error:
        names = " and ".join(list(groups)[i] for i in error.classes)
        raise InputError(
            f"--rank: no nearby dictionary was found that gives {names} such ranks and keeps their dependences. "
            "Give other ranks, or exact coordinates."
        ) from None


def _recognition(problem: Problem, data: Rounded) -> Problem:
    """The problem about the exact dictionary behind the data; or raise Unrecognised."""
    from certify.rounding.recognize import recognize, squared_lengths

    d, exact = problem.dictionary, recognize(data, problem.extra, stated=bool(problem.source.own_errors))
    problem = replace(problem, dictionary=exact, distance=distance_between(exact, d))
    if not d.normalize:  # the lengths were recognised along with the rest
        return problem
    found = squared_lengths(data)
    squares, rounded_scale = found or ([squared_length(d, j) for j in range(d.count)], False)
    divided = problem.lengths.squares or [""] * d.count
    lengths = Lengths(tuple(old or new for old, new in zip(divided, squares, strict=True)), not found, rounded_scale)
    return replace(problem, lengths=lengths)


def _recognized(problem: Problem) -> Problem:
    """Data that reads as exact is tried at its last digit too, and stays as it is unless something is found."""
    from certify.rounding.recognize import Unrecognised

    source, d = problem.source, problem.dictionary
    if source.tolerances:
        try:
            return _recognition(problem, Rounded.within(d, source.tolerances))
        except Unrecognised as error:
            raise InputError(
                f"--recognize found no exact dictionary behind {printable(source.name)}: {error}. "
                "Drop it, or give --as-written to take the numbers literally."
            ) from None
    typed = list(typed_atoms(problem).values())
    if len(typed) < d.count or (place := last_place(typed)) is None:  # fractions may be the exact values of doubles
        data = Rounded(d, np.full(d.count, DOUBLE))
    else:
        source = cut_at(source, place)
        data = Rounded.within(d, source.tolerances)
    with suppress(Unrecognised):
        found = _recognition(replace(problem, source=source), data)
        if found.distance and Decimal(found.distance.bound) > UNMOVED:
            return found
    exact = Dictionary(d.texts, d.is_gram, d.normalize, extra=problem.extra)  # a Gram matrix is not yet checked
    note = "--recognize found no other dictionary behind these numbers, so they are taken as written."
    return replace(problem, dictionary=exact, notes=(note,))


def _refuse_moving_zeros(d: Dictionary, options: Options) -> None:
    if d.zeros and as_fraction(options.stated_tolerance or "0"):
        raise InputError(f"--tolerance: atom {d.zeros[0]} is zero, so atoms near it have every direction. Remove it.")


def _tolerances(problem: Problem, options: Options) -> list[str]:
    """Each atom's tolerance. One that the user states replaces what the digits imply, but not an entry's own error."""
    source, zeros = problem.source, problem.dictionary.zeros
    if (stated := options.stated_tolerance) is None:  # an atom of zeros is a gap in the file, and no measurement
        return ["0" if j in zeros else each for j, each in enumerate(source.tolerances or ["0"] * len(source.atoms))]
    return [max(stated, own, key=as_fraction) for own in source.own_errors] or [stated] * len(source.atoms)


def stand_in(d: Dictionary) -> Dictionary:
    """A dictionary on which to try the names in a question, before it is settled which one is meant."""
    return Dictionary([["1"]] * d.count, normalize=d.normalize) if isinstance(d, Reading) else d


def _by_real_atoms(
    problem: Problem, groups: Mapping[str, Sequence[int]], options: Options, rank_matters: bool
) -> Problem:
    """A complex dictionary has the singular values of its real atoms, so those tell how it was rounded."""
    source, real = problem.source, real_atoms(problem.dictionary)
    atoms = [atom for atom in source.atoms for _ in range(2)]  # i·a has the same digits and stated errors
    tolerances, own_errors = (tuple(np.repeat(each, 2).tolist()) for each in (source.tolerances, source.own_errors))
    twice = replace(source, atoms=atoms, tolerances=tolerances, own_errors=own_errors, is_complex=False)
    sets = {name: [2 * j + k for j in group for k in range(2)] for name, group in groups.items()}
    found = settle(Problem(twice, real), sets, options, rank_matters=False)
    for name, group in sets.items() if rank_matters and found.source.tolerances and not options.as_written else ():
        if Rounded.within(real, found.source.tolerances).nearly_dependent(np.array(group, np.intp)):
            raise InputError(
                f"{printable(source.name)}: {name} have a lower rank at the data's precision "
                f"({found.source.exactness}) than as written. Give exact entries, name only independent atoms, "
                "or give --as-written to take the numbers literally."
            )
    source = replace(
        source,
        exactness=found.source.exactness,
        precision=found.source.precision,
        tolerances=found.source.tolerances[::2],
    )
    return replace(problem, source=source, tolerances=found.tolerances[::2])


def settle(
    problem: Problem, groups: Mapping[str, Sequence[int]], options: Options, rank_matters: bool = True
) -> Problem:
    """The problem to answer, or raise InputError if the options leave that open.

    `groups` are the disjoint sets of atoms that stand for subspaces, under plural names such as "the inliers" or
    "the points of class 2". The result has no `tolerances` if it is about one dictionary.
    """
    if options.recognize:
        return _recognized(problem)
    _refuse_moving_zeros(problem.dictionary, options)
    if problem.source.is_complex:
        return _by_real_atoms(problem, groups, options, rank_matters)
    if options.as_written and not options.ranks:
        return problem
    d, sets = problem.dictionary, {name: np.array(atoms, np.intp) for name, atoms in groups.items()}
    data = Rounded.within(d, problem.source.tolerances)
    if options.ranks:  # the distance moved then shows how noisy the data is
        tolerances = _tolerances(problem, options)
        if moved := _snapped(data, sets, _ranks(options, data, sets), problem.extra):
            problem = replace(problem, dictionary=moved, distance=distance_between(moved, d))
            tolerances = covering(moved, d, tolerances)
        return problem if options.as_written else replace(problem, tolerances=evened(tolerances))
    as_read = problem.source
    problem, above_gaps = with_gaps(problem, data, sets)
    data = data if problem.source is as_read else Rounded.within(d, problem.source.tolerances)
    if problem.source.tolerances and rank_matters:
        refuse_hidden_ranks(problem, data, sets, above_gaps)
        problem = replace(problem, notes=_noise_hint(data, sets))
    return replace(problem, tolerances=evened(_tolerances(problem, options)))
