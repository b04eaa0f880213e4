"""The files of the playground, which are written to a folder or served on localhost."""

import io
import json
import re
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from string import Template
from typing import Any
from urllib.parse import urlsplit

from clew.engine.origins import CLEW
from clew.explorer.page import asset
from clew.results import InputError

PYODIDE = "314.0.8"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
HERE = Path(__file__).parent
TYPES = {  # Windows takes these from its registry, which is often wrong
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}
Files = dict[str, bytes]


def files(pyodide: Path | None) -> Files:
    """The whole site, by path."""
    settings = {"pyodide": "pyodide/" if pyodide else DISTRIBUTION, "examples": examples()}
    scripts = [asset("elements.js"), *map(own, ["editor.js", "runner.js", "playground.js"])]
    page = Template(own("playground.html")).substitute(
        style=asset("theme.css") + own("playground.css"),
        settings=json.dumps(settings).replace("<", "\\u003c"),
        script="\n".join(scripts),
    )
    site = {
        "index.html": page.encode(),
        "worker.js": own("worker.js").encode(),
        "clew.zip": package(),
    }
    return site | (copy_of(pyodide) if pyodide else {})


def own(name: str) -> str:
    return (HERE / "web" / name).read_text(encoding="utf-8")


def examples() -> dict[str, str]:
    """The programs of the menu, by title."""
    _, *parts = re.split(r"^# %% (.*)\n", own("examples.txt"), flags=re.MULTILINE)
    return {title: text.strip() + "\n" for title, text in zip(parts[::2], parts[1::2], strict=True)}


def package() -> bytes:
    """clew itself, for the Python in the browser."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(Path(CLEW).rglob("*")):
            if file.is_file() and file.parent.name != "__pycache__":
                name = PurePosixPath("clew", *file.relative_to(CLEW).parts)
                archive.writestr(str(name), file.read_bytes())
    return buffer.getvalue()


def copy_of(folder: Path) -> Files:
    """Just the files of Pyodide that the playground needs."""
    if missing := [name for name in PYODIDE_FILES.split() if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} has no {missing[0]}: name a folder with Pyodide {PYODIDE}, "
            f"such as node_modules/pyodide after `npm install pyodide@{PYODIDE}`"
        )
    return {f"pyodide/{name}": (folder / name).read_bytes() for name in PYODIDE_FILES.split()}


def write(site: Files, folder: Path) -> None:
    if (folder / "index.html").exists() and not (folder / "clew.zip").exists():
        raise InputError(f"{folder} has an index.html that is no playground: name another folder")
    try:
        for name, content in site.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def server(site: Files, port: int) -> ThreadingHTTPServer:
    """It answers GET from memory, and so can neither run anything nor read any other file."""

    class Handler(BaseHTTPRequestHandler):
        """Hands out one file."""

        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if name not in site:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", TYPES[PurePosixPath(name).suffix])
            self.send_header("Content-Length", str(len(site[name])))
            self.end_headers()
            with suppress(ConnectionError):  # as after Stop, or a reload
                self.wfile.write(site[name])
            return None

        def log_message(self, format: str, *args: Any) -> None:
            pass

    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; give another with --port") from None
