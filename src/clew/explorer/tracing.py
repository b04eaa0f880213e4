"""`@clew.traced`: marks a function whose calls are to be recorded."""

import functools
import inspect
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar, cast, overload

from clew.explorer.calls import RUNNING, Calls
from clew.explorer.recording import MAX_STEPS, Limits
from clew.scene import Scene

F = TypeVar("F", bound=Callable[..., Any])
Picture = Callable[..., Scene | None]


class Tracer:
    """What a traced function keeps, as its attribute `tracer`."""

    def __init__(self, function: Callable[..., Any], picture: Picture | None, limits: Limits):
        self.function, self.picture, self.limits = function, picture, limits
        self.name = getattr(function, "__name__", "function")
        self.code = getattr(inspect.unwrap(function), "__code__", None)
        self.latest: Calls | None = None

    def begin(self, args: Any, keywords: Any) -> AbstractContextManager[object]:
        """Announce a call, and give the context in which to make it. The outermost one records."""
        self.latest = calls = RUNNING.calls or Calls(self.limits)
        calls.expect(self.code, self.picture and functools.partial(self.picture, *args, **keywords))
        return nullcontext() if RUNNING.calls else calls


def plain(tracer: Tracer) -> Callable[..., Any]:
    def wrapper(*args: Any, **keywords: Any) -> Any:
        with tracer.begin(args, keywords):
            return tracer.function(*args, **keywords)

    return wrapper


def generating(tracer: Tracer) -> Callable[..., Any]:
    """A stand-in for a generator function, which records only while that runs."""

    def wrapper(*args: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        generator = tracer.function(*args, **keywords)
        recording = tracer.begin(args, keywords)
        resume, sent = generator.send, None
        while True:
            with nullcontext() if RUNNING.calls is recording else recording:
                try:
                    value = resume(sent)
                except StopIteration as stop:
                    return stop.value
            try:
                resume, sent = generator.send, (yield value)
            except BaseException as error:
                resume, sent = generator.throw, error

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
        tracer = Tracer(function, picture, Limits(max_steps))
        wrapper = (generating if inspect.isgeneratorfunction(function) else plain)(tracer)
        vars(functools.update_wrapper(wrapper, function))["tracer"] = tracer
        return cast(F, wrapper)

    return decorate(function) if function else decorate


def tracer_of(function: object) -> Tracer | None:
    tracer = getattr(function, "tracer", None)
    return tracer if isinstance(tracer, Tracer) else None
