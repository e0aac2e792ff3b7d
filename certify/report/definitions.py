"""The definitions that a proposition needs, so that it can be read without the manual."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from certify.kernel.conditions import CONDITIONS
from certify.report.common import Report
from certify.report.typeset.document import Block, say

_SPAN = r"Write $\mathcal{R}(\Phi)$ for the span of $\Phi$."
_POLAR = r"the $\omega \in \mathcal{R}(\Phi)$ with $\Vert \Phi^\top \omega\Vert_\infty \le 1$"
_DUAL_POINTS = rf"The dual points $\mathcal{{D}}(\Phi)$ are the extreme points of the set of {_POLAR}."
_INRADIUS = (
    r"The inradius $r(\mathcal{K}(\pm\Phi))$ is the radius of the largest ball of $\mathcal{R}(\Phi)$ in the convex "
    r"hull of $\pm\Phi$."
)
_COHERENCE = r"The coherence $\mu(\Pi)$ is the largest $\lvert \phi^\top \psi\rvert$ for two different atoms."
_MUTUAL = (
    r"For a set $V$, let $\mu(\Psi, V)$ be the largest $\lvert \psi^\top v\rvert/\Vert v\Vert$ with $\psi \in \Psi$ "
    r"and $0 \ne v \in V$."
)
_OMP = (
    r"Orthogonal matching pursuit (OMP) on a signal $\xi$ repeatedly selects an atom whose product with the residual "
    r"is largest in size, where the residual is the part of $\xi$ orthogonal to the atoms selected so far."
)
_BP = r"Basis pursuit (BP) minimises $\Vert x\Vert_1$ subject to $\Pi x = \xi$."
_COST = r"Let $p(A, \xi)$ be the least $\Vert x\Vert_1$ with $Ax = \xi$, or $\infty$ if there is none."
_SPARSE = "A solution is subspace-sparse if it uses only inliers."
_RECOVERY = {
    name: rf"The {title} of some atoms $\Phi$, with the others as $\Psi$, is $\mu(\Psi, {over}(\Phi)) < "
    r"r(\mathcal{K}(\pm\Phi))$."
    for name, title, over in [
        ("prc", "principal recovery condition (PRC)", r"\mathcal{R}"),
        ("drc", "dual recovery condition (DRC)", r"\mathcal{D}"),
    ]
}
_OF_VALUES = {
    "coherence": [_COHERENCE],
    "inradius": [_SPAN, _INRADIUS],
    "dual_points": [_SPAN, _DUAL_POINTS],
    "subspace_coherence": [_SPAN, _MUTUAL],
    "dual_coherence": [_SPAN, _DUAL_POINTS, _MUTUAL],
}
_OF_A_PARTITION = _OF_VALUES | {
    "omp_ratio": [_SPAN, _DUAL_POINTS, r"A maximum over $\omega$ is over these."],
    "bp_ratio": [_SPAN, _COST, r"A supremum over $\xi$ is over $0 \ne \xi \in \mathcal{R}(\Phi)$."],
    "omp": [_OMP],
    "bp": [_BP, _SPARSE],
}
_SPARK = r"The spark is the least number of atoms that are dependent."
_OF_ALL_SUPPORTS = {
    "coherence": [_COHERENCE],
    "theorem14": [_COHERENCE],
    "babel": [r"The Babel function $\mu_1(M)$ is the largest sum of $\lvert \phi^\top \psi\rvert$ over $M$ atoms "
              r"$\psi$ other than an atom $\phi$."],
    "prc": [_SPAN, _INRADIUS, _MUTUAL, _RECOVERY["prc"]],
    "drc": [_SPAN, _INRADIUS, _DUAL_POINTS, _MUTUAL, _RECOVERY["drc"]],
    "omp": [_OMP],
    "bp": [_BP],
    "unique": [_SPARK],
    "spark": [_SPARK],
}  # fmt: skip
_LEFT_OUT = r"For a class, let $\Psi$ hold the points of the other classes, and let $\Phi$ be the class less one point."
_LEAST = r"Let $r$ be the least inradius as each point is left out in turn."
_SSC = "Sparse subspace clustering (SSC) runs BP or OMP on each point, with all the other points as its atoms."
_OF_CLASSES = {
    "inradius": [_LEFT_OUT, _SPAN, _INRADIUS, _LEAST],
    "dual_coherence": [_LEFT_OUT, _SPAN, _DUAL_POINTS, r"Let $\mathcal{D}$ hold those of every $\Phi$.", _MUTUAL],
    "direction_coherence": [
        _LEFT_OUT,
        _SPAN,
        rf"The dual direction of the point $\phi$ that is left out is the shortest of {_POLAR} that maximise "
        r"$\phi^\top \omega$. Let $\mathcal{V}$ hold those of every point.",
        _MUTUAL,
    ],
    "ssc_bp": [_BP, _OMP, _SSC],
    "ssc_omp": [_BP, _OMP, _SSC],
}
_OF_A_SIGNAL = {"selected": [_OMP], "omp": [_OMP], "support": [_BP], "bp": [_BP, _SPARSE], "l1_norm": [_COST]}
_TABLES = {"sparsity": _OF_ALL_SUPPORTS, "cluster": _OF_CLASSES, "pursue": _OF_A_SIGNAL}


def defining(names: Collection[str], command: str) -> Iterator[Block]:
    """One paragraph for the results with these names, and for the values that their conditions compare."""
    table = _TABLES.get(command, _OF_A_PARTITION)
    compared = {
        side for name in names if name in CONDITIONS and command != "pursue" for side in CONDITIONS[name].values
    }
    sentences = dict.fromkeys(text for name, texts in table.items() if name in {*names, *compared} for text in texts)
    if sentences:
        yield say(" ".join(sentences))


def definitions(report: Report) -> Iterator[Block]:
    claims = report.claims
    decided = [name for name, verdict in claims.get("verdicts", {}).items() if verdict != "undecided"]
    of_classes = [name for part in claims.get("subspaces", ()) for name in part.get("values", ())]
    facts = [name for name in ("dual_points", "selected", "support") if claims.get(name) is not None]
    names = {*decided, *report.values, *claims.get("levels", ()), *claims.get("bounds", ()), *of_classes, *facts}
    if "babel_function" in report.values or "babel_function" in claims.get("constants", ()):
        names.discard("babel")  # it is defined with the constants
    yield from defining(names | ({"spark"} & claims.keys()), report.proof.command)
