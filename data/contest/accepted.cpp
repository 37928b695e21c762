// A right solution: IDA* with Manhattan distance, which ends where it meets a search from the goal.

const size_t BOARDS_NEAR_GOAL = 200000;

// With one blank, each step changes both the parity of the permutation and that of the blank's cell.
bool has_parity_of(const Board &goal, const Board &board, int width) {
    unordered_map<int, int> homes;
    for (size_t cell = 0; cell < goal.size(); cell++) homes[goal[cell]] = cell;
    vector<bool> seen(board.size());
    int parity = 0;
    for (size_t cell = 0; cell < board.size(); cell++) {
        seen[cell] = true;
        for (int next = homes[board[cell]]; !seen[next]; next = homes[board[next]], parity++) seen[next] = true;
    }
    for (int cell : {homes[0], int(find(board.begin(), board.end(), 0) - board.begin())}) {
        parity += width ? cell / width + cell % width : CELLS[cell].first + CELLS[cell].second;
    }
    return parity % 2 == 0;
}

struct Search {
    string goal = key_of(GOAL), board;
    Levels near{goal, BOARDS_NEAR_GOAL};
    vector<int> path;

    int distance(char tile, int cell) const {
        auto home = CELLS[goal.find(tile)];
        return abs(home.first - CELLS[cell].first) + abs(home.second - CELLS[cell].second);
    }

    // Whether the goal is within `left` steps. The last one took a tile from `last_from` to `last_to`.
    bool reaches(int left, int manhattan, int last_from, int last_to) {
        if (manhattan > left) return false;
        if (left <= near.radius) {
            auto found = near.steps.find(board);
            return found != near.steps.end() && found->second <= left;
        }
        for (int blank = 0; blank < int(board.size()); blank++) {
            for (int way = 0; way < 4 && !board[blank]; way++) {
                int from = LINKS[blank][way];
                if (from < 0 || !board[from] || (from == last_to && blank == last_from)) continue;
                int change = distance(board[from], blank) - distance(board[from], from);
                swap(board[blank], board[from]);
                path.push_back(way);
                if (reaches(left - 1, manhattan + change, from, blank)) return true;
                path.pop_back();
                swap(board[blank], board[from]);
            }
        }
        return false;
    }

    // The fewest steps, or -1. Afterwards `path` leads from the start to `board`, which is near the goal.
    int solve(const Board &start) {
        board = key_of(start);
        path.clear();
        bool has_one_blank = count(GOAL.begin(), GOAL.end(), 0) == 1;
        if (has_one_blank && !has_parity_of(GOAL, start, 0)) return -1;
        int manhattan = 0;
        for (size_t cell = 0; cell < board.size(); cell++) manhattan += board[cell] ? distance(board[cell], cell) : 0;
        // Every solution has the parity of the Manhattan distance.
        for (int steps = manhattan; steps <= MAX_STEPS && (steps <= near.radius || !near.is_complete); steps += 2) {
            if (reaches(steps, manhattan, -1, -1)) return steps;
        }
        return -1;
    }
};

string spell(const vector<int> &path) {
    string moves;
    for (int way : path) moves += LETTERS[way];
    return moves;
}

int main() {
    ios::sync_with_stdio(false);
    vector<Board> cases = read_cases(cin);
    unique_ptr<Search> search(QUESTION == STEPS || QUESTION == MOVES ? new Search : nullptr);
    for (size_t index = 0; index < cases.size(); index++) {
        const Board &board = cases[index];
        if (QUESTION == SOLVABLE) {
            Board goal(board.size());
            iota(goal.begin(), goal.end() - 1, 1);
            write_answer(index, has_parity_of(goal, board, lround(sqrt(board.size()))) ? ANSWER : NO_SOLUTION);
        } else if (QUESTION == FARTHEST) {
            Levels all(key_of(board), SIZE_MAX);
            vector<int> path = all.path_from(all.last[0]);
            reverse(path.begin(), path.end());
            for (int &way : path) way ^= 1;
            Board farthest(all.last[0].begin(), all.last[0].end());
            write_answer(index, ANSWER, draw_rows(farthest, CELLS) + "\n" + spell(path));
        } else {
            int steps = search->solve(board);
            if (steps < 0) write_answer(index, NO_SOLUTION);
            else if (QUESTION == STEPS) write_answer(index, ANSWER, to_string(steps));
            else write_answer(index, ANSWER, spell(search->path) + spell(search->near.path_from(search->board)));
        }
    }
}
