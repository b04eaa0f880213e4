"""Python's own builtins, which a program may replace, as by `builtins.min = ...`.

The compiler and its libraries would then call the program's, so meanwhile nothing is watched or
handed over. A module whose code must still run sets `__builtins__` to these.
"""

import builtins
from typing import Any

CURRENT = vars(builtins)
ORIGINALS: Any = {**CURRENT}
OFTEN_REPLACED = {"breakpoint", "input", "print"}  # and of no use to the compiler

names = [*ORIGINALS]
NEEDED = {
    name: ORIGINALS[name]
    for name in names[: names.index("open") + 1]  # Later ones are from `site`, or a notebook.
    if name.islower() and name[0] != "_" and name not in OFTEN_REPLACED
}


def why_not_original() -> str | None:
    """Which builtin that clew needs is replaced, if any. This calls none of them."""
    if not NEEDED.items() <= CURRENT.items():
        for name, original in NEEDED.items():
            if CURRENT.get(name) is not original:
                return f"the program has replaced the builtin {name}"
    return None
