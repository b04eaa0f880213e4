"""What each kind of rule removes from the domains in the learning search.

A rule lies in `data` as its kind, the number of its variables, those, and then its own numbers.
`marks` is working space, which each filter leaves as zeros.
"""

from clew.models.constraints.solving.domains import FULL, SOLID, Domains
from clew.models.constraints.solving.machine import Cells

SUM, PAIR, TABLE, UNEQUAL, PRODUCT, GROUP, ASKED = range(7)
FAR = 1 << 61  # beyond any value


def revise(d: Domains, data: Cells, marks: Cells, rule: int) -> None:
    kind, first, own = data[rule], rule + 2, rule + 2 + data[rule + 1]
    d.now.work -= own - first + 1
    if kind == SUM:
        revise_sum(d, data, first, own)
    elif kind == UNEQUAL:
        revise_unequal(d, data, data[first], data[own])
    elif kind == PAIR:
        revise_pair(d, data, marks, first, own)
    elif kind == TABLE:
        revise_table(d, data, marks, first, own)
    elif kind == PRODUCT:
        revise_product(d, data, first)
    else:
        revise_group(d, data, marks, first, own)


def revise_sum(d: Domains, data: Cells, first: int, own: int) -> None:
    """Its numbers are a factor for each variable, the least and greatest total, and a flag."""
    cells, size, least, most, widest = d.cells, own - first, 0, 0, 0
    for at in range(first, own):
        one = data[at + size] * cells[2 * data[at]]
        other = data[at + size] * cells[2 * data[at] + 1]
        least, most = least + min(one, other), most + max(one, other)
        widest = max(widest, abs(one - other))
    low, high, flag = data[own + size], data[own + size + 1], data[own + size + 2]
    if flag >= 0 and not d.is_fixed(flag):
        d.clip(flag, int(most <= high), int(least <= high))
        return
    if flag >= 0 and not d.low(flag):
        low, high = high + 1, most
    rise, fall = high - least, most - low  # how far the sum may move from each end
    if rise < 0 or fall < 0:
        d.now.failed, d.now.culprit = 1, -1
    elif widest > min(rise, fall):
        for at in range(first, own):
            variable, factor = data[at], abs(data[at + size])
            low, high = cells[2 * variable], cells[2 * variable + 1]
            if factor * (high - low) > min(rise, fall):
                up, down = (rise, fall) if data[at + size] > 0 else (fall, rise)
                if factor > 1:
                    up, down = up // factor, down // factor
                d.clip(variable, high - down, low + up)


def revise_unequal(d: Domains, data: Cells, fixed: int, group: int) -> None:
    """One variable of a group has its value, which the others lose."""
    if d.is_fixed(fixed):
        value = d.low(fixed)
        d.now.work -= data[group + 1]
        for at in range(group + 2, group + 2 + data[group + 1]):
            if data[at] != fixed:
                d.remove(data[at], value)


def revise_group(d: Domains, data: Cells, marks: Cells, first: int, own: int) -> None:
    """With as many values as open variables, one that has one place left goes there. Its numbers
    are the first word that any domain has, and how many words there are."""
    start, words, waiting, values = data[own], data[own + 1], 0, 0
    for at in range(first + 1, own):
        variable, place = data[at], at
        while place > first and d.high(data[place - 1]) > d.high(variable):
            data[place], place = data[place - 1], place - 1
        data[place] = variable
    for at in range(first, own):
        if not d.is_fixed(data[at]):
            waiting += 1
            for word in d.words(data[at]):
                mark, bits = 2 * (word - start), d.word(data[at], word)
                values += (bits & ~marks[mark]).bit_count()
                marks[mark + 1] |= marks[mark] & bits  # the values that are seen twice
                marks[mark] |= bits
            if values <= waiting:
                for later in range(at + 1, own):
                    for word in d.words(data[later]):
                        d.narrow(data[later], word, ~marks[2 * (word - start)])
                if d.now.changes or d.now.failed or values < waiting:
                    break
    if values < waiting:
        d.now.failed, d.now.culprit = 1, -1
    if d.now.changes:
        values = -1
    for word in range(start, start + words):
        mark = 2 * (word - start)
        lone, marks[mark], marks[mark + 1] = marks[mark] ^ marks[mark + 1], 0, 0
        for at in range(first, own if lone and values == waiting else first):
            variable = data[at]
            if d.low(variable) >> 5 <= word <= d.high(variable) >> 5:
                bits = d.word(variable, word) & lone
                if bits:
                    value = 32 * word + bits.bit_length() - 1
                    d.clip(variable, value, value)


