//! Finds the columns of a table that hold its boards, and any that hold their goals.

use std::ops::Range;

use super::header::plain_name;
use super::{Header, Record};
use crate::io::board::WrittenBoard;
use crate::io::field_string;
use crate::io::own_goal::OwnGoalReader;
use crate::io::scan::tile;
use crate::text::quoted;
use crate::{Boards, Catalog, Goal, Puzzle, Shape};

/// The usual names of a column of boards.
pub(in crate::io) const BOARD_NAMES: [&str; 10] = [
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
const GOAL_WORDS: [&str; 3] = ["goal", "target", "destination"];

/// Where a table has its cases. Each part is one column, or a column for each cell in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaseColumns {
    /// The places of the boards' columns.
    pub boards: Vec<usize>,
    /// The places of the goals' columns. It is empty unless each case has a goal of its own.
    pub goals: Vec<usize>,
}

impl CaseColumns {
    pub(crate) fn of_boards(boards: Vec<usize>) -> Self {
        Self { boards, goals: Vec::new() }
    }
}

/// What the user has said about a table's columns. A name may be `FIRST..LAST`, for cells.
#[derive(Clone)]
pub(crate) struct ColumnChoice {
    pub(crate) board: Option<String>,
    pub(crate) goal: Option<String>,
    /// Whether one goal was given for all cases, which overrides any column of goals that is found.
    pub(crate) has_one_goal: bool,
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
            name.as_deref().map(|name| chosen_columns(header, option, name)).transpose()
        };
        let (boards, goals) = (chosen(&self.board, "--board-column")?, chosen(&self.goal, "--goal-column")?);
        let plain = Evidence { header, names: header.names(), rows, catalog, goals: None };
        let beside = |goals: &Columns| Evidence {
            goals: Some((goals.clone(), plain.in_reading_order(goals.clone()))),
            ..plain
        };
        let mut likely = plain.likely_goals();
        if likely.iter().any(|goals| !header.is_nested(goals.start)) {
            likely.retain(|goals| !header.is_nested(goals.start));
        }
        likely.retain(|goals| boards.as_ref().is_none_or(|boards| !overlap(goals, boards)));
        // A lone column of boards holds the cases, whatever it is called.
        let goals =
            goals.or(likely.first().filter(|goals| boards.is_some() || beside(goals).has_boards()).cloned());
        if let ([first, second, ..], None, Some(_)) = (&likely[..], &self.goal, &goals)
            && !self.has_one_goal
        {
            return Err(format!(
                "both {} and {} may hold the goals: choose with --goal-column",
                plain.name(first),
                plain.name(second)
            ));
        }
        let boards = boards.map_or_else(
            || goals.as_ref().map_or_else(|| plain.best_columns(), |goals| beside(goals).best_columns()),
            Ok,
        )?;
        let goals = goals.filter(|_| !self.has_one_goal);
        let goals = goals.map(|goals| plain.in_reading_order(goals)).unwrap_or_default();
        Ok(CaseColumns { boards: plain.in_reading_order(boards), goals })
    }
}

fn chosen_columns(header: &Header, option: &str, choice: &str) -> Result<Columns, String> {
    let run =
        choice.split_once("..").and_then(|(first, last)| Some(header.find(first)?..header.find(last)? + 1));
    let found = header.find(choice).map(|column| column..column + 1).or(run.filter(|run| !run.is_empty()));
    found.ok_or_else(|| format!("{option} {choice:?} is not among the columns {}", header.listed()))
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
pub(in crate::io) fn holds_board(record: Record, columns: &Columns, catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.blank());
    !record.field(columns.start).is_empty()
        && written.read_fields(record.cells(columns.clone()), catalog).is_ok()
        && written.tiles.len() > 1
        && catalog
            .puzzle_for(&written.rows)
            .is_ok_and(|puzzle| Boards::new().try_push(&puzzle, &written.tiles).is_ok())
}

/// The first columns in which one record holds a valid board.
pub(super) fn find_board(record: Record, catalog: &Catalog) -> Option<Columns> {
    let runs = cell_runs(record.width(), catalog).filter(|run| has_only_tiles(record, run, catalog));
    single_columns(record.width()).chain(runs).find(|columns| holds_board(record, columns, catalog))
}

