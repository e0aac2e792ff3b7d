"""The command line: statuses, messages, files and interruptions."""

import errno
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from certify import cli
from certify.catalogue.families import build
from tests.support import ROOT, run

EXAMPLE = ROOT / "examples" / "three-lines.csv"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.fixture
def call(tmp_path, monkeypatch):
    """The command line within this process: (status, standard output, standard error)."""
    monkeypatch.chdir(tmp_path)

    def call(*words, stdin=None):
        monkeypatch.setattr(sys, "argv", ["certify", *map(str, words)])
        with CliRunner().isolation(input=stdin) as (out, err, _):
            with pytest.raises(SystemExit) as stop:
                cli.main()
            sys.stdout.flush()
            sys.stderr.flush()
            return stop.value.code, *(stream.getvalue().decode().replace(os.linesep, "\n") for stream in (out, err))

    return call


def write(name, text):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    return name


def test_the_report_reads_as_the_ladder(call):
    status, out, err = call("check", EXAMPLE, "--inliers", "0-2")
    assert (status, err) == (0, "")
    assert out.startswith("4 atoms in R^3, exact")
    rungs = [line.split("  ")[0] for line in out.splitlines()[:-1] if line[:3] in ("The", "PRC", "DRC", "OMP", "BP ")]
    assert rungs == ["Theorem 14", "PRC", "DRC", "OMP", "BP"]
    assert (out.count("not met (tie)"), out.count("fails (tie)")) == (2, 1)
    assert "(3/2, sqrt(3)/2, 0) = a0 + a1" in out
    assert out.endswith("but OMP can select an outlier.\n")
    assert out.isascii()


@pytest.mark.parametrize(
    ("statement", "status"),
    [("bp and not omp", 0), ("drc or prc", 1), ("inradius > 1/2", 0), ("rip", 2), ("drc and", 2)],
)
def test_require(call, statement, status):
    assert call("check", EXAMPLE, "--inliers", "0-2", "-o", "c.json")[0] == 0
    assert call("check", EXAMPLE, "--inliers", "0-2", "--only", "bp", "--require", statement)[0] == status
    assert call("verify", "c.json", "--require", statement)[0] == status


def test_a_certificate_that_does_not_reach_the_claim_leaves_it_undecided(call):
    call("check", EXAMPLE, "--inliers", "0-2", "--only", "theorem14", "-o", "c.json")
    assert call("verify", "c.json", "--require", "not prc")[0] == 3


def test_every_way_to_name_the_inliers(call):
    whole = "1,0,4\n0,1,0\n0,0,3\n"
    routes = [
        (write("all.csv", whole), "--inliers", "0,1"),
        ("-", "--inliers", "0-1"),
        (write("rows.csv", "1,0,0\n0,1,0\n4,0,3\n"), "--rows", "--inliers", "0,1"),
        (write("gram.csv", "1,0,4\n0,1,0\n4,0,25\n"), "--gram", "--inliers", "0,1"),
        (write("phi.csv", "1,0\n0,1\n0,0\n"), "--outliers", write("psi.csv", "4\n0\n3\n")),
        ("all.csv", "--labels", write("labels.txt", "2.0\n2.0\n1.0\n"), "--class", "2"),
        (write("twice.csv", "1,-2,0,4\n0,0,1,0\n0,0,0,3\n"), "--distinct", "--inliers", "0,1"),
    ]
    for route in routes:
        status, out, _ = call("check", *route, "--json", stdin=whole)
        assert (status, json.loads(out)["values"]["dual_coherence"]["exact"]) == (0, "2*sqrt(2)/5"), route


def test_only_and_digits(call):
    answer = json.loads(
        call("check", EXAMPLE, "--inliers", "0-2", "--only", "omp,inradius", "--digits", 4, "--json")[1]
    )
    assert answer["verdicts"] == {"omp": "fails"}
    assert answer["values"]["inradius"] == {"lower": "0.866", "upper": "0.8661", "exact": "sqrt(3)/2"}


