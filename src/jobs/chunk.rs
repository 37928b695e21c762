//! What a run's reader hands to its workers.

use std::sync::Arc;

use super::deliver::Piece;
use crate::format::{Cases, Cut, Layout, Pick};
use crate::pipeline::Digest;
use crate::solver::Context;
use crate::{Catalog, Observer};

/// One input, with what its job has prepared for it.
pub(super) struct Opened<T> {
    pub(super) name: String,
    pub(super) layout: Layout,
    pub(super) job: T,
}

/// Some whole cases, as text.
pub(super) struct Chunk<T> {
    pub(super) input: Arc<Opened<T>>,
    pub(super) text: Vec<u8>,
    pub(super) cut: Cut,
    pub(super) first_line: u64,
    pub(super) pick: Pick,
    /// The number of its first picked case, and of its last case of all.
    pub(super) first_case: u64,
    pub(super) last_case: u64,
    pub(super) piped: Digest,
    pub(super) expected: Option<u64>,
}

impl<T> Chunk<T> {
    pub(super) fn parse<'a>(&'a self, catalog: &'a Catalog, must_be_searchable: bool) -> Cases<'a> {
        let mut cases = Cases::new(&self.text, self.first_line, catalog, must_be_searchable);
        self.input.layout.reader.parse(&self.cut, self.pick, &mut cases);
        cases
    }

    pub(super) fn context<'a>(&self, observer: &'a dyn Observer) -> Context<'a> {
        // A pipe that has given so many cases will probably give as many again.
        let to_come = self
            .expected
            .map_or(self.last_case - self.cut.cases as u64, |all| all.saturating_sub(self.last_case));
        let more = to_come as f64 / self.cut.cases.max(1) as f64;
        Context {
            observer,
            first_case: self.first_case,
            stride: self.pick.stride as u64,
            batches_to_come: more,
        }
    }

    /// An empty piece that takes the run past the first `picked` of the chunk's picked cases.
    pub(super) fn piece_through(&self, picked: usize) -> Piece {
        let through = (self.first_case + (picked * self.pick.stride) as u64 - 1).min(self.last_case);
        Piece { through, piped: Some(self.piped.clone()), expected: self.expected, ..Piece::default() }
    }
}

/// What the reader hands to the workers.
pub(super) enum Item<T> {
    Chunk(Chunk<T>),
    /// A piece that needs no work.
    Ready(Piece),
}
