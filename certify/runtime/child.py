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
from typing import BinaryIO

from certify.exact.errors import Undecided
from certify.runtime.confined import REPLY
from certify.runtime.packing import pack

ORPHANED = 2  # seconds past its limit at which work ends itself, since its parent must be gone
LONGEST = 1e6  # seconds; a longer limit is none, and would overflow the timer on Windows


def _listen(descriptor: int, requests: SimpleQueue[bytes]) -> None:
    try:
        with open(descriptor, "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _send(message: float | bytes, pipe: BinaryIO) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _answer(request: bytes, pipe: BinaryIO) -> bytes:
    try:
        given, stages = pickle.loads(request)
        began = time.monotonic()
        for work, seconds in stages:
            _send(left := began + seconds - time.monotonic(), pipe)
            if left < LONGEST:
                # This timer is a thread that needs no interpreter lock, so it ends the process even inside FLINT.
                faulthandler.dump_traceback_later(max(left, 0) + ORPHANED, exit=True)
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
    # Standard output is set aside, as FLINT prints its complaints there. So is standard input: on Windows, loading
    # SciPy or starting a worker waits for any read of it to end.
    incoming, outgoing = os.dup(0), os.dup(1)
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    for module in sys.argv[1:]:
        import_module(module)
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    with open(outgoing, "wb") as pipe:
        while True:
            pipe.write(REPLY)
            _send(_answer(requests.get(), pipe), pipe)


if __name__ == "__main__":
    main()
