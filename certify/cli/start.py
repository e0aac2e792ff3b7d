"""What the program does before it loads any library, and the statuses with which it can end."""

from __future__ import annotations

import io
import os
import sys
from typing import NoReturn

DECIDED, FALSE, BAD_INPUT, UNDECIDED, REJECTED = range(5)  # exit statuses


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # batches of small matrices use threads of their own
    os.environ.setdefault("PYTHONSAFEPATH", "1")  # workers would otherwise import from the working folder
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["verify"]:
        from certify.runtime.confined import prepare

        prepare("certify.cli.verify")  # its child loads the libraries while this process does
    from certify.cli.group import run

    sys.exit(run())
