"""Spans and pieces, against the sets of half-integers that they hold."""

import random
from itertools import combinations_with_replacement, groupby, product

from certify.kernel.family.diagram import Span, pieces, spans
from certify.kernel.family.parameter import Point
from certify.kernel.family.roots import Root

POINTS = [Point(0, 0, Root(k)) for k in range(8)]


def span(a, b):
    return Span(POINTS[a], POINTS[b])


def doubled(a, b):
    return {2 * a} if a == b else {*range(2 * a + 1, 2 * b)}


def test_one_span_holds_another_if_it_holds_all_its_points():
    for outer, inner in product(combinations_with_replacement(range(4), 2), repeat=2):
        assert span(*outer).holds(span(*inner)) == (doubled(*inner) <= doubled(*outer))


def test_the_range_is_cut_only_within_itself():
    assert spans(POINTS[2], POINTS[4], POINTS[::-1]) == [span(2, 2), span(2, 3), span(3, 3), span(3, 4), span(4, 4)]


def test_each_point_has_the_label_of_the_first_span_that_holds_it():
    rng, ends = random.Random(0), [*combinations_with_replacement(range(8), 2), *((k, k) for k in range(8))]
    for _ in range(120):
        (first, last), given = rng.choice(ends), [(rng.choice(ends), rng.choice("ab")) for _ in range(rng.randrange(5))]
        labels = {x: label for place, label in given[::-1] for x in doubled(*place)}
        runs = [(label, [*run]) for label, run in groupby(range(2 * first, 2 * last + 1), labels.get)]
        assert pieces(POINTS[first], POINTS[last], [(span(*place), label) for place, label in given]) == [
            (POINTS[run[0] // 2], POINTS[(run[-1] + 1) // 2], (run[0] % 2 == 0, run[-1] % 2 == 0), label)
            for label, run in runs
        ]
