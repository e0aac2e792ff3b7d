"""Random families against the oracle: inside every piece, at every threshold, and just either side of it.

Only the JSON is read, and the entries and formulas are evaluated here, so nothing of the product's is relied on.
Each trial then offers forged steps to the kernel.
"""

import ast
import json
from contextlib import suppress
from copy import deepcopy

import certify
from certify.exact.errors import Rejected, Undecided
from certify.kernel.family.proof import Family
from certify.kernel.node import Node
from certify.questions.family.result import FamilyResult
from certify.questions.run import Run
from tests import oracle
from tests.campaign.trials import Fault, Trial, verified_here
from tests.oracle import mp

BESIDE = mp.mpf(10) ** -9
FORGERIES = 12  # steps in each trial
DIGITS = mp.dps + 10


class NoValue(Exception):
    pass


def _divided(x, y):
    if oracle.tied(y, 0):
        raise NoValue
    return x / y


def _root(x):
    if oracle.less(x, 0):
        raise NoValue
    return mp.mpf(0) if oracle.tied(x, 0) else mp.sqrt(x)


FUNCTIONS = {"sqrt": _root, "abs": abs, "tan": lambda x: _divided(mp.sin(x), mp.cos(x))}
OPERATORS = {ast.Add: mp.fadd, ast.Sub: mp.fsub, ast.Mult: mp.fmul, ast.Div: _divided, ast.Pow: pow}


def value_of(text, t):
    def value(node):
        match node:
            case ast.Constant():
                return mp.mpf(str(node.value))
            case ast.Name():
                return +mp.pi if node.id == "pi" else t
            case ast.UnaryOp():
                return -value(node.operand) if isinstance(node.op, ast.USub) else value(node.operand)
            case ast.Call():
                return (FUNCTIONS.get(node.func.id) or getattr(mp, node.func.id))(value(node.args[0]))
        return OPERATORS[type(node.op)](value(node.left), value(node.right))

    return value(ast.parse(text, mode="eval").body)


def atoms_at(problem, t):
    """None where there is no dictionary."""
    try:
        rows = [[value_of(text, t) for text in atom] for atom in problem["atoms"]]
    except NoValue:
        return None
    if problem["gram"]:
        if oracle.less(min(mp.eigsy(mp.matrix(rows), eigvals_only=True)), 0):
            return None
        return None if any(oracle.tied(row[j], 0) for j, row in enumerate(rows)) else oracle.from_gram(rows)
    return rows


def truth_at(problem, t):
    atoms = atoms_at(problem, t)
    zero = [oracle.tied(oracle.norm(atom), 0) for atom in atoms or ()]
    if atoms is None or all(zero) or (any(zero) and "inliers" in problem):
        return None
    if any(zero):
        return {"verdicts": dict.fromkeys(("theorem14", *oracle.LADDER), "fails"), "values": {}}
    if "inliers" in problem:
        return oracle.check(atoms, problem["inliers"], problem["normalize"])
    values = oracle.geometry(atoms, problem["normalize"])["values"]
    return {"verdicts": oracle.level_verdicts(atoms, problem["level"], problem["normalize"]), "values": values}


def _varying(rng, kind):
    a, b, c = (rng.randint(-2, 2) for _ in range(3))
    b = b or 1
    forms = {
        "linear": ["t", f"{a}+({b})*t", "-t"],
        "quadratic": [f"{a}+({c})*t+({b})*t**2", "t**2", "t"],
        "rational": [f"({a}+t)/({c}+({b})*t)", "1/t", f"t/(t**2-{abs(b)})", "t"],
        "irrational": [f"sqrt(2)*t+({a})", "sqrt(3)*t", "t+sqrt(2)"],
        "rooted": ["sqrt(1-t**2)", "t", f"abs(t-({a})/2)"],
        "angle": ["cos(t)", "sin(t)", f"{b}*cos(t)+({a})", "sin(2*t)", "tan(t)", "cos(t+pi/3)"],
    }
    return rng.choice(forms[kind])


def random_problem(rng):
    kind = rng.choice(
        ["linear", "linear", "quadratic", "quadratic", "rational", "irrational", "rooted", "angle", "angle"]
    )
    gram, count = rng.random() < 0.2, rng.randint(3, 6)
    if gram:
        count = min(count, 5)
        cosines = [_varying(rng, kind), f"({_varying(rng, kind)})/2", "0", "0", "1/3", "-1/4"]
        upper = {(i, j): rng.choice(cosines) for i in range(count) for j in range(i)} | {(1, 0): cosines[0]}
        atoms = [[upper.get((max(i, j), min(i, j)), "1") for j in range(count)] for i in range(count)]
        size = rng.randint(1, count - 1)
    else:
        dimension, size, bound = rng.randint(2, 4), rng.randint(1, count - 1), rng.choice([1, 1, 2, 4])
        rank = rng.randint(1, dimension)  # the inliers lie in the first coordinates
        atoms = [[str(rng.randint(-bound, bound)) for _ in range(dimension)] for _ in range(count)]
        for j, atom in enumerate(atoms):
            if j < size:
                atom[rank:] = ["0"] * (dimension - rank)
            if set(atom) == {"0"}:
                atom[0] = "1"
        for j in rng.sample(range(count), rng.randint(1, 2)):
            for _ in range(rng.randint(1, 2)):
                atoms[j][rng.randrange(rank if j < size and rng.random() < 0.8 else dimension)] = _varying(rng, kind)
        if kind == "angle" and rng.random() < 0.5:  # a length of 1 leaves values that are roots of squares
            atoms[-1] = ["cos(t)", *["0"] * (dimension - 2), "sin(t)"]
    ranges = (
        [("0", "pi/2"), ("0", "pi"), ("-pi/3", "2")] if kind == "angle" else [("-1", "1"), ("0", "3"), ("-2", "1/2")]
    )
    asked = {"level": rng.randint(1, 2)} if rng.random() < 0.2 else {"inliers": list(range(size))}
    return {"atoms": atoms, "gram": gram, "normalize": rng.random() < 0.85, "range": rng.choice(ranges)} | asked


