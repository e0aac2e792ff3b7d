"""Certificates of `cluster`, `pursue` and `sparsity` that mislead by what they leave out, rescale or repeat."""

import numpy as np
import pytest

import certify
from certify.exact import clock
from certify.exact.errors import InputError, Undecided
from certify.kernel import certificate
from certify.kernel.cluster.classes import Class
from certify.kernel.sparsity import proof as sparsity
from certify.notation.cells import write_cells
from tests.support import reread


def written(command, atoms, question, evidence=(), claims=None):
    return {
        "format": "subspace-certify",
        "version": 1,
        "command": command,
        "dictionary": {"atoms": [list(map(str, atom)) for atom in atoms], "normalize": True},
        "question": question,
        "claims": claims or {},
        "evidence": list(evidence),
    }


def basis(label, *atoms):
    return {"rule": "class", "label": label, "evidence": [{"rule": "basis", "atoms": list(atoms)}]}


def followed(count):
    return [{"rule": "pursuit", "point": j, "evidence": [{"rule": "omp"}]} for j in range(count)]


def ssc_omp(verdict):
    return {"verdicts": {"ssc_omp": verdict}, "ties": [], "ties_undecided": []}


@pytest.mark.parametrize("atoms", [[[1, 0, 0], [0, 0, 1]], [[1, 0, 0], [1, 1, 0], [0, 0, 1]]])
def test_leaving_out_the_basis_does_not_hide_an_isolated_point(atoms):
    question = {"labels": ["a"] * (len(atoms) - 1) + ["b"]}
    assert certify.cluster(np.transpose(atoms), **question).ssc_omp == "fails"
    assert certify.verify(written("cluster", atoms, question, followed(len(atoms)), ssc_omp("holds"))).valid is False
    bare = certify.verify(written("cluster", atoms, question, followed(len(atoms))), require="ssc_omp")
    assert bare.required == "undecided"
    assert all(point["verdicts"] == {} for point in bare.proof.facts()["points"])


def test_omp_counts_once_the_basis_is_known():
    evidence = [*followed(2), basis("a", 0)]
    assert certify.verify(written("cluster", [[1], [2]], {"labels": ["a", "a"]}, evidence, ssc_omp("holds"))).valid


@pytest.mark.parametrize("text", ["inradius(2) >= 0", "inradius < 1/2", "dual_coherence >= 0", "0*inradius(2) <= 1"])
def test_a_value_that_does_not_exist_decides_nothing(text):
    result = certify.cluster([[1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1]], [1, 1, 1, 2])
    assert result.satisfies(text) == "undecided"
    assert result.satisfies(f"inradius(1) == sin(pi/8) or {text}") == "holds"


def test_a_label_cannot_stand_in_for_one_of_equal_value():
    checked = certify.verify(written("cluster", [[1]] * 4, {"labels": ["01", "01", "1", "2.50"]}))
    with pytest.raises(InputError, match="01 and 1 are the same number"):
        checked.satisfies("size(1) == 2")
    assert checked.satisfies("size(2.5) == 1") == "holds"


@pytest.mark.parametrize("key", ["subspaces", "points"])
@pytest.mark.parametrize(("name", "valid"), [("drc", True), ("support", True), ("none. Theorem 15 is met", False)])
def test_only_names_can_be_withheld(key, name, valid):
    claims = {key: [{"within_rounding": [name]}]}
    assert certify.verify(written("cluster", [[1]], {"labels": ["a"]}, claims=claims)).valid is valid


def test_too_many_classes_are_refused():
    labels = list(map(str, range(2001)))
    assert "more than 1,999 classes" in certify.verify(written("cluster", [[1]] * 2001, {"labels": labels})).reason
    with pytest.raises(InputError, match="more than 1,999 classes"):
        certify.cluster([[1] * 2001], labels)


def test_an_empty_group_holds_no_memory():
    empty = [{"rule": rule, "point": 1, "evidence": []} for rule in ("pursuit", "without")]
    proof, _ = certificate.replay(written("cluster", [[1], [2]], {"labels": ["a", "a"]}, [basis("a", 0), *empty]))
    assert (proof.classes["a"].pursuits, proof.classes["a"].without) == ({}, {})


def calls(monkeypatch, owner, name, document):
    """How often a function is called in checking a certificate."""
    function, made = getattr(owner, name), []
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, lambda *arguments: made.append(1) or function(*arguments))
        certificate.replay(document)
    return len(made)


def test_steps_and_sizes_do_not_multiply_the_work_on_claims(monkeypatch):
    """That work is done after the limit too, so nothing interrupts it."""
    levels = [written("sparsity", np.eye(5, dtype=int), {}, [{"rule": "coherence"}] * n) for n in (1, 20)]
    few, many = (calls(monkeypatch, sparsity, "implies", document) for document in levels)
    assert 0 < few == many
    classes = [written("cluster", [[1]] * n, {"labels": ["a"] * n}, [basis("a", 0)]) for n in (2, 40)]
    few, many = (calls(monkeypatch, Class, "fact", document) for document in classes)
    assert 0 < few == many


