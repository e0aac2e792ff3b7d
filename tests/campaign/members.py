"""The members of a certificate's tolerance, built from its JSON alone. Nothing here comes from `certify`.

A *push* is an array with entries from −1 to 1, one row for each atom and a last one for the signal. It names a point of
the box around the data, and gives the member that lies as far towards that point as the ranks and the box allow.
"""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from tests import oracle

INSIDE = 1 - 1e-5  # of the box, so that rounding does not put a member outside it


def _floats(rows):
    return np.array([[float(oracle.number(x)) for x in row] for row in rows])


def _fractions(x):
    return np.array([Fraction(each) for each in x.flat], object).reshape(x.shape)


def _groups(question):
    labels = question.get("labels", ())
    classes = [[j for j, other in enumerate(labels) if other == label] for label in sorted(set(labels))]
    return [question["inliers"]] if "inliers" in question else classes


def fit(atoms, vectors):
    """For each batch, the coefficients of the vectors' projections onto the span of the atoms."""
    lengths = np.maximum(np.linalg.norm(atoms, axis=-1, keepdims=True), 1e-300)
    return vectors @ np.linalg.pinv(atoms / lengths, 1e-11) / lengths.mT


class Pushed:
    """A subclass has the `shape` of a push, and `exactly`, which gives the member for one."""

    def corners(self, seed, count):
        """Pushes to random corners of the box."""
        return np.random.default_rng(seed).choice([1.0, -1.0], (count, *self.shape))

    def some(self):
        """The member at one corner, as `exactly` gives it; None also if its numbers do not suit doubles."""
        with np.errstate(all="ignore"), suppress(ValueError, OverflowError):
            return self.exactly(self.corners(0, 1)[0])
        return None


