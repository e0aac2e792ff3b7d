"""What to say of a name that is not known."""

from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known name, with a blank before it; or nothing.

    >>> suggestion("Inraduis", ["coherence", "inradius"]), suggestion("x", ["prc"])
    (' Did you mean inradius?', '')
    """
    from difflib import get_close_matches

    near = get_close_matches(word[:100].lower(), list(known), 1)
    return f" Did you mean {near[0]}?" if near else ""
