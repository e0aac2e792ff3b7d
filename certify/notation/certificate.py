"""Write a certificate. Nothing here is trusted: `kernel.certificate.replay` reads it back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import arb

from certify.exact.entries import as_fraction
from certify.kernel.certificate import FORMAT, VERSION
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance, gap
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.notation.decimals import decimal

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant


def widest_tolerance(nearby: Tolerant) -> str:
    entries = nearby.members.section.value["entries"]
    return str(max(entries, key=as_fraction) if isinstance(entries, list) else entries)


def assemble(proof: Proof, claims: JSON, distance: Distance | None = None, nearby: Tolerant | None = None) -> JSON:
    return {
        "format": FORMAT,
        "version": VERSION,
        "command": proof.command,
        "dictionary": proof.dictionary.to_json(),
        **({"rounding": distance.to_json()} if distance else {}),
        **({"tolerance": nearby.members.section.value | {"evidence": nearby.evidence}} if nearby else {}),
        "question": proof.question,
        "claims": claims,
        "evidence": proof.evidence,
    }


def distance_between(answered: Dictionary, read: Dictionary) -> Distance:
    """A claim of two digits, with some to spare for another version of Arb."""
    bound = decimal(gap(answered, read) * 1.001 + arb(2) ** -256, 2, up=True)
    return Distance("recognize" if answered.is_gram else "rank", read, bound)
