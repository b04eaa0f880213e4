"""Runs the editor's program. This is called in the browser, by `web/worker.js`."""

import json
import linecache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import clew
from clew.explorer import page
from clew.explorer.listing import lines_of, own_traceback
from clew.explorer.recording import Limits
from clew.explorer.scripts import Script, name_of

MAX_STEPS = 20_000  # Python is slower in a browser


def run(source: str, function: str | None, folder: str) -> str:
    """As JSON: the explorer's page or why there is none, the recursive functions, and any error."""
    file = Path(folder, "program.py")
    file.write_text(source, encoding="utf-8")
    linecache.clearcache()
    script = Script(str(file), Limits(MAX_STEPS, page.TIMEOUT, are_options=False), function or None)
    asked: list[page.Exploration] = []

    def explore(*args: Any, **options: Any) -> page.Exploration:
        """As in a notebook, what the program explores is shown."""
        asked.append(found := page.record(*args, **options))
        if found.error:
            raise found.error
        return found

    with patch.object(clew, "explore", explore), patch("builtins.input", no_input):
        script.run_file([])
    exploration = asked[-1] if asked else page.of_script(script)
    advice = "the explorer shows a function that does, or the problem in clew.explore(problem)"
    answer = {
        "page": exploration and exploration.html(),
        "excuse": script.excuse(advice),
        "functions": [*dict.fromkeys(map(name_of, script.recursive))],
        "error": script.error and own_traceback(script.error).replace(str(file), file.name),
        "line": script.error and line_of(script.error, script.path),
    }
    return json.dumps(answer)


def no_input(prompt: object = "") -> str:
    raise EOFError("the playground has no input(), so write the value into the program")


def line_of(error: BaseException, file: str) -> int | None:
    """The line of the program at which an error arose."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    own = [line.number for line in lines_of(error.__traceback__) if line.code.co_filename == file]
    return own[-1] if own else None
