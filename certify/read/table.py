"""The grid of cells that every format is read into, before its cells become numbers or labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from certify.exact import grammar
from certify.exact.errors import InputError

Cell = str | float | np.floating
Line = tuple[int, str]  # A line of text, after its number.


class ComplexFloat(str):
    """The text of a complex number that was stored as two floats, which it keeps."""

    parts: tuple[Cell, Cell]

    @staticmethod
    def of(number: complex | np.complexfloating) -> "ComplexFloat":
        cell = ComplexFloat(complex(number))
        cell.parts = number.real, number.imag
        return cell


@dataclass(frozen=True)
class Table:
    """Rows of cells, perhaps ragged. `rows` and `columns` name their places in the user's file."""

    name: str
    cells: list[list[Cell]]
    rows: Sequence[str]
    columns: Sequence[str]
    notes: tuple[str, ...] = ()
    header: list[str] | None = None
    row_names: list[str] | None = None
    index: bool = False  # The first column repeats `row_names`; it stays so that options count the file's columns.
    delimiter: str | None = None
    free_form: bool = False  # Text or a sheet, where titles and names may stand among the cells.
    divisors: list[str] | None = None  # In a polytope's file each row, over its divisor, is an atom.
    factor: str | None = None  # Written beside the matrix, to multiply every entry.
    labels: Sequence[Cell] | None = None  # Those that a benchmark's file ships with its points.
    unfolded: bool = False  # From an array of more than two dimensions, so the atoms are known to be the columns.
    framed: bool = False  # From a data frame, whose rows and columns are named by their numbers if by nothing else.

    @property
    def width(self) -> int:
        return max(map(len, self.cells), default=0)

    def keys(self, of_rows: bool) -> list[str] | None:
        """The names of the rows or of the columns, by which the order of another input can be checked."""
        names, places = (self.row_names, self.rows) if of_rows else (self.header, self.columns)
        return names or ([place.split()[-1] for place in places] if self.framed else None)

    def place(self, row: int, column: int | None = None) -> str:
        return f"{self.name}, {self.rows[row]}" + ("" if column is None else f", {self.columns[column]}")

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def with_rows(self, kept: Sequence[int]) -> Self:
        return replace(
            self,
            cells=[self.cells[i] for i in kept],
            rows=[self.rows[i] for i in kept],
            row_names=self.row_names and [self.row_names[i] for i in kept],
            divisors=self.divisors and [self.divisors[i] for i in kept],
        )

    def with_header(self, names: Sequence[Cell]) -> Self:
        """The table without its first row, which gave these names."""
        if len(self.cells) == 1:
            raise InputError(f"{self.name} has no rows below its header. Pass --no-header if that line is data.")
        table = replace(self.with_rows(range(1, len(self.cells))), header=[str(name) for name in names])
        return table.noting("header line taken as names")

    def with_index(self) -> Self:
        if self.width == 1:
            raise InputError(f"{self.name} has no columns beside its index. Pass --no-index if that column is data.")
        names = [str(row[0]) if row else "" for row in self.cells]
        return replace(self, index=True, row_names=names).noting("first column taken as row names")

    def with_columns(self, kept: Sequence[int]) -> Self:
        return replace(
            self,
            cells=[[row[j] for j in kept] for row in self.cells],
            columns=[self.columns[j] for j in kept],
            header=self.header and [self.header[j] for j in kept],
            index=self.index and kept[0] == 0,
        )


def array_table(name: str, cells: list[list[Cell]]) -> Table:
    """A table whose places count from 0, as Python's do."""
    width = max(map(len, cells), default=0)
    if not width:
        raise InputError(f"{name} is empty; expected a matrix with one atom in each column.")
    return Table(name, cells, [f"row {i}" for i in range(len(cells))], [f"column {j}" for j in range(width)])


def line_table(name: str, lines: Sequence[tuple[int, Sequence[Cell]]]) -> Table:
    """A table of numbered lines, whose places count from 1, as an editor's do."""
    if not lines:
        raise InputError(f"{name} holds no numbers; expected a matrix with one atom in each column.")
    cells = [list(row) for _, row in lines]
    columns = [f"entry {j + 1}" for j in range(max(map(len, cells)))]
    return Table(name, cells, [f"line {number}" for number, _ in lines], columns)


def quote(cell: object) -> str:
    return grammar.quote(str(cell))
