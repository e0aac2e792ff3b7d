"""The margins of a table: titles, a header of column names, and an index column of row names.

Whatever is dropped here is never read as a number, so only what cannot be data is dropped unasked. Counting
numbers (0, 1, 2, ...) can be either. They are data unless something else marks them, and then the user is asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from certify.exact.errors import InputError
from certify.read.cells import is_number, is_word
from certify.read.layout import Layout
from certify.read.table import Cell, Table, plural

_INDEX_NAME = re.compile(r"|#|id|idx|index|row|no\.?|nr\.?|unnamed: 0|\.\.\.1", re.IGNORECASE)
_FLOAT = re.compile(r"[+-]?\d*[.,]\d*(e[+-]?\d+)?|[+-]?\d+e[+-]?\d+", re.IGNORECASE)
# How long a run from 0, or from 1, must be to cast doubt by itself.
_LONG_RUN = {0: 6, 1: 12}


def without_margins(table: Table, layout: Layout) -> Table:
    """Move the header and the row names out of the cells, and drop titles and empty outer columns."""
    table = _without_empty_columns(table)
    table = _without_empty_columns(_without_titles(table, layout))
    table = _with_header(table, layout)
    return _with_index(table, layout)


def _filled(row: Sequence[Cell]) -> int:
    return sum(cell != "" for cell in row)


def _usual(counts: Sequence[int]) -> int:
    """The commonest count, or of several the last one met."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def _without_empty_columns(table: Table) -> Table:
    used = {j for row in table.cells for j, cell in enumerate(row) if cell != ""}
    first, end = min(used), max(used) + 1
    if end - first == table.width:
        return table
    return replace(table, cells=[row[first:end] for row in table.cells], columns=table.columns[first:end])


def _all_names(row: Sequence[Cell]) -> bool:
    return all(is_word(cell) or cell == "" for cell in row)


def _without_titles(table: Table, layout: Layout) -> Table:
    body = [row for row in table.cells[-50:] if not _all_names(row)]
    if not body:
        return table
    width = _usual([_filled(row) for row in body])
    named_rows = is_word(body[-1][0])

    def is_prose(row: Sequence[Cell]) -> bool:
        filled = [cell for cell in row if cell != ""]
        if _all_names(row):
            return True
        # A row of data with a mistyped first entry has the full width, and one with a name has one word.
        return (
            is_word(filled[0])
            and len(row if len(filled) > 2 else filled) != width
            and (not named_rows or sum(map(is_word, filled)) > 1)
        )

    count = next((i for i, row in enumerate(table.cells) if not is_prose(row)), 0)
    if count and layout.header is not False:
        last = table.cells[count - 1]
        fits = _filled(last) == width or (_filled(last) == width - 1 and len(last) == width and last[0] == "")
        short = _filled(last) == width - 1 and _names_all_but_index(
            table.with_rows(range(count - 1, len(table.cells))), layout
        )
        if fits or short:
            count -= 1
    if not count:
        return table
    return table.with_rows(range(count, len(table.cells))).noting(f"skipped {plural(count, 'title line')}")


def _names_all_but_index(table: Table, layout: Layout) -> bool:
    """Whether a first line that is one cell short is a header, as R writes it, rather than a title."""
    names, body = [str(cell) for cell in table.cells[0] if cell != ""], table.cells[1:]
    column = [row[0] for row in body]
    if layout.index is not None or layout.header:
        return layout.index is not False
    if all(map(is_word, column)):
        return _all_names(table.cells[0]) and len(table.cells[0]) == len(names)
    numbers = _integers(column)
    if not numbers or len(set(numbers)) < len(numbers) or len(table.cells[0]) > len(names):
        return False
    if len({re.sub(r"\d+$", "#", name) for name in names}) == 1 and (len(names) > 1 or names[0] in ("V1", "X1")):
        return True
    if len(numbers) > 1 and (_among_floats(body, 1) or all(a < b for a, b in pairwise(numbers))):
        raise InputError(
            f"{table.place(0)} is either a title or a header above row numbers, as R writes them. "
            "Pass --index if the first column numbers the rows, or --no-index if it is data."
        )
    return False


