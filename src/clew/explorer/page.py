"""`clew.explore`: a trace as one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Callable
from html import escape
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from clew.explorer.call_tree import call_tree
from clew.explorer.columns import columns
from clew.explorer.dot import to_dot
from clew.explorer.observing import Goal, TooDeep, Walk
from clew.explorer.recording import MAX_STEPS, Cut, Limits, Recording, few_collections
from clew.explorer.scripts import Script, name_of
from clew.explorer.spying import written
from clew.explorer.tracing import tracer_of
from clew.explorer.words import brief, plural
from clew.problem import Problem
from clew.results import Incomplete, InputError
from clew.search.options import Options

TIMEOUT = 10.0
SCRIPTS = "elements trace variables viewport board layout tree code stack data panels main"
SUBTITLES = {"all": "every solution", "first": "the first solution", "best": "the best solution"}


class Exploration:
    """A recorded search. Jupyter shows it inline."""

    def __init__(self, title: str, subtitle: str, recording: Recording) -> None:
        self.title, self.subtitle, self.recording = title, subtitle, recording
        self.error: BaseException | None = None  # from the user's code, which it ended

    @property
    def complete(self) -> bool:
        """False if the trace was cut before the search ended."""
        return not self.recording.cut

    def sentences(self) -> list[str]:
        """Each step in words."""
        return [step.sentence() for step in self.recording.main_steps()]

    def html(self) -> str:
        data = columns(self.recording)
        packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
        return Template(asset("page.html")).substitute(
            title=escape(self.title),
            subtitle=escape(self.subtitle),
            style=asset("theme.css") + asset("style.css"),
            script="\n".join(asset(f"{name}.js") for name in SCRIPTS.split()),
            trace=base64.b64encode(packed).decode(),
        )

    def dot(self) -> str:
        """The tree, for Graphviz."""
        return to_dot(self.title, self.recording)

    def text_for(self, file: Path) -> str:
        formats = {".html": self.html, ".htm": self.html, ".dot": self.dot, ".gv": self.dot}
        if file.suffix.lower() not in formats:
            raise InputError(f"{file} does not end in .html or .dot")
        return formats[file.suffix.lower()]()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page to a file named *.html, or the tree to one named *.dot."""
        Path(path).write_text(self.text_for(Path(path)), encoding="utf-8")

    def __repr__(self) -> str:
        steps = plural(len(self.recording.main_steps()), "step")
        return f"<Exploration of {self.title}: {steps}{'' if self.complete else ', cut'}>"

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:720px;border:0" srcdoc="{escape(self.html())}"></iframe>'
        )


def asset(name: str) -> str:
    return (files("clew.explorer") / "web" / name).read_text(encoding="utf-8")


def explore(
    problem: Problem | Callable[..., Any],
    *,
    goal: Goal | None = None,
    max_steps: int = MAX_STEPS,
    timeout: float | None = TIMEOUT,
) -> Exploration:
    """Record a search, or take the latest call of a `traced` function, for the explorer page.

    goal       "all", "first" or "best"; by default "all", or "first" where `revisit = False`
    max_steps  where the trace is cut
    timeout    seconds of recording, after which it is cut

    >>> from clew.puzzles import Queens
    >>> explore(Queens(4))
    <Exploration of 4 queens: 84 steps>
    """
    exploration = record(problem, goal, max_steps, timeout)
    if exploration.error:
        raise exploration.error
    return exploration


def record(
    problem: Problem | Callable[..., Any],
    goal: Goal | None = None,
    max_steps: int = MAX_STEPS,
    timeout: float | None = TIMEOUT,
    method: str | None = None,
) -> Exploration:
    """As `explore`, but the steps that led up to an error are kept."""
    if tracer := tracer_of(problem):
        if not (tracer.latest and (tree := call_tree(tracer.latest))):
            raise InputError(f"call {tracer.name} first: explore shows its latest call")
        return Exploration(tree[0], "every call", tree[1])
    if not isinstance(problem, Problem | type):
        raise TypeError(f"{problem!r} is neither a clew.Problem nor marked @clew.traced")
    Options(timeout=timeout)  # for its check of the argument
    walk = Walk(problem, goal, method)  # type: ignore[arg-type]
    recording = Recording(Limits(max_steps, timeout))
    for code in written(walk.problem).values():
        recording.listing.add(code)
    subtitle = SUBTITLES[walk.goal] + ", breadth first" * walk.breadth_first
    exploration = Exploration(walk.title, subtitle, recording)
    try:
        walk.run(recording)
    except (Cut, Incomplete):  # either is told in the trace
        pass
    except TooDeep:
        recording.cut = "the states on its path would fill memory"
    except Exception as error:
        if not recording.steps:
            raise
        exploration.error, recording.cut = error, f"the search raised {brief(error, 400)}"
    return exploration


@few_collections()
def of_script(script: Script) -> Exploration | None:
    """The calls that a script has made. None if it made none that were followed."""
    if not (tree := call_tree(script, script.shown(), Path(script.path).name)):
        return None
    exploration = Exploration(tree[0], "every call", tree[1])
    if error := script.error:
        exploration.error = error
        exploration.recording.remarks.append(f"The program ended with {brief(error, 400)}")
    if abridged := " and ".join(sorted(map(name_of, script.abridged & script.shown()))):
        advice = " To record them, use --function." * script.limits.are_options
        exploration.recording.remarks.append(
            f"Some early lines of {abridged} are not steps.{advice}"
        )
    if script.name is None and (others := script.left_out()):
        remark = f"To see {' or '.join(others)}, which recursed only late, use --function."
        exploration.recording.remarks.append(remark)
    return exploration
