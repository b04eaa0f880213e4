"""Where a depth-first search stands, and its form in a checkpoint's record."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from clew.engine.task import Task
from clew.engine.totals import Total
from clew.problem import Path
from clew.results import Stats
from clew.search.checkpoints.codec import Codec
from clew.search.checkpoints.store import Record

TOTALS = "solutions", "nodes", "tests"


class SavedBest(NamedTuple):
    """The best solution so far, as a checkpoint holds it."""

    path: Path
    cost: str
    position: int  # how many tasks come before it


@dataclass
class Standing:
    """The totals of all that is not in the tasks. A task of None is the whole search."""

    stats: Stats
    tasks: list[Task | None]
    incumbent: SavedBest | None = None

    def encoded(self, codec: Codec) -> Record:
        def values(choices: Any) -> Any:
            return codec.encode(tuple(choices))

        tasks = [
            task
            and {
                "path": values(task.path),
                "pending": {d: values(c) for d, c in task.pending.items()},
                "witness": task.witness,
            }
            for task in self.tasks
        ]
        best = self.incumbent and self.incumbent._asdict() | {"path": values(self.incumbent.path)}
        return totals(self.stats, codec) | {"tasks": tasks, "best": best}

    @classmethod
    def decoded(cls, entry: Record, codec: Codec) -> Standing:
        decode = codec.decode
        tasks = [
            task
            and Task(
                [*decode(task["path"])],
                {int(depth): [*decode(left)] for depth, left in task["pending"].items()},
                task.get("witness"),
            )
            for task in entry["tasks"]
        ]
        best = entry["best"]
        incumbent = best and SavedBest(decode(best["path"]), best["cost"], int(best["position"]))
        return cls(stats_of(entry, codec), tasks, incumbent)


def totals(stats: Stats, codec: Codec) -> Record:
    found = {name: codec.encode(int(getattr(stats, name))) for name in TOTALS}
    tally = stats.solutions.parts if isinstance(stats.solutions, Total) else None
    found["spare_weight"] = stats.spare_weight
    return found | {"walker": stats.walker, "tally": codec.encode(tally)}


def stats_of(entry: Record, codec: Codec) -> Stats:
    numbers: Any = {name: int(codec.decode(entry[name])) for name in TOTALS}
    if tally := entry.get("tally"):
        numbers["solutions"] = Total(codec.decode(tally))
    spare = int(entry.get("spare_weight", 0))
    return Stats(**numbers, walker=str(entry["walker"]), spare_weight=spare)
