"""The report, the lemma and the worked example of a family."""

from __future__ import annotations

from collections.abc import Iterator

from certify.kernel.conditions import CONDITIONS
from certify.kernel.family.diagram import Piece, pieces
from certify.kernel.family.proof import UNDEFINED
from certify.notation.formula import Math, math
from certify.notation.tex import written
from certify.notation.words import plural
from certify.report import subject
from certify.report.common import remarks
from certify.report.family.sets import FamilyReport, Wording, described, joined
from certify.report.terms import SUFFICIENT, SYMBOLS, TITLES
from certify.report.typeset.document import (
    Block,
    Code,
    Heading,
    Items,
    Line,
    Listing,
    Matrix,
    Paragraph,
    Tabular,
    Together,
    line,
    say,
)

MOST_CASES = 12  # pieces of one value that a report lists
_SUBJECTS = {
    "theorem14": "The condition of Theorem 14",
    "prc": "The PRC",
    "drc": "The DRC",
    "omp": "Subspace-sparse recovery by OMP",
    "bp": "Subspace-sparse recovery by BP",
}


def flat(words: Line) -> str:
    return "".join(part.plain if isinstance(part, Math) else str(part) for part in words)


def _heading(report: FamilyReport, wording: Wording) -> Block:
    d, question = report.proof.family, report.proof.question
    place = "given by a Gram matrix" if d.is_gram else f"in R^{len(d.texts[0])}"
    how = ("" if d.normalize else ", not normalised") + (f", {report.origin.words}" if report.origin.words else "")
    if "level" in question:
        asked = f"The verdicts are those on all supports of {plural(question['level'], 'atom')}."
    else:
        asked = f"The inliers are {report.named(*sorted(question['inliers']))}."
    return Together(
        [say("@ @@.", plural(d.count, "atom"), place, how), say("The range is $@$. @", wording.range, asked)]
    )


def _undefined(report: FamilyReport, wording: Wording) -> Iterator[Paragraph]:
    """Each reason is told on the pieces that some claim calls undefined."""
    family = report.proof
    found = pieces(family.first, family.last, [(p.span, p.reason) for p in family.proved if p.reason])
    whole = next((each for each in wording.pieces.values() if any(p.label == UNDEFINED for p in each)), [])
    for piece in whole:
        if piece.label == UNDEFINED:
            reasons = dict.fromkeys(p.label for p in found if p.label and piece.low <= p.low and p.high <= piece.high)
            yield say("There is no dictionary if $@$: @.", wording.condition(piece), ", or ".join(map(str, reasons)))


def _formula_rows(wording: Wording, name: str) -> list[list[Line]]:
    found = [piece for piece in wording.pieces[name] if piece.label not in (None, UNDEFINED)]
    if len(wording.pieces[name]) == 1:
        return [[[written(str(piece.label))], ["throughout"]] for piece in found]
    return [[[written(str(piece.label))], line("if $@$", wording.condition(piece))] for piece in found]


def _values(report: FamilyReport, wording: Wording) -> Block:
    rows: list[list[Line]] = []
    for name in report.values:
        own = _formula_rows(wording, name)
        if len(own) > MOST_CASES:
            own = [[[f"{len(own)} formulas"], ["which --json gives"]]]
        if any(piece.label is None for piece in wording.pieces[name]):
            own.append([["no formula found"], ["elsewhere" if own else ""]])
        rows += [[[name if k == 0 else ""], *row] for k, row in enumerate(own)]
    return Together([Tabular([], rows)], indent=2)


def _conclusion(report: FamilyReport, wording: Wording) -> Iterator[Block]:
    """What is proved of OMP and BP or, if neither is asked, of the weakest condition that is."""
    asked, level = list(report.claims["verdicts"]), report.proof.question.get("level")
    said = {name: wording.verdict(name) for name in [name for name in asked if name not in SUFFICIENT] or asked[-1:]}
    lead = "the condition for" if level else "subspace-sparse recovery by"
    if len(said) == 2 and said["omp"] == said["bp"]:
        clauses = [line("@ each of OMP and BP @", lead, said["omp"])]
    else:
        subjects = {name: _SUBJECTS[name].replace("The", "the", 1) for name in said if name in SUFFICIENT}
        clauses = [line("@ @", subjects.get(name, f"{lead} {TITLES[name]}"), words) for name, words in said.items()]
    scope = " and the rounded numbers exactly as they are written" * report.origin.rounded
    scope += ", with the atoms scaled to length 1" * report.proof.family.normalize
    scope += f", on all supports of {plural(level, 'atom')}" if level else ""
    if clauses:
        yield say("For $@$@, @.", wording.range, scope, joined(clauses, "; "))


