"""Generate the permutations of ten digits and add up first times last."""

from typing import Iterator


def perms(items: list[int], path: list[int], used: list[bool]) -> Iterator[list[int]]:
    if len(path) == len(items):
        yield path[:]
        return
    for i in range(len(items)):
        if not used[i]:
            used[i] = True
            path.append(items[i])
            yield from perms(items, path, used)
            path.pop()
            used[i] = False


def main() -> None:
    total = 0
    for p in perms(list(range(10)), [], [False] * 10):
        total += p[0] * p[-1]
    print(total)


if __name__ == "__main__":
    main()
