"""Pasted text from which no option can recover the matrix, each kind with its cause and what to do."""

import re
from collections.abc import Sequence

from certify.exact.errors import InputError
from certify.read.table import Line, quote

PROMPT = r"(?:>{1,3}(?= +[^-+\d\s.]| *$)|(?:julia|gap|octave(?::\d+)?)>|sage:|In ?\[\d+\]:=?|\(%i\d+\))"
_WHOLE = "Save the whole matrix in a file, or print all of it"
_LOSSES = {
    r"^(?:[^a-zA-Z\n]|[a-zA-Z](?![a-zA-Z]{2})|sqrt|array|tensor)*?(?<![^\s,;&|\[{])(?:\.{2,3}|[…⋮⋯⋱])(?![^\s,;&|\]}])"
    r"|\\[lcvd]?dots|<<\d+>>|reached .*max.*omitted|^# \S+ (?:with )?[\d,]+ more (?:row|var)": (
        f"stands for entries that were left out in printing. {_WHOLE}"
    ),
    r"\d x \d+ (?:(?:dense|sparse) matrix over|Matrix *\])|sparse (?:matrix|array) of|[⠁-⣿]": (
        f"describes a matrix without giving its entries. {_WHOLE}"
    ),
    r"^\s*\(\d+, ?\d+\)[ \t]+-?[\d.]+(?:e[-+]\d+)?$|\(\d+, ?\d+\) = ": (
        "lists a sparse matrix by positions, which do not tell its size. Print the full matrix"
    ),
    r"^\w+\(:,:,\d+\) =|^, , \d+$|^\[:, :, \d+\] =": "is a slice of an array of three dimensions. Print one matrix",
    r"\[ *\]\n *\[.*\S.*\]\n *\[ *[^\s\]].*\](?=\n|\Z)(?<!\]\])|^ *\[ *[^\s\]].*\]\n *\[ *[^\s\]].*\]\n *\[ +\]"
    r"|^ *\[.*(?:─|__|╱|↪| --+[ \]])|\A *\[ +\S.*\S\]\n *\[\S.*  \]\Z": (
        "is part of a formula that is drawn over several lines. Print the matrix on plain lines: "
        "print(A) in SymPy, or lprint(convert(A, listlist)) in Maple"
    ),
    r"\A[^<\n]*< *<? *-?\d[^<>]*[,|;][^<>]*>": "is in Maple's angle brackets. Paste lprint(convert(A, listlist))",
    r"\b(?:matrix|[rc]bind|structure|array)\(\s*c\(": "is R's source, which is not run. Paste what print(A) shows",
    rf"^[-+\d .e]+\n(?:\w+ =|{PROMPT}.*)$": "starts a second matrix. Keep one",
    r"\[\[[^\\]*+(?:\\\w++(?!\{)[^\\]*+)*+\\\w+\{": "has a LaTeX command that is not read. Use \\frac and \\sqrt",
}


def refuse_losses(name: str, text: str, lines: Sequence[Line]) -> None:
    """`text` holds the user's `lines`, line for line, in the common spelling."""
    for pattern, cause in _LOSSES.items():
        if loss := re.search(pattern, text[:100_000], re.MULTILINE):
            number, line = lines[text.count("\n", 0, loss.end() - 1)]
            raise InputError(f"{name}, line {number}: {quote(line.strip())} {cause}.")
