"""The table of commands. Each is loaded when it is first needed, so that the others cost no time at start-up."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from certify.questions.options import Common
    from certify.questions.result import Result


class Command(NamedTuple):
    """The public function, the class of its options and, if certificates name this command, that of its result."""

    function: Callable[..., Any]
    options: type[Common] | None = None
    result: type[Result] | None = None


def _check() -> Command:
    from certify.questions.partition import CheckOptions, check
    from certify.questions.partition_result import PartitionResult

    return Command(check, CheckOptions, PartitionResult)


def _geometry() -> Command:
    from certify.questions.partition import GeometryOptions, geometry
    from certify.questions.partition_result import PartitionResult

    return Command(geometry, GeometryOptions, PartitionResult)


def _sparsity() -> Command:
    from certify.questions.sparsity import SparsityOptions, sparsity
    from certify.questions.sparsity_result import SparsityResult

    return Command(sparsity, SparsityOptions, SparsityResult)


def _cluster() -> Command:
    from certify.questions.cluster import ClusterOptions, cluster
    from certify.questions.cluster_result import ClusterResult

    return Command(cluster, ClusterOptions, ClusterResult)


def _pursue() -> Command:
    from certify.questions.pursue import PursueOptions, pursue
    from certify.questions.pursue_result import PursuitResult

    return Command(pursue, PursueOptions, PursuitResult)


def _family() -> Command:
    from certify.questions.family.question import FamilyOptions, family

    return Command(family, FamilyOptions)


def _hunt() -> Command:
    from certify.questions.hunt.options import HuntOptions
    from certify.questions.hunt.question import hunt

    return Command(hunt, HuntOptions)


def _verify() -> Command:
    from certify.questions.verify import VerifyOptions, verify

    return Command(verify, VerifyOptions)


def _catalog() -> Command:
    from certify.questions.catalog import catalog

    return Command(catalog)


def _mark() -> Command:
    from certify.questions.mark import mark

    return Command(mark)


COMMANDS = {
    "check": _check,
    "geometry": _geometry,
    "sparsity": _sparsity,
    "cluster": _cluster,
    "pursue": _pursue,
    "family": _family,
    "hunt": _hunt,
    "verify": _verify,
    "catalog": _catalog,
    "mark": _mark,
}
