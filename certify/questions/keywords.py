"""From a class of options to a public function, whose signature and help list them."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import Field, fields, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from certify.exact.errors import InputError
from certify.questions.options import Common
from certify.runtime import blas, interruption

P = ParamSpec("P")
Given = TypeVar("Given", bound=Common)
Answer = TypeVar("Answer")


def declared(kind: Any) -> list[Field[Any]]:
    """The options that a class takes: the positional ones in their order, then its own, then those of its bases."""
    taken = {item.name: item for item in fields(kind) if item.init}
    positional = [name for name, item in taken.items() if not item.kw_only]
    by_class = [name for base in kind.__mro__ for name in inspect.get_annotations(base) if name in taken]
    return [taken[name] for name in dict.fromkeys(positional + by_class)]


def suggesting(function: Callable[P, Answer]) -> Callable[P, Answer]:
    """Answer a wrong keyword with the nearest right one."""
    name, signature = function.__name__, inspect.signature(function)

    @wraps(function)
    def called(*arguments: P.args, **keywords: P.kwargs) -> Answer:
        if unknown := [word for word in keywords if word not in signature.parameters]:
            from difflib import get_close_matches

            near = get_close_matches(unknown[0], signature.parameters, 1)
            advice = f"Did you mean {near[0]!r}?" if near else f"help(certify.{name}) lists its options."
            raise TypeError(f"{name}() has no option {unknown[0]!r}. {advice}")
        signature.bind(*arguments, **keywords)
        return function(*arguments, **keywords)

    return called


def public(kind: Callable[P, Given]) -> Callable[[Callable[[Given], Answer]], Callable[P, Answer]]:
    """Let a function of one object of options be called as their class is, and show its answer as they ask."""

    def decorate(question: Callable[[Given], Answer]) -> Callable[P, Answer]:
        @wraps(question)
        def asked(*arguments: P.args, **keywords: P.kwargs) -> Answer:
            answer = None
            try:
                options = kind(*arguments, **keywords)
                showing = replace(options.showing, keywords=type(options))
                with interruption.deferring(), blas.one_thread():
                    answer = question(options)
                    showing.choose(answer)
                    interruption.stop_if_deferred()
                options.draw(answer)
            except KeyboardInterrupt:
                raise interruption.interrupt_with(answer) from None
            except InputError as error:
                from certify.questions.spelling import in_python

                error.args = (in_python(str(error), kind),)
                raise
            return answer

        items, parameters = declared(kind), inspect.signature(kind).parameters
        returned = question.__annotations__["return"]
        listed = [parameters[item.name] for item in items]
        vars(asked)["__signature__"] = inspect.Signature(listed, return_annotation=returned)
        asked.__annotations__ = {item.name: item.type for item in items} | {"return": returned}
        lines = [f"{item.name}\n    {item.metadata['help']}" for item in items]
        asked.__doc__ = "\n".join([inspect.getdoc(question) or "", "", "Parameters", "----------", *lines])
        return suggesting(asked)

    return decorate
