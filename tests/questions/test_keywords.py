"""Public functions list their options, and take no others."""

import inspect
import pydoc
import re

import pytest

import certify
from certify.cli.group import certify as command_line
from certify.questions.commands import COMMANDS

ROWS = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]
QUESTIONS = [name for name in COMMANDS if name not in ("catalog", "mark")]


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_option_is_typed_and_documented_and_on_the_command_line(name):
    function = getattr(certify, name)
    parameters, page = inspect.signature(function).parameters, pydoc.render_doc(function, renderer=pydoc.plaintext)
    assert {*parameters, "as_json"} == {each.name for each in command_line.get_command(None, name).params}
    for word, parameter in parameters.items():
        assert parameter.annotation is not parameter.empty
        assert f"\n    {word}\n        " in page
    assert not re.search(r"--[a-z]", page)


@pytest.mark.parametrize(
    ("name", "positional"),
    [
        ("check", "dictionary inliers"),
        ("geometry", "dictionary inliers"),
        ("sparsity", "dictionary level"),
        ("cluster", "dictionary labels"),
        ("pursue", "dictionary signal inliers"),
        ("hunt", "statement"),
        ("verify", "certificate against inliers"),
    ],
)
def test_the_positional_arguments(name, positional):
    parameters = inspect.signature(getattr(certify, name)).parameters.values()
    assert [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY] == positional.split()


def test_every_command_is_exported():
    assert set(COMMANDS) <= set(certify.__all__)
    assert [getattr(certify, name).__name__ for name in certify.__all__] == certify.__all__


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [("check", "normalise", "normalize"), ("verify", "timelimit", "time_limit"), ("catalog", "seeds", "seed")],
)
def test_a_wrong_keyword_gets_a_suggestion(name, wrong, right):
    with pytest.raises(TypeError, match=rf"{name}\(\) has no option '{wrong}'. Did you mean '{right}'\?"):
        getattr(certify, name)(ROWS, **{wrong: 1})


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("check", "jobs"),
        ("sparsity", "engine"),
        ("sparsity", "rank"),
        ("pursue", "verdicts_only"),
        ("verify", "output"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(name, word):
    with pytest.raises(TypeError, match=f"has no option '{word}'"):
        getattr(certify, name)(ROWS, **{word: 1})


def test_a_rejection_names_the_keyword_that_would_mend_it():
    atoms = [[5, 0, 4], [0, 5, 0], [0, 0, 3]]
    certificate = certify.pursue(atoms, [1, 1, 0], [0, 1]).certificate()
    assert repr(certify.verify(certificate, against=atoms, inliers=[0, 1], require="omp")).endswith("with `signal`")
