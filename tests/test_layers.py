"""Imports point one way."""

import ast
from pathlib import Path

import clew

ROOT = Path(clew.__file__).parent
LAYERS = {"compiler": 1, "engine": 1, "search": 2, "models": 3, "formats": 4, "puzzles": 4}
LAYERS |= {"explorer": 4, "cli": 5}


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_module_imports_a_higher_layer():
    upward = [
        (str(file), name)
        for file in set(ROOT.rglob("*.py")) - set(ROOT.glob("__*.py"))
        for name in imports(file)
        if name.startswith("clew.")
        and LAYERS.get(name.split(".")[1], 0) > LAYERS.get(file.relative_to(ROOT).parts[0], 0)
    ]
    assert not upward
