"""Untrusted JSON in messages."""

import pytest

from certify.exact.errors import Rejected
from certify.kernel.node import Node, brief


def test_node_describes_what_it_cannot_print_and_takes_no_blanks():
    assert [brief(x) for x in (7, [7], 10**5000)] == ["7", "a list", "a huge integer"]
    for text in (" 1", "1 "):
        with pytest.raises(Rejected, match="without blanks"):
            Node(text, "claims").rational()


def test_node_quotes_an_integer_only_if_all_its_digits_fit():
    assert brief(2**199 - 1) == str(2**199 - 1) and brief(2**200 - 1) == "a huge integer"
