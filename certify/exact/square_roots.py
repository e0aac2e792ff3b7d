"""Square roots within a number field larger than Q. The arguments are in proofs/soundness/fields.md."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly, nmod_poly

from certify.exact.clock import afford, tick
from certify.exact.field import Algebraic, Field, Number, minimal_polynomial, sign, substitute

_CHARACTERS = 24  # A non-square passes each test about half of the time.


def root_in_field(x: Number, field: Field) -> Number | None:
    """The non-negative square root of x if the field holds it, else None.

    Lemma: let z = x·c² with c ≠ 0 have minimal polynomial m. Then z is a square in Q(z) exactly when m(t²) has a
    proper factor A(t²) + t·B(t²), and its roots are then ±A(z)/B(z). For all but finitely many integers k,
    c = θ + k makes Q(z) the whole field.
    """
    if _is_non_residue(x, field):
        return None
    scale: Number = fmpq(1)
    for k in count():
        tick()
        z = x * scale * scale
        m = minimal_polynomial(z)
        afford(6 * m.degree() ** 2, m.height_bits())
        factor = m(fmpz_poly([0, 0, 1])).factor()[1][0][0].coeffs()
        if len(factor) == m.degree() + 1:
            root = substitute(fmpz_poly(factor[::2]), z) / (substitute(fmpz_poly(factor[1::2]), z) * scale)
            if root * root != x:
                raise ArithmeticError("a computed square root does not square to its radicand")
            return root * sign(root)
        if m.degree() == field.degree:
            break
        scale = field.generator + k
    return None


def _is_non_residue(x: Number, field: Field) -> bool:
    """Lemma: a simple root r mod p lifts to an embedding in Q_p, where a square unit is a square mod p."""
    poly = x.poly if isinstance(x, Algebraic) else fmpq_poly([x])
    integral = poly.numer() * poly.denom()
    return any(pow(int(nmod_poly(integral, p)(r)), p // 2, p) == p - 1 for p, r in places(field))


@lru_cache(32)
def places(field: Field) -> list[tuple[int, int]]:
    """Some pairs (p, r) with p an odd prime and r a simple root of the modulus mod p."""
    return list(islice(_places(field.modulus.numer()), _CHARACTERS))


def _places(f: fmpz_poly) -> Iterator[tuple[int, int]]:
    for p in count(101, 2):
        if fmpz(p).is_prime():
            tick()
            reduced, t = nmod_poly(f, p), nmod_poly([0, 1], p)
            linear = reduced.gcd(t.pow_mod(p, reduced) - t)  # Far quicker than factoring all of f.
            simple = [int(r) for r, _ in linear.roots() if reduced.derivative()(r) != 0]
            yield from ((p, r) for r in simple[:2])
