"""The result of `family`."""

from __future__ import annotations

from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property, partial
from typing import Any

from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.kernel.family.claims import confirm
from certify.kernel.family.diagram import Span
from certify.kernel.family.parameter import Point
from certify.kernel.family.proof import Family
from certify.kernel.node import JSON
from certify.logic.family.statement import Answer, ForAll
from certify.notation.certificate import assemble
from certify.notation.family.points import plain_point, point_claim, point_polynomial
from certify.questions.family.reading import spelled
from certify.questions.result import Result
from certify.questions.run import GRACE
from certify.report.family import pages
from certify.report.family.sets import FamilyReport, Wording
from certify.report.typeset import plain
from certify.results.answers import Verdict
from certify.results.family import Piece, Pieces, Threshold

WRITING = 20 * GRACE  # seconds for the thresholds, once the time is up


class FamilyResult(Result):
    """Each verdict and value is an attribute that lists its pieces: `result.prc`, `result.inradius`."""

    proof: Family
    statement: Any  # a `ForAll`, or None
    _writing = WRITING

    def _sections(self) -> list[tuple[str, tuple[str, ...], str]]:
        return [("verdicts", self.proof.verdict_names, "verdict"), ("values", self.proof.value_names, "formula")]

    @cached_property
    def claims(self) -> JSON:
        end = cache(partial(point_claim, self.proof.parameter, digits=self.digits))

        def stated(name: str, key: str) -> list[JSON]:
            unknown = "undecided" if key == "verdict" else None
            return [
                {"from": end(p.low), "to": end(p.high), "includes": [*p.includes], key: p.label or unknown}
                for p in self.proof.pieces(name)
            ]

        def state() -> JSON:
            sections = self._sections()
            return {part: {n: stated(n, key) for n in names if n in self.names} for part, names, key in sections}

        return {"parameter": self.proof.parameter.name} | self.run.do(state, WRITING)

    @cached_property
    def _shown_claims(self) -> JSON:
        """An end without a closed form gets its polynomial, which is that of the point that the kernel holds."""
        shown = {
            part: {name: [*map(dict, each)] for name, each in self.claims[part].items()}
            for part, _, _ in self._sections()
        }
        polynomial = cache(partial(point_polynomial, self.proof.parameter))

        def add() -> None:
            for name, claims in (shown["verdicts"] | shown["values"]).items():
                for piece, claim in zip(self.proof.pieces(name), claims, strict=True):
                    for key, point in (("from", piece.low), ("to", piece.high)):
                        claim[key] = claim[key] | (polynomial(point) if claim[key]["exact"] is None else {})

        with suppress(OutOfTime):
            self.run.do(add, WRITING)
        return {"parameter": self.claims["parameter"]} | shown

    def _index(self, name: str, value: object) -> int:
        point = self.proof.parameter.parsed(spelled(value))
        for k, (low, high, includes, _) in enumerate(self.proof.pieces(name)):
            if low < point < high or (point == low and includes[0]) or (point == high and includes[1]):
                return k
        raise InputError(f"{spelled(value)} lies outside the range of {self.proof.parameter.name}.")

    @cached_property
    def verdicts(self) -> dict[str, Any]:
        wording = Wording(self.report)
        return {
            name: Pieces(claims, pages.flat(wording.verdict(name)), partial(self._index, name))
            for name, claims in self._shown_claims["verdicts"].items()
        }

    @cached_property
    def values(self) -> dict[str, Any]:
        return {name: [*map(Piece.of, claims)] for name, claims in self._shown_claims["values"].items()}

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and "proof" in self.__dict__ and not hasattr(type(self), name):
            if name in self.names:
                return (self.verdicts if name in self.proof.verdict_names else self.values)[name]
            if name == "parameter":
                return self.proof.parameter.name
        raise AttributeError(f"this result has no {name!r}")

    @property
    def decided(self) -> bool:
        verdicts, values = self.claims["verdicts"], self.claims["values"]
        settled = all(piece["verdict"] != "undecided" for pieces in verdicts.values() for piece in pieces)
        return settled and all(piece["formula"] is not None for name in self.wanted for piece in values[name])

    def _answer(self, statement: ForAll) -> Answer:
        bound = statement.about(self.proof)
        try:
            return self.run.do(bound.everywhere, at_least=2 * GRACE)
        except (OutOfTime, Undecided):
            return Answer(None)

    def satisfies(self, statement: Any) -> Verdict:
        """Whether a statement such as "t > pi/4 implies prc" is true on the whole range."""
        return Verdict.of(self._answer(statement if isinstance(statement, ForAll) else ForAll(statement)).truth)

    @cached_property
    def _required(self) -> Answer | None:
        return None if self.statement is None else self._answer(self.statement)

    @cached_property
    def required(self) -> Verdict | None:
        return self._required and Verdict.of(self._required.truth)

    @cached_property
    def _counterexample(self) -> JSON | None:
        if not self._required or not (span := self._required.span):
            return None
        point: Point = plain_point(self.proof.parameter, span)
        if not span.holds(Span(point, point)):
            raise Undecided("no counterexample could be written")
        claim = point_claim(self.proof.parameter, point, self.digits)
        return claim | ({} if claim["exact"] else point_polynomial(self.proof.parameter, point))

    @property
    def counterexample(self) -> Threshold | None:
        """A value of the parameter at which the required statement is false."""
        return self._counterexample and Threshold(self._counterexample)  # type: ignore[return-value]

    def to_json(self) -> JSON:
        found = {key: part for key, part in super().to_json().items() if key != "within_rounding"}
        return found | ({"counterexample": deepcopy(self._counterexample)} if self._counterexample else {})

    @cached_property
    def _certificate(self) -> JSON:
        claims = self.claims
        self.run.do(partial(self._confirm, confirm), WRITING)
        return assemble(self.proof, claims)

    @property
    def report(self) -> FamilyReport:
        return FamilyReport(
            self.proof,
            self._shown_claims,
            self.origin,
            notes=self.notes,
            atom_names=self.atom_names,
            statement=self.statement and self.statement.text,
            answer=self._required,
            counterexample=self._counterexample,
            margins=self._margins,
        )

    def _margins(self) -> Any:
        from certify.search.family.margins import margins

        return margins(self.proof, list(self.claims["verdicts"]))

    @property
    def _pages(self) -> Any:
        return pages

    def _proposition(self, first: int) -> str:
        return self._written(partial(pages.proposition, digest=self.sha256, first=first))

    def _text(self) -> str:
        return plain.write(self._blocks(pages.findings))
