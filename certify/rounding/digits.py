"""The digits of a written decimal, and whether they look like the result of rounding."""

import re
from functools import lru_cache
from typing import NamedTuple

LEAST_DIGITS = 3  # a decimal with fewer places, or fewer significant digits, is taken to have been typed
SMALL = 64  # a plain fraction has a numerator or a denominator of at most this size
MOST_DIGITS = 4000  # Python converts no longer text to an integer

_DECIMAL = re.compile(r"[+-]?(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,9}))?")


class Written(NamedTuple):
    """A non-zero number: its significant digits as written, and the power of ten of the last one."""

    text: str
    digits: str
    last: int

    @property
    def lead(self) -> int:
        """The power of ten just above the first digit."""
        return self.last + len(self.digits)

    @property
    def places(self) -> int:
        """The decimal places of the value, so trailing zeros do not count."""
        return len(self.digits.rstrip("0")) - self.lead

    @property
    def is_integer(self) -> bool:
        """Whether it is written as one, with no point and no exponent."""
        return self.text.lstrip("+-").isdigit()

    @property
    def looks_rounded(self) -> bool:
        """Whether it has three places and three significant digits, and is not plainly a fraction.

        >>> [written(text).looks_rounded for text in ("0.707", "0.8660", "0.25", "0.0001", "0.125", "6.25e-9")]
        [True, True, False, False, False, False]
        """
        significant = self.digits.rstrip("0")
        if min(self.places, len(significant)) < LEAST_DIGITS:
            return False
        return not _is_plain_fraction(significant, self.places)


def _is_plain_fraction(significant: str, places: int) -> bool:
    """Whether the digits are those of k/64, or of a small k over a power of two times a power of ten."""
    if not significant.endswith(("125", "375", "625", "875")) or len(significant) > MOST_DIGITS:
        return False
    numerator = int(significant)
    if places < SMALL.bit_length() and numerator % 5**places == 0:
        return True
    while numerator % 5 == 0:
        numerator //= 5
    return numerator <= SMALL


def is_plain(text: str) -> bool:
    """Whether it is an integer or a decimal."""
    return bool(_DECIMAL.fullmatch(text))


@lru_cache(maxsize=2**14)  # short decimals repeat, and each is asked for several times
def written(text: str) -> Written | None:
    """None for zero, a fraction, an expression, and an absurd exponent, which the entry parser refuses."""
    if not (match := _DECIMAL.fullmatch(text)):
        return None
    whole, fraction, exponent = match.groups("")
    digits = (whole + fraction).lstrip("0")
    return Written(text, digits, int(exponent or 0) - len(fraction)) if digits else None
