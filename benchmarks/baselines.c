/* The searches of problems.py as a C programmer would write them. Usage: baselines NAME A [B] */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t u32;
typedef uint64_t u64;
static int a, b;
static u32 full;

static u64 queens(u32 columns, u32 left, u32 right) {
    if (columns == full) return 1;
    u64 total = 0;
    for (u32 open = full & ~(columns | left | right); open; open &= open - 1) {
        u32 bit = open & -open;
        total += queens(columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return total;
}

static u64 queens_by_range(u32 columns, u32 left, u32 right) {
    if (columns == full) return 1;
    u64 total = 0;
    for (int c = 0; c < a; c++) {
        u32 bit = 1u << c;
        if (!((columns | left | right) & bit))
            total += queens_by_range(columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return total;
}

static u64 langford(int k, u32 free) {
    if (k == 0) return 1;
    u64 total = 0;
    for (u32 open = free & (free >> (k + 1)); open; open &= open - 1) {
        u32 bit = open & -open;
        total += langford(k - 1, free ^ bit ^ (bit << (k + 1)));
    }
    return total;
}

static u64 neighbors[64];

static u64 walks(int cell, u64 visited) {
    if (cell == a * b - 1) return 1;
    u64 total = 0;
    for (u64 open = neighbors[cell] & ~visited; open; open &= open - 1)
        total += walks(__builtin_ctzll(open), visited | (open & -open));
    return total;
}

static u64 graceful(int last, u32 free, u32 up, u32 down) {
    if (free == 0) return 1;
    u64 total = 0;
    for (u32 open = free & (up << last | down >> (a - 1 - last)); open; open &= open - 1) {
        int value = __builtin_ctz(open), gap = abs(value - last);
        total += graceful(value, free ^ 1u << value, up ^ 1u << gap, down ^ 1u << (a - 1 - gap));
    }
    return total;
}

static u64 partitions(int left, int largest) {
    if (left == 0) return 1;
    u64 total = 0;
    for (int part = 1; part <= left && part <= largest; part++)
        total += partitions(left - part, part - 1);
    return total;
}

static bool columns[32], rising[64], falling[64];

static u64 queens_in_place(int row) {
    if (row == a) return 1;
    u64 total = 0;
    for (int c = 0; c < a; c++) {
        if (columns[c] || rising[row + c] || falling[row - c + a]) continue;
        columns[c] = rising[row + c] = falling[row - c + a] = true;
        total += queens_in_place(row + 1);
        columns[c] = rising[row + c] = falling[row - c + a] = false;
    }
    return total;
}

static int moves[64][8], move_count[64];
static bool visited[64] = {true};

static u64 knights(int cell, int length) {
    if (length == a * b) return 1;
    u64 total = 0;
    for (int i = 0; i < move_count[cell]; i++) {
        int to = moves[cell][i];
        if (visited[to]) continue;
        visited[to] = true;
        total += knights(to, length + 1);
        visited[to] = false;
    }
    return total;
}

static bool in_row[16][16], in_column[16][16];

static u64 latin(int cell) {
    if (cell == a * b) return 1;
    int row = cell / b, column = cell % b;
    u64 total = 0;
    for (int value = 0; value < b; value++) {
        if (in_row[row][value] || in_column[column][value]) continue;
        in_row[row][value] = in_column[column][value] = true;
        total += latin(cell + 1);
        in_row[row][value] = in_column[column][value] = false;
    }
    return total;
}

static void link_cells(void) {
    for (int from = 0; from < a * b; from++)
        for (int to = 0; to < a * b; to++) {
            int down = abs(from / b - to / b), across = abs(from % b - to % b);
            if (down + across == 1) neighbors[from] |= 1ull << to;
            if (down * across == 2) moves[from][move_count[from]++] = to;
        }
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const char *name = argv[1];
    a = atoi(argv[2]);
    b = argc > 3 ? atoi(argv[3]) : 0;
    full = a < 32 ? (1u << a) - 1 : 0;
    for (int i = 0; i < 16; i++) in_column[i][i] = true;
    if (a * b <= 64) link_cells();
    u64 total;
    if (!strcmp(name, "Queens")) total = queens(0, 0, 0);
    else if (!strcmp(name, "QueensByRange")) total = queens_by_range(0, 0, 0);
    else if (!strcmp(name, "Langford")) total = langford(a, (1u << 2 * a) - 1);
    else if (!strcmp(name, "Walks")) total = walks(0, 1);
    else if (!strcmp(name, "Graceful")) total = graceful(a / 3, full ^ 1u << a / 3, full, full);
    else if (!strcmp(name, "Partitions")) total = partitions(a, a);
    else if (!strcmp(name, "QueensInPlace")) total = queens_in_place(0);
    else if (!strcmp(name, "KnightsInPlace")) total = knights(0, 1);
    else if (!strcmp(name, "LatinInPlace")) total = latin(b);
    else return 2;
    printf("%" PRIu64 "\n", total);
}
