"""The group of commands, and the exit status for each way in which one can end."""

from __future__ import annotations

import gc
from dataclasses import MISSING, Field
from importlib import import_module
from typing import Any

import click

from certify.cli.start import BAD_INPUT, DECIDED, REJECTED, UNDECIDED
from certify.cli.streams import begin_report, give_up
from certify.exact.errors import InputError, OutOfTime, Rejected, Undecided
from certify.questions.commands import COMMANDS, Command
from certify.runtime import interruption

_TYPES = {"N": int, "M": int, "K": int, "S": float, "GB": float}  # by metavar; any other value stays a text


class Grouped(click.Command):
    allow_extra_args = True  # so that they are refused below, with advice

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            advice = 'Put quotes around a name, a matrix or a statement that has blanks, as in "paley 13".'
            raise click.UsageError(f"The argument {ascii(ctx.args[0])[:40]} is one too many. {advice}")
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from certify.cli.help import write_options

        write_options(self, ctx, formatter)


def _parameter(item: Field[Any]) -> click.Parameter:
    """A field of a class of options, as the command line takes it."""
    flag, about = "--" + item.name.rstrip("_").replace("_", "-"), item.metadata
    if shown := about.get("argument"):
        count = -1 if shown.endswith("...") else 1
        return click.Argument([item.name], metavar=shown, nargs=count, required=item.default is MISSING)
    if "metavar" not in about and "choices" not in about:
        switch = flag if item.default is False else f"{flag}/--no-{flag[2:]}"
        return click.Option([item.name, switch], is_flag=True, default=item.default, help=about["help"])
    kind = (
        click.Choice(about["choices"], case_sensitive=False)
        if "choices" in about
        else _TYPES.get(about["metavar"], str)
    )
    names = [item.name, flag, *about.get("short", "").split()]
    return click.Option(names, type=kind, default=item.default, metavar=about.get("metavar"), help=about["help"])


def _command(name: str, command: Command) -> click.Command:
    """A command takes the options of its function. All but three of them print a result in the same way."""
    from certify.cli.shared import ask
    from certify.questions.keywords import declared

    if (kind := command.options) is None:
        own: click.Command = import_module(f"certify.cli.{name}").command
        return own

    def callback(as_json: bool, **given: Any) -> int:
        if not gc.isenabled():  # as `start.main` leaves it
            gc.freeze()
            gc.enable()
        if name == "hunt":
            from certify.cli import hunt

            return hunt.run(as_json, **given)
        if name == "verify":
            from certify.cli import verify

            return verify.run(as_json=as_json, **given)
        return ask(command.function, kind(**given), as_json)

    as_json = click.Option(["as_json", "--json"], is_flag=True, help="Print one JSON object and nothing else.")
    return Grouped(name, callback=callback, params=[*map(_parameter, declared(kind)), as_json], help=kind.__doc__)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := cmd_name.lower()) not in COMMANDS:
            from certify.logic.spelling import suggestion

            advice = suggestion(name, COMMANDS) or f" The commands are {', '.join(COMMANDS)}."
            raise click.UsageError(f"There is no command {ascii(cmd_name)[:40]}.{advice}")
        return _command(name, COMMANDS[name]())


@click.group(
    cls=Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 110,
        "token_normalize_func": str.lower,
    },
)
@click.version_option(package_name="subspace-certify")
def certify() -> None:
    """Prove, in exact arithmetic, whether a dictionary meets the conditions for subspace-sparse recovery.

    For a command's options and an example, run: certify COMMAND --help

    Exit status: 0 decided, or valid; 1 --require is false, or no example exists; 2 bad input; 3 undecided;
    4 certificate rejected.
    """


def run() -> int:
    begin_report()
    try:
        with interruption.deferring():
            return int(certify.main(prog_name="certify", standalone_mode=False) or DECIDED)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except (click.ClickException, InputError) as error:
        message, status = error.format_message() if isinstance(error, click.ClickException) else str(error), BAD_INPUT
    except (OutOfTime, click.Abort, MemoryError) as error:
        cause = {OutOfTime: "Time ran out", MemoryError: "Memory ran out"}.get(type(error), "Interrupted")
        message, status = f"{cause} before there was anything to report.", UNDECIDED
    except Undecided as error:
        message, status = f"There is no more to report: {error}.", UNDECIDED
    except Rejected as error:
        message, status = f"{error}. This is a fault in certify; please report it.", REJECTED
    except OSError as error:
        message, status = f"Cannot write the report: {error.strerror}.", BAD_INPUT
    from certify.notation.words import printable

    return give_up(printable(message), status)
