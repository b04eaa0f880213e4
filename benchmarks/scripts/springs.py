"""Hot springs: count the arrangements that fit damaged condition records."""

import random
from functools import cache


@cache
def arrangements(record, groups):
    if not groups:
        return 0 if "#" in record else 1
    if len(record) < sum(groups) + len(groups) - 1:
        return 0
    total = 0
    if record[0] in ".?":
        total += arrangements(record[1:], groups)
    size = groups[0]
    if "." not in record[:size] and record[size : size + 1] != "#":
        total += arrangements(record[size + 1 :], groups[1:])
    return total


def make_row(rng):
    springs = "".join(rng.choices("#.", k=20))
    groups = tuple(len(run) for run in springs.split(".") if run)
    record = "".join("?" if rng.random() < 0.7 else ch for ch in springs)
    return record, groups


def main():
    rng = random.Random(12)
    part1 = 0
    part2 = 0
    for _ in range(12000):
        record, groups = make_row(rng)
        part1 += arrangements(record, groups)
        part2 += arrangements("?".join([record] * 5), groups * 5)
        arrangements.cache_clear()
    print("Part 1:", part1)
    print("Part 2:", part2)


if __name__ == "__main__":
    main()
