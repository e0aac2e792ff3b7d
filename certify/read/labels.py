"""The class label of each atom, from a sequence, a file, or a line of the dictionary's own table."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from certify.exact.errors import InputError
from certify.notation.words import plural
from certify.read.cells import PLAIN, is_number, is_word
from certify.read.files import vector_table
from certify.read.layout import Layout
from certify.read.margins import counts_from, without_titles
from certify.read.objects import object_table, to_cell
from certify.read.selection import Names, check_order, keys_of, position
from certify.read.source import Source
from certify.read.table import Cell, Table, quote

_LABEL_NAME = re.compile(r"(label|class|cluster|group|subspace|target)(e?s)?|species|category", re.IGNORECASE)


@dataclass(frozen=True)
class ToLabel:
    """The atoms to be labelled: those at the places `kept` among the `total` of a file."""

    name: str
    kept: Sequence[int]
    total: int
    dimension: int
    names: Names = None  # of all the atoms of the file

    @property
    def kept_names(self) -> Names:
        return self.names and [self.names[j] for j in self.kept]


def load_labels(spec: Any, source: Source) -> list[str]:
    """One label for each atom of `source`, from a sequence, a typed list, FILE or FILE:NAME.

    >>> load_labels([1.0, 1, "b"], Source([["1"], ["2"], ["3"]]))
    ['1', '1', 'b']
    """
    count = len(source.atoms)
    return labels_of(spec, ToLabel(source.name, range(count), count, source.dimension, source.keys))


def labels_of(spec: Any, points: ToLabel) -> list[str]:
    """The labels of the points that are kept, given either for just those or for all the points of their file."""
    key = None
    if isinstance(spec, str) and "," in spec and not os.path.exists(spec) and not re.search(r"[/\\:]", spec):
        spec = spec.strip("[] ").split(",")
    if isinstance(spec, str | os.PathLike):
        table, key = vector_table(spec)
    else:
        table = object_table(spec, "labels")
        table = table if hasattr(spec, "columns") else replace(table, row_names=keys_of(spec))
    table = replace(table, cells=[row or [""] for row in table.cells])
    count = len(points.kept)
    for_kept = for_all = _column(table, key, points.total)
    if len(for_all.cells) != points.total or not _LABEL_NAME.fullmatch(str(table.cells[0][-1])):
        with suppress(InputError):  # The last few lines of a longer file need not show which column holds the labels.
            for_kept = _column(table, key, count)
    ways = [(for_all, points.total, points.kept, points.names), (for_kept, count, range(count), points.kept_names)]
    ways = [way for way in ways if len(way[0].cells) == way[1]]
    ways = [way for way in ways if way[3] in _names_beside(table, way[1])] or ways  # Names settle which is meant.
    for _, size, _, names in ways:
        if names not in (beside := _names_beside(table, size)):
            for given in beside:
                check_order(given, names, table.name, points.name)
    readings = [[label_text(column.cells[i][0], column.place(i)) for i in places] for column, _, places, _ in ways]
    if not readings:
        raise _miscounted(for_all, points)
    if len(for_all.cells) == count == points.total - 1 and for_all.free_form and for_all.header:
        raise InputError(
            f"{table.name}: {quote(for_all.header[0])} may be the first of {points.total} labels, or a header above "
            f"those of the {count} atoms that are selected. If it is a header, call it label. "
            "If not, put that word above it."
        )
    if readings[0] != readings[-1]:
        raise InputError(
            f"{table.name} may label the atoms in the order of {points.name}, or those selected in the order of the "
            "selection. List the selection in rising order, and call any header of the labels 'label'."
        )
    return readings[0]


def _names_beside(table: Table, count: int) -> list[list[str]]:
    """Each line of a table of labels that may name their atoms."""
    lines: list[Sequence[Cell]] = [table.row_names or (), table.header or ()]
    if table.width > 1 < len(table.cells):
        lines += [table.cells[0][-count:], *zip(*table.cells[-count:], strict=False)]
    return [list(map(str, line)) for line in lines if len(line) == count]


def shipped_labels(table: Table, points: ToLabel) -> tuple[str, ...] | None:
    """The labels that came with the table, if it has one for each atom."""
    if table.labels is None or len(table.labels) != points.total or not all(map(is_number, table.labels)):
        return None
    return tuple(label_text(table.labels[j], f"{table.name}, label {j}") for j in points.kept)


def _miscounted(table: Table, points: ToLabel) -> InputError:
    found, count = len(table.cells), len(points.kept)
    advice = "Give one label for each atom"
    if found == points.dimension:
        advice = "That is one for each coordinate: pass --rows if the atoms are the rows (or drop it, if not)"
    elif found == points.total + 1 and table.free_form:
        advice += f"; if {quote(table.cells[0][0])} on top is a header, remove it or call it label"
    elif found > points.total and table.free_form:
        advice += ", with no title above them"
    selected = f", of which {count} are selected" if count < points.total else ""
    return InputError(
        f"{table.name} has {plural(found, 'label')}, but {points.name} has "
        f"{plural(points.total, 'atom')} in R^{points.dimension}{selected}. {advice}."
    )


def _column(table: Table, key: str | None, count: int) -> Table:
    """The labels alone, as one column, if there are to be about `count` of them."""
    if table.free_form and len(table.cells) > count + 1:
        table = without_titles(table, Layout())
    if len(table.cells) == 1 or (len(table.cells) == 2 < min(count, table.width) and table.free_form):
        table = _transposed(table)
    table = _one_column(table, key, count)
    return _without_header(table, count) if table.free_form else table


def _transposed(table: Table) -> Table:
    width = table.width
    cells = [[row[j] if j < len(row) else "" for row in table.cells] for j in range(width)]
    while len(cells) > 1 and cells[-1] == [""]:
        cells.pop()
    return replace(table, cells=cells, rows=table.columns, columns=table.rows, header=None, row_names=None)


def _one_column(table: Table, key: str | None, count: int) -> Table:
    """The column that holds the labels: the only one, the one that is named, or the one beside an index."""
    width = table.width
    if width == 1 and key is None:
        return table
    if table.free_form and len(table.cells[0]) == width - 1 and all(len(row) == width for row in table.cells[1:]):
        short = replace(table, cells=[["", *table.cells[0]], *table.cells[1:]])  # As R writes a header.
        table = short if len(table.cells) != count else table
    names = table.header or [str(cell) for cell in table.cells[0]]
    named = [j for j, name in enumerate(names) if _LABEL_NAME.fullmatch(name)]
    first, last = ([row[j] for row in table.cells[-count:]] for j in (0, -1))
    if key is not None:
        j = _find(table, key, names, width, "column")
    elif len(named) == 1 and (table.header or sum(row[0] == names[0] for row in table.cells) == 1):
        j = named[0]
    elif (
        width == 2 and len(set(first)) == len(first) and (counts_from(first) is not None or len(set(last)) < len(last))
    ):
        j = 1
    elif table.delimiter == " " and is_word(table.cells[-1][0]):
        return replace(table, cells=[[" ".join(map(str, row))] for row in table.cells])
    else:
        raise InputError(
            f"{table.name} is {len(table.cells)} x {width}; expected labels in one row or one column. "
            "Name a column as FILE:NAME, or as FILE:2, counting from 0."
        )
    return replace(table, cells=[[row[j] if j < len(row) else ""] for row in table.cells], index=names[0] == "")


def _without_header(table: Table, count: int) -> Table:
    first, *rest = (str(row[0]) for row in table.cells)
    sizes = Counter(rest)
    certain = table.index or _LABEL_NAME.fullmatch(first) or (is_word(first) and all(map(is_number, rest)))
    # One line too many, and it alone is unlike the others: a word in no class, or the 0 that pandas puts on top.
    alone = first not in sizes and min(sizes.values(), default=0) > 1
    unlike = is_word(first) or (first == "0" and not any(label.isdigit() for label in sizes))
    if rest and ((certain and (table.index or first not in sizes)) or (len(rest) == count and alone and unlike)):
        doubtful = not (table.index or _LABEL_NAME.fullmatch(first))  # only such a header is remembered
        return replace(table.with_rows(range(1, len(table.cells))), header=[first] if doubtful else None)
    return table


def label_text(cell: Cell, place: str) -> str:
    """Equal numbers get the same label, as do the Unicode forms of a word: 1, 1.0 and 1.000e+00 are all "1"."""
    text = unicodedata.normalize("NFC", cell if isinstance(cell, str) else str(to_cell(cell, place)))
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
        j = _find(table, key, table.header, len(table.cells[rows[0]]), "column")
        labels = [label_text(table.cells[i][j], table.place(i, j)) for i in rows]
        columns = [column for column in columns if column != j]
    else:
        # A header line counts as a row, as the index counts as a column: labels that are words are taken for one.
        above: list[Sequence[Cell]] = [table.header] if table.header and table.free_form else []
        lines = [*above, *table.cells]
        names = table.row_names and [str(line[0]) for line in above] + table.row_names
        k = _find(table, key, names, len(lines), "row")
        i = k - len(above)
        place = table.place(i) if i >= 0 else f"{table.name}, header"
        labels = [label_text(lines[k][j] if j < len(lines[k]) else "", f"{place}, {table.columns[j]}") for j in columns]
        rows = [row for row in rows if row != i]
    if not rows or not columns:
        raise InputError(f"{table.name} holds only labels. Give the file that holds the atoms too.")
    return rows, columns, tuple(labels)


def _find(table: Table, key: str | int, names: list[str] | None, count: int, line: str) -> int:
    if isinstance(key, str) and (found := position(key, names, f"the {line}s of {table.name}")) is not None:
        return found
    if re.fullmatch(r"-?\d{1,9}", str(key)):
        if not -count <= int(key) < count:
            raise InputError(f"{table.name} has no {line} {key} for labels: it has {count}, counting from 0.")
        return int(key) % count
    if line == "row" and position(str(key), table.header, table.name) is not None:
        raise InputError(f"{quote(key)} is a column of {table.name}, so the atoms must be its rows. Pass --rows.")
    known = f"Its {line}s are {', '.join(map(quote, names[:12]))}" if names else f"Give the {line}'s number, from 0"
    raise InputError(f"{table.name} has no {line} called {quote(key)}. {known}.")
