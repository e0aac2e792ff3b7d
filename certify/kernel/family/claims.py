"""The check that a family's claims are the pieces that its evidence gives."""

from __future__ import annotations

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.kernel.family.diagram import Piece
from certify.kernel.family.parameter import Point
from certify.kernel.family.proof import Family
from certify.kernel.node import Node, brief


def _confirm_end(family: Family, point: Point, claim: Node) -> None:
    claim.keys("lower", "upper", "exact")
    if point.compare(claim["lower"].rational()) < 0 or point.compare(claim["upper"].rational()) > 0:
        claim.reject("the end of the piece does not lie within these bounds")
    if claim["exact"].value is not None:
        try:
            if not claim["exact"].text().isprintable() or family.parameter.parsed(claim["exact"].text()) != point:
                claim["exact"].reject("this is not the end of the piece")
        except InputError as error:
            claim["exact"].reject(str(error))


def _confirm_piece(family: Family, piece: Piece, claim: Node, key: str, label: str | None) -> None:
    claim.keys("from", "to", "includes", key)
    if claim[key].value != label:
        claim[key].reject(f"the evidence gives {brief(label)} on this piece, not {brief(claim[key].value)}")
    if tuple(node.flag() for node in claim["includes"].items(2)) != piece.includes:
        claim["includes"].reject("the evidence does not give these ends to this piece")
    _confirm_end(family, piece.low, claim["from"])
    _confirm_end(family, piece.high, claim["to"])


def confirm(family: Family, claims: Node) -> None:
    """Raise Rejected unless each name that is claimed has exactly its maximal pieces, in order."""
    claims.keys("parameter", "verdicts", "values")
    claims["parameter"].choice(family.parameter.name)
    for section, names, key, unknown in (
        ("verdicts", family.verdict_names, "verdict", "undecided"),
        ("values", family.value_names, "formula", None),
    ):
        for name in claims[section].keys(*names):
            found = family.pieces(name)
            if len(found) != len(claims[section][name].items()):
                claims[section][name].reject(f"the evidence cuts the range into {len(found)} pieces, not these")
            for piece, claim in zip(found, claims[section][name].items(), strict=True):
                tick()
                _confirm_piece(family, piece, claim, key, piece.label or unknown)


def replay(root: Node) -> Family:
    """A certificate of `family`. It is about exact entries, so it has no `rounding` and no `tolerance`."""
    root.keys("format", "version", "command", "dictionary", "question", "claims", "evidence")
    root["version"].integer(2, root["version"].value)
    family = Family.read(root["dictionary"], root["question"])
    for step in root["evidence"].items():
        tick()
        family.accept(step.value)
    confirm(family, root["claims"])
    return family
