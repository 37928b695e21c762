//! Accuracy in groups of answers, with its uncertainty.
//!
//! Each row of a file of grades is one *answer*. A *group* is the answers that have the same values
//! in the columns of `--by`, and its *labels* are those values. *pass@k* is the chance that k of a
//! case's answers, drawn at random, include a correct one. `draws` are the values of k.
//!
//! pass@k must know which answers are to the same case, and a file does not say which column tells
//! that. So each group is counted in up to two *ways*: by `id`, and by `case`. The way that finds
//! the fewest cases is used.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::chart::Estimate;
use super::rows::{Row, Rows};
use crate::base::text::{plain_id, whole_part, without_formula_mark};
use crate::base::{Result, message};
use crate::columns::{RecordBatch, Values};
use crate::engine::grade::Verdict;
use crate::read::{check_text, field_string};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A group's value in one column. Whole numbers sort by size and come first, and an empty value
/// comes last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    Number(u64),
    Text(String),
    Empty,
}

impl Label {
    fn of(field: &[u8]) -> Self {
        let field = field.trim_ascii();
        if field.is_empty() {
            return Self::Empty;
        }
        // A number that is written in another way, such as 007, is text.
        if let Ok(digits) = str::from_utf8(whole_part(field))
            && let Ok(number) = digits.parse::<u64>()
            && number.to_string() == digits
        {
            return Self::Number(number);
        }
        Self::Text(without_formula_mark(&field_string(field)).into())
    }

    pub(super) fn text(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Empty => None,
        }
    }

    fn number(&self) -> Option<u64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) | Self::Empty => None,
        }
    }
}

/// How some answers were graded.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) answers: u64,
    pub(super) correct: u64,
    /// How many of the answers may be correct or not, as their searches were given up.
    undecided: u64,
}

/// The ends of the 95% Wilson interval for the share that is `correct`.
fn wilson_interval(correct: u64, answers: u64) -> (f64, f64) {
    let correct = correct as f64;
    let answers = answers as f64;
    let centre = (correct + Z * Z / 2.0) / (answers + Z * Z);
    let radius =
        Z * (correct * (answers - correct) / answers + Z * Z / 4.0).sqrt() / (answers + Z * Z);
    ((centre - radius).max(0.0), (centre + radius).min(1.0))
}

impl Count {
    fn add(&mut self, verdict: Verdict) {
        self.answers += 1;
        match verdict {
            Verdict::Correct => self.correct += 1,
            Verdict::GaveUp => self.undecided += 1,
            _ => {}
        }
    }

    /// The share that is correct, with its interval. That holds however the undecided answers
    /// would turn out: they are wrong for its low end, and right for its high end.
    pub(super) fn accuracy(self) -> Estimate {
        let (low, _) = wilson_interval(self.correct, self.answers);
        let (_, high) = wilson_interval(self.correct + self.undecided, self.answers);
        Estimate {
            value: self.correct as f64 / self.answers as f64,
            low,
            high,
        }
    }

    /// The chance that `k` of these answers, or all if they are fewer, include a correct one. This
    /// is the unbiased estimator of Chen and others (2021).
    fn pass_at(self, k: u64) -> f64 {
        let wrong = self.answers - self.correct;
        let mut all_are_wrong = 1.0;
        for drawn in 0..k.min(self.answers) {
            all_are_wrong *= wrong.saturating_sub(drawn) as f64 / (self.answers - drawn) as f64;
        }
        1.0 - all_are_wrong
    }
}

/// The answers to each case, by what tells that case from the others.
type CountsByCase = HashMap<Vec<u8>, Count>;

/// The answers that have the same labels.
#[derive(Default)]
pub(super) struct Group {
    pub(super) all: Count,
    /// Its cases, for each of the ways to tell them apart.
    cases_by_way: Vec<CountsByCase>,
}

