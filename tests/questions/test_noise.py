"""The options about noise: bad values, names, the command line, `verify`, `hunt` and the stored certificates."""

import hashlib
import json

import numpy as np
import pytest

import certify
from certify.exact.errors import InputError
from certify.kernel.noise.signal import Lassos
from tests.campaign.originals import rules_in
from tests.support import ROOT, run

ATOMS = [[1, 0, 2], [0, 1, 3], [0, 0, 6]]
SIGNAL = [1, 1, "1/10"]
POINTS, LABELS = [[4, 4, 1, 0], [1, -1, 0, 1], [0, 0, 4, 4]], list("aabb")


def pursue(**options):
    return certify.pursue(ATOMS, SIGNAL, [0, 1], **options)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: pursue(lambda_=0), "becomes BP"),
        (lambda: pursue(lambda_="-1/2"), "positive number"),
        (lambda: pursue(lambda_=float("nan")), "`lambda_`"),
        (lambda: pursue(lambda_=True), "`lambda_`"),
        (lambda: pursue(lambda_="__import__('os')"), "`lambda_`"),
        (lambda: pursue(steps=0), "`steps`"),
        (lambda: pursue(steps=1.5), "`steps`"),
        (lambda: pursue(only="lasso"), "Give that with `lambda_`"),
        (lambda: pursue(steps=1, require="lasso_unique"), "Give that with `lambda_`"),
        (lambda: certify.cluster(POINTS, LABELS, only="ssc_lasso"), "Give that with `lambda_`"),
        (lambda: certify.check(ATOMS, [0, 1], noise=-1), "`noise`"),
        (lambda: certify.check(ATOMS, [0, 1], only="lambda_safe"), "Give that with `noise`"),
        (lambda: certify.pursue(from_=certify.check(ATOMS, [0, 1]), witness="lasso"), "the Lasso goes wrong"),
        (lambda: certify.hunt("ssc_lasso"), "Give that with `lambda_`"),
        (lambda: certify.hunt("omp", noise=1, lambda_=1), "`noise` goes with"),
    ],
)
def test_bad_options_are_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_nothing_about_noise_is_stated_unless_it_is_asked():
    assert "noise_gain" not in certify.check(ATOMS, [0, 1]).values
    assert pursue().verdicts.keys() == {"omp", "bp"} and pursue(steps=2).verdicts.keys() == {"omp"}
    assert pursue(lambda_=1, require="bp").verdicts.keys() == {"omp", "bp", "lasso"}


def test_the_thresholds_need_no_particular_value():
    assert certify.check(ATOMS, [0, 1], require="noise_gain == 3").required == "holds"
    result = pursue(only="lambda_safe", require="not omp")  # OMP is not stopped
    assert result.lambda_safe.exact == "3/10" and result.required == "holds"


def test_a_float_is_the_decimal_that_it_prints_as():
    assert pursue(lambda_=np.float64(0.3)).lasso == "holds" and pursue(lambda_=0.29999999999999993).lasso == "fails"


def test_the_command_line(tmp_path):
    (tmp_path / "d.csv").write_text("1,0,2\n0,1,3\n0,0,6\n")
    own = ("--inliers", "0,1", "--signal", "1,1,1/10", "--lambda", "0.3", "--steps", "2")
    done = run("pursue", "d.csv", *own, "--json", "-o", "p.json", cwd=tmp_path)
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdicts"]) == (0, {"lasso": "holds", "omp": "holds"})
    assert (found["lambda"], found["step_limit"]) == ("0.3", 2)
    assert [x["exact"] for x in found["lasso_minimiser"]["correlations"]] == ["3/10"] * 3
    assert (
        run("verify", "p.json", "--against", "d.csv", *own, "--require", "omp and lasso", cwd=tmp_path).returncode == 0
    )


@pytest.mark.parametrize("stop", [{"lambda_": "0.3"}, {"steps": 2}])
@pytest.mark.parametrize("own", [{}, {"against": ATOMS, "inliers": [0, 1], "signal": SIGNAL}], ids=["bare", "against"])
def test_stopped_omp_never_meets_a_requirement_on_the_full_pursuit(stop, own):
    result = pursue(**stop)
    assert result.omp == "holds" and pursue().omp == "fails"
    for statement in ("omp", "not tie(omp)", "selected == 2", "branch_count > 0"):
        assert "has chosen its own" in certify.verify(result, **own, require=statement).reason
    named = own | stop | {"inliers": [0, 1], "signal": SIGNAL}
    assert certify.verify(result, **named, require="omp").required == "holds"
    assert "is not about the" in certify.verify(pursue(), **named, require="not omp").reason


def test_both_ways_to_stop_must_be_named():
    result = pursue(lambda_="0.3", steps=1)
    assert "--steps" in certify.verify(result, lambda_="0.3", inliers=[0, 1], signal=SIGNAL, require="omp").reason
    assert certify.verify(result, lambda_="3/10", inliers=[0, 1], signal=SIGNAL, require="lasso").required == "holds"
    assert "--inliers" in certify.verify(result, lambda_="3/10", signal=SIGNAL, require="lasso").reason


