"""Whether the explorer can show a puzzle's `plain.py` as far as a solution."""

import clew


def is_within_reach(plain: clew.Problem, nodes: int) -> bool:
    """Whether a search finds a solution, or ends, within so many nodes."""
    try:
        clew.solve(plain, engine="python", workers=1, max_nodes=nodes, progress=False)
    except clew.Incomplete:
        return False
    return True