def test_list_gives_lemma_2s_signs(call):
    answer = json.loads(call("geometry", write("a.csv", "1,1\n0,1\n"), "--list", "--json")[1])
    assert {tuple(point["u"]): point["coordinates"] for point in answer["points"]} == {
        (1, 1): ["1", "sqrt(2) - 1"],
        (-1, -1): ["-1", "1 - sqrt(2)"],
        (1, -1): ["1", "-1 - sqrt(2)"],
        (-1, 1): ["-1", "1 + sqrt(2)"],
    }


def test_an_outlier_inside_the_subspace_is_pointed_out(call):
    out = call("check", write("a.csv", "1,0,1,0\n0,1,1,1\n0,0,0,1\n"), "--inliers", "0,1")[1]
    assert "Outlier 2 lies inside the inliers' span" in out


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("1,0\n2,0\n", [], "atom 1 is zero"),
        ("1,2\n3\n", [], "line 2"),
        ("1,nan\n3,4\n", [], "line 1"),
        ("1,2\n3,exp(2j)\n", [], "line 2"),
        ("1,2\n3,pi\n", [], "line 2"),
        ("1,2\n3,10**10**10\n", [], "limit"),
        ("1,2\n3,1e999999999\n", [], "limit"),
        (f"1,2\n3,{'(' * 1000}1{')' * 1000}\n", [], "limit"),
        ("1,2\n3,__import__('os').mkdir('x')\n", [], "line 2"),
        ("1,2\n3,\x1b[2J\n", [], "line 2"),
        ("", [], "a.csv"),
        ("1,2\n3,4\n", ["--inliers", "2"], "out of range"),
        ("1,2\n2,1\n", ["--gram"], "not positive semidefinite"),
        ("1,2\n3,4\n", ["--digits", "0"], "--digits"),
        ("1,2\n3,4\n", ["--time-limit", "-1"], "--time-limit"),
        ("1,2\n3,4\n", ["--only", "rip"], "--only"),
        ("1,2\n3,4\n", ["--no-normalize", "--only", "theorem14"], "--only"),
        ("1,2\n3,4\n", ["--class", "1"], "--class"),
        ("1,2\n3,4\n", ["--colour"], "--colour"),
        ("1,2\n3,4\n", ["-o", "a.csv"], "overwrite the input"),
        ("1,2\n3,4\n", ["-o", "missing/c.json"], "folder"),
    ],
    ids=lambda value: None if isinstance(value, list) else ascii(value[:24]),
)
def test_bad_input_gets_one_line_and_spares_the_earlier_certificate(call, tmp_path, text, words, message):
    write("c.json", "earlier")
    status, out, err = call("check", write("a.csv", text), "--inliers", "0", "-o", "c.json", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert err[:-1].isprintable()
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {"a.csv": text, "c.json": "earlier"}


@pytest.mark.parametrize(
    ("text", "words", "status"),
    [
        ("1,0,4\n0,1,0\n0,0,3\n", ["--inliers", "1,0"], 0),
        ("2,0,4*sqrt(2)\n0,1/3,0\n0,0,3*sqrt(2)\n", [], 0),
        ("1,0,4\n0,1,0\n4,0,25\n", ["--gram"], 0),
        ("1,0,4\n0,1,0\n0,0,3\n", ["--inliers", "0,2"], 4),
        ("1,0,4\n0,1,0\n0,0,3\n", ["--no-normalize"], 4),
        ("-1,0,4\n0,1,0\n0,0,3\n", [], 4),
        ("0,1,4\n1,0,0\n0,0,3\n", [], 4),
        ("1,0,4\n0,1,0\n0,0,3+1e-99\n", [], 4),
        ("1,0,4\n0,1,0\n4,0,26\n", ["--gram"], 4),
        ("1,0\n0,1\n0,0\n", [], 4),
        ("1,0,4\n0,1,0\n0,0,3\n0,0,0\n", [], 4),
    ],
)
def test_against(call, text, words, status):
    call("check", write("a.csv", "1,0,4\n0,1,0\n0,0,3\n"), "--inliers", "0,1", "-o", "c.json")
    found, out, _ = call("verify", "c.json", "--against", write("b.csv", text), *words, "--json")
    assert (found, json.loads(out)["valid"]) == (status, status == 0)


def test_against_across_two_ways_of_writing_a_field(call):
    call("geometry", write("a.csv", "1,2*cos(pi/5)\n0,1\n"), "-o", "c.json")
    assert call("verify", "c.json", "--against", write("b.csv", "sqrt(3),1+sqrt(5)\n0,2\n"))[0] == 0
    assert call("verify", "c.json", "--against", write("b.csv", "1,1-sqrt(5)\n0,2\n"))[0] == 4


def test_verify_tells_its_outcomes_apart(call, tmp_path):
    call("check", EXAMPLE, "--inliers", "0-2", "-o", "good.json")
    text = (tmp_path / "good.json").read_text()
    write("bad.json", text.replace('"bp": "holds"', '"bp": "fails"'))
    status, out, _ = call("verify", "good.json")
    assert (status, "VALID" in out, "sqrt(3)/2" in out, "BP is guaranteed" in out) == (0, True, True, True)
    status, out, _ = call("verify", "good.json", "bad.json", "--json")
    assert (status, [part["valid"] for part in json.loads(out)["certificates"]]) == (4, [True, False])
    assert "claims.verdicts.bp" in call("verify", "bad.json")[1]
    assert call("verify", write("cut.json", text[:99]))[0] == call("verify", "missing.json")[0] == 2
    status, out, _ = call("verify", "good.json", "--time-limit", "1e-9", "--json")
    assert (status, json.loads(out)["valid"]) == (3, None)


def test_the_catalogue_feeds_the_other_commands(call):
    assert "icosahedron" in call("catalog")[1]
    assert json.loads(call("geometry", "-", "--json", stdin=call("catalog", "D", 4)[1])[1])["dual_points"] == 24
    assert call("catalog", "union", 6, 2, 2, 4, "-o", "u.csv")[0] == 0
    assert json.loads(call("check", "u.csv", "--labels", "u.labels.txt", "--class", 1, "--json")[1])["rank"] == 2
    assert call("catalog", "icosahedorn")[0] == 2


@pytest.mark.parametrize("limit", ["1e-9", "0.03", "0.3"])
def test_the_time_limit_leaves_a_certificate_of_what_is_proved(call, limit):
    write("a.csv", build("random 13 36").csv())
    status, out, _ = call("geometry", "a.csv", "--time-limit", limit, "-o", "c.json", "--json")
    answer = json.loads(out)
    assert (status, answer["dual_points"]) == (3, None)
    assert float(answer["values"]["inradius"]["lower"]) < 0.2 < float(answer["values"]["inradius"]["upper"]) + 0.05
    assert json.loads(call("verify", "c.json", "--json")[1])["values"] == answer["values"]


def test_what_is_out_of_reach_gets_bounds_and_a_reason(call):
    status, out, _ = call("geometry", write("a.csv", build("random 24 60").csv()))
    assert (status, "too many to list" in out, "time limit" in out) == (3, True, False)


def test_ctrl_c_reports_and_saves_what_is_proved(call, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("certify.search.enumeration.Enumeration.run", interrupt)
    status, out, _ = call("check", EXAMPLE, "--inliers", "0-2", "-o", "c.json", "--json")
    answer = json.loads(out)
    assert (status, answer["verdicts"]["theorem14"], answer["verdicts"]["drc"]) == (3, "fails", "undecided")
    assert call("verify", "c.json")[0] == 0


@pytest.mark.parametrize(
    "words", [("check", EXAMPLE, "--inliers", "0-2"), ("hunt", "drc and not prc", "--exhaustive", "--jobs", "1")]
)
def test_a_tex_file_gets_the_latex_and_never_the_certificate(call, tmp_path, words):
    status, out, _ = call(*words, "--latex", "-o", "x.tex")
    assert status == 0 and "\\begin{" in out and (tmp_path / "x.tex").read_text("utf-8") == out
    status, _, err = call(*words, "-o", "x.tex")
    assert status == 2 and "Add --latex" in err and (tmp_path / "x.tex").read_text("utf-8") == out
    assert call(*words, "--latex", "-o", "c.json")[:2] == (0, out)
    assert call("verify", "c.json")[0] == 0


def test_a_closed_pipe_on_windows_changes_neither_the_status_nor_the_certificate(call, monkeypatch):
    def closed(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr("click.echo", closed)
        patch.setattr("os.dup2", lambda *_: None)
        assert call("check", EXAMPLE, "--inliers", "0-2", "-o", "c.json")[0] == 0
        assert call("check", EXAMPLE, "--inliers", "0-2", "--require", "prc")[0] == 1
        assert call("check", "missing.csv")[0] == 2
    assert call("verify", "c.json")[0] == 0


@posix
@pytest.mark.parametrize("closing", ["<&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_lose_no_certificate(tmp_path, closing):
    def status(*words):
        command = ["sh", "-c", f'"$@" {closing}', "sh", sys.executable, "-m", "certify", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode

    assert status("check", EXAMPLE, "--inliers", "0-2", "-o", "c.json") == 0
    assert status("verify", "c.json", "--require", "bp", "--against", EXAMPLE, "--inliers", "0-2") == 0
    assert status("check", "missing.csv") == 2


def test_ctrl_c_in_verify_leaves_the_later_certificates_unchecked(call, monkeypatch):
    call("check", EXAMPLE, "--inliers", "0-2", "-o", "c.json")
    begun = []
    monkeypatch.setattr(
        "certify.kernel.certificate.replay", lambda _: begun.append(1) or signal.raise_signal(signal.SIGINT)
    )
    status, out, _ = call("verify", "c.json", "c.json")
    assert (status, out.count("NOT CHECKED"), len(begun)) == (3, 2, 1)


@posix
@pytest.mark.parametrize("sent", [[signal.SIGINT], [signal.SIGTERM], [signal.SIGTERM] * 3])
def test_a_terminal_shows_progress_and_a_signal_ends_the_search(tmp_path, sent):
    import pty

    (tmp_path / "a.csv").write_text(build("random 13 36").csv())
    screen, terminal = pty.openpty()
    words = [sys.executable, "-m", "certify", "geometry", "a.csv", "--json", "--time-limit", "0", "-o", "c.json"]
    with subprocess.Popen(
        words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as child:
        os.close(terminal)
        shown = b""
        while b"the walk has found" not in shown:
            shown += os.read(screen, 4096)
        for number in sent:
            child.send_signal(number)
            time.sleep(0.002)
        answer = json.loads(child.stdout.read())
    os.close(screen)
    assert (child.returncode, answer["rank"]) == (3, 13)
    assert "interrupted" in answer["notes"][-1]
    assert json.loads((tmp_path / "c.json").read_text("utf-8"))["claims"]["rank"] == 13


def test_a_cp1252_console_and_optimised_python(tmp_path):
    (tmp_path / "字典.csv").write_text("1,0,4\n0,1,0\n0,0,3\n")
    settings = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONOPTIMIZE": "2"}
    done = run("check", "字典.csv", "--inliers", "0,1", cwd=tmp_path, env=settings)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u5b57" in done.stdout


def test_a_small_check_loads_no_heavy_library():
    settings = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    loaded = {
        line.split("|")[-1].strip()
        for line in run("check", EXAMPLE, "--inliers", "0", env=settings).stderr.splitlines()
    }
    assert "flint" in loaded
    assert not loaded & {"sympy", "scipy", "mpmath", "rich", "joblib", "matplotlib", "h5py", "openpyxl"}


@pytest.mark.parametrize(
    "words", [("check", "missing.csv", "--inliers", "0"), ("check", "--unknown"), ("verify", "missing.json"), ("none",)]
)
def test_bad_input_gets_one_object_too(call, words):
    status, out, err = call(*words, "--json")
    assert json.loads(out) == {"error": err.strip().removeprefix("certify: "), "status": 2}
    assert status == 2


def test_the_time_limit_holds_while_reading(call, monkeypatch):
    monkeypatch.setattr("certify.questions.run.READING", 0)
    monkeypatch.setattr("certify.questions.run.GRACE", 0)
    status, out, _ = call("check", EXAMPLE, "--inliers", "0", "--time-limit", "1e-9", "--json")
    assert (status, json.loads(out)) == (3, {"error": "Time ran out before there was anything to report.", "status": 3})


def test_an_interruption_while_reading_gets_one_object(call, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("certify.questions.problem.load", interrupt)
    status, out, _ = call("check", EXAMPLE, "--inliers", "0", "--json")
    assert (status, json.loads(out)["error"]) == (3, "Interrupted before there was anything to report.")
