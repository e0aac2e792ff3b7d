"""Which levels the rounding decides: those that no longer follow once every finding with a thin margin is left out."""

from __future__ import annotations

import math
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import numpy as np
from flint import fmpq

from certify.exact.clock import remaining, tick
from certify.exact.decide import Rows, evaluate, in_parts
from certify.exact.errors import OutOfTime, Rejected
from certify.exact.tiers import ARBS, FLOATS, Array, Tier
from certify.kernel.cells import Cells, read_cells
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Finding, Standing
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import BY_COHERENCE, KNOWN, Known, swept
from certify.kernel.sparsity.duals import residuals
from certify.kernel.sparsity.margins import MARGINS
from certify.kernel.sparsity.spark import NULL_VECTOR, SPARK_AT_LEAST
from certify.kernel.sparsity.sweep import CLOSE, MOST_CLOSE, Room, Sweep, largest_size
from certify.kernel.subspace import Subspace
from certify.notation.words import index_list
from certify.questions.rounding.examination import UNCHECKED, examined
from certify.questions.rounding.partition import Guard, tighten
from certify.questions.run import Run
from certify.rounding.rounded import DOUBLE, SAFETY, Rounded
from certify.runtime import progress
from certify.search.sparsity import costs
from certify.search.sparsity.near import near_dependence

THIN = "it rests on a comparison whose margin is below the data's precision"


def room(data: Rounded, name: str, size: int) -> Room:
    """A wide net for the supports that may be within rounding. Each one caught is then judged by its conditioning."""
    error, lengths = max(float(data.frame[1].max()), DOUBLE), data.lengths(1)
    net = fmpq(*max(64 * size * error, min(math.sqrt(error), 1e-3)).as_integer_ratio())
    least, most = (fmpq(*float(x).as_integer_ratio()) for x in (lengths.min(), lengths.max()))
    if name == "bp":
        return net, net
    return net * (2 * size / least**2 if name == "drc" else 1), net * most ** (2 if name == "omp" else 4)


class Firm(Sparsity):
    """The same question, with only the findings that the rounding leaves standing."""

    def __init__(self, proof: Sparsity) -> None:
        super().__init__(proof.dictionary, Node(proof.question, "question"))
        # An exact dependence is the data's own, and values are never withheld.
        self.kept: list[Finding] = [*map(NULL_VECTOR.proved, proof.null_vectors), *proof.found("coherence")]

    @property
    def findings(self) -> list[Finding]:
        return self.kept


