"""Unscramble jumbled words by trying every order against a word set."""

PREFIXES = ["", "re", "un", "de", "pre", "mis", "out"]
ROOTS = [
    "lock",
    "load",
    "pack",
    "count",
    "print",
    "form",
    "part",
    "trap",
    "mark",
    "play",
    "post",
    "spot",
    "stop",
    "read",
    "lead",
    "deal",
]
SUFFIXES = ["", "s", "ed", "er", "ers", "ing", "able"]


def make_words():
    words = set()
    for prefix in PREFIXES:
        for root in ROOTS:
            for suffix in SUFFIXES:
                words.add(prefix + root + suffix)
    return words


def unscramble(so_far, remaining, words, found):
    if remaining == "":
        if so_far in words:
            found.add(so_far)
        return
    for i in range(len(remaining)):
        rest = remaining[:i] + remaining[i + 1 :]
        unscramble(so_far + remaining[i], rest, words, found)


def main():
    words = make_words()
    for jumble in [
        "tsop",
        "dlaeer",
        "gnikcap",
        "dekcolnu",
        "gnitsoper",
        "sredaelsim",
        "tnuocsimde",
    ]:
        found = set()
        unscramble("", jumble, words, found)
        print(jumble, "->", ", ".join(sorted(found)))


if __name__ == "__main__":
    main()
