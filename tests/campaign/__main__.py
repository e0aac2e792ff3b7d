"""Run the long campaigns: python -m tests.campaign [--seed N] [--first K] [NAME[=COUNT] ...]"""

import argparse
import sys
import time
from collections import Counter
from importlib import import_module

from tests.campaign import peers
from tests.campaign.trials import faults

COUNTS = {
    "mutants": 100_000,
    "lies": 500,
    "peers": 10_000,
    "answers": 3_000,
    "parsers": 20_000,
    "impostors": 5_000,
    "tolerances": 4_000,
    "tolerant_mutants": 10_000,
    "variant_answers": 1_400,
    "variant_mutants": 20_000,
    "corners": 600,
    "asymmetries": 600,
    "families": 300,
    "conjectures": 5_000,
}


def run(name, seed, numbers):
    """Print each fault as it is found, and then the tally. Return the number of faults."""
    outcomes, found, began = Counter(), 0, time.process_time()
    for fault in faults(import_module(f"tests.campaign.{name}").campaign, seed, numbers, outcomes):
        print(f"FAULT in {name}, {fault}", flush=True)
        found += 1
    print(f"{name}: {len(numbers):,} trials of seed {seed}, {found} faults, {time.process_time() - began:.0f} s of CPU")
    print("".join(f"{count:>10,}  {outcome}\n" for outcome, count in sorted(outcomes.items())), flush=True)
    return found


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.campaign", description=__doc__.partition(":")[0])
    parser.add_argument("campaigns", nargs="*", metavar="NAME[=COUNT]", help=f"all by default: {COUNTS}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of the first trial")
    given, counts = parser.parse_args(), {}
    for word in given.campaigns or COUNTS:
        name, _, count = word.partition("=")
        if name not in COUNTS or not (count or "0").isdecimal():
            parser.error(f"{word!a} is not NAME or NAME=COUNT. The names are {', '.join(COUNTS)}.")
        counts[name] = int(count or COUNTS[name])
    if "peers" in counts and peers.missing():
        parser.error(f"peers needs {' and '.join(peers.missing())}. Install that, or name the other campaigns.")
    return sum(run(name, given.seed, range(given.first, given.first + count)) for name, count in counts.items()) > 0


if __name__ == "__main__":
    sys.exit(main())
