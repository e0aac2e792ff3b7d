"""What the oracle knows where it does not know one number."""

from typing import NamedTuple


class Bracket(NamedTuple):
    """The truth lies somewhere from `low` to `high`. A claim is refuted only if it allows none of that."""

    low: object
    high: object


class Spread(NamedTuple):
    """The truth takes both values, each for some minimiser. A claim must allow both."""

    low: object
    high: object


def largest(brackets, default=0):
    lows, highs = zip(*brackets, (default, default), strict=True)
    return Bracket(max(lows), max(highs))


def sign(o, left, right):
    """−1 if left < right holds, 0 at a tie, and 1 if it fails strictly."""
    return 0 if o.tied(left, right) else 1 if left > right else -1


class OnDemand(dict):
    """Entries that are worked out only if a claim names them."""

    def __init__(self, work, known=()):
        super().__init__(known)
        self.work = work

    def __missing__(self, key):
        self[key] = self.work(key)
        return self[key]
