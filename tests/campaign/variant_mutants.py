"""A mutated certificate of a variant, with or without a tolerance, is rejected, or all that it claims is true."""

import json
import random
from contextlib import suppress
from functools import lru_cache

from certify.exact.errors import InputError
from tests.campaign import corners, mutants, variants
from tests.campaign.originals import original


def _with_gain(rng):
    """The step `noise-signal` is repeated, so that many edits fall on it and leave the step `noise-gain` whole."""
    while True:
        certificate = variants.with_gain(rng).ask(only="lambda_safe").certificate()
        if signals := [step for step in certificate["evidence"] if step["rule"] == "noise-signal"]:
            return certificate | {"evidence": certificate["evidence"] + 4 * signals}


@lru_cache(maxsize=1)
def _original(seed, number):
    """One in four has a tolerance, and another the rules about κ."""
    rng, (round_, turn) = random.Random(f"variant original {seed}/{number}"), divmod(number, 4)
    if turn == 3:
        return json.dumps(_with_gain(rng)), ["the gain of the noise"]
    if turn < 2:
        name, problem = variants.drawn(rng, 2 * round_ + turn)
        plain = name in ("complex", "radius")  # the further evidence is for real atoms, and would drop the radii
        return json.dumps(problem.ask().certificate()) if plain else original(rng, problem), [name]
    while True:
        with suppress(InputError):
            name, certificate = corners.certified(rng, round_)
            return json.dumps(certificate), [f"{name} with a tolerance"]


def campaign(trial):
    mutants.campaign(trial, _original)
