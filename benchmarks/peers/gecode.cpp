// Our models for Gecode. Usage: gecode queens N | gecode magic N | gecode chromatic DIMACS_FILE
#include <gecode/int.hh>
#include <gecode/search.hh>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

using namespace Gecode;
using Vertices = std::vector<int>;
using Graph = std::vector<std::set<int>>;

struct Model : Space {
    IntVarArray x;

    Model(int size, int least, int most) : x(*this, size, least, most) {}
    Model(Model& other) : Space(other) { x.update(*this, other.x); }
    Space* copy() override { return new Model(*this); }
};

Model* queens(int n) {
    Model& m = *new Model(n, 0, n - 1);
    for (int slope : {0, 1, -1}) distinct(m, IntArgs::create(n, 0, slope), m.x, IPL_VAL);
    IntVarArgs middle_first;
    for (int k = 0; k < n; k++) middle_first << m.x[n / 2 + (k % 2 ? -(k + 1) / 2 : k / 2)];
    branch(m, middle_first, INT_VAR_SIZE_MIN(), INT_VALUES_MIN());
    return &m;
}

Model* magic(int n) {
    Model& m = *new Model(n * n, 1, n * n);
    int total = n * (n * n + 1) / 2;
    IntVarArgs diagonals[] = {m.x.slice(0, n + 1, n), m.x.slice(n - 1, n - 1, n)};
    for (auto& diagonal : diagonals) linear(m, diagonal, IRT_EQ, total);
    for (int k = 0; k < n; k++) {
        linear(m, m.x.slice(k * n, 1, n), IRT_EQ, total);
        linear(m, m.x.slice(k, n, n), IRT_EQ, total);
    }
    distinct(m, m.x, IPL_VAL);
    // The diagonals come first, since their cells are in the most sums.
    branch(m, diagonals[0] + diagonals[1], INT_VAR_SIZE_MIN(), INT_VAL_SPLIT_MIN());
    branch(m, m.x, INT_VAR_SIZE_MIN(), INT_VAL_SPLIT_MIN());
    return &m;
}

// Counts up to `limit`. These spaces are so small that a copy costs less than recomputing.
long count(Model* model, long limit = -1) {
    Search::Options options;
    options.c_d = 1;
    DFS<Model> search(model, options);
    delete model;
    long found = 0;
    for (Model* solution; found != limit && (solution = search.next()); found++) delete solution;
    return found;
}

Graph read_dimacs(const char* file) {
    Graph graph;
    std::ifstream lines(file);
    for (std::string line, kind; std::getline(lines, line);) {
        std::istringstream words(line);
        int u, v;
        words >> kind;
        if (kind == "p" && words >> kind >> v) graph.resize(v);
        if (kind == "e" && words >> u >> v) graph[u - 1].insert(v - 1), graph[v - 1].insert(u - 1);
    }
    return graph;
}

// Cliques that cover every edge, the largest first. Each grows greedily from an uncovered edge.
std::vector<Vertices> cliques(const Graph& graph) {
    std::vector<Vertices> found;
    Graph uncovered = graph;
    for (int first = 0; first < int(graph.size()); first++)
        while (!uncovered[first].empty()) {
            Vertices clique{first};
            std::set<int> common = graph[first];
            auto shared = [&](int v) {
                return std::ranges::count_if(common, [&](int w) { return graph[v].count(w); });
            };
            for (int next = *uncovered[first].begin();;) {
                clique.push_back(next);
                std::erase_if(common, [&](int v) { return !graph[next].count(v); });
                if (common.empty()) break;
                next = std::ranges::max(common, {}, shared);
            }
            for (int u : clique)
                for (int v : clique) uncovered[u].erase(v);
            found.push_back(clique);
        }
    std::ranges::stable_sort(found, std::greater(), &Vertices::size);
    return found;
}

Model* coloring(int vertices, const std::vector<Vertices>& cliques, int colors) {
    Model& m = *new Model(vertices, 0, colors - 1);
    for (auto& clique : cliques) {
        IntVarArgs members;
        for (int v : clique) members << m.x[v];
        // Full propagation pays only where a clique needs nearly every color.
        distinct(m, members, members.size() >= colors - 1 ? IPL_DOM : IPL_VAL);
    }
    // Colors are interchangeable: the largest clique gets the first, and the rest come in order.
    int fixed = 0;
    for (int v : cliques[0]) rel(m, m.x[v], IRT_EQ, fixed++);
    if (colors - fixed > 1) precede(m, m.x, IntArgs::create(colors - fixed, fixed));
    branch(m, m.x, INT_VAR_AFC_SIZE_MAX(), INT_VAL_MIN());
    return &m;
}

int chromatic_number(const Graph& graph) {
    auto cover = cliques(graph);
    if (cover.empty()) return !graph.empty();
    int colors = cover[0].size();
    while (!count(coloring(graph.size(), cover, colors), 1)) colors++;
    return colors;
}

int main(int argc, char** argv) {
    std::string job = argc == 3 ? argv[1] : "";
    if (job == "queens") std::cout << count(queens(std::stoi(argv[2]))) << "\n";
    else if (job == "magic") std::cout << count(magic(std::stoi(argv[2]))) << "\n";
    else if (job == "chromatic") std::cout << chromatic_number(read_dimacs(argv[2])) << "\n";
    else return 2;
}
