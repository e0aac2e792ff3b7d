"""The claims of a certificate that the oracle refutes. Nothing here comes from `certify`."""

import json
from itertools import pairwise

from tests.campaign import noise_truth
from tests.campaign.brackets import Bracket, Spread
from tests.campaign.complex_members import ComplexMembers
from tests.campaign.facts import answer, atoms_of, oracle_for
from tests.campaign.members import Members, within
from tests.campaign.parts import written_out


def _ends(truth):
    return truth if isinstance(truth, Bracket) else (truth, truth)


def _encloses(o, claim, truth):
    if isinstance(truth, Spread):
        return all(_encloses(o, claim, end) for end in truth)
    low, high = _ends(truth)
    lower, upper, exact = o.number(claim["lower"]), claim["upper"], claim["exact"]
    inside = not o.less(high, lower) and (upper == "Infinity" or not o.less(o.number(upper), low))
    return inside and (exact is None or not (o.less(high, o.number(exact)) or o.less(o.number(exact), low)))


def _differences(o, claim, truth, place):
    """The places at which a claim is not true. Null claims nothing, except of the spark."""
    if isinstance(claim, dict) and "exact" in claim:
        agree = _encloses(o, claim, truth)
    elif isinstance(claim, dict) and "lower" in claim:
        low, high = _ends(truth)
        agree = claim["lower"] <= high and (claim["upper"] is None or low <= claim["upper"])
    elif isinstance(claim, dict):
        keys = [key for key in claim if key != "within_rounding"]  # that claims nothing
        return [wrong for key in keys for wrong in _differences(o, claim[key], truth[key], f"{place}.{key}")]
    elif isinstance(claim, list) and claim and isinstance(claim[0], dict):
        pairs = enumerate(zip(claim, truth, strict=True))
        return [wrong for i, pair in pairs for wrong in _differences(o, *pair, f"{place}[{i}]")]
    elif isinstance(truth, Bracket):
        agree = claim is None or truth.low <= claim <= truth.high
    else:
        agree = claim == truth or (claim is None and place != "claims.spark")
    return [] if agree else [f"{place} is {claim}, but the oracle finds {str(truth)[:60]}"]


def _wrong_verdicts(claims, signs):
    for name, word in claims.get("verdicts", {}).items():
        failure = {0} if name in claims["ties"] else {0, 1} if name in claims["ties_undecided"] else {1}
        low, high = _ends(signs[name])
        if {"holds": {-1}, "fails": failure, "undecided": {-1, 0, 1}}[word].isdisjoint(range(low, high + 1)):
            yield f"{name} {word} with the ties {claims['ties']}, but the oracle finds the sign {signs[name]}"


def _wrong_distance(o, dictionary, rounding):
    def table(given):
        if "gram" not in given:
            vs = o.vectors(given["atoms"], given["normalize"])
            return [[o.dot(u, v) for v in vs] for u in vs] if "gram" in dictionary else vs
        rows = o.vectors(given["gram"], normalize=False)
        lengths = [o.mp.sqrt(row[j]) if given["normalize"] else 1 for j, row in enumerate(rows)]
        return [[x / (a * b) for x, b in zip(row, lengths, strict=True)] for row, a in zip(rows, lengths, strict=True)]

    pairs = zip(table(dictionary), table(rounding["read"]), strict=True)
    gaps = [[abs(x - y) for x, y in zip(*pair, strict=True)] for pair in pairs]
    distance = max(map(max if "gram" in dictionary else o.norm, gaps))
    if o.less(o.number(rounding["distance"]), distance):
        yield f"the distance is {o.mp.nstr(distance)}, not within {rounding['distance']}"


def truth_of(certificate):
    return answer(json.dumps([certificate[key] for key in ("command", "dictionary", "question")]))


def _false_of(certificate, claims):
    o, truth = truth_of(certificate)
    apart = ("verdicts", "ties", "ties_undecided", "centre")
    facts = {key: claim for key, claim in claims.items() if key not in apart and claim != {}}
    return [*_differences(o, facts, truth, "claims"), *_wrong_verdicts(claims, truth.get("signs"))]


