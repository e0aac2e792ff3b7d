"""Whether a valid certificate is about the user's own problem.

Everything that is compared comes from the user's file and options, settled just as the other commands settle them.
What the certificate says of its own origin counts for nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError, Rejected
from certify.exact.grammar import Operation, Tree
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.identity import confirm_dictionary
from certify.logic.statement import Statement
from certify.notation.words import printable
from certify.questions.groups import groups_of
from certify.questions.inclusion import (
    Certified,
    confirm_among_signals,
    confirm_signal,
    including,
    is_signal_read,
    same_entries,
)
from certify.questions.noise import PARTS, as_read
from certify.questions.noise_against import about_spans, confirm_any_rank, confirm_parts, may_be_sparse, unnamed_parts
from certify.questions.options import Options
from certify.questions.problem import DIVIDED, Problem, read_partition, read_problem
from certify.questions.rounding.settle import settle
from certify.questions.rounding.signal import coordinates_tolerance, meant_signal
from certify.questions.signals import check_names, on_atoms_of, read_signal, texts_of, with_signal
from certify.read import indices
from certify.read.precision import Precision
from certify.results.lengths import KEPT

OF_THE_DICTIONARY = {"atoms", "dimension", "coherence"}  # numbers that no part of a question bears on
OF_THE_INLIERS = {"omp", "bp", "lasso", "lambda_safe"}  # the names of `pursue` that they bear on


def _confirm_dimension(answered: Dictionary, given: Dictionary) -> None:
    """The dimension of a Gram matrix is its rank, so equal inner products do not make the dimensions equal."""
    if given.dimension != answered.dimension:
        raise Rejected(
            f"dictionary: its dimension, which --require names, is {answered.dimension}, "
            f"but that of the one given is {given.dimension}"
        )


def _confirm_method(certified: Certified, options: Options) -> None:
    """What the options say of the dictionary holds even without a file."""
    distance, nearby, wanted = certified.distance, certified.nearby, options.stated_tolerance
    if certified.centre.dictionary.normalize and not options.normalize:
        raise Rejected("dictionary.normalize: the certificate was made without --no-normalize; give the same here")
    if distance and options.as_written and not (options.ranks and distance.method == "rank"):
        raise Rejected(
            f"rounding: the certificate was made with --{distance.method}, so it is not about the numbers as written"
        )
    if wanted and (min(nearby.members.tolerances) if nearby else 0) < as_fraction(wanted):
        own = "is narrower than" if nearby else "is missing, so nothing is proved within"
        raise Rejected(f"tolerance: the certificate's {own} the {wanted} that you gave")


def _confirm_stated_ranks(proof: Proof, ranks: list[int]) -> None:
    """With no file to settle, --rank is compared with the certificate's own atoms. One value spares small classes."""
    groups = groups_of(proof.question)
    if len(ranks) == 1 < len(groups):
        ranks = [min(ranks[0], len(atoms)) for atoms in groups.values()]
    if len(ranks) != len(groups):
        raise Rejected("question: the certificate does not have inliers, or a class, for each value of --rank")
    for (name, atoms), wanted in zip(groups.items(), ranks, strict=True):
        if (stated := proof.dictionary.rank(np.array(atoms, np.intp))) != wanted:
            raise Rejected(f"dictionary: {name} have rank {stated} in the certificate, but you gave --rank {wanted}")


def _without_argument(tree: Tree, name: str) -> bool:
    """Whether a name occurs with no brackets after it, as `ric` does and `ric(2)` does not."""
    if isinstance(tree, Operation):
        return any(_without_argument(operand, name) for operand in tree.operands)
    return isinstance(tree, str) and tree == name


def _parts_used(statement: Statement, certified: Certified, options: Options) -> list[str]:
    """The parts of the certificate's question on which the meaning of a statement depends.

    The inliers decide which atoms --rank moves, and which keep their rank within a tolerance.
    """
    proof = certified.centre
    if statement.names <= OF_THE_DICTIONARY and not options.ranks:
        return []
    if proof.command == "sparsity":
        at_the_level = any(_without_argument(statement.tree, name) for name in proof.value_names if name != "coherence")
        return ["level"] if statement.verdicts or at_the_level else []
    if proof.command == "pursue" and not (statement.names & OF_THE_INLIERS or options.ranks or certified.nearby):
        return ["signal"]
    if proof.command == "geometry" and len(proof.question["inliers"]) == proof.dictionary.count:
        return []
    return [part for part in proof.question if part not in PARTS]


