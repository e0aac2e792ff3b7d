"""Exact, checkable verdicts on the geometric conditions for subspace-sparse recovery."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify.exact.errors import InputError, OutOfTime, Undecided
    from certify.questions.catalog import catalog
    from certify.questions.cluster import cluster
    from certify.questions.family.question import family
    from certify.questions.hunt.question import hunt
    from certify.questions.mark import mark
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
    "family",
    "geometry",
    "hunt",
    "mark",
    "pursue",
    "sparsity",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Each export is loaded on first use, so that the command line can start quickly and set up NumPy's threads."""
    from certify.questions.commands import COMMANDS

    if name in COMMANDS:
        return COMMANDS[name]().function
    if name not in __all__:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    from certify.exact import errors

    if hasattr(errors, name):
        return getattr(errors, name)
    from certify.questions.result import Result
    from certify.results import answers

    return Result if name == "Result" else getattr(answers, name)


def __dir__() -> list[str]:
    return __all__
