"""Carry finished evidence about one dictionary, or about another tolerance, over to a tolerance."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from certify.exact.errors import Rejected, Undecided
from certify.kernel.node import JSON
from certify.kernel.tolerance.sparsity import TolerantSparsity
from certify.search.sparsity.constants import ConstantSearch
from certify.search.sparsity.failures import offer_span
from certify.search.sparsity.patterns import Patterns


def _without_symmetry(step: JSON) -> JSON:
    """The members of a tolerance have none."""
    plain = {"orbit-sweep": "sweep", "orbit-independent": "independent"}.get(step["rule"])
    return {key: part for key, part in step.items() if key != "branches"} | {"rule": plain} if plain else step


def offer_again(proof: TolerantSparsity, earlier: Sequence[JSON] = ()) -> None:
    """Offer the centre's sweeps, and those `earlier`, once more. The ones that pass are kept."""
    centre, steps = proof.centre, [*proof.centre.evidence, *earlier]
    if centre.dictionary.zeros:
        return
    if any(step["rule"] not in ("coherence", "babel") for step in steps):
        offer_span(centre)
    for step in map(_without_symmetry, steps):
        if step["rule"] in proof.rules and step not in proof.evidence and (not proof.still or step in earlier):
            with suppress(Rejected):
                proof.accept(step)
    by_shares = (step["size"] for step in steps if step["rule"] in ("nsc", "bp-sweep", "bp-atoms"))
    for size in sorted(set(by_shares), reverse=True):
        verdicts = centre.standing_at("bp", size).verdict, proof.standing_at("bp", size).verdict
        if verdicts == ("holds", "undecided") and (bound := (patterns := Patterns(centre, proof)).safe_bound(size)) > 0:
            with suppress(Undecided):
                patterns.sweep(size, bound)
    ratios = {("ric_lower", step["size"]): 60.0 for step in steps if step["rule"] == "erc"}
    ConstantSearch(centre, {} if proof.still else ratios).run()
