"""`count`: path by path, or merged where that is allowed and pays."""

from __future__ import annotations

import heapq
import time
from collections import Counter

from clew.engine.task import Orders, Outcome
from clew.search.crews import Crew
from clew.search.merging import Merged, merged_count
from clew.search.run import Run
from clew.search.schedule import HURRY, Part, Schedule
from clew.search.staffing import Staffing

FIRST_PATIENCE = 3000  # nodes that merging may take before it has to show a gain
WORTH_A_TRIAL = 3.0  # seconds of counting path by path
PATIENCE_PER_SECOND = {"interpreted": 10_000, "compiled": 300_000}  # about 2% of the time
MAX_PATIENCE = 1 << 19  # without `merge = True`, so that memory stays flat where states never meet
BATCHED_NODE_SECONDS = 5e-10
FLOOR = 3  # how much shorter the last slices on a cluster are


def patience_for(run: Run, seconds: float, walker: str) -> int:
    nodes = min(seconds * PATIENCE_PER_SECOND[walker], 1e18 if run.problem.merge else MAX_PATIENCE)
    return int(nodes) if seconds > WORTH_A_TRIAL else FIRST_PATIENCE


def smallness(part: Part) -> tuple[int, int]:
    """A part with more choices at a shallower fork is taken to be the larger."""
    pending = part.task.pending if part.task else {}
    return (depth := min(pending), -len(pending[depth])) if pending else (0, 0)


class Counting(Schedule):
    """On a cluster each message costs, so large parts go first, in slices as long as will do."""

    speed = 0.0  # nodes that a worker has lately entered in a second

    def shares(self, idle: int, reserve: int) -> list[Part]:
        if not reserve:
            return super().shares(idle, reserve)
        heap = [(smallness(part), id(part), part) for part in self.ready()]
        heapq.heapify(heap)
        depths = Counter(depth for (depth, _), _, _ in heap)
        deadline = time.thread_time() + self.staffing.crew.slice_seconds / HURRY
        while heap and time.thread_time() < deadline:
            (depth, _), _, part = heap[0]
            if depths[depth] + depths[depth + 1] >= idle + reserve or not (
                pieces := self.cut(part)
            ):
                break
            heapq.heappop(heap)
            depths[depth] -= 1
            for piece in [piece for piece in pieces if not piece.finished]:
                heapq.heappush(heap, (size := smallness(piece), id(piece), piece))
                depths[size[0]] += 1
        return [part for *_, part in heapq.nsmallest(idle, heap) if not part.failure]

    def cut(self, part: Part) -> list[Part]:
        """Split a part, or if it is one choice, enter that here to find the next fork."""
        part.reach = 0
        if later := self.split(part):
            return [part, later]
        if part.failure or self.run.options.max_nodes:
            return []
        part.orders = Orders(nodes=1, seconds=0, max_depth=self.run.options.max_depth)
        self.record(part, self.staffing.solo.walker.work(part.task, part.orders))
        return [part]

    def slice_seconds(self, crew: Crew, running: list[Part]) -> float:
        """Ever shorter toward the end, so that no worker holds what others could share."""
        total = self.run.meter.total or self.run.audit.size()
        if not (crew.reserve and self.speed and total):
            return crew.slice_seconds / (FLOOR if crew.reserve else 1)
        left = (total - self.stats.nodes) / self.speed - sum(
            part.orders.seconds for part in running
        ) / 2
        return min(max(left / crew.size / 2, crew.slice_seconds / FLOOR), crew.slice_seconds)

    def take(self, part: Part, outcome: Outcome) -> None:
        if outcome.rest and part.task and part.orders.seconds > 0:
            pace = outcome.nodes / part.orders.seconds
            self.speed += (pace - self.speed) / (20 if self.speed > pace / 10 else 1)
        self.stats.solutions += outcome.count
        self.run.found = self.stats.solutions

    def finish(self) -> Merged | None:
        """Count into `stats.solutions`. Return the merged count's details, if that won."""
        run, staffing = self.run, self.staffing
        run.found = self.stats.solutions
        if not self.parts:  # as from a finished checkpoint
            return None
        if run.checkpoint and (saved := run.checkpoint.entry["merging"]):
            large = sum(level["size"] for level in saved["levels"]) > FIRST_PATIENCE
            at_once = large and run.may_compile
            if merged := merged_count(run, saved["patience"], compile_first=at_once):
                return merged
        least = run.audit.size() * BATCHED_NODE_SECONDS
        if run.problem.merge and (
            merged := merged_count(run, patience_for(run, least, "compiled"))
        ):
            return merged
        retry_at = max(WORTH_A_TRIAL, 4 * least if run.problem.merge else 0)
        for _ in self.rounds():
            build = staffing.build
            stake = max(self.busy_seconds, least if build else 0)
            if stake > retry_at and (run.problem.merge or (build and build.program.is_pure())):
                patience = patience_for(run, stake, "compiled" if build else "interpreted")
                retry_at = float("inf") if patience == MAX_PATIENCE else 4 * stake
                staffing.solo.close()
                if merged := merged_count(run, patience, compile_first=build is not None):
                    return merged
        return None


def count(run: Run) -> int:
    with run.limits(), Staffing(run, run.problem, counting=True, keeps=False) as staffing:
        Counting(run, staffing).finish()
    return run.stats.solutions
