"""The options that choose how a result is shown. They are the same for every question."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from typing import Any

from certify.exact.errors import InputError
from certify.questions.files import check_writable, destination
from certify.read.layout import option
from certify.report import pictures
from certify.report.typeset.document import Block, reworded


def check_first(count_from: object, explain: bool) -> None:
    if count_from and explain:
        raise InputError("--count-from numbers the atoms of a proposition, but --explain counts from 0. Drop one.")
    if type(count_from) is not int or count_from not in (0, 1):
        raise InputError(f"--count-from takes 0 or 1, not {count_from!a}.")


class Page(str):
    """Text that shows as itself at a prompt and, given its Markdown, as typeset mathematics in a notebook."""

    markdown: str | None

    def __new__(cls, text: str, markdown: str | None = None) -> Page:
        page = super().__new__(cls, text)
        page.markdown = markdown
        return page

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str | None:
        return self.markdown


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class ShowingOptions:
    """How a result prints, and where it is drawn."""

    explain: bool = option("Work the example through, as on a blackboard.", False)
    latex: bool = option("Print LaTeX: a proposition or, if it is asked for too, the worked example.", False)
    standalone: bool = option("Print the LaTeX as a whole document.", False)
    count_from: int = option("Number the atoms of the proposition from this: 0, as by default, or 1.", 0, metavar="N")
    plot: str | os.PathLike[str] | None = option("Draw the result in a .png, .svg or .pdf file.", metavar="FILE")
    picture: str | None = option(f"Draw only one of: {', '.join(pictures.NAMES)}.", metavar="NAME")


@dataclass(frozen=True, eq=False, repr=False)
class Showing(ShowingOptions):
    """`inputs` are the files that the question names, which no picture may overwrite."""

    inputs: tuple[str, ...] = ()
    digits: int | None = None  # of the bounds in a report, if the user has asked for some
    keywords: type | None = None  # the question's class of options, if it was asked from Python

    @staticmethod
    def taken(given: dict[str, Any]) -> Showing:
        """Take these options out of a question's. Refuse, before any work, a picture that could not be saved."""
        own = {item.name: given.pop(item.name) for item in fields(ShowingOptions)}
        named = (each for each in given.values() if isinstance(each, str | os.PathLike))
        paths = ("-" if each == "-" else os.path.abspath(os.path.expanduser(each)) for each in named)
        own["picture"] = own["picture"] and str(own["picture"]).lower()
        showing = Showing(tuple(paths), given.get("digits"), **own)
        check_first(showing.count_from, showing.explain)
        if showing.count_from and not showing.in_latex:
            raise InputError("--count-from numbers the atoms of a proposition. Give --latex too.")
        if showing.plot is not None:
            pictures.check_request(showing.plot, showing.picture)
            check_writable(showing.plot, *showing.inputs)
            written = [destination(given[name]) for name in ("output", "csv") if given.get(name) is not None]
            if destination(showing.plot) in written:
                raise InputError("--plot names a file that another option writes too. Give each a path of its own.")
        elif showing.picture is not None:
            raise InputError("--picture chooses what --plot draws. Give --plot FILE too.")
        return showing

    @property
    def in_latex(self) -> bool:
        return self.latex or self.standalone

    def spelled(self, text: str) -> str:
        """A message with its options as the user writes them."""
        if self.keywords is None or not ("--" in text or " -o" in f" {text}"):
            return text
        from certify.questions.spelling import in_python

        return in_python(text, self.keywords)

    def respelled(self, blocks: list[Block]) -> list[Block]:
        return reworded(blocks, self.spelled) if self.keywords else blocks

    def choose(self, answer: Any) -> None:
        """Set how an answer prints. That of `hunt` or `verify` holds a result, or None."""
        for part in (answer, vars(answer).get("result")):
            if "showing" in getattr(part, "__dict__", ()):
                part.showing = self

    def draw(self, answer: Any) -> None:
        if self.plot is not None and (result := vars(answer).get("result", answer)) is not None:
            result.plot(self.plot, self.picture)
