//! Which columns of a table hold its answers, and the claims that a record makes in them.
//!
//! A table of cases often has the right answers too, as the results of `solve` do. Those are its
//! *key*, and grading them by mistake would give a perfect score. A *rival* is a column besides the
//! graded one that seems to hold replies. The *usual* columns are `moves`, `steps` and `status`,
//! whose names may start with `result_`.

use std::borrow::Cow;

use super::case_side::{CaseSide, candidates, usual_column};
use super::replies::{AnswerKind, MoveLists, Replies, Reply};
use super::rival::{find_rival, is_named_like_replies};
use crate::base::error::AnswersError;
use crate::base::text::{number, quoted, whole_part};
use crate::base::{Message, OptionName, message};
use crate::engine::grade::{CaseClaim, Claim, Statement};
use crate::read::{Header, Record, Records};

/// What the user has said about a table's answers.
#[derive(Clone, Copy)]
pub(crate) struct AnswerOptions<'a> {
    pub(crate) moves_column: Option<&'a str>,
    pub(crate) steps_column: Option<&'a str>,
    /// Whether each answer is to be found within a longer reply.
    pub(crate) extracts: bool,
    /// Whether a chat is a game, in which each of the assistant's messages makes the next moves.
    pub(crate) has_turns: bool,
    /// Whether a move may be a word that names a tile.
    pub(crate) has_named_moves: bool,
    /// Whether the user could name the columns, which a message may then recommend.
    pub(crate) can_name_columns: bool,
}

impl AnswerOptions<'_> {
    pub(super) fn names_a_column(self) -> bool {
        self.moves_column.is_some() || self.steps_column.is_some()
    }
}

impl AnswersError {
    /// The error for a table that has none of the columns that were looked for.
    pub(super) fn not_found(options: AnswerOptions) -> Self {
        match (options.moves_column, options.steps_column) {
            (Some(name), _) => Self::NoSuchMovesColumn { name: name.into() },
            (None, Some(name)) => Self::NoSuchStepsColumn { name: name.into() },
            (None, None) if options.can_name_columns => Self::NoColumnNamed,
            (None, None) => Self::NoUsualColumn,
        }
    }

    /// The error for answers that could be in either of two columns.
    fn either(header: &Header, one: usize, other: usize) -> Self {
        Self::AmbiguousColumn {
            one: header.names()[one].to_vec(),
            other: header.names()[other].to_vec(),
        }
    }
}

/// Where a table has its answers.
#[derive(Clone, Copy)]
pub(crate) struct AnswerColumns {
    /// The column that is graded.
    graded: usize,
    /// What that column holds.
    kind: AnswerKind,
    /// Whether a chat there is a game that is played in turns.
    has_turns: bool,
    has_named_moves: bool,
    /// The step counts beside moves.
    counts: Option<usize>,
    maybe_key: MaybeKey,
    /// The `status` of `solve`, which alone says that a board has no solution.
    status: Option<usize>,
    /// Another column that seems to hold replies, where the graded one is not the cases' key.
    rival: Option<usize>,
}

/// Which of a table's moves and step counts may be the cases' key, because the user has named only
/// the other column. The key must not stand in for an answer that the named column lacks.
#[derive(Clone, Copy)]
enum MaybeKey {
    Neither,
    Moves,
    Counts,
}

impl AnswerColumns {
    /// The columns that the user has named, or else the usual ones. It is an error if the answers
    /// could be in either of two. `first_records` are enough of the table to tell what its columns
    /// hold.
    pub(crate) fn choose(
        header: &Header,
        first_records: &Records,
        options: AnswerOptions,
        cases: CaseSide,
    ) -> Result<Self, AnswersError> {
        let columns = Self::find(header, options, cases)?;
        if options.has_turns && columns.kind == AnswerKind::Steps {
            return Err(AnswersError::TurnsWithoutMoves);
        }
        let (graded_name, given_name) = match columns.kind {
            AnswerKind::Moves => ("moves", options.moves_column),
            AnswerKind::Steps => ("steps", options.steps_column),
        };
        if given_name.is_none()
            && let [one, other, ..] = candidates(header, graded_name, cases)[..]
        {
            return Err(AnswersError::either(header, one, other));
        }
        if options.names_a_column() {
            return Ok(columns);
        }
        columns.check_rivals(header, first_records, options, cases)
    }

