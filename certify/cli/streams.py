"""The standard streams may be closed, or no longer read. That changes neither the work nor the exit status."""

from __future__ import annotations

import errno
import io
import os
import sys
from contextlib import suppress

_UNREAD = (errno.EPIPE, errno.EINVAL)  # a pipe that its reader has closed; Windows gives the second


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

    try:
        click.echo(text, err=err)
    except OSError as error:
        with suppress(OSError):  # or else Python's last flush would fail too
            os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        if not (err or error.errno in _UNREAD):
            raise
        return False
    return True
