//! Finds the columns of a table that hold its boards, and any that hold their goals.

use std::borrow::Cow;
use std::ops::Range;

use super::header::plain_name;
use super::stated::{GOAL, PUZZLE, RowReader, StatedColumns, first_filled};
use super::{Header, Record};
use crate::base::text::quoted;
use crate::engine::puzzle::{Boards, Catalog, Goal, Puzzle, Shape};
use crate::read::board::WrittenBoard;
use crate::read::field_string;
use crate::read::scan::tile;

/// The usual names of a column of boards.
pub(crate) const BOARD_NAMES: [&str; 10] = [
    "board",
    "state",
    "puzzle",
    "position",
    "tiles",
    "grid",
    "scramble",
    "start",
    "initial",
    "initial_state",
];
/// How many columns to each side of a square board are tried for a larger one.
const MAX_WIDENING: usize = 16;

/// One column with a board in it, or a run of columns with a cell in each.
type Columns = Range<usize>;

/// Words in the name of a column of goals.
pub(crate) const GOAL_WORDS: [&str; 3] = ["goal", "target", "destination"];

/// Whether a name has a word for a goal in it.
pub(crate) fn is_named_like_goals(name: &[u8]) -> bool {
    let name = plain_name(name);
    GOAL_WORDS.iter().any(|word| name.contains(word))
}

/// Where a table has its cases. Each part is one column, or a column for each cell in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CaseColumns {
    /// The places of the boards' columns.
    pub(crate) boards: Vec<usize>,
    /// The places of the goals' columns. It is empty unless each case has a goal of its own.
    pub(crate) goals: Vec<usize>,
    pub(super) stated: StatedColumns,
}

impl CaseColumns {
    pub(crate) fn of_boards(boards: Vec<usize>) -> Self {
        Self {
            boards,
            goals: Vec::new(),
            stated: StatedColumns::default(),
        }
    }

    /// The text of a record's own goal, or `None` if it has the default one.
    #[inline]
    pub(super) fn goal_of<'a>(&self, record: Record<'a>) -> Option<Cow<'a, [u8]>> {
        if self.has_guessed_or_named_goals() {
            return Some(record.joined(&self.goals));
        }
        first_filled(record, &self.stated.goal)
    }

    /// Whether the goals are in a column that is not called `goal`, where every row must have one.
    #[inline]
    pub(crate) fn has_guessed_or_named_goals(&self) -> bool {
        !self.goals.is_empty() && self.stated.goal.is_empty()
    }

    /// Whether a record has nothing but its board to say what its case is.
    #[inline]
    pub(crate) fn has_only_board(&self, record: Record) -> bool {
        !self.has_guessed_or_named_goals() && self.stated.are_empty(record)
    }

    /// Every column that a case may depend on.
    pub(crate) fn all(&self) -> Vec<usize> {
        self.boards
            .iter()
            .chain(&self.goals)
            .copied()
            .chain(self.stated.columns())
            .collect()
    }
}

/// What the user has said about a table's columns. A name may be `FIRST..LAST`, for cells.
#[derive(Clone)]
pub(crate) struct ColumnChoice {
    pub(crate) board: Option<String>,
    pub(crate) goal: Option<String>,
    /// Whether one goal was given for all cases, which overrides any column of goals that is found.
    pub(crate) has_one_goal: bool,
    /// The columns that the names of folders give, which are never taken for the boards.
    pub(crate) of_folders: Vec<String>,
}

impl ColumnChoice {
    /// The columns of a table with this `header` and these first `rows`.
    pub(crate) fn find(
        &self,
        header: &Header,
        rows: &[Record],
        catalog: &Catalog,
    ) -> Result<CaseColumns, String> {
        let chosen = |name: &Option<String>, option| {
            name.as_deref()
                .map(|name| chosen_columns(header, option, name))
                .transpose()
        };
        let boards = chosen(&self.board, "--board-column")?;
        let shapes = StatedColumns::find(header, &[], false);
        let mut evidence = Evidence {
            header,
            names: header.names(),
            rows,
            catalog,
            choice: self,
            shapes,
            goals: None,
        };
        evidence.goals = match chosen(&self.goal, "--goal-column")? {
            Some(goals) => Some(goals),
            None => evidence.find_goals(boards.as_ref())?,
        };
        let boards = match boards {
            Some(boards) => boards,
            None => evidence.best_columns()?,
        };
        let goals = evidence
            .goals
            .clone()
            .map(|goals| evidence.in_reading_order(goals));
        Ok(self.with_stated(
            header,
            evidence.in_reading_order(boards),
            goals.unwrap_or_default(),
        ))
    }

