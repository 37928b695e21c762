//! A reader thread, a pool of workers and an ordered writer.
//!
//! The reader gives each chunk a channel of its own, hands the receiving end to the writer and the
//! chunk to the pool. The writer drains those channels in turn, so output is in order. The queue of
//! receivers is bounded, which bounds memory behind a slow case or a stalled output, and workers
//! send on unbounded channels, so none of them ever blocks on one.

use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError, bounded, unbounded};

use crate::base::observer::Relay;
use crate::base::sync::catching;
use crate::base::{Error, Observer, Result};

/// How many chunks for each worker may be read and not yet written.
const CHUNKS_IN_FLIGHT: usize = 4;
/// The longest that the writer goes without a call, so that it can make its checkpoints.
const TICK: Duration = Duration::from_millis(50);

/// Runs `read` until it has no chunk, `work` on each chunk, and `write` on each output that the work
/// sends, in order. `write` runs on this thread, and also gets `None` when nothing is ready.
///
/// The first error in that order, or panic, ends the run.
pub(crate) fn run_in_order<C: Send, P: Send>(
    threads: usize,
    observer: &dyn Observer,
    mut read: impl FnMut(&dyn Observer) -> Result<Option<C>> + Send,
    work: impl Fn(C, &dyn Observer, &mut dyn FnMut(P)) -> Result<()> + Sync,
    mut write: impl FnMut(Option<P>) -> Result<()>,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Error::no_thread)?;
    let relay = Relay::new(observer, |_| true);
    let (work, observer): (_, &dyn Observer) = (&work, &relay);
    let (queue, receivers) = bounded::<Receiver<Result<P>>>(CHUNKS_IN_FLIGHT * threads);
    let reader = move || {
        pool.in_place_scope_fifo(|scope| {
            // The writer sees the end of the queue as soon as the last chunk is in it.
            let queue = queue;
            while let Some(chunk) =
                catching(|| observer.check().and_then(|()| read(observer))).transpose()
            {
                let ((outputs, receiver), is_error) = (unbounded(), chunk.is_err());
                if queue.send(receiver).is_err() {
                    return;
                }
                scope.spawn_fifo(move |_| {
                    let send = &mut |output| _ = outputs.send(Ok(output));
                    let worked = catching(|| {
                        observer
                            .check()
                            .and(chunk)
                            .and_then(|chunk| work(chunk, observer, send))
                    });
                    let _ = worked.map_err(|error| outputs.send(Err(error)));
                });
                if is_error {
                    return;
                }
            }
        });
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .spawn_scoped(scope, reader)
            .map_err(Error::no_thread)?;
        let written = catching(|| {
            while let Some(receiver) = next(&receivers, &mut write)? {
                while let Some(output) = next(&receiver, &mut write)? {
                    write(Some(output?))?;
                }
            }
            Ok(())
        });
        relay.stop();
        drop(receivers);
        written
    })
}

/// The next item of a channel, or `None` at its end.
fn next<T, P>(
    items: &Receiver<T>,
    write: &mut impl FnMut(Option<P>) -> Result<()>,
) -> Result<Option<T>> {
    loop {
        match items.recv_timeout(TICK) {
            Ok(item) => return Ok(Some(item)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => write(None)?,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Sends each of `0..2000` through in up to three outputs, with a fault at `at` in one `stage`.
    fn run(threads: usize, stage: &str, at: usize) -> (Result<()>, Vec<usize>) {
        let (mut chunks, mut written) = (0..2000, Vec::new());
        let trip = |here: &str, item: usize| assert!(here != stage || item != at, "tripped");
        let result = run_in_order(
            threads,
            &(),
            |_| Ok(chunks.next().inspect(|&chunk| trip("read", chunk))),
            |chunk, _, send| {
                trip("work", chunk);
                (0..chunk % 4).for_each(|_| send(chunk));
                std::thread::yield_now();
                Ok(())
            },
            |output| {
                written.extend(output.inspect(|&output| trip("write", output)));
                Ok(())
            },
        );
        (result, written)
    }

    #[test]
    fn order_holds_and_a_panic_is_an_error_with_no_gap() {
        let outputs = |chunks: usize| {
            (0..chunks)
                .flat_map(|chunk| vec![chunk; chunk % 4])
                .collect::<Vec<_>>()
        };
        for threads in [1, 2, 7, 64] {
            let (result, written) = run(threads, "", 0);
            assert!(result.is_ok() && written == outputs(2000));
            for (stage, at) in [
                ("read", 0),
                ("read", 777),
                ("work", 0),
                ("work", 1999),
                ("write", 1),
                ("write", 502),
            ] {
                let (result, written) = run(threads, stage, at);
                assert!(matches!(result, Err(Error::Internal(cause)) if cause == "tripped"));
                assert_eq!(written, outputs(at));
            }
        }
    }

    #[test]
    fn the_reader_is_never_far_ahead_of_the_writer() {
        let read = AtomicUsize::new(0);
        let next = |_: &dyn Observer| {
            Ok(Some(read.fetch_add(1, Ordering::SeqCst)).filter(|&chunk| chunk < 300))
        };
        let write = |output: Option<usize>| {
            std::thread::sleep(Duration::from_micros(100));
            assert!(output.is_none_or(
                |output| read.load(Ordering::SeqCst) <= output + 2 * CHUNKS_IN_FLIGHT + 2
            ));
            Ok(())
        };
        let work = |chunk, _: &dyn Observer, send: &mut dyn FnMut(usize)| {
            send(chunk);
            Ok(())
        };
        run_in_order(2, &(), next, work, write).unwrap();
    }
}