class Members(Pushed):
    """`ranks` pairs each group of atoms with its rank, and `sums` a basis with the atoms that stay in its span."""

    def __init__(self, certificate):
        self.dictionary, self.question = certificate["dictionary"], certificate["question"]
        section, self.gram = certificate["tolerance"], "gram" in self.dictionary
        self.data = certificate.get("rounding", {}).get("read", self.dictionary)["gram" if self.gram else "atoms"]
        entries = section["entries"]
        self.tolerances = entries if isinstance(entries, list) else [entries] * len(self.data)
        self.widths = _floats([self.tolerances]).T
        if self.gram:  # with room for the atoms to leave their span
            self.exact = [[*atom, 0] for atom in oracle.from_gram(self.data)]
        else:
            self.exact = self.dictionary["atoms"]
        self.centre, self.middle = _floats(self.exact), _floats(self.data)
        self.units = oracle.vectors(self.exact)
        self.ranks = [(group, oracle.rank([self.units[j] for j in group])) for group in _groups(self.question)]
        self.sums = [self._split(group) for group, rank in self.ranks if rank < min(len(group), self.centre.shape[1])]
        self.signal, self.noise = self.question.get("signal", {}), section.get("signal")
        terms = zip(self.signal.get("atoms", ()), self.signal.get("coefficients", ()), strict=True)
        self.terms = {j: c for j, c in terms if oracle.number(c)}
        self.shape = (len(self.data) + 1, self.centre.shape[1])

    def _split(self, group):
        """Atoms that cannot move come first into the basis, and then those that are farthest from it."""
        basis = []
        while True:
            span = oracle._orthonormal([self.units[j] for j in basis])
            gaps = {j: oracle.norm(oracle._residual(self.units[j], span)) for j in group}
            if not (new := [j for j in group if oracle.less(0, gaps[j])]):
                return basis, [j for j in group if j not in basis and self.widths[j, 0]]
            basis.append(max(new, key=lambda j: (not self.widths[j, 0], gaps[j])))

    def _atoms(self, pushes, steps):
        if self.gram:
            way = pushes * self.widths / np.maximum(np.linalg.norm(self.centre, axis=1, keepdims=True), 1e-300)
            way[..., -1] = np.sqrt(self.widths[:, 0]) * pushes[..., -1] / np.sqrt(steps[..., 0])
        else:
            way = self.middle + INSIDE * self.widths * pushes - self.centre
        atoms = self.centre + steps * way
        for basis, rest in self.sums:
            atoms[:, rest] = fit(atoms[:, basis], atoms[:, rest]) @ atoms[:, basis]
        return atoms

    def _inside(self, atoms):
        gaps = np.abs((atoms @ atoms.mT if self.gram else atoms) - self.middle)
        return (gaps <= self.widths * (1 + INSIDE) / 2).all((1, 2))

    @staticmethod
    def _farthest(count, make, inside, most=1.0):
        """make(steps), for nearly the longest steps up to `most` at which it is inside."""
        low, high = np.zeros(count), np.full(count, most)
        steps = high
        for _ in range(9):
            low = np.where(fits := inside(make(steps[:, None, None])), steps, low)
            high = np.where(fits, high, steps)
            if (low == high).all():
                break
            steps = (low + high) / 2
        return make(np.maximum(low, 1e-30)[:, None, None])

    def _plain_signals(self, atoms):
        if "coordinates" in self.signal:
            return np.repeat(_floats([self.signal["coordinates"]])[None], len(atoms), 0)
        return _floats([self.terms.values()]) @ atoms[:, list(self.terms)]

    def _signals(self, atoms, pushes):
        if not self.noise:
            return self._plain_signals(atoms)
        home = atoms[:, list(self.terms)]
        read, width = _floats([self.noise["read"]]), float(oracle.number(self.noise["entries"]))

        def moved(steps):
            signals = read + steps * INSIDE * width * pushes
            return fit(home, signals) @ home if "atoms" in self.signal else signals

        return self._farthest(len(atoms), moved, lambda signals: (np.abs(signals - read) <= width).all((1, 2)))

    def of(self, pushes):
        """The atoms and any signal for each push, in doubles, and whether they seem to be a member's."""
        own, most = pushes[:, :-1], 4.0 if self.gram else 1.0
        atoms = self._farthest(len(pushes), lambda steps: self._atoms(own, steps), self._inside, most)
        signals, inside = self._signals(atoms, pushes[:, -1:])[:, 0] if self.signal else None, self._inside(atoms)
        if self.noise:
            gaps = np.abs(signals - _floats([self.noise["read"]])).max(1)
            inside &= gaps <= float(oracle.number(self.noise["entries"]))
        return atoms, signals, inside

    def near(self, pushes):
        return self.of(pushes)[:2]

    def at_centre(self):
        """The centre's atoms and any signal, as a batch of one."""
        atoms = self.centre[None]
        return atoms, self._plain_signals(atoms)[:, 0] if self.signal else None

    def exactly(self, push):
        """The `dictionary` and `question` for this push; None unless the oracle finds it a member."""
        [near], signals, _ = self.of(push[None])
        atoms = _fractions(near)
        for j in np.flatnonzero(self.widths[:, 0] == 0) if not self.gram else ():
            atoms[j] = [_rational(x) for x in self.exact[j]]
        for basis, rest in self.sums:
            atoms[rest] = _fractions(fit(near[basis], near[rest])) @ atoms[basis]
        question, signal = self.question, None
        if self.noise and "atoms" in self.signal:
            home = list(self.terms)
            coefficients = _fractions(fit(near[home], signals))[0]
            question = question | {"signal": {"atoms": home, "coefficients": list(map(str, coefficients))}}
            signal = coefficients @ atoms[home] + np.zeros(atoms.shape[1], int)
        elif self.noise:
            signal = _fractions(signals[0])
            question = question | {"signal": {"coordinates": list(map(str, signal))}}
        texts = [list(map(str, atom)) for atom in atoms]
        member = {"dictionary": {"atoms": texts, "normalize": self.dictionary["normalize"]}, "question": question}
        return member if self._is_member(atoms, signal) else None

    def _is_member(self, atoms, signal):
        rows = list(zip(atoms @ atoms.T if self.gram else atoms, self.data, self.tolerances, strict=True))
        rows += [(signal, self.noise["read"], self.noise["entries"])] if self.noise else []
        units = oracle.vectors(atoms.tolist())
        return all(within(*row) for row in rows) and all(
            oracle.rank([units[j] for j in group]) == rank for group, rank in self.ranks
        )


def _rational(text):
    try:
        return Fraction(text)
    except ValueError:  # such an atom cannot be written exactly, so no member is found
        return Fraction(float(oracle.number(text)))


def within(vector, data, tolerance):
    """Whether no entry differs from the data by more than the tolerance, to the oracle's precision."""
    pairs = [(oracle.number(x), oracle.number(y)) for x, y in zip(vector, data, strict=True)]
    return all(abs(x - y) <= oracle.number(tolerance) + oracle.TIE * abs(y) for x, y in pairs)
