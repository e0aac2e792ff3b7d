"""Whether a certificate's noise, λ and steps are the user's own, wherever a required statement depends on them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from certify.exact.entries import read_numbers
from certify.exact.errors import Rejected
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.logic.statement import Statement
from certify.questions.noise import OF_LASSO_SSC, OF_OMP, OF_THE_LASSO, rests_on_spans

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant

_DEPENDENT = {"noise": {"lambda_safe"}, "lambda": OF_THE_LASSO | OF_LASSO_SSC, "steps": set()}


def confirm_parts(proof: Proof, given: JSON) -> list[str]:
    """Raise Rejected unless each part that is given equals the certificate's, as a number."""
    for part, mine in given.items():
        stated = proof.question.get(part)
        numbers = None if stated is None else read_numbers([str(stated), str(mine)], lambda _: f"--{part}")[1]  # noqa: B023
        if numbers is None or numbers[0] != numbers[1]:
            raise Rejected(f"question.{part}: the certificate is not about the {part} given")
    return [f"The {'number of steps' if part == 'steps' else part} is the one given." for part in given]


def unnamed_parts(proof: Proof, statement: Statement, given: JSON, own_problem: bool) -> list[str]:
    """The parts that a statement depends on, and that the certificate alone has chosen.

    `omp` means the full pursuit to anyone who names no way to stop it, even if they name no problem of their `own`.
    """
    stopped = proof.command == "pursue" and not OF_OMP.isdisjoint(statement.names)
    chosen = [part for part in _DEPENDENT if proof.question.get(part) is not None and part not in given]
    return [part for part in chosen if stopped or (own_problem and not statement.names.isdisjoint(_DEPENDENT[part]))]


def about_spans(proof: Proof, statement: Statement | None) -> bool:
    """Whether the evidence or the statement rests on exact spans, so that rounded data must get its tolerance."""
    names, rules = set(statement.names if statement else ()), {step["rule"] for step in proof.evidence}
    if rules & {"omp", "omp-branch", "omp-bound"}:
        names.add("omp")
    return bool(rules & {"span", "bp", "class", "pursuit"}) or rests_on_spans(proof.command, proof.question, names)


def _of_noise_alone(proof: Proof, statement: Statement | None, given: JSON) -> bool:
    return statement is not None and not rests_on_spans(proof.command, given, statement.names)


def may_be_sparse(proof: Proof, statement: Statement | None, given: JSON) -> bool:
    """Whether a rounded signal that is nearly a sum of a few atoms may be taken for one.

    That is a hypothesis, which the certificate must not add: a statement about noise alone is about the noise too.
    """
    return about_spans(proof, statement) and not _of_noise_alone(proof, statement, given)


def confirm_any_rank(nearby: Tolerant, statement: Statement | None, given: JSON) -> None:
    """Within a stated tolerance, a statement about noise alone is about inliers of any rank.

    A pursuit rests on their rank only through the tolerance's own evidence, and only if that rank can rise.
    """
    if nearby.command == "pursue" and nearby.evidence and _of_noise_alone(nearby, statement, given):
        inliers = np.array(nearby.question["inliers"], np.intp)
        if (rank := nearby.dictionary.rank(inliers)) < min(len(inliers), nearby.members.dimension):
            raise Rejected(
                f"tolerance: the certificate's is only for inliers of rank {rank}, but a statement about noise alone "
                "is about any rank. To assume that rank, add 'and in_span' to the statement"
            )
