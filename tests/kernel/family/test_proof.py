"""The question `family`, its two rules and its claims, on certificates that are written out in full."""

import pytest

from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from certify.kernel.family.diagram import Span
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.parameter import Parameter
from certify.kernel.family.proof import Family
from certify.kernel.node import Node
from tests.kernel.family.support import point, step, written

LEANING = [[1, 0], ["t", "t*t"]]  # with the inlier 0, OMP holds unless t = 0, where an atom is zero
TURNING = [[1, 0], ["cos(t)", "sin(t)"]]
BASIS, COHERENCE = [{"rule": "basis", "atoms": [0]}], [{"rule": "coherence"}]
HOLDS = {"omp": "holds"}


def labels(certificate, name):
    return [piece.label for piece in replay(certificate)[0].pieces(name)]


def end(lower, upper=None, exact=None):
    return {"lower": lower, "upper": upper or lower, "exact": exact}


def claimed():
    steps = [step("0", None, None), step("0", "2", BASIS + COHERENCE, HOLDS, {"coherence": "1/sqrt(1+t*t)"})]
    ends = [(end("0"), end("-1", "1", "0")), (end("0"), end("2", exact="sqrt(4)")), (end("2"), end("3"))]
    includes = [[True, True], [False, False], [True, True]]
    pieces = [{"from": a, "to": b, "includes": flags} for (a, b), flags in zip(ends, includes, strict=True)]
    verdicts = [p | {"verdict": x} for p, x in zip(pieces, ["undefined", "holds", "undecided"], strict=True)]
    values = [p | {"formula": x} for p, x in zip(pieces, ["undefined", "1/sqrt(1+t*t)", None], strict=True)]
    claims = {"parameter": "t", "verdicts": {"omp": verdicts}, "values": {"coherence": values}}
    return written(LEANING, "0", "3", steps, inliers=[0]) | {"claims": claims}


def test_the_pieces_are_claimed_with_their_gaps():
    assert labels(claimed(), "omp") == ["undefined", "holds", None]
    assert labels(claimed(), "prc") == ["undefined", None]


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("claims.more", 1, "unknown key"),
        ("claims.verdicts.more", [], "unknown key"),
        ("claims.parameter", "s", "one of t"),
        ("claims.verdicts.omp", [], "into 3 pieces"),
        ("claims.verdicts.omp", [{}] * 4, "into 3 pieces"),
        ("claims.verdicts.omp.1.more", 1, "unknown key"),
        ("claims.verdicts.omp.1.verdict", "fails", "the evidence gives"),
        ("claims.verdicts.omp.2.verdict", "undefined", "the evidence gives"),
        ("claims.values.coherence.2.formula", "0", "the evidence gives"),
        ("claims.verdicts.omp.1.includes", [False, True], "these ends"),
        ("claims.verdicts.omp.2.includes", [False, True], "these ends"),
        ("claims.verdicts.omp.1.from.more", 1, "unknown key"),
        ("claims.verdicts.omp.1.from.lower", "1e-50", "within these bounds"),
        ("claims.verdicts.omp.1.to.upper", "1.999", "within these bounds"),
        ("claims.verdicts.omp.1.to.exact", "1", "not the end"),
        ("claims.verdicts.omp.1.to.exact", "3", "not the end"),
        ("claims.verdicts.omp.1.to.exact", "2\n", "not the end"),
        ("claims.verdicts.omp.1.to.exact", "two", "cannot read"),
        ("question.more", 1, "unknown key"),
        ("question.from", "0\n", "cannot read"),
        ("question.from", "4", "ends before"),
        ("question.inliers", [], "no inliers"),
        ("dictionary.more", 1, "unknown key"),
        ("dictionary.atoms", [["s"]], "dictionary: atom 0"),
        ("version", 1, "version"),
        ("tolerance", {}, "unknown key"),
        ("evidence.0.more", 1, "unknown key"),
        ("evidence.0.evidence", [], "no dictionary here"),
        ("evidence.0.verdicts", HOLDS, "no dictionary here|unknown key"),
        ("evidence.0.values", {"coherence": "0"}, "no dictionary here|unknown key"),
        ("evidence.0.point", point("1"), "there is a dictionary here"),
        ("evidence.0.point", [], "an object"),
        ("evidence.1.more", 1, "unknown key"),
        ("evidence.1.to", point("0"), "ascending"),
        ("evidence.1.to", point("-1"), "ascending"),
        ("evidence.1.from", point("-1"), "may change"),
        ("evidence.1.verdicts", {"omp": "fails"}, "does not prove"),
        ("evidence.1.evidence", [], "verdicts.omp: the evidence does not prove"),
        ("evidence.1.verdicts", {"bp": "fails"}, "does not prove"),
        ("evidence.1.values.coherence", "0", "does not prove"),
        ("evidence.1.values.coherence", "2", "does not prove"),
        ("evidence.1.values.coherence", "s", "does not prove"),
        ("evidence.1.values.coherence", "1/sqrt(1+t*t)\n", "does not prove"),
        ("evidence.1.values.coherence", "1/sqrt(1+t*t)\N{MINUS SIGN}0", "does not prove"),
        ("evidence.1.values.dual_coherence", "0", "does not prove"),
        ("evidence.1.evidence", [*BASIS, {"rule": "orthogonal"}], "expected one of"),
    ],
)
def test_one_change_to_a_certificate(path, value, reason):
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
    part = certificate = claimed()
    for key in keys:
        part = part[key]
    part[last] = value
    with pytest.raises(Rejected, match=reason):
        replay(certificate)


