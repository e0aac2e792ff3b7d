"""Any text or file is read, or refused in one line, soon. None is run as code, and what is read has the right value."""

import builtins
import json
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path
from unittest.mock import patch

import certify
from certify.exact.entries import read_numbers
from certify.exact.real import Real
from certify.notation.decimals import enclosure
from certify.questions.options import Options
from certify.questions.problem import read_problem
from certify.read import Layout, Source, indices, load, load_labels
from tests import oracle
from tests.campaign import binaries, edits, problems
from tests.campaign.trials import Fault
from tests.campaign.truth import false_claims

HANG = 20  # seconds of CPU for one short text
CODE = ("__import__('builtins').canary()", "canary()", "[canary() for _ in 'x']", "(lambda: canary())()")
PIECES = (
    *"0123456789+-*/^().,;:=<>!#%|[]{}\"'\\ \t\n\r_eEjax\0\x1a\x1c\x85\xa0\ufeff\u2028−²½٣１√π∞é\U0001f600\ud800",
    *(
        "**",
        "sqrt(",
        "cos(pi/",
        "pi",
        "nan",
        "inf",
        "1e99999",
        "1e-400",
        "9" * 30,
        "7" * 5000,
        "1/0",
        "0**-1",
        "**9**9",
    ),
    *(
        "(" * 200,
        "[" * 2000,
        "-" * 300,
        " and ",
        "not ",
        "tie(",
        "level(",
        "a0",
        "null",
        "true",
        "NaN",
        "sep=;\n",
        *CODE,
    ),
)
ATOMS = [[1, 0, 0], [1, 2, 0], [-1, 2, 0], [1, 1, 1], [0, 1, -1]]
TABLES = (
    "1,0,4\n0,1,0\n0,0,3\n",
    '"name","x","y"\n"u",1,0.25\n"v",-1/3,"1 + sqrt(2)"\n',
    "# title\n1.5e-3  -2  sqrt(2)/2 % note\n0.1D+01  1 + sqrt(5)  7\n",
    "a;b;class\r\n1,5;1.000,25;one\r\n-0,5;3;two\r\n",
    "\t0\t1\n0\t1\t2\n1\t3\t4\n",
    "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |\n",
    "array([[1., 0.],\n [0., 2.]], dtype=float32)\n",
    "A = [1 0 1; 0 1 1];\n",
    "{{1, 0}, {1/2, 3}}\n",
    '{"atoms": [[1, "1/2"], [0.25, 3]], "labels": ["a", "b"]}',
    "[[2, 1], [1, 2]]",
    '[{"x": 1, "y": 2}, {"x": 3, "y": 5}]',
    "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2.5\n2 1 -1\n2 2 4\n",
    "%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4\n",
    "cube\nH-representation\nbegin\n4 3 rational\n1 1 0\n1 -1 0\n2 0 1/2\n2 0 -1/2\nend\n",
    "V-representation\nbegin\n2 3 integer\n1 1 0\n1 0 1\nend\n",
    "# name: A\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n 3 4\n",
    "Hadamard\n++++\n+-+-\n++--\n+--+\n",
    "1\n0\n0\n1\n",
)
LAYOUTS = (
    *[{}] * 12,
    *({"rows": True}, {"gram": True}, {"shape": "2x2"}, {"skip": 1}, {"columns": "0-1"}, {"keep_rows": "1"}),
    *({"header": True}, {"header": False}, {"index": True}, {"decimal": "comma"}, {"delimiter": "blank"}),
    *({"variable": "A"}, {"distinct": True}),
)


def garbled(rng, text):
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 1, 1, 3, 12, len(text)])
        piece = rng.choice(["", text[start:end] * 2, text[rng.randint(0, len(text)) :][:8], *rng.choices(PIECES, k=4)])
        text = text[:start] + piece + text[end:]
    return text


