"""Scenes as SVG."""

from html import escape
from itertools import groupby

from clew.scene import graphs, grids, paint
from clew.scene.checks import checked
from clew.scene.data import Grid, Scene
from clew.scene.marks import Drawing

LONGEST_PATH = 1 << 20  # XML parsers refuse an attribute of many megabytes


def draw(scene: Scene) -> Drawing:
    scene = checked(scene)
    return grids.draw(scene) if isinstance(scene, Grid) else graphs.draw(scene)


def document(*scenes: Scene) -> str:
    """One file with the scenes side by side, in rows."""
    drawings = [*map(draw, scenes)]
    gap = 12 * (len(drawings) > 1)
    width, height = (max(drawing.box[axis] for drawing in drawings) + gap for axis in (2, 3))
    columns = round(len(drawings) ** 0.5 + 0.499)
    parts = []
    for at, drawing in enumerate(drawings):
        x = at % columns * width + gap / 2 - drawing.box[0]
        y = at // columns * height + gap / 2 - drawing.box[1]
        parts.append(f'<g transform="translate({x:g} {y:g})">\n{elements(drawing)}</g>\n')
    return frame(columns * width, -(-len(drawings) // columns) * height, "".join(parts))


def frame(width: float, height: float, body: str, zoom: float | None = None) -> str:
    longest = max(width, height)
    zoom = zoom or max(min(4, 800 / longest), min(0.4, 4000 / longest))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width * zoom:.0f}" height="{height * zoom:.0f}">\n'
        f'<rect width="100%" height="100%" fill="{paint.hue("paper")}"/>\n{body}</svg>\n'
    )


def elements(drawing: Drawing) -> str:
    lines = []
    ordered = sorted(drawing.marks, key=lambda mark: mark[:2])
    for (_, name), group in groupby(ordered, key=lambda mark: mark[:2]):
        style = " ".join(f'{key}="{value}"' for key, value in paint.attributes(name).items())
        alike = [*group]
        if name.startswith("text"):
            lines.append(f"<g {style}>")
            for mark in alike:
                x, y, size = mark.shape.split()
                lines.append(f'<text x="{x}" y="{y}" font-size="{size}">{escape(mark.text)}</text>')
            lines.append("</g>")
        else:
            many = LONGEST_PATH // max(1, *(len(mark.shape) for mark in alike)) + 1
            for at in range(0, len(alike), many):
                data = "".join(mark.shape for mark in alike[at : at + many])
                lines.append(f'<path {style} d="{data}"/>')
    return "".join(line + "\n" for line in lines)
