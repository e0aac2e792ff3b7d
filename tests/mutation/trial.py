"""Run collected tests inside this process: once to see which lines each reaches, then in a fork for each mutant."""

import ast
import linecache
import os
import resource
import signal
import sys
import threading
import time

import pytest
from _pytest.runner import runtestprotocol

from tests.mutation.swap import clear_caches, swap

SLICE = 1.0  # seconds of CPU after which a long test is cut short, and counts as passed
MEMORY = 4 * 2**30


class CutShort(BaseException):
    pass


def line_key(path, number):
    """A line by its text, so that a record of coverage outlives edits elsewhere in the file."""
    return f"{path.rpartition('/certify/')[2]} {linecache.getline(path, number).strip()}"


class Trial:
    """A pytest plugin that notes how a test ended, without the cost of describing a failure."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.when == "call":
            signal.setitimer(signal.ITIMER_PROF, 0)
        if call.excinfo is not None:
            ending = "skipped" if call.excinfo.type is pytest.skip.Exception else "failed"
            self.ending = ending if self.ending == "passed" else self.ending
            call.excinfo = None if call.when != "setup" else call.excinfo

    def _cut_short(self, *_):
        self.ending = "cut"  # noted here, as Hypothesis turns the exception into another
        raise CutShort

    def run(self, item, seconds):
        self.ending = "passed"
        signal.signal(signal.SIGPROF, self._cut_short)
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            runtestprotocol(item, log=False)
        except CutShort:
            return "cut"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return self.ending

    def record(self, item, trusted):
        """How a test ends on the sound code, its CPU time, and the trusted lines that it reaches."""
        lines = set()

        def line(frame, *_):
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return line

        def call(frame, *_):
            return line if frame.f_code.co_filename in trusted else None

        clear_caches()
        start = time.process_time()
        threading.settrace(call)
        sys.settrace(call)
        ending = self.run(item, SLICE)
        sys.settrace(None)
        threading.settrace(None)
        seconds = time.process_time() - start
        return {"ending": ending, "seconds": seconds, "lines": sorted({line_key(*x) for x in lines if x[1]})}

    def attack(self, mutant, tree, tests, budget):
        """Run (item, seconds) pairs on a mutant until one fails or the budget is spent. Return the tests begun, and
        whether the last one failed, crashed or hung. A mutant without a replacement is the sound code."""
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            status = 3
            try:
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
                resource.setrlimit(resource.RLIMIT_CPU, (int(budget + 4 * SLICE),) * 2)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                if mutant.replacement is not None:
                    mutant.apply()
                swap(mutant, tree)
                status = self._until_failure(tests, budget, writer)
            finally:
                os._exit(status)
        os.close(writer)
        with open(reader, "rb") as pipe:
            begun = len(pipe.read())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 3 and not begun:  # a constant that cannot be worked out would stop every import
            return ([tests[0][0].nodeid], "stopped") if isinstance(mutant.statement, ast.Assign) else ([], "invalid")
        return [item.nodeid for item, _ in tests[:begun]], {0: "survived", 1: "killed"}.get(status, "stopped")

    def _until_failure(self, tests, budget, writer):
        for item, seconds in tests:
            if time.process_time() > budget:
                break
            os.write(writer, b".")
            ending = self.run(item, SLICE)
            if ending == "failed":
                return 1
            if ending == "cut" and seconds < SLICE / 10:
                return 2
        return 0
