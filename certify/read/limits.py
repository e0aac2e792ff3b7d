"""How much input is read. Each limit is checked before the memory that it guards is taken."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from certify.exact.clock import tick
from certify.exact.errors import InputError

T = TypeVar("T")

MAX_FILE_BYTES = 128 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_ENTRIES = 2**21
MAX_CELLS = 2**23  # of a text or a sheet from which entries are still to be selected


def in_time(items: Iterable[T], step: int = 4096) -> Iterator[T]:
    """The items, for as long as the time limit allows."""
    rest = iter(items)
    while some := list(islice(rest, step)):
        tick()
        yield from some


def is_large(count: int, dimension: int) -> bool:
    """Whether so many atoms are worth holding as whole arrays, and not entry by entry."""
    return count * dimension > 2**15 and dimension >= 8


def check_shape(shape: Sequence[int], name: str, selecting: bool = False) -> None:
    """Refuse a matrix with too many entries. The zeros of a sparse matrix count."""
    limit = MAX_CELLS if selecting else MAX_ENTRIES
    if math.prod(max(int(size), 1) for size in shape) > limit:
        size = f" is {' x '.join(map(str, shape))}, so it" if len(shape) > 1 else ""
        advice = "Save only the atoms needed" if selecting else "Keep fewer with --columns, --keep-rows or --classes"
        raise InputError(f"{name}{size} has more than the limit of {limit:,} entries. {advice}.")


def check_unpacked(size: int, name: str) -> None:
    """Refuse compressed or sparse data that would grow too large."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB. "
            "Save only the atoms needed, in a file of their own."
        )
