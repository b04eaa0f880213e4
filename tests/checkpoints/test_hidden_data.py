"""Data that hooks load, cache or change as they run hides no edit, and orphans no run."""

import collections
import sys
from pathlib import Path
from types import ModuleType

import pytest
from stored import Coins, Dice, dice

import clew

pytestmark = pytest.mark.filterwarnings("ignore:hooks add to")  # their counts of calls

LAZY = """
import functools, pathlib, types
import clew

FILE = pathlib.Path(__file__).with_name("banned.txt")
G = types.SimpleNamespace(calls=0, bad="none")

@functools.cache
def load():
    return FILE.read_text().split()

class Words(clew.Problem):
    @functools.cached_property
    def banned(self):
        return FILE.read_text().split()

    def start(self):
        return ""

    def choices(self, word):
        return "abcd"

    def allows(self, word, letter):
        G.calls += 1
        return word + letter not in SOURCE

    def extend(self, word, letter):
        return word + letter

    def is_solution(self, word):
        return len(word) == 6
"""


@pytest.mark.parametrize("source", ["self.banned", "load()", "[G.bad]"])
def test_data_that_is_loaded_late_or_kept_beside_a_counter(cli, tmp_path, source):
    def count(word):
        text = LAZY.replace("SOURCE", source)
        if source == "load()":
            text = text.replace("@functools.cached_property", "")
        (tmp_path / "lazy.py").write_text(text.replace("none", word if "G" in source else ""))
        (tmp_path / "banned.txt").write_text("" if "G" in source else word)
        try:
            return cli("count", f"{tmp_path / 'lazy.py'}:Words", "--checkpoint", tmp_path / "run")
        finally:
            sys.modules.pop("lazy")

    assert count("x")[:2] == count("x")[:2] == (0, "4096\n")
    assert count("abcdab").status == 2


BUSY = """
import collections, functools, clew

class Tally:
    calls = 0

class Rule:
    calls = 0
    def __init__(self): self.word = {field}
    def __call__(self, word):
        self.calls += 1
        return word not in (self.word, {method})

def default(word, memo={{}}): return memo.setdefault(word, word != {default})
def given(memo, word): return memo.setdefault(word, word != {partial})
def tallied(word):
    Tally.calls += 1
    return word not in ({tally}, tallied.word)

rule, bound, rules, partial = Rule(), Rule().__call__, [Rule()], functools.partial(given, {{}})
crowd, tallied.word = [Rule() for _ in range(60)], {attribute}
bans = collections.defaultdict(list, {{{table}: [1]}})
memo, length = {{}}, id(rule)

class Fives(clew.Problem):
    length = 5
    def start(self): return ""
    def choices(self, word): return "abcd" if memo.setdefault(len(word), len(word) < 5) else ""
    def extend(self, word, letter): return word + letter
    def is_solution(self, word): return len(word) == self.length and {test}
"""


@pytest.mark.parametrize(
    ("way", "test"),
    [
        ("default", "default(word)"),
        ("partial", "partial(word)"),
        ("tally", "tallied(word)"),
        ("method", "rule(word)"),
        ("method", "bound(word)"),
        ("method", "rules[0](word)"),
        ("method", "crowd[0](word)"),
        ("attribute", "tallied(word)"),
        ("field", "rules[0](word)"),
        ("table", "not bans[word]"),
    ],
)
def test_a_memo_or_counter_hides_no_rule_and_orphans_no_run(way, test, tmp_path):
    def count(word, warm=False):
        words = collections.defaultdict(lambda: "''", {way: repr(word), "test": test})
        exec(compile(BUSY.format_map(words), "<stdin>", "exec"), scope := {"__name__": "busy"})
        if warm:
            scope["memo"].update({size: size < 5 for size in range(9)})
        return clew.count(scope["Fives"](), checkpoint=tmp_path / "run", engine="python")

    assert count("z", warm=True) == count("z") == 4**5
    with pytest.raises(clew.InputError, match="another problem"):
        count("abcda")


