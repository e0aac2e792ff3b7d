"""Changes, in place, that turn a referee's problem into a similar one; and forged sections for its certificate."""

import copy
from contextlib import suppress

import numpy as np

from certify.exact.errors import Rejected
from tests.campaign import problems, referees, variants
from tests.campaign.mutants import restate

ABOUT_ROUNDING = ("rank", "recognize", "as_written", "tolerance")
ABOUT_NOISE = ("noise", "lambda_", "steps")


def without(options, names):
    return {name: value for name, value in options.items() if name not in names}


def _moved(rng, problem):
    size, atoms = 10.0 ** -rng.choice([0.3, 1, 2, 4, 5, 9, 16]), referees.doubles(problem)
    way = np.random.default_rng(rng.getrandbits(32)).normal(size=atoms.shape)
    problem.atoms = referees.written(atoms + size * way * (1j if np.iscomplexobj(atoms) else 1), 17)


def _with_another_entry(rng, problem):
    problem.atoms = [list(atom) for atom in problem.atoms]
    atom = rng.choice(problem.atoms)
    k = rng.randrange(len(atom))
    atom[k] = f"{rng.choice([1, -1, 3])} + {atom[k]}"


def _rescaled(rng, problem):
    problem.atoms = [[f"({x})*{k}" for x in atom] for atom in problem.atoms for k in [rng.choice([1, 2, 9])]]


def _reordered(rng, problem):
    problem.atoms = rng.sample(list(map(list, problem.atoms)), len(problem.atoms))


def _of_higher_rank(rng, problem):
    atoms = [[f"({x})" for x in atom] for atom in problem.atoms]
    rows = problems.gram_of(atoms)
    problem.atoms = [[x + " + 1/10**30" * (i == j) for j, x in enumerate(row)] for i, row in enumerate(rows)]
    problem.options["gram"] = True


def _normalised_otherwise(rng, problem):
    problem.options["normalize"] = not problem.options.get("normalize", True)


def _asked_instead(problem, command, **question):
    kept = {name: problem.options[name] for name in ("gram", "normalize") if name in problem.options}
    problem.command, problem.options = command, kept | question


def _with_other_inliers(rng, problem):
    count = len(problem.atoms)
    inliers = rng.sample(range(count), rng.choice([count, rng.randint(1, count)]))
    _asked_instead(problem, rng.choice(["check", "geometry"]), inliers=inliers)


def _about_one_signal(rng, problem):
    inliers = problem.options.get("inliers", [0])
    _asked_instead(problem, "pursue", inliers=inliers, signal=f"{rng.randint(0, 1)}*a{inliers[0]}")


def _about_a_level(rng, problem):
    _asked_instead(problem, "sparsity", level=rng.choice([1, len(problem.atoms)]))


def _with_other_options(rng, problem):
    ranks = [] if problem.command == "sparsity" else [{"rank": 1}, {"rank": 2}]
    tolerances = [{"tolerance": size} for size in ("0", "1e-9", "0.002", "0.1")]
    choices = [{}, {"as_written": True}, {"recognize": True}, *ranks, *tolerances]
    problem.options = without(problem.options, ABOUT_ROUNDING) | rng.choice(choices)


def _with_own_groups(rng, problem):
    """Other inliers, labels or level. Dependent inliers keep their rank within a tolerance, so they always matter."""
    count, options = len(problem.atoms), problem.options
    if problem.command == "cluster":
        options["labels"] = rng.choice([rng.sample(options["labels"], count), options["labels"][:1] * count])
    elif problem.command == "sparsity":
        options["level"] = rng.randint(1, min(count, 3))
    else:
        options["inliers"] = rng.sample(range(count), rng.choice([count, rng.randint(1, count)]))


def _with_another_signal(rng, problem):
    if problem.command == "pursue":
        problem.options["signal"] = f"a{rng.randrange(len(problem.atoms))} + {rng.choice([0, 0, 1])}*a0"


