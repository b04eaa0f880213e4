"""What has been learned of a problem's values: their shapes, which only widen."""

from __future__ import annotations

import inspect
import math
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from itertools import chain
from numbers import Number
from operator import itemgetter
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.ir import Line
from clew.compiler.layouts import LARGE_SIDES, SMALL_SIDES, points, usual_box
from clew.compiler.shapes import (
    ATOMS,
    FIRST_ATOM,
    LONGEST_ROW,
    Fixed,
    Region,
    RowShape,
    Shape,
)
from clew.compiler.unification import Unifier
from clew.compiler.values import (
    ANYTHING,
    CONTAINERS,
    NUMPY_KINDS,
    SETS,
    Either,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Symbolic,
    Union,
    Value,
    Word,
    as_row,
    atom_kind,
    code_points,
    describe,
    is_atom,
    is_plain_class,
    is_plain_object,
    overrides,
)
from clew.results import NotCompilable

PLAIN_KINDS = {int: Kind.INT, bool: Kind.BOOL}
DEFAULTLESS = {dict: None, defaultdict: NotImplemented, OrderedDict: NotImplemented}
TEXT_BASE, TEXT_MASK = 1_000_003, (1 << 60) - 1  # of the hash of a string that hooks build
LONGEST_RECORD = 60  # keys or fields
BORROWED = 1 << LONGEST_RECORD  # in the mask of an object that hooks may not change


def own_field(owner: Any, name: Any) -> Any:
    """What an object itself has under a name, or ANYTHING."""
    if inspect.ismemberdescriptor(getattr(type(owner), name, None)):
        return getattr(owner, name, ANYTHING)
    return getattr(owner, "__dict__", {}).get(name, ANYTHING)


class Table(NamedTuple):
    """What a function gives for each atom, and whether it gives anything."""

    function: Callable[[Any], Any]
    defined: list[bool]
    values: list[Any]


