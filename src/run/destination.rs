//! Where the user wants results to go, and what the name says about them.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::{Shard, UnfinishedRun};
use crate::base::disk::{Disk, RealDisk, draft_of};
use crate::base::error::OutputError;
use crate::base::{Error, Result};
use crate::read::{Compression, STANDARD_INPUT};
use crate::write::Output;

/// Extensions that promise a format which results cannot be written in.
const OTHER_FORMATS: &[&str] = &[
    "7z",
    "arrow",
    "avro",
    "bz2",
    "db",
    "doc",
    "docx",
    "feather",
    "h5",
    "hdf5",
    "htm",
    "html",
    "ipc",
    "jpg",
    "lz4",
    "mat",
    "npy",
    "npz",
    "ods",
    "orc",
    "pdf",
    "pickle",
    "pkl",
    "png",
    "pt",
    "rds",
    "safetensors",
    "sqlite",
    "svg",
    "tar",
    "tgz",
    "xls",
    "xlsm",
    "xlsx",
    "xml",
    "xz",
    "yaml",
    "yml",
    "zip",
];

/// A path that starts with one of these may be a file that this process has open.
const DESCRIPTOR_PATHS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// A longer chain of symbolic links is taken for a loop, as it is by Linux.
const MAX_LINKS: usize = 40;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);

/// Where a run's results go, and which part of the run this is.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct Destination {
    /// Write to FILE, which appears only when it is complete. A name that ends in .gz or .zst is
    /// compressed
    #[cfg_attr(
        feature = "cli",
        arg(short = 'o', long = "output", value_name = "FILE")
    )]
    pub file: Option<PathBuf>,

    /// What becomes of an interrupted run that was writing to that file.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub unfinished: UnfinishedRun,

    /// Take only every Nth case, starting at the Ith. The merge command joins the N parts. With
    /// --resume, a part that is finished is skipped
    #[cfg_attr(feature = "cli", arg(long, value_name = "I/N"))]
    pub shard: Option<Shard>,

    /// The time between checkpoints.
    #[cfg_attr(feature = "cli", arg(skip = CHECKPOINT_INTERVAL))]
    pub(crate) interval: Duration,
}

impl Default for Destination {
    fn default() -> Self {
        Self {
            file: None,
            unfinished: UnfinishedRun::default(),
            shard: None,
            interval: CHECKPOINT_INTERVAL,
        }
    }
}

/// What kind of thing a destination is, which decides how it is written.
pub(crate) enum Place<'a> {
    /// The caller's stream, a device or a FIFO, which is written as results come.
    Stream {
        name: String,
        stream: Box<dyn Write + 'a>,
    },
    /// A regular file, which must appear whole or not at all.
    File(PathBuf),
}

impl Destination {
    pub(crate) fn resumes(&self) -> bool {
        self.unfinished == UnfinishedRun::Resume
    }

    /// Whether a run left work behind that [`UnfinishedRun::Resume`] would go on with.
    pub fn is_unfinished(&self) -> bool {
        self.file
            .as_deref()
            .is_some_and(|file| beside(&resolved(file), ".resume").exists())
    }

    pub(crate) fn compression(&self) -> Compression {
        self.file
            .as_deref()
            .map_or(Compression::None, Compression::of_name)
    }

    /// The extension that names the file's format, in lower case: `csv` for `out.CSV.gz`.
    pub(crate) fn extension(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        let name = if self.compression() == Compression::None {
            file
        } else {
            Path::new(file.file_stem()?)
        };
        Some(name.extension()?.to_str()?.to_ascii_lowercase())
    }

    /// The format that the file's name promises, if it promises one.
    pub(crate) fn named_output(&self) -> Result<Option<Output>> {
        let Some(extension) = self.extension() else {
            return Ok(None);
        };
        if OTHER_FORMATS.contains(&extension.as_str()) {
            return Err(OutputError::UnwritableExtension { extension }.into());
        }
        Ok(match extension.as_str() {
            "ndjson" => Some(Output::Jsonl),
            "pq" => Some(Output::Parquet),
            name if Output::TABLES.contains(&name) => Some(name.parse()?),
            _ => None,
        })
    }

