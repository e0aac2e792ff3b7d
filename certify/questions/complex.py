"""Which questions have an answer for a complex dictionary, and why the others are refused."""

from __future__ import annotations

from typing import TYPE_CHECKING

from certify.exact.errors import InputError
from certify.kernel.complex.dictionary import ComplexDictionary
from certify.kernel.complex.partition import ComplexPartition
from certify.notation.words import printable
from certify.questions.options import Asking, Options
from certify.read import Source

if TYPE_CHECKING:
    from certify.kernel.sparsity import Sparsity
    from certify.search.sparsity import SparsitySearch

POLYTOPE = "rests on a polytope, and complex atoms with all their phases do not form one"
ON_A_POLYTOPE = ("prc", "drc", "nsc", "inradius", "dual_points", "dual_coherence", "subspace_coherence")


def dictionary_kind(source: Source, options: Options) -> type[ComplexDictionary]:
    if not options.takes_complex:
        raise InputError(f"{printable(source.name)} is complex. This command {POLYTOPE}. Use sparsity or check.")
    for option in ("rank", "recognize", "radius"):
        if getattr(options, option, None):
            raise InputError(f"{printable(source.name)} is complex, and --{option} is only for real atoms. Drop it.")
    return ComplexDictionary


def _refuse_names(options: Asking, *flags: str) -> None:
    names = (*(options.only_names or ()), *(options.statement.names if options.statement else ()))
    for name in (*flags, *(name for name in names if name in ON_A_POLYTOPE)):
        raise InputError(f"The dictionary is complex, so {name} is not available: it {POLYTOPE}.")


def partition_kind(options: Asking, noise: bool, coq: bool) -> type[ComplexPartition]:
    _refuse_names(options, *(["--noise"] if noise else ["--coq"] if coq else []))
    return ComplexPartition


def sparsity_kinds(options: Asking) -> tuple[type[Sparsity], type[SparsitySearch]]:
    from certify.kernel.complex.sparsity import ComplexSparsity
    from certify.search.complex.sparsity import ComplexSearch

    _refuse_names(options)
    return ComplexSparsity, ComplexSearch
