//! Accuracy in groups of answers, with its uncertainty.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::rows::{Row, Rows};
use crate::base::Result;
use crate::base::text::{plain_id, whole_part, without_formula_mark};
use crate::columns::{RecordBatch, Values};
use crate::engine::grade::Verdict;
use crate::read::{check_text, field_string};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A group's value in one column. Whole numbers sort by size and come first, and an empty value comes last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    Number(u64),
    Text(String),
    Empty,
}

impl Label {
    fn of(field: &[u8]) -> Self {
        let (text, digits) = (
            field_string(field.trim_ascii()),
            whole_part(field.trim_ascii()),
        );
        match str::from_utf8(digits)
            .ok()
            .and_then(|digits| digits.parse::<u64>().ok())
        {
            Some(number) if number.to_string().as_bytes() == digits => Self::Number(number),
            _ if text.is_empty() => Self::Empty,
            _ => Self::Text(without_formula_mark(&text).into()),
        }
    }

    pub(super) fn text(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Empty => None,
        }
    }
}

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
        self.correct += u64::from(verdict == Verdict::Correct);
        self.undecided += u64::from(verdict == Verdict::GaveUp);
    }

    /// The share that is correct, and the ends of its interval. That holds however the undecided answers
    /// would turn out: they are wrong for its low end, and right for its high end.
    pub(super) fn accuracy(self) -> [f64; 3] {
        let (low, _) = wilson_interval(self.correct, self.answers);
        let (_, high) = wilson_interval(self.correct + self.undecided, self.answers);
        [self.correct as f64 / self.answers as f64, low, high]
    }

    /// The chance that `k` of these answers, or all if they are fewer, include a correct one. This is the
    /// unbiased estimator of Chen and others (2021).
    fn pass_at(self, k: u64) -> f64 {
        let wrong = self.answers - self.correct;
        let is_wrong_too =
            |drawn| wrong.saturating_sub(drawn) as f64 / (self.answers - drawn) as f64;
        1.0 - (0..k.min(self.answers)).map(is_wrong_too).product::<f64>()
    }
}

#[derive(Default)]
pub(super) struct Group {
    pub(super) all: Count,
    /// Its cases, as each of the ways to tell them apart has them.
    cases_by_way: Vec<HashMap<Vec<u8>, Count>>,
}

impl Group {
    /// An `id` may be that of a reply, and a `case` may number the rows. So the way that finds the fewest cases holds.
    fn cases(&self) -> impl Iterator<Item = &Count> {
        self.cases_by_way
            .iter()
            .min_by_key(|cases| cases.len())
            .into_iter()
            .flat_map(HashMap::values)
    }

    /// The mean over its cases. They are summed in order, so that the result is the same in every run.
    pub(super) fn pass_at(&self, k: u64) -> f64 {
        let mut chances = Vec::from_iter(self.cases().map(|count| count.pass_at(k)));
        chances.sort_by(f64::total_cmp);
        chances.iter().sum::<f64>() / chances.len() as f64
    }
}

/// The grades of a file, grouped by some of its columns.
pub(super) struct Accuracy {
    pub(super) names: Vec<String>,
    columns: Vec<usize>,
    verdict: usize,
    /// The columns that tell the cases apart, unless their boards do.
    case_columns: Vec<usize>,
    sample: Option<usize>,
    /// The number of the last row that had an answer's first reply, or its only one.
    first_sample_row: u64,
    pub(super) groups: BTreeMap<Vec<Label>, Group>,
    /// How many rows are left out, as their cases are invalid.
    pub(super) invalid: u64,
}

impl Accuracy {
    pub(super) fn new(rows: &Rows, names: &[String]) -> Result<Self> {
        Ok(Self {
            names: names.into(),
            columns: names
                .iter()
                .map(|name| rows.named_column(name))
                .collect::<Result<_>>()?,
            verdict: rows
                .column("verdict")
                .map_or_else(|| rows.named_column("verdict"), Ok)?,
            case_columns: ["id", "case"]
                .iter()
                .filter_map(|name| rows.column(name))
                .collect(),
            sample: rows.column("sample"),
            first_sample_row: 0,
            groups: BTreeMap::new(),
            invalid: 0,
        })
    }

