"""Named 64-bit cells, which both Python and machine code read and write."""

import ctypes
import inspect
from enum import IntEnum
from typing import Any, TypeVar


class Record(ctypes.Structure):
    """A subclass lists its cells as annotations, and is decorated with `record`."""

    @property
    def address(self) -> Any:
        return ctypes.byref(self)


R = TypeVar("R", bound=Record)


def record(cls: type[R]) -> type[R]:
    """Give a class a cell for each annotation, after those of its base."""
    cls._fields_ = [(name, ctypes.c_int64) for name in inspect.get_annotations(cls)]
    return cls


class Trail(IntEnum):
    """The words of an entry in the arena, which notes a pointer that was put in a container."""

    EARLIER = 0
    CONTAINER = 1
    SLOT = 2  # the pointer's own address
    WIDTH = 3  # of the container's items


@record
class Runtime(Record):
    """What compiled code keeps beside the heap. The arena is the heap's free part."""

    halt: int  # set by another thread, to make long loops fault
    arena_top: int  # the next new sequence goes here
    arena_floor: int  # below this, nothing is taken back
    arena_end: int
    arena_oldest: int  # of the containers that a routine's call has made point into the arena
    trail: int  # the address of the newest `Trail` entry, or 0
    memos: int  # where in the arena the memos of cached functions are listed, or 0
    bins: int  # the address of the table of a tally
    stack_floor: int  # the address in the machine stack at which recursion faults
