// Our driver for tdoku. Usage: tdoku FILE. Prints the solution of each sudoku that has just one.
#include <tdoku.h>

#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    std::ifstream sudokus(argv[1]);
    // Unlike SolveSudoku, Enumerate gives the solution and proves it unique in one search.
    auto keep = [](const char* grid, void* kept) {
        static_cast<std::string*>(kept)->assign(grid, 81);
    };
    for (std::string sudoku, solution; std::getline(sudokus, sudoku);)
        if (Enumerate(sudoku.c_str(), 2, keep, &solution) == 1) std::cout << solution << "\n";
}
