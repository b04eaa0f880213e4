"""What to write instead, for each cause that keeps a search in the interpreter.

tests/compiler/test_advice.py follows each piece of advice, and sees that no cause goes without.
"""

import inspect
import re

from clew.engine.origins import CLEW
from clew.problem import Problem, core

LINE, NO_LINE = r"[\w<>]+ \(.*?, line \d+\)", "? (?, line 0)"
OWN_ADVICE = r" \((convert|give|import|loop|make|name|put|return|sort|use) "  # in a cause itself

# Each rewrite, and a pattern for the causes that it cures. The first that matches is given.
ADVICE = {
    # Data that changes
    "take the cache off, or fill a table in __init__": "has a cache|caches |a cache of|cached f",
    "keep it in a field of the problem, and set that in __init__": (
        "not the problem's own|outside the problem|assigns a global|not a plain field"
    ),
    "have retract undo exactly what extend did": "retract does not|is left changed",
    "have solution build a new value, and change nothing": "solution changes",
    # States, choices and costs
    "leave out `revisit = False`, and end each path by a limit in the state": "revisit = False",
    "keep all that changes in the state": "its state in its own fields",
    "make the state of numbers, strings, tuples and frozensets": "states? holds? |must be hashable",
    "offer numbers, strings or tuples that keep their types, such as positions in a list": (
        "offers (something|objects)"
    ),
    "give a number or a tuple of fixed length as the key": "has a tally whose key",
    "have choices, allows and the key of a tally change nothing": "between a solution and its",
    "return one number as the cost": "costs are not|a cost of",
    # Numbers
    "convert the array with .tolist() in __init__": "NumPy",
    "keep numbers smaller, as with `%`, or split a mask into a tuple of masks": (
        "too wide|very wide|numbers of more than|a larger key|has a key that"
    ),
    "keep to whole numbers, as by using `//`": (
        "mixes .*(floats|None or strings)|a float where only whole"
    ),
    "keep the two parts as a pair of ints": "a complex (where|and)|and a complex",
    "add them up in a loop with `+=`": "sums a mixture",
    # Other values
    "loop over `sorted(...)` of the set": "order of a set|hashes of strings",
    "use a tuple or a frozen dataclass as the key": "as a key|has no __hash__",
    "declare every field in the dataclass": "is not a field",
    "use a simple class, with ordinary fields and methods": (
        r"not plain|assigns \.\w+ of|through super|its own way|of a subclass|NotImplemented|"
        r"__bool__|__iter__|over \w+ fields"
    ),
    "compare with `==`": "uses `is`",
    "set it beforehand, keep no iterator in it, and sort a set that it loops over": "may be unset",
    "make a list of it first": "an iterator|zips or reverses",
    "use a flat list, in place of values inside values": "without end|never settle",
    "keep to one type in each variable, list and argument": (
        "several types|keeps .* in one|mix types|depends on the branch|asks for the type"
    ),
    "keep only ints, floats, strings and containers of them, and make the rest where it is used": (
        "stores |as a variable|too many strings"
    ),
    "compare the values themselves, and make the text in solution": "into a string|formats ",
    # The size of the work
    "use a loop, with a list as its stack": "too deeply|recursive in two ways",
    "loop over lists, since a loop over a short tuple is written out in full": "is too long",
    "build less at each step, as by looping over a generator and not a list": "working memory",
    # Statements and calls
    "test for that case with `if`, before it happens": "raises an exception",
    "write it with plain `def`, `if`, `for` and `while`": (
        "uses syntax|uses `|matches |async f|`yield from`|middle of a loop|has a step|"
        "defaultdict of|trips the compiler"
    ),
    "pass the arguments one by one, and leave out the optional ones": "arguments (that|of unknown)",
    "define it before the search": "is not defined",
    "print the solutions that the search returns": "calls print$",
    "draw the numbers in __init__, and keep them in a list": r"calls random(\.\w+)?$|of a Random$",
    "write it out in plain Python, or make a table of its results in __init__": (
        r"calls |(reads|uses) (str)?\."
    ),
    "convert it to a number, string, tuple, list, set or dict in __init__": (
        "(applies|assigns to|compares|deletes|extends|indexes|loops over|puts|replaces|searches|"
        "slices|tests|uses) "
    ),
}


def advised(reason: str, problem: Problem) -> str:
    """Why a problem does not compile, with a rewrite and a line of the user's if it lacks them."""
    told = reason.replace(NO_LINE, "a hook")
    cause, lines = re.subn(LINE, "", told)
    if advice := advice_for(cause):
        told += f" ({advice})"
    if not lines and (advice or re.search(OWN_ADVICE, cause)):
        told += pointer_to(problem, likely_hook(cause))
    return told


def advice_for(cause: str) -> str | None:
    """The rewrite for a cause, unless it gives one itself."""
    if re.search(OWN_ADVICE, cause):
        return None
    return next((advice for advice, causes in ADVICE.items() if re.search(causes, cause)), None)


def likely_hook(cause: str) -> str:
    """The hook that a cause speaks of, or else the one that makes the states."""
    named = re.search(r"\b(start|choices|retract|solution|cost)s?\b", cause)
    return named[1] if named else "choices" if " offers " in cause else "extend"


def pointer_to(problem: Problem, hook: str) -> str:
    """Words that send the reader to a hook's `def`, if the hook is not one of clew's own."""
    code = getattr(inspect.unwrap(getattr(core(problem), hook)), "__code__", None)
    if not code or code.co_filename.startswith(CLEW):
        return ""
    return f"; see {hook} ({code.co_filename}, line {code.co_firstlineno})"
