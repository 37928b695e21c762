//! `generate`: a recipe's cases, streamed to a file.

use std::io::Write;
use std::path::PathBuf;

use super::Resources;
use super::output::{JobOutput, OutputChunk, Summary, Work, table_framing};
use crate::base::{Error, Event, Observer, Result};
use crate::columns::GeneratedColumns;
use crate::engine::generate::{
    BoardSet, DrawnBoards, Generator, Recipe, drawing, named_goal, rows_give_the_shape,
};
use crate::engine::puzzle::{Goal, Puzzle};
use crate::engine::solver::{Solver, any_size};
use crate::read::{CaseFile, DataFile, Encoding, Format, Input, Selection, data_files};
use crate::run::checkpoint::Identity;
use crate::run::{Destination, Shard};
use crate::write::{CaseWriter, Output};

/// A longer drawing of the goal is not repeated in a message.
const MAX_QUOTED_DRAWING: usize = 400;

/// A [`Recipe`], written in an input format. Memory is flat unless the boards are to be unique.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRun {
    /// The cases.
    pub recipe: Recipe,
    /// Files in any input format, or folders of them, whose boards must not be among them.
    pub exclude: Vec<PathBuf>,
    /// The encoding of those files, if they have no byte order mark.
    pub encoding: Encoding,
    /// Where the cases go.
    pub destination: Destination,
    /// Their format; `None` for what the destination's name says, or CSV.
    pub format: Option<Format>,
}

impl GenerateRun {
    /// A run that writes CSV to the caller's stream.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            exclude: Vec::new(),
            encoding: Encoding::default(),
            destination: Destination::default(),
            format: None,
        }
    }

    /// Makes the cases. They go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let format = match self.format.map(|format| (format, format.as_output())) {
            Some((format, None)) => format,
            asked => self
                .destination
                .output(asked.and_then(|(_, output)| output))?
                .name()
                .parse()?,
        };
        let (puzzle, name) = (&self.recipe.puzzle, format.name());
        if self.recipe.id && format.as_output().is_none() {
            return Err(Error::Usage(format!(
                "{name} has no column for --id: use a table, such as --to csv"
            )));
        }
        let columns = GeneratedColumns::new(&self.recipe, format.as_output().is_some());
        let writer = CaseWriter::new(format, &columns.names());
        writer.check(puzzle.shape())?;
        if self.destination.shard.is_some() && !writer.has_record_for_each_case() {
            return Err(Error::Usage(format!(
                "{name} cannot be merged: --shard needs a table, lines or poj1077"
            )));
        }
        if let Some(options) = options_to_read(format, puzzle) {
            observer.notice(Event::Warning(&format!(
                "{name} does not record these boards' puzzle: read them with --from {name} {options}"
            )));
        }
        let (resources, mut excluded) = (Resources::new(solver.threads()), BoardSet::default());
        let mut paths = Vec::new();
        for path in &self.exclude {
            for file in data_files(path)? {
                self.exclude_file(&file, &mut excluded, solver, &resources, observer)?;
                paths.push(file.path);
            }
        }
        let identity = self.identity(format, &columns, &excluded)?;
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            identity,
            &paths,
            &resources,
            observer,
        )?;
        let outcome = Generator::new(&self.recipe, solver, excluded, observer)
            .and_then(|generator| self.write(&generator, &columns, &writer, &mut output));
        output.close(outcome.map(|()| table_framing(format.as_output().unwrap_or(Output::Jsonl))))
    }

    fn identity(
        &self,
        format: Format,
        columns: &GeneratedColumns,
        excluded: &BoardSet,
    ) -> Result<Identity> {
        let Recipe {
            puzzle,
            count,
            seed,
            walks,
            unique,
            at_most,
            id,
            unsolvable,
            ..
        } = &self.recipe;
        let mut identity = Identity::of_command("generate");
        identity.set("--puzzle", Some(puzzle.shape()));
        // A drawing of the goal could be a hundred megabytes.
        let goal = xxhash_rust::xxh3::xxh3_64(puzzle.to_string().as_bytes());
        identity.set("the hash of --goal", Some(format!("{goal:016x}")));
        identity.set("--count", Some(count));
        identity.set("--seed", Some(seed));
        identity.set("--depth", as_ranges(&self.recipe.all_depths()?));
        identity.set("--walk", as_ranges(walks));
        for (option, is_given) in [("--unique", unique), ("--at-most", at_most), ("--id", id)] {
            identity.set(option, is_given.then_some("given"));
        }
        // These are set by what the run does, and not by its options. Version 0.1 wrote other rows for
        // the same options, and its checkpoints and shards must not match where it did.
        identity.set("--disguise", self.recipe.is_disguised().then_some("given"));
        identity.set("the column goal", columns.has_goal().then_some("written"));
        identity.set(
            "the choice among depths",
            self.recipe.seed_chooses_depths()?.then_some("the seed's"),
        );
        // A pipe has no digest of its own.
        identity.set(
            "the hash of --exclude",
            (excluded.len() > 0).then(|| format!("{:016x}", excluded.hash())),
        );
        identity.set("--unsolvable", Some(unsolvable));
        identity.set("--to", Some(format.name()));
        Ok(identity)
    }

    fn exclude_file(
        &self,
        data: &DataFile,
        excluded: &mut BoardSet,
        solver: &Solver,
        resources: &Resources,
        observer: &dyn Observer,
    ) -> Result<()> {
        let goal = Goal::Drawn(self.recipe.puzzle.clone());
        let hints = Input {
            goal,
            encoding: self.encoding,
            ..Input::default()
        }
        .hints()?;
        let mut file = CaseFile::at(data, &hints, &resources.disk, observer)?;
        let (mut invalid, mut first_fault) = (0, None);
        while let Some(chunk) = file.next_chunk(resources.chunk_bytes, usize::MAX, observer)? {
            let boards = file
                .layout()
                .parse(&chunk, Selection::ALL, any_size)?
                .boards;
            for fault in boards.iter().filter_map(Result::err) {
                invalid += 1;
                first_fault.get_or_insert_with(|| fault.message(file.name()));
            }
            BoardSet::check_room(excluded.len() + boards.len() as u64, "--exclude", solver)?;
            excluded.add(&self.recipe.puzzle, &boards);
        }
        // A file may mix sizes, but one without a single board of this puzzle is a mistake.
        let cases = file.cases();
        let misfits = first_fault.map(|fault| {
            format!(
                "{fault}; {invalid} of the {cases} cases to exclude are not boards of this puzzle"
            )
        });
        match misfits
            .or((cases == 0).then(|| format!("{} has no boards to exclude", file.name())))
            .or(file.miscount(observer))
        {
            Some(message) if invalid == cases && cases > 0 => return Err(Error::Usage(message)),
            Some(message) => observer.notice(Event::Warning(&message)),
            None => {}
        }
        Ok(())
    }

    fn write(
        &self,
        generator: &Generator,
        columns: &GeneratedColumns,
        writer: &CaseWriter,
        output: &mut JobOutput,
    ) -> Result<()> {
        let (count, shard) = (
            generator.count(),
            self.destination.shard.unwrap_or(Shard::WHOLE),
        );
        let (first, mut seen) = (
            shard.first_after(output.progress().cases) - 1,
            generator.unique_set()?,
        );
        let is_wanted = |case: u64| case >= first && (case - first).is_multiple_of(shard.count);
        // Unique boards depend on all before them, even those of an earlier run or another shard.
        let mut batches = if seen.is_some() {
            generator.batches(0, 1)
        } else {
            generator.batches(first, shard.count)
        };
        let header = [
            writer.header(count),
            if count == 0 {
                writer.footer()
            } else {
                Vec::new()
            },
        ]
        .concat();
        let mut header = Some(OutputChunk {
            last_case: if first < count { 0 } else { count },
            ..OutputChunk::header(header)
        });
        let read = |observer: &dyn Observer| {
            if header.is_some() {
                return Ok(header.take().map(Work::Ready));
            }
            let Some(cases) = batches.next() else {
                return Ok(None);
            };
            let boards = seen
                .as_mut()
                .map(|seen| generator.generate(&cases, Some(seen), observer))
                .transpose()?;
            Ok(Some(Work::Task((cases, boards))))
        };
        output.run(
            read,
            |(cases, boards): (Vec<u64>, Option<DrawnBoards>), observer, emit| {
                let boards =
                    boards.map_or_else(|| generator.generate(&cases, None, observer), Ok)?;
                let wanted =
                    Vec::from_iter((0..cases.len()).filter(|&place| is_wanted(cases[place])));
                let last_case = wanted.last().map_or(0, |&place| {
                    cases[place].saturating_add(shard.count).min(count)
                });
                let mut text =
                    writer.write(self.recipe.puzzle.shape(), &columns.batch(&boards, &wanted));
                text.extend(if last_case == count {
                    writer.footer()
                } else {
                    Vec::new()
                });
                emit(OutputChunk {
                    text,
                    rows: wanted.len() as u64,
                    last_case,
                    expected_cases: Some(count),
                    ..OutputChunk::default()
                });
                Ok(())
            },
        )
    }
}

