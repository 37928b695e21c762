//! What a batch needs to know of the run that it is a part of.

use std::ops::Range;

use super::SavedSearches;
use crate::base::Observer;

/// Where a batch stands in a longer run.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) observer: &'a dyn Observer,
    /// The number of the batch's first case. The cases of a run are numbered from 1.
    pub(crate) first_case: u64,
    /// How far apart the numbers of its cases are.
    pub(crate) stride: u64,
    /// About how many more batches like it are to come.
    pub(crate) batches_to_come: f64,
    /// Where long searches record how far they have come, if the run can be resumed.
    pub(crate) saved: Option<&'a SavedSearches>,
}

impl<'a> Context<'a> {
    /// The context of a batch that is the whole run.
    pub(crate) fn alone(observer: &'a dyn Observer) -> Self {
        Self {
            observer,
            first_case: 1,
            stride: 1,
            batches_to_come: 0.0,
            saved: None,
        }
    }

    /// The number, for people, of the case at `index`.
    pub(crate) fn case(&self, index: usize) -> u64 {
        self.first_case + index as u64 * self.stride
    }

    /// The context for `part` of the `whole` range of cases. Only `batches_to_come` changes: it
    /// counts all the cases after `part`, in batches of the size of `part`.
    pub(super) fn narrowed(self, whole: &Range<usize>, part: &Range<usize>) -> Self {
        let in_later_batches = self.batches_to_come * whole.len() as f64;
        let cases_to_come = in_later_batches + (whole.end - part.end) as f64;
        Self {
            batches_to_come: cases_to_come / part.len() as f64,
            ..self
        }
    }
}
