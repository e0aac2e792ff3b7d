"""The signal that `pursue --from` takes from a certificate of `check`."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from certify.exact.errors import InputError, Rejected
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.identity import confirm_dictionary
from certify.notation.checked import checked_text
from certify.notation.entry_text import entry_text
from certify.questions.noise import holding
from certify.questions.options import Options
from certify.questions.signals import texts_of
from certify.questions.verify import verify

if TYPE_CHECKING:
    from certify.kernel.noise.gain import NoisyPartition


def _noisy_sum(proof: Partition, kind: str) -> JSON | None:
    """The signal that breaks the Lasso or stopped OMP in a proof of `check --noise`, as a sum of atoms, if any."""
    from certify.kernel.noise.gain import SIGNAL
    from certify.logic.noisy_vectors import terms

    if proof.fact(SIGNAL) is None:
        return None
    atoms, coefficients = terms(EXACT, cast("NoisyPartition", proof), kind)
    return {"atoms": atoms.tolist(), "coefficients": [checked_text(c, proof.dictionary.entries) for c in coefficients]}


def witness_in(given: Any, which: str | None, options: Options) -> tuple[Partition, JSON, str]:
    """The proof in a certificate of `check`, its failure signal, and where that is from."""
    if which not in (None, "omp", "bp", "lasso"):
        raise InputError(f"--witness is omp, bp or lasso, not {which!a}.")
    checked = verify(given, time_limit=options.time_limit)
    if checked.valid is None:
        raise checked.cause(checked.reason.removesuffix("."))
    if checked.result is None:
        raise InputError(f"--from: the certificate is rejected ({checked.reason}). Have check write it again.")
    proof = checked.result.proof
    if not isinstance(proof, Partition) or proof.command != "check":
        raise InputError(f"--from takes a certificate of check, not of {proof.command}. Have check write one.")
    if which != "bp" and "noise" in proof.question and (noisy := _noisy_sum(proof, which or "lasso")):
        return proof, noisy, f"The signal is the one that breaks every lambda below lambda_safe in {checked.name}."
    for name in [name for name in ("bp", "omp") if which in (None, name)]:
        found = [each for each in proof.found(f"{name}_ratio") if isinstance(each.witness, Signal)]
        sides = [(each.lower.compare(1), k) for k, each in enumerate(found) if each.lower]
        if sides and max(sides)[0] >= 0 and name not in checked.result.withheld:
            signal = cast(Signal, found[max(sides)[1]].witness)
            texts = [entry_text(c, proof.dictionary.entries) for c in signal.coefficients]
            note = f"The signal is the one on which {name.upper()} goes wrong in {checked.name}."
            return proof, {"atoms": signal.atoms.tolist(), "coefficients": texts}, note
    kind = {None: "OMP or BP", "omp": "OMP", "bp": "BP", "lasso": "the Lasso"}[which]
    raise InputError(f"--from: the certificate has no signal on which {kind} goes wrong. Give one with --signal.")


def carried(signal: JSON, certified: Dictionary, given: Dictionary) -> JSON:
    """A certificate's signal, for the same dictionary with its atoms perhaps scaled otherwise."""
    try:
        confirm_dictionary(certified, given)
    except Rejected as error:
        raise InputError(f"--from: the certificate is about another dictionary ({error}). Leave FILE out.") from None
    if (certified.texts, certified.is_gram) == (given.texts, given.is_gram):
        return signal
    if not (certified.is_gram or given.is_gram):
        certified = holding(certified, texts_of([signal]))
        row = Pursuit(certified, Node({"signal": signal}, "--from")).target.row
        texts = [entry_text(x, certified.entries) for x in row]
        with suppress(InputError):
            for text in texts:
                given.entries.number(text)
            return {"coordinates": texts}
    raise InputError("--from: FILE holds the certificate's atoms in another form. Leave FILE out.")
