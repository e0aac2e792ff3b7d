"""A mutated certificate is rejected, or all that it claims is true."""

import json
import random
from contextlib import suppress
from functools import lru_cache

from certify.exact.errors import Rejected, Undecided
from certify.kernel import certificate as kernel
from certify.kernel.node import Node
from tests.campaign import edits, inventions, problems
from tests.campaign.boundaries import small_parts
from tests.campaign.originals import original, rules_in, stated
from tests.campaign.trials import Fault, tier_1, verified_here
from tests.campaign.truth import false_claims

COMMANDS = ("check", "sparsity", "pursue", "check", "cluster", "geometry", "pursue")
BARE_RULES = ("lemma2", "orthogonal", "disjoint", "coherence", "babel", "omp")
FOUNDATIONS = ("basis", "class", "noise-gain")  # the rules that others rest on
EACH = 80  # mutants of one original
PROBLEMS = 8  # edited problems among them, so that most answers of the oracle serve several


@lru_cache(maxsize=1)
def _original(seed, number):
    rng = random.Random(f"original {seed}/{number}")
    problem = problems.any_kind(rng, COMMANDS[number % len(COMMANDS)])
    return original(rng, problem), [problem.command, *problem.kinds]


def _size(mutant):
    """The number of atoms, and the likely width of a cell."""
    bases = (holder[key] for holder, key, _ in edits.sites(mutant["evidence"]) if key in ("atoms", "basis"))
    dictionary = mutant["dictionary"]
    lists = [part["atoms"] for part in dictionary.get("parts", ())] or [dictionary.get("atoms") or dictionary["gram"]]
    return sum(map(len, lists)), len(next(bases, [0]))


def thin(rng, evidence):
    """Drop most steps, so that an exact value does not hide a false bound."""
    evidence[:] = [step for step in evidence if step["rule"] in FOUNDATIONS or rng.random() < 0.4]
    for step in evidence:
        if "evidence" in step and rng.random() < 0.5:
            thin(rng, step["evidence"])


def _edit_problem(rng, mutant, count):
    rounding, way = mutant.get("rounding"), rng.randrange(4)
    if rng.random() < 0.75:
        edits.change_dictionary(rng, rounding["read"] if rounding and way == 0 else mutant["dictionary"])
        if rounding and way < 3:
            rounding["distance"] = rng.choice(["0", "1e-30", "1e-9", "0.1", "2"])
    elif rng.random() < 0.1:
        mutant["command"] = {"geometry": "check"}.get(mutant["command"], "geometry")
    elif mutant["command"] == "sparsity":
        mutant["question"] = {"level": rng.randint(1, count)}
    else:
        edits.change(rng, mutant["question"], count, 1)


def _mutate(trial, mutant, parts):
    rng, (count, rank) = trial.rng, _size(mutant)
    if "problem" in parts:
        variant = random.Random(f"problem {trial.seed}/{trial.number // EACH}/{rng.randrange(PROBLEMS)}")
        for _ in range(variant.choice([1, 1, 1, 2])):
            _edit_problem(variant, mutant, count)
    for part in parts:
        if part == "evidence" and rng.random() < 0.15:
            edits.change_list(rng, mutant["evidence"], {"rule": rng.choice(BARE_RULES)})
        elif part != "problem":
            edits.change(rng, mutant[part], count, rank)


def _bare(mutant):
    """The proof of the mutant's problem, with no evidence yet."""
    centre = {key: part for key, part in mutant.items() if key not in ("tolerance", "radius")}
    return kernel.replay(centre | {"evidence": [], "claims": {}})[0]


def _sifted(proof, holder):
    """Keep those steps of the holder's evidence that the proof accepts, and return whether that is all."""
    whole = True
    for step in Node(holder, "")["evidence"].items():
        try:
            proof.accept(step.value)
        except (Rejected, Undecided):
            whole = False
    holder["evidence"] = proof.evidence
    return whole


