"""The kernel that makes one call of a user's own function."""

from clew.compiler.raw import Cells
from clew.compiler.records import Runtime
from clew.engine.kernels.steps import step

run = step("run")


def single(layout: None, control: Runtime, heap: Cells, arguments: Cells) -> int:
    return run(control, heap, arguments).status
