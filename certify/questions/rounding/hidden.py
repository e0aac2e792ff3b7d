"""Hidden rank: atoms that owe some of their rank to rounding, whether or not the file says that it is rounded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from certify.exact.decide import Rows
from certify.exact.errors import InputError
from certify.notation.words import plural, printable
from certify.questions.problem import Problem
from certify.read import Source
from certify.read.factors import as_typed, size_of
from certify.rounding.digits import is_plain
from certify.rounding.gaps import at_last_digit, far_below, last_place
from certify.rounding.rounded import CLEAR_GAP, Rounded
from certify.rounding.tolerance import UPWARD, half_unit, relative

Groups = Mapping[str, Rows]
ALL = "the atoms"


def _rounded(source: Source, words: str, tolerances: list[Decimal]) -> Source:
    """The source with at least these tolerances."""
    if source.tolerances:
        tolerances = list(map(max, tolerances, map(Decimal, source.tolerances)))
    texts = tuple(str(each).lower() for each in tolerances)
    return replace(source, exactness=words, tolerances=texts, precision=relative(source.atoms, tolerances))


def cut_at(source: Source, place: int) -> Source:
    """Exact data, taken to have been rounded to 10^place."""
    words = f"decimals to {plural(-place, 'place')}" if place else "rounded to integers"
    error = UPWARD.multiply(half_unit(place), size_of(source.factor)) if source.factor else half_unit(place)
    return _rounded(source, words, [error] * len(source.atoms))


def typed_atoms(problem: Problem) -> dict[int, Sequence[str]]:
    """The atoms that count as exact and were typed as integers or decimals, without any factor beside the matrix."""
    source, d = problem.source, problem.dictionary
    exact = [j for j in range(d.count) if not (source.tolerances and Decimal(source.tolerances[j]))]
    atoms = {j: d.texts[j] for j in exact}
    if factor := source.factor:
        atoms = {j: [as_typed(factor, text) or "" for text in atom] for j, atom in atoms.items()}
    others = {text for text in set().union(*atoms.values()) if not is_plain(text)}
    return {j: atom for j, atom in atoms.items() if others.isdisjoint(atom)}


def with_gaps(problem: Problem, data: Rounded, groups: Groups) -> tuple[Problem, dict[str, int]]:
    """The problem with the tolerances that gaps in its singular values call for, and the ranks above those gaps.

    Integers stay exact, and get a note.
    """
    source, d, ranks = problem.source, problem.dictionary, {}
    if source.tolerances:
        # Outliers that lie close to the inliers' span are no sign of rounding, so the whole is a last resort.
        for name, atoms in (groups or {ALL: d.atoms}).items():
            if gap := far_below(data, atoms):
                source, ranks[name] = (
                    _rounded(source, f"{problem.source.exactness} with noise", gap.tolerances),
                    gap.rank,
                )
    typed = {} if d.is_gram else typed_atoms(problem)
    notes: tuple[str, ...] = ()
    for name, atoms in {**groups, ALL: d.atoms}.items() if typed else ():
        among = np.array([j for j in atoms.tolist() if j in typed], np.intp)
        place = last_place([typed[j] for j in among.tolist()])
        if (
            place is None
            or (place == 0 and name not in groups)
            or not (gap := at_last_digit(data, among, typed, place))
        ):
            continue
        if place == 0:
            notes = notes or (
                f"Integers are taken as exact, but {name} lie within rounding of {plural(gap.rank, 'dimension')}. "
                f"If they were rounded, as pixels are, give --rank {gap.rank}. "
                "Or run the Lasso on them as they are, with --lambda in cluster or pursue.",
            )
        else:
            source = cut_at(source, place)
            ranks |= {name: gap.rank} if len(among) == len(atoms) else {}
    return replace(problem, source=source, notes=notes or problem.notes), ranks


def _shown(data: Rounded, atoms: Rows, rank: int) -> str:
    values = data.singular_values(atoms)
    above, below = (", ".join(f"{x:.2g}" for x in part) for part in (values[:rank][-3:], values[rank:][:3]))
    return f"singular values {'..., ' * (rank > 3)}{above} | {below}{', ...' * (len(values) > rank + 3)}"


def refuse_hidden_ranks(problem: Problem, data: Rounded, groups: Groups, above_gaps: Mapping[str, int]) -> None:
    for name, atoms in groups.items():
        if name in above_gaps or data.nearly_dependent(atoms):
            ranks = {each: above_gaps.get(each) or data.rank(group) for each, group in groups.items()}
            rank = ranks[name]
            wanted = ",".join(map(str, ranks.values())) if len(set(ranks.values())) > 1 else str(rank)
            way = f"--rank {wanted} to move them to a nearby dictionary of exactly that rank"
            above, below = np.append(data.singular_values(atoms), 0)[rank - 1 : rank + 1]
            if above < CLEAR_GAP * below:
                way = "--rank S with the dimension that is meant, since the values show noise and no clear gap"
            raise InputError(
                f"{printable(problem.source.name)}: {name} have rank {problem.dictionary.rank(atoms)} as written, but "
                f"rank {rank} at the data's precision ({problem.source.exactness}; {_shown(data, atoms, rank)}). Give "
                f"{'--recognize to find the exact matrix' if problem.source.gram else way}, "
                "or --as-written to take the numbers literally. For noisy data, cluster and pursue also take --lambda, "
                "which runs the Lasso and needs no rank."
            )
