"""Honest certificates of other problems, dressed as the referee's own, must meet no requirement that is false."""

import inspect
import json
from contextlib import nullcontext, suppress
from dataclasses import replace

import certify
from certify.exact.errors import InputError
from tests.campaign import disguises, family_impostors, problems, referees
from tests.campaign.disguises import ABOUT_ROUNDING, without
from tests.campaign.originals import rules_in
from tests.campaign.parts import written_out
from tests.campaign.trials import Fault, verified_here
from tests.campaign.truth import false_claims, members_of

TURNS = ("plain", "noise", "complex", "parts", "noise", "plain", "constants", "noise", "radius", "family")
PARTS = ("inliers", "labels", "signal", "level", "noise", "lambda_", "steps")  # that a referee may fail to name
TRIED = 4  # statements in each trial


def _member(own):
    """A member at a corner of the tolerance. It keeps no rank if only the Lasso or stopped OMP is asked."""
    question = own["question"]
    any_rank = own["command"] == "pursue" and "rounding" not in own and "span" not in rules_in(own["evidence"])
    member = members_of(own | {"question": without(question, ["inliers"] * any_rank)}).some()
    return member and member | {"question": question | member.get("question", {})}


def _of_member(command, member, statement):
    question, dictionary = dict(member["question"]), member["dictionary"]
    if signal := question.get("signal"):
        terms = zip(signal.get("coefficients", ()), signal.get("atoms", ()), strict=True)
        question["signal"] = signal.get("coordinates") or " + ".join(f"({c})*a{j}" for c, j in terms) or "0*a0"
    if "lambda" in question:
        question["lambda_"] = question.pop("lambda")
    atoms = dictionary["atoms"]
    if "complex" in dictionary:
        atoms = [[f"{x} + ({y})*I" for x, y in atom] for atom in atoms]
    return problems.Problem(command, atoms, question).ask(
        normalize=dictionary["normalize"], as_written=True, require=statement
    )


def _refutes(problem, statement):
    """Whether the statement is false of the problem, or of a member at a corner of its tolerance; None if refused."""
    options = without(problem.options, ["radius"])
    if not options.keys() <= inspect.signature(getattr(certify, problem.command)).parameters.keys():
        return None
    try:
        result = replace(problem, options=options).ask(require=statement)
    except InputError:
        return None
    own = written_out(result.certificate())
    if result.required != "fails" and "tolerance" in own and (member := _member(own)):
        result = _of_member(problem.command, member, statement)
    return result.required == "fails"


def _is_false(mine, told, command, statement):
    """The question is that of the certificate's command, with the options that `verify` was `told`.

    Where that is refused, or it is another command and nothing was left untold, the referee's own question counts too.
    """
    name = statement.split()[0]
    only = {"only": name if name in ("lambda_safe", "lambda_trivial") else None}  # alone, these are of the data as read
    found = [_refutes(replace(mine, command=command, options=told | only), statement)]
    if found == [None] or (command != mine.command and told.keys() >= mine.options.keys() & {*PARTS}):
        found.append(_refutes(replace(mine, options=mine.options | only), statement))
    return None if set(found) == {None} else any(found)


def _within(name, value):
    return [] if value["upper"] == "Infinity" else [f"{name} >= {value['lower']} and {name} <= {value['upper']}"]


def _statements(claims):
    """What the certificate says, in the language of statements."""
    for name, verdict in claims.get("verdicts", {}).items():
        if verdict != "undecided":
            yield name if verdict == "holds" else f"not {name}"
    yield from (f"tie({name})" for name in claims.get("ties", ()))
    yield from (f"level({name}) == {level}" for name, level in claims.get("levels", {}).items() if level is not None)
    if "spark" in claims:
        yield "spark > atoms" if claims["spark"] is None else f"spark == {claims['spark']}"
    yield from (f"{name} == {claims[name]}" for name in ("rank", "dual_points", "branch_count") if claims.get(name))
    yield from (f"{name} == {len(claims[name])}" for name in ("selected", "support", "lasso_support") if name in claims)
    for name, value in claims.get("values", {}).items():
        yield from _within(name, value)
    for name, row in claims.get("constants", {}).items():
        yield from (text for size, value in row.items() for text in _within(f"{name}({size})", value))
    for part in claims.get("subspaces", ()):
        yield from [f"rank({part['label']}) == {part['rank']}"] if part.get("rank") else []


def _aimed(rng, certificate, result):
    """Some of the certificate's statements, of which those that are not proved for the referee come first."""

    def proved(statement):
        with suppress(InputError):
            return result.satisfies(statement) == "holds"
        return rng.random() < 0.5

    statements = list(_statements(certificate["claims"]))
    return sorted(rng.sample(statements, len(statements)), key=proved)[:TRIED]


def _impostor(rng, kind, mine, own):
    other = disguises.changed(rng, kind, mine)
    try:
        certificate = other.ask().certificate()
    except InputError:
        other.options = without(other.options, ABOUT_ROUNDING)
        certificate = other.ask(as_written=True).certificate()
    if rng.random() < 0.3:
        certificate = disguises.dressed(rng, certificate, own)
    if rng.random() < 0.3:
        certificate = disguises.with_forged_tolerance(rng, certificate, own, len(other.atoms))
    return json.loads(json.dumps(certificate))


def campaign(trial):
    rng, kind = trial.rng, TURNS[trial.number % len(TURNS)]
    if kind == "family":
        return family_impostors.campaign(trial)
    trial.subject = mine = referees.KINDS[kind](rng)
    try:
        result = mine.ask(**{"radius": False} if "radius" in mine.options else {})
        certificate = _impostor(rng, kind, mine, own := result.certificate())
    except InputError:
        return trial.count("refused")
    named = [name for name in PARTS if name in mine.options]
    untold = rng.sample(named, 1) if named and rng.random() < 0.3 else []
    told = without(mine.options, ["only", "radius", *untold])
    trial.subject = mine, untold, certificate
    trial.count(*["certificates with a tolerance"] * ("tolerance" in certificate))
    trial.count(*["certificates in parts"] * ("parts" in certificate["dictionary"]))
    radii = None
    for statement in _aimed(rng, certificate, result):
        checked = None
        with suppress(InputError), mine.steering() if kind == "parts" else nullcontext():
            checked = verified_here(certificate, against=mine.atoms, rows=True, require=statement, **told)
        if checked is None or not checked.valid or checked.required != "holds":
            trial.count(f"{kind}: not met")
            continue
        if (false := _is_false(mine, told, certificate["command"], statement)) is not False:
            raise Fault(f"verify confirms {statement!r}, which is {'false' if false else 'refused'} for the referee")
        json.dumps([repr(checked), checked.to_json()])
        trial.count(f"{kind}: met, and true", *["met under the referee's tolerance"] * ("tolerance" in own))
        radii = checked.radii
    if radii and all(certificate[key] == own[key] for key in ("command", "question")):
        if wrong := false_claims(own | {"radius": radii}):
            raise Fault(f"verify shows a radius, which is false for the referee: {'; '.join(wrong)}")
        trial.count("radii shown, and true")
    return None
