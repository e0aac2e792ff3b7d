"""Time `certify sparsity` from the shell on its three targets, and `verify` on each certificate.

The memory is the peak of the largest process. The last rows show how it goes with the number of sets for the spark.

usage: python benchmarks/sparsity.py
"""

import tempfile
from pathlib import Path

import numpy as np
from measure import certify, header, row, save
from scipy.fft import dct

from certify import catalog


def measure(title: str, target: str, file: Path, *words: object) -> None:
    certificate = file.with_suffix(".json")
    found = certify("sparsity", file, *words, "-o", certificate)
    checked = certify("verify", certificate)
    if found.status or checked.status:
        raise SystemExit(f"{title}: sparsity exited with status {found.status}, and verify with {checked.status}")
    answers = found.json.get("verdicts") or found.json["levels"] | {"spark": found.json["spark"]}
    row(
        title,
        target,
        f"{found.seconds:.1f} s",
        f"{found.megabytes:.0f} MB",
        f"{checked.seconds:.1f} s",
        ", ".join(f"{name} {answer}" for name, answer in answers.items()),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        floats = save(folder / "dct.csv", np.vstack([np.eye(64), dct(np.eye(64), norm="ortho", axis=0)]).tolist())
        header("Question", "Target", "Time", "Memory", "`verify`", "Answer")
        measure(
            "Spikes with DCT in R^64, floats, `--level 4 --only omp`", "20 s", floats, "--level", 4, "--only", "omp"
        )
        measure("Random 12x24 integers", "60 s", save(folder / "random.csv", catalog("random", 12, 24).atoms))
        hadamard = save(folder / "hadamard.csv", catalog("spikes-hadamard", 16).atoms)
        measure("Spikes with Hadamard in R^16", "60 s", hadamard)
        for count in (20, 26, 28):
            file = save(folder / "spark.csv", catalog("random", count // 2, count, 99).atoms)
            measure(f"Random {count // 2}x{count} integers", "", file)


if __name__ == "__main__":
    main()
