"""JSON, as people and pandas write it."""

import json

import numpy as np
import pandas as pd
import pytest

from certify.exact.errors import InputError
from certify.read import load

A = np.array([[1, 0, 0.2], [0, -1.5, 0.9]])


@pytest.mark.parametrize("orient", ["columns", "records", "split", "values"])
def test_json_from_pandas(orient, read, matrix):
    assert matrix(read(pd.DataFrame(A).to_json(orient=orient))) == matrix(load(A))


def test_json_keeps_decimals_and_expressions(read):
    long = "1." + "0" * 39 + "1"
    assert read(f'// comment\n{{"n": 2, "res": {{"D": [[{long}, "sqrt(2)"], [1, "1/3"]]}}}}').atoms == [
        [long, "1"],
        ["sqrt(2)", "1/3"],
    ]


def test_json_keys_that_count_are_taken_in_order(read):
    content = json.dumps({str(j): [j, 1] for j in range(12)}, sort_keys=True)
    assert read(content).atoms == [[str(j), "1"] for j in range(12)]


def test_a_shuffled_frame_keeps_its_order(read):
    frame = pd.DataFrame(A.T).iloc[[2, 0, 1]]
    assert read(frame.to_json(), rows=True).atoms == [["0.2", "0.9"], ["1.0", "0.0"], ["0.0", "-1.5"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"D": [[1, 2], [3, null]]}', "row 1, column 1.*missing"),
        ('{"D": [[1, 2], [3, 4]],}', "line 1.*not valid JSON"),
        ('{"D": [[1]], "D": [[2]]}', "twice"),
        ('[{"a": 1}, {"b": 2}]', "differ in the key"),
        ("[[1, true]]", "truth value"),
        ('{"columns": [], "data": true}', "no plain array"),
        ("[[[1, 2]], [[3, 4]]]", "two deep"),
        pytest.param("[" * 10**5 + "]" * 10**5, "too deeply", id="deep"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
