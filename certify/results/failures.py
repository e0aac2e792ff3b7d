"""What breaks each level or verdict of `sparsity`, as Python users hold it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.sparsity import Sparsity
from certify.results.breaks import Break, breaking, sparsest
from certify.results.lengths import Lengths, coordinates
from certify.results.packed import Packed

SECONDS = 2  # for describing one failure


@dataclass(frozen=True)
class Failure(Packed):
    """A condition fails at `size`, because of `support`. `witness` holds the exact objects, and the support's proof.

    The signal is Σ c_j a_j, with `coefficients` c_j on the atoms as written; `signal` has its coordinates, unless the
    dictionary is a Gram matrix, and `sum` is a text that `pursue` reads.
    For "spark", the coefficients are those of a null vector.
    """

    size: int
    witness: Break = field(repr=False)
    support: list[int]
    coefficients: dict[int, str] | None
    signal: list[str] | None
    sum: str | None

    @staticmethod
    def of(size: int, witness: Break, lengths: Lengths) -> Failure:
        signal = witness.signal or (witness.null_vector if witness.dependent else None)
        if signal is None:
            return Failure(size, witness, witness.support, None, None, None)
        d = signal.dictionary
        row = None if d.is_gram or witness.dependent else coordinates(signal)
        return Failure(size, witness, witness.support, lengths.coefficients(signal), row, lengths.sum(signal))

    def to_json(self) -> JSON:
        coefficients = {str(atom): text for atom, text in self.coefficients.items()} if self.coefficients else None
        witness = {"coefficients": coefficients, "signal": self.signal, "sum": self.sum}
        return {"size": self.size, "support": self.support} | witness


def failures(proof: Sparsity, claims: JSON, lengths: Lengths) -> dict[str, Failure]:
    """What breaks each claimed verdict, or else the size after each level's upper bound, and the spark."""
    sizes = {
        name: bounds["upper"] + 1 for name, bounds in claims.get("bounds", {}).items() if bounds["upper"] is not None
    }
    sizes |= {name: proof.size for name, verdict in claims.get("verdicts", {}).items() if verdict == "fails"}
    sizes = {name: size for name, size in sizes.items() if name not in claims.get("within_rounding", ())}
    found = {}
    for name, size in sizes.items():
        with suppress(OutOfTime, Undecided), time_limit(SECONDS):
            if name == "spark" and (z := sparsest(proof)):
                found[name] = Failure.of(len(z.atoms), Break(z.atoms.tolist(), null_vector=z), lengths)
            elif name != "spark" and (witness := breaking(proof, name, size)):
                found[name] = Failure.of(size, witness, lengths)
    return found
