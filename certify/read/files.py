"""A file's bytes, and the reader that its content calls for."""

import os
import sys
from pathlib import Path

from certify.exact.errors import InputError
from certify.read import text
from certify.read.layout import Layout
from certify.read.limits import MAX_FILE_BYTES
from certify.read.margins import without_margins
from certify.read.table import Table


def file_table(path: str | os.PathLike[str], layout: Layout) -> Table:
    name = "standard input" if path == "-" else Path(path).name
    with sys.stdin.buffer if path == "-" else open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is too large.")
    return without_margins(text.text_table(name, text.numbered_lines(text.decode(data), layout.skip), layout), layout)
