"""The inline view, in a real notebook with a real kernel."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

CELL = "import clew\nfrom clew.puzzles import Queens\nclew.explore(Queens(4))"
OWN = "@clew.traced\ndef down(n):\n    return n and down(n - 1)\ndown(2)\nclew.explore(down)"


@pytest.fixture
def notebook(tmp_path):
    """The address of a notebook, on a server that keeps all its files in a temporary folder."""
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**empty, "source": source} for source in (CELL, OWN)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    content = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "lesson.ipynb").write_text(json.dumps(content))
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    own = dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": (token := secrets.token_hex())}
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--port=0", "--expose-app-in-browser", "--LabApp.news_url="]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | own) as server:
        try:
            while not [*tmp_path.glob("jpserver-*.html")] and server.poll() is None:
                time.sleep(0.1)
            about = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
            yield f"{about['url']}notebooks/lesson.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.mark.slow
def test_a_search_and_a_function_show_inline(tab, notebook):
    tab.set_viewport_size({"width": 1280, "height": 1800})
    tab.goto(notebook)
    status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
    tab.wait_for_function(f"() => {status} == 'idle'", timeout=90_000)
    tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    search, function = (tab.locator(".jp-OutputArea iframe").nth(at).content_frame for at in (0, 1))
    search.locator("#next-solution").click()
    expect(search.locator("#sentence")).to_have_text("A solution: (1, 3, 0, 2)")
    function.locator("#forward").click()
    expect(function.locator("#code .lit")).to_have_text("return n and down(n - 1)")
    tab.goto("about:blank")
    tab.faults.clear()  # Jupyter has much to say in the console
