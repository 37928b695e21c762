// A wrong solution, which the tests must catch. It judges a board by how far its tiles are from their goal cells,
// and forgets that it may need no step at all.

int main() {
    vector<Board> cases = read_cases(cin);
    for (size_t index = 0; index < cases.size(); index++) {
        const Board &board = cases[index];
        int manhattan = 0;
        for (size_t cell = 0; cell < GOAL.size(); cell++) {
            auto home = CELLS[find(GOAL.begin(), GOAL.end(), board[cell]) - GOAL.begin()];
            if (board[cell]) manhattan += abs(home.first - CELLS[cell].first) + abs(home.second - CELLS[cell].second);
        }
        if (QUESTION == FARTHEST) write_answer(index, ANSWER, draw_rows(board, CELLS) + "\n");
        else if (QUESTION == STEPS && manhattan <= MAX_STEPS) write_answer(index, ANSWER, to_string(max(manhattan, 1)));
        else write_answer(index, manhattan == 0 ? ANSWER : NO_SOLUTION);
    }
}
