"""The sweeps in doubles pass on every complex support that is not what they claim."""

from itertools import combinations

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact.balls import EPS
from certify.exact.errors import Rejected
from certify.exact.tiers import FLOATS
from certify.kernel.certificate import replay
from certify.kernel.complex.sweeps import ComplexDefinite, ComplexSweep, contenders
from tests.kernel.complex.support import dictionary, gaussian
from tests.kernel.support import approximately


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_cholesky_leaves_the_supports_beyond_the_bound(size, side):
    a = gaussian(size, (6, 9))
    phi = a / np.linalg.norm(a, axis=0)
    stretch = {
        k: (side * (np.linalg.eigvalsh(phi[:, k].conj().T @ phi[:, k]) - 1)).max() for k in combinations(range(9), size)
    }
    bound = round(np.median(list(stretch.values())) * 1000)
    work = ComplexDefinite(certify.sparsity(a, only="coherence").proof.dictionary, size, side, fmpq(bound, 1000))
    left = {tuple(row) for part in work.parts() for row in work(part).tolist()}
    assert left == {k for k, x in stretch.items() if x > bound / 1000} != set()


@pytest.mark.parametrize("seed", range(4))
def test_the_screen_finds_a_dependence_that_needs_complex_coefficients(seed):
    a = gaussian(seed, (4, 7)) * 1000
    a[:, 6 - seed] = a[:, 0] * (1 + 2j) - a[:, 1] * 1j + 1  # within 1 of a sum of two others
    certificate = certify.sparsity(a, only="spark", tolerance="1/10000").certificate()
    assert certificate["claims"]["spark"] == 5
    section = {"entries": "1", "evidence": [{"rule": "independent", "size": 3}]}
    with pytest.raises(Rejected, match=rf"atoms \[0, 1, {6 - seed}\] may be dependent"):
        replay(certificate | {"tolerance": section, "claims": {}})


def test_cholesky_begins_with_the_shift_of_a_real_matrix_of_four_times_the_size():
    work = ComplexDefinite(dictionary(np.eye(3)), 3, -1, fmpq(1))
    assert (1 - work.matrix.diagonal().real >= 16 * 12 * 14 * EPS).all()


def test_the_fit_of_a_support_holds_the_moduli_and_the_shadows():
    a, support = gaussian(0, (5, 4)), [1, 3]
    phi = (a / np.linalg.norm(a, axis=1, keepdims=True)).T
    x, outside = np.linalg.pinv(phi[:, support]) @ phi, [1, 0, 1, 0, 1]
    fit = FLOATS.run(ComplexSweep(dictionary(a), "omp", 2).fit, np.array([support]))
    assert FLOATS.run(fit.costs).mid[0] == pytest.approx(abs(x).sum(0) * outside)
    assert fit.shadows().mid[0] == pytest.approx(np.linalg.norm(phi[:, support] @ x, axis=0) ** 2 * outside)
    for outlier in (0, 4):
        ratio = contenders(dictionary(a), np.array([[*support, outlier]])).ratio
        assert approximately(ratio) == abs(x[:, outlier]).sum()