    /// Looks for a rival. One is an error if the graded column may be the key, or has only step
    /// counts. Otherwise it is recorded for a warning.
    ///
    /// With no rival, it is an error if answers are to be found within replies, but there are only
    /// step counts that may be the key.
    fn check_rivals(
        self,
        header: &Header,
        first_records: &Records,
        options: AnswerOptions,
        cases: CaseSide,
    ) -> Result<Self, AnswersError> {
        let has_moves = self.kind == AnswerKind::Moves;
        let may_be_key = cases.may_have_brought(header, self.graded);
        // A column that the cases have too is no rival, unless the graded one may be from them as
        // well.
        let may_be_rival = |column| {
            !self.contains(column)
                && !cases.has_scrambles_in(header, column)
                && (may_be_key || !cases.shares(header, column))
        };
        let Some(rival) = find_rival(header, first_records, self.kind, may_be_rival) else {
            if options.extracts && !has_moves && may_be_key {
                return Err(AnswersError::NothingToExtract);
            }
            return Ok(self);
        };
        // Answers that repeat their boards may have been added to a table of solved cases.
        if may_be_key || !has_moves || header.find("board").is_some() {
            return Err(AnswersError::either(header, self.graded, rival));
        }
        Ok(Self {
            rival: Some(rival),
            ..self
        })
    }

    /// The columns that the user has named, or else the usual ones that were written last. This is
    /// for the output of a program, where no one can be asked which column is meant.
    pub(crate) fn find(
        header: &Header,
        options: AnswerOptions,
        cases: CaseSide,
    ) -> Result<Self, AnswersError> {
        let moves = match options.moves_column {
            Some(name) => {
                let absent = || AnswersError::NoSuchMovesColumn { name: name.into() };
                Some(header.find(name).ok_or_else(absent)?)
            }
            None => usual_column(header, "moves", cases, None),
        };
        let steps = match options.steps_column {
            Some(name) => {
                let absent = || AnswersError::NoSuchStepsColumn { name: name.into() };
                Some(header.find(name).ok_or_else(absent)?)
            }
            None => usual_column(header, "steps", cases, moves),
        };
        let (graded, kind) = match (moves, steps) {
            (Some(moves), _) => (moves, AnswerKind::Moves),
            (None, Some(steps)) => (steps, AnswerKind::Steps),
            (None, None) => return Err(AnswersError::not_found(options)),
        };
        let counts = steps.filter(|&steps| steps != graded);

        let came_with_cases = |column| cases.may_have_brought(header, column);
        let maybe_key = match (options.moves_column, options.steps_column) {
            (Some(_), None) if counts.is_some_and(came_with_cases) => MaybeKey::Counts,
            (None, Some(_)) if moves.is_some_and(came_with_cases) => MaybeKey::Moves,
            _ => MaybeKey::Neither,
        };
        // If the user has named a column, any `status` came with the cases.
        let status = if options.names_a_column() {
            None
        } else {
            usual_column(header, "status", cases, Some(graded))
        };
        Ok(Self {
            graded,
            kind,
            has_turns: options.has_turns,
            has_named_moves: options.has_named_moves,
            counts,
            maybe_key,
            status,
            rival: None,
        })
    }

    /// These columns without any that `is_copied` from the cases. If the graded one is, the step
    /// counts beside it are graded instead. `None` if that leaves no answers.
    pub(crate) fn without(mut self, is_copied: impl Fn(usize) -> bool) -> Option<Self> {
        self.counts = self.counts.filter(|&column| !is_copied(column));
        self.status = self.status.filter(|&column| !is_copied(column));
        if is_copied(self.graded) {
            self.graded = self.counts.take()?;
            self.kind = AnswerKind::Steps;
        }
        Some(self)
    }

    /// Every column that a claim depends on.
    pub(crate) fn all(self) -> impl Iterator<Item = usize> {
        [Some(self.graded), self.counts, self.status]
            .into_iter()
            .flatten()
    }

    /// The column of the moves, if there is one.
    pub(crate) fn moves(self) -> Option<usize> {
        match self.kind {
            AnswerKind::Moves => Some(self.graded),
            AnswerKind::Steps => None,
        }
    }

    /// Whether a claim depends on this column.
    pub(super) fn contains(self, column: usize) -> bool {
        self.all().any(|used| used == column)
    }

    /// What the user should hear if another column seems to hold replies.
    pub(crate) fn warning(self, header: &Header) -> Option<Message> {
        let rival = quoted(&header.names()[self.rival?]);
        let graded = quoted(&header.names()[self.graded]);
        Some(message!(
            "the column {graded} is graded; to grade {rival}, name it with ",
            OptionName::MovesColumn
        ))
    }

    /// Refuses JSON objects with a member that the header lacks, if its name suggests moves or
    /// replies. Had it been among the first records, the choice of columns would have been in
    /// doubt.
    pub(crate) fn check_late_keys(
        self,
        header: &Header,
        records: &Records,
        options: AnswerOptions,
    ) -> Result<(), AnswersError> {
        if options.names_a_column() || records.first_new_key().is_none() {
            return Ok(());
        }
        for key in records.iter().flat_map(|record| record.new_keys()) {
            let name = key.trim().to_lowercase();
            let is_moves = name.trim_start_matches("result_") == "moves";
            if is_moves || is_named_like_replies(&name, self.kind) {
                return Err(AnswersError::AmbiguousColumn {
                    one: header.names()[self.graded].to_vec(),
                    other: key.into(),
                });
            }
        }
        Ok(())
    }

