"""The `unosim` command itself, and how each way of failing is told."""

import logging
import os
import sys
import traceback
from pathlib import Path

import click

from unosim.cli.commands import COMMANDS
from unosim.cli.progress import tell
from unosim.errors import NO_ROOM, NOTICES, InputError, is_from_users_code, near_miss, printable, quoted
from unosim.release import RELEASE

PACKAGE = Path(__file__).parents[1]


class _UsersFault(Exception):
    """The user's own code has raised an exception, and this is its traceback."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)  # Click would sort them.

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:  # Tab completion passes over mistakes.
            hint = near_miss(args[0], COMMANDS) or " `unosim --help` lists them."
            raise click.UsageError(f"There is no command {quoted(args[0])}.{hint}")
        return super().resolve_command(ctx, args)


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(RELEASE, prog_name="unosim")
def unosim() -> None:
    """Play millions of games of UNO, and see what a rule really does.

    \b
    Start with:
      unosim run
      unosim compare official +stacking
    """


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def run_command(arguments: list[str] | None = None) -> int:
    """Run a command, print its notices and the cause of any failure, and return the exit status."""
    NOTICES.addHandler(handler := _ToStderr())
    NOTICES.propagate = False
    try:
        status, cause = _outcome(arguments)
    finally:
        NOTICES.removeHandler(handler)
        NOTICES.propagate = True
    if cause:
        tell(f"Error: {cause}")
    return status


def _outcome(arguments: list[str] | None) -> tuple[int, str]:
    try:
        _main(arguments)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.NoSuchOption as error:
        return 2, _no_such_option(error)
    except click.UsageError as error:
        return 2, printable(error.format_message())
    except _UsersFault as error:
        return 1, str(error)
    except InputError as error:
        return 2, str(error)
    except click.Abort as error:
        raise error.__cause__ or error from None  # click's name for Ctrl-C
    except BrokenPipeError:
        return 1, ""
    except MemoryError:
        return 1, "There is not enough memory."
    except OSError as error:
        return 1, _system_failure(error)
    return 0, ""


def _main(arguments: list[str] | None) -> None:
    try:
        unosim.main(arguments, prog_name="unosim", standalone_mode=False)
    except BaseException as caught:
        error = caught.__cause__ if isinstance(caught, click.Abort) and caught.__cause__ else caught
        if not is_from_users_code(error):
            raise
        told = traceback.TracebackException.from_exception(error)
        ours = [place for place, frame in enumerate(told.stack, 1) if Path(frame.filename).is_relative_to(PACKAGE)]
        told.stack[:] = [frame for frame in told.stack[max(ours) :] if "runpy" not in frame.filename]
        raise _UsersFault("".join(told.format()).rstrip()) from None


def _no_such_option(error: click.NoSuchOption) -> str:
    """Word the refusal here, because click's own guess can be far off."""
    context = error.ctx or click.Context(unosim, info_name="unosim")
    known = [name for option in context.command.get_params(context) for name in option.opts if name.startswith("--")]
    hint = near_miss(error.option_name, known) or f" `{context.command_path} --help` lists them."
    return f"There is no option {quoted(error.option_name)}.{hint}"


def _system_failure(error: OSError) -> str:
    if error.errno not in NO_ROOM:
        return printable(str(error))
    # Every file that unosim opens names itself in its errors, which leaves the output.
    place = quoted(error.filename) if error.filename else "the output"
    return f"Cannot write {place}: {os.strerror(error.errno or 0).lower()}."
