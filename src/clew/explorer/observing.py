"""Watches the interpreted walkers, by standing between them and the problem."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, get_args

from clew.engine.audit import quick_audit
from clew.engine.data.workspace import Version, Workspace
from clew.engine.shielding import offers, shielded
from clew.engine.task import Orders
from clew.engine.variants import stopping
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.walkers.moves import MoveGenerator
from clew.engine.wrappers import Bounded, Once, Weighted, hashable
from clew.explorer.events import Event, Node, Step, Viewer, brief, describe, plural, shorten
from clew.explorer.trails import Trail, spotlight
from clew.problem import PRESENTING, Choice, Path, Problem, State, defines
from clew.results import Incomplete, InputError, ProblemError
from clew.scene import Cell, Grid, Scene
from clew.search.api import Search
from clew.search.formulations import named, objection, skips
from clew.search.verbs.visiting import check_breadth_first

Goal = Literal["all", "first", "best"]
VERBS = {"all": "count", "first": "solve", "best": "best"}  # "count", since it takes weights
LONGEST_MENU = 64
MOST_LABELS_KEPT = 4_000_000  # on the whole stack
Code = list[tuple[str, tuple[Event, ...]]]  # each line, and the events that light it


def depth_first_code(problem: Problem, goal: Goal) -> Code:
    """The pseudocode shown beside a search, with just the lines that it needs."""
    found = {"all": "report", "first": "stop_with", "best": "keep_if_better"}[goal]
    seen: Code = [
        ("    if state in seen: return", (Event.SEEN,)),
        ("    seen.add(state)", ()),
    ]
    bound: Code = [("    if bound(state) >= best_cost: return", (Event.BOUND,))]
    return [
        ("def search(state):", (Event.START,)),
        *seen * (not problem.revisit),
        ("    if is_solution(state):", ()),
        (f"        return {found}(state)", (Event.SOLUTION, Event.COSTLY)),
        *bound * (goal == "best" and defines(problem, "bound")),
        ("    for choice in choices(state):", ()),
        ("        if allows(state, choice):", (Event.REJECT,)),
        ("            search(extend(state, choice))", (Event.ENTER,)),
        ("            retract(state, choice)", (Event.BACK,)),
        ("    return  # no choices left", (Event.DEAD_END,)),
    ]


BREADTH_FIRST_CODE: Code = [
    ("queue = [start()]", (Event.START,)),
    ("for state in queue:", ()),
    ("    for choice in choices(state):", (Event.DEAD_END,)),
    ("        if allows(state, choice):", (Event.REJECT,)),
    ("            child = extend(state, choice)", ()),
    ("            if is_solution(child):", ()),
    ("                return child", (Event.SOLUTION,)),
    ("            if child not in queue:", (Event.SEEN,)),
    ("                queue.append(child)", (Event.QUEUE,)),
]


class Walk:
    """One search of a problem, or of one of its methods, told step by step."""

    def __init__(
        self, problem: Problem, goal: Goal | None = None, method: str | None = None
    ) -> None:
        Search(problem)  # for its check of the argument
        if goal not in (None, *get_args(Goal)):
            raise InputError(f"the goal must be 'all', 'first' or 'best', not {goal!r}")
        self.title = title(problem)
        if method is None:
            self.problem = viewed(shielded(problem), goal)
        else:
            self.problem = shielded(found := picked(shielded(problem), method, goal))
            if isinstance(getattr(found, "title", None), str):
                self.title = title(found)
        self.problem = stopping(self.problem)
        self.goal: Goal = goal or ("all" if self.problem.revisit else "first")
        if reason := objection(self.problem, VERBS[self.goal]):
            raise InputError(f"{type(problem).__name__} {reason}")
        self.breadth_first = self.goal == "best" and not defines(self.problem, "cost")
        self.code = depth_first_code(self.problem, self.goal)
        if self.breadth_first:
            check_breadth_first(self.problem)
            self.code = BREADTH_FIRST_CODE

    def run(self, viewer: Viewer) -> None:
        """Show every step to a viewer, which may raise to stop the search."""
        with Workspace(self.problem) as space, Version(space):
            quick_audit(space)
            (BreadthFirst if self.breadth_first else DepthFirst)(self, space, viewer).run()


def viewed(problem: Problem, goal: Goal | None) -> Problem:
    """The formulation to show, which `for_view` may pick."""
    hook = "for_view" if defines(problem, "for_view") else "for_verb"
    if not offers(problem, hook):
        return problem
    if not isinstance(found := problem.for_view(goal), Problem):
        raise ProblemError(f"for_view({goal!r}) returned {found!r}, not a problem")
    return problem if skips(problem, found, PRESENTING, hook) else shielded(found)


def picked(problem: Problem, method: str, goal: Goal | None) -> Problem:
    """The formulation of that name. With no goal, it lists solutions if it can."""
    if goal is None:
        with suppress(InputError):
            return named(problem, method, "solutions")
    return named(problem, method, "solutions" if goal == "all" else VERBS[goal or "first"])


def title(problem: Problem) -> str:
    """Its attribute `title`, or else its class's name in words."""
    own = getattr(problem, "title", None)
    words = re.sub(r"(?<=[a-z])[A-Z]", lambda word: f" {word[0].lower()}", type(problem).__name__)
    return shorten(own if isinstance(own, str) else words, 80)


