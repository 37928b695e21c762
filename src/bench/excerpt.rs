//! The first cases of an input, as they are written there.

use std::io::{Seek, Write};

use super::batch::{Batch, scratch, scratch_failed};
use crate::format::{Cases, Cut, Flaw, Hints, Layout, Pick};
use crate::jobs::Window;
use crate::{Error, Event, Input, Job, Observer, Result};

/// The first `limit` cases of the first file of `input`, or all. A bad case among them is an error,
/// since refusing it would be timed as an answer.
pub(super) fn excerpt(
    name: &str,
    input: &Input,
    limit: Option<u64>,
    observer: &dyn Observer,
) -> Result<Batch> {
    let catalog = &input.catalog()?;
    let mut window = Window::open(&input.files[0], observer)?;
    let hints = Hints::alone(input.format, catalog, input.board_column.as_deref());
    let layout = window.layout(&hints).map_err(|flaw| window.fault(flaw))?;
    if let Some(doubt) = layout.doubt.filter(|_| input.format.is_none()) {
        observer.notice(Event::Warning(&format!("{name}: {doubt}")));
    }
    let head = window.text()[..layout.start].to_vec();
    window.advance(layout.start)?;

    // A count comes before its cases, so they wait here until it is known.
    let (mut body, mut last_byte) = (scratch()?, b'\n');
    let (mut cases, mut is_ended, limit) = (0, false, limit.unwrap_or(u64::MAX));
    while cases < limit {
        let cut = cut_at_most(&layout, window.text(), window.is_last(), limit - cases)
            .map_err(|flaw| window.fault(flaw))?;
        if cut.length == 0 && window.is_last() {
            break;
        }
        let text = &window.text()[..cut.length];
        let is_searched = layout.format.judged_job() != Some(Job::Solvable);
        let mut parsed = Cases::new(text, window.line(), catalog, is_searched);
        layout.reader.parse(&cut, Pick::ALL, &mut parsed);
        if let Some(fault) = parsed.boards.iter().find_map(Result::err) {
            let cause = format!("{}; bench needs every case to be valid", fault.cause);
            return Err(Error::Input { file: window.name().into(), line: fault.line, cause });
        }
        body.write_all(text).map_err(scratch_failed)?;
        last_byte = text.last().copied().unwrap_or(last_byte);
        (cases, is_ended) = (cases + cut.cases as u64, is_ended || cut.end_mark.is_some());
        window.advance(cut.length)?;
    }
    if let Some(count) = layout.count.as_ref().filter(|count| cases < limit && count.parse() != Ok(cases)) {
        let cause = format!("the count is {count}, but the cases are {cases}");
        return Err(Error::Input { file: window.name().into(), line: 1, cause });
    }
    let head = if layout.count.is_some() { cases.to_string().into() } else { head };
    let mut batch = Batch::write(name, input, |out| {
        let mut join = || {
            out.write_all(&head)?;
            body.rewind()?;
            std::io::copy(&mut body, out)?;
            // Judges' cases are cut at their last token, before the line ends.
            out.write_all(if last_byte == b'\n' { b"" } else { b"\n" })?;
            out.write_all(if is_ended { b"" } else { layout.format.end_mark() })
        };
        join().map_err(scratch_failed).map(|()| (layout.format, cases))
    })?;
    batch.columns = layout.plain_names();
    Ok(batch)
}

/// The whole cases at the start of `text`, but no more than `limit`.
fn cut_at_most(layout: &Layout, text: &[u8], is_last: bool, limit: u64) -> Result<Cut, Flaw> {
    let mut cut = layout.reader.cut(text, is_last)?;
    let (mut too_short, mut enough) = (0, text.len());
    while cut.cases as u64 > limit && too_short + 1 < enough {
        let middle = too_short.midpoint(enough);
        match layout.reader.cut(&text[..middle], false)? {
            shorter if (shorter.cases as u64) < limit => too_short = middle,
            shorter => (cut, enough) = (shorter, middle),
        }
    }
    Ok(cut)
}
