"""The gallery is checked from its own text: every command in it is run."""

import re
import runpy
import shlex
import shutil

import pytest
from click.testing import CliRunner

import certify
from certify.cli.group import certify as command_line
from tests.support import ROOT

GALLERY = ROOT / "proofs" / "gallery"
PAGES = {path: path.read_text("utf-8") for path in sorted(GALLERY.glob("*.md"))}
COMMANDS = [shlex.split(line)[1:] for text in PAGES.values() for line in re.findall("^certify .*", text, re.M)]
CHECKS = [words for words in COMMANDS if words[0] == "verify"]
MAKERS = [words for words in COMMANDS if words[0] != "verify"]
ROWS = [
    [cell.strip(" `") for cell in line.split("|")[1:-1]]
    for line in re.findall(r"^\| `.*", PAGES[GALLERY / "catalogue.md"], re.M)
]


def succeed(words):
    done = CliRunner().invoke(command_line, words, standalone_mode=False, catch_exceptions=False)
    assert done.return_value == 0, done.output


@pytest.mark.parametrize("words", CHECKS, ids=lambda words: words[1])
def test_each_certificate_proves_its_statement(words, monkeypatch):
    monkeypatch.chdir(GALLERY)
    assert {"--against", "--require"} <= {*words}
    succeed(words)


@pytest.mark.parametrize("words", MAKERS, ids=lambda words: words[-1])
def test_each_command_makes_such_a_certificate(words, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if words[0] != "hunt":
        shutil.copy(GALLERY / words[1], tmp_path)
    succeed(words + ["--jobs", "1"] * (words[0] == "hunt"))
    (matrix,) = tmp_path.glob("*.csv")
    assert matrix.read_text("utf-8") == (GALLERY / matrix.name).read_text("utf-8")
    succeed(next(check for check in CHECKS if check[1] == words[-1]))


def test_every_file_is_checked_and_every_link_leads_somewhere():
    certificates = {path.name for path in GALLERY.glob("*.json")}
    assert certificates == {words[1] for words in CHECKS} == {words[-1] for words in MAKERS}
    assert {path.name for path in GALLERY.glob("*.csv")} == {words[3] for words in CHECKS}
    for path in [*PAGES, GALLERY.parent / "README.md"]:
        for link in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / link).exists(), link


def test_floating_point_gets_the_tie_wrong(capsys):
    runpy.run_path(str(GALLERY / "float_tie.py"))
    printed = capsys.readouterr().out
    assert printed.endswith("PRC holds\n") and printed in PAGES[GALLERY / "float-tie.md"]


def test_the_hunt_finds_the_added_inlier(capsys):
    runpy.run_path(str(GALLERY / "added_inlier.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "PROVED SMALLEST" in printed
    rows = [",".join(line.split()) for line in printed.splitlines() if re.fullmatch(r"( +-?\d)+", line)]
    assert rows == (GALLERY / "added.csv").read_text("utf-8").split()


def test_every_choice_of_rows_of_the_prime_dft_has_full_spark(capsys):
    runpy.run_path(str(GALLERY / "prime_dft.py"), run_name="__main__")
    assert capsys.readouterr().out in PAGES[GALLERY / "fourier.md"]


@pytest.mark.parametrize("size", [3, 4])
def test_theorem_14_is_sharp_at_larger_sizes(size):
    assert certify.check(certify.catalog("simplex", 2 * size - 1), range(size)).satisfies("tie(theorem14) and tie(bp)")


@pytest.mark.parametrize("row", [row for row in ROWS if len(row[6]) < 4], ids=lambda row: row[0])
def test_the_cheap_rows_of_the_catalogue(row):
    name, atoms, rank, inradius, decimal, coherence, points, *levels = row
    entry = certify.catalog(name)
    counts = f"atoms == {atoms} and rank == {rank} and dual_points == {points}"
    values = f"inradius == {inradius} and 0 <= inradius - {decimal} < 1e-6 and coherence == {coherence}"
    assert certify.geometry(entry).satisfies(f"{counts} and {values}")
    sparsity = certify.sparsity(entry, jobs=1)
    assert [*sparsity.levels.values(), sparsity.spark] == list(map(int, levels))


@pytest.mark.parametrize("line", re.findall(r"^\| `(?!spikes-hadamard 1).*", PAGES[GALLERY / "constants.md"], re.M))
def test_the_cheap_rows_of_the_constants(line):
    name, size, *cells = (cell.strip() for cell in line.split("|")[1:-1])
    pairs = zip(("babel_function", "erc", "nsc", "ric_lower", "ric_upper"), cells, strict=True)
    stated = " and ".join(f"{key} == {x[1:-1]}" if x[0] == "`" else f"0 <= {key} - {x} < 1e-6" for key, x in pairs)
    entry = certify.catalog(name.strip("`"))
    assert certify.sparsity(entry, int(size), only="coherence", require=stated, jobs=1).required == "holds"
