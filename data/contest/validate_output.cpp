// Rules on the output that is on standard input: exit code 42 if it is right, and 43 if not.
// The arguments are the test's input, its answers and the feedback folder.

// The lines of some text, with single spaces between their words. Empty lines are kept only where moves may be.
deque<string> read_lines(istream &in) {
    deque<string> lines;
    for (string line; getline(in, line);) {
        istringstream words(line);
        string joined;
        for (string word; words >> word;) joined += (joined.empty() ? "" : " ") + word;
        if (!joined.empty() || QUESTION == MOVES) lines.push_back(joined);
    }
    return lines;
}

string take(deque<string> &lines) {
    if (lines.empty()) return "";
    string line = lines.front();
    lines.pop_front();
    return line;
}

// Makes the moves, and returns whether all are legal.
bool play(Board &board, const string &moves) {
    int blank = find(board.begin(), board.end(), 0) - board.begin();
    for (char letter : moves) {
        size_t way = LETTERS.find(letter);
        if (way == string::npos || LINKS[blank][way] < 0) return false;
        swap(board[blank], board[LINKS[blank][way]]);
        blank = LINKS[blank][way];
    }
    return true;
}

// What is wrong with the answer to a case, or nothing.
string fault_in(Board board, deque<string> &output, deque<string> &jury) {
    string theirs = take(output), right = take(jury);
    if (QUESTION == MOVES && right != NO_SOLUTION) {
        if (theirs.size() > size_t(MAX_STEPS)) return "the solution is too long";
        return play(board, theirs) && board == GOAL ? "" : "this is no solution";
    }
    if (theirs != right) return "the answer is " + right;
    if (QUESTION != FARTHEST) return "";
    string rows;
    for (int row = 0; row <= CELLS.back().first; row++, take(jury)) rows += (row ? "\n" : "") + take(output);
    string moves = take(output), start = key_of(board);
    if (!play(board, moves) || draw_rows(board, CELLS) != rows) return "the moves do not lead to the board given";
    int most = take(jury).size();
    if (int(moves.size()) != most) return "a most distant board is " + to_string(most) + " steps away";
    return Levels(start, SIZE_MAX).steps[key_of(board)] == most ? "" : "that board is nearer";
}

int main(int count, char **arguments) {
    if (count < 4) return 2;
    ifstream input(arguments[1]), answers(arguments[2]);
    ofstream feedback(string(arguments[3]) + "/judgemessage.txt");
    if (!input || !answers || !feedback) return 2;
    vector<Board> cases = read_cases(input);
    deque<string> output = read_lines(cin), jury = read_lines(answers);
    for (size_t index = 0; index < cases.size(); index++) {
        for (auto lines : {&output, &jury}) {
            if (SEPARATES_ANSWERS && index > 0 && !lines->empty() && lines->front().empty()) lines->pop_front();
        }
        string fault = fault_in(cases[index], output, jury);
        if (!fault.empty()) return feedback << "case " << index + 1 << ": " << fault << "\n", 43;
    }
    for (const string &line : output) {
        if (!line.empty()) return feedback << "there is more after the last answer\n", 43;
    }
    return feedback << "correct\n", 42;
}
