"""A trace tells what the engine did."""

import shutil
import subprocess
from collections import Counter

import pytest

import clew
from clew.cli.commands import PUZZLES
from clew.explorer.events import Event
from clew.explorer.observing import Walk
from clew.puzzles import Change, Coloring, Maze, Queens, Tour
from clew.puzzles.maze.methods import RightHand
from clew.puzzles.queens.border_first import BorderFirst
from clew.scene.svg import draw

SMALL = {"queens": "4", "magic": "3", "unscramble": "ptos", "change": "12"}


class Subsets(clew.Problem):
    """Changes in place, and its picture looks at itself instead of the path."""

    def __init__(self):
        self.taken = []

    def start(self):
        return self.taken

    def choices(self, taken):
        return [x for x in (1, 2, 3) if x > max(taken, default=0)]

    def allows(self, taken, x):
        return sum(taken) + x <= 3

    def extend(self, taken, x):
        taken.append(x)
        return taken

    def retract(self, taken, x):
        taken.pop()

    def is_solution(self, taken):
        return sum(taken) == 3

    def picture(self, path):
        assert sum(path) <= 3
        return clew.Grid(1, 3, {(0, at): str(x) for at, x in enumerate(self.taken)})


def steps_of(problem, goal=None):
    steps = []
    Walk(problem, goal).run(steps.append)
    return steps


def totals(steps):
    return (
        sum(step.event.value.tests for step in steps),
        sum(step.event.value.nodes for step in steps),
        sum(step.node.weight for step in steps if step.event is Event.SOLUTION),
    )


def test_a_search_in_place_is_told_in_order():
    problem = Subsets()
    assert clew.explore(problem).sentences() == [
        "Start, with no choice made.",
        "Choose 1, and search on from there.",
        "Choose 2, and search on from there.",
        "A solution: (1, 2)",
        "Take back 2, and go on to the next choice.",
        "Try 3: it is not allowed, so prune it.",
        "Take back 1, and go on to the next choice.",
        "Choose 2, and search on from there.",
        "Try 3: it is not allowed, so prune it.",
        "A dead end: no choice leads on from here.",
        "Take back 2, and go on to the next choice.",
        "Choose 3, and search on from there.",
        "A solution: (3,)",
        "Take back 3, and find no choice left to try.",
        "Every choice has been tried: 2 solutions in all.",
    ]
    entered = [step for step in steps_of(problem) if step.event is Event.ENTER]
    assert [step.node.state for step in entered] == ["[1]", "[1, 2]", "[2]", "[3]"]
    assert [step.scene.text() for step in entered] == ["1 . .", "1 2 .", "2 . .", "3 . ."]
    assert problem.taken == []


@pytest.mark.parametrize(
    ("problem", "goal"),
    [
        (Queens(6), "all"),
        (Queens(6, distinct=True), "all"),
        (Queens(6, placed=[(2, 0)]), "all"),
        (Queens(6), "first"),
        (Queens(0), "all"),
        (Queens(3), "first"),
        (BorderFirst(6), "all"),
        (Maze(), "first"),
        (Maze(), "best"),
        (Maze([[1, 0, 1]]), "best"),
        (Change(37), "best"),
        (Coloring(), "best"),
    ],
)
def test_the_counts_are_the_engines(problem, goal):
    shown = Walk(problem, goal).problem
    shown.for_verb = lambda verb: shown
    search = clew.Search(shown, engine="python", workers=1)
    {"all": search.count, "first": search.solve, "best": search.best}[goal]()
    del shown.for_verb
    tests, nodes, solutions = totals(steps_of(problem, goal))
    assert (tests, nodes) == (search.stats.tests, search.stats.nodes)
    if goal == "all":
        assert solutions == clew.count(problem)
    assert bool(solutions) == bool(search.stats.solutions)


def test_best_ends_with_the_best_cost():
    assert clew.explore(Coloring(), goal="best").sentences()[-1] == "The best cost is 3."
    assert clew.explore(Maze(), goal="best").sentences()[-1] == "The best cost is 11 choices."
    events = Counter(step.event for step in steps_of(Coloring(), "best"))
    assert events[Event.BOUND] and events[Event.SOLUTION] == 1


def test_a_pruned_queen_shows_her_attacker():
    scene = next(step.scene for step in steps_of(Queens(4)) if step.node.label == "1,1")
    assert scene.conflicts == [((0, 0), (1, 1))]
    attacked = {cell for cell, color in scene.colors.items() if color == "attacked"}
    assert attacked == {(1, 0), (2, 0), (3, 0), (2, 2), (3, 3)}


def test_marks_stay_on_a_maze_after_the_search_backs_out():
    last = [step for step in steps_of(Maze.generate(6, 6, seed=3), "first") if step.scene][-1]
    visited = {cell for cell, color in last.scene.colors.items() if color == "visited"}
    assert visited - set(last.scene.lines[0])


def test_a_right_hand_that_circles_does_not_claim_that_there_is_no_path():
    room = [[1] * 7 for _ in range(7)]
    walk = RightHand(Maze(room, start=(0, 0), finish=(3, 3)))
    assert "circles forever" in clew.explore(walk).sentences()[-1]