def _refutation(report: FamilyReport, wording: Wording) -> Iterator[Block]:
    if report.counterexample:
        place = described(wording.t, report.counterexample)
        yield say('The required statement "@" is false at @.', str(report.statement), place)
        if report.answer and report.answer.undefined:
            yield say('There is no dictionary there. To leave such values out, begin it with "defined implies".')


def _ending(report: FamilyReport, wording: Wording) -> Iterator[Block]:
    yield remarks(report.notes)
    if any(piece.label is None for name in report.claims["verdicts"] for piece in wording.pieces[name]):
        yield say("Where a verdict is undecided, it was past the limits of degree or time.")
    if len(report.proof.question.get("inliers", ())) == report.proof.family.count:
        yield say("@", subject.NO_OUTLIER)
    else:
        yield from _conclusion(report, wording)
    yield from _refutation(report, wording)


def findings(report: FamilyReport) -> list[Block]:
    wording = Wording(report)
    return [
        _heading(report, wording),
        Tabular([], [[[TITLES[name]], wording.verdict(name)] for name in report.claims["verdicts"]]),
        Together(list(_undefined(report, wording))),
        _values(report, wording),
        Together([say("@.", each) for each in wording.thresholds()]),
        *_ending(report, wording),
    ]


display = findings


def entries(report: FamilyReport, first: int = 0) -> list[Block]:
    """The matrix as it is written, with one atom a column."""
    d = report.proof.family
    small = d.count <= subject.MOST_COLUMNS and len(d.texts[0]) <= subject.MOST_ROWS
    if small and all(len(text) <= 2 * subject.WIDEST_ENTRY for atom in d.texts for text in atom):
        rows = [[written(text) for text in row] for row in zip(*d.texts, strict=True)]
        if all(entry.width <= subject.WIDEST_ENTRY and len(entry.tex) < 300 for row in rows for entry in row):
            return [Matrix(math("H" if d.is_gram else "A"), rows, first)]
    return [Listing([f"column {j}: ({', '.join(atom)})" for j, atom in enumerate(d.texts, first)])]


def introduction(name: str, report: FamilyReport) -> list[Block]:
    return [say("@: VALID. It is about this family:", name), *entries(report)]


def _given(report: FamilyReport, wording: Wording, first: int = 0) -> Iterator[Block]:
    d, question = report.proof.family, report.proof.question
    columns = line(r"in $\mathbf{R}^{@}$ be the columns of", len(d.texts[0]))
    which = "be vectors whose inner products are the entries of" if d.is_gram else columns
    yield say(r"Let $@$, and let $a_{@}, \dots, a_{@}$ @", wording.range, first, first + d.count - 1, which)
    yield from entries(report, first)
    atoms = r"$a_j/\Vert a_j\Vert$" if d.normalize else "$a_j$, which are not normalised"
    yield say(rf"Let $\Pi$ be the dictionary of the atoms {atoms}.")
    if "level" in question:
        yield say(
            r"A condition is said to hold if every $\Phi$ of $@$ atoms is independent and meets it.", question["level"]
        )
    else:
        yield subject.split(first, sorted(question["inliers"]), d.count)
    yield from _undefined(report, wording)


def _formulas(report: FamilyReport, wording: Wording) -> Iterator[Line]:
    for name in report.values:
        if 0 < len(rows := _formula_rows(wording, name)) <= MOST_CASES:
            cases = [[*formula, " ", *where] for formula, where in rows]
            yield line("$@$ is @.", SYMBOLS[name], joined(cases, ", and "))


def _needs(report: FamilyReport, name: str) -> Math:
    size = report.proof.question.get("level") or len(report.proof.question["inliers"])
    return math("@ < @", *CONDITIONS[name].sides(SYMBOLS.__getitem__, lambda x: written(str(x)), size))


