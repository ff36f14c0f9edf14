// A Connect Four bot that speaks UGI. Build it with `g++ -O2 -o bot bot.cpp`, and start it with `./bot`.

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

// Each column's discs from the bottom up, each 1 or 2.
using Board = std::vector<std::vector<int>>;
int columns = 7, rows = 6;

// Returns a column, from 1.
int choose(const Board& board, int seat, int milliseconds) {
    int best = -1;
    for (int column = 0; column < columns; column++) {
        bool is_nearer = best < 0 || std::abs(column - columns / 2) < std::abs(best - columns / 2);
        if (int(board[column].size()) < rows && is_nearer) best = column;
    }
    return best + 1;
}

int main() {
    Board board(columns);
    int plies = 0;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::string command, skipped, name;
        int number = 0;
        words >> command;
        if (command == "quit") break;
        if (command == "ugi") std::cout << "id name Starter\nugiok" << std::endl;
        if (command == "isready") std::cout << "readyok" << std::endl;
        if (command == "setoption" && words >> skipped >> name >> skipped >> number) {
            if (name == "Columns") columns = number;
            if (name == "Rows") rows = number;
        }
        if (command == "position") {  // position startpos moves 4 4 5
            board = Board(columns);
            words >> skipped >> skipped;
            for (plies = 0; words >> number; plies++) board[number - 1].push_back(1 + plies % 2);
        }
        if (command == "go" && words >> skipped >> number) {  // go movetime 2000
            std::cout << "bestmove " << choose(board, 1 + plies % 2, number) << std::endl;
        }
    }
}
