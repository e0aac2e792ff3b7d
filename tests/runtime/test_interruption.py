"""In Python, Ctrl-C always raises, and the exception holds what is proved."""

import pytest

import certify
from tests.support import assert_verifies, partial_result

ROWS = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]


def interrupt(*_, **__):
    raise KeyboardInterrupt


def test_an_interrupted_search_raises_with_its_result_and_saves_it(monkeypatch, tmp_path):
    monkeypatch.setattr("certify.search.enumeration.Enumeration.run", interrupt)
    result = partial_result(lambda: certify.check(ROWS, [0, 1], output=tmp_path / "c.json"))
    assert (result.theorem14, result.decided) == ("fails", False)
    assert_verifies(result)
    assert certify.verify(tmp_path / "c.json").valid


def test_before_the_input_is_read_there_is_no_result(monkeypatch):
    monkeypatch.setattr("certify.questions.partition.read_partition", interrupt)
    assert partial_result(lambda: certify.check(ROWS, [0, 1])) is None


def test_an_interrupted_verify_concludes_nothing(monkeypatch):
    certificate = certify.check(ROWS, [0, 1]).certificate()
    monkeypatch.setattr("certify.kernel.certificate.replay", interrupt)
    assert partial_result(lambda: certify.verify(certificate)).valid is None


@pytest.mark.parametrize(
    "where", ["notation.closed_forms.guesses", "questions.result.add_polynomials", "questions.partition_result.tick"]
)
def test_ctrl_c_while_a_result_is_written_raises_and_spoils_nothing(monkeypatch, where):
    result = certify.geometry(ROWS, list=True)
    with monkeypatch.context() as patch:
        patch.setattr(f"certify.{where}", interrupt)
        assert partial_result(lambda: repr(result)) is result
    assert repr(result) == repr(certify.geometry(ROWS, list=True))
    assert result.decided
