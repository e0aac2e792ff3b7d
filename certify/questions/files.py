"""Write a file whole, or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from certify.exact.errors import InputError


def destination(path: str | os.PathLike[str]) -> str:
    """The file that writing to a path replaces."""
    return os.path.realpath(os.path.expanduser(path))


def _same(target: str, other: str | int) -> bool:
    """Whether a path or a file descriptor is this very file."""
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(target), os.stat(other))
    return False


def check_writable(path: str | os.PathLike[str] | None, *inputs: Any) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds an input or the report."""
    if path is None:
        return
    name, target = ascii(str(path)), destination(path)
    if os.path.isdir(target) or not (os.path.exists(path) or os.path.isdir(os.path.dirname(target))):
        raise InputError(f"Cannot write {name}: it is a folder, or its folder does not exist. Choose another path.")
    if not os.path.isfile(target):
        needed = [path if os.path.exists(path) else os.path.dirname(target)]
    else:
        needed = [target, os.path.dirname(target)]
        paths = [os.path.expanduser(given) for given in inputs if isinstance(given, str | os.PathLike)]
        if any(_same(target, 0 if p == "-" else p) or _same(target, p.rpartition(":")[0]) for p in paths):  # FILE:NAME
            raise InputError(f"Writing {name} would overwrite the input. Choose another path.")
        if _same(target, 1):
            raise InputError(
                f"Writing {name} would replace the file that standard output goes to. Choose another path."
            )
    if not all(os.access(place, os.W_OK) for place in needed):
        raise InputError(f"Cannot write {name}: it or its folder is read-only. Choose another path.")


def check_apart(folder: str | os.PathLike[str], option: str, output: str | os.PathLike[str] | None) -> None:
    """Refuse an -o that could replace a file which the option writes in its folder."""
    target = None if output is None else destination(output)
    if target and os.path.dirname(target) == destination(folder) and not target.lower().endswith((".json", ".tex")):
        raise InputError(f"-o may replace a file that {option} writes. Name a .json file, or choose another folder.")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside the target and then rename, so that a failure leaves any earlier file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(destination(path))
    draft = target.parent / f".certify-{os.urandom(6).hex()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
            return
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!a}: {error.strerror}. Any earlier file is unchanged.") from None
