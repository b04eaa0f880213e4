"""Makes the problem for a command: from `FILE.py:CLASS ARGS`, and within its timeout."""

import ast
import importlib.util
import inspect
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from clew.problem import Problem
from clew.results import Incomplete, InputError, Stats
from clew.search.options import Options

GRACE_SECONDS = 1.0  # so that even a very short timeout gets as far as searching


def made_in_time(make: Callable[[], Any], timeout: float) -> tuple[Any, float]:
    """A puzzle that is read or generated within the timeout, and the seconds left to search it.

    A reader cannot be interrupted, so one that is late is left behind, to end with the process.
    """
    from concurrent.futures import Future

    def work() -> None:
        try:
            future.set_result(make())
        except BaseException as error:
            future.set_exception(error)

    Options(timeout=timeout)  # which refuses a bad one
    future: Future[Any] = Future()
    began, thread = time.perf_counter(), threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(min(max(timeout, GRACE_SECONDS), threading.TIMEOUT_MAX))
    seconds = time.perf_counter() - began
    if not future.done():
        message = f"stopped by timeout at {timeout:,g} s, while preparing the search"
        raise Incomplete(message, "timeout", None, Stats(seconds=seconds))
    if seconds > GRACE_SECONDS:
        timeout = round(max(timeout - (seconds - GRACE_SECONDS), GRACE_SECONDS), 1)
    return future.result(), timeout


def command_for(name: str) -> click.Command:
    """The command that makes a problem from the file and class in that name."""

    @click.command()
    @click.argument("args", nargs=-1)
    def puzzle(args: tuple[str, ...]) -> Problem:
        """Your own clew.Problem, from a Python file.

        ARGS go to the class, by position or as NAME=VALUE. Each is read as a Python literal if it
        is one, and otherwise as text. CLASS may also name a problem, or a function that makes one.
        """
        return construct(find(name), name, args)

    return puzzle


def find(target: str) -> Any:
    """Run the file of `FILE.py:NAME`, and return what it defines under the name."""
    file, _, name = target.rpartition(".py:")
    if not (file and name):
        raise InputError(f"name a class after the file, as in {target.rstrip(':')}:MyPuzzle")
    path = Path(f"{file}.py")
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    module_name = path.stem if path.stem not in sys.modules else f"{path.stem}_puzzle"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))  # for modules beside it
    # Python's own cache misses an edit that keeps a file's size, within the same second.
    sys.dont_write_bytecode = True
    spec.loader.exec_module(module)
    if not hasattr(module, name):
        classes = [
            k for k, v in vars(module).items() if isinstance(v, type) and Problem in v.__mro__[1:]
        ]
        raise InputError(f"{path} has no {name}; its problems are: {', '.join(classes) or 'none'}")
    return getattr(module, name)


def arguments(maker: Any, name: str, texts: tuple[str, ...]) -> tuple[list[Any], dict[str, Any]]:
    """The positional and keyword arguments in some texts, if the maker takes them."""
    args, keywords = [], {}
    for text in texts:
        key, equals, value = text.partition("=")
        if equals and key.isidentifier():
            keywords[key] = literal(value)
        else:
            args.append(literal(text))
    try:
        inspect.signature(maker).bind(*args, **keywords)
    except TypeError as error:
        raise InputError(f"{name}: {error}") from None
    return args, keywords


def construct(maker: Any, name: str, texts: tuple[str, ...]) -> Problem:
    """The problem that a class or function makes of these arguments, or that `maker` is."""
    if inspect.isabstract(maker):
        raise InputError(f"{name} lacks the hooks {', '.join(sorted(maker.__abstractmethods__))}")
    if callable(maker):
        args, keywords = arguments(maker, name, texts)
        maker = maker(*args, **keywords)
    elif texts:
        raise InputError(f"{name} takes no arguments")
    if not isinstance(maker, Problem):
        raise InputError(f"{name} is not a clew.Problem")
    return maker


def literal(text: str) -> Any:
    """The value of a Python literal. Any other text stands for itself."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
