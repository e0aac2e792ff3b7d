"""Write a certificate. Nothing here is trusted: `kernel.certificate.replay` reads it back."""

from __future__ import annotations

from flint import arb

from certify.kernel.certificate import FORMAT, VERSION
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance, gap
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.notation.decimals import decimal


def assemble(proof: Proof, claims: JSON, distance: Distance | None = None) -> JSON:
    return {
        "format": FORMAT,
        "version": VERSION,
        "command": proof.command,
        "dictionary": proof.dictionary.to_json(),
        **({"rounding": distance.to_json()} if distance else {}),
        "question": proof.question,
        "claims": claims,
        "evidence": proof.evidence,
    }


def distance_between(answered: Dictionary, read: Dictionary) -> Distance:
    """A claim of two digits, with some to spare for another version of Arb."""
    bound = decimal(gap(answered, read) * 1.001 + arb(2) ** -256, 2, up=True)
    return Distance("recognize" if answered.is_gram else "rank", read, bound)
