"""`count`: path by path, or merged where that is allowed and pays."""

from __future__ import annotations

from clew.engine.task import Outcome
from clew.search.merging import Merged, merged_count
from clew.search.run import Run
from clew.search.schedule import Part, Schedule
from clew.search.staffing import Staffing

FIRST_PATIENCE = 3000  # children that merging may make before it has to show a gain
FIRST_RETRY_SECONDS = 3.0
# Later trials may take about 2% of the time so far.
PATIENCE_PER_SECOND = {"interpreted": 10_000, "compiled": 100_000}
MAX_PATIENCE = 1 << 19  # keeps memory flat where states never meet
COMPILED_NODE_SECONDS = 1e-9


class Counting(Schedule):
    def take(self, part: Part, outcome: Outcome) -> None:
        self.stats.solutions += outcome.count
        self.run.found = self.stats.solutions

    def finish(self) -> Merged | None:
        """Count into `stats.solutions`. Return the merged count's details, if that won."""
        run, staffing = self.run, self.staffing
        run.found = 0
        if run.problem.merge and (merged := merged_count(run, FIRST_PATIENCE)):
            return merged
        retry_at = FIRST_RETRY_SECONDS
        for _ in self.rounds():
            build = staffing.build
            stake = max(
                self.busy_seconds, run.audit.size() * COMPILED_NODE_SECONDS / 4 if build else 0
            )
            if stake > retry_at and (run.problem.merge or (build and build.program.is_pure())):
                rate = PATIENCE_PER_SECOND["compiled" if build else "interpreted"]
                patience = int(min(stake * rate, MAX_PATIENCE))
                retry_at = 4 * stake if patience < MAX_PATIENCE else float("inf")
                staffing.solo.close()
                if merged := merged_count(run, patience, compile_first=build is not None):
                    return merged
        return None


def count(run: Run) -> int:
    with run.limits(), Staffing(run, run.problem, counting=True, keeps=False) as staffing:
        Counting(run, staffing).finish()
    return run.stats.solutions
