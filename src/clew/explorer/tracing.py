"""`@clew.traced`: records the calls of an ordinary recursive function."""

import functools
import inspect
import sys
import textwrap
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any, TypeVar, cast, overload

from clew.explorer.events import Event, Node, Step, brief, shorten
from clew.explorer.recording import MAX_STEPS, Cut, Recording, checked_steps
from clew.scene import Scene, one_line

F = TypeVar("F", bound=Callable[..., Any])
Picture = Callable[..., Scene | None]


class Calls:
    """One outermost call, and every traced call below it."""

    def __init__(self, max_steps: int) -> None:
        self.recording = Recording(max_steps)
        self.code: list[str] = []
        self.spans: dict[CodeType, tuple[int, range]] = {}  # where in `code`, and where in its file

    def tell(self, step: Step) -> None:
        with suppress(Cut):  # the function must still finish
            self.recording(step)

    def list_source(self, code: CodeType) -> None:
        if code in self.spans:
            return
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError:  # as at the interactive prompt
            lines, first = [], 0
        self.code += [""] * bool(self.code and lines)
        self.spans[code] = len(self.code), range(first, first + len(lines))
        source = textwrap.dedent("".join(lines).expandtabs(4))
        self.code += map(one_line, source.split("\n")[: len(lines)])

    def line_of(self, frame: FrameType | None) -> int:
        """The line that the nearest traced function is running."""
        while frame and frame.f_code not in self.spans:
            frame = frame.f_back
        if frame is None:
            return -1
        at, lines = self.spans[frame.f_code]
        return at + lines.index(frame.f_lineno) if frame.f_lineno in lines else -1


class Running(threading.local):
    """The traced call that each thread is inside."""

    call: "Call | None" = None
    busy = False  # while a repr or a picture runs, which may itself use a traced function


RUNNING = Running()


class Tracer:
    """What a traced function keeps, as its attribute `tracer`."""

    def __init__(self, function: Callable[..., Any], picture: Picture | None, max_steps: int):
        self.function, self.picture, self.max_steps = function, picture, max_steps
        self.name = getattr(function, "__name__", "function")
        self.signature = inspect.signature(function)
        self.code: CodeType | None = getattr(inspect.unwrap(function), "__code__", None)
        self.latest: Calls | None = None


class Call:
    """One call of a traced function, as a node of the recording.

    While a `with` block runs its code, it is the caller of any other.
    """

    def __init__(self, tracer: Tracer, args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self.bound = tracer.signature.bind(*args, **keywords).arguments
        caller = RUNNING.call
        self.calls: Calls = caller.calls if caller else Calls(tracer.max_steps)
        tracer.latest = self.calls
        self.line = self.calls.line_of(sys._getframe()) if caller else -1
        if tracer.code:
            self.calls.list_source(tracer.code)
        with quietly():
            self.before = self.arguments()
            shown = [*map(brief, args), *(f"{k}={brief(v)}" for k, v in keywords.items())]
            label = shorten(f"{tracer.name}({', '.join(shown)})", 100)
            self.node: Node = Node(caller.node if caller else None, label, ", ".join(self.before))
            scene = tracer.picture and tracer.picture(*args, **keywords)
            self.calls.tell(Step(Event.CALL, self.node, self.line, scene=scene))

    def arguments(self) -> list[str]:
        return [f"{name}={brief(value)}" for name, value in self.bound.items()]

    def tell(self, event: Event, value: Any = None) -> None:
        if self.calls.recording.cut:
            return
        with quietly():
            note = "" if event is Event.RESUME else brief(value)
            if event is Event.RETURN and (new := [*set(self.arguments()) - set(self.before)]):
                note += f", leaving {', '.join(sorted(new))}"
            self.calls.tell(Step(event, self.node, self.line, note))

    def __enter__(self) -> None:
        self.caller, RUNNING.call = RUNNING.call, self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        RUNNING.call = self.caller
        if error is not None:
            with suppress(RecursionError):  # the deepest frames have no room left to tell of it
                self.tell(Event.RAISE, error)


@contextmanager
def quietly() -> Iterator[None]:
    RUNNING.busy = True
    try:
        yield
    finally:
        RUNNING.busy = False


def begin(tracer: Tracer, args: tuple[Any, ...], keywords: dict[str, Any]) -> Call | None:
    """None if this call goes unrecorded. Python itself complains of arguments that do not fit."""
    if RUNNING.busy or (RUNNING.call and RUNNING.call.calls.recording.cut):
        return None
    try:
        tracer.signature.bind(*args, **keywords)
    except TypeError:
        return None
    return Call(tracer, args, keywords)


def plain(tracer: Tracer) -> Callable[..., Any]:
    """A stand-in for a function that records each call and its result."""

    def wrapper(*args: Any, **keywords: Any) -> Any:
        if not (call := begin(tracer, args, keywords)):
            return tracer.function(*args, **keywords)
        with call:
            result = tracer.function(*args, **keywords)
        call.tell(Event.RETURN, result)
        return result

    return wrapper


def generating(tracer: Tracer) -> Callable[..., Any]:
    """A stand-in for a generator function that also records each yield and resumption."""

    def wrapper(*args: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        generator = tracer.function(*args, **keywords)
        if not (call := begin(tracer, args, keywords)):
            return (yield from generator)
        resume, sent = generator.send, None
        while True:
            with call:
                try:
                    value = resume(sent)
                except StopIteration as stop:
                    call.tell(Event.RETURN, stop.value)
                    return stop.value
            call.tell(Event.YIELD, value)
            try:
                resume, sent = generator.send, (yield value)
            except GeneratorExit:
                generator.close()
                raise
            except BaseException as error:
                resume, sent = generator.throw, error
            call.tell(Event.RESUME)

    return wrapper


@overload
def traced(function: F, /) -> F: ...
@overload
def traced(*, picture: Picture | None = None, max_steps: int = MAX_STEPS) -> Callable[[F], F]: ...


def traced(
    function: F | None = None, /, *, picture: Picture | None = None, max_steps: int = MAX_STEPS
) -> F | Callable[[F], F]:
    """Record a function's calls. `clew.explore(function)` then shows the latest outermost one.

    `picture` takes the same arguments as the function, and returns a scene.

    >>> import clew
    >>> @clew.traced
    ... def fib(n):
    ...     return n if n < 2 else fib(n - 1) + fib(n - 2)
    >>> fib(5)
    5
    >>> clew.explore(fib)
    <Exploration of fib(5): 30 steps>
    """

    def decorate(function: F) -> F:
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("clew.traced cannot follow an async function")
        tracer = Tracer(function, picture, checked_steps(max_steps))
        wrapper = (generating if inspect.isgeneratorfunction(function) else plain)(tracer)
        vars(functools.update_wrapper(wrapper, function))["tracer"] = tracer
        return cast(F, wrapper)

    return decorate(function) if function else decorate


def tracer_of(function: object) -> Tracer | None:
    tracer = getattr(function, "tracer", None)
    return tracer if isinstance(tracer, Tracer) else None
