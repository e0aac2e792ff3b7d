"""From what is known at some sizes to the standing of every condition at every size, the levels and the spark."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from certify.exact.clock import tick
from certify.exact.real import Real
from certify.kernel.conditions import LADDER
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import Bound, Finding, Proof, Rules, Standing, Value, on_demand
from certify.kernel.sparsity import babel, spark, sweep
from certify.kernel.sparsity.conditions import BY_COHERENCE, KNOWN, NAMES, Known, implies
from certify.kernel.sparsity.constants import CONSTANTS, bounds_on
from certify.kernel.zeros import WithZeros


def proved_partition(proof: Sparsity, step: Node) -> Partition:
    """The proof that a step's "evidence" gives about the support of its "atoms"."""
    partition = proof.partition_kind(proof.dictionary, Node({"inliers": step["atoms"].value}, step.place))
    if len(partition.outliers) == 0:
        step.reject("there are no outliers")
    for inner in step["evidence"].items():
        tick()
        partition.accept(inner.value, step["evidence"].place)
    return partition


def support(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S3 `support`: a proof about one partition. Lemma: the worst support of a size is as bad as any one."""
    step.keys("rule", "atoms", "evidence")
    partition = proved_partition(proof, step)
    least = {name: partition.standing(name).least for name in LADDER}
    tick()  # a comparison that the time limit cut short must not be kept
    size = len(partition.inliers)
    return [Known(name, size, Standing(side), partition).finding for name, side in least.items() if side >= 0]


def _load(name: str) -> Rules:
    """The rules of the module that holds this one."""
    match name:
        case "bp-sweep" | "bp-atoms":
            from certify.kernel.sparsity.duals import RULES
        case "span":
            from certify.kernel.sparsity.span import RULES
        case "nsc":
            from certify.kernel.sparsity.nsc import RULES
        case "erc":
            from certify.kernel.sparsity.erc import RULES
        case "ric":
            from certify.kernel.sparsity.ric import RULES
        case "orbit-sweep" | "orbit-independent":
            from certify.kernel.sparsity.by_symmetry import RULES
    return RULES


class Sparsity(Proof):
    """The question is {} for the levels alone, or {"level": M} for verdicts on the supports of size M as well."""

    command = "sparsity"
    dictionary_kind: ClassVar[type[Dictionary]] = WithZeros
    partition_kind: ClassVar[type[Partition]] = Partition
    value_names: tuple[str, ...] = ("coherence",)
    rules: ClassVar[Rules] = {
        "coherence": babel.coherence,
        "babel": babel.babel,
        "support": support,
        "sweep": sweep.sweep,
        "null-vector": spark.null_vector,
        "independent": spark.independent,
        **on_demand(_load, "bp-sweep", "bp-atoms", "span", "nsc", "erc", "ric", "orbit-sweep", "orbit-independent"),
    }

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        self.size = question["level"].integer(1, dictionary.count) if question.keys("level") else None
        self.names = tuple(name for name in NAMES if dictionary.normalize or name not in BY_COHERENCE)
        self.verdict_names = self.names if self.size else ()
        self.constant_names: tuple[str, ...] = () if dictionary.zeros else CONSTANTS
        self.value_names = ("coherence", *(self.constant_names if self.size else ()))
        self._babel: dict[int, Real] = {}
        self._constants: dict[tuple[str, int, int], Value] = {}

    def examine(self, step: JSON, place: str = "evidence") -> Sequence[Finding]:
        """A zero atom is a null vector, which settles everything. The other rules assume that there is none."""
        if self.dictionary.zeros:
            Node(step, place)["rule"].choice("null-vector")
        return super().examine(step, place)

    @property
    def known(self) -> list[Known]:
        return KNOWN.among(self.findings)

    @property
    def null_vectors(self) -> list[Signal]:
        return spark.NULL_VECTOR.among(self.findings)

    def sweep(self, name: str, size: int) -> sweep.Sweep:
        """The work behind the rule `sweep`."""
        return sweep.Sweep(self.dictionary, name, size)

    def babel_function(self, size: int) -> Real:
        if size not in self._babel:
            self._babel[size] = babel.babel_function(self.dictionary, size)
        return self._babel[size]

    def bounds_on(self, name: str, size: int) -> list[Bound]:
        """Every bound that is proved on one of `constant_names`, for the supports of this size."""
        return bounds_on(self, name, size)

    def constant(self, name: str, size: int) -> Value:
        key = name, size, len(self._steps)
        if key not in self._constants:
            self._constants[key] = Value.of(self.bounds_on(name, size))
        return self._constants[key]

    def value(self, name: str) -> Value:
        return self.constant(name, self.size) if self.size and name in self.constant_names else super().value(name)

    def _free_spark_bounds(self) -> tuple[int, int]:
        """The least possible spark, and the dimension. Lemma: only a zero atom is dependent by itself."""
        return 1 if self.dictionary.zeros else 2, self.dictionary.dimension

    def spark_bounds(self) -> tuple[int, int | None]:
        """A lower bound above the number of atoms means that they are independent. An upper bound may be unknown.

        Lemma: more atoms than the dimension are dependent, and every condition implies `unique`.
        """
        d, (least, dimension) = self.dictionary, self._free_spark_bounds()
        lower = [least, *spark.SPARK_AT_LEAST.among(self.findings)]
        lower += [2 * known.size - known.standing.most for known in self.known if known.standing.most <= 0]
        upper = [len(vector.atoms) for vector in self.null_vectors]
        if dimension < d.count:
            upper.append(dimension + 1)
        return min(max(lower), d.count + 1), min(upper, default=None)

    def _by_spark(self, size: int, lower: int, upper: int | None) -> list[Known]:
        """Lemma: independent atoms meet the PRC on the support of all of them, which has no outlier."""
        if lower > (count := self.dictionary.count):
            return [Known("prc", count, Standing(most=-1))]
        least = -1 if upper is None else min(max(2 * size - upper, -1), 1)
        return [Known("unique", size, Standing(least, min(max(2 * size - lower, -1), 1)))]

    def _standings(self, name: str, sizes: Iterable[int]) -> Iterator[Standing]:
        """What is proved of a condition at each of these sizes. Only verdicts pass between sizes, not ties."""
        distinct = {Known(known.name, known.size, known.standing) for known in self.known}
        bounds, count = self.spark_bounds(), self.dictionary.count
        for size in sizes:
            least, most = -1, 1
            for known in (*distinct, *self._by_spark(size, *bounds)):
                same = known.size == size
                if implies(known.name, known.size, name, size, count) and (same or known.standing.most < 0):
                    most = min(most, known.standing.most)
                if implies(name, size, known.name, known.size, count):
                    least = max(least, known.standing.least if same else min(known.standing.least, 0))
            yield Standing(least, most)

    def standing_at(self, name: str, size: int) -> Standing:
        return next(self._standings(name, [size]))

    def standing(self, name: str) -> Standing:
        return self.standing_at(name, self.size or 1)

    def level_bounds(self, name: str) -> tuple[int, int]:
        """The condition holds at every size up to the first, and fails at the size after the second."""
        lower = 0
        for size, standing in enumerate(self._standings(name, range(1, self.dictionary.count + 1)), 1):
            if standing.verdict == "fails":
                return lower, size - 1
            if standing.verdict == "holds" and lower == size - 1:
                lower = size
        return lower, self.dictionary.count

    def facts(self) -> JSON:
        ranges = {name: self.level_bounds(name) for name in self.names} | {"spark": self.spark_bounds()}
        least, most = ranges["spark"]
        return {
            "levels": {name: ranges[name][0] if len(set(ranges[name])) == 1 else None for name in self.names},
            "bounds": {name: {"lower": lower, "upper": upper} for name, (lower, upper) in ranges.items()},
        } | ({"spark": most} if least == most or least > self.dictionary.count else {})

    def granted(self, claims: Node) -> JSON:
        """A level may be claimed as null, and bounds as wider than they are proved."""
        facts = self.facts()
        for name in claims["levels"].keys(*self.names) if "levels" in claims else ():
            if claims["levels"][name].value is None:
                facts["levels"][name] = None
        for name in claims["bounds"].keys(*facts["bounds"]) if "bounds" in claims else ():
            stated, proved = claims["bounds"][name], facts["bounds"][name]
            lower, upper = stated["lower"].value, stated["upper"].value
            if type(lower) is int and lower < proved["lower"]:
                proved["lower"] = lower
            if upper is None or (type(upper) is int and proved["upper"] is not None and upper > proved["upper"]):
                proved["upper"] = upper
        if "constants" in claims:
            facts["constants"] = self.table(claims["constants"])
        return facts

    def table(self, claimed: Node) -> JSON:
        """The constants, by name and then by size, that a claim mentions."""
        sizes = [str(size + 1) for size in range(self.dictionary.count)]
        return {
            name: {size: self.constant(name, int(size)) for size in claimed[name].keys(*sizes)}
            for name in claimed.keys(*self.constant_names)
        }
