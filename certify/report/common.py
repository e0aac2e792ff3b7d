"""What a report is made from, and the blocks that every command's report shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.distance import Distance
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.notation.digits import approximate, shown
from certify.notation.formula import Math
from certify.notation.tex import equation, index_set, written
from certify.notation.words import index_list, printable
from certify.report.terms import SUFFICIENT, SYMBOLS
from certify.report.typeset.document import Block, Line, Tabular, Together, line, say
from certify.results.lengths import KEPT, Lengths
from certify.results.radius import Radius

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant


class Origin(NamedTuple):
    """Where the numbers came from and how they were read, and whether they are rounded."""

    words: str = ""
    rounded: bool = False


@dataclass(frozen=True)
class Report:
    """A proof, what is claimed of it, and how it came about."""

    proof: Proof
    claims: JSON
    origin: Origin = Origin()
    method: str = ""
    notes: Sequence[str] = ()
    distance: Distance | None = None  # from the numbers as read, if another dictionary is answered
    atom_names: Sequence[str] | None = None  # from the header of the user's file
    nearby: Tolerant | None = None  # under a tolerance the claims are this proof's, and `proof` is about the centre
    lengths: Lengths = KEPT  # of the user's atoms
    radii: Mapping[str, Radius] = field(default_factory=dict)
    conjecture: JSON | None = None  # as a certificate holds it
    digits: int | None = None  # of the bounds on a value, if the user has asked for some
    first: int = 0  # the number of the first atom, in a proposition

    @property
    def values(self) -> JSON:
        values: JSON = self.claims.get("values", {})
        return values

    @property
    def withheld(self) -> Sequence[str]:
        names: Sequence[str] = self.claims.get("within_rounding", ())
        return names

    def verdict(self, name: str) -> str | None:
        """None if the verdict was not asked."""
        return self.claims.get("verdicts", {}).get(name)  # type: ignore[no-any-return]

    def relation(self, name: str) -> str:
        """How the left side of a verdict's condition compares with its right."""
        tied = "=" if name in self.claims["ties"] else ">=" if name in self.claims["ties_undecided"] else ">"
        return {"holds": "<", "undecided": "?"}.get(self.claims["verdicts"][name], tied)

    def word(self, name: str) -> str:
        """A sufficient condition that fails is "not met", so that no one takes the theorem itself to be false."""
        verdict: str = self.claims["verdicts"][name]
        tie = " (tie)" if name in self.claims["ties"] else ""
        return ("not met" if name in SUFFICIENT and verdict == "fails" else verdict) + tie

    def index_set(self, atoms: Sequence[int]) -> Math:
        return index_set([j + self.first for j in atoms])

    def named(self, *atoms: int, most: int = 12) -> str:
        """Atoms as every sentence names them."""
        if self.atom_names is None or len(atoms) > most or self.first:
            return index_list([j + self.first for j in atoms], most)
        return ", ".join(f"{j} ({printable(name)})" if (name := self.atom_names[j][:40]) else str(j) for j in atoms)


def stated(symbol: Math, claim: JSON, digits: int = 6) -> Line:
    """A value, with its minimal polynomial in place of a long closed form."""
    if claim.get("polynomial"):
        return line("$@$, a root of $@$", equation(symbol, claim, digits), written(claim["polynomial"]))
    return [equation(symbol, claim, digits)]


def _figures(claim: JSON, digits: int | None) -> str:
    """A few digits or, if some were asked for, both bounds in full. Then a closed form, if that says more."""
    figures = approximate(claim) if digits is None else f"[{claim['lower']}, {claim['upper']}]"
    if claim["exact"] not in (None, figures):
        return f"{figures:11}  = {printable(claim['exact'])}"
    return f"{figures}  at the centre {shown(claim['centre'], 15)}" if "centre" in claim and digits else figures


def value_table(report: Report, values: JSON, symbols: Mapping[str, Math] = SYMBOLS) -> Block:
    rows: list[list[Line]] = []
    for name, claim in values.items():
        rows.append([[name], [Math(equation(symbols[name], claim).tex, _figures(claim, report.digits))]])
        if polynomial := claim.get("polynomial"):
            rows.append([[], line("a root of $@$", written(polynomial))])
    return Together([Tabular([], rows)], indent=2)


def remarks(texts: Iterable[str], indent: int = 0) -> Block:
    """Plain sentences, each on a line of its own."""
    return Together([say("@", text) for text in texts if text], indent)


def in_time(blocks: Iterable[Block], seconds: float) -> Iterator[Block]:
    """As many blocks as there is time to work out."""
    found: list[Block] = []
    try:
        with time_limit(seconds):
            found.extend(blocks)
    except (OutOfTime, Undecided):
        found.append(say("The rest would take too long to write out. The certificate and Python have it."))
    return iter(found)
