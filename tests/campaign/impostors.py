"""Honest certificates of other problems, dressed as the referee's own, must meet no requirement that is false."""

import copy
import json
from contextlib import suppress

import numpy as np

from certify.exact.errors import InputError
from tests.campaign import problems
from tests.campaign.trials import Fault, verified_here
from tests.oracle import number

ABOUT_ROUNDING = ("rank", "recognize", "as_written", "tolerance")


def _floats(atoms):
    return np.array([[float(number(x)) for x in atom] for atom in atoms])


def _referees_problem(rng):
    """Exact, rounded to a few places, or in doubles; and asked with any of the options on rounding."""
    command = rng.choice(["check", "check", "sparsity", "cluster", "pursue"])
    if rng.random() < 0.4:
        return problems.exact(rng, command)
    problem = problems.rounded(rng, command)
    if rng.random() < 0.5:
        problem.atoms = [[f"{x:.4f}" for x in atom] for atom in problem.atoms]
    if rng.random() < 0.5:
        problem.options.pop("recognize", None)
    if "recognize" not in problem.options and rng.random() < 0.3:
        problem.options["as_written"] = True
    return problem


def _moved(rng, problem):
    size = 10.0 ** -rng.choice([0.3, 1, 2, 4, 5, 9, 16])
    atoms = _floats(problem.atoms) + size * np.random.default_rng(rng.getrandbits(32)).normal(
        size=np.shape(problem.atoms)
    )
    problem.atoms = [[f"{x:.17f}" for x in atom] for atom in atoms]


def _rescaled(rng, problem):
    problem.atoms = [[f"({x})*{k}" for x in atom] for atom in problem.atoms for k in [rng.choice([1, 2, 9])]]


def _of_higher_rank(rng, problem):
    atoms = [[f"({x})" for x in atom] for atom in problem.atoms]
    rows = problems.gram_of(atoms)
    problem.atoms = [[x + " + 1/10**30" * (i == j) for j, x in enumerate(row)] for i, row in enumerate(rows)]
    problem.options["gram"] = True


def _with_other_inliers(rng, problem):
    count = len(problem.atoms)
    problem.command = rng.choice(["check", "geometry"])
    problem.options = {"inliers": rng.sample(range(count), rng.choice([count, rng.randint(1, count)]))}


def _about_one_signal(rng, problem):
    inliers = problem.options.get("inliers", [0])
    problem.command, problem.options = "pursue", {"inliers": inliers, "signal": f"{rng.randint(0, 1)}*a{inliers[0]}"}


def _about_a_level(rng, problem):
    problem.command, problem.options = "sparsity", {"level": rng.choice([1, len(problem.atoms)])}


def _with_other_options(rng, problem):
    problem.options = {name: value for name, value in problem.options.items() if name not in ABOUT_ROUNDING}
    ranks = [] if problem.command == "sparsity" else [{"rank": 1}, {"rank": 2}]
    problem.options |= rng.choice([{}, {"as_written": True}, {"recognize": True}, *ranks])


def _unchanged(rng, problem):
    """So that the campaign also shows requirements being met."""


CHANGES = [_moved, _moved, _rescaled, _of_higher_rank, _with_other_inliers, _about_one_signal, _about_a_level]
CHANGES += [_with_other_options, _unchanged, _unchanged]


def _dressed(rng, certificate, own):
    """With a `rounding` section that starts from the referee's own numbers, and may well be true."""
    read = own.get("rounding", {}).get("read", own["dictionary"])
    method = "recognize" if "gram" in certificate["dictionary"] else "rank"
    distance = rng.choice(["0", "1e-14", "1e-8", "0.001", "0.2", "2", "2"])
    return certificate | {"rounding": {"method": method, "distance": distance, "read": read}}


def _statements(claims):
    """What the certificate says, in the language of statements."""
    for name, verdict in claims.get("verdicts", {}).items():
        if verdict != "undecided":
            yield name if verdict == "holds" else f"not {name}"
    yield from (f"level({name}) == {level}" for name, level in claims.get("levels", {}).items() if level is not None)
    if "spark" in claims:
        yield "spark > atoms" if claims["spark"] is None else f"spark == {claims['spark']}"
    if claims.get("rank"):
        yield f"rank == {claims['rank']}"


def campaign(trial):
    rng = trial.rng
    mine = _referees_problem(rng)
    other = copy.deepcopy(mine)
    try:
        truth = mine.ask()
        for change in rng.sample(CHANGES, rng.choice([1, 1, 2])):
            change(rng, other)
        try:
            certificate = other.ask().certificate()
        except InputError:
            other.options = {name: value for name, value in other.options.items() if name not in ABOUT_ROUNDING}
            certificate = other.ask(as_written=True).certificate()
    except InputError:
        return trial.count("refused")
    if rng.random() < 0.6:
        certificate = _dressed(rng, certificate, truth.certificate())
    certificate = json.loads(json.dumps(certificate))
    trial.subject = mine, certificate
    statements = list(_statements(certificate["claims"]))
    for statement in rng.sample(statements, min(3, len(statements))):
        outcome = "not met"
        with suppress(InputError):
            checked = verified_here(certificate, against=mine.atoms, rows=True, require=statement, **mine.options)
            if checked.valid and checked.required == "holds":
                if mine.ask(require=statement).required == "fails":
                    raise Fault(f"verify confirms {statement!r}, which is false of the referee's problem")
                outcome = "met, and true"
        trial.count(outcome)
