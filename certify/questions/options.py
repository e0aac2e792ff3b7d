"""The options that the questions share, in groups.

Each command has a class that inherits the groups which mean something to it. A field of that class is a keyword of the
command's function and an option on the command line, so adding a field is all that it takes to add an option.
A group is never made by itself, and has `init=False` to save time at start-up.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any, ClassVar, TypeAlias

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.logic.spelling import suggestion
from certify.logic.statement import Statement
from certify.questions.showing import Showing, ShowingOptions
from certify.read import Layout
from certify.read.layout import option

DEFAULT_SECONDS = 60
DIGITS, MOST_DIGITS = 30, 50_000
INLIERS = "The inliers, such as 0-2,5, counting from 0."

FilePath: TypeAlias = str | os.PathLike[str]
Indices: TypeAlias = int | str | Iterable[Any]  # or a mask
Matrix: TypeAlias = Any  # a path, a catalogue entry, nested lists, or a matrix of NumPy, SciPy, SymPy, FLINT or pandas


def whole(name: str, given: Any, least: int, most: int) -> int:
    """The value of an option that counts."""
    if isinstance(given, bool) or not isinstance(given, Integral) or not least <= int(given) <= most:
        raise InputError(f"--{name} takes a whole number from {least} to {most:,}, not {ascii(given)[:40]}.")
    return int(given)


def amount(name: str, given: Any) -> str | None:
    """The value of an option that is a distance, as a certificate holds it."""
    if given is None:
        return None
    text = str(given).strip()
    with suppress(InputError):
        if not isinstance(given, bool) and as_fraction(text) >= 0:
            return text
    raise InputError(f"--{name} takes a decimal or a fraction of at least 0, such as 0.01, not {quote(text)}.")


def seconds(time_limit: float | None) -> float:
    """The time limit that an option stands for."""
    if time_limit is None:
        return DEFAULT_SECONDS
    if not isinstance(time_limit, Real) or not time_limit >= 0:
        raise InputError(f"--time-limit takes seconds, or 0 for no limit, not {time_limit!a}.")
    return float(time_limit) or math.inf


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Common(ShowingOptions):
    """What every question takes."""

    normalize: bool = option("Scale each atom to unit length exactly, or take it at its given length.", True)
    time_limit: float | None = option(
        f"Seconds; {DEFAULT_SECONDS} by default, 0 for none. If given, spare time goes into narrowing bounds.",
        metavar="S",
    )

    __eq__, __hash__ = object.__eq__, object.__hash__  # a base would compare only its own fields

    def __post_init__(self) -> None:
        seconds(self.time_limit)

    @cached_property
    def showing(self) -> Showing:
        return Showing.taken(dict(vars(self)))

    def draw(self, answer: Any) -> None:
        """Save the picture, if one is asked for."""
        self.showing.draw(answer)


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Certifying(Common):
    """Of a question that finds a certificate."""

    digits: int = option(
        f"Significant digits of the bounds on each value. By default {DIGITS} are proved, and a report shows 6.",
        metavar="N",
    )
    output: FilePath | None = option(
        "Write the certificate here. If LaTeX is asked for, a .tex file gets that.", metavar="PATH", short="-o"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.digits is None:
            _ = self.showing  # which notes that none were asked for
            object.__setattr__(self, "digits", DIGITS)
        object.__setattr__(self, "digits", whole("digits", self.digits, 1, MOST_DIGITS))
        if self.output_is_latex and not (self.latex or self.standalone):
            raise InputError("-o names a .tex file, but a certificate is JSON. Add --latex, or name a .json file.")

    @property
    def output_is_latex(self) -> bool:
        return self.output is not None and os.fspath(self.output).lower().endswith(".tex")


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Workers(Common):
    """Of a question whose sweeps can be spread over processes."""

    jobs: int | None = option("Local workers; one for each core by default.", metavar="N")
    scheduler: str | None = option("The address of a Dask scheduler to work on.", metavar="ADDRESS")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.jobs is not None:
            whole("jobs", self.jobs, 1, 1024)


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Labelled:
    """Of a question whose atoms may have labels."""

    labels: FilePath | Iterable[Any] | None = option(
        "One label for each atom; labels.mat:y names a variable.", metavar="FILE"
    )
    label_column: str | int | None = option(
        "The column of the dictionary's file (its row, when atoms are columns) that holds the labels.", metavar="NAME"
    )


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class ByClass(Labelled):
    """Of a question whose inliers may be one class."""

    class_: str | float | None = option("The inliers' label.", metavar="LABEL")


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Partitioned(ByClass):
    """Of a question whose outliers may come apart from its inliers."""

    outliers: Matrix | None = option("The outliers, if the dictionary holds only the inliers.", metavar="FILE")


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Enumerating:
    """Of a question that lists dual points."""

    engine: str = option(
        "How the dual points are found. They are checked either way.", "auto", choices=("auto", "cdd", "walk")
    )


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Deciding:
    """Of a question that has both verdicts and values."""

    verdicts_only: bool = option("Stop when the verdicts are proved.", False)


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class Loading(Common, Layout):
    """Of a question that reads a matrix."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.layout  # which checks itself

    @cached_property
    def layout(self) -> Layout:
        return Layout(**{item.name: getattr(self, item.name) for item in fields(Layout)})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Options(Loading):
    """Of a question about one dictionary: what rounded numbers stand for, and what must be true."""

    takes_zeros: ClassVar[bool] = False  # whether the question has an answer if an atom is zero
    takes_complex: ClassVar[bool] = False
    require: str | None = option(
        'A statement to decide, such as "drc and not prc". Exit 1 if it is false.', metavar="STATEMENT"
    )
    rank: int | str | Iterable[int] | None = option(
        "Move the inliers, or each class, to a nearby subspace of this dimension.", metavar="RANK"
    )
    tolerance: str | float | None = option(
        "Prove each result for every dictionary whose entries are within E of the data.", metavar="E"
    )
    as_written: bool = option("Take rounded numbers literally, with no tolerance.", False)
    recognize: bool = option("Answer for the exact dictionary behind the rounded numbers.", False)
    distinct: bool = option("Merge atoms that are equal up to sign. Indices then count the merged atoms.", False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.ranks or self.as_written) and self.recognize:
            raise InputError("--recognize replaces the numbers, so it goes with neither --rank nor --as-written.")
        if self.stated_tolerance is not None and (self.as_written or self.recognize):
            raise InputError("--as-written and --recognize each answer for one dictionary. Drop that, or --tolerance.")

    @cached_property
    def stated_tolerance(self) -> str | None:
        return amount("tolerance", self.tolerance)

    @property
    def asks_radius(self) -> bool:
        return False

    @property
    def entrywise(self) -> bool:
        """Whether distances are measured on the entries as written, so that no atom may be rescaled."""
        return self.tolerance is not None or self.asks_radius

    @cached_property
    def ranks(self) -> list[int]:
        """The values of `rank`: none, one, or one for each class."""
        if self.rank is None:
            return []
        given = self.rank.replace(",", " ").split() if isinstance(self.rank, str) else self.rank
        words = [str(rank) for rank in (given if isinstance(given, Iterable) else [given])]
        if not words or not all(re.fullmatch("[1-9][0-9]{0,8}", word) for word in words):
            raise InputError(f"--rank takes a whole number from 1, or one for each class, not {quote(str(self.rank))}.")
        return list(map(int, words))

    @property
    def statement(self) -> Statement | None:
        return None if self.require is None else Statement(self.require)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Choosing(Certifying, Loading):
    """Of a question about the user's dictionary or family, whose results can be asked for by name."""

    dictionary: Matrix = field(metadata={"help": "A path or a matrix, with one atom a column.", "argument": "FILE"})
    _: KW_ONLY
    only: str | Iterable[str] | None = option("Ask only these verdicts or values, such as prc,drc.", metavar="NAMES")

    @cached_property
    def only_names(self) -> list[str] | None:
        if self.only is None:
            return None
        names = self.only.replace(",", " ").split() if isinstance(self.only, str) else self.only
        return [str(name).lower() for name in names]

    def named(self, known: Collection[str]) -> list[str] | None:
        """The names in `only`, which must be among those known."""
        if (names := self.only_names) is None:
            return None
        for name in names or [""]:
            if name not in known:
                advice = f"Choose from {', '.join(known)}.{suggestion(name, known)}"
                raise InputError(f"--only: {quote(name)} is not asked here. {advice}")
        return names


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Asking(Choosing, Options):
    """Of a question about the user's dictionary."""

    @property
    def mentioned(self) -> set[str]:
        """The names in `only` and in `require`."""
        statement = self.statement
        return {*(self.only_names or ()), *(statement.names if statement else ())}
