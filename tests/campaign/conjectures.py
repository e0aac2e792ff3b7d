"""A hunt's certificate gets another section `conjecture`. It is rejected, or what `verify` says of that is true."""

import json
import random
import re
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache

import certify
from certify.exact.errors import Rejected
from tests.campaign import edits, mutants
from tests.campaign.meanings import Meaning
from tests.campaign.trials import Fault, verified_here
from tests.campaign.truth import members_of

EACH = 40  # edits of one hunt's certificate
HUNTS = (
    ("omp implies drc", {"counterexample": True, "where": "rank == 2"}),
    ("level(bp) < level(unique) and spark <= atoms", {}),
    ("tie(omp) and inradius < 3/4", {}),
    ("ssc_bp and not theorem15", {"where": "classes == 2"}),
    ("omp and lambda_safe > 1/2", {"noise": "1/10"}),
    ("unique implies omp", {"counterexample": True, "level": 2, "where": "ric > 1/2"}),
    ("drc implies prc", {"counterexample": True, "normalize": False}),
    ("ssc_lasso and lambda_trivial < 1", {"lambda_": "1/2"}),
)
VERDICTS = {
    "check": ("theorem14", "prc", "drc", "omp", "bp"),
    "sparsity": ("theorem14", "babel", "prc", "drc", "omp", "bp", "unique"),
    "cluster": ("theorem15", "dual_directions", "ssc_bp", "ssc_omp", "drc", "new_signals", "connected"),
}
NUMBERS = {
    "check": ("rank", "inliers", "outliers", "dual_points"),
    "sparsity": ("spark", "kruskal_rank", "level(omp)", "level(bp)", "level(unique)", "ric(1)", "babel_function(2)"),
    "cluster": ("classes", "rank(1)", "size(1)", "inradius", "inradius(1)", "dual_coherence", "direction_coherence(1)"),
}
RELATIONS = ("<", "<=", "==", "!=", ">=", ">")


@lru_cache(maxsize=1)
def _original(seed, number):
    statement, options = HUNTS[number % len(HUNTS)]
    rng = random.Random(f"hunt {seed}/{number}")
    return json.dumps(certify.hunt(statement, seed=rng.getrandbits(32), shrink=0, jobs=1, **options).certificate())


class Words:
    """Random statements in the names of one certificate. Their constants lie at or near the true values."""

    def __init__(self, rng, certificate):
        self.rng, self.meaning, claims = rng, Meaning(certificate), certificate["claims"]
        self.verdicts = (*VERDICTS[certificate["command"]], *claims.get("verdicts", ()))
        self.numbers = ("atoms", "dimension", *NUMBERS[certificate["command"]], *claims.get("values", ()))
        self.forms = [value["exact"] for value in claims.get("values", {}).values() if value["exact"]]

    def _number(self):
        x, y = self.rng.choices(self.numbers, k=2)
        return self.rng.choice([x] * 6 + [f"{x} - {y}", f"{x}*{y}", f"{x}/{y}", f"sqrt({x})", f"abs(1 - {x})^2"])

    def _comparison(self):
        rng, left = self.rng, self._number()
        value, mp = self.meaning.value(left), self.meaning.o.mp
        value = mp.chop(mp.mpf(value), 1e-50) if value is not None and mp.isfinite(value) else mp.one
        near = mp.nstr(value, rng.choice([1, 3, 28, 35]))
        return f"{left} {rng.choice(RELATIONS)} {rng.choice([near, near, self._number(), *self.forms[:1]])}"

    def statement(self, depth=2):
        rng = self.rng
        if depth and (way := rng.random()) < 0.4:
            first, second = (rng.choice(["{}", "({})"]).format(self.statement(depth - 1)) for _ in range(2))
            return f"not {first}" if way < 0.1 else f"{first} {rng.choice(['and', 'or', 'implies'])} {second}"
        verdict = rng.choice(self.verdicts)
        return rng.choice([verdict, verdict, f"tie({verdict})"]) if rng.random() < 0.5 else self._comparison()

    def altered(self, text):
        """With one verdict, relation, connective or digit in the place of another."""
        kinds = [self.verdicts, RELATIONS, ("and", "or", "implies"), ("1", "2", "3", "4")]
        words = re.findall(r"\w+|[<>=!]+|.", text)
        k, kind = self.rng.choice([(k, kind) for k, word in enumerate(words) for kind in kinds if word in kind])
        return "".join([*words[:k], self.rng.choice(kind), *words[k + 1 :]])


def _edit_section(rng, certificate):
    section, words = certificate["conjecture"], Words(rng, certificate)
    key = rng.choice(["statement", "statement", "where"])
    if key in section and rng.random() < 0.3:
        section[key] = words.altered(section[key])
    elif rng.random() < 0.9:
        section[key] = words.statement()
    section["truth"] = rng.random() < 0.5
    if rng.random() < 0.1:
        section[rng.choice([*section, "where", "by"])] = deepcopy(rng.choice(edits.JUNK))
    if rng.random() < 0.05:
        del section[rng.choice(list(section))]


def _edit_proof(rng, certificate):
    """Leave the conjecture to another dictionary, to less evidence, or to a tolerance."""
    way = rng.randrange(3)
    if way == 0:
        edits.change_dictionary(rng, certificate["dictionary"])
    elif way == 1:
        mutants.thin(rng, certificate["evidence"])
    else:
        certificate["tolerance"] = {"entries": rng.choice(["1e-9", "0.01", "0.2"]), "evidence": []}
    with suppress(Rejected):
        mutants.restate(certificate)


def _judge(certificate, checked):
    section, members = certificate["conjecture"], [{}]
    if "tolerance" in certificate and (member := members_of(certificate).some()):
        members.append(member)
    for meaning in (Meaning(certificate | member) for member in members):
        for key, truth in (("statement", section["truth"]), ("where", True)):
            if key in section and (found := meaning.of(section[key])) is not truth:
                raise Fault(f"verify takes {section[key]!r} for {truth}, but the oracle finds {found}")
    sentence = "This is an example of" if section["truth"] else "This refutes the conjecture"
    said = "".join(f'{sentence} "{section["statement"]}"'.split())
    if said not in "".join(repr(checked).split()) or checked.to_json()["conjecture"] != section:
        raise Fault("verify reports another conjecture than the one that it checked")
    if ("conjecture is false" in checked.latex()) == section["truth"]:
        raise Fault("the proposition has the opposite of the conjecture's truth")


def campaign(trial):
    rng, way = trial.rng, trial.number % EACH
    trial.subject = certificate = json.loads(_original(trial.seed, trial.number // EACH))
    if way % 8:
        _edit_section(rng, certificate)
    if way and (way % 8 == 0 or rng.random() < 0.3):
        _edit_proof(rng, certificate)
    trial.subject = certificate["conjecture"], certificate
    checked = verified_here(certificate)
    if checked.valid is None or not (way or checked.valid):
        raise Fault(checked.reason)
    if checked.valid:
        _judge(certificate, checked)
        trial.count(*["accepted under a tolerance"] * ("tolerance" in certificate))
    trial.count(f"{certificate['command']}: {'accepted, and true' if checked.valid else 'rejected'}")
