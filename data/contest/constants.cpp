#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <deque>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

enum Question { STEPS, MOVES, FARTHEST, SOLVABLE };
const Question QUESTION = @question@;
const vector<int> GOAL = {@goal@};
const vector<pair<int, int>> CELLS = {@cells@};
const int MAX_STEPS = @max_steps@;
const int MAX_SIDE = @max_side@;
const size_t MAX_CASES = @max_cases@;
const bool HAS_COUNT = @has_count@;
const bool FOLLOWS_EMPTY_LINE = @follows_empty_line@;
const bool IS_ONE_LINE = @is_one_line@;
const bool SEPARATES_ANSWERS = @separates_answers@;
const string END_MARK = @end_mark@;
const string LETTERS = @letters@;
const string ANSWER = @answer@;
const string NO_SOLUTION = @no_solution@;
