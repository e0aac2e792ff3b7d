"""A table of students' answers: one row for each exercise done, and one column for each thing that is asked."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from certify.exact.errors import InputError
from certify.read.files import file_table
from certify.read.layout import Layout
from certify.read.table import quote


class Row(NamedTuple):
    place: str
    student: str
    exercise: int
    answers: dict[str, str]


def _whole(text: str, place: str) -> int:
    with suppress(ValueError):
        if (number := float(text)).is_integer() and 0 < number < 10**6:
            return int(number)
    raise InputError(f"{place}: expected the number of an exercise, found {quote(text)}.")


def read_answers(path: str | os.PathLike[str]) -> list[Row]:
    """The header is the first row that has the word exercise. Rows with nothing but that number are left out."""
    table = file_table(path, Layout())
    cells = [[str(cell).strip() for cell in row] + [""] * (table.width - len(row)) for row in table.cells]
    first = next((i for i, row in enumerate(cells) if "exercise" in map(str.lower, row)), None)
    if first is None:
        raise InputError(f"{table.name} has no column called exercise. Fill in the answers.csv that hunt wrote.")
    header, rows = ["_".join(name.lower().split()) for name in cells[first]], []
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{table.place(first)}: two columns are called {quote(repeated[0])}. Remove one.")
    for i in range(first + 1, len(cells)):
        if any(cell and not name for name, cell in zip(header[1:], cells[i][1:], strict=True)):
            raise InputError(f"{table.place(i)}: an entry stands in a column with no name. Is a comma out of place?")
        answers = {name: cell for name, cell in zip(header, cells[i], strict=True) if name}
        student, number = answers.pop("student", ""), answers.pop("exercise")
        if student.lower() in ("", "total") and not any(answers.values()):
            continue
        rows.append(Row(table.place(i), student, _whole(number, table.place(i)), answers))
    if not rows:
        raise InputError(f"{table.name} has no answers yet. Fill in a row for each exercise that was done.")
    return rows
