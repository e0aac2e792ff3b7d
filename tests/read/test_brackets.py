"""What may stand around the brackets of a matrix."""

import pytest

from certify.exact.errors import InputError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[1, 2], [3, 4]", "brackets"),
        ("[[1 2] [3 4]] 5", "'5' stands outside"),
        ("A = [1 2; 3 4]';", "outside the brackets.*transpose"),
        ("[[1 2]' [3 4]']", "outside the brackets"),
        ("[1; 2; 3]-1", "'-1' stands outside"),
        ("[1 2\n3 4];\n5 6", "line 3: '5 6' stands outside"),
        ("[[1; 2], [3; 4]]", "joins blocks"),
        ("transpose([1 2; 3 4])", "'transpose' is not applied"),
        ("np.diag([1, 2])", "'np.diag' is not applied"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
