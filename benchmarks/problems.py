"""Problems as a user would write them. `baselines.c` walks the same trees."""

from dataclasses import dataclass

import clew


@dataclass
class Queens(clew.Problem):
    n: int

    def start(self):
        return 0, 0, 0

    def choices(self, state):
        columns, left, right = state
        return clew.bits(~(columns | left | right) & ((1 << self.n) - 1))

    def extend(self, state, bit):
        columns, left, right = state
        return columns | bit, (left | bit) << 1, (right | bit) >> 1

    def is_solution(self, state):
        return state[0] == (1 << self.n) - 1


@dataclass
class Langford(clew.Problem):
    """Place the pair of each number k with k slots between them, the largest first."""

    n: int

    def start(self):
        return self.n, (1 << 2 * self.n) - 1

    def choices(self, state):
        k, free = state
        return clew.bits(free & (free >> (k + 1)))

    def extend(self, state, bit):
        k, free = state
        return k - 1, free ^ bit ^ (bit << (k + 1))

    def is_solution(self, state):
        return state[0] == 0


class Walks(clew.Problem):
    """Self-avoiding walks between opposite corners of a grid, with a table of neighbors."""

    def __init__(self, rows, columns):
        cells = [divmod(cell, columns) for cell in range(rows * columns)]
        self.neighbors = [
            sum(1 << at for at, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) == 1)
            for row, column in cells
        ]

    def start(self):
        return 0, 1

    def choices(self, state):
        cell, visited = state
        return clew.bits(self.neighbors[cell] & ~visited)

    def extend(self, state, bit):
        return bit.bit_length() - 1, state[1] | bit

    def is_solution(self, state):
        return state[0] == len(self.neighbors) - 1


@dataclass
class Graceful(clew.Problem):
    """Orders of 0 to n - 1, from n // 3, in which neighbors all differ by different amounts."""

    n: int

    def start(self):
        everything = (1 << self.n) - 1
        return self.n // 3, everything ^ 1 << self.n // 3, everything, everything

    def choices(self, state):
        last, free, up, down = state
        return clew.bits(free & (up << last | down >> (self.n - 1 - last)))

    def extend(self, state, bit):
        last, free, up, down = state
        value = bit.bit_length() - 1
        gap = abs(value - last)
        return value, free ^ bit, up ^ 1 << gap, down ^ 1 << (self.n - 1 - gap)

    def is_solution(self, state):
        return state[1] == 0


@dataclass
class Partitions(clew.Problem):
    """Ways to write n as a sum of different numbers, with `range` choices."""

    n: int

    def start(self):
        return self.n, self.n

    def choices(self, state):
        left, largest = state
        return range(1, min(left, largest) + 1)

    def extend(self, state, part):
        return state[0] - part, part - 1

    def is_solution(self, state):
        return state[0] == 0


@dataclass
class QueensByRange(Queens):
    """Every column is offered, and `allows` does the pruning."""

    def choices(self, state):
        return range(self.n)

    def allows(self, state, column):
        columns, left, right = state
        return not (columns | left | right) >> column & 1

    def extend(self, state, column):
        columns, left, right = state
        bit = 1 << column
        return columns | bit, (left | bit) << 1, (right | bit) >> 1


