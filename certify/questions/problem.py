"""From what the user gave to an exact dictionary, and a record of what was read and how."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from flint import fmpq

from certify.catalogue.entry import Entry
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.field import Algebraic, sign
from certify.kernel.dictionary import Dictionary, Texts
from certify.kernel.distance import Distance, Reading
from certify.kernel.zeros import WithZeros
from certify.notation.words import index_list, space
from certify.questions.named import entry_source, looked_up
from certify.questions.options import Options
from certify.read import Source, class_called, indices, load
from certify.read.limits import is_large
from certify.read.selection import check_order, keys_of
from certify.results.lengths import KEPT, Lengths, squared_length

DIVIDED = "atoms divided by their irrational common factors"


@dataclass(frozen=True)
class Problem:
    """`source.labels` holds the class of each atom, if labels were given. `rounding.settle` fills in the last ones.

    `distance` is set if `dictionary` is not the one read, and `tolerances`, one for each atom, if the results are
    to hold for every dictionary that near to the one read.
    """

    source: Source
    dictionary: Dictionary
    extra: tuple[str, ...] = ()  # further texts that the dictionary's field holds
    lengths: Lengths = KEPT  # of the user's atoms
    written: Texts | None = None  # the user's atoms, before any were divided by a common factor
    uneven: bool = False  # whether atoms of different lengths were merged
    distance: Distance | None = None
    tolerances: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def read_problem(
    given: Any, options: Options, labels: Any = None, label_column: str | int | None = None, extra: tuple[str, ...] = ()
) -> Problem:
    """Read a dictionary, and its labels from a file, a sequence or one of its own columns."""
    if labels is not None and label_column is not None:
        raise InputError("Give either --labels or --label-column, not both.")
    return _exact(_load(given, options, label_column, labels=labels), options, extra)


def _load(
    given: Any, options: Options, label_column: str | int | None = None, part: bool = False, labels: Any = None
) -> Source:
    if isinstance(given := looked_up(given), Entry):
        if label_column is not None:
            raise InputError(f"{given.name} has no line of labels. Drop --label-column, or give them with --labels.")
        given, labels = entry_source(given, options.layout, labels), None
    return load(given, options.layout, label_column, part, labels)


def _exact(source: Source, options: Options, extra: tuple[str, ...] = ()) -> Problem:
    kind = Reading if options.recognize else WithZeros if options.takes_zeros and not options.ranks else Dictionary
    if source.is_complex:
        from certify.questions.complex import dictionary_kind

        kind = dictionary_kind(source, options)
    written = source.atoms
    plain = not (source.gram or source.is_complex or options.recognize or options.distinct)
    if plain and is_large(len(written), len(written[0])):
        from certify.rounding.large import as_large

        if large := as_large(written, options.normalize, extra):
            return Problem(source, large, extra)
    if options.normalize and not source.gram and not options.entrywise:
        source = _without_common_factors(source)
    try:
        dictionary = kind(source.atoms, source.gram, options.normalize, source.where, extra)
    except InputError as error:
        if source.gram and source.precision and not (options.recognize or source.is_complex):
            raise InputError(f"{error} For a rounded Gram matrix, try --recognize.") from None
        raise
    if dictionary.zeros and not options.takes_zeros:  # a real dictionary has refused this already
        j = dictionary.zeros[0]
        raise InputError(f"{source.where(j, 0)}: atom {j} is zero, so it has no direction. Remove it.")
    if dictionary.zeros:
        _refuse_rounded_zeros(source, dictionary.zeros, options)
    pairs = zip(written, source.atoms, strict=True)
    squares = [squared_length(Dictionary([old]), 0) if old != new else "" for old, new in pairs]
    problem = Problem(_noting_zeros(source, dictionary.zeros), dictionary, extra, Lengths(tuple(squares)), written)
    if not options.distinct:
        return problem
    from certify.questions.repeats import covering_repeats, equally_long, first_alike

    first = first_alike(dictionary, source.labels)
    if len(kept := sorted(set(first))) == dictionary.count:
        return problem
    uneven = any(i != j and not equally_long(dictionary, i, j) for j, i in enumerate(first))
    if uneven and options.asks_radius:
        raise InputError("--radius depends on the atoms' lengths, but --distinct merges some that differ. Drop one.")
    alike = "phase" if source.is_complex else "sign"
    note = f"merged {dictionary.count} atoms that repeat up to {alike} into {len(kept)}, numbered anew"
    merged = covering_repeats(source, dictionary, first, options.stated_tolerance).keeping(kept, note)
    lengths = Lengths(tuple(squares[j] for j in kept))
    dictionary = kind(merged.atoms, source.gram, options.normalize, extra=extra)
    merged = _noting_zeros(merged, dictionary.zeros)
    return Problem(merged, dictionary, extra, lengths, None if source.gram else [written[j] for j in kept], uneven)


def _refuse_rounded_zeros(source: Source, zeros: list[int], options: Options) -> None:
    """A short atom may have been rounded to zero, and then nothing is known of its direction."""
    for j in zeros if source.tolerances and not options.as_written else ():
        if float(source.tolerances[j]) > sys.float_info.min:
            raise InputError(
                f"{source.where(j, 0)}: atom {j} is zero as written, but the data is rounded ({source.exactness}), so "
                "it may be a short atom in any direction. Leave it out, or pass --as-written to take it as zero."
            )


def _noting_zeros(source: Source, zeros: list[int]) -> Source:
    if not zeros:
        return source
    note = f"atom {zeros[0]} is zero" if len(zeros) == 1 else f"atoms {index_list(zeros)} are zero"
    return replace(source, notes=(*source.notes, note))


def _without_common_factors(source: Source) -> Source:
    """Atoms normalised by hand each bring a square root of their own, which would soon pass the field's limit."""
    if len({root for atom in source.atoms for root in re.findall(r"sqrt\([\d/]+\)", " ".join(atom))}) < 5:
        return source
    atoms = []
    for j, atom in enumerate(source.atoms):
        numbers = read_numbers(atom, partial(source.where, j))[1]
        lead = next((x * sign(x) for x in numbers if x), fmpq(1))
        ratios = [x / lead for x in numbers]
        rational = isinstance(lead, Algebraic) and not any(isinstance(x, Algebraic) for x in ratios)
        exact = not source.tolerances or float(source.tolerances[j]) == 0
        atoms.append(list(map(str, ratios)) if rational and exact else atom)
    return source if atoms == source.atoms else replace(source, atoms=atoms, notes=(*source.notes, DIVIDED))


