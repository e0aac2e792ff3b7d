"""A mutated certificate with a tolerance is rejected, or true of its centre and of a member at a corner of its box."""

import json
import random
from contextlib import suppress
from functools import lru_cache

from certify.exact.errors import InputError
from tests.campaign import mutants, tolerances


@lru_cache(maxsize=1)
def _original(seed, number):
    rng = random.Random(f"tolerant original {seed}/{number}")
    while True:
        with suppress(InputError):
            certificate, _, kinds = tolerances.certified(rng, tolerances.COMMANDS[number % len(tolerances.COMMANDS)])
            return json.dumps(certificate), kinds


def campaign(trial):
    mutants.campaign(trial, _original)
