"""Find the shortest traveling salesman tour by branch and bound."""

import math

N = 14
CITIES = [((i * i * 37 + 11) % 101, (i * i * i * 53 + 7) % 97) for i in range(N)]


def shortest_tour(cities):
    n = len(cities)
    dist = [[math.hypot(ax - bx, ay - by) for bx, by in cities] for ax, ay in cities]
    visited = [False] * n
    best = float("inf")
    best_route = []

    def visit(route, length):
        nonlocal best, best_route
        here = route[-1]
        if length + dist[here][0] >= best:
            return
        if len(route) == n:
            best = length + dist[here][0]
            best_route = list(route)
            return
        for city in range(1, n):
            if not visited[city]:
                visited[city] = True
                route.append(city)
                visit(route, length + dist[here][city])
                route.pop()
                visited[city] = False

    visit([0], 0.0)
    return best, best_route


if __name__ == "__main__":
    total, order = shortest_tour(CITIES)
    print(" -> ".join(str(city) for city in order + [0]))
    print(f"Length: {total:.3f}")
