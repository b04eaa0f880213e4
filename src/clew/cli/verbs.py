"""The verbs. Each works on any problem."""

import sys
from collections.abc import Callable
from contextlib import closing
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import click

from clew.cli import tallies
from clew.cli.commands import verb
from clew.cli.output import Exit, Lines, save, say, summary, to_json, to_text
from clew.cli.parameters import BYTES, EXPECTS_ONE, Output, method_option, number
from clew.problem import Problem, defines
from clew.results import Best, Incomplete, InputError, Interval
from clew.search.api import Search
from clew.search.options import MAX_DEPTH, Engine

Action = Callable[..., int]
SEARCH_OPTIONS = [
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--stats", is_flag=True, help="Report nodes, tests, time and method on stderr."),
    method_option,
    click.option(
        "--max-cost", type=number, metavar="COST", help="Leave out the solutions that cost more."
    ),
    click.option(
        "--workers", type=int, metavar="N", help="Threads or processes. [default: one a core]"
    ),
    click.option("--timeout", type=float, metavar="SECONDS", help="Give up after this long."),
    click.option("--max-nodes", type=int, metavar="N", help="Give up after this many nodes."),
    click.option(
        "--max-depth",
        default=MAX_DEPTH,
        metavar="N",
        help="Give up on a longer path.",
        show_default=True,
    ),
    click.option(
        "--max-memory", type=BYTES, help="For states, as in 2G. [default: half of what is free]"
    ),
    click.option(
        "--engine",
        type=click.Choice(get_args(Engine)),
        default="auto",
        help="When to compile: once it pays, never, or at once.",
    ),
    click.option(
        "--progress/--no-progress", default=None, help="Show a bar. [default: on a terminal]"
    ),
    click.option("--cluster", metavar="ADDRESS", help="Search on this Dask scheduler's workers."),
]
checkpoint_option = click.option(
    "--checkpoint", metavar="FILE", help="Keep the run in this file, and resume from it."
)
seed_option = click.option("--seed", type=int, metavar="N", help="Get the same result each time.")
draw_option = click.option(
    "--draw/--no-draw", default=None, help="Show pictures, or each solution on one line."
)
output_option = click.option("--output", type=Output(".svg"), help="Save the picture as well.")


def search_options(action: Action) -> Action:
    """Adds the options that every searching verb has."""
    for option in reversed(SEARCH_OPTIONS):
        action = option(action)
    return action


class Inquiry:
    """One search on the command line, and how it reports its end."""

    def __init__(
        self,
        problem: Problem,
        as_json: bool,
        stats: bool,
        output: Path | None = None,
        **options: Any,
    ) -> None:
        self.search = Search(problem, **options)
        self.as_json, self.shows_stats, self.output = as_json, stats, output
        if output and not defines(self.search.problem, "picture"):
            raise InputError(f"{type(problem).__name__} has no picture to save")

    def draws(self, wanted: bool | None, default: bool = True) -> bool:
        """Whether solutions are printed as pictures, given `--draw` or `--no-draw`."""
        can = defines(self.search.problem, "picture") and not self.as_json
        return can and (default if wanted is None else wanted)

    def pictures(self, draws: bool) -> bool:
        """Whether the search must make pictures, to print or to save."""
        return draws or self.output is not None

    def keep(self, found: list[Any], draws: bool) -> list[Any]:
        """Save the pictures if that was asked, and drop them unless they are to be drawn."""
        if not (self.output and found):
            return found
        from clew.scene.svg import document

        if any(picture is None for _, picture in found):
            raise InputError("this solution has no picture to save")
        save(self.output, document(*[picture for _, picture in found]))
        return found if draws else [solution for solution, _ in found]

    def finish(self, status: Exit, text: str | None = None, **fields: Any) -> int:
        """Print the answer, as the text or as these fields in JSON, and return the status."""
        if self.as_json and fields:
            stats = {k: v for k, v in vars(self.search.stats).items() if k != "spare_weight"}
            print(to_json({**fields, "complete": status != Exit.LIMIT, "stats": stats}))
        elif text is not None:
            print(text)
        elif status == Exit.NO_SOLUTION:
            say("there is no solution")
        if self.shows_stats:
            say(summary(self.search.stats))
        return status

    def give_up(self, limit: Incomplete, found: str, /, **fields: Any) -> int:
        """Say which limit stopped the search, and what it had found."""
        say(f"incomplete ({found}): {limit}")
        return self.finish(Exit.LIMIT, **fields)