class QueensInPlace(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.columns, self.rising, self.falling = [False] * n, [False] * 2 * n, [False] * 2 * n

    def start(self):
        return 0

    def choices(self, row):
        return range(self.n)

    def allows(self, row, c):
        return not (self.columns[c] or self.rising[row + c] or self.falling[row - c + self.n])

    def extend(self, row, c):
        self.columns[c] = self.rising[row + c] = self.falling[row - c + self.n] = True
        return row + 1

    def retract(self, row, c):
        self.columns[c] = self.rising[row + c] = self.falling[row - c + self.n] = False

    def is_solution(self, row):
        return row == self.n


class KnightsInPlace(clew.Problem):
    """Knight's tours from a corner."""

    def __init__(self, rows, columns):
        cells = [divmod(cell, columns) for cell in range(rows * columns)]
        self.moves = [
            [at for at, (r, c) in enumerate(cells) if abs((r - row) * (c - column)) == 2]
            for row, column in cells
        ]
        self.visited = [True] + [False] * (len(cells) - 1)

    def start(self):
        return 0, 1

    def choices(self, state):
        return self.moves[state[0]]

    def allows(self, state, cell):
        return not self.visited[cell]

    def extend(self, state, cell):
        self.visited[cell] = True
        return cell, state[1] + 1

    def retract(self, state, cell):
        self.visited[cell] = False

    def is_solution(self, state):
        return state[1] == len(self.visited)


class LatinInPlace(clew.Problem):
    """Latin rectangles whose first row is in order."""

    def __init__(self, rows, n):
        self.n, self.cells = n, rows * n
        self.in_row = [[False] * n for _ in range(rows)]
        self.in_column = [[value == column for value in range(n)] for column in range(n)]

    def start(self):
        return self.n

    def choices(self, cell):
        return range(self.n)

    def allows(self, cell, value):
        row, column = divmod(cell, self.n)
        return not self.in_row[row][value] and not self.in_column[column][value]

    def extend(self, cell, value):
        row, column = divmod(cell, self.n)
        self.in_row[row][value] = self.in_column[column][value] = True
        return cell + 1

    def retract(self, cell, value):
        row, column = divmod(cell, self.n)
        self.in_row[row][value] = self.in_column[column][value] = False

    def is_solution(self, cell):
        return cell == self.cells


@dataclass
class GridPaths(clew.Problem):
    """Simple paths between opposite corners of an grid of up to 15 by 15, a vertex at a time.

    The frontier has two bits for each of the n + 1 edges that cross it: 0 for unused, and 1 or 2
    for the left or right end of a piece of path. The piece from the start has just a right end.
    """

    n: int
    merge = True

    def start(self):
        return 2 << 8  # the frontier, with an edge that leads into the start, above the vertex

    def choices(self, state):
        """The frontiers that can follow this vertex."""
        frontier, vertex = divmod(state, 256)
        row, column = divmod(vertex, self.n)
        down, right, at = row < self.n - 1, column < self.n - 1, 2 * column
        entering = frontier >> at & 15
        frontier ^= entering << at
        if entering & 3 and entering >> 2:  # two pieces meet
            if entering == 0b0101:
                frontier ^= 3 << partner(frontier, at + 2, 2)
            elif entering == 0b1010:
                frontier ^= 3 << partner(frontier, at, -2)
            if entering != 0b1001 and (down or right):
                yield frontier
        elif entering:  # one goes on
            end = (entering | entering >> 2) & 3
            if down or not right:
                yield frontier | end << at
            if right:
                yield frontier | end << at + 2
        elif down or right:  # pass by, or begin a new one
            yield frontier
            if down and right:
                yield frontier | 0b1001 << at

    def extend(self, state, frontier):
        vertex = state % 256 + 1
        return (frontier << 2 if vertex % self.n == 0 else frontier) << 8 | vertex

    def is_solution(self, state):
        return state % 256 == self.n * self.n


def partner(frontier, at, step):
    """Where the other end of a piece is."""
    depth = 1
    while depth:
        at += step
        end = frontier >> at & 3
        depth += (end == 1) - (end == 2) if step > 0 else (end == 2) - (end == 1)
    return at


@dataclass
class Orders(clew.Problem):
    """The permutations of 0 to n - 1."""

    n: int

    def start(self):
        return 0

    def choices(self, used):
        return range(self.n)

    def allows(self, used, item):
        return not used >> item & 1

    def extend(self, used, item):
        return used | 1 << item

    def is_solution(self, used):
        return used == (1 << self.n) - 1


class OrdersFromOne(Orders):
    def solution(self, path):
        return [item + 1 for item in path]


class OrdersInPlace(Orders):
    def start(self):
        self.row = []
        return 0

    def extend(self, used, item):
        self.row.append(item)
        return used | 1 << item

    def retract(self, used, item):
        self.row.pop()

    def solution(self, path):
        return self.row


@dataclass
class Words(clew.Problem):
    length: int

    def start(self):
        return 0

    def choices(self, length):
        return "acgt"

    def extend(self, length, letter):
        return length + 1

    def is_solution(self, length):
        return length == self.length

    def solution(self, path):
        return "".join(path)


class Salesman(clew.Problem):
    """The shortest path from the first of n towns through all the others."""

    def __init__(self, n):
        towns = [(k * k * 37 % 101, k**3 * 11 % 103) for k in range(n)]
        self.distances = [[abs(x - u) + abs(y - v) for u, v in towns] for x, y in towns]

    def start(self):
        return 0, (1 << len(self.distances)) - 2, 0

    def choices(self, state):
        return clew.bits(state[1])

    def extend(self, state, bit):
        town, left, length = state
        to = bit.bit_length() - 1
        return to, left ^ bit, length + self.distances[town][to]

    def is_solution(self, state):
        return state[1] == 0

    def cost(self, state):
        return state[2]

    bound = cost


@dataclass
class Jugs(clew.Problem):
    """Measure half of the larger of two jugs, which hold n and n + 1."""

    n: int
    revisit = False

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(6)

    def extend(self, state, move):
        (a, b), n = state, self.n
        over, back = min(a, n + 1 - b), min(b, n - a)
        return [(n, b), (a, n + 1), (0, b), (a, 0), (a - over, b + over), (a + back, b - back)][
            move
        ]

    def is_solution(self, state):
        return state[1] == self.n // 2