def _sum(rng, depth, names):
    """A random expression and its value by mpmath. `names` gives further leaves."""
    mp, way = oracle.mp, rng.randrange(10) if depth else 0
    if way < 2:
        n, k = rng.choice([3, 4, 5, 6, 7, 8, 12]), rng.randint(-9, 9)
        leaves = {text: oracle.number(text) for text in (str(abs(k)), f"{n}.25", f"{n}e-{abs(k)}", ".5")}
        leaves |= {
            "GoldenRatio": +mp.phi,
            f"cos({k}*pi/{n})": mp.cospi(mp.mpf(k) / n),
            f"sin(pi/{n})": mp.sin(mp.pi / n),
        }
        return rng.choice(list((names if names and rng.random() < 0.6 else leaves).items()))
    (a, x), (b, y) = (_sum(rng, depth - 1, names) for _ in range(2))
    x, power = x * (not oracle.tied(x, 0)), rng.choice([2, 3, -1])
    forms = [(f"{a} + {b}", x + y), (f"{a} - ({b})", x - y), (f"({a})*({b})", x * y), (f"-({a})", -x)]
    forms += [(f"abs({a})", abs(x)), (f"sqrt(abs({a}))", mp.sqrt(abs(x)))]
    return rng.choice(forms + ([(f"({b})/({a})", y / x), (f"({a})^{power}", x**power)] if x else []))


def number(trial):
    text, value = _sum(trial.rng, trial.rng.randint(0, 3), {})
    trial.subject = given = text if trial.rng.random() < 0.25 else garbled(trial.rng, text)
    (found,) = read_numbers([given], lambda _: "entry")[1]
    if given == text:
        middle = oracle.mp.mpf(enclosure(Real.of(found), 200).mid().str(60, radius=False))
        if abs(middle - value) > (1 + abs(value)) / 10**40:
            raise Fault(f"it is read as {middle}, but is {value}")


@cache
def _answered():
    return certify.check(ATOMS, [0, 1, 2], rows=True), oracle.check(ATOMS, [0, 1, 2])


def _condition(rng, depth, known):
    """A random statement and its truth by the oracle."""
    way = rng.randrange(6 if depth else 2)
    if way == 0:
        name, word = rng.choice(list(known["verdicts"].items()))
        return rng.choice([(name, word == "holds"), (f"tie({name})", name in known["ties"])])
    if way == 1:
        (a, x), (b, y) = (_sum(rng, rng.randint(0, 1), known["values"] | {"rank": 2 * oracle.ONE}) for _ in range(2))
        below, above = oracle.less(x, y), oracle.less(y, x)
        truths = {"<": below, "<=": not above, "==": below == above, "!=": below != above, ">": above}
        return rng.choice([(f"{a} {relation} {b}", truth) for relation, truth in truths.items()])
    (a, p), (b, q) = (_condition(rng, depth - 1, known) for _ in range(2))
    truths = {"and": p and q, "or": p or q, "implies": q or not p, "and not": p and not q}
    return rng.choice([(f"({a}) {word} ({b})", truth) for word, truth in truths.items()])


def statement(trial):
    result, known = _answered()
    text, truth = _condition(trial.rng, trial.rng.randint(0, 2), known)
    trial.subject = given = text if trial.rng.random() < 0.25 else garbled(trial.rng, text)
    verdict = result.satisfies(given)
    if given == text and verdict == ("fails" if truth else "holds"):
        raise Fault(f"it {verdict}, but the oracle finds it {truth}")


@cache
def _certificate(command):
    question = {"cluster": {"labels": list("aaabb")}, "sparsity": {"level": 2}, "pursue": {"signal": "a0 + a3"}}
    options = question.get(command, {"inliers": [0, 1, 2]})
    return json.dumps(problems.Problem(command, ATOMS, options).ask(digits=3).certificate())


def _saved(trial, folder, text, encoding="utf-8"):
    trial.subject = text
    (path := Path(folder, "input.txt")).write_bytes(text.encode(encoding, "surrogatepass"))
    return path


def certificate(trial):
    """Garble the JSON itself, or one string or number within it."""
    rng, text = trial.rng, _certificate(trial.rng.choice(problems.COMMANDS))
    if rng.random() < 0.5:
        text = garbled(rng, text)
    else:
        holder, key, _ = rng.choice(list(edits.sites(document := json.loads(text))))
        holder[key] = garbled(rng, holder[key]) if isinstance(holder[key], str) else rng.choice(edits.JUNK)
        text = json.dumps(document)
    with tempfile.TemporaryDirectory() as folder:
        checked = certify.verify(_saved(trial, folder, text), time_limit=5, jobs=1)
    json.dumps([repr(checked), checked.to_json()])
    if not checked.valid:
        raise certify.InputError(checked.reason)
    plain = json.loads(text.removeprefix("\ufeff").replace("−", "-").replace("\\u2212", "-"))
    # The oracle would run any other text through SymPy.
    if _is_plain(plain) and (wrong := false_claims(plain)):
        raise Fault("; ".join(wrong))


