"""Constraints: the valid configurations of a GPU kernel, to count and to sample for a tuner."""

import clew

SHARED_BYTES = 48 * 1024
BYTES = {"half": 2, "float": 4}

space = clew.Constraints(
    {
        "block_x": [2**power for power in range(11)],
        "block_y": [2**power for power in range(6)],
        "tile_x": range(1, 9),
        "tile_y": range(1, 9),
        "unroll": range(1, 9),
        "dtype": list(BYTES),
        "read_only_cache": [False, True],
    }
)


def tile_fits(block_x, block_y, tile_x, tile_y, dtype):
    return (block_x * tile_x + 2) * (block_y * tile_y + 2) * BYTES[dtype] <= SHARED_BYTES


space.require(lambda block_x, block_y: 32 <= block_x * block_y <= 1024)
space.require(lambda tile_x, unroll: tile_x % unroll == 0)
space.require(tile_fits)

if __name__ == "__main__":
    print(clew.count(space), "configurations, such as")
    for configuration in clew.sample(space, 3, seed=1):
        print(configuration)
