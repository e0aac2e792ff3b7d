"""Export `check`'s verdicts as a Coq proof. Nothing here is trusted: Coq checks all of it against proofs/coq."""

from certify.coq.exporter import Export, export
from certify.coq.folder import check_folder
from certify.coq.written import WrittenMatrix

__all__ = ["Export", "WrittenMatrix", "check_folder", "export"]