def test_a_cost_matters_to_best_and_to_a_count_that_uses_it(tmp_path):
    def ask(verb, uses, dearest):
        class Cheap(Coins):
            def bound(self, state):
                return self.cost(state) - 9

        Cheap.cost = eval(f"lambda self, state: min(state[1], {dearest})")
        if uses:
            Cheap.allows = lambda self, state, coin: self.bound(state) < 99
        return verb(Cheap(7), checkpoint=tmp_path / f"{verb.__name__}{uses}")

    assert ask(clew.count, False, 50) == ask(clew.count, False, 60) == 6
    for verb, uses in (clew.count, True), (clew.best, False):
        ask(verb, uses, 50)
        with pytest.raises(clew.InputError, match="its `cost` differs"):
            ask(verb, uses, 60)


def test_a_count_that_relied_on_a_promise_to_merge(tmp_path):
    def count(promised, file):
        problem = type("Rolls", (Dice,), {"merge": promised})(3)
        return clew.count(problem, checkpoint=tmp_path / file)

    assert count(False, "plain") == count(True, "plain") == count(True, "merged") == dice(3)
    with pytest.raises(clew.InputError, match="its `merge` differs"):
        count(False, "merged")


FAR = """
import functools, pathlib
import clew

@functools.lru_cache(SIZE)
def load(path, *, split=True):
    return path.read_text().split()

def banned():
    return load(pathlib.Path("banned.txt"), split=True)

class Words(clew.Problem):
    def start(self):
        return ""

    def choices(self, word):
        return "abcd"

    def allows(self, word, letter):
        return word != "cdcdcd" or letter not in banned()

    def extend(self, word, letter):
        return word + letter

    def is_solution(self, word):
        return len(word) == 7
"""


@pytest.fixture
def far(tmp_path, monkeypatch):
    """Counts, as a new process would, words whose file is read at one node in thousands."""

    def count(letters, early, size=None, **options):
        Path("banned.txt").write_text(letters)
        module = ModuleType("far")
        exec(FAR.replace("SIZE", str(size)), vars(module))
        monkeypatch.setitem(sys.modules, "far", module)
        if early:
            module.banned()
        options = {"engine": "python", "workers": 1, "progress": id} | options
        return clew.count(module.Words(), checkpoint="run", **options)

    monkeypatch.chdir(tmp_path)
    return count


@pytest.mark.parametrize("workers", [1, 2])
def test_a_file_that_is_read_far_into_the_search(far, workers, eager_processes):
    assert far("a", False, workers=workers) == far("a", False) == far("a", True) == 4**7 - 1
    for early in False, True:
        with pytest.raises(clew.InputError, match=r"its file banned\.txt differs"):
            far("a b", early)


@pytest.mark.parametrize("size", [None, 10])
def test_a_file_that_was_cached_before_the_run(far, size):
    with pytest.raises(clew.Incomplete):
        far("a", True, size, max_nodes=100)
    with pytest.raises(clew.InputError, match="its cache `load` differs"):
        far("a b", True, size)
    with pytest.raises(clew.InputError, match="its cache `load` differs"):
        far("a b", False, size)
    assert far("a", False, size) == far("a", True, size) == 4**7 - 1


@pytest.mark.skipif(sys.platform != "linux", reason="without a fork, this process fills it too")
def test_a_cache_that_is_only_filled_in_other_processes(far, eager_processes):
    with pytest.raises(clew.Incomplete):
        far("a", True, max_nodes=100)
    with pytest.raises(clew.InputError, match="fill that cache first"):
        far("a b", False, workers=2)
    assert far("a", True) == 4**7 - 1


def test_a_file_that_a_progress_function_reads_is_no_data(far):
    log = Path("log")
    for text in "one", "two":
        log.write_text(text)
        assert far("a", False, progress=lambda _: log.read_text()) == 4**7 - 1
