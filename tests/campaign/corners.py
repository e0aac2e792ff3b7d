"""Tolerances for `sparsity`, noise and complex atoms: no member at a steep or random corner refutes a claim."""

from itertools import combinations

import numpy as np

from certify.exact.errors import InputError
from tests import lasso_oracle
from tests.campaign import tolerances, variants
from tests.campaign.trials import Fault, verified_here
from tests.campaign.truth import false_of_member, members_of

TURNS = (
    ("complex", "sparsity"),
    ("noise", "pursue"),
    ("real", "sparsity"),
    ("complex", "check"),
    ("noise", "check"),
    ("noise", "cluster"),
)


def certified(rng, number):
    """What kind of problem it is, and its certificate for nearly the largest tolerance that proves one result."""
    variant, command = TURNS[number % len(TURNS)]
    if variant == "complex":
        problem = variants.complex_atoms(rng, command, rational=True)
        scales = [1] * len(problem.atoms)
    else:
        problem, scales = tolerances.problem(rng, command)
    if variant == "noise":
        variants.add_noise(rng, problem)
    box = tolerances.Box(rng, problem.ask(as_written=True).proof, scales)
    return f"{variant} {command}", tolerances.widest(rng, box)[0]


def _readings(atoms, signal, question):
    """Numbers, in doubles, on which the claims depend. They only guide the choice of corners."""
    count, gram = len(atoms), atoms.conj() @ atoms.T
    found = [np.abs(np.triu(gram, 1)).max()]
    if signal is not None or "labels" in question:  # the order of the correlations decides what is selected
        return [*found, *np.abs(gram[np.triu_indices(count, 1)] if signal is None else atoms @ signal)]
    if "noise" in question:
        return [*found, lasso_oracle.noise_gain(atoms, question["inliers"])]
    for size in [None] if "inliers" in question else range(1, min(count, 5) + 1):
        supports = [question["inliers"]] if size is None else list(map(list, combinations(range(count), size)))
        spectra = np.array([np.linalg.eigvalsh(gram[np.ix_(s, s)]) for s in supports])
        costs = (np.abs(np.linalg.pinv(atoms[s].T) @ np.delete(atoms, s, 0).T).sum(0).max(initial=0) for s in supports)
        found += [spectra.min(), spectra.max(), max(costs)]
    return found


def _steepest(rng, members):
    """The corners at which two readings rise fastest, and their opposites."""
    axes = np.eye(np.prod(members.shape)).reshape(-1, *members.shape)
    pushes = np.r_[0 * axes[:1], axes / 4]
    atoms, signals = members.near(pushes)
    if members.dictionary["normalize"]:
        atoms = atoms / np.linalg.norm(atoms, axis=-1, keepdims=True)
    signals = [None] * len(atoms) if signals is None else signals
    table = np.array([_readings(*pair, members.question) for pair in zip(atoms, signals, strict=True)])
    slopes = np.where(table[1:] < table[0], -1.0, 1.0).T.reshape(-1, *members.shape)
    return [side * slopes[k] for k in rng.sample(range(len(slopes)), min(2, len(slopes))) for side in (1, -1)]


def campaign(trial):
    rng = trial.rng
    try:
        name, certificate = certified(rng, trial.number)
    except InputError:
        return trial.count("refused")
    trial.subject, members = certificate, members_of(certificate)
    if not (checked := verified_here(certificate)):
        raise Fault(f"its own certificate is rejected: {checked.reason}")
    with np.errstate(all="ignore"):
        found = list(map(members.exactly, [*_steepest(rng, members), *members.corners(rng.getrandbits(32), 1)]))
    for member in found:
        if member and (wrong := false_of_member(certificate, member)):
            raise Fault(f"{'; '.join(wrong)}, for the member {member}")
        trial.count("members judged by the oracle" if member else "pushes that gave no member")
    return trial.count(name)
