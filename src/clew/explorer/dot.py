"""The tree of a trace in Graphviz's language."""

from clew.explorer.events import Event, Node
from clew.explorer.recording import Recording
from clew.explorer.words import plural

STYLES = {
    "branch": 'shape=ellipse fillcolor="#dcebff"',
    "pruned": 'shape=plain style="" fontcolor="#8a5a00"',
    "dead": 'shape=box fillcolor="#ffdfe2"',
    "solution": 'shape=diamond fillcolor="#b8ecca"',
}


def to_dot(title: str, recording: Recording) -> str:
    """A graph with a node for each choice tried, styled by what came of it."""
    kinds: dict[Node, str] = dict.fromkeys(recording.frame_of, "branch")
    results: dict[Node, str] = {}
    for step in recording.steps:
        kinds[step.node] = step.event.value.kind or kinds[step.node]
        if step.event in (Event.RETURN, Event.RAISE):
            results[step.node] = f"\n→ {step.note}"
    cut = f" (cut after {plural(len(recording.main_steps()), 'step')})" if recording.cut else ""
    lines = [
        f"label={quoted(title + cut)} labelloc=t ordering=out fontname=Helvetica",
        "node [style=filled fontname=Helvetica]",
    ]
    numbers = {node: number for number, node in enumerate(kinds)}
    for node, number in numbers.items():
        label = quoted(node.label + results.get(node, ""))
        lines.append(f"{number} [label={label} {STYLES[kinds[node]]}]")
        if node.parent:
            dashed = " [style=dashed arrowhead=tee]" if kinds[node] == "pruned" else ""
            lines.append(f"{numbers[node.parent]} -> {number}{dashed}")
    return "digraph search {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def quoted(text: str) -> str:
    """Graphviz reads backslashes and HTML entities even between quotes."""
    for special, escaped in ("\\", "\\\\"), ('"', '\\"'), ("&", "&amp;"), ("\n", "\\n"):
        text = text.replace(special, escaped)
    return f'"{text}"'
