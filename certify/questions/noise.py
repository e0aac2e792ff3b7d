"""What the questions about noise share: their options, and which numbers they are answered for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.field import sign
from certify.exact.grammar import plain_number, quote
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.questions.options import Options, amount, whole
from certify.read import Source
from certify.read.precision import Precision

if TYPE_CHECKING:
    from certify.kernel.noise.gain import NoisyPartition
    from certify.kernel.partition.proof import Partition

Given = TypeVar("Given", bound=Options)

PARTS = ("noise", "lambda", "steps")  # of a question
MOST_STEPS = 10**9
OF_THE_GAIN = frozenset({"noise_gain", "lambda_safe"})
OF_THE_PATH = frozenset({"lambda_safe", "lambda_trivial"})
OF_THE_LASSO = frozenset({"lasso", "lasso_support", "lasso_unique"})
OF_LASSO_SSC = frozenset({"ssc_lasso", "connected_lasso", "preserving_share", "preserving_error"})
OF_OMP = frozenset({"omp", "selected", "branch_count"})
_OF_EXACT_SPANS = {
    "pursue": {"bp", "l1_norm", "support", "unique", "in_span", "residual_norm"},
    "cluster": {"theorem15", "dual_directions", "ssc_bp", "ssc_omp", "drc", "new_signals", "rank"}
    | {"connected", "connected_bp", "connected_omp", "inradius", "dual_coherence", "direction_coherence"},
}


def noise_text(given: Any) -> str | None:
    return amount("noise", given)


def lambda_text(given: Any) -> str | None:
    """The value of --lambda, as a question holds it. A float stands for the decimal that it prints as."""
    if given is None:
        return None
    text = str(given).strip()
    side = sign(read_numbers([text], lambda _: "--lambda")[1][0])
    if side <= 0:
        limit = " As lambda falls to 0 the Lasso becomes BP, which is run without --lambda." if side == 0 else ""
        raise InputError(f"--lambda takes a positive number, such as 0.05 or sqrt(2)/10, not {quote(text)}.{limit}")
    return text


def step_count(given: Any) -> int | None:
    return None if given is None else whole("steps", given, 1, MOST_STEPS)


def gain_parts(noise: str | None, names: Collection[str]) -> JSON:
    """What --noise and the names that are asked add to the question of `check`."""
    if noise is None and "lambda_safe" in names:
        raise InputError("lambda_safe is noise_gain times the length of the noise. Give that with --noise.")
    return {"noise": noise} if noise is not None or "noise_gain" in names else {}


def lasso_parts(level: str | None, names: Collection[str], steps: int | None = None) -> JSON:
    """What --lambda, --steps and the names that are asked add to a question."""
    if level is None and (needing := sorted((OF_THE_LASSO | OF_LASSO_SSC) & set(names))):
        raise InputError(f"{needing[0]} is about the Lasso at one lambda. Give that with --lambda.")
    parts: JSON = {"lambda": level} if level is not None or OF_THE_PATH & set(names) else {}
    return parts | ({} if steps is None else {"steps": steps})


def stops(question: JSON) -> bool:
    """Whether OMP stops early."""
    return question.get("lambda") is not None or "steps" in question


def rests_on_spans(command: str, question: JSON, names: Collection[str]) -> bool:
    """Whether a question, or one of these names in it, is about exact spans, which the least rounding can change."""
    if "lambda" not in question and "steps" not in question:
        return True
    unstopped = command == "pursue" and not stops(question) and not OF_OMP.isdisjoint(names)
    return unstopped or not _OF_EXACT_SPANS[command].isdisjoint(names)


def as_read(options: Given, source: Source | None, signal: Precision | None = None) -> Given:
    """The options for a question that rests on no span.

    It is about the numbers as read, unless the options say otherwise or some entry states its error.
    """
    stated = (source and source.own_errors) or (signal and signal.stated)
    if stated or options.tolerance is not None or options.ranks or options.recognize:
        return options
    return replace(options, as_written=True)


def with_gain(proof: Partition, search: Callable[[], None]) -> None:
    """Seek κ before the rest of `check`, which may take all the time, and again if only that shows that `omp` holds."""
    from certify.search.noise_gain import offer_gain

    offer_gain(cast("NoisyPartition", proof))
    search()
    offer_gain(cast("NoisyPartition", proof))


def holding(d: Dictionary, texts: Collection[str]) -> Dictionary:
    """The same dictionary, in the field of its entries and these texts."""
    if all(plain_number(text) is not None for text in texts):
        return d
    return type(d)(d.texts, d.is_gram, d.normalize, extra=tuple(texts))
