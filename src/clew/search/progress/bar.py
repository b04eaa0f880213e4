"""The progress bar, on stderr or in a notebook."""

from decimal import Decimal
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar as Gauge
from rich.table import Column, Table
from rich.text import Text

from clew.results import Progress
from clew.scene import printable
from clew.search.progress.display import duration, in_notebook

WIDTH = 14


def caption(progress: Progress) -> str:
    """The words beside the bar.

    >>> caption(Progress(0.25, 90, 1234, 10**9, 3.1e7, 30))
    '25.0%  ETA 0:01:30  1,234 solutions  31M nodes/s'
    """
    count = progress.solutions
    shown = f"{count:,}" if count < 10**15 else f"{Decimal(count):.3g}"
    power = sum(progress.rate >= 999.5 * 1000**step for step in range(4))
    words = [
        "" if progress.share is None else f"{min(progress.share, 0.999):.1%}",
        duration(progress.seconds) if progress.eta is None else f"ETA {duration(progress.eta)}",
        printable(progress.note),
        f"{shown} solutions" if count or not progress.note else "",
        f"{progress.rate / 1000**power:.3g}{' kMGT'[power].strip()} nodes/s" * bool(progress.nodes),
    ]
    return "  ".join(filter(None, words))


class ProgressBar:
    """Draws progress on a terminal, in a notebook or in a log.

    It has no thread of its own, which would make forking unsafe, and leaves no trace.
    """

    def __init__(self) -> None:
        self.console = Console(stderr=True)
        self.live: Live | None = None
        self.notebook_output: Any = None
        self.next_line = 0.0

    def show(self, progress: Progress) -> None:
        """Redraw the bar, or in a log, now and then write a line."""
        row = Table.grid(Column(width=WIDTH), Column(no_wrap=True), padding=(0, 1))
        gauge = Gauge(None if progress.share is None else 1, progress.share or 0, WIDTH)
        row.add_row(gauge, Text(caption(progress)))
        if in_notebook():  # where `Live` would need ipywidgets
            self.display(row)
        elif self.console.is_interactive:
            self.live = self.live or Live(
                console=self.console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self.live.start()
            self.console.show_cursor()  # or a killed search would leave it hidden
            self.live.update(row, refresh=True)
        elif progress.seconds >= self.next_line:  # in a log, ever less often
            self.next_line = progress.seconds + min(progress.seconds, 600)
            self.console.out(caption(progress), highlight=False)

    def display(self, shown: object) -> None:
        from IPython.display import display

        raw = isinstance(shown, dict)
        if self.notebook_output:
            self.notebook_output.update(shown, raw=raw)
        else:
            self.notebook_output = display(shown, display_id=True)

    def close(self) -> None:
        if self.live:
            self.live.stop()
        if self.notebook_output:
            self.display({"text/plain": ""})
