"""What each value and condition is called. A new value needs one row here, and nothing else in `report`."""

from __future__ import annotations

from certify.notation.formula import Math, math

SYMBOLS = {
    "inradius": math(r"r(\mathcal{K}(\pm\Phi))"),
    "coherence": math(r"\mu(\Pi)"),
    "subspace_coherence": math(r"\mu(\Psi, \mathcal{R}(\Phi))"),
    "dual_coherence": math(r"\mu(\Psi, \mathcal{D}(\Phi))"),
    "omp_ratio": math(r"\max_{\omega}\,\Vert \Psi^\top \omega\Vert_\infty"),
    "bp_ratio": math(r"\sup_{\xi}\,p(\Phi, \xi)/p(\Psi, \xi)"),
    "l1_norm": math(r"p(\Pi, \xi)"),
    "residual_norm": math("d"),
    "noise_gain": math(r"\kappa"),
    "lambda_safe": Math(r"\lambda_{\mathrm{safe}}", "lambda_safe"),
    "lambda_trivial": Math(r"\lambda_{\mathrm{trivial}}", "lambda_trivial"),
    "preserving_share": math("p"),
    "preserving_error": math("e"),
}
# The terminal's report calls a value by the name that it has in --only, --require and the JSON.
NAMES = {name: Math(symbol.tex, name) for name, symbol in SYMBOLS.items()}

TITLES = {
    "theorem14": "Theorem 14",
    "babel": "Babel bound",
    "prc": "PRC",
    "drc": "DRC",
    "omp": "OMP",
    "bp": "BP",
    "unique": "Unique",
    "theorem15": "Theorem 15",
    "dual_directions": "Condition (24)",
    "ssc_bp": "SSC-BP",
    "ssc_omp": "SSC-OMP",
    "lasso": "Lasso",
    "ssc_lasso": "Lasso-SSC",
}
SUFFICIENT = frozenset({"theorem14", "babel", "prc", "drc", "theorem15", "dual_directions"})
