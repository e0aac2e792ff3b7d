"""Parts of a sweep come back once and in order."""

import pytest

from certify.exact.errors import Undecided
from certify.kernel.workers import each, using


@pytest.mark.parametrize("order", [[0, 1], [0, 0, 2], [2, 1, 0], [0, 2, 2], [0, 1, 2, None]])
def test_workers_answer_each_part_once_and_in_order(order):
    def mapper(work, parts):
        results = list(map(work, parts))
        return [(4, 0) if k is None else results[k] for k in order]

    with using(mapper), pytest.raises(Undecided):
        list(each(abs, range(3)))
    assert list(each(abs, [-1, 2])) == [1, 2] and list(each(abs, [])) == []
