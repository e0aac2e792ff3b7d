"""What the text of one cell is: a number, a failed attempt at one, or a word that may name something."""

import re

from certify.read.dialects import GREEK, RADICALS, rewritten
from certify.read.symbols import as_number, has_symbol, without_symbol
from certify.read.table import Cell, ComplexFloat, quote

PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
FRACTION = re.compile(r"[+-]?[0-9]+/[0-9]+")
# Digits with decimal commas or grouped thousands; which is which is settled for the whole table at once.
MARKED = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9.,'’\u00a0\u202f\u2009]*[0-9.](?:[eE][+-]?[0-9]+)?")
_ERROR = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?"
STATED = re.compile(rf"([^±]+)±({_ERROR})")  # an entry with its error
# `+-` stands for ± only before a last, plain number; 1+-sqrt(2) and 1+-2/3 are sums.
_ERROR_SIGN = rf"(?:\s*(?:±|\+/-)\s*|\s*\+-\s*(?={_ERROR}(?![^\s,;])))"
_PLUS_MINUS = re.compile(rf"(?:(?<=[0-9.)ijIJ])|(?<=im)){_ERROR_SIGN}")
_PLUS_MINUS_IN_FAMILY = re.compile(rf"(?<=[\w.)]){_ERROR_SIGN}")
ERROR_OR_SUM = rf"[0-9.)] ?\+- ?{_ERROR} *\)"  # as in 2*(0.9+-0.2)
# What follows the # of a spreadsheet's error, in any language: DIV/0!, ¡VALOR!, NAME?, and the forms of N/A.
SHEET_ERROR = r"(?:N/[ABD]|NV\b|Н/Д|[^\sa-z,;#]+[!?])"

_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_SPELLINGS = _FULL_WIDTH | dict.fromkeys(map(ord, "−–‐‑"), "-") | {ord("×"): "*", 0x200B: "", 0xFEFF: ""}
_RADICAL = re.compile(r"[√∛·⋅]|\Sπ|π\S")  # π alone may be a name.
_FORTRAN = re.compile(r"([+-]?[0-9]*\.[0-9]+)[dD]([+-]?[0-9]+)")
_FUNCTION = "sqrt|cbrt|root|a?cos|a?sin|a?tan|cot|sec|csc|exp|log|ln|[aA]bs"
_EXPRESSION = re.compile(rf"(?:[0-9.+\-*/^()\s]|(?<=[0-9.])[eE]|{_FUNCTION}|pi|GoldenRatio)++")
_CALL = re.compile(rf"(?<![a-z])(?:{_FUNCTION}) ?[(\[]|[√∛π∞]|\\frac", re.IGNORECASE)
_DIGITS_FIRST = re.compile(r"[-+(\[$€£=' ]*(?:[OoIl]?[.,])?\d")
# Arithmetic on names that the grammar lacks, such as -phi, e^2 or sqr(2).
_FORMULA = re.compile(r"[+-]\w+$|\w+(?:[*/^]+\d+$|\([-\d'])")
_SYMBOL = re.compile(rf"(?<![\w.])(?:(?![iIjJeEπ])[^\W\d_]|{GREEK})_?\d*(?!\w)")
_SIDE_BY_SIDE = re.compile(r"(?<=[\d)]) ?(?=[^\W\d_]|\()(?![eE][-+]?\d)")
_WORD = re.compile(r"[^\W\d_]{2}")

UNIT = r"(?:im|[ijIJ])(?![A-Za-z_\d])"
_DIGITS = r"(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?"
_REAL_FIRST = rf"(?:(?P<real>[-+]?{_DIGITS}) *(?=[-+]))?"
_SIGN = r"(?P<sign>[-+](?: *-)?)? *"
_MULTIPLE = rf"(?:(?P<imaginary>{_DIGITS}) *\*? *)?{UNIT}"
CARTESIAN = re.compile(f"{_REAL_FIRST}{_SIGN}{_MULTIPLE}")  # a + bi
REORDERED = (  # a + i*b, and bi + a
    re.compile(rf"{_REAL_FIRST}{_SIGN}{UNIT} *\* *(?P<imaginary>{_DIGITS})"),
    re.compile(rf"{_SIGN}{_MULTIPLE} *(?P<real>[-+] *{_DIGITS})"),
)
_COMPLEX_SIGN = re.compile(rf"(?<![A-Za-z_]){UNIT}|(?<![A-Za-z_])E\(\d|\(-1\) *(?:\*\*|\^) *\(-?\d+/")
_COMPLEX_EXPRESSION = re.compile(rf"(?:{_EXPRESSION.pattern}|{UNIT}|[eE](?=[(^*]))++")

