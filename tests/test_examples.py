import runpy
from pathlib import Path

import pytest

import clew

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTED = {
    "dominoes": "12988816\n",
    "golomb": "(0, 1, 4, 10, 12, 17)\n",
    "knapsack": "[(23, 92), (31, 57), (29, 49), (44, 68), (38, 43)] is worth 309\n",
    "langford": "[4, 1, 3, 1, 2, 4, 3, 2]\n17792 for 11",
    "latin_squares": "576 squares, such as [[1, 2, 3, 4], [2, 1, 4, 3], [3, 4, 1, 2],",
    "pegs": "14 games",
    "queens_in_place": "(0, 4, 7, 5, 2, 6, 1, 3)\n92\n",
    "seating": "Ann Cy Bo Ed Di Flo with 0 feuds and 242 years",
    "sliding": "6 moves: up up right down down right\n",
    "send_more_money": "9567 + 1085 = 10652\n",
    "tuning_space": "18970 configurations",
    "word_squares": "ball area lead lady\nlady area dear yard\nwall area lead lady\n",
    "zebra": "The Japanese owns the zebra.\nThe Norwegian drinks water.\n",
}


@pytest.mark.parametrize("name", PRINTED)
def test_example_prints_its_answer(name, capsys):
    runpy.run_path(EXAMPLES / f"{name}.py", run_name="__main__")
    assert capsys.readouterr().out.startswith(PRINTED[name])


def test_the_hardest_eight_puzzle_compiles_and_takes_31_moves():
    puzzle = runpy.run_path(EXAMPLES / "sliding.py")["Sliding"]((8, 6, 7, 2, 5, 4, 3, 0, 1))
    search = clew.Search(puzzle, engine="compiled")
    assert (search.best().cost, search.stats.walker) == (31, "compiled")
