"""What a hunt returns."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from certify.exact.errors import Undecided
from certify.kernel.node import JSON
from certify.questions.result import Result
from certify.questions.showing import Showing
from certify.report import atom_table
from certify.report.hunt import text


@dataclass(repr=False, eq=False)
class HuntResult:
    """`found` is True, False if there is proved to be no example, or None. Each key of the JSON is an attribute.

    `result` is the example's own result, whose attributes this has too: `matrix`, `prc`, `inradius`, `save`.
    """

    facts: JSON
    result: Result | None
    showing: Showing = field(default_factory=Showing)

    @property
    def found(self) -> bool | None:
        return {"found": True, "none": False}.get(self.facts["outcome"])

    def __bool__(self) -> bool:
        if self.found is None:
            raise Undecided("no example was found, which does not prove that there is none")
        return self.found

    def __getattr__(self, name: str) -> Any:
        if name != "matrix" and name in self.__dict__.get("facts", {}):
            return deepcopy(self.facts[name])
        if name.startswith("_") or self.__dict__.get("result") is None:
            raise AttributeError(f"this hunt has no {name!r}")
        return getattr(self.result, name)

    def __dir__(self) -> list[str]:
        return list({"found", "result", "to_json", *self.facts, *(dir(self.result) if self.result else ())})

    def to_json(self) -> JSON:
        """What `--json` prints: the keys of the example's own question, and the hunt's."""
        own = self.result.to_json() if self.result else {}
        return own | deepcopy(self.facts) | {"found": self.found, "notes": own.get("notes", []) + self.facts["notes"]}

    def _text(self, atoms: str = "", result: str = "") -> str:
        return text(self.facts, atoms, result, self.showing.spelled)

    def _repr_markdown_(self) -> str | None:
        from certify.report.pages import introduced

        if self.result is None:
            return None
        return introduced(self._text(), self.result.report, self.result._repr_markdown_())

    def __repr__(self) -> str:
        if self.result is None:
            return self._text()
        return self._text(atom_table(self.result.proof.dictionary, most=64), repr(self.result))
