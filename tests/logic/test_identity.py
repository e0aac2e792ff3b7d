"""Whether a certificate is about the dictionary given."""

import pytest

from certify.exact.errors import Rejected
from certify.logic.identity import confirm_dictionary
from tests.kernel.support import GRAM, PAIR, RAW, dictionary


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