def _integers(cells: Sequence[Cell]) -> list[int] | None:
    """The cells' values, if all are written as bare whole numbers."""
    bare = all(isinstance(cell, str) and cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in cells)
    return [int(cell) for cell in cells] if bare else None


def _counts_from(cells: Sequence[Cell]) -> int | None:
    """0 or 1, if the cells count up from there."""
    numbers = _integers(cells)
    if numbers and numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return numbers[0]
    return None


def _among_floats(rows: Sequence[Sequence[Cell]], first_column: int) -> bool:
    """Whether a program wrote these cells as floats: all have a decimal mark, or most have many digits."""
    texts = [str(cell) for row in rows[:200] for cell in row[first_column:200] if is_number(cell)]
    floats = [text for text in texts if _FLOAT.fullmatch(text)]
    return bool(floats) and (len(floats) == len(texts) or 2 * sum(len(text) > 7 for text in floats) > len(texts))


def _counting(table: Table, cells: Sequence[Cell], floats: bool, line: str, option: str) -> Table:
    """Take a first row or column that counts as data, with a note, unless there is more reason for doubt."""
    start = _counts_from(cells)
    if start is None or len(cells) < 2:
        return table
    run = ", ".join(map(str, cells)) if len(cells) < 5 else f"{cells[0]}, {cells[1]}, ..., {cells[-1]}"
    if len(cells) >= _LONG_RUN[start] or (floats and len(cells) >= 2 + start):
        raise InputError(
            f"{table.name}: the first {line} is {run}, which may be data or numbering, as pandas writes it. "
            f"Pass --{option} to drop it, or --no-{option} to keep it."
        )
    return table.noting(f"the first {line}, {run}, read as data (--{option} drops it)") if len(cells) > 2 else table


def _with_header(table: Table, layout: Layout) -> Table:
    first, body = table.cells[0], table.cells[1:]
    if layout.header is False or (not body and not layout.header):
        return table
    if not body:
        raise InputError(f"{table.name} has no rows below its header. Pass --no-header if that line is data.")
    width = _usual([len(row) for row in body])
    column = [row[0] for row in body]
    numbered = _counts_from(column) is not None or all(map(is_word, column)) or bool(layout.index)
    names = ["", *first] if len(first) == width - 1 else first
    corner = isinstance(names[0], str) and bool(_INDEX_NAME.fullmatch(names[0]))
    if not (layout.header or _all_names(first) or (corner and numbered and _numbers_columns(names[1:], column))):
        if layout.index is None and is_word(first[0]) and not all(map(is_word, column)):
            return table
        named = int(bool(layout.index) or is_word(first[0]))
        return _counting(table, first[named:], _among_floats(body, named), "row", "header")
    if len(names) != width:
        raise InputError(
            f"{table.place(0)}: the header has {plural(len(first), 'name')}, but the rows have "
            f"{plural(width, 'entry')}. Mend it, or drop it with --skip."
        )
    table = table.with_rows(range(1, len(table.cells)))
    return replace(table, header=[str(name) for name in names]).noting("header line taken as names")


def _numbers_columns(names: Sequence[Cell], index: Sequence[Cell]) -> bool:
    """Whether cells beside an empty corner number the columns, and are not a row with a missing first entry."""
    start = _counts_from(names)
    return start is not None and (start == 0 or len(names) > 1) and len(names) + len(index) > 2


def _with_index(table: Table, layout: Layout) -> Table:
    column = [row[0] for row in table.cells]
    if layout.index is False or (table.width == 1 and not layout.index):
        return table
    if table.width == 1:
        raise InputError(f"{table.name} has no columns beside its index. Pass --no-index if that column is data.")
    corner = table.header[0] if table.header else None
    words = all(map(is_word, column)) and (len(column) > 1 or corner is not None)
    if layout.index or words or corner == "" or (corner and _INDEX_NAME.fullmatch(corner) and _integers(column)):
        table = replace(table, index=True, row_names=[str(cell) for cell in column])
        return table.noting("first column taken as row names")
    if layout.columns is not None:
        return table
    return _counting(table, column, _among_floats(table.cells, 1), "column", "index")
