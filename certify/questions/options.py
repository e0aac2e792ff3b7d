"""The options that the questions share. Each field is a keyword argument and a command-line option."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from certify.exact.errors import InputError
from certify.exact.grammar import quote
from certify.logic.statement import Statement
from certify.read import Layout
from certify.read.layout import option

DEFAULT_SECONDS = 60
MOST_DIGITS = 50_000


def seconds(time_limit: float | None) -> float:
    """The time limit that an option stands for."""
    if time_limit is None:
        return DEFAULT_SECONDS
    if not isinstance(time_limit, Real) or not time_limit >= 0:
        raise InputError(f"--time-limit takes seconds, or 0 for no limit, not {time_limit!a}.")
    return float(time_limit) or math.inf


@dataclass(frozen=True)
class Options:
    """How to read the dictionary, what to ask, and where the certificate goes."""

    layout: Layout = field(default_factory=Layout)
    normalize: bool = option("Scale each atom to unit length exactly, or take it at its given length.", True)
    distinct: bool = option("Merge atoms that are equal up to sign. Indices then count the merged atoms.", False)
    rank: int | str | Iterable[int] | None = option(
        "Move the inliers, or each class, to a nearby subspace of this dimension.", metavar="RANK"
    )
    as_written: bool = option("Take rounded numbers literally, and withhold no verdict.", False)
    recognize: bool = option("Answer for the exact dictionary behind the rounded numbers.", False)
    only: str | Iterable[str] | None = option("Ask only these verdicts or values, such as prc,drc.", metavar="NAMES")
    verdicts_only: bool = option("Stop when the verdicts are proved.", False)
    require: str | None = option('Exit 1 if this is false, such as "drc and not prc".', metavar="STATEMENT")
    digits: int = option("Significant digits of the enclosures.", 30, metavar="N")
    time_limit: float | None = option(
        f"Seconds; {DEFAULT_SECONDS} by default, 0 for none. If given, spare time goes into narrowing bounds.",
        metavar="S",
    )
    engine: str = option("Who proposes the dual points.", "auto", choices=("auto", "cdd", "walk"))
    output: str | os.PathLike[str] | None = option("Write the certificate here.", metavar="PATH", short="-o")
    jobs: int | None = option("Local workers; one for each core by default.", metavar="N")
    scheduler: str | None = option("The address of a Dask scheduler to work on.", metavar="ADDRESS")

    @staticmethod
    def of(given: dict[str, Any]) -> Options:
        """From keyword arguments, those of `Layout` among them."""
        layout_names = {item.name for item in fields(Layout)}
        layout = Layout(**{name: value for name, value in given.items() if name in layout_names})
        return Options(layout, **{name: value for name, value in given.items() if name not in layout_names})

    def __post_init__(self) -> None:
        if not isinstance(self.digits, Integral) or not 1 <= self.digits <= MOST_DIGITS:
            raise InputError(f"--digits takes a whole number from 1 to {MOST_DIGITS:,}, not {self.digits!a}.")
        object.__setattr__(self, "digits", int(self.digits))
        if self.jobs is not None and not (isinstance(self.jobs, Integral) and 1 <= self.jobs <= 1024):
            raise InputError(f"--jobs takes a whole number from 1 to 1024, not {self.jobs!a}.")
        seconds(self.time_limit)
        if (self.ranks or self.as_written) and self.recognize:
            raise InputError("--recognize replaces the numbers, so it goes with neither --rank nor --as-written.")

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

    def named(self, known: Collection[str]) -> list[str] | None:
        """The names in `only`, which must be among those known."""
        if self.only is None:
            return None
        names = self.only.replace(",", " ").split() if isinstance(self.only, str) else list(self.only)
        for name in names or [""]:
            if name not in known:
                raise InputError(f"--only: {quote(str(name))} is not asked here. Choose from {', '.join(known)}.")
        return names