@dataclass(slots=True)
class Frame:
    """What an observer knows of a node whose choices are being tried."""

    node: Node
    tried: int = 0
    fertile: bool = False  # whether any choice was entered, or it has a better excuse
    pruned: bool = False
    labels: dict[Cell, str] | None = None  # of its picture


class Observer(Problem):
    """Stands in for a problem, and tells a viewer of each call to its hooks."""

    def __init__(self, walk: Walk, space: Workspace, viewer: Viewer) -> None:
        self.goal, self.space, self.viewer = walk.goal, space, viewer
        self.lines = {event: at for at, (_, events) in enumerate(walk.code) for event in events}
        self.hooks = self.problem = walk.problem
        self.draws = defines(self.problem, "picture")
        self.labels = defines(self.problem, "label") and callable(self.problem.label)  # no field
        self.words = defines(self.problem, "state_label")
        self.trail = None if self.problem.revisit else Trail(numbered=walk.breadth_first)
        self.found = 0
        self.frame = Frame(Node(None, "start"))

    def tell(self, event: Event, node: Node, note: str = "", scene: Scene | None = None) -> None:
        self.viewer(Step(event, node, self.lines.get(event, -1), note, scene))

    def picture(self, path: Path) -> Scene | None:
        scene = self.problem.picture(path) if self.draws else None
        return self.trail.onto(scene) if self.trail and scene else scene

    def name(self, path: Path, choice: Choice) -> str:
        if self.labels:
            return shorten(str(self.problem.label((*path, choice))), 60)
        return shorten(choice if isinstance(choice, str) else brief(choice), 60)

    def state_text(self, path: Path, state: State) -> str:
        words = self.problem.state_label(path) if self.words else None
        return brief(state) if words is None else shorten(str(words), 160)

    def offer(self, node: Node, path: Path, state: State) -> list[Choice]:
        offered = list(self.hooks.choices(state))
        node.menu = tuple(self.name(path, choice) for choice in offered[:LONGEST_MENU])
        node.width = len(offered)
        return offered

    def child(self, path: Path, choice: Choice) -> Node:
        parent, rank = self.frame.node, self.frame.tried
        self.frame.tried += 1
        label = parent.menu[rank] if rank < len(parent.menu) else self.name(path, choice)
        return Node(parent, label, rank=rank)

    def judge(self, path: Path, state: State, choice: Choice) -> bool:
        """Call `allows`, and tell the viewer if it rejects the choice."""
        if self.hooks.allows(state, choice):
            return True
        scene = None
        with suppress(Exception):  # a picture need not cope with a choice that breaks the rules
            scene = self.problem.picture((*path, choice))
        if scene and self.trail:
            scene = self.trail.onto(scene, mark=False)
        scene = spotlight(scene, self.frame.labels, "conflict")
        self.tell(Event.REJECT, self.child(path, choice), scene=scene)
        return False

    def end(self, node: Node, cost: str | None = None) -> None:
        if not self.found:
            note = "Every choice has been tried: there is no solution."
        elif self.goal == "all":
            note = f"Every choice has been tried: {plural(self.found, 'solution')} in all."
        else:
            note = f"The best cost is {cost}." if cost else "Stop at the first solution."
        self.tell(Event.END, node, note)


