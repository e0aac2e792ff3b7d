"""The course runs from top to bottom. Its cells assert what its text says."""

import ast
import re

import nbformat
import pytest
from nbclient import NotebookClient

import certify
from tests.support import ROOT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SOLUTIONS = sorted((ROOT / "notebooks" / "solutions").glob("*.ipynb"))
SOLVED = re.compile(r"^\*\*(\d)\.\*\*", re.M)
each = pytest.mark.parametrize("path", LESSONS + SOLUTIONS, ids=lambda path: f"{path.parent.name}/{path.stem}")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose(path):
    return "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown")


def test_each_exercise_is_solved_apart_from_its_lesson():
    assert [path.name[0] for path in LESSONS] == list("1234567")
    for lesson, solutions in zip(LESSONS, SOLUTIONS, strict=True):
        exercises = prose(lesson).partition("## Exercises")[2]
        asked = re.findall(r"^(\d)\. (.*)", exercises, re.M)
        assert [number for number, _ in asked] == SOLVED.findall(prose(solutions)) != []
        assert all(question in prose(solutions) for _, question in asked)
        assert f"(solutions/{solutions.name})" in exercises and not SOLVED.search(exercises)


@each
def test_a_notebook_runs_without_errors_or_warnings(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    for widget in (
        notebook.metadata.get("widgets", {})
        .get("application/vnd.jupyter.widget-state+json", {})
        .get("state", {})
        .values()
    ):
        outputs += widget["state"].get("outputs", [])
    assert [each for each in outputs if each["output_type"] == "error" or each.get("name") == "stderr"] == []


@each
def test_a_notebook_is_small_and_reads_without_running(path):
    cells = code_cells(nbformat.read(path, as_version=4))
    kinds = {kind for cell in cells for output in cell.outputs for kind in output.get("data", ())}
    assert path.stat().st_size < 275_000
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert path in SOLUTIONS or {"image/png", "text/markdown"} <= kinds


@each
def test_a_notebook_uses_only_the_public_interface(path):
    tree = ast.parse("\n".join(cell.source for cell in code_cells(nbformat.read(path, as_version=4))))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.module.startswith("certify")
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") and node.attr != "proof"
            assert getattr(node.value, "id", "") != "certify" or node.attr in certify.__all__
