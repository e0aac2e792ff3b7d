"""What a report says about rounded data."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from certify.kernel.distance import Distance
from certify.notation.words import printable


def distance_note(distance: Distance) -> str:
    """Which dictionary the results are about, and how far it is from the numbers as read."""
    bound, normalised = printable(distance.bound), "normalised " * distance.read.normalize
    if distance.method == "rank":
        return (
            "The results are about the nearby dictionary that --rank made, not the numbers as read. "
            f"No {normalised}atom moved by more than {bound}."
        )
    return (
        "The results are about the exact Gram matrix that --recognize found, not the numbers as read. "
        f"No {normalised}inner product changed by more than {bound}."
    )


def withheld_notes(withheld: Collection[str], distance: Distance | None) -> list[str]:
    """Why each verdict is withheld, and the ways on."""
    unchecked = "so the certificate says, which is not checked"
    reasons = withheld if isinstance(withheld, Mapping) else dict.fromkeys(withheld, unchecked)
    alike: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        alike.setdefault(reason, []).append(printable(name))
    notes = [
        f"{', '.join(names)} {'is' if len(names) == 1 else 'are each'} within rounding: {reason}."
        for reason, names in alike.items()
    ]
    literal = "adding --as-written answers for the moved dictionary" if distance else "--as-written takes the numbers"
    instead = " in place of --rank" if distance else ""
    ways = f"To decide: {literal} literally; --recognize{instead} looks for the exact dictionary behind the data."
    return [*notes, ways] if notes else []
