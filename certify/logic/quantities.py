"""What the names of numbers in a statement mean, for each question."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from flint import fmpq

from certify.exact.errors import InputError, Undecided
from certify.exact.limits import MAX_BITS
from certify.exact.real import Real
from certify.kernel.proof import Proof, Value
from certify.kernel.tolerance.kind import is_tolerant
from certify.logic.spelling import suggestion

if TYPE_CHECKING:
    from certify.kernel.cluster.classes import Class
    from certify.kernel.cluster.proof import Cluster
    from certify.kernel.partition.proof import Partition
    from certify.kernel.sparsity import Sparsity

INFINITE = Value(Real.of(fmpq(2) ** MAX_BITS))  # above every number that can be written


class Supposition(Proof):
    """A stand-in for a proof, which says for itself what the numbers are."""

    def quantity(self, name: str, argument: str | None) -> Value:
        raise NotImplementedError


def counts(proof: Proof) -> dict[str, int | None]:
    """The whole numbers that a statement may name; None where unknown."""
    found: dict[str, int | None] = {"atoms": proof.dictionary.count, "dimension": proof.dictionary.dimension}
    if is_tolerant(proof) and proof.dictionary.is_gram:
        found["dimension"] = None  # that of a Gram matrix is its rank, which a tolerance does not keep
    match proof.command:
        case "check" | "geometry":
            split = cast("Partition", proof)
            found |= {"inliers": len(split.inliers)} | split.facts()
            if proof.command == "check":  # `geometry` has none, whichever atoms it leaves out
                found["outliers"] = len(split.outliers)
        case "sparsity":
            lower, upper = cast("Sparsity", proof).spark_bounds()
            found["spark"] = lower if lower == upper else None
        case "cluster":
            found["classes"] = len(cast("Cluster", proof).classes)
        case "pursue":
            facts = proof.facts()
            found |= {name: len(facts[name]) if name in facts else None for name in ("selected", "support")}
            if "lasso_unique" in proof.verdict_names:
                found["lasso_support"] = len(facts["lasso_support"]) if "lasso_support" in facts else None
            found["branch_count"] = facts.get("branch_count")
    return found


def quantity(proof: Proof, name: str, argument: str | None) -> Value:
    """What a statement means by `name`, or by `name(argument)`. Raise Undecided if it may not exist."""
    if isinstance(proof, Supposition):
        return proof.quantity(name, argument)
    of_the_gain = proof.command == "check" and name in ("noise_gain", "lambda_safe") and name in proof.value_names
    if of_the_gain and argument is None and proof.standing("omp").verdict == "fails":
        return INFINITE
    if proof.command == "cluster" and name not in proof.value_names:
        return _of_classes(cast("Cluster", proof), name, argument)
    if proof.command == "sparsity" and name == "level":
        return _level(cast("Sparsity", proof), argument)
    if proof.command == "sparsity" and name == "spark" and argument is None:
        return _spark(cast("Sparsity", proof))
    if proof.command == "sparsity" and name == "kruskal_rank" and argument is None:
        least, most = cast("Sparsity", proof).spark_bounds()
        return Value(Real.of(least - 1), Real.of(proof.dictionary.count if most is None else most - 1))
    if proof.command == "sparsity" and name in cast("Sparsity", proof).constant_names:
        return _constant(cast("Sparsity", proof), name, argument)
    if argument is None and name in proof.value_names:
        return proof.value(name)
    if argument is None and name in (whole := counts(proof)):
        return _count(whole[name])
    raise _no_number(name, [*proof.value_names, *counts(proof)])


def _count(count: int | None) -> Value:
    return Value() if count is None else Value.point(count)


def _no_number(name: str, known: list[str]) -> InputError:
    return InputError(
        f"{ascii(name)[:40]} is not a number here; the numbers are: {', '.join(known)}.{suggestion(name, known)}"
    )


def _level(proof: Sparsity, condition: str | None) -> Value:
    if condition not in proof.names:
        raise InputError(f"level takes the name of a condition in brackets: {', '.join(proof.names)}")
    lower, upper = proof.level_bounds(condition)
    return Value(Real.of(lower), Real.of(upper))


def _constant(proof: Sparsity, name: str, size: str | None) -> Value:
    size, count = size or str(proof.size), proof.dictionary.count
    if not (size.isdecimal() and len(size) < 10 and 0 < int(size) <= count):
        raise InputError(f"{name} needs --level, or a size from 1 to {count} in brackets, as in {name}(1)")
    return proof.constant(name, int(size))


def _spark(proof: Sparsity) -> Value:
    least, most = proof.spark_bounds()
    if least > proof.dictionary.count:
        return INFINITE
    return Value(Real.of(least), None if most is None else Real.of(most))


def _of_classes(proof: Cluster, name: str, label: str | None) -> Value:
    """A value with no label is the worst over the classes."""
    from certify.kernel.cluster.classes import VALUES, worst

    if name in VALUES:
        parts = proof.classes.values() if label is None else [_labelled(proof, label)]
        if not all(part.spanned for part in parts):
            raise Undecided("only a spanned class has values")
        return worst(name, [part.measured(name) for part in parts])
    if name in ("rank", "size") and label is not None:
        return _count(counts(_labelled(proof, label))["rank" if name == "rank" else "inliers"])
    if label is None and name in (whole := counts(proof)):
        return _count(whole[name])
    raise _no_number(
        name, [*(f"{each}(LABEL)" for each in (*VALUES, "rank", "size")), *proof.value_names, *counts(proof)]
    )


def _labelled(proof: Cluster, argument: str) -> Class:
    """A statement gives a numeric label as a fraction, so it cannot tell 1 from 1.0."""
    from certify.kernel.cluster.proof import NUMERIC_LABEL

    def meant(label: str) -> bool:
        with suppress(ValueError):
            return label == argument or bool(NUMERIC_LABEL.fullmatch(label) and Fraction(label) == Fraction(argument))
        return False

    if len(labels := list(filter(meant, proof.classes))) > 1:
        raise InputError(f"the labels {labels[0][:40]} and {labels[1][:40]} are the same number, so it names both")
    if labels:
        return proof.classes[labels[0]]
    known = ", ".join(ascii(label)[:40] for label in list(proof.classes)[:12])
    raise InputError(f"no class has the label {ascii(argument)[:40]}; the labels are {known}")
