"""The certificate as a whole. Its format is specified in docs/certificate.md."""

from __future__ import annotations

import json
from pkgutil import resolve_name
from typing import Any

from certify.exact.clock import tick
from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel.claims import confirm
from certify.kernel.distance import Distance
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof

FORMAT = "subspace-certify"
VERSION = 1
PROOFS = {  # by command; each is loaded when it is needed
    "check": "certify.kernel.partition.proof:Partition",
    "geometry": "certify.kernel.partition.proof:Geometry",
    "sparsity": "certify.kernel.sparsity:Sparsity",
    "cluster": "certify.kernel.cluster.proof:Cluster",
    "pursue": "certify.kernel.pursuit.proof:Pursuit",
}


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


def parse(data: bytes | str) -> Any:
    """JSON without repeated keys, which different readers would resolve differently."""

    def unique(pairs: list[tuple[str, Any]]) -> JSON:
        found: JSON = {}
        for key, value in pairs:
            if key in found:
                raise Rejected(f"certificate: the key {ascii(key)[:40]} is repeated")
            found[key] = value
        return found

    try:
        return json.loads(data, object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}") from None


def replay(certificate: Any) -> tuple[Proof, Distance | None]:
    """Check every step and every claim. Raise Rejected or OutOfTime unless all of them are proved."""
    root = Node(certificate, "certificate")
    root["format"].choice(FORMAT)
    root["version"].integer(VERSION, VERSION)
    root.keys("format", "version", "command", "dictionary", "rounding", "question", "claims", "evidence")
    try:
        kind: type[Proof] = resolve_name(PROOFS[root["command"].choice(*PROOFS)])
        proof = kind.read(root["dictionary"], root["question"])
        distance = Distance.from_json(root["rounding"]) if "rounding" in root else None
        if distance:
            distance.confirm(proof.dictionary)
        for step in root["evidence"].items():
            tick()
            proof.accept(step.value)
        confirm(proof, root["claims"])
    except Rejected:
        tick()  # a comparison cut short by the time limit is no ground for rejection
        raise
    except Undecided as error:
        root.reject(f"it cannot be checked: {error}")
    return proof, distance
