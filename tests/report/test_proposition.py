"""A proposition can be pasted as it is."""

import hashlib
import re
import shutil
import subprocess

import pytest

import certify

CORNER = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]
RESULTS = {
    "check": lambda: certify.check("spikes-hadamard 8", [0, 1, 8]),
    "roots": lambda: certify.geometry("600-cell"),
    "cluster": lambda: certify.cluster("union 6 2 2 5"),
    "sparsity": lambda: certify.sparsity("icosahedron", level=2, jobs=1),
    "pursue": lambda: certify.pursue(CORNER, "a0 + a2", [0, 1]),
    "complex": lambda: certify.sparsity("fourier 7"),
    "family": lambda: certify.family([[1, 0, 1], [0, 1, 1], [0, 0, "t"]], [0, 1], from_=0, to=2),
}


def words(latex):
    return " ".join(latex.replace(r"\allowbreak{}", "").split())


@pytest.mark.parametrize("kind", ["check", "family"])
def test_it_cites_the_hash_of_the_saved_certificate(kind, tmp_path):
    result, path = RESULTS[kind](), tmp_path / "c.json"
    result.save(path)
    assert hashlib.sha256(path.read_bytes()).hexdigest() in words(result.latex())
    assert re.search(r"certify\}, version \d", words(result.latex()))
    path.write_bytes(path.read_bytes() + b"\n")
    assert hashlib.sha256(path.read_bytes()).hexdigest() in words(certify.verify(path).latex())


def test_it_counts_from_one_on_request():
    result = certify.pursue(CORNER, "a0 + a2", [0, 1])
    text = words(result.latex(count_from=1))
    assert r"a_{1}, \dots, a_{3}" in text and r"j \in \lbrace 1, 2\rbrace" in text and "$j$ = 1, 3" in text
    assert r"with support $\lbrace 1, 3\rbrace" in text
    with pytest.raises(certify.InputError, match="0 or 1"):
        result.latex(count_from=2)


def test_it_states_what_was_asked_and_defines_that():
    text = words(certify.check(CORNER, [0, 1], require="not prc").latex())
    assert "(PRC) is not met" in text and "The inradius" in text and r"For a set $V$" in text
    assert "DRC" not in text and "OMP" not in text


def test_a_failure_is_stated_as_what_happens():
    text = words(RESULTS["cluster"]().latex())
    assert "The hypothesis of Theorem 15 is not met: some class" in text and "false" not in text
    assert "Class 0:" in text and "Class 1:" in text and "Class 2" not in text and "Class $" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_it_fits_two_columns(tmp_path):
    body = "\n".join(make().latex() for make in RESULTS.values())
    head = r"\documentclass[twocolumn]{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "p.tex").write_text(f"{head}\n{body}\n\\end{{document}}\n")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "p.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert re.findall(r"Overfull \\hbox.*", done.stdout) == []


def test_the_signal_of_a_pursuit_combines_the_atoms_that_are_printed():
    """With five different roots, each atom is divided by its own, so the user's a0 is sqrt(2)/2 times (1, 1, 0)."""
    atoms = [(1, 1, 0), (1, 2, 0), (1, 1, 3), (1, 2, 3), (2, 3, 4)]
    units = [[f"{x}/sqrt({sum(y * y for y in atom)})" for x in atom] for atom in atoms]
    text = words(certify.pursue(units, "a0", [0, 1], rows=True).latex())
    assert r"combine the $a_j$" in text and r"\sqrt{2}" in text and "data's own" not in text
