"""The question `pursue`: exact OMP and BP on one signal."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from certify.exact.errors import InputError
from certify.kernel.node import JSON, Node
from certify.kernel.pursuit.proof import Pursuit
from certify.questions.files import check_writable
from certify.questions.keywords import public
from certify.questions.noise import (
    OF_THE_LASSO,
    OF_THE_PATH,
    as_read,
    holding,
    lambda_text,
    lasso_parts,
    rests_on_spans,
    step_count,
)
from certify.questions.options import INLIERS, Asking, FilePath, Indices, Matrix, Partitioned
from certify.questions.origin import origin
from certify.questions.problem import Problem, read_partition
from certify.questions.pursue_result import PursuitResult
from certify.questions.result import Result
from certify.questions.rounding.nearby import carried_over, left_open
from certify.questions.rounding.settle import settle
from certify.questions.rounding.signal import Meant, meant_signal
from certify.questions.run import GRACE, Run
from certify.questions.signals import check_names, read_signal, texts_of, with_signal
from certify.questions.witness import carried, witness_in
from certify.read import Source, indices
from certify.read.layout import option
from certify.runtime import progress
from certify.search import pursuit
from certify.search.basis import span_of

if TYPE_CHECKING:
    from certify.kernel.noise.pursuit import NoisyPursuit

_FACTS = {"omp": {"branch_count", "selected"}, "bp": {"l1_norm", "support", "unique"}, "lasso": OF_THE_LASSO}


def _search(proof: Pursuit, asked: Collection[str]) -> None:
    if "span" in asked:
        space = span_of(proof.dictionary, proof.dictionary.atoms)
        proof.accept({"rule": "span", "basis": space.basis.tolist()})
    if "lambda" in proof.question:
        from certify.search.lasso import search

        search(cast("NoisyPursuit", proof), asked)
    if "omp" in asked:
        progress.report("running OMP")
        pursuit.offer_branch(proof)
    if "bp" in asked and proof.in_span:
        progress.report("running BP")
        pursuit.decide_bp(proof, space, ties=True)
    if "omp" in asked:
        progress.report("following the ties of OMP")
        pursuit.decide_omp(proof)
        pursuit.offer_failing_branch(proof)


def _proof(problem: Problem, question: JSON) -> Pursuit:
    if "lambda" not in question and "steps" not in question:
        return Pursuit(problem.dictionary, Node(question, "question"))
    from certify.kernel.noise.pursuit import NoisyPursuit

    level = [question["lambda"]] if question.get("lambda") else []
    return NoisyPursuit(
        holding(problem.dictionary, (*texts_of([question["signal"]]), *level)), Node(question, "question")
    )


def answer(
    problem: Problem,
    meant: Meant,
    inliers: list[int] | None,
    options: PursueOptions,
    run: Run,
    notes: Collection[str] = (),
) -> PursuitResult:
    """Run the pursuits that the options ask for. The problem is settled, and its field holds the signal's entries."""
    question = {"signal": meant.signal} | ({} if inliers is None else {"inliers": inliers})
    proof = _proof(problem, question | options.noise_parts)
    pursuits = ["omp", "bp", *(["lasso"] if options.lambda_ is not None else [])]
    only, statement = options.named((*pursuits, *proof.value_names)), options.statement
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    named = options.asked
    asked = [name for name, facts in _FACTS.items() if named & {name, *facts}]
    spans = ["span"] if options.rests_on_spans else []
    thresholds = [name for name in proof.value_names if name in OF_THE_PATH & named]
    run.search(partial(_search, proof, [*asked, *spans, *thresholds]))
    values = [*thresholds, *(["residual_norm"] if spans else [])]
    values += ["l1_norm"] if "bp" in asked and proof.in_span is not False else []
    nearby = carried_over(proof, problem, run, signal=meant.tolerance)
    withheld = run.do(lambda: left_open(nearby, asked), GRACE)
    if nearby:
        kept = run.do(nearby.facts, GRACE)
        withheld += [name for name in proof.facts() if name not in kept]
    result = PursuitResult(
        proof,
        [*asked, *values],
        run,
        options.digits,
        wanted=[name for name in thresholds if name in (only or ())],
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        lengths=problem.lengths,
        notes=[*notes, *run.notes, *problem.notes],
        withheld=withheld,
        nearby=nearby,
        distance=problem.distance,
    )
    result.asked = [*asked, *spans]
    result.finish(options)
    return result


