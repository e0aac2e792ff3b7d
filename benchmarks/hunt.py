"""Time hunts from the shell, start-up and shrinking included: python benchmarks/hunt.py [SEEDS]."""

import json
import statistics
import subprocess
import sys
import time

SEARCHES = (
    ["drc and not prc"],
    ["omp and not drc"],
    ["bp and not omp"],
    ["prc and not theorem14"],
    ["tie(prc)"],
    ["prc and rank >= 2 and subspace_coherence > 99/100"],
    ["theorem15 and not dual_directions"],
    ["drc and level(drc) < 2 and atoms > 3", "--level", "3"],
)
SWEEPS = (
    ["drc and not prc"],
    ["drc and inradius < 1/100", "--atoms", "1-3", "--max-entry", "3"],
    ["drc and inradius < 1/100"],
)


def timed(words):
    start = time.perf_counter()
    command = [sys.executable, "-m", "certify", "hunt", *words, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return time.perf_counter() - start, json.loads(done.stdout)


def row(words, runs):
    seconds = [taken for taken, _ in runs]
    outcomes = ", ".join(sorted({answer["outcome"] for _, answer in runs}))
    largest = max((tuple(answer["size"].values()) for _, answer in runs if answer["found"]), default="")
    cells = f"`{' '.join(words)}`", outcomes, largest, f"{statistics.median(seconds):.1f}", f"{max(seconds):.1f}"
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main(seeds):
    print("| Hunt | Outcome | Largest (atoms, dimension, entry) | Median s | Slowest s |\n|---|---|---|---|---|")
    for words in SEARCHES:
        row(words, [timed([*words, "--seed", str(seed)]) for seed in range(seeds)])
    for words in SWEEPS:
        row([*words, "--exhaustive"], [timed([*words, "--exhaustive"])])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
