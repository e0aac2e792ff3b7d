"""Which proof answers a question that names noise, λ or a number of steps. See docs/certificate-noise.md."""

from __future__ import annotations

from certify.kernel.node import Node
from certify.kernel.proof import Proof


def noisy_class(command: Node) -> type[Proof]:
    match command.choice("check", "pursue", "cluster"):
        case "check":
            from certify.kernel.noise.gain import NoisyPartition

            return NoisyPartition
        case "pursue":
            from certify.kernel.noise.pursuit import NoisyPursuit

            return NoisyPursuit
    from certify.kernel.noise.cluster import NoisyCluster

    return NoisyCluster
