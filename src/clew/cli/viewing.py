"""The verbs that show a search: `explore`, `watch` and `compare`."""

import inspect
import os
import sys
from collections.abc import Generator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from clew.cli.commands import PUZZLES, Verb, verb
from clew.cli.loading import arguments, construct, find
from clew.cli.output import Exit, save, say, to_json
from clew.cli.parameters import Output, method_option
from clew.problem import Problem
from clew.results import Incomplete, InputError

goal_option = click.option(
    "--goal",
    type=click.Choice(["all", "first", "best"]),
    help="What to search for. [default: all, or first if no state is entered twice]",
)


class TakesFunctions(Verb):
    """Its FILE.py:NAME may also be a traced function, which it calls."""

    def puzzle(self, name: str) -> click.Command:
        command = super().puzzle(name)
        if name not in PUZZLES:
            command.callback = lambda args: problem_or_call(name, args)
        return command


def problem_or_call(name: str, texts: tuple[str, ...]) -> Any:
    """The problem of that name, or a traced function that has now been called."""
    from clew.explorer.recording import checked_steps
    from clew.explorer.tracing import tracer_of

    found = find(name)
    if not (tracer_of(found) or inspect.isfunction(found)):
        return construct(found, name, texts)
    args, keywords = arguments(found, name, texts)
    if not (tracer := tracer_of(found)):
        if isinstance(problem := found(*args, **keywords), Problem):
            return problem
        raise InputError(f"{name} returns no clew.Problem: to see its calls, mark it @clew.traced")
    tracer.latest = None  # the file may have made calls of its own
    if (max_steps := click.get_current_context().params["max_steps"]) is not None:
        tracer.max_steps = checked_steps(max_steps)
    try:
        result = found(*args, **keywords)
        for _ in result if isinstance(result, Generator) else ():
            if not tracer.latest or tracer.latest.recording.cut:
                break
    except Exception as error:  # the page shows how it came about
        if not (tracer.latest and tracer.latest.recording.steps):
            raise  # from the first picture, before the function began
        say(f"warning: {tracer.name} raised {error!r}")
    return found


@verb("explore", kind=TakesFunctions)
@click.option(
    "--output",
    type=Output(".html", ".htm", ".dot", ".gv"),
    help="Save the page as FILE.html, or the tree as FILE.dot. [default: open a browser]",
)
@goal_option
@method_option
@click.option("--max-steps", type=int, metavar="N", help="Cut the trace here. [default: 100000]")
@click.option("--timeout", type=float, metavar="SECONDS", help="Or after this long. [default: 10]")
def explore(problem: Any, output: Path | None, **options: Any) -> int:
    """Step through the search in a browser: board, decision tree and call stack."""
    from clew.explorer import page

    exploration = page.record(problem, **{k: v for k, v in options.items() if v is not None})
    if cut := exploration.recording.cut:
        say(f"the trace is cut after {len(exploration.recording.steps):,} steps: {cut}")
    if output:
        save(output, exploration.text_for(output))
    else:
        open_in_browser(exploration.html())
    if exploration.error:
        raise exploration.error
    return Exit.ANSWERED


def open_in_browser(page: str) -> None:
    """Save a page in a temporary file, print its name, and open it."""
    import tempfile
    import webbrowser

    with tempfile.NamedTemporaryFile(prefix="clew-", suffix=".html", delete=False) as file:
        file.write(page.encode())
    print(file.name, flush=True)
    if not webbrowser.open(Path(file.name).as_uri()):
        say("found no browser to open that file in")


@verb("watch")
@click.option(
    "--delay", default=0.3, metavar="SECONDS", show_default=True, help="The time for each step."
)
@goal_option
@method_option
@click.option("--max-steps", type=click.IntRange(min=1), metavar="N", help="Stop after this many.")
def watch(
    problem: Problem, delay: float, goal: Any, max_steps: int | None, method: str | None = None
) -> int:
    """Animate the search in the terminal. Ctrl-C stops it."""
    from clew.explorer import terminal
    from clew.explorer.events import Step
    from clew.explorer.observing import TooDeep, Walk
    from clew.explorer.recording import Cut

    if not 0 <= delay <= 3600:
        raise InputError(f"the delay must be from 0 to 3600 seconds, not {delay:g}")
    from rich.console import Console

    is_old = os.environ.get("TERM") == "dumb" or Console().legacy_windows  # with no escape codes
    live = sys.stdout.isatty() and not is_old
    walk = Walk(problem, goal, method)
    watcher = terminal.Watcher(walk, delay, live, live and not os.environ.get("NO_COLOR"))

    def show(step: Step) -> None:
        if watcher.steps == max_steps:
            raise Cut
        watcher(step)

    try:
        with terminal.own_screen(watcher) if live else nullcontext():
            walk.run(show)
    except (Cut, TooDeep):
        say(f"incomplete: stopped after {watcher.steps:,} steps")
        return Exit.LIMIT
    except Incomplete as limit:
        say(f"incomplete: {limit}")
        return Exit.LIMIT
    return Exit.ANSWERED


@verb("compare")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--output", type=Output(".svg"), help="Save a chart as well.")
@click.option(
    "--timeout",
    default=3.0,
    metavar="SECONDS",
    show_default=True,
    help="A rung that needs longer is computed or estimated.",
)
def compare(problem: Problem, as_json: bool, output: Path | None, timeout: float) -> int:
    """Measure each way to solve the puzzle, from brute force to clever."""
    from clew.explorer import chart, comparing
    from clew.explorer.observing import title

    rungs = comparing.compare(problem, timeout)
    print(to_json({"rungs": rungs}) if as_json else chart.table(rungs))
    if output:
        save(output, chart.chart(title(problem), rungs))
    return Exit.ANSWERED


VIEWS: list[click.Command] = [explore, watch, compare]
