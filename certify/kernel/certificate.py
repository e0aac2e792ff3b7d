"""The certificate as a whole. Its format is specified in docs/certificate.md."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from certify.exact.clock import tick
from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel.claims import confirm
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof

if TYPE_CHECKING:
    from certify.kernel.distance import Distance

FORMAT = "subspace-certify"
VERSION = 2  # every certificate of an earlier version is also one of this
COMMANDS = ("check", "geometry", "sparsity", "cluster", "pursue", "family")
OPTIONAL = ("rounding", "tolerance", "radius", "conjecture")  # sections; logic/conjecture.py checks the last


def proof_class(command: str) -> type[Proof]:
    """The proof that answers a command. Only that question's package is loaded."""
    match command:
        case "check" | "geometry":
            from certify.kernel.partition.proof import Geometry, Partition

            return Partition if command == "check" else Geometry
        case "sparsity":
            from certify.kernel.sparsity import Sparsity

            return Sparsity
        case "cluster":
            from certify.kernel.cluster.proof import Cluster

            return Cluster
        case "pursue":
            from certify.kernel.pursuit.proof import Pursuit

            return Pursuit
    raise KeyError(command)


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
    root["version"].integer(1, VERSION)
    root.keys("format", "version", "command", "dictionary", "question", "claims", "evidence", *OPTIONAL)
    try:
        if root["command"].value == "family":
            from certify.kernel.family.claims import replay as replay_family

            return replay_family(root), None
        kind = proof_class(root["command"].choice(*COMMANDS))
        if any(part in root["question"] for part in ("noise", "lambda", "steps")):
            from certify.kernel.noise.questions import noisy_class

            kind = noisy_class(root["command"])
        if "complex" in root["dictionary"]:
            from certify.kernel.complex.questions import complex_class

            kind = complex_class(kind, root)
        proof = kind.read(root["dictionary"], root["question"])
        distance = None
        if "rounding" in root:
            from certify.kernel.distance import Distance

            distance = Distance.from_json(root["rounding"])
            distance.confirm(proof.dictionary)
        for step in root["evidence"].items():
            tick()
            proof.accept(step.value)
        if "tolerance" in root or "radius" in root:
            from certify.kernel.tolerance.section import conclude

            return conclude(proof, distance.read if distance else proof.dictionary, root), distance
        confirm(proof, root["claims"])
    except Rejected:
        tick()  # a comparison cut short by the time limit is no ground for rejection
        raise
    except Undecided as error:
        root.reject(f"it cannot be checked: {error}")
    return proof, distance
