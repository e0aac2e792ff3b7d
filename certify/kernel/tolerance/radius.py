"""The section `radius` of a certificate: how far the entries may move before a verdict changes.

The radius of a verdict is the infimum of the distances, entry by entry, from the data to a dictionary that has the
centre's ranks and the opposite verdict. See docs/certificate-radius.md and proofs/soundness/radius.md.
"""

from __future__ import annotations

from flint import fmpq

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.real import precision
from certify.exact.tiers import Tier
from certify.kernel.claims import INFINITY
from certify.kernel.cluster.proof import Cluster
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ONE, Proof
from certify.kernel.tolerance.members import FINEST, read_tolerance
from certify.kernel.tolerance.section import widen

OPPOSITE = {"holds": "fails", "fails": "holds"}


def ranked_groups(proof: Proof) -> list[Rows]:
    """The sets of atoms whose ranks every member keeps."""
    if isinstance(proof, Cluster):
        return [part.inliers for part in proof.classes.values()]
    return [proof.inliers] if isinstance(proof, Partition) else []


def _confirm_near(flipped: Dictionary, data: Dictionary, distance: Node) -> None:
    if (flipped.is_gram, flipped.normalize, flipped.matrix.shape) != (data.is_gram, data.normalize, data.matrix.shape):
        distance.reject("the two dictionaries differ in their form, their size, or in being normalised")
    allowed = read_tolerance(distance)

    def near(t: Tier, j: int) -> bool:
        tick()
        return bool(t.maximum(t.abs(t.lift(flipped.matrix[j]) - t.lift(data.matrix[j]))) <= t.lift(allowed))

    tier = precision(min(256 + allowed.height_bits(), FINEST))
    if not all(tier.run(near, j) for j in range(data.count)):
        distance.reject("the dictionary is not proved to lie this close to the data")


def flip_distance(centre: Proof, data: Dictionary, name: str, verdict: str, flip: Node) -> fmpq:
    """A distance at which the verdict is proved not to survive. Lemma: an infimum is at most each of its terms."""
    flip.keys("distance", "dictionary", "evidence")
    other = type(centre).read(flip["dictionary"], Node(centre.question, "question"))
    _confirm_near(other.dictionary, data, flip["distance"])
    if any(other.dictionary.rank(atoms) != centre.dictionary.rank(atoms) for atoms in ranked_groups(centre)):
        flip["dictionary"].reject("its inliers, or one of its classes, have another rank than the centre's")
    for step in flip["evidence"].items():
        tick()
        other.accept(step.value, flip["evidence"].place)
    if other.standing(name).verdict != OPPOSITE[verdict]:
        flip.reject(f"the evidence does not prove that {name} {OPPOSITE[verdict]}")
    return flip["distance"].rational()


def tie_breaks(centre: Proof, data: Dictionary, name: str) -> bool:
    """Whether the data ties in a condition, and a lemma says that arbitrarily small moves make it hold.

    Lemma R1: shortening the outliers, or tilting them away from a proper subspace, lowers the left side of the PRC,
    the DRC and OMP's condition. It lowers BP's too, unless an outlier has to be tilted out of the subspace itself.
    Lemma R2: adding to the diagonal of the Gram matrix lowers the coherence.
    """
    d = centre.dictionary
    if data is not d or not centre.standing(name).tie:
        return False
    if name == "theorem14":
        return d.is_gram or d.rank(d.atoms) == d.count
    if not isinstance(centre, Partition):
        return False
    if d.is_gram or not d.normalize:
        return True
    if name == "bp":
        shadow = centre.value("subspace_coherence").upper
        return shadow is not None and shadow.compare(ONE) < 0
    return d.rank(centre.inliers) < d.dimension


def _confirm_one(centre: Proof, data: Dictionary, name: str, verdict: str, claim: Node) -> None:
    claim.keys("lower", "upper", "evidence", "flip")
    if read_tolerance(claim["lower"]) > 0:
        section = Node({"entries": claim["lower"].value, "evidence": claim["evidence"].value}, claim.place)
        if widen(centre, data, section).standing(name).verdict != verdict:
            claim["lower"].reject(f"the evidence does not prove that {name} {verdict} within this tolerance")
    elif claim["evidence"].items():
        claim["evidence"].reject("a lower bound of 0 takes no evidence")
    reached = flip_distance(centre, data, name, verdict, claim["flip"]) if "flip" in claim else None
    if claim["upper"].text() != INFINITY:
        upper = read_tolerance(claim["upper"])
        if not (reached is not None and reached <= upper) and not tie_breaks(centre, data, name):
            claim["upper"].reject("no dictionary this near is proved to have the opposite verdict")


def confirm_radii(centre: Proof, data: Dictionary, certificate: Node) -> None:
    """Raise Rejected unless every bound is proved. The certificate's claims must have been confirmed."""
    section = certificate["radius"]
    if centre.command not in ("check", "cluster", "sparsity"):
        section.reject(f"there is no radius for {centre.command}")
    for name in section.keys(*centre.verdict_names):
        _confirm_one(centre, data, name, certificate["claims"]["verdicts"][name].choice(*OPPOSITE), section[name])