def false_of_member(certificate, member):
    """A line on each claim about a tolerance that is false of a member, which has a `dictionary` and a `question`."""
    return _false_of(certificate | member, certificate["claims"])


def members_of(certificate):
    return (ComplexMembers if "complex" in certificate["dictionary"] else Members)(certificate)


def _wrong_tolerance(certificate):
    """The centre must be a member, and the claims must be true at a corner of the box too."""
    members, dictionary = members_of(certificate), certificate["dictionary"]
    rows = zip(dictionary.get("atoms") or dictionary["gram"], members.data, members.tolerances, strict=True)
    if "complex" not in dictionary and not all(within(*row) for row in rows):  # a complex centre is the data
        yield "the centre does not lie within the tolerance"
    yield from _false_of(certificate, certificate["claims"].get("centre", {}))
    if member := members.some():
        yield from (f"{wrong}, for the member {member}" for wrong in false_of_member(certificate, member))


def _wrong_radius(certificate, name, radius):
    """The verdict must survive at a corner within the lower bound. The upper one needs a true flip, or a tie."""
    o, truth = truth_of(certificate)
    side = truth["signs"][name]

    def flips(member):
        return (truth_of(certificate | member)[1]["signs"][name] < 0) != (side < 0)

    members = Members(certificate | {"tolerance": {"entries": radius["lower"]}})
    if o.number(radius["lower"]) and (member := members.some()) and flips(member):
        yield f"{name} changes within the radius, for the member {member}"
    if radius["upper"] != "Infinity" and o.number(radius["upper"]) < o.number(radius["lower"]):
        yield f"the bounds on the radius of {name} cross"
    if flip := radius.get("flip"):
        other, distance = flip["dictionary"], flip["distance"]
        rows = zip(other.get("atoms") or other["gram"], members.data, strict=True)
        if not (flips({"dictionary": other}) and all(within(*pair, distance) for pair in rows)):
            yield f"the flip of {name} has the same verdict, or is not within {distance}"
        if _ranks(truth_of(certificate | {"dictionary": other})[1]) != _ranks(truth):
            yield f"the flip of {name} has other ranks"
    if radius["upper"] != "Infinity" and side != 0 and not (flip and o.number(distance) <= o.number(radius["upper"])):
        yield f"nothing shows that the radius of {name} is at most {radius['upper']}"


def _wrong_signals(certificate):
    """On the signal that a step `noise-signal` names, every minimiser must use an outlier at each λ below κE."""
    steps, dictionary, question = (certificate[key] for key in ("evidence", "dictionary", "question"))
    for step in (step for step in steps if step["rule"] == "noise-signal"):
        o, truth = truth_of(certificate)
        atoms, gain = atoms_of(o, dictionary), next(step for step in steps if step["rule"] == "noise-gain")
        signal = noise_truth.breaking_signal(o, atoms, question, gain, step)
        lasso = noise_truth.Lasso(o, o.vectors(atoms, dictionary["normalize"]), range(len(atoms)), signal)
        safe = truth["values"]["lambda_safe"]
        ends = sorted({o.ZERO, safe, *(x for s in lasso.stretches for x in (s.low, s.high) if o.less(x, safe))})
        levels = [x for low, high in pairwise(ends) for x in (low, (low + high) / 2) if o.less(0, x)]
        if right := [x for x in levels if lasso.sign(x, question["inliers"]) < 1]:
            yield f"the signal {step['coefficients']} breaks {o.mp.nstr(right[0])}, but the oracle finds it harmless"


def _ranks(truth):
    return [part.get("rank") for part in truth.get("subspaces", [truth])]


def false_claims(certificate):
    """A line on each claim that is not true. A problem or claim that has no meaning raises an exception."""
    certificate = written_out(certificate)
    wrong = _false_of(certificate, certificate["claims"])
    wrong += _wrong_signals(certificate)
    if "rounding" in certificate:
        o = oracle_for(json.dumps(certificate["dictionary"]))
        wrong += _wrong_distance(o, certificate["dictionary"], certificate["rounding"])
    if "tolerance" in certificate:
        wrong += _wrong_tolerance(certificate)
    for name, radius in certificate.get("radius", {}).items():
        wrong += _wrong_radius(certificate, name, radius)
    return wrong
