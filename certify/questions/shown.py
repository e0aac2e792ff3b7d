"""How a result is shown: as a report, a worked example, a proposition or a picture."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.logic.statement import Statement
from certify.questions.files import check_writable, write_atomically
from certify.questions.run import GRACE, Run
from certify.questions.showing import Page, Showing, check_first
from certify.report import Report, pages, pictures
from certify.report.typeset import plain
from certify.report.typeset.document import Block

if TYPE_CHECKING:
    from certify.report.pictures.figure import Picture

T = TypeVar("T")


class Shown:
    """The half of `Result` that is for people."""

    run: Run
    showing: Showing
    statement: Statement | None
    _writing = 2 * GRACE  # seconds for a page, once the time is up

    @property
    def report(self) -> Report:
        raise NotImplementedError

    @property
    def sha256(self) -> str:
        raise NotImplementedError

    @property
    def _pages(self) -> Any:
        """The module that words the `findings`, the `display` and the `explanation`."""
        return pages

    def _written(self, writer: Callable[[Any], T], at_least: float = 0) -> T:
        report = self.report
        return self.run.do(lambda: writer(report), max(at_least, self._writing))

    def _blocks(self, page: Callable[[Any], list[Block]]) -> list[Block]:
        return self.showing.respelled(self._written(page))

    def _proposition(self, first: int) -> str:
        from certify.report.proposition import proposition

        required = self.statement.names if self.statement else ()
        return proposition(replace(self.report, first=first), self.sha256, required)

    def latex(self, standalone: bool = False, explain: bool = False, count_from: int = 0) -> Page:
        """A proposition that states what is proved, to paste into a document that loads amsmath.

        `standalone` gives a whole document, and `explain` the worked example in place of the proposition.
        `count_from` is the number of the proposition's first atom.
        """
        from certify.report.typeset import latex

        check_first(count_from, explain)
        body = latex.worked(self._written(self._pages.explanation)) if explain else self._proposition(count_from)
        return Page(latex.finished(body, standalone))

    def explain(self) -> Page:
        """The example worked through in exact numbers, as text that a notebook typesets."""
        from certify.report.typeset import markdown

        blocks = self._blocks(self._pages.explanation)
        return Page(plain.write(blocks), markdown.write(blocks))

    def plot(self, path: str | os.PathLike[str] | None = None, picture: str | None = None, ax: Any = None) -> Picture:
        """A matplotlib figure with every picture that applies, or the one named. `path` saves it as PNG, SVG or PDF.

        With `ax`, one picture is drawn in those axes of your own, and their figure is returned for you to save.
        """
        if path is not None and ax is not None:
            raise InputError("Give either a path or ax. A figure of your own is saved with its savefig.")
        try:
            pictures.check_request(path, picture := picture and picture.lower())
            check_writable(path, *self.showing.inputs)
            figure = self._written(partial(pictures.draw, picture=picture, ax=ax), 5 * GRACE)
        except InputError as error:
            raise InputError(self.showing.spelled(str(error))) from None
        if path is not None:
            write_atomically(path, figure.encoded(pictures.file_format(path)))
        return figure

    @property
    def _page(self) -> Page | None:
        """What the options ask for in place of the plain report."""
        if self.showing.in_latex:
            return self.latex(self.showing.standalone, self.showing.explain, self.showing.count_from)
        return self.explain() if self.showing.explain else None

    def _text(self) -> str:
        try:
            return plain.write(self._blocks(pages.findings))
        except (OutOfTime, Undecided, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt):
                self.run.interrupted(self)
            return plain.write(self.showing.respelled(pages.summary(self.report)))

    def write(self, emit: Callable[[str], bool]) -> None:
        """Hand over the report in whole lines, as they are ready, for as long as `emit` returns True."""
        emit(repr(self))

    def __repr__(self) -> str:
        return str(self._page or self._text())

    def _repr_markdown_(self) -> str | None:
        from certify.report.typeset import markdown

        if page := self._page:
            return page.markdown
        shown = markdown.write(self._blocks(self._pages.display))
        return f"{shown}\n\n{markdown.folded('The full report', repr(self))}"
