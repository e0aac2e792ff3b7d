"""JSON: a list of rows, named arrays at any depth, and the layouts of pandas' `to_json`."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from certify.exact.errors import InputError
from certify.read.cells import is_number, is_word
from certify.read.layout import Layout
from certify.read.objects import object_table
from certify.read.table import Line, Table, quote
from certify.read.variables import Variable, choose


def json_table(name: str, lines: Sequence[Line], layout: Layout, vector: bool) -> Table | None:
    """The table in a JSON text; None for other text, which includes brackets as NumPy and MATLAB write them."""
    if not lines or lines[0][1].lstrip()[0] not in "[{":
        return None
    text = "\n".join(line for _, line in lines)
    try:
        # Numbers stay text, so that decimals mean what is written.
        document = json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=partial(_object, name)
        )
        variables = dict(_variables(name, "", document, layout.variable is not None or vector))
    except json.JSONDecodeError as error:
        if not re.search(r"""["']\s*:""", text):
            return None
        place = f"{name}, line {lines[error.lineno - 1][0]}, character {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}). Mend it there, or save the matrix as CSV.") from None
    except RecursionError:
        raise InputError(f"{name} nests brackets too deeply; expected a matrix, as a list of rows.") from None
    if "" in variables and layout.variable is None:
        return variables[""].table()
    return choose(name, variables, layout.variable, vector)


def _object(name: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"{name} has the key {quote(key)} twice in one object. Remove or rename one.")
    keys = [key for key, _ in pairs]
    # A writer that sorts its keys puts "10" before "2". Any other order, such as a shuffled frame's, is meant.
    if keys == sorted(keys) and all(key.isascii() and key.isdigit() and len(key) < 10 for key in keys):
        pairs.sort(key=lambda pair: int(pair[0]))
    return dict(pairs)


def _is_flat(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | dict) and not any(isinstance(item, list | dict) for item in items)


def _variables(name: str, path: str, value: Any, by_name: bool) -> Iterator[tuple[str, Variable]]:
    """The arrays at and below `value`. With `by_name`, an object's lists are not joined into one table."""
    if isinstance(value, list) and value:
        if all(isinstance(item, dict) for item in value):
            yield path, Variable((len(value), len(value[0])), partial(_records, name, value))
        else:
            first = value[-1] if isinstance(value[-1], list) else value
            shape = (len(value),) if first is value else (len(value), len(first))
            numeric = any(isinstance(item, list) or is_number(str(item)) for item in first)
            yield path, Variable(shape, partial(_rows, name, value), numeric)
    elif isinstance(value, dict) and value:
        members = list(value.values())
        if {"columns", "data"} <= set(value) <= {"columns", "index", "data"} and _is_split(value):
            yield path, Variable((len(value["data"]), len(value["columns"])), partial(_split, name, value))
        elif all(map(_is_flat, members)) and len({(type(m), len(m)) for m in members}) == 1 and members[0]:
            if by_name and isinstance(members[0], list):
                yield from _members(name, path, value, by_name)
            if not by_name or path or isinstance(members[0], dict):
                yield path, Variable((len(members[0]), len(members)), partial(_columns, name, value))
        else:
            yield from _members(name, path, value, by_name)


def _members(name: str, path: str, value: dict[str, Any], by_name: bool) -> Iterator[tuple[str, Variable]]:
    for key, member in value.items():
        yield from _variables(name, f"{path}.{key}" if path else key, member, by_name)


def _rows(name: str, rows: list[Any]) -> Table:
    table = object_table(rows, name)
    if len(table.cells) > 1 and table.width > 1 and all(map(is_word, table.cells[0])):
        return table.with_header(table.cells[0])
    return table


def _is_split(frame: dict[str, Any]) -> bool:
    return isinstance(frame["data"], list) and isinstance(frame["columns"], list) and _is_flat(frame["columns"])


def _split(name: str, frame: dict[str, Any]) -> Table:
    return replace(object_table(frame["data"], name), header=[str(key) for key in frame["columns"]])


def _aligned(name: str, records: list[dict[str, Any]]) -> list[list[Any]]:
    for k, record in enumerate(records):
        if odd := record.keys() ^ records[0].keys():
            raise InputError(f"{name}: objects 0 and {k} differ in the key {quote(min(odd))}. Give all the same keys.")
    return [[record[key] for key in records[0]] for record in records]


def _records(name: str, records: list[dict[str, Any]]) -> Table:
    rows = _aligned(name, records)
    if not all(map(_is_flat, rows)):
        raise InputError(f"{name} is a list of objects that hold lists. Save the matrix as a list of rows of numbers.")
    return replace(object_table(rows, name), header=list(records[0])).noting("each object read as a row")


def _columns(name: str, columns: dict[str, Any]) -> Table:
    members = list(columns.values())
    rows = zip(*(_aligned(name, members) if isinstance(members[0], dict) else members), strict=True)
    return replace(object_table(list(rows), name), header=list(columns)).noting("each key read as a column")
