"""Under a limit on memory, a search gives its answer or stops with `Incomplete`."""

import math
import sys
from dataclasses import dataclass

import pytest
from layered import Subsets

import clew
from clew.engine import memory, native
from clew.engine.task import LimitReached

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limits")
MB = 1 << 20


@dataclass
class Jumps(clew.Problem):
    """Wanders among `size` states, which are `1 << shift` apart."""

    size: int
    shift: int = 0
    goal: int = -1
    revisit = False

    def start(self):
        return 0

    def choices(self, state):
        return range(3)

    def extend(self, state, jump):
        at = state >> self.shift
        return (3 * at + 1, 2 * at, at + 7)[jump] % self.size << self.shift

    def is_solution(self, state):
        return state >> self.shift == self.goal


def cgroups(root, listing, files):
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": listing, **named}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return list(memory.left_by_cgroups(root))


def test_every_cgroup_above_the_process_counts(tmp_path):
    files = {
        "jobs/7/step/memory.max": "max",
        "jobs/7/step/memory.current": 100,
        "jobs/7/memory.max": 1000,
        "jobs/7/memory.current": 300,
        "jobs/memory.max": 5000,
        "jobs/memory.current": 4900,
        "jobs/memory.stat": "anon 4850\nactive_file 20\ninactive_file 30",
    }
    assert cgroups(tmp_path, "0::/jobs/7/step", files) == [700, 150]


def test_a_container_sees_its_old_style_cgroup_as_the_root(tmp_path):
    files = {
        "memory/memory.limit_in_bytes": 1000,
        "memory/memory.usage_in_bytes": 600,
        "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 50",
    }
    assert cgroups(tmp_path, "5:cpu:/other\n4:memory:/docker/a:b\n0::/", files) == [450]


def test_a_system_without_cgroups(tmp_path):
    assert list(memory.left_by_cgroups(tmp_path)) == []


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_an_array_grows_with_its_values(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    array = native.Array.of([3, 1, 4])
    array.reserve(1_000_001)
    with pytest.raises(LimitReached, match="max_memory"):
        array.reserve(1 << 58)
    assert (array.cells[:4].tolist(), array.cells[1_000_000]) == ([3, 1, 4, 0], 0)


@pytest.fixture
def largest_mapping(monkeypatch):
    """Makes every array of more than so many bytes fail."""

    def limit(most):
        def mapped(size):
            return memory.mapped(size if size <= most else 1 << 62)

        monkeypatch.setattr(native, "mapped", mapped)

    return limit


@pytest.mark.parametrize("workers", [1, 3])
def test_a_merged_count_makes_do_with_smaller_arrays(workers, largest_mapping):
    largest_mapping(2 * MB)
    search = clew.Search(Subsets(18), engine="compiled", workers=workers, max_nodes=10**9)
    assert (search.count(), search.stats.walker) == (math.factorial(18), "merged")


@pytest.mark.parametrize(
    "ask",
    [
        lambda search: search(Subsets(12)).count(),
        lambda search: search(Subsets(12)).sample(1),
        lambda search: search(Subsets(8, merge=False)).count(),
        lambda search: search(Jumps(101)).solve(),
    ],
)
def test_a_mapping_that_fails_is_a_limit(ask, largest_mapping):
    largest_mapping(100_000)
    with pytest.raises(clew.Incomplete, match="max_memory"):
        ask(lambda problem: clew.Search(problem, engine="compiled"))


@pytest.mark.parametrize("shift", [0, 12, 40])
@pytest.mark.parametrize("verb", [clew.solve, clew.best])
def test_tables_that_grow_give_the_same_path(verb, shift):
    problem = Jumps(60_013, shift, goal=31_337)
    assert verb(problem, engine="compiled") == verb(problem, engine="python")


@pytest.mark.parametrize("shift", [0, 12, 40])
@pytest.mark.parametrize("verb", ["solve", "best"])
def test_tables_that_grow_enter_each_state_once(verb, shift):
    search = clew.Search(Jumps(200_003, shift), engine="compiled")
    assert (getattr(search, verb)(), search.stats.nodes) == (None, 200_003)


def test_a_few_states_map_a_few_megabytes(monkeypatch):
    sizes, adopt = [], native.Array.adopt
    monkeypatch.setattr(
        native.Array, "adopt", lambda a, new: sizes.append(len(new)) or adopt(a, new)
    )
    assert clew.best(Jumps(101, shift=22), engine="compiled") is None
    assert 0 < sum(sizes) < 8 * MB


def test_endless_states_stop_at_max_memory():
    with pytest.raises(clew.Incomplete, match="max_memory at 20,000,000") as caught:
        clew.best(Jumps(1 << 50), engine="compiled", max_memory=20_000_000)
    assert 20_000_000 / 100 < caught.value.stats.nodes < 20_000_000 / 12


LIMITED = """
    import resource, sys
    import clew, psutil
    from clew.engine.memory import available

    class Counter(clew.Problem):
        revisit = False
        def __init__(self, size): self.size = size
        def start(self): return 0
        def choices(self, at): return range(at < self.size)
        def extend(self, at, choice): return at + 1
        def is_solution(self, at): return at < 0

    kind, field, room = getattr(resource, sys.argv[1]), sys.argv[2], int(sys.argv[3]) << 20
    used = getattr(psutil.Process().memory_info(), field)
    resource.setrlimit(kind, (used + room, resource.getrlimit(kind)[1]))
    assert room // 2 < available() <= room + (1 << 20)
    for size in 100_000, 1 << 40:
        try:
            print(clew.best(Counter(size), engine="compiled"))
        except clew.Incomplete as stop:
            print(stop.limit)
"""


@linux
@pytest.mark.parametrize(
    ("kind", "field", "megabytes", "first"),
    [
        ("RLIMIT_AS", "vms", 100, "max_memory"),  # too little for LLVM
        ("RLIMIT_AS", "vms", 350, "None"),
        ("RLIMIT_AS", "vms", 700, "None"),
        ("RLIMIT_DATA", "data", 500, "None"),
    ],
)
def test_a_first_compile_under_ulimit(kind, field, megabytes, first, python, tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))
    assert python("-", kind, field, megabytes, stdin=LIMITED) == (0, f"{first}\nmax_memory\n", "")
