"""Each forgery is named for what is wrong with it, and has an honest twin that is accepted."""

import json
from functools import cache

import pytest

from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from tests.kernel.family.support import CIRCLING, EQUICORRELATED, TILT, ask, one_interval, point

PLANE = [[1, 0, 0], [0, 1, 0]]
BASIS = [{"rule": "basis", "atoms": [0, 1]}]
POINTS = [*BASIS, {"rule": "lemma2"}]
TINY = "1e-40"
HEXAGON = [*BASIS, {"rule": "cover", "repeats": [], "cells": "000402040003"}]
SWEEP = [{"rule": "sweep", "condition": "omp", "size": 1, "ties": False}]
SIGNAL = {"rule": "bp-signal", "atoms": [2], "cell": "0002"}
OMP, PRC = {"verdicts": {"omp": "holds"}}, {"verdicts": {"prc": "holds"}}

# The atoms, the evidence and what it is said to prove; an interval on which that is right, and one on which it is not.
INTERVALS = {
    "a missed root": ([*PLANE, ["t", 0, 1]], POINTS, PRC, ("0", "1"), ("0", "1.0000000000000000000001")),
    "two missed roots close together": (
        [*PLANE, [1, 0, f"1-{TINY}+(t-1/3)**2"]],
        POINTS,
        PRC,
        ("0", "1/4"),
        ("0", "1"),
    ),
    "a root at which the sign does not change": ([*PLANE, [1, 0, "t**2-2"]], BASIS, OMP, ("0", "1.41"), ("0", "2")),
    "a root that only the square roots have": (
        [[1, 0, 0], [1, 1, 0], [0, 1, "t"]],
        BASIS,
        OMP,
        ("2.1974", "9"),
        ("2.1973", "9"),
    ),
    "a root that only the field has": ([*PLANE, [1, 0, "t-2**(1/3)"]], BASIS, OMP, ("0", "1.2599"), ("0", "1.26")),
    "a root on the negative side of a square": (
        [[int(i == j) for i in range(5)] for j in range(4)] + [["1-t*t", 0, 0, 0, "2*t"]],
        [{"rule": "basis", "atoms": [0, 1, 2, 3]}, {"rule": "lemma2"}],
        PRC | {"inliers": [0, 1, 2, 3]},
        ("0.5774", "1"),
        ("0.5773", "1"),
    ),
    "a pole": ([*PLANE, [1, 0, "1/(3*t-1)"]], BASIS, OMP, ("0", "1/3"), ("0", "1")),
    "a pole that cancels": ([*PLANE, [1, 0, "(3*t-1)/(3*t-1)"]], BASIS, OMP, ("0", "1/3"), ("0", "1")),
    "a pole that is multiplied by zero": ([*PLANE, [1, 0, "1+0/(t*t-2)"]], BASIS, OMP, ("0", "1"), ("0", "2")),
    "a negative radicand": ([*PLANE, [1, 0, "1+sqrt(1-t)"]], BASIS, OMP, ("0", "1"), ("0", "1.001")),
    "an atom that vanishes": ([*PLANE, [0, 0, "3*t-1"]], BASIS, OMP, ("0", "1/3"), ("0", "1")),
    "a rank that drops": ([[1, 0, 0], [1, "3*t-1", 0], [0, 0, 1]], BASIS, OMP, ("0", "1/3"), ("0", "1")),
    "inliers that leave the span": (
        [*PLANE, [1, 1, "t-abs(t)"], [0, 0, 1]],
        BASIS,
        {"inliers": [0, 1, 2]},
        ("0", "1"),
        ("-1/100", "1"),
    ),
    "cells that cease to be a cover": (
        [*PLANE, [1, "t", 0], [0, 0, 1]],
        HEXAGON,
        {"inliers": [0, 1, 2]},
        ("0", "9"),
        ("-1/100", "9"),
    ),
    "a matrix that ceases to be a Gram matrix": (
        EQUICORRELATED,
        BASIS,
        {"gram": True},
        ("-1/5", "0"),
        ("-0.2001", "0"),
    ),
    "spans that meet": ([*PLANE, [1, 0, "3*t-1"]], [*BASIS, {"rule": "disjoint"}], {}, ("0", "1/3"), ("0", "1")),
    "a signal that vanishes": (
        [*PLANE, [1, 1, 0]],
        [*BASIS, SIGNAL | {"coefficients": ["3*u-1"]}],
        {"verdicts": {"bp": "fails"}},
        ("0", "1/3"),
        ("0", "1"),
    ),
    "a support that fails": ([[1, 0], [1, "3*t-1"]], SWEEP, {"level": 1} | OMP, ("0", "1/3"), ("0", "1")),
    "a dictionary where none is claimed": ([*PLANE, [1, 0, "sqrt(-t)"]], None, {}, ("0", "1"), ("-1/100", "1")),
    "a formula past its piece": (
        [*PLANE, [1, "t", 0]],
        [{"rule": "coherence"}],
        {"values": {"coherence": "1/sqrt(1+t**2)"}},
        ("-1", "1"),
        ("-1", "1.000001"),
    ),
    "a formula with a pole": (
        [*PLANE, [0, 0, "1+t"]],
        [{"rule": "coherence"}],
        {"values": {"coherence": "0/(3*t-1)"}},
        ("0", "1/3"),
        ("0", "1"),
    ),
}


@pytest.mark.parametrize("name", INTERVALS)
def test_an_interval_with(name):
    atoms, evidence, said, honest, forged = INTERVALS[name]
    replay(one_interval(atoms, *honest, evidence, **said))
    with pytest.raises(Rejected):
        replay(one_interval(atoms, *forged, evidence, **said))


