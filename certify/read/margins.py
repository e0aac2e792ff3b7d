"""The margins of a table: titles, a header of column names, and an index column of row names.

Whatever is dropped here is never read as a number, so only what cannot be data is dropped unasked. Counting
numbers (0, 1, 2, ...) can be either. They are data unless something else marks them, and then the user is asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from certify.exact.errors import InputError
from certify.notation.words import plural
from certify.read.cells import is_number, is_word
from certify.read.layout import Layout
from certify.read.table import Cell, Table, quote

Cells = Sequence[Cell]

_INDEX_NAME = re.compile(r"|#|id|idx|index|row|no\.?|nr\.?|unnamed: 0|\.\.\.1", re.IGNORECASE)
_CORNER_NAME = re.compile(r"(name|atom|coordinate|dimension|feature|variable|sample|point)s?", re.IGNORECASE)
_FLOAT = re.compile(r"[+-]?\d*[.,]\d*(e[+-]?\d+)?|[+-]?\d+e[+-]?\d+", re.IGNORECASE)
# How long a run from 0, or from 1, must be to cast doubt by itself.
_LONG_RUN = {0: 6, 1: 12}
_LONG_FLOAT = 7


def without_margins(table: Table, layout: Layout) -> Table:
    """Move the header and the row names out of the cells, and drop titles and empty outer columns."""
    if table.free_form:
        if all(map(_all_names, table.cells)):
            word = quote(_filled(table.cells[0])[0])
            raise InputError(f"{table.name} holds only words, such as {word}; expected a matrix of numbers.")
        return _with_index(_with_header(without_titles(table, layout), layout), layout)
    if layout.header and table.header is None:
        table = table.with_header(table.cells[0])
    named = table.header is not None and table.width > 1 and all(row and is_word(row[0]) for row in table.cells)
    if layout.index is None and named and table.row_names and len({row[0] for row in table.cells}) < len(table.cells):
        return replace(table, index=True).noting(
            "first column, of words, not read as numbers"
        )  # repeated words name no rows
    return table.with_index() if layout.index or (named and layout.index is None) else table


def _filled(row: Cells) -> list[Cell]:
    return [cell for cell in row if cell != ""]


def _usual(counts: Sequence[int]) -> int:
    """The commonest count, or of several the last one met."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def _all_names(row: Cells) -> bool:
    return all(is_word(cell) or cell == "" for cell in row)


def _without_empty_columns(table: Table) -> Table:
    used = {j for row in table.cells for j, cell in enumerate(row) if cell != ""}
    first, end = min(used), max(used) + 1
    if end - first == table.width:
        return table
    return replace(table, cells=[row[first:end] for row in table.cells], columns=table.columns[first:end])


def without_titles(table: Table, layout: Layout) -> Table:
    """Drop the lines of prose above the header or the numbers."""
    table = _without_empty_columns(table)
    body = [row for row in table.cells[-50:] if not _all_names(row)]
    if not body:
        return table
    width = _usual([len(_filled(row)) for row in body])
    named_rows = is_word(_filled(body[-1])[0])

    def is_prose(i: int) -> bool:
        row, filled = table.cells[i], _filled(table.cells[i])
        if _all_names(row) or not is_word(filled[0]):
            return _all_names(row)
        if any(_all_names(below) and len(_filled(below)) >= max(width - 1, 2) for below in table.cells[i + 1 : i + 4]):
            return len(filled) != width or sum(map(is_word, filled)) > 1
        # A row of data with a mistyped first entry has the full width, and one with a name has one word.
        # Words before a whole row of numbers may be a prompt or a caption, so that line is not dropped unasked.
        full = width in (len(filled), len(row) if len(filled) > 2 else 0)
        prefixed = 1 < width < len(filled) and not named_rows and all(map(is_number, filled[-width:]))
        return not (full or prefixed) and (not named_rows or sum(map(is_word, filled)) > 1)

    count = next((i for i in range(len(table.cells)) if not is_prose(i)), 0)
    if count and layout.header is not False:
        rest = table.with_rows(range(count - 1, len(table.cells)))
        names = len(_filled(rest.cells[0]))
        beside_corner = names == width - 1 and rest.cells[0][0] == ""
        if names in (width, len(body[-1])) or beside_corner or (names == width - 1 and _is_short_header(rest, layout)):
            count -= 1
    if not count:
        return table
    table = table.with_rows(range(count, len(table.cells))).noting(f"skipped {plural(count, 'title line')}")
    return _without_empty_columns(table)


def _is_short_header(table: Table, layout: Layout) -> bool:
    """Whether a first line that is one cell short is a header over row names, as R writes it, and not a title."""
    names, body = table.cells[0], table.cells[1:]
    column = [row[0] for row in body]
    if "" in names or len(body[0]) != len(names) + 1 or layout.index is False:
        return False
    if layout.index or layout.header or all(map(is_word, column)):
        return _all_names(names)
    numbers = _distinct_integers(column)
    if not numbers:
        return False
    stems = {re.sub(r"\d+$", "#", str(name)) for name in names}
    if len(stems) == 1 and (len(names) > 1 or names[0] in ("V1", "X1")):
        return True
    if _among_floats(body, 1) or (min(numbers) > 0 and (len(numbers) > 2 or numbers == [1, 2])):
        raise InputError(
            f"{table.place(0)} is either a title or a header above row numbers, as R writes them. "
            "Pass --index if the first column numbers the rows, or --no-index if it is data."
        )
    return False


