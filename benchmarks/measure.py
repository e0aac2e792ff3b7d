"""Time whole processes, for every benchmark. It needs a POSIX system."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    status: int  # negative if it was stopped
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(command: Sequence[object], limit: float = 600) -> Timing:
    """Run a command to its end, or stop it and its children at the limit.

    A child's peak memory starts at its parent's, so a fresh small process does the running.
    """
    words = [sys.executable, "-S", __file__, str(limit), *map(str, command)]
    return Timing(*json.loads(subprocess.run(words, capture_output=True, check=True).stdout))


def _run(limit: float, command: list[str]) -> Timing:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, process_group=0)
        timer = threading.Timer(limit, os.killpg, (child.pid, signal.SIGTERM))
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        timer.cancel()
        child.returncode = -1 if seconds >= limit else os.waitstatus_to_exitcode(status)
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Timing(min(seconds, limit), megabytes, child.returncode, output.read().decode())


def certify(*words: object, repeats: int = 1) -> Timing:
    """The command line with --json; the median run, if there are several."""
    runs = sorted(timed([sys.executable, "-m", "certify", *words, "--json"]) for _ in range(repeats))
    return runs[repeats // 2]


def save(path: Path, atoms: Iterable[Iterable[object]]) -> Path:
    """Write atoms as the columns of a CSV file."""
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in zip(*atoms, strict=True)))
    return path


def row(*cells: object) -> None:
    """Print one line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


if __name__ == "__main__":
    print(json.dumps(_run(float(sys.argv[1]), sys.argv[2:])))