def test_an_interval_may_begin_at_the_end_of_the_chart_before():
    between = step("1", "0", BASIS, HOLDS, chart=1) | {"from": point("1")}
    steps = [between, step("0", None, BASIS, {"omp": "fails"}, chart=1)]
    assert labels(written(TURNING, "0", "4", steps, inliers=[0]), "omp") == [None, "holds", "fails", None]
    for start in (point("1/2"), point("1", -1), point("1", 2)):
        with pytest.raises(Rejected, match="within one chart"):
            replay(written(TURNING, "0", "4", [between | {"from": start}], inliers=[0]))


@pytest.mark.parametrize(("chart", "formula"), [(0, "cos(t)"), (1, "-cos(t)")])
def test_a_formula_is_read_in_the_chart_of_its_step(chart, formula):
    steps = [step("0", "1/2", COHERENCE, values={"coherence": formula}, chart=chart)]
    assert labels(written(TURNING, "-1", "9", steps, level=1), "coherence") == [None, formula, None]


@pytest.mark.parametrize(("entry", "most"), [("cos(t)", 189), ("cos(t/2)", 378)])
def test_the_limit_on_an_angle(entry, most):
    replay(written([[1], [entry]], f"-{most}+1/2", f"{most}-1/2", []))
    replay(written([[1], ["t"]], "-1000", "1000", []))
    for ends in ((f"-{most}", "0"), ("0", f"{most}")):
        with pytest.raises(Rejected, match="past the limit"):
            replay(written([[1], [entry]], *ends, []))


def test_with_a_level_an_atom_may_be_zero_and_only_coherence_is_a_value():
    steps = [step("0", None, [{"rule": "null-vector", "atoms": [1], "coefficients": ["1"]}], {"omp": "fails"})]
    assert labels(written(LEANING, "0", "0", steps, level=1), "omp") == ["fails"]
    support = {"rule": "support", "atoms": [0], "evidence": [*BASIS, {"rule": "orthogonal"}]}
    for level, steps, reason in [
        (0, [], "from 1 to 1"),
        (2, [], "from 1 to 1"),
        (1, [step("1", None, [], values={"inradius": "1"})], "unknown key"),
        (1, [step("1", None, [support])], "expected one of"),
        (1, [step("1", None, BASIS)], "expected one of"),
    ]:
        with pytest.raises(Rejected, match=reason):
            replay(written(LEANING, "0", "1", steps, level=level))


def test_atoms_that_are_not_normalised_have_fewer_verdicts():
    steps = [step("2", None, BASIS, {"omp": "fails"})]
    family = replay(written(LEANING, "2", "2", steps, normalize=False, inliers=[0]))[0]
    assert family.pieces("omp")[0].label == "fails" and "theorem14" not in family.verdict_names
    assert "theorem14" in replay(claimed())[0].verdict_names


def test_an_interval_from_the_end_of_a_chart_is_read_in_the_next():
    def certificate(formula):
        between = step("1", "0", COHERENCE, values={"coherence": formula}, chart=1) | {"from": point("1")}
        return written([[1, 0], ["1+cos(t)", "sin(t)"]], "2", "3", [between], inliers=[0])

    assert labels(certificate("sqrt((1+cos(t))/2)"), "coherence") == ["sqrt((1+cos(t))/2)"]
    with pytest.raises(Rejected, match="does not prove"):
        replay(certificate("sqrt((1+cos(t))/2)*cos(t)/abs(cos(t))"))


@pytest.mark.parametrize(
    ("evidence", "verdicts", "values"),
    [(BASIS, HOLDS, {}), ([], {}, {"omp_ratio": "0"})],
    ids=["a verdict that fails", "a value that has no upper bound"],
)
def test_a_point_at_which_too_much_is_said(evidence, verdicts, values):
    with pytest.raises(Rejected, match="does not prove"):
        replay(
            written([[1, "t"], ["t", 1]], "1", "1", [step("1", None, evidence, verdicts, values)], True, inliers=[0])
        )


def test_a_formula_that_is_only_an_upper_bound():
    atoms, evidence = (
        [[1, 0], [0, 1], [1, "t"]],
        [{"rule": "basis", "atoms": [0, 2]}, {"rule": "point", "cell": "0003"}],
    )
    steps = [step("1", "2", evidence, values={"inradius": "1/sqrt(2)"})]
    with pytest.raises(Rejected, match="does not prove this formula"):
        replay(written(atoms, "1", "2", steps, inliers=[0, 1, 2]))


@pytest.mark.parametrize(("name", "inliers", "reason"), [("s", [0], "one of t"), ("t", [], "no inliers")])
def test_a_question_that_does_not_fit(name, inliers, reason):
    question = Node({"parameter": name, "from": "0", "to": "1", "inliers": inliers}, "question")
    with pytest.raises(Rejected, match=reason):
        Family(Parametric([["t"]], False, True, "t"), question)


@pytest.mark.parametrize("ends", [("0", "1"), ("-1", "0")])
def test_an_angle_in_radians_is_no_end_of_a_place(ends):
    with pytest.raises(TypeError):
        Family.ends(Span(*map(Parameter("t", 1).parsed, ends)))
