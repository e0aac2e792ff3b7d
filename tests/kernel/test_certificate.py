"""Forged and odd certificates, and the edges of the kernel's integer types."""

import json
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
from flint import fmpq

import certify
from certify.exact.errors import InputError, Rejected, Undecided
from certify.exact.real import Real
from certify.kernel import certificate
from certify.kernel.dictionary import Dictionary
from certify.kernel.distance import Reading
from certify.kernel.node import Node
from certify.kernel.partition.proof import Geometry
from certify.logic.identity import confirm_dictionary
from certify.notation import claims
from certify.notation.cells import write_cells
from certify.notation.certificate import assemble
from tests.kernel.support import (
    CUBE,
    HEXAGON,
    HEXAGON_COVER,
    PAIR,
    begin,
    cells,
    cover_step,
    put,
    signal,
    start,
    written,
)
from tests.support import ROOT, assert_verifies, reread

BASIS = {"rule": "basis", "atoms": [0, 1]}


def changed(document, path, value):
    document = deepcopy(document)
    put(document, path, value)
    return document


@pytest.fixture(scope="module")
def honest():
    return reread(certify.check(HEXAGON, [0, 1, 2], rows=True))


def test_certificate_that_cannot_be_read_or_checked(monkeypatch):
    def undecided(*_):
        raise Undecided("too fine")

    with pytest.raises(InputError, match="not valid JSON"):
        certificate.parse("{")
    monkeypatch.setattr(certificate, "confirm", undecided)
    with pytest.raises(Rejected, match="cannot be checked"):
        certificate.replay(assemble(begin(Geometry, PAIR, {"inliers": [0]}), {}))


def test_forgeries_are_rejected_without_assertions(honest, tmp_path):
    def hexagon(step):
        return written(HEXAGON, 3, [BASIS, step])

    folded = [{"rule": "basis", "atoms": [0, 1, 2]}, cover_step("+0 +1 +2, +1 +2 +3, +0 +1 +3, +0 +2 +3")]
    forgeries = [
        ("cannot have 0 cells", hexagon(cover_step(""))),
        ("not shared", hexagon(cover_step("+0 +1, +1 +2"))),
        ("not shared", hexagon(cover_step(HEXAGON_COVER * 2))),
        ("not feasible", hexagon(cover_step("+0 +1, +0 -1"))),
        ("fold over", written(CUBE, 4, folded)),
        ("dependent", written([[1, 0], [0, 1], [0, 2]], 3, [BASIS, cover_step(HEXAGON_COVER)])),
        ("do not dominate", hexagon({"rule": "weights", "weights": ["1/2"] * 3})),
        ("signal is zero", hexagon(signal("omp-signal", [0, 1, 2], [2, -1, 1]))),
        ("an integer from 0", hexagon(signal("omp-signal", [-2], [1]))),
        ("does not lie in the subspace", hexagon(signal("bp-signal", [3], [1], cell=cells("+0 +1")))),
        ("expected 2 cells", hexagon({"rule": "representations", "cells": cells("+0 +1")})),
        ("meets the subspace", hexagon({"rule": "disjoint"})),
        ("do not span", written(HEXAGON, 3, [{"rule": "basis", "atoms": [0]}])),
        ("proves 2, not 3", changed(honest, "claims.rank", 3)),
        ("proves 6, not 4", changed(honest, "claims.dual_points", 4)),
        ("proves 'fails'", changed(honest, "claims.verdicts.theorem14", "holds")),
        ("is a tie", changed(honest, "claims.ties", ["theorem14"])),
        ("this lower bound", changed(honest, "claims.values.inradius.lower", "0.9")),
        ("this closed form", changed(honest, "claims.values.inradius.exact", "sqrt(2)/2")),
        ("semidefinite", changed(honest, "dictionary", {"gram": [["1", "2"], ["2", "1"]], "normalize": True})),
    ]
    texts = [(reason, json.dumps(document)) for reason, document in forgeries]
    texts += [("is repeated", json.dumps(honest).replace('"rank": 2', '"rank": 3, "rank": 2'))]
    paths = [tmp_path / f"{i}.json" for i in range(len(texts) + 1)]
    for path, (_, text) in zip(paths, [*texts, ("", json.dumps(honest))], strict=True):
        path.write_text(text, "utf-8")
    here = ["--time-limit", "0", "--memory-limit", "0"]  # a child process would not have -O
    command = [sys.executable, "-O", "-m", "certify", "verify", "--json", *here, *paths]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    *rejected, control = json.loads(done.stdout)["certificates"]
    assert (done.returncode, control["valid"]) == (4, True)
    for answer, (reason, _) in zip(rejected, texts, strict=True):
        assert answer["valid"] is False
        assert reason in answer["reason"]


@pytest.mark.parametrize(
    ("path", "forged", "reason"),
    [
        ("claims.within_rounding", ["The PRC holds. Nothing"], "the name of a result"),
        ("claims.values.inradius.lower", "\n0.5", "without blanks"),
        ("claims.values.inradius.exact", "2\r/sqrt(5)", "on one line"),
    ],
)
def test_free_text_stays_out_of_a_valid_report(honest, path, forged, reason):
    assert reason in certify.verify(changed(honest, path, forged)).reason


@pytest.mark.parametrize("path", ["version", "claims.rank"])
def test_values_that_python_cannot_print(honest, path):
    deep = []
    for _ in range(20_000):
        deep = [deep]
    for value, name in ((deep, "a list"), (10**5000, "a huge integer")):
        assert certify.verify(changed(honest, path, value)).reason.endswith(name)


