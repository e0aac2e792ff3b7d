"""What the questions `check` and `geometry` return."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from certify.exact.clock import tick
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.partition.proof import Partition
from certify.questions.result import Result
from certify.questions.run import GRACE
from certify.results.points import ListedPoint, listed_points

if TYPE_CHECKING:
    from certify.kernel.noise.gain import NoisyPartition
    from certify.results.noise import NoisySignals


class PartitionResult(Result):
    """The result of `check` or `geometry`."""

    proof: Partition
    listing: bool = False
    coq: JSON | None = None  # what `coq=` wrote, and what it left out
    _cut: str | None = None  # once the points have been gone through: the note on a list that is cut short, or ""

    def points(self) -> Iterator[ListedPoint]:
        """All the dual points, exactly."""
        if not self.proof.dual_points:
            raise Undecided("the dual points were not listed")
        return listed_points(self.proof, self.lengths)

    @cached_property
    def noisy_signals(self) -> NoisySignals | None:
        """With `noise`, signals on which every smaller λ goes wrong; None if there is no such λ, or `omp` fails."""
        if "lambda_safe" not in self.names:
            return None
        from certify.results.noise import noisy_signals

        return noisy_signals(cast("NoisyPartition", self.proof), self.lengths)

    @property
    def _lists(self) -> bool:
        return bool(self.listing and self.proof.dual_points)

    def _go_through(self, take: Callable[[ListedPoint], bool | None]) -> None:
        """Hand over the points until `take` returns False, or the time limit or Ctrl-C ends the list."""
        count, self._cut = 0, ""

        def work() -> None:
            nonlocal count
            for point in self.points():
                tick()
                if take(point) is False:
                    return
                count += 1

        try:
            self.run.do(work, at_least=GRACE)
        except (OutOfTime, Undecided, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt):
                self._cut = None  # in Python this raises, and the list may be asked for again
                self.run.interrupted(self)
            cause = {OutOfTime: "--time-limit allows more", KeyboardInterrupt: "it was interrupted"}
            total, why = self.proof.facts()["dual_points"], self.showing.spelled(str(cause.get(type(error), error)))
            self._cut = f"The list is cut short at {count:,} of {total:,} dual points: {why}."

    @cached_property
    def _listed(self) -> list[ListedPoint]:
        found: list[ListedPoint] = []
        self._go_through(found.append)
        return found

    @property
    def decided(self) -> bool:
        if self._lists and self._cut is None:
            _ = self._listed
        exported = self.coq is None or bool(self.coq["stated"])
        return super().decided and exported and (not self.listing or self._cut == "")

    def to_json(self) -> JSON:
        found = super().to_json() | ({"coq": deepcopy(self.coq)} if self.coq else {})
        with suppress(OutOfTime, Undecided):
            if signals := self.noisy_signals:
                found["noisy_signals"] = self.run.do(partial(signals.to_json, self.digits), at_least=3 * GRACE)
        if self._lists:
            found |= {"points": [point.to_json() for point in self._listed], "points_complete": not self._cut}
            found |= {"notes": [*found.get("notes", ()), self._cut]} if self._cut else {}
        return found

    def write(self, emit: Callable[[str], bool]) -> None:
        if self.showing.in_latex or not self._lists:
            super().write(emit)
        elif emit(f"{super().__repr__()}\n"):
            self._go_through(lambda point: emit(str(point)))
            if self._cut:
                emit(f"\n{self._cut}")
        else:
            self._cut = ""

    def __repr__(self) -> str:
        if self.showing.in_latex or not self._lists:
            return super().__repr__()
        return "\n".join([super().__repr__(), "", *map(str, self._listed), *(["", self._cut] if self._cut else [])])
