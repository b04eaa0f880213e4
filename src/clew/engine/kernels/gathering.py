"""Loops over the containers that a call has left in the heap. For a few, they run as Python."""

from clew.compiler.raw import Cells
from clew.compiler.shapes import HEADER, ITEMS, LENGTH


def number(layout: None, sizes: Cells, addresses: Cells, marks: Cells, new: Cells) -> int:
    """Replace each address by a number, counting on from the last. Return how many were new."""
    count, last, found = sizes[0], sizes[1], 0
    for at in range(count):
        address = addresses[at]
        if not marks[address // HEADER]:
            new[found] = address
            found += 1
            marks[address // HEADER] = last + found
        addresses[at] = marks[address // HEADER]
    return found


def gather(layout: None, sizes: Cells, addresses: Cells, heap: Cells, out: Cells) -> int:
    """Write the sequences' lengths, and then the words of their items while there is room.
    Return the room that is needed."""
    count, width, room = sizes[0], sizes[1], sizes[2]
    end = count
    for at in range(count):
        length, first = heap[addresses[at] + LENGTH], heap[addresses[at] + ITEMS]
        out[at] = length
        if end + length * width <= room:
            for word in range(length * width):
                out[end + word] = heap[first + word]
        end += length * width
    return int(end)
