//! A recipe's cases, streamed to a file.

use std::io::Write;
use std::path::PathBuf;

use super::dealer::{Dealer, Seen};
use super::writer::Writer;
use super::{Generated, Recipe};
use crate::jobs::Input;
use crate::jobs::chunk::Item;
use crate::jobs::chunks::Chunks;
use crate::jobs::deliver::{Delivery, Piece, Plumbing, Summary};
use crate::pipeline::{Destination, Framing, Identity, Shard};
use crate::{Error, Event, Format, Goal, Job, Observer, Output, Result, Solver};

/// A [`Recipe`], written in an input format. Memory is flat unless the boards are to be unique.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRun {
    /// The cases.
    pub recipe: Recipe,
    /// Files, in any input format, whose boards must not be among them.
    pub exclude: Vec<PathBuf>,
    /// Where they go.
    pub destination: Destination,
    /// Their format; `None` for what the destination's name says, or CSV.
    pub format: Option<Format>,
}

/// What the reader hands to the workers.
enum Work {
    Header,
    /// Some cases, and their boards if those had to be dealt in order.
    Cases(Vec<u64>, Option<Generated>),
}

impl GenerateRun {
    /// A run that writes CSV to the caller's stream.
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, exclude: Vec::new(), destination: Destination::default(), format: None }
    }

    /// Makes the cases. They go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let is_json = self.destination.output(None) == Output::Jsonl;
        let format = self.format.unwrap_or(if is_json { Format::Jsonl } else { Format::Csv });
        let writer = Writer::new(format, self.recipe.depth.is_some());
        writer.check(&self.recipe.puzzle)?;
        if self.destination.shard.is_some() && writer.framing().is_none() {
            return Err(Error::Usage(format!(
                "{} cannot be merged: --shard needs --to csv, jsonl or lines",
                format.name()
            )));
        }
        writer.doubt(&self.recipe.puzzle).inspect(|doubt| observer.notice(Event::Warning(doubt)));
        let plumbing = Plumbing::new(solver.threads());
        let excluded = self.excluded(solver, &plumbing, observer)?;
        let identity = self.identity(format, &excluded);
        let mut delivery =
            Delivery::open(&self.destination, stream, identity, &self.exclude, &plumbing, observer)?;
        let outcome = Dealer::new(&self.recipe, solver, excluded, observer)
            .and_then(|dealer| self.deliver(&dealer, &writer, &mut delivery));
        delivery.close(outcome.map(|()| writer.framing().unwrap_or(Framing::Csv)))
    }

    fn identity(&self, format: Format, excluded: &Seen) -> Identity {
        let Recipe { puzzle, count, seed, depth, unique, unsolvable, .. } = &self.recipe;
        let mut identity = Identity::default();
        identity.set("the command", Some("generate"));
        identity.set("--puzzle", Some(puzzle.shape()));
        // A drawing of the goal could be a hundred megabytes.
        let goal = xxhash_rust::xxh3::xxh3_64(puzzle.to_string().as_bytes());
        identity.set("the hash of --goal", Some(format!("{goal:016x}")));
        identity.set("--count", Some(count));
        identity.set("--seed", Some(seed));
        identity.set("--depth", depth.as_ref().map(|range| format!("{}..{}", range.start(), range.end())));
        identity.set("--unique", unique.then_some("given"));
        // A pipe has no digest of its own.
        identity
            .set("the hash of --exclude", (excluded.len() > 0).then(|| format!("{:016x}", excluded.hash())));
        identity.set("--unsolvable", Some(unsolvable));
        identity.set("--to", Some(format.name()));
        identity
    }

    fn excluded(&self, solver: &Solver, plumbing: &Plumbing, observer: &dyn Observer) -> Result<Seen> {
        let (puzzle, mut excluded) = (&self.recipe.puzzle, Seen::default());
        for file in &self.exclude {
            let input =
                Input { files: vec![file.clone()], goal: Goal::Drawn(puzzle.clone()), ..Input::default() };
            let catalog = input.catalog()?;
            let mut chunks = Chunks::new(
                &input,
                &catalog,
                Job::Solve,
                Output::Jsonl,
                &|_, _| Ok(((), Vec::new())),
                plumbing,
            )?;
            let (mut cases, mut invalid, mut first_fault) = (0, 0, None);
            while let Some(item) = chunks.next(observer)? {
                let Item::Chunk(chunk) = item else { continue };
                let boards = chunk.parse(&catalog, false).boards;
                cases += boards.len();
                for fault in boards.iter().filter_map(Result::err) {
                    invalid += 1;
                    first_fault.get_or_insert_with(|| fault.message(&chunk.input.name));
                }
                Seen::check_room(excluded.len() + boards.len() as u64, "--exclude", solver)?;
                excluded.add(puzzle, &boards);
            }
            // A file may mix sizes, but one without a single board of ours is a slip.
            let Some(fault) = first_fault else { continue };
            let message =
                format!("{fault}; {invalid} of the {cases} cases to exclude are no boards of this puzzle");
            if invalid == cases {
                return Err(Error::Usage(message));
            }
            observer.notice(Event::Warning(&message));
        }
        Ok(excluded)
    }

    fn deliver(&self, dealer: &Dealer, writer: &Writer, delivery: &mut Delivery) -> Result<()> {
        let (Recipe { puzzle, count, .. }, shard) =
            (&self.recipe, self.destination.shard.unwrap_or(Shard::WHOLE));
        let (first, mut seen) = (shard.first_after(delivery.progress().cases) - 1, dealer.seen()?);
        let is_wanted = |case: u64| case >= first && (case - first).is_multiple_of(shard.count);
        // Unique boards depend on all before them, even those of an earlier run or another shard.
        let mut batches =
            if seen.is_some() { dealer.batches(0, 1) } else { dealer.batches(first, shard.count) };
        let mut header = Some(Work::Header);
        let read = |observer: &dyn Observer| {
            if header.is_some() {
                return Ok(header.take());
            }
            let Some(cases) = batches.next() else { return Ok(None) };
            let boards = seen.as_mut().map(|seen| dealer.deal(&cases, Some(seen), observer)).transpose()?;
            Ok(Some(Work::Cases(cases, boards)))
        };
        delivery.run(read, |work, observer, send| {
            let Work::Cases(cases, boards) = work else {
                let footer = if *count == 0 { writer.footer() } else { b"" };
                let through = if first < *count { 0 } else { *count };
                send(Piece { through, ..Piece::header([&writer.header(*count), footer].concat()) });
                return Ok(());
            };
            let boards = boards.map_or_else(|| dealer.deal(&cases, None, observer), Ok)?;
            let mut piece = Piece {
                text: Vec::with_capacity(5 * boards.tiles.len()),
                expected: Some(*count),
                ..Piece::default()
            };
            let dealt = cases.iter().zip(boards.tiles.chunks(puzzle.cells()).zip(boards.steps));
            for (&case, (tiles, steps)) in dealt.filter(|(case, _)| is_wanted(**case)) {
                writer.write(puzzle, tiles, steps, &mut piece.text);
                (piece.rows, piece.through) = (piece.rows + 1, case.saturating_add(shard.count).min(*count));
            }
            piece.text.extend(if piece.through == *count { writer.footer() } else { b"" });
            send(piece);
            Ok(())
        })
    }
}
