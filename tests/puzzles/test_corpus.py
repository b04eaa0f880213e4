"""Real files with known answers, through the command line."""

import csv
import json
import os
from pathlib import Path

import pytest

from clew.cli.commands import PUZZLES

# The rows that take over three seconds have one of these in their command.
SLOW = "myciel5", "le450", "06x06", "pent6x10", "macmahon", "wordsq5"


def rows():
    table = Path(os.environ.get("CLEW_CORPUS", ""), "answers.tsv")
    if not table.is_file():
        return [pytest.param(None, id="no corpus")]
    with table.open(encoding="utf-8", newline="") as file:
        return [
            pytest.param(
                row,
                id=row["command"],
                marks=[pytest.mark.slow] if any(word in row["command"] for word in SLOW) else [],
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


@pytest.mark.parametrize("row", rows())
def test_known_answer(row, corpus, cli, monkeypatch):
    if (puzzle := row["command"].split()[1]) not in PUZZLES:
        pytest.skip(f"{puzzle} is not in the catalog")
    monkeypatch.chdir(corpus)
    status, out, err = cli(row["command"], "--json")
    if row["field"] == "exit":
        assert status == int(row["expected"]), err
    else:
        assert status == 0, err
        assert json.loads(out)[row["field"]] == int(row["expected"])
