//! What a build without the feature `parquet` has in its place. No such file can be opened, so
//! nothing else here is ever reached.

use std::fs::File;
use std::io::{self, Read};

use crate::base::Result;

fn unsupported() -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        "this slidemill was built without the feature for Parquet",
    )
}

#[derive(Clone, Default)]
pub(crate) struct TypedRows {}

pub(crate) struct ParquetFile;

impl ParquetFile {
    pub(crate) fn open(_: File, _: &str) -> io::Result<Self> {
        Err(unsupported())
    }

    pub(crate) fn copy_of(_: impl Read, _: &str) -> io::Result<Self> {
        Err(unsupported())
    }

    pub(crate) fn starting_with(&self, _: &[String]) -> Self {
        unreachable!()
    }

    pub(crate) fn names(&self) -> Vec<Vec<u8>> {
        unreachable!()
    }

    pub(crate) fn pandas_note(&self) -> Option<&str> {
        unreachable!()
    }

    pub(crate) fn rows(&self) -> u64 {
        unreachable!()
    }

    pub(crate) fn row_bytes(&self) -> usize {
        unreachable!()
    }

    pub(crate) fn position_of_row(&self, _: u64) -> f64 {
        unreachable!()
    }

    pub(crate) fn write_row_for_digest(&self, _: u64, _: &mut Vec<u8>) {
        unreachable!()
    }

    pub(crate) fn read(
        &self,
        _: &[u64],
        _: &mut TypedRows,
        _: &mut dyn FnMut(&[u8], &[usize]),
    ) -> Result<()> {
        unreachable!()
    }
}
