"""Choose the lemmas that prove the verdicts, find their evidence, and write the folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from certify.coq import conditions, pursuits, scripts
from certify.coq.atoms import Atoms
from certify.coq.folder import write_folder
from certify.coq.graph import OutOfReach
from certify.coq.lemmas import Lemma
from certify.coq.polar import Polar
from certify.coq.written import WrittenMatrix
from certify.exact.errors import OutOfTime, Undecided
from certify.search.precision import DOUBLES, FINER, Arithmetic, Stuck

Finder = Callable[[Polar], Lemma]

LADDER = {"theorem14": "Theorem14", "prc": "PRC", "drc": "DRC", "omp": "OMP", "bp": "BP"}  # with their names in Coq
_HOLDS: dict[str, Finder] = {
    "theorem14": conditions.theorem14_holds,
    "prc": conditions.prc_holds,
    "drc": conditions.drc_holds,
    "omp": pursuits.omp_holds,
    "bp": pursuits.bp_holds,
}
_FAILS: dict[str, Finder] = {
    "prc": conditions.prc_fails,
    "drc": conditions.drc_fails,
    "omp": pursuits.omp_fails,
    "bp": pursuits.bp_fails,
}


@dataclass(frozen=True)
class Export:
    """`stated` maps each name in the claim to its Coq text, and `left_out` each other name to the reason."""

    stated: dict[str, str]
    left_out: dict[str, str]


class _Search:
    """The lemmas found so far, and the reasons for those given up."""

    def __init__(self, atoms: Atoms, dual_points: int | None) -> None:
        self.atoms, self.dual_points = atoms, dual_points
        self.lemmas: dict[str, Lemma] = {}
        self.reasons: dict[str, str] = {}
        self.bits = 0  # the finest precision that any lemma needed
        self._polars: dict[Arithmetic, Polar] = {}

    def prove(self, name: str, find: Finder) -> bool:
        try:
            self.lemmas[name] = self._refine(find)
        except (OutOfReach, Undecided) as error:
            self.reasons[name] = str(error)
        except OutOfTime:
            self.reasons[name] = "the time limit passed"
        return name in self.lemmas

    def _refine(self, find: Finder) -> Lemma:
        for p in (DOUBLES, *FINER[:3]):
            if p not in self._polars:
                self._polars[p] = Polar(self.atoms, p, self.dual_points)
            polar = self._polars[p]
            with suppress(Stuck, ZeroDivisionError):  # a cell that rounding proposed may be singular
                lemma = p.run(lambda p: find(self._polars[p]))
                self.bits = max(self.bits, polar.bits)
                return lemma
            if polar.too_many and not p.doubles:  # more digits would not make up for the points never seen
                raise OutOfReach("the dual points are too many to list, and local search found no witness among them")
        raise OutOfReach("no evidence was found for it")


def export(
    folder: str | os.PathLike[str],
    matrix: WrittenMatrix,
    inliers: Sequence[int],
    verdicts: Mapping[str, bool],
    inradius: bool = True,
    dual_points: int | None = None,
    left_out: Mapping[str, str] | None = None,
    origin: str = "",
) -> Export:
    """Write a proof that these verdicts hold or fail, and of bounds on the inradius. Write nothing if none is in reach.

    `left_out` has the reasons for what the caller does not ask, and `origin` says where the matrix came from.
    """
    search = _Search(Atoms(matrix, inliers), dual_points)
    holding = [name for name in LADDER if verdicts.get(name) is True]
    failing = [name for name in reversed(LADDER) if verdicts.get(name) is False and name in _FAILS]
    proved = []
    for names, finders in ((holding, _HOLDS), (failing, _FAILS)):  # the first that is proved implies the rest
        first = next((i for i, name in enumerate(names) if search.prove(name, finders[name])), len(names))
        proved += names[first:]
    if verdicts.get("theorem14") is False and search.prove("theorem14", conditions.theorem14_fails):
        proved.append("theorem14")
    stated = {name: f"{'' if verdicts[name] else '~ '}{LADDER[name]} Pi" for name in LADDER if name in proved}
    if inradius and search.prove("inradius", conditions.inradius):
        stated["inradius"] = search.lemmas["inradius"].statement
    done = Export(stated, {**(left_out or {}), **search.reasons})
    if stated:
        lemmas = search.lemmas.values()
        files = {
            "Statement.v": scripts.statement(matrix, search.atoms.inliers, done.stated, done.left_out, origin),
            "Evidence.v": scripts.evidence(matrix, search.atoms, lemmas, search.bits),
            "Proof.v": scripts.proof(matrix, lemmas),
        }
        write_folder(folder, files)
    return done
