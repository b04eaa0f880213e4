"""Tile a 4 by 15 box with the twelve pentominoes, pruning by flood fill."""

WIDTH = 4
HEIGHT = 15
SHAPES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def orientations(picture):
    cells = [
        (r, c)
        for r, line in enumerate(picture.split("/"))
        for c, ch in enumerate(line)
        if ch == "#"
    ]
    result = []
    for _ in range(2):
        for _ in range(4):
            cells = sorted((c, -r) for r, c in cells)
            top, left = cells[0]
            shape = [(r - top, c - left) for r, c in cells]
            if shape not in result:
                result.append(shape)
        cells = [(r, -c) for r, c in cells]
    return result


PIECES = {name: orientations(picture) for name, picture in SHAPES.items()}


def is_free(board, r, c):
    return 0 <= r < HEIGHT and 0 <= c < WIDTH and board[r][c] == "."


def flood(board, r, c, seen):
    if (r, c) in seen or not is_free(board, r, c):
        return 0
    seen.add((r, c))
    return (
        1
        + flood(board, r + 1, c, seen)
        + flood(board, r - 1, c, seen)
        + flood(board, r, c + 1, seen)
        + flood(board, r, c - 1, seen)
    )


def first_free(board):
    for r in range(HEIGHT):
        for c in range(WIDTH):
            if board[r][c] == ".":
                return r, c
    return None


def holes_can_be_filled(board):
    seen = set()
    for r in range(HEIGHT):
        for c in range(WIDTH):
            if flood(board, r, c, seen) % 5 != 0:
                return False
    return True


def solve(board, names, tilings):
    if not names:
        tilings.append(["".join(column) for column in zip(*board)])
        return
    if not holes_can_be_filled(board):
        return
    r, c = first_free(board)
    for name in names:
        for shape in PIECES[name]:
            if all(is_free(board, r + dr, c + dc) for dr, dc in shape):
                for dr, dc in shape:
                    board[r + dr][c + dc] = name
                others = [other for other in names if other != name]
                solve(board, others, tilings)
                for dr, dc in shape:
                    board[r + dr][c + dc] = "."


def main():
    # Placing the X first, in one quarter of the box, skips most mirror images.
    for top in range(HEIGHT // 2):
        board = [["."] * WIDTH for _ in range(HEIGHT)]
        for dr, dc in PIECES["X"][0]:
            board[top + dr][1 + dc] = "X"
        tilings = []
        solve(board, [name for name in PIECES if name != "X"], tilings)
        print(f"X at {top}: {len(tilings)} tilings")
        if tilings:
            print("\n".join(tilings[0]))


if __name__ == "__main__":
    main()
