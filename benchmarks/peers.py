"""Run `certify geometry` beside pycddlib, lrs, Normaliz and Qhull on the same freshly seeded inputs.

    python benchmarks/peers.py [--seed N] [--limit SECONDS] [NAME ...]

Debian has the peers as lrslib, mplrs (with openmpi-bin) and normaliz; Qhull comes with SciPy. Each gets rational atoms
of equal length, so that all solve the same problem, and every core where it can use them. Every time is that of a whole
process; ours includes the kernel and writing the certificate. The run stops if two exact tools disagree.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

from measure import Timing, certify, header, row, save, timed

from certify.catalogue.families import build

Atoms = list[list[Fraction]]
Answer = tuple[int, float]  # the number of dual points, and the largest squared norm of one
CORES = os.cpu_count() or 1


def unit_atoms(dimension: int, count: int, bits: int, seed: int) -> Atoms:
    """Uniform directions as exact unit vectors with denominators of about so many bits, by stereographic projection."""
    source, scale, atoms = random.Random(seed), 2 ** (bits // 2), []
    for _ in range(count):
        *head, last = (source.gauss(0, 1) for _ in range(dimension))
        t = [round(scale * x / (math.hypot(*head, last) + abs(last))) for x in head]
        size = sum(x * x for x in t)
        atoms.append([Fraction(x, scale**2 + size) for x in (*(2 * scale * x for x in t), scale**2 - size)])
    return atoms


def classical(name: str) -> Atoms:
    return [list(map(Fraction, atom)) for atom in build(name).atoms]


INPUTS: dict[str, Callable[[int], Atoms]] = {
    "8x30": lambda seed: unit_atoms(8, 30, 12, seed),
    "8x30-53bit": lambda seed: unit_atoms(8, 30, 53, seed),
    "8x50": lambda seed: unit_atoms(8, 50, 12, seed),
    "8x50-53bit": lambda seed: unit_atoms(8, 50, 53, seed),
    "10x32": lambda seed: unit_atoms(10, 32, 12, seed),
    "12x28": lambda seed: unit_atoms(12, 28, 12, seed),
    "E8": lambda _: classical("E8"),
    "cube8": lambda _: classical("cube 8"),
}


def _inequalities(atoms: Atoms) -> Iterator[list[int]]:
    """Rows (b, a) of integers for b + a·x ≥ 0."""
    for atom in atoms:
        common = math.lcm(*(x.denominator for x in atom))
        yield from ([common, *(int(side * x * common) for x in atom)] for side in (1, -1))


def _lines(atoms: Atoms) -> str:
    return "".join(" ".join(map(str, line)) + "\n" for line in _inequalities(atoms))


def _ratio(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    return int(numerator) / int(denominator or 1)


def lrs(atoms: Atoms, folder: Path, limit: float, parallel: bool = False) -> tuple[Timing, Callable[[], Answer]]:
    given, found = folder / "in.ine", folder / "out.ext"
    given.write_text(f"H-representation\nbegin\n{2 * len(atoms)} {len(atoms[0]) + 1} rational\n{_lines(atoms)}end\n")
    found.unlink(missing_ok=True)
    root = ["--allow-run-as-root"] * (os.geteuid() == 0)
    mplrs = ["mpirun", *root, "--oversubscribe", "-np", CORES + 2, "mplrs"]  # two of its processes only coordinate

    def answer() -> Answer:
        points: set[tuple[float, ...]] = set()
        with found.open() as lines:
            for line in lines:
                if line.startswith("begin"):  # after an overflow lrs starts again, and what came before may be wrong
                    points.clear()
                elif line.startswith(" 1 "):
                    points.add(tuple(map(_ratio, line.split()[1:])))
        return len(points), max(math.hypot(*point) for point in points) ** 2

    return timed([*(mplrs if parallel else ["lrs"]), given, found], limit), answer


def normaliz(atoms: Atoms, folder: Path, limit: float) -> tuple[Timing, Callable[[], Answer]]:
    given = folder / "cone.in"
    given.write_text(f"amb_space {len(atoms[0]) + 1}\ncone {2 * len(atoms)}\n{_lines(atoms)}SupportHyperplanes\n")

    def answer() -> Answer:
        facets = re.split(r"\d+ support hyperplanes:\n", given.with_suffix(".out").read_text())[1].split("\n\n")[0]
        rows = [list(map(int, line.split())) for line in facets.splitlines()]
        return len(rows), max(sum(x * x for x in normal) / (b * b) for b, *normal in rows)

    return timed(["normaliz", f"-x={CORES}", given], limit), answer


def in_python(peer: str, atoms: Atoms, folder: Path, limit: float) -> tuple[Timing, Callable[[], Answer]]:
    given = folder / "rows.json"
    given.write_text(json.dumps(list(_inequalities(atoms))))
    timing = timed([sys.executable, Path(__file__).with_name("python_peers.py"), peer, given], limit)
    return timing, lambda: (timing.json[0], timing.json[1])


PEERS: dict[str, Callable[[Atoms, Path, float], tuple[Timing, Callable[[], Answer]]]] = {
    "lrs": lrs,
    "mplrs": lambda *given: lrs(*given, parallel=True),
    "normaliz": normaliz,
    "pycddlib": lambda *given: in_python("pycddlib", *given),
    "qhull": lambda *given: in_python("qhull", *given),
}


def compare(name: str, atoms: Atoms, folder: Path, limit: float) -> None:
    certificate = folder / "certificate.json"
    ours = certify("geometry", save(folder / "atoms.csv", atoms), "-o", certificate, repeats=3)
    checked = certify("verify", certificate, repeats=3)
    if ours.status or checked.status:
        sys.exit(f"{name}: certify exited {ours.status}, and verify {checked.status}")
    count = ours.json["dual_points"]
    radius = 1 / (float(ours.json["values"]["inradius"]["lower"]) ** 2 * sum(x * x for x in atoms[0]))
    cells = []
    for peer, run in PEERS.items():
        if peer in ("lrs", "mplrs", "normaliz") and not all(map(shutil.which, [peer, *["mpirun"] * (peer == "mplrs")])):
            cells.append("not installed")
            continue
        if peer == "pycddlib" and count > 100_000:  # it would only wait for the limit
            cells.append("not run")
            continue
        timing, answer = run(atoms, folder, limit)
        if timing.status > 0:
            cells.append("failed")
            continue
        if timing.status == 0 and not (answer_agrees := _agree(answer(), (count, radius))) and peer != "qhull":
            sys.exit(f"{name}: {peer} finds {answer()}, but certify {count, radius}")
        more, note = ">" * (timing.status < 0), "" if timing.status or answer_agrees else ", differs"
        cells.append(
            f"{more}{timing.seconds / ours.seconds:.1f}x ({timing.seconds:.3g} s, {timing.megabytes:.0f} MB{note})"
        )
    covers = [step for step in json.loads(certificate.read_text())["evidence"] if step["rule"] == "cover"]
    size = f"{certificate.stat().st_size / (len(covers[0]['cells']) / 2 / len(atoms[0])):.0f}" if covers else ""
    ours_text = f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB"
    row(name, f"{count:,}", ours_text, *cells, f"{checked.seconds / ours.seconds:.2f}x", size)


def _agree(theirs: Answer, ours: Answer) -> bool:
    return theirs[0] == ours[0] and math.isclose(theirs[1], ours[1], rel_tol=1e-9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"among {', '.join(INPUTS)}; all by default")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=60, help="seconds after which a peer is stopped")
    given = parser.parse_args()
    print(f"Seed {given.seed}, {CORES} cores. Each ratio is the peer's time over ours.")
    header("input", "dual points", "certify", *PEERS, "verify", "bytes a cell")
    for name in given.names or INPUTS:
        with tempfile.TemporaryDirectory() as folder:
            compare(name, INPUTS[name](given.seed), Path(folder), given.limit)


if __name__ == "__main__":
    main()
