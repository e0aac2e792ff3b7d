"""Check a certificate, and that it is about the user's own problem."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from flint import arb

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError, OutOfTime, Rejected, Undecided
from certify.exact.tiers import ARBS, EXACT
from certify.kernel import certificate
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.kernel.identity import confirm_dictionary, in_one_field
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.pursuit import Pursuit
from certify.questions.options import Options
from certify.questions.problem import Problem, read_partition, read_problem
from certify.questions.result import Result
from certify.questions.run import GRACE, Run
from certify.questions.showing import showable
from certify.questions.signals import fitting_form, read_signal, texts_of
from certify.read import indices
from certify.report import atom_table, printable
from certify.search import workers

MOST_BYTES = 2**30
ROUNDINGS = 1000.0  # a move of up to so many times the data's precision only undoes rounding
FARTHEST = 0.25  # a longer move leaves nothing of the data
RESULTS = {
    "check": "certify.questions.partition:PartitionResult",
    "geometry": "certify.questions.partition:PartitionResult",
    "sparsity": "certify.questions.sparsity:SparsityResult",
    "cluster": "certify.questions.cluster:ClusterResult",
    "pursue": "certify.questions.pursue:PursuitResult",
}


@dataclass(repr=False)
class Verification:
    """`valid` is True, False, or None if time ran out. A valid one has the attributes of its `result` too."""

    name: str
    valid: bool | None
    reason: str = ""
    result: Result | None = None

    def __bool__(self) -> bool:
        if self.valid is None:
            raise Undecided(self.reason)
        return self.valid

    def __getattr__(self, name: str) -> Any:
        if self.__dict__.get("result") is None:
            raise AttributeError(f"a certificate that is not valid has no {name!r}")
        return getattr(self.result, name)

    def to_json(self) -> JSON:
        return {"valid": self.valid} | (self.result.to_json() if self.result else {"reason": self.reason})

    def _repr_markdown_(self) -> str | None:
        from certify.report.typeset import introduced

        if self.result is None:
            return None
        return introduced(f"{self.name}: VALID.", self.result.report, self.result._repr_markdown_())

    def __repr__(self) -> str:
        if self.result is None:
            return f"{printable(self.name)}: {'NOT CHECKED' if self.valid is None else 'REJECTED'}. {self.reason}"
        table = atom_table(self.result.proof.dictionary)
        return (
            f"{printable(self.name)}: VALID. It is about this dictionary:\n\n{table}\n\nIt proves:\n\n{self.result!r}"
        )


def _load(given: Any) -> Any:
    if isinstance(given, Result):
        return given.certificate()
    if not isinstance(given, str | os.PathLike):
        return given
    try:
        if given != "-" and os.path.getsize(given) > MOST_BYTES:
            raise InputError(f"it is larger than the limit of {MOST_BYTES:,} bytes")
        return certificate.parse(sys.stdin.buffer.read(MOST_BYTES) if given == "-" else Path(given).read_bytes())
    except (OSError, InputError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot read {str(given)!a}: {cause}. Give a certificate written with -o.") from None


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


def _read_problem(
    against: Any, method: str | None, options: Options, naming: dict[str, Any]
) -> tuple[Problem | None, Any, Any]:
    """The user's own dictionary, inliers and labels, each None if it is not given."""
    if against is None:
        if any(value is not None for name, value in naming.items() if name != "inliers"):
            raise InputError("--outliers, --labels and --class describe the file given with --against. Give that too.")
        return None, naming["inliers"], None
    options = replace(options, rank=None, as_written=False, recognize=method == "recognize")
    if naming["class_"] is None and naming["inliers"] is None and naming["outliers"] is None:
        problem = read_problem(against, options, naming["labels"], naming["label_column"])
        return problem, None, problem.source.labels
    return *read_partition(against, options, **naming), None


def _confirm_problem(
    proof: Proof, distance: Distance | None, options: Options, problem: Problem | None, inliers: Any, labels: Any
) -> list[str]:
    """Compare the certificate's problem with the user's own. Return what was confirmed."""
    confirmed = []
    if problem:
        confirmed.append(_confirm_atoms(proof.dictionary, distance, problem.dictionary, printable(problem.source.name)))
        if distance:
            _confirm_move(distance, problem, options)
    if inliers is not None:
        if sorted(indices(inliers, proof.dictionary.count, "--inliers")) != sorted(proof.question.get("inliers", [])):
            raise Rejected("question.inliers: the certificate is about other inliers than those given")
        confirmed.append("The inliers are those given.")
    if labels is not None:
        if list(labels) != proof.question.get("labels"):
            raise Rejected("question.labels: the certificate is about other labels than those given")
        confirmed.append("The labels are those given.")
    return confirmed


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


@showable
def verify(
    certificate_: Any,
    /,
    against: Any = None,
    inliers: Any = None,
    *,
    outliers: Any = None,
    labels: Any = None,
    label_column: str | int | None = None,
    class_: Any = None,
    signal: Any = None,
    **options: Any,
) -> Verification:
    """Replay a certificate (a path, its JSON as a dict, or a result) with the kernel alone.

    `against`, `inliers` and `signal` confirm that it is about your own problem, read as by `check` and `pursue`;
    `require` that it proves the claim made for it.

    >>> from certify import check
    >>> checked = verify(check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], [0, 1]), require="drc and not prc")
    >>> checked.valid, checked.required
    (True, 'holds')
    """
    given = Options.of(options)
    statement, run = given.statement, Run(given.time_limit)
    name = str(certificate_) if isinstance(certificate_, str | os.PathLike) else "certificate"
    naming = {
        "inliers": inliers,
        "outliers": outliers,
        "labels": labels,
        "label_column": label_column,
        "class_": class_,
    }
    try:
        document = _load(certificate_)
        with workers.spread(given.jobs, given.scheduler):
            proof = run.do(lambda: certificate.replay(document))
        rounding = Node(document.get("rounding"), "rounding")
        distance = run.do(lambda: Distance.from_json(rounding), GRACE) if "rounding" in document else None
        method = distance.method if distance else None
        if method and given.as_written and not given.ranks:
            rounding.reject(f"the certificate was made with --{method}, so it is not about the numbers as written")
        own = run.read(lambda: _read_problem(against, method, given, naming))
        notes = run.do(lambda: _confirm_problem(proof, distance, given, *own), GRACE)
        if signal is not None:
            forms = run.read(lambda: read_signal(signal))[0]
            same = own[0].dictionary if own[0] and not distance else None
            notes.append(run.do(lambda: _confirm_signal(proof, forms, same), GRACE))
    except Rejected as error:
        return Verification(name, False, printable(str(error)))
    except OutOfTime:
        return Verification(name, None, "Time ran out, so nothing is concluded. --time-limit allows more.")
    except Undecided as error:
        return Verification(name, None, f"It could not be compared with your problem: {error}.")
    except (KeyboardInterrupt, MemoryError):
        return Verification(name, None, "It was interrupted or ran out of memory, so nothing is concluded.")
    claims = document["claims"]
    withheld = claims.get("within_rounding", ())
    result = resolve_name(RESULTS[proof.command])(proof, (), run, notes=notes, withheld=withheld, statement=statement)
    result.claims, result.distance = claims, distance
    return Verification(name, True, result=result)