impl Group {
    /// Counts an answer. `case_keys` say which case it is to, in each way of telling them apart.
    fn add(&mut self, verdict: Verdict, case_keys: Vec<Vec<u8>>) {
        self.all.add(verdict);
        self.cases_by_way
            .resize_with(case_keys.len(), HashMap::default);
        for (cases, key) in self.cases_by_way.iter_mut().zip(case_keys) {
            cases.entry(key).or_default().add(verdict);
        }
    }

    /// The answers to each case. An `id` may be that of a reply, and a `case` may number the rows,
    /// so the way that finds the fewest cases is the right one.
    fn cases(&self) -> impl Iterator<Item = &Count> {
        let fewest = self.cases_by_way.iter().min_by_key(|cases| cases.len());
        fewest.expect("a group has an answer").values()
    }

    /// The mean of pass@k over its cases.
    pub(super) fn pass_at(&self, k: u64) -> f64 {
        let mut chances: Vec<f64> = self.cases().map(|count| count.pass_at(k)).collect();
        // They are summed in order, so that the result is the same in every run.
        chances.sort_by(f64::total_cmp);
        chances.iter().sum::<f64>() / chances.len() as f64
    }
}

/// The grades of a file, grouped by some of its columns.
pub(super) struct Accuracy {
    /// The names of the columns that are grouped by, and their places.
    pub(super) names: Vec<String>,
    group_columns: Vec<usize>,
    verdict_column: usize,
    /// The columns that tell the cases apart. With none, their boards do.
    case_columns: Vec<usize>,
    sample_column: Option<usize>,
    /// The number of the latest row that is not a later sample. A list of replies to one case is
    /// graded as a row for each, which the column `sample` numbers from 1. So all the rows of a
    /// list have the same number here.
    first_sample_row: u64,
    pub(super) groups: BTreeMap<Vec<Label>, Group>,
    /// How many rows are left out, as their cases are invalid.
    pub(super) invalid: u64,
}

impl Accuracy {
    /// It is an error if the `rows` have no verdicts, or lack a column of one of these `names`.
    pub(super) fn new(rows: &Rows, names: &[String]) -> Result<Self> {
        let mut group_columns = Vec::new();
        for name in names {
            group_columns.push(rows.named_column(name)?);
        }
        let verdict_column = match rows.column("verdict") {
            Some(column) => column,
            // This gives the error that lists the columns which there are.
            None => rows.named_column("verdict")?,
        };
        let case_columns = ["id", "case"]
            .iter()
            .filter_map(|name| rows.column(name))
            .collect();
        Ok(Self {
            names: names.into(),
            group_columns,
            verdict_column,
            case_columns,
            sample_column: rows.column("sample"),
            first_sample_row: 0,
            groups: BTreeMap::new(),
            invalid: 0,
        })
    }

    /// Counts a row in its group, unless its case is invalid.
    pub(super) fn add(&mut self, row: &Row) -> Result<()> {
        let verdict: Verdict = field_string(&row.text(self.verdict_column))
            .parse()
            .map_err(|error| row.refuse(self.verdict_column, error))?;
        if !self.is_later_sample(row) {
            self.first_sample_row = row.number;
        }
        if verdict == Verdict::Invalid {
            self.invalid += 1;
            return Ok(());
        }
        let case_keys = self.case_keys(row);
        let labels = self.labels(row)?;
        let group = self.groups.entry(labels).or_default();
        group.add(verdict, case_keys);
        Ok(())
    }

    /// Whether a row is the second or a later one of a list of replies.
    fn is_later_sample(&self, row: &Row) -> bool {
        let Some(column) = self.sample_column else {
            return false;
        };
        matches!(Label::of(&row.text(column)), Label::Number(2..))
    }

