"""From a table to atoms: the chosen rows and columns, their orientation, and their labels."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

from certify.exact.errors import InputError
from certify.notation.words import plural, space
from certify.read import doubts
from certify.read.cells import is_word, is_zero
from certify.read.classes import labelled, select
from certify.read.entries import exact_entries, large_entries
from certify.read.factors import is_tenths, multiplied
from certify.read.files import file_table, without_lines
from certify.read.imaginary import in_parts, with_units_as_numbers
from certify.read.labels import ToLabel, labels_of, shipped_labels, split_labels
from certify.read.layout import Layout
from certify.read.limits import check_shape, is_large
from certify.read.margins import without_margins
from certify.read.marks import with_decimal_points
from certify.read.objects import object_table
from certify.read.polytopes import divided
from certify.read.precision import Precision, mirrored, of_atoms
from certify.read.selection import indices
from certify.read.source import Places, Source
from certify.read.table import Table
from certify.rounding.tolerance import Rounding, own_error

_DEFAULT = Layout()


def load(
    source: Any,
    layout: Layout = _DEFAULT,
    label_column: str | int | None = None,
    part: bool = False,
    labels: Any = None,
) -> Source:
    """Read a dictionary from a path ("-" is standard input) or from a matrix in memory.

    `label_column` names or counts the column (the row, when atoms are columns) that holds labels, not numbers.
    Or else `labels` gives them, for the atoms that are kept or for all those of the file.
    A `part` of a dictionary may well be a single atom.

    >>> load([[1, 0, 0.2], [0, 1, "sqrt(2)"]]).atoms
    [['1', '0'], ['0', '1'], ['0.2', 'sqrt(2)']]
    """
    if isinstance(source, Source):
        return labelled(source, labels, layout)
    if written := isinstance(source, str | os.PathLike):
        table = with_units_as_numbers(file_table(source, layout), layout)
        doubts.about_text(table, layout)
    else:
        table = without_lines(object_table(source, "array", layout), layout)
    if layout.stack and not table.unfolded:
        raise InputError(f"{table.name} is a matrix, and --stack is for arrays of three dimensions or more. Drop it.")
    table = without_margins(table, layout)
    by_rows = bool(layout.rows) or table.divisors is not None
    table, classes = _chosen(table, layout, label_column, labels, by_rows)
    height, width = len(table.cells), table.width
    real, is_complex = in_parts(table)
    real = with_decimal_points(real, layout.decimal)
    shape = layout.flat_shape()
    flat = shape is not None and 1 in (height, width)
    large = not (flat or is_complex or layout.gram) and is_large(*((height, width) if by_rows else (width, height)))
    entries = large_entries(real) if large else exact_entries(real)
    if table.divisors:
        if is_complex:
            raise InputError(f"{table.name} describes a polytope, so its entries must be real.")
        entries = divided(real, entries, table.divisors)
    entries = multiplied(real, entries)
    notes = (*real.notes, *entries.notes)
    if not (shape or layout.gram or table.divisors or table.unfolded or classes or 1 < height <= width):
        sizes = doubts.moduli(entries) if is_complex else entries
        if written and not part:
            doubts.about_flat_list(table, sizes.texts, layout)
        if written:
            doubts.about_orientation(table, sizes, layout)
        else:
            notes += doubts.notes_on_array(sizes.texts, layout)

    atoms: Sequence[list[str]]
    parts = 2 if is_complex else 1
    if shape and flat:
        texts = [text for row in entries.texts for text in row]
        if not is_complex and len(texts) == 2 * shape[0] * shape[1]:
            texts, parts, note = _with_second_half(table, texts, *shape)
            notes += (note,)
        atoms, steps = _cut(table, texts, parts, *shape), (shape[0], 1)
    elif by_rows or (layout.gram and not is_complex):
        atoms, steps = entries.texts, (width, 1)
    else:
        atoms, steps = _complex_columns(entries.texts) if is_complex else _transposed(entries.texts), (1, width)
    dimension = len(atoms[0]) // parts
    if shape and (dimension, len(atoms)) != shape:
        raise InputError(
            f"{table.name} is a table of {plural(len(atoms), 'atom')} in {space(dimension, is_complex)}, not "
            f"{shape[0]}x{shape[1]}. --shape is for a flat list, in one row or one column."
        )
    if layout.gram and len(atoms) != dimension:
        advice = "Choose the same atoms with --columns and with --keep-rows" if layout.selects else "Drop --gram"
        raise InputError(f"{table.name} is {height} x {width}, but a Gram matrix is square. {advice}.")
    if layout.gram:
        atoms = mirrored(atoms, parts)
    precision = _precision(atoms, entries.rounding)
    names = None if flat else table.row_names if by_rows else table.header
    read = Source(
        [list(map(str, atom)) for atom in atoms] if isinstance(atoms, list) else atoms,
        table.name,
        notes,
        precision.words,
        precision.relative,
        classes,
        precision.tolerances,
        layout.gram,
        Places(table.rows, table.columns, *steps),
        names=tuple(names) if names and any(map(is_word, names)) else None,
        is_complex=parts == 2,
        own_errors=tuple(str(own_error(atom)).lower() for atom in atoms) if precision.stated else (),
        factor=None if is_tenths(table.factor) else table.factor,
        keys=None if flat else table.keys(by_rows),
        coordinate_keys=None if flat or layout.gram else table.keys(not by_rows),
    )
    return labelled(read, labels, layout) if shape else read  # A flat list has atoms to label only now.


def _transposed(texts: Sequence[list[str]]) -> Sequence[list[str]]:
    if isinstance(texts, list):
        return [list(atom) for atom in zip(*texts, strict=True)]
    from certify.read.arrays import transposed

    return transposed(texts)


def _complex_columns(texts: Sequence[list[str]]) -> list[list[str]]:
    return [[part for row in texts for part in row[j : j + 2]] for j in range(0, len(texts[0]), 2)]


def _precision(atoms: Sequence[list[str]], rounding: Rounding) -> Precision:
    if isinstance(atoms, list):
        return of_atoms(atoms, rounding)
    from certify.read.arrays import largest_entries

    return of_atoms(largest_entries(atoms), rounding)


def _chosen(
    table: Table, layout: Layout, label_column: str | int | None, given: Any, by_rows: bool
) -> tuple[Table, tuple[str, ...] | None]:
    """The rectangle of cells that are entries, and the labels of its atoms."""
    height = len(table.cells)
    rows = (
        list(range(height))
        if layout.keep_rows is None
        else indices(layout.keep_rows, height, "--keep-rows", table.row_names)
    )
    width = _common_width(table.with_rows(rows))
    if width <= table.index:
        raise InputError(f"{table.place(rows[0])} holds no numbers. Choose other rows with --keep-rows.")
    columns = (
        list(range(table.index, width))
        if layout.columns is None
        else indices(layout.columns, width, "--columns", table.header)
    )
    if table.index and 0 in columns:
        raise InputError(
            f"--columns includes column 0 of {table.name}, which holds the row names. "
            f"The numbers are in columns 1-{width - 1}."
        )
    labels = None
    if label_column is not None:
        rows, columns, labels = split_labels(table, label_column, rows, columns, by_rows)
    chosen = table.with_rows(rows)
    while layout.columns is None and len(columns) > 1 and _holds_remarks(chosen, columns[-1]):
        table = table.noting(f"left out a column of words ({table.columns[columns.pop()]})")
    if not layout.shape:
        if by_rows:
            points = ToLabel(table.name, rows, height, len(columns), table.keys(of_rows=True))
        else:
            total = width - table.index if layout.columns is not None else len(columns)
            names = (keys := table.keys(of_rows=False)) and keys[table.index :][:total]
            points = ToLabel(table.name, [j - table.index for j in columns], total, len(rows), names)
        labels = labels or (shipped_labels(table, points) if given is None else tuple(labels_of(given, points)))
        kept, notes = select(labels, layout, table.name)
        if labels and kept:
            if by_rows or (layout.gram and len(rows) == len(columns)):
                rows = [rows[k] for k in kept]
            if not by_rows or (layout.gram and len(columns) == len(labels)):
                columns = [columns[k] for k in kept]
            table, labels = table.noting(*notes), tuple(labels[k] for k in kept)
    check_shape((len(rows), len(columns)), f"the selection from {table.name}" if layout.selects else table.name)
    return table.with_rows(rows).with_columns(columns), labels


def _holds_remarks(table: Table, column: int) -> bool:
    """Whether a column has a name, and words or nothing in each of several rows."""
    filled = [row[column] for row in table.cells if row[column] != ""]
    return bool(table.header and filled) and len(table.cells) > 1 and all(map(is_word, filled))


def _common_width(table: Table) -> int:
    width = len(table.header) if table.header else Counter(map(len, table.cells)).most_common(1)[0][0]
    for i, row in enumerate(table.cells):
        if len(row) != width:
            other = next((table.rows[k] for k, cells in enumerate(table.cells) if len(cells) == width), "the header")
            advice = "Every row needs the same number"
            if table.free_form:
                option = "--keep-rows" if i else f"--skip {table.rows[i].split()[1]}"
                advice += f"; if that line is not data, drop it with {option}"
                if not i and 1 < len(row) == width - 1 and all(str(cell).isdigit() for cell in row):
                    advice += ", and if it is a header above row numbers, pass --header --index"
            raise InputError(f"{table.place(i)} has {plural(len(row), 'entry')}, but {other} has {width}. {advice}.")
    return width


def _with_second_half(table: Table, texts: list[str], dimension: int, count: int) -> tuple[list[str], int, str]:
    """A list whose second half holds the imaginary parts: its texts, how many an entry takes, and a note."""
    real, imaginary = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    if all(map(is_zero, imaginary)):
        return real, 1, "imaginary parts are all zero"
    doubts.about_second_half(table, texts, dimension, count)
    pairs = zip(real, imaginary, strict=True)
    return [text for pair in pairs for text in pair], 2, "the list's second half read as imaginary parts"


def _cut(table: Table, texts: list[str], parts: int, dimension: int, count: int) -> list[list[str]]:
    """The atoms of a flat list."""
    size, step = dimension * count, parts * dimension
    if len(texts) != parts * size:
        halves = f", or {2 * size} with imaginary parts" if parts == 1 else ""
        raise InputError(
            f"{table.name} has {plural(len(texts) // parts, 'number')}, but --shape {dimension}x{count} needs "
            f"{size}{halves}. Give the dimension, then the number of atoms."
        )
    return [texts[start : start + step] for start in range(0, len(texts), step)]
