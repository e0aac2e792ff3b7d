"""The report of a hunt: what was looked for, what came of it, and how to get the same again."""

from __future__ import annotations

from collections.abc import Callable

from certify.kernel.node import JSON
from certify.notation.tex import value
from certify.notation.words import index_list, plural, printable
from certify.report.common import remarks
from certify.report.typeset import plain
from certify.report.typeset.document import say

_SOUGHT = {
    "example": "Looking for an EXAMPLE: a dictionary for which {} is true.",
    "counterexample": "Looking for a COUNTEREXAMPLE: a dictionary for which {} is false.",
}


def _span(lower: int, upper: int) -> str:
    return str(lower) if lower == upper else f"{lower} to {upper}"


def _box(box: JSON) -> str:
    sizes = ", ".join(f"{name} {_span(*ends)}" for name, ends in box["sizes"].items())
    return f"The box: {sizes}, and integer entries from -{box['max_entry']} to {box['max_entry']}."


def size_text(size: JSON) -> str:
    return f"{plural(size['atoms'], 'atom')} in R^{size['dimension']} with largest entry {size['entry']}"


def _best(hunt: JSON) -> str:
    """The value reached, and what is proved of better ones."""
    expression, beyond = (hunt["maximize"], "larger") if "maximize" in hunt else (hunt["minimize"], "less")
    reached = f"{printable(expression)} is {value(hunt['value'], 10).plain}."
    if hunt["bound"] is None:
        advice = "" if "box" in hunt else "; --exhaustive can prove that within a box"
        return f"There {reached} It is not proved to be the best{advice}."
    rivals = f"{hunt['sought']} in the box{'' if hunt['box']['degenerate'] else ' that is not degenerate'}"
    return f"There {reached} It is PROVED that no {rivals} has a finite value {beyond} than {hunt['bound']}."


def _sought(hunt: JSON) -> str:
    sentences = []
    if hunt["statement"] or hunt["function"]:
        text = (
            f'"{printable(hunt["statement"])}"' if hunt["statement"] else f"the function {printable(hunt['function'])}"
        )
        sentences.append(_SOUGHT[hunt["sought"]].format(text))
    for key, best in (("maximize", "LARGEST"), ("minimize", "LEAST")):
        if key in hunt:
            sentences.append(
                f'Looking for the {best} value of "{printable(hunt[key])}"{" there" if sentences else ""}.'
            )
    return " ".join(sentences)


def _outcome(hunt: JSON) -> str:
    noun, box = hunt["sought"], hunt.get("box", {})
    swept = f" {_box(box)} The sweep decided {plural(box['decided'], 'representative')}." if box else ""
    if hunt["outcome"] == "none":
        if box:
            return f"PROVED: there is no {noun} in this box.{swept}"
        steps = [f"{law['if']} implies {law['then']} ({law['by']})" for law in hunt["theorems"]]
        reason = f", because {'; '.join(steps)}" if steps else ", by the definitions alone"
        return f"PROVED: there is no {noun} of any size{reason}."
    if hunt["outcome"] == "undecided":
        effort = swept or f" It made {plural(hunt['attempts'], 'attempt')} with seed {hunt['seed']}."
        return f"NONE FOUND. This does not prove that there is no {noun}.{effort}"
    found = f"FOUND and certified: {size_text(hunt['size'])}."
    if "value" in hunt:
        return f"{found} {_best(hunt)}{swept}"
    if not hunt["smallest"]:
        return f"{found}{swept} It is not proved to be the smallest{'' if box else '; --exhaustive can prove that'}."
    rivals = f"{noun} in the box{'' if box['degenerate'] else ' that is not degenerate'}"
    order = "by number of atoms, then dimension, then largest entry"
    return f"{found} It is PROVED SMALLEST: no {rivals} is smaller {order}.{swept}"


def text(hunt: JSON, atoms: str, result: str, spelled: Callable[[str], str]) -> str:
    """`hunt` is the JSON of the hunt itself; `atoms` and `result` are the example's table and report, if any."""
    sought = _sought(hunt)
    sought += f' It must also meet "{printable(hunt["where"])}".' if hunt["where"] else ""
    sought += f" Verdicts are on all supports of size {hunt['level']}." if hunt["level"] else ""
    sought += "".join(f" The {part} is {printable(hunt[part])}." for part in ("noise", "lambda") if part in hunt)
    parts = [plain.write([say("@", sought), say("@", spelled(_outcome(hunt)))]), atoms]
    if "inliers" in hunt:
        parts.append(f"  inliers: {index_list(hunt['inliers'])}")
    elif atoms and "labels" in hunt:
        parts.append(f"  labels: {','.join(hunt['labels'])}")
    repeat = hunt["command"] and f"To repeat this hunt:\n  {printable(hunt['command'])}"
    return "\n\n".join(filter(None, [*parts, result, plain.write([remarks(map(spelled, hunt["notes"]))]), repeat]))
