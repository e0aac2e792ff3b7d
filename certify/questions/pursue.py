"""The question `pursue`: exact OMP and BP on one signal."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, islice
from typing import Any

from certify.exact.errors import InputError, OutOfTime, Rejected, Undecided
from certify.exact.grammar import quote
from certify.kernel.dictionary import Dictionary
from certify.kernel.identity import confirm_dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition import Partition
from certify.kernel.pursuit import Pursuit
from certify.kernel.signal_rules import Signal
from certify.questions.files import check_writable
from certify.questions.options import Options
from certify.questions.problem import Problem, read_partition
from certify.questions.result import GRACE, Result, Run
from certify.questions.showing import showable
from certify.questions.verify import verify
from certify.read import Source, indices, load_vector
from certify.report import origin
from certify.report import pursue as shown
from certify.report.pursue import Branch, Minimiser, Step
from certify.search import progress, pursuit
from certify.search.entry_text import entry_text

MOST_LISTED = 1000  # branches in `PursuitResult.branches` and in the JSON
MOST_WRITTEN = 20_000  # correlations in the steps of the JSON
_ATOM = re.compile(r"(?<![A-Za-z_])a([0-9]{1,9})(?![\w(])")
_FACTS = {"omp": {"branch_count", "selected"}, "bp": {"l1_norm", "support", "unique"}}


class PursuitResult(Result):
    """The result of `pursue`. `steps` are those of one branch, which selects an outlier if one is known to."""

    proof: Pursuit
    asked: Collection[str] = ()

    def all_branches(self) -> Iterator[Branch]:
        """Every branch of OMP, however many."""
        return shown.branches(self.proof)

    @cached_property
    def branches(self) -> list[Branch]:
        """The first thousand branches; `branch_count` says how many there are."""
        return list(islice(self.all_branches(), MOST_LISTED))

    @cached_property
    def steps(self) -> list[Step]:
        return branch.steps if (branch := shown.leading_branch(self.proof)) else []

    @cached_property
    def minimiser(self) -> Minimiser | None:
        """None if the signal lies outside the span, or BP was not run."""
        return shown.minimiser(self.proof)

    @property
    def decided(self) -> bool:
        keys = {"omp": "branch_count", "bp": "support"}
        done = all(keys[name] in self.claims or name in self.verdicts for name in self.asked)
        return done and "in_span" in self.claims and super().decided

    def _write(self, found: JSON) -> None:
        if best := self.minimiser:
            vectors = ("coefficients", "as_written", "dual", "dual_products")
            found["minimiser"] = {name: getattr(best, name).to_json(self.digits) for name in vectors}
        if branch := shown.leading_branch(self.proof):
            found["branches"] = [list(each.atoms) for each in self.branches]
            found["omp_coefficients"] = branch.coefficients.to_json(self.digits)
            small = len(branch.atoms) * self.proof.dictionary.count <= MOST_WRITTEN
            found["steps"] = [
                {"atom": step.atom, "choices": list(step.choices)}
                | {name: getattr(step, name).to_json(self.digits) for name in ("correlations", "residual") if small}
                for step in self.steps
            ]

    def to_json(self) -> JSON:
        found = super().to_json() | {"normalised": self.proof.dictionary.normalize}
        try:
            self.run.do(partial(self._write, found), at_least=3 * GRACE)
        except (OutOfTime, Undecided):
            found["notes"] = [*self._all_notes, "Some vectors are left out; --time-limit allows more."]
        return found


def _combination(text: str) -> JSON:
    """A sum such as "2*a0 - (1 + sqrt(2))*a3", in which each atom ends its term."""
    pieces = _ATOM.split(text)
    tail = pieces.pop()
    terms: dict[int, list[str]] = {}
    for k, (factor, atom) in enumerate(zip(map(str.strip, pieces[::2]), pieces[1::2], strict=True)):
        depths = list(accumulate((c == "(") - (c == ")") for c in factor))
        loose = re.finditer(r"(?<=[0-9)])\s*[-+]", factor)  # a term with no atom in it
        whole = not any(depths[-1:]) and not any(depths[found.end() - 1] == 0 for found in loose)
        if tail.strip() or not whole or (k and factor[:1] not in ("+", "-")):
            raise InputError(f"--signal: cannot read {quote(text)}. Write a sum of atoms like 2*a0 - (1/2)*a3.")
        factor = re.sub(r"^([-+])\s*", lambda sign: sign[1].strip("+"), factor.removesuffix("*").strip())
        terms.setdefault(int(atom), []).append(factor + "1" * (factor in ("", "-")))
    sums = [each[0] if len(each) == 1 else " + ".join(f"({c})" for c in each) for each in terms.values()]
    return {"atoms": list(terms), "coefficients": sums}


def _forms(signal: Any) -> list[JSON]:
    """The signal as coordinates, as a sum of atoms, or as both where it is pasted as `check` prints it."""
    if not isinstance(signal, str) or os.path.isfile(signal):
        return [{"coordinates": load_vector(signal)}]
    parts = re.sub(r"(?<=[0-9)])[.:]$", "", signal.strip()).split("=")
    if len(parts) > 2:
        raise InputError(f"--signal: {quote(signal)} has more than one '='. Give the coordinates or a sum of atoms.")
    as_sum = [bool(_ATOM.search(part)) and not re.search(r"\.[A-Za-z]", part) for part in parts]
    return [
        _combination(part) if is_sum else {"coordinates": load_vector(part.strip())}
        for part, is_sum in zip(parts, as_sum, strict=True)
    ]


def _texts(forms: list[JSON]) -> tuple[str, ...]:
    return tuple(text for form in forms for text in form.get("coordinates") or form["coefficients"])


def _checked(forms: list[JSON], d: Dictionary) -> JSON:
    """The form to ask about, once each fits the dictionary and all agree."""
    for form in forms:
        if "atoms" in form and max(form["atoms"]) >= d.count:
            raise InputError(f"--signal: there is no atom a{max(form['atoms'])}. The atoms are a0 to a{d.count - 1}.")
        if "coordinates" in form and d.is_gram:
            raise InputError("--signal: a Gram matrix has no coordinates. Give a sum of atoms, such as 2*a0 - a3.")
        if "coordinates" in form and (size := len(form["coordinates"])) != d.dimension:
            advice = "Pass --rows if the atoms are the rows" if size == d.count else "Give one for each coordinate"
            raise InputError(f"--signal has {size} entries, but the atoms lie in R^{d.dimension}. {advice}.")
    if len(forms) > 1:
        first, second = (Pursuit(d, Node({"signal": form}, "--signal")).target.row for form in forms)
        if any(first - second):
            raise InputError("--signal: the two sides of '=' differ for this dictionary. Check the file, or give one.")
    return forms[0]


def _witness(given: Any, which: str | None, options: Options) -> tuple[Partition, JSON, str]:
    """The proof in a certificate of `check`, its failure signal, and where that is from."""
    if which not in (None, "omp", "bp"):
        raise InputError(f"--witness is omp or bp, not {which!a}.")
    checked = verify(given, time_limit=options.time_limit)
    if checked.valid is None:
        raise OutOfTime
    if checked.result is None:
        raise InputError(f"--from: the certificate is rejected ({checked.reason}). Write it again with check -o.")
    proof = checked.result.proof
    if not isinstance(proof, Partition) or proof.command != "check":
        raise InputError(f"--from takes a certificate of check, not of {proof.command}. Write one with check -o.")
    for name in [which] if which else ["bp", "omp"]:
        found = [each for each in proof.found(f"{name}_ratio") if isinstance(each.source, Signal)]
        sides = [(each.lower.compare(1), k) for k, each in enumerate(found) if each.lower]
        if sides and max(sides)[0] >= 0:
            signal = found[max(sides)[1]].source
            texts = [entry_text(c, proof.dictionary.entries) for c in signal.coefficients]
            note = f"The signal is the one on which {name.upper()} goes wrong in {checked.name}."
            return proof, {"atoms": signal.atoms.tolist(), "coefficients": texts}, note
    kind = which.upper() if which else "OMP or BP"
    raise InputError(f"--from: the certificate has no signal on which {kind} goes wrong. Give one with --signal.")


def _search(proof: Pursuit, asked: Collection[str]) -> None:
    space = pursuit.span_of(proof.dictionary, proof.dictionary.atoms)
    proof.accept({"rule": "span", "basis": space.basis.tolist()})
    if "omp" in asked:
        progress.report("running OMP")
        pursuit.offer_branch(proof)
    if "bp" in asked and proof.fact("in_span"):
        progress.report("running BP")
        pursuit.settle_bp(proof, space, ties=True)
    if "omp" in asked:
        progress.report("following the ties of OMP")
        pursuit.settle_omp(proof)
        pursuit.offer_failing_branch(proof)


def answer(
    problem: Problem, signal: JSON, inliers: list[int] | None, options: Options, run: Run, notes: Collection[str] = ()
) -> PursuitResult:
    """Run the pursuits that the options ask for. The problem's field must hold the signal's entries."""
    question = {"signal": signal} | ({} if inliers is None else {"inliers": inliers})
    proof = Pursuit(problem.dictionary, Node(question, "question"))
    only, statement = options.named((*_FACTS, *proof.value_names)), options.statement
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    named = {*(only or _FACTS), *(statement.names if statement else ())}
    asked = [name for name, facts in _FACTS.items() if named & {name, *facts}]
    run.search(partial(_search, proof, asked))
    values = ["residual_norm", *["l1_norm"] * ("bp" in asked and proof.fact("in_span") is not False)]
    result = PursuitResult(
        proof, [*asked, *values], run, options.digits, origin=origin(problem.source), notes=[*notes, *run.notes]
    )
    result.asked = asked
    result.finish(options)
    return result


@showable
def pursue(
    dictionary: Any = None,
    signal: Any = None,
    inliers: Any = None,
    *,
    from_: Any = None,
    witness: str | None = None,
    outliers: Any = None,
    labels: Any = None,
    label_column: str | int | None = None,
    class_: Any = None,
    **options: Any,
) -> PursuitResult:
    """Run OMP along every tie, and find all the minimisers of BP, exactly.

    `signal` is a sequence, a path, or a text such as "1, sqrt(2)" or "2*a0 - a3". `from_` takes it from a certificate
    or result of `check` instead, with the dictionary and the inliers unless they are given; `witness` chooses between
    its "omp" and "bp" signals. With inliers, the verdicts `omp` and `bp` say whether each result is subspace-sparse.

    >>> result = pursue([[1, 0, 1], [0, 1, 1]], ["1e-10", "1e-10"], inliers=[0, 1])
    >>> result.bp, result.support, result.minimiser.coefficients.expr.T
    ('fails', [2], Matrix([[0, 0, sqrt(2)/10000000000]]))
    >>> [step.atom for step in result.steps]
    [2]
    """
    given = Options.of(options)
    if (signal is None) == (from_ is None):
        raise InputError("Give the signal in one way: --signal 1,0,-1/2, or --from CERTIFICATE.")
    if from_ is None and (dictionary is None or witness is not None):
        raise InputError("--witness needs --from CERTIFICATE." if witness else "Give the FILE that holds the atoms.")
    if isinstance(dictionary, str) and isinstance(signal, str) and dictionary == signal == "-":
        raise InputError("FILE and --signal cannot both be standard input. Give one of them in another way.")
    check_writable(given.output, dictionary, signal, from_, outliers, labels)
    run, certified, notes = Run(given.time_limit), None, []
    if from_ is None:
        forms = run.read(lambda: _forms(signal))
    else:
        certified, form, note = run.do(lambda: _witness(from_, witness, given))
        forms, notes = [form], [note]
    naming = (inliers, outliers, labels, label_column, class_)
    if certified and dictionary is None:
        if any(name is not None for name in naming[1:]):
            raise InputError("--outliers, --labels and --class describe FILE. Give that too, or use --inliers.")
        d = certified.dictionary
        problem = Problem(Source(d.texts, "the certificate", gram=d.is_gram), d)
        chosen = None if inliers is None else sorted(indices(inliers, d.count, "--inliers"))
    else:
        problem, chosen = run.read(lambda: read_partition(dictionary, given, *naming, extra=_texts(forms)))
        if certified:
            forms = [_carried(forms[0], certified.dictionary, problem.dictionary)]
    if certified and chosen is None:
        chosen = certified.inliers.tolist()
    return answer(problem, _checked(forms, problem.dictionary), chosen, given, run, notes)


def _carried(signal: JSON, certified: Dictionary, given: Dictionary) -> JSON:
    """A certificate's signal, for the same dictionary with its atoms perhaps scaled otherwise."""
    try:
        confirm_dictionary(certified, given)
    except Rejected as error:
        raise InputError(f"--from: the certificate is about another dictionary ({error}). Leave FILE out.") from None
    if (certified.texts, certified.is_gram) == (given.texts, given.is_gram):
        return signal
    if not (certified.is_gram or given.is_gram):
        row = Pursuit(certified, Node({"signal": signal}, "--from")).target.row
        texts = [entry_text(x, certified.entries) for x in row]
        with suppress(InputError):
            for text in texts:
                given.entries.number(text)
            return {"coordinates": texts}
    raise InputError("--from: FILE holds the certificate's atoms in another form. Leave FILE out.")
