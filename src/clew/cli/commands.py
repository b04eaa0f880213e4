"""Joins any verb with any puzzle into one command."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

import click

from clew.cli import catalog, loading

PUZZLES = [module.name for module in pkgutil.iter_modules(catalog.__path__)]


class Verb(click.Group):
    """Its subcommands are the puzzles. `action` takes the problem and its own options."""

    def __init__(self, action: click.Command) -> None:
        super().__init__(action.name, help=action.help, subcommand_metavar="PUZZLE [ARGS]...")
        self.action = action

    def list_commands(self, context: click.Context) -> list[str]:
        return [*PUZZLES, "FILE.py:CLASS"]

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.action.format_options(context, formatter)
        puzzles = [(name, self.puzzle(name)) for name in self.list_commands(context)]
        with formatter.section("Puzzles (each has its own --help)"):
            formatter.write_dl([(name, puzzle.get_short_help_str(70)) for name, puzzle in puzzles])

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Let options come before the puzzle too."""
        at = next((at for at, arg in enumerate(args) if arg in PUZZLES or ".py:" in arg), 0)
        if at and args[0].startswith("-"):
            args = [args[at], *args[:at], *args[at + 1 :]]
        return super().parse_args(context, args)

    def puzzle(self, name: str) -> click.Command:
        if name in PUZZLES:
            return importlib.import_module(f"{catalog.__name__}.{name}").puzzle  # type: ignore[no-any-return]
        if ".py" not in name:
            raise click.UsageError(
                f"no puzzle is named {name!r}: use {', '.join(PUZZLES)} or FILE.py:CLASS"
            )
        return loading.command(name)

    def get_command(self, context: click.Context, name: str) -> click.Command:
        puzzle = self.puzzle(name)
        own = {parameter.name for parameter in puzzle.params}
        verbs = {parameter.name for parameter in self.action.params}  # both may take --seed

        def run(**values: Any) -> Any:
            assert puzzle.callback and self.action.callback
            made = puzzle.callback(**{k: v for k, v in values.items() if k in own})
            options = {k: v for k, v in values.items() if k in verbs}
            problems = made if isinstance(made, list) else [made]  # a file may hold many
            if len(problems) > 1 and (options.get("output") or self.name in ("explore", "watch")):
                raise click.UsageError(f"this takes one puzzle, and the file has {len(problems)}")
            return max(self.action.callback(problem, **options) for problem in problems)

        parameters = [*puzzle.params, *(p for p in self.action.params if p.name not in own)]
        return Question(name, {"ignore_unknown_options": True}, run, parameters, puzzle.help)


class Question(click.Command):
    """Takes negative numbers as arguments, and still refuses unknown options."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        known = [name for p in self.get_params(context) for name in (*p.opts, *p.secondary_opts)]
        for arg in args[: args.index("--")] if "--" in args else args:
            name = arg.partition("=")[0]
            if name.startswith("-") and name.lstrip("-")[:1].isalpha() and name not in known:
                raise click.NoSuchOption(name, possibilities=known)
        return super().parse_args(context, args)


def verb(name: str) -> Callable[[Callable[..., int]], Verb]:
    return lambda function: Verb(click.command(name)(function))
