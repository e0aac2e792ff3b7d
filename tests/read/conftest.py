from fractions import Fraction

import pytest

from certify.read import Layout, load


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="atoms.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(saved):
    """Load text or bytes as a file."""
    return lambda content, label_column=None, **options: load(saved(content), Layout(**options), label_column)


@pytest.fixture
def matrix():
    """The rational entries of a source, with its atoms as columns."""
    return lambda source: [[Fraction(text) for text in row] for row in zip(*source.atoms, strict=True)]