def _distinct_integers(cells: Cells) -> list[int] | None:
    """The cells' values, if all are written as bare whole numbers and no two are equal."""
    bare = all(isinstance(cell, str) and cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in cells)
    return [int(cell) for cell in cells] if bare and len(set(cells)) == len(cells) else None


def counts_from(cells: Cells) -> int | None:
    """0 or 1, if the cells count up from there."""
    numbers = _distinct_integers(cells)
    if numbers and numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return numbers[0]
    return None


def _float_share(rows: Sequence[Cells], first_column: int, length: int = 0) -> float:
    """The share of these numbers that are written as floats of more than `length` characters."""
    texts = [str(cell) for row in rows[:200] for cell in row[first_column:200] if is_number(cell)]
    return sum(len(text) > length and bool(_FLOAT.fullmatch(text)) for text in texts) / max(len(texts), 1)


def _among_floats(rows: Sequence[Cells], first_column: int) -> bool:
    """Whether a program wrote these cells as floats: all have a decimal mark, or most are long."""
    return _float_share(rows, first_column) == 1 or _float_share(rows, first_column, _LONG_FLOAT) > 0.5


def _as_data(table: Table, cells: Cells, others: Sequence[Cells], first_column: int, option: str) -> Table:
    """Take a first row or column that might be numbering as data, unless there is more reason for doubt."""
    line = "row" if option == "header" else "column"
    start = counts_from(cells)
    if start is None:
        doubtful = (
            len(cells) > 3 and _distinct_integers(cells) and _float_share(others, first_column, _LONG_FLOAT) > 0.5
        )
    else:
        doubtful = (
            len(cells) >= _LONG_RUN[start]
            or (len(cells) >= 2 + start and _among_floats(others, first_column))
            # Among blanks, pandas' header looks like a title if its names hold blanks too.
            or (start == 0 and option == "index" and table.delimiter == " " and "skipped 1 title line" in table.notes)
            # A sheet, or a frame of mixed types, writes the whole numbers among its floats bare.
            or (start == 0 and len(cells) > 2 and _float_share(others, first_column) > 0)
        )
    run = ", ".join(map(str, cells if len(cells) < 5 else [*cells[:2], "...", cells[-1]]))
    if doubtful:
        raise InputError(
            f"{table.name}: the first {line} is {run}, which may be data or numbering, as pandas writes it. "
            f"Pass --{option} to drop it, or --no-{option} to keep it."
        )
    if start is not None and len(cells) >= 2 + start:
        return table.noting(f"the first {line}, {run}, read as data (--{option} drops it)")
    return table


def _with_header(table: Table, layout: Layout) -> Table:
    first, body = table.cells[0], table.cells[1:]
    if layout.header is False or (not body and not layout.header):
        return table
    width = _usual([len(row) for row in body or [first]])
    column = [row[0] for row in body]
    names = ["", *first] if len(first) == width - 1 else first
    if layout.header or _all_names(first) or _numbers_both_ways(table, names, column, layout):
        if len(names) != width:
            raise InputError(
                f"{table.place(0)}: the header has {plural(len(first), 'name')}, but the rows have "
                f"{plural(width, 'entry')}. Mend it, or drop it with --skip."
            )
        return table.with_header(names)
    if not layout.index and not all(map(is_word, [first[0], *column])):
        return _as_data(table, first, body, 0, "header")
    if _CORNER_NAME.fullmatch(str(first[0])) or _INDEX_NAME.fullmatch(str(first[0])):
        raise InputError(
            f"{table.place(0)} may be data or a header of numbers. Pass --header to drop it, or --no-header to keep it."
        )
    return _as_data(table, first[1:], body, 1, "header")


def _numbers_both_ways(table: Table, names: Cells, column: Cells, layout: Layout) -> bool:
    """Whether the first row counts the columns, beside an empty corner above names or numbers of rows."""
    start = counts_from(names[1:])
    if start is None or not _INDEX_NAME.fullmatch(str(names[0])):
        return False
    if len(names) > len(table.cells[0]) and (table.delimiter != " " or start or len(column) < 2):
        return False  # A short first row is a ragged one, unless pandas left the corner blank among blanks.
    if layout.index or all(map(is_word, column)):
        return True
    return counts_from(column) is not None and min(len(names) - 1, len(column)) > start and len(names) + len(column) > 3


def _with_index(table: Table, layout: Layout) -> Table:
    column = [row[0] for row in table.cells]
    if layout.index is not None or table.width == 1:
        return table.with_index() if layout.index else table
    corner = table.header[0] if table.header else None
    if all(map(is_word, column)) and (len(column) > 1 or corner is not None):
        return table.with_index()
    if corner is not None and _INDEX_NAME.fullmatch(corner):
        if _distinct_integers(column) or not any(map(is_number, column)):
            return table.with_index()
        if layout.columns is None:
            raise InputError(
                f"{table.name}: the header marks the first column as row names, but it holds repeated or fractional "
                "numbers. Pass --index to drop it, or --no-index to keep it."
            )
    return table if layout.columns is not None else _as_data(table, column, table.cells, 1, "index")