@dataclass(frozen=True)
class Own:
    """The parts of the user's own problem, each None if it is not given."""

    problem: Problem | None
    inliers: Any
    labels: Any
    signal: list[JSON] | None
    level: int | None
    precision: Precision | None = None  # of the signal
    noise: JSON | None = None  # those of the noise, λ and the steps that are given

    @staticmethod
    def read(options: Options, against: Any = None, signal: Any = None, level: Any = None, **naming: Any) -> Own:
        """`naming` holds those keywords of `read_partition` that name the inliers."""
        given = None if signal is None else read_signal(signal)
        forms, precision = (given.forms, given.precision) if given else (None, None)
        named = {name for name, value in naming.items() if value is not None}
        if against is None:
            if named - {"inliers"}:
                raise InputError(
                    "--outliers, --labels and --class describe the file given with --against. Give that too."
                )
            inliers = naming.get("inliers")
            if isinstance(inliers, Iterator):  # it cannot go to another process, and may be endless
                inliers = list(islice(inliers, 2**20))
            return Own(None, inliers, None, forms, level, precision)
        extra = texts_of([form for form in forms or () if "coordinates" in form])
        inliers = labels = None
        if named <= {"labels", "label_column"}:
            problem = read_problem(against, options, extra=extra, **{name: naming[name] for name in named})
            if named and options.layout.classes is None:  # otherwise they count only if the question has labels
                labels = problem.source.labels
        else:
            problem, inliers = read_partition(against, options, extra=extra, **naming)
        if given:
            check_names(given, problem.source)
        return Own(problem, inliers, labels, forms, level, precision)

    def has_entries(self, data: Dictionary) -> bool:
        """Whether the user's dictionary, if there is one, has these very entries, and not only these directions."""
        mine = self.problem
        return mine is None or (
            DIVIDED not in mine.source.notes and not mine.uneven and same_entries(data, mine.dictionary)
        )

    def _confirm_question(self, proof: Proof) -> list[str]:
        """The inliers, labels and level."""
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
        return [*confirmed, *confirm_parts(proof, self.noise or {})]

    def _confirm_statement(self, certified: Certified, options: Options) -> None:
        """A statement may rest on no part of the question that the certificate alone has chosen."""
        proof, statement = certified.centre, options.statement
        if statement is None:
            return
        own = any(part is not None for part in vars(self).values())
        used = _parts_used(statement, certified, options) if own else []
        unnamed = [part for part in used if getattr(self, part) is None and part in proof.question]
        if unnamed := [*unnamed, *unnamed_parts(proof, statement, self.noise or {}, own)]:
            raise Rejected(
                f"question.{unnamed[0]}: this certificate of {proof.command} has chosen its own {unnamed[0]}, and the "
                f"required statement depends on that. If it is what you mean, name it with --{unnamed[0]}"
            )

    def _confirm_data(self, problem: Problem, certified: Certified, options: Options) -> Certified:
        """Settle the user's problem as the certificate's command would, and compare the two."""
        centre, distance, statement = certified.centre, certified.distance, options.statement
        if problem.source.is_complex != centre.dictionary.is_complex:
            kinds = ("real", "complex") if problem.source.is_complex else ("complex", "real")
            raise Rejected("dictionary: the certificate is about {} atoms, but those given are {}".format(*kinds))
        if problem.dictionary.count != centre.dictionary.count:
            confirm_dictionary(centre.dictionary, problem.dictionary)  # for its message
        spans = about_spans(centre, statement)
        rank_matters = spans and any(step["rule"] != "coherence" for step in centre.evidence)
        options = options if spans else as_read(options, problem.source, self.precision)
        try:
            mine = settle(problem, groups_of(centre.question), options, rank_matters)
            forms, meant = None, None
            if self.signal:
                mine, forms = with_signal(mine, self.signal, centre.question.get("lambda"), statement)
                inliers, sparse = centre.question.get("inliers"), may_be_sparse(centre, statement, self.noise or {})
                meant = meant_signal(forms, self.precision, mine, inliers, options, sparse)
            certified = including(certified, mine, forms, meant)._replace(lengths=mine.lengths)
        except (InputError, Rejected) as error:
            if distance and not (options.ranks or options.recognize):
                raise Rejected(
                    f"rounding: the certificate was made with --{distance.method}, so it is about another "
                    "dictionary than yours. If that is what you mean, give the same option here"
                ) from None
            if distance and isinstance(error, InputError):
                raise Rejected(f"rounding: your options make nothing of your numbers ({error})") from None
            raise
        if statement and "dimension" in statement.names:
            _confirm_dimension(centre.dictionary, mine.dictionary)
        return certified

    def _confirm_one_signal(self, certified: Certified, options: Options) -> None:
        """The user's signal equals that of the certificate's centre. It must also stand for no other signals."""
        centre, nearby = certified.centre, certified.nearby
        options = options if about_spans(centre, options.statement) else as_read(options, None, self.precision)
        summed = any("atoms" in form for form in self.signal or ())
        if not summed and as_fraction(coordinates_tolerance(self.precision, options)):
            raise Rejected(
                "tolerance.signal: the certificate is about one signal, but yours stands for all that are near it. "
                "Give the dictionary with --against to have those checked, or --as-written to mean that one alone"
            )
        if nearby and summed != ("atoms" in (stated := centre.question["signal"])):
            named = [j for form in (stated, *(self.signal or ())) for j in form.get("atoms", ())]
            if not nearby.members.fixed(np.array(named, np.intp)):
                raise Rejected(
                    "question.signal: within a tolerance a sum of atoms moves with them, and coordinates do not. "
                    "The certificate has the one, and you gave the other"
                )

    def confirm(self, certified: Certified, options: Options) -> tuple[Certified, list[str]]:
        """What a certificate proves of this problem, and what was confirmed; or raise Rejected."""
        centre = certified.centre
        if self.labels is None and "labels" in centre.question and self.problem and self.problem.source.labels:
            return replace(self, labels=self.problem.source.labels).confirm(certified, options)
        _confirm_method(certified, options)
        if options.ranks and not self.problem:
            _confirm_stated_ranks(centre, options.ranks)
        confirmed = self._confirm_question(centre)
        self._confirm_statement(certified, options)
        if self.signal and not isinstance(centre, Pursuit):
            raise Rejected(f"question: the certificate is of {centre.command}, so it is about no signal")
        if self.problem:
            certified = self._confirm_data(self.problem, certified, options)
            self._confirm_statement(certified, options)  # it may only now have a tolerance
            confirmed.insert(0, _relation(certified, printable(self.problem.source.name)))
        elif self.signal and certified.nearby and is_signal_read(certified, self.signal):
            sparse = may_be_sparse(centre, options.statement, self.noise or {})
            confirm_among_signals(certified.nearby, self.signal, self.precision, options, sparse)
        elif self.signal and isinstance(centre, Pursuit):
            confirm_signal(centre, [on_atoms_of(centre.dictionary, form, KEPT) for form in self.signal], None)
            self._confirm_one_signal(certified, options)
        of_noise = as_read(options, self.problem.source if self.problem else None, self.precision)
        if certified.nearby and not (of_noise.as_written or options.ranks or options.recognize):
            confirm_any_rank(certified.nearby, options.statement, self.noise or {})
        if self.signal:
            summed = not self.problem and any("atoms" in form for form in self.signal)
            confirmed.append(f"The signal is the one given{', as a sum of the atoms above' if summed else ''}.")
        return certified, confirmed


def _relation(certified: Certified, name: str) -> str:
    if certified.restated:
        return f"The certificate does not cover {name} as it stands, so this is what its evidence proves of that."
    if certified.nearby:
        return f"The data is that of {name}, and the tolerance covers all that it stands for."
    way = f"the one that --{certified.distance.method} makes of" if certified.distance else "that of"
    return f"The dictionary is {way} {name}."
