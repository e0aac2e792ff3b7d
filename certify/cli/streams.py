"""The standard streams may be closed, or no longer read. That changes neither the work nor the exit status."""

from __future__ import annotations

import errno
import io
import json
import os
import sys
from contextlib import suppress

_UNREAD = (errno.EPIPE, errno.EINVAL)  # a pipe that its reader has closed; Windows gives the second


_reported = False  # whether anything has gone to standard output


def open_streams() -> None:
    """Fill the places of closed streams, which the next files and pipes to be opened would otherwise take."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, stream := open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str, err: bool = False) -> bool:
    """Print to standard output, or to standard error, and tell whether it is still read."""
    import click

    global _reported
    _reported = _reported or not err
    try:
        click.echo(text, err=err)
    except OSError as error:
        with suppress(OSError):  # or else Python's last flush would fail too
            os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        if not (err or error.errno in _UNREAD):
            raise
        return False
    return True


def begin_report() -> None:
    global _reported
    _reported = False


def give_up(message: str, status: int) -> int:
    """Say why there is no report, or no more of it, and return the status. `--json` still gets its one object."""
    if "--json" in sys.argv and not _reported:
        with suppress(OSError):
            say(json.dumps({"error": message, "status": status}, indent=1))
    say(f"certify: {message}", err=True)
    return status