def test_every_picture_can_be_rebuilt_from_the_film():
    for problem, goal in (Queens(5), "all"), (Maze(), "first"), (Maze(), "best"):
        recording = clew.explore(problem, goal=goal).recording
        for step, frame in [*zip(steps_of(problem, goal), recording.frames, strict=True)][::-3]:
            if step.scene:
                recording.film.seek(frame)
                shown = {mark for mark in recording.film.shown if mark.paint != "box"}
                assert {m for m in shown if m.paint != "caption"} == set(draw(step.scene).marks)


def test_a_trace_is_cut_only_when_there_is_more():
    assert clew.explore(Queens(4), max_steps=84).complete
    assert not clew.explore(Queens(4), max_steps=50).complete
    assert "timeout" in clew.explore(Tour((6, 6)), timeout=0.05).recording.cut
    endless = clew.Sequences([0], 10**9)
    assert len(clew.explore(endless, max_steps=500).sentences()) == 500


def test_fields_may_share_a_name_with_the_explorers_hooks():
    problem = Subsets()
    problem.label, problem.title, problem.widths = "mine", 7, [1]
    assert repr(clew.explore(problem)) == "<Exploration of Subsets: 15 steps>"


def test_mistakes_are_named():
    with pytest.raises(ZeroDivisionError):
        clew.explore(clew.Sequences("ab", 2, allows=lambda prefix, item: 1 / (len(prefix) - 1)))
    with pytest.raises(TypeError, match="traced"):
        clew.explore(len)
    with pytest.raises(TypeError, match="call the class"):
        clew.explore(Queens)
    for options in {"goal": "most"}, {"goal": "best"}, {"max_steps": 0}, {"timeout": -1}:
        with pytest.raises(clew.InputError):
            clew.explore(Queens(4), **options)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_every_puzzle_can_be_explored_and_watched(cli, tmp_path, puzzle):
    line = f"{puzzle} {SMALL.get(puzzle, '')} --max-steps 40"
    assert cli(f"explore {line} --output", tmp_path / "a.html").status == 0
    assert (tmp_path / "a.html").read_text().startswith("<!doctype html>")
    watched = cli(f"watch {line} --delay 0")
    assert watched.status in (0, 3) and "step 2: 1 test" in watched.out


def test_without_output_a_private_file_goes_to_the_browser(cli, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = cli("explore queens 4")
    [file] = tmp_path.iterdir()
    assert opened == [file.as_uri()] and result == (0, f"{file}\n", "")
    assert file.stat().st_mode & 0o077 == 0


def test_dot_has_every_node_in_the_shape_of_its_kind(cli, tmp_path):
    cli("explore queens 4 --output", tmp_path / "tree.dot")
    dot = (tmp_path / "tree.dot").read_text()
    shapes = {shape: dot.count(f"shape={shape}") for shape in ("diamond", "box", "plain")}
    assert shapes == {"diamond": 2, "box": 4, "plain": 44}
    assert dot.count(" -> ") == 60


def test_labels_stay_text_in_dot():
    label = '"] -> \\N &lt;\\'
    dot = clew.explore(Coloring([(label, "b")], colors=1)).dot()
    assert '[label="\\"] -> \\\\N &amp;lt;\\\\=0"' in dot
    if shutil.which("dot"):
        drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True)
        assert "\\N &amp;lt;\\=0" in drawn.stdout


def test_importing_clew_does_not_import_the_explorer(python):
    script = """
        import sys, clew, clew.cli
        print([name for name in sys.modules if "explorer" in name], "explore" in dir(clew))
    """
    assert python(stdin=script).out == "[] True\n"


def test_a_hook_that_raises_leaves_the_page_of_the_steps_before(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "import clew\np = clew.Sequences('ab', 2, allows=lambda s, x: 1 / (s != ('b',)))\n"
    )
    status, _, err = cli("explore --output", tmp_path / "a.dot", f"{file}:p")
    assert status == 2 and "Traceback" in err
    assert "cut after 11 steps: the search raised ZeroDivisionError" in err
    assert "cut after 11 steps" in (tmp_path / "a.dot").read_text()


@pytest.mark.parametrize(
    ("puzzle", "first", "second"),
    [
        ("sudoku", "40 empty", "39 empty"),
        ("polyomino 3x20", "60 empty", "55 empty"),
        ("cover", "to cover: a b c d e f g", "to cover: b c e f"),
    ],
)
def test_exact_covers_tell_their_states_in_words(cli, puzzle, first, second):
    out = cli(f"watch {puzzle} --delay 0 --max-steps 2").out
    assert f"start  {first}" in out and f"  {second}" in out


def test_a_search_that_goes_on_past_solutions_shows_the_users_own_states_and_lines():
    class Ones(clew.Problem):
        stop_at_solutions = False

        def start(self):
            return ((0,),)

        def choices(self, state):
            return [1] * (len(state) < 2)

        def extend(self, state, choice):
            return *state, (choice,)

        def is_solution(self, state):
            return len(state) > 0

    recording = clew.explore(Ones()).recording
    assert {step.node.state for step in recording.steps} == {"((0,),)", "((0,), (1,))"}
    stops = [step for step in recording.steps if step.node.label == "stop here"]
    assert {step.line.text() for step in stops} == {"return len(state) > 0"}
    assert all(recording.frames)
