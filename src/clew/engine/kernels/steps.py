"""How a kernel calls a problem's compiled steps."""

from collections.abc import Callable

from clew.compiler.raw import Cells, call
from clew.compiler.records import Runtime
from clew.engine.abi import Tallies

RESULTS = len(Tallies._fields)


def step(name: str) -> Callable[..., Tallies]:
    """The step of that name. It reads its inputs at `first` and `second`, and pushes items to
    `out`, which has `room` for so many, and to `back`."""

    def run(
        control: Runtime,
        heap: Cells,
        first: Cells,
        second: Cells = None,
        *,
        out: Cells = None,
        back: Cells = None,
        count: int = 1,
        room: int = 1,
    ) -> Tallies:
        return Tallies(*call(name, RESULTS, control, heap, first, second, out, back, count, room))

    return run
