"""Reading in a child process, since SciPy's MAT reader and the HDF5 library can crash or hang on a damaged file."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from certify.exact.clock import remaining, tick
from certify.exact.errors import InputError
from certify.read.table import Table
from certify.read.variables import library_errors

SECONDS = 15  # and one more for each megabyte of the file
MEMORY = 3 * 2**30  # bytes; a damaged size would otherwise be allocated


def in_a_process(reader: Callable[[str, bytes], Table], name: str, data: bytes, kind: str) -> Table:
    """What reader(name, data) returns or refuses. Only our own objects are pickled; the file stays bytes."""
    # The working folder is left out, as it may hold a stranger's modules beside the stranger's file.
    path = [*filter(os.path.isabs, sys.path), str(Path(__file__).parents[2])]
    allowed = SECONDS + len(data) // 10**6
    with library_errors(name, kind):
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=pickle.dumps((reader, name, data, kind)),
                capture_output=True,
                timeout=min(allowed, remaining()),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(path), "OPENBLAS_NUM_THREADS": "1"},
                check=False,
            )
        except subprocess.TimeoutExpired:
            tick()
            raise TimeoutError(f"its reader did not end in {allowed} s") from None
        if child.returncode:
            raise ChildProcessError("its reader crashed")
        found: Table | InputError = pickle.loads(child.stdout)
    if isinstance(found, InputError):
        raise found
    return found


def serve() -> None:
    """The child's side."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    reader, name, data, kind = pickle.load(sys.stdin.buffer)
    try:
        with library_errors(name, kind):
            found = reader(name, data)
    except InputError as error:
        found = error
    pickle.dump(found, sys.stdout.buffer)


if __name__ == "__main__":
    serve()
