"""Combination sum: list the subsets of 32 numbers that reach a target."""


def combos(
    nums: list[int],
    start: int,
    left: int,
    path: list[int],
    out: list[list[int]],
) -> None:
    if left == 0:
        out.append(path[:])
        return
    for i in range(start, len(nums)):
        if nums[i] > left:
            break
        path.append(nums[i])
        combos(nums, i + 1, left - nums[i], path, out)
        path.pop()


def main() -> None:
    nums = sorted([1000 + (i * i * 7919 + i * 104729) % 9000 for i in range(32)])
    out: list[list[int]] = []
    combos(nums, 0, 44000, [], out)
    print(len(out))


if __name__ == "__main__":
    main()
