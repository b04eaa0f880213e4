"""Takes back what a finished subtree has allocated, unless older data still points to it."""

from clew.compiler.raw import Cells
from clew.compiler.records import Runtime, Trail
from clew.compiler.shapes import ITEMS, LENGTH


def release(runtime: Runtime, heap: Cells, cells: int, mark: int) -> None:
    """Lower the arena's top to a mark. A word of the heap has so many cells, or 0 for no trail.

    `Runtime.trail` lists the pointers that steps have put in older containers, newest first. Mostly
    a `retract` has removed them since. If one is still there, all that it may lead to is kept.
    """
    mark, entry = max(mark, runtime.arena_floor), runtime.trail
    while cells and entry >= mark:
        container, slot = (
            heap[cells * (entry + Trail.CONTAINER)],
            heap[cells * (entry + Trail.SLOT)],
        )
        first, target = heap[cells * (container + ITEMS)], heap[cells * slot]
        end = first + heap[cells * (container + LENGTH)] * heap[cells * (entry + Trail.WIDTH)]
        entry = heap[cells * (entry + Trail.EARLIER)]
        if container < mark and first <= slot < end and target >= runtime.arena_floor:
            if target >= mark:
                mark = runtime.arena_floor = runtime.arena_top
            elif not is_listed(heap, cells, entry, slot, target, mark):
                runtime.arena_floor = mark
    runtime.arena_top = mark
    if cells:
        runtime.trail = entry


def is_listed(heap: Cells, cells: int, entry: int, slot: int, target: int, mark: int) -> bool:
    """Whether the trail will still have a slot, when the turn comes of what that points to."""
    while entry > target:
        if entry < mark and heap[cells * (entry + Trail.SLOT)] == slot:
            return True
        entry = heap[cells * (entry + Trail.EARLIER)]
    return False
