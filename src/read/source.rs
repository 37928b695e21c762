//! A file or a pipe, opened as UTF-8 text or as Parquet.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::Encoding;
use super::compression::Decompressed;
use super::contents::Contents;
use super::parquet::ParquetFile;
use crate::base::disk::Disk;
use crate::base::{Error, Result};

pub(crate) const STANDARD_INPUT: &str = "-";

/// A background thread reads up to so many blocks ahead, of up to this size.
const BLOCKS_AHEAD: usize = 16;
const BLOCK_BYTES: usize = 64 << 10;
/// How long one read waits for a block, and how long once such a wait has been in vain.
const BLOCK_WAIT: Duration = Duration::from_millis(2);
const IDLE_WAIT: Duration = Duration::from_millis(25);

type Stream = Box<dyn Read + Send>;

/// Empty unless an input turns out to be Parquet, and then that file. The thread that opens the
/// input sets it, before a first read of the input succeeds.
pub(super) type FoundParquet = Arc<OnceLock<Arc<ParquetFile>>>;

/// The size of an input, or `None` if it is no regular file, as a pipe is not. It is an error if
/// the input is missing or is a folder.
pub(crate) fn file_size(path: &Path) -> Result<Option<u64>> {
    if path == Path::new(STANDARD_INPUT) {
        return Ok(None);
    }
    let metadata = path.metadata().map_err(Error::reading(path.display()))?;
    if metadata.is_dir() {
        let cause = io::ErrorKind::IsADirectory.into();
        return Err(Error::reading(path.display())(cause));
    }
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// The text of an input. While a pipe has nothing to give, a read fails with `Interrupted`, so that
/// the caller can answer what it has, or stop.
pub(crate) struct Source {
    origin: Origin,
    text: Stream,
}

impl Source {
    /// Opens an input that may be compressed, in another encoding, or Parquet.
    pub(super) fn open(path: &Path, encoding: Encoding, disk: &Arc<dyn Disk>) -> Result<Self> {
        let origin = Origin::new(path, disk)?;
        let text = origin.open_text(encoding)?;
        Ok(Self { origin, text })
    }

    /// Opens an input whose bytes are its text.
    pub(super) fn open_raw(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        let origin = Origin::new(path, disk)?;
        let for_thread = origin.clone();
        let text = in_background(move || for_thread.open_bytes())?;
        Ok(Self { origin, text })
    }

    /// What messages call it.
    pub(super) fn name(&self) -> &str {
        &self.origin.name
    }

    /// Whether it is a pipe or the like, which cannot be read twice.
    pub(super) fn is_pipe(&self) -> bool {
        self.origin.is_pipe
    }

    pub(super) fn found_parquet(&self) -> FoundParquet {
        self.origin.found_parquet.clone()
    }

    /// How many bytes of the file have been read, before any decoding.
    pub(super) fn bytes_read(&self) -> u64 {
        self.origin.bytes_read.load(Ordering::Relaxed)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

/// Where an input is from. Its clones share what is learned in reading it.
#[derive(Clone)]
struct Origin {
    path: PathBuf,
    name: String,
    is_pipe: bool,
    disk: Arc<dyn Disk>,
    bytes_read: Arc<AtomicU64>,
    found_parquet: FoundParquet,
}

impl Origin {
    fn new(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        let name = if path == Path::new(STANDARD_INPUT) {
            "stdin".into()
        } else {
            path.display().to_string()
        };
        Ok(Self {
            path: path.into(),
            name,
            is_pipe: file_size(path)?.is_none(),
            disk: disk.clone(),
            bytes_read: Arc::default(),
            found_parquet: FoundParquet::default(),
        })
    }

    /// Opens the input as UTF-8. A pipe or a compressed file is read on a background thread, and
    /// any other file on the caller's.
    fn open_text(&self, encoding: Encoding) -> Result<Stream> {
        let origin = self.clone();
        if self.is_pipe {
            return in_background(move || origin.contents(origin.open_decompressed()?, encoding));
        }
        let stream = self
            .open_decompressed()
            .map_err(Error::reading(&self.name))?;
        if !stream.is_plain() {
            return in_background(move || origin.contents(stream, encoding));
        }
        let contents = self
            .contents(stream, encoding)
            .map_err(Error::reading(&self.name))?;
        Ok(Box::new(contents))
    }

    /// Opens the input's bytes as they are stored.
    fn open_bytes(&self) -> io::Result<Counted> {
        let stream: Stream = if self.path == Path::new(STANDARD_INPUT) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.path)?)
        };
        Ok(Counted {
            stream,
            disk: self.disk.clone(),
            bytes_read: self.bytes_read.clone(),
        })
    }

    fn open_decompressed(&self) -> io::Result<Decompressed<Counted>> {
        Decompressed::new(self.open_bytes()?)
    }

    /// Decodes the `stream` of this input, or sets `found_parquet` if it is Parquet.
    fn contents(
        &self,
        stream: Decompressed<Counted>,
        encoding: Encoding,
    ) -> io::Result<Contents<Counted>> {
        let regular_file = (!self.is_pipe).then_some(self.path.as_path());
        Contents::new(
            stream,
            &self.name,
            encoding,
            regular_file,
            &self.found_parquet,
        )
    }
}

/// Reads through the [`Disk`], and counts the bytes.
struct Counted {
    stream: Stream,
    disk: Arc<dyn Disk>,
    bytes_read: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.disk.read(&mut self.stream, buffer)?;
        self.bytes_read.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// Some bytes from a background thread, or the error that ended it. An empty block is the end.
type Block = io::Result<Vec<u8>>;

/// Opens and reads a stream on a thread of its own. So decompression runs in parallel, and a run
/// can end while a read of a pipe is blocked.
fn in_background<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Result<Stream> {
    let (sender, blocks) = bounded(BLOCKS_AHEAD);
    let copy = move || {
        if let Err(error) = open().and_then(|stream| send_blocks(stream, &sender)) {
            // If the receiver has gone, nobody needs to hear of the error.
            sender.send(Err(error)).ok();
        }
    };
    thread::Builder::new()
        .spawn(copy)
        .map_err(Error::no_thread)?;
    Ok(Box::new(Blocks {
        blocks,
        current: Cursor::default(),
        is_idle: false,
    }))
}

/// Sends all of a stream, unless the receiver goes first.
fn send_blocks(mut stream: impl Read, sender: &Sender<Block>) -> io::Result<()> {
    let mut buffer = vec![0; BLOCK_BYTES];
    loop {
        let length = match stream.read(&mut buffer) {
            Ok(length) => length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let has_receiver = sender.send(Ok(buffer[..length].to_vec())).is_ok();
        if length == 0 || !has_receiver {
            return Ok(());
        }
    }
}

/// The blocks that a background thread has read.
struct Blocks {
    blocks: Receiver<Block>,
    current: Cursor<Vec<u8>>,
    /// Whether the last wait for a block timed out. The next can then be longer.
    is_idle: bool,
}

impl Blocks {
    /// Waits briefly for the next block. It fails with `Interrupted` if none comes.
    fn next_block(&mut self) -> Block {
        let wait = if self.is_idle { IDLE_WAIT } else { BLOCK_WAIT };
        let received = self.blocks.recv_timeout(wait);
        self.is_idle = received.is_err();
        match received {
            Ok(block) => block,
            Err(RecvTimeoutError::Timeout) => Err(io::ErrorKind::Interrupted.into()),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("its reader failed")),
        }
    }
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.current.position() == self.current.get_ref().len() as u64;
        if is_used_up {
            self.current = Cursor::new(self.next_block()?);
        }
        self.current.read(buffer)
    }
}
