"""What an executor is, and the one that every search begins with."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from clew.engine.data.workspace import Workspace
from clew.engine.task import Orders, Outcome, Task, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, trusted

if TYPE_CHECKING:
    from clew.engine.build import Build

# None stands for work that could not be done elsewhere, and that the caller must do itself. A
# function is the end of the work, for the caller's thread: only that one runs the user's Python.
Result = Outcome | Callable[[], Outcome] | None


class Job(Protocol):
    """A task that has been submitted, such as a `Future`."""

    def done(self) -> bool: ...

    def result(self) -> Result: ...


class Finished(NamedTuple):
    """A job that was done at once. It spares a small search the import of `concurrent.futures`."""

    outcome: Outcome

    def done(self) -> bool:
        return True

    def result(self) -> Result:
        return self.outcome


def walker_for(build: "Build") -> Walker:
    """The fastest compiled walker that can run a build."""
    from clew.engine.walkers.batched import Batched
    from clew.engine.walkers.checked_compiled import CheckedCompiled
    from clew.engine.walkers.compiled import Compiled

    if not (build.program.is_pure() or trusted(build.problem)):
        return CheckedCompiled(build)
    return (Batched if build.batched(build.formats[0]) else Compiled)(build)


def interpreter_for(problem: Problem, space: Workspace) -> Interpreter:
    """One that checks its hand-overs, unless the problem is trusted."""
    if trusted(problem):
        return Interpreter(problem, space)
    from clew.engine.walkers.checked_interpreted import CheckedInterpreter

    return CheckedInterpreter(problem, space)


class Executor(ABC):
    """Takes tasks and runs up to `size` of them at once, each in a walker."""

    size = 1
    slice_seconds = 0.1  # how long a worker keeps a task
    reserve = 0  # parts to hold ready, where a worker would wait long for another's to be split

    @abstractmethod
    def submit(self, task: Task | None, orders: Orders) -> Job: ...

    def check(self) -> None:  # noqa: B027 (optional)
        """Raise if no more work can come back."""

    def close(self) -> None:  # noqa: B027 (optional)
        """Drop all work at once, and leave nothing running."""


class Inline(Executor):
    """Runs each task at once, in the caller's thread."""

    slice_seconds = 0.01

    def __init__(self, walker: Interpreter) -> None:
        self.walker = walker

    def submit(self, task: Task | None, orders: Orders) -> Job:
        return Finished(self.walker.work(task, orders))
