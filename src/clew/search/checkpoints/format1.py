"""Where the digests in files of format 1 differ from today's. None of this may ever change."""

from __future__ import annotations

import os
import sys
from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any

from clew.engine.origins import CLEW, PYTHON, package, place_of
from clew.engine.shielding import unshielded
from clew.search.checkpoints.canonical import digest
from clew.search.checkpoints.contents import data_of, unbound
from clew.search.checkpoints.digests import Digester, module_of

TOOLS = {"logging", "threading", "typing", "io", "_io", "rich", "tqdm"}


def was_installed(module: str) -> bool:
    place = place_of(module)
    if not place:
        return module.partition(".")[0] in sys.stdlib_module_names
    return place.startswith((PYTHON, CLEW)) or "-packages" + os.sep in place


def was_versioned(problem: object) -> bool:
    """Whether it was known by its fields and paths alone, as all of clew's own problems were."""
    return package(type(unshielded(problem))) == "clew"


class OldDigester(Digester):
    """Digests values exactly as format 1 did, so that its files can be recognized."""

    exact = False

    def __init__(self, home: object) -> None:
        super().__init__(home)
        self.version = 1 if was_versioned(home) else None

    def is_users(self, thing: Any) -> bool:
        name, home = module_of(thing), package(type(self.home))
        if not name or name == "__main__" or name.partition(".")[0] == home != "clew":
            return True
        return not was_installed(name)

    def __call__(self, value: Any) -> dict[str, str]:
        self.begin()
        self.open: list[int] = []
        lines = [self.text(value)]
        while self.queue:
            lines.append(self.text(self.contents(self.queue.popleft()[1])))
        data = digest("\n".join(lines))
        return self.with_code(data, [code for _, code in self.code]) or {"data": data}

    def text(self, value: Any, follow: bool = True) -> str:
        """A value as text. Other objects go by number, or without `follow`, by name."""
        if isinstance(value, Enum):
            self.classes.add(type(value))
            name = f"{type(value).__name__}:{self.text(value.value, follow)}"
            return name + self.extras(value, follow)
        if isinstance(value, int):
            return hex(value)
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.text(value.tolist(), follow)
        if value is None or isinstance(value, Number | str | bytes | bytearray | range):
            return ascii(value)
        if isinstance(value, os.PathLike):
            return ascii(os.fspath(value))
        if value is self.home or id(value) in self.open:
            return "self"
        if isinstance(value, list | tuple | deque | set | frozenset | Mapping):
            self.open.append(id(value))
            self.classes.add(type(value))
            items = value.items() if isinstance(value, Mapping) else value
            if isinstance(value, defaultdict) and value.default_factory in (list, set, dict, int):
                items = [(k, v) for k, v in items if type(v) is not value.default_factory or v]
            if isinstance(value, set | frozenset | Mapping):
                items = sorted(items, key=lambda item: self.rank(value, item))
            text = f"[{','.join([self.text(item, follow) for item in items])}]"
            if type(value).__module__ != "builtins":
                text += self.extras(value, follow)
            self.open.pop()
            return text
        if not follow:
            return str(getattr(value, "__name__", type(value).__name__))
        return f"#{self.number(value)}"

    def rank(self, collection: Any, item: Any) -> str:
        key = item[0] if isinstance(collection, Mapping) else item
        held = data_of(key) if hasattr(key, "__dict__") or hasattr(key, "__slots__") else ()
        return self.text((key, () if callable(key) else held), follow=False)

    def extras(self, value: Any, follow: bool) -> str:
        found = self.methods(type(value))
        if isinstance(value, defaultdict):
            found["default"] = value.default_factory
        if not isinstance(value, Enum) and self.is_users(type(value)):
            found |= data_of(value)
        return self.text(found, follow) if found else ""

    def title(self, thing: Any) -> str:
        return str(thing.__name__)

    def is_users_function(self, function: FunctionType) -> bool:
        return self.is_users(function)

    def inside(self, member: Any) -> Any:
        return unbound(member)

    def module(self, value: ModuleType) -> Any:
        return value.__name__

    def wrapper(self, value: Any, wrapped: Any) -> Any:
        return wrapped

    def held(self, value: Any) -> Any:
        if hasattr(value, "__dict__") or hasattr(value, "__slots__"):
            return type(value), package(type(value)) not in TOOLS and data_of(value)
        with suppress(Exception):
            return type(value), value.__reduce_ex__(2)[1:3]
        return type(value)
