"""`clew run`: runs a script as `python` would, with its recursion watched."""

from __future__ import annotations

import atexit
import builtins
import getopt
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from clew.recursion.depth import deepen, frames_left, hide_added_frames
from clew.recursion.imports import give_way_to
from clew.recursion.originals import ORIGINALS, why_not_original
from clew.recursion.sampler import SAMPLER
from clew.recursion.sites import Settings
from clew.recursion.stubs import hide_frames

__builtins__ = ORIGINALS

HELP = """\
Usage: clew run [--workers N] [--stats] SCRIPT [ARGS]...

  Run a script as `python SCRIPT ARGS` would, but with every recursive function in it, and in the
  modules beside it, made fast.

Options:
  --workers N  Use so many cores for a long call. By default, all.
  --stats      At the end, say what was compiled, and why the rest was not.
  -h, --help   Show this message and exit."""
BAD_INPUT, MAX_WORKERS = 2, 1024


def run_script(words: list[str]) -> None:
    """Make this process the script's, given the words after `clew run`. It ends as that would."""
    try:
        pairs, argv = getopt.getopt(words, "h", ["help", "stats", "workers="])
        options = dict(pairs)
        if options.keys() & {"-h", "--help"}:
            return print(HELP)
        settings = Settings(worker_count(options.get("--workers")))
        if not argv:
            raise ValueError("run needs a script, as in: clew run homework.py")
        with open(argv[0], "rb") as file:
            source = file.read()
    except (getopt.GetoptError, ValueError, OSError) as error:
        reason = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
        print(f"clew: {reason}", file=sys.stderr)
        raise SystemExit(BAD_INPUT) from None
    path = os.path.join(os.getcwd(), argv[0])
    if sys.platform == "win32":  # Only there does Python tidy the name.
        path = os.path.abspath(path)
    folder = os.path.dirname(os.path.realpath(path))
    SAMPLER.folders |= dict.fromkeys(places_of(path), settings)
    SAMPLER.watch()
    if "--stats" in options:
        atexit.register(print_stats)
    sys.argv = argv
    if not sys.flags.safe_path:
        sys.path[0] = folder
        give_way_to(folder)
    return run_as_main(source, path)


def places_of(path: str) -> list[str]:
    """How the file names of a script's own code begin: it, and the modules beside it."""
    return [path, os.path.join(os.path.dirname(os.path.realpath(path)), "")]


def worker_count(word: str | None) -> int | None:
    if word is not None and not (word.isdecimal() and 1 <= int(word) <= MAX_WORKERS):
        raise ValueError(f"--workers must be a whole number from 1 to {MAX_WORKERS}, not {word!r}")
    return None if word is None else int(word)


def run_as_main(source: bytes, path: str) -> None:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, main.__loader__ = path, SourceFileLoader("__main__", path)
    vars(main)["__builtins__"] = builtins
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    if sys.version_info < (3, 15):
        vars(main)["__cached__"] = None
    deepen(sys.getrecursionlimit() - frames_left() - 1)
    hide_added_frames()
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(main))
    except BaseException as error:
        hide_frames()
        hook, own = sys.excepthook, error.__traceback__
        sys.excepthook = lambda cls, error, _: hook(
            cls, BaseException.with_traceback(error, own), own
        )
        raise


# CPython keeps frames in small chunks, and asks the system for one each time that a recursion
# crosses into it. This frame is so large that its chunk has room for all those above it.
run_as_main.__code__ = run_as_main.__code__.replace(co_stacksize=1 << 17)


def print_stats() -> None:
    lines = [site.summary() for site in SAMPLER.sites.values()]
    if reason := why_not_original():
        lines.append(f"recursion runs as Python, because {reason}")
    for line in lines or ["no recursion ran long"]:
        print(f"clew: {line}", file=sys.__stderr__)
