"""What breaks each level or verdict of `sparsity`, as Python users hold it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.sparsity import Sparsity
from certify.notation.checked import checked_text
from certify.results.breaks import Break, breaking, sparsest
from certify.results.packed import Packed

SECONDS = 2  # for describing one failure


@dataclass(frozen=True)
class Failure(Packed):
    """A condition fails at `size`, because of `support`. `witness` holds the exact objects, and the support's proof.

    The signal is Σ c_j a_j, with `coefficients` c_j on the atoms as written; `signal` has its coordinates, unless the
    dictionary is a Gram matrix. For "spark", the coefficients are those of a null vector.
    """

    size: int
    witness: Break = field(repr=False)
    support: list[int]
    coefficients: dict[int, str] | None
    signal: list[str] | None

    @staticmethod
    def of(size: int, witness: Break) -> Failure:
        signal = witness.signal or (witness.null_vector if witness.dependent else None)
        if signal is None:
            return Failure(size, witness, witness.support, None, None)
        d = signal.dictionary
        texts = [checked_text(c, d.entries) for c in signal.coefficients]
        row = None if d.is_gram or witness.dependent else [checked_text(x, d.entries) for x in signal.row]
        return Failure(size, witness, witness.support, dict(zip(signal.atoms.tolist(), texts, strict=True)), row)

    def to_json(self) -> JSON:
        coefficients = {str(atom): text for atom, text in self.coefficients.items()} if self.coefficients else None
        return {"size": self.size, "support": self.support, "coefficients": coefficients, "signal": self.signal}


def failure(proof: Sparsity, name: str, size: int) -> Failure | None:
    with suppress(OutOfTime, Undecided), time_limit(SECONDS):
        if size <= proof.dictionary.count and (found := breaking(proof, name, size)):
            return Failure.of(size, found)
    return None


def failures(proof: Sparsity, claims: JSON) -> dict[str, Failure]:
    """What breaks each claimed verdict, or else the size after each level's upper bound, and the spark."""
    sizes = {
        name: bounds["upper"] + 1 for name, bounds in claims.get("bounds", {}).items() if bounds["upper"] is not None
    }
    sizes |= {name: proof.size for name, verdict in claims.get("verdicts", {}).items() if verdict == "fails"}
    sizes = {name: size for name, size in sizes.items() if name not in claims.get("within_rounding", ())}
    found = {name: failure(proof, name, size) for name, size in sizes.items() if name != "spark"}
    if "spark" in sizes and (z := sparsest(proof)):
        with suppress(OutOfTime, Undecided):
            found["spark"] = Failure.of(len(z.atoms), Break(z.atoms.tolist(), null_vector=z))
    return {name: failure for name, failure in found.items() if failure}