/// Whether a board that is written flat can have this many cells.
pub(super) fn is_board_size(cells: usize, catalog: &Catalog) -> bool {
    let has_usual_shape = cells.isqrt().pow(2) == cells || cells == Shape::DIAMOND_CELLS;
    catalog.fixed().map_or(has_usual_shape, |puzzle| cells == puzzle.cells())
}

fn single_columns(width: usize) -> impl Iterator<Item = Columns> {
    (0..width).map(|column| column..column + 1)
}

/// The runs of columns that could be a board's cells, longest first.
fn cell_runs(width: usize, catalog: &Catalog) -> impl Iterator<Item = Columns> {
    // Cells are nearly all of a wide table, and trying every run of one would take too long.
    let sizes = (2..=width).rev().filter(move |&cells| width - cells <= 256 || cells <= 25);
    let sizes = sizes.filter(|&cells| is_board_size(cells, catalog));
    sizes.flat_map(move |cells| (0..=width - cells).map(move |first| first..first + cells))
}

/// The tiles in a run of columns, if it has nothing else.
fn tiles_in(record: Record, run: &Columns, catalog: &Catalog) -> Option<Vec<u32>> {
    let mut written = WrittenBoard::new(catalog.blank());
    written.read_fields(record.cells(run.clone()), catalog).ok().map(|()| written.tiles)
}

/// A quick test of whether a run of columns has nothing but tiles, with a blank among them. The first tiles
/// of a larger board, such as `1,2,3,4`, could pass for a board whose blank is its count of cells. So such a run
/// must be most of the record.
fn has_only_tiles(record: Record, run: &Columns, catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.blank());
    written.read_fields(record.cells(run.clone()), catalog).is_ok()
        && written.tiles.contains(&0)
        && (!written.has_count_as_blank || catalog.fixed().is_some() || 3 * run.len() > 2 * record.width())
}

/// A name without its digits, if it has any.
fn stem(name: &[u8]) -> Option<String> {
    name.iter().any(u8::is_ascii_digit).then(|| plain_name(name).replace(char::is_numeric, ""))
}

