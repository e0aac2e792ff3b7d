"""Worked examples, against numbers that were worked by hand."""

import certify

PLANE = [[1, 0, 1, 2], [0, 1, 1, 1], [0, 0, 0, 2]]


def explained(result):
    return " ".join(result.explain().split())


def test_check_is_worked_from_the_unit_atoms_to_bp():
    text = explained(certify.check(PLANE, [0, 1, 2]))
    assert "the lengths (1, 1, sqrt(2), 3)" in text and "1 0 sqrt(2)/2 2/3" in text
    assert "so omega = (1, -1, 0). The other inliers have phi_2 . omega = 0." in text
    assert "so omega = (1, 1, 0). But then phi_2 . omega = sqrt(2)" in text
    assert "3 (2/3, 1/3, 0) sqrt(5)/3" in text
    assert "rank 2 and the outliers rank 1, and together they have rank 3" in text


def test_a_failure_of_bp_has_both_costs():
    text = explained(certify.check("spikes-hadamard 4", [0, 1, 4]))
    assert "x_6 = 2." in text and "at least 6 to give it, while outliers give it with 2." in text


def test_sparsity_shows_each_failing_support():
    text = explained(certify.sparsity([[1, 0, 3], [0, 1, 4]], jobs=1))
    assert "atoms 1 and 2 has the size mu(Pi) = 4/5, which is not below 1/(2M-1) = 1/3" in text
    assert "What goes wrong at M = 2: BP" in text


def test_cluster_names_the_point_and_the_step():
    result = certify.cluster([[1, 0, 1, 4, 8], [0, 1, 1, 1, 2]], list("aaabb"))
    text = explained(result)
    assert (
        "On point 0, OMP can select point 3 of class b. Its product with the residual has the size 4*sqrt(17)/17"
        in text
    )
    assert "no point of class a has more than sqrt(2)/2" in text
    assert "fails for some point SSC-OMP can select from another class" in text


def test_slow_closed_forms_give_way_to_digits():
    roots = ["sqrt(2)", "-sqrt(3)", "2*sqrt(5)", "sqrt(7)", "-2*sqrt(3)"]
    atoms = [[roots[(i * j + i + j // 2) % 5] for j in range(10)] for i in range(5)]
    text = explained(certify.check(atoms, [0, 2, 3, 7], only="prc,omp"))
    assert "The comparisons" in text and "too long" not in text


def test_a_report_is_short_and_ends_with_its_conclusion():
    result = certify.check(PLANE, [0, 1, 2])
    assert "inradius 0.707106... = sqrt(2)/2" in " ".join(repr(result).split())
    assert "[0.7071067811, 0.7071067812]" in repr(certify.check(PLANE, [0, 1, 2], digits=10))
    moved = certify.check([[1, 0, 1, 2], [0, 1, 1, 1], [0, 0, 0.001, 2]], [0, 1, 2], rank=2, as_written=True)
    assert repr(moved).rstrip().endswith("span.") and "atom 0" not in repr(moved)


def test_a_long_signal_is_shown_in_a_few_digits():
    result = certify.sparsity([[1, 0, f"{10**50 + 1}"], [0, 1, f"{2 * 10**50}"]], only="spark", normalize=False, jobs=1)
    assert "about 0.5*a0 + a1 - 5e-51*a2 = 0" in " ".join(repr(result).split())
