"""Small families, and certificates that are written by hand."""

import certify

TILT = [[1, 0, 0], [0, 1, 0], ["cos(t)", 0, "sin(t)"]]
CIRCLING = [[1, 0, 0], [0, 1, 0], ["cos(t)", "sin(t)", "1/2"]]
EQUICORRELATED = [[1 if i == j else "t" for i in range(6)] for j in range(6)]


def ask(atoms, inliers, low, high, **options):
    return certify.family(atoms, inliers, rows=not options.get("gram"), from_=low, to=high, **options)


def shape(pieces):
    """The pieces in one line, such as "[0, 1) holds; [1, 1] fails"."""
    return "; ".join(
        f"{'(['[first]}{low}, {high}{')]'[last]} {verdict or formula}"
        for low, high, (first, last), verdict, formula in pieces
    )


def point(u, chart=0):
    return {"chart": chart, "u": u}


def one_interval(atoms, low, high, evidence, verdicts=None, values=None, gram=False, **question):
    """A certificate that claims nothing, with one step for the open interval between two fractions."""
    step = {"rule": "between", "from": point(low), "to": point(high), "evidence": evidence}
    return {
        "format": "subspace-certify",
        "version": 2,
        "command": "family",
        "dictionary": {"gram" if gram else "atoms": [list(map(str, atom)) for atom in atoms], "normalize": True},
        "question": {"parameter": "t", "from": low, "to": high} | (question or {"inliers": [0, 1]}),
        "claims": {"parameter": "t", "verdicts": {}, "values": {}},
        "evidence": [step | {"verdicts": verdicts or {}, "values": values or {}}],
    }
