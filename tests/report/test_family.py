"""The lemma, the worked example and the phase diagram of a family."""

import math
import shutil
import subprocess

import pytest

from tests.kernel.family.support import CIRCLING, EQUICORRELATED, TILT, ask
from tests.support import ROOT, run


def test_the_lemma():
    text = ask(TILT, [0, 1], 0, "pi/2").latex()
    assert r"\mathcal{R}(\Phi)) < r(\mathcal{K}(\pm\Phi))$, holds if and only if $t > \frac{\pi }{4}$." in text
    assert r"$t > \arccos\left(\frac{1}{3}\right)$" in text


@pytest.mark.parametrize(
    ("statement", "said"), [("t > pi/4 implies prc", "is true for every $t$"), ("prc", "is false at")]
)
def test_the_lemma_states_what_was_required(statement, said):
    text = ask(TILT, [0, 1], 0, "pi/2", only="prc", require=statement).latex()
    assert said in " ".join(text.split(r"\end{proposition}")[0].split())


@pytest.mark.parametrize(
    ("family", "only", "clauses"),
    [
        (TILT, "omp,bp", "subspace-sparse recovery by each of OMP and BP holds if and only if t > 0"),
        (TILT, "theorem14,PRC", "the PRC holds if and only if t > pi/4"),
        (CIRCLING, "prc,bp", "subspace-sparse recovery by BP holds for every t in the range"),
    ],
)
def test_the_report_ends_with_its_conclusion(family, only, clauses):
    last = " ".join(repr(ask(family, [0, 1], 0, "pi/2", only=only)).split("\n\n")[-1].split())
    assert last == f"For 0 <= t <= pi/2, with the atoms scaled to length 1, {clauses}."


def test_a_false_statement_is_reported_once():
    words = "--inliers", "0,1", "--from", "0", "--to", "1", "--only", "prc", "--require", "t > 0 implies prc"
    done = run("family", ROOT / "examples" / "tilt.csv", *words)
    assert (done.returncode, done.stdout.count("is false")) == (1, 1)


def test_the_worked_example_puts_in_the_formulas():
    assert "If t >= pi/4, that is 2*sin(t)/sqrt(5) < 1/3." in ask(CIRCLING, [0, 1], 0, "pi/2").explain()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("name", "explain"), [("rho", False), ("my_t", True)])
def test_the_latex_compiles(name, explain, tmp_path):
    gram = [[name if entry == "t" else entry for entry in row] for row in EQUICORRELATED]
    result = ask(gram, [0, 1, 2], -1, 1, gram=True, parameter=name, only="prc,inradius,subspace_coherence")
    (tmp_path / "lemma.tex").write_text(result.latex(standalone=True, explain=explain))
    done = subprocess.run(["pdflatex", "-halt-on-error", "lemma.tex"], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("asked", [{"inliers": [0, 1]}, {"inliers": None, "level": 2}])
def test_each_margin_is_positive_where_its_verdict_holds(asked, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr("certify.search.family.margins.SAMPLES", 8)
    result = ask([*TILT, [1, 1, 3]], low=0, high="pi/2", verdicts_only=True, **asked)
    curves = [line for line in result.plot().axes[0].lines if not line.get_label().startswith("_")]
    assert len(curves) == 5
    for pieces, curve in zip(result.verdicts.values(), curves, strict=True):
        for t, margin in zip(*curve.get_data(), strict=True):
            assert not math.isnan(margin)
            assert abs(margin) < 1e-4 or (margin > 0) == (pieces.at(t) == "holds")
