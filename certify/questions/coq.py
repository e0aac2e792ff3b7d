"""`check --coq`: which of a result's findings go into a Coq proof, and what the report says of it."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from certify.coq import Export, WrittenMatrix, export
from certify.exact.errors import InputError, OutOfTime
from certify.kernel.node import JSON
from certify.notation.words import printable
from certify.questions.options import FilePath
from certify.questions.origin import origin
from certify.questions.problem import DIVIDED, Problem
from certify.questions.result import Result
from certify.read import Source
from certify.runtime import interruption


def written_matrix(problem: Problem) -> WrittenMatrix:
    """Refuse, before the search, a problem whose verdicts Coq could not state of the user's own numbers."""
    if problem.distance:
        raise InputError(
            "--coq states the matrix exactly as written, but these results would be about a moved or recognised one. "
            'Drop --rank and --recognize, or save the "dictionary" that --json gives under "rounding" and export that.'
        )
    return WrittenMatrix(problem.dictionary, problem.written)


def write_proof(
    result: Result,
    folder: FilePath,
    matrix: WrittenMatrix,
    inliers: Sequence[int],
    values: Collection[str],
    seconds: float,
    source: Source,
) -> JSON:
    """Export what the report decides, in so many seconds. Add notes to the result, and return the JSON's `coq`."""
    verdicts = {name: str(verdict) for name, verdict in result.verdicts.items()}
    undecided = {name: "the report leaves it undecided" for name in verdicts if verdicts[name] == "undecided"}
    holds = {name: verdict == "holds" for name, verdict in verdicts.items() if name not in undecided}
    count = result.proof.facts().get("dual_points")

    def work() -> Export:
        interruption.stop_if_deferred()
        undivided = replace(source, notes=tuple(note for note in source.notes if note != DIVIDED))
        words = f"The numbers are {origin(undivided).words}."
        return export(folder, matrix, inliers, holds, "inradius" in values, count, undecided, words)

    try:
        done = result.run.do(work, at_least=seconds)
    except OutOfTime:
        done = Export({}, dict.fromkeys(holds, "the time limit passed") | undecided)
    except KeyboardInterrupt:
        result.run.interrupted(result)
        done = Export({}, dict.fromkeys(holds, "the work was interrupted") | undecided)
    place = printable(os.fspath(folder))
    result.notes.append(
        f"Wrote a Coq proof in {place}; run make there to check it. "
        f"Its Statement.v covers {', '.join(done.stated)}, for the matrix exactly as written."
        if done.stated
        else f"No Coq proof was written in {place}: it can state the five verdicts and the inradius, and had none."
    )
    result.notes += [f"The Coq proof leaves out {name}, because {reason}." for name, reason in done.left_out.items()]
    return {"folder": os.fspath(folder), "stated": done.stated, "left_out": done.left_out}
