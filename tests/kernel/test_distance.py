"""The claimed distance from the numbers as read."""

import numpy as np
import pytest

from certify.exact.errors import InputError, Rejected
from certify.kernel import certificate
from certify.kernel.distance import Distance, Reading, gap
from certify.kernel.large.arrays import Written
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts
from certify.kernel.node import Node
from certify.notation.certificate import distance_between
from tests.kernel.support import GRAM, PAIR, RAW, dictionary
from tests.support import ROOT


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


def test_a_dictionary_in_parts_has_a_distance_from_one_that_is_written_out():
    pair = Large(Parts([Part(np.arange(1), Written([["3", "5"]]))]), **RAW), dictionary([[0, 1]], **RAW)
    assert float(gap(*pair)) == float(gap(*pair[::-1])) == 5
