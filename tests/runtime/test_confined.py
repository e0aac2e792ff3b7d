"""`verify` works in a child process, which no certificate can keep past its limits of time and memory."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import psutil
import pytest
from flint import arb, ctx, fmpq, fmpz, fmpz_mat

import certify
from certify.exact.clock import time_limit
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.workers import each
from certify.questions import verify as verification
from certify.runtime import confined as confinement
from certify.runtime import workers
from certify.runtime.child import ORPHANED
from certify.runtime.confined import confined
from certify.runtime.packing import pack
from tests.kernel.support import written
from tests.support import ROOT, run

pytestmark = pytest.mark.confined
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, or fork")
STORED = sorted((ROOT / "tests" / "certificates").glob("*.json"))
ATOMS = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]
AMPLE = 600


def stuck(_):
    """One call to FLINT that no one has seen the end of."""
    return fmpz(2**1277 - 1).factor()


def child_pid(_=None):
    return confined(None, [(lambda _: os.getpid(), AMPLE)])


def swollen(count):
    """Each weight takes 10 bytes to write and 41,000 to hold."""
    steps = [{"rule": "basis", "atoms": [0]}, {"rule": "weights", "weights": ["1e99999"] * count}]
    return written([[1]] * count, count, steps)


def await_end(*pids):
    for _ in range(3000):
        alive = []
        for pid in pids:
            with suppress(psutil.NoSuchProcess):
                alive += [pid] * (psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
        if not alive:
            return
        time.sleep(0.01)
    pytest.fail(f"still running: {alive}")


@pytest.fixture
def fresh():
    """No child is left from another test, which might have grown it to where it is not kept."""
    confinement._end_idle()


@pytest.mark.usefixtures("fresh")
def test_stages_feed_each_other_and_a_child_is_used_again():
    assert confined(3, [(lambda x: x + 1, AMPLE), (lambda x: 2 * x, 1e300)]) == 8
    assert child_pid() == child_pid() != os.getpid()


@pytest.mark.usefixtures("fresh")
def test_work_that_is_alone_shares_its_process_with_no_other():
    before = child_pid()
    alone = confined(None, [(lambda _: os.getpid(), AMPLE)], alone=True)
    assert before == child_pid() != alone and not psutil.pid_exists(alone)


def test_the_callers_time_limit_ends_the_child_too():
    pid = child_pid()
    with pytest.raises(OutOfTime), time_limit(0.1):
        confined(None, [(stuck, AMPLE)])
    assert not psutil.pid_exists(pid)


def test_an_answer_that_cannot_come_back_is_undecided():
    with pytest.raises(Undecided, match="could not leave"):
        confined(None, [(lambda _: (x for x in "x"), AMPLE)])


def test_a_call_that_cannot_be_interrupted_is_ended():
    pid = child_pid()
    with pytest.raises(OutOfTime):
        confined(None, [(lambda _: None, AMPLE), (stuck, 0.2)])
    assert not psutil.pid_exists(pid)
    assert child_pid() != pid


def test_a_child_whose_parent_is_killed_ends_itself(tmp_path):
    code = f"""if True:
        import os, pathlib, psutil
        from tests.runtime.test_confined import confined, stuck
        def work(parent):
            pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(os.getpid()))
            os._exit = lambda _: None  # as if the pipe were closed only once FLINT had the interpreter's lock
            psutil.Process(parent).kill()
            stuck(None)
        confined(os.getpid(), [(work, 3)])"""
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(ROOT)})
    await_end(int((tmp_path / "pid").read_text()))


def test_pursue_names_the_limit_that_its_certificate_met(monkeypatch):
    def swell(*_, **__):
        raise MemoryError

    monkeypatch.setattr(verification, "confined", swell)
    with pytest.raises(MemoryError):
        certify.pursue(from_=STORED[0])


def test_the_timer_of_finished_work_does_not_end_its_child():
    for seconds in (0.5, 5, 50):
        with suppress(OutOfTime):  # on a busy machine even this can be late
            pid = confined(None, [(lambda _: os.getpid(), seconds)])
            break
    assert confined(seconds + ORPHANED + 0.2, [(lambda pause: time.sleep(pause) or os.getpid(), float("inf"))]) == pid


def hold(megabytes, seconds=0.3):
    def work(_):
        held = np.ones(megabytes * 10**6, np.uint8)
        time.sleep(seconds)
        return len(held) // 10**6

    return [(work, AMPLE)]


def test_memory_is_limited_by_default_and_as_asked(monkeypatch):
    with pytest.raises(MemoryError):
        confined(None, hold(200, AMPLE), 0.15)
    assert confined(None, hold(300)) == 300
    monkeypatch.setattr(confinement, "GIGABYTE", 10**8)
    with pytest.raises(MemoryError):
        confined(None, hold(200, AMPLE))
    assert confined(None, hold(200), 0) == 200
    assert confined(bytes(4 * 10**5), hold(200)) == 200  # many small classes take 850 bytes a byte
    monkeypatch.setattr(confinement, "SHARE", 1e-6)
    with pytest.raises(MemoryError):
        confined(bytes(2 * 10**6), hold(200, AMPLE))


def test_padding_raises_the_memory_limit_only_so_far(monkeypatch):
    monkeypatch.setattr(confinement, "GIGABYTE", 10**8)
    with pytest.raises(MemoryError):
        confined(b" \n" * 10**6, hold(200, AMPLE))
    monkeypatch.setattr(confinement, "MOST_FOR_INPUT", 10**7)
    with pytest.raises(MemoryError):
        confined(b"0" * 10**6, hold(200, AMPLE))


def test_the_memory_limit_is_within_what_is_available(monkeypatch):
    monkeypatch.setattr("certify.runtime.memory.available", lambda: 5 * 10**7)
    with pytest.raises(MemoryError):
        confined(None, hold(300, AMPLE))


def test_a_child_that_has_grown_is_not_kept():
    pid = child_pid()
    confined(None, hold(300, 1))
    assert not psutil.pid_exists(pid)


def test_an_abort_in_flint_leaves_this_process_running():
    with pytest.raises(Undecided, match="ended with status"):
        confined(None, [(lambda _: fmpz_mat(2**28, 2**28), AMPLE)])


def test_what_python_prints_as_it_starts_is_no_part_of_an_answer(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)", "utf-8")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path, tmp_path])  # imports pass over a Path
    with time_limit(AMPLE):
        assert confined(-3, [(abs, AMPLE)], alone=True) == 3


def test_a_child_that_cannot_load_is_not_out_of_time(tmp_path, monkeypatch):
    (tmp_path / "flint.py").write_text("raise ImportError", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Undecided, match="ended with status 1"):
        confined(-3, [(abs, AMPLE)], alone=True)


def test_the_requests_do_not_hold_up_standard_input():
    assert confined(None, [(lambda _: os.path.samestat(os.fstat(0), os.stat(os.devnull)), AMPLE)])


def test_unpacking_an_answer_is_within_the_time_limit(monkeypatch):
    assert confined(None, [(lambda _: fmpq(1, 3), AMPLE)]) == fmpq(1, 3)
    monkeypatch.setattr(confinement._Child, "ask", lambda *_: pack((fmpq(1, 3), None)))
    with pytest.raises(OutOfTime):
        confined(None, [(abs, -1)])


def test_a_process_that_denies_access_is_passed_over(monkeypatch):
    def deny(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "memory_info", deny)
    monkeypatch.setattr(psutil.Process, "terminate", deny)
    with pytest.raises(OutOfTime):
        confined(None, [(stuck, 0.3)])


def test_what_the_work_prints_is_no_part_of_its_answer():
    assert confined(None, [(lambda _: os.write(1, pickle.dumps(pack((True, None)))) < 0, AMPLE)]) is False


@pytest.mark.parametrize(("error", "seconds", "gigabytes"), [(OutOfTime, 4, 0), (MemoryError, AMPLE, 0.4)])
def test_workers_count_towards_the_limits_and_end_with_the_child(tmp_path, error, seconds, gigabytes):
    def part(_):
        (tmp_path / str(os.getpid())).touch()
        return stuck(np.ones(gigabytes and 2 * 10**8, np.uint8))

    def work(_):
        workers.START_SECONDS = 0
        with workers.spread(2, None):
            return list(each(part, range(4)))

    with pytest.raises(error):
        confined(None, [(work, seconds)], gigabytes)
    await_end(*(int(path.name) for path in tmp_path.iterdir()))


@pytest.mark.usefixtures("fresh")
def test_a_short_certificate_cannot_take_much_memory(tmp_path):
    hostile, sound = tmp_path / "hostile.json", STORED[0]
    hostile.write_text(json.dumps(swollen(9000)), "utf-8")
    checked = certify.verify(hostile, memory_limit=0.1)
    assert (checked.valid, "--memory-limit" in checked.reason) == (None, True)
    done = run("verify", hostile, sound, "--memory-limit", "0.1", "--json")
    assert (done.returncode, done.stderr) == (3, "")
    assert [answer["valid"] for answer in json.loads(done.stdout)["certificates"]] == [None, True]
    assert certify.verify(swollen(9)).valid


def test_a_replay_or_a_report_that_is_stuck_concludes_nothing(monkeypatch):
    monkeypatch.setattr(verification, "CHECKING", 0)
    monkeypatch.setattr(verification, "REPORTING", 0)
    reported = verification.verified(
        verification.VerifyOptions(STORED[0], time_limit=1), lambda c: stuck(c) if c.valid else c
    )
    monkeypatch.setattr(verification, "_check", lambda *_: stuck(None))
    for checked in (reported, certify.verify(STORED[0], time_limit=0.2)):
        assert (checked.valid, "--time-limit" in checked.reason) == (None, True)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_the_answer_is_that_of_this_process(path):
    there, here = certify.verify(path), certify.verify(path, time_limit=0, memory_limit=0)
    assert there.valid
    for shown in (repr, lambda c: c.to_json(), lambda c: c.certificate(), lambda c: c.explain(), lambda c: c.latex()):
        assert shown(there) == shown(here)


def test_a_proof_that_came_back_can_be_refined_to_a_tie():
    document = json.loads(json.dumps(certify.check(ATOMS, [0, 1], digits=3).certificate()))
    checked = certify.verify(document, np.array(ATOMS), iter([0, 1]), require="drc", columns=iter(range(3)))
    assert checked.required and checked.satisfies("inradius == sqrt(2)/2")
    assert not checked.satisfies("inradius > sqrt(2)/2 - 1e-200 and inradius > sqrt(2)/2")
    assert certify.verify(document, inliers=iter([0, 2])).valid is False


def test_a_long_pursuit_comes_back():
    result = certify.pursue(np.eye(260, dtype=int), signal=list(range(1, 261)), only="omp")
    checked = certify.verify(result.certificate())
    assert len(checked.selected) == 260


def test_packing_keeps_enclosures_and_tiers():
    with ctx.workprec(5000):
        balls = [arb(2).sqrt(), arb(fmpq(1, 3)) * arb(2) ** -(10**30), arb(0), arb(0, 1), -arb(3**2000)]
    for before, after in zip(balls, pickle.loads(pack(balls)), strict=True):
        assert after.mid().man_exp() == before.mid().man_exp()
        assert before.rad() <= after.rad() <= before.rad() * 1.001
    assert not any(x.is_finite() for x in pickle.loads(pack([arb("nan"), arb("inf"), arb(0, arb("inf"))])))
    exact, floats, arbs = pickle.loads(pack([EXACT, FLOATS, ARBS]))
    assert exact is EXACT and floats is FLOATS and arbs == ARBS


def test_bad_input_is_refused_as_in_this_process(tmp_path):
    (tmp_path / "cut.json").write_bytes(STORED[0].read_bytes()[:50])
    with pytest.raises(InputError, match="not valid JSON"):
        certify.verify(tmp_path / "cut.json")
    for bad in (-1, float("nan"), "1"):
        with pytest.raises(InputError, match="`memory_limit` takes"):
            certify.verify(STORED[0], memory_limit=bad)
    deep = []
    for _ in range(10**5):
        deep = [deep]
    assert certify.verify({"format": deep}).valid is certify.verify({"format": (x for x in "x")}).valid is False


def test_closed_standard_input_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="standard input is closed"):
        certify.verify("-")


def test_an_argument_that_cannot_be_sent_does_not_reject_the_certificate():
    with pytest.raises(InputError, match="plain values"):
        certify.verify(STORED[0], scheduler=threading.Lock())


def test_the_picture_is_drawn_within_the_limits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert certify.verify(STORED[0], plot="picture.svg")
    assert "<svg" in (tmp_path / "picture.svg").read_text("utf-8")
    monkeypatch.setattr(verification, "DRAWING", -AMPLE)
    with pytest.raises(OutOfTime):
        certify.verify(STORED[0], plot="late.svg", time_limit=AMPLE)


def test_a_picture_may_be_saved_in_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert certify.verify(STORED[0], plot="~/picture.svg")
    assert "<svg" in (tmp_path / "picture.svg").read_text("utf-8")


def test_threads_get_their_own_answers():
    documents = [json.loads(path.read_bytes()) for path in STORED[:4]] * 2
    with ThreadPoolExecutor(2) as pool:
        assert [checked.certificate() for checked in pool.map(certify.verify, documents)] == documents


@posix
def test_a_fork_does_not_share_its_parents_child():
    code = """if True:
        import multiprocessing
        from tests.runtime.test_confined import child_pid
        first = child_pid()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(child_pid) != first, child_pid() == first)"""
    settings = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=settings)
    assert done.stdout == "True True\n", done.stderr


@posix
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 3), (signal.SIGTERM, 3), (9, -9)])
def test_nothing_outlives_a_stopped_command(tmp_path, sent, status):
    steps = [{"rule": "independent", "size": 11}]
    document = written(np.random.default_rng(0).integers(1, 99, (120, 12)).tolist(), 1, steps)
    (tmp_path / "long.json").write_text(json.dumps(document | {"command": "sparsity", "question": {}}), "utf-8")
    words = [sys.executable, "-m", "certify", "verify", tmp_path / "long.json", "--time-limit", "0", "--jobs", "2"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as command:
        while len(family := psutil.Process(command.pid).children(recursive=True)) < 4 and command.poll() is None:
            time.sleep(0.05)
        command.send_signal(sent)
        out, err = command.communicate()
    assert (command.returncode, err, "interrupted" in out) == (status, "", status == 3)
    await_end(*(member.pid for member in family))


def test_modules_beside_a_certificate_are_not_run(tmp_path):
    """The script stands for the installed command, which does not import from the working folder either."""
    folder = tmp_path / "unpacked"
    folder.mkdir()
    for name in ("random", "pickle", "joblib", "numpy", "queue", "tempfile"):
        (folder / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", "utf-8")
    lines = "from certify.runtime import workers", "workers.START_SECONDS = 0", "from certify.cli import main", "main()"
    (tmp_path / "command.py").write_text("\n".join(lines), "utf-8")
    np.save(folder / "atoms.npy", np.random.default_rng(0).integers(-9, 9, (8, 16)))
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    for words in (["sparsity", "atoms.npy", "--jobs", "2", "-o", "c.json"], ["verify", "c.json"]):
        command = [sys.executable, tmp_path / "command.py", *words]
        done = subprocess.run(command, cwd=folder, env=settings, capture_output=True)
        assert (done.returncode, (tmp_path / "ran").exists()) == (0, False)


def test_the_command_reads_a_pipe_and_draws(tmp_path):
    document = json.dumps(certify.check(ATOMS, [0, 1]).certificate())
    done = run("verify", "-", "--plot", "picture.svg", "--require", "prc", stdin=document, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert "<svg" in (tmp_path / "picture.svg").read_text("utf-8")
