"""`count`: path by path, or merged where that is allowed and pays."""

from __future__ import annotations

from clew.engine.task import Outcome
from clew.search.run import Run
from clew.search.scheduling.schedule import Part
from clew.search.scheduling.tiering import Tiering
from clew.search.scheduling.unordered import Unordered
from clew.search.verbs.merging import Merged, merged_count

FIRST_PATIENCE = 3000  # nodes that merging may take before it has to show a gain
WORTH_A_TRIAL = 3.0  # seconds of counting path by path
PATIENCE_PER_SECOND = {"interpreted": 10_000, "compiled": 300_000}  # about 2% of the time
MAX_PATIENCE = 1 << 19  # without `merge = True`, so that memory stays flat where states never meet
BATCHED_NODE_SECONDS = 5e-10


def patience_for(run: Run, seconds: float, walker: str) -> int:
    """The nodes that a trial of merging may take, in a count of about so many seconds."""
    nodes = min(seconds * PATIENCE_PER_SECOND[walker], 1e18 if run.problem.merge else MAX_PATIENCE)
    return int(nodes) if seconds > WORTH_A_TRIAL else FIRST_PATIENCE


class Counting(Unordered):
    """Adds up the parts' counts, and now and then tries whether merging would be faster."""

    def take(self, part: Part, outcome: Outcome) -> None:
        stats, found = self.stats, outcome.count
        if (unit := self.run.weight_of_a_solution) > 1:
            found, stats.spare_weight = divmod(stats.spare_weight + found, unit)
        stats.solutions += found
        self.run.found = stats.solutions

    def restart(self) -> None:
        super().restart()
        self.run.found = self.stats.solutions = self.stats.spare_weight = 0

    def finish(self) -> Merged | None:
        """Count into `stats.solutions`. Return the merged count's details, if that won."""
        run, tiering = self.run, self.tiering
        run.found = self.stats.solutions
        if not self.parts:  # as from a finished checkpoint
            return None
        if run.checkpoint and (saved := run.checkpoint.entry["merging"]):
            large = sum(level["size"] for level in saved["levels"]) > FIRST_PATIENCE
            at_once = large and run.may_compile
            if merged := merged_count(run, saved["patience"], compile_first=at_once):
                return merged
        least, retry_at = 0.0, WORTH_A_TRIAL
        if run.problem.merge:
            least = run.audit.estimate_nodes() * BATCHED_NODE_SECONDS
            if merged := merged_count(run, patience_for(run, least, "compiled")):
                return merged
            retry_at = max(retry_at, 4 * least)
        for _ in self.rounds():
            if build := tiering.build:
                least = run.audit.estimate_nodes() * BATCHED_NODE_SECONDS
            spent = max(self.busy_seconds, least if build else 0)
            # With so few nodes to show for it, the time has gone into compiling.
            tiny = self.stats.nodes - run.resumed < FIRST_PATIENCE and least < retry_at
            may_merge = run.problem.merge or (build and not tiny and build.program.is_pure())
            if spent > retry_at and may_merge:
                patience = patience_for(run, spent, "compiled" if build else "interpreted")
                retry_at = float("inf") if patience == MAX_PATIENCE else 4 * spent
                if merged := merged_count(run, patience, compile_first=build is not None):
                    return merged
        return None


def count(run: Run) -> int:
    with run.limits(), Tiering(run, run.problem, counting=True, keeps=False) as tiering:
        Counting(run, tiering).finish()
    return run.stats.solutions
