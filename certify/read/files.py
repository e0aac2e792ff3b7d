"""A file's bytes, and the reader that its content calls for."""

import io
import os
import re
import sys
from pathlib import Path

from certify.exact.errors import InputError
from certify.read import text
from certify.read.json_files import json_table
from certify.read.layout import Layout
from certify.read.limits import MAX_FILE_BYTES, check_unpacked
from certify.read.market import market_table
from certify.read.octave import octave_variables
from certify.read.polytopes import polytope_table
from certify.read.table import Table
from certify.read.variables import choose, library_errors

_UNREAD = {
    rb"\x80[\x02-\x05]": "a pickle, which is never loaded since it can run code. Save the array with numpy.save",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook. Save it as plain .xlsx or CSV",
}


def file_table(path: str | os.PathLike[str], layout: Layout, vector: bool = False) -> Table:
    """The table in a file, whatever its extension, or in the argument itself. `vector` says to look for a vector."""
    if not vector and isinstance(path, str) and is_typed(path):
        return _textual("the typed matrix", path, layout, vector)
    name = "standard input" if path == "-" else Path(path).name or os.fspath(path)
    data = _read(path, name)
    if table := _binary(name, data, layout, vector):
        return table if table.free_form else without_lines(table, layout)
    return _textual(name, text.decode(data), layout, vector)


def is_typed(argument: str) -> bool:
    """Whether an argument is a matrix itself: no file has that name, and it has rows where a path has an extension."""
    has_rows = re.search(r"[\[{;\n]|\),", argument) and re.search(r"\d", argument)
    has_extension = re.search(r"\A.*\w\]?\.[a-z]\w*\Z", argument)
    return bool(has_rows) and not has_extension and not os.path.exists(os.path.expanduser(argument.replace("\0", "")))


def without_lines(table: Table, layout: Layout) -> Table:
    """An array has no lines to skip."""
    if layout.skip:
        raise InputError(f"--skip is for lines of text or of a sheet. Choose rows of {table.name} with --keep-rows.")
    return table


def _binary(name: str, data: bytes, layout: Layout, vector: bool) -> Table | None:
    for magic, what in _UNREAD.items():
        if re.match(magic, data):
            raise InputError(f"{name} is {what}.")
    if data.startswith(b"PK\x03\x04"):
        return _zipped(name, data, layout, vector)
    if data.startswith(b"\x93NUMPY"):
        from certify.read.numpy_files import npy_table

        return _alone(npy_table(name, data, layout), layout)
    if b"\0" not in data and not data.startswith((b"MATLAB", b"\x89HDF")):  # so that text loads no binary reader
        return None
    from certify.read.matlab import mat_table

    return mat_table(name, data, layout, vector)


def vector_table(spec: str | os.PathLike[str]) -> tuple[Table, str | None]:
    """The table that FILE or FILE:NAME means, and NAME again if the file has no arrays or sheets to name."""
    path, _, key = os.fspath(spec).rpartition(":")
    if os.path.exists(spec) or not os.path.isfile(path):
        return file_table(spec, Layout(), vector=True), None
    table = file_table(path, Layout(variable=key), vector=True)
    return table, key if table.delimiter else None


def _read(path: str | os.PathLike[str], name: str) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with open(os.path.expanduser(path), "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {os.fspath(path)[:200]!r}: {reason}. Check the path.") from None
    if len(data) <= MAX_FILE_BYTES and data.startswith(b"\x1f\x8b"):
        import gzip

        with library_errors(name, "a gzip file"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} holds more than the limit of {MAX_FILE_BYTES // 2**20} MiB. Save the dictionary by itself."
        )
    return data


def _zipped(name: str, data: bytes, layout: Layout, vector: bool) -> Table:
    import zipfile

    from certify.read.numpy_files import npz_table
    from certify.read.workbook import workbook_table

    with library_errors(name, "an .xlsx or .npz file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), name)
        members = archive.namelist()
        if "[Content_Types].xml" in members:
            return workbook_table(name, data, archive, layout)
        if members and all(member.endswith(".npy") for member in members):
            return npz_table(name, data, layout, vector)
    raise InputError(f"{name} is a zip archive, but not .xlsx or .npz. Unpack it, or save the matrix as CSV or .npy.")


def _textual(name: str, content: str, layout: Layout, vector: bool) -> Table:
    if "\0" in content:
        raise InputError(f"{name} is in no format that is read. Save it as CSV, .xlsx, .npy, .npz, .mat or JSON.")
    lines = text.numbered_lines(name, content, layout.skip)
    uncommented = text.without_comments(lines)
    if table := json_table(name, uncommented, layout, vector):
        return table
    if octave := octave_variables(name, lines):
        return choose(name, octave, layout.variable, vector)
    table = (
        market_table(name, lines) or polytope_table(name, lines) or text.text_table(name, uncommented, layout, vector)
    )
    return table if vector else _alone(table, layout)


def _alone(table: Table, layout: Layout) -> Table:
    if layout.variable is not None:
        raise InputError(f"{table.name} holds one matrix, which has no name. Drop --variable.")
    return table
