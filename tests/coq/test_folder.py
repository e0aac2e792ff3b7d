"""The folder is complete, and writing it loses nothing of the user's."""

import re

import pytest

import certify
from certify.exact.errors import InputError
from tests.coq.support import THREE_LINES, beside_two_axes, claim


def export(folder):
    return certify.check(THREE_LINES, "0-2", coq=folder)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_holds_every_file_of_the_library_that_it_loads(tmp_path):
    export(tmp_path / "new")
    sources = {path.stem: path.read_text() for path in tmp_path.rglob("*.v")}
    loaded = {
        name
        for text in sources.values()
        for names in re.findall(r"From Certify Require \w+ (.*)\.", text)
        for name in names.split()
    }
    assert "Definitions" in loaded and loaded <= {*sources}
    assert (tmp_path / "new" / "Makefile").is_file() and (tmp_path / "new" / "Certify" / "Makefile").is_file()


def test_a_second_export_replaces_only_what_differs(tmp_path):
    export(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    written = (tmp_path / "Certify" / "Definitions.v").stat().st_mtime_ns
    certify.check(beside_two_axes((0, 0, 1)), [0, 1], coq=tmp_path)
    assert claim(tmp_path)[0] == "Theorem14 Pi"
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "Certify" / "Definitions.v").stat().st_mtime_ns == written


@pytest.mark.parametrize("name", ["Makefile", "thesis.tex"])
def test_a_folder_of_other_files_is_refused(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="already holds other files"):
        export(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


@pytest.mark.parametrize("name", ["Statement.v", "README.md", "Certify/Theory/Ladder.v"])
def test_an_edited_file_is_not_overwritten(name, tmp_path):
    export(tmp_path)
    (tmp_path / name).write_text("(* mine *)")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"would overwrite your changes to {name}"):
        export(tmp_path)
    assert contents(tmp_path) == before


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    export(tmp_path / "proof")
    (tmp_path / "proof" / "Proof.v").unlink()
    (tmp_path / "proof" / "Proof.v").symlink_to(tmp_path / "elsewhere.v")
    with pytest.raises(InputError, match="would overwrite"):
        export(tmp_path / "proof")
    assert not (tmp_path / "elsewhere.v").exists()


@pytest.mark.parametrize("name", ["file", "missing/proof"])
def test_a_path_that_cannot_be_a_folder_is_refused(name, tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="is not a folder, or the folder above it does not exist"):
        export(tmp_path / name)
    assert contents(tmp_path) == {tmp_path / "file": b"mine"}
