"""Runs the manual's commands, and follows its links. Its Python examples are doctests."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

import clew
from clew.puzzles import Queens

ROOT = Path(__file__).parents[1]
PAGES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for file in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^(?:\$ |.*/)?clew ([^#\n]*)(?:# (.*))?\n((?:(?!\$ |.*clew ).*\n)*)", re.M)
INLINE = re.compile(r"`clew (\w+ [^`\n]+)`")
PLACEHOLDER = re.compile(r"\b[A-Z]+\b|^\w+ -")
UNRUN = re.compile("--cluster|queens21|magic 5|queens 18")  # other machines, or many seconds
SLOW = re.compile("6x10|[Qq]ueens 1[27]|^compare queens|^sample tour")

SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]]}
REGION = {"type": "Feature", "properties": {"name": "Utah"}, "geometry": SQUARE}


def drawing(page):
    return next(text for kind, text in FENCED.findall(PAGES[page]) if kind == "text")


def definitions(page):
    sources = [example.source for example in doctest.DocTestParser().get_examples(PAGES[page])]
    return "".join(text for text in sources if text.startswith(("import", "class", "def", "@")))


def frame(rows, columns):
    """Tiles that fill a board, with zeros around it and a number of its own on each joint."""
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    below = {cell: 2 * at + 1 for at, cell in enumerate(cells) if cell[0] < rows - 1}
    right = {cell: 2 * at + 2 for at, cell in enumerate(cells) if cell[1] < columns - 1}
    sides = [
        [below.get((r - 1, c)), right.get((r, c)), below.get((r, c)), right.get((r, c - 1))]
        for r, c in cells
    ]
    return "".join(" ".join(str(side or 0) for side in tile) + "\n" for tile in sides)


# Small stand-ins for the files that the commands name.
FILES = {
    "langford.py": definitions("docs/tutorial.md"),
    "homework.py": definitions("docs/teaching.md") + "place(0)\n",
    "begun.txt": drawing("docs/puzzles/magic.md"),
    "ducts.txt": drawing("docs/puzzles/tour.md"),
    "queen8_8.col": "p edge 3 2\ne 1 2\ne 2 3\n",
    "states.txt": "Utah Idaho\nUtah Nevada\n",
    "states.geojson": json.dumps({"type": "FeatureCollection", "features": [REGION]}),
    "imports.txt": "app -> db\ndb -> app\n",
    "flights.csv": "source,target\nOslo,Rome\nRome,Oslo\n",
    "turtles.txt": "red head, red tail, blue head, blue tail\n",
    "frame.txt": frame(4, 6),
    "french.txt": "chien\nniche\nchat\n",
}


def commands():
    """Each command, with the output or the remark that the manual gives for it."""
    for text in PAGES.values():
        for kind, block in FENCED.findall(text):
            if kind in ("sh", "console"):
                yield from COMMAND.findall(block)
        yield from ((line, "", "") for line in INLINE.findall(text))


def cases():
    for line, remark, out in dict.fromkeys(commands()):
        if not PLACEHOLDER.search(line):
            marks = [pytest.mark.slow] if SLOW.search(line) else []
            yield pytest.param(line, remark, out, id=line.strip(), marks=marks)


@pytest.mark.parametrize(("line", "remark", "out"), [*cases()])
def test_a_command_does_what_the_manual_says(cli, line, remark, out, tmp_path, monkeypatch):
    if UNRUN.search(line):
        assert cli(line, "--help").status == 0  # which still refuses an unknown option
        return
    if ".geojson" in line:
        pytest.importorskip("shapely")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", bool)
    Path("examples").symlink_to(ROOT / "examples")
    for name in FILES.keys() & {word.partition(":")[0] for word in shlex.split(line)}:
        Path(name).write_text(FILES[name], encoding="utf-8")
    if line.startswith("status"):
        clew.count(Queens(10), checkpoint=line.split()[1])
        out = out.partition("searched")[0]  # the rest tells the time
    result = cli(line)
    assert result.status == 0, result.err
    assert result.out.partition("searched")[0] == out or not out
    if re.fullmatch(r"\w+(, \w+)*", remark):
        assert result.out.split() == remark.split(", ")


def test_the_lesson_names_the_right_steps():
    steps = clew.explore(Queens(4)).sentences()
    numbers = map(int, re.findall(r"^\| (\d+) \|", PAGES["docs/teaching.md"], re.M))
    openings = "Choose 0,0", "Choose 1,2", "A dead end", "Take back 0,0", "A solution", "Every"
    for number, opening in zip(numbers, openings, strict=True):
        assert steps[number - 1].startswith(opening)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    if (own := page.removeprefix("docs/")) not in ("README.md", "index.md"):
        assert f"({own})" in PAGES["docs/index.md"]
        assert own in (ROOT / "mkdocs.yml").read_text()
    for name, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", FENCED.sub("", PAGES[page])):
        file = (ROOT / page).parent / name if name else ROOT / page
        assert file.exists(), name
        assert not anchor or anchor in anchors(file.read_text(encoding="utf-8")), (name, anchor)
