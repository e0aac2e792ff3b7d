"""From a proof about the centre to one about every dictionary within the problem's tolerance."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING

from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.questions.problem import Problem
from certify.questions.run import GRACE, Run

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant

WIDENING = 10.0  # seconds for setting up the tolerance, without which nothing can be reported


def widened(centre: Proof, problem: Problem, signal: JSON | None = None) -> Tolerant:
    """The proof about the members, with no evidence of its own yet. `signal` is the signal's part of the tolerance."""
    from certify.kernel.tolerance.section import widen

    tolerances = problem.tolerances or ("0",)
    section: JSON = {"entries": tolerances[0] if len(set(tolerances)) == 1 else list(tolerances), "evidence": []}
    data = problem.distance.read if problem.distance else centre.dictionary
    return widen(centre, data, Node(section | ({"signal": signal} if signal else {}), "tolerance"))


def work_out(nearby: Tolerant, earlier: Sequence[JSON] = ()) -> None:
    """Offer the evidence and derive every result now, so that later questions about them take no time."""
    from certify.search.tolerance import complete

    complete(nearby, earlier)
    nearby.facts()
    for name in nearby.value_names:
        nearby.value(name)


def left_open(nearby: Tolerant | None, names: Collection[str]) -> list[str]:
    """Those of these verdicts that are decided for the centre, but not for all the members."""
    if nearby is None:
        return []
    undecided = [
        name for name in nearby.verdict_names if name in names and nearby.standing(name).verdict == "undecided"
    ]
    return [name for name in undecided if nearby.centre.standing(name).verdict != "undecided"]


def carried_over(
    centre: Proof,
    problem: Problem,
    run: Run,
    verdicts: Collection[str] = (),
    sharpen: Callable[[], None] | None = None,
    signal: JSON | None = None,
) -> Tolerant | None:
    """The proof about the members, once the search on the centre has ended; None if the problem has no tolerance.

    Bounds that just decide a verdict for the centre may be too loose for the members. `sharpen` then searches on.
    """
    if not (problem.tolerances or signal):
        return None

    def attempt() -> Tolerant:
        nearby = run.do(partial(widened, centre, problem, signal), at_least=WIDENING)
        run.search(partial(work_out, nearby), at_least=3 * GRACE)
        return nearby

    nearby = attempt()
    if sharpen and not run.notes and run.do(partial(left_open, nearby, verdicts), GRACE):
        run.search(sharpen)
        nearby = attempt()
    return nearby