@pytest.mark.parametrize(
    ("evidence", "said", "reason"),
    [
        (POINTS, {"verdicts": {"prc": "fails"}}, "does not prove this"),
        ([], {"verdicts": {"omp": "holds"}}, "does not prove this"),
        (POINTS, {"verdicts": {"prc": "undefined"}}, "one of holds, fails"),
        (POINTS, {"values": {"inradius": f"sqrt(1/2+{TINY}*t)"}}, "does not prove this formula"),
        (BASIS, {"values": {"inradius": "1/sqrt(2)"}}, "does not prove this formula"),  # only the lower bound
        (POINTS, {"values": {"inradius": "undefined"}}, "does not prove this formula"),
        ([*BASIS, {"rule": "orthogonal"}], {}, "expected one of"),
        (None, {}, "there is a dictionary here"),
    ],
)
def test_a_step_that_says_too_much(evidence, said, reason):
    with pytest.raises(Rejected, match=reason):
        replay(one_interval([*PLANE, ["t", 0, 1]], "0", "1", evidence, **said))


def test_a_formula_that_is_nested_too_deeply():
    values = {"inradius": "+".join(["sqrt(t)"] * 2000)}
    with pytest.raises(Rejected, match="nested"):
        replay(one_interval([*PLANE, ["t", 0, 1]], "0", "1", POINTS, values=values))


@cache
def _written(name):
    atoms = {"tilt": TILT, "circling": CIRCLING}[name]
    return json.dumps(ask(atoms, [0, 1], 0, "pi", verdicts_only=True).certificate())


def honest(name="tilt"):
    certificate = json.loads(_written(name))
    replay(certificate)
    return certificate


@pytest.mark.parametrize("rule", ["at", "between"])
def test_a_gap_of_any_one_step(rule):
    steps = honest("circling")["evidence"]
    for k in (k for k, step in enumerate(steps) if step["rule"] == rule):
        with pytest.raises(Rejected, match="claims"):
            replay(json.loads(_written("circling")) | {"evidence": steps[:k] + steps[k + 1 :]})


def _move_end(key, text):
    def edit(certificate):
        first, second, *_ = certificate["claims"]["verdicts"]["prc"]
        first["to"][key] = second["from"][key] = text

    return edit


def _give_the_tie_to_holds(certificate):
    first, second, *_ = certificate["claims"]["verdicts"]["prc"]
    first["includes"][1], second["includes"][0] = False, True


def _join_the_charts(certificate):
    step = next(step for step in certificate["evidence"] if step["rule"] == "between")
    step["to"] = point(step["to"]["u"], 1)


def _at(u):
    return lambda c: next(step for step in c["evidence"] if step["rule"] == "at").update(point=point(u))


EDITS = {
    "a closed end that is open": (_give_the_tie_to_holds, "these ends"),
    "another closed form": (_move_end("exact", "pi/3"), "not the end"),
    "a closed form from another turn": (_move_end("exact", "9*pi/4"), "not the end"),
    "a decimal for a closed form": (_move_end("exact", "0.78539816339744830961566084581987572"), "not the end"),
    "too high a lower bound": (_move_end("lower", "0.7853981633974483097"), "within these bounds"),
    "too low an upper bound": (_move_end("upper", "0.7853981633974483096"), "within these bounds"),
    "a longer range": (lambda c: c["question"].update(to="3.1416"), "claims"),
    "a range that ends before it begins": (lambda c: c["question"].update({"from": "4"}), "ends before"),
    "a piece left out": (lambda c: c["claims"]["verdicts"]["prc"].pop(), "pieces"),
    "another verdict": (lambda c: c["claims"]["verdicts"]["prc"][0].update(verdict="holds"), "the evidence gives"),
    "another parameter": (lambda c: c["claims"].update(parameter="s"), "parameter"),
    "other inliers": (lambda c: c["question"].update(inliers=[0, 2]), "evidence"),
    "both inliers and a level": (lambda c: c["question"].update(level=1), "unknown key"),
    "an interval across two charts": (_join_the_charts, "within one chart"),
    "a point outside its chart": (_at("2"), "at most 1"),
    "two roots for a point": (_at({"polynomial": ["-1", "0", "8"], "interval": ["-1", "1"]}), "2 roots"),
    "no root for a point": (_at({"polynomial": ["-1", "0", "8"], "interval": ["1/2", "1"]}), "0 roots"),
    "a constant polynomial for a point": (_at({"polynomial": ["1"], "interval": ["-1", "1"]}), "degree must be"),
    "a threshold that is no angle": (_move_end("exact", "pi*pi"), "exact: cannot read"),
    "a range that ends at no angle": (lambda c: c["question"].update(to="pi*pi"), "question.to: cannot read"),
    "no inliers": (lambda c: c["question"].update(inliers=[]), "there are no inliers"),
    "a reserved name for the parameter": (lambda c: c["question"].update(parameter="pi"), "cannot name the parameter"),
    "a tolerance": (lambda c: c.update(tolerance={"entries": "0.1"}), "unknown key"),
    "the first version": (lambda c: c.update(version=1), "version"),
    "the command of one dictionary": (lambda c: c.update(command="check"), "not a rational multiple"),
}


@pytest.mark.parametrize("name", EDITS)
def test_a_certificate_with(name):
    edit, reason = EDITS[name]
    edit(certificate := honest())
    with pytest.raises(Rejected, match=reason):
        replay(certificate)


@pytest.mark.parametrize(
    "text", ["atan(1)", "acos(sqrt(2)/2)", "asin(1/sqrt(2))", "2*atan(sqrt(2)-1)", "pi-acos(-sqrt(1/2))"]
)
def test_a_threshold_may_be_written_in_any_way(text):
    _move_end("exact", text)(certificate := honest())
    assert replay(certificate)[0].pieces("prc")[0].label == "fails"
