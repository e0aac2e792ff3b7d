"""Decimal commas and thousands separators."""

import pytest

from certify.exact.errors import InputError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1;0,5\n0.5;2\n", "one decimal mark"),
        ("1\t1,234\n2\t0\n", "--decimal"),
        ("1;1.234\n2;0\n", "--decimal"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
