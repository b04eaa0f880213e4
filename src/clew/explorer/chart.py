"""A ladder's rungs as a table and as a chart."""

import math
from collections.abc import Sequence
from decimal import Decimal
from html import escape

from clew.explorer.comparing import Rung
from clew.explorer.words import shorten
from clew.scene import paint
from clew.scene.svg import frame

UNITS = (
    ("years", 31_557_600),
    ("days", 86_400),
    ("hours", 3600),
    ("min", 60),
    ("s", 1),
    ("ms", 0.001),
)
BAR_COLORS = {"run": "#2f74d0", "computed": "#9cc2f2", "estimated": "#cdd3dc", "stopped": "#f2b544"}
LEFT, BARS, ROW, TOP = 300, 470, 38, 76
LONGEST_EXACT = 10**24


def number(rung: Rung, value: int | None) -> str:
    if value is None:
        return "-"
    if rung.method == "estimated" or value >= LONGEST_EXACT:
        return f"~{Decimal(value):.2g}" if value > 99 else f"~{value}"
    return f"{'>' * (rung.method == 'stopped')}{value}"


def duration(rung: Rung) -> str:
    if rung.seconds is None:
        return "-"
    unit, size = next((pair for pair in UNITS if rung.seconds >= pair[1]), UNITS[-1])
    value = float(f"{rung.seconds / size:.2g}")
    return f"{ {'run': '', 'stopped': '>'}.get(rung.method, '~') }{value:g} {unit}"


def method_of(rung: Rung) -> str:
    return rung.method + ", may be far more" * rung.lopsided


def table(rungs: Sequence[Rung]) -> str:
    rows = [["rung", "candidates", "tests", "nodes", "solutions", "time", ""]]
    for rung in rungs:
        counts = rung.candidates, rung.tests, rung.nodes, rung.solutions
        numbers = [number(rung, count) for count in counts]
        rows.append([shorten(rung.name, 60), *numbers, duration(rung), method_of(rung)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), method]).rstrip()
        for name, *cells, method in rows
    )


def chart(title: str, rungs: Sequence[Rung]) -> str:
    """Bars of tests, on a logarithmic scale."""
    powers = [math.log10(max(rung.tests, 1)) for rung in rungs]
    stride = math.ceil(max([1, *powers]) / 8)
    last = stride * math.ceil(max([1, *powers]) / stride)
    bottom = TOP + ROW * len(rungs)
    parts = [
        text(20, 32, title, 'font-size="20" font-weight="700"'),
        text(20, 54, "Choices tested, on a logarithmic scale", 'fill="#5b6675"'),
    ]
    for tick in range(0, last + 1, stride):
        x = LEFT + BARS * tick / last
        parts.append(f'<path d="M{x:.1f} {TOP - 6}V{bottom}" stroke="{paint.hue("rule")}"/>')
        parts.append(
            f'<text x="{x:.1f}" y="{bottom + 20}" text-anchor="middle" fill="#5b6675">'
            f'10<tspan dy="-6" font-size="10">{tick}</tspan></text>'
        )
    for at, (rung, power) in enumerate(zip(rungs, powers, strict=True)):
        y, length = TOP + ROW * at, max(2.0, BARS * power / last)
        color = BAR_COLORS[rung.method]
        tests = number(rung, rung.tests)
        tests = f"{int(tests):,}" if tests.isdigit() else tests
        parts += [
            f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="26" rx="3" fill="{color}"/>',
            text(LEFT - 12, y + 18, shorten(rung.name, 28), 'text-anchor="end" font-weight="600"'),
            text(LEFT + length + 8, y + 18, f"{tests} ({method_of(rung)}), {duration(rung)}"),
        ]
    style = f'font-family="{paint.FONT}" font-size="14" fill="{paint.hue("ink")}"'
    return frame(LEFT + BARS + 400, bottom + 40, "\n".join([f"<g {style}>", *parts, "</g>\n"]), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'
