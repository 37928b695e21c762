//! What a run reads.

use std::path::PathBuf;

use crate::pipeline::{Identity, STANDARD_INPUT};
use crate::{Catalog, Format, Goal, Result, Shape};

/// Files of cases, and what is known about them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// The files, in order. None, or `-`, is standard input.
    pub files: Vec<PathBuf>,
    /// Their format; `None` to detect each one's.
    pub format: Option<Format>,
    /// The shape of every board; `None` to take each one's as written.
    pub shape: Option<Shape>,
    /// The goal.
    pub goal: Goal,
    /// The column of the boards, or `FIRST..LAST` for columns of cells; `None` to find it.
    pub board_column: Option<String>,
}

impl Input {
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        if self.files.is_empty() { vec![STANDARD_INPUT.into()] } else { self.files.clone() }
    }

    pub(crate) fn catalog(&self) -> Result<Catalog> {
        Ok(Catalog::new(self.shape.clone(), self.goal.clone())?)
    }

    pub(super) fn identify(&self, identity: &mut Identity) {
        identity.set("--from", self.format.map(Format::name));
        identity.set("--puzzle", self.shape.as_ref());
        identity.set("--goal", Some(&self.goal).filter(|goal| **goal != Goal::Usual));
        identity.set("--board-column", self.board_column.as_ref());
    }
}
