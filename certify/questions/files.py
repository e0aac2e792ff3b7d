"""Write a file whole, or not at all."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from certify.exact.errors import InputError


def check_writable(path: str | os.PathLike[str] | None, *inputs: Any) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds one of the inputs."""
    if path is None:
        return
    target = Path(path)
    if os.path.isdir(target) or not os.path.isdir(target.parent):
        raise InputError(
            f"Cannot write {str(path)!a}: it is a folder, or its folder does not exist. Choose another path."
        )
    for given in inputs:
        files = isinstance(given, str | os.PathLike) and os.path.isfile(given) and os.path.isfile(target)
        if files and target.samefile(given):
            raise InputError(f"Writing {str(path)!a} would overwrite the input. Choose another path.")


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside the target and then rename, so that a failure leaves any earlier file as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}.tmp")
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
