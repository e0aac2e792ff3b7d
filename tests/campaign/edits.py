"""Random edits to the parts of a certificate, in place. Most keep it well formed, so that they reach the rules."""

from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

from tests.campaign.parts import fractions

WORDS = (
    ("holds", "fails", "undecided"),
    ("theorem14", "babel", "prc", "drc", "omp", "bp", "unique"),
    ("theorem15", "dual_directions", "ssc_bp", "ssc_omp"),
    ("cover", "subcover", "representations"),
    ("lemma2", "orthogonal", "disjoint", "coherence"),
    ("class", "without", "pursuit"),
    ("span", "omp-bound"),
    ("rank", "recognize"),
)
HEXADECIMAL = ("cell", "cells", "patterns", "patches", "symmetries")
JUNK = (None, True, -1, 0, 2**31, 2**64, 0.5, "", "x", "0", "1/0", "-1", "sqrt(-1)", [], [[]], [0], ["1"], {})


def sites(node, name=None):
    """Each (container, key, name) within a JSON value. The name is that of the nearest key above."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        own = key if isinstance(node, dict) else name
        yield node, key, own
        if isinstance(child, dict | list):
            yield from sites(child, own)


def _number(rng, text):
    tiny = Fraction(rng.choice([1, -1]), 10 ** rng.choice([1, 2, 8, 16, 29, 40]))
    factor, shift = rng.choice(
        [(-1, 0), (0, 0), (0, 1), (2, 0), (Fraction(1, 2), 0), (1, 1), (1, -1), (1, tiny), (1, tiny), (1 + tiny, 0)]
    )
    if rng.random() < 0.03:
        return f"({text})*sqrt({rng.choice([2, 3, 5])})"
    with suppress(ValueError, ZeroDivisionError):
        return str(Fraction(text) * factor + shift)
    return f"({text})*({factor}) + ({shift})"


def change_list(rng, items, fresh):
    """Drop, repeat, move or add an item."""
    way = rng.randrange(7) if items else 6
    k = rng.randrange(len(items) or 1)
    if way < 2:
        del items[k]
    elif way == 2:
        items.insert(k, deepcopy(rng.choice(items)))
    elif way == 3:
        rng.shuffle(items)
    elif way == 4:
        del items[k:]
    else:
        items.insert(k, fresh)


def _cells(rng, text, count, rank):
    """Half the time the cells are then put into the form that a cover wants."""
    codes = list(bytes.fromhex(text))
    width = next(w for w in (rank, rank + 1, rank - 1, 1) if w > 0 and len(codes) % w == 0)
    cells = [codes[k : k + width] for k in range(0, len(codes), width)]
    way = rng.randrange(5) if cells else 0
    if way < 2:
        change_list(rng, cells, [2 * j + rng.randrange(2) for j in rng.sample(range(count), min(width, count))])
    elif way == 2:
        rng.choice(cells)[rng.randrange(width)] ^= 1
    elif way == 3:
        rng.choice(cells)[rng.randrange(width)] = rng.randrange(2 * count)
    else:  # another atom, or the opposite one, in every cell
        old, new = rng.choice(codes), rng.randrange(2 * count)
        cells = [[{old: new, old ^ 1: new ^ 1}.get(code, code) for code in cell] for cell in cells]
    if rng.random() < 0.5:
        cells = [[code ^ (min(cell) & 1) for code in sorted(cell)] for cell in cells]
    return bytes(code for cell in cells for code in cell).hex()


def _symmetries(rng, text):
    """Exchange two neighbouring images, or change the sign of one, so that most stay permutations."""
    codes = bytearray.fromhex(text)
    k = rng.randrange(len(codes))
    if rng.random() < 0.7:
        codes[k - 1], codes[k] = codes[k], codes[k - 1]
    else:
        codes[k] ^= 1
    return codes.hex()


def _text(rng, text, name, siblings, count, rank):
    if name == "symmetries" and rng.random() < 0.7:
        with suppress(ValueError, IndexError):
            return _symmetries(rng, text)
    if name in HEXADECIMAL:
        with suppress(ValueError):
            return _cells(rng, text, count, rank)
    if name == "rule" and text in ("bp", "bp-inliers"):
        return "bp" if text != "bp" else "bp-inliers"
    for words in WORDS:
        if text in words:
            return rng.choice([word for word in words if word != text])
    if name in ("label", "labels"):
        return rng.choice(["a", "b", "2", "10"])
    if name in ("lower", "upper") and isinstance(siblings, dict) and rng.random() < 0.4:
        return siblings.get("upper" if name == "lower" else "lower")
    return _number(rng, text)


def change(rng, node, count, rank, junk=0.03):
    """Change one value within a node, in the way that its type and name suggest. The problem has `count` atoms."""
    places = list(sites(node))
    places = [place for place in places if place[2] != "rule" or rng.random() < 0.2] or places
    if not places:
        return
    container, key, name = rng.choice(places)
    value = container[key]
    if rng.random() < junk:
        container[key] = deepcopy(rng.choice(JUNK))
    elif isinstance(value, bool):
        container[key] = not value
    elif isinstance(value, int):
        container[key] = rng.choice([value + 1, value - 1, rng.randrange(count), rng.randrange(count)])
        if name in ("cell", "pivot"):  # the code of a signed atom
            container[key] = rng.choice([value ^ 1, rng.randrange(2 * count)])
        if name in ("factor", "signs"):
            container[key] = rng.choice([-value, 2 * value, value + 1, 0])
    elif isinstance(value, str):
        container[key] = _text(rng, value, name, container, count, rank)
    elif isinstance(value, list):
        atom = rng.randrange(count)
        fresh = {"repeats": [atom, rng.randrange(count)], "ties": rng.choice(WORDS[1]), "coefficients": "1"}
        change_list(rng, value, fresh.get(name, atom))
        _keep_in_step(rng, container, name)
    elif isinstance(value, dict) and value:
        del value[rng.choice(list(value))]
    else:
        container[key] = rng.choice([rng.randrange(count + 1), "1", "1/2"])


def _keep_in_step(rng, step, name):
    """Lists that go together keep equal lengths."""
    partners = {"atoms": "coefficients", "extra": "coefficients", "pins": "levels", "active": "signs"}
    if isinstance(step, dict) and isinstance(other := step.get(partners.get(name)), list):
        more = [rng.choice([1, -1] if name == "active" else ["1", "-1", "1/2"]) for _ in step[name]]
        if other and isinstance(other[0], list):  # complex coefficients
            more = [[x, rng.choice(["0", "1"])] for x in more]
        other[:] = (other + more)[: len(more)]


def change_dictionary(rng, dictionary):
    """Change an entry, an atom or the meaning of all. A Gram matrix mostly stays symmetric."""
    if "parts" in dictionary:
        return _change_part(rng, rng.choice(dictionary["parts"]))
    kind = "gram" if "gram" in dictionary else "atoms"
    rows, way = dictionary[kind], rng.randrange(12)
    i, j, k = rng.randrange(len(rows)), rng.randrange(len(rows)), rng.randrange(len(rows[0]))
    if way == 0:
        dictionary["normalize"] = not dictionary["normalize"]
    elif "complex" in dictionary:
        _change_complex(rng, rows, i, k, kind == "gram" and way > 1)
    elif way < 7:
        rows[i][k] = _number(rng, rows[i][k])
        if kind == "gram" and way > 1:
            rows[k][i] = rows[i][k]
    else:
        a, b = rng.choice([(-1, 0), (2, 0), (0, 1), (0, -2), (1, 1), (1, -1)])  # atom i becomes a·a_i + b·a_j
        new = rng.random() < 0.25
        _combine(rows, i, j, a, b, new)
        if kind == "gram":
            rows[:] = map(list, zip(*rows, strict=True))
            _combine(rows, i, j, a, b, new)


def _change_part(rng, part):
    if rng.random() < 0.2:
        rng.shuffle(part["atoms"])
        return
    key = rng.choice([key for key in ("rows", "weights") if key in part])
    with suppress(ValueError):  # an earlier edit has left a root there
        part[key] = [list(map(str, row)) for row in fractions(part[key])]
    row = rng.choice(part[key])
    k = rng.randrange(len(row))
    row[k] = _number(rng, row[k])


def _change_complex(rng, rows, i, k, hermitian):
    """Change one part of an entry, conjugate an atom, or make it i times another."""
    way, part = 0 if hermitian else rng.randrange(4), rng.randrange(2)
    if way < 2:
        rows[i][k][part] = _number(rng, rows[i][k][part])
    elif way == 2:
        rows[i] = [[x, f"-({y})"] for x, y in rows[i]]
    else:
        rows[i] = [[f"-({y})", x] for x, y in rng.choice(rows)]
    if hermitian and i != k:
        rows[k][i] = [rows[i][k][0], f"-({rows[i][k][1]})"]


def _combine(rows, i, j, a, b, new):
    def entry(x, y):
        with suppress(ValueError):
            return str(a * Fraction(x) + b * Fraction(y))
        return " + ".join(f"({c})*({text})" for c, text in ((a, x), (b, y)) if c)

    row = list(map(entry, rows[i], rows[j]))
    rows[len(rows) if new else i : len(rows) if new else i + 1] = [row]
