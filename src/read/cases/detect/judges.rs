//! Which judges an input may be for, and how sure that is.
//!
//! The *head* is the start of the input, and a format *fits* it if it agrees with that format's
//! count of cases or end mark. *Judge text* is answers in a judge's format, which a run may write
//! or grade. The *job* is the question that the run asks, such as `solve` or `farthest`.

use super::{fits, is_mostly_valid};
use crate::engine::puzzle::Boards;
use crate::engine::solver::Job;
use crate::read::Format;
use crate::read::cases::head::{Extent, Head};
use crate::read::cases::{JudgeText, Layout};

/// The judges that an input may be for, in order of preference, leaving out the one that reads a
/// single case. Their inputs all start with a number, and have no named blank.
pub(super) fn possible_judges(head: &Head) -> Vec<Format> {
    if !head.starts_with_number() || !head.hints.catalog.vocabulary().is_usual() {
        return Vec::new();
    }
    let of_3x3 = if head.hints.job == Job::Farthest {
        Format::Uva10085
    } else {
        Format::Uva652
    };
    vec![
        Format::Hdu3600,
        Format::Hdu3095,
        of_3x3,
        Format::Uva10181,
        Format::Aoj0190,
    ]
}

/// If judge text is to be written, the judges that ask its question.
pub(super) fn expected_judges(head: &Head) -> Vec<Format> {
    if head.hints.judge_text == JudgeText::Written {
        judges_of_the_job(head)
    } else {
        Vec::new()
    }
}

/// The judges that ask the job's question. Those whose count or end mark fits come first.
fn judges_of_the_job(head: &Head) -> Vec<Format> {
    if !head.hints.catalog.vocabulary().is_usual() {
        return Vec::new();
    }
    let mut judges = possible_judges(head);
    judges.push(Format::Poj1077);
    judges.retain(|&judge| is_judge_of(judge, head.hints.job));
    // The sort is stable, and `false` comes first.
    judges.sort_by_cached_key(|&judge| !fits(head, judge));
    judges
}

fn is_judge_of(format: Format, job: Job) -> bool {
    format.judge().is_some_and(|judge| judge.job() == job)
}

/// If judge text is being graded, a judge of this job that reads the same boards from the head as
/// `format` does. It is taken in place of `format`, and never changes what the cases are.
pub(super) fn judge_of_the_graded_text(head: &Head, format: Format) -> Option<Format> {
    let is_known = head.hints.format.is_some() || is_judge_of(format, head.hints.job);
    if head.hints.judge_text != JudgeText::Graded || is_known || format.is_table() {
        return None;
    }
    let boards = head.trial_boards(&head.layout(format).ok()?);
    judges_of_the_job(head).into_iter().find(|&judge| {
        reads_same_boards(head, judge, &boards) && fits(head, judge) && is_mostly_valid(head, judge)
    })
}

/// Whether the first cases of the head, read in this format, are these `boards`.
fn reads_same_boards(head: &Head, format: Format, boards: &Boards) -> bool {
    let Ok(layout) = head.layout(format) else {
        return false;
    };
    let others = head.trial_boards(&layout);
    // Two readings may leave different last cases unfinished where a trial ends.
    let compared = boards.len().min(others.len());
    (0..compared).all(|case| boards.get(case) == others.get(case))
}

/// Whether an input is surely its judge's. One that is only guessed needs a count or an end mark
/// that fits, if its input has either. Until the end of a long input is seen, a count is taken to
/// fit, and an end mark to be missing.
pub(super) fn is_judge_sure(head: &Head, layout: &Layout) -> bool {
    let Some(judge) = layout.format.judge() else {
        return false;
    };
    let is_mark_unseen = judge.end_mark().is_some() && head.extent != Extent::Whole;
    head.hints.names_judge() || (head.fits(layout) && !is_mark_unseen)
}
