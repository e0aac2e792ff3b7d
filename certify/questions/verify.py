"""Check a certificate, within limits of time and memory that it cannot pass."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from numbers import Real
from pickle import PicklingError
from typing import TYPE_CHECKING, Any, TypeVar

from certify.exact.errors import InputError, OutOfTime, Rejected, Undecided
from certify.kernel import certificate
from certify.kernel.node import JSON, Node
from certify.kernel.tolerance.proof import Tolerant
from certify.logic.conjecture import confirm_conjecture
from certify.notation.words import printable
from certify.questions.against import Own
from certify.questions.commands import COMMANDS
from certify.questions.inclusion import Certified
from certify.questions.keywords import public
from certify.questions.noise import lambda_text, noise_text, step_count
from certify.questions.options import INLIERS, FilePath, Indices, Matrix, Options, Partitioned, Workers, seconds
from certify.questions.result import Result
from certify.questions.rounding.nearby import left_open
from certify.questions.run import GRACE, Run
from certify.questions.showing import Showing
from certify.read import Layout
from certify.read.layout import option
from certify.read.symbols import HasSymbol
from certify.report import atom_table
from certify.runtime import interruption, progress, workers
from certify.runtime.confined import Stage, confined, unconfined

if TYPE_CHECKING:
    from certify.questions.family.against import OwnFamily

T = TypeVar("T")
MOST_BYTES = 2**30
CHECKING, REPORTING = 2 * GRACE, 6 * GRACE  # seconds past the time limit at which each is ended by force
DRAWING = 30  # seconds beyond the time limit, as Matplotlib may first have to list the fonts
_NAMING = ("against", "signal", "level", "inliers", "outliers", "labels", "label_column", "class_")
_CAUSES: dict[type[BaseException], str] = {
    OutOfTime: "Time ran out, so nothing is concluded. --time-limit allows more.",
    MemoryError: "It needs too much memory, so nothing is concluded. --memory-limit allows more.",
    KeyboardInterrupt: "It was interrupted, so nothing is concluded.",
}


@dataclass(repr=False)
class Verification:
    """`valid` is True, False, or None if a limit was met. A valid one has the attributes of its `result` too."""

    name: str
    valid: bool | None
    reason: str = ""
    result: Result | None = None
    cause: type[BaseException] = Undecided  # of a `valid` that is None
    showing: Showing = field(default_factory=Showing, compare=False)

    def __bool__(self) -> bool:
        if self.valid is None:
            raise Undecided(self.reason)
        return self.valid

    def __getattr__(self, name: str) -> Any:
        if self.__dict__.get("result") is None:
            raise AttributeError(f"a certificate that is not valid has no {name!r}")
        return getattr(self.result, name)

    def __dir__(self) -> list[str]:
        return list({"valid", "reason", "result", "to_json", *(dir(self.result) if self.result else ())})

    def to_json(self) -> JSON:
        return {"valid": self.valid} | (self.result.to_json() if self.result else {"reason": self.reason})

    def _repr_markdown_(self) -> str | None:
        from certify.report.pages import introduced

        if self.result is None:
            return None
        return introduced(f"{self.name}: VALID.", self.result.report, self.result._repr_markdown_())

    def __repr__(self) -> str:
        if self.result is None:
            word = "NOT CHECKED" if self.valid is None else "REJECTED"
            return f"{printable(self.name)}: {word}. {self.showing.spelled(self.reason)}"
        table = atom_table(self.result.proof.dictionary)
        return (
            f"{printable(self.name)}: VALID. It is about this dictionary:\n\n{table}\n\nIt proves:\n\n{self.result!r}"
        )


def _unreadable(name: str, cause: object) -> InputError:
    return InputError(f"Cannot read {name!a}: {cause}. Give a certificate written with -o.")


def _load(path: str | os.PathLike[str]) -> bytes:
    if path == "-" and sys.stdin is None:
        raise _unreadable("-", "standard input is closed")
    try:
        if (size := 0 if path == "-" else os.path.getsize(path)) > MOST_BYTES:
            raise _unreadable(str(path), f"it is larger than the limit of {MOST_BYTES:,} bytes")
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            return file.read(size or MOST_BYTES)  # a pipe has no size
    except OSError as error:
        raise _unreadable(str(path), error.strerror) from None


def _check(name: str, own: Own | OwnFamily, options: VerifyOptions, document: Any) -> Verification:
    """Replay a certificate, or the bytes of its file, and compare it with the user's problem."""
    run = Run(options.time_limit)
    file = document if isinstance(document, bytes) else None
    try:
        document = document if file is None else certificate.parse(file)
    except InputError as error:
        raise _unreadable(name, error) from None
    with workers.spread(options.jobs, options.scheduler):
        proof, distance = run.do(lambda: certificate.replay(document))
    if proof.command == "family" or not isinstance(own, Own):
        from certify.questions.family.against import checked

        if isinstance(own, Own) and own.noise:
            raise Rejected("question: the certificate is of family, so it is about no noise, lambda or steps")
        answer = checked(name, own, options, proof, document, run)
        if answer.result and file is not None:
            answer.result.sha256 = hashlib.sha256(file).hexdigest()
        return answer
    if "conjecture" in document:
        run.do(lambda: confirm_conjecture(proof, Node(document["conjecture"], "certificate.conjecture")), GRACE)
    nearby = proof if isinstance(proof, Tolerant) else None
    certified = Certified(nearby.centre if nearby else proof, distance, nearby)
    try:
        with workers.spread(options.jobs, options.scheduler):
            certified, notes = run.do(lambda: own.confirm(certified, options), GRACE)
    except Undecided as error:
        return Verification(name, None, f"It could not be compared with your problem: {error}.")
    claims, kind = document["claims"], COMMANDS[proof.command]().result or Result
    result = kind(certified.centre, _claimed(claims), run, notes=notes, statement=options.statement)
    result.distance, result.nearby, result.lengths = certified.distance, certified.nearby, certified.lengths
    if "radius" in document and own.has_entries(distance.read if distance else proof.dictionary):
        result.radii = document["radius"]
    elif "radius" in document:
        result.notes.append("Its radii are left out, since they are measured from other entries than yours.")
    if not certified.restated:
        result.conjecture = document.get("conjecture")
        result.claims, result.withheld = claims, claims.get("within_rounding", ())
        vars(result)["_certificate"] = document  # it stays as it was written, in its own version
        if file is not None:
            result.sha256 = hashlib.sha256(file).hexdigest()
        return Verification(name, True, result=result)
    result.withheld = left_open(certified.nearby, result.names)
    if lost := [each for each, claim in _decisions(claims).items() if _decisions(result.claims).get(each) != claim]:
        reason = (
            f"It is valid for its own dictionary, but does not prove {', '.join(lost)} for everything that your data "
            "stands for. --as-written takes your numbers literally."
        )
        return Verification(name, None, reason)
    return Verification(name, True, result=result)


