//! Which columns of a table hold its answers, and the claims that a record makes in them.

use std::borrow::Cow;

use super::replies::{AnswerKind, Replies, Reply};
use super::rival::{find_rival, is_named_like_replies};
use crate::base::text::{number, quoted, whole_part};
use crate::engine::grade::{CaseClaim, Claim, Statement};
use crate::read::{Header, Record, Records};

/// What the user has said about a table's answers.
#[derive(Clone, Copy)]
pub(crate) struct AnswerOptions<'a> {
    pub(crate) moves_column: Option<&'a str>,
    pub(crate) steps_column: Option<&'a str>,
    /// Whether each answer is to be found within a longer reply.
    pub(crate) extracts: bool,
    /// Whether the user could name the columns, which a message may then recommend.
    pub(crate) can_name_columns: bool,
}

impl AnswerOptions<'_> {
    pub(super) fn names_a_column(self) -> bool {
        self.moves_column.is_some() || self.steps_column.is_some()
    }
}

/// Where the cases are. A column that came with them may be their key, and no answer.
#[derive(Clone, Copy)]
pub(crate) enum CaseSide<'a> {
    /// In the same table as the answers.
    SameTable,
    /// In another input, which has this header if it is a table.
    Apart(Option<&'a Header>),
}

impl CaseSide<'_> {
    /// Whether the cases are another table, which has this column of `answers` too.
    fn shares(self, answers: &Header, column: usize) -> bool {
        let Self::Apart(Some(cases)) = self else {
            return false;
        };
        cases
            .find(&String::from_utf8_lossy(&answers.names()[column]))
            .is_some()
    }

    fn may_have_brought(self, answers: &Header, column: usize) -> bool {
        matches!(self, Self::SameTable) || self.shares(answers, column)
    }
}

/// Why a table's answers cannot be told.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ColumnError {
    #[error("--moves-column {0:?} is not among the columns")]
    NoSuchMoves(String),
    #[error("--steps-column {0:?} is not among the columns")]
    NoSuchSteps(String),
    #[error("no column is called moves or steps: name one with --moves-column or --steps-column")]
    NoAnswers,
    /// The same, for a user who cannot name one.
    #[error("no column is called moves or steps")]
    NoUsualColumn,
    /// The names are in quotes.
    #[error(
        "the answers could be in the column {0} or in {1}: name theirs with --moves-column, or with \
         --steps-column if they are step counts"
    )]
    Either(String, String),
    #[error(
        "--extract has only a column of steps to work on, which may be the key: name the column of the \
         replies with --moves-column, or with --steps-column if they give step counts"
    )]
    NothingToExtract,
}

impl ColumnError {
    /// The error for a table that has none of the columns that were looked for.
    pub(super) fn not_found(options: AnswerOptions) -> Self {
        match (options.moves_column, options.steps_column) {
            (Some(name), _) => Self::NoSuchMoves(name.into()),
            (None, Some(name)) => Self::NoSuchSteps(name.into()),
            (None, None) if options.can_name_columns => Self::NoAnswers,
            (None, None) => Self::NoUsualColumn,
        }
    }

    fn either(header: &Header, one: usize, other: usize) -> Self {
        Self::Either(quoted(&header.names()[one]), quoted(&header.names()[other]))
    }
}

/// Where a table has its answers.
#[derive(Clone, Copy)]
pub(crate) struct AnswerColumns {
    /// The column that is graded, and what it holds.
    graded: usize,
    kind: AnswerKind,
    /// The step counts beside moves.
    counts: Option<usize>,
    /// Whether those may be the key's, so that they must not stand in for moves that are absent.
    counts_may_be_key: bool,
    /// Whether the moves may be the key's, so that they must not stand in for a count that is absent.
    moves_may_be_key: bool,
    /// The `status` of `solve`, which alone says that a board has no solution.
    status: Option<usize>,
    /// Another column that seems to hold replies, where the graded one is not the cases' key.
    rival: Option<usize>,
}

/// The columns that hold the result `name`, such as `steps` and `result_steps`. Those that came with the cases
/// are left out if there are others.
fn candidates(header: &Header, name: &str, cases: CaseSide) -> Vec<usize> {
    let names = header.plain_names();
    let mut columns: Vec<usize> = (0..names.len())
        .filter(|&column| names[column].trim_start_matches("result_") == name)
        .collect();
    if columns.iter().any(|&column| !cases.shares(header, column)) {
        columns.retain(|&column| !cases.shares(header, column));
    }
    columns
}

