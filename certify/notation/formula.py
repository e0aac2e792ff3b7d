"""A formula, held in TeX and in ASCII at once."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple


class Math(NamedTuple):
    """A formula in TeX, and the same in ASCII."""

    tex: str
    plain: str

    @property
    def width(self) -> int:
        """Roughly, in digits, once it is typeset."""
        glyphs = re.sub(r"sqrt|omega|[Pp][hs]i|inf|\|\|", "x", self.plain)
        return len(re.sub(r"[*()^_ ]", "", glyphs)) + len(re.findall("[-+=<>~]|(?<=[-+=<>]) ", self.plain))


_SPELLED = {
    r"\\Vert (.*?)\\Vert": r"||\1||",
    r"\\lvert (.*?)\\rvert": r"|\1|",
    r"\\mathcal\{R\}": "span",
    r"\\(?:mathcal|mathbf|operatorname)\{(\w+)\}": r"\1",
    r"\^\\top ?": "^T ",
    r"\\pm ?": "+-",
    r"\\le\b": "<=",
    r"\\ge\b": ">=",
    r"\\ne\b": "!=",
    r"\\cdot": ".",
    r"\\times": "x",
    r"\\dots": "...",
    r"\\infty": "inf",
    r"\\ell_": "l",
    r"\\,": " ",
    r"(?<!\\)[{}]": "",
    r"\\": "",
}


def _spelled(tex: str) -> str:
    for pattern, replacement in _SPELLED.items():
        tex = re.sub(pattern, replacement, tex)
    return tex


def math(template: str, *parts: Math | int) -> Math:
    r"""A formula from TeX of our own, with a part in place of each @.

    >>> math(r"\Vert \Psi^\top \omega_{@}\Vert_\infty \le 1", 12).plain
    '||Psi^T omega_12||_inf <= 1'
    """
    tex, plain = template.split("@"), _spelled(template).split("@")
    whole = Math(tex[0], plain[0])
    for part, more_tex, more_plain in zip(parts, tex[1:], plain[1:], strict=True):
        part = part if isinstance(part, Math) else Math(f"{part:d}", f"{part:d}")
        whole = Math(whole.tex + part.tex + more_tex, whole.plain + part.plain + more_plain)
    return whole


def joined(parts: Iterable[Math], between: str = ", ") -> Math:
    listed = list(parts)
    return math(between.join("@" * len(listed)), *listed)
