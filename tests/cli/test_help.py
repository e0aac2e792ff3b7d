"""Help, and what a mistyped word is answered with."""

import re
import shlex

import pytest
from click.testing import CliRunner

import certify
from certify import InputError
from certify.cli.group import certify as command_line
from certify.cli.help import EXAMPLES
from certify.questions.commands import COMMANDS
from tests.support import run

CORNER = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]


def invoked(*words):
    return CliRunner().invoke(command_line, words, standalone_mode=False, catch_exceptions=False)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_shows_an_example(name):
    assert re.search(rf"Example:\s+certify {name} ", invoked(name, "--help").output)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in EXAMPLES.values():
        assert invoked(*shlex.split(example)[1:]).return_value == 0, example


def test_options_are_grouped_and_the_commands_own():
    text = " ".join(invoked("sparsity", "--help").output.split())
    order = [
        text.index(word) for word in ("The question:", "--level M", "Rounded data:", "Reading the file:", "--gram")
    ]
    assert order == sorted(order)
    assert "levels, constants, gram." in text and "ladder" not in text and "--rank" not in text


def test_a_mistyped_command_gets_a_suggestion():
    done = run("chek", "a.csv")
    assert (done.returncode, done.stderr) == (2, "certify: There is no command 'chek'. Did you mean check?\n")


def test_a_name_with_a_blank_is_told_to_take_quotes():
    done = run("sparsity", "paley", "13")
    assert (done.returncode, done.stdout) == (2, "") and "'13' is one too many. Put quotes around" in done.stderr


def test_names_match_in_any_case():
    assert invoked("Geometry", "icosahedron", "--Engine", "WALK", "--only", "Inradius").return_value == 0
    assert certify.check(CORNER, [0, 1], only="DRC", require="DRC AND NOT Tie(PRC) and Inradius < GoldenRatio").required


def test_a_label_keeps_its_case():
    result = certify.cluster([[1, 2, 0, 0, 0], [0, 0, 1, 2, 3]], list("AAaaa"), exact_labels=True)
    assert result.satisfies("SIZE(A) == 2 and size(a) == 3")


@pytest.mark.parametrize("options", [{"only": "inraduis"}, {"require": "inraduis > 0"}])
def test_a_mistyped_name_gets_a_suggestion(options):
    with pytest.raises(InputError, match=r"Did you mean inradius\?"):
        certify.check(CORNER, [0, 1], **options)


def test_pythons_messages_name_pythons_keywords():
    with pytest.raises(InputError, match=r"as_written=True and recognize=True .* `tolerance`"):
        certify.check(CORNER, [0, 1], tolerance=0.1, as_written=True)
    with pytest.raises(InputError, match="'--x'"):
        certify.check([[1, "--x"], [0, 1]], [0])