def _named(report: FamilyReport, name: str) -> Line:
    """A sufficient condition comes with its definition."""
    return line("@, $@$,", _SUBJECTS[name], _needs(report, name)) if name in SUFFICIENT else [_SUBJECTS[name]]


def proposition(report: FamilyReport, digest: str, first: int) -> str:
    from certify.report.definitions import defining
    from certify.report.proposition import source
    from certify.report.typeset import latex

    wording = Wording(report)
    said = {name: wording.verdict(name, gaps=False) for name in report.claims["verdicts"]}
    verdicts = [line("@ @.", _named(report, name), words) for name, words in said.items() if words]
    thresholds = [line("@.", each) for each in wording.thresholds()]
    defined = defining({*said, *wording.pieces}, "check")
    body: list[Block] = [say("Then the following hold."), Items([*verdicts, *_formulas(report, wording)])]
    if report.answer and report.answer.truth:
        body.append(say("The statement @ is true for every $@$ in the range.", Code(str(report.statement)), wording.t))
    after = [source(report.origin.words, digest)]
    for name in said:
        if gaps := wording.where(name, None):
            after.append(say("No verdict is stated on @ if @.", name, gaps))
    if report.counterexample:
        place = described(wording.t, report.counterexample)
        body.append(say("The statement @ is false at @.", Code(str(report.statement)), place))
    if thresholds:
        body += [say("Here:"), Items(thresholds)]
    return latex.proposition([_given(report, wording, first), defined, body], after)


def _overlap(a: Piece, b: Piece) -> Piece | None:
    low, high = max(a.low, b.low), min(a.high, b.high)
    first = all(p.includes[0] for p in (a, b) if p.low == low)
    last = all(p.includes[1] for p in (a, b) if p.high == high)
    if high < low or (low == high and not (first and last)):
        return None
    return Piece(low, high, (first, last), None)


def _inequality(report: FamilyReport, wording: Wording, name: str) -> Iterator[Block]:
    """The condition, and the same with each side's formula put in."""
    family, condition = report.proof, CONDITIONS[name]
    if not {*condition.values} <= {*family.value_names}:
        yield say("@ is put to every support in turn. It @.", _SUBJECTS[name], wording.verdict(name))
        return
    size = family.question.get("level") or len(family.question["inliers"])
    yield say("@ needs $@$.", _SUBJECTS[name], _needs(report, name))
    whole = Piece(family.first, family.last, (True, True), None)
    sides = condition.sides(lambda value: wording.pieces.get(value, []), lambda x: [whole._replace(label=str(x))], size)
    cases = [
        line("If $@$, that is $@ < @$.", wording.condition(both), written(str(a.label)), written(str(b.label)))
        for a in sides[0]
        for b in sides[1]
        if not {a.label, b.label} & {None, UNDEFINED} and (both := _overlap(a, b))
    ]
    yield Items(cases[: 2 * MOST_CASES])
    yield say("So it @." if cases else "It @.", wording.verdict(name))


def explanation(report: FamilyReport) -> list[Block]:
    wording, family = Wording(report), report.proof
    used = [p for p in family.proved if p.labels.keys() & report.claims["verdicts"].keys()]
    points = sum(1 for p in used if p.span.single)
    blocks: list[Block] = [Heading("The family"), *_given(report, wording)]
    if formulas := list(_formulas(report, wording)):
        blocks += [Heading("The values"), Items(formulas)]
    for name in report.claims["verdicts"]:
        blocks += [Heading(TITLES[name]), *_inequality(report, wording, name)]
    if thresholds := [line("@.", each) for each in wording.thresholds()]:
        blocks += [Heading("The thresholds"), Items(thresholds)]
    how = say(
        "The proof cuts the range into @ and @. On an interval, it is the proof for one dictionary with functions of "
        "$@$ in place of numbers. Every sign that it uses is shown to be the same throughout, since a sign can change "
        "only at a root of a polynomial that the checker works out. At each point the signs are decided exactly.",
        plural(len(used) - points, "open interval"),
        plural(points, "point"),
        wording.t,
    )
    return [*blocks, Heading("Why nothing is missed between samples"), how, *_ending(report, wording)]
