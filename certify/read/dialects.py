"""How programs and papers spell a matrix. One table rewrites each spelling into brackets and the entry grammar.

A rule changes only what has one meaning. What it leaves is refused later, as any other text that is not a number.
Rules keep the line breaks, so that messages name the user's own lines.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from certify.exact.clock import tick
from certify.exact.limits import MAX_NESTING
from certify.read.losses import PROMPT, refuse_losses
from certify.read.symbols import has_symbol
from certify.read.table import Line

Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[str, Replacement]


class Dialect(NamedTuple):
    """Where a text shows the `sign`, each rule is applied in turn, and the `nested` ones until nothing changes."""

    sign: str
    rules: Sequence[Rule] = ()
    nested: Sequence[Rule] = ()
    delimiter: str | None = None
    margins: bool = False  # Whether names may stand inside its brackets.
    families: bool = False  # Whether it is for them alone.


class Translation(NamedTuple):
    """Lines in the common spelling, with what their dialects say of them."""

    lines: Sequence[Line]
    delimiter: str | None = None
    margins: bool = False


def _breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _continued(mark: str, joint: str) -> Rule:
    """Join the lines that end in the mark to the next."""
    return rf"(?:{mark}\n(?:(?!{mark}\n).)*+)+", lambda match: re.sub(mark + "\n", joint, match[0]) + _breaks(match)


def _operand(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|pi|sqrt\([^()]*\)", text) else f"({text})"


def _fraction(match: re.Match[str]) -> str:
    text = f"{_operand(match[1])}/{_operand(match[2])}"
    bound = match.string.endswith(("/", "^"), 0, match.start()) or match.string.startswith("^", match.end())
    return f"({text})" if bound else text


def _letter(match: re.Match[str]) -> str:
    """Beside \\phi, \\varphi is another symbol, so it is left."""
    return match[0] if match[0].startswith("\\var") and f"\\{match[1]}" in match.string else match[1]


GREEK = "alpha|beta|gamma|delta|epsilon|eps|zeta|eta|theta|kappa|lambda|lamda|mu|nu|xi|rho|sigma|tau|phi|chi|psi|omega"
_LETTER = rf"\\(?:var)?({GREEK})(?![a-z])"  # as LaTeX writes one
_NUMBER = r"\d+(?:\.\d+)?"
# A factor that follows another without a sign. After a divisor, as in 1/2√2, it has two meanings and is left.
_FACTOR = rf"(?<![\d./^])({_NUMBER})"
_IMAGINARY = r"[\d.]+(?:[ef][-+]?\d+)?(?:i|j|im)\b"
_PADDED = rf"-?\d+\.\d*(?:e[-+]\d+)? *[-+](?=\d+\.){_IMAGINARY}"
_GROUP = r"\{([^{}\\]*)\}"
_IMPORT = r"(?:import|from [\w.]+ import|using) [A-Za-z*][\w ,.]*+(?<![ ,.]\d)"
_FUNCTION = "Sqrt|Cos|Sin|Tan|Cot|Sec|Csc|Abs|Exp"
_TUPLE = r"\((?:[^(),\n]|\([^(),\n]*\))++(?:,(?:[^(),\n]|\([^(),\n]*\))++)++\)"
_ENVIRONMENT = r"\{(?:[pbBvV]?(?:small)?matrix\*?|[pb]?NiceMatrix|array|tabular)\}"
_DRAWN = str.maketrans("⎡⎢⎣⎛⎜⎝⎤⎥⎦⎞⎟⎠", "[[[[[[]]]]]]")
RULE_LINE = r"^(?=.*(?:--|==|[─━═]|[|:]-[|:]))[ |│+:]*+[-=─━═┌├└╞╒╘][-=─━═╌|│+: ┌┬┐├┼┤└┴┘╞╪╡╒╤╕╘╧╛┆]{2,}$"
TUPLES = rf"\A\s*(?:\w+ *= *)?[\[({{]?\s*{_TUPLE}(?:(?:,\s*|\s*\n\s*){_TUPLE})++,?\s*[\])}}]?\s*\Z"

# For where blanks are about to be removed, without which the sum 2 + -1 would state an error.
NEGATIVE_TERM = r"\+ +[-−–‐‑](?=[\d.])", "- "

_DOLLARS: Rule = (r"\$([^$\n]*)\$", lambda match: re.sub(r"(?<!\d) | (?!\d)", "", re.sub(*NEGATIVE_TERM, match[1])))
_SHORT_FORMS: Sequence[Rule] = [
    (r"\\(?:[dtcs]|nice)frac", r"\\frac"),
    (r"\\sqrt(\d)", r"\\sqrt{\1}"),
    (r"\\frac(\d|\\pi)", r"\\frac{\1}"),
    (r"(\\frac\{[^{}]*\})(\d)", r"\1{\2}"),
]

# These rules are for one cell at a time, so that they hold in sheets and Python's lists too.
RADICALS: Sequence[Rule] = [
    (r"(?<=\S)[·⋅](?=\S)", "*"),
    (rf"{_FACTOR}(?=[√∛π])", r"\1*"),
    (r"(?<=\))(?=[√∛π])", "*"),
    (rf"√({_NUMBER})(?![\deE])", r"sqrt(\1)"),
    (rf"∛({_NUMBER})(?![\deE])", r"cbrt(\1)"),
    (r"√(?=\()", "sqrt"),
    (r"∛(?=\()", "cbrt"),
    ("π", "pi"),
]

DIALECTS = {
    "imports": Dialect(rf"\A(?:{_IMPORT}\n)++[^\[]*+\[", [(rf"\A(?:{_IMPORT}\n)++", _breaks)]),
    "a console": Dialect(
        rf"^ *(?:{PROMPT}|Out ?\[\d+\]|%\d+ =)",
        [
            (rf"^ *{PROMPT} *\Z", ""),
            # The commands above an answer. One whose brackets stay open, or that ends in a number, may be data.
            (rf"\A\s*+(?: *{PROMPT}(?:[^\[\n]*+(?<![\s,;.-]\d)(?<!\d\d)|.*[\])][;' ]*)\n++)++(?=\s*+[^\s.])", _breaks),
            (rf"\A(\s*)(?:{PROMPT}|Out ?\[\d+\](?://\w+)?[:=]|%\d+ =)", r"\1"),
            (r"^\.\.\. (?=.*\[)", ""),
        ],
    ),
    "Markdown and ruled tables": Dialect(
        rf"{RULE_LINE}|^\|.*\*\*", [(RULE_LINE, ""), ("[│┆]", "|"), (r"(?<=\|) *(\*\*|`)([^|\n]+)\1 *(?=\|)", r"\2")]
    ),
    "LaTeX's tables": Dialect(r"\\begin *\{tabular|\\hline", margins=True),
    "LaTeX's rows alone": Dialect(
        r"\A(?![\s\S]*\\begin)[^&\n]*+&.*\\\\", [(r"\A", r"\\begin{matrix}"), (r"\Z", r"\\end{matrix}")]
    ),
    "LaTeX's environments": Dialect(
        rf"\\begin *{_ENVIRONMENT}",
        [
            (r"(?<=\S)[ \t]*%.*", ""),
            (r"\\(?:begin|end)\{(?:equation|align|displaymath|gather|center|table)\*?\}(?:\[\w*\])?", ""),
            (
                r"\\(?:label|tag|caption|[hv]?phantom|cline)\{[^{}\n]*\}|\\(?:hline|\w{3,6}rule|centering|nonumber)\b",
                "",
            ),
            (r"(?<!\\)\\[][]|\$|&(?= *=)", ""),
            (r"\\left *[\[(](?=\s*\\begin)", ""),
            (rf"(\\end *{_ENVIRONMENT}\s*)\\right *[\])]", r"\1"),
            (rf"(\\begin *{_ENVIRONMENT})(?:\[[lcr]\])?(?:\{{(?:[lcr|@* \d]|\{{[^{{}}\n]*\}})*[lcr}}]\|?\}})?", r"\1"),
            (r"\\\\(?:\[[\d.]+ ?\w\w\])?|\\cr\b", "],["),
            (rf"\\begin *{_ENVIRONMENT}", "[["),
            (rf"\\end *{_ENVIRONMENT}(?:[ .,]+$)?", "]]"),
            (r"\\[ ,;:!]|\\q?quad|~", ""),
            NEGATIVE_TERM,
            (r"(?<!\d)[ \t]++|[ \t]++(?!\d)", ""),
            (r"(?<=[\d})])(\n+)(?=\[\[)", r"*\1"),
            (r"\{,\}", ","),
            (r"(?<=[&\[\n])\{((?:[^{}]|\{[^{}]*+\})*+)\}(?=\s*[&\]])", r"\1"),
            (r"\\in\\mathbb\{?R\}?\^\{[^{}\n]*\}[.,]?", ""),
        ],
        delimiter="&",
    ),
    # Only a family has a symbol among its entries. Elsewhere a Greek letter is part of a name.
    "LaTeX's symbols": Dialect(
        rf"{_LETTER}|\\(?:cos|sin|tan)",
        [
            _DOLLARS,
            *_SHORT_FORMS,
            # An angle without brackets, if it plainly ends there. \cosh is another function.
            (rf"(\\(?:cos|sin|tan))(?!h) ?(\d*(?:{_LETTER}|[a-z]))(?=$|[-+&,;\]}})\s]|\\(?:cos|sin|tan))", r"\1{\2}"),
            (rf"(?<![/^a-z])(?:\\frac{_GROUP}|\\sqrt){_GROUP}(?={_LETTER})|(?<![/^a-z]){_LETTER}(?=\\sqrt)", r"\g<0>*"),
            (rf"{_FACTOR}(?={_LETTER}|t\b)", r"\1*"),
            (rf"(?<![\w}})]){_LETTER}(?![\d\\(])", _letter),
        ],
        families=True,
    ),
    "LaTeX's entries": Dialect(
        r"\\(?:[dt]?frac|sqrt|pi|cos|sin|tan|cdot|times|left|mathbf|textbf)|\^\{|\$-?[\d.]+\$",
        [
            _DOLLARS,
            (r"\\(?:left|right|[bB]igg?[lr]?)(?=[()])|\\(?:display|text)style", ""),
            (r"\\(?:mathbf|textbf|mathrm|text|num)\{([^{}]*)\}", r"\1"),
            *_SHORT_FORMS,
            (r"(?<=\d)\\(?:cdot|times)10\^\{([-+]?\d+)\}", r"e\1"),
            (r"\\(?:cdot|times)(?![a-z])", "*"),
            # 2\frac{1}{2} may be two and a half, so it is left.
            (rf"{_FACTOR}(?=\\(?:sqrt|pi|cos|sin|tan|frac(?!\{{\d+\}}\{{\d+\}}))|\()", r"\1*"),
            (r"(?<=[})])(?=\\(?:sqrt|pi|cos|sin|tan|frac)|\()", "*"),
            (r"(?<=\d)(?=\\frac)", " "),
            (r"\\pi(?![a-z])", "pi"),
            (r"\\(cos|sin|tan)(?=\()", r"\1"),
        ],
        [
            (rf"\\sqrt{_GROUP}", r"sqrt(\1)"),
            (rf"\\sqrt\[(\d+)\]{_GROUP}", r"(\2)^(1/\1)"),
            (rf"\\(cos|sin|tan){_GROUP}", r"\1(\2)"),
            (rf"\\(cos|sin|tan)\\frac{_GROUP}{_GROUP}", r"\1((\2)/(\3))"),
            (rf"(?<!\\cos|\\sin|\\tan)\\frac{_GROUP}{_GROUP}", _fraction),
            (rf"\^{_GROUP}", r"^(\1)"),
        ],
    ),
    "Mathematica's entries": Dialect(
        rf"\b(?:{_FUNCTION})\[|\*\^|\d`|\{{\s*\{{",
        [
            (r"(?<=[\d.])`{1,2}[\d.]*", ""),
            (r"(?<=[\d.])\*\^", "e"),
            (r"\\\[Pi\]", "Pi"),
            (r"// *(?:Matrix|Table|Input)Form", ""),
        ],
        [(rf"\b({_FUNCTION}|[A-Z]\w*(?=\[\{{))\[([^\[\]]*)\]", r"\1(\2)")],
    ),
    "Mathematica's products": Dialect(
        r"\{\s*\{[^{}]*[,}]", [(rf"(?<=[\d.)])(\s+)(?=(?:{_FUNCTION})\(|Pi\b|GoldenRatio|I\b|E\^|\()", r"*\1")]
    ),
    "Mathematica's complex products": Dialect(r"\{\s*\{[^{}]*[,}]", [(r"\b(I|Pi)(\s+)(?=[\w(])", r"\1*\2")]),
    # NumPy pads the real part, MATLAB and Julia the sign. A sign that touches only what follows may start an entry.
    "complex numbers on display": Dialect(
        r"[\d.](?:i|j|im)\b",
        [
            (rf"(?<=[\d.]) +([-+]) +(?={_IMAGINARY})", r"\1"),
            (
                rf"\A[^\[]*+\[\[(?:[][,\s]*+{_PADDED}){{2,}}+(?=\s*\]\])",
                lambda m: re.sub(r"(?<=[\d.]) +(?=[-+])", "", m[0]),
            ),
            (r"\b(?:np|numpy)\.complex\d+(?=\()|\bComplexF\d\d(?=\[)|\b(?:np|numpy|cmath|sp|sympy)\.(?=exp\()", ""),
        ],
    ),
    "GAP, Maple and Magma": Dialect(
        rf"\b(?:{_FUNCTION}|ER)\(|[*/(]Pi\b|\d\\$",
        [
            (rf"\b(?:{_FUNCTION})(?=\()", lambda match: match[0].lower()),
            (r"\bER\(", "sqrt("),
            (r"\bPi\b", "pi"),
            _continued(r"\\", ""),
        ],
    ),
    "Python and SymPy": Dialect(
        r"\b(?:np|numpy|math|sp|sympy|torch)\.\w|\b(?:Rational|Fraction|fmpq|Integer|Decimal|mpf|S)\(",
        [
            (r"\b(?:np|numpy|math|sp|sympy|torch)\.(?=(?:sqrt|cos|sin|tan|Rational|Integer|S)\(|pi\b)", ""),
            (r"\b(?:Rational|Fraction|fmpq)\((-?\d+), *(\d+)\)", r"(\1/\2)"),
            (r"\b(?:(?:np|numpy)\.(?:float|int)\d+|Integer|Decimal|mpf|S)\('?([\d.][-+\d.e]*)'?\)", r"\1"),
            (r"\b(?:(?:np|numpy)\.(?:float|int)\d+|Integer|Decimal|mpf|S)\('?(-[-+\d.e]+)'?\)(?! *\*\*)", r"\1"),
        ],
    ),
    "Julia": Dialect(
        r"\d ?// ?\d|[ \t]⋅|\df-?\d+[ ;\]]|\w\}?\[[-\d]",
        [
            (r"\b(?:Float\d\d|Int\d*|Big(?:Int|Float)|Rational\{\w+\}|Real|Any)(?=\[)", ""),
            (r"(?<=\d)//(?=\d)", "/"),
            (r"(?<!\S)⋅(?!\S)", "0"),
            (r"(?<!\w)(\d+\.\d+)f(?=-?\d+\b)", r"\1e"),
        ],
    ),
    "Julia's source": Dialect(r"\A[^\[]*+\[[^\]]*\d // \d", [(r"(?<=\d) // (?=\d)", "/")]),
    "MATLAB's source": Dialect(
        r"\A(?:[^\[=]*+=[^\[]*+\[|[^\[]*+\[(?=[^\[]*;))[^\[]*\.\.\.$",
        [(r"^ *\.\.\.$", "⋮"), _continued(r"\.\.\.", " ")],
    ),
    "MATLAB's and Octave's display": Dialect(
        r"\A\s*\w+ =$|^ *[Cc]olumns? \d+(?: (?:through|to|and) \d+)?:? *$",
        [(r"\A(\s*)\w+ =$", r"\1"), (r"^ *Common scale factor(?: is|:)? *(\S+)", r"\1 *")],
    ),
    "R's vectors": Dialect(
        r"\A\s*\[1\] +[-\d]", [(r"\A(\s*)\[1\]", r"\1"), _continued(r"(?=\n *\[\d+\])", ""), (r"\[\d+\]", "")]
    ),
    "R's matrices": Dialect(
        r"^ *\[\d+,\] |^ *\[,\d+\]", [(r"\[,(\d+)\]", r"V\1"), (r"\[(\d+),\]", r"row\1")], delimiter=" "
    ),
    "pandas' display": Dialect(r"  \\$|^\[\d+ rows x \d+ columns\]", [(r"  \\$|^\[\d+ rows x \d+ columns\]", "")]),
    "pandas' named index": Dialect(r"\A  +\S.*\n[^\W\d]\w*\n\w+  ", [(r"\A(.*\n)\w+", r"\1")]),
    "drawn brackets": Dialect("[⎡⎛]", [("[⎛-⎦]", lambda match: match[0].translate(_DRAWN))]),
    "Maple's and Maxima's display": Dialect(r"\[ +\]$", [(r"^ *(?:\w+ :?=|\(%o\d+\)) *(?=\[)", "")]),
    "Sage's blocks": Dialect(r"^\[[^\[\]|\n]+\|.*\]$|^\[-+\+[-+]+\]$", [(r"^\[-+\+[-+]+\]$", ""), (r"\|", " ")]),
    "tuples": Dialect(
        TUPLES, [(rf"(?<!\w){_TUPLE}", lambda match: f"[{match[0][1:-1]}]"), (r"\A([^\[(]*)\(([\s\S]*)\)", r"\1[\2]")]
    ),
}


def rewritten(text: str, rules: Iterable[Rule]) -> str:
    for pattern, replacement in rules:
        tick()
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return text


def _ends(text: str) -> str:
    """As much of a long text as is searched for signs."""
    return text if len(text) < 100_000 else text[:50_000] + text[-50_000:]


def translated(name: str, lines: Sequence[Line]) -> Translation:
    """Apply each dialect whose sign the lines show.

    >>> translated("", [(1, "{{1/Sqrt[2], 6.1*^-17}}")]).lines
    [(1, '{{1/sqrt(2), 6.1e-17}}')]
    """
    text, delimiter, margins = "\n".join(line.rstrip(" ") for _, line in lines), None, False
    if not re.search(r"[^-+\d.,;eE\s/]|\.\.|//|--", _ends(text)):
        return Translation(lines)
    for dialect in DIALECTS.values():
        if (has_symbol() or not dialect.families) and re.search(dialect.sign, _ends(text), re.MULTILINE):
            text = rewritten(text, dialect.rules)
            delimiter, margins = delimiter or dialect.delimiter, margins or dialect.margins
            for _ in range(MAX_NESTING):
                if text == (text := rewritten(text, dialect.nested)):
                    break
    refuse_losses(name, text, lines)
    kept = zip((number for number, _ in lines), text.split("\n"), strict=True)
    return Translation([(number, line) for number, line in kept if line.strip()], delimiter, margins)
