"""Whole results are complete, and equal to the oracle's."""

import certify
from tests.campaign import edits, problems
from tests.campaign.originals import as_if_large
from tests.campaign.trials import Fault, tier_1
from tests.campaign.truth import false_claims
from tests.support import narrow, reread

COMMANDS = ("check",) * 6 + ("sparsity", "cluster", "pursue", "pursue")


def left_open(claims):
    """The names of the verdicts, ties, counts and values that are not settled."""
    found = list(claims.get("ties_undecided", ()))
    for holder, key, name in edits.sites(claims):
        value = holder[key]
        if isinstance(value, dict) and "exact" in value:
            found += [name] * (value["upper"] == "Infinity" or not narrow(value))
        elif value == "undecided" or (value is None and name not in ("exact", "spark", "upper")):
            found.append(name)
    return found


def campaign(trial):
    rng = trial.rng
    trial.subject = problem = problems.exact(rng, COMMANDS[trial.number % len(COMMANDS)], nudged=0.6)
    engine = {"engine": rng.choice(["auto", "walk"])} if problem.command in ("check", "cluster") else {}
    with tier_1(rng.random() < 0.3), as_if_large(rng.random() < 0.3):
        result = problem.ask(**engine)
        certificate = reread(result)
    if wrong := false_claims(certificate):
        raise Fault("; ".join(wrong))
    if (names := left_open(certificate["claims"])) or not result.decided:
        raise Fault(f"left open: {names}; {result.notes}")
    if rng.random() < 0.2 and not (checked := certify.verify(certificate, jobs=1)):
        raise Fault(f"its own certificate is rejected: {checked.reason}")
    trial.count(problem.command, *problem.kinds, *["with a tie"] * bool(certificate["claims"].get("ties")))
