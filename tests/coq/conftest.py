import shutil

import pytest

import certify
from tests.coq.support import THREE_LINES, make


@pytest.fixture(scope="session")
def _built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coq")
    certify.check(THREE_LINES, "0-2", coq=folder)
    done = make(folder)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@pytest.fixture
def built(_built_once, tmp_path):
    """A checked export of the README's example. A further export into it finds the library built."""
    return shutil.copytree(_built_once, tmp_path / "proof")
