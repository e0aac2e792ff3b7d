"""`certify verify`."""

import json
from functools import partial
from typing import Any

from certify.cli.shared import printed, progress_shown, requirement
from certify.cli.start import REJECTED, UNDECIDED
from certify.cli.streams import say
from certify.exact.errors import InputError
from certify.questions.showing import Showing
from certify.questions.verify import Verification, VerifyOptions, verified


def _report(showing: Showing, as_json: bool, checked: Verification) -> tuple[Any, int, Verification | None]:
    """What to print, the exit status, and what to draw."""
    showing.choose(checked)
    line, status = requirement(checked.result) if checked.result else ("", UNDECIDED)
    answer = checked.to_json() if as_json else printed(checked, showing) + f"\n{line}" * bool(line)
    return answer, REJECTED if checked.valid is False else status, checked if showing.plot and checked.valid else None


def run(certificate: tuple[str, ...], as_json: bool, **given: Any) -> int:
    if len(certificate) > 1 and (given["plot"] is not None or given["standalone"]):
        raise InputError("--plot and --standalone take one certificate at a time. Run verify once for each.")
    answers, statuses = [], set()
    for path in certificate:
        options = VerifyOptions(path, **given)
        with progress_shown():
            answer, status, to_draw = verified(options, partial(_report, options.showing, as_json))
        statuses.add(status)
        answers.append(answer | {"certificate": path} if as_json else {})
        if not as_json:
            say("\n" * (len(answers) > 1) + answer)
    if as_json:
        valid = [answer["valid"] for answer in answers]
        whole = {"valid": False if False in valid else None if None in valid else True, "certificates": answers}
        say(json.dumps(answers[0] if len(answers) == 1 else whole, indent=1))
    if to_draw is not None:
        options.draw(to_draw)
    return REJECTED if REJECTED in statuses else min(statuses - {0}, default=0)