    /// The format that was `asked` for, or else the one that the file's name promises, or else CSV.
    pub(crate) fn output(&self, asked: Option<Output>) -> Result<Output> {
        let output = match asked {
            Some(output) => output,
            None => self.named_output()?.unwrap_or(Output::Csv),
        };
        if output == Output::Parquet {
            if !cfg!(feature = "parquet") {
                return Err(OutputError::NoParquet.into());
            }
            if self.compression() != Compression::None {
                return Err(OutputError::CompressedParquet.into());
            }
        }
        Ok(output)
    }

    /// Opens the destination if it is a stream, and else finds the file that it leads to. `stream`
    /// is used if no file is named, or `-` is. It is an error if the file is one of the `inputs`.
    pub(crate) fn open<'a>(
        &self,
        stream: &'a mut dyn Write,
        inputs: &[PathBuf],
    ) -> Result<Place<'a>> {
        let path = match &self.file {
            Some(path) if path != Path::new("-") => path,
            _ => {
                let name = "the output".into();
                let stream = Box::new(stream);
                return Ok(Place::Stream { name, stream });
            }
        };
        let name = path.display().to_string();
        if is_stream(path) {
            let device = File::options()
                .append(true)
                .open(path)
                .map_err(Error::writing(&name))?;
            let stream = Box::new(device);
            return Ok(Place::Stream { name, stream });
        }
        let target = resolved(path);
        if target.is_symlink() {
            return Err(OutputError::LinkLoop { file: name }.into());
        }
        refuse_inputs(&target, inputs)?;
        Ok(Place::File(target))
    }
}

/// Whether `path` is a device, a FIFO or one of this process's open files. Those must be written,
/// and not replaced.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = DESCRIPTOR_PATHS.iter().any(|start| path.starts_with(start));
    is_descriptor || path.metadata().is_ok_and(|data| !data.is_file())
}

/// `path` with a suffix on its name.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Where `path` leads, even if no file is there yet. A link is written through, not replaced.
/// The result is still a link only if the links form a loop.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        // A relative target starts from the link's folder. An absolute one replaces the whole path.
        path.pop();
        path.push(target);
    }
    path
}

/// It is an error if the `output`, or a file that a run keeps beside it, is one of the `inputs`.
fn refuse_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    for suffix in ["", ".partial", ".resume", ".shard"] {
        let path = beside(output, suffix);
        let Some(written) = handle_of(&path) else {
            continue;
        };
        if inputs
            .iter()
            .any(|input| handle_of(input).as_ref() == Some(&written))
        {
            let file = path.display().to_string();
            return Err(OutputError::IsAnInput { file }.into());
        }
    }
    Ok(())
}

/// What tells a regular file, or standard input, from every other file, whatever its name.
fn handle_of(path: &Path) -> Option<Handle> {
    if path == Path::new(STANDARD_INPUT) {
        Handle::stdin().ok()
    } else if path.is_file() {
        Handle::from_path(path).ok()
    } else {
        None
    }
}

/// An output that is made in one piece, and so has nothing to resume.
pub(crate) struct WholeOutput<'a> {
    place: Place<'a>,
    compression: Compression,
}

impl<'a> WholeOutput<'a> {
    /// Refuses a destination that cannot be written, so that no work is spent on it.
    pub(crate) fn open(
        destination: &Destination,
        stream: &'a mut dyn Write,
        inputs: &[PathBuf],
    ) -> Result<Self> {
        let place = destination.open(stream, inputs)?;
        if let Place::File(path) = &place {
            // Making a temporary file there shows that it can be written. The file is dropped at
            // once.
            draft_of(path).map_err(Error::writing(path.display()))?;
        }
        Ok(Self {
            place,
            compression: destination.compression(),
        })
    }

    /// Writes the whole output, compressed if its name asks for that.
    pub(crate) fn write(self, text: impl Into<Vec<u8>>) -> Result<()> {
        let bytes = self.compression.compress(text.into());
        match self.place {
            Place::Stream { name, mut stream } => {
                stream.write_all(&bytes).map_err(Error::writing(&name))?;
                stream.flush().map_err(Error::writing(&name))
            }
            Place::File(path) => RealDisk
                .replace(&path, &bytes)
                .map_err(Error::writing(path.display())),
        }
    }
}
