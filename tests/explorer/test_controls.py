"""The page can be used on a projector, on a phone and by keyboard, in each browser."""

from functools import cache
from xml.etree import ElementTree

import pytest
from browsing import click, middle, step
from playwright.sync_api import expect

import clew
from clew.puzzles import Queens

pytestmark = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])
INSIDE = """([inner, outer]) => [...document.querySelectorAll(inner)].every((element) => {
  const [a, b] = [element, document.querySelector(outer)].map((e) => e.getBoundingClientRect());
  return !a.width || a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
})"""  # noqa: E501
SMALLEST = """(selector) => Math.min(...[...document.querySelectorAll(selector)]
  .map((e) => e.getBoundingClientRect()).filter((box) => box.width)
  .flatMap((box) => [box.width, box.height]))"""


@cache
def queens(n):
    return clew.explore(Queens(n))


def is_inside(page, inner, outer):
    return page.locator(inner).count() and page.evaluate(INSIDE, [inner, outer])


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_current_node_stays_in_view(show):
    page = show(queens(6))
    press(page, "End", "f")
    x, y = middle(page, "#tree")
    page.mouse.move(x + 100, y)
    page.mouse.down()
    page.mouse.move(x - 100, y)
    page.mouse.up()
    for keys in ["n"], ["Home"], "+++", "n", "f", ["End"], "a", "p", "---":
        press(page, *keys)
        assert is_inside(page, "#tree .halo", "#tree"), keys


def test_a_click_on_a_frame_while_playing_pauses_there(show):
    page = show(queens(6), "#step=300")
    page.select_option("#speed", "30")
    page.click("#play")
    page.wait_for_function("() => Number(location.hash.slice(6)) > 305")
    box = page.locator("#stack").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    wanted = int(page.get_attribute("#stack li:first-child", "data-goto")) + 1
    page.wait_for_timeout(150)
    page.mouse.up()
    assert step(page) == wanted and page.get_attribute("#play", "aria-pressed") == "false"


def test_a_projector(show):
    page = show(queens(6), "#step=494", size=(1024, 768))
    assert page.locator("#stack .left").count() == 15 and is_inside(page, "#stack .left", "#stack")
    size = "(e) => parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a"
    assert page.locator("#tree [data-node]").first.evaluate(size) > 11.5
    assert is_inside(page, "#code .lit", "#code") and is_inside(page, "footer button", "body")


@pytest.mark.parametrize("size", [(320, 568), (390, 844), (844, 390)])
def test_a_phone(show, size, browser_name):
    page = show(queens(6), "#step=494", size=size)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(SMALLEST, "header button, footer button, .bar button, select") >= 40
    assert page.evaluate(SMALLEST, "#board, #tree") > 180 and is_inside(page, ".bar button", "main")
    assert page.locator("h1").evaluate("(h) => h.scrollWidth <= h.clientWidth")
    for name in "play", "out", "previous-solution":
        expect(page.locator(f"#{name}")).to_be_in_viewport(ratio=0.99)
    tap = page.mouse.click if browser_name == "firefox" else page.touchscreen.tap
    tap(*middle(page, "#previous-solution"))
    expect(page.locator("#link")).to_have_text("step 206 of 1,098")


def test_one_finger_scrolls_the_page_and_two_zoom_the_tree(show, browser_name):
    page = show(queens(6), "#step=494", size=(390, 844))
    expect(page.locator("#tree")).to_have_css("touch-action", "pan-y")
    if browser_name == "firefox":
        return  # Playwright can send it no touches.
    page.evaluate("scrollTo(0, 400)")
    screen = page.context.new_cdp_session(page)

    def gesture(*ways):
        x, y = middle(page, "#tree")
        for n in range(1, 10):
            points = [{"x": x + n * dx, "y": y + n * dy, "id": dx} for dx, dy in ways]
            kind = "touchStart" if n == 1 else "touchMove"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    gesture((0, -20))
    page.wait_for_function("() => scrollY > 450")
    assert is_inside(page, "#tree .halo", "#tree")
    zoom = "(scene) => scene.getCTM().a"
    before = page.locator("#tree .nodes").evaluate(zoom)
    gesture((1, 0), (15, 0))
    assert page.locator("#tree .nodes").evaluate(zoom) > 2 * before


def test_the_keyboard_alone(show):
    page = show(queens(4), "#step=84")
    press(page, "0")
    page.focus("#save")
    press(page, "Tab", "ArrowDown")
    labels = page.locator("#tree [data-node]")
    folded = labels.count()
    press(page, " ")
    assert labels.count() == folded + 4
    press(page, " ")
    assert labels.count() == folded
    before = middle(page, "#tree .cursor")
    press(page, "Shift+ArrowRight")
    assert middle(page, "#tree .cursor")[0] == pytest.approx(before[0] - 60, abs=1)
    press(page, "ArrowRight", "Enter")
    assert page.inner_text("#sentence").startswith("Choose 0,1")
    press(page, "Tab", "Tab", "Tab", "Enter")  # past the code, to the top frame's first choice
    assert page.inner_text("#sentence").startswith("Try 1,0")
    assert page.evaluate("document.activeElement.className") == "name"


def test_the_mouse(show):
    page = show(queens(4), "#step=84")
    labels = page.locator("#tree [data-node]")
    folded = labels.count()
    click(page, "#tree [data-fold]")
    click(page, "#tree [data-refold]")
    assert labels.count() == folded
    page.locator("#tree").dispatch_event("pointerdown", {"button": 2})
    x, y = middle(page, "#tree .on-solution")
    page.locator("#tree").dispatch_event("pointerup", {"button": 2, "clientX": x, "clientY": y})
    assert step(page) == 84
    press(page, "Home")
    page.click("#stack .left:has-text('0,2')")
    assert page.inner_text("#sentence").startswith("Choose 0,2")
    page.click("#link")
    expect(page.locator("#toast")).to_contain_text("link to this step")


def test_the_current_frame_is_never_scrolled_away_and_dark_is_remembered(show):
    page = show(clew.explore(clew.Sequences([0], 60)), "#step=50")
    page.locator("#stack").evaluate("(list) => list.scrollTop = 400")
    press(page, "ArrowRight", "d")
    assert is_inside(page, "#stack li:first-child", "#stack")
    page.reload()
    expect(page.locator("html")).to_have_class("dark")


def test_a_huge_tree_is_saved_in_part(show, browser_name):
    page = show(queens(7))
    press(page, "End", "f")
    page.evaluate("() => { URL.createObjectURL = (blob) => (window.saved = blob, '#') }")
    page.evaluate("() => { HTMLAnchorElement.prototype.click = () => {} }")
    page.click("#save")
    assert float(ElementTree.fromstring(page.evaluate("saved.text()")).get("width")) == 8000
    assert "too large" in page.inner_text("#toast")


def test_a_students_text_stays_as_typed(show, explored):
    text = '<img src=x>👩\u200d👧 \U0001fa77\xa0it\'s "so"'
    source = "def f(text, n, row):\n    return n and f(text, n - 1, row)  # </script><img src=x>\n"
    page = show(explored("homework.py", source + f"f({text!r}, 1, ['<img>'])"), "#step=2")
    assert page.text_content("#stack .variable code") == f"'{text}'"
    assert "# </script><img src=x>" in page.inner_text("#code") and not page.locator("img").count()
