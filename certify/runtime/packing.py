"""Pickle problems and proofs, with their formulas and enclosures, for another process of this same program.

Users' input is only ever data within such a pickle.
"""

from __future__ import annotations

import sys
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pickle import PicklingError
from pkgutil import resolve_name
from typing import Any

import cloudpickle
from flint import arb, fmpq, fmpq_poly, fmpz_poly

from certify.exact.clock import tick
from certify.exact.tiers import Constant, Floats, Tier
from certify.kernel.proof import Fact
from certify.kernel.pursuit.omp import Branches

under_way = ContextVar("under_way", default=False)  # whether `pack` is at work


def _ball(x: arb) -> tuple[Any, ...]:
    """The middle is kept exactly, and the radius is rounded up, if at all."""
    if not x.is_finite():
        return arb, ("nan",)
    return arb, (tuple(map(int, x.mid().man_exp())), tuple(map(int, x.rad().man_exp())))


def _fraction(p: int, q: int) -> fmpq:
    """FLINT reduces it again, which can take far longer than making it did."""
    tick()
    return fmpq(p, q)


def _constant(x: Constant) -> tuple[Any, ...]:
    """Its arrays take longer to send than to compute again, and are seldom needed."""
    return object.__new__, (Constant,), vars(x) | {"_known": {}}


def _after(_: object, kind: type) -> object:
    return object.__new__(kind)


def _branches(x: Branches) -> tuple[Any, ...]:
    """The last state goes first, as pickle would otherwise recurse once for each step of OMP."""
    return _after, (x.states[::-1], Branches), vars(x)


@cache
def _fact(kind: Fact[Any]) -> tuple[Any, ...]:
    """A kind of fact is known by its identity, so it goes by the name that a module of the kernel gives it."""
    for home, module in list(sys.modules.items()):
        for name, value in vars(module).items() if home.startswith("certify.kernel.") else ():
            if value is kind:
                return resolve_name, (f"{home}:{name}",)
    raise PicklingError("a kind of fact has no name in the kernel")


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    dispatch_table = {  # noqa: RUF012
        **cloudpickle.Pickler.dispatch_table,
        arb: _ball,
        fmpq: lambda x: (_fraction, (int(x.p), int(x.q))),
        fmpz_poly: lambda x: (fmpz_poly, (x.coeffs(),)),
        fmpq_poly: lambda x: (fmpq_poly, (x.coeffs(),)),
        Constant: _constant,
        Fact: _fact,
        Branches: _branches,
        # Formulas know these two tiers by identity.
        Tier: lambda _: (resolve_name, ("certify.exact.tiers:EXACT",)),
        Floats: lambda _: (resolve_name, ("certify.exact.tiers:FLOATS",)),
    }


def pack(value: Any) -> bytes:
    """What `pickle.loads` turns back into the value, or raise PicklingError."""
    buffer, token = BytesIO(), under_way.set(True)
    try:
        _Pickler(buffer).dump(value)
    except TypeError as error:
        raise PicklingError(str(error)) from None
    finally:
        under_way.reset(token)
    return buffer.getvalue()
