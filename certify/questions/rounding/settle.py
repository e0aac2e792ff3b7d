"""Which dictionary rounded data stands for: itself, a nearby one of lower rank, or the exact one behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from flint import arb

from certify.exact.decide import Rows
from certify.exact.errors import InputError
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Reading
from certify.notation.certificate import distance_between
from certify.notation.words import plural, printable
from certify.questions.options import Options
from certify.questions.problem import Problem
from certify.rounding.rounded import CLEAR_GAP, SAFETY, Rounded

Groups = Mapping[str, Rows]


def _gap(data: Rounded, atoms: Rows, rank: int) -> str:
    values = data.singular_values(atoms)
    above, below = (", ".join(f"{x:.2g}" for x in part) for part in (values[:rank][-3:], values[rank:][:3]))
    return f"singular values {'..., ' * (rank > 3)}{above} | {below}{', ...' * (len(values) > rank + 3)}"


def _refuse_hidden_ranks(problem: Problem, data: Rounded, groups: Groups) -> None:
    for name, atoms in groups.items():
        if data.nearly_dependent(atoms):
            ranks = [data.rank(group) for group in groups.values()]
            wanted, rank = ",".join(map(str, ranks if len(set(ranks)) > 1 else ranks[:1])), data.rank(atoms)
            way = f"--rank {wanted} to move them to a nearby dictionary of exactly that rank"
            above, below = np.append(data.singular_values(atoms), 0)[rank - 1 : rank + 1]
            if above < CLEAR_GAP * below:
                way = "--rank S with the dimension that is meant, since the values show noise and no clear gap"
            raise InputError(
                f"{printable(problem.source.name)}: {name} have rank {problem.dictionary.rank(atoms)} as written, but "
                f"rank {rank} at the data's precision ({problem.source.exactness}; {_gap(data, atoms, rank)}). Give "
                f"{'--recognize to find the exact matrix' if problem.source.gram else way}, "
                "or --as-written to take the numbers literally."
            )


def _noise_hint(data: Rounded, groups: Groups) -> tuple[str, ...]:
    d = data.dictionary
    for name, atoms in groups.items():
        most = len(atoms) if len(atoms) == d.count else min(len(atoms), d.dimension)
        if not d.is_gram and 2 < most == data.rank(atoms):
            full = "as many dimensions as points" if most == len(atoms) else "all the dimensions of the space"
            advice = "If they are noisy samples of a smaller subspace, give its dimension with --rank."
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
        return Dictionary(Snap(data, sets, ranks).texts(), normalize=d.normalize, extra=extra)
    except Entangled as error:
        names = " and ".join(list(groups)[i] for i in error.classes)
        raise InputError(
            f"--rank: no nearby dictionary was found that gives {names} such ranks and keeps their dependences. "
            "Give other ranks, or exact coordinates."
        ) from None


def _recognized(problem: Problem, data: Rounded, extra: tuple[str, ...], lengths_matter: bool) -> Problem:
    from certify.rounding.recognize import Unrecognised, recognize

    d = problem.dictionary
    if problem.source.precision is None:
        exact = Dictionary(d.texts, d.is_gram, d.normalize, extra=extra)  # a Gram matrix is not yet checked
        return replace(problem, dictionary=exact, notes=("The data is exact, so --recognize left it as it is.",))
    try:
        if lengths_matter and d.normalize:
            texts = recognize(Rounded(Reading(d.texts, d.is_gram, normalize=False), data.errors), extra).texts
            exact = Dictionary(texts, is_gram=True, extra=extra)
        else:
            exact = recognize(data, extra)
    except Unrecognised as error:
        raise InputError(
            f"--recognize found no exact dictionary behind {printable(problem.source.name)}: {error}. "
            "Drop it, or give --as-written to take the numbers literally."
        ) from None
    return replace(problem, dictionary=exact, distance=distance_between(exact, d))


def stand_in(d: Dictionary) -> Dictionary:
    """A dictionary on which to try the names in a question, before it is settled which one is meant."""
    return Dictionary([["1"]] * d.count, normalize=d.normalize) if isinstance(d, Reading) else d


def settle(
    problem: Problem,
    groups: Mapping[str, Sequence[int]],
    options: Options,
    rank_matters: bool = True,
    lengths_matter: bool = False,
) -> Problem:
    """The problem to answer, or raise InputError if the options leave that open.

    `groups` are the disjoint sets of atoms that stand for subspaces, under plural names such as "the inliers" or
    "the points of class 2". The result's `rounded` is None where no verdict is to be withheld.
    `lengths_matter` if the question combines the atoms as written, so that --recognize must keep their lengths.
    """
    if not (options.ranks or options.recognize) and (options.as_written or problem.source.precision is None):
        return problem
    d, sets = problem.dictionary, {name: np.array(atoms, np.intp) for name, atoms in groups.items()}
    data = Rounded.within(d, problem.source.tolerances)
    if options.recognize:
        return _recognized(problem, data, problem.extra, lengths_matter)
    if not options.ranks:
        if rank_matters:
            _refuse_hidden_ranks(problem, data, sets)
        return replace(problem, rounded=data, notes=_noise_hint(data, sets) if rank_matters else ())
    if moved := _snapped(data, sets, _ranks(options, data, sets), problem.extra):
        distance = distance_between(moved, d)
        shifts = (arb(distance.bound) * (d.lengths(ARBS) / d.norms(ARBS))).astype(float)
        shifts = np.minimum(shifts / SAFETY, data.errors)  # a move beyond the rounding is the user's own choice
        problem, data = replace(problem, dictionary=moved, distance=distance), Rounded(moved, data.errors + shifts)
    return replace(problem, rounded=None if options.as_written or not data.errors.any() else data)
