"""Upper bounds on a radius: exact dictionaries near the data, each with a proof of the opposite verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import afford, remaining, time_limit
from certify.exact.entries import as_fraction
from certify.exact.errors import OutOfTime, Rejected, Undecided
from certify.exact.linalg import Objects
from certify.exact.real import ROUGH, Real
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.kernel.tolerance.radius import OPPOSITE, flip_distance, ranked_groups
from certify.notation.decimals import decimal
from certify.search.hunt.measures import Doubles, lengths, unit
from certify.search.precision import DOUBLES, Stuck
from certify.search.radius import collapse, excess
from certify.search.radius.descent import FINEST, Box, Descent
from certify.search.radius.excess import Excess, Group
from certify.search.radius.lower import distance
from certify.search.radius.rational import rational

if TYPE_CHECKING:
    from certify.kernel.noise.cluster import NoisyCluster
    from certify.kernel.sparsity import Sparsity

Decide = Callable[[Proof, str], None]  # search for evidence on one verdict
ROUNDINGS = (3e-2, 3e-3, 1e-4, 1e-6)  # of the distance moved; the first that keeps a flip gives the shortest fractions
ENTRY_COST = 20_000  # products: the time that one entry of a flip takes to be made exact, written and read
MOST_TRIED = 4  # of the dictionaries that one descent offers


def scale_of(d: Dictionary) -> fmpq:
    """A power of ten near the length of the longest atom, since doubles could not hold every size."""
    return fmpq(10) ** round(float(ARBS.run(lambda t: t.maximum(d.norms(t))).log()) / np.log(10))


def coordinates(d: Dictionary, scale: fmpq) -> Doubles:
    """The atoms in doubles, divided by `scale`. Those of a Gram matrix are the rows of its square root."""
    entries = DOUBLES.of(lambda t: t.lift(d.matrix[:] * (1 / scale ** (2 if d.is_gram else 1))))
    if not d.is_gram:
        return entries
    values, vectors = np.linalg.eigh(entries)
    return vectors * np.sqrt(np.where(values > 1e-14 * values[-1], values, 0)) @ vectors.T


class Flips:
    """The search on one question. It works on coordinates, so for a Gram matrix its distances are not the data's."""

    def __init__(self, centre: Proof, data: Dictionary, verdicts: Mapping[str, str], decide: Decide) -> None:
        self.centre, self.data, self.decide, d = centre, data, decide, centre.dictionary
        afford(ENTRY_COST * d.matrix.size, 64)
        groups = [Group(atoms, d.rank(atoms)) for atoms in ranked_groups(centre)]
        self.verdicts, self.scale = verdicts, scale_of(data)
        self.box = Box(coordinates(data, self.scale), coordinates(d, self.scale), groups, d.normalize)

    def certified(self, name: str, flipped: JSON) -> JSON | None:
        """A dictionary's JSON as a certificate's flip, if the kernel accepts it."""
        verdict = self.verdicts[name]
        with suppress(Rejected, Undecided):
            other = type(self.centre).read(Node(flipped, "flip"), Node(self.centre.question, "question"))
            self.decide(other, name)
            if other.standing(name).verdict == OPPOSITE[verdict]:
                apart = decimal(distance(other.dictionary, self.data), 2, up=True)
                flip = {"distance": apart, "dictionary": flipped, "evidence": other.evidence}
                flip_distance(self.centre, self.data, name, verdict, Node(flip, "flip"))
                return flip
        return None

    def _offer(self, name: str, atoms: Objects) -> JSON | None:
        d, atoms = self.data, atoms * self.scale
        texts = [list(map(str, row)) for row in (linalg.product(atoms, atoms.T) if d.is_gram else atoms)]
        return self.certified(name, {"gram" if d.is_gram else "atoms": texts, "normalize": d.normalize})

    def _rounded(self, atoms: Doubles, groups: Sequence[Group], share: float) -> Objects:
        afford(ENTRY_COST * atoms.size, 64)
        return rational(atoms, groups, share * max(self.box.distance(atoms), FINEST * lengths(atoms).max()))

    def _excess(self, name: str) -> Excess | None:
        centre, groups = self.centre, self.box.groups
        if isinstance(centre, Partition):
            if name != "theorem14":
                return partial(excess.of_partition, name, groups[0])
            size = len(centre.inliers)  # dependent inliers have a coherence of at least 1/(size − 1)
            return partial(excess.theorem14, size) if groups[0].rank == size else None
        if name == "ssc_lasso" and (level := cast("NoisyCluster", centre).level) is not None:
            units = 1 if self.box.normalize else self.scale**2
            return partial(excess.ssc_lasso, float(Real.of(level / units).at(ROUGH)), groups)
        if centre.command == "cluster":
            spannable = all(len(atoms) > rank for atoms, rank in groups)
            return partial(excess.of_classes, name, groups) if spannable and name in excess.OF_CLASSES else None
        size = centre.question["level"]
        witnesses = [known.witness for known in cast("Sparsity", centre).known if known.size == size]
        failing = [each.inliers for each in dict.fromkeys(w for w in witnesses if isinstance(w, Partition))]
        atoms = self.box.shaken(1e-6 * lengths(self.box.data).max())
        return excess.of_sparsity(name, unit(atoms) if self.box.normalize else atoms, size, failing)

    def _by_descent(self, name: str, least: float) -> JSON | None:
        """The nearest flip that the doubles saw. If that is an illusion, ones farther back are tried."""
        if (measure := self._excess(name)) is None:
            return None
        descent = Descent(self.box, measure, self.verdicts[name] == "holds")
        seen: list[Doubles] = []
        with suppress(OutOfTime), time_limit(remaining() * 0.6):
            seen.extend(descent.ever_nearer(least))
        for k in sorted({round(k) for k in np.geomspace(1, len(seen), MOST_TRIED)} if seen else ()):
            roundings = (self._rounded(seen[-k], self.box.groups, share) for share in ROUNDINGS)
            exact = next((each for each in roundings if descent.flips(each.astype(float))), None)
            if exact is not None and (flip := self._offer(name, exact)):
                return flip
        return None

    def _coincidences(self, name: str) -> list[collapse.Collapse]:
        """Those that may make a verdict fail, the nearest first; or, for one that fails, the breaking of all."""
        box = self.box
        if self.verdicts[name] == "fails":
            return [(box.shaken(FINEST * lengths(box.data).max()), list(box.groups))]
        found = list(collapse.twins(box))
        if isinstance(self.centre, Partition):
            found += collapse.intruder(box)
        elif self.centre.command == "sparsity":
            found += collapse.dependence(box, min(2 * self.centre.question["level"], len(box.data)))
        return sorted(found, key=lambda each: box.distance(each[0]))

    def found(self, name: str, lower: str) -> Iterator[JSON]:
        """Certified flips. None can lie nearer than the `lower` bound."""
        least, best = 0.0 if self.data.is_gram else float(as_fraction(lower) / self.scale), np.inf
        with suppress(Stuck, np.linalg.LinAlgError):
            if flip := self._by_descent(name, least):
                best = np.inf if self.data.is_gram else float(as_fraction(flip["distance"]) / self.scale)
                yield flip
        for atoms, groups in self._coincidences(name):
            if least <= self.box.distance(atoms) < best:
                with suppress(np.linalg.LinAlgError):
                    if flip := self._offer(name, self._rounded(atoms, groups, ROUNDINGS[1])):
                        yield flip
                        return