def _is_plain(document):
    """Whether the problem and the closed forms are short, and written as the product writes them."""
    texts = [holder[key] for holder, key, name in edits.sites(document) if name != "evidence"]
    return all(len(text) < 60 and text.isascii() and text.isprintable() for text in texts if isinstance(text, str))


def index_list(trial):
    trial.subject = text = garbled(trial.rng, trial.rng.choice(["0-2,5", "[1, 3, 4]", "0 2 - 4; 6", "3"]))
    found = indices(text, 7, "--inliers")
    if not found or len(set(found)) < len(found) or not set(found) <= set(range(7)):
        raise Fault(f"it is read as {found}")


def signal(trial):
    texts = ["1, -1/2, 0", "(1 + sqrt(2), 0.5, 1e-3)", "[1 2 3]", "2*a0 - (1 + sqrt(2))*a3", "(0, 2, 0) = a1 - a0."]
    trial.subject = text = garbled(trial.rng, trial.rng.choice(texts))
    # Any of these would be taken for standard input, or for a path outside the test's own files.
    if "-" in (part.strip(" .:") for part in " ".join(text.split()).split("=")) or text.lstrip().startswith("/"):
        text = "0" + text + "0"
    repr(certify.pursue(ATOMS, text, rows=True, only="omp", digits=3, time_limit=2))


def table(trial):
    rng, layout = trial.rng, trial.rng.choice(LAYOUTS)
    with tempfile.TemporaryDirectory() as folder:
        path = _saved(trial, folder, garbled(rng, rng.choice(TABLES)), rng.choice(["utf-8"] * 8 + ["utf-16"]))
        trial.subject = trial.subject, layout
        read_problem(path, Options(**layout), label_column=rng.choice([None] * 8 + ["class", 0]))


def binary_file(trial):
    """Each MAT file takes a process, so they are few."""
    rng, mat = trial.rng, trial.rng.random() < 0.1
    name = rng.choice([name for name in binaries.WRITERS if name.endswith(".mat") == mat])
    within = binaries.valid(name).startswith(b"PK") and rng.random() < 0.5
    data = (binaries.damaged_within if within else binaries.damaged)(rng, binaries.valid(name))
    trial.subject = name, data
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        found = load(path, Layout(variable="D" if name == "dense.npz" else None)).atoms
    if name in binaries.CHECKSUMMED and not within and found != binaries.ATOMS:
        raise Fault(f"it is read as {found}, though its checksum shows the damage")


def labels(trial):
    text = trial.rng.choice(["a\na\nb\n", "label\n1\n1.0\n2\n", "x,y,y\n", '["a", "b", 3]', ",0\n0,a\n1,b\n2,b\n"])
    with tempfile.TemporaryDirectory() as folder:
        found = load_labels(_saved(trial, folder, garbled(trial.rng, text)), Source([["1"]] * 3))
    if len(found) != 3 or not all(isinstance(label, str) for label in found):
        raise Fault(f"it is read as {found}")


PARSERS = (number, table, statement, table, index_list, number, table, certificate, signal, labels, binary_file)


def campaign(trial):
    parser, began, outcome = PARSERS[trial.number % len(PARSERS)], time.process_time(), "read"
    with patch.object(builtins, "canary", create=True) as canary, warnings.catch_warnings(action="error"):
        try:
            parser(trial)
        except certify.InputError as error:
            outcome = "refused"
            if len(str(error).splitlines()) != 1 or len(str(error)) > 1000:
                raise Fault(f"the refusal is not one short line: {ascii(str(error))[:300]}") from None
    if canary.called:
        raise Fault("the text was run as code")
    if time.process_time() - began > HANG:
        raise Fault(f"it took over {HANG} s")
    trial.count(f"{parser.__name__.replace('_', ' ')}: {outcome}")
