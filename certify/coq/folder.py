"""The exported folder: the library, the files of one dictionary, and a record of what may be replaced later."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from certify.exact.errors import InputError

RECORD = ".certify-sha256"
_PARTICULAR = ("Statement.v", "Evidence.v", "Proof.v")


def library() -> Path:
    """A wheel holds the library inside the package, and a clone under proofs/."""
    here = Path(__file__).parent
    return here / "library" if (here / "library").is_dir() else here.parents[1] / "proofs" / "coq"


def _fixed_files() -> dict[str, bytes]:
    root = library()
    sources = [root / "Makefile", root / "Definitions.v", *root.glob("Theory/*.v"), *root.glob("Checkers/*.v")]
    files = {f"Certify/{path.relative_to(root).as_posix()}": path.read_bytes() for path in sorted(sources)}
    return files | {name: (root / "export" / name).read_bytes() for name in ("Makefile", "Audit.v", "README.md")}


def _line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def check_folder(folder: str | os.PathLike[str]) -> Path:
    """Refuse a folder unless it is new, empty, or an earlier export whose files are as they were written."""
    root, name = Path(os.path.expanduser(folder)), ascii(os.fspath(folder))
    try:
        if not os.fspath(folder) or not (root.is_dir() or (root.parent.is_dir() and not os.path.lexists(root))):
            raise InputError(f"--coq: {name} is not a folder, or the folder above it does not exist.")
        if not os.access(root if root.is_dir() else root.parent, os.W_OK):
            raise InputError(f"--coq: {name} cannot be written. Choose another folder.")
        if not root.is_dir() or not any(root.iterdir()):
            return root
        if (root / RECORD).is_symlink() or not (root / RECORD).is_file():
            raise InputError(f"--coq: {name} already holds other files. Name a new or empty folder.")
        written = (root / RECORD).read_text("utf-8", "replace").splitlines()
        for file in (*_PARTICULAR, *_fixed_files()):
            path = root / file
            linked = any((root / part).is_symlink() for part in (Path(file), *Path(file).parents[:-1]))
            if linked or (path.exists() and _line(file, path.read_bytes()) not in written):
                raise InputError(f"--coq would overwrite your changes to {file} in {name}. Name a new folder.")
    except OSError as error:
        raise InputError(f"--coq: cannot use {name}: {error.strerror}.") from None
    return root


def write_folder(folder: str | os.PathLike[str], particular: Mapping[str, str]) -> None:
    """Files that are already right are left alone, so that `make` does not build the library again."""
    root = check_folder(folder)
    files = _fixed_files() | {name: text.encode() for name, text in particular.items()}
    record = "".join(f"{_line(name, content)}\n" for name, content in files.items())
    try:
        root.mkdir(exist_ok=True)
        with (root / RECORD).open("a", encoding="utf-8") as both:  # the old files and the new, in case this stops early
            both.write(record)
        for name, content in files.items():
            path = root / name
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        (root / RECORD).write_text(record, "utf-8")
    except OSError as error:
        raise InputError(f"--coq: cannot write {os.fspath(folder)!a}: {error.strerror}.") from None
