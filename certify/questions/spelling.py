"""Messages are written with the command line's options. In Python they name the keywords instead."""

from __future__ import annotations

import keyword
import re
from dataclasses import fields
from typing import Any

# A number or a list, a word that stands for one, or the names that follow --only.
_VALUE = r"-?[0-9][^\s;:]*(?<![.,)])|[A-Z][A-Zx]*\b|(?<=--only )[a-z_]+(?:,[a-z_]+)*"
_ELSEWHERE = {"json", "from_", "lambda_", "rank", "rows", "gram", "against", "output", "level", "labels", "time_limit"}


def in_python(message: str, kind: Any) -> str:
    """
    >>> from certify.questions.partition import CheckOptions
    >>> in_python("Pass --skip 2 --no-rows, --decimal comma or --class for '--x'. --rank takes 1.", CheckOptions)
    "Pass skip=2, rows=False, decimal='comma' or `class_` for '--x'. `rank` takes 1."
    """
    about = {item.name: item.metadata for item in fields(kind)}
    choices = "".join(rf"|{word}\b" for each in about.values() for word in each.get("choices", ()))

    def spelled(match: re.Match[str]) -> str:
        if match["flag"] is None:  # the user's own text
            return match[0]
        name = "output" if match["flag"] == "o" else match["flag"][1:].removeprefix("no-").replace("-", "_")
        name, value = name + "_" if keyword.iskeyword(name) else name, match["value"]
        if name not in about and name not in _ELSEWHERE:  # such as a label
            return match[0]
        if name == "json":
            return "to_json()"
        joint = ", " if match["more"] else ""
        if name in about and not {"metavar", "choices", "argument"} & about[name].keys():
            return f"{name}={not match['flag'].startswith('-no-')}{f' {value}' if value else ''}{joint}"
        if value is None:
            return f"`{name}`{joint}"
        return f"{name}={value if re.fullmatch('[0-9]+|[A-Z]+', value) else repr(value)}{joint}"

    option = rf"(?<![^\s(])-(?P<flag>-[a-z][a-z-]*|o\b)(?: (?P<value>{_VALUE}{choices}))?(?P<more> (?=--))?"
    return re.sub(rf"(?<!\w)'[^']*'|{option}", spelled, message)