    /// The columns of a table whose boards and goals are known, with those that their names make known.
    pub(super) fn with_stated(
        &self,
        header: &Header,
        boards: Vec<usize>,
        goals: Vec<usize>,
    ) -> CaseColumns {
        let mut goals = if self.has_one_goal { Vec::new() } else { goals };
        let mut stated = StatedColumns::find(header, &boards, !self.has_one_goal);
        if !goals.iter().all(|column| stated.goal.contains(column)) {
            stated.goal.clear();
        } else if self.goal.is_some() {
            stated.goal.sort_by_key(|column| !goals.contains(column));
        } else if goals.is_empty() {
            goals.extend(
                stated
                    .goal
                    .iter()
                    .find(|&&column| !header.is_awaited(column)),
            );
        }
        CaseColumns {
            boards,
            goals,
            stated,
        }
    }
}

fn chosen_columns(header: &Header, option: &str, choice: &str) -> Result<Columns, String> {
    let run = choice
        .split_once("..")
        .and_then(|(first, last)| Some(header.find(first)?..header.find(last)? + 1));
    let found = header
        .find(choice)
        .map(|column| column..column + 1)
        .or(run.filter(|run| !run.is_empty()));
    found.ok_or_else(|| {
        format!(
            "{option} {choice:?} is not among the columns {}",
            header.listed()
        )
    })
}

/// Whether a goal's tiles are 1, 2, 3 and so on, perhaps with gaps for its walls. A number such as `2048`
/// can pass for a drawing too.
fn is_numbered_in_order(goal: &Puzzle) -> bool {
    let area = goal.shape().rows() * goal.shape().cols();
    goal.tiles() >= goal.blanks() && (goal.label(goal.tiles() as u32) as usize) < area
}

fn overlap(one: &Columns, other: &Columns) -> bool {
    one.start < other.end && other.start < one.end
}

/// Whether these columns of a record hold a valid board. A lone 0 is not taken for one.
pub(crate) fn holds_board(record: Record, columns: &Columns, catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.blank());
    !record.field(columns.start).is_empty()
        && written
            .read_fields(record.cells(columns.clone()), catalog)
            .is_ok()
        && written.tiles.len() > 1
        && catalog
            .puzzle_for(&written.rows)
            .is_ok_and(|puzzle| Boards::new().try_push(&puzzle, &written.tiles).is_ok())
}

/// The first columns in which one record holds a valid board.
pub(super) fn find_board(record: Record, catalog: &Catalog) -> Option<Columns> {
    let runs =
        cell_runs(record.width(), catalog).filter(|run| has_only_tiles(record, run, catalog));
    single_columns(record.width())
        .chain(runs)
        .find(|columns| holds_board(record, columns, catalog))
}

/// Whether a board that is written flat can have this many cells.
pub(super) fn is_board_size(cells: usize, catalog: &Catalog) -> bool {
    let has_usual_shape = cells.isqrt().pow(2) == cells || cells == Shape::DIAMOND_CELLS;
    catalog
        .fixed()
        .map_or(has_usual_shape, |puzzle| cells == puzzle.cells())
}

fn single_columns(width: usize) -> impl Iterator<Item = Columns> {
    (0..width).map(|column| column..column + 1)
}

/// The runs of columns that could be a board's cells, longest first.
fn cell_runs(width: usize, catalog: &Catalog) -> impl Iterator<Item = Columns> {
    // Cells are nearly all of a wide table, and trying every run of one would take too long.
    let sizes = (2..=width)
        .rev()
        .filter(move |&cells| width - cells <= 256 || cells <= 25);
    let sizes = sizes.filter(|&cells| is_board_size(cells, catalog));
    sizes.flat_map(move |cells| (0..=width - cells).map(move |first| first..first + cells))
}

/// The tiles in a run of columns, if it has nothing else.
fn tiles_in(record: Record, run: &Columns, catalog: &Catalog) -> Option<Vec<u32>> {
    let mut written = WrittenBoard::new(catalog.blank());
    written
        .read_fields(record.cells(run.clone()), catalog)
        .ok()
        .map(|()| written.tiles)
}