impl AnswerColumns {
    /// The columns that the user has named, or else the usual ones. It is an error if the answers could be
    /// in either of two. `first_records` are enough of the table to tell what its columns hold.
    pub(crate) fn choose(
        header: &Header,
        first_records: &Records,
        options: AnswerOptions,
        cases: CaseSide,
    ) -> Result<Self, ColumnError> {
        let columns = Self::find(header, options, cases)?;
        if options.moves_column.is_some() {
            return Ok(columns);
        }
        let has_moves = columns.kind == AnswerKind::Moves;
        if options.steps_column.is_some() && !has_moves {
            return Ok(columns);
        }
        if let [one, other, ..] =
            candidates(header, if has_moves { "moves" } else { "steps" }, cases)[..]
        {
            return Err(ColumnError::either(header, one, other));
        }
        if options.steps_column.is_some() {
            return Ok(columns);
        }

        let may_be_key = cases.may_have_brought(header, columns.graded);
        let is_free =
            |column| !columns.contains(column) && (may_be_key || !cases.shares(header, column));
        // Answers that repeat their boards may have been added to a table of solved cases.
        let is_in_doubt = may_be_key || !has_moves || header.find("board").is_some();
        match find_rival(header, first_records, has_moves, is_free) {
            Some(rival) if is_in_doubt => Err(ColumnError::either(header, columns.graded, rival)),
            None if options.extracts && !has_moves && may_be_key => {
                Err(ColumnError::NothingToExtract)
            }
            rival => Ok(Self { rival, ..columns }),
        }
    }

    /// The columns that the user has named, or else the usual ones that were written last. This is for the
    /// output of a program, where no one can be asked which column is meant.
    pub(crate) fn find(
        header: &Header,
        options: AnswerOptions,
        cases: CaseSide,
    ) -> Result<Self, ColumnError> {
        let moves = match options.moves_column {
            Some(name) => Some(
                header
                    .find(name)
                    .ok_or_else(|| ColumnError::NoSuchMoves(name.into()))?,
            ),
            None => candidates(header, "moves", cases).pop(),
        };
        // `solve` writes its results side by side, so of several the nearest goes with the moves.
        let usual = |name, beside: Option<usize>| {
            let columns = candidates(header, name, cases).into_iter().rev();
            columns.min_by_key(|&column| beside.map(|beside| beside.abs_diff(column)))
        };
        let steps = match options.steps_column {
            Some(name) => Some(
                header
                    .find(name)
                    .ok_or_else(|| ColumnError::NoSuchSteps(name.into()))?,
            ),
            None => usual("steps", moves),
        };
        let (graded, kind, counts) = match (moves, steps) {
            (Some(moves), _) => (
                moves,
                AnswerKind::Moves,
                steps.filter(|&steps| steps != moves),
            ),
            (None, Some(steps)) => (steps, AnswerKind::Steps, None),
            (None, None) => return Err(ColumnError::not_found(options)),
        };
        let counts_may_be_key = options.moves_column.is_some()
            && options.steps_column.is_none()
            && counts.is_some_and(|counts| cases.may_have_brought(header, counts));
        let moves_may_be_key = options.steps_column.is_some()
            && options.moves_column.is_none()
            && moves.is_some_and(|moves| cases.may_have_brought(header, moves));
        // If the user has named a column, any `status` came with the cases.
        let status = if options.names_a_column() {
            None
        } else {
            usual("status", Some(graded))
        };
        Ok(Self {
            graded,
            kind,
            counts,
            counts_may_be_key,
            moves_may_be_key,
            status,
            rival: None,
        })
    }

    /// The same without the columns that `is_copied` from the cases. `None` if that leaves no answers.
    pub(crate) fn without(self, is_copied: impl Fn(usize) -> bool) -> Option<Self> {
        let counts = self.counts.filter(|&column| !is_copied(column));
        let status = self.status.filter(|&column| !is_copied(column));
        if is_copied(self.graded) {
            return Some(Self {
                graded: counts?,
                kind: AnswerKind::Steps,
                counts: None,
                status,
                ..self
            });
        }
        Some(Self {
            counts,
            status,
            ..self
        })
    }

    /// Every column that a claim depends on.
    pub(crate) fn all(self) -> impl Iterator<Item = usize> {
        [Some(self.graded), self.counts, self.status]
            .into_iter()
            .flatten()
    }

