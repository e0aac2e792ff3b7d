"""The part of `impostors` in which the referee has a family. The certificate is of a similar one, or of one member."""

import copy
import json
import re
from contextlib import suppress

from certify.exact.errors import InputError
from tests.campaign import families, problems
from tests.campaign.trials import Fault, verified_here
from tests.support import reread

TRIED = 3  # statements in each trial
# What takes the place of the parameter. Some agree with it on a part of the range, or at all but one point.
SUBSTITUTES = ("abs(t)", "(t**2/t)", "(-t)", "(t/2)", "(t+0)", "(t+pi)", "(t+1/100)", "(2*t-t)")


def _substituted(problem, text):
    return [[re.sub(r"\bt\b", text, entry) for entry in atom] for atom in problem["atoms"]]


def _with_another_function(rng, problem):
    problem["atoms"] = _substituted(problem, rng.choice(SUBSTITUTES))


def _with_another_entry(rng, problem):
    atoms = problem["atoms"]
    j, k = rng.randrange(len(atoms)), rng.randrange(len(atoms[0]))
    atoms[j][k] += rng.choice(["+1", "-1/2", "+0"])
    if problem["gram"]:
        atoms[k][j] = atoms[j][k]


def _with_another_range(rng, problem):
    low, high = problem["range"]
    inside = f"(({low})+({high}))/2"
    problem["range"] = rng.choice([(low, inside), (inside, high), (inside, inside), (low, low), (f"{low}+0", high)])


def _with_another_question(rng, problem):
    count = len(problem["atoms"])
    problem.pop("inliers", None), problem.pop("level", None)
    inliers = sorted(rng.sample(range(count), rng.randint(1, count)))
    problem |= {"level": rng.randint(1, 2)} if rng.random() < 0.3 else {"inliers": inliers}


def _normalised_otherwise(rng, problem):
    problem["normalize"] = not problem["normalize"]


def _unchanged(rng, problem):
    """So that the campaign also shows requirements being met."""


CHANGES = [_with_another_function, _with_another_range] * 2
CHANGES += [_with_another_entry, _with_another_question, _normalised_otherwise, _unchanged]


def _of_one_member(problem):
    options = {key: problem[key] for key in ("inliers", "level", "gram", "normalize") if key in problem}
    atoms = _substituted(problem, f"({problem['range'][1]})")
    return problems.Problem("check" if "inliers" in problem else "sparsity", atoms, options).ask(verdicts_only=True)


def _statements(claims):
    """Each piece of each verdict. The ends of the range go unsaid, so that it bears on any other range."""
    for name, pieces in claims["verdicts"].items():
        words = {"holds": name, "fails": f"not {name}", "undefined": "not defined", "undecided": None}
        if isinstance(pieces, str):
            yield from filter(None, [words[pieces]])
            continue
        for k, piece in enumerate(pieces):
            low, high, (first, last) = piece["from"], piece["to"], piece["includes"]
            bounds = [f"t {'>=' if first else '>'} {low['exact'] or low['upper']}"] * (k > 0)
            bounds += [f"t {'<=' if last else '<'} {high['exact'] or high['lower']}"] * (k < len(pieces) - 1)
            if said := words[piece["verdict"]]:
                yield f"{' and '.join(bounds)} implies {said}" if bounds else said


def campaign(trial):
    rng = trial.rng
    trial.subject = mine = families.random_problem(rng)
    other = copy.deepcopy(mine)
    rng.choice(CHANGES)(rng, other)
    try:
        certificate = reread(_of_one_member(other) if rng.random() < 0.1 else families.ask(other, verdicts_only=True))
    except InputError:
        return trial.count("refused")
    told = {key: mine[key] for key in ("inliers", "level", "gram", "normalize") if key in mine}
    told |= dict(zip(("from_", "to"), mine["range"], strict=True))
    if rng.random() < 0.3:
        told.pop(rng.choice(["from_", "to", "inliers" if "inliers" in told else "level"]))
    trial.subject, statements = (mine, told, other), sorted(set(_statements(certificate["claims"])))
    for statement in rng.sample(statements, min(TRIED, len(statements))):
        checked = None
        with suppress(InputError):
            checked = verified_here(
                certificate, against=mine["atoms"], rows=not mine["gram"], require=statement, **told
            )
        if checked is None or not checked.valid or checked.required != "holds":
            trial.count("family: not met")
            continue
        if families.ask(mine, only="coherence", require=statement).required == "fails":
            raise Fault(f"verify confirms {statement!r}, which is false for the referee")
        json.dumps([repr(checked), checked.to_json()])
        trial.count("family: met, and true")
    return None
