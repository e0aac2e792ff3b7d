"""The group of commands, and the exit status for each way in which one can end."""

from __future__ import annotations

from importlib import import_module

import click

from certify.cli import BAD_INPUT, DECIDED, UNDECIDED
from certify.exact.errors import InputError, OutOfTime, Undecided

COMMANDS = ("check", "geometry", "sparsity", "cluster", "pursue", "hunt", "verify", "catalog")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"certify.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="subspace-certify")
def certify() -> None:
    """Prove, in exact arithmetic, whether a dictionary meets the conditions for subspace-sparse recovery.

    Exit status: 0 decided, or valid; 1 --require is false, or no example exists; 2 bad input; 3 undecided;
    4 certificate rejected.
    """


def run() -> int:
    try:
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
    except OSError as error:
        message, status = f"Cannot write the report: {error.strerror}.", BAD_INPUT
    from certify.notation.words import printable

    click.echo(f"certify: {printable(message)}", err=True)
    return status