class DepthFirst(Observer):
    """Observes the interpreter's depth-first walk.

    A node is announced once its choices are known, or once it proves to be a solution.
    """

    def run(self) -> None:
        """Wrap the problem as its verb would, and walk it to the end."""
        self.frames, self.path = [self.frame], list[Choice]()
        self.layers: list[type] = []  # the wrappers that the verbs would use, outermost first
        for wrapper, wanted in (
            (Once, not self.problem.revisit),
            (Bounded, self.goal == "best"),
            (Weighted, defines(self.problem, "weight")),
        ):
            if wanted:
                self.hooks = wrapper(self.hooks)
                self.layers.insert(0, wrapper)
        walker = Interpreter(self)
        try:
            outcome = walker.work(None, Orders(keep=int(self.goal == "first")))
            if isinstance(outcome.error, Incomplete):  # the problem itself gave up
                message = str(outcome.error)
                node = self.frame.node if self.frame.node.state else self.announce(self.entered)
                self.tell(Event.END, node, f"{message[:1].upper()}{message[1:]}.")
            if outcome.error:
                raise outcome.error
            if outcome.too_deep:
                raise TooDeep
            cost = brief(self.hooks.incumbent) if isinstance(self.hooks, Bounded) else None
            self.leave()
            self.end(self.frame.node, cost)
        finally:
            self.viewer = lambda step: None
            if not self.space.survey.complete:
                walker.reset()

    def unwrap(self, state: State) -> tuple[State, dict[type, tuple[Any, ...]]]:
        """The problem's own state, and what each wrapper carries beside it."""
        carried = {}
        for wrapper in self.layers:
            state, carried[wrapper] = state[0], state[1:]
        return state, carried

    def start(self) -> State:
        return self.space.root(self.hooks)

    def allows(self, state: State, choice: Choice) -> bool:
        return self.judge(tuple(self.path), state, choice)

    def extend(self, state: State, choice: Choice) -> State:
        frame = Frame(self.child(tuple(self.path), choice))
        child = self.hooks.extend(state, choice)
        self.frame = frame
        self.frames.append(frame)
        self.path.append(choice)
        return child

    def announce(self, state: State, event: Event = Event.ENTER) -> Node:
        """Tell the viewer that the current node has been reached, with its picture."""
        node = self.frame.node
        node.state = self.state_text(tuple(self.path), state)
        if self.path and event is Event.ENTER:
            self.frames[-2].fertile = True
        scene = self.picture(tuple(self.path))
        if isinstance(scene, Grid) and len(scene.labels) * len(self.path) < MOST_LABELS_KEPT:
            self.frame.labels = dict(scene.labels)
        if self.path:
            color = "conflict" if event is Event.SEEN else "current"
            scene = spotlight(scene, self.frames[-2].labels, color)
        self.tell(event if self.path else Event.START, node, scene=scene)
        return node

    def is_solution(self, state: State) -> bool:
        own, carried = self.unwrap(state)
        self.entered: State = own
        if not self.hooks.is_solution(state):
            return False
        [self.frame.node.weight] = carried.get(Weighted, [1])
        node = self.announce(own)
        note = describe(self.problem.solution(tuple(self.path)))
        if Bounded in carried:
            note += f", the best so far at cost {brief(carried[Bounded][1])}"
        elif node.weight != 1:
            note += f", which stands for {node.weight:,}"
        self.found += node.weight
        self.frame.fertile = True
        self.tell(Event.SOLUTION, node, note)
        return True

    def choices(self, state: State) -> Iterable[Choice]:
        own, carried = self.unwrap(state)
        offered = self.offer(self.frame.node, tuple(self.path), state)
        if carried.get(Once) == (False,):
            self.announce(own, Event.SEEN)
            self.frame.fertile = self.frame.pruned = True
            return offered
        node = self.announce(own)
        if isinstance(self.hooks, Bounded):
            solved, floor = carried[Bounded]
            if solved or (self.hooks.has_bound and not self.hooks.beats(floor)):
                self.frame.fertile = True
                self.tell(Event.COSTLY if solved else Event.BOUND, node, brief(floor))
        return offered

    def leave(self) -> None:
        if not self.frame.fertile:
            self.tell(Event.DEAD_END, self.frame.node)

    def retract(self, state: State, choice: Choice) -> None:
        self.leave()
        self.hooks.retract(state, choice)
        left = self.frames.pop()
        self.path.pop()
        self.frame = self.frames[-1]
        if left.pruned:
            return
        more = self.frame.tried < self.frame.node.width
        note = "go on to the next choice" if more else "find no choice left to try"
        self.tell(
            Event.BACK, left.node, note, self.picture(tuple(self.path)) if self.trail else None
        )

    def solution(self, path: Path) -> None:
        return None


