"""Runs the script or the function that `clew explore` is given."""

from __future__ import annotations

import inspect
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clew.cli.loading import arguments, construct, find
from clew.cli.output import Exit
from clew.problem import Problem
from clew.results import InputError, ProblemError

if TYPE_CHECKING:
    from clew.explorer.page import Exploration
    from clew.explorer.scripts import Script
    from clew.explorer.tracing import Tracer


def program(name: str) -> click.Command:
    """The command that gives a problem, or the exploration of a program that it has run."""

    @click.command()
    @click.argument("args", nargs=-1)
    def script(args: tuple[str, ...]) -> Exploration:
        """The recursive functions of a Python script, as it runs.

        ARGS go to the script. Write -- before any that begin with a dash.
        """
        if not Path(name).is_file():
            raise InputError(f"there is no file {name}")
        refuse_problem_options()
        (recorder := recorder_for(name)).run_file([*args])
        return explored(recorder, f"for a clew.Problem, name its class, as in {name}:MyPuzzle")

    @click.command()
    @click.argument("args", nargs=-1)
    def named(args: tuple[str, ...]) -> Problem | Exploration:
        """Your own clew.Problem or function, from a Python file.

        ARGS go to it, by position or as NAME=VALUE. Each is read as a Python literal if it is one,
        and otherwise as text.
        """
        found = find(name)
        if not inspect.isfunction(inspect.unwrap(found)):
            return construct(found, name, args)
        return call(found, name, args)

    return named if ".py:" in name else script


def recorder_for(file: str, tracer: Tracer | None = None) -> Script:
    from clew.explorer.page import TIMEOUT
    from clew.explorer.recording import MAX_STEPS, Limits
    from clew.explorer.scripts import Script
    from clew.search.options import Options

    given = {k: v for k, v in click.get_current_context().params.items() if v is not None}
    timeout = Options(timeout=given.get("timeout", TIMEOUT)).timeout
    limits = Limits(
        given.get("max_steps", tracer.limits.max_steps if tracer else MAX_STEPS), timeout
    )
    return Script(file, limits, given.get("function"))


def call(function: Any, name: str, texts: tuple[str, ...]) -> Problem | Exploration:
    """The problem that a function makes, or else its calls."""
    from clew.explorer.tracing import tracer_of

    args, keywords = arguments(function, name, texts)
    inner, tracer = inspect.unwrap(function), tracer_of(function)
    for thing in inner.__globals__.values():  # the file may have made calls of its own
        while callable(thing) and hasattr(thing, "__wrapped__") and not isinstance(thing, type):
            getattr(thing, "cache_clear", bool)()
            thing = thing.__wrapped__
    recorder = recorder_for(name.rpartition(".py:")[0] + ".py", tracer)
    recorder.entry = inner.__code__
    result = recorder.run(lambda: function(*args, **keywords))
    if isinstance(result, Problem):
        return result
    refuse_problem_options()
    advice = 'if a memo answered it, put the file\'s own calls under `if __name__ == "__main__":`'
    return explored(recorder, advice)


def refuse_problem_options() -> None:
    options = click.get_current_context().params
    if options["goal"] or options["method"]:
        raise InputError("--goal and --method are for a problem, and not for a function")


def explored(recorder: Script, advice: str) -> Exploration:
    from clew.explorer.page import of_script

    if exploration := of_script(recorder):
        return exploration
    if recorder.error:
        raise click.exceptions.Exit(report(recorder.error))
    raise InputError(recorder.excuse(advice))


def report(error: BaseException) -> Exit:
    """Print the traceback of the user's own code."""
    from clew.explorer.listing import own_traceback

    if isinstance(error, InputError | ProblemError):
        raise error
    print(own_traceback(error), end="", file=sys.stderr)
    return Exit.BAD_INPUT
