"""How much more memory this process may take. psutil knows the machine's, but not a container's."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controller that MEMBERSHIP names, in versions 2 and 1 of Linux's control groups: the files with the limit and
# the use, and the line of memory.stat for cached files, which give way when memory is needed.
_NAMES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def _left_in_groups() -> Iterator[int]:
    """What is left in this process's control group, and in each one around it, if it has a limit."""
    for line in MEMBERSHIP.read_text("utf-8").splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in _NAMES:
            continue
        limit, use, cached = _NAMES[controller]
        own = Path(path.lstrip("/"))
        for group in (GROUPS / controller / part for part in (own, *own.parents)):
            with suppress(OSError, ValueError):  # a container sees only its own group, and "max" is no limit
                left = int((group / limit).read_text()) - int((group / use).read_text())
                counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                yield max(left + int(counts.get(cached, 0)), 0)


def available() -> int:
    """In bytes."""
    import psutil

    free: int = psutil.virtual_memory().available
    with suppress(OSError):
        return min([free, *_left_in_groups()])
    return free
