"""Watches the interpreted walkers, by standing between them and the problem."""

import re
import traceback
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from clew.engine.audit import quick_audit
from clew.engine.data.workspace import Version, Workspace
from clew.engine.shielding import offers, shielded
from clew.engine.task import Orders
from clew.engine.variants import Stop, Stopping, stopping
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.walkers.moves import MoveGenerator
from clew.engine.wrappers import Bounded, Once, Weighted, hashable
from clew.explorer.events import Event, Node, Step, Viewer
from clew.explorer.listing import Line, lines_of
from clew.explorer.recording import Cut
from clew.explorer.sketch import Sketch
from clew.explorer.spying import Spy
from clew.explorer.trails import Trail, spotlight
from clew.explorer.words import brief, describe, plural, shorten
from clew.problem import HOOKS, PRESENTING, Choice, Path, Problem, State, defines
from clew.results import Incomplete, InputError, ProblemError
from clew.scene import Cell, Grid, Scene, checked
from clew.search.api import Search
from clew.search.formulations import named, objection, skips
from clew.search.verbs.visiting import check_breadth_first

Goal = Literal["all", "first", "best"]
VERBS = {"all": "count", "first": "solve", "best": "best"}  # "count", since it takes weights
LONGEST_MENU = 64
MOST_LABELS_KEPT = 4_000_000  # on the whole stack
LIT = {  # the hook that each event comes from
    Event.START: "start",
    Event.REJECT: "allows",
    Event.SOLUTION: "is_solution",
    Event.BOUND: "bound",
    Event.COSTLY: "cost",
    Event.BACK: "retract",
    **dict.fromkeys([Event.ENTER, Event.QUEUE, Event.SEEN], "extend"),
}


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
            found, goal = picked(shielded(problem), method, goal)
            self.problem = shielded(found)
            if isinstance(getattr(found, "title", None), str):
                self.title = title(found)
        self.problem = stopping(self.problem)
        self.goal: Goal = goal or ("all" if self.problem.revisit else "first")
        if reason := objection(self.problem, VERBS[self.goal]):
            raise InputError(f"{type(problem).__name__} {reason}")
        self.breadth_first = self.goal == "best" and not defines(self.problem, "cost")
        if self.breadth_first:
            check_breadth_first(self.problem)

    def run(self, viewer: Viewer) -> None:
        """Show every step to a viewer, which may raise to stop the search."""
        observer = (BreadthFirst if self.breadth_first else DepthFirst)(self, viewer)
        try:
            with Workspace(self.problem) as space, Version(space):
                quick_audit(space)
                observer.run(space)
        except Exception as error:
            if not (observer.has_begun or isinstance(error, ProblemError | InputError)):
                observer.fail(error)
            raise


def viewed(problem: Problem, goal: Goal | None) -> Problem:
    """The formulation to show, which `for_view` may pick."""
    hook = "for_view" if defines(problem, "for_view") else "for_verb"
    if not offers(problem, hook):
        return problem
    if not isinstance(found := problem.for_view(goal), Problem):
        raise ProblemError(f"for_view({goal!r}) returned {found!r}, not a problem")
    return problem if skips(problem, found, PRESENTING, hook) else shielded(found)


def picked(problem: Problem, method: str, goal: Goal | None) -> tuple[Problem, Goal | None]:
    """The formulation of that name, and its goal. With none given, it lists solutions if it can."""
    if goal is None:
        with suppress(InputError):
            return named(problem, method, "solutions"), None
    goal = goal or "first"
    return named(problem, method, "solutions" if goal == "all" else VERBS[goal]), goal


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
    ending: str = ""  # its picture's reason why it leads nowhere
    lines: dict[str, Line | None] = field(default_factory=dict)  # of the hooks, at this node


