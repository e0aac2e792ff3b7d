"""Choosing one of the named arrays in a file."""

import importlib
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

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
    if wanted is not None and wanted not in variables:
        plain = wanted.replace(" ", "").replace("(1).", ".")  # MATLAB takes res(1).D for res.D
        wanted = plain if plain in variables else wanted
    if wanted is None or wanted not in variables:
        listed = ", ".join(f"{quote(key)} ({'x'.join(map(str, variables[key].shape))})" for key in candidates[:12])
        problem = "holds several arrays" if wanted is None else f"has no array called {quote(wanted)}; it holds"
        raise InputError(f"{name} {problem}: {listed}{', ...' * (len(candidates) > 12)}. Choose one with {option}.")
    table = variables[wanted].table()
    return replace(table, notes=(f"read the array {quote(wanted)}", *table.notes))


def _not_loaded(package: str, error: Exception) -> InputError:
    return InputError(
        f"the package {package}, which reads this kind of file, could not be loaded ({_reason(error)}). "
        "The fault is in the installation, not in the file: install that package again, or save the matrix as CSV."
    )


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:120] or type(error).__name__


def library(module: str) -> Any:
    """Import a reader's library. A broken installation can raise an exception of any class."""
    try:
        return importlib.import_module(module)
    except Exception as error:
        raise _not_loaded(module.partition(".")[0], error) from error


@contextmanager
def library_errors(name: str, kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with exceptions of every class; each becomes an InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, OutOfTime):
        raise
    except ImportError as error:  # A library may import more as it reads.
        raise _not_loaded(error.name or "behind the reader", error) from error
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind} ({_reason(error)}). It may be damaged: save it again."
        ) from error
