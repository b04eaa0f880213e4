"""Real browsers. Any console message, or request that leaves the machine, fails a test."""

import linecache
import os
import shutil
import sys
import textwrap
from types import SimpleNamespace

import pytest
from browsing import lacking

from clew.explorer.page import Exploration

PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
LOCAL = "file:", "data:", "blob:", "about:", "http://127.0.0.1:"


@pytest.fixture(scope="module")
def tabs():
    """Gives the one tab of a browser, which is started when it is first wanted."""
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=30_000)
    opened = {}

    def tab_of(name):
        if name not in opened:
            if not (program := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
                lacking(f"{name} is not on PATH")
            channel = "moz-firefox" if name == "firefox" else None  # as it is, and not patched
            browser = getattr(playwright, name).launch(executable_path=program, channel=channel)
            try:
                page = opened[name] = browser.new_page(has_touch=True)
            except Error as error:
                lacking(f"this Playwright cannot drive this {name}: {error.message}")
            faults = page.faults = []
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("request", lambda r: r.url.startswith(LOCAL) or faults.append(r.url))
        return opened[name]

    with sync_playwright() as playwright:
        yield tab_of


@pytest.fixture
def browser_name():
    """A file that sets this parameter runs in other browsers too."""
    return "chromium"


@pytest.fixture
def tab(tabs, browser_name):
    page = tabs(browser_name)
    page.faults.clear()
    yield page
    page.evaluate("() => { try { localStorage.clear() } catch {} }")
    assert not page.faults


@pytest.fixture
def show(tab, tmp_path):
    def show(exploration, fragment="", size=(1280, 800)):
        exploration.save(file := tmp_path / f"{len(os.listdir(tmp_path))}.html")
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto(file.as_uri() + fragment)
        tab.wait_for_selector("body[data-step]")
        return tab

    return show


@pytest.fixture
def explored(cli, tmp_path, monkeypatch):
    """The exploration that `clew explore ...` makes, with the command's `result`."""

    def run(line, source=None):
        made = []
        with monkeypatch.context() as patched:
            patched.chdir(tmp_path)
            patched.setattr(Exploration, "text_for", lambda self, file: made.append(self) or "")
            if source is not None:
                (tmp_path / "homework.py").write_text(textwrap.dedent(source), encoding="utf-8")
            result = cli(f"explore --output unused.html {line}")
        sys.modules.pop("homework", None)
        linecache.checkcache()
        exploration = made[0] if made else SimpleNamespace()
        exploration.result = result
        return exploration

    return run
