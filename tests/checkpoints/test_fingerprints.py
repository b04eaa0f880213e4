"""A finished file answers only for the same data, whatever that data is made of."""

import array
import base64
import collections
import functools
import hashlib
import io
import itertools
import logging
import math
import operator
import os
import random
import re
import sqlite3
import sys
import threading
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import networkx
import numpy as np
import pytest
import rich.progress
import scipy.sparse
import shapely
from PIL import Image

import clew
from clew.engine import origins
from clew.search.checkpoints.digests import Digester


class Holder(clew.Problem):
    """No path shows its data, so only a digest can."""

    def __init__(self, data, other=None):
        self.data, self.other = data, other

    def start(self):
        return 0

    def choices(self, depth):
        return range(2)

    def extend(self, depth, choice):
        return depth + 1

    def is_solution(self, depth):
        return depth == 3


class Thing:
    def __init__(self, held=None):
        self.held = held


class Forgetful(Thing):
    def __getstate__(self):
        return {}


def tagged(base, *arguments):
    def make(tag):
        value = type("Tagged", (base,), {})(*arguments)
        value.tag = tag
        return value

    return make


def database(number):
    (db := sqlite3.connect(":memory:")).execute(f"CREATE TABLE t AS SELECT {number}")
    return db


THINGS = Thing(0), Thing(1)
Row = collections.namedtuple("Row", "x y")
# Each makes one thing of 0, and another of 1.
DATA = {
    "pattern": lambda n: re.compile("ab"[n]),
    "flags": lambda n: re.compile("a", n * re.IGNORECASE),
    "polygon": lambda n: shapely.box(0, 0, 2, 2 + n),
    "masked values": lambda n: np.ma.array([1, n]),
    "mask": lambda n: np.ma.array([1, 2], mask=[0, n]),
    "records": lambda n: np.rec.array([(1, n)]),
    "dtype": lambda n: np.array([1, 2], ["int8", "int64"][n]),
    "shape": lambda n: np.zeros((0, 2 + n)),
    "objects": lambda n: np.array([Thing(n)]),
    "scalar": lambda n: [np.int8, np.uint8][n](1),
    "sparse": lambda n: scipy.sparse.csr_array([[1, n + 1]]),
    "graph": lambda n: networkx.Graph([(0, 1, {"weight": n})]),
    "image": lambda n: Image.new("L", (2, 2), n),
    "ufunc": lambda n: [np.add, np.multiply][n],
    "namesakes": lambda n: [math.pow, operator.pow][n],
    "library namesakes": lambda n: [np.outer, np.ma.outer][n],
    "method": lambda n: [str.upper, str.lower][n],
    "bound method": lambda n: [n].__contains__,
    "order": lambda n: dict.fromkeys([(1, 2), (2, 1)][n]),
    "empty entry": lambda n: collections.defaultdict(list, dict.fromkeys(range(n), ())),
    "list or tuple": lambda n: [list, tuple][n]([1]),
    "list or set": lambda n: [list, set][n]([1]),
    "row": lambda n: [Row(1, 2), (1, 2)][n],
    "bool": lambda n: [1, True][n],
    "maxlen": lambda n: collections.deque([1], 1 + n),
    "typecode": lambda n: array.array("bh"[n], [1]),
    "aliases": lambda n: [[0]] * 2 if n else [[0], [0]],
    "int with state": tagged(int, 5),
    "str with state": tagged(str, "a"),
    "set with state": tagged(set, "ab"),
    "counter with state": tagged(collections.Counter, "ab"),
    "left out of its pickle": Forgetful,
    "namespace": lambda n: types.SimpleNamespace(a=n),
    "seed": random.Random,
    "numpy seed": np.random.default_rng,
    "weak reference": lambda n: weakref.ref(THINGS[n]),
    "weak proxy": lambda n: weakref.proxy(THINGS[n]),
    "weak set": lambda n: weakref.WeakSet([THINGS[n]]),
    "view": lambda n: {1: n}.values(),
    "memory": lambda n: memoryview(bytes([n])),
    "text in memory": lambda n: io.StringIO(str(n)),
    "code": lambda n: compile(f"x + {n}", "rule", "eval"),
    "decorated library function": lambda n: functools.wraps(math.sqrt)(lambda x: x + n),
    "count": itertools.count,
}


def fingerprint(value):
    digester = Digester(Holder(None))
    return digester(value), [*map(digester, [*digester.variables.values()])]


