"""Which files a run accepts, and that it leaves the others untouched."""

import hashlib
import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from everyday import Digits
from stored import Dice, dice

import clew
from clew.puzzles import Queens
from clew.search.checkpoints import question

pytestmark = pytest.mark.filterwarnings("ignore:hooks add to")  # their counts of calls

SOURCE = '''
import clew
from dataclasses import dataclass

BANNED = {"zz", "yy"}
calls = {}

def ugly(word):
    calls[word] = True
    return word in BANNED or word == "abcabca"

@dataclass
class Words(clew.Problem):
    """Words of a length."""
    length: int
    letters = frozenset("abc")

    def start(self):
        return ""

    def choices(self, word):
        return self.letters

    def extend(self, word, letter):
        return word + letter

    def allows(self, word, letter):
        return not ugly(word + letter)

    def is_solution(self, word):
        return len(word) == self.length

    def solution(self, path):
        return "".join(path)
'''


@pytest.fixture
def words(cli, tmp_path):
    """Counts with the source edited, after a stopped count with the original."""

    def count(old="", new="", length=7, *more):
        (tmp_path / "words.py").write_text(SOURCE.replace(old, new))
        puzzle = f"{tmp_path / 'words.py'}:Words"
        return cli("count --engine python", puzzle, length, "--checkpoint", tmp_path / "run", *more)

    assert count("", "", 7, "--max-nodes", 1000).status == 3
    yield count
    for name in "words", "words_puzzle":
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import clew", "# A comment\n\n\nimport clew, math"),
        ("Words of a length.", "Better words."),
        ("def ugly(word):", 'def ugly(word: str) -> bool:\n    """Why."""'),
        ("len(word) == self.length", "(\n len( word )  # so far\n == self.length\n)"),
        ('"".join(path)', '"-".join(path)'),
        ('{"zz", "yy"}', "{'yy', 'zz'}"),
        ("def solution(", "def cost(self, word):\n        raise TypeError\n\n    def solution("),
    ],
)
def test_harmless_edits(words, old, new):
    assert words(old, new)[:2] == (0, "2186\n")


@pytest.mark.parametrize(
    ("old", "new", "length", "part"),
    [
        ("", "", 8, "`length`"),
        ("abcabca", "abcabcb", 7, "`allows`"),
        ('"zz"', '"cccccca"', 7, "variable `BANNED`"),
        ('frozenset("abc")', 'frozenset("abd")', 7, "`letters`"),
        ("def allows", "def unused", 7, "`allows`"),
        (
            "def solution(self, path):",
            "def weight(self, state, c):\n        return 1 + (state == 'cccccc')\n",
            7,
            "`weight`",
        ),
    ],
)
def test_changed_rules_or_data(words, old, new, length, part, tmp_path):
    before = (tmp_path / "run").read_bytes()
    status, _, err = words(old, new, length)
    assert (status, f"belongs to another problem (Words): its {part} differs" in err) == (2, True)
    assert (tmp_path / "run").read_bytes() == before


@pytest.mark.parametrize("how", [["-"], ["words.py"]], ids=["no source", "a file"])
def test_another_order_of_sets(python, how, tmp_path):
    def run(seed, nodes, old=""):
        script = (
            SOURCE.replace(old or "?", "b")
            + f"print(clew.count(Words(7), checkpoint='run', max_nodes={nodes}))"
        )
        (tmp_path / "words.py").write_text(script)
        return python(*how, stdin=script, env=os.environ | {"PYTHONHASHSEED": seed})

    assert "Incomplete" in run("1", 1000).err
    assert "another problem" in run("1", None, "abcabca").err
    assert run("2", None).out == "2186\n"


INDIRECT = """
import collections, enum, typing, clew

class Helper:
    def __init__(self): self.word = {helper}

class Kind(enum.Enum):
    ONE = 1
    def word(self): return {enum}

class Row(typing.NamedTuple):
    size: int
    def word(self): return {row}

class Bag(list): pass

class Base(clew.Problem):
    def is_solution(self, state): return len(state) == 5 and state != {base}

class Fives(Base):
    def __init__(self):
        self.kind, self.row, self.bag = Kind.ONE, Row(1), Bag()
        self.bag.word, self.table = {bag}, collections.defaultdict(lambda: {default})
    def start(self): return ""
    def choices(self, state): return "abcd" if len(state) < 5 else ""
    def extend(self, state, letter): return state + letter
    def is_solution(self, state):
        from local_rules import WORD
        words = Helper().word, self.kind.word(), self.row.word(), self.bag.word, self.table[0]
        return super().is_solution(state) and state not in (*words, WORD)
"""
WAYS = "helper", "enum", "row", "base", "bag", "default", "imported"


@pytest.mark.parametrize("way", WAYS)
def test_a_rule_that_is_reached_indirectly(way, tmp_path, monkeypatch):
    def count(word):
        words = dict.fromkeys(WAYS, "''") | {way: repr(word)}
        (tmp_path / "local_rules.py").write_text(f"WORD = {words['imported']}")
        (tmp_path / "fives.py").write_text(INDIRECT.format(**words))
        try:
            return clew.count(__import__("fives").Fives(), checkpoint=tmp_path / "run")
        finally:
            for name in "fives", "local_rules":
                sys.modules.pop(name, None)

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert count("z") == count("z") == 4**5
    with pytest.raises(clew.InputError, match="another problem"):
        count("abcda")


def test_the_rules_of_a_ready_made_problem(tmp_path):
    def count(rule):
        return clew.count(clew.Sequences(range(9), 3, accept=rule), checkpoint=tmp_path / "run")

    rules = lambda digits: digits != (1, 2, 3), lambda digits: digits != (1, 2, 4)
    assert count(rules[0]) == count(lambda digits: digits != (1, 2, 3)) == 728
    with pytest.raises(clew.InputError, match="`accept` differs"):
        count(rules[1])


