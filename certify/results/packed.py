"""Results hold formulas and FLINT's numbers, which `pickle` cannot write by itself."""

from __future__ import annotations

import pickle
from typing import Any, SupportsIndex


class Packed:
    """Pickles, for this same version of Python and of certify."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        from certify.runtime.packing import pack, under_way

        return super().__reduce_ex__(protocol) if under_way.get() else (pickle.loads, (pack(self),))
