"""The page shows what was recorded, and no more."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from browsing import SCRUB, click, step
from playwright.sync_api import expect

import clew
from clew.explorer.events import Event
from clew.explorer.observing import Walk
from clew.puzzles import Coloring, Maze, Queens
from clew.scene.svg import draw

SHOWN = """() => ({
  sentence: document.querySelector("#sentence").textContent,
  counts: [...document.querySelectorAll("#counts dd")].map((e) => e.textContent),
  stack: [...document.querySelectorAll("#stack .frame")].reverse()
    .map((e) => [e.querySelector(".name").textContent, e.querySelector("code")?.textContent]),
  left: [...document.querySelectorAll("#stack li:first-child .left")].map((e) => e.textContent),
  line: document.querySelector("#code .lit")?.textContent.trim() ?? null,
  shapes: [...document.querySelectorAll("#board path")].map((e) => e.getAttribute("d")).join(""),
  texts: [...document.querySelectorAll("#board text")].map((e) => e.textContent).sort(),
})"""
LABELS = "(texts) => texts.map((text) => text.firstChild.data)"
EVERY_STEP = (
    f"(n) => Array.from({{length: n}}, (_, at) => (({SCRUB})(n - at), ({SHOWN})())).reverse()"
)


@pytest.mark.parametrize(
    ("problem", "goal"), [(Queens(4), "all"), (Maze(), "best"), (Coloring(), "best")]
)
def test_every_step_shows_what_the_engine_did(show, problem, goal):
    steps, walk = [], Walk(problem, goal)
    walk.run(steps.append)
    page = show(clew.explore(problem, goal=goal))
    tests = nodes = solutions = 0
    for told, shown in zip(steps, page.evaluate(EVERY_STEP, len(steps)), strict=True):
        tests, nodes = tests + told.event.value.tests, nodes + told.event.value.nodes
        solutions += told.event is Event.SOLUTION
        assert shown["sentence"] == told.sentence()
        assert shown["counts"] == [str(tests), str(nodes), str(solutions)]
        assert shown["stack"] == [[node.label, node.state] for node in told.stack()]
        assert shown["line"] == (told.line and told.line.text())
        if told.event is Event.REJECT:
            assert shown["left"] == [*told.node.parent.menu[told.node.rank + 1 :]]
        if told.scene:
            marks = set(draw(told.scene).marks)
            shapes = [mark.shape for mark in marks if not mark.paint.startswith("text")]
            assert all(shape in shown["shapes"] for shape in shapes)
            assert len(shown["shapes"]) == sum(map(len, shapes))
            assert shown["texts"] == sorted(mark.text for mark in marks if mark.text)


def test_keys_buttons_and_links(show):
    page = show(clew.explore(Queens(4)), "#step=7")
    assert step(page) == 7
    keys = "ArrowRight", "ArrowLeft", "n", "n", "n", "p", "End", "ArrowRight", "Home", "ArrowLeft"
    assert [page.keyboard.press(key) or step(page) for key in keys] == [
        *(8, 7, 34, 51, 51, 34, 84, 84, 1, 1)
    ]
    buttons = "forward", "out", "next-solution", "back", "last", "first"
    assert [page.click(f"#{name}") or step(page) for name in buttons] == [2, 24, 34, 33, 84, 1]
    page.evaluate("location.hash = '#step=40'")
    expect(page.locator("#link")).to_have_text("step 40 of 84")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**#step=41")


def test_play_and_pause(show):
    page = show(clew.explore(Queens(4)))
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press(" ")
    paused = step(page)
    page.select_option("#speed", "1000")
    page.wait_for_timeout(100)
    assert 1 < step(page) == paused < 84
    page.click("#play")
    expect(page.locator("#link")).to_have_text("step 84 of 84", timeout=30_000)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_the_tree_folds_jumps_pans_and_zooms(show):
    page = show(clew.explore(Queens(4)), "#step=84")
    page.keyboard.press("0")
    labels = page.locator("#tree [data-node]")
    folded = labels.count()
    click(page, "#tree [data-fold]")
    assert labels.count() == folded + 4 and step(page) == 84
    page.keyboard.press("f")
    page.set_viewport_size({"width": 1400, "height": 1000})
    expect(labels).to_have_count(61)
    click(page, "#tree .on-solution")
    assert step(page) == 34
    click(page, "#tree .on-untried:has-text('0,3')")
    expect(page.locator("#sentence")).to_contain_text("Choose 0,3")
    page.click("#stack li:last-child .name")
    assert step(page) == 1
    root = page.locator("#tree [data-node='0']")
    before = root.bounding_box()
    page.mouse.move(before["x"], before["y"] + 200)
    page.mouse.down()
    page.mouse.move(before["x"] + 50, before["y"] + 230)
    page.mouse.up()
    assert root.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=1)
    page.keyboard.press("+")
    assert root.bounding_box()["width"] > 1.2 * before["width"]


def test_the_tree_is_saved_as_svg(show):
    page = show(clew.explore(Queens(4)), "#step=84")
    page.keyboard.press("f")
    with page.expect_download() as download:
        page.click("#save")
    texts = ElementTree.parse(download.value.path()).findall(".//{*}text")
    assert len(texts) == 61 and all(text.get("fill").startswith("rgb") for text in texts)


def test_labels_stay_text(show):
    label = "</script><img src=x onerror=alert(1)>$&{note}"
    problem = Coloring([(label, "b")], colors=2)
    problem.title = label
    page = show(clew.explore(problem), "#step=2")
    assert page.title().startswith(label) and label in page.inner_text("#sentence")
    assert label in page.evaluate(SHOWN)["texts"] and not page.locator("img").count()


def test_a_long_trace_is_small_cut_and_drawn_only_where_it_is_seen(show):
    exploration = clew.explore(clew.Sequences(range(9), 9, lambda p, x: x not in p), timeout=None)
    assert len(exploration.html()) < 2_000_000
    page = show(exploration, "#step=100000")
    assert "cut after 100,000 steps" in page.inner_text("#notices")
    assert page.inner_text("#sentence") == exploration.sentences()[-1]
    page.evaluate(SCRUB, 54_321)
    assert page.inner_text("#sentence") == exploration.sentences()[54_320]
    assert "state" in page.inner_text("#plain")
    for key in "fa0":
        page.keyboard.press(key)
        assert page.locator("#tree *").count() < 2000


def test_a_traced_function(show):
    @clew.traced
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    fib(4)
    page = show(clew.explore(fib), "#step=8")
    shown = page.evaluate(SHOWN)
    assert shown["sentence"] == "fib(2) returns 1."
    assert shown["stack"] == [["fib(4)", "4"], ["fib(3)", "3"], ["fib(2)", "2"]]
    assert "fib(n - 1)" in shown["line"]
    assert sorted(page.locator("#tree .result").all_text_contents()) == ["0", "1", "1"]


def test_a_phone_needs_no_sideways_scrolling_and_dark_is_dark(show):
    page = show(clew.explore(Queens(4)), "#step=30", size=(340, 700))
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("#play")).to_be_in_viewport()
    page.keyboard.press("d")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 28)")
    assert page.get_attribute("#board path", "fill") == "#1b212b"


def test_two_pages_in_one_notebook(show, tab, tmp_path):
    cells = [clew.explore(Queens(n))._repr_html_() for n in (1, 4)]
    (file := tmp_path / "notebook.html").write_text("<meta charset=utf-8>" + "".join(cells))
    tab.goto(file.as_uri())
    first, second = (tab.frame_locator(f"iframe:nth-of-type({at})") for at in (1, 2))
    expect(second.locator("#link")).to_have_text("step 1 of 84", timeout=30_000)
    second.locator("#next-solution").click()
    expect(second.locator("#sentence")).to_have_text("A solution: (1, 3, 0, 2)")
    expect(first.locator("#link")).to_have_text("step 1 of 5")


def test_a_dead_end_has_no_choices_left(show):
    shown = show(clew.explore(Queens(4)), "#step=10").evaluate(SHOWN)
    assert shown["sentence"].startswith("A dead end") and shown["left"] == []


@pytest.mark.parametrize("options", [{"goal": "first"}, {"max_steps": 5}])
def test_the_tree_offers_the_choices_that_the_trace_never_reaches(show, options):
    page = show(clew.explore(Queens(4), **options))
    assert page.locator("#tree .on-untried").count() == 4
    click(page, "#tree .on-untried:has-text('0,3')")
    assert step(page) == 1


MAZE = """
    maze = [list("S.."), list("#.#"), list("#.E")]
    calls = 0

    def solve(maze, row, col, path):
        global calls
        calls += 1
        if not (0 <= row < 3 and 0 <= col < 3) or maze[row][col] in "#o":
            return False
        path.append((row, col))
        if maze[row][col] == "E":
            return True
        maze[row][col] = "o"
        if solve(maze, row, col + 1, path) or solve(maze, row + 1, col, path):
            return True
        path.pop()
        return False

    solve(maze, 0, 0, [])
