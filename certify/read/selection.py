"""Lists of indices, as typed on the command line or given in Python."""

import re
from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from certify.exact.errors import InputError
from certify.read.table import quote


def indices(spec: str | int | Iterable[Any], count: int, option: str) -> list[int]:
    """The indices below `count` that `spec` names, in its order. `option` names it in messages.

    >>> indices("0-2,5", 7, "--inliers")
    [0, 1, 2, 5]
    >>> indices([True, False, True], 3, "inliers")
    [0, 2]
    """
    chosen: dict[int, None] = {}
    for index in _typed(spec, count, option) if isinstance(spec, str) else _given(spec, count, option):
        _check_range(index, count, option)
        if index in chosen:
            raise InputError(f"{option} names {index} twice. List each index once.")
        chosen[index] = None
    if not chosen:
        raise InputError(f"{option} selects nothing. Give at least one index from 0 to {count - 1}.")
    return list(chosen)


def _check_range(index: int, count: int, option: str) -> None:
    if index < 0:
        raise InputError(f"{option} has a negative index. Indices run from 0 to {count - 1}.")
    if index >= count:
        shown = index if index < 10**18 else "an index"
        raise InputError(f"{option}: {shown} is out of range. There are {count}, counting from 0 to {count - 1}.")


def _typed(spec: str, count: int, option: str) -> Iterable[int]:
    text = " ".join(spec.replace("–", "-").replace("−", "-").strip("[](){} \t\r\n").split())
    parts = re.findall(r"[^,; ]+", re.sub(r"(?<=\d)(?: - |- )(?=\d)", "-", text))
    if set(parts) <= {"0", "1"}:
        _refuse_integer_mask([int(part) for part in parts], count, option)
    for part in parts:
        match = re.fullmatch(r"(-?\d{1,100})(?:-(\d{1,100}))?", part)
        if not match:
            raise InputError(
                f"{option}: {quote(part)} is not an index or a range. "
                "Write them as 0-2,5: counting from 0, with both ends included."
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise InputError(f"{option}: the range {part} runs backwards. Write {last}-{first}.")
        _check_range(last, count, option)
        yield from range(first, last + 1)


def _given(spec: int | Iterable[Any], count: int, option: str) -> list[int]:
    if isinstance(spec, np.ndarray):
        spec = np.asarray(spec).ravel() if spec.size == max(spec.shape, default=1) else spec
    # One item more than can be right is enough to refuse a huge or endless iterable.
    items = list(islice(spec, count + 1)) if isinstance(spec, Iterable) else [spec]
    if isinstance(spec, Iterable) and items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != count:
            found = len(items) if len(items) < count else f"more than {count}"
            raise InputError(f"{option}: the mask has {found} entries; expected {count}.")
        return [i for i, item in enumerate(items) if item]
    for item in items:
        if isinstance(item, bool) or not isinstance(item, Integral):
            raise InputError(f"{option}: {quote(item)} is not an integer. Give indices from 0, or a boolean mask.")
    numbers = [int(item) for item in items]
    _refuse_integer_mask(numbers, count, option)
    return sorted(numbers) if isinstance(spec, set | frozenset) else numbers


def _refuse_integer_mask(numbers: list[int], count: int, option: str) -> None:
    if len(numbers) == count and set(numbers) <= {0, 1} and len(set(numbers)) < count:
        raise InputError(
            f"{option} is {count} zeros and ones, which could be a mask or indices. "
            "List the indices, or in Python give a boolean mask, such as mask.astype(bool)."
        )
