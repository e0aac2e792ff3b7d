"""Searching a parsed expression, and writing it out again."""

import pytest

from certify.exact.grammar import Parser
from certify.exact.trees import mentions, written
from tests.exact.support import read


def test_a_name_is_mentioned_wherever_it_stands():
    tree = Parser("1 + 2*sqrt(t)").parse()
    assert mentions(tree, "t") and not mentions(tree, "s") and not mentions(tree, "sqrt")


@pytest.mark.parametrize("text", ["0.25", "1 - 2/3*sqrt(5)", "-2**2 + (-2)**3", "2**-0.5", "cos(pi/5)"])
def test_a_tree_is_written_with_its_value(text):
    first, second = read(text, written(Parser(text).parse()))
    assert first == second
