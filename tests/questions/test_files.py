"""A full disk, a kill or a closed pipe leaves no half-written certificate, and destroys no earlier one."""

import os
import signal
import subprocess
import sys

import pytest

import certify
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, signals and pipes")

ATOMS = "1,0,1,0,0\n0,1,1,0,0\n0,0,0,1,2\n"
EARLIER = "the earlier certificate"
CHECK = ("check", "a.csv", "--inliers", "0,1")
COMMANDS = [
    CHECK,
    ("geometry", "a.csv"),
    ("sparsity", "a.csv"),
    ("cluster", "a.csv", "--labels", "labels.txt"),
    ("pursue", "a.csv", "--signal", "1,1,1"),
    ("hunt", "not prc", "--shrink", "0", "--jobs", "1"),
    ("catalog", "icosahedron"),
]
FULL = "resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))"  # no file can grow past 50 bytes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.csv": ATOMS, "labels.txt": "a\na\na\nb\nb\n", "c.json": EARLIER}.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def run(words, before="pass", stdout=subprocess.PIPE, stdin=subprocess.DEVNULL):
    """The command line, in a process of its own that first runs some code."""
    code = f"import os, resource, signal; from certify.cli import main; {before}; main()"
    command, settings = [sys.executable, "-B", "-c", code, *words], os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True, env=settings)


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: words[0])
def test_a_full_disk_changes_nothing(folder, words):
    before, done = contents(folder), run([*words, "-o", "c.json"], FULL)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "Cannot write 'c.json'" in done.stderr
    assert contents(folder) == before


def test_a_full_disk_leaves_no_new_file(folder):
    before = contents(folder)
    assert run([*CHECK, "-o", "new.json"], FULL).returncode == 2
    assert contents(folder) == before


@pytest.mark.parametrize("target", ["c.json", "new.json"])
@pytest.mark.parametrize("moment", ["amid the bytes", "before the renaming"])
def test_a_kill_leaves_only_a_hidden_draft(folder, target, moment):
    fatal = "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); signal.signal(signal.SIGXFSZ, signal.SIG_DFL)"
    code, cause, whole = {
        "amid the bytes": (f"{fatal}; {FULL}", signal.SIGXFSZ, False),
        "before the renaming": ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)", signal.SIGKILL, True),
    }[moment]
    before = contents(folder)
    assert run([*CHECK, "-o", target], code).returncode == -cause
    after = contents(folder)
    (draft,) = after.keys() - before.keys()
    assert draft.startswith(".certify-") and after.pop(draft).endswith("\n}\n") == whole
    assert after == before


def test_ctrl_c_during_writing_changes_nothing(folder):
    before = contents(folder)
    done = run([*CHECK, "-o", "c.json"], "os.fsync = lambda _: signal.default_int_handler(0, None)")
    assert (done.returncode, "Traceback" in done.stderr) == (3, False)
    assert contents(folder) == before


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("more", [(), ("--json",)])
def test_a_closed_pipe_does_not_cost_the_certificate(closed_pipe, more):
    done = run([*CHECK, "-o", "c.json", *more], stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")
    assert certify.verify("c.json").valid


def test_a_certificate_can_go_down_a_pipe_and_a_closed_one_is_reported(closed_pipe):
    assert run([*CHECK, "-o", "/dev/stdout"]).stdout.startswith('{\n "format"')
    done = run([*CHECK, "-o", "/dev/stdout"], stdout=closed_pipe)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_a_full_disk_under_the_report_does_not_cost_the_certificate(folder):
    (folder / "log").write_text("x" * 10_000, "utf-8")
    with open("log", "a") as log:
        done = run([*CHECK, "-o", "c.json"], FULL.replace("50", "10_000"), stdout=log)
    assert (done.returncode, done.stderr) == (2, "certify: Cannot write the report: File too large.\n")
    assert certify.verify("c.json").valid


def test_a_redirected_file_is_not_replaced(folder):
    before = contents(folder)
    with open("c.json", "a") as log, open("a.csv") as atoms:
        assert "standard output" in run([*CHECK, "-o", "/dev/stdout"], stdout=log).stderr
        assert "the input" in run(["geometry", "-", "-o", "a.csv"], stdin=atoms).stderr
    assert contents(folder) == before


def test_an_input_is_known_under_another_name(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    for atoms, labels, output in (("~/a.csv", "labels.txt", "a.csv"), ("a.csv", "labels.txt:0", "~/labels.txt")):
        with pytest.raises(certify.InputError, match="overwrite the input"):
            certify.cluster(atoms, labels, output=output)


def test_a_read_only_certificate_is_refused_before_the_work(folder, monkeypatch):
    (folder / "c.json").chmod(0o444)
    if os.geteuid() == 0:  # root may write anything
        monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o200))
    with pytest.raises(certify.InputError, match="read-only"):
        certify.geometry("absent.csv", output="c.json")


def test_a_link_the_permissions_and_a_long_name_are_kept(folder):
    long = folder / ("字" * 83 + ".json")
    long.write_text(EARLIER, "utf-8")
    long.chmod(0o600)
    (folder / "link.json").symlink_to(long)
    certify.geometry("a.csv", output="link.json")
    assert (folder / "link.json").is_symlink()
    assert (long.stat().st_mode & 0o777, certify.verify(long).valid) == (0o600, True)


@pytest.mark.parametrize(("name", "option"), [("prc.csv", {"save_flips": "~"}), ("in.svg", {"plot": "~/in.svg"})])
def test_an_input_under_a_tilde_is_not_overwritten(name, option, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / name).write_text(text := "5,0,4\n0,5,0\n0,0,3\n")
    with pytest.raises(certify.InputError, match="overwrite the input"):
        certify.check(f"~/{name}", [0, 1], only="prc", **option)
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize(
    "options",
    [
        {"coq": "out", "output": "out/Statement.v"},
        {"save_flips": "out", "output": "out/prc.csv"},
        {"coq": "out", "save_flips": "out"},
    ],
)
def test_two_options_do_not_write_over_each_other(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("out")
    with pytest.raises(certify.InputError, match=r"may replace a file|the same folder"):
        certify.check("5,0,4; 0,5,0; 0,0,3", [0, 1], only="prc", **options)
    assert not os.listdir("out")
