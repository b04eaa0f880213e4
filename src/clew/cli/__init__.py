"""The command line: `clew VERB PUZZLE ARGS [OPTIONS]`."""

import errno
import gc
import io
import os
import sys
import threading
import traceback
import warnings
from typing import Any, NoReturn

import click

from clew.cli.output import Exit, say
from clew.cli.running import run as run_command
from clew.cli.status import status as status_command
from clew.cli.verbs import VERBS
from clew.cli.viewing import VIEWS
from clew.results import InputError, ProblemError


@click.group(
    commands=[*VERBS, *VIEWS, run_command, status_command],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="clew")
def clew() -> None:
    """Ask a question of a puzzle: one from the catalog, or your own as FILE.py:CLASS.

    \b
      clew run homework.py
      clew count queens 12
      clew solve queens 8 --place 0,3
      clew list my_puzzle.py:Langford 7 --limit 5

    Exit status: 0 answered, 1 proved that there is no solution, 2 bad input, 3 stopped by a
    limit, 130 interrupted.
    """


def main(args: list[str] | None = None) -> NoReturn:
    """Run a command line as the whole process, and exit with its status."""
    sys.set_int_max_str_digits(0)  # a count may have any length
    gc.freeze()  # what was imported, so that no collection, not even the last, walks it
    gc.set_threshold(50_000)  # or every batch of solutions is walked again and again
    warnings.showwarning = show_warning
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = run(sys.argv[1:] if args is None else args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("interrupted")
        status = Exit.INTERRUPTED
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
        status = Exit.ANSWERED
    if status in (Exit.LIMIT, Exit.INTERRUPTED) and threading.active_count() > 1:
        sys.stdout.flush()
        if writing := getattr(sys.modules.get("clew.engine.disk_cache"), "WRITING", None):
            writing.acquire(timeout=1)  # or half a file could stay in the cache
        os._exit(status)  # without waiting for a compile or a reader that nobody needs now
    sys.exit(status)


def run(args: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        with clew.make_context("clew", args) as context:
            return int(clew.invoke(context))
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        say(" ".join(error.format_message().split()))
    except (InputError, ProblemError) as error:
        say(str(error))
    except Exception as error:
        if is_closed_pipe(error):
            raise
        traceback.print_exc()  # from the user's own class; status 1 would claim "no solution"
    return Exit.BAD_INPUT


def is_closed_pipe(error: Exception) -> bool:
    """Windows calls that an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    say(f"warning: {message}")
