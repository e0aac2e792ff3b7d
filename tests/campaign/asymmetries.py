"""Evidence that rests on the symmetries of one dictionary proves nothing false of another, in which an atom has moved.

The other evidence is dropped, since it would be rejected first, or would hide a false bound.
"""

import json
from contextlib import suppress
from copy import deepcopy

from certify.exact.errors import Rejected
from certify.notation.certificate import assemble
from certify.search.symmetry.sweeps import SymmetricSweeps
from tests.campaign import edits, mutants, variants
from tests.campaign.originals import add_evidence, rules_in
from tests.campaign.trials import Fault
from tests.campaign.truth import false_claims

KEPT = ("basis", "angles", "orbits", "images")
MOVES = 3  # of one dictionary


def _sweeps(dictionary):
    """They need not be true of the symmetric dictionary either."""
    search = SymmetricSweeps(dictionary)
    for size in range(2, min(dictionary.count, 4) + 1):
        for step in ({"rule": "independent"}, {"rule": "sweep", "condition": "omp", "ties": True}):
            search.seconds(step.get("condition", "spark"), size, 1.0)
            yield search.step(step | {"size": size})


def campaign(trial):
    rng = trial.rng
    problem = variants.symmetric(rng, ("check", "sparsity")[trial.number % 2])
    proof = problem.ask().proof
    if problem.command == "sparsity":
        with problem.steering():
            evidence = list(_sweeps(proof.dictionary))
    else:
        add_evidence(rng, proof)
        evidence = [step for step in proof.evidence if step["rule"] in KEPT]
    original = json.loads(json.dumps(assemble(proof, {}) | {"evidence": evidence}))
    for _ in range(MOVES):
        trial.subject = moved = deepcopy(original)
        edits.change_dictionary(rng, moved["dictionary"])
        with suppress(Rejected):
            mutants.restate(moved)
            if wrong := false_claims(moved):
                raise Fault(f"a false certificate is accepted: {'; '.join(wrong)}")
            for rule in rules_in(evidence) & {"orbits", "orbit-sweep", "orbit-independent"}:
                trial.count(f"{rule}: {'accepted, and true' if rule in rules_in(moved['evidence']) else 'rejected'}")
