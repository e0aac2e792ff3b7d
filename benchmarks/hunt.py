"""Time hunts from the shell, start-up and shrinking included: python benchmarks/hunt.py [SEEDS]."""

import statistics
import sys

from measure import Timing, certify, header, row

SEARCHES = (
    ["drc and not prc"],
    ["omp and not drc"],
    ["bp and not omp"],
    ["prc and not theorem14"],
    ["tie(prc)"],
    ["prc and rank >= 2 and subspace_coherence > 99/100"],
    ["theorem15 and not dual_directions"],
    ["drc and level(drc) < 2 and atoms > 3", "--level", "3"],
    ["level(babel) > level(prc)"],
    ["drc", "--maximize", "subspace_coherence/inradius", "--inliers", "2", "--outliers", "1"],
)
SWEEPS = (
    ["drc and not prc"],
    ["drc and inradius < 1/100", "--atoms", "1-3", "--max-entry", "3"],
    ["drc and inradius < 1/100"],
)


def summarise(words: list[str], runs: list[Timing]) -> None:
    seconds, answers = [run.seconds for run in runs], [run.json for run in runs]
    outcomes = ", ".join(sorted({answer["outcome"] for answer in answers}))
    largest = max((tuple(answer["size"].values()) for answer in answers if answer["found"]), default="")
    row(f"`{' '.join(words)}`", outcomes, largest, f"{statistics.median(seconds):.1f} s", f"{max(seconds):.1f} s")


def main(seeds: int) -> None:
    header("Hunt", "Outcome", "Largest (atoms, dimension, entry)", "Median", "Slowest")
    for words in SEARCHES:
        summarise(words, [certify("hunt", *words, "--seed", seed) for seed in range(seeds)])
    for words in SWEEPS:
        summarise([*words, "--exhaustive"], [certify("hunt", *words, "--exhaustive")])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
