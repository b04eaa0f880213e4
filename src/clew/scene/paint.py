"""The colors and strokes of scenes, for a light and a dark background."""

import colorsys
from numbers import Integral

from clew.results import ProblemError
from clew.scene.data import Color

# Light enough to carry dark text in both themes; the first few suit color-blind readers.
PALETTE = [
    *("#f2b544", "#6cb4ee", "#5cc8a1", "#ef8f7a", "#c3a2e8", "#f1e37a"),
    *("#f3a8cf", "#9bdbe0", "#b5cf6b", "#cfa882", "#9fa8f5", "#c2c7cf"),
]
COLORS = {  # light, dark
    "paper": ("#ffffff", "#1b212b"),
    "square": ("#e9e2d3", "#333c4b"),
    "rule": ("#d5d9df", "#3a4453"),
    "edge": ("#9aa3b0", "#66738a"),
    "ink": ("#1d2530", "#eef1f6"),
    "black": ("#1d2530", "#11151c"),
    "route": ("#d9480f", "#ff9558"),
    "alarm": ("#d6223c", "#ff6b7d"),
    "wall": ("#3a4454", "#69768d"),
    "hole": ("#8e97a5", "#0d1016"),
    "given": ("#dde3ec", "#3c4759"),
    "visited": ("#dbe7f6", "#2a3d58"),
    "start": ("#9fe0b8", "#27714c"),
    "finish": ("#ffd77a", "#86631a"),
    "current": ("#9ccbff", "#2b62a8"),
    "attacked": ("#d6223c", "#ff6b7d"),
    "conflict": ("#ffb3ba", "#8a2c3b"),
}
ROLES = "wall", "hole", "given", "visited", "start", "finish", "current", "attacked", "conflict"
STROKES = {  # color, width
    "rule": ("rule", 0.5),
    "edge": ("edge", 0.9),
    "border": ("edge", 0.6),
    "wall": ("wall", 2.2),
    "route": ("route", 3.6),
    "band": ("route", 13),
    "thread": ("route", 1.3),
    "arc": ("route", 2.2),
    "focus": ("route", 1.1),
    "alarm": ("alarm", 1.6),
    "clash": ("alarm", 0.7),
}
FONT = "system-ui,-apple-system,'Segoe UI',Roboto,sans-serif"


def hue(color: Color, dark: bool = False) -> str:
    if isinstance(color, str) and color in COLORS:
        return COLORS[color][dark]
    if not isinstance(color, Integral):
        names = ", ".join(map(repr, ROLES))
        raise ProblemError(f"a picture's color is a whole number or one of {names}; not {color!r}")
    if 0 <= int(color) < len(PALETTE):
        return PALETTE[int(color)]
    # Golden-ratio steps keep any number of hues apart.
    rgb = colorsys.hls_to_rgb(int(color) * 0.618034 % 1, 0.62 + int(color) % 3 * 0.09, 0.6)
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)


def attributes(paint: str, dark: bool = False) -> dict[str, str]:
    """The SVG attributes of "fill COLOR", "text COLOR" or "stroke NAME"."""
    kind, name = paint.split(" ", 1)
    if kind == "stroke":
        color, width = STROKES[name]
        ends = {"stroke-linecap": "round", "stroke-linejoin": "round"}
        ends |= {"opacity": "0.4"} if name == "band" else {}
        return {"fill": "none", "stroke": hue(color, dark), "stroke-width": str(width), **ends}
    fill = {"fill": hue(int(name) if name.lstrip("-").isdigit() else name, dark)}
    if kind == "text":
        return {**fill, "text-anchor": "middle", "font-family": FONT, "font-weight": "600"}
    return {**fill, "fill-opacity": "0.55"} if name == "attacked" else fill
