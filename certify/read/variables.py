"""Choosing one of the named arrays in a file."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from certify.exact.errors import InputError, OutOfTime
from certify.read.table import Table, quote


@dataclass(frozen=True)
class Variable:
    """An array that is read only once it has been chosen."""

    shape: tuple[int, ...]
    table: Callable[[], Table]
    numeric: bool = True


def choose(name: str, variables: Mapping[str, Variable], wanted: str | None, vector: bool) -> Table:
    """The table of the variable that is named, or else of the only matrix (or vector) in the file."""
    vectors = [key for key, v in variables.items() if math.prod(v.shape) == max(v.shape, default=0) > 1]
    matrices = [key for key, v in variables.items() if v.numeric and math.prod(v.shape) > max(v.shape, default=1)]
    candidates = (vectors or matrices if vector else matrices or vectors) or list(variables)
    option = "FILE:NAME" if vector else "--variable NAME"
    if not candidates:
        raise InputError(f"{name} holds no plain array of numbers. Save the matrix itself, not a table or an object.")
    if wanted is None and len(candidates) == 1:
        wanted = candidates[0]
    if wanted is None or wanted not in variables:
        listed = ", ".join(f"{quote(key)} ({'x'.join(map(str, variables[key].shape))})" for key in candidates[:12])
        problem = "holds several arrays" if wanted is None else f"has no array called {quote(wanted)}; it holds"
        raise InputError(f"{name} {problem}: {listed}{', ...' * (len(candidates) > 12)}. Choose one with {option}.")
    table = variables[wanted].table()
    return replace(table, notes=(f"read the array {quote(wanted)}", *table.notes))


@contextmanager
def library_errors(name: str, kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with exceptions of every class; each becomes an InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, OutOfTime):
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(f"{name} cannot be read as {kind} ({reason}). It may be damaged: save it again.") from error
