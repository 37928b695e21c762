//! What a build without the feature `parquet` has in its place. No such file can be opened, so nothing else
//! here is ever reached.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use crate::base::{Observer, Result};
use crate::columns::Values;

pub(crate) fn check_support() -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        "this slidemill was built without the feature for Parquet",
    )
}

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

    pub(crate) fn width(&self) -> usize {
        unreachable!()
    }

    pub(crate) fn rows(&self) -> u64 {
        unreachable!()
    }

    pub(crate) fn row_bytes(&self) -> usize {
        unreachable!()
    }

    pub(crate) fn line_bytes(&self) -> usize {
        unreachable!()
    }

    pub(crate) fn fingerprint(&self) -> &str {
        unreachable!()
    }

    pub(crate) fn position_of_row(&self, _: u64) -> f64 {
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

#[derive(Clone, Debug)]
pub(crate) struct TypedColumn;

impl TypedColumn {
    pub(crate) fn nulls(_: usize) -> Self {
        Self
    }
}

#[derive(Clone, Default)]
pub(crate) struct TypedRows {}

impl TypedRows {
    pub(crate) fn column(&self, _: usize, _: &[usize]) -> Option<TypedColumn> {
        None
    }
}

pub(crate) struct JournalWriter;

impl JournalWriter {
    pub(crate) fn new(_: Vec<String>, _: Option<&ParquetFile>) -> Self {
        unreachable!()
    }

    pub(crate) fn joining(_: Vec<String>, _: OwnTypes) -> Result<Self> {
        unreachable!()
    }

    pub(crate) fn is_typed(&self, _: usize) -> bool {
        unreachable!()
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        unreachable!()
    }

    pub(crate) fn rows(&self, _: &[Values]) -> Vec<u8> {
        unreachable!()
    }

    pub(crate) fn fitted(&self, _: usize, _: &Values) -> Option<TypedColumn> {
        unreachable!()
    }
}

#[derive(Default)]
pub(crate) struct OwnTypes {}

impl OwnTypes {
    pub(crate) fn add_stored(&mut self, _: usize, _: &ParquetFile, _: usize) -> Result<()> {
        unreachable!()
    }

    pub(crate) fn add_text(&mut self, _: usize, _: &str, _: &str) -> Result<()> {
        unreachable!()
    }

    pub(crate) fn close_files(&mut self) {}
}

pub(crate) struct Shards;

impl Shards {
    pub(crate) fn new(_: Vec<Arc<ParquetFile>>, _: bool, _: &dyn Observer) -> Result<Self> {
        unreachable!()
    }

    pub(crate) fn row_bytes(&self) -> usize {
        unreachable!()
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        unreachable!()
    }

    pub(crate) fn entries(&self, _: &[(usize, u64)]) -> Result<Vec<u8>> {
        unreachable!()
    }
}

pub(crate) fn check_has_text(_: &ParquetFile) -> Result<()> {
    unreachable!()
}

pub(crate) fn finish(_: &File, _: &File, _: &str, _: usize, _: &dyn Observer) -> Result<()> {
    unreachable!()
}
