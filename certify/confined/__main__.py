"""The child. It answers its parent's requests, one at a time, until the parent is gone."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from importlib import import_module
from queue import SimpleQueue

from certify.confined import REPLY
from certify.exact.errors import Undecided

LONGEST = 1e6  # seconds; a longer limit is none, and would overflow the timer on Windows


def _listen(descriptor: int, requests: SimpleQueue[bytes]) -> None:
    try:
        with open(descriptor, "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _answer(request: bytes) -> bytes:
    from certify.confined.packing import pack  # within `main`, so that a failure to load is not taken for the timer

    try:
        given, stages = pickle.loads(request)
        began = time.monotonic()
        for work, seconds in stages:
            if (left := began + seconds - time.monotonic()) < LONGEST:
                # This timer is a thread that needs no interpreter lock, so it ends the process even inside FLINT.
                faulthandler.dump_traceback_later(max(left, 1e-3), exit=True)
            given = work(given)
        return pack((given, None))
    except pickle.PicklingError as error:
        return pack((None, Undecided(f"the answer could not leave the process that found it ({error})")))
    except Exception as error:
        error.add_note(f"In the child process:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return pack((None, error))
    finally:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    requests: SimpleQueue[bytes] = SimpleQueue()
    try:
        with open(os.dup(1), "wb") as replies:
            os.dup2(sys.stderr.fileno(), 1)  # FLINT prints its complaints there
            # On Windows, loading SciPy or starting a worker waits for any read of standard input to end.
            incoming = os.dup(0)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            for module in (*sys.argv[1:], "certify.confined.packing"):
                import_module(module)
            threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
            while True:
                replies.write(REPLY)
                pickle.dump(_answer(requests.get()), replies)
                replies.flush()
    finally:
        os._exit(2)  # Python's own status for an error would pass for the timer's


if __name__ == "__main__":
    main()
