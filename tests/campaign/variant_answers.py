"""The results of the variants verify, and are true by the oracle. Those that are decided in full leave nothing open."""

import json

from tests.campaign import variants
from tests.campaign.answers import left_open
from tests.campaign.originals import add_evidence, rules_in, stated
from tests.campaign.trials import Fault, tier_1, verified_here
from tests.campaign.truth import false_claims
from tests.support import reread

# The error may differ among a point's minimisers. A question about the Lasso does not ask the others.
UNSETTLED = {"preserving_error", "rank", "isolated", "direction_coherence"}


def campaign(trial):
    rng = trial.rng
    name, problem = variants.drawn(rng, trial.number)
    trial.subject = problem
    with tier_1(rng.random() < 0.4):
        result = problem.ask()
        certificate = reread(result)
        if name == "symmetry":  # search itself uses orbits of dual points only for many atoms
            add_evidence(rng, result.proof)
            certificate |= json.loads(json.dumps({"evidence": result.proof.evidence, "claims": stated(result.proof)}))
    if not (checked := verified_here(certificate)):
        raise Fault(f"its own certificate is rejected: {checked.reason}")
    if wrong := false_claims(certificate):
        raise Fault("; ".join(wrong))
    names = set(left_open(certificate["claims"])) - UNSETTLED
    if not result.decided and names and name != "complex" and "tolerance" not in certificate:
        raise Fault(f"left open: {names}; {result.notes}")
    trial.count(name, f"{name}: {problem.command}", *(f"rule {rule}" for rule in rules_in(certificate["evidence"])))
    trial.count(*["with a tie"] * bool(certificate["claims"].get("ties")), *["left open"] * (not result.decided))
    trial.count(*["written in parts"] * ("parts" in certificate["dictionary"]))
