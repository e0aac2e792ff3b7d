"""The text files that Octave saves."""

import pytest

from certify.exact.errors import InputError


def test_only_full_matrices_are_read(read):
    content = "# name: A\n# type: {}\n# rows: 2\n# columns: 1\n1\n3\n"
    assert read(content.format("matrix")).atoms == [["1", "3"]]
    with pytest.raises(InputError, match="full"):
        read(content.format("diagonal matrix"))
