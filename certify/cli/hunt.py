"""`certify hunt`."""

import json
from inspect import unwrap
from typing import Any

from certify.cli.shared import printed, progress_shown
from certify.cli.start import DECIDED, FALSE, UNDECIDED
from certify.cli.streams import say
from certify.questions.hunt.options import HuntOptions
from certify.questions.hunt.question import hunt
from certify.questions.hunt.result import HuntResult


def run(as_json: bool, **given: Any) -> int:
    options = HuntOptions(**given)
    showing = options.showing
    with progress_shown():
        result = unwrap(hunt)(options)
        showing.choose(result)
        if as_json:
            text = json.dumps(result.to_json(), indent=1)
        else:
            text = printed(result, showing) if isinstance(result, HuntResult) else repr(result)
    say(text)
    showing.draw(result)
    return {True: DECIDED, False: FALSE, None: UNDECIDED}[result.found]