@pytest.mark.parametrize(
    ("result", "own", "part", "dependent", "free"),
    [
        (
            lambda: certify.check(ATOMS, [0, 1], noise="0.1"),
            {"against": ATOMS, "inliers": [0, 1]},
            "noise",
            "lambda_safe < 1",
            "omp and noise_gain == 3",
        ),
        (
            lambda: certify.cluster(POINTS, LABELS, lambda_="0.1"),
            {"against": POINTS, "labels": LABELS},
            "lambda_",
            "preserving_error < 1",
            "lambda_trivial > 1/2",
        ),
    ],
    ids=["check", "cluster"],
)
def test_a_part_must_be_named_only_where_the_statement_depends_on_it(result, own, part, dependent, free):
    result = result()
    assert certify.verify(result, **own, require=free).required == "holds"
    assert "has chosen its own" in certify.verify(result, **own, require=dependent).reason
    assert certify.verify(result, **own, **{part: "1/10"}, require=dependent).required == "holds"
    assert "is not about the" in certify.verify(result, **own, **{part: "0.11"}).reason


def test_noisy_results_lead_to_the_options():
    assert "`lambda_`" in repr(pursue())
    text = " ".join(repr(certify.cluster(POINTS, LABELS)).split())
    assert "`rank`" in text and "`lambda_`" in text


@pytest.mark.parametrize(
    ("statement", "options"),
    [
        ("omp and noise_gain > 10", {}),
        ("omp and lambda_safe > 1", {"noise": "0.1"}),
        ("ssc_lasso and not ssc_omp", {"lambda_": "1/2"}),
        ("0 < lambda_safe < lambda_trivial", {}),
    ],
)
def test_a_hunt_finds_an_example(statement, options):
    found = certify.hunt(statement, shrink=0, jobs=1, **options)
    assert found.found and certify.verify(found.result).satisfies(statement)
    assert all(f"--{name.rstrip('_')}" in found.command for name in options)


def test_a_sweep_finds_no_unit_atoms_with_a_gain_below_1():
    found = certify.hunt("noise_gain < 1", exhaustive=True, atoms="2-3", dimension="1-2", max_entry=1, jobs=1)
    assert found.found is False


FOLDER = ROOT / "tests" / "certificates" / "noise"
STORED = {  # never regenerate or edit these: the start of each file's SHA-256, and what it proves
    "check": ("1791d014", "noise_gain == 3 and lambda_safe == 3/100"),
    "check-tolerance": ("ea687428", "2.9 < noise_gain < 3.1"),
    "pursue": ("8f5ab485", "tie(lasso) and not lasso_unique and lambda_safe == 2"),
    "pursue-strict": ("8422827b", "not lasso and not tie(lasso) and not lasso_unique"),
    "cluster": ("a3f4215a", "ssc_lasso and connected_lasso and lambda_safe < 1/2 < lambda_trivial"),
    "cluster-tolerance": ("4e10709d", "ssc_lasso and preserving_error == 0"),
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_states_what_it_stated(name):
    data, (digest, statement) = (FOLDER / f"{name}.json").read_bytes(), STORED[name]
    checked = certify.verify(json.loads(data), require=statement)
    assert hashlib.sha256(data).hexdigest().startswith(digest)
    assert checked.required == "holds" and checked.claims == json.loads(data)["claims"] and "VALID" in repr(checked)


def test_the_stored_certificates_use_every_rule():
    steps = [step for name in STORED for step in json.loads((FOLDER / f"{name}.json").read_bytes())["evidence"]]
    assert rules_in(steps) >= {"noise-gain", "noise-signal", *Lassos.rules}


def test_the_signal_that_breaks_stopped_omp_can_be_taken_from_the_certificate():
    gain = certify.check(ATOMS, [0, 1], noise="0.1")
    taken = certify.pursue(from_=gain, witness="omp", lambda_="0.299")
    typed = certify.pursue(ATOMS, "3/10, 3/10, 1/10", [0, 1], lambda_="0.299")
    assert (taken.omp, taken.lambda_trivial.exact) == ("fails", typed.lambda_trivial.exact)


@pytest.mark.parametrize("question", [{"lambda_": "0.999995"}, {"require": "l1_norm == 1"}])
def test_a_rounded_scale_decides_nothing(question):
    """Atom 0 has length 1, but four places do not show that the longest has length 3."""
    atoms, asked = "0.7071,2.1213,0; 0.7071,-2.1213,0; 0,0,1", {"inliers": [1, 2], "recognize": True}
    assert "only approximate" in " ".join(certify.pursue(atoms, "a0", **asked).notes)
    with pytest.raises(InputError, match="not their common scale"):
        certify.pursue(atoms, "a0", **asked, **question)