def test_the_rules_of_a_model(tmp_path):
    def count(odd, **options):
        model = clew.Constraints({name: range(6) for name in "abcdef"})
        model.require(lambda a, b, c: (a, b, c) != odd)
        model.all_different(["d", "e", "f"])
        return clew.count(model, checkpoint=tmp_path / "run", **options)

    with pytest.raises(clew.Incomplete):
        count((5, 5, 4), max_nodes=20)
    with pytest.raises(clew.InputError, match="`odd` differs"):
        count((5, 5, 3))
    assert count((5, 5, 4)) == count((5, 5, 4), max_nodes=1) == 215 * 120


def test_a_release_that_changes_a_formulation(tmp_path, monkeypatch):
    file, done, old = tmp_path / "run", tmp_path / "done", Queens(9).for_verb("count")
    with pytest.raises(clew.Incomplete):
        clew.count(Queens(9), checkpoint=file, max_nodes=500)
    assert clew.count(Queens(9), checkpoint=done) == 352
    monkeypatch.setattr(question, "release", lambda: "99")
    monkeypatch.setattr(Queens, "methods", lambda self: [])
    newer = Queens(9)
    newer.table = [1, 2]
    del newer.open
    assert clew.count(newer, checkpoint=done, max_nodes=1) == 352
    with pytest.raises(clew.InputError, match="finish it with clew"):
        clew.count(newer, checkpoint=file)
    monkeypatch.setattr(Queens, "methods", lambda self: [clew.Method("old", lambda _: old)])
    assert clew.count(newer, checkpoint=file) == 352


def sql(*statements):
    def damage(file):
        with closing(sqlite3.connect(file)) as db, db:
            for statement in statements:
                db.execute(statement)

    return damage


def forged(change):
    def damage(file):
        with closing(sqlite3.connect(file)) as db, db:
            record = json.loads(db.execute("SELECT record FROM run").fetchone()[0])
            change(record["searches"][0])
            text = json.dumps(record)
            digest = hashlib.sha256(text.encode()).hexdigest()
            db.execute("UPDATE run SET record = ?, sha256 = ?", (text, digest))

    return damage


def foreign(file):
    file.unlink()
    sql("PRAGMA journal_mode = WAL", "CREATE TABLE notes (text)")(file)


CALL = {"path": [{"record": ["Popen", [["args", "true"]]]}], "pending": {}}
DAMAGE = {
    "text": (lambda file: file.write_text("my notes\n"), "is not a clew checkpoint"),
    "foreign": (foreign, "is not a clew checkpoint"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:5000]), "is damaged"),
    "a digit": (sql("UPDATE run SET record = replace(record, '1', '2')"), "is damaged"),
    "a chunk": (sql("UPDATE chunks SET data = replace(data, '1', '2')"), "is damaged"),
    "no chunk": (sql("DELETE FROM chunks"), "is damaged"),
    "a view": (sql("DROP TABLE run", "CREATE VIEW run AS SELECT 1"), "is damaged"),
    "newer": (sql("PRAGMA user_version = 99"), "needs a newer clew"),
    "no tasks": (forged(lambda entry: entry.pop("tasks")), "is damaged"),
    "a class": (forged(lambda entry: entry.update(tasks=[CALL])), "is damaged"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_bad_file(kind, tmp_path):
    file, (damage, message) = tmp_path / "run", DAMAGE[kind]
    with pytest.raises(clew.Incomplete):
        clew.count(Dice(20), checkpoint=file, max_nodes=900, engine="python")
    damage(file)
    before = file.read_bytes()
    with pytest.raises(clew.InputError, match=message):
        clew.count(Dice(20), checkpoint=file, engine="python")
    assert (file.read_bytes(), [*tmp_path.iterdir()]) == (before, [file])


def test_a_full_disk_keeps_what_was_saved(tmp_path, monkeypatch, cli):
    file, connect = tmp_path / "run", sqlite3.connect
    with pytest.raises(clew.Incomplete):
        clew.count(Dice(60), checkpoint=file, max_nodes=100, engine="python")
    before = file.read_bytes()

    def cramped(*args, **options):
        db = connect(*args, **options)
        db.execute(f"PRAGMA max_page_count = {len(before) // 4096}")
        return db

    with monkeypatch.context() as patch, pytest.raises(clew.InputError, match="disk is full"):
        patch.setattr(sqlite3, "connect", cramped)
        clew.count(Dice(60), checkpoint=file, max_nodes=50_000, engine="python")
    assert json.loads(cli("status --json", file).out)["levels"]
    assert clew.count(Dice(60), checkpoint=file, engine="python") == dice(60)


def test_what_cannot_have_a_checkpoint(tmp_path, cli):
    class Tokens(Digits):
        def choices(self, state):
            return [object()]

    file = tmp_path / "run"
    for verb, problem, place, message in [
        (clew.count, Tokens(3), file, "position in a list"),
        (clew.solve, Digits(3), file, "only count, tally and best"),
        (clew.count, Digits(3), file / "inside", "folder that does not exist"),
        (clew.count, Digits(3), tmp_path, "is not a file"),
        (clew.count, Digits(3), True, "a file's name"),
    ]:
        with pytest.raises(clew.InputError, match=message):
            verb(problem, checkpoint=place)
    assert cli("status", file).status == 2
    assert not [*tmp_path.iterdir()]


def test_status(cli):
    lines = cli("status", Path(__file__).with_name("best.v1.sqlite")).out.splitlines()
    assert lines[:3] == ["run        best Coins", "state      unfinished", "best cost  6 so far"]
