"""List the maximal cliques of a friendship graph with Bron-Kerbosch."""

import random
from collections import Counter, defaultdict


def bron_kerbosch(clique, candidates, excluded, friends, cliques):
    if not candidates and not excluded:
        cliques.append(clique)
        return
    for person in sorted(candidates):
        bron_kerbosch(
            clique | {person},
            candidates & friends[person],
            excluded & friends[person],
            friends,
            cliques,
        )
        candidates = candidates - {person}
        excluded = excluded | {person}


def main():
    random.seed(23)
    people = 160
    friends = defaultdict(set)
    for a in range(people):
        for b in range(a):
            if random.random() < 0.5:
                friends[a].add(b)
                friends[b].add(a)
    cliques = []
    bron_kerbosch(frozenset(), frozenset(friends), frozenset(), friends, cliques)
    for size, count in sorted(Counter(map(len, cliques)).items()):
        print(f"size {size}: {count}")
    print("Largest:", sorted(max(cliques, key=len)))


if __name__ == "__main__":
    main()