class TypeState(Unifier):
    """Code is translated again and again, until one pass leaves these unchanged."""

    outlives_code = False  # whether Python goes on with the data that compiled code has changed

    def __init__(self, owned: set[int], placeholder: Any = ANYTHING) -> None:
        self.owned = owned  # ids of the objects that the problem's fields lead to
        self.placeholder = placeholder  # a constant that is never read, and so has no type
        self.changed = False
        self.keeps_set_order = False  # whether all sets that are looped over are as in CPython
        self.outgrown: set[Line] = set()  # where a key has proved larger than code had bet on
        self.instances: dict[type, list[Any]] = {}  # of the classes that live in the heap
        self.forget()

    def forget(self) -> None:
        """Begin again, knowing no shapes."""
        self.shuffled = False  # whether items may be yielded in another order than Python's
        self.uses_salted_hashes = False  # whether an order may differ in another process
        self.has_numpy = False  # whose ints wrap at 64 bits, so that no wider word will do
        self.sites, self.optional = {}, []
        self.constants: dict[int, tuple[Any, Region]] = {}
        self.fields: dict[tuple[int, str], list[Any]] = {}  # assigned attributes, boxed
        self.atoms: list[Any] = []
        self.atom_words: dict[str | int, int] = {}  # by the string, or by the id of anything else
        self.tables: dict[Hashable, Table] = {}
        self.memos: dict[tuple[int, str], tuple[Any, Any]] = {}
        self.named: dict[str, Shape] = {}
        self.long_loops: set[Hashable] = set()  # that proved too long to unroll
        self.plain_dicts: dict[int, dict[Any, Any]] = {}  # see `containers.subscripted`
        self.inspected: dict[int, bool] = {}  # by id, the defaultdicts whose keys code can see
        self.snapshots: set[int] = set()  # ids of the dataclasses that are taken not to change
        self.varying: dict[Hashable, set[Hashable]] = {}  # by loop, to save a trial: its variables
        self.instances = {cls: [] for cls in self.instances}
        self.serials: dict[int, int] = {}  # by id, a number for each of those
        self.unread: list[tuple[list[Any], str]] = []  # some of those, and a field to be covered
        self.add_atoms([None, ""])

    def keep_set_order(self) -> None:
        """Give up showing that the order of sets cannot matter."""
        if not set_tables.EXACT:
            raise Refusal("depends on the order of a set that a hook builds (sort it first)")
        if not self.keeps_set_order:
            self.keeps_set_order, self.changed, self.shuffled = True, True, False
            for region in self.sites.values():
                vars(region)["shuffled"] = False

    def keep_order_of(self, region: Region) -> None:
        """Lay a region's sets out as CPython does."""
        self.keep_set_order()
        self.mark(region, "ordered")
        self.mark(region, "resized")

    def hash(self, key: Any, region: Region) -> int:
        """What `library.hashing` gives for a constant. Python's own differs between runs."""

        def numbered(part: Any) -> Any:
            if type(part) is str and region.spelled:
                return reduce(lambda n, c: n * TEXT_BASE + ord(c) & TEXT_MASK, part, 0)
            if type(part) in self.instances:
                self.objects([part], type(part))
                return part if overrides(type(part), "__hash__") else self.serials[id(part)]
            if not isinstance(part, Number) and (row := as_row(part)):
                return tuple(map(numbered, row.items))
            if type(part) is frozenset:
                return frozenset(map(numbered, part))
            return part if isinstance(part, Number) and not is_atom(part) else self.atom(part)

        return hash(key if type(key) is int else numbered(key))

    def memo(self, constant: Any, name: str, make: Callable[[], Any]) -> Any:
        """Something derived from a constant, as the same object in every pass."""
        if (id(constant), name) not in self.memos:
            self.memos[id(constant), name] = constant, make()
        return self.memos[id(constant), name][1]

    def atom(self, value: Any) -> int:
        """The reserved number that stands for a string or object."""
        key = value if type(value) is str else id(value)
        if key not in self.atom_words:
            self.add_atoms([value])
        return self.atom_words[key]

    def add_atoms(self, values: Iterable[Any]) -> None:
        new = {value if type(value) is str else id(value): value for value in values}
        for key in new:
            if key not in self.atom_words:
                self.atom_words[key] = FIRST_ATOM + len(self.atoms)
                self.atoms.append(new[key])
        if len(self.atoms) > ATOMS:
            raise Refusal("uses too many strings and objects")
        for table in list(self.tables.values()):
            self.complete(table)

    def table(self, key: Hashable, function: Callable[[Any], Any], item: Shape = None) -> Table:
        """A function's answers for all atoms, which is kept complete as more are met."""
        if key not in self.tables:
            table = self.tables[key] = Table(function, [], [])
            self.absorb(self.region_of(table.defined), [Kind.BOOL])
            self.absorb(self.region_of(table.values), [item])
            self.complete(table)
        return self.tables[key]

    def complete(self, table: Table) -> None:
        """Add the answers for the newest atoms."""
        first = len(table.values)
        for atom in self.atoms[first:]:
            try:
                table.values.append(table.function(atom))
            except Exception:
                table.values.append(ANYTHING)
            table.defined.append(table.values[-1] is not ANYTHING)
        region, added = self.region_of(table.values), table.values[first:]
        if added and table.function is not code_points:  # whose layout is known
            self.absorb(region, [self.cover(added, region)])

    def inspect(self, container: Any) -> None:
        """Note that code can see a defaultdict's keys."""
        if type(container) is defaultdict:
            self.learn(self.inspected, id(container), True, id(container) in self.plain_dicts)

    def region_of(self, container: Any) -> Region:
        """Where a constant list, tuple, set or dict belongs."""
        self.inspect(container)
        if type(container) in self.instances:
            return self.objects([container], type(container))
        if id(container) in self.constants:
            return self.constants[id(container)][1].find()
        return self.region_for([container])

    def constant_regions(self) -> set[Region]:
        """Those of all the constants, of which a trie makes very many."""
        return {*map(itemgetter(1), self.constants.values())}

    def region_for(self, containers: list[Any]) -> Region:
        """One region for constant containers of one type."""
        own, known = type(containers[0]), self.constants
        cls = dict if own in (defaultdict, OrderedDict) else own
        for container in containers if own is defaultdict else ():
            self.inspect(container)
        if own is deque and any(one.maxlen is not None for one in containers):
            raise Refusal("uses a deque that has a maxlen")
        new = {id(one): one for one in containers if id(one) not in known}
        older = [known[id(one)][1] for one in containers if id(one) not in new]
        try:  # A tuple that a hook computes is a new object in each pass.
            region = self.region(tuple(containers), cls)
        except TypeError:
            borrowed = cls is not tuple and not self.owned.issuperset(new)
            region = Region(cls, lasting=True, borrowed=borrowed, several=len(new) > 1)
        known.update((key, (one, region)) for key, one in new.items())
        keys = [*chain.from_iterable(new.values())]
        try:
            item = self.cover(keys, region)
            if keys and issubclass(cls, dict):
                values = [*chain.from_iterable(map(own.values, new.values()))]
                item = RowShape((item, self.cover(values, (region, 1))), tuple)
                self.sort_by_key(region, keys, values, item.items[1])
        except Refusal:  # Or the next try would find them known, and take them to be empty.
            for key in new:
                del known[key]
            raise
        for one in new.values() if own is defaultdict else containers[:1] * (cls is dict):
            self.add_factory(region, getattr(one, "default_factory", None) or DEFAULTLESS[own])
        self.absorb(region, [item])
        if cls in SETS:
            self.measure(keys, region.find())
        for other in dict.fromkeys(older):
            self.merge(other.find(), region.find())
        return region.find()

    def sort_by_key(self, region: Region, keys: list[Any], values: list[Any], shape: Shape) -> None:
        """Dicts that serve as records have values of one type under each of a few strings."""
        names = set(keys)
        if len(names) > LONGEST_RECORD or set(map(type, names)) != {str}:
            return self.put_under(region, None, shape)
        columns = defaultdict(list)
        for key, value in zip(keys, values, strict=True):
            columns[key].append(value)
        for key, column in columns.items():
            self.put_under(region, key, self.cover(column, (region, 1)))
        return None

    def cover(self, constants: Sequence[Any], site: Hashable) -> Shape:
        """The least shape that covers some constants. Tables may be large, so those of one type
        are taken together."""
        shape = None
        classes = dict.fromkeys(map(type, constants))
        for cls in classes:
            alike = (
                [one for one in constants if type(one) is cls] if len(classes) > 1 else constants
            )
            for part in self.shapes_of(cls, alike, site):
                shape = self.unify(shape, part, site)
        return shape

    def shapes_of(self, cls: type, alike: Any, site: Hashable) -> Iterable[Shape]:
        if cls in PLAIN_KINDS:
            return [PLAIN_KINDS[cls]]
        if cls is str:
            self.add_atoms(alike)
            return [Kind.TEXT if set(map(len, alike)) == {1} else Kind.STRING]
        if cls in CONTAINERS:
            return [self.region_for([*alike])]
        if cls in self.instances:
            return [self.objects(alike, cls)]
        lengths = set(map(len, alike)) if cls is tuple else {0}
        if len(lengths) > 1 or max(lengths) > LONGEST_ROW:
            region = self.region(site, tuple)
            self.absorb(region, [self.cover([*chain.from_iterable(alike)], region)])
            return [region]
        if cls is tuple:
            columns = enumerate(zip(*alike, strict=True))
            return [RowShape(tuple(self.cover(one, (site, at)) for at, one in columns), tuple)]
        return map(self.shape, alike)

    def move_to_heap(self, classes: list[type]) -> None:
        """Let some classes' objects be made and changed. No shape that has them as atoms holds
        then, so this ends the pass, and not by a Refusal, which a caller might catch."""
        if new := [cls for cls in classes if cls not in self.instances]:
            self.instances |= {cls: [] for cls in new}
            self.changed = True
            self.forget()
            raise NotCompilable(f"objects of {new[0].__name__} are made or changed")

    def objects(self, constants: Iterable[Any], cls: type) -> Region:
        """The region of a class that lives in the heap, with these objects in it."""
        region = self.region(cls, cls)
        self.absorb(region, [] if region.item else [RowShape((Kind.INT, Kind.INT), tuple)])
        new = [*{id(one): one for one in constants if id(one) not in self.serials}.values()]
        for one in new:
            self.serials[id(one)], self.constants[id(one)] = len(self.serials), (one, region)
            self.mark(region, "lasting")
        self.instances[cls] += new
        self.read_fields([(new, name) for name in region.by_key if name and new])
        return region

    def add_field(self, cls: type, name: str, shape: Shape) -> dict[Any, Shape]:
        """Make room in a class's objects for a field and a shape. Return all the fields' shapes."""
        region = self.region(cls, cls)
        is_new = name not in region.by_key
        if is_new and len(region.by_key) == LONGEST_RECORD:
            raise Refusal(f"uses over {LONGEST_RECORD} fields of {cls.__name__}")
        if is_new or self.unify(region.by_key[name], shape, (cls, name)) is not region.by_key[name]:
            self.put_under(region, name, shape)
            item = RowShape((Kind.INT, Kind.INT, *region.by_key.values()), tuple)
            self.learn(vars(region), "item", item, region.relied_on)
        if is_new and self.instances[cls]:
            self.read_fields([(self.instances[cls][:], name)])
        return region.by_key

    def read_fields(self, work: list[tuple[list[Any], str]]) -> None:
        """Cover some objects' fields. Those may be objects too, in chains too long to recurse."""
        is_outermost = not self.unread
        self.unread += work
        for owners, name in self.unread if is_outermost else ():  # which grows
            values = [own_field(owner, name) for owner in owners]
            region = self.constants[id(owners[0])][1]
            self.add_field(region.type, name, self.cover(values, (region, name)))
        if is_outermost:
            self.unread = []

    def row_of(self, owner: Any) -> tuple[Any, ...]:
        """An object as it lies in the heap."""
        cls: type = type(owner)
        values = [own_field(owner, name) for name in self.region(cls, cls).by_key]
        mask = sum(1 << at for at, value in enumerate(values) if value is not ANYTHING)
        serial = self.serials.setdefault(id(owner), len(self.serials))
        return (
            serial,
            mask | BORROWED * (not self.outlives_code and id(owner) not in self.owned),
            *values,
        )

    def measure(self, keys: Any, region: Region) -> None:
        """Note which bit sets have no room for a constant set's keys."""
        small, large = (usual_box(region.item, sides) for sides in (SMALL_SIDES, LARGE_SIDES))
        if large and not region.hashed:
            rows = points(keys, region.item, self.atom)
            self.mark(region, "outsized", not (small and all(map(small.holds, rows))))
            self.mark(region, "hashed", not all(map(large.holds, rows)))

    def shape(self, value: Value) -> Shape:
        """The least shape that covers a value."""
        cls = type(value)
        if cls in PLAIN_KINDS:
            return PLAIN_KINDS[cls]
        if isinstance(value, Word):
            return value.kind
        if isinstance(value, Ref):
            return value.region  # type: ignore[no-any-return]
        if cls is str:
            self.atom(value)
            return atom_kind(value)
        if value is ANYTHING or value is self.placeholder:
            return None
        if cls is float and not math.isnan(value):
            return Kind.INFINITE if math.isinf(value) else Kind.FLOAT
        if cls.__module__ == "numpy" and cls.__name__ in NUMPY_KINDS and value == value:
            self.has_numpy = True
            return NUMPY_KINDS[cls.__name__]
        if cls in self.instances:
            return self.objects([value], cls)
        if is_atom(value):
            self.atom(value)
            return atom_kind(value)
        if cls in CONTAINERS or (cls is tuple and len(value) > LONGEST_ROW):
            return self.region_of(value)
        if row := as_row(value):
            return RowShape(tuple(map(self.shape, row.items)), row.cls)
        if cls is Maybe:
            return RowShape((Kind.BOOL, self.shape(value.options[1])), Maybe)
        if isinstance(value, Either):
            if cls is Union:
                return value.shape  # type: ignore[attr-defined, no-any-return]
            shapes = map(self.shape, value.options)
            return reduce(lambda old, new: self.unify(old, new, Either), shapes)
        if isinstance(value, Symbolic):
            raise Refusal(f"stores {describe(value)} in a container, field or state")
        return Fixed(value)

    def widen(self, name: str, value: Value) -> Shape:
        """Make the shape of that name cover a value."""
        old = self.named.get(name)
        new = self.unify(old, self.shape(value), name)
        self.learn(self.named, name, new, old is not None)
        return new

    def variable(self, shape: Shape, other: Shape) -> Shape:
        """An object needs words once others may be in its place."""
        if not isinstance(shape, Fixed):
            return shape
        if isinstance(other, RowShape) and other.cls is type(shape.value):
            return self.shape(self.snapshot(shape.value))
        if inspect.isroutine(shape.value) or isinstance(shape.value, type):
            return shape  # A tag will tell it from the others.
        if not is_plain_object(shape.value):
            raise Refusal(
                f"keeps {describe(shape.value)} in a container, or as a variable that changes"
            )
        self.atom(shape.value)
        return atom_kind(shape.value)

    def snapshot(self, record: Value) -> Value:
        """A dataclass that is not frozen as a Row, which holds only while no hook assigns to it."""
        if as_row(record) or type(record) in self.instances:
            return record
        if not (row := as_row(record, frozen_only=False)):
            return record
        if extra := getattr(record, "__dict__", {}).keys() - record.__dataclass_fields__.keys():
            raise Refusal(f"uses {describe(record)} as a value, but .{min(extra)} is not a field")
        cls: Any = type(record)
        if any(owner == id(record) for owner, _ in self.fields) and is_plain_class(cls):
            self.move_to_heap([cls])
        self.snapshots.add(id(record))
        return row