/// A quick test of whether a run of columns has nothing but tiles, with a blank among them. The first tiles
/// of a larger board, such as `1,2,3,4`, could pass for a board whose blank is its count of cells. So such a run
/// must be most of the record.
fn has_only_tiles(record: Record, run: &Columns, catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.blank());
    written
        .read_fields(record.cells(run.clone()), catalog)
        .is_ok()
        && written.tiles.contains(&0)
        && (!written.has_count_as_blank
            || catalog.fixed().is_some()
            || 3 * run.len() > 2 * record.width())
}

/// A name without its digits, if it has any.
fn stem(name: &[u8]) -> Option<String> {
    name.iter()
        .any(u8::is_ascii_digit)
        .then(|| plain_name(name).replace(char::is_numeric, ""))
}

/// The names and first rows of a table.
#[derive(Clone)]
struct Evidence<'a> {
    header: &'a Header,
    names: &'a [Vec<u8>],
    rows: &'a [Record<'a>],
    catalog: &'a Catalog,
    choice: &'a ColumnChoice,
    /// The columns at the top that may give the boards their shapes.
    shapes: StatedColumns,
    /// The columns of the goals, if each case has its own.
    goals: Option<Columns>,
}

impl Evidence<'_> {
    /// The first of the rules that finds any columns decides. It must find just one choice.
    fn best_columns(&self) -> Result<Columns, String> {
        let rules: [fn(&Self) -> Vec<Columns>; 6] = [
            Self::mostly_valid_columns,
            Self::mostly_valid_numbered_runs,
            Self::longest_mostly_valid_runs,
            Self::named_or_sometimes_valid_columns,
            Self::numbered_runs,
            Self::board_like_columns,
        ];
        let apply = |rule: &fn(&Self) -> Vec<Columns>| {
            let found = rule(self)
                .into_iter()
                .filter(|columns| self.may_hold_boards(columns));
            let (nested, own): (Vec<_>, Vec<_>) =
                found.partition(|columns| self.header.is_nested(columns.start));
            if own.is_empty() { nested } else { own }
        };
        match &rules
            .iter()
            .map(apply)
            .find(|found| !found.is_empty())
            .unwrap_or_default()[..]
        {
            [only] => Ok(only.clone()),
            [] => Err("no column holds boards: name it with --board-column".into()),
            [first, second, ..] => Err(format!(
                "both {} and {} may hold the boards: choose with --board-column",
                self.name(first),
                self.name(second)
            )),
        }
    }

    /// The columns of the goals, if the table has any. `boards` are those that the user has named.
    fn find_goals(&self, boards: Option<&Columns>) -> Result<Option<Columns>, String> {
        let is_free = |goals: &Columns| boards.is_none_or(|boards| !overlap(goals, boards));
        let mut found = self.likely_goals();
        if found
            .iter()
            .any(|goals| !self.header.is_nested(goals.start))
        {
            found.retain(|goals| !self.header.is_nested(goals.start));
        }
        found.retain(is_free);
        let stated = Vec::from_iter(self.goal_columns(&found).into_iter().filter(is_free));
        if !stated.is_empty() {
            found.retain(|goals| plain_name(&self.names[goals.start]) != GOAL);
            found.splice(..0, stated);
        } else if let Some(first) = found.first() {
            // A lone column of boards holds the cases, though it is named like goals.
            let beside = Self {
                goals: Some(first.clone()),
                ..self.clone()
            };
            if boards.is_none() && !beside.has_boards() {
                return Ok(None);
            }
        }
        match &found[..] {
            [first, second, ..] if !self.choice.has_one_goal => Err(format!(
                "both {} and {} may hold the goals: choose with --goal-column",
                self.name(first),
                self.name(second)
            )),
            _ => Ok(found.first().cloned()),
        }
    }

    /// The column `goal`, or all that have this name if a row fills several. An object of that name is none if one
    /// of the `likely` goals is a field of it.
    fn goal_columns(&self, likely: &[Columns]) -> Vec<Columns> {
        let is_within = |goals: &Columns| plain_name(&self.names[goals.start]).starts_with("goal.");
        if likely.iter().any(is_within) {
            return Vec::new();
        }
        let mut columns = self.header.find_all(GOAL);
        let filled = |row: Record| {
            columns
                .iter()
                .filter(|&&column| first_filled(row, &[column]).is_some())
                .count()
        };
        if self.rows.iter().all(|&row| filled(row) <= 1) {
            columns.truncate(1);
        }
        columns
            .into_iter()
            .map(|column| column..column + 1)
            .collect()
    }

    /// The columns that are named like goals, and mostly hold boards or drawings where they are filled.
    fn likely_goals(&self) -> Vec<Columns> {
        let is_named = |columns: &Columns| is_named_like_goals(&self.names[columns.start]);
        let is_goal = |row: &Record, columns: &Columns| {
            let text = row.joined(&Vec::from_iter(columns.clone()));
            let goal = Goal::parse_with_blank(
                &field_string(&text),
                self.catalog.blank().map(|mark| &**mark),
            );
            matches!(goal, Ok(Goal::Drawn(puzzle)) if puzzle.cells() >= 4 && is_numbered_in_order(&puzzle))
        };
        let is_mostly_goals = |columns: &Columns| {
            let filled = self
                .rows
                .iter()
                .filter(|&&row| first_filled(row, &[columns.start]).is_some());
            2 * self.rows.iter().filter(|row| is_goal(row, columns)).count() > filled.count()
        };
        self.columns()
            .chain(self.numbered_runs())
            .filter(is_named)
            .filter(is_mostly_goals)
            .collect()
    }

    /// Whether any column but the goals' holds boards, even bad ones.
    fn has_boards(&self) -> bool {
        let valid = self
            .columns()
            .chain(self.numbered_runs())
            .filter(|columns| self.count_valid(columns) > 0);
        valid
            .chain(self.board_like_columns())
            .any(|columns| self.may_hold_boards(&columns))
    }

    /// Whether some columns are not known to hold something else: the goals, the shapes or a folder's name.
    fn may_hold_boards(&self, columns: &Columns) -> bool {
        let name = &self.names[columns.start];
        let is_shape = |row: &Record| {
            field_string(&row.text(columns.start))
                .parse::<Shape>()
                .is_ok()
        };
        let holds_shapes = plain_name(name) == PUZZLE && self.rows.iter().any(is_shape);
        let is_of_folder = self
            .choice
            .of_folders
            .iter()
            .any(|folder| folder.as_bytes() == name);
        let is_goal = self
            .goals
            .as_ref()
            .is_some_and(|goals| overlap(goals, columns))
            || plain_name(name) == GOAL;
        !(is_goal || holds_shapes || is_of_folder)
    }

    /// Some columns, for a message.
    fn name(&self, columns: &Columns) -> String {
        match columns.len() {
            1 => quoted(&self.names[columns.start]),
            _ => format!(
                "{}..{}",
                quoted(&self.names[columns.start]),
                quoted(&self.names[columns.end - 1])
            ),
        }
    }

    fn mostly_valid_columns(&self) -> Vec<Columns> {
        // A `farthest` column is an earlier result, not a case.
        let is_case = |column: &Columns| {
            plain_name(&self.names[column.start]) != "farthest" && self.may_hold_boards(column)
        };
        let mut found = Vec::from_iter(
            self.columns()
                .filter(|column| self.is_mostly_valid(column) && is_case(column)),
        );
        // Bad boards under a board's name are not passed over for good ones under another name.
        if !found.is_empty() && !found.iter().any(|column| self.is_named(column)) {
            found.extend(
                self.board_like_columns()
                    .into_iter()
                    .filter(|column| self.is_named(column)),
            );
        }
        found
    }

    fn mostly_valid_numbered_runs(&self) -> Vec<Columns> {
        self.numbered_runs()
            .into_iter()
            .filter(|run| self.is_mostly_valid(run))
            .collect()
    }

    fn longest_mostly_valid_runs(&self) -> Vec<Columns> {
        let is_valid = |run: &Columns| {
            self.rows
                .iter()
                .any(|&row| has_only_tiles(row, run, self.catalog))
                && self.is_mostly_valid(run)
        };
        let runs = || cell_runs(self.names.len(), self.catalog).filter(is_valid);
        let longest = runs().next().map_or(0, |run| run.len());
        let mut found = Vec::from_iter(
            runs()
                .take_while(|run| run.len() == longest)
                .take(2)
                .map(|run| self.widened(run)),
        );
        found.dedup();
        found
    }

    fn named_or_sometimes_valid_columns(&self) -> Vec<Columns> {
        self.columns()
            .filter(|column| self.is_named(column) || self.count_valid(column) > 0)
            .collect()
    }

    /// The runs of at least four columns whose names differ only in their digits, such as `pos0` on.
    fn numbered_runs(&self) -> Vec<Columns> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in self
            .names
            .chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b))
        {
            runs.extend((run.len() >= 4).then_some(start..start + run.len()));
            start += run.len();
        }
        runs
    }

    /// The columns that hold lists of tiles, which need not be valid boards.
    fn board_like_columns(&self) -> Vec<Columns> {
        let mut written = WrittenBoard::new(self.catalog.blank());
        let mut is_board_like = |column: &Columns, row: &Record| {
            !row.field(column.start).is_empty()
                && written.read(&row.text(column.start), None).is_ok()
                && written.tiles.len() >= 6
                && (written.tiles.contains(&0) || self.is_named(column))
        };
        self.columns()
            .filter(|column| self.rows.iter().any(|row| is_board_like(column, row)))
            .collect()
    }

    fn columns(&self) -> impl Iterator<Item = Columns> {
        single_columns(self.names.len())
    }

    fn is_named(&self, column: &Columns) -> bool {
        let name = plain_name(&self.names[column.start]);
        let last_key = name
            .rsplit('.')
            .next()
            .filter(|_| self.header.is_nested(column.start));
        BOARD_NAMES.contains(&last_key.unwrap_or(&name))
    }

    /// How many rows hold a valid board in these columns, by itself or with its own goal and shape.
    fn count_valid(&self, columns: &Columns) -> usize {
        let goals = self
            .goals
            .clone()
            .map(|goals| self.in_reading_order(goals))
            .unwrap_or_default();
        let mut reader = RowReader::new(self.catalog);
        let case_columns = CaseColumns {
            boards: columns.clone().collect(),
            goals,
            stated: self.shapes.clone(),
        };
        let mut is_valid = |row: Record| {
            if row.field(columns.start).is_empty() {
                return false;
            }
            if holds_board(row, columns, self.catalog) {
                return true;
            }
            !case_columns.has_only_board(row)
                && reader
                    .read(row, &case_columns)
                    .is_ok_and(|(puzzle, tiles)| {
                        tiles.len() > 1 && Boards::new().try_push(&puzzle, tiles).is_ok()
                    })
        };
        self.rows.iter().filter(|&&row| is_valid(row)).count()
    }

    fn is_mostly_valid(&self, columns: &Columns) -> bool {
        2 * self.count_valid(columns) > self.rows.len()
    }

    /// The widest run around `run` that holds a permutation in every row. A board that is no square
    /// may begin with one that is, and must not be cut down to it.
    fn widened(&self, run: Columns) -> Columns {
        let is_permutation = |run: &Columns, row: Record| {
            let mut tiles = tiles_in(row, run, self.catalog).unwrap_or_default();
            tiles.sort_unstable();
            tiles.into_iter().eq(0..run.len() as u32)
        };
        let margin = if self.catalog.fixed().is_some() {
            0
        } else {
            MAX_WIDENING
        };
        let ends = || run.end..=self.names.len().min(run.end + margin);
        let wider = (run.start.saturating_sub(margin)..=run.start)
            .flat_map(|start| ends().map(move |end| start..end));
        let wider = wider.filter(|run| self.rows.iter().all(|&row| is_permutation(run, row)));
        wider.max_by_key(Range::len).unwrap_or(run.clone())
    }

    /// Numbered cells are read in the order of their numbers. Sorted keys come as c0, c1, c10, c11.
    fn in_reading_order(&self, run: Columns) -> Vec<usize> {
        let numbered = |column: usize| {
            let name = &self.names[column];
            let mut numbers = name
                .split(|byte| !byte.is_ascii_digit())
                .filter(|digits| !digits.is_empty());
            let is_alike = stem(name) == stem(&self.names[run.start]);
            Some((tile(numbers.next()?)?, column)).filter(|_| is_alike && numbers.next().is_none())
        };
        let mut cells: Vec<(u32, usize)> = run
            .clone()
            .map(numbered)
            .collect::<Option<_>>()
            .unwrap_or_default();
        cells.sort_unstable();
        let is_counted =
            !cells.is_empty() && cells.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
        if is_counted {
            cells.into_iter().map(|(_, column)| column).collect()
        } else {
            run.collect()
        }
    }
}
