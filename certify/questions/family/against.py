"""Whether a valid certificate of `family` is about the user's own family, range and question.

A statement about a family is never put to a single dictionary, nor the reverse.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, cast

from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.proof import Family
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.logic.family.identity import confirm_family
from certify.logic.family.statement import ForAll
from certify.notation.words import printable
from certify.questions.against import Own
from certify.questions.family.reading import notes_on, read_family, spelled
from certify.questions.family.result import FamilyResult
from certify.questions.run import GRACE, Run
from certify.questions.verify import Verification, VerifyOptions
from certify.read import Source, indices
from certify.report.family import pages
from certify.report.typeset import plain

_FOR_DATA = ("signal", "outliers", "labels", "label_column", "class_", "rank", "tolerance", "recognize", "distinct")
_HOW = "If that is what you mean, give --from and --to, and --inliers or --level"


class FamilyVerification(Verification):
    def __repr__(self) -> str:
        result = cast(FamilyResult, self.result)
        table = plain.write(pages.entries(result.report))
        return f"{printable(self.name)}: VALID. It is about this family:\n\n{table}\n\nIt proves:\n\n{result!r}"

    def _repr_markdown_(self) -> str | None:
        from certify.report.typeset import markdown

        result = cast(FamilyResult, self.result)
        return f"{markdown.write(pages.introduction(self.name, result.report))}\n\n{result._repr_markdown_()}"


def _for_data(options: VerifyOptions) -> str | None:
    """An option that is given although it has no meaning for a family."""
    given = (name for name in _FOR_DATA if getattr(options, name) is not None and getattr(options, name) is not False)
    return next((f"--{name.rstrip('_').replace('_', '-')}" for name in given), None)


@dataclass(frozen=True)
class OwnFamily:
    """The parts of the user's own problem, each None if it is not given."""

    matrix: Parametric | None = None
    source: Source | None = None
    parameter: str | None = None
    from_: str | None = None
    to: str | None = None
    inliers: Any = None
    level: int | None = None

    @staticmethod
    def read(options: VerifyOptions) -> OwnFamily:
        if flag := _for_data(options):
            raise InputError(f"{flag} has no meaning for a family. Drop it.")
        matrix, source, inliers = None, None, options.inliers
        if options.against is not None:
            matrix, source = read_family(options.against, options.layout, options.normalize, options.parameter)
            inliers = None if inliers is None else indices(inliers, matrix.count, "--inliers", source.names)
        name, low, high = (None if x is None else spelled(x) for x in (options.parameter, options.from_, options.to))
        return OwnFamily(matrix, source, name, low, high, inliers, options.level)

    def _confirm_range(self, family: Family) -> None:
        for key, text, end in (("from", self.from_, family.first), ("to", self.to, family.last)):
            try:
                same = text is None or family.parameter.parsed(text) == end
            except InputError as error:
                raise Rejected(
                    f"question.{key}: --{key} cannot be an end of the certificate's range ({error})"
                ) from None
            if not same:
                raise Rejected(f"question.{key}: the certificate is about another range than the one given")

    def confirm(self, family: Family, required: bool) -> list[str]:
        """What is confirmed; or raise Rejected. A statement may rest on no part that only the certificate names."""
        question, confirmed = family.question, []
        if self.parameter not in (None, family.parameter.name):
            raise Rejected(f"question.parameter: the certificate's is {family.parameter.name}, not the one given")
        self._confirm_range(family)
        if self.inliers is not None:
            if sorted(indices(self.inliers, family.family.count, "--inliers")) != sorted(question.get("inliers", [])):
                raise Rejected("question.inliers: the certificate is about other inliers than those given")
            confirmed.append("The inliers are those given.")
        if self.level is not None:
            if self.level != question.get("level"):
                raise Rejected("question.level: the certificate is not about the level given")
            confirmed.append("The level is the one given.")
        for key, own in (("from", self.from_), ("to", self.to), (family.kind, getattr(self, family.kind))):
            if required and own is None:
                raise Rejected(
                    f"question.{key}: this certificate is about a family, and has chosen its own range and "
                    f"{family.kind}. The required statement depends on those. {_HOW}"
                )
        if self.from_ is not None and self.to is not None:
            confirmed.insert(0, "The range is the one given.")
        if self.matrix and self.source:
            confirm_family(family, self.matrix)
            confirmed = [f"The family is that of {printable(self.source.name)}.", *confirmed, *notes_on(self.source)]
        return confirmed


def checked(
    name: str, own: Own | OwnFamily, options: VerifyOptions, proof: Proof, document: JSON, run: Run
) -> Verification:
    """Compare a replayed certificate with the user's problem, if at least one of the two is a family."""
    if not isinstance(proof, Family):
        raise Rejected(f"command: the certificate is of {proof.command}, about one dictionary, but yours is a family")
    if isinstance(own, Own):
        if own.problem or own.signal or _for_data(options):
            raise Rejected("command: the certificate is about a family, but your problem is about one dictionary")
        own = OwnFamily(inliers=own.inliers, level=own.level)
    if proof.family.normalize and not options.normalize:  # which holds even without a file
        raise Rejected("dictionary.normalize: the certificate was made without --no-normalize; give the same here")
    try:
        notes = run.do(lambda: own.confirm(proof, options.require is not None), GRACE)
    except Undecided as error:
        return Verification(name, None, f"It could not be compared with your problem: {error}.")
    claims = document["claims"]
    result = FamilyResult(proof, {*claims["verdicts"], *claims["values"]}, run, notes=notes)
    result.claims, result.statement = claims, None if options.require is None else ForAll(options.require)
    vars(result)["_certificate"] = document
    return FamilyVerification(name, True, result=result)
