"""Tries the merged walker, interpreted and then compiled, for as long as it pays."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from clew.engine.walkers.merged import InterpretedMerger, Merger
from clew.engine.walkers.moves import NeedsInterpreter, Tick
from clew.results import NotCompilable
from clew.search.run import Run
from clew.search.scheduling.compile_policy import CompilePolicy

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from clew.engine.keyed import KeyedProgram

VAST = 1e15  # nodes; such a tree seldom merges into a small job
THIN, WIDE = 50, 1000  # nodes in a level; a count of thin ones gains least by compiling
LEAST_GAIN = 1.02  # paths for each state


class NoGain(Exception):
    """Ends a trial within a level, which may be many times as wide as the last."""


@dataclass
class Merged:
    """A finished merged count."""

    total: int
    states: int
    depth: int
    keyed: KeyedProgram | None = None  # if it was compiled


def merged_count(run: Run, patience: int, compile_first: bool = False) -> Merged | None:
    """Count into `run.stats`, or leave those as they were and return None."""
    if run.weight_of_a_solution > 1:
        return None
    before, found = replace(run.stats), run.found
    with run.meter.aside():
        merged = attempt(run, patience, compile_first)
    if merged:
        run.stats.solutions = merged.total
    else:
        vars(run.stats).update(vars(before))
        run.found = found
    if run.checkpoint:
        run.checkpoint.end_merging(won=bool(merged))
    return merged


def attempt(run: Run, patience: int, compile_first: bool) -> Merged | None:
    """A merged count, interpreted until compiling pays; None if it was given up."""

    def interpreted(tick: Tick) -> Merged | None:
        if policy.refusal and not run.problem.merge:  # only the compiler can prove merging sound
            return None

        def paced(nodes: int, tests: int) -> None:
            width = run.stats.nodes / (merger.levels[-1].depth + 1)
            policy.hurry = 0.25 if width < THIN else 10 if width > WIDE and vast else 1
            if merger.made > patience and merger.likely_gain < LEAST_GAIN:
                raise NoGain
            tick(nodes, tests)

        with run.move_generator() as move_generator, suppress(NoGain):
            merger = InterpretedMerger(move_generator, paced, run.options.max_depth, run.max_memory)
            return drive(run, merger, patience)
        return None

    policy, vast = CompilePolicy(run, lambda: translated(run)), run.audit.estimate_nodes() > VAST
    if compile_first:
        policy.price = 0
    return policy.race(interpreted, lambda keyed: compiled(run, keyed, patience))


def translated(run: Run) -> tuple[KeyedProgram, float]:
    """The problem's step for the merged kernel, and the seconds that compiling will take."""
    from clew.engine.keyed import KeyedProgram
    from clew.engine.walkers.merged_compiled import merging_code

    with run.move_generator() as move_generator:
        is_solved = move_generator.problem.is_solution(move_generator.root)
        samples = [] if is_solved else move_generator.wander()
    try:
        keyed = KeyedProgram(run.space, "successors", bool(run.checkpoint), samples)
    except NotCompilable as reason:
        raise reason if run.problem.merge else NeedsInterpreter(reason) from None
    if is_solved:
        raise NeedsInterpreter("its start is a solution")
    return keyed, merging_code(keyed).price()


def compiled(run: Run, keyed: KeyedProgram, patience: int) -> Merged | None:
    """A merged count in machine code, begun again whenever its words or arrays must grow."""
    from clew.engine.keyed import retried
    from clew.engine.walkers.merged_compiled import CompiledMerger

    workers = run.options.worker_count()

    def job(pool: ThreadPoolExecutor, tick: Tick) -> Merged | None:
        merger = CompiledMerger(keyed, pool, workers, tick, run.options.max_depth, run.max_memory)
        merged = drive(run, merger, patience)
        run.stats.workers = len(merger.threads)
        return merged and replace(merged, keyed=keyed)

    return run.in_threads(lambda pool, tick: retried(lambda: job(pool, tick)), keyed.halt)


def drive(run: Run, merger: Merger, patience: int) -> Merged | None:
    """Advance a merger to its end, or give None if past `patience` nodes it gains too little."""
    stats = run.stats
    stats.nodes, stats.tests, stats.walker = 1, 0, "merged"
    gain, states, depth = 1.0, 1, 0
    if run.checkpoint:
        gain = run.checkpoint.resume(merger)
    while merger.levels:
        if run.checkpoint:  # A copy, since the keys may have grown by the time that it is saved.
            run.checkpoint.note_merger(copy(merger), patience, gain)
        if stats.nodes > patience and gain < gain_needed(stats.nodes):
            return None
        merger.advance()
        run.found = max(run.found or 0, merger.total)
        if merger.levels:
            level = merger.levels[-1]
            stats.solutions = merger.total
            run.meter.note = f"merging {level.size:,} states at depth {level.depth}"
            gain, states, depth = (
                max(gain, level.gain),
                states + level.size,
                max(depth, level.depth),
            )
    return Merged(merger.total, states + merger.skimmed, depth)


def gain_needed(nodes: int) -> float:
    """A merged node costs dozens of batched ones. But a gain compounds from level to level, so a
    small one early on promises enough."""
    return float(max(LEAST_GAIN, min(nodes / 30_000, 1e4) ** 0.35))
