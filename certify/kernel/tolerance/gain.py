"""The question `check --noise`, for every member of a tolerance."""

from __future__ import annotations

from certify.kernel.noise.gain import WORST, NoisyPartition
from certify.kernel.proof import Bound, Value
from certify.kernel.tolerance.members import positive
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.proof import between, ends


class TolerantGain(TolerantPartition):
    """Lemma E16: an outlier's distance from the span changes by at most the tilt's `shift`, and its ratio as in E3."""

    centre: NoisyPartition

    def _bounds(self, name: str) -> list[Bound]:
        worst, members = self.centre.fact(WORST), self.members
        if name not in ("noise_gain", "lambda_safe") or worst is None:
            return super()._bounds(name)
        tilt, ratio = self.tilt, self.centre.value("omp_ratio")
        gain, distance = (ends(Value.point(x), members)[0] for x in (worst.gain, worst.distance))
        least = ends(Value.of([tilt.omp_ratio(Value.point(worst.ratio))]), members)[0]
        most = ends(Value.of([tilt.omp_ratio(ratio)]), members)[1]
        lower = (distance - tilt.shift) / positive(1 - least)
        upper = (gain * (1 - ends(ratio, members)[0]) + tilt.shift) / positive(1 - most)
        factor = 1 if name == "noise_gain" else self.centre.noise
        return [between(name, lower * factor, upper * factor)]
