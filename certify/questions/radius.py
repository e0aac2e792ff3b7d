"""The option `radius`: how far may the entries move before a verdict changes?"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from certify.exact.clock import remaining, time_limit
from certify.exact.errors import InputError, OutOfTime
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.notation.words import printable
from certify.questions.files import check_apart, check_writable, csv_text, destination, write_atomically
from certify.questions.options import FilePath, Options, Workers
from certify.questions.problem import Problem
from certify.questions.result import Result
from certify.questions.run import GRACE, Run
from certify.read.layout import option
from certify.report.terms import TITLES
from certify.runtime import progress, workers

if TYPE_CHECKING:
    from certify.kernel.cluster.proof import Cluster
    from certify.kernel.noise.cluster import NoisyCluster
    from certify.kernel.sparsity import Sparsity

LABELS = "flips.labels.txt"


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class WithRadius(Options):
    """Of a question whose verdicts have radii."""

    radius: bool = option("Bound how far the entries may move before each verdict changes.", False)
    save_flips: FilePath | None = option(
        "Bound the radii, and save each nearby dictionary with the opposite verdict here.", metavar="FOLDER"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.save_flips is not None:
            object.__setattr__(self, "radius", True)
            self._check_folder(destination(self.save_flips))
            check_apart(self.save_flips, "--save-flips", getattr(self, "output", None))
        if self.radius and self.recognize:
            raise InputError("--radius is measured from the entries as read, and --recognize replaces them. Drop one.")

    def _check_folder(self, folder: str) -> None:
        if os.path.isdir(folder):
            for name in (*(f"{name}.csv" for name in TITLES), LABELS):
                check_writable(os.path.join(folder, name), *self.showing.inputs)
        elif os.path.exists(folder):
            raise InputError(f"--save-flips takes a folder, but {str(self.save_flips)!a} is a file. Choose another.")
        else:
            check_writable(self.save_flips)

    @property
    def asks_radius(self) -> bool:
        return self.radius


def _decide(proof: Proof, name: str) -> None:
    """The question's ordinary search, for one verdict and nothing else."""
    with progress.silent():
        if isinstance(proof, Partition):
            from certify.search.partition import PartitionSearch

            PartitionSearch(proof, [name]).run()
        elif name == "ssc_lasso":
            from certify.search import lasso_cluster

            lasso_cluster.search(cast("NoisyCluster", proof), [name], each=False, ties=False)
        elif proof.command == "cluster":
            from certify.search.cluster import ClusterSearch

            ClusterSearch(cast("Cluster", proof), [name]).run()
        else:
            from certify.search.sparsity import SparsitySearch

            SparsitySearch(cast("Sparsity", proof), (), [name]).run()


def sharpen_for_radius(options: Options, run: Run, sharpen: Callable[[], None]) -> None:
    """Bounds that only just decide a verdict would prove it for a tiny tolerance only."""

    def work() -> None:
        with suppress(OutOfTime), time_limit(remaining() / 3), progress.silent():
            sharpen()

    if isinstance(options, WithRadius) and options.radius and not run.notes:
        run.search(work)


def _save_flips(result: Result, options: WithRadius, folder: FilePath) -> None:
    flips = {f"{name}.csv": radius.flip for name, radius in result.radius.items() if radius.flip}
    if not flips:
        result.notes.append("No dictionary with an opposite verdict was found, so none is saved.")
        return
    with suppress(OSError):  # writing into it then names the cause
        os.mkdir(destination(folder))
    for name, rows in flips.items():
        path = os.path.join(destination(folder), name)
        check_writable(path, *options.showing.inputs)
        write_atomically(path, csv_text(rows))
    result.notes.append(f"Dictionaries with the opposite verdicts are in {printable(str(folder))}: {', '.join(flips)}.")
    if labels := result.proof.question.get("labels"):  # atoms may have been merged or left out
        quoted = [['"{}"'.format(label.replace('"', '""'))] for label in ("label", *labels)]
        write_atomically(os.path.join(destination(folder), LABELS), csv_text(quoted))
        result.notes.append(f"Their labels are in {LABELS}.")


def add_radius(result: Result, problem: Problem, options: Options) -> None:
    """Bound the radius of each decided verdict, if that is asked, in the time that is left."""
    if not (isinstance(options, WithRadius) and options.radius):
        return
    from certify.search.radius.bounds import RadiusSearch

    run, decided = result.run, {name: str(found) for name, found in result.verdicts.items() if found != "undecided"}
    data = problem.distance.read if problem.distance else result.proof.dictionary
    search, known = RadiusSearch(result.proof, data, decided, _decide, result.tolerance), len(run.notes)
    with workers.spread(options.jobs, options.scheduler) if isinstance(options, Workers) else nullcontext():
        run.search(search.run, at_least=GRACE)
    result.radii = search.section
    result.notes += [note for note in run.notes[known:] if note not in result.notes]
    if not decided:
        result.notes.append("No verdict is decided, so there is no radius.")
    if search.hurried:
        names = ", ".join(dict.fromkeys(search.hurried))
        result.notes.append(f"The bounds on the radius of {names} may narrow with a longer --time-limit.")
    if options.save_flips is not None:
        _save_flips(result, options, options.save_flips)
