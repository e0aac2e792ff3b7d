"""The files of cdd and lrs."""

import pytest

from certify.exact.errors import InputError


def test_inequalities_and_vertices(read):
    inequalities = read("square\nH-representation\nbegin\n2 3 real\n1 -0.50 0\n.1 1 -2/3\nend\nincidence\n")
    assert inequalities.atoms == [["0.50", "0"], ["-10", "20/3"]]
    assert inequalities.where(1, 1) == "atoms.csv, line 6, entry 3"
    assert read("V-representation\nbegin\n***** 3 rational\n1 1 -1/2\n1 0 1\nend\n").atoms == [
        ["1", "-1/2"],
        ["0", "1"],
    ]
    assert read("V-representation\nbegin\n2 2 integer\n0 1\n1 3\nend\n", keep_rows="1").atoms == [["3"]]


def test_an_inequality_keeps_the_precision_that_it_was_written_with(read):
    source = read("begin\n1 3 real\n.1 0.5000 0.7071\nend\n")
    assert source.tolerances == ("0.0010",)


@pytest.mark.parametrize(
    ("above", "below", "atom"),
    [("tri\nhull\n", "", ["2", "-3"]), ("", "hull\n", ["2", "-3"]), ("hull\nH-representation\n", "", ["-2", "3"])],
)
def test_hull_marks_vertices_unless_it_is_a_name(above, below, atom, read):
    assert read(f"{above}begin\n1 3 integer\n1 2 -3\nend\n{below}").atoms == [atom]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("V-representation\nbegin\n2 2 integer\n1 1\n0 1\nend\n", "line 5.*a ray"),
        ("begin\n1 2 integer\n-1 1\nend\n", "origin"),
        ("linearity 1 1\nbegin\n1 2 integer\n1 1\nend\n", "not atoms"),
        ("begin\n2 2 integer\n1 1\nend\n", "announces 2 rows"),
        ("begin\n1 2 integer\n1 1\n", "no `end`"),
        ("begin\n1 2 integer\n1/0 1\nend\n", "line 3.*zero"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
