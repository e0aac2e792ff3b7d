"""Honest certificates of other problems, dressed as the referee's own, must meet no requirement that is false."""

import copy
import json
from contextlib import suppress

import numpy as np

from certify.exact.errors import InputError, Rejected
from tests.campaign import problems
from tests.campaign.members import Members
from tests.campaign.mutants import restate
from tests.campaign.trials import Fault, verified_here
from tests.oracle import number

ABOUT_ROUNDING = ("rank", "recognize", "as_written", "tolerance")


def _floats(atoms):
    return np.array([[float(number(x)) for x in atom] for atom in atoms])


def _with_tolerance(rng, command):
    """With a stated tolerance or in three places, and for `pursue` often with a computed signal, which is rounded."""
    problem = problems.exact(rng, command, nudged=0)
    atoms = _floats(problem.atoms)
    if problem.options.get("gram") or rng.random() < 0.6:
        problem.options["tolerance"] = rng.choice(["1e-6", "0.001", "0.01", "0.05"])
    else:
        problem.atoms = [[f"{x:.3f}" for x in atom] for atom in 1.001 * atoms]
    if command == "pursue" and not problem.options.get("gram") and rng.random() < 0.6:
        signal = sum(rng.uniform(-2, 2) * atoms[j] for j in rng.choices(range(len(atoms)), k=2))
        problem.options["signal"] = [f"{x:.{places}f}" for places in [rng.choice([3, 6])] for x in signal]
    if command == "pursue" and rng.random() < 0.4:
        problem.options.pop("inliers", None)
    return problem


def _referees_problem(rng):
    """Exact, rounded to a few places, or in doubles; and asked with any of the options on rounding."""
    command = rng.choice(["check", "check", "sparsity", "cluster", "pursue", "pursue"])
    if command != "sparsity" and rng.random() < 0.5:
        return _with_tolerance(rng, command)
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
    tolerances = [{"tolerance": size} for size in ("0", "1e-9", "0.002", "0.1")]
    problem.options |= rng.choice([{}, {"as_written": True}, {"recognize": True}, *ranks, *tolerances])


def _with_own_inliers(rng, problem):
    """Dependent inliers keep their rank within a tolerance, which the referee may not have asked."""
    if problem.command == "pursue":
        count = len(problem.atoms)
        problem.options["inliers"] = rng.sample(range(count), rng.choice([count, rng.randint(1, count)]))


def _with_another_signal(rng, problem):
    if problem.command == "pursue":
        problem.options["signal"] = f"a{rng.randrange(len(problem.atoms))} + {rng.choice([0, 0, 1])}*a0"


def _unchanged(rng, problem):
    """So that the campaign also shows requirements being met."""


CHANGES = [_moved, _moved, _rescaled, _of_higher_rank, _with_other_inliers, _about_one_signal, _about_a_level]
CHANGES += [_with_other_options, _with_other_options, _with_own_inliers, _with_own_inliers, _with_another_signal]
CHANGES += [_unchanged, _unchanged]


def _dressed(rng, certificate, own):
    """With a `rounding` section that starts from the referee's own numbers, and may well be true."""
    read = own.get("rounding", {}).get("read", own["dictionary"])
    method = "recognize" if "gram" in certificate["dictionary"] else "rank"
    distance = rng.choice(["0", "1e-14", "1e-8", "0.001", "0.2", "2", "2"])
    return certificate | {"rounding": {"method": method, "distance": distance, "read": read}}


def _with_forged_tolerance(rng, certificate, own):
    """With a `tolerance` section made from the referee's, and all that the kernel then derives; or as it was."""
    forged = copy.deepcopy(certificate)
    section = copy.deepcopy(own.get("tolerance", {"entries": "0.001"}))
    section["evidence"] = forged.get("tolerance", section).get("evidence", [])
    if rng.random() < 0.5:
        sizes = rng.choice([["0"], ["1e-9"], ["0.06"], ["0", "0.06"]])
        section["entries"] = rng.choices(sizes, k=len(next(iter(forged["dictionary"].values()))))
    if "signal" in section and (way := rng.random()) < 0.7:
        section["signal"]["entries"] = "0" if way < 0.2 else "20"
    if forged["command"] != "pursue" or rng.random() < 0.2:
        section.pop("signal", None)
    with suppress(Rejected):
        restate(forged := forged | {"tolerance": section})
        return forged
    return certificate


def _false_of(mine, own, statement):
    """Whether the statement is refuted for the referee's problem, or for a member at a corner of its tolerance."""
    if mine.ask(require=statement).required == "fails":
        return True
    if "tolerance" not in own or not (member := Members(own).some()):
        return False
    question = dict(member["question"])
    if signal := question.get("signal"):
        terms = zip(signal.get("coefficients", ()), signal.get("atoms", ()), strict=True)
        question["signal"] = signal.get("coordinates") or " + ".join(f"({c})*a{j}" for c, j in terms) or "0*a0"
    question |= {"normalize": member["dictionary"]["normalize"], "as_written": True, "require": statement}
    return problems.Problem(mine.command, member["dictionary"]["atoms"], question).ask().required == "fails"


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
    if claims.get("dual_points"):
        yield f"dual_points == {claims['dual_points']}"
    yield from (f"{name} == {len(claims[name])}" for name in ("selected", "support") if name in claims)
    for name, value in claims.get("values", {}).items():
        if value["upper"] != "Infinity":
            yield f"{name} >= {value['lower']} and {name} <= {value['upper']}"


def campaign(trial):
    rng = trial.rng
    mine = _referees_problem(rng)
    other = copy.deepcopy(mine)
    try:
        own = mine.ask().certificate()
        for change in rng.sample(CHANGES, rng.choice([1, 1, 2])):
            change(rng, other)
        try:
            certificate = other.ask().certificate()
        except InputError:
            other.options = {name: value for name, value in other.options.items() if name not in ABOUT_ROUNDING}
            certificate = other.ask(as_written=True).certificate()
    except InputError:
        return trial.count("refused")
    if rng.random() < 0.5:
        certificate = _dressed(rng, certificate, own)
    if rng.random() < 0.4:
        certificate = _with_forged_tolerance(rng, certificate, own)
    trial.count(*["certificates with a tolerance"] * ("tolerance" in certificate))
    certificate = json.loads(json.dumps(certificate))
    trial.subject = mine, certificate
    statements = list(_statements(certificate["claims"]))
    for statement in rng.sample(statements, min(4, len(statements))):
        outcome = "not met"
        with suppress(InputError):
            checked = verified_here(certificate, against=mine.atoms, rows=True, require=statement, **mine.options)
            if checked.valid and checked.required == "holds":
                if _false_of(mine, own, statement):
                    raise Fault(f"verify confirms {statement!r}, which is false of the referee's problem")
                outcome = "met, and true"
                trial.count(*["met under the referee's tolerance"] * ("tolerance" in own))
                json.dumps([repr(checked), checked.to_json()])
        trial.count(outcome)