/// The names and first rows of a table.
struct Evidence<'a> {
    header: &'a Header,
    names: &'a [Vec<u8>],
    rows: &'a [Record<'a>],
    catalog: &'a Catalog,
    /// The columns of the goals, if each case has its own, and the same in reading order.
    goals: Option<(Columns, Vec<usize>)>,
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
            let found = rule(self).into_iter().filter(|columns| !self.is_goal(columns));
            let (nested, own): (Vec<_>, Vec<_>) =
                found.partition(|columns| self.header.is_nested(columns.start));
            if own.is_empty() { nested } else { own }
        };
        match &rules.iter().map(apply).find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [only] => Ok(only.clone()),
            [] => Err("no column holds boards: name it with --board-column".into()),
            [first, second, ..] => Err(format!(
                "both {} and {} may hold the boards: choose with --board-column",
                self.name(first),
                self.name(second)
            )),
        }
    }

    /// The columns that are named like goals, and mostly hold boards or drawings.
    fn likely_goals(&self) -> Vec<Columns> {
        let is_named = |columns: &Columns| {
            GOAL_WORDS.iter().any(|word| plain_name(&self.names[columns.start]).contains(word))
        };
        let is_goal = |row: &Record, columns: &Columns| {
            let text = row.joined(&Vec::from_iter(columns.clone()));
            let goal = Goal::parse_with_blank(&field_string(&text), self.catalog.blank().map(|mark| &**mark));
            matches!(goal, Ok(Goal::Drawn(puzzle)) if puzzle.cells() >= 4 && is_numbered_in_order(&puzzle))
        };
        let is_mostly_goals = |columns: &Columns| {
            2 * self.rows.iter().filter(|row| is_goal(row, columns)).count() > self.rows.len()
        };
        self.columns().chain(self.numbered_runs()).filter(is_named).filter(is_mostly_goals).collect()
    }

    /// Whether any column but the goals' holds boards, even bad ones.
    fn has_boards(&self) -> bool {
        let valid =
            self.columns().chain(self.numbered_runs()).filter(|columns| self.count_valid(columns) > 0);
        valid.chain(self.board_like_columns()).any(|columns| !self.is_goal(&columns))
    }

    fn is_goal(&self, columns: &Columns) -> bool {
        self.goals.as_ref().is_some_and(|(goals, _)| overlap(goals, columns))
    }

    /// Some columns, for a message.
    fn name(&self, columns: &Columns) -> String {
        match columns.len() {
            1 => quoted(&self.names[columns.start]),
            _ => format!("{}..{}", quoted(&self.names[columns.start]), quoted(&self.names[columns.end - 1])),
        }
    }

    fn mostly_valid_columns(&self) -> Vec<Columns> {
        // A `farthest` column is an earlier result, not a case.
        let is_case =
            |column: &Columns| plain_name(&self.names[column.start]) != "farthest" && !self.is_goal(column);
        let mut found =
            Vec::from_iter(self.columns().filter(|column| self.is_mostly_valid(column) && is_case(column)));
        // Bad boards under a board's name are not passed over for good ones under another name.
        if !found.is_empty() && !found.iter().any(|column| self.is_named(column)) {
            found.extend(self.board_like_columns().into_iter().filter(|column| self.is_named(column)));
        }
        found
    }

    fn mostly_valid_numbered_runs(&self) -> Vec<Columns> {
        self.numbered_runs().into_iter().filter(|run| self.is_mostly_valid(run)).collect()
    }

    fn longest_mostly_valid_runs(&self) -> Vec<Columns> {
        let is_valid = |run: &Columns| {
            self.rows.iter().any(|&row| has_only_tiles(row, run, self.catalog)) && self.is_mostly_valid(run)
        };
        let runs = || cell_runs(self.names.len(), self.catalog).filter(is_valid);
        let longest = runs().next().map_or(0, |run| run.len());
        let mut found = Vec::from_iter(
            runs().take_while(|run| run.len() == longest).take(2).map(|run| self.widened(run)),
        );
        found.dedup();
        found
    }

    fn named_or_sometimes_valid_columns(&self) -> Vec<Columns> {
        self.columns().filter(|column| self.is_named(column) || self.count_valid(column) > 0).collect()
    }

    /// The runs of at least four columns whose names differ only in their digits, such as `pos0` on.
    fn numbered_runs(&self) -> Vec<Columns> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in self.names.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b)) {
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
        self.columns().filter(|column| self.rows.iter().any(|row| is_board_like(column, row))).collect()
    }

    fn columns(&self) -> impl Iterator<Item = Columns> {
        single_columns(self.names.len())
    }

    fn is_named(&self, column: &Columns) -> bool {
        let name = plain_name(&self.names[column.start]);
        let last_key = name.rsplit('.').next().filter(|_| self.header.is_nested(column.start));
        BOARD_NAMES.contains(&last_key.unwrap_or(&name))
    }

    fn count_valid(&self, columns: &Columns) -> usize {
        let Some((_, goals)) = &self.goals else {
            return self.rows.iter().filter(|&&row| holds_board(row, columns, self.catalog)).count();
        };
        let (mut reader, columns) = (OwnGoalReader::new(self.catalog), Vec::from_iter(columns.clone()));
        let mut is_valid = |row: &Record| {
            let read = reader.read(&row.joined(&columns), &row.joined(goals), self.catalog);
            read.is_ok_and(|(puzzle, tiles)| Boards::new().try_push(&puzzle, tiles).is_ok())
        };
        self.rows.iter().filter(|row| is_valid(row)).count()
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
        let margin = if self.catalog.fixed().is_some() { 0 } else { MAX_WIDENING };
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
            let mut numbers = name.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
            let is_alike = stem(name) == stem(&self.names[run.start]);
            Some((tile(numbers.next()?)?, column)).filter(|_| is_alike && numbers.next().is_none())
        };
        let mut cells: Vec<(u32, usize)> =
            run.clone().map(numbered).collect::<Option<_>>().unwrap_or_default();
        cells.sort_unstable();
        let is_counted = !cells.is_empty() && cells.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
        if is_counted { cells.into_iter().map(|(_, column)| column).collect() } else { run.collect() }
    }
}
