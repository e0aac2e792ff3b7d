"""What the conditions compare, and what follows from chains of implications."""

from flint import fmpq

from certify.kernel import conditions
from certify.kernel.conditions import CONDITIONS, LADDER, follows_from


def test_the_sides_of_each_kind_of_condition():
    sides = {name: CONDITIONS[name].sides(str.upper, fmpq, 3) for name in ("theorem14", "drc", "omp")}
    assert sides == {
        "theorem14": ("COHERENCE", fmpq(1, 5)),
        "drc": ("DUAL_COHERENCE", "INRADIUS"),
        "omp": ("OMP_RATIO", 1),
    }
    assert [CONDITIONS[name].values for name in sides] == [
        ("coherence",),
        ("dual_coherence", "inradius"),
        ("omp_ratio",),
    ]


def test_chains_lead_one_way_and_only_the_ladder_passes_ties_on():
    assert follows_from("unique", "theorem14") and not follows_from("theorem14", "unique")
    assert follows_from("bp", "babel") and not follows_from("drc", "babel")
    assert follows_from("bp", "prc", ties=True) and not follows_from("prc", "theorem14", ties=True)
    assert all(link.ties == ({link.strong, link.weak} <= {*LADDER}) for link in conditions.IMPLICATIONS)