def read_partition(
    given: Any,
    options: Options,
    inliers: Any = None,
    outliers: Any = None,
    labels: Any = None,
    label_column: str | int | None = None,
    class_: Any = None,
    extra: tuple[str, ...] = (),
) -> tuple[Problem, list[int] | None]:
    """A dictionary and its inliers, named in one of three ways; None if they are not named."""
    labelled = labels is not None or label_column is not None
    by_class = class_ is not None or (labelled and (options.layout.classes is None or outliers is not None))
    if [inliers is not None, outliers is not None, by_class].count(True) > 1:
        raise InputError("Name the inliers in one way only: --inliers, --outliers FILE, or --labels with --class.")
    unpaired = "--class picks the inliers from --labels or --label-column. Give both, or neither."
    if by_class and class_ is None:
        raise InputError(unpaired)
    if outliers is not None:
        joined = _joined(_load(given, options, part=True), _outliers(outliers, options), options)
        problem, class_ = _exact(joined, options, extra), "in"
    else:
        problem = read_problem(given, options, labels, label_column, extra)
    source = problem.source
    if class_ is None:
        if str(getattr(inliers, "dtype", "")).startswith("bool"):
            check_order(keys_of(inliers), source.keys, "--inliers: the mask", source.name)
        chosen = None if inliers is None else sorted(indices(inliers, len(source.atoms), "--inliers", source.names))
        return problem, chosen
    if source.labels is None:
        raise InputError(unpaired)
    wanted = class_called(class_, source.labels, "--class")
    return problem, [j for j, label in enumerate(source.labels) if label == wanted]


def _outliers(given: Any, options: Options) -> Source:
    """The options for reading apply to both files. So ask about one that drops outliers which could have been read."""
    psi, piped = _load(given, options, part=True), isinstance(given, str) and given == "-"
    for name in ("skip", "columns", "keep_rows"):
        if getattr(options, name) is None or (piped and (name == "columns") == bool(options.rows)):  # coordinates
            continue
        try:
            whole = None if piped else _load(given, replace(options, **{name: None}), part=True)  # type: ignore[arg-type]
        except InputError:
            continue
        if whole is None or (whole.dimension == psi.dimension and len(whole.atoms) > len(psi.atoms)):
            raise InputError(
                f"--{name.replace('_', '-')} applies to both files, so it may drop outliers from {psi.name} that you "
                "mean to keep. In its place, cut each file, or pass --header if both begin with a header."
            )
    return psi


def _joined(phi: Source, psi: Source, options: Options) -> Source:
    if phi.gram or psi.gram:
        raise InputError(
            "--outliers cannot be joined to a Gram matrix. Give one Gram matrix of all atoms, and --inliers."
        )
    if phi.is_complex or psi.is_complex:
        phi, psi = phi.as_complex(), psi.as_complex()
    if phi.dimension != psi.dimension:
        first, second = (space(part.dimension, part.is_complex) for part in (phi, psi))
        raise InputError(
            f"The inliers lie in {first} but the outliers in {second}. "
            "Give both with one atom a column, or both with one a row and --rows."
        )
    check_order(psi.coordinate_keys, phi.coordinate_keys, psi.name, f"the coordinates of {phi.name}")
    from certify.read.arrays import joined

    for part in (phi, psi):  # so that a bad entry is named in its own file
        _exact(part, options)

    def of_both(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
        both = (*(first or ["0"] * len(phi.atoms)), *(second or ["0"] * len(psi.atoms)))
        return both if first or second else ()

    return replace(
        max(phi, psi, key=lambda part: part.precision or 0),
        atoms=joined(phi.atoms, psi.atoms),
        tolerances=of_both(phi.tolerances, psi.tolerances),
        own_errors=of_both(phi.own_errors, psi.own_errors),
        name=f"{phi.name} and {psi.name}",
        notes=tuple(dict.fromkeys(phi.notes + psi.notes)),
        factor=phi.factor,
        keys=None,
        coordinate_keys=phi.coordinate_keys or psi.coordinate_keys,
        labels=("in",) * len(phi.atoms) + ("out",) * len(psi.atoms),
        places=None,
        names=phi.names + psi.names if phi.names and psi.names else None,
    )
