"""The playground, with Pyodide from the folder that CLEW_PYODIDE names."""

import json
import os
import threading
from http.client import HTTPConnection
from pathlib import Path

import pytest
from browsing import lacking
from playwright.sync_api import expect

from clew.explorer.playground import running, site

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
CLASS = "import clew\nfrom clew.puzzles import Queens\nprint(clew.count(Queens(6)))\n"


@pytest.fixture(scope="module")
def pyodide():
    if not (folder := os.environ.get("CLEW_PYODIDE")):
        lacking("CLEW_PYODIDE does not name a folder with Pyodide")
    return Path(folder)


@pytest.fixture(scope="module")
def server(pyodide):
    with site.server(site.files(pyodide), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(tab, server):
    tab.set_viewport_size({"width": 1366, "height": 768})
    tab.goto("about:blank")
    tab.goto(f"http://127.0.0.1:{server.server_port}/")
    tab.wait_for_selector("body[data-ready]")
    return tab


def run(page, source, status):
    page.fill("#source", source)
    page.click("#run")
    expect(page.locator("#status")).to_have_text(status, timeout=60_000)


@pytest.mark.parametrize("browser_name", ["chromium", "firefox"])
def test_run_errors_and_stop(page):
    run(page, FIB + "print(fib(4), end='<b>')", "Done.")
    explorer = page.frame_locator("iframe")
    expect(explorer.locator("#link")).to_have_text("step 1 of 18")
    assert page.inner_text("#output").strip() == "3<b>"
    run(page, FIB + "fib(2)\nfib('x')", "There is an error at line 2.")
    assert page.inner_text("#gutter .error") == "2" and "TypeError" in page.inner_text("#output")
    expect(explorer.locator("#notices")).to_contain_text("The program ended with TypeError")
    run(page, "\n\ndef f(:", "There is an error at line 3.")
    run(page, "def f(n):\n    f(n + 1)\nf(0)", "There is an error at line 2.")
    assert "RecursionError" in page.inner_text("#output")
    run(page, CLASS + "clew.explore(Queens(4))", "Done.")
    expect(explorer.locator("#link")).to_have_text("step 1 of 84")
    assert page.inner_text("#output").strip() == "4"
    run(page, "print('going')\nwhile True: pass", "Running…")
    expect(page.locator("#output")).to_have_text("going")
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped.")
    expect(page.locator("#run")).to_be_enabled()


def test_a_link_holds_the_program_and_a_reload_keeps_the_edits(page):
    source = "print('</textarea><img src=x> é👩\u200d👧')\n"
    page.fill("#source", source)
    page.click("#share")
    page.wait_for_url("**#code=*")
    link = page.url
    page.fill("#source", "# later")
    page.reload()
    expect(page.locator("#source")).to_have_value("# later")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#source")).to_have_value(source)
    assert not page.workers and not page.inner_text("#output")
    page.select_option("#programs", "Queens")
    expect(page.locator("#source")).to_have_value("# later")
    page.click("#reset")
    expect(page.locator("#source")).to_have_value(site.examples()["Queens"])
    page.goto(link[:-9])
    expect(page.locator("#status")).to_contain_text("damaged")


def test_the_editor_indents_and_lets_the_keyboard_leave(page):
    page.fill("#source", "")
    page.keyboard.type("if a:\nb\n")
    for key in "Shift+Tab", "End", "c", "Escape", "Tab":
        page.keyboard.press(key)
    assert page.input_value("#source") == "if a:\n    b\nc"
    assert page.evaluate("document.activeElement.id") == "output"


@pytest.mark.parametrize("title", site.examples())
def test_every_example_is_shown_whole(title, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("clew.explorer.page.Exploration.html", lambda self: shown.append(self))
    answer = json.loads(running.run(site.examples()[title], None, str(tmp_path)))
    assert not answer["error"] and len(answer["functions"]) == 1
    assert shown[0].complete and len(shown[0].sentences()) > 10


def test_the_server_is_local_and_only_hands_out_the_site(server):
    def status(method, path):
        connection = HTTPConnection(*server.server_address)
        connection.request(method, path)
        with connection.getresponse() as response:
            return response.status

    assert server.server_address[0] == "127.0.0.1"
    assert [status("GET", "/"), status("GET", "/../clew.zip"), status("POST", "/")] == [
        200,
        404,
        501,
    ]


def test_a_static_site(cli, tmp_path, pyodide):
    assert cli("playground --output", tmp_path / "a").status == 0
    assert site.DISTRIBUTION in (tmp_path / "a/index.html").read_text(encoding="utf-8")
    assert cli("playground --output", tmp_path / "a", "--pyodide", pyodide).status == 0
    assert "https:" not in (tmp_path / "a/index.html").read_text(encoding="utf-8")
    assert (tmp_path / "a/pyodide/pyodide.asm.wasm").is_file()
    assert "has no pyodide.mjs" in cli("playground --pyodide", tmp_path).err
    (tmp_path / "index.html").write_text("mine")
    assert cli("playground --output", tmp_path).status == 2
    assert (tmp_path / "index.html").read_text() == "mine"


def test_input_is_refused_with_advice(tmp_path):
    answer = json.loads(running.run("n = 1\ninput('size?')", None, str(tmp_path)))
    assert answer["line"] == 2 and "write the value into the program" in answer["error"]
