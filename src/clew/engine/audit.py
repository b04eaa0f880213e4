"""Finds the usual mistakes in a problem's hooks, by diving down random paths."""

import dis
import inspect
import math
import pickle
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from types import CodeType
from typing import Any

from clew.engine.copying import private_copy
from clew.engine.shielding import Shield, codes
from clew.engine.task import describe, surely_equal
from clew.engine.wrappers import hashable
from clew.problem import Choice, Problem, State, Wrapper, defines, tuned
from clew.results import ProblemError

STATE = "the state"
MIN_NODES = 150  # so that a small problem gets the same audit on a slow machine
DIVES = 12
MAX_CHOICES = 10_000_000  # of one node
MAX_TESTS = 200  # of one node's choices


@dataclass
class View:
    """All that a search can see of one node."""

    solved: bool
    offered: list[Choice] = field(default_factory=list)
    allowed: list[int] = field(default_factory=list)  # positions in `offered`
    ordered: bool = True

    def matches(self, other: "View") -> bool:
        if not self.ordered:
            return self.solved == other.solved and set(self.offered) == set(other.offered)
        return frozen(self) == frozen(other) or surely_equal(self, other)


def frozen(value: Any) -> bytes | None:
    """Bytes that are equal only for equal values; None where a value has none."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
        return None


def look(problem: Problem, state: State, path: list[Choice]) -> View:
    if problem.is_solution(state):
        return View(solved=True)
    choices: Any = problem.choices(state)
    if choices is None:
        raise ProblemError(f"choices returned None on the path {describe(path)}: return a list")
    offered = list(islice(choices, MAX_CHOICES + 1))
    if len(offered) > MAX_CHOICES:
        raise ProblemError(
            f"choices offers more than {MAX_CHOICES:,} on the path {describe(path)}: "
            "they are all listed before one is tried, so give them an end"
        )
    with suppress(TypeError):  # unhashable choices
        if len(set(offered)) < len(offered):
            repeated = Counter(offered).most_common(1)[0][0]
            raise ProblemError(
                f"choices offers {repeated!r} twice on the path {describe(path)}, so its "
                "solutions would be repeated: offer it once, or offer positions instead"
            )
    allowed = [i for i, choice in enumerate(offered[:MAX_TESTS]) if problem.allows(state, choice)]
    return View(False, offered, allowed, not isinstance(choices, set | frozenset))


class Audit:
    """Searches one copy of a problem again and again, as a walker does, and compares what it
    sees with what a fresh copy shows on the same path."""

    def __init__(self, problem: Problem, seconds: float) -> None:
        self.problem = problem
        self.began, self.seconds = time.thread_time(), seconds
        self.nodes = 0
        self.random = random.Random(0)
        self.sizes: list[float] = []  # Knuth's estimates of the number of nodes
        self.order_may_drift = False  # a set that is changed in place need not regain its order
        self.met: dict[tuple[int, State], View] = {}  # for `merge = True`

    def run(self, dives: int) -> None:
        used = private_copy(self.problem)
        try:
            root = used.start()
        except Exception as error:
            error.add_note(f"clew: raised on the path {describe([])}")
            raise
        self.nodes += 1
        clean = self.snapshot(used, root)
        for _ in range(dives):
            positions, views = self.dive(used, root)
            self.order_may_drift |= defines(used, "retract") and not all(v.ordered for v in views)
            if changed := self.changes(clean, used, root):
                self.compare(used, root, positions, views, changed)
            elif positions and defines(used, "retract") and not self.out_of_time():
                self.step_back(used, root, positions, views)
            if self.out_of_time():
                return

    def size(self) -> float:
        if tuned(self.problem) and not self.sizes:  # nothing has been audited
            self.began, used = time.thread_time(), private_copy(self.problem)
            with suppress(Exception):  # the search itself raises it
                while len(self.sizes) < DIVES and not self.out_of_time():
                    self.dive(used, used.start())
            self.sizes = self.sizes or [0]
        return sum(self.sizes) / max(len(self.sizes), 1)

    def out_of_time(self) -> bool:
        patience = 1 if self.nodes > MIN_NODES else 5
        return time.thread_time() - self.began > patience * self.seconds

    def snapshot(self, problem: Problem, state: State) -> dict[str, bytes | None]:
        problem = problem.owner if isinstance(problem, Shield) else problem
        held: Any = object.__getstate__(problem)  # a pair, if the class has slots
        parts = held if isinstance(held, tuple) else [held]
        fields = {f"self.{name}": value for part in parts for name, value in (part or {}).items()}
        return {name: frozen(value) for name, value in {**fields, STATE: state}.items()}

    def changes(self, before: dict[str, bytes | None], problem: Problem, state: State) -> list[str]:
        def differs(old: bytes | None, new: bytes | None) -> bool:
            # Equal sets, and equal values shared in other ways, pickle differently.
            if old is None or new is None or old == new:
                return False
            return not surely_equal(pickle.loads(old), pickle.loads(new))

        after = self.snapshot(problem, state)
        return [name for name in before if differs(before[name], after.get(name))]

    def dive(
        self, problem: Problem, state: State, route: list[int] | None = None
    ) -> tuple[list[int], list[View]]:
        """Go down a route of positions, or a random one, and back up. Return it, with its views."""
        positions: list[int] = []
        path: list[Choice] = []
        states, views = [state], [look(problem, state, [])]
        width = size = 1.0
        try:
            while views[-1].allowed:
                view, state = views[-1], states[-1]
                if route is None:
                    if positions and self.out_of_time():
                        # A dive that is cut short says nothing, unless no dive can get through.
                        size = self.size() if self.sizes else size if len(path) < 30 else math.inf
                        break
                    position = self.random.choice(view.allowed)
                elif len(path) < len(route) and route[len(path)] in view.allowed:
                    position = route[len(path)]
                else:
                    break
                choice = view.offered[position]
                states.append(problem.extend(state, choice))
                self.nodes += 1
                positions.append(position)
                path.append(choice)
                if states[-1] is None and state is not None:
                    raise ProblemError(
                        f"extend returned None on the path {describe(path)}: "
                        "return the new state, even if it is the old one changed in place"
                    )
                views.append(look(problem, states[-1], path))
                if problem.merge:
                    self.meet(states[-1], path, views[-1])
                width *= len(view.allowed)
                size += width
        finally:
            for state, choice in reversed(list(zip(states, path, strict=False))):
                problem.retract(state, choice)
        self.sizes.append(size)
        return positions, views

    def meet(self, state: State, path: list[Choice], view: View) -> None:
        """Equal states must look alike, however they were reached."""
        first = self.met.setdefault((len(path), hashable(state, "merge = True")), view)
        whole = len(view.offered) <= MAX_TESTS
        if first.solved != view.solved or (whole and len(first.allowed) != len(view.allowed)):
            raise ProblemError(
                f"merge = True, but the state on the path {describe(path)} has other choices "
                "on another path: the state must hold all that the hooks depend on"
            )

    def compare(
        self, used: Problem, root: State, route: list[int], views: list[View], changed: list[str]
    ) -> None:
        """Something was left changed. That is legal if it is overwritten before it is read."""
        fresh = private_copy(self.problem)
        expected = self.dive(fresh, fresh.start(), route)[1]
        before = self.snapshot(used, root)
        again = self.dive(used, root, route)[1]
        piling_up = [name for name in self.changes(before, used, root) if self.is_read(name)]
        if piling_up:
            raise self.leftover(piling_up)
        repeatable = all(view.ordered for view in views) and not any(map(self.is_random, changed))
        if repeatable and not same_views(expected, again):
            twin = private_copy(self.problem)
            if same_views(expected, self.dive(twin, twin.start(), route)[1]):  # not just random
                raise self.leftover(changed)

    def is_read(self, name: str) -> bool:
        """Whether a field steers the search, unlike a tally of calls that a person keeps."""
        hooks = (self.problem.choices, self.problem.allows, self.problem.is_solution)
        attribute = name.removeprefix("self.")
        if isinstance(self.problem, Wrapper) and attribute == "inner":
            return False  # a whole problem, which may hold a set or a tally
        return name == STATE or (
            not self.is_random(name)
            and any(reads(hook.__code__, attribute) for hook in hooks if hasattr(hook, "__code__"))
            and attribute in getattr(self.problem.extend, "__code__", look.__code__).co_names
        )

    def is_random(self, name: str) -> bool:
        value = getattr(self.problem, name.removeprefix("self."), None)
        return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")

    def step_back(self, used: Problem, root: State, route: list[int], views: list[View]) -> None:
        """All is well back at the start, but a retract that undoes too much shows on the way."""
        depth = self.random.randrange(len(route))
        path = [view.offered[position] for view, position in zip(views, route, strict=False)]
        states = [root]
        try:
            for choice in path[:depth]:
                states.append(used.extend(states[-1], choice))
            first, second = (look(used, states[-1], path[:depth]) for _ in range(2))
            before = self.snapshot(used, states[-1])
            used.extend(states[-1], path[depth])
            used.retract(states[-1], path[depth])
            changed = self.changes(before, used, states[-1])
            steady = changed and first.matches(second)
            if steady and not first.matches(look(used, states[-1], path[:depth])):
                raise self.leftover(changed)
        finally:
            for state, choice in reversed(list(zip(states[:-1], path, strict=False))):
                used.retract(state, choice)

    def leftover(self, names: list[str]) -> ProblemError:
        what = " and ".join(names)
        if defines(self.problem, "retract"):
            return ProblemError(
                f"retract leaves {what} changed: it must undo all that extend did, order included"
            )
        return ProblemError(
            f"extend changes {what} and there is no retract to undo it: "
            "add retract(state, choice), or return a changed copy"
        )


def reads(code: CodeType, attribute: str) -> bool:
    """Whether code does more with an attribute than `+=` or `append`."""
    uses = 0
    for step, following in pairwise(dis.get_instructions(code)):
        if step.argval == attribute and following.argval != "append":
            uses += {"LOAD_ATTR": 1, "STORE_ATTR": -1}.get(step.opname, 0)
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return uses > 0 or any(reads(constant, attribute) for constant in inner)


def same_views(first: list[View], second: list[View]) -> bool:
    return len(first) == len(second) and all(map(View.matches, first, second))


def check_returns(problem: Problem) -> None:
    """Name a test that can only give None or False, because its last `return` is missing."""
    for name in "allows", "is_solution":
        code = getattr(getattr(problem, name), "__code__", None)
        if code is None or code.co_flags & inspect.CO_GENERATOR:
            continue
        steps = [*dis.get_instructions(code)]
        results = [
            last if last.opname == "RETURN_CONST" else before
            for before, last in pairwise(steps)
            if last.opname in ("RETURN_VALUE", "RETURN_CONST")
            and not (last.is_jump_target and last.opname == "RETURN_VALUE")
        ]
        returns = sum(step.opname in ("RETURN_VALUE", "RETURN_CONST") for step in steps)
        constants = {step.argrepr if "_CONST" in step.opname else "?" for step in results}
        if len(results) == returns and constants - {"False"} == {"None"}:
            raise ProblemError(f"{name} can only return None or False: it needs a `return True`")


def check_spelling(problem: Problem) -> None:
    """Name an `allows` that has lost its last letter, and so would prune nothing."""
    if defines(problem, "allows") or not inspect.isfunction(getattr(type(problem), "allow", None)):
        return
    methods = [
        m for cls in type(problem).__mro__ for m in vars(cls).values() if inspect.isfunction(m)
    ]
    if not any("allow" in code.co_names for method in methods for code in codes(method.__code__)):
        raise ProblemError("nothing calls allow: the hook that prunes is named allows")


def quick_audit(problem: Problem) -> Audit:
    """Raise for the mistakes that a few milliseconds show."""
    audit = Audit(problem, seconds=0.004)
    try:
        if not tuned(problem):
            check_returns(problem)
            check_spelling(problem)
            audit.run(DIVES)
    except ProblemError:
        raise
    except Exception:
        # The search itself raises this, with its path, if it ever gets there.
        if not audit.nodes:
            raise
    return audit