@pytest.mark.parametrize("kind", DATA)
def test_data_of_any_kind(kind):
    make = DATA[kind]
    assert fingerprint(make(0)) == fingerprint(make(0)) != fingerprint(make(1))


def test_digests_are_the_same_in_another_process(python):
    script = f"""
        import sys
        sys.path.append({os.path.dirname(__file__)!r})
        from test_fingerprints import DATA, fingerprint
        print(*(f"{{kind}} {{fingerprint(make(1))}}" for kind, make in DATA.items()), sep="\\n")
    """
    one, other = (python(stdin=script, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12")
    assert (one.status, one.out.splitlines()) == (0, other.out.splitlines())


@pytest.fixture
def count(tmp_path):
    return functools.partial(clew.count, checkpoint=tmp_path / "run", engine="python")


def test_a_refusal_names_the_field(count):
    assert count(Holder(re.compile("a"))) == count(Holder(re.compile("a")), max_nodes=1) == 8
    with pytest.raises(clew.InputError, match="its `data` differs"):
        count(Holder(re.compile("b")))


@pytest.mark.parametrize("data", [(n for n in "ab"), np.frompyfunc(abs, 1, 1)])
def test_what_cannot_be_seen_into_is_refused_at_the_start(data, count, tmp_path):
    with pytest.raises(clew.InputError, match="cannot have a checkpoint: its `data` holds a"):
        count(Holder([Thing(data)]))
    assert not [*tmp_path.iterdir()]


def test_tools_are_no_data(tmp_path):
    def tools(name):
        with open(tmp_path / name, "w") as log, ThreadPoolExecutor() as pool:
            locks = threading.Lock(), threading.RLock(), threading.Condition()
            random.random()
            chance = random.shuffle, np.random.shuffle, random.SystemRandom()
            bar = rich.progress.Progress()
            return fingerprint([log, pool, locks, chance, bar, logging.getLogger(name), sys.stderr])

    assert tools("one") == tools("other")


def test_an_open_file_or_database_is_data(tmp_path):
    def opened(number):
        (tmp_path / "data").write_text(str(number))
        db = database(number)
        with open(tmp_path / "data") as file:
            found = fingerprint(file), fingerprint(db)
        db.close()
        return found

    assert opened(0) == opened(0)
    assert all(map(operator.ne, opened(0), opened(1)))


def graph(edges, rng):
    """A set of objects that have nothing but each other, at new addresses."""
    nodes = [Thing(set()) for _ in range(1 + max(map(max, edges)))]
    rng.shuffle(nodes)
    for a, b in edges:
        nodes[a].held.add(nodes[b])
        nodes[b].held.add(nodes[a])
    return set(nodes)


def test_sets_of_nameless_objects_are_alike_only_if_their_graphs_are():
    rng = random.Random(1)
    graphs = [g for g in networkx.graph_atlas_g()[:209] if g and not [*networkx.isolates(g)]]
    graphs += [
        networkx.petersen_graph(),
        networkx.circular_ladder_graph(5),
        networkx.frucht_graph(),
    ]
    found = [{fingerprint(graph(g.edges, rng))[0]["data"] for _ in range(3)} for g in graphs]
    assert {*map(len, found)} == {1}
    assert len(set().union(*found)) == len(graphs)


def test_fields_that_share_an_object(count):
    board = [0]
    assert count(Holder(board, board)) == 8
    with pytest.raises(clew.InputError, match="sharing of objects"):
        count(Holder(board, [0]))


RARE = """
import collections, functools, os, pathlib, clew, numpy
{setup}
class Rare(clew.Problem):
    {member}
    def start(self): return ""
    def choices(self, word): return "abcd" if len(word) < 6 else ""
    def extend(self, word, letter): return word + letter
    def is_solution(self, word):
        return len(word) == 6 and ({look}, word != "cdcdcd" or not {test})[1]
"""
READ = "int(pathlib.Path('data').read_text())"
HIDDEN = {
    "environment": {"test": "int(os.environ['CLEW_TEST'])"},
    "getenv": {"test": "int(os.getenv('CLEW_TEST'))"},
    "fromfile": {"test": "numpy.fromfile('data', sep=' ')[0]"},
    "source as data": {
        "test": "eval(open_text('data.py'))",
        "setup": "open_text = lambda n: pathlib.Path(n).read_text()",
    },
    "globals": {"setup": "BAN = NUMBER", "test": "globals()['BAN']"},
    "optional member": {"member": "if NUMBER: ban = True", "test": "hasattr(self, 'ban')"},
    "partial method": {
        "member": "ban = functools.partialmethod(lambda self, n: n, NUMBER)",
        "test": "self.ban()",
    },
    "module as data": {
        "setup": "rules = type(os)('rules'); rules.BAN = NUMBER",
        "member": "def __init__(self): self.rules = {0: rules}.get",
        "test": "self.rules(0).BAN",
    },
    "large cache": {
        "setup": f"load = functools.cache(lambda n: {READ}); [*map(load, range(60 + NUMBER))]",
        "test": "load(0)",
    },
    "helper's cached property": {
        "setup": f"class H: ban = functools.cached_property(lambda _: {READ})\nh = H(); h.ban",
        "test": "h.ban",
    },
    "seeded memo": {
        "setup": "memo = {(n, n): NUMBER for n in range(60)}",
        "look": "memo.setdefault(word, 0)",
        "test": "memo[0, 0]",
    },
    "reordered table": {
        "setup": "table = {(n,): [NUMBER] for n in range(997)}",
        "look": "table.update([(key := next(iter(table)), table.pop(key))])",
        "test": "table[0,][0]",
    },
}


@pytest.mark.parametrize("way", HIDDEN)
def test_data_that_only_a_rare_path_uses(way, count, tmp_path, monkeypatch):
    def ask(number):
        monkeypatch.setenv("CLEW_TEST", str(number))
        for name in "data", "data.py":
            (tmp_path / name).write_text(str(number))
        source = RARE.format_map({"setup": "", "member": "", "look": "0"} | HIDDEN[way])
        exec(source.replace("NUMBER", str(number)), scope := {"__name__": "rare"})
        return count(scope["Rare"](), workers=1)

    monkeypatch.chdir(tmp_path)
    assert ask(0) == ask(0) == 4**6
    with pytest.raises(clew.InputError, match="another problem"):
        ask(1)


SITE = "lib/python3.11/site-packages"


@pytest.fixture
def helped(count, tmp_path, monkeypatch):
    """Counts with a helper module in a folder, beside an installer's record if it has a version."""

    def ask(folder, rule, version=None, **notes):
        (place := tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (place / "helping.py").write_text(f"def rule(): return {rule}")
        if version:
            record = next(place.glob("*.dist-info"), place / "new")
            record.mkdir(exist_ok=True)
            for name, text in ({"RECORD": "helping.py,,"} | notes).items():
                (record / name).write_text(text)
            record.rename(place / f"aid-{version}.dist-info")
        monkeypatch.syspath_prepend(place)
        origins.record_of.cache_clear()
        origins.is_intact.cache_clear()
        try:
            return count(Holder(__import__("helping").rule))
        finally:
            del sys.modules["helping"]

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return ask


@pytest.mark.parametrize(
    ("folder", "record"),
    [
        ("my-packages", {}),
        ("site-packages", {}),
        (SITE, {}),
        (f"{SITE}/project", {}),
        ("target", {"version": "1"}),
        (SITE, {"version": "1", "direct_url.json": '{"dir_info": {}}'}),
    ],
)
def test_a_helper_is_the_users_wherever_it_lies(folder, record, helped):
    assert helped(folder, 1, **record) == helped(folder, 1, **record) == 8
    with pytest.raises(clew.InputError, match="its `data` differs"):
        helped(folder, 22, **record)


def test_a_library_is_known_by_its_version(helped):
    assert helped(SITE, 1, "1.0") == helped(SITE, 1, "1.0") == 8
    with pytest.raises(clew.InputError, match=r"was begun with aid 1\.0"):
        helped(SITE, 22, "1.1")


def test_a_library_in_another_folder_is_one_until_it_is_edited(helped):
    digest = base64.urlsafe_b64encode(hashlib.sha256(b"def rule(): return 1").digest())
    record = f"helping.py,sha256={digest.decode().rstrip('=')},20"
    assert helped("target", 1, "1.0", RECORD=record) == 8
    with pytest.raises(clew.InputError, match=r"was begun with aid 1\.0"):
        helped("target", 1, "1.1", RECORD=record)
    with pytest.raises(clew.InputError, match="its `data` differs"):
        helped("target", 22, "1.0", RECORD=record)


def test_what_is_installed():
    assert not any(origins.is_users(m, "mine") for m in ("PIL.Image", "numpy", "re", "math", "sys"))
    assert not origins.is_installed_file(os.path.join(origins.PYTHON, "project", "rules.py"))
