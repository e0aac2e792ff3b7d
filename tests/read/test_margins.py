"""Titles, headers and row names."""

import pytest

from certify.exact.errors import InputError


def test_a_short_counting_row_is_data_and_is_pointed_out(read):
    source = read("0,1,2\n1,0,0\n2,1,1\n")
    assert source.atoms == [["0", "1", "2"], ["1", "0", "1"], ["2", "0", "1"]]
    assert [note.split(",")[0] for note in source.notes] == ["the first row", "the first column"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,2\n1,0,0.2\n0,1,0.9\n", "--no-header"),
        ("0,1,2\n1.0,0.0,0.5\n0.0,1.0,0.5\n", "--no-header"),
        ("0,1,2,3,4,5\n1,0,0,1,1,2\n", "--no-header"),
        ("2,3,5,8\n0.7071067,0.7071067,0.5773502,0.4472135\n", "--no-header"),
        ("name,10,20\nx,1,2\ny,3,4\n", "--no-header"),
        ("0,1.0,0.5\n1,0.0,0.5\n", "--no-index"),
        ("a b\n1 5 6\n2 7 8\n3 1 0\n", "--no-index"),
        (",b\n0.5,1\n0.25,2\n", "--no-index"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
