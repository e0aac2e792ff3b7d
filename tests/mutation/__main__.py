"""python -m tests.mutation [MODULE ...]: see docs/mutation-testing.md."""

import argparse
import ast
import gc
import hashlib
import importlib
import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from tests.mutation.operators import mutants
from tests.mutation.scope import ROOT, SOURCE, TRUSTED, equivalent
from tests.mutation.swap import clear_caches
from tests.mutation.trial import Trial, line_key

SELDOM_USEFUL = (
    "campaign",
    "catalogue",
    "cli",
    "notation",
    "read",
    "questions/test_files.py",
    "questions/test_hunt.py",
)
SELDOM_USEFUL += ("report/test_pages.py", "report/test_pictures.py", "rounding/test_recognize.py")
SELDOM_USEFUL += ("runtime/test_workers.py", "test_docs.py", "test_gallery.py", "test_notebooks.py", "test_oracle.py")
LEFT_OUT = [f"tests/{name}" for name in SELDOM_USEFUL]
DEAD = ("killed", "stopped")


class Campaign:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, options):
        self.options, self.trial, self.listed = options, Trial(), equivalent()
        self.state = {"tests": {}, "imports": [], "mutants": {}, "killers": {}}
        if options.state and options.state.exists():
            self.state |= json.loads(options.state.read_text("utf-8"))
        source = hashlib.sha256(b"".join(Path(path).read_bytes() for path in TRUSTED)).hexdigest()
        if self.state.get("source", source) != source:  # old results only say which test to try first
            self.state["killers"] |= {
                key: r["tried"][-1] for key, r in self.state["mutants"].items() if r["ending"] in DEAD
            }
            self.state |= {"tests": {}, "mutants": {}}
        self.state["source"] = source
        self.kills = defaultdict(Counter)  # by module and by function, the tests that killed there
        self.reliable, self.unreliable, self.unexplained = set(), set(), 0

    def save(self):
        if self.options.state:
            draft = self.options.state.with_suffix(".part")
            draft.write_text(json.dumps(self.state), "utf-8")
            draft.replace(self.options.state)

    def pytest_collection(self):
        from hypothesis import Phase, settings

        settings.register_profile("no shrinking", settings(), phases=[Phase.explicit, Phase.generate])
        settings.load_profile("no shrinking")

    def pytest_runtestloop(self, session):
        if session.testsfailed:  # pytest then reports the files that it could not collect
            return None
        self.items = {item.nodeid: item for item in session.items}
        self.record()
        for key, result in self.state["mutants"].items():
            self.credit(key, result)
        clear_caches()
        gc.freeze()
        for module in self.options.modules or [path.removeprefix(f"{SOURCE}/") for path in TRUSTED]:
            self.mutate(module)
            self.save()
        return True

    def record(self):
        for name in self.state["imports"]:  # here once, rather than in every fork
            with suppress(ImportError):
                importlib.import_module(name)
        for path in TRUSTED:
            importlib.import_module(
                ".".join(Path(path).relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            )
        tests, trusted, before = self.state["tests"], set(TRUSTED), set(sys.modules)
        self.reaching = defaultdict(set)
        for name, item in self.items.items():
            if name not in tests or tests[name]["ending"] == "failed":
                loaded = len(sys.modules)
                tests[name] = self.trial.record(item, trusted)
                if len(sys.modules) > loaded:  # the time was that of an import
                    tests[name] = self.trial.record(item, trusted)
            if tests[name]["ending"] == "failed":
                print(f"left out, as it fails on the sound code: {name}", flush=True)
            elif tests[name]["ending"] != "skipped":
                for line in tests[name]["lines"]:
                    self.reaching[line].add(name)
        self.state["imports"] += [name for name in sys.modules if name not in before]
        self.save()

    def credit(self, key, result):
        if result["ending"] == "killed":
            for place in (key.partition(" ")[0], key.partition(":")[0]):
                self.kills[place][result["tried"][-1]] += 1

    def tests_for(self, mutant, tried):
        """The tests that reach a mutant: first the cheap ones, those that killed nearby, and one case of each."""
        path = str(SOURCE / mutant.module)
        node = getattr(mutant.node, "test", mutant.node)
        if isinstance(mutant.statement, ast.FunctionDef):
            lines = [line_key(path, number) for number in range(node.lineno, node.end_lineno + 1)]
        else:
            lines = [line for line in self.reaching if re.search(rf"\b{mutant.scope}\b", line)]
        names = {name for line in lines for name in self.reaching.get(line, ())} - tried
        seconds = {name: self.state["tests"][name]["seconds"] for name in sorted(names)}
        near, far = self.kills[f"{mutant.module} {mutant.scope}"], self.kills[mutant.module]
        cases, cost = Counter(), {}
        for name in sorted(seconds, key=seconds.get):
            cases[function := name.partition("[")[0]] += 1
            aimed = function.startswith(f"tests/{Path(mutant.module).parent.as_posix()}/")
            promise = (
                (1 + 30 * near[name] + 5 * far[name])
                * (10 if aimed else 1)
                * (10 if Path(mutant.module).stem in function else 1)
            )
            cost[name] = seconds[name] * cases[function] ** 0.5 / promise
        if (killer := self.state["killers"].get(mutant.key)) in cost:
            cost[killer] = -1
        return [(self.items[name], seconds[name]) for name in sorted(cost, key=cost.get)]

    def judge(self, mutant, tree):
        """How a mutant ends, and the tests that it has passed or the one that it fails.

        Unless it is listed it meets every test that reaches it, so its fate does not depend on their order.
        """
        result = self.state["mutants"].get(mutant.key, {"ending": "survived", "tried": []})
        if result["ending"] != "survived" or (result["tried"] and mutant.key in self.listed):
            return result
        while tests := self.tests_for(mutant, {*result["tried"], *self.unreliable}):
            tried, ending = self.trial.attack(mutant, tree, tests, self.options.budget)
            if ending not in DEAD:
                result = {"ending": ending, "tried": result["tried"] + tried}
                if ending == "invalid" or mutant.key in self.listed or self.options.quick:
                    break
            elif self.passes_unmutated(mutant, tree, tests[len(tried) - 1]):
                self.credit(mutant.key, result := {"ending": ending, "tried": tried[-1:]})
                break
        return result

    def passes_unmutated(self, mutant, tree, test):
        """A test that fails in a fork of the sound code would kill every mutant. Each is tried so once."""
        name = test[0].nodeid
        if name not in self.reliable:
            passes = self.trial.attack(replace(mutant, replacement=None), tree, [test], 1)[1] == "survived"
            (self.reliable if passes else self.unreliable).add(name)
            if not passes:
                print(f"left out, as it fails in a fork of the sound code: {name}", flush=True)
        return name in self.reliable

    def mutate(self, module):
        tree, counts = ast.parse((SOURCE / module).read_text("utf-8")), Counter()
        found = list(mutants(module, tree))
        for mutant in found:
            result = self.state["mutants"][mutant.key] = self.judge(mutant, tree)
            ending = "listed" if result["ending"] == "survived" and mutant.key in self.listed else result["ending"]
            counts[ending] += 1
            if ending in ("survived", "invalid"):
                self.complain(f"{ending} {len(result['tried'])} tests, line {mutant.node.lineno}: {mutant.key}")
            elif ending != "listed" and mutant.key in self.listed:
                self.complain(f"listed, but {ending} by {result['tried'][-1]}: {mutant.key}")
        for key in sorted(self.listed - {mutant.key for mutant in found}):
            if key.startswith(f"{module} "):
                self.complain(f"listed, but there is no such mutant: {key}")
        print(f"{module}: {counts.total()} mutants, {dict(counts)}", flush=True)

    def complain(self, line):
        self.unexplained += 1
        print(f"  {line}", flush=True)


def _without_python(run):
    def guarded(command, *arguments, **options):
        if command[0] == sys.executable:
            pytest.skip("another process would not have the mutant")
        return run(command, *arguments, **options)

    return guarded


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation")
    parser.add_argument("modules", nargs="*", help="such as kernel/partition/cover.py; by default all the trusted code")
    parser.add_argument("--budget", type=float, default=1, help="CPU seconds of tests for each listed mutant")
    parser.add_argument("--quick", action="store_true", help="give the other mutants no more than that either")
    parser.add_argument("--state", type=Path, help="a file of results; a further run gives survivors untried tests")
    parser.add_argument("--ignore", action="append", default=LEFT_OUT, help="a test file to leave out")
    parser.add_argument("--tests", action="append", help="a test file or folder to use; by default all")
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run = _without_python(subprocess.run)
    campaign = Campaign(options)
    words = [
        *(options.tests or ["tests"]),
        "-p",
        "no:cacheprovider",
        "-p",
        "no:faulthandler",
        "-qq",
        "--tb=no",
        "--capture=sys",
    ]
    words += ["-m", "not confined"]  # their child processes would not have the mutant
    status = pytest.main([*words, *(f"--ignore={path}" for path in options.ignore)], [campaign, campaign.trial])
    return status or int(campaign.unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
