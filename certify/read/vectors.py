"""A signal: typed, pasted, in a file or in a sequence."""

import os
import re
from dataclasses import replace
from itertools import accumulate
from typing import Any

from certify.exact.errors import InputError
from certify.read.entries import EntryTexts, exact_entries
from certify.read.factors import multiplied
from certify.read.files import vector_table
from certify.read.layout import Layout
from certify.read.margins import without_margins
from certify.read.marks import with_decimal_points
from certify.read.objects import object_table
from certify.read.selection import keys_of
from certify.read.table import Table, quote
from certify.read.text import text_table


def vector_entries(spec: Any) -> EntryTexts:
    """A signal's texts, as one row or one column, with their precision. The rules are those for a dictionary.

    >>> vector_entries("(1, -1/2, 1 + sqrt(2))").texts
    [['1', '-1/2', '1 + sqrt(2)']]
    """
    if isinstance(spec, os.PathLike) or (isinstance(spec, str) and _is_path(spec)):
        table, key = vector_table(spec)
        if key is not None:
            raise InputError(f"{table.name} has no array called {quote(key)}. Give the file's name alone.")
        # A signal such as 0, 1, 2, ... is data. Numbering can only stand in a second row or column.
        plain = len(table.cells) == 1 or table.width == 1
        table = without_margins(table, Layout(columns="0") if plain else Layout())
        if table.index:
            table = replace(table, cells=[row[1:] for row in table.cells], columns=table.columns[1:])
    else:
        table = _typed(spec) if isinstance(spec, str) else object_table(spec, "the signal")
    if len(table.cells) > 1 and any(len(row) != 1 for row in table.cells):
        raise InputError(
            f"{table.name} has {len(table.cells)} rows of up to {table.width}; expected one row or column."
        )
    names = table.header[table.index :] if len(table.cells) == 1 and table.header else table.row_names or keys_of(spec)
    return replace(multiplied(table, exact_entries(with_decimal_points(table, None))), names=names)


def _is_path(spec: str) -> bool:
    return spec == "-" or os.path.isfile(spec) or bool(re.search(r"\.[A-Za-z]{2,4}(:.+)?$", spec))


def _typed(spec: str) -> Table:
    text = " ".join(spec.split()).replace("]'", "]")  # A row and a column are the same signal.
    # The outer parentheses of (1, 2) are the vector's; those of (1+sqrt(5))/2, (1) are the entries'.
    if text[:1] + text[-1:] == "()" and all(accumulate((c == "(") - (c == ")") for c in text[:-1])):
        text = text[1:-1]
    if not text.strip("[], "):
        raise InputError("the signal is empty. Give its coordinates, such as 1,-1/2,sqrt(2).")
    delimiter = "comma" if "," in text and not re.search(r"[;\\]", text) else None
    table = text_table("the signal", [(1, text.rstrip(",; "))], Layout(delimiter=delimiter), vector=True)
    return replace(table, free_form=False, delimiter=None, rows=["as typed"] * len(table.cells))
