"""Code with a function's signature that passes each call on.

It takes the place of the function's own code, so callers that hold the function meet it too.
"""

import inspect
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from clew.bytecode import is_async, is_generator, parameter_names
from clew.engine.origins import CLEW

TEMPLATE = """
def outer({free}):
    def stub({signature}):
        if 0: ({free})
        try:
            {body}
        except:
            "hide".__call__()
            raise
"""
CALL = 'return "pass on".__call__(({}))'
YIELD = 'with "pass on".__call__(({})) as _items_: return (yield from _items_)'


def can_stub(code: CodeType) -> bool:
    is_unsuitable = is_async(code) or code.co_flags & inspect.CO_VARKEYWORDS
    return not is_unsuitable and all(map(str.isidentifier, parameter_names(code)))


def stub_for(code: CodeType, pass_on: Callable[[tuple[Any, ...]], Any]) -> CodeType:
    """`pass_on` gets the values of the `parameter_names`. For a generator it gives a context, and
    that gives the items."""
    names = parameter_names(code)
    named = code.co_argcount + code.co_kwonlyargcount
    signature = [*names[: code.co_argcount]]
    signature[code.co_posonlyargcount : code.co_posonlyargcount] = ["/"][: code.co_posonlyargcount]
    if names[code.co_argcount :]:
        signature += "*" + "".join(names[named:]), *names[code.co_argcount : named]
    source = TEMPLATE.format(
        free=", ".join(code.co_freevars),
        signature=", ".join(signature),
        body=(YIELD if is_generator(code) else CALL).format("".join(f"{one}, " for one in names)),
    )
    stub = inner_code(inner_code(compile(source, __file__, "exec", dont_inherit=True)))
    real = {"pass on": pass_on, "hide": hide_frames}
    constants = tuple(real.get(one, one) for one in stub.co_consts)
    return stub.replace(
        co_consts=(*constants, code), co_name=code.co_name, co_qualname=code.co_qualname
    )


def unstubbed(code: Any) -> Any:
    """The code that a stub stands for. Anything else stands for itself."""
    is_stub = type(code) is CodeType and code.co_filename == __file__
    return code.co_consts[-1] if is_stub else code


def inner_code(code: CodeType) -> CodeType:
    return next(one for one in code.co_consts if isinstance(one, CodeType))


def hide_frames() -> None:
    """Take the stub and its helpers out of the traceback that is on its way up."""
    error: Any = sys.exception()
    entry = error.__traceback__
    own = unstubbed(entry.tb_frame.f_code).co_filename
    # Ctrl-C may also land in a library that the helpers have called.
    hides_libraries = isinstance(error, KeyboardInterrupt) and not own.startswith(CLEW)
    earlier = error.__context__.__traceback__ if hides_libraries and error.__context__ else None
    if earlier and earlier.tb_frame.f_code.co_filename.startswith(CLEW):
        error.__context__ = error.__context__.__context__  # A helper was handling that one.
    while entry:
        file = entry.tb_frame.f_code.co_filename
        if not (file.startswith(CLEW) or (hides_libraries and file != own)):
            break
        entry = entry.tb_next
    BaseException.with_traceback(error, entry)