@pytest.mark.parametrize("kind", [Dictionary, Reading])
def test_the_same_atoms_written_with_other_roots(kind):
    atoms = kind([["sqrt(2)", "sqrt(3)"], ["sqrt(5)", "1"]])
    confirm_dictionary(atoms, kind([["sqrt(10)", "sqrt(15)"], ["5", "sqrt(5)"]]))
    with pytest.raises(Rejected, match="atom 1 differs"):
        confirm_dictionary(atoms, kind([["sqrt(10)", "sqrt(15)"], ["5", "sqrt(6)"]]))


def test_tables_as_read_are_compared_though_they_are_not_semidefinite():
    a, b = (Reading([["1", x], [x, "1"]], is_gram=True) for x in ("sqrt(2)", "2/sqrt(2)"))
    confirm_dictionary(a, b)
    with pytest.raises(Rejected, match="inner products of atom 0"):
        confirm_dictionary(a, Reading([["1", "sqrt(3)"], ["sqrt(3)", "1"]], is_gram=True))


def test_a_value_past_the_largest_exponent_still_verifies():
    result = certify.check([[1, 0], ["1e-99999*1e-99", 1]], [0], rows=True, only="theorem14")
    assert (result.claims["values"]["coherence"]["lower"], result.theorem14) == ("0", "holds")
    assert result.claims["values"]["coherence"]["upper"] == "1e-100000"
    assert_verifies(result)
    huge = claims.fraction_claim(fmpq(10) ** 100_001, 30)
    assert huge == {"lower": "1e100000", "upper": "Infinity", "exact": None}


@pytest.mark.parametrize(("count", "digits"), [(128, 2), (129, 4), (32_768, 4), (32_769, 8)])
def test_the_largest_code_of_each_width(count, digits):
    """The last atom, negated, is the largest code. The others repeat atom 0."""
    last = count - 1
    dictionary = Dictionary([["1", "0"]] * (last - 1) + [["1", "2"], ["-1", "2"]])
    proof = Geometry(dictionary, Node({"inliers": [last, 0, last - 1]}, "question"))
    proof.accept({"rule": "basis", "atoms": [last, 0]})
    hexagon = np.array([[0, 2 * last - 2], [2 * last - 2, 2 * last], [0, 2 * last + 1]])
    assert len(write_cells(hexagon, count)) == 6 * digits
    proof.accept({"rule": "cover", "repeats": [], "cells": write_cells(hexagon, count)})
    inradius = proof.value("inradius").exact
    assert (proof.facts()["dual_points"], (inradius * inradius * 10 - 5).compare(Real.of(5).sqrt())) == (6, 0)
    hexagon[2, 1] -= 1
    with pytest.raises(Rejected, match="not feasible"):
        proof.accept({"rule": "cover", "repeats": [], "cells": write_cells(hexagon, count)})


@pytest.mark.parametrize("listed", [[0], [1], [2], [2, 0], [1, 2, 0]])
def test_every_unlisted_point_gets_the_default_dual(listed):
    """With no complement every v is 0, so whichever points are listed, the bound is `omp_ratio`."""
    for outlier in ([2, 1, 1], [0, 1, 1], [2, -1, 1]):  # each is nearest to another point
        proof = start([*HEXAGON[:3], outlier], 3, [0, 1])
        proof.accept(cover_step(HEXAGON_COVER))
        step = {"rule": "bp-duals", "complement": [], "points": listed, "cells": cells("+3") * len(listed)}
        (found,) = proof.examine(step)
        assert found.upper.compare(proof.value("omp_ratio").exact) == 0


def test_a_moved_dictionary_does_not_pass_for_the_users_own():
    """The PRC holds for the certificate's atoms, and fails by a tie for the user's."""
    mine = [[1, 0, 0], [0, 1, 0], [1, 0, 1]]
    forged = certify.check([*mine[:2], [1, 0, "1+1e-30"]], [0, 1], rows=True).certificate()
    read = {"atoms": [list(map(str, atom)) for atom in mine], "normalize": True}
    for distance, options in (("1e-29", {"require": "prc"}), ("2", {})):
        forged["rounding"] = {"method": "rank", "distance": distance, "read": read}
        assert "another dictionary" in certify.verify(forged, mine, [0, 1], rows=True, **options).reason
        assert certify.verify(forged, mine, [0, 1], rows=True, rank=2, **options).valid is False


def test_a_short_file_cannot_hold_vast_numbers():
    with pytest.raises(certify.InputError, match="outgrow their texts"):
        certify.geometry([[f"({731 + 9 * i + j}/977)**90000" for i in range(9)] for j in range(9)])


def stored(name):
    return json.loads((ROOT / "tests" / "certificates" / f"{name}.json").read_bytes())


@pytest.mark.parametrize(
    ("name", "kind"),
    [("geometry", "Geometry"), ("noise/check", "NoisyPartition"), ("check-complex", "ComplexPartition")],
)
def test_a_certificate_is_replayed_by_the_proof_of_its_own_question(name, kind):
    assert type(certificate.replay(stored(name) | {"evidence": [], "claims": {}})[0]).__name__ == kind


@pytest.mark.parametrize(
    ("name", "changes", "place"),
    [("check", {"radius": 0}, "radius"), ("family/number", {"evidence": 0}, "evidence")],
)
def test_families_and_radii_are_checked_too(name, changes, place):
    with pytest.raises(Rejected, match=f"^certificate.{place}: expected"):
        certificate.replay(stored(name) | changes)


def test_a_tolerance_surrounds_the_numbers_as_read_and_not_the_atoms_that_were_moved():
    proof, distance = certificate.replay(stored("check-tolerance") | {"claims": {}})
    assert proof.members.data is distance.read
