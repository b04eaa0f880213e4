"""`clew watch`: the steps of a search as frames of text."""

import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from clew.explorer.events import Event, Node, Step
from clew.explorer.observing import Walk
from clew.explorer.words import plural, shorten
from clew.scene import Color, Scene, is_numbered, one_line
from clew.scene.text import WIDEST, Line, Span, spans

# Another screen, with no cursor and no wrapping, which double-width letters would cause.
ENTER_SCREEN, LEAVE_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
HOME, CLEAR_LINE, CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
STYLES: dict[Color | None, str] = {  # the terminal's own colors, which suit its background
    **dict.fromkeys(["wall", "hole", "visited", "quiet"], "2"),
    **dict.fromkeys(["start", "solution"], "1;32"),
    **dict.fromkeys(["finish", "route", "pruned"], "1;33"),
    **dict.fromkeys(["conflict", "dead"], "1;31"),
    "attacked": "31",
    "current": "1;36",
    "given": "1",
    "strong": "1",
}
BACKGROUNDS = 43, 44, 42, 41, 45, 46, 103, 104, 102, 101, 105, 106
SOLUTION_PAUSE = 4  # in delays
WIDEST_SCROLLED = 500  # cells
HEADING = 3  # lines above the board
SPENT = Event.DEAD_END, Event.ENDING, Event.END  # these leave their node no choice to try


class Watcher:
    """A viewer that draws each step: over the last in a terminal, and below it in a pipe."""

    def __init__(self, walk: Walk, delay: float, live: bool, colored: bool) -> None:
        self.walk, self.delay, self.live, self.colored = walk, delay, live, colored
        self.steps = self.tests = self.nodes = self.solutions = 0
        self.scenes: dict[Node, Scene | None] = {}  # of the frames on the stack
        self.frame: list[Line] = []
        self.board: list[Line] = []
        self.top = self.left = 0  # the first line and column of the board that are in view

    def __call__(self, step: Step) -> None:
        """Count a step, draw it, and pause."""
        self.steps += 1
        self.tests += step.event.value.tests
        self.nodes += step.event.value.nodes
        self.solutions += step.node.weight * (step.event is Event.SOLUTION)
        stack = step.stack()
        scene = step.scene or self.scenes.get(step.shown) or self.scenes.get(stack[-1])
        self.scenes = {node: self.scenes.get(node) for node in stack} | {step.shown: scene}
        self.frame = self.compose(step, stack, scene)
        if self.live:
            columns = shutil.get_terminal_size().columns
            lines = [self.render(crop(line, 0, columns - 1)) for line in self.frame]
            sys.stdout.write(HOME + (CLEAR_LINE + "\n").join(lines) + CLEAR_LINE + CLEAR_BELOW)
        else:
            self.print()
            print()
        sys.stdout.flush()
        time.sleep(self.delay * (SOLUTION_PAUSE if step.event is Event.SOLUTION else 1))

    def print(self) -> None:
        print("\n".join(self.render(line).rstrip() for line in self.frame))

    def compose(self, step: Step, stack: list[Node], scene: Scene | None) -> list[Line]:
        """The lines of one frame: a heading, and then the board beside the stack."""
        counts = (self.tests, "test"), (self.nodes, "node"), (self.solutions, "solution")
        summary = ", ".join(plural(*count) for count in counts)
        columns, lines = shutil.get_terminal_size()
        room = max(lines - HEADING, 1) if self.live else sys.maxsize
        board = spans(scene, WIDEST_SCROLLED if self.live else WIDEST) if scene else []
        if self.live:
            board = self.in_view(board, room, columns - 1)
        calls = [*self.stack_lines(step, stack, min(max(len(board), 10), room))]
        width = max(map(length, board), default=-4) + 4
        if width + 30 > columns:
            calls = []
        body = [
            [*left, (" " * (width - length(left)), None), *right]
            for left, right in zip_longest(board, calls, fillvalue=list[Span]())
        ]
        caption = one_line(scene.caption) if scene and step.scene else ""
        return [
            [(self.walk.title, "strong"), (f"  step {self.steps:,}: {summary}", "quiet")],
            [(step.sentence(), step.event.value.kind), (f" {caption}", None)],
            [],
            *body,
        ]

    def in_view(self, board: list[Line], lines: int, columns: int) -> list[Line]:
        """A board that is larger than the terminal scrolls to what changes."""
        rows = changes(board, self.board)
        places = {
            at for row in rows for at in changes(letters(board[row]), letters(self.board[row]))
        }
        self.board = board
        self.top = scrolled(self.top, lines, len(board), rows)
        self.left = scrolled(self.left, columns, max(map(length, board), default=0), sorted(places))
        return [crop(line, self.left, columns) for line in board[self.top : self.top + lines]]

    def stack_lines(self, step: Step, stack: list[Node], room: int) -> Iterator[Line]:
        """A line for each of the deepest nodes, with the choices that it has left."""
        latest = [*stack[1:], step.node if step.node is not stack[-1] else None]
        for depth in range(max(0, len(stack) - room), len(stack)):
            node, child = stack[depth], latest[depth]
            tried = child.rank + 1 if child else node.width * (step.event in SPENT)
            left = " ".join(node.menu[tried:]) + " …" * (node.width > len(node.menu))
            yield [
                (f"{depth:>3} ", "quiet"),
                (node.label, "strong" if node is stack[-1] else None),
                (f"  {shorten(node.state, 32)}", "quiet"),
                (f"  left: {left}" if tried < node.width else "", None),
            ]

    def render(self, line: Line) -> str:
        return "".join(painted(text, color) if self.colored else text for text, color in line)


def painted(text: str, color: Color | None) -> str:
    numbered = is_numbered(color) and f"30;{BACKGROUNDS[color % len(BACKGROUNDS)]}"
    style = numbered or STYLES.get(color)
    return f"\x1b[{style}m{text}\x1b[0m" if style else text


def length(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def letters(line: Line) -> Line:
    return [(letter, color) for text, color in line for letter in text]


def changes(new: Sequence[object], old: Sequence[object]) -> list[int]:
    return [at for at, (one, other) in enumerate(zip(new, old, strict=False)) if one != other]


def scrolled(first: int, room: int, size: int, changed: list[int]) -> int:
    """Where a view begins, once it has moved to show what changed."""
    if changed and not first <= changed[0] <= changed[-1] < first + room:
        first = changed[len(changed) // 2] - room // 2
    return max(0, min(first, size - room))


def crop(line: Line, start: int, room: int) -> Line:
    cropped = []
    for text, color in line:
        if seen := text[max(start, 0) : max(start + room, 0)]:
            cropped.append((seen, color))
        start -= len(text)
    return cropped


@contextmanager
def own_screen(watcher: Watcher) -> Iterator[None]:
    """However the search ends, the terminal gets its screen back, with the last frame on it."""
    try:
        sys.stdout.write(ENTER_SCREEN)
        yield
    finally:
        sys.stdout.write(LEAVE_SCREEN)
        watcher.print()
        sys.stdout.flush()
