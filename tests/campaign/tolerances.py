"""With the tolerance nearly as large as still proves some result, no member that search can find refutes any claim."""

import json
from fractions import Fraction

import numpy as np

from certify.exact.errors import InputError
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.tolerance.section import widen
from certify.notation.certificate import assemble, distance_between
from certify.search.tolerance import complete
from tests.campaign import problems
from tests.campaign.gauges import gauges
from tests.campaign.members import Members
from tests.campaign.originals import add_evidence, as_if_large, stated
from tests.campaign.trials import Fault, verified_here
from tests.campaign.truth import false_of_member

COMMANDS = ("check", "pursue", "check", "cluster", "pursue", "geometry", "check", "pursue")
LEAST = -7  # the power of ten of the least tolerance; the screen would not resolve a smaller one
HALVINGS = 9  # of the range of powers, which leaves the tolerance within 4% of the largest
GAUGES = 8  # searched in one trial
COUNTS = ("dual_points", "isolated", "selected", "support", "in_span", "lasso_support")


def _bent(rng, atoms, options, size):
    """Move every atom a little. The inliers or classes keep their ranks, so their ties become near ties."""
    atoms, labels = np.array(atoms, object), options.get("labels")
    names = labels or [j in options.get("inliers", ()) or -j - 1 for j in range(len(atoms))]

    def noise(*shape):
        return np.reshape([Fraction(rng.randint(-9, 9), 10 * size) for _ in range(np.prod(shape))], shape)

    for name in dict.fromkeys(names):
        own = atoms[rows := [j for j, other in enumerate(names) if other == name]]
        mixed = own + noise(len(own), len(own)) @ own
        atoms[rows] = mixed + mixed @ noise(own.shape[1], own.shape[1])
    return atoms.tolist()


def problem(rng, command):
    """A problem with rational entries, and the scale of each atom."""
    atoms, options = problems.MAKERS[command](rng)
    kinds, way = [], rng.random()
    if way < 0.5:
        atoms, kinds = _bent(rng, atoms, options, rng.choice([2, 2, 10, 100, 1000])), ["bent"]
    elif way < 0.7:
        problems.nudge(rng, atoms, (1, 2, 3))
        kinds = ["nudged"]
    if rng.random() < 0.35:
        options["normalize"], kinds = False, [*kinds, "not normalised"]
    scales, way = [Fraction(1)] * len(atoms), rng.random()
    if way < 0.1:
        scales, kinds = [Fraction(10) ** rng.choice([-30, -6, 6, 30])] * len(atoms), [*kinds, "extreme scale"]
    elif way < 0.25:
        scales, kinds = [Fraction(10) ** rng.randint(-1, 1) for _ in atoms], [*kinds, "mixed scales"]
    atoms = [[x * scale for x in atom] for atom, scale in zip(atoms, scales, strict=True)]
    if isinstance(options.get("signal"), list):
        options["signal"] = [str(x * scales[0] * (rng.random() < 0.97)) for x in options["signal"]]
    elif rng.random() < 0.15:
        atoms, scales, kinds = problems.gram_of(atoms), [x * x for x in scales], [*kinds, "Gram"]
        options["gram"] = True
    return problems.Problem(command, [list(map(str, atom)) for atom in atoms], options, kinds), scales


class Box:
    """A tolerance of any size, whose shape is drawn once: which atoms move, and how far the centre is from the data."""

    def __init__(self, rng, centre, scales):
        self.centre, d, way = centre, centre.dictionary, rng.random()
        shares = [1] if way < 0.55 or d.is_gram else [1, Fraction(1, 10)] if way < 0.7 else [1, 0, 0]
        self.widths = [scale * rng.choice(shares) for scale in scales]
        offsets = (0,) if d.is_gram or d.is_complex or rng.random() < 0.7 else (Fraction(-9, 10), 0, Fraction(9, 10))
        self.offsets = [[rng.choice(offsets) for _ in atom] for atom in d.texts]
        noisy = centre.command == "pursue" and not d.is_gram and rng.random() < 0.5
        self.noise = scales[0] * rng.choice([1, 3, 30]) if noisy else None
        self.kinds = ["some atoms fixed"] * (0 in self.widths) + ["signal with a tolerance"] * noisy
        self.kinds += ["centre off the data"] * (len(offsets) > 1)

    def at(self, power):
        """The proof about the members, and the distance to the data if that is not the centre."""
        d, size = self.centre.dictionary, Fraction(f"{10**power:.3g}")
        section, distance = {"entries": [str(size * width) for width in self.widths], "evidence": []}, None
        if any(map(any, self.offsets)):
            rows = zip(d.texts, self.offsets, self.widths, strict=True)
            texts = [[str(Fraction(x) + k * size * w) for x, k in zip(*row, strict=True)] for *row, w in rows]
            distance = distance_between(d, Dictionary(texts, normalize=d.normalize))
        if self.noise:
            section["signal"] = {"read": list(map(str, self.centre.target.row)), "entries": str(size * self.noise)}
        nearby = widen(self.centre, distance.read if distance else d, Node(section, "tolerance"))
        complete(nearby)
        return nearby, distance