class _Guard:
    def __init__(self, proof: Sparsity, data: Rounded) -> None:
        self.proof, self.data, self.firm = proof, data, Firm(proof)
        self.error = max(float(data.frame[1].max()), DOUBLE)
        self.near: Rows | None = None  # the fewest atoms found that are dependent up to rounding

    def by_pairs(self) -> None:
        """Theorem 14, the Babel bound and Gershgorin's bound on the spark, at every size."""
        count, findings = self.proof.dictionary.count, self.firm.kept
        if not self.proof.dictionary.normalize:
            return
        nearest = np.sort(abs(self.data.cosines - np.eye(count)))[:, ::-1]
        sizes, babel = np.arange(1, count + 1), np.r_[0, nearest.cumsum(1).max(0)]
        slack = SAFETY * 2 * max(self.data.errors.max(), DOUBLE) * (2 * sizes - 1)
        for name, left in zip(BY_COHERENCE, ((2 * sizes - 1) * babel[1], babel[:-1] + babel[1:]), strict=True):
            holding, failing = sizes[left + slack < 1].tolist(), sizes[left - slack > 1].tolist()
            for side, some in ((-1, holding[-1:]), (1, [m for m in failing if m in (failing[0], self.proof.size)])):
                findings += [Known(name, size, Standing(side, side)).finding for size in some]
        findings.append(SPARK_AT_LEAST.proved(1 + int((babel[:-1] + slack < 1).sum())))

    def _adds(self, known: Known) -> bool:
        before = self.firm.standing_at(known.name, known.size)
        return before.meet(known.standing) != before

    def by_supports(self) -> None:
        """A support that is nearly dependent fails whichever way the rounding went."""
        for known in sorted(self.proof.known, key=lambda known: known.size):
            tick()
            if known.witness and self._adds(known):
                dependent = self.data.nearly_dependent(known.witness.inliers)
                if dependent or self._fails_firmly(known.witness, known.name):
                    self.firm.kept.append(known.finding)

    def _fails_firmly(self, witness: Partition, name: str) -> bool:
        if Guard(witness, self.data).reason(name) is None:
            return True
        fuller = Partition(witness.dictionary, Node(witness.question, "question"))  # the witness stays as certified
        with progress.silent():
            tighten(fuller, [name])
        return fuller.standing(name).verdict == "fails" and Guard(fuller, self.data).reason(name) is None

    def _clear(self, name: str, close: Rows) -> bool:
        """Whether these supports keep their margins. With r the inradius, a ratio moves by about 6e/r²."""
        work, longest = Sweep(self.proof.dictionary, name, close.shape[1], FLOATS), self.data.lengths(1).max()

        def clear(t: Tier, rows: Rows) -> bool:
            fit = work.fit(t, close[rows])
            margin, radius = MARGINS[name](t, fit), abs(fit.q.mid).sum((1, 2))
            slack = SAFETY * 6 * self.error * radius * longest**2 * (radius if name == "drc" else 1)
            return bool((margin.mid + slack < 0).all())

        return len(close) <= MOST_CLOSE and all(evaluate(FLOATS, clear, range(len(close)), work.entries))

    def by_sweeps(self) -> None:
        for known, close in CLOSE.among(self.proof.findings):
            if self._adds(known) and self._clear(known.name, close):
                self.firm.kept.append(known.finding)

    def _bp_gap(self, step: JSON, size: int) -> float:
        """How far below 1/2 the listed dual vectors keep the share of a null vector on any `size` atoms."""
        d, node = self.proof.dictionary, Node(step, "evidence")
        space = Subspace(d, d.atoms, node["basis"])
        single = step["rule"] == "bp-atoms"
        patterns: Cells = 2 * d.atoms[:, None] if single else read_cells(node["patterns"], d.count, size, d.atoms)
        cells, patterns = read_cells(node["cells"], d.count, space.rank + 1, d.atoms), patterns.astype(np.intp)

        def sizes(t: Tier, rows: Rows) -> Array:
            x = residuals(t, space, patterns[rows], cells[rows])
            found = abs(x.mid)
            if len(vague := rows[~(x.rad.max(1) < 1e-7)]):
                found[vague - rows[0]] = abs(ARBS.run(residuals, space, patterns[vague], cells[vague]).astype(float))
            return found

        entries = d.count + space.rank**2
        parts = in_parts(partial(FLOATS.run, sizes), range(len(patterns)), 1 + 2**17 // entries)
        if single:
            return 0.5 - float(np.sort(np.vstack(list(parts)), axis=0)[-size:].sum(0).max())
        return 0.5 - float(np.max([0, *(part.max() for part in parts)]))

    def by_null_space(self) -> None:
        """The null vectors move continuously, as long as the rounding gives the whole dictionary none of its rank."""
        d, data = self.proof.dictionary, self.data
        steps = [step for step in self.proof.evidence if step["rule"] in ("bp-sweep", "bp-atoms")]
        if not steps or data.nearly_dependent(d.atoms):
            return
        lengths = data.lengths(ARBS.maximum(data.sizes))
        least = np.linalg.svd(data.frame[0] * lengths[:, None], compute_uv=False)[data.rank(d.atoms) - 1]
        for step in sorted(steps, key=lambda step: -step["size"]):
            size, finding = step["size"], swept("bp", step["size"], step.get("ties", False))
            slack = SAFETY * self.error * size * (1 + math.sqrt(d.count) / 2) / least
            if self._adds(KNOWN.among([finding])[0]) and self._bp_gap(step, size) > slack:
                self.firm.kept.append(finding)

    def by_further_sweeps(self, levels: Collection[str], verdicts: Collection[str]) -> None:
        """A condition that held only by following from a thin one may have a margin of its own."""
        proof, d = self.proof, self.proof.dictionary
        for name in (*MARGINS, "bp"):
            own = "omp" if name == "bp" else name
            sizes = [*range(1, proof.level_bounds(name)[0] + 1)] * (name in levels) + [proof.size] * (name in verdicts)
            for size in sorted(filter(None, sizes), reverse=True):
                done = any((one.name, one.size) == (own, size) for one, _ in CLOSE.among(proof.findings))
                holds = proof.standing_at(own, size).verdict == "holds" != self.firm.standing_at(name, size).verdict
                if holds and not done and size <= largest_size(own, d) and _in_reach(Sweep(d, own, size)):
                    with suppress(Rejected):
                        proof.accept({"rule": "sweep", "condition": own, "size": size, "ties": False})
                        self.by_sweeps()

    def by_independence(self, wanted: int) -> None:
        """Confirm that the spark is at least `wanted`, or the largest bound below it that can be."""
        count = self.proof.dictionary.count
        while wanted > self.firm.spark_bounds()[0]:
            if costs.spark_seconds(count, wanted - 1) > min(remaining(), 1e6):
                raise OutOfTime
            progress.report(f"looking for {wanted - 1} atoms that are dependent up to rounding")
            if (near := near_dependence(self.data, wanted - 1)) is None:
                self.firm.kept.append(SPARK_AT_LEAST.proved(wanted))
            else:
                self.near, wanted = near, len(near)


def _in_reach(work: Sweep) -> bool:
    return costs.sweep_seconds(work) < min(remaining(), 1e6)


def within_rounding(
    proof: Sparsity, levels: Collection[str], verdicts: Collection[str], data: Rounded, run: Run
) -> tuple[Firm, dict[str, str]]:
    """What stays proved, and why each name that loses something is withheld. "spark" may be among the `levels`.

    The proof must have been made with `room`.
    """
    guard = _Guard(proof, data)
    firm, wanted = guard.firm, proof.spark_bounds()[0]
    if "spark" not in levels and wanted <= proof.dictionary.count:  # then only `unique` rests on the spark
        sizes = [proof.level_bounds(name)[0] for name in levels] + [proof.size or 0] * bool(verdicts)
        wanted = min(wanted, 2 * max(sizes) + 1) if "unique" in (*levels, *verdicts) else 0

    def examine() -> None:
        for stage in (guard.by_pairs, guard.by_sweeps, guard.by_null_space, guard.by_supports):
            stage()
        guard.by_independence(wanted)
        guard.by_further_sweeps(levels, verdicts)

    finished = examined(run, examine)
    proved, kept = proof.facts()["bounds"], firm.facts()["bounds"]
    lost = {name for name in levels if _narrower(proved[name], kept[name])}
    lost |= {name for name in verdicts if "undecided" != proof.standing(name).verdict != firm.standing(name).verdict}
    reasons = {name: THIN if finished else UNCHECKED for name in (*proof.names, "spark") if name in lost}
    if guard.near is not None:
        near = f"atoms {index_list(guard.near.tolist(), 40)} are dependent at the data's precision, but not as written"
        reasons |= {name: near for name in ("unique", "spark") if name in lost}
    return firm, reasons


def _narrower(bounds: JSON, other: JSON) -> bool:
    return bool(bounds["lower"] > other["lower"] or (bounds["upper"] or 0) < (other["upper"] or 0))
