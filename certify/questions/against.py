"""Whether a valid certificate is about the user's own problem.

Everything that is compared comes from the user's file and options, settled just as the other commands settle them.
What the certificate says of its own origin counts for nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from certify.exact.errors import InputError, Rejected
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.identity import confirm_dictionary, in_one_field
from certify.logic.statement import Statement
from certify.notation.words import printable
from certify.questions.groups import groups_of
from certify.questions.options import Options
from certify.questions.problem import Problem, read_partition, read_problem
from certify.questions.rounding.settle import settle
from certify.questions.signals import check_sum, fitting_form, read_signal, texts_of
from certify.read import indices

OF_THE_DICTIONARY = {"atoms", "dimension", "coherence"}  # numbers that no part of a question bears on


def _confirm_dimension(answered: Dictionary, given: Dictionary) -> None:
    """The dimension of a Gram matrix is its rank, so equal inner products do not make the dimensions equal."""
    if given.dimension != answered.dimension:
        raise Rejected(
            f"dictionary: its dimension, which --require names, is {answered.dimension}, "
            f"but that of the one given is {given.dimension}"
        )


def _confirm_signal(proof: Proof, forms: list[JSON], given: Dictionary | None) -> str:
    """Compare the two signals as vectors, in a field that holds both.

    A sum is of the certificate's atoms. If the same dictionary is `given`, they must have its lengths too.
    """
    if not isinstance(proof, Pursuit):
        raise Rejected(f"question: the certificate is of {proof.command}, so it is about no signal")
    d, stated = proof.dictionary, proof.question["signal"]
    d = type(d)(d.texts, d.is_gram, d.normalize, extra=texts_of([stated, *forms]))
    first, second = (Pursuit(d, Node({"signal": x}, "--signal")).target.row for x in (stated, fitting_form(forms, d)))
    if any(first - second):
        raise Rejected("question.signal: the certificate is about another signal than the one given")
    summed = [j for form in forms for j in form.get("atoms", ())]
    if summed and given is None:
        return "The signal is the one given, as a sum of the certificate's atoms."
    if summed and given:
        a, b = in_one_field(proof.dictionary, given)
        for j in a.atoms[summed, None]:
            if (a.products(EXACT, j, j) - b.products(EXACT, j, j)).item():
                raise Rejected(
                    f"question.signal: atom {j[0]} has another length than the one given, so its sum differs"
                )
    return "The signal is the one given."


def _parts_used(statement: Statement, proof: Proof) -> list[str]:
    """The parts of the certificate's question on which the meaning of a statement depends."""
    if statement.names <= OF_THE_DICTIONARY:
        return []
    if proof.command == "sparsity":
        return ["level"] if statement.verdicts else []
    if proof.command == "pursue" and not statement.verdicts & {"omp", "bp"}:
        return ["signal"]
    if proof.command == "geometry" and len(proof.question["inliers"]) == proof.dictionary.count:
        return []
    return list(proof.question)