def revise_pair(d: Domains, data: Cells, marks: Cells, first: int, own: int) -> None:
    """Each value has a mask of its partners, and one pass over the smaller domain filters both.
    Its numbers are the most partners that any value lacks, and for each side, where its first mask
    would have the word 0, that mask's value, and the length of a mask."""
    sizes = d.size(data[first]), d.size(data[first + 1])
    if min(sizes) > data[own]:
        return
    side = int(sizes[1] < sizes[0])
    mine, other = data[first + side], data[first + 1 - side]
    at = own + 1 + 3 * side
    origin, least, length = data[at], data[at + 1], data[at + 2]
    start, stop = d.low(other) >> 5, (d.high(other) >> 5) + 1
    d.now.work -= min(sizes) * (stop - start)
    for value in range(d.low(mine), d.high(mine) + 1):
        if d.has(mine, value):
            partners = 0
            for word in range(start, stop):
                bits = data[origin + (value - least) * length + word] & d.word(other, word)
                marks[word - start] |= bits
                partners |= bits
            if not partners:
                d.remove(mine, value)
    for word in range(start, stop):
        d.narrow(other, word, marks[word - start])
        marks[word - start] = 0


def revise_table(d: Domains, data: Cells, marks: Cells, first: int, own: int) -> None:
    """Keep the values that have a possible row. Its numbers are where each column's entries
    begin, and where the last end. An entry is a value and where the addresses of its rows begin."""
    for column in range(own - first):
        variable, low, high = data[first + column], FAR, -FAR
        start, has_words = d.low(variable) >> 5, d.origins[variable] != SOLID
        stop = (d.high(variable) >> 5) + 1 if has_words else start
        for entry in range(data[own + column], data[own + column + 1], 2):
            value = data[entry]
            d.now.work -= 1
            if d.has(variable, value) and has_row(d, data, first, own, entry):
                low, high = min(low, value), value
                if has_words:
                    marks[(value >> 5) - start] |= 1 << (value & 31)
        d.clip(variable, low, high)
        for word in range(start, stop):
            d.narrow(variable, word, marks[word - start] if low <= high else FULL)
            marks[word - start] = 0


def has_row(d: Domains, data: Cells, first: int, own: int, entry: int) -> bool:
    """The row that is found goes to the front, since it will likely do next time too."""
    front = data[entry + 1]
    for place in range(front, data[entry + 3]):
        row, at = data[place], first
        while at < own and d.has(data[at], data[row + at - first]):
            at += 1
        if at == own:
            data[place], data[front] = data[front], row
            d.now.work -= place - front
            return True
    d.now.work -= data[entry + 3] - front
    return False


def revise_product(d: Domains, data: Cells, first: int) -> None:
    """The third variable is the first times the second. Each lies between its corners."""
    product = data[first + 2]
    for place in range(3):
        one = data[first] if place == 2 else product
        other = data[first + 1] if place != 1 else data[first]
        if place == 2 or d.low(other) > 0 or d.high(other) < 0:
            low, high = FAR, -FAR
            for corner in range(4):
                x, y = d.cells[2 * one + (corner & 1)], d.cells[2 * other + (corner >> 1)]
                low = min(low, x * y if place == 2 else -(-x // y))
                high = max(high, x * y if place == 2 else x // y)
            d.clip(data[first + place], low, high)
