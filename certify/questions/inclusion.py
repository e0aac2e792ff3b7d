"""Whether the dictionaries and signals that a certificate is about include all those that the user's data stands for.

Where they do not, but its centre is one of the user's, its evidence is carried over to the user's own tolerance.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from certify.exact.entries import as_fraction, read_numbers
from certify.exact.errors import Rejected
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Distance
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.identity import confirm_dictionary, in_one_field
from certify.notation.certificate import distance_between
from certify.questions.groups import groups_of
from certify.questions.noise import stops
from certify.questions.options import Options
from certify.questions.problem import Problem
from certify.questions.rounding.nearby import widened, work_out
from certify.questions.rounding.signal import Meant, meant_signal
from certify.questions.signals import fitting_form, on_atoms_of, texts_of, with_signal
from certify.read import Source
from certify.read.precision import Precision
from certify.results.lengths import KEPT, Lengths, squared_length
from certify.rounding.allowance import covering

if TYPE_CHECKING:
    from certify.kernel.tolerance.proof import Tolerant

ANOTHER_SIGNAL = "question.signal: the certificate is about another signal than the one given"
_NOISE_STAYS = ". A statement about noise alone keeps the signal's noise. To leave that out, add 'and in_span' to it"


class Certified(NamedTuple):
    """What a certificate proves: of its `centre`, or under a tolerance of all that are `nearby`.

    If it is `restated`, the tolerance is the user's, and the certificate's own claims no longer apply.
    """

    centre: Proof
    distance: Distance | None
    nearby: Tolerant | None
    restated: bool = False
    lengths: Lengths = KEPT  # of the user's atoms

    @property
    def signal_tolerance(self) -> JSON | None:
        return self.nearby.members.section.value.get("signal") if self.nearby else None


def _equal(first: list[str], second: list[str]) -> bool:
    if first == second or len(first) != len(second):
        return first == second
    numbers = read_numbers([*first, *second], str)[1]
    return numbers[: len(first)] == numbers[len(first) :]


def same_entries(a: Dictionary, b: Dictionary) -> bool:
    """Lengths count here, since a tolerance is on the entries."""
    if (a.is_gram, a.matrix.shape) != (b.is_gram, b.matrix.shape):
        return False
    return a.texts == b.texts or not (np.subtract(*(d.matrix for d in in_one_field(a, b)))).any()


def confirm_signal(proof: Pursuit, forms: list[JSON], given: Dictionary | None) -> None:
    """Compare the centre's signal with the user's as vectors, in a field that holds both.

    A sum is of the certificate's atoms. If the same dictionary is `given`, they must have its lengths too.
    """
    d, stated = proof.dictionary, proof.question["signal"]
    d = type(d)(d.texts, d.is_gram, d.normalize, extra=texts_of([stated, *forms]))
    first, second = (Pursuit(d, Node({"signal": x}, "--signal")).target.row for x in (stated, fitting_form(forms, d)))
    if any(first - second):
        raise Rejected(ANOTHER_SIGNAL)
    if given and (summed := [j for form in forms for j in form.get("atoms", ())]):
        a, b = in_one_field(proof.dictionary, given)
        for j in a.atoms[summed, None]:
            if (a.products(EXACT, j, j) - b.products(EXACT, j, j)).item():
                raise Rejected(
                    f"question.signal: atom {j[0]} has another length than the one given, so its sum differs"
                )


def is_signal_read(certified: Certified, forms: list[JSON]) -> bool:
    """Whether the certificate has a tolerance about these very coordinates."""
    own = certified.signal_tolerance
    return own is not None and all(_equal(own["read"], form.get("coordinates", [])) for form in forms)


def _terms(signal: JSON) -> dict[int, str]:
    """The atoms of a sum that have a coefficient other than 0, in order."""
    terms = sorted(zip(signal["atoms"], signal["coefficients"], strict=True))
    return {atom: text for atom, text in terms if not _equal([text], ["0"])}


def _includes_signals(certified: Certified, mine: Meant) -> bool:
    """Under a tolerance. Raise Rejected if the centre's signal cannot serve for the user's at all."""
    stated, own = certified.centre.question["signal"], certified.signal_tolerance
    if mine.tolerance:  # a sum stands for the hypothesis that the signal lies in the span of its atoms
        if "atoms" in stated and not ("atoms" in mine.signal and _terms(mine.signal).keys() <= _terms(stated).keys()):
            advice = _NOISE_STAYS if stops(certified.centre.question) else ""
            raise Rejected(f"{ANOTHER_SIGNAL}, which is not found to lie in the span of those atoms{advice}")
        wide = own is not None and as_fraction(own["entries"]) >= as_fraction(mine.tolerance["entries"])
        return wide and is_signal_read(certified, [{"coordinates": mine.tolerance["read"]}])
    if "atoms" in stated and "atoms" in mine.signal:
        first, second = _terms(stated), _terms(mine.signal)
        if first.keys() == second.keys() and _equal(list(first.values()), list(second.values())):
            return own is None
    elif "coordinates" in stated and _equal(stated["coordinates"], mine.signal.get("coordinates", [])):
        return True
    raise Rejected(ANOTHER_SIGNAL)


def confirm_among_signals(
    nearby: Tolerant, forms: list[JSON], precision: Precision | None, options: Options, sparse: bool
) -> None:
    """For a certificate about signals near the user's, with no file to compare: its own atoms stand in for the file.

    Being near is not enough, since it may be about only those signals that lie in the span of some atoms.
    """
    d, question = nearby.dictionary, nearby.question
    widths = tuple(map(str, nearby.members.tolerances)) if any(nearby.members.tolerances) else ()
    problem, forms = with_signal(Problem(Source(d.texts, "the certificate"), d, tolerances=widths), forms)
    mine = meant_signal(forms, precision, problem, question.get("inliers"), options, sparse)
    if "atoms" in question["signal"] and not mine.tolerance:  # exact coordinates, which the sum must then equal
        confirm_signal(cast(Pursuit, nearby.centre), forms, None)
    elif not _includes_signals(Certified(nearby.centre, None, nearby), mine):
        raise Rejected("tolerance.signal: the certificate's is narrower than the precision of the signal given")


def _confirm_ranks(centre: Proof, mine: Dictionary) -> None:
    for name, atoms in groups_of(centre.question).items():
        stated, wanted = (d.rank(np.array(atoms, np.intp)) for d in (centre.dictionary, mine))
        if stated != wanted:
            raise Rejected(f"dictionary: {name} have rank {stated} in the certificate, but {wanted} in your problem")


def _restated(certified: Certified, mine: Problem, data: Dictionary, signal: JSON | None) -> Certified:
    """The proof for every dictionary within the problem's tolerances of `data`, which must include the centre."""
    d = certified.centre.dictionary
    if (d.is_gram, d.matrix.shape, d.normalize) != (data.is_gram, data.matrix.shape, data.normalize):
        confirm_dictionary(d, data)  # for its message
        raise Rejected("dictionary: a tolerance is on the entries, and the certificate gives its atoms in another form")
    if not (same := same_entries(d, data)) and d.is_complex:
        raise Rejected("dictionary: the certificate's entries differ from those given")
    distance = None if same else distance_between(d, data)
    nearby = widened(certified.centre, replace(mine, distance=distance), signal)
    work_out(nearby, certified.nearby.evidence if certified.nearby else ())
    return Certified(certified.centre, distance, nearby, restated=True)


