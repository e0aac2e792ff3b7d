"""How much input is read. Each limit is checked before the memory that it guards is taken."""

import math
from collections.abc import Sequence

from certify.exact.errors import InputError

MAX_FILE_BYTES = 128 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_ENTRIES = 2**21


def check_shape(shape: Sequence[int], name: str) -> None:
    """Refuse an array with too many entries. The zeros of a sparse matrix count."""
    if math.prod(max(int(size), 1) for size in shape) > MAX_ENTRIES:
        size = f" is {' x '.join(map(str, shape))}, so it" if len(shape) > 1 else ""
        raise InputError(
            f"{name}{size} has more than the limit of {MAX_ENTRIES:,} entries. Save only the atoms needed."
        )


def check_unpacked(size: int, name: str) -> None:
    """Refuse compressed data that would grow too large."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB. "
            "Save the dictionary in a file of its own."
        )
