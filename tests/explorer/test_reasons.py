"""The page tells why: which line ran, why a choice was pruned, and why a search ended."""

import pytest

import clew
from clew.cli.commands import PUZZLES
from clew.explorer.events import Event
from clew.explorer.observing import Walk
from clew.explorer.page import record
from clew.puzzles import Maze


class Digits(clew.Problem):
    def __init__(self, broken="", at=()):
        self.broken, self.at = broken, at

    def check(self, hook, state):
        if (hook, state) == (self.broken, self.at):
            raise KeyError(hook)

    def start(self):
        self.check("start", ())
        return ()

    def choices(self, state):
        self.check("choices", state)
        return [1, 2, 3]

    def allows(self, state, digit):
        self.check("allows", state)
        if digit in state:
            return False  # repeated
        if digit == 3:  # noqa: SIM103
            return False  # too large
        return True

    def extend(self, state, digit):
        self.check("extend", state)
        return (*state, digit)

    def is_solution(self, state):
        self.check("is_solution", state)
        return len(state) == 2


def test_the_line_that_pruned_is_lit():
    steps = clew.explore(Digits()).recording.steps
    lit = [(step.node.label, step.line.text()) for step in steps if step.event is Event.REJECT]
    assert lit[:2] == [("1", "return False  # repeated"), ("3", "return False  # too large")]
    assert steps[1].line.text() == "return (*state, digit)"


@pytest.mark.parametrize("at", [(), (2,)])
@pytest.mark.parametrize("hook", ["start", "choices", "allows", "extend", "is_solution"])
def test_a_hook_that_raises_is_shown_with_its_state_and_line(hook, at):
    at = () if hook == "start" else at
    exploration = record(Digits(hook, at))
    last = exploration.recording.steps[-1]
    assert last.sentence().startswith(f"The hook {hook}") and "KeyError" in last.sentence()
    assert last.line.text() == "raise KeyError(hook)" and isinstance(exploration.error, KeyError)
    assert last.node.label == ("2" if at else "start") and exploration.html()


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_an_example_shows_plain_py_a_board_a_solution_and_each_reason(explored, puzzle):
    line = {"queens": "queens 6", "tiles": "tiles --goal first"}.get(
        puzzle, f"{puzzle} --max-steps 2000"
    )
    recording = explored(f"{line} --timeout 100").recording
    assert any(step.event is Event.SOLUTION for step in recording.steps) and all(recording.frames)
    assert any(step.line and "plain.py" in step.line.code.co_filename for step in recording.steps)
    for step, frame in zip(recording.steps, recording.frames, strict=True):
        if step.event is Event.REJECT:
            recording.film.seek(frame)
            assert any(mark.paint == "caption" for mark in recording.film.shown), step.sentence()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tour 2x2", "the reverse of a tour"),
        ("queens 6 --distinct", "a rotation or reflection"),
        ("tour 2x3 --start 0,0 --finish 1,2", "does not end where it has to"),
        ("cover", "No option is left that covers e"),
    ],
)
def test_a_finished_board_that_does_not_count_says_why(explored, line, words):
    assert any(words in sentence for sentence in explored(line).sentences())


def test_a_search_that_never_begins_gives_the_terminals_reason(explored):
    exploration = explored("tour 3x3 --moves knight")
    assert exploration.result.err.removeprefix("clew: ").strip() in exploration.sentences()[-1]


def test_a_method_that_finds_one_path_stops_there(explored):
    exploration = explored("maze --method right-hand")
    assert exploration.sentences()[-1] == "Stop at the first solution."
    assert len(exploration.recording.steps[-1].stack()) == 22
    assert any(sentence.startswith("Choose back") for sentence in exploration.sentences())


def test_a_large_map_reaches_a_solution(explored, corpus):
    [file] = corpus.rglob("contiguous-usa.dat")
    assert explored(f"color {file} --colors 4 --goal first").complete


def test_a_finished_cell_stays_finished():
    steps, finished = [], set()
    Walk(Maze(), "best").run(steps.append)
    for colors in (step.scene.colors for step in steps if step.scene):
        assert all(colors[cell] == "visited" for cell in finished)
        finished |= {cell for cell, color in colors.items() if color == "visited"}
    assert finished


def test_a_pictures_own_colors_stay():
    class Colored(Digits):
        def picture(self, path):
            cells = {(0, at): digit for at, digit in enumerate(path)}
            return clew.Grid(1, 2, {cell: str(n) for cell, n in cells.items()}, cells)

    steps = []
    Walk(Colored()).run(steps.append)
    assert {color for s in steps if s.scene for color in s.scene.colors.values()} == {1, 2, 3}


def test_with_no_picture_the_list_that_retract_restores_is_drawn():
    class InPlace(Digits):
        def __init__(self):
            super().__init__()
            self.board = [[0, 0], [0, 0]]

        def extend(self, state, digit):
            self.board[1][len(state)] = digit
            return (*state, digit)

        def retract(self, state, digit):
            self.board[1][len(state)] = 0

    steps = []
    Walk(InPlace()).run(steps.append)
    drawn = [step.scene for step in steps if step.scene]
    assert [scene.text() for scene in drawn[:3]] == ["0 0\n0 0", "0 0\n1 0", "0 0\n1 2"]
    assert drawn[2].colors == {(1, 1): "current"}
