"""Whether two families are the same on a range, however their entries are written."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel.family.diagram import Span, pieces
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.entries import NoValue
from certify.kernel.family.places import Place
from certify.kernel.family.proof import Family
from certify.logic.family.marks import marks
from certify.logic.family.shrinking import cover


def _compared(joint: Parametric, chart: int, place: Place) -> str:
    """The first half of each of the joint atoms with its second half. A division by zero must occur in both."""
    reader, width = joint.reader(place, chart, exactly=True), len(joint.texts[0]) // 2
    halves = []
    for half in (0, 1):
        try:
            halves.append([reader.value(tree) for k, tree in enumerate(joint.trees) if k // width % 2 == half])
        except NoValue:
            halves.append([])
    if len(halves[0]) != len(halves[1]):
        return "one has a value where the other has none"
    unequal = (k for k, (x, y) in enumerate(zip(*halves, strict=True)) if x - y)
    return next((f"atom {k // width} differs in entry {k % width}" for k in unequal), "same")


def confirm_family(family: Family, given: Parametric) -> None:
    """Raise Rejected unless, at every point of the range, the two have equal entries or both have none."""
    own, name = family.family, family.parameter.name
    if given.parameter.name != name:
        raise Rejected(f"question.parameter: the certificate's is {name}, but the one given is {given.parameter.name}")
    if own.normalize != given.normalize:
        raise Rejected("dictionary: the atoms are normalised in only one of the certificate and your problem")
    if (own.is_gram, own.count, len(own.texts[0])) != (given.is_gram, given.count, len(given.texts[0])):
        raise Rejected("dictionary: the certificate's matrix is of another size or kind than the one given")
    if own.texts == given.texts:
        return
    try:
        joint = Parametric([a + b for a, b in zip(own.texts, given.texts, strict=True)], False, False, name)
    except InputError:
        raise Rejected("dictionary: its entries cannot be functions of the same parameter as those given") from None
    try:
        first, last = (joint.parameter.parsed(family.question[end]) for end in ("from", "to"))
    except InputError:
        raise Undecided("an end of the range cannot be written in terms of the angles of both families") from None
    ends, found = marks(joint.parameter, first, last), []
    for a, b in pairwise(ends):
        for low, high, label in cover(joint.line, *Family.ends(Span(a, b)), partial(_compared, joint, b.chart)):
            found.append((Span(joint.parameter.point(b.chart, low), joint.parameter.point(b.chart, high)), label))
    for point in {*ends, *(end for span, _ in found for end in span)}:
        place = Place(joint.line, Family.ends(Span(point, point))[1])
        found.append((Span(point, point), _compared(joint, point.chart, place)))
    labels = [piece.label for piece in pieces(first, last, found)]
    if differences := [label for label in labels if label not in ("same", None)]:
        raise Rejected(f"dictionary: it is not the family given, as {differences[0]}")
    if None in labels:
        raise Undecided("the two families were not compared on all of the range")
