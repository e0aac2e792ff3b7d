"""Lists of indices or names, as typed on the command line or given in Python."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from certify.exact.errors import InputError
from certify.read.table import quote

Names = Sequence[str] | None
_RANGE = re.compile(r"(-?\d{1,100})(?:-(\d{1,100}))?")


def folded(name: str) -> str:
    """What remains of a name without its case, its blanks and its Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def position(name: str, names: Names, option: str) -> int | None:
    """Where a name stands among these: as it is written, or else in any case. None if it is not there."""
    for form in (str, folded):
        wanted = form(name)
        found = [j for j, other in enumerate(names or ()) if form(other) == wanted]
        if len(found) > 1:
            listed = " and ".join(map(str, found[:2]))
            raise InputError(f"{option}: several are called {quote(name)}, such as {listed}. Give the number of one.")
        if found:
            return found[0]
    return None


def keys_of(given: Any) -> list[str] | None:
    """The names that a pandas Series gives its items."""
    return [str(key) for key in given.index] if hasattr(given, "iloc") else None


def check_order(given: Names, names: Names, what: str, whose: str) -> None:
    """Two inputs are matched by position, so refuse if their names show that they are in different orders."""
    if given and names and list(given) != list(names) and Counter(given) == Counter(names):
        k = next(k for k, name in enumerate(names) if given[k] != name)
        raise InputError(
            f"{what} has the names of {whose} in another order: {quote(given[k])} stands in the place of "
            f"{quote(names[k])}. They are matched by position, so put them in one order."
        )


def indices(spec: str | int | Iterable[Any], count: int, option: str, names: Names = None) -> list[int]:
    """The indices below `count` that `spec` lists, in its order. `option` names it in messages.

    A whole number is always an index, even if it is among the `names` too.

    >>> indices("Dose,0", 3, "--inliers", ["age", "dose", "body mass"])
    [1, 0]
    >>> indices("0-2,5", 7, "--inliers")
    [0, 1, 2, 5]
    >>> indices([True, False, True], 3, "inliers")
    [0, 2]
    """
    chosen: dict[int, None] = {}
    for index in _typed(spec, count, option, names) if isinstance(spec, str) else _given(spec, count, option, names):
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


def _named(name: str, names: Sequence[str], option: str) -> int:
    if (found := position(name, names, option)) is None:
        known = ", ".join(map(quote, names[:12])) + ", ..." * (len(names) > 12)
        raise InputError(f"{option}: {quote(name)} is not an index, a range or a name. The names are {known}.")
    return found


def _parts(spec: str, option: str, names: Names) -> Iterable[str]:
    """The indices, ranges and names in a list. Only a name can hold blanks."""
    for piece in [spec] if spec in (names or ()) else re.split("[,;]", spec):
        text = " ".join(piece.replace("–", "-").replace("−", "-").strip("[](){} \t\r\n").split())
        parts = re.sub(r"(?<=\d)(?: - |- )(?=\d)", "-", text).split()
        named = not all(map(_RANGE.fullmatch, parts)) and position(piece.strip(), names, option) is not None
        yield from [piece.strip()] if named else parts


def _typed(spec: str, count: int, option: str, names: Names) -> Iterable[int]:
    parts = list(_parts(spec, option, names))
    if set(parts) <= {"0", "1"}:
        _refuse_integer_mask([int(part) for part in parts], count, option)
    for part in parts:
        match = _RANGE.fullmatch(part)
        if not match and names:
            yield _named(part, names, option)
            continue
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


def _given(spec: int | Iterable[Any], count: int, option: str, names: Names) -> list[int]:
    if isinstance(spec, Mapping) or (isinstance(spec, np.ndarray) and np.ma.is_masked(spec)):
        raise InputError(f"{option} takes indices, names or a boolean mask, not a {type(spec).__name__}.")
    if isinstance(spec, np.ndarray):
        spec = np.asarray(spec).ravel() if spec.size == max(spec.shape, default=1) else spec
    # One item more than can be right is enough to refuse a huge or endless iterable.
    items = list(islice(spec, count + 1)) if isinstance(spec, Iterable) else [spec]
    if isinstance(spec, Iterable) and items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != count:
            found = len(items) if len(items) < count else f"more than {count}"
            raise InputError(f"{option}: the mask has {found} entries; expected {count}.")
        check_order(keys_of(spec), names, f"{option}: the mask", "the dictionary")
        return [i for i, item in enumerate(items) if item]
    if names:
        items = [_named(item, names, option) if isinstance(item, str) else item for item in items]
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
