"""Run the trials of one campaign. Each depends on its seed and its number alone, so it can be repeated by itself."""

import random
import traceback
from collections import Counter
from dataclasses import dataclass, field
from unittest.mock import patch

import certify
from certify.exact import decide
from certify.exact.clock import time_limit


class Fault(Exception):
    """The product did something that it must not."""


@dataclass
class Trial:
    """What a campaign's function gets. It notes in `subject` what it tries, and counts what happens in `outcomes`."""

    seed: int
    number: int
    outcomes: Counter = field(default_factory=Counter)
    subject: object = None

    def __post_init__(self):
        self.rng = random.Random(f"{self.seed}/{self.number}")

    def count(self, *outcomes):
        self.outcomes.update(outcomes)


def tier_1(forced):
    """Small problems skip the floating-point tier unless it is forced on."""
    return patch.object(decide, "FLOATS_FROM", 0 if forced else decide.FLOATS_FROM)


def verified_here(certificate, **options):
    """`verify` in this process, since a child would not see what a trial has patched."""
    with time_limit(60):
        return certify.verify(certificate, jobs=1, time_limit=0, memory_limit=0, **options)


def faults(campaign, seed, numbers, outcomes):
    """A description of each trial that ends in a fault or in any other exception."""
    for number in numbers:
        trial = Trial(seed, number, outcomes)
        try:
            campaign(trial)
        except Exception as error:
            cause = str(error) if isinstance(error, Fault) else traceback.format_exc(-6).rstrip()
            yield f"trial {number} of seed {seed}: {cause}\n  on {ascii(trial.subject)[:4000]}"