class TooDeep(Exception):
    """The states on the path would fill memory."""


class BreadthFirst(Observer):
    """Observes the search for the fewest choices, which takes states from a queue."""

    def run(self) -> None:
        """Search for the shortest path, and tell how that ended."""
        self.root = hashable(self.space.root(self.hooks), "revisit = False")
        self.frame.node.state = self.state_text((), self.root)
        self.known = {self.root: self.frame.node}
        self.choice_of: dict[Node, Choice] = {}
        self.path: Path = ()
        self.last, self.frame.fertile = self.frame.node, True
        self.tell(Event.START, self.last, scene=self.picture(()))
        move_generator = MoveGenerator(self, self.root)
        path = () if self.hooks.is_solution(self.root) else move_generator.shortest(lambda *_: None)
        if path is None:
            self.leave()
            return self.end(self.last)
        self.found = 1
        self.tell(Event.SOLUTION, self.last, describe(self.problem.solution(path)))
        return self.end(self.last, plural(len(path), "choice"))

    def start(self) -> State:
        return self.root

    def leave(self) -> None:
        if not self.frame.fertile:
            self.tell(Event.DEAD_END, self.frame.node, scene=self.picture(self.path))

    def choices(self, state: State) -> Iterable[Choice]:
        self.leave()
        self.frame = Frame(self.known[state])
        self.path = tuple(self.choice_of[node] for node in self.frame.node.lineage()[1:])
        if self.trail and self.draws:
            self.trail.leave(self.problem.picture(self.path))
        return self.offer(self.frame.node, self.path, state)

    def allows(self, state: State, choice: Choice) -> bool:
        return self.judge(self.path, state, choice)

    def extend(self, state: State, choice: Choice) -> State:
        self.last = node = self.child(self.path, choice)
        child = hashable(self.hooks.extend(state, choice), "revisit = False")
        node.state = self.state_text((*self.path, choice), child)
        new = child not in self.known
        if new:
            self.known[child], self.choice_of[node] = node, choice
            self.frame.fertile = True
        self.tell(
            Event.QUEUE if new else Event.SEEN, node, scene=self.picture((*self.path, choice))
        )
        return child

    def is_solution(self, state: State) -> bool:
        return self.hooks.is_solution(state)
