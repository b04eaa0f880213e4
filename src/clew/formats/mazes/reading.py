"""Reads a maze from a file, going by its content."""

import io
import re
import warnings
from functools import reduce
from pathlib import Path, PureWindowsPath
from typing import Any

from clew.formats.files import File, blaming, decode, line_error, read_bytes, read_text
from clew.formats.mazes import text
from clew.formats.mazes.plan import MAX_SQUARES, check_size
from clew.formats.mazes.sketch import Ends, Sketch, in_rows
from clew.results import InputError

IMAGES = {b"\x89PNG": "PNG", b"GIF8": "GIF", b"\xff\xd8\xff": "JPEG", b"BM": "BMP"}
IMAGES |= {b"II*\0": "TIFF", b"MM\0*": "TIFF", b"RIFF": "WEBP"}
MAP_HEADER = re.compile(
    r"^\s*height\s+(\d{1,9})\s*\n\s*width\s+(\d{1,9})\s*\n\s*map[^\S\n]*$", re.I | re.M
)
SCENARIO = re.compile(r"\s*\d+\s+(.*\S)\s+\d+\s+\d+" + r"\s+(\d{1,9})" * 4 + r"\s+[\d.]+\s*")


def read(file: File, scenario: int | None = None, wall: str = "", floor: str = "") -> Sketch:
    data, name = read_bytes(file), str(file)
    image = next((kind for magic, kind in IMAGES.items() if data.startswith(magic)), None)
    content = "" if image and b"\0" in data else decode(file, data)
    if re.match(r"\s*version\s+1", content, re.I) and ".map" in content:
        return from_scenario(Path(file), content, scenario, wall, floor)
    if scenario is not None:
        raise InputError(f"{file} is not a .scen file, so it has no scenarios")
    if content or not image:
        return from_text(name, content, wall, floor)
    if wall or floor:
        raise InputError(f"{file} is an image, so it has no characters for --wall and --floor")
    return from_image(name, data, image)


def from_text(name: str, content: str, wall: str = "", floor: str = "") -> Sketch:
    if header := MAP_HEADER.search(content[:2000]):
        return from_map(name, content, header, terrain(wall, floor))
    return text.parse(name, content, wall, floor)


def terrain(wall: str, floor: str) -> dict[str, int]:
    """1 for each kind of square in a map that is floor, and 0 for the rest."""
    usual = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", 0)
    return usual | dict.fromkeys(wall.upper(), 0) | dict.fromkeys(floor.upper(), 1)


def from_map(name: str, content: str, header: re.Match[str], kinds: dict[str, int]) -> Sketch:
    """A map of the Moving AI benchmarks."""
    height, width = int(header[1]), int(header[2])
    check_size(name, height, width)
    known, table = "".join(kinds), str.maketrans(kinds)
    first, squares, lines = content.count("\n", 0, header.end()) + 1, [], []
    for number, line in enumerate(content[header.end() :].upper().split("\n"), first):
        if (row := line.strip()) and not row.startswith("#"):
            if len(row) != width or row.strip(known):
                raise line_error(name, number, f"a row must be {width} of the squares {known}")
            squares.append(row.translate(table).encode())
            lines.append(number)
    if not squares or len(squares) != height:
        raise line_error(
            name, first, f"the map has {len(squares)} rows, and its header says {height}"
        )
    return Sketch(name, squares, 1, Ends.UNKNOWN, lines=lines)


def from_scenario(file: Path, content: str, wanted: int | None, wall: str, floor: str) -> Sketch:
    """The ends from one line of a Moving AI .scen file, on the map that is beside that file."""
    lines = [line for line in enumerate(content.splitlines(), 1) if line[1].strip()][1:]
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    wanted = 0 if wanted is None and len(lines) == 1 else wanted
    if wanted is None or not 0 <= wanted < len(lines):
        raise InputError(f"{file} has {len(lines)} scenarios: choose one with --scenario N, from 0")
    number, line = lines[wanted]
    if len(line) > 1000 or not (match := SCENARIO.fullmatch(line)):
        raise line_error(file, number, "a scenario has nine fields, with the map's name second")
    beside = file.parent / PureWindowsPath(match[1]).name
    sketch = from_text(str(beside), read_text(beside), wall, floor)
    x, y, to_x, to_y = map(int, match.groups()[1:])
    with blaming(file, number):
        sketch.plan((y, x), (to_y, to_x))  # refuses ends that are not on the floor
    sketch.start, sketch.finishes = (y, x), [(to_y, to_x)]
    return sketch


def from_image(name: str, data: bytes, kind: str) -> Sketch:
    """One pixel a square. Dark is wall; light or transparent is floor."""
    try:
        from PIL import Image
    except ImportError:
        raise InputError("reading an image needs Pillow: pip install pillow") from None

    try:
        with warnings.catch_warnings(action="ignore"):  # of sizes that are within our own limit
            image: Any = Image.open(io.BytesIO(data), formats=[kind])
            check_size(name, image.height, image.width)
            if image.mode.startswith("I"):  # 16 bits, which Pillow would clip
                image = image.convert("I").point(lambda level: level / 256)
            elif image.has_transparency_data:
                paper = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(paper, image.convert("RGBA"))
            floor = brightness(image).tobytes().translate(bytes(128) + b"\1" * 128)
    except Image.DecompressionBombError:
        raise InputError(f"{name} is over the limit of {MAX_SQUARES:,} squares") from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError(f"{name} is a truncated or damaged {kind} image") from None
    return Sketch(name, in_rows(floor, image.width), 1, Ends.OPENINGS)


def brightness(image: Any) -> Any:
    """Among black walls, a red or blue pixel is a mark on the floor. Without them it is a wall."""
    from PIL import ImageChops

    if image.mode not in ("1", "L", "I"):
        brightest = reduce(ImageChops.lighter, image.convert("RGB").split())
        if brightest.getextrema()[0] < 128:
            return brightest
    return image.convert("L")
