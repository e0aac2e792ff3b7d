"""The problems that a referee may have: exact, rounded or with a stated tolerance, and of every variant."""

import numpy as np

from tests import oracle
from tests.campaign import problems, variants

TOLERANCES = ("1e-6", "0.001", "0.01", "0.05")


def is_complex(problem):
    return any("*I" in str(x) for atom in problem.atoms for x in atom)


def doubles(problem):
    """The entries, which the variants write as "x + (y)*I" if they are complex."""

    def number(entry):
        real, _, imaginary = str(entry).removesuffix(")*I").rpartition(" + (")
        return complex(oracle.number(real), oracle.number(imaginary))

    each = number if is_complex(problem) else lambda entry: float(oracle.number(entry))
    return np.array([list(map(each, atom)) for atom in problem.atoms])


def written(atoms, places):
    def text(x):
        return f"{x.real:.{places}f} + ({x.imag:.{places}f})*I" if np.iscomplexobj(atoms) else f"{x:.{places}f}"

    return [list(map(text, atom)) for atom in atoms]


def _computed_signal(rng, problem, among):
    """A sum of two atoms, which leaves their span by being rounded, or by noise within its precision."""
    atoms = doubles(problem)
    signal = sum(rng.uniform(-2, 2) * atoms[j] for j in rng.choices(among, k=2))
    signal += float(problem.options.get("tolerance", 1e-16)) * np.array([rng.choice([0, 0.1, -0.4]) for _ in signal])
    return signal if rng.random() < 0.6 else written([signal], rng.choice([3, 6]))[0]


def _with_tolerance(rng, problem):
    """With a stated tolerance or in three places, and for `pursue` often with a computed signal."""
    options = problem.options
    if options.get("gram") or rng.random() < 0.6:
        options["tolerance"] = rng.choice(TOLERANCES)
    else:
        problem.atoms = written(1.001 * doubles(problem), 3)
    if problem.command == "pursue" and not options.get("gram") and rng.random() < 0.6:
        options["signal"] = _computed_signal(rng, problem, range(len(problem.atoms)))
    if problem.command == "pursue" and rng.random() < 0.4:
        options.pop("inliers", None)
    return problem


def plain(rng, commands=("check", "check", "sparsity", "cluster", "pursue", "pursue")):
    """Exact, rounded to a few places, or in doubles; and asked with any of the options on rounding."""
    command = rng.choice(commands)
    if rng.random() < 0.45:
        return _with_tolerance(rng, problems.exact(rng, command, nudged=0))
    if rng.random() < 0.4:
        return problems.exact(rng, command)
    problem = problems.rounded(rng, command)
    if rng.random() < 0.5:
        problem.atoms = written(problem.atoms, 4)
    if rng.random() < 0.5:
        problem.options.pop("recognize", None)
    if "recognize" not in problem.options and rng.random() < 0.3:
        problem.options["as_written"] = True
    return problem


def _complex(rng):
    problem = variants.complex_atoms(rng, rng.choice(["check", "sparsity"]), rational=True)
    return _with_tolerance(rng, problem) if rng.random() < 0.4 else problem


def _nearly_sparse(rng):
    """A sum of inliers, exactly or to within its precision, and a pursuit that may go on past that sum."""
    problem = variants.with_gain(rng)
    options = problem.options
    problem.command, inliers = "pursue", options["inliers"]
    del options["noise"]
    options |= rng.choice([{}, {"tolerance": "0.001"}])
    options |= rng.choice([{"steps": 3}, {"steps": 4}, {"lambda_": "1e-20"}, {"lambda_": "1e-6"}])
    if "gram" in options or ("tolerance" in options and rng.random() < 0.6):
        options["signal"] = " + ".join(f"{rng.randint(1, 3)}*a{j}" for j in inliers)
    else:
        options["signal"] = _computed_signal(rng, problem, inliers)
    return problem


def _noise(rng):
    """As a rule it names no result, so that its statement alone decides whether it is about spans."""
    if (way := rng.random()) < 0.3:
        return _nearly_sparse(rng)
    problem = plain(rng, ("pursue", "pursue", "check", "cluster")) if way < 0.85 else variants.with_gain(rng)
    if "only" in variants.add_noise(rng, problem).options and rng.random() < 0.7:
        del problem.options["only"]
    return problem


def _radius(rng):
    if rng.random() < 0.7:
        return variants.with_radii(rng, rng.choice(variants.VARIANTS["radius"][1]))
    problem = plain(rng, ("check",))
    problem.options["radius"] = True
    return problem


def _constants(rng):
    problem = plain(rng, ("sparsity",))
    problem.options["level"] = rng.randint(1, min(len(problem.atoms), 3))
    return problem


def _parts(rng):
    """Doubles are read as one array."""
    problem = variants.held_in_parts(plain(rng))
    if isinstance(problem.atoms[0][0], float):
        problem.atoms = np.array(problem.atoms)
    return problem


KINDS = {"plain": plain, "complex": _complex, "noise": _noise, "radius": _radius, "constants": _constants}
KINDS |= {"parts": _parts}
