"""The verbs that show a search: `explore`, `watch` and `compare`; and `playground`."""

import os
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from clew.cli.commands import PUZZLES, Verb, verb
from clew.cli.output import Exit, save, say, to_json
from clew.cli.parameters import Output, method_option
from clew.cli.programs import program, report
from clew.problem import Problem
from clew.results import Incomplete, InputError

goal_option = click.option(
    "--goal",
    type=click.Choice(["all", "first", "best"]),
    help="What to search for. [default: all, or first if no state is entered twice]",
)


class TakesPrograms(Verb):
    """It also takes a script, or as FILE.py:NAME a function, and runs that."""

    def list_commands(self, context: click.Context) -> list[str]:
        return [*super().list_commands(context), "SCRIPT.py"]

    def puzzle(self, name: str) -> click.Command:
        return super().puzzle(name) if name in PUZZLES or ".py" not in name else program(name)


@verb("explore", kind=TakesPrograms)
@click.option(
    "--output",
    type=Output(".html", ".htm", ".dot", ".gv"),
    help="Save the page as FILE.html, or the tree as FILE.dot. [default: open a browser]",
)
@goal_option
@method_option
@click.option("--function", metavar="NAME", help="Of a script's functions, show just this one.")
@click.option("--max-steps", type=int, metavar="N", help="Cut the trace here. [default: 100000]")
@click.option("--timeout", type=float, metavar="SECONDS", help="Or after this long. [default: 10]")
def explore(problem: Any, output: Path | None, function: str | None, **options: Any) -> int:
    """Step through a search in a browser: its code, board, tree and call stack."""
    from clew.explorer import page

    if isinstance(problem, page.Exploration):
        exploration = problem
    elif function is not None:
        raise InputError("--function is for a script, as in: clew explore homework.py")
    else:
        exploration = page.record(problem, **{k: v for k, v in options.items() if v is not None})
    for notice in exploration.recording.notices():
        say(notice[0].lower() + notice[1:])
    if output:
        save(output, exploration.text_for(output))
    else:
        open_in_browser(exploration.html())
    return report(exploration.error) if exploration.error else Exit.ANSWERED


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


@click.command()
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the playground as a static site, and serve nothing.",
)
@click.option(
    "--pyodide",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="A copy of Pyodide, for use with no network. [default: its official distribution]",
)
@click.option("--port", default=8642, type=click.IntRange(0, 65535), metavar="N", show_default=True)
def playground(output: Path | None, pyodide: Path | None, port: int) -> int:
    """Edit and explore a program in a browser, which also runs it."""
    import webbrowser

    from clew.explorer.playground import site

    files = site.files(pyodide)
    if output:
        site.write(files, output)
        return Exit.ANSWERED
    with site.server(files, port) as server:
        print(address := f"http://127.0.0.1:{server.server_port}/", flush=True)
        say("the playground is at that address, until you press Ctrl-C")
        # A browser in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    return Exit.ANSWERED


VIEWS: list[click.Command] = [explore, watch, compare, playground]
