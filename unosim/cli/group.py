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


def run_command(arguments: list[str] | None = None) -> int:
    """Run a command, print its notices and the cause of any failure, and return the exit status."""
    status, cause = 0, ""
    NOTICES.addFilter(_tell_notice)
    try:
        unosim.main(arguments, prog_name="unosim", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.Abort as error:  # click's name for Ctrl-C
        status, cause = _failure(error.__cause__ or error)
    except BaseException as error:
        status, cause = _failure(error)
    finally:
        NOTICES.removeFilter(_tell_notice)
    if cause:
        tell(f"Error: {cause}")
    return status


def _tell_notice(record: logging.LogRecord) -> bool:
    """Print a notice, and keep it from any logging that a user's function has set up."""
    tell(record.getMessage())
    return False


def _failure(error: BaseException) -> tuple[int, str]:
    """Return the exit status and the cause. A stop, or a fault of unosim's own, is raised again."""
    match error:
        case _ if is_from_users_code(error):
            return 1, _users_traceback(error)
        case click.NoSuchOption():
            return 2, _no_such_option(error)
        case click.UsageError():
            return 2, printable(error.format_message())
        case InputError():
            return 2, str(error)
        case BrokenPipeError():
            return 1, ""
        case MemoryError():
            return 1, "There is not enough memory."
        case OSError(errno=int(number)) if number in NO_ROOM:  # only stdout does not name itself in an error
            place = quoted(error.filename) if error.filename else "the output"
            return 1, f"Cannot write {place}: {os.strerror(number).lower()}."
        case OSError():
            return 1, printable(str(error))
    raise error


def _users_traceback(error: BaseException) -> str:
    told = traceback.TracebackException.from_exception(error)
    ours = [place for place, frame in enumerate(told.stack, 1) if Path(frame.filename).is_relative_to(PACKAGE)]
    told.stack[:] = [frame for frame in told.stack[max(ours) :] if "runpy" not in frame.filename]
    return "".join(told.format()).rstrip()


def _no_such_option(error: click.NoSuchOption) -> str:
    """Word the refusal here, because click's own guess can be far off."""
    context = error.ctx or click.Context(unosim, info_name="unosim")
    known = [name for option in context.command.get_params(context) for name in option.opts if name.startswith("--")]
    hint = near_miss(error.option_name, known) or f" `{context.command_path} --help` lists them."
    return f"There is no option {quoted(error.option_name)}.{hint}"