    pub(super) fn add(&mut self, row: &Row) -> Result<()> {
        let verdict = field_string(&row.text(self.verdict)).parse::<Verdict>();
        let verdict = verdict.map_err(|error| row.refuse(self.verdict, error))?;
        let sample = self.sample.map(|column| Label::of(&row.text(column)));
        if !matches!(sample, Some(Label::Number(2..))) {
            self.first_sample_row = row.number;
        }
        if verdict == Verdict::Invalid {
            self.invalid += 1;
            return Ok(());
        }
        let ways = self.case_columns.len().max(1);
        let cases = Vec::from_iter((0..ways).map(|way| self.case_of(row, way)));
        for &column in &self.columns {
            check_text(&row.text(column))
                .map_err(|cause| row.refuse(column, format!("cannot be read, as {cause}")))?;
        }
        let labels = self
            .columns
            .iter()
            .map(|&column| Label::of(&row.text(column)))
            .collect();
        let group = self.groups.entry(labels).or_default();
        group.all.add(verdict);
        group.cases_by_way.resize_with(ways, HashMap::default);
        for (counts, case) in group.cases_by_way.iter_mut().zip(cases) {
            counts.entry(case).or_default().add(verdict);
        }
        Ok(())
    }

    /// What tells a row's case from the others, if the columns before the one at `way` are left out.
    fn case_of(&self, row: &Row, way: usize) -> Vec<u8> {
        for &column in &self.case_columns[way..] {
            let text = row.text(column);
            let id = field_string(&text);
            if !plain_id(&id).is_empty() {
                return format!("{column} {}", plain_id(&id)).into();
            }
        }
        match row.board() {
            Some(board) => {
                bytemuck::cast_slice(&[board.tiles, board.puzzle.goal_numbers()].concat()).to_vec()
            }
            None => self.first_sample_row.to_le_bytes().into(),
        }
    }

    /// How many answers have the verdict `gave_up`.
    pub(super) fn undecided(&self) -> u64 {
        self.groups.values().map(|group| group.all.undecided).sum()
    }

    /// The values of k for pass@k if any case has several answers in a group: the powers of two below the
    /// most that one has, and that number.
    pub(super) fn usual_draws(&self) -> Vec<u64> {
        let counts = self.groups.values().flat_map(Group::cases);
        let Some(most @ 2..) = counts.map(|count| count.answers).max() else {
            return Vec::new();
        };
        (0..)
            .map(|power| 1 << power)
            .take_while(|&k| k < most)
            .chain([most])
            .collect()
    }

    /// A row for each group, with a column of pass@k for each of the `draws`.
    pub(super) fn to_batch(&self, draws: &[u64]) -> RecordBatch {
        let mut batch = RecordBatch::default();
        for (column, name) in self.names.iter().enumerate() {
            let labels = || self.groups.keys().map(|labels| &labels[column]);
            let number = |label: &Label| {
                if let Label::Number(number) = label {
                    Some(*number)
                } else {
                    None
                }
            };
            let is_text = labels().any(|label| matches!(label, Label::Text(_)));
            let values = if is_text {
                Values::user_texts(labels().map(Label::text))
            } else {
                Values::integers(labels().map(number))
            };
            batch.push(name, values);
        }
        let groups = || self.groups.values();
        batch.push(
            "answers",
            Values::integers(groups().map(|group| Some(group.all.answers))),
        );
        batch.push(
            "correct",
            Values::integers(groups().map(|group| Some(group.all.correct))),
        );
        for (place, name) in ["accuracy", "low", "high"].into_iter().enumerate() {
            batch.push(
                name,
                Values::Floats(
                    groups()
                        .map(|group| Some(group.all.accuracy()[place]))
                        .collect(),
                ),
            );
        }
        for &k in draws {
            batch.push(
                format!("pass@{k}"),
                Values::Floats(groups().map(|group| Some(group.pass_at(k))).collect()),
            );
        }
        batch
    }
}
