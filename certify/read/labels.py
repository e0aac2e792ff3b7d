"""The class label of each atom, from a sequence, a file, or a line of the dictionary's own table."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from certify.exact.errors import InputError
from certify.read.cells import PLAIN
from certify.read.files import file_table
from certify.read.layout import Layout
from certify.read.objects import object_table
from certify.read.source import Source
from certify.read.table import Cell, Table, plural, quote


def load_labels(spec: Any, source: Source) -> list[str]:
    """One label for each atom of `source`."""
    table = (
        file_table(spec, Layout(header=False, index=False))
        if isinstance(spec, str | os.PathLike)
        else object_table(spec, "labels")
    )
    labels = [_label(cell, table.name) for row in table.cells for cell in row]
    if len(labels) != len(source.atoms):
        raise InputError(f"{table.name} has {plural(len(labels), 'label')} for {len(source.atoms)} atoms.")
    return labels


def _label(cell: Cell, place: str) -> str:
    """Numbers that are equal get the same label: 1, 1.0 and 1.000e+00 are all "1"."""
    text = str(cell)
    if text.lower() in ("", "nan", "<na>", "#n/a") or text in ("NA", "None"):
        raise InputError(f"{place}: the label is missing. Give every atom a label, or leave that atom out.")
    if re.fullmatch(r"-?\d+,0+", text):
        text = text.replace(",", ".")
    if not PLAIN.fullmatch(text) or len(text) > 40 or len(text.lower().partition("e")[2]) > 3:
        return text
    value = Decimal(text)
    return str(int(value)) if value == int(value) else repr(float(value))


def split_labels(
    table: Table, key: str | int, rows: list[int], columns: list[int], by_rows: bool
) -> tuple[list[int], list[int], tuple[str, ...]]:
    """The rows and columns that remain when the line `key` holds the labels, and those labels."""
    if by_rows:
        j = _find(table, key, table.header, table.width, "column")
        labels = [_label(table.cells[i][j], table.place(i, j)) for i in rows]
        columns = [column for column in columns if column != j]
    else:
        # The header counts as a row, as the index counts as a column, since labels that are words are taken for one.
        lines: list[Sequence[Cell]] = [table.header] * (table.header is not None and table.delimiter is not None)
        offset = len(lines)
        lines += table.cells
        names = table.row_names and [str(line[0]) for line in lines[:offset]] + table.row_names
        i = _find(table, key, names, len(lines), "row")
        place = table.place(i - offset) if i >= offset else f"{table.name}, header"
        labels = [_label(lines[i][j] if j < len(lines[i]) else "", f"{place}, {table.columns[j]}") for j in columns]
        rows = [row for row in rows if row != i - offset]
    if not rows or not columns:
        raise InputError(f"{table.name} holds only labels. Give the file that holds the atoms too.")
    return rows, columns, tuple(labels)


def _find(table: Table, key: str | int, names: list[str] | None, count: int, line: str) -> int:
    if isinstance(key, str) and names and key in names:
        if names.count(key) > 1:
            raise InputError(f"{table.name} has several {line}s called {quote(key)}. Give the number of one, from 0.")
        return names.index(key)
    if re.fullmatch(r"-?\d{1,9}", str(key)):
        if not -count <= int(key) < count:
            raise InputError(f"{table.name} has no {line} {key} for labels: it has {count}, counting from 0.")
        return int(key) % count
    if line == "row" and key in (table.header or ()):
        raise InputError(f"{quote(key)} is a column of {table.name}, so the atoms must be its rows. Pass --rows.")
    known = (
        f"Its {line}s are {', '.join(map(quote, names[:12]))}" if names else f"Give the number of the {line}, from 0"
    )
    raise InputError(f"{table.name} has no {line} called {quote(key)}. {known}.")
