"""The examples in the README and the manual run as written, and their links lead somewhere."""

import doctest
import re
import shlex
import shutil

import pytest

from certify.search import double_description
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=name)
def test_python_examples(page, folder):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "python")), {}, name(page), None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert (failed, tried > 0) == (0, True)


def commands(page):
    """Each `certify` command and the output shown for it, if any."""
    for block in blocks(page, "sh", "console"):
        if block.startswith("$ "):
            yield from re.findall(r"^\$ certify (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        else:
            yield from ((line, "") for line in re.findall(r"^certify (.*)", block, re.M))


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=name)
def test_command_examples(page, folder):
    for line, shown in commands(page):
        done = run(*shlex.split(re.sub(r" > [\w.]+$", "", line), comments=True), cwd=folder)
        assert (done.stderr, done.returncode in (0, 1)) == ("", True), line
        stdout = done.stdout if double_description.installed() else done.stdout.replace("by the walk", "by pycddlib")
        assert not shown or doctest.OutputChecker().check_output(shown, stdout, FLAGS), done.stdout


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "proofs").rglob("*.md"))], ids=name)
def test_links(page):
    targets = re.findall(r"\]\(([^()#\s:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_specifications_example_is_a_valid_certificate():
    (example,) = blocks(ROOT / "docs" / "certificate.md", "json")
    assert run("verify", "-", stdin=example).returncode == 0
