"""Steps that no search would propose, in any order and with any omitted, prove nothing false."""

import random
from contextlib import suppress
from copy import deepcopy

import pytest

from certify.exact.errors import Rejected
from certify.kernel import certificate
from certify.kernel.cluster.classes import Class
from tests.campaign import inventions, problems
from tests.campaign.originals import rules_in, stated
from tests.campaign.trials import tier_1
from tests.campaign.truth import false_claims
from tests.support import reread

POWERS = (-400, -162, -155, -80, -45, 0, 77, 154, 400)  # around the ends of the doubles and of their least radius


def derived(rng, given):
    """The proof that invented steps give of a certificate's problem."""
    proof, _ = certificate.replay(given | {"evidence": [], "claims": {}})
    for step in inventions.evidence(rng, proof, given["evidence"]):
        with suppress(Rejected):
            proof.accept(step)
    return proof


def rescaled(rng, given):
    """Each atom gets a length of its own, which normalisation undoes."""
    scaled = deepcopy(given)
    for atom in scaled["dictionary"]["atoms"]:
        power = rng.choice(POWERS)
        atom[:] = [f"({x})*1e{power}" for x in atom]
    return scaled


@pytest.mark.parametrize("command", ["sparsity", "cluster", "pursue"])
def test_lengths_beyond_the_doubles_change_nothing(command):
    rng, rules = random.Random(command), set()
    for _ in range(4):
        atoms, options = problems.MAKERS[command](rng)
        options |= {"signal": atoms[0]} if command == "pursue" else {}
        given = reread(problems.Problem(command, atoms, options).ask())
        for _ in range(4):
            with tier_1(True):
                proof = derived(rng, rescaled(rng, given))
                assert false_claims(given | {"claims": stated(proof)}) == []
            rules |= rules_in(proof.evidence)
    assert len(rules) > 3


def test_a_rule_that_forgets_an_omitted_step_is_caught(monkeypatch):
    """Without `basis`, OMP's success at an isolated point must not count."""
    given, pursued = reread(problems.Problem("cluster", [[1, 0], [0, 1]], {"labels": "a,b"}).ask()), Class._pursued

    def wrong():
        return any(false_claims(given | {"claims": stated(derived(random.Random(k), given))}) for k in range(30))

    assert not wrong()
    monkeypatch.setattr(Class, "_pursued", lambda part, j, kind, isolated: pursued(part, j, kind, isolated or ()))
    assert wrong()