/// The options that give back what `format` loses of a puzzle, if it loses anything.
fn options_to_read(format: Format, puzzle: &Puzzle) -> Option<String> {
    if format.as_output().is_some() {
        return None;
    }
    let shape = puzzle.shape();
    let keeps_shape = match format {
        Format::Counted => false,
        // A row of one cell would be taken for the size of the next board, unless a true size is before it.
        Format::Grid if shape.cells() > 1 && shape.widths().contains(&1) => false,
        // A lone 0 would be taken for the end of the input.
        Format::Lines if shape.cells() == 1 => false,
        _ => rows_give_the_shape(puzzle),
    };
    let has_named_shape = shape.is_rectangle() || shape.is_diamond();
    match named_goal(puzzle) {
        Some(Goal::Usual) if keeps_shape => None,
        Some(goal) if keeps_shape => Some(format!("--goal {goal}")),
        Some(Goal::Usual) if has_named_shape => Some(format!("--puzzle {shape}")),
        Some(goal) if has_named_shape => Some(format!("--puzzle {shape} --goal {goal}")),
        _ => {
            let drawing = drawing(puzzle);
            if drawing.len() > MAX_QUOTED_DRAWING {
                return Some("and the same --puzzle and --goal".into());
            }
            Some(format!("--goal '{drawing}'"))
        }
    }
}

/// Some numbers as a list of ranges, unless there are none.
fn as_ranges(numbers: &[u32]) -> Option<String> {
    let runs = numbers.chunk_by(|one, next| one.checked_add(1) == Some(*next));
    let ranges = Vec::from_iter(runs.map(|run| format!("{}..{}", run[0], run[run.len() - 1])));
    (!ranges.is_empty()).then(|| ranges.join(","))
}