def _claimed(claims: JSON) -> set[str]:
    """The names of the results that some claims state."""
    levels = (f"level({name})" for name in claims.get("levels", ()))
    sized = (f"{name}({size})" for name, row in claims.get("constants", {}).items() for size in row)
    return {*claims.get("verdicts", ()), *claims.get("values", ()), *levels, *sized, *{"spark"} & claims.keys()}


def _decisions(claims: JSON) -> JSON:
    """The verdicts, the levels, the spark and what the pursuits of one signal do, where they are decided."""
    decided = {name: verdict for name, verdict in claims.get("verdicts", {}).items() if verdict != "undecided"}
    decided |= {f"level({name})": level for name, level in claims.get("levels", {}).items() if level is not None}
    return decided | {name: str(claims[name]) for name in ("spark", "in_span", "selected", "support") if name in claims}


def _decided(checked: Verification) -> Verification:
    """Decide `require` within the limits too."""
    if checked.result:
        _ = checked.result.required
    return checked


def _check_sendable(check: object) -> None:
    """An argument that cannot go to a child is no fault of the certificate."""
    from certify.runtime.packing import pack

    try:
        pack(check)
    except PicklingError as error:
        raise InputError(f"Give verify plain values, such as a scheduler's address ({error}).") from None


@dataclass(frozen=True, eq=False, repr=False)
class VerifyOptions(Partitioned, Workers, Options):
    """Check certificates, and print what each proves."""

    takes_zeros = takes_complex = True
    certificate: FilePath | JSON | Result = field(
        metadata={"help": "A path, the JSON as a dict, or a result.", "argument": "CERTIFICATES..."}
    )
    against: Matrix | None = option("Confirm that the certificate is about this dictionary.", metavar="FILE")
    inliers: Indices | None = option(INLIERS, metavar="LIST")
    _: KW_ONLY
    signal: Matrix | None = option("Confirm that a certificate of pursue is about this signal.", metavar="VECTOR")
    level: int | None = option("Confirm that a certificate of sparsity or family is about this level.", metavar="M")
    parameter: Any = option("Confirm that a certificate of family has this parameter.", metavar="NAME")
    from_: Any = option("Confirm that its range begins here.", metavar="A")
    to: Any = option("Confirm that its range ends here.", metavar="B")
    noise: str | float | None = option("Confirm that a certificate of check is about this noise.", metavar="E")
    lambda_: str | float | None = option("Confirm that the certificate is about this lambda.", metavar="L")
    steps: int | None = option("Confirm that a certificate of pursue stops OMP after this many steps.", metavar="K")
    memory_limit: float | None = option(
        "Gigabytes; by default 1, and more for a large certificate; 0 for none.", metavar="GB"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.names_a_family:
            _ = self.statement  # a bad one is refused before any work
        _ = self.noise_parts  # which check themselves
        if self.memory_limit is not None and not (isinstance(self.memory_limit, Real) and self.memory_limit >= 0):
            raise InputError(f"--memory-limit takes gigabytes, or 0 for no limit, not {self.memory_limit!a}.")

    @property
    def names_a_family(self) -> bool:
        return any(part is not None for part in (self.parameter, self.from_, self.to))

    @property
    def noise_parts(self) -> JSON:
        parts = {"noise": noise_text(self.noise), "lambda": lambda_text(self.lambda_), "steps": step_count(self.steps)}
        return {part: given for part, given in parts.items() if given is not None}

    def within_limits(self, given: Any, stages: list[Stage]) -> Any:
        """A result needs no child, as this process has done all its work once already."""
        here = isinstance(self.certificate, Result) or self.time_limit == self.memory_limit == 0
        return (unconfined if here else confined)(given, stages, gigabytes=self.memory_limit)

    def draw(self, answer: Verification) -> None:
        """Save the picture that is asked for, within limits of its own."""
        if answer.valid and self.plot is not None:
            # A child stays in its first folder.
            save = replace(self.showing, plot=os.path.abspath(os.path.expanduser(self.plot))).draw
            self.within_limits(answer, [(save, seconds(self.time_limit) + DRAWING)])


def _own(options: VerifyOptions, naming: JSON) -> Own | OwnFamily:
    """The user's problem is a family if the options say so, or if its entries have a symbol."""
    if not options.names_a_family:
        try:
            return replace(Own.read(options, **naming), noise=options.noise_parts or None)
        except HasSymbol:
            if options.against is None or (isinstance(options.against, str) and options.against == "-"):
                raise
    if options.noise_parts:
        raise InputError("A family has no noise, lambda or steps. Drop --noise, --lambda and --steps.")
    from certify.questions.family.against import OwnFamily

    return OwnFamily.read(options)


def verified(options: VerifyOptions, report: Callable[[Verification], T]) -> T:
    """Check a certificate and make a report of the answer, both in a child process."""
    given, limit = options.certificate, seconds(options.time_limit)
    name = str(given) if isinstance(given, str | os.PathLike) else "certificate"
    naming = {key: getattr(options, key) for key in _NAMING}
    # What is read here stays here: it may be large, or impossible to send.
    unsent: JSON = dict.fromkeys(("certificate", "noise", "lambda_", "steps", *_NAMING)) | vars(Layout())
    try:
        interruption.stop_if_deferred()  # while an earlier certificate was checked
        document: Any = given.certificate() if isinstance(given, Result) else given
        document = _load(document) if isinstance(document, str | os.PathLike) else document
        own = Run(options.time_limit).read(lambda: _own(options, naming))
        check = partial(_check, name, own, replace(options, **unsent, rank=options.ranks or None))
        progress.report("checking")
        answer: T = options.within_limits(document, [(check, limit + CHECKING), (report, limit + REPORTING)])
        return answer
    except Rejected as error:
        return report(Verification(name, False, printable(str(error))))
    except PicklingError:
        _check_sendable(check)
        return report(Verification(name, False, "certificate: it is nested too deeply, or is not JSON"))
    except Undecided as error:
        return report(Verification(name, None, f"Nothing is concluded: {error}."))
    except (OutOfTime, MemoryError, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt):
            interruption.defer()
        cause = next(kind for kind in _CAUSES if isinstance(error, kind))
        return report(Verification(name, None, _CAUSES[cause], cause=cause))


@public(VerifyOptions)
def verify(options: VerifyOptions) -> Verification:
    """Replay a certificate (a path, its JSON as a dict, or a result) with the kernel alone.

    `against`, `inliers`, `signal` and `level` confirm that it is about your own problem, read as by the other
    functions; `require` that it proves the claim made for it. A path or a dict is replayed in a child process,
    which is ended at `time_limit` and at `memory_limit`, in gigabytes.

    >>> from certify import check
    >>> checked = verify(check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], [0, 1]), require="drc and not prc")
    >>> checked.valid, checked.required
    (True, 'holds')
    """
    return verified(options, _decided)
