"""The text files that Octave's `save` writes."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from certify.exact.errors import InputError
from certify.read.cells import PLAIN
from certify.read.limits import check_shape
from certify.read.table import Cell, ComplexFloat, Line, Table, line_table, quote
from certify.read.variables import Variable

_PAIR = re.compile(rf"\(({PLAIN.pattern}),({PLAIN.pattern})\)")


def octave_variables(name: str, lines: Sequence[Line]) -> dict[str, Variable]:
    """The variables of such a file; none for any other text."""
    starts = [
        k
        for k, (_, line) in enumerate(lines[:-1])
        if line.startswith("# name: ") and lines[k + 1][1].startswith("# type: ")
    ]
    variables = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        block = lines[start:end]
        fields = {match[1]: match[2] for _, line in block if (match := re.fullmatch(r"# (\w+): (.*?)\s*", line))}
        key = fields["name"] if fields["name"] not in variables else f"{fields['name']}@{block[0][0]}"
        rows = [(number, line.split()) for number, line in block if not line.startswith("#")]
        shape = tuple(int(size) for size in re.findall(r"\d{1,9}", f"{fields.get('rows')} {fields.get('columns')}"))
        variables[key] = Variable(shape, partial(_octave_table, name, fields, rows, shape))
    return variables


def _octave_table(
    name: str, fields: dict[str, str], rows: list[tuple[int, list[str]]], shape: tuple[int, ...]
) -> Table:
    # A diagonal, sparse or permutation matrix is not written row by row.
    if fields["type"].replace("complex ", "") not in ("matrix", "float matrix") or len(shape) != 2:
        raise InputError(
            f"{name}: {quote(fields['name'])} is of Octave's type {quote(fields['type'])}, not a full matrix. "
            "Save full(A), or use save -v7."
        )
    check_shape(shape, name)
    if len(rows) != shape[0]:
        raise InputError(
            f"{name}: {quote(fields['name'])} should have {shape[0]} rows, not {len(rows)}. Save it again."
        )
    single = fields["type"].startswith("float")
    return line_table(name, [(k, [_cell(x, single) for x in row]) for k, row in rows])


def _cell(text: str, single: bool) -> Cell:
    if pair := _PAIR.fullmatch(text):
        number = complex(float(pair[1]), float(pair[2]))
        return ComplexFloat.of(np.complex64(number) if single else number)
    if PLAIN.fullmatch(text):
        return np.float32(text) if single else float(text)
    return text
