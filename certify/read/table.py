"""The grid of cells that every format is read into, before its cells become numbers or labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from certify.exact.errors import InputError

Cell = str | float | np.floating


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
    atoms_are_rows: bool = False

    @property
    def width(self) -> int:
        return max(map(len, self.cells), default=0)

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
        )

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
    """A user's text, made short and safe for a one-line message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun.removesuffix('y')}{'ies' if noun[-1] == 'y' else 's'}"
