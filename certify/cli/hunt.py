"""`certify hunt`."""

import json
from inspect import unwrap
from typing import Any

from certify.cli.shared import printed, progress_shown
from certify.cli.start import DECIDED, FALSE, UNDECIDED
from certify.cli.streams import say
from certify.questions.hunt.question import HuntOptions, hunt


def run(as_json: bool, **given: Any) -> int:
    options = HuntOptions(**given)
    showing = options.showing
    with progress_shown():
        result = unwrap(hunt)(options)
        showing.choose(result)
        text = json.dumps(result.to_json(), indent=1) if as_json else printed(result, showing)
    say(text)
    showing.draw(result)
    return {True: DECIDED, False: FALSE, None: UNDECIDED}[result.found]
