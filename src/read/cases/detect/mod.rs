//! Tells an input's format from its head, and so how to read it.
//!
//! The *head* is the start of the input. A *layout* is one way to read it, and a *trial* counts the
//! valid cases that a layout finds at the start of the head.

mod judges;
mod rules;
#[cfg(test)]
mod tests;
mod waiting;

use super::Layout;
use super::doubts::{refuse_doubts, refuse_json_after_text};
use super::head::{Head, Trial};
use crate::base::error::ContentError;
use crate::read::Format;
use crate::read::chunk::Flaw;

/// The layout of an input, or `None` if more of it must be seen.
pub(super) fn detect(head: &Head) -> Result<Option<Layout>, Flaw> {
    let format = rules::likeliest_format(head);
    let format = judges::judge_of_the_graded_text(head, format).unwrap_or(format);
    // An error in this result is reported only after the next three checks. More text may put it
    // right, and those checks have better advice.
    let layout = head.layout(format);
    if waiting::needs_more_text(head, format, layout.as_ref().ok()) {
        return Ok(None);
    }
    refuse_judge_of_another_puzzle(head, format)?;
    refuse_json_after_text(head, format, layout.as_ref().ok())?;
    let mut layout = layout?;

    refuse_doubts(head, &layout)?;
    layout.is_judge_sure = judges::is_judge_sure(head, &layout);
    if let Err(cause) = layout.add_folders(head.hints) {
        return Err(Flaw::at(0, ContentError::InFolders { cause }));
    }
    Ok(Some(layout))
}

/// Refuses a judge's format whose boards cannot be those of the puzzle that the user has named. The
/// catalog then has no puzzle for the judge's rows.
fn refuse_judge_of_another_puzzle(head: &Head, format: Format) -> Result<(), Flaw> {
    if let Some(judge) = format.judge()
        && !judge.rows.is_empty()
        && let Err(cause) = head.hints.catalog.puzzle_for(judge.rows)
    {
        return Err(Flaw::at(0, ContentError::JudgeOfAnotherPuzzle { cause }));
    }
    Ok(())
}

/// What the head holds if it is read in this format. It has no cases if it cannot be read so.
fn trial(head: &Head, format: Format) -> Trial {
    match head.layout(format) {
        Ok(layout) => head.trial(&layout),
        Err(_) => Trial::default(),
    }
}

fn valid_share(head: &Head, format: Format) -> f64 {
    trial(head, format).valid_share()
}

fn is_mostly_valid(head: &Head, format: Format) -> bool {
    trial(head, format).is_mostly_valid()
}

/// Whether the head can be read in this format, and agrees with any count or end mark that it has.
fn fits(head: &Head, format: Format) -> bool {
    head.layout(format).is_ok_and(|layout| head.fits(&layout))
}
