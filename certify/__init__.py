"""Exact, checkable verdicts on the geometric conditions for subspace-sparse recovery."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify.exact.errors import InputError, OutOfTime, Undecided
    from certify.questions.catalog import catalog
    from certify.questions.cluster import cluster
    from certify.questions.hunt.question import hunt
    from certify.questions.partition import check, geometry
    from certify.questions.pursue import pursue
    from certify.questions.result import Result
    from certify.questions.sparsity import sparsity
    from certify.questions.verify import verify
    from certify.results.answers import Quantity, Verdict

__all__ = [
    "InputError",
    "OutOfTime",
    "Quantity",
    "Result",
    "Undecided",
    "Verdict",
    "catalog",
    "check",
    "cluster",
    "geometry",
    "hunt",
    "pursue",
    "sparsity",
    "verify",
]

# Loaded on first use, so that the command line can start quickly and set up NumPy's threads first.
_HOMES = {
    "exact.errors": ("InputError", "OutOfTime", "Undecided"),
    "results.answers": ("Quantity", "Verdict"),
    "questions.catalog": ("catalog",),
    "questions.partition": ("check", "geometry"),
    "questions.cluster": ("cluster",),
    "questions.hunt.question": ("hunt",),
    "questions.pursue": ("pursue",),
    "questions.sparsity": ("sparsity",),
    "questions.result": ("Result",),
    "questions.verify": ("verify",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"certify.{module}"), name)
    raise AttributeError(f"module 'certify' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