def _of_one_dictionary(certified: Certified, mine: Problem, signal: list[JSON] | None) -> Certified:
    """The user means one dictionary. If it was moved, other arithmetic may have moved the certificate's otherwise."""
    centre, nearby, moved = certified.centre, certified.nearby, mine.distance
    try:
        confirm_dictionary(centre.dictionary, mine.dictionary)
    except Rejected:
        if moved is None or moved.method != "rank" or centre.command == "pursue":
            raise
        moved.confirm(centre.dictionary)  # it may lie no farther from the user's numbers than the user's own does
        _confirm_ranks(centre, mine.dictionary)
        tolerances = covering(centre.dictionary, mine.dictionary, ["0"] * centre.dictionary.count)
        return _restated(certified, replace(mine, tolerances=tuple(tolerances)), mine.dictionary, None)
    if signal and isinstance(centre, Pursuit) and moved and moved.method == "recognize":  # which may choose any lengths
        lengths = Lengths(tuple(squared_length(mine.dictionary, j) for j in range(mine.dictionary.count)))
        confirm_signal(centre, [on_atoms_of(centre.dictionary, form, lengths) for form in signal], None)
    elif signal and isinstance(centre, Pursuit):
        confirm_signal(centre, signal, mine.dictionary)
    if nearby and not same_entries(nearby.members.data, moved.read if moved else mine.dictionary):
        return Certified(centre, moved, None, restated=True)
    return certified if nearby else certified._replace(distance=moved)


def including(certified: Certified, mine: Problem, forms: list[JSON] | None, meant: Meant | None) -> Certified:
    """What the certificate proves of all that a settled problem stands for; or raise Rejected."""
    if not mine.tolerances and not (meant and meant.tolerance):
        return _of_one_dictionary(certified, mine, forms)
    data, nearby = mine.distance.read if mine.distance else mine.dictionary, certified.nearby
    _confirm_ranks(certified.centre, mine.dictionary)
    signals = meant is None or _includes_signals(certified, meant)
    if nearby and signals and data.normalize == nearby.dictionary.normalize and same_entries(nearby.members.data, data):
        wanted = map(as_fraction, mine.tolerances)
        if all(own >= each for own, each in zip(nearby.members.tolerances, wanted, strict=False)):
            distance = certified.distance and distance_between(certified.centre.dictionary, data)
            return certified._replace(distance=distance)
    return _restated(certified, mine, data, meant.tolerance if meant else certified.signal_tolerance)
