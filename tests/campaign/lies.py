"""When search lies, a verdict can only become "undecided", and the result is still reported and verified."""

import json
from contextlib import ExitStack
from copy import deepcopy
from unittest.mock import patch

import numpy as np

import certify
from certify.exact.errors import InputError
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Proof
from certify.notation import closed_forms
from certify.search.family import order
from certify.search.hunt import attempt, shrink
from certify.search.precision import Arithmetic
from tests.campaign import edits, families, problems, referees, variants
from tests.campaign.answers import left_open
from tests.campaign.originals import as_if_large
from tests.campaign.trials import Fault, Trial, tier_1, verified_here
from tests.campaign.truth import false_claims
from tests.support import reread

HUNTS = ("drc and not prc", "bp and not omp", "omp and not drc", "not bp", "tie(omp)", "prc and inradius < 3/4")
VARIANTS = referees.KINDS | {"symmetry": lambda rng: variants.symmetric(rng, rng.choice(["check", "sparsity"]))}
TURNS = (*(*problems.COMMANDS, *VARIANTS, "noise", "family") * 2, "hunt")


def _false_evidence(rng, rate, told):
    """Edit steps on their way to the kernel. Steps that a rule hands to an inner proof are the kernel's own."""
    accept, examine, depth = Proof.accept, Proof.examine, []

    def lying(proof, step, *place):
        if not depth and rng.random() < rate:
            step, space = deepcopy(step), proof.fact(SUBSPACE)
            edits.change(rng, step, proof.dictionary.count, space.rank if space else 2)
            told.append(step)
        accept(proof, step, *place)

    def examining(*arguments):
        depth.append(None)
        try:
            return examine(*arguments)
        finally:
            depth.pop()

    return patch.multiple(Proof, accept=lying, examine=examining)


def _false_numbers(rng, rate, told):
    """Disturb the approximations from which search works."""
    honest, size = Arithmetic.of, rng.choice([1e-9, 1e-3, 0.3, 3])

    def lying(p, formula):
        x = honest(p, formula)
        if rng.random() >= rate:
            return x
        told.append(size)
        return x + p.array(np.reshape([rng.gauss(0, size) for _ in range(x.size)], x.shape))

    return patch.object(Arithmetic, "of", lying)


def _false_forms(rng, _, told):
    """Put near misses before the true closed forms."""
    honest = closed_forms.guesses

    def lying(value, entries):
        forms = list(honest(value, entries))
        wrong = [rng.choice(["-({})", "{} + 1/10**60", "({})*(1 + sqrt(2)/10**45)", "{})"]).format(x) for x in forms]
        told.extend(wrong)
        return ["1", "0", *wrong, *forms]

    return patch.object(closed_forms, "guesses", lying)


def _false_examples(rng, rate, told):
    """Move one entry of each example that a hunt finds or shrinks."""

    def lying(honest):
        def find(*arguments):
            if (example := honest(*arguments)) is None or rng.random() >= rate:
                return example
            groups = [list(map(list, group)) for group in example]
            atom = rng.choice(rng.choice([group for group in groups if group]))
            atom[rng.randrange(len(atom))] += rng.choice([1, -1, 3])
            told.append(groups)
            return tuple(tuple(map(tuple, group)) for group in groups) if any(atom) else example

        return find

    stack = ExitStack()
    stack.enter_context(patch.object(attempt, "run", lying(attempt.run)))
    stack.enter_context(patch.object(shrink, "smaller", lying(shrink.smaller)))
    return stack


def _false_formulas(rng, _, told):
    """Put near misses before the true formulas of a family. Some are right at one point, or on one side of it."""
    honest = order.formulas

    def lying(*arguments):
        for text in honest(*arguments):
            told.append(rng.choice(["-({})", "{} + 1/10**60", "({})*t/abs(t)", "({})*t/t", "{} + t"]).format(text))
            yield from (told[-1], text)

    return patch.object(order, "formulas", lying)


def _confirm(result, statement=None):
    """With the lies over, the result can be shown, is true, and has a valid certificate."""
    json.dumps([repr(result), result.to_json()])
    if wrong := false_claims(certificate := reread(result)):
        raise Fault("; ".join(wrong))
    checked = verified_here(certificate, require=statement)
    if not checked.valid or (statement and checked.required != "holds"):
        raise Fault(f"its own certificate does not prove it: {checked.reason}")
    return "left partly open" if left_open(certificate["claims"]) else "answered in full"


def _hunt(trial, rng, rate, told):
    trial.subject = statement = rng.choice(HUNTS)
    with rng.choice([_false_examples, _false_examples, _false_evidence])(rng, rate, told):
        found = certify.hunt(statement, seed=trial.number, shrink=1, time_limit=1, jobs=1)
    json.dumps([repr(found), found.to_json()])
    if found.outcome == "none":
        raise Fault("the hunt denies that there is an example")
    return _confirm(found.result, statement) if found.result else "left partly open"


def _family(trial, rng, rate, told):
    trial.subject = problem = families.random_problem(rng)
    lie = rng.choice([_false_evidence, _false_evidence, _false_numbers, _false_formulas])
    asked = {"only": "coherence,inradius" if "inliers" in problem else "coherence"} if lie is _false_formulas else {}
    with lie(rng, rate / 10, told):  # each step of a family is made of many
        result = families.ask(problem, digits=families.DIGITS, time_limit=5, verdicts_only=True, **asked)
    json.dumps([repr(result), found := result.to_json()])
    families.compare(Trial(trial.seed, trial.number), problem, found)
    if not (checked := verified_here(reread(result))).valid:
        raise Fault(f"its own certificate is not valid: {checked.reason}")
    return "answered in full" if result.decided else "left partly open"


def _one_dictionary(trial, problem, rate, told):
    rng, trial.subject = trial.rng, problem
    lie = rng.choice([_false_evidence] * 5 + [_false_numbers] * 3 + [_false_forms])
    with tier_1(rng.random() < 0.25), as_if_large(rng.random() < 0.5), lie(rng, rate, told):
        result = problem.ask()
        result.certificate()
    trial.subject = problem, told[-3:]
    return _confirm(result)


def campaign(trial):
    rng, told = trial.rng, []
    rate, kind = rng.choice([0.1, 0.3, 0.6, 1]), TURNS[trial.number % len(TURNS)]
    if kind == "hunt":
        outcome = _hunt(trial, rng, min(rate, 0.3), told)
    elif kind == "family":
        outcome = _family(trial, rng, rate, told)
    else:
        problem = problems.any_kind(rng, kind) if kind in problems.COMMANDS else VARIANTS[kind](rng)
        try:
            outcome = _one_dictionary(trial, problem, rate, told)
        except InputError:
            if told:
                raise
            outcome = None  # rounded data may be refused before any search
    trial.count(kind, outcome if told else "no lie was told")
    trial.outcomes["lies"] += len(told)
