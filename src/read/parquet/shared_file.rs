//! One open file that many threads read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};

use crate::base::sync::lock;

/// A file that each reader has its own position in. Clones of a `File` would share one.
#[derive(Clone)]
pub(crate) struct SharedFile {
    file: Arc<Mutex<File>>,
    length: u64,
    position: u64,
}

impl SharedFile {
    pub(super) fn new(file: File) -> io::Result<Self> {
        Ok(Self {
            length: file.metadata()?.len(),
            file: Mutex::new(file).into(),
            position: 0,
        })
    }

    /// Another reader of the file, which starts at this `position`.
    fn at(&self, position: u64) -> Self {
        Self {
            position,
            ..self.clone()
        }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        let length = file.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(self.at(position)))
    }

    fn get_bytes(&self, position: u64, length: usize) -> parquet::errors::Result<Bytes> {
        // A damaged footer may ask for more bytes than there is memory for.
        if length as u64 > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; length];
        self.at(position).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
