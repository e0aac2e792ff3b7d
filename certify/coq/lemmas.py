"""A piece of the proof, with the evidence that it reads and the pieces that it rests on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from certify.coq.tower import listed

Evidence = Mapping[str, str | list[str]]  # names in Evidence.v, and their terms; a list of texts is a Coq list
_CHUNK = 100  # Coq's stack overflows on a very long list


@dataclass(frozen=True)
class Lemma:
    name: str
    statement: str
    proof: str
    evidence: Evidence = field(default_factory=dict)
    needs: tuple[Lemma, ...] = ()


def by_checker(
    name: str, statement: str, theorem: str, needs: tuple[Lemma, ...] = (), **evidence: str | list[str]
) -> Lemma:
    """A lemma that one theorem of the library proves, once its check has been computed."""
    return Lemma(name, statement, f"apply ({theorem}). by_computation.", evidence, needs)


def definitions(evidence: Evidence) -> str:
    return "".join(_definition(name, term) for name, term in evidence.items())


def _definition(name: str, term: str | list[str]) -> str:
    if isinstance(term, str):
        return f"Definition {name} := {term}.\n"
    parts = {f"{name}_{i}": term[i : i + _CHUNK] for i in range(0, len(term), _CHUNK)}
    if len(parts) > 1:
        return "".join(map(_definition, parts, parts.values())) + _definition(name, f"concat {listed(parts)}")
    if not term:
        return f"Notation {name} := [] (only parsing).\n"  # a definition would have to say of what it is a list
    return "Definition {} := [\n  {}].\n".format(name, ";\n  ".join(term))
