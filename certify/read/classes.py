"""Classes, picked by their labels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from certify.exact.errors import InputError
from certify.notation.words import plural
from certify.read.labels import label_text, load_labels
from certify.read.layout import Layout
from certify.read.objects import to_cell
from certify.read.selection import folded
from certify.read.source import Source
from certify.read.table import quote


def labelled(source: Source, given: Any, layout: Layout) -> Source:
    """Atoms that are read already, with these labels or their own, and only those of the classes wanted."""
    if given is not None:
        source = replace(source, labels=tuple(load_labels(given, source)))
    kept, notes = select(source.labels, layout, source.name)
    return source.keeping(kept, *notes) if kept else source


def _check_spelling(labels: Iterable[str], name: str) -> None:
    """Ask about labels that are alike but for case or blanks, since one class split in two gives other verdicts."""
    seen: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        if (other := seen.setdefault(folded(label), label)) != label:
            raise InputError(
                f"{name}: the labels {quote(other)} and {quote(label)} differ only by case or blanks. Are they one "
                "class? If so, spell them alike. If they are two, pass --exact-labels."
            )


def class_called(given: Any, labels: Sequence[str], option: str) -> str:
    """The label that the user means: the one that is equal, or else the only one that is equal in any case."""
    classes, wanted = list(dict.fromkeys(labels)), label_text(to_cell(given, option), option)
    alike = [label for label in classes if folded(label) == folded(wanted)]
    if wanted not in alike and len(alike) != 1:
        known = ", ".join(map(quote, classes[:12])) + ", ..." * (len(classes) > 12)
        raise InputError(f"{option}: no atom has the label {quote(wanted)}. The labels are {known}.")
    return wanted if wanted in alike else alike[0]


def select(labels: Sequence[str] | None, layout: Layout, name: str) -> tuple[list[int] | None, tuple[str, ...]]:
    """The places of the atoms in `layout.classes`, and a note that says so; None if all are wanted.

    >>> select(["2", "3", "1"], Layout(classes="1-2"), "points")
    ([0, 2], ('kept the 2 points of classes 1, 2, not 3, numbered anew',))
    """
    if labels and not layout.exact_labels:
        _check_spelling(labels, name)
    if (classes := layout.classes) is None:
        return None, ()
    if labels is None:
        raise InputError("--classes picks classes by their labels. Give those with --labels or --label-column.")
    listed = _listed(classes, set(labels)) if isinstance(classes, str) else classes
    # One more than there are labels is enough to refuse an endless list.
    items = islice(listed, len(labels) + 1) if isinstance(listed, Iterable) else [listed]
    wanted = dict.fromkeys(class_called(item, labels, "--classes") for item in items)
    if not wanted:
        raise InputError("--classes selects nothing. List labels, such as 1,2.")
    kept = [j for j, label in enumerate(labels) if label in wanted]
    shown = f"{'class' if len(wanted) == 1 else 'classes'} {', '.join(wanted)}"
    # Naming the others shows up a point that was lost to a stray spelling.
    others = [label for label in dict.fromkeys(labels) if label not in wanted]
    left = f", not {', '.join(others) if len(others) < 7 else f'the other {len(others)}'}" if others else ""
    return kept, (f"kept the {plural(len(kept), 'point')} of {shown}{left}, numbered anew",)


def _listed(text: str, labels: set[str]) -> Iterable[str]:
    for part in [text] if text in labels else map(str.strip, text.strip("[] ").split(",")):
        if part not in labels and (ends := re.fullmatch(r"(\d{1,9}) ?- ?(\d{1,9})", part)):
            first, last = sorted(map(int, ends.groups()))
            yield from map(str, range(first, last + 1))
        elif part:
            yield part