    /// The column of the moves, if there is one.
    pub(crate) fn moves(self) -> Option<usize> {
        (self.kind == AnswerKind::Moves).then_some(self.graded)
    }

    pub(super) fn contains(self, column: usize) -> bool {
        self.all().any(|own| own == column)
    }

    /// What the user should hear if another column seems to hold replies.
    pub(crate) fn warning(self, header: &Header) -> Option<String> {
        let graded = quoted(&header.names()[self.graded]);
        let rival = quoted(&header.names()[self.rival?]);
        Some(format!(
            "the column {graded} is graded; to grade {rival}, name it with --moves-column"
        ))
    }

    /// Refuses JSON objects with a key that the header lacks, if it would have put the choice in doubt.
    pub(crate) fn check_late_keys(
        self,
        header: &Header,
        records: &Records,
        options: AnswerOptions,
    ) -> Result<(), ColumnError> {
        if options.names_a_column() || records.first_new_key().is_none() {
            return Ok(());
        }
        for key in records.iter().flat_map(|record| record.new_keys()) {
            let name = key.trim().to_lowercase();
            let is_moves = name.trim_start_matches("result_") == "moves";
            if is_moves || is_named_like_replies(&name, &[], self.kind == AnswerKind::Moves) {
                return Err(ColumnError::Either(
                    quoted(&header.names()[self.graded]),
                    quoted(key.as_bytes()),
                ));
            }
        }
        Ok(())
    }

    /// Whether any of these records has a list of whole replies.
    pub(crate) fn has_lists(self, records: &Records) -> bool {
        let is_list = |record: Record| {
            record.field(self.graded).contains(&b'[')
                && matches!(
                    Replies::in_cell(record.text(self.graded), self.kind),
                    Replies::List(_)
                )
        };
        records.iter().any(is_list)
    }

    /// Adds the claims that a record makes about the case at `case`: one, or one for each reply in a list.
    pub(crate) fn push_claims<'a>(
        self,
        record: Record<'a>,
        case: usize,
        claims: &mut Vec<CaseClaim<'a>>,
    ) {
        if let Some(cause) = record.fault() {
            claims.push(CaseClaim::only(
                case,
                Claim(Statement::Unreadable(cause.into())),
            ));
            return;
        }
        let text =
            |column: Option<usize>| column.map(|column| record.text(column)).unwrap_or_default();
        let status = text(self.status);
        let count = text(self.counts);
        match Replies::in_cell(record.text(self.graded), self.kind) {
            Replies::One(reply) => {
                claims.push(CaseClaim::only(case, self.claim(reply, &count, &status)))
            }
            Replies::List(replies) => {
                // Each reply may have a count of its own.
                let own_counts = Replies::in_cell(Cow::Borrowed(&count), AnswerKind::Steps);
                let own_counts = own_counts.as_slice();
                let has_own_counts = own_counts.len() == replies.len();
                for (place, reply) in replies.into_iter().enumerate() {
                    let count = match own_counts.get(place) {
                        Some(Reply::Text(own)) if has_own_counts => own,
                        _ => &count,
                    };
                    let claim = self.claim(reply, count, &status);
                    claims.push(CaseClaim {
                        case,
                        sample: Some(place as u32 + 1),
                        claim,
                    });
                }
            }
        }
    }

    fn claim<'a>(self, reply: Reply<'a>, count: &[u8], status: &[u8]) -> Claim<'a> {
        let text = match reply {
            Reply::Text(text) => text,
            Reply::Absent => return Claim::NOTHING,
            Reply::BrokenChat => {
                let cause =
                    "the chat cannot be taken apart: it is cut short, or nested in other fields";
                return Claim(Statement::Unreadable(cause.into()));
            }
        };
        match self.kind {
            AnswerKind::Steps => Claim::of_fields(None, &text, status),
            AnswerKind::Moves if self.moves_may_be_key && !is_count(count) => {
                Claim::of_fields(None, count, status)
            }
            AnswerKind::Moves if self.counts_may_be_key && !is_count(count) => {
                Claim::of_fields(Some(text), b"", status)
            }
            AnswerKind::Moves => Claim::of_fields(Some(text), count, status),
        }
    }
}

fn is_count(cell: &[u8]) -> bool {
    number(whole_part(cell.trim_ascii())).is_some()
}
