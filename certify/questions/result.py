"""What every question returns: its claims, as attributes and as JSON, and its certificate."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import get_annotations
from typing import TYPE_CHECKING, Any

from certify.exact.clock import tick, time_limit
from certify.exact.errors import OutOfTime, Rejected, Undecided
from certify.kernel.claims import confirm
from certify.kernel.distance import Distance
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof, Value
from certify.logic.statement import Statement
from certify.notation import claims, closed_forms
from certify.notation.certificate import assemble, widest_tolerance
from certify.notation.checked import add_polynomials
from certify.questions.files import write_atomically
from certify.questions.options import Asking, Certifying
from certify.questions.run import GRACE, Run
from certify.questions.showing import Showing
from certify.questions.shown import Shown
from certify.report import Report, subject
from certify.report.common import Origin
from certify.results.answers import Quantity, Verdict
from certify.results.lengths import KEPT, Lengths
from certify.results.packed import Packed
from certify.results.radius import Radius

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant


@dataclass(repr=False, eq=False)
class Result(Shown, Packed):
    """Proved verdicts and values. Each is an attribute: `result.prc`, `result.inradius`, `result.rank`.

    Printing a result gives its report.
    """

    # `names` are the verdicts and values to state, and `wanted` the values without which the result is not decided.
    # Under a tolerance, `proof` is about its centre, and the claims are those of `nearby`. `withheld` then names what
    # is known for the centre alone.

    proof: Proof
    names: Collection[str]
    run: Run
    digits: int = 30
    wanted: Collection[str] = ()
    origin: Origin = field(default_factory=Origin)
    method: str = ""
    notes: list[str] = field(default_factory=list)
    withheld: Collection[str] = ()
    statement: Statement | None = None
    distance: Distance | None = None  # from the numbers as read, if another dictionary is answered
    nearby: Tolerant | None = None
    showing: Showing = field(default_factory=Showing)
    atom_names: tuple[str, ...] | None = None  # from the header of the user's file
    lengths: Lengths = KEPT  # of the user's atoms
    radii: JSON | None = None  # the certificate's section `radius`, if that was asked
    conjecture: JSON | None = None  # and its section `conjecture`

    @property
    def _judged(self) -> Proof:
        """The proof from which every claim and statement is decided."""
        return self.nearby or self.proof

    @property
    def tolerance(self) -> str | None:
        """The most by which an entry may differ from the data, or None if the result is about one dictionary."""
        return widest_tolerance(self.nearby) if self.nearby else None

    @property
    def radius(self) -> dict[str, Radius]:
        """For each decided verdict, how far the entries may move before it changes. It is empty unless it was asked."""
        return {name: Radius.of(claim) for name, claim in (self.radii or {}).items()}

    @cached_property
    def claims(self) -> JSON:
        """What the certificate claims."""
        return self._stated(self.names) | ({"within_rounding": self.within_rounding} if self.withheld else {})

    def _guesses(self, value: Value) -> list[str]:
        return closed_forms.guesses(value, self.proof.dictionary.entries)

    def _stated(self, names: Collection[str]) -> JSON:
        state = partial(claims.state, self._judged, names, self.digits, self._guesses, self.withheld)
        try:
            return self.run.do(state, at_least=GRACE)
        except KeyboardInterrupt:
            self.run.interrupted(self)
            with time_limit(0):
                return state()

    @cached_property
    def _shown_claims(self) -> JSON:
        """The claims, with minimal polynomials. These are no part of the certificate: each reader proves them anew."""
        shown = deepcopy(self.claims)
        if self.nearby:
            return claims.beside_centre(shown)
        try:
            with suppress(OutOfTime, Undecided), time_limit(GRACE / 2):
                values = {name: self.proof.value(name) for name in shown.get("values", ())}
                add_polynomials(shown, self.proof.facts() | {"values": values})
        except KeyboardInterrupt:
            self.run.interrupted(self)
        return shown

    @property
    def within_rounding(self) -> list[str]:
        """The verdicts that are undecided because the rounding decides them."""
        return list(self.withheld)

    def finish(self, options: Asking) -> None:
        """Do what the options ask of a finished result."""
        self.statement = options.statement
        self.write_output(options)

    def write_output(self, options: Certifying) -> None:
        """Write what `output` names: the LaTeX if it is a .tex file, and otherwise the certificate."""
        if options.output is not None and options.output_is_latex:
            write_atomically(options.output, f"{self.latex(options.standalone, options.explain, options.count_from)}\n")
        elif options.output is not None:
            self.save(options.output)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """The verdicts that were asked, by name."""
        if "claims" not in self.__dict__:  # spare the enclosures, which a loop over many dictionaries may not need
            with time_limit(GRACE):
                stated = claims.verdicts(self._judged, self.names, self.withheld)
        else:
            stated = self.claims
        unsure = stated.get("ties_undecided", ())
        return {
            name: Verdict(verdict, None if name in unsure or verdict == "undecided" else name in stated["ties"])
            for name, verdict in stated.get("verdicts", {}).items()
        }

    @cached_property
    def values(self) -> dict[str, Quantity]:
        """The values that were asked, by name."""
        stated = (self._shown_claims if self.nearby else self.claims).get("values", {})
        return {name: self.quantity(stated[name], self._judged.value(name), self.proof.value(name)) for name in stated}

    def quantity(self, claim: JSON, value: Value, centre: Value | None = None) -> Quantity:
        """A claimed value, for Python. Under a tolerance, the claim may hold one on the `centre`'s own value."""
        entries = self.proof.dictionary.entries
        own = Quantity(claim["centre"], centre, entries) if centre and "centre" in claim else None
        return Quantity(claim, value, entries, own)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and "proof" in self.__dict__ and not hasattr(type(self), name):
            if name in self.proof.verdict_names and name in self.verdicts:
                return self.verdicts[name]
            if "claims" not in self.__dict__ and not self.nearby:  # spare the other values, which a loop may not need
                if name in self.proof.value_names and name in self.names:
                    self.__dict__[name] = self.quantity(self._stated([name])["values"][name], self.proof.value(name))
                    return self.__dict__[name]
                if name in ("rank", "dual_points") and name in (facts := self.proof.facts()):
                    return facts[name]
            if name in self.proof.value_names and name in self.values:
                return self.values[name]
            if name in self.claims:
                return deepcopy(self.claims[name])
        raise AttributeError(f"this result has no {name!r}")

    def __dir__(self) -> list[str]:
        """What tab completion offers: the methods and findings, but not the attributes that hold the work."""
        held = {name for kind in type(self).__mro__ for name in get_annotations(kind)} - {"notes"}
        hidden = held | {"claims", "finish", "quantity", "report", "write", "write_output"}
        own = [name for name in super().__dir__() if not name.startswith("_") and name not in hidden]
        return list({*own, *self.verdicts, *self.values, *self.claims})

    @property
    def decided(self) -> bool:
        """Whether everything that was asked is decided, one way or the other."""
        settled = "undecided" not in self.claims.get("verdicts", {}).values()
        return settled and all(self.values[name].narrow(self.digits) for name in self.wanted)

    def satisfies(self, statement: str | Statement) -> Verdict:
        """Whether a statement such as "drc and not prc" is proved, refuted or undecided."""
        parsed = Statement(statement) if isinstance(statement, str) else statement
        withheld = () if self.nearby else self.withheld  # a certificate of version 1 may withhold what it proves
        return Verdict.of(self.run.do(lambda: parsed.decide(self._judged, withheld), at_least=GRACE))

    @cached_property
    def required(self) -> Verdict | None:
        """The verdict on `require`, if it was given."""
        return None if self.statement is None else self.satisfies(self.statement)

    def to_json(self) -> JSON:
        """What `--json` prints."""
        extras = {"read": self.origin.words, "method": self.method, "notes": self._all_notes, "require": self.required}
        stated = self._shown_claims | ({"within_rounding": self.within_rounding} if "verdicts" in self.claims else {})
        for part, key in (("noise", "noise"), ("lambda", "lambda"), ("steps", "step_limit")):
            if self.proof.question.get(part) is not None:
                stated[key] = self.proof.question[part]
        if self.atom_names:
            stated["atom_names"] = list(self.atom_names)
        if self.distance:
            answered = self.proof.dictionary.to_json()
            stated["rounding"] = {
                "method": self.distance.method,
                "distance": self.distance.bound,
                "dictionary": answered,
            }
        if self.nearby:
            stated["tolerance"] = self.tolerance
        if self.radii is not None:
            stated["radius"] = {name: radius.to_json() for name, radius in self.radius.items()}
        if self.conjecture:
            stated["conjecture"] = self.conjecture
        if page := self._page:
            stated["latex" if self.showing.in_latex else "explanation"] = str(page)
        return deepcopy(stated) | {key: extra for key, extra in extras.items() if extra not in ("", [], None)}

    @property
    def _all_notes(self) -> list[str]:
        return list(self.report.notes)

    def _confirm(self, check: Callable[[Any, Node], object]) -> None:
        """The claims were written by code that is not trusted, so the kernel confirms them before they leave."""
        try:
            check(self._judged, Node(self.claims, "claims"))
        except (Rejected, Undecided) as error:
            tick()  # a comparison cut short by the time limit is no ground for rejection
            raise Rejected(f"The kernel does not confirm this result, so it has no certificate ({error})") from None

    @cached_property
    def _certificate(self) -> JSON:
        _ = self.claims  # which have their own time
        try:
            self.run.do(partial(self._confirm, confirm), at_least=10 * GRACE)
        except OutOfTime:
            self.notes.append("Time ran out before the certificate's claims were confirmed. Check it with verify.")
        more = {"radius": self.radii, "conjecture": self.conjecture}  # each was checked as it was found
        return assemble(self.proof, self.claims, self.distance, self.nearby) | {key: x for key, x in more.items() if x}

    def certificate(self) -> JSON:
        """A copy of the certificate, as a dict."""
        return deepcopy(self._certificate)

    def _file(self) -> bytes:
        lines = (f' "{key}": {json.dumps(part)}' for key, part in self._certificate.items())
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()

    @cached_property
    def sha256(self) -> str:
        """The hash of the certificate's file, which a proposition cites."""
        import hashlib

        return hashlib.sha256(self._file()).hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate. A failure leaves any earlier file as it was."""
        write_atomically(path, self._file())

    @property
    def report(self) -> Report:
        bare = Report(self.proof, self._shown_claims, self.origin, self.method, (), self.distance, self.atom_names)
        bare = replace(bare, nearby=self.nearby, lengths=self.lengths, radii=self.radius, conjecture=self.conjecture)
        return replace(bare, digits=self.showing.digits, notes=[*self.notes, *subject.notes(bare)])