def ask(problem, **options):
    asked = {key: problem[key] for key in ("inliers", "level", "gram", "normalize") if key in problem}
    low, high = problem["range"]
    return certify.family(problem["atoms"], rows=not problem["gram"], from_=low, to=high, **asked, **options)


def _end(claim):
    t = mp.mpf(claim["lower"])
    if claim["exact"] is not None and not oracle.tied(value_of(claim["exact"], None), t):
        raise Fault(f"the threshold {claim['exact']} is not {claim['lower']}")
    return t


def _samples(rng, piece):
    low, high = _end(piece["from"]), _end(piece["to"])
    yield from (end for end, included in zip((low, high), piece["includes"], strict=True) if included)
    if high > low:
        step = min(BESIDE, (high - low) / 4)
        yield from (low + step, high - step, *(low + (high - low) * rng.uniform(0.01, 0.99) for _ in range(2)))


def compare(trial, problem, found):
    """Raise Fault unless each piece of the JSON agrees with the oracle at its samples."""
    truths = {}
    for section, key in (("verdicts", "verdict"), ("values", "formula")):
        for name, pieces in found[section].items():
            ends = [problem["range"][0], *(end for p in pieces for end in (p["from"], p["to"])), problem["range"][1]]
            ends = [value_of(end, None) if isinstance(end, str) else _end(end) for end in ends]
            inside = [False, *(flag for piece in pieces for flag in piece["includes"]), False]
            if not all(map(oracle.tied, ends[::2], ends[1::2])) or any(map(bool.__eq__, inside[::2], inside[1::2])):
                raise Fault(f"the pieces of {name} do not make up the range")
            for piece in pieces:
                if piece[key] in ("undecided", None):
                    trial.count(f"pieces of {section} left open")
                    continue
                for t in _samples(trial.rng, piece):
                    truth = truths[t] = truths[t] if t in truths else truth_at(problem, t)
                    if truth is None or piece[key] == "undefined" or key == "verdict":
                        right = piece[key] == ("undefined" if truth is None else truth[section][name])
                    else:
                        right = oracle.tied(value_of(piece[key], t), truth[section][name])
                    if not right:
                        raise Fault(f"{name} is {piece[key]} at {mp.nstr(t, 20)}, but the oracle disagrees")
                    trial.count(f"samples of {section}")
                if key == "verdict" and piece["from"] == piece["to"]:
                    trial.count("isolated values")
    trial.count(*["thresholds"] * sum(len(pieces) - 1 for pieces in found["verdicts"].values()))


def _leaves(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield from _leaves(value[key]) if isinstance(value[key], dict | list) and value[key] else [(value, key)]


def _forged(rng, step, steps):
    """A step with an end, the evidence or the results of another; or with any one leaf replaced."""
    step, other = deepcopy(step), deepcopy(rng.choice(steps))
    ends = [key for key in ("from", "to", "point") if key in step]
    match rng.randrange(5):
        case 0 | 1:
            step[rng.choice(ends)] = rng.choice([other[key] for key in ("from", "to", "point") if key in other])
        case 2:
            step |= {key: other[key] for key in ("evidence", "verdicts", "values")}
        case 3:
            holder, key = rng.choice(list(_leaves(step)))
            holder[key] = rng.choice([0, 1, 2, "0", "1/2", "u", "holds", "fails", "0002", [], None, True])
    return step


def _forge(trial, problem, certificate):
    """Offer forged steps, perhaps for another family. Whatever the kernel takes must still agree with the oracle."""
    rng, steps = trial.rng, certificate["evidence"]
    if not problem["gram"] and rng.random() < 0.5:
        problem = deepcopy(problem)
        atom = rng.choice(problem["atoms"])
        atom[rng.randrange(len(atom))] += rng.choice(["+1/7", "-1/100"])
    trial.subject, dictionary = problem, certificate["dictionary"]
    dictionary = dictionary | {"gram" if problem["gram"] else "atoms": problem["atoms"]}
    family = Family.read(Node(dictionary, "dictionary"), Node(certificate["question"], "question"))
    offered = rng.sample(steps, min(len(steps), FORGERIES))
    for step in offered:
        with suppress(Rejected, Undecided):
            family.accept(_forged(rng, step, steps))
    trial.count(*["edited steps accepted"] * len(family.evidence), *["edited steps"] * len(offered))
    names = (*family.verdict_names, *family.value_names)
    compare(Trial(trial.seed, trial.number), problem, FamilyResult(family, names, Run(None), DIGITS).to_json())


def campaign(trial):
    trial.subject = problem = random_problem(trial.rng)
    result = ask(problem, digits=DIGITS)
    compare(trial, problem, result.to_json())
    checked = verified_here(json.loads(json.dumps(result.certificate())))
    if not checked.valid:
        raise Fault(f"its own certificate is not valid: {checked.reason}")
    trial.count("decided throughout" if result.decided else "left partly open")
    _forge(trial, problem, result.certificate())