def _decided(nearby):
    """The names of the verdicts, counts and lists that are proved, also of single classes and points."""
    facts = nearby.facts()
    found = {name for name in nearby.verdict_names if nearby.standing(name).verdict != "undecided"}
    found |= {f"{name}={bounds}" for name, bounds in facts.get("bounds", {}).items()}
    for k, part in enumerate([facts, *facts.get("subspaces", ()), *facts.get("points", ())]):
        counts = [name for name in COUNTS if part.get(name) is not None]
        found |= {f"{k} {name}" for name in (*counts, *part.get("verdicts", ()))}
    return found


def widest(rng, box):
    """The certificate for nearly the largest tolerance that still proves one result, and the name of that result."""
    low, high = LEAST, 0.0
    frail = sorted(_decided(box.at(low)[0]) - _decided(box.at(high)[0]))
    target = rng.choice(frail) if frail else ""
    for _ in range(HALVINGS if frail else 0):
        middle = (low + high) / 2
        low, high = (middle, high) if target in _decided(box.at(middle)[0]) else (low, middle)
    nearby, distance = box.at(low if frail else rng.uniform(-4, -0.5))
    return json.loads(json.dumps(assemble(box.centre, stated(nearby), distance, nearby))), target.rpartition(" ")[2]


def _reading(gauge, members, atoms, signals):
    if members.dictionary["normalize"]:
        atoms = atoms / np.linalg.norm(atoms, axis=-1, keepdims=True)
    return gauge.side * gauge.read(atoms, signals)


def worst(rng, gauge, members):
    """The push that takes a gauge farthest towards its bound, and the share of the way there that it covers.

    It starts from the best of some corners and of the steepest one. Then it tries each entry at its other values.
    """

    def scores(pushes):
        atoms, signals, inside = members.of(pushes)
        return np.where(inside, np.nan_to_num(_reading(gauge, members, atoms, signals), nan=-np.inf), -np.inf)

    axes = np.eye(np.prod(members.shape)).reshape(-1, *members.shape)
    first = scores(np.r_[0 * axes[:1], axes / 4])
    steepest = np.where(first[1:] < first[0], -1.0, 1.0).reshape(1, *members.shape)
    pushes, best, most = np.r_[steepest, members.corners(rng.getrandbits(32), 48)], None, -np.inf
    for _ in range(6):
        found = scores(pushes)
        if best is not None and found.max() <= most:
            break
        best, most = pushes[found.argmax()], found.max()
        several = members.corners(rng.getrandbits(32), 48).reshape(3, 16, *members.shape).max(0)  # one entry in eight
        pushes = best * np.r_[1 - 2 * axes, 1 - axes, several]
    start = _reading(gauge, members, *members.at_centre())[0]
    return best, (most - start) / (gauge.side * gauge.bound - start)


def certified(rng, command):
    """A certificate with a tolerance, the result that the tolerance was widened for, and what is special about it."""
    given, scales = problem(rng, command)
    sparing = {"verdicts_only": True} if command != "pursue" and rng.random() < 0.15 else {}
    with as_if_large(rng.random() < 0.2):
        centre = given.ask(as_written=True, **sparing).proof
    if rng.random() < 0.2:
        add_evidence(rng, centre)
    box = Box(rng, centre, scales)
    return *widest(rng, box), [command, *given.kinds, *box.kinds]


def _judge(trial, certificate, member):
    if member and (wrong := false_of_member(certificate, member)):
        raise Fault(f"{'; '.join(wrong)}, for the member {member}")
    trial.count("members judged by the oracle" if member else "pushes that gave no member")


def _note(trial, gauge, share):
    """The screen is wrong at some ties, and a share above 1 that the oracle has passed is such a case."""
    if share > 1:
        trial.count("alarms of the screen that the oracle overruled")
    else:
        most = f"per cent of its bound used by the worst member: {gauge.name}"
        trial.outcomes[most] = max(trial.outcomes[most], int(100 * share))


def campaign(trial):
    rng = trial.rng
    try:
        trial.subject, target, kinds = certified(rng, COMMANDS[trial.number % len(COMMANDS)])
    except InputError:
        return trial.count("refused")
    certificate, members = trial.subject, Members(trial.subject)
    if trial.number % 5 == 0 and not (checked := verified_here(certificate)):
        raise Fault(f"its own certificate is rejected: {checked.reason}")
    _judge(trial, certificate, members.some())  # this also tries the claims that have no gauge
    every = gauges(certificate, members)
    rng.shuffle(every)
    every.sort(key=lambda gauge: target not in gauge.name)
    for k, gauge in enumerate([*every[:2], *rng.sample(every[2:], min(len(every[2:]), GAUGES - 2))]):
        with np.errstate(all="ignore"):
            push, share = worst(rng, gauge, members)
        if np.isfinite(share):
            if k == 0 or share > 0.9:
                _judge(trial, certificate, members.exactly(push))
            _note(trial, gauge, share)
            trial.count("bounds searched")
    trial.count(*kinds)
