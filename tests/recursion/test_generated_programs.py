"""Generated recursive programs do just what they do in Python, wherever they are handed over.

For a wider search, name other seeds: `CLEW_RECURSION_SEEDS=100:1000 pytest ...`.
"""

import os

import pytest
from forcing import SPLIT, Way, compare, has_compiled
from programs import DEPTH, program

SEEDS = range(*map(int, os.environ.get("CLEW_RECURSION_SEEDS", "0:24").split(":")))
WAYS = [*map(Way, range(DEPTH + 1)), SPLIT]
BATCH = 6  # programs, of which most must run compiled


@pytest.mark.slow
@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_programs_agree_with_python_and_mostly_compile(first, tmp_path):
    causes = {}
    for seed in range(first, first + BATCH):
        (folder := tmp_path / f"seed{seed}").mkdir()
        _, runs = compare(folder, program(seed), WAYS)
        if not any(map(has_compiled, runs)):
            causes[seed] = [site.cause for site in runs[0]]
    assert len(causes) <= BATCH // 2, causes