def drawn(pairs: list[Any]) -> list[str]:
    """Pictures of solutions, each with a blank line after it."""
    return [to_text(*pair) + "\n" for pair in pairs]


@verb("count", keys=["count"])
@checkpoint_option
@search_options
def count(problem: Problem, **options: Any) -> int:
    """Count the solutions exactly."""
    inquiry = Inquiry(problem, **options)
    try:
        total = inquiry.search.count()
    except Incomplete as limit:
        return inquiry.give_up(limit, f"{limit.found} so far", count=None, found=limit.found)
    return inquiry.finish(Exit.ANSWERED, str(total), count=total)


@verb("tally", keys=["tally"])
@click.option(
    "--by", required=True, metavar="NAME", help="The problem's method that gives a state's key."
)
@click.option("--b-file", is_flag=True, help="Print two plain columns, as the OEIS takes them.")
@checkpoint_option
@search_options
def tally(problem: Problem, by: str, b_file: bool, **options: Any) -> int:
    """Count the solutions for each value of a key, such as their length."""
    if b_file and options["as_json"]:
        raise click.UsageError("give --b-file or --json, not both")
    inquiry = Inquiry(problem, **options)
    try:
        found = inquiry.search.tally(by)
    except Incomplete as limit:
        so_far = [*limit.found.items()]
        return inquiry.give_up(limit, f"{limit.found.total()} so far", tally=None, found=so_far)
    text = tallies.b_file(found) if b_file else tallies.table(found, by)
    return inquiry.finish(Exit.ANSWERED, text or None, tally=[*found.items()])


@verb("solve", keys=["solution"])
@output_option
@draw_option
@search_options
def solve(problem: Problem, draw: bool | None, **options: Any) -> int:
    """Find the first solution, or prove that there is none."""
    inquiry = Inquiry(problem, **options)
    draws = inquiry.draws(draw)
    if click.get_current_context().obj == EXPECTS_ONE:
        return solve_and_judge(inquiry, draws)
    try:
        found = inquiry.search.solve(pictures=inquiry.pictures(draws))
    except Incomplete as limit:
        return inquiry.give_up(limit, "there may still be a solution", solution=None)
    if not inquiry.search.stats.solutions:
        return inquiry.finish(Exit.NO_SOLUTION, solution=None)
    [found] = inquiry.keep([found], draws)
    return inquiry.finish(
        Exit.ANSWERED, to_text(*found) if draws else to_text(found), solution=found
    )


def solve_and_judge(inquiry: Inquiry, draws: bool) -> int:
    """Go on past the first solution, to say whether it is the only one."""
    found: list[Any] = []
    status, verdict = Exit.ANSWERED, "unique"
    try:
        found += islice(inquiry.search.solutions(pictures=inquiry.pictures(draws)), 2)
    except Incomplete as limit:
        if not found:
            return inquiry.give_up(limit, "there may still be a solution", solution=None)
        say(f"incomplete (there may be another solution): {limit}")
        status, verdict = Exit.LIMIT, "not proved unique"
    if not found:
        return inquiry.finish(Exit.NO_SOLUTION, "no solution", solution=None, unique=False)
    [first] = inquiry.keep(found[:1], draws)
    text = to_text(*first) + "\n" if draws else to_text(first) + " "
    unique = None if status is Exit.LIMIT else len(found) == 1
    text += "not unique" if found[1:] else verdict
    return inquiry.finish(status, text, solution=first, unique=unique)