def _with_other_noise(rng, problem):
    """Some of the parts that it had may stay."""
    if problem.command in ("check", "cluster", "pursue"):
        problem.options = without(problem.options, ["only", *rng.sample(ABOUT_NOISE, rng.randint(1, 3))])
        if rng.random() < 0.85:
            variants.add_noise(rng, problem)


def _with_other_results(rng, problem):
    """What else is asked decides whether rounded numbers are taken as read, and a signal for a sum of atoms."""
    options, stops = problem.options, "lambda_" in problem.options
    if problem.command == "pursue":
        options["only"] = ["omp", *["lasso"] * stops, rng.choice(["bp", "bp", "lambda_trivial"])]
    elif problem.command == "cluster":
        options["only"] = [*["ssc_lasso"] * stops, rng.choice(["ssc_omp", "theorem15", "lambda_safe"])]
    elif problem.command == "sparsity":
        options["only"] = rng.sample(["ric", "erc", "babel_function", "coherence"], 2)


def _with_other_parts(rng, problem):
    """The real parts, the moduli or the conjugates, of one atom or of all; or each entry as two real ones."""
    if referees.is_complex(problem):
        atoms, rows = referees.doubles(problem), rng.choice([slice(None), rng.randrange(len(problem.atoms))])
        atoms[rows] = rng.choice([np.conj, np.conj, np.real, np.abs, lambda x: 1j * x.conj()])(atoms[rows])
        atoms = atoms.view(float) if rng.random() < 0.15 else atoms if atoms.imag.any() else atoms.real
        problem.atoms = referees.written(atoms, 3)


def _written_out(rng, problem):
    problem.thresholds = ()


def _unchanged(rng, problem):
    """So that the campaign also shows requirements being met."""


ANY = [_moved, _moved, _with_another_entry, _rescaled, _reordered, _normalised_otherwise, _with_other_inliers]
ANY += [_about_a_level, _with_other_options, _with_other_options, _with_own_groups, _with_own_groups]
ANY += [_unchanged, _unchanged]
REAL = [*ANY, _of_higher_rank, _about_one_signal, _with_another_signal, _with_other_noise, _with_other_results]
CHANGES = {
    "plain": REAL,
    "complex": ANY + [_with_other_parts] * 8,
    "noise": REAL + [_with_other_noise, _with_other_results] * 12,
    "radius": ANY + [_rescaled] * 8,
    "constants": ANY + [_with_own_groups, _with_other_results] * 4,
    "parts": REAL + [_written_out] * 3,
}


def changed(rng, kind, problem):
    """A copy with one or two changes. Those that read the entries as numbers come first."""
    other, changes = copy.deepcopy(problem), rng.sample(CHANGES[kind], rng.choice([1, 1, 2]))
    for change in sorted(changes, key=lambda change: change not in (_moved, _with_other_parts)):
        change(rng, other)
    return other


def dressed(rng, certificate, own):
    """With a `rounding` section that starts from the referee's own numbers, and may well be true."""
    read = own.get("rounding", {}).get("read", own["dictionary"])
    method = "recognize" if "gram" in certificate["dictionary"] else "rank"
    distance = rng.choice(["0", "1e-14", "1e-8", "0.001", "0.2", "2", "2"])
    return certificate | {"rounding": {"method": method, "distance": distance, "read": read}}


def with_forged_tolerance(rng, certificate, own, count):
    """With a `tolerance` section made from the referee's, and all that the kernel then derives; or as it was."""
    forged = copy.deepcopy(certificate)
    section = copy.deepcopy(own.get("tolerance", {"entries": "0.001"}))
    section["evidence"] = forged.get("tolerance", section).get("evidence", [])
    if rng.random() < 0.5:
        section["entries"] = rng.choices(rng.choice([["0"], ["1e-9"], ["0.06"], ["0", "0.06"]]), k=count)
    if "signal" in section and (way := rng.random()) < 0.7:
        section["signal"]["entries"] = "0" if way < 0.2 else "20"
    if forged["command"] != "pursue" or rng.random() < 0.2:
        section.pop("signal", None)
    with suppress(Rejected):
        restate(forged := forged | {"tolerance": section})
        return forged
    return certificate