    /// Whether any of these records has a list of whole replies.
    pub(crate) fn has_lists(self, records: &Records) -> bool {
        records.iter().any(|record| {
            // Most cells have no bracket, which saves taking them apart.
            record.field(self.graded).contains(&b'[')
                && matches!(self.replies_in(record), Replies::List(_))
        })
    }

    #[inline]
    fn replies_in<'a>(self, record: Record<'a>) -> Replies<'a> {
        let lists = match self.kind {
            AnswerKind::Steps => MoveLists::Never,
            AnswerKind::Moves if self.has_named_moves => MoveLists::AlsoOfWords,
            AnswerKind::Moves => MoveLists::OfNumbersAndDirections,
        };
        Replies::in_cell(record.text(self.graded), lists)
    }

    /// Adds the claims that a record makes about the case at `case`: one, or one for each reply in
    /// a list.
    pub(crate) fn push_claims<'a>(
        self,
        record: Record<'a>,
        case: usize,
        claims: &mut Vec<CaseClaim<'a>>,
    ) {
        if let Some(cause) = record.fault() {
            claims.push(CaseClaim::only(case, Claim::unreadable(cause)));
            return;
        }
        let status = text_or_empty(record, self.status);
        let count = text_or_empty(record, self.counts);
        let replies = match self.replies_in(record) {
            Replies::One(reply) => {
                claims.push(CaseClaim::only(case, self.claim(reply, &count, &status)));
                return;
            }
            Replies::List(replies) => replies,
        };
        // Each reply has a count of its own if the counts are a list of the same length.
        let listed_counts = Replies::in_cell(Cow::Borrowed(&count), MoveLists::Never);
        let listed_counts = listed_counts.as_slice();
        let has_own_counts = listed_counts.len() == replies.len();
        for (place, reply) in replies.into_iter().enumerate() {
            let count = match listed_counts.get(place) {
                Some(Reply::Text(own)) if has_own_counts => own,
                _ => &count,
            };
            claims.push(CaseClaim {
                case,
                sample: Some(place as u32 + 1),
                claim: self.claim(reply, count, &status),
            });
        }
    }

    /// The claim of one reply, which has this `count` and `status` beside it.
    fn claim<'a>(self, reply: Reply<'a>, count: &[u8], status: &[u8]) -> Claim<'a> {
        match reply {
            Reply::BrokenChat => Claim::unreadable(
                "the chat cannot be taken apart: it is cut short, or nested in other fields",
            ),
            Reply::Text(text) if self.has_turns => self.claim_of_game(vec![text], count, status),
            Reply::Text(text) => self.claim_of_text(text, count, status),
            Reply::Chat(messages) if self.has_turns => {
                let turns = messages
                    .into_iter()
                    .map(|text| text.unwrap_or_default().into());
                self.claim_of_game(turns.collect(), count, status)
            }
            Reply::Chat(mut messages) => match messages.pop().flatten() {
                Some(last) => self.claim_of_text(last.into(), count, status),
                None => Claim::NOTHING,
            },
        }
    }

    /// The claim of a game, given the text of each of its `turns`.
    fn claim_of_game<'a>(
        self,
        turns: Vec<Cow<'a, [u8]>>,
        count: &[u8],
        status: &[u8],
    ) -> Claim<'a> {
        let Some(last) = turns.last() else {
            return Claim::NOTHING;
        };
        match self.claim_of_text(last.clone(), count, status) {
            Claim(Statement::Moves(_, count)) => Claim(Statement::Turns(turns, count)),
            other => other,
        }
    }

    fn claim_of_text<'a>(self, text: Cow<'a, [u8]>, count: &[u8], status: &[u8]) -> Claim<'a> {
        if self.kind == AnswerKind::Steps {
            return Claim::of_fields(None, &text, status);
        }
        match self.maybe_key {
            // The user has named the counts, and this is none. The moves must not answer in its
            // place.
            MaybeKey::Moves if !is_count(count) => Claim::of_fields(None, count, status),
            // The user has named the moves. A word such as `unsolvable` among the counts must not
            // answer in their place.
            MaybeKey::Counts if !is_count(count) => Claim::of_fields(Some(text), b"", status),
            _ => Claim::of_fields(Some(text), count, status),
        }
    }
}

#[inline]
fn text_or_empty(record: Record<'_>, column: Option<usize>) -> Cow<'_, [u8]> {
    match column {
        Some(column) => record.text(column),
        None => Cow::default(),
    }
}

fn is_count(cell: &[u8]) -> bool {
    number(whole_part(cell.trim_ascii())).is_some()
}
