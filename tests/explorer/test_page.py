"""The page, in a real browser. Any console message or network request fails a test."""

import os
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

import clew
from clew.explorer.events import Event
from clew.explorer.observing import Walk
from clew.puzzles import Coloring, Maze, Queens
from clew.scene.svg import draw

SHOWN = """() => ({
  sentence: document.querySelector("#sentence").textContent,
  counts: [...document.querySelectorAll("#counts dd")].map((e) => e.textContent),
  stack: [...document.querySelectorAll("#stack li:has(code)")].reverse()
    .map((e) => [e.querySelector(".name").textContent, e.querySelector("code").textContent]),
  left: [...document.querySelectorAll("#stack li:first-child .left")].map((e) => e.textContent),
  line: document.querySelector("#code .lit")?.textContent ?? null,
  shapes: [...document.querySelectorAll("#board path")].map((e) => e.getAttribute("d")).join(""),
  texts: [...document.querySelectorAll("#board text")].map((e) => e.textContent).sort(),
})"""
SCRUB = """(step) => {
  const scrub = document.querySelector("#scrub");
  scrub.value = step;
  scrub.dispatchEvent(new Event("input"));
}"""
EVERY_STEP = (
    f"(n) => Array.from({{length: n}}, (_, at) => (({SCRUB})(n - at), ({SHOWN})())).reverse()"
)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page()
    page.faults = []
    page.on("console", lambda message: page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("request", lambda r: r.is_navigation_request() or page.faults.append(r.url))
    return page


@pytest.fixture
def show(tab, tmp_path):
    def show(exploration, fragment="", size=(1366, 768)):
        exploration.save(file := tmp_path / f"{len(os.listdir(tmp_path))}.html")
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto(file.as_uri() + fragment)
        tab.wait_for_selector("body[data-step]")
        return tab

    tab.faults.clear()
    yield show
    assert not tab.faults


def step(page):
    return int(page.get_attribute("body", "data-step"))


def click(page, selector):
    box = page.locator(selector).first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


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
        assert shown["line"] == (walk.code[told.line][0] if told.line >= 0 else None)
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
    labels = page.locator("#tree [data-node]")
    folded = labels.count()
    click(page, "#tree [data-fold]")
    assert labels.count() == folded + 4 and step(page) == 84
    page.keyboard.press("f")
    page.set_viewport_size({"width": 1400, "height": 1000})
    page.click("#fit")
    expect(labels).to_have_count(61)
    click(page, "#tree .on-solution")
    assert step(page) == 34
    click(page, "#tree .on-untried:has-text('0,3')")
    expect(page.locator("#sentence")).to_contain_text("Choose 0,3")
    page.click("#stack li:last-child")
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
    assert "cut after 100,000 steps" in page.inner_text("#cut")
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
    assert shown["stack"] == [["fib", "n=4"], ["fib", "n=3"]] and "fib(n - 1)" in shown["line"]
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
