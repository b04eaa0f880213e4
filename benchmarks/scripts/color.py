"""Count the proper 4-colorings of a graph with 20 vertices."""


def color(adj: dict[int, list[int]], col: dict[int, int], v: int, k: int) -> int:
    if v == len(adj):
        return 1
    total = 0
    for c in range(k):
        if all(col.get(u, -1) != c for u in adj[v]):
            col[v] = c
            total += color(adj, col, v + 1, k)
            del col[v]
    return total


def graph(n: int) -> dict[int, list[int]]:
    return {
        v: [u for u in range(n) if u != v and ((u + 1) * (v + 1) * 7919 + (u + v) * 31) % 101 < 30]
        for v in range(n)
    }


def main() -> None:
    print(color(graph(20), {}, 0, 4))


if __name__ == "__main__":
    main()
