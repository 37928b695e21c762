// The rules of the puzzle, and its input and output. They depend only on the constants above.

// A board has a tile's number for each cell in reading order, and 0 for a blank.
typedef vector<int> Board;

// The cell above, below, left and right of each cell, or -1.
vector<array<int, 4>> link_cells() {
    vector<array<int, 4>> links;
    for (auto cell : CELLS) {
        auto at = [&](int down, int right) {
            auto found = find(CELLS.begin(), CELLS.end(), make_pair(cell.first + down, cell.second + right));
            return found == CELLS.end() ? -1 : int(found - CELLS.begin());
        };
        links.push_back({at(-1, 0), at(1, 0), at(0, -1), at(0, 1)});
    }
    return links;
}
const vector<array<int, 4>> LINKS = link_cells();

vector<Board> read_cases(istream &in) {
    vector<Board> cases;
    long count = -1;
    if (HAS_COUNT) in >> count;
    string word;
    while (long(cases.size()) != count && in >> word && word != END_MARK) {
        size_t cells = GOAL.size();
        if (QUESTION == SOLVABLE) {
            size_t side = atoi(word.c_str());
            cells = side * side;
            in >> word;
        }
        Board board = {atoi(word.c_str())};
        while (board.size() < cells && in >> word) board.push_back(atoi(word.c_str()));
        cases.push_back(board);
    }
    return cases;
}

string replace_all(string text, const string &name, const string &value) {
    for (size_t at = 0; (at = text.find(name, at)) != string::npos; at += value.size()) {
        text.replace(at, name.size(), value);
    }
    return text;
}

// Writes the answer to a case, which counts from 0. In `form`, \1 is the case's number and \2 the value.
void write_answer(size_t index, const string &form, const string &value = "") {
    if (index > 0 && SEPARATES_ANSWERS) cout << "\n";
    cout << replace_all(replace_all(form, "\1", to_string(index + 1)), "\2", value) << "\n";
}

string draw_rows(const Board &board, const vector<pair<int, int>> &cells) {
    string text;
    for (size_t cell = 0; cell < board.size(); cell++) {
        if (cell > 0) text += cells[cell].first == cells[cell - 1].first || IS_ONE_LINE ? " " : "\n";
        text += board[cell] == 0 && IS_ONE_LINE ? "x" : to_string(board[cell]);
    }
    return text;
}

// A board as a short key, with a character for each cell. It has the ranks of the tiles, which fit a byte.
string key_of(const Board &board) {
    static Board tiles = [] { set<int> all(GOAL.begin(), GOAL.end()); return Board(all.begin(), all.end()); }();
    string key;
    for (int tile : board) key += char(lower_bound(tiles.begin(), tiles.end(), tile) - tiles.begin());
    return key;
}

// A breadth-first search. It stops after the first level that brings it to `limit` boards.
struct Levels {
    unordered_map<string, int> steps;
    vector<string> last;
    int radius = 0;
    bool is_complete = false;

    Levels(const string &root, size_t limit) : steps{{root, 0}}, last{root} {
        while (steps.size() < limit) {
            vector<string> next;
            for (string board : last) {
                for (size_t blank = 0; (blank = board.find('\0', blank)) != string::npos; blank++) {
                    for (int from : LINKS[blank]) {
                        if (from < 0) continue;
                        swap(board[blank], board[from]);
                        if (steps.emplace(board, radius + 1).second) next.push_back(board);
                        swap(board[blank], board[from]);
                    }
                }
            }
            if ((is_complete = next.empty())) return;
            last = next;
            radius++;
        }
    }

    // The directions in which the only blank goes from a board that was reached to the root.
    vector<int> path_from(string board) const {
        vector<int> path;
        for (int left = steps.at(board), way = 0; left > 0; way = (way + 1) % 4) {
            int blank = board.find('\0'), from = LINKS[blank][way];
            if (from < 0) continue;
            swap(board[blank], board[from]);
            auto found = steps.find(board);
            if (found != steps.end() && found->second < left) {
                path.push_back(way);
                left--;
            } else {
                swap(board[blank], board[from]);
            }
        }
        return path;
    }
};
