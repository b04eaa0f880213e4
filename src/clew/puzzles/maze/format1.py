"""What a checkpoint of format 1 needs in order to give its shortest path through a large maze."""

from functools import cached_property

from clew.problem import Path, Trusted
from clew.puzzles.maze.route import OnPlan, Route

STRETCH = 1 << 19  # cells


class Sweeping(OnPlan, Trusted):
    """Not a search: such a file has the choice 0 for each stretch of a breadth-first flood."""

    revisit = False
    runs = "interpreted"

    @cached_property
    def flood(self) -> tuple[int, Route | None]:
        """The number of stretches, and the first of the shortest paths."""
        plan = self.plan
        queue, source = [plan.start], {plan.start: plan.start}
        for at, here in enumerate(queue):
            if here in plan.finishes:
                back = [here]
                while back[-1] != plan.start:
                    back.append(source[back[-1]])
                return at // STRETCH + 1, self.follow(plan.ways(reversed(back)))
            onward = [there for there in plan.onward(here) if there not in source]
            source.update(dict.fromkeys(onward, here))
            queue += onward
        return (len(queue) - 1) // STRETCH + 1, None

    def start(self) -> int:
        return 0

    def choices(self, stretches: int) -> range:
        return range(stretches < self.flood[0])

    def extend(self, stretches: int, choice: int) -> int:
        return stretches + 1

    def is_solution(self, stretches: int) -> bool:
        return stretches == self.flood[0] and self.flood[1] is not None

    def cost(self, stretches: int) -> int:
        return self.route(()).moves

    def route(self, path: Path) -> Route:
        return self.flood[1] or self.follow(b"")