@dataclass(frozen=True, eq=False, repr=False)
class PursueOptions(Partitioned, Asking):
    """Run OMP and BP exactly on one signal.

    FILE has one atom a column. It may be - for standard input, a catalogue name, or the matrix itself.
    With --from it may be left out.
    """

    takes_zeros = True
    dictionary: Matrix | None = option("A path or a matrix, with one atom a column.", argument="[FILE]")
    signal: Matrix | None = option('Coordinates such as 1,-1/2,sqrt(2), a file, or "2*a0 - a3".', metavar="VECTOR")
    inliers: Indices | None = option(INLIERS, metavar="LIST")
    _: KW_ONLY
    from_: FilePath | JSON | Result | None = option(
        "Take the failure signal of a certificate of check.", metavar="CERTIFICATE"
    )
    witness: str | None = option("Which signal of that certificate; BP's by default.", choices=("omp", "bp", "lasso"))
    lambda_: str | float | None = option(
        "Run the Lasso with this weight on the l1 norm, and stop OMP once no correlation exceeds it.", metavar="L"
    )
    steps: int | None = option("Stop OMP after this many selections.", metavar="K")

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.noise_parts  # which check themselves

    @cached_property
    def noise_parts(self) -> JSON:
        return lasso_parts(lambda_text(self.lambda_), self.mentioned, step_count(self.steps))

    @property
    def asked(self) -> set[str]:
        """The names that are asked. With `lambda_` or `steps`, BP is run only if it is named."""
        if self.only is not None:
            return self.mentioned
        usual = ["lasso", *OF_THE_PATH] if self.lambda_ is not None else [] if self.steps else ["bp"]
        return {"omp", *usual, *self.mentioned}

    @property
    def rests_on_spans(self) -> bool:
        return rests_on_spans("pursue", self.noise_parts, self.asked)


@public(PursueOptions)
def pursue(given: PursueOptions) -> PursuitResult:
    """Run OMP along every tie, and find all the minimisers of BP, exactly.

    `signal` is a sequence, a path, or a text such as "1, sqrt(2)" or "2*a0 - a3". `from_` takes it from a certificate
    or result of `check` instead, with the dictionary and the inliers unless they are given; `witness` chooses between
    its "omp" and "bp" signals. With inliers, the verdicts `omp` and `bp` say whether each result is subspace-sparse.
    For a noisy signal, `lambda_` runs the Lasso in place of BP and stops OMP early, and `steps` stops OMP alone.

    >>> result = pursue([[1, 0, 1], [0, 1, 1]], ["1e-10", "1e-10"], inliers=[0, 1])
    >>> result.bp, result.support, result.minimiser.coefficients.expr.T
    ('fails', [2], Matrix([[0, 0, sqrt(2)/10000000000]]))
    >>> [step.atom for step in result.steps]
    [2]
    """
    dictionary, signal, inliers = given.dictionary, given.signal, given.inliers
    from_, witness = given.from_, given.witness
    if (signal is None) == (from_ is None):
        raise InputError("Give the signal in one way: --signal 1,0,-1/2, or --from CERTIFICATE.")
    if from_ is None and (dictionary is None or witness is not None):
        raise InputError("--witness needs --from CERTIFICATE." if witness else "Give the FILE that holds the atoms.")
    if isinstance(dictionary, str) and isinstance(signal, str) and dictionary == signal == "-":
        raise InputError("FILE and --signal cannot both be standard input. Give one of them in another way.")
    check_writable(given.output, dictionary, signal, from_, given.outliers, given.labels)
    run, certified, notes, precision = Run(given.time_limit), None, [], None
    if from_ is None:
        read = run.read(lambda: read_signal(signal))
        forms, precision = read.forms, read.precision
    else:
        certified, form, note = run.do(lambda: witness_in(from_, witness, given))
        forms, notes = [form], [note]
    naming = (inliers, given.outliers, given.labels, given.label_column, given.class_)
    if certified and dictionary is None:
        if any(name is not None for name in naming[1:]):
            raise InputError("--outliers, --labels and --class describe FILE. Give that too, or use --inliers.")
        d = holding(certified.dictionary, texts_of(forms))
        if given.distinct or (d.normalize and not given.normalize):
            raise InputError("--from takes the certificate's atoms as they are. Drop --distinct and --no-normalize.")
        problem = Problem(Source(d.texts, "the certificate", gram=d.is_gram), d, texts_of(forms))
        chosen = None if inliers is None else sorted(indices(inliers, d.count, "--inliers"))
    else:
        extra = texts_of([form for form in forms if certified or "coordinates" in form])
        problem, chosen = run.read(lambda: read_partition(dictionary, given, *naming, extra=extra))
    if certified and chosen is None:
        chosen = certified.inliers.tolist()
    if certified and certified.dictionary.count != problem.dictionary.count:
        raise InputError("--from: the certificate is about another dictionary, of another size. Leave FILE out.")
    groups = {} if chosen is None else {"the inliers": chosen}
    spans = given.rests_on_spans
    meaning = given if spans else as_read(given, problem.source, precision)
    problem = run.read(lambda: settle(problem, groups, meaning, rank_matters=spans))
    if certified:
        forms = [carried(forms[0], certified.dictionary, problem.dictionary)]
    else:
        check_names(read, problem.source)
        problem, forms = run.read(lambda: with_signal(problem, forms, given.lambda_, given.statement))
    meant = run.read(lambda: meant_signal(forms, precision, problem, chosen, meaning, sparse=spans))
    return answer(problem, meant, chosen, given, run, notes)
