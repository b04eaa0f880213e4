"""Imports point one way: down the layers, and never in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import clew

ROOT = Path(clew.__file__).parent
LAYERS = {"compiler": 1, "engine": 2, "search": 3, "models": 4, "formats": 5, "puzzles": 6}
LAYERS |= {"recursion": 4, "explorer": 6, "cli": 7}
FILES = {
    ".".join(file.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in ROOT.rglob("*.py")
}


def imports(file):
    """The modules of clew that a file names anywhere, even inside a function or for a type."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom) and node.module in FILES:
            assert not node.level, f"{file} has a relative import"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in FILES else node.module


def layer(module):
    return LAYERS.get(f"{module}.".split(".")[1], 0)


def test_no_module_imports_a_higher_layer():
    upward = [
        (module, name)
        for module, file in FILES.items()
        for name in imports(file)
        if layer(name) > layer(module) and module not in ("clew", "clew.__main__")
    ]
    assert not upward


def test_there_is_no_circle():
    graph = {module: {*imports(file)} for module, file in FILES.items()}
    assert len([*TopologicalSorter(graph).static_order()]) == len(FILES)


def test_every_module_and_class_says_what_it_is_for():
    silent = [
        f"{module}:{getattr(node, 'name', '')}"
        for module, file in FILES.items()
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Module | ast.ClassDef) and not ast.get_docstring(node)
    ]
    assert not silent
