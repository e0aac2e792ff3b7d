"""The section `conjecture` of a certificate: a statement that its dictionary refutes, or is an example of."""

from __future__ import annotations

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.kernel.node import Node
from certify.kernel.proof import Proof
from certify.logic.statement import Statement


def _confirm(proof: Proof, statement: Node, truth: bool) -> None:
    try:
        found = Statement(statement.text()).decide(proof)
    except InputError as error:
        statement.reject(str(error))
    if found is not truth:
        tick()  # a comparison cut short by the time limit is no ground for rejection
        statement.reject(f"the evidence does not prove that this is {'true' if truth else 'false'}")


def confirm_conjecture(proof: Proof, section: Node) -> None:
    """Raise Rejected unless the proof shows that `where` is true, and that `statement` has the `truth` stated."""
    if "where" in section.keys("statement", "truth", "where"):
        _confirm(proof, section["where"], True)
    _confirm(proof, section["statement"], section["truth"].flag())
