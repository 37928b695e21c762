//! One input as plain text: a file or a pipe, compressed or not.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, bounded};

use super::Disk;
use super::compression::{Stream, decoded};
use crate::{Error, Observer, Result};

pub(crate) const STANDARD_INPUT: &str = "-";

const BLOCK: usize = 64 << 10;
/// How long a pipe that has given some text is waited on for more.
const PATIENCE: Duration = Duration::from_millis(2);

pub(crate) struct Source {
    pub(crate) name: String,
    feed: Feed,
    /// A regular file's size, and how much of it has been read.
    size: Option<u64>,
    consumed: Arc<AtomicU64>,
    pub(crate) is_finished: bool,
}

enum Feed {
    Direct(Stream),
    /// Blocks from a thread of their own, ending in an empty one. It decodes in parallel, and a
    /// run can end while it is stuck in a read.
    Pumped(Receiver<io::Result<Vec<u8>>>),
}

/// Reads through the seam, and counts.
struct Metered {
    stream: Stream,
    disk: Arc<dyn Disk>,
    consumed: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.disk.read(&mut self.stream, buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => {
                    return read
                        .inspect(|&length| _ = self.consumed.fetch_add(length as u64, Ordering::Relaxed));
                }
            }
        }
    }
}

fn pump(open: impl FnOnce() -> io::Result<Stream> + Send + 'static) -> Result<Feed> {
    let (blocks, receiver) = bounded(16);
    let work = move || {
        let copied = open().and_then(|mut stream| {
            let mut buffer = vec![0; BLOCK];
            loop {
                let length = stream.read(&mut buffer)?;
                if blocks.send(Ok(buffer[..length].to_vec())).is_err() || length == 0 {
                    return Ok(());
                }
            }
        });
        let _ = copied.map_err(|error| blocks.send(Err(error)));
    };
    std::thread::Builder::new().spawn(work).map_err(Error::no_thread)?;
    Ok(Feed::Pumped(receiver))
}

impl Source {
    /// The size of an input if it is a regular file. It is an error if there is no such input.
    pub(crate) fn size_of(path: &Path) -> Result<Option<u64>> {
        if path == Path::new(STANDARD_INPUT) {
            return Ok(None);
        }
        let data = path
            .metadata()
            .and_then(|data| if data.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(data) });
        data.map(|data| data.is_file().then_some(data.len())).map_err(Error::reading(path.display()))
    }

    pub(crate) fn open(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        let is_standard = path == Path::new(STANDARD_INPUT);
        let name = if is_standard { "stdin".into() } else { path.display().to_string() };
        let (size, consumed) = (Self::size_of(path)?, Arc::new(AtomicU64::new(0)));
        let (path, disk, meter) = (path.to_owned(), disk.clone(), consumed.clone());
        let open = move || {
            let stream: Stream =
                if is_standard { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            decoded(Box::new(Metered { stream, disk, consumed: meter }))
        };
        let feed = match size {
            None => pump(|| Ok(open()?.0))?,
            Some(_) => match open().map_err(Error::reading(&name))? {
                (stream, true) => pump(|| Ok(stream))?,
                (stream, false) => Feed::Direct(stream),
            },
        };
        Ok(Self { name, feed, size, consumed, is_finished: false })
    }

    /// Whether it is a pipe or the like, which cannot be read twice.
    pub(crate) fn is_stream(&self) -> bool {
        self.size.is_none()
    }

    /// How many bytes of the file have been read, before any decoding.
    pub(crate) fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }

    /// Appends text until there are `length` bytes or the input ends. A pipe gives at least
    /// something, but is not waited on for the rest.
    pub(crate) fn fill(&mut self, text: &mut Vec<u8>, length: usize, observer: &dyn Observer) -> Result<()> {
        // The more text there is, the more it costs to look through it again for nothing.
        let patience = PATIENCE * (1 + (text.len() >> 16) as u32);
        let mut deadline = None;
        text.reserve(length.saturating_sub(text.len()));
        while text.len() < length && !self.is_finished {
            observer.check()?;
            let before = text.len();
            let read = match &mut self.feed {
                Feed::Direct(stream) => {
                    text.resize(length.min(before + (4 << 20)), 0);
                    stream.read(&mut text[before..]).map(|read| text.truncate(before + read))
                }
                Feed::Pumped(blocks) => {
                    match blocks.recv_deadline(deadline.unwrap_or(Instant::now() + 25 * PATIENCE)) {
                        Ok(block) => block.map(|block| text.extend(block)),
                        Err(RecvTimeoutError::Timeout) if deadline.is_some() => break,
                        Err(RecvTimeoutError::Timeout) => continue,
                        Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("its reader failed")),
                    }
                }
            };
            read.map_err(|error| Error::reading(&self.name)(explained(error)))?;
            self.is_finished = text.len() == before;
            deadline = deadline.or(self.is_stream().then(|| Instant::now() + patience));
        }
        Ok(())
    }
}

fn explained(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::new(error.kind(), "the compressed data is truncated"),
        _ => error,
    }
}
