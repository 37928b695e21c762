// Accepts a test's input with the exit code 42. It must be exactly the text that its boards would be written as.

int reject(const string &cause) {
    cerr << cause << "\n";
    return 43;
}

int main() {
    string text(istreambuf_iterator<char>(cin), {}), expected;
    istringstream in(text);
    vector<Board> cases = read_cases(in);
    if (cases.empty() || cases.size() > MAX_CASES) return reject("the number of boards is out of range");
    if (HAS_COUNT) expected = to_string(cases.size()) + "\n";
    for (const Board &board : cases) {
        Board goal = GOAL;
        vector<pair<int, int>> cells = CELLS;
        if (QUESTION == SOLVABLE) {
            int side = lround(sqrt(board.size()));
            if (side < 2 || side > MAX_SIDE) return reject("a size is out of range");
            for (int cell = 0; cell < side * side; cell++) {
                goal.push_back(cell);
                cells.push_back({cell / side, cell % side});
            }
            expected += to_string(side) + "\n";
        }
        if (multiset<int>(board.begin(), board.end()) != multiset<int>(goal.begin(), goal.end())) {
            return reject("a board has other tiles than the goal");
        }
        expected += (FOLLOWS_EMPTY_LINE ? "\n" : "") + draw_rows(board, cells) + "\n";
    }
    if (!END_MARK.empty()) expected += END_MARK + "\n";
    return text == expected ? 42 : reject("the text is not laid out as the statement says");
}
