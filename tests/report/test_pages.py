"""Propositions, worked examples and the display in notebooks."""

import json
import re
import shutil
import subprocess
from html import unescape

import pytest
from markdown_it import MarkdownIt

import certify
from certify.exact.errors import OutOfTime
from certify.notation.tex import written
from certify.report.worked import atoms
from tests.report.support import KINDS, NAMES, THREE_LINES, example
from tests.support import run

needs_pdflatex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")


def stated(kind):
    """The proposition alone, on one line."""
    return " ".join(example(kind).latex().split(r"\end{proposition}")[0].split())


def compiled(text, folder):
    (folder / "page.tex").write_text(text, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1", check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


@needs_pdflatex
def test_every_page_compiles_with_amsmath_alone_and_fits(tmp_path):
    parts = [example(kind).latex(explain=explain) for kind in KINDS for explain in (False, True)]
    lines = [r"\documentclass{article}\usepackage{amsmath}\begin{document}", *parts, r"\end{document}"]
    assert "Overfull" not in compiled("\n\n".join(lines), tmp_path)


@needs_pdflatex
def test_a_standalone_document_compiles_as_it_is_printed(tmp_path):
    done = run("check", THREE_LINES, "--inliers", "0-2", "--latex", "--standalone", "--require", "bp and prc")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1] == '% The required statement "bp and prc" is false.'
    compiled(done.stdout, tmp_path)


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("sqrt((5 + 2*sqrt(5))/15)", r"\sqrt{\frac{5+2\sqrt{5}}{15}}"),
        ("2*(-3*4)", r"2\left(-3\cdot 4\right)"),
        ("1 - (2 - 3)", r"1-\left(2-3\right)"),
        ("-(1 + sqrt(2))/3", r"-\frac{1+\sqrt{2}}{3}"),
        ("(-2)^2 - 2**(1/3)", r"\left(-2\right)^{2}-2^{\frac{1}{3}}"),
        ("2*(1/3)", r"2\cdot \frac{1}{3}"),
        ("1/2/3", r"\frac{1}{2\cdot 3}"),
        ("0.5**2", r"\left(\frac{1}{2}\right)^{2}"),
        ("cos(3*pi/7)", r"\cos\left(\frac{3\pi }{7}\right)"),
        ("-1.50E+03", r"-1.50\cdot 10^{03}"),
        ("-" * 30 + "1", r"-\left(" * 29 + "-1" + r"\right)" * 29),
    ],
)
def test_an_entry_keeps_its_meaning_in_tex(text, tex):
    assert written(text).tex == tex


def test_a_proposition_states_the_dictionary_the_values_and_the_verdicts():
    text = stated("three lines")
    assert r"1 & \frac{1}{2} & -\frac{1}{2} & \frac{3}{2}" in text
    assert r"r(\mathcal{K}(\pm\Phi)) = \frac{\sqrt{3}}{2} = 0.866025\ldots" in text
    assert r"(PRC) is not met: $\mu(\Psi, \mathcal{R}(\Phi)) = r(" in text
    assert "OMP can select an outlier" in text and "Every BP solution" in text


def test_a_proposition_states_nothing_that_is_undecided_withheld_or_unasked():
    for kind in ("undecided", "withheld"):
        assert not re.search("PRC|DRC|OMP", stated(kind))
    assert "prc (withheld, as the data is rounded)" in " ".join(example("withheld").latex().split())
    assert r"r(\mathcal{K}(\pm\Phi)) \in [0, 1]" in stated("undecided")
    assert "PRC" in stated("verified") and not re.search("DRC|OMP|BP", stated("verified"))
    assert "uses an outlier" not in stated("outside the span")


@pytest.mark.parametrize(("kind", "how"), [("moved", "given rank"), ("recognised", "recognised")])
def test_a_proposition_says_that_the_data_were_replaced(kind, how):
    for result in (example(kind), certify.verify(example(kind))):
        text = " ".join(result.latex().split(r"\end{proposition}")[0].split())
        assert "not the data as read" in text and how in text
    assert "not the data as read" not in stated("withheld")


def test_the_worked_example_has_every_step():
    text = " ".join(example("three lines").explain().split())
    steps = [
        "G = 1 1/2 -1/2 3/4 1/2 1 1/2 3/4",
        "+0 +1 (1, sqrt(3)/3, 0) 2*sqrt(3)/3",
        "equation (7), the inradius is its reciprocal: r(K(+-Phi)) = sqrt(3)/2",
        "Equation (8)",
        "Equation (9)",
        "not met (tie) mu(Psi, D(Phi)) = r(K(+-Phi)) | sqrt(3)/2 = 0.866025... = sqrt(3)/2",
    ]
    places = [text.index(step) for step in steps]
    assert places == sorted(places)


def test_a_negative_sum_keeps_its_sign_and_a_rounded_entry_is_marked():
    text = certify.geometry([[1, "-1 - sqrt(2)", "0.123456789123456789"], [0, 0, 1]], normalize=False).explain()
    assert "-1 - sqrt(2)" in text.split("G =")[1] and "~1.01524" in text


def test_a_worked_example_that_runs_out_of_time_says_so(monkeypatch):
    def slow(*_):
        raise OutOfTime

    monkeypatch.setattr(atoms, "worked", slow)
    text = example("three lines").explain()
    assert "The dictionary" in text and "too long to write out" in text


@pytest.mark.parametrize("kind", KINDS)
def test_every_result_is_typeset_in_a_notebook_and_plain_in_a_terminal(kind):
    result = example(kind)
    for markdown in (result._repr_markdown_(), result.explain()._repr_markdown_()):
        assert markdown.count("$") % 2 == 0 and "too long to write out" not in markdown
    assert kind in ("names", "lasso-ssc") or (result.explain().isascii() and "\\" not in result.explain())


def test_names_stay_text_in_a_notebook():
    result = example("names")
    for markdown in (result._repr_markdown_(), result.explain()._repr_markdown_()):
        html = MarkdownIt("commonmark").enable("table").render(re.sub(r"\$+[^$]+\$+", "", markdown))
        tags = set(re.findall(r"<(\w+)", html))
        assert tags <= {
            "p",
            "strong",
            "ul",
            "li",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
            "code",
            "details",
            "summary",
            "pre",
        }
        open_to_mathjax = unescape(re.sub(r"(?s)<(code|pre)>.*?</\1>", "", html))
        assert not {"$", "\\", "\x1b"} & set(open_to_mathjax)
        assert all(name in unescape(re.sub("<[^>]*>", "", html)) for name in NAMES[:2])


def test_a_notebook_shows_what_verify_and_hunt_found():
    assert "VALID" in example("verified")._repr_markdown_() and "FOUND" in example("hunt")._repr_markdown_()
    assert certify.verify({"format": "other"})._repr_markdown_() is None


def test_the_options_are_the_same_in_python_and_on_the_command_line(tmp_path):
    result = certify.check(THREE_LINES, "0-2", explain=True, output=tmp_path / "c.json")
    assert repr(result) == result.explain()
    answer = json.loads(run("verify", tmp_path / "c.json", "--latex", "--json").stdout)
    assert answer["valid"] and answer["latex"] == certify.verify(result).latex()
    hunted = run("hunt", "omp and not bp", "--latex")
    assert hunted.returncode == 1 and all(line.startswith("%") for line in hunted.stdout.splitlines())