@dataclass(frozen=True)
class Own:
    """The parts of the user's own problem, each None if it is not given."""

    problem: Problem | None
    inliers: Any
    labels: Any
    signal: list[JSON] | None
    level: int | None

    @staticmethod
    def read(options: Options, against: Any = None, signal: Any = None, level: Any = None, **naming: Any) -> Own:
        """`naming` holds those keywords of `read_partition` that name the inliers."""
        forms = None if signal is None else read_signal(signal)[0]
        named = {name for name, value in naming.items() if value is not None}
        if against is None:
            if named - {"inliers"}:
                raise InputError(
                    "--outliers, --labels and --class describe the file given with --against. Give that too."
                )
            inliers = naming.get("inliers")
            if isinstance(inliers, Iterator):  # it cannot go to another process, and may be endless
                inliers = list(islice(inliers, 2**20))
            return Own(None, inliers, None, forms, level)
        extra = texts_of(forms or [])
        if named <= {"labels", "label_column"}:
            problem = read_problem(against, options, extra=extra, **{name: naming[name] for name in named})
            stated = named and options.layout.classes is None  # otherwise they count only if the question has labels
            return Own(problem, None, problem.source.labels if stated else None, forms, level)
        return Own(*read_partition(against, options, extra=extra, **naming), None, forms, level)

    def _confirm_question(self, proof: Proof, statement: Statement | None) -> list[str]:
        """The inliers, labels and level. A statement may rest on no part that the certificate alone has chosen."""
        confirmed, question = [], proof.question
        if self.inliers is not None:
            inliers = indices(self.inliers, proof.dictionary.count, "--inliers")
            if sorted(inliers) != sorted(question.get("inliers", [])):
                raise Rejected("question.inliers: the certificate is about other inliers than those given")
            confirmed.append("The inliers are those given.")
        if self.labels is not None:
            if list(self.labels) != question.get("labels"):
                raise Rejected("question.labels: the certificate is about other labels than those given")
            confirmed.append("The labels are those given.")
        if self.level is not None:
            if self.level != question.get("level"):
                raise Rejected("question.level: the certificate is not about the level given")
            confirmed.append("The level is the one given.")
        if statement and any(part is not None for part in vars(self).values()):
            for part in _parts_used(statement, proof):
                if getattr(self, part) is None and part in question:
                    raise Rejected(
                        f"question.{part}: this certificate of {proof.command} has chosen its own {part}, and the "
                        f"required statement depends on that. If it is what you mean, name it with --{part}"
                    )
        return confirmed

    def _settled(self, problem: Problem, proof: Proof, distance: Distance | None, options: Options) -> Problem:
        """The dictionary that the certificate's command would answer, given the user's file and options."""
        if problem.dictionary.count != proof.dictionary.count:
            confirm_dictionary(proof.dictionary, problem.dictionary)
        rank_matters = any(step["rule"] != "coherence" for step in proof.evidence)
        try:
            mine = settle(problem, groups_of(proof.question), options, rank_matters, self.signal is not None)
            confirm_dictionary(proof.dictionary, mine.dictionary)
        except (InputError, Rejected) as error:
            if distance and not (options.ranks or options.recognize):
                raise Rejected(
                    f"rounding: the certificate was made with --{distance.method}, so it is about another "
                    "dictionary than yours. If that is what you mean, give the same option here"
                ) from None
            if distance:
                raise Rejected(f"rounding: it is not what your options make of your numbers ({error})") from None
            raise
        return mine

    def confirm(self, proof: Proof, distance: Distance | None, options: Options) -> tuple[Distance | None, list[str]]:
        """Raise Rejected unless the certificate's problem is this one.

        Return how far its dictionary lies from the user's numbers, and what was confirmed.
        """
        if distance and options.as_written and not options.ranks:
            raise Rejected(
                f"rounding: the certificate was made with --{distance.method}, "
                "so it is not about the numbers as written"
            )
        if self.labels is None and "labels" in proof.question and self.problem and self.problem.source.labels:
            return replace(self, labels=self.problem.source.labels).confirm(proof, distance, options)
        statement, answered = options.statement, None
        confirmed = self._confirm_question(proof, statement)
        if self.problem:
            mine = self._settled(self.problem, proof, distance, options)
            distance, answered, name = mine.distance, mine.dictionary, printable(mine.source.name)
            way = f"the one that --{distance.method} makes of" if distance else "that of"
            confirmed.insert(0, f"The dictionary is {way} {name}.")
            if statement and "dimension" in statement.names:
                _confirm_dimension(proof.dictionary, answered)
        if self.signal is not None:
            if self.problem:
                check_sum(self.signal, self.problem)
                fitting_form(self.signal, mine.dictionary)
            confirmed.append(_confirm_signal(proof, self.signal, answered))
        return distance, confirmed
