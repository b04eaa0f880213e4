"""Finds out, before a run begins, whether another process could resume it.

That takes hooks which make the same tree every time. Random numbers spoil this, and so does the
order of a set of strings or objects, which differs from process to process. A set or dict may also
have another order after an item is taken out and put back.
"""

import os
import pickle
import random
import subprocess
import sys
from contextlib import ExitStack, nullcontext, suppress

from clew.bytecode import names_in, operands
from clew.engine.audit import quick_audit
from clew.engine.data import places
from clew.engine.data.outlines import digest, is_plain
from clew.engine.data.workspace import Version, Workspace
from clew.engine.diving import Dive
from clew.engine.walkers import replaying
from clew.problem import Problem, name_of
from clew.results import InputError
from clew.search.checkpoints.fingerprint import home_of

DIVES, MOST_CHOICES = 32, 3000  # in all
HASH_SEEDS = 1, 2, 3
PATIENCE_SECONDS = 30
SET_MAKERS = {"set", "frozenset", "keys", "items", "hash", "id"}


def rehearse(problem: Problem) -> None:
    """Raise `InputError` if its tree would be another in the next process."""
    with Workspace(problem) as space:
        space.scratch |= quick_audit(space).leftover
        first, scratch, has_sets = trace(space), space.scratch, meets_sets(space)
        cause = holds_ids(space) and "`id`, which differs in each process: number the objects"
    with Workspace(problem) as space:
        space.scratch |= scratch
        if trace(space) != first:
            cause = "chance: draw from a `random.Random(seed)` in a field"
        elif not cause and drifts(space, first):
            cause = "the order of a set or dict that its hooks change: go through `sorted(it)`"
    if not cause and has_sets and len(traces_elsewhere(problem, scratch)) > 1:
        cause = "the order of a set, which differs in each process: go through `sorted(the_set)`"
    if cause:
        name = name_of(problem)
        raise InputError(f"{name} could never resume a checkpoint. Its tree depends on {cause}")


def drifts(space: Workspace, fresh: str) -> bool:
    """Whether the tree differs after other paths have left the data equal, but in another order."""
    with Version(space):
        differs, changes = trace(space, afresh=False) != fresh, space.changes
        is_equal = not (changes.since() or changes.has_drawn())
        # Data that is excused could be the cause instead.
        return differs and is_equal and (changes.has_drifted() or not space.scratch)


def trace(space: Workspace, afresh: bool = True) -> str:
    """A digest of what the tasks on some paths would hold. Plain choices may come in any order."""
    seen, generator, outline = list[object](), random.Random(0), space.changes.outliner("rough")
    left = MOST_CHOICES
    for _ in range(DIVES):
        version = Version(space) if afresh else nullcontext()
        with version, Dive(space.problem, space.root(space.problem)) as dive:
            while left > 0 and (choices := dive.allowed()):
                if all(map(is_plain, choices)):
                    choices.sort(key=outline)
                seen.append(replaying.menu_digest(space, choices))
                if not afresh:  # Make the first choice and take it back, as the search would.
                    with Dive(space.problem, dive.state) as detour:
                        detour.take(choices[0], len(choices))
                dive.take(generator.choice(choices), len(choices))
                left -= dive.offered
            witness = replaying.witness(space, [*dive.above, dive.state])
            seen.append((dive.solved, sorted(witness.items())))
        if left <= 0:
            break
    return digest(repr(seen))


def holds_ids(space: Workspace) -> bool:
    survey = space.survey
    held = (place.contents(saved) for place, saved in zip(survey.places, survey.saved, strict=True))
    return any("id" in operands(code, "LOAD_GLOBAL") for code in survey.functions) and any(
        type(item) is int and item in survey.objects for items in held for item in items
    )


def meets_sets(space: Workspace) -> bool:
    survey = space.survey
    return (
        not survey.complete
        or any(isinstance(place, places.Set) for place in survey.places)
        or any(isinstance(value, frozenset) for value, _ in survey.objects.values())
        or any(SET_MAKERS.intersection(names_in(code)) for code in survey.functions)
        or any(operands(code, "BUILD_SET") for code in survey.functions)
    )


def traces_elsewhere(problem: Problem, scratch: set[str]) -> set[bytes]:
    """Those of fresh processes. They are held against each other, since each has only a copy."""
    from clew.search.executors.packing import pack

    traces = set()
    with suppress(Exception), ExitStack() as stack:  # Without them, a resumed run still checks.
        message = pickle.dumps((pack(problem, home_of(problem))[0], scratch))
        command, pipe = [sys.executable, "-m", __name__], subprocess.PIPE
        children = []
        for seed in HASH_SEEDS:
            settings = {"PYTHONHASHSEED": str(seed), "PYTHONPATH": os.pathsep.join(sys.path)}
            child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | settings
            )
            children.append(stack.enter_context(child))
            stack.callback(child.kill)
        for child in children:
            output, _ = child.communicate(message, PATIENCE_SECONDS)
            traces |= {output.split()[-1]} if child.returncode == 0 else set()
    return traces


def main() -> None:
    from clew.search.executors.packing import unpack

    # Objects hash by their addresses, so take some of those out of use.
    ballast = [bytearray(size) for size in range(500) if random.random() < 0.5]
    ballast += [type("Filler", (), {})() for _ in range(random.randrange(50))]
    packed, scratch = pickle.load(sys.stdin.buffer)
    space = Workspace(unpack(packed)[0])
    space.scratch |= scratch
    print("\n" + trace(space))


if __name__ == "__main__":
    main()
