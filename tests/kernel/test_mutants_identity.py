"""Whether a certificate is about the dictionary given, and whether its distance from the numbers read is proved."""

import pytest

from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel import certificate
from certify.kernel.distance import Distance, Reading
from certify.kernel.node import Node
from certify.kernel.partition.proof import Geometry
from certify.logic.identity import confirm_dictionary
from certify.notation.certificate import assemble, distance_between
from tests.mutation.support import begin, dictionary
from tests.support import ROOT

RAW, GRAM = {"normalize": False}, {"is_gram": True}
PAIR = [[1, 0], [3, 4]]


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ((PAIR, {}), ([[2, 0], ["3/2", 2]], {}), None),
        ((PAIR, RAW), ([["1.0", 0], [3, 4]], RAW), None),
        ((PAIR, {}), ([[25, 15], [15, 25]], GRAM), None),
        (([["sqrt(2)", 0]], {}), ([["sqrt(3)", 0]], {}), None),
        (([["sqrt(2)", 0]], {}), ([[1, 0]], {}), None),
        (([["sqrt(2)", 1]], {}), ([["sqrt(3)", 1]], {}), "atom 0 differs"),
        (([["cos(pi/256)"]], {}), ([["cos(pi/243)"]], {}), "cannot be compared"),
        ((PAIR, {}), (PAIR, RAW), "no-normalize"),
        ((PAIR, {}), (PAIR[:1], {}), "has [12] atoms"),
        ((PAIR, {}), ([[1, 0, 0], [3, 4, 0]], {}), "lie in R"),
        ((PAIR, {}), ([[25, -15], [-15, 25]], GRAM), "inner products"),
        ((PAIR, {}), ([[-1, 0], [-3, -4]], {}), "atom 0 differs"),
        ((PAIR, {}), ([[1, 0], [3, 5]], {}), "atom 1 differs"),
        ((PAIR, RAW), ([[2, 0], [3, 4]], RAW), "atom 0 differs"),
    ],
)
def test_identity_of_two_dictionaries(first, second, reason):
    pair = [dictionary(atoms, **options) for atoms, options in (first, second)]
    for certified, given in (pair, pair[::-1]):
        if reason is None:
            confirm_dictionary(certified, given)
        else:
            with pytest.raises(Rejected, match=reason):
                confirm_dictionary(certified, given)


def test_identity_says_how_the_certificate_was_made():
    for options, other, word in (({}, RAW, "without"), (RAW, {}, "with")):
        with pytest.raises(Rejected, match=f"made {word} --no"):
            confirm_dictionary(dictionary(PAIR, **options), dictionary(PAIR, **other))


def test_certificate_that_cannot_be_read_or_checked(monkeypatch):
    def undecided(*_):
        raise Undecided("too fine")

    with pytest.raises(InputError, match="not valid JSON"):
        certificate.parse("{")
    monkeypatch.setattr(certificate, "confirm", undecided)
    with pytest.raises(Rejected, match="cannot be checked"):
        certificate.replay(assemble(begin(Geometry, PAIR, {"inliers": [0]}), {}))


@pytest.mark.parametrize(
    ("answered", "read", "method", "bound", "reason"),
    [
        (([[3, 4], [1, 0]], RAW), ([[0, 0.5], [1, 1]], RAW), "rank", "4.61", None),
        (([[3, 4], [1, 0]], RAW), ([[0, 0.5], [1, 1]], RAW), "rank", "4.60", "this close"),
        (([[3, 4]], {}), ([[8, 6]], {}), "rank", "0.283", None),
        (([[3, 4]], {}), ([[8, 6]], {}), "rank", "0.282", "this close"),
        (([[1]], RAW), ([[2]], RAW), "rank", "1", None),
        (([[1, 0], [0, 1]], GRAM), (PAIR, {}), "recognize", "0.61", None),
        (([[1, 0], [0, 1]], GRAM), (PAIR, {}), "recognize", "0.59", "this close"),
        (([[1, 1], [1, 1]], GRAM), ([[1, 2], [2, 1]], GRAM), "recognize", "1", None),
        (([[1, 0], [0, 1]], GRAM), ([[1], [2]], {}), "recognize", "9", "dimensions"),
        (([[1]], {}), ([[1, 0]], {}), "rank", "9", "dimensions"),
        (([[1]], {}), ([[1], [1]], {}), "rank", "9", "number of atoms"),
        (([[1], [1]], {}), ([[1]], {}), "rank", "9", "number of atoms"),
        (([[1]], {}), ([[1]], {}), "recognize", "9", "compares coordinates"),
        (([[1]], GRAM), ([[1]], {}), "rank", "9", "compares coordinates"),
        (([[1]], {}), ([[1]], GRAM), "rank", "9", "compares coordinates"),
    ],
)
def test_distance_claims(answered, read, method, bound, reason):
    numbers = Reading([[str(x) for x in row] for row in read[0]], **read[1])
    claim = Distance.from_json(Node(Distance(method, numbers, bound).to_json(), "rounding"))
    if reason is None:
        claim.confirm(dictionary(answered[0], **answered[1]))
    else:
        with pytest.raises(Rejected, match=reason):
            claim.confirm(dictionary(answered[0], **answered[1]))


def test_distance_is_rounded_up_with_room_to_spare():
    one = dictionary([[1]], **RAW)
    assert [distance_between(one, dictionary([[x]], **RAW)).bound for x in (3, 1)] == ["2.1", "8.7e-78"]
    with pytest.raises(Rejected, match="unknown key"):
        Distance.from_json(Node({"stray": 0}, "rounding"))


@pytest.mark.parametrize("texts", [[["1", "0"]], [["1"], ["1"]], [["1", "1"], ["1", "0"]], [["-1"]]])
def test_distance_reads_only_square_tables_with_a_positive_diagonal(texts):
    with pytest.raises(InputError, match="positive diagonal"):
        Reading(texts, is_gram=True)


def test_certificate_replay_checks_the_distance_that_it_returns():
    document = certificate.parse((ROOT / "tests" / "certificates" / "check-snapped.json").read_bytes())
    assert certificate.replay(document)[1].bound == "1.2e-8"
    document["rounding"]["distance"] = "1e-9"
    with pytest.raises(Rejected, match="this close"):
        certificate.replay(document)
