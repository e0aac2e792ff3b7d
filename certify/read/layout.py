"""The options that say how a file or an array is to be read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from certify.exact.errors import InputError

EACH_CHARACTER = "\0"  # No text holds it.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "blank": " ", "none": EACH_CHARACTER}
STACKS = ("tracks", "classes", "first", "last")


def option(help: str, default: Any = None, **metadata: Any) -> Any:
    return field(default=default, metadata={"help": help, **metadata})


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Each field is a command-line option and a keyword argument. None means: tell from the input.

    A field's metadata holds its `help` and, if it takes a value, a `metavar` or its `choices`.
    """

    rows: bool | None = option("Whether the atoms are the rows; by default they are the columns.")
    gram: bool = option("The matrix holds the inner products of the atoms.", False)
    shape: str | tuple[int, int] | None = option("A flat list, atom after atom: 3x8 is 8 atoms in R^3.", metavar="DxN")
    variable: str | None = option(
        "The array of a MAT, NPZ or JSON file (res.D inside a struct), or the sheet of a workbook.", metavar="NAME"
    )
    stack: str | None = option(
        "How an array of three dimensions holds its points: 3xPxF tracks, DxNxL classes, or along one axis.",
        choices=STACKS,
    )
    skip: int | None = option("Skip this many leading lines.", metavar="N")
    columns: str | Iterable[int] | None = option("Keep these columns of the file, such as 0-3.", metavar="LIST")
    keep_rows: str | Iterable[int] | None = option("Keep these rows of numbers, such as 0-9.", metavar="LIST")
    classes: str | int | Iterable[Any] | None = option("Keep the atoms with these labels, such as 1,2.", metavar="LIST")
    exact_labels: bool = option("Labels that differ only by case or blanks are different classes.", False)
    header: bool | None = option("Whether the first row names the columns.")
    index: bool | None = option("Whether the first column names the rows.")
    decimal: str | None = option("The decimal mark; the other one groups thousands.", choices=("point", "comma"))
    delimiter: str | None = option(
        "What separates entries; with none, each character is one.", choices=tuple(DELIMITERS)
    )

    def __post_init__(self) -> None:
        if self.skip is not None and (not isinstance(self.skip, Integral) or int(self.skip) < 0):
            raise InputError(f"--skip takes a number of lines, 0 or more, not {self.skip!r}.")
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"--decimal takes point or comma, not {self.decimal!r}.")
        if self.delimiter is not None and self.delimiter not in DELIMITERS:
            raise InputError(f"--delimiter takes one of {', '.join(DELIMITERS)}, not {self.delimiter!r}.")
        if self.stack not in (None, *STACKS):
            raise InputError(f"--stack takes one of {', '.join(STACKS)}, not {self.stack!r}.")
        self.flat_shape()

    @property
    def selects(self) -> bool:
        """Whether only a part is wanted, so that the limit on entries waits for it."""
        return any(chosen is not None for chosen in (self.columns, self.keep_rows, self.classes))

    def flat_shape(self) -> tuple[int, int] | None:
        """The dimension and the number of atoms that `shape` states."""
        if self.shape is None:
            return None
        text = "x".join(map(str, self.shape)) if isinstance(self.shape, tuple | list) else str(self.shape)
        if match := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×,]\s*([1-9]\d{0,8})\s*", text):
            return int(match[1]), int(match[2])
        raise InputError(f"--shape takes the dimension and the number of atoms, such as 3x8, not {self.shape!r}.")
