//! `merge`: the shards of a run, dealt back into one result.

use std::collections::VecDeque;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use super::deliver::{Delivery, Piece, Plumbing, Summary};
use crate::format::csv_records;
use crate::pipeline::{Destination, Framing, Identity, Manifest, Source};
use crate::{Error, Observer, Result};

/// How much of each part is read at a time.
const BLOCK: usize = 32 << 10;

/// Joins the `parts` of a sharded run, in any order, into the bytes of the single run. They go to
/// `stream` unless the destination names a file.
///
/// A missing, repeated, changed or foreign part is an error, before anything is written.
pub fn merge(
    parts: &[PathBuf],
    destination: &Destination,
    stream: &mut dyn Write,
    observer: &dyn Observer,
) -> Result<Summary> {
    let parts = in_order(parts, observer)?;
    let (framing, cases) = (parts[0].1.framing, parts[0].1.cases);
    refuse_destination(destination, &parts)?;
    let paths: Vec<PathBuf> = parts.into_iter().map(|(path, _)| path.clone()).collect();

    let (plumbing, mut identity) = (Plumbing::new(1), Identity::default());
    identity.set("the command", Some("merge"));
    let open = |path: &PathBuf| {
        Source::open(path, &plumbing.disk).map(|source| Part {
            source,
            text: Vec::new(),
            records: VecDeque::new(),
            rest: 0,
        })
    };
    let parts = paths.iter().map(open).collect::<Result<_>>()?;
    let mut delivery = Delivery::open(destination, stream, identity, &paths, &plumbing, observer)?;
    let (done, needs_header) = (delivery.progress().cases, framing == Framing::Csv);
    let mut dealer =
        Dealer { parts, framing, needs_header, next: 0, done, cases, piece_bytes: plumbing.chunk_bytes };
    let work = |piece, _: &dyn Observer, send: &mut dyn FnMut(Piece)| {
        send(piece);
        Ok(())
    };
    let outcome = delivery.run(|observer| dealer.next(observer), work);
    delivery.close(outcome.map(|()| framing))
}

fn refuse_destination(destination: &Destination, parts: &[(&PathBuf, Manifest)]) -> Result<()> {
    let written = parts[0].1.identity.options.get("--to").map_or("", String::as_str);
    let named = destination.extension().map(|extension| extension.replace("ndjson", "jsonl"));
    let is_manifest = |file: &PathBuf| {
        parts.iter().any(|(part, _)| same_file::is_same_file(file, Manifest::path(part)).unwrap_or(false))
    };
    Err(Error::Usage(match (named.as_deref(), written) {
        _ if destination.shard.is_some() => "a merge has no shards".into(),
        _ if destination.file.as_ref().is_some_and(is_manifest) => {
            "a part's manifest cannot be the output".into()
        }
        (Some(named @ "csv"), "jsonl") | (Some(named @ "jsonl"), "csv") => {
            format!("the parts are {written}, which merge cannot turn into {named}")
        }
        _ => return Ok(()),
    }))
}

/// The parts by shard, if they are all of one run and whole.
fn in_order<'a>(paths: &'a [PathBuf], observer: &dyn Observer) -> Result<Vec<(&'a PathBuf, Manifest)>> {
    // `part*` matches the manifests too.
    let is_manifest = |path: &&PathBuf| {
        path.extension() == Some("shard".as_ref()) && paths.contains(&path.with_extension(""))
    };
    let parts = paths
        .iter()
        .filter(|path| !is_manifest(path))
        .map(|path| Source::size_of(path).and(Manifest::of(path)).map(|manifest| (path, manifest)));
    let mut parts: Vec<_> = parts.collect::<Result<_>>()?;
    parts.sort_by_key(|(_, manifest)| manifest.shard.index);
    let refuse = |reason: String| Err(Error::Usage(reason));
    let Some((first_path, first)) = parts.first() else {
        return refuse("there are no parts to merge".into());
    };
    for (path, manifest) in &parts {
        if let Some(difference) = manifest.difference(first) {
            return refuse(format!(
                "{} is of another run than {}: {difference}",
                path.display(),
                first_path.display()
            ));
        }
    }
    if let Some([(one, manifest), (other, _)]) =
        parts.windows(2).find(|pair| pair[0].1.shard == pair[1].1.shard)
    {
        return refuse(format!(
            "{} and {} are both shard {}",
            one.display(),
            other.display(),
            manifest.shard
        ));
    }
    let (count, present) = (
        first.shard.count,
        parts.iter().zip(1..).take_while(|((_, part), index)| part.shard.index == *index).count(),
    );
    if (present as u64) < count {
        return refuse(format!(
            "shard {}/{count} is missing; {} of {count} are here",
            present + 1,
            parts.len()
        ));
    }
    for (path, manifest) in &parts {
        if !manifest.describes(path, observer)? {
            return refuse(format!("{} has changed since its run wrote it", path.display()));
        }
    }
    Ok(parts)
}

struct Part {
    source: Source,
    text: Vec<u8>,
    /// The whole records in `text` that have not been taken, and where the rest starts.
    records: VecDeque<Range<usize>>,
    rest: usize,
}

impl Part {
    /// The next CSV record, or line, with its line break.
    fn record(&mut self, framing: Framing, observer: &dyn Observer) -> Result<&[u8]> {
        loop {
            if let Some(record) = self.records.pop_front() {
                return Ok(&self.text[record.start..=record.end]);
            }
            if self.source.is_finished {
                return Err(Error::Usage(format!(
                    "{} has fewer rows than its manifest says",
                    self.source.name
                )));
            }
            self.text.drain(..self.rest);
            let length = BLOCK + 2 * self.text.len();
            self.source.fill(&mut self.text, length, observer)?;
            self.rest = 0;
            if framing == Framing::Csv {
                (self.rest, _) = csv_records(&self.text, b',', |record| self.records.push_back(record));
            } else {
                let ends = memchr::memchr_iter(b'\n', &self.text);
                self.records.extend(ends.map(|end| std::mem::replace(&mut self.rest, end + 1)..end));
            }
        }
    }
}

/// Takes a row from each part in turn.
struct Dealer {
    parts: Vec<Part>,
    framing: Framing,
    needs_header: bool,
    /// How many rows have been dealt, how many an earlier run wrote, and how many there are.
    next: u64,
    done: u64,
    cases: u64,
    piece_bytes: usize,
}

impl Dealer {
    fn next(&mut self, observer: &dyn Observer) -> Result<Option<Piece>> {
        let framing = self.framing;
        if std::mem::take(&mut self.needs_header) {
            let headers =
                self.parts.iter_mut().map(|part| part.record(framing, observer).map(<[u8]>::to_vec));
            return Ok(headers.collect::<Result<Vec<_>>>()?.pop().map(Piece::header));
        }
        let (lines, separated) =
            if let Framing::Lines { lines, separated } = framing { (lines, separated) } else { (1, false) };
        let (mut piece, count) =
            (Piece { expected: Some(self.cases), ..Piece::default() }, self.parts.len() as u64);
        while self.next < self.cases && piece.text.len() < self.piece_bytes {
            let part = &mut self.parts[(self.next % count) as usize];
            if separated && self.next >= count {
                part.record(framing, observer)?;
            }
            piece.text.extend((separated && self.next > 0).then_some(b'\n'));
            for _ in 0..lines {
                piece.text.extend_from_slice(part.record(framing, observer)?);
            }
            self.next += 1;
            if self.next <= self.done {
                piece.text.clear();
            } else {
                (piece.rows, piece.through) = (piece.rows + 1, self.next);
            }
        }
        Ok((piece.rows > 0).then_some(piece))
    }
}