class Observer(Problem):
    """Stands in for a problem, and tells a viewer of each call to its hooks."""

    def __init__(self, walk: Walk, viewer: Viewer) -> None:
        self.goal, self.viewer, self.problem = walk.goal, viewer, walk.problem
        goes_on = self.problem if isinstance(self.problem, Stopping) else None
        self.spy = Spy(goes_on.inner if goes_on else self.problem)
        self.hooks: Problem = Stopping(self.spy) if goes_on else self.spy
        self.has_stops = bool(goes_on)  # a "stop here" below each solution
        self.has_begun = False
        self.trying = ""  # the label of the choice that `allows` or `extend` has been given
        self.draws = defines(self.problem, "picture")
        self.labels = defines(self.problem, "label") and callable(self.problem.label)  # no field
        self.words = defines(self.problem, "state_label")
        self.trail = None if self.problem.revisit else Trail(numbered=walk.breadth_first)
        self.found = 0
        self.frame = Frame(Node(None, "start"))

    def tell(self, event: Event, node: Node, note: str = "", scene: Scene | None = None) -> None:
        """With no `retract` to light, going back lights the choices that the search returns to."""
        line = self.spy.lines.get(LIT.get(event, ""))
        if self.has_stops and node.label == Stop.HERE.value:
            line = self.spy.lines.get("is_solution")  # no other hook is asked about that choice
        elif event is Event.ENDING and node.parent:
            line = self.frame.lines.get("is_solution")
        elif line is None and event in (Event.BACK, Event.DEAD_END, Event.ENDING):
            line = self.frame.lines.get("choices")
        self.has_begun = True
        self.viewer(Step(event, node, line, note, scene))

    def fail(self, error: BaseException) -> None:
        """Tell which hook has raised, at which state and line."""
        lines = [*lines_of(error.__traceback__)]
        frames = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        hooks = [line.code.co_name for line in lines] + [code.co_name for code in frames][::-1]
        if hook := next((name for name in hooks if name in HOOKS), None):
            choice = f" for the choice {self.trying}" * bool(self.trying)
            note = f"{hook}{choice} raises {brief(error, 400)}"
            self.viewer(Step(Event.FAIL, self.frame.node, lines[-1] if lines else None, note))

    def leave(self, scene: Scene | None = None) -> None:
        """Say so if a node has led nowhere."""
        if not (frame := self.frame).fertile:
            event = Event.ENDING if frame.ending else Event.DEAD_END
            self.tell(event, frame.node, frame.ending, scene)

    def picture(self, path: Path) -> Scene | None:
        scene = self.problem.picture(path) if self.draws else None
        scene = scene if scene is None else checked(scene)
        return self.trail.onto(scene) if self.trail and scene else scene

    def name(self, path: Path, choice: Choice) -> str:
        if self.labels:
            return shorten(str(self.problem.label((*path, choice))), 60)
        return shorten(choice if isinstance(choice, str) else brief(choice), 60)

    def users(self, state: State) -> State:
        """The state as the user's hooks know it."""
        return state[0] if self.has_stops else state

    def state_text(self, path: Path, state: State) -> str:
        words = self.problem.state_label(path) if self.words else None
        return brief(self.users(state)) if words is None else shorten(str(words), 160)

    def offer(self, node: Node, path: Path, state: State) -> list[Choice]:
        offered = list(self.hooks.choices(state))
        self.frame.lines = self.spy.lines.copy()
        node.menu = tuple(self.name(path, choice) for choice in offered[:LONGEST_MENU])
        node.width = len(offered)
        return offered

    def child(self) -> Node:
        """The node for the choice that is being tried."""
        node = Node(self.frame.node, self.trying, rank=self.frame.tried)
        self.frame.tried += 1
        self.trying = ""
        return node

    def judge(self, path: Path, state: State, choice: Choice) -> bool:
        """Call `allows`, and tell the viewer if it rejects the choice."""
        menu, rank = self.frame.node.menu, self.frame.tried
        self.trying = menu[rank] if rank < len(menu) else self.name(path, choice)
        if self.hooks.allows(state, choice):
            return True
        scene = None
        with suppress(Exception):  # a picture need not cope with a choice that breaks the rules
            scene = checked(self.problem.picture((*path, choice))) if self.draws else None
        if scene and self.trail:
            scene = self.trail.onto(scene, mark=False)
        scene = spotlight(scene, self.frame.labels, "conflict")
        self.tell(Event.REJECT, self.child(), scene=scene)
        return False

    def end(self, node: Node, cost: str | None = None) -> None:
        if not (self.found or node.parent or node.width):
            note = f"There is no solution. {self.frame.ending or 'The start offers no choice.'}"
        elif not self.found:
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

    def run(self, space: Workspace) -> None:
        """Wrap the problem as its verb would, and walk it to the end."""
        self.space, self.unannounced = space, list[State]()
        self.sketch = None if self.draws else Sketch(self.problem)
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
            if outcome.error:
                self.stop_at(outcome.error)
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

    def stop_at(self, error: BaseException) -> None:
        """Show the state at which a hook has raised, and then the error."""
        if isinstance(error, Cut):
            return
        for is_plain in False, True:  # the error may be that of the picture or the words
            self.draws, self.words = self.draws and not is_plain, self.words and not is_plain
            with suppress(Exception):
                if self.unannounced:
                    self.announce(self.unannounced[0])
        if isinstance(error, Incomplete):  # the problem itself gave up
            self.tell(Event.END, self.frame.node, f"{str(error)[:1].upper()}{str(error)[1:]}.")
        elif not self.unannounced:
            self.fail(error)

    def unwrap(self, state: State) -> tuple[State, dict[type, tuple[Any, ...]]]:
        """The problem's own state, and what each wrapper carries beside it."""
        carried = {}
        for wrapper in self.layers:
            state, carried[wrapper] = state[0], state[1:]
        return state, carried

    def start(self) -> State:
        root = self.space.root(self.hooks)
        self.unannounced = [self.unwrap(root)[0]]
        return root

    def allows(self, state: State, choice: Choice) -> bool:
        return self.judge(tuple(self.path), state, choice)

    def extend(self, state: State, choice: Choice) -> State:
        child = self.hooks.extend(state, choice)
        self.frame, self.unannounced = Frame(self.child()), [self.unwrap(child)[0]]
        self.frames.append(self.frame)
        self.path.append(choice)
        return child

    def announce(self, state: State, event: Event = Event.ENTER) -> Node:
        """Tell the viewer that the current node has been reached, with its picture."""
        node = self.frame.node
        node.state = self.state_text(tuple(self.path), state)
        if self.path and event is Event.ENTER:
            self.frames[-2].fertile = True
        scene = self.sketch.of(self.users(state)) if self.sketch else self.picture((*self.path,))
        self.frame.ending = shorten(str(scene.ending), 200) if scene else ""
        if isinstance(scene, Grid) and len(scene.labels) * len(self.path) < MOST_LABELS_KEPT:
            self.frame.labels = dict(scene.labels)
        if self.path:
            color = "conflict" if event is Event.SEEN else "current"
            scene = spotlight(scene, self.frames[-2].labels, color)
        self.tell(event if self.path else Event.START, node, scene=scene)
        self.unannounced = []
        return node

    def is_solution(self, state: State) -> bool:
        own, carried = self.unwrap(state)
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

    def run(self, space: Workspace) -> None:
        try:
            self.search(space)
        except Exception as error:
            if self.has_begun and not isinstance(error, Cut | Incomplete):
                self.fail(error)
            raise

    def search(self, space: Workspace) -> None:
        """Search for the shortest path, and tell how that ended."""
        self.root = hashable(space.root(self.hooks), "revisit = False")
        self.frame.node.state = self.state_text((), self.root)
        self.known = {self.root: self.frame.node}
        self.choice_of: dict[Node, Choice] = {}
        self.path: Path = ()
        self.last, self.frame.fertile = self.frame.node, True
        self.tell(Event.START, self.last, scene=self.picture(()))
        move_generator = MoveGenerator(self, self.root)
        path = () if self.hooks.is_solution(self.root) else move_generator.shortest(lambda *_: None)
        if path is None:
            self.finish()
            return self.end(self.last)
        self.found = 1
        self.tell(Event.SOLUTION, self.last, describe(self.problem.solution(path)))
        return self.end(self.last, plural(len(path), "choice"))

    def start(self) -> State:
        return self.root

    def finish(self) -> None:
        if not self.frame.fertile:
            self.leave(self.picture(self.path))

    def choices(self, state: State) -> Iterable[Choice]:
        self.finish()
        self.frame = Frame(self.known[state])
        self.path = tuple(self.choice_of[node] for node in self.frame.node.lineage()[1:])
        if self.trail and self.draws:
            self.trail.leave(self.problem.picture(self.path))
        return self.offer(self.frame.node, self.path, state)

    def allows(self, state: State, choice: Choice) -> bool:
        return self.judge(self.path, state, choice)

    def extend(self, state: State, choice: Choice) -> State:
        child = hashable(self.hooks.extend(state, choice), "revisit = False")
        self.last = node = self.child()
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
        frame, self.frame = self.frame, Frame(self.last)  # so that an error is told of that state
        solved = self.hooks.is_solution(state)
        self.frame = frame
        return solved
