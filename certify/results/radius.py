"""How far the entries may move before a verdict changes."""

from __future__ import annotations

from dataclasses import dataclass, field

from certify.kernel.node import JSON
from certify.notation.digits import decimals


@dataclass(frozen=True)
class Radius:
    """Bounds, as decimals, on the distance from the data to the dictionaries with the opposite verdict.

    `flip` is one of those dictionaries, with one atom a column, or None if none was found. Its entries are exact, and
    none differs from the data's by more than `distance`.
    """

    lower: str
    upper: str
    distance: str | None = None
    flip: list[list[str]] | None = field(default=None, repr=False)

    @staticmethod
    def of(claim: JSON) -> Radius:
        """From one item of a certificate's section `radius`."""
        if "flip" not in claim:
            return Radius(*decimals(claim))
        distance, dictionary = claim["flip"]["distance"], claim["flip"]["dictionary"]
        rows = [list(row) for row in zip(*dictionary.get("atoms") or dictionary["gram"], strict=True)]
        return Radius(*decimals(claim), decimals({"lower": "0", "upper": distance})[1], rows)

    def to_json(self) -> JSON:
        return {"lower": self.lower, "upper": self.upper}