@pytest.mark.parametrize(("size", "valid"), [(1, True), (2, True), (3, False)])
def test_single_atoms_prove_bp_for_a_simplex_up_to_its_tie(size, valid):
    """The one null vector has six equal entries, so each residual is 1/6 throughout."""
    gram = [["1" if i == j else "-1/5" for j in range(6)] for i in range(6)]
    step = {"rule": "bp-atoms", "size": size, "basis": [0, 1, 2, 3, 4]}
    step["cells"] = write_cells(np.tile(2 * np.arange(6), (6, 1)), 6)
    document = written("sparsity", [], {}, [step]) | {"dictionary": {"gram": gram, "normalize": True}}
    assert certify.verify(document).valid is valid


def test_coefficients_are_not_read_as_coordinates():
    checked = certify.verify(written("pursue", [[1, 0], [0, 2]], {"signal": {"coefficients": ["1", "1"]}}))
    assert "'atoms' is missing" in checked.reason


def test_a_sum_of_rescaled_atoms_is_another_signal():
    mine, rescaled = [[1, 0, 1], [0, 1, 1]], [[9, 0, 1], [0, 1, 1]]
    assert certify.pursue(mine, "a0 + a1").selected == [2]
    forged = reread(certify.pursue(rescaled, "a0 + a1"))
    assert forged["claims"]["selected"] != [2]
    assert "atom 0 has another length" in certify.verify(forged, against=mine, signal="a0 + a1").reason
    assert certify.verify(forged, against=mine, signal=[9, 1]).valid
    assert certify.verify(forged, against=[[9, 0, 5], [0, 1, 5]], signal="a0 + a1").valid


@pytest.mark.parametrize(("signal", "words"), [(["2", "1"], "OMP meets no tie."), (["1", "1"], "OMP meets ties.")])
def test_one_branch_is_not_reported_as_a_tie(signal, words):
    step = {"rule": "omp-branch", "atoms": [0, 1]}
    assert words in repr(
        certify.verify(written("pursue", [[1, 0], [0, 1]], {"signal": {"coordinates": signal}}, [step]))
    )


def test_comparing_with_the_users_file_gets_no_more_than_the_limit(monkeypatch):
    allowed = []

    def undecided(*_):
        allowed.append(clock.remaining())
        raise Undecided("two numbers are too close to compare")

    monkeypatch.setattr("certify.questions.inclusion.confirm_dictionary", undecided)
    assert certify.verify(written("sparsity", [[1]], {}), against=[[2]], time_limit=5).valid is None
    assert allowed[0] <= 5


@pytest.mark.parametrize("scale", [1, 1e-20])
def test_a_move_is_measured_against_atoms_that_are_not_normalised(scale):
    mine = np.array([[1, 0, 1], [0, 1, 1], [0, 0, 0]]) * scale * np.pi
    forged = reread(certify.check(np.eye(3) * scale * np.pi, [0, 1], normalize=False, as_written=True))
    read = reread(certify.check(mine, [0, 1], normalize=False, as_written=True))["dictionary"]
    forged["rounding"] = {"method": "rank", "distance": f"{6 * scale:g}", "read": read}
    assert certify.verify(forged).valid
    assert "made with --rank" in certify.verify(forged, mine, [0, 1], normalize=False, require="prc").reason


def test_the_support_that_is_shown_fails_even_in_a_near_tie():
    """The null vector's last entry is the largest by 1e-80, so BP fails exactly on the pairs with the last atom."""
    heavy = "(1 + 1/10**80)"
    atoms = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [f"-1/{heavy}"] * 3]
    step = {"rule": "null-vector", "atoms": [0, 1, 2, 3], "coefficients": ["1", "1", "1", heavy]}
    claims = {"verdicts": {"bp": "fails"}, "ties": [], "ties_undecided": ["bp"]}
    document = written("sparsity", atoms, {"level": 2}, [step], claims)
    document["dictionary"]["normalize"] = False
    assert certify.verify(document).to_json()["breaks"]["bp"]["support"] == [0, 3]


def test_a_gram_matrix_does_not_lend_its_dimension_to_coordinates():
    plane, space = [[1, 0], [0, 1]], [[1, 0], [0, 1], [0, 0]]
    by_gram, by_coordinates = certify.check(plane, [0], gram=True), certify.check(space, [0])
    assert "but that of the one given is 3" in certify.verify(by_gram, space, require="dimension == 2").reason
    assert "given is 2" in certify.verify(by_coordinates, plane, gram=True, require="dimension == 3").reason
    assert certify.verify(by_gram, space, [0], require="prc").required
    assert certify.verify(by_gram, plane, require="dimension == 2").required
    assert certify.verify(by_gram, plane, gram=True, require="dimension == 2").required