@verb("list", keys=[])
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Stop after this many.")
@draw_option
@search_options
def list_(problem: Problem, limit: int | None, draw: bool | None, **options: Any) -> int:
    """List the solutions as they are found: drawn in a terminal, one a line in a pipe."""
    inquiry = Inquiry(problem, **options)
    draws = inquiry.draws(draw, default=sys.stdout.isatty())
    printer = None if draws else Lines(inquiry.as_json)
    left = sys.maxsize if limit is None else limit
    try:
        with closing(inquiry.search.batches(pictures=draws, printer=printer)) as batches:
            while left and (batch := next(batches, [])[:left]):
                print("\n".join(drawn(batch) if draws else batch), flush=True)
                left -= len(batch)
    except Incomplete as stop:
        return inquiry.give_up(stop, f"{stop.found} so far")
    if not left:
        inquiry.search.stats.solutions = limit or 0
    return inquiry.finish(Exit.ANSWERED)


@verb("best", keys=["solution", "cost"])
@checkpoint_option
@output_option
@draw_option
@search_options
def best(problem: Problem, draw: bool | None, **options: Any) -> int:
    """Find the cheapest solution, and prove that none is cheaper."""
    inquiry = Inquiry(problem, **options)
    draws = inquiry.draws(draw)

    def keep(found: Best) -> Best:
        return found._replace(solution=inquiry.keep([found.solution], draws)[0])

    def show(found: Best) -> str:
        text = to_text(*found.solution) if draws else to_text(found.solution)
        doubt = "" if found.proved else " (not proved best)"
        return f"{text}\ncost {to_text(found.cost)}{doubt}"

    try:
        found = inquiry.search.best(pictures=inquiry.pictures(draws))
    except Incomplete as limit:
        limit.found = limit.found and keep(limit.found)
        if limit.found and not inquiry.as_json:
            print(show(limit.found))
        solution, cost = limit.found or (None, None)
        doubt = "there may be a better one"
        doubt += "" if limit.bound is None else f", but none below {to_text(limit.bound)}"
        return inquiry.give_up(limit, doubt, solution=solution, cost=cost, bound=limit.bound)
    if found is None:
        return inquiry.finish(Exit.NO_SOLUTION, solution=None, cost=None)
    found = keep(found)
    return inquiry.finish(Exit.ANSWERED, show(found), solution=found.solution, cost=found.cost)


@verb("sample", keys=[])
@click.option(
    "-k", "--samples", "k", type=click.IntRange(min=1), default=1, metavar="K", help="How many."
)
@seed_option
@output_option
@draw_option
@search_options
def sample(problem: Problem, k: int, seed: int | None, draw: bool | None, **options: Any) -> int:
    """Draw solutions at random, independently and exactly uniformly."""
    inquiry = Inquiry(problem, **options)
    draws = inquiry.draws(draw, default=k == 1 or sys.stdout.isatty())
    try:
        found = inquiry.keep(
            inquiry.search.sample(k, seed, pictures=inquiry.pictures(draws)), draws
        )
    except Incomplete as limit:
        return inquiry.give_up(limit, "nothing drawn")
    text = "\n".join(drawn(found) if draws else Lines(inquiry.as_json).lines(found)).rstrip("\n")
    return inquiry.finish(Exit.ANSWERED, text) if found else inquiry.finish(Exit.NO_SOLUTION)


@verb("estimate", keys=["nodes", "solutions", "seconds"])
@seed_option
@search_options
def estimate(problem: Problem, seed: int | None, **options: Any) -> int:
    """Guess the size of a count, and how long it would take here."""
    inquiry = Inquiry(problem, **options)
    try:
        guess = inquiry.search.estimate(seed)
    except Incomplete as limit:
        return inquiry.give_up(limit, "no estimate", nodes=None, solutions=None, seconds=None)
    ranges = {"nodes": guess.nodes, "solutions": guess.solutions, "seconds": guess.seconds}
    text = "\n".join(f"{name:<10}{about(interval)}" for name, interval in ranges.items())
    fields = {name: interval._asdict() for name, interval in ranges.items()}
    return inquiry.finish(Exit.ANSWERED, text, **fields, probes=guess.probes)


def about(interval: Interval) -> str:
    """A guess and its range, to three digits."""
    value, low, high = (f"{Decimal(number):.3g}" for number in interval)
    if interval.low < interval.high:
        return f"about {value} ({low} to {high})"
    return str(interval.value) if isinstance(interval.value, int) else value


VERBS: list[click.Command] = [count, tally, solve, list_, best, sample, estimate]
