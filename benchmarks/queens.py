"""Counting N queens against Evgeny Kluev's N-Queens-Count-Sol, as whole processes on one thread.

His program has its board size compiled in, so each size is a peer: `--peer kluev17=COMMAND`.
"""

import problems
from harness import CLEW, GENERAL, SPECIAL, Table, arguments, command, number_after, peer

RIVAL = "Kluev's special method"


def main():
    options = arguments(__doc__)
    table = Table(options)
    kluev = {
        n: command(*peer(options, f"kluev{n}"), 1, parse=number_after("Result:")) for n in (17, 18)
    }
    for n, rival in kluev.items():
        ours = command(*CLEW, "count", "queens", n, "--workers", 1)
        table.row(f"{n} queens from the catalog", SPECIAL, ours, RIVAL, rival)
    ours = command(*CLEW, "count", f"{problems.__file__}:Queens", 17, "--workers", 1)
    table.row("17 queens by a user's class", GENERAL, ours, RIVAL, kluev[17])


if __name__ == "__main__":
    main()
