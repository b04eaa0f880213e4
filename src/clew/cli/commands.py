"""Joins any verb with any puzzle into one command."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from clew.cli.loading import command_for, made_in_time
from clew.cli.output import Exit, say, to_json
from clew.results import Incomplete

PUZZLES = [module.name for module in pkgutil.iter_modules([Path(__file__).with_name("catalog")])]


class Verb(click.Group):
    """Its subcommands are the puzzles. `action` takes the problem and its own options.

    `keys` are those of its answer in JSON, or None if it shows a search and gives no answer.
    """

    def __init__(self, action: click.Command, keys: Sequence[str] | None) -> None:
        super().__init__(action.name, help=action.help, subcommand_metavar="PUZZLE [ARGS]...")
        self.action, self.keys = action, keys

    def list_commands(self, context: click.Context) -> list[str]:
        return [*PUZZLES, "FILE.py:CLASS"]

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.action.format_options(context, formatter)
        puzzles = [(name, self.puzzle(name)) for name in self.list_commands(context)]
        with formatter.section("Puzzles (each has its own --help)"):
            formatter.write_dl([(name, puzzle.get_short_help_str(70)) for name, puzzle in puzzles])

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Let options come before the puzzle too."""
        options = [p for p in self.action.params if isinstance(p, click.Option)]
        valued = {name for option in options if not option.is_flag for name in option.opts}
        if args and args[0].startswith("-"):
            for at, (before, arg) in enumerate(pairwise(args), 1):
                if (
                    arg in PUZZLES or ".py:" in arg or arg.endswith(".py")
                ) and before not in valued:
                    return super().parse_args(context, [arg, *args[:at], *args[at + 1 :]])
        return super().parse_args(context, args)

    def puzzle(self, name: str) -> click.Command:
        """The command that makes the puzzle of that name from its arguments."""
        if name in PUZZLES:
            return importlib.import_module(f"clew.cli.catalog.{name}").puzzle  # type: ignore[no-any-return]
        if ".py" not in name:
            raise click.UsageError(
                f"no puzzle is named {name!r}: use {', '.join(PUZZLES)} or FILE.py:CLASS"
            )
        return command_for(name)

    def get_command(self, context: click.Context, name: str) -> click.Command:
        """One command with the parameters of both the puzzle and the verb."""
        puzzle = self.puzzle(name)
        own = {parameter.name for parameter in puzzle.params}
        # An option that both have is the puzzle's, but one --seed serves the two of them.
        verbs = {parameter.name for parameter in self.action.params} - (own - {"seed"})

        def run(**values: Any) -> Any:
            assert puzzle.callback and self.action.callback
            options = {k: v for k, v in values.items() if k in verbs}
            make = partial(puzzle.callback, **{k: v for k, v in values.items() if k in own})
            try:
                if self.keys is not None and options["timeout"] is not None:
                    made, options["timeout"] = made_in_time(make, options["timeout"])
                else:
                    made = make()
            except Incomplete as limit:
                say(f"incomplete: {limit}")
                if self.keys and options["as_json"]:
                    nothing = dict.fromkeys(self.keys)
                    print(to_json({**nothing, "complete": False, "stats": limit.stats}))
                return Exit.LIMIT
            problems = made if isinstance(made, list) else [made]  # a file may hold many
            writes = options.get("output") or options.get("checkpoint")
            if len(problems) > 1 and (writes or self.name in ("explore", "watch")):
                raise click.UsageError(f"this takes one puzzle, and the file has {len(problems)}")
            return max(self.action.callback(problem, **options) for problem in problems)

        parameters = [*puzzle.params, *(p for p in self.action.params if p.name not in own)]
        settings = {**puzzle.context_settings, "ignore_unknown_options": True}
        return Question(name, settings, run, parameters, puzzle.help)


class Question(click.Command):
    """Takes negative numbers as arguments, and still refuses unknown options."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        known = [name for p in self.get_params(context) for name in (*p.opts, *p.secondary_opts)]
        for arg in args[: args.index("--")] if "--" in args else args:
            name = arg.partition("=")[0]
            if name.startswith("-") and name.lstrip("-")[:1].isalpha() and name not in known:
                raise click.NoSuchOption(name, possibilities=known)
        return super().parse_args(context, args)


def verb(
    name: str, keys: Sequence[str] | None = None, kind: type[Verb] = Verb
) -> Callable[[Callable[..., int]], Verb]:
    """Makes a verb of a function that takes a problem and returns an exit status."""
    return lambda function: kind(click.command(name)(function), keys)
