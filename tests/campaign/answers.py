"""Whole results are complete, and equal to the oracle's."""

from tests.campaign import edits, problems
from tests.campaign.boundaries import long_codes, small_parts
from tests.campaign.originals import as_if_large
from tests.campaign.trials import Fault, tier_1, verified_here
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
    shrunk = rng.random() < 0.3
    codes = rng.choice(["uint8", "uint16", "uint32"]) if shrunk else "uint8"
    with tier_1(rng.random() < 0.3 + 0.3 * shrunk), as_if_large(rng.random() < 0.3), long_codes(codes):
        with small_parts(rng, shrunk):
            result = problem.ask(**engine)
            certificate = reread(result)
        if rng.random() < 0.2 and not (checked := verified_here(certificate)):
            raise Fault(f"its own certificate is rejected: {checked.reason}")
    if wrong := false_claims(certificate):
        raise Fault("; ".join(wrong))
    if (names := left_open(certificate["claims"])) or not result.decided:
        raise Fault(f"left open: {names}; {result.notes}")
    trial.count(problem.command, *problem.kinds, *["with a tie"] * bool(certificate["claims"].get("ties")))
    trial.count(*["in small parts"] * shrunk)
