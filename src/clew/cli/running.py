"""`clew run SCRIPT`, in the list of commands."""

import click


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def run(words: tuple[str, ...]) -> int:
    """Run a Python script, with its recursive functions made fast."""
    from clew.recursion.script import run_script

    run_script([*words])
    return 0