# The ways in which a cell fails to be a number, each with its mending.
_FAULTS = {
    re.compile(pattern, re.IGNORECASE): advice
    for pattern, advice in {
        r"[+-]?(nan|na|n/a|<na>|null|none|missing|nat|\?|-+|\.)": "marks a missing value. Fill it in or drop that atom",
        r"[+-]?(inf|infinity|∞)": "is infinite. Entries must be finite",
        r"true|false": "is a truth value, not a number. Write 1 or 0",
        rf"#((?-i:{SHEET_ERROR})|n/a|#+)": "is a spreadsheet error. Mend that cell and save again",
        r"\d{4}-\d\d-\d\d.*|\d\d?([-/.])\d\d?\1(\d\d){1,2}|\d\d?[-. ]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
        r"[-\d ]*|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d+": (
            "is a date. Spreadsheets turn fractions such as 1/2 into dates: format the cells as text and retype them"
        ),
        r"[+-]?\d+ \d+/\d+": "may be a mixed number, a product or two entries. Write 5/2 or 2*1/2, for example",
        r"[-+*/()\d. ]*(pi|π)[-+*/()\d. ]*": "is not algebraic: pi may appear only inside cos or sin. Give a decimal",
        r"\.\.\.|…|⋮": "stands for entries that were left out in printing. Save the whole array",
        r"[+-]?[\d.]+([\s,;|]+[+-]?[\d.]+)+[,;|]?|[+-]?[\d.]+[,;|]": (
            "holds a separator. Separate all entries alike, or pass --delimiter"
        ),
        r"\([\d.,]+\)|[\d.,]+-": "may be a negative number as accountants write it. Put the sign in front, as in -2",
        r"[+-]?\d?\.\d{4,}[+-]\d{3}": "may have Fortran's exponent of three digits. Put an e before it",
        rf".*{ERROR_OR_SUM}.*": "has a +- that may mark an error. Write 1.8±0.4 or 2*(0.9-0.2), for example",
        r".*±.*": "has no plain error after its ±. Write it as in 0.707±0.001",
        r".*/[\d.]+(√|\\?sqrt).*": "can be read in two ways. Write 1/(2*sqrt(2)) or (1/2)*sqrt(2), for example",
        r"=.+": "is a formula without a value. Open the file in a spreadsheet and save it again",
    }.items()
}


def tidy(text: str) -> str:
    """Mend spellings that have one meaning: typographic and full-width signs, √, π, ±, outer blanks, Fortran's D."""
    if not text.isascii():
        text = text.translate(_SPELLINGS)
        if _RADICAL.search(text) and _EXPRESSION.fullmatch(without_symbol(spelled := rewritten(text, RADICALS))):
            text = spelled
    text = text.strip()
    if "±" in text or "+-" in text or "+/-" in text:
        text = (_PLUS_MINUS_IN_FAMILY if has_symbol() else _PLUS_MINUS).sub("±", text)
    if ("D" in text or "d" in text) and (match := _FORTRAN.fullmatch(text)):
        return f"{match[1]}e{match[2]}"
    return text


def negated(number: str) -> str:
    """The negative of an integer, a fraction or a decimal, with the same digits."""
    return number.lstrip("+-") if number.startswith("-") or is_zero(number) else "-" + number.lstrip("+")


def is_zero(text: str) -> bool:
    return bool(PLAIN.fullmatch(text)) and not re.match(r"[^eE]*[1-9]", text)


def _fault(text: str) -> str | None:
    return next((advice for pattern, advice in _FAULTS.items() if pattern.fullmatch(text[:200])), None)


def is_entry(text: str) -> bool:
    """Whether the text has the look of the entry grammar, whose parser has the last word."""
    if PLAIN.fullmatch(text) or FRACTION.fullmatch(text):
        return True
    if stated := STATED.fullmatch(text):
        return is_entry(stated[1])
    text = without_symbol(text)
    return bool(_EXPRESSION.fullmatch(text) and re.search("[0-9]|pi|GoldenRatio", text)) and not _fault(text)


def is_complex(text: str) -> bool:
    """Whether the text has the look of a complex entry."""
    if isinstance(text, ComplexFloat):
        return True
    if stated := STATED.fullmatch(text):
        text = stated[1]
    return bool(_COMPLEX_SIGN.search(text) and (CARTESIAN.fullmatch(text) or _COMPLEX_EXPRESSION.fullmatch(text)))


def is_number(cell: Cell) -> bool:
    """The imaginary unit by itself does not count, as it may be a name."""
    if not isinstance(cell, str) or MARKED.fullmatch(cell) or is_entry(cell):
        return True
    return is_complex(cell) and not cell.isalpha()


def is_word(cell: Cell) -> bool:
    """Whether the cell can safely be taken as a name: neither a number, nor `nan`, `pi` or a mistyped number."""
    if not isinstance(cell, str) or not cell or is_number(cell) or _fault(cell):
        return False
    if _CALL.search(cell) or _FORMULA.match(cell):
        return False
    return bool(_WORD.search(cell)) or not _DIGITS_FIRST.match(cell)


def symbol_in(text: str) -> str | None:
    """A letter or a Greek letter's name that keeps the text from being an entry, if that is all that does."""
    for name in dict.fromkeys(_SYMBOL.findall(text := without_symbol(text[:1000]))):
        with as_number(name):
            if is_entry(text):
                return str(name)
    return None


def complaint(text: str) -> str:
    """Why the text is not an entry, and what to do."""
    if not text:
        return "the cell is blank. Write 0 if the entry is zero"
    if is_complex(text):
        return f"{quote(text)} is complex, and only a dictionary's entries may be. Give a real number"
    product = _SIDE_BY_SIDE.sub("*", text[:1000])
    if not _fault(text) and product != text and (is_entry(product) or (has_symbol() and symbol_in(product))):
        return f"{quote(text)} may be a product without its sign. Write each product with *, as in 2*sqrt(3)"
    return f"{quote(text)} " + (_fault(text) or "is not a number. Write an entry such as 3, -0.25, 1/3 or sqrt(2)/2")
