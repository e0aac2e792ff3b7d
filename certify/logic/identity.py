"""Whether a certificate's dictionary is the user's own."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from certify.exact.clock import tick
from certify.exact.errors import InputError, Rejected
from certify.exact.field import sign
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary

if TYPE_CHECKING:
    from certify.kernel.complex.dictionary import ComplexDictionary


def real_atoms(d: Dictionary) -> Dictionary:
    """The dictionary itself or, if it is complex, the real one with a_j as atom 2j and i·a_j as atom 2j + 1."""
    return cast("ComplexDictionary", d).real if d.is_complex else d


def in_one_field(a: Dictionary, b: Dictionary) -> tuple[Dictionary, Dictionary]:
    """The same two dictionaries, read so that their entries can be combined."""
    if a.entries.field.degree == 1 or b.entries.field.degree == 1:
        return a, b
    texts = tuple(dict.fromkeys(text for d in (a, b) for row in d.texts for text in row))
    try:
        first, second = (type(d)(d.texts, d.is_gram, d.normalize, extra=texts) for d in (a, b))
    except InputError as error:
        raise Rejected(f"dictionary: it cannot be compared with the one given: {error}") from None
    return first, second


def confirm_dictionary(certified: Dictionary, given: Dictionary) -> None:
    """Raise Rejected unless both have the same atoms in the same order, up to positive scaling when normalised.

    Where one is a Gram matrix, their inner products are compared: every verdict and value depends on those alone.
    Their `dimension` may then differ, since that of a Gram matrix is its rank.
    """
    if certified.normalize != given.normalize:
        use = "without" if certified.normalize else "with"
        raise Rejected(f"dictionary.normalize: the certificate was made {use} --no-normalize; give the same here")
    if certified.count != given.count:
        raise Rejected(f"dictionary: the certificate has {certified.count} atoms, the one given {given.count}")
    if certified.is_complex != given.is_complex:
        raise Rejected("dictionary: one of the certificate's and the one given is complex, and the other is real")
    if (certified.texts, certified.is_gram) == (given.texts, given.is_gram):
        return
    a, b = in_one_field(certified, given)
    if a.is_gram or b.is_gram:
        a, b, parts = (real_atoms(a), real_atoms(b), 2) if a.is_complex else (a, b, 1)
        for j in a.atoms[::parts]:
            tick()
            if any((a.gram(EXACT, a.atoms[[j]], a.atoms) - b.gram(EXACT, a.atoms[[j]], a.atoms))[0]):
                raise Rejected(f"dictionary: the inner products of atom {j // parts} differ from those given")
        return
    if a.dimension != b.dimension:
        over = "C" if a.is_complex else "R"
        raise Rejected(
            f"dictionary: the certificate's atoms lie in {over}^{a.dimension}, those given in {over}^{b.dimension}"
        )
    for j, (x, y) in enumerate(zip(a.matrix, b.matrix, strict=True)):
        tick()
        factor = next((q / p for p, q in zip(x, y, strict=True) if p), 1) if a.normalize else 1
        if sign(factor) <= 0 or any(x * factor - y):
            raise Rejected(f"dictionary: atom {j} differs from the one given")
