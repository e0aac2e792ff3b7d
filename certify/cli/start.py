"""What the program does before it loads any library, and the statuses with which it can end."""

from __future__ import annotations

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from certify.cli.streams import give_up, open_streams

DECIDED, FALSE, BAD_INPUT, UNDECIDED, REJECTED = range(5)  # exit statuses


def _terminated(*_: object) -> None:
    """SIGTERM acts as Ctrl-C, but only once: `timeout` sends it twice, and the second would cut the report short."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise KeyboardInterrupt


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # batches of small matrices use threads of their own
    os.environ.setdefault("PYTHONSAFEPATH", "1")  # workers would otherwise import from the working folder
    open_streams()
    if "numpy" not in sys.modules:
        gc.disable()  # until the libraries are loaded: they leave no garbage, and a search for it only takes time
        gc.set_threshold(10_000)
        bytes(30_000_000)  # once glibc has freed so large a block, it reuses smaller ones without new pages: mallopt(3)
    try:
        with suppress(ValueError):  # only the main thread may do this
            signal.signal(signal.SIGTERM, _terminated)
        if sys.argv[1:2] == ["verify"]:
            from certify.runtime.confined import prepare

            prepare("certify.cli.verify")  # its child loads the libraries while this process does
        from certify.cli.group import run

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(give_up("Interrupted before there was anything to report.", UNDECIDED))
