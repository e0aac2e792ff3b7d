"""The course runs from top to bottom. Its cells assert what its text says."""

import ast

import nbformat
import pytest
from nbclient import NotebookClient

import certify
from tests.support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_course_has_five_parts():
    assert [path.name[0] for path in NOTEBOOKS] == list("12345")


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
    assert {"image/png", "text/markdown"} <= kinds


@each
def test_a_notebook_uses_only_the_public_interface(path):
    tree = ast.parse("\n".join(cell.source for cell in code_cells(nbformat.read(path, as_version=4))))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.module.startswith("certify")
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") and node.attr != "proof"
            assert getattr(node.value, "id", "") != "certify" or node.attr in certify.__all__
