"""What a hunt looks for, which question that belongs to, and how the kernel is asked about one candidate."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from certify.exact.clock import tick
from certify.exact.errors import InputError, Rejected, Undecided
from certify.kernel.certificate import proof_class
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.noise.questions import noisy_class
from certify.kernel.proof import Proof
from certify.kernel.sparsity.constants import CONSTANTS
from certify.logic.box import Example
from certify.logic.laws import Sketch
from certify.logic.statement import Statement
from certify.questions.commands import COMMANDS
from certify.questions.noise import OF_LASSO_SSC, OF_THE_GAIN, OF_THE_PATH, gain_parts, lasso_parts, with_gain
from certify.questions.result import Result
from certify.runtime import progress
from certify.search.hunt.margin import quantities
from certify.search.hunt.target import matrix
from certify.search.partition import PartitionSearch

QUESTIONS = ("check", "sparsity", "cluster")
MOST_CLASSES, MOST_ATOMS = 6, 64
_OWN_NAMES = {
    "sparsity": {"level", "spark", "kruskal_rank", "babel", "unique", *CONSTANTS},
    "cluster": {"theorem15", "dual_directions", "ssc_bp", "ssc_omp", "direction_coherence", "new_signals", "classes"}
    | {"connected", "connected_bp", "connected_omp", "size", *OF_LASSO_SSC, *OF_THE_PATH},
}


def question_of(statement: Statement | None) -> str:
    names = statement.names if statement else set()
    if statement and re.search(r"(inradius|dual_coherence|rank)\s*\(", statement.text):  # of a class, by its label
        return "cluster"
    return next((question for question, own in _OWN_NAMES.items() if own & names), "check")


@dataclass(frozen=True)
class Conjecture:
    """An example meets the `statement`, and makes the `function` return `wanted`. Either may be missing."""

    question: str
    statement: Statement | None
    function: Callable[[Any], Any] | None
    wanted: bool
    level: int | None
    normalize: bool
    noise: str | None = None
    lambda_: str | None = None

    @property
    def noise_parts(self) -> JSON:
        """What noise adds to the question."""
        names = self.statement.names if self.statement else frozenset()
        if self.question == "check":
            return gain_parts(self.noise, names)
        return lasso_parts(self.lambda_, names) if self.question == "cluster" else {}

    @property
    def least_atoms(self) -> int:
        """The largest size of support that is asked about."""
        calls = (key.rstrip(")").partition("(") for key in (quantities(self.statement.tree) if self.statement else ()))
        sizes = [int(size) for name, _, size in calls if name in CONSTANTS and size.isdecimal()]
        return min(max([self.level or 1, *sizes]), MOST_ATOMS)

    def posed(self, example: Example) -> JSON:
        """The question, as a certificate states it."""
        if self.question == "check":
            return {"inliers": list(range(len(example[0])))}
        if self.question == "cluster":
            return {"labels": [str(k) for k, points in enumerate(example, 1) for _ in points]}
        return {"level": self.level} if self.level else {}

    def proof(self, example: Example) -> Proof:
        """A proof with no evidence yet."""
        atoms, parts = [list(map(str, atom)) for group in example for atom in group], self.noise_parts
        dictionary = Dictionary(atoms, False, self.normalize, extra=(self.lambda_,) if self.lambda_ else ())
        kind = noisy_class(Node(self.question, "command")) if parts else proof_class(self.question)
        return kind(dictionary, Node(self.posed(example) | parts, "question"))

    def probe(self) -> tuple[Sketch, int]:
        """A stand-in that knows the statement's names, and the fewest classes that its labels need."""
        classes = 1
        while True:
            proof = self.proof((((1,),) * self.least_atoms,) * classes)
            try:
                if self.statement:
                    self.statement.decide(proof)
                return Sketch(proof), classes
            except InputError as error:
                if self.question == "sparsity" and not self.level and "not a verdict" in str(error):
                    raise InputError(f"{error} A verdict on supports needs --level M; level(omp) does not.") from None
                if self.question != "cluster" or classes == MOST_CLASSES:
                    raise
            classes += 1

    def ask(self, example: Example, **options: Any) -> Result:
        """The result that a user would get. A function finds the atoms in its `matrix`, one a column."""
        ask = COMMANDS[self.question]().function
        atoms, posed = np.array(matrix(example).T, object), self.posed(example)
        require = self.statement and self.statement.text
        if self.question == "sparsity":
            options["jobs"] = 1  # the hunt has the workers
        options |= {name: given for name in ("noise", "lambda_") if (given := getattr(self, name)) is not None}
        with progress.silent():
            result: Result = ask(atoms, **posed, normalize=self.normalize, require=require, **options)
        vars(result).update(posed, matrix=atoms.astype(int))
        return result

    def proved(self, example: Example) -> Proof:
        """A proof with only the evidence that the statement needs."""
        names = self.statement.names if self.statement else frozenset()
        if self.question != "check":
            only = "coherence" if self.question == "sparsity" else "lambda_trivial" if self.noise_parts else "theorem15"
            return self.ask(example, only=only, verdicts_only=True).proof
        proof: Any = self.proof(example)
        verdicts, values = (
            [name for name in known if name in names] for known in (proof.verdict_names, proof.value_names)
        )
        if gains := OF_THE_GAIN.intersection(values):
            verdicts, values = [*verdicts, "omp"], [name for name in values if name not in gains]
        search = PartitionSearch(
            proof, verdicts, values, "tie" in names, False, "dual_points" in names, "rank" in names
        )
        with progress.silent():
            if gains:
                with_gain(proof, search.run)
            else:
                search.run()
        return cast(Proof, proof)

    def judge(self, example: Example, proof: Proof | None = None) -> bool | None:
        """Whether this is an example; None if that is undecided. `proof` is what `proved` gives, if it is at hand."""
        try:
            truth = self.statement.decide(proof or self.proved(example)) if self.statement else True
            if truth and self.function:
                with progress.silent():
                    answer = self.function(self.ask(example))
                truth = None if answer is None else bool(answer) == self.wanted
        except (Undecided, Rejected):
            truth = None
        tick()  # an answer that the time limit may have touched is not used
        return truth
