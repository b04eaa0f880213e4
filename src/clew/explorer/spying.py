"""Finds the line of the user's own code at which each hook returned."""

import inspect
import sys
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

from clew.engine.shielding import unshielded
from clew.explorer.listing import Line, is_shown, is_textbook
from clew.problem import Choice, Problem, State, Variant, core

HOOKS = "start", "choices", "allows", "extend", "retract", "is_solution", "cost", "bound"


class Spy(Variant):
    """Passes each hook on, and keeps in `lines` where its latest call ended."""

    def __init__(self, inner: Problem) -> None:
        super().__init__(inner)
        self.lines: dict[str, Line | None] = {}
        self.latest: tuple[Line, object, int | None] | None = None  # result, and calling line
        if code := written(inner).get("start"):  # which has run before the search begins
            self.lines["start"] = Line(code, code.co_firstlineno)

    def watch(self, hook: str, *args: Any) -> Any:
        tracer, self.latest = sys.gettrace(), None
        sys.settrace(self.on_call)
        try:
            result = getattr(self.inner, hook)(*args)
            return list(result) if hook == "choices" else result
        finally:
            sys.settrace(tracer)
            self.lines[hook] = self.latest and self.latest[0]

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if not is_shown(code.co_filename) or code.co_name.endswith(("comp>", "expr>")):
            return None
        frame.f_trace_lines = False
        return self.on_return

    def on_return(self, frame: FrameType, event: str, result: Any) -> Any:
        """A hook that only passes on the answer of a helper, or of `super`, leaves that one lit."""
        if event == "return":
            line = Line(frame.f_code, frame.f_lineno)
            if self.latest and self.latest[1] is result:
                inner, _, called_at = self.latest
                if called_at == line.number or inner.code.co_name == line.code.co_name:
                    line = inner
            self.latest = line, result, frame.f_back and frame.f_back.f_lineno
        return self.on_return

    def choices(self, state: State) -> Iterable[Choice]:
        return self.watch("choices", state)  # type: ignore[no-any-return]

    def allows(self, state: State, choice: Choice) -> bool:
        return bool(self.watch("allows", state, choice))

    def extend(self, state: State, choice: Choice) -> State:
        return self.watch("extend", state, choice)

    def retract(self, state: State, choice: Choice) -> None:
        self.watch("retract", state, choice)

    def is_solution(self, state: State) -> bool:
        return bool(self.watch("is_solution", state))

    def cost(self, state: State) -> Any:
        return self.watch("cost", state)

    def bound(self, state: State) -> Any:
        return self.watch("bound", state)


def written(problem: Problem) -> dict[str, CodeType]:
    """The code of each hook that a user or a puzzle has written; from `plain.py` if it has one."""
    own, found = unshielded(core(problem)), {}
    for hook in HOOKS:
        versions = (inspect.unwrap(vars(cls).get(hook, len)) for cls in type(own).__mro__)
        codes = [version.__code__ for version in versions if inspect.isfunction(version)]
        codes = [code for code in codes if is_textbook(code.co_filename)] or codes
        if codes and is_shown(codes[0].co_filename):
            found[hook] = codes[0]
    return found
