// Our models for TdZdd: paths between opposite corners of an N by N grid, for N up to 31.
// Usage: tdzdd count N | tdzdd diagram N
#include <cstdint>
#include <iostream>
#include <string>

#include <tdzdd/DdSpec.hpp>
#include <tdzdd/DdStructure.hpp>
#include <tdzdd/dd/PathCounter.hpp>
#include <tdzdd/spec/PathZdd.hpp>

// The one-word frontier of GridPaths in problems.py. A level is a vertex, and its two branches
// are the ways to go on from it.
struct GridPaths : tdzdd::DdSpec<GridPaths, uint64_t, 2> {
    static constexpr int REJECT = 0, ACCEPT = -1;
    int n;

    explicit GridPaths(int n) : n(n) {}

    int getRoot(uint64_t& frontier) const {
        frontier = 2;
        return n * n;
    }

    int getChild(uint64_t& frontier, int level, int second) const {
        int vertex = n * n - level, column = vertex % n, at = 2 * column;
        bool down = level > n, right = column < n - 1;
        uint64_t entering = frontier >> at & 15;
        frontier ^= entering << at;
        if (entering & 3 && entering >> 2) {  // two pieces meet
            if (second || entering == 0b1001 || level == 1) return REJECT;
            if (entering == 0b0101) frontier ^= 3ull << partner(frontier, at + 2, 2);
            if (entering == 0b1010) frontier ^= 3ull << partner(frontier, at, -2);
        } else if (level == 1) {
            return entering && !second ? ACCEPT : REJECT;
        } else if (entering) {  // one goes on
            if (!(second ? right : down)) return REJECT;
            frontier |= ((entering | entering >> 2) & 3) << (at + 2 * second);
        } else if (second) {  // a new one begins
            if (!down || !right) return REJECT;
            frontier |= 0b1001ull << at;
        }
        if (!right) frontier <<= 2;
        return level - 1;
    }

    static int partner(uint64_t frontier, int at, int step) {
        for (int depth = 1; depth;) {
            int end = frontier >> (at += step) & 3, opens = (end == 1) - (end == 2);
            depth += step > 0 ? opens : -opens;
        }
        return at;
    }
};

// The usual way: the library's own paths of any graph, as a diagram that can answer more.
std::string by_diagram(int n) {
    tdzdd::Graph grid;
    for (int v = 0; v < n * n; v++) {
        if (v % n < n - 1) grid.addEdge(std::to_string(v), std::to_string(v + 1));
        if (v + n < n * n) grid.addEdge(std::to_string(v), std::to_string(v + n));
    }
    for (int corner : {0, n * n - 1}) grid.setColor(std::to_string(corner), 1);
    grid.update();
    return tdzdd::DdStructure<2>(tdzdd::PathZdd(grid)).zddCardinality();
}

// The fastest way, which keeps two levels of states and builds no diagram.
std::string by_counting(int n) {
    GridPaths paths(n);
    return tdzdd::countPaths(paths, /* fast = */ true);
}

int main(int argc, char** argv) {
    std::string job = argc == 3 ? argv[1] : "";
    if (job != "count" && job != "diagram") return 2;
    std::cout << (job == "count" ? by_counting : by_diagram)(std::stoi(argv[2])) << "\n";
}