"""
DATA = """() => ({
  line: document.querySelector("#code .lit").textContent.trim(),
  ...Object.fromEntries([...document.querySelectorAll("#boards figure")].map((figure) => [
    figure.dataset.name,
    [...figure.querySelectorAll("tr")].map((row) => row.textContent).join("/"),
  ])),
  marked: [...document.querySelectorAll("td.changed, #shared .changed")].map((e) => e.textContent),
  paths: [...document.querySelectorAll("#stack .variable[title^=path]")].map((e) => e.title),
})"""


def test_a_students_lines_and_data_as_they_are_at_each_step(show, explored):
    exploration = explored("homework.py", MAZE)
    page = show(exploration, "#step=1&by=line")
    count = len(exploration.recording.steps)
    steps = page.evaluate(EVERY_STEP.replace(SHOWN, DATA), count)
    assert [shown["line"] for shown in steps] == [
        s.line.text() for s in exploration.recording.steps
    ]
    after = {}
    for before, shown in pairwise(steps):
        after.setdefault(before["line"], shown)
        assert len(set(shown["paths"])) == 1  # every frame has the one list, as it is now
    assert after["calls += 1"]["marked"] == ["calls = 1"]
    assert after["path.append((row, col))"]["marked"] == ["(0, 0)"]
    assert after['maze[row][col] = "o"']["marked"] == ["o"]
    assert after['maze[row][col] = "o"']["maze"] == "o../#.#/#.E"
    assert after["path.pop()"]["marked"] == [""] and after["path.pop()"]["path"] == "(0, 0)(0, 1)"
    assert steps[-1]["maze"] == "ooo/#o#/#oE"
    page.keyboard.press("l")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#sentence") == "Call solve(row=0, col=1)."
    assert "row=0, col=1" in page.locator("#tree .on-open").evaluate_all(LABELS)
    assert page.locator("#boards td.indexed").count() == 1


def test_repeated_calls_are_marked(show, explored):
    source = "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(4)"
    page = show(explored("homework.py", source), "#step=18")
    assert sorted(page.locator("#tree .on-repeat").evaluate_all(LABELS)) == [
        *("fib(0)", "fib(1)", "fib(1)", "fib(2)")
    ]
    assert page.inner_text("#counts .repeats dd") == "4"


def test_a_subtree_that_was_cut_is_not_called_failed(show):
    page = show(clew.explore(Queens(8), max_steps=500))
    page.keyboard.press("a")
    assert page.get_attribute("#tree .fold-plain", "d") and not page.get_attribute(
        "#tree .fold", "d"
    )
    assert "--max-steps" in page.inner_text("#notices")


def test_a_triangle_counts_nodes_as_the_header_does(show):
    page = show(clew.explore(Queens(4)), "#step=34")
    assert page.locator("#tree [data-fold]").all_text_contents() == ["3"]
    page.click("#explain")
    assert "count --stats" in page.inner_text("#help") and "node" in page.inner_text("#help")


def test_a_map_is_zoomed_until_its_names_can_be_read(show):
    ring = [(f"region {n}", f"region {(n + 1) % 60}") for n in range(60)]
    page = show(clew.explore(Coloring(ring, colors=2), goal="first"), "#step=40")
    size = "(e) => e.getAttribute('font-size') * e.getScreenCTM().a"
    assert page.locator("#board text:has-text('region')").first.evaluate(size) > 9
    ringed = page.locator("#board path[stroke='#d9480f']")
    expect(ringed).to_be_in_viewport()
    page.click("#board-fit")
    assert page.locator("#board text:has-text('region')").first.evaluate(size) < 9
