"""Whether a valid certificate is about the user's own problem."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from flint import arb

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError, Rejected
from certify.exact.tiers import ARBS, EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.identity import confirm_dictionary, in_one_field
from certify.notation.words import printable
from certify.questions.options import Options
from certify.questions.problem import Problem, read_partition, read_problem
from certify.questions.signals import check_sum, fitting_form, read_signal, texts_of
from certify.read import indices

ROUNDINGS = 1000.0  # a move of up to so many times the data's precision only undoes rounding
FARTHEST = 0.25  # a longer move leaves nothing of the data


def _confirm_move(distance: Distance, problem: Problem, options: Options) -> None:
    """A certificate chooses its own distance, so one that moves the user's atoms must not pass for theirs unasked."""
    d, power = problem.dictionary, 1 if distance.method == "rank" else 2
    scale = ARBS.run(lambda t: t.maximum(d.lengths(t) / d.norms(t)) ** power)  # by the shortest atom, if not normalised
    moved = float(arb(as_fraction(distance.bound)) * scale)
    by_rounding = moved <= min(ROUNDINGS * (problem.source.precision or 0), FARTHEST)
    if not (options.ranks or options.recognize or by_rounding) and (options.require or moved > FARTHEST):
        raise Rejected(
            f"rounding.distance: the certificate is about another dictionary, up to {distance.bound[:20]} from yours, "
            f"which is more than its rounding. If that is what you mean, give --{distance.method} here too"
        )


def _confirm_atoms(answered: Dictionary, distance: Distance | None, given: Dictionary, name: str) -> str:
    if distance is None:
        confirm_dictionary(answered, given)
        return f"The dictionary is that of {name}."
    try:
        confirm_dictionary(distance.read, given)
    except Rejected:
        if given.normalize != answered.normalize:
            raise
        replace(distance, read=given).confirm(answered)
        return f"The numbers as read are not those of {name}, but the stated distance holds from it too."
    return f"The numbers as read are those of {name}, so the stated distance holds from it."


def _confirm_dimension(answered: Dictionary, given: Dictionary) -> None:
    """The dimension of a Gram matrix is its rank, so equal inner products do not make the dimensions equal."""
    dimension = answered.rank(answered.atoms) if given.is_gram else given.dimension
    if dimension != answered.dimension:
        raise Rejected(
            f"dictionary: its dimension, which --require names, is {answered.dimension}, "
            f"but that of the one given is {dimension}"
        )


def _confirm_signal(proof: Proof, forms: list[JSON], given: Dictionary | None) -> str:
    """Compare the two signals as vectors, in a field that holds both.

    A sum is of the certificate's atoms. If the same dictionary is `given`, they must have its lengths too.
    """
    if not isinstance(proof, Pursuit):
        raise Rejected(f"question: the certificate is of {proof.command}, so it is about no signal")
    d, stated = proof.dictionary, proof.question["signal"]
    d = Dictionary(d.texts, d.is_gram, d.normalize, extra=texts_of([stated, *forms]))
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


@dataclass(frozen=True)
class Own:
    """The parts of the user's own problem, each None if it is not given."""

    problem: Problem | None
    inliers: Any
    labels: Any
    signal: list[JSON] | None

    @staticmethod
    def read(options: Options, against: Any = None, signal: Any = None, **naming: Any) -> Own:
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
            return Own(None, inliers, None, forms)
        # The numbers are only compared, so a rounded Gram matrix need not be semidefinite.
        options = replace(options, rank=None, as_written=False, recognize=True)
        if named <= {"labels", "label_column"}:
            problem = read_problem(against, options, **{name: naming[name] for name in named})
            return Own(problem, None, problem.source.labels, forms)
        return Own(*read_partition(against, options, **naming), None, forms)

    def confirm(self, proof: Proof, distance: Distance | None, options: Options) -> list[str]:
        """Raise Rejected unless the certificate's problem is this one. Return what was confirmed."""
        if distance and options.as_written and not options.ranks:
            raise Rejected(
                f"rounding: the certificate was made with --{distance.method}, "
                "so it is not about the numbers as written"
            )
        confirmed, d, problem = [], proof.dictionary, self.problem
        if problem:
            confirmed.append(_confirm_atoms(d, distance, problem.dictionary, printable(problem.source.name)))
            if distance:
                _confirm_move(distance, problem, options)
            elif (statement := options.statement) and "dimension" in statement.names:
                _confirm_dimension(d, problem.dictionary)
        if self.inliers is not None:
            if sorted(indices(self.inliers, d.count, "--inliers")) != sorted(proof.question.get("inliers", [])):
                raise Rejected("question.inliers: the certificate is about other inliers than those given")
            confirmed.append("The inliers are those given.")
        if self.labels is not None:
            if list(self.labels) != proof.question.get("labels"):
                raise Rejected("question.labels: the certificate is about other labels than those given")
            confirmed.append("The labels are those given.")
        if self.signal is not None:
            if problem:
                check_sum(self.signal, problem)
            same = problem.dictionary if problem and not distance else None
            confirmed.append(_confirm_signal(proof, self.signal, same))
        return confirmed
