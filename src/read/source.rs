//! A file or a pipe, opened as UTF-8 text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError, bounded};

use super::Encoding;
use super::compression::Decompressed;
use super::contents::Contents;
use super::table::ParquetFile;
use crate::base::disk::Disk;
use crate::base::{Error, Result};

pub(crate) const STANDARD_INPUT: &str = "-";

type Stream = Box<dyn Read + Send>;

/// The Parquet file that an input is, which is known once its first text has been read.
pub(super) type FoundParquet = Arc<OnceLock<Arc<ParquetFile>>>;

/// The size of an input if it is a regular file. It is an error if there is no such input.
pub(crate) fn file_size(path: &Path) -> Result<Option<u64>> {
    if path == Path::new(STANDARD_INPUT) {
        return Ok(None);
    }
    let data = path.metadata().and_then(|data| {
        if data.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            Ok(data)
        }
    });
    data.map(|data| data.is_file().then_some(data.len()))
        .map_err(Error::reading(path.display()))
}

/// The text of an input. While a pipe has nothing to give, a read fails with `Interrupted`, so that
/// the caller can answer what it has, or stop.
pub(crate) struct Source {
    text: Stream,
    is_pipe: bool,
    bytes_read: Arc<AtomicU64>,
    pub(super) parquet: FoundParquet,
}

impl Source {
    /// Opens an input, and returns it with its name for messages. If it `is_raw`, its bytes are its text.
    pub(super) fn open(
        path: &Path,
        is_raw: bool,
        encoding: Encoding,
        disk: &Arc<dyn Disk>,
    ) -> Result<(String, Self)> {
        let is_standard = path == Path::new(STANDARD_INPUT);
        let name = if is_standard {
            "stdin".into()
        } else {
            path.display().to_string()
        };
        let (is_pipe, bytes_read) = (file_size(path)?.is_none(), Arc::new(AtomicU64::new(0)));
        let parquet = FoundParquet::default();
        let contents = {
            let (path, name, parquet) = (path.to_owned(), name.clone(), parquet.clone());
            move |stream| {
                let reopen = || File::open(&path);
                let contents =
                    Contents::new(stream, &name, encoding, (!is_pipe).then_some(&reopen as _))?;
                contents.parquet().map(|file| parquet.set(file));
                Ok(contents)
            }
        };
        let (path, disk, counter) = (path.to_owned(), disk.clone(), bytes_read.clone());
        let raw = move || -> io::Result<Counted> {
            let stream: Stream = if is_standard {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(path)?)
            };
            Ok(Counted {
                stream,
                disk,
                counter,
            })
        };
        let text = if is_raw {
            in_background(raw)?
        } else if is_pipe {
            in_background(move || contents(Decompressed::new(raw()?)?))?
        } else {
            match raw()
                .and_then(Decompressed::new)
                .map_err(Error::reading(&name))?
            {
                plain @ Decompressed::Plain(_) => {
                    Box::new(contents(plain).map_err(Error::reading(&name))?)
                }
                compressed => in_background(move || contents(compressed))?,
            }
        };
        Ok((
            name,
            Self {
                text,
                is_pipe,
                bytes_read,
                parquet,
            },
        ))
    }

    /// Whether it is a pipe or the like, which cannot be read twice.
    pub(super) fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// How many bytes of the file have been read, before any decoding.
    pub(super) fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

/// Reads through the [`Disk`], and counts the bytes.
struct Counted {
    stream: Stream,
    disk: Arc<dyn Disk>,
    counter: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.disk.read(&mut self.stream, buffer)?;
        self.counter.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// Opens and reads a stream on a thread of its own. So decompression runs in parallel, and a run can
/// end while a read of a pipe is blocked.
fn in_background<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Result<Stream> {
    let (sender, blocks) = bounded(16);
    let copy = move || {
        let copied = open().and_then(|mut stream| {
            let mut buffer = vec![0; 64 << 10];
            loop {
                let length = match stream.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read?,
                };
                if sender.send(Ok(buffer[..length].to_vec())).is_err() || length == 0 {
                    return Ok(());
                }
            }
        });
        let _ = copied.map_err(|error| sender.send(Err(error)));
    };
    std::thread::Builder::new()
        .spawn(copy)
        .map_err(Error::no_thread)?;
    Ok(Box::new(Blocks {
        blocks,
        current: Cursor::default(),
        is_idle: false,
    }))
}

/// The blocks that a background thread has read. An empty block is the end.
struct Blocks {
    blocks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    /// Whether the last wait for a block timed out. The next can then be longer.
    is_idle: bool,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let block = self
                .blocks
                .recv_timeout(Duration::from_millis(if self.is_idle { 25 } else { 2 }));
            self.is_idle = block.is_err();
            self.current = Cursor::new(match block {
                Ok(block) => block?,
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("its reader failed"));
                }
            });
        }
        self.current.read(buffer)
    }
}