    /// The labels of a row's group.
    fn labels(&self, row: &Row) -> Result<Vec<Label>> {
        let mut labels = Vec::new();
        for &column in &self.group_columns {
            let text = row.text(column);
            if let Err(cause) = check_text(&text) {
                return Err(row.refuse(column, message!("cannot be read, as ", cause)));
            }
            labels.push(Label::of(&text));
        }
        Ok(labels)
    }

    /// The key of a row's case, for each way to tell cases apart. The first way tries all the
    /// `case_columns`, and each later one leaves out one more from the front. With no such columns
    /// there is still one way.
    fn case_keys(&self, row: &Row) -> Vec<Vec<u8>> {
        let ways = self.case_columns.len().max(1);
        (0..ways)
            .map(|way| self.case_key(row, &self.case_columns[way..]))
            .collect()
    }

    /// What tells a row's case from the others: the first of the `columns` that is not empty, or
    /// else its board and its goal, or else the row at which its list of replies starts. The bytes
    /// are only ever compared.
    fn case_key(&self, row: &Row, columns: &[usize]) -> Vec<u8> {
        for &column in columns {
            let field = row.text(column);
            let text = field_string(&field);
            let id = plain_id(&text);
            if !id.is_empty() {
                return format!("{column} {id}").into();
            }
        }
        let Some(board) = row.board() else {
            return self.first_sample_row.to_le_bytes().into();
        };
        let numbers = [board.tiles, board.puzzle.goal_numbers()].concat();
        bytemuck::cast_slice(&numbers).to_vec()
    }

    /// How many answers have the verdict `gave_up`.
    pub(super) fn undecided(&self) -> u64 {
        self.groups.values().map(|group| group.all.undecided).sum()
    }

    /// Each group's label in one of the columns that are grouped by.
    pub(super) fn labels_in(&self, column: usize) -> impl Iterator<Item = &Label> {
        self.groups.keys().map(move |labels| &labels[column])
    }

    /// The values of k for pass@k, if any case has several answers in a group. They are the most
    /// answers that one has, and the powers of two below that.
    pub(super) fn usual_draws(&self) -> Vec<u64> {
        let cases = self.groups.values().flat_map(Group::cases);
        let most = cases.map(|count| count.answers).max().unwrap_or(0);
        if most < 2 {
            return Vec::new();
        }
        let mut draws = Vec::new();
        let mut k = 1;
        while k < most {
            draws.push(k);
            k *= 2;
        }
        draws.push(most);
        draws
    }

    /// A row for each group, with a column of pass@k for each of the `draws`.
    pub(super) fn to_batch(&self, draws: &[u64]) -> RecordBatch {
        let mut batch = RecordBatch::default();
        for (column, name) in self.names.iter().enumerate() {
            batch.push(name, self.label_values(column));
        }
        batch.push("answers", self.integers(|group| group.all.answers));
        batch.push("correct", self.integers(|group| group.all.correct));
        batch.push("accuracy", self.floats(|group| group.all.accuracy().value));
        batch.push("low", self.floats(|group| group.all.accuracy().low));
        batch.push("high", self.floats(|group| group.all.accuracy().high));
        for &k in draws {
            batch.push(format!("pass@{k}"), self.floats(|group| group.pass_at(k)));
        }
        batch
    }

    /// The labels in one column. They are numbers unless one of them is text.
    fn label_values(&self, column: usize) -> Values {
        let has_text = self
            .labels_in(column)
            .any(|label| matches!(label, Label::Text(_)));
        if has_text {
            Values::user_texts(self.labels_in(column).map(Label::text))
        } else {
            Values::integers(self.labels_in(column).map(Label::number))
        }
    }

    /// A column with a whole number for each group.
    fn integers(&self, number_of: impl Fn(&Group) -> u64) -> Values {
        Values::integers(self.groups.values().map(number_of).map(Some))
    }

    /// A column with a share for each group.
    fn floats(&self, share_of: impl Fn(&Group) -> f64) -> Values {
        Values::Floats(self.groups.values().map(share_of).map(Some).collect())
    }
}
