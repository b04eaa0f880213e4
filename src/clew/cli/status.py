"""`clew status FILE`: how far a checkpointed run is."""

import time
from typing import Any

import click

from clew.cli.output import Exit, to_json, to_text
from clew.search.progress.display import duration

NOT_BEGUN: dict[str, Any] = dict.fromkeys(["formulation", "merging", "share", "eta", "best"])
NOT_BEGUN["tasks"] = []


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(file: str, as_json: bool) -> int:
    """Show how far the run in a checkpoint is, even while it goes on."""
    from clew.search.checkpoints.store import Store

    with Store(file) as store, store.distrusting():
        if (record := store.open(writing=False)) is None:
            raise store.refusal("is empty: nothing has been saved in it yet")
        facts = summarize(record)
        text = to_json(facts) if as_json else "\n".join(map(to_text, lines(facts)))
    print(text)
    return Exit.ANSWERED


def summarize(record: dict[str, Any]) -> dict[str, Any]:
    from clew.search.checkpoints.codec import Codec
    from clew.search.checkpoints.store import under_way

    decode, searches, complete = Codec().decode, record["searches"], record["answer"] is not None
    last, totals = (searches or [NOT_BEGUN])[-1], [*map(under_way, searches)]
    levels = last["merging"]["levels"] if last["merging"] else []
    so_far = int(len(searches) == record["factors"])
    for entry in totals:
        so_far *= decode(entry["solutions"])
    facts = {name: record[name] for name in ("verb", "problem", "clew", "saved")} | {
        "formulation": last["formulation"] or record["problem"],
        "factor": [len(searches), record["factors"]],
        "complete": complete,
        "share": 1.0 if complete else None if levels else last["share"],
        "eta": 0.0 if complete else None if levels else last["eta"],
        "seconds": sum(entry["seconds"] for entry in searches),
        "nodes": sum(decode(entry["nodes"]) for entry in totals),
        "tasks": len(last["tasks"]),
        "levels": [{"depth": level["depth"], "states": level["size"]} for level in levels],
    }
    if record["verb"] == "best":
        visited, best = last.get("visited"), (last.get("visited") or last)["best"]
        return facts | {"cost": best and best["cost"], "visited": visited and visited["size"]}
    count = decode(record["answer"])
    return facts | {"count": count, "found": count if complete else so_far}


def lines(facts: dict[str, Any]) -> list[str]:
    complete, (factor, factors) = facts["complete"], facts["factor"]
    state = "finished" if complete else "unfinished"
    if not complete:
        state += ", preparing the search" * (factor == 0)
        state += f", in factor {factor} of {factors}" * (factors > 1)
        state += f", about {min(facts['share'], 0.999):.1%} done" if facts["share"] else ""
        state += f", {duration(facts['eta'])} to go at its last pace" if facts["eta"] else ""
        for level in facts["levels"][-1:]:
            state += f", merging {level['states']:,} states at depth {level['depth']}"
        state += f", {facts['visited']:,} states visited" if facts.get("visited") else ""
    form = f", as {facts['formulation']}" * (facts["formulation"] != facts["problem"])
    found = (
        ("solutions", f"{facts['found']:,}") if "found" in facts else ("best cost", facts["cost"])
    )
    saved = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(facts["saved"]))
    rows = {
        "run": f"{facts['verb']} {facts['problem']}{form}",
        "state": state,
        found[0]: f"{found[1] or 'none'}{'' if complete else ' so far'}",
        "searched": f"{facts['nodes']:,} nodes in {duration(facts['seconds'])}",
        "saved": f"{saved} by clew {facts['clew']}",
    }
    return [f"{name:<11}{text}" for name, text in rows.items()]