def restate(mutant):
    """Keep the steps and radii that the kernel accepts, and claim all that it derives. Return if no step is lost."""
    proof, radii = _bare(mutant), mutant.pop("radius", {})
    whole = _sifted(proof, mutant)
    if "tolerance" in mutant:
        proof = kernel.replay(mutant | {"tolerance": mutant["tolerance"] | {"evidence": []}, "claims": {}})[0]
        whole &= _sifted(proof, mutant["tolerance"])
    mutant["claims"] = stated(proof)
    for name, radius in radii.items():
        with suppress(Rejected):
            kernel.replay(mutant | {"radius": {name: radius}})
            mutant.setdefault("radius", {})[name] = radius
    return whole


def _judge(mutant):
    if wrong := false_claims(mutant):
        raise Fault(f"a false certificate is accepted: {'; '.join(wrong)}")


def _as_it_stands(trial, mutant):
    checked = verified_here(mutant)
    if checked.valid is None:
        raise Fault(checked.reason)
    if checked.valid:
        _judge(mutant)
        if trial.rng.random() < 0.1 or "tolerance" in mutant:
            json.dumps([repr(checked), checked.to_json(), checked.latex()], default=str)
    return checked.valid


def _restated(trial, mutant):
    """The edits may be anywhere but in the claims. Some restated claims are then verified, or edited and verified."""
    rng = trial.rng
    with suppress(Rejected):
        whole = restate(mutant)
        _judge(mutant)
        trial.count(*(f"rule {rule}" for rule in rules_in(mutant["evidence"])))
        if (draw := rng.random()) < 0.05 and not _as_it_stands(trial, mutant):
            raise Fault("the kernel rejects the claims that it derived")
        if draw > 0.85:
            edits.change(rng, mutant["claims"], *_size(mutant))
            return "restated, then a claim edited: " + ("true" if _as_it_stands(trial, mutant) else "rejected")
        return f"restated from {'all its' if whole else 'the surviving'} steps: true"
    return "restated: problem rejected"


def _invent(trial, mutant):
    """Give the problem, perhaps edited, steps that no search made. What the kernel derives from them must be true."""
    if trial.rng.random() < 0.5:
        _mutate(trial, mutant, ["problem"])
    with suppress(Rejected):
        mutant["evidence"] = inventions.evidence(trial.rng, _bare(mutant), mutant["evidence"])
        restate(mutant)
        _judge(mutant)
        return "invented: true"
    return "invented: problem rejected"


def _edited(trial, text, restated):
    rng = trial.rng
    trial.subject = mutant = unchanged = json.loads(text)
    while mutant == unchanged:
        trial.subject = mutant = json.loads(text)
        if restated and rng.random() < 0.6:
            thin(rng, mutant["evidence"])
        weights = {"problem": 3, "evidence": 6, "claims": 0 if restated else 2}
        weights |= {"tolerance": 4} if "tolerance" in mutant else {}
        weights |= {"radius": 12} if "radius" in mutant else {}
        _mutate(trial, mutant, rng.choices(list(weights), weights.values(), k=rng.choice([1, 1, 1, 2, 3])))
    return mutant


def campaign(trial, source=_original):
    """`source(seed, number)` gives the text of a valid certificate, and what is special about it."""
    rng, (text, kinds) = trial.rng, source(trial.seed, trial.number // EACH)
    way, shrunk = rng.random(), rng.random() < 0.2
    with tier_1(rng.random() < 0.25 + 0.35 * shrunk), small_parts(rng, shrunk):
        if way < 0.1:
            trial.subject = json.loads(text)
            trial.count(_invent(trial, trial.subject))
        elif way < 0.45:
            trial.count(_restated(trial, _edited(trial, text, restated=True)))
        else:
            valid = _as_it_stands(trial, _edited(trial, text, restated=False))
            trial.count("as edited: " + ("true" if valid else "rejected"))
    trial.count(*(f"from {kind}" for kind in kinds), *["in small parts"] * shrunk)
