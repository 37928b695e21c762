//! A reader thread, a pool of workers and an ordered writer.
//!
//! The reader gives each chunk a channel of its own, hands the receiving end to the writer and the
//! chunk to the pool. The writer drains those channels in turn, so output is in order. The queue of
//! receivers is bounded, which bounds memory behind a slow case or a stalled output, and workers
//! send on unbounded channels, so none of them ever blocks on one.
//!
//! `C` is the type of a chunk, and `P` that of an output. The work on one chunk may send any number
//! of outputs.

use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use rayon::{ScopeFifo, ThreadPoolBuilder};

use crate::base::observer::Relay;
use crate::base::sync::catching;
use crate::base::{Error, Observer, Result};

/// How many chunks for each worker may be read and not yet written.
const CHUNKS_IN_FLIGHT: usize = 4;
/// The longest that the writer goes without a call, so that it can make its checkpoints.
const TICK: Duration = Duration::from_millis(50);

/// What the writer gets from one chunk: its outputs in order, and then any error.
type Outputs<P> = Receiver<Result<P>>;

/// Runs `read` until it has no chunk, `work` on each chunk, and `write` on each output that the
/// work sends, in order. `write` runs on this thread, and also gets `None` when nothing is ready.
///
/// The first error in that order, or panic, ends the run.
pub(crate) fn run_in_order<C: Send, P: Send>(
    threads: usize,
    observer: &dyn Observer,
    read: impl FnMut(&dyn Observer) -> Result<Option<C>> + Send,
    work: impl Fn(C, &dyn Observer, &mut dyn FnMut(P)) -> Result<()> + Sync,
    write: impl FnMut(Option<P>) -> Result<()>,
) -> Result<()> {
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Error::no_thread)?;
    // The relay passes every event on. It is there so that the writer can stop the other threads.
    let relay = Relay::new(observer, |_| true);
    let (queue, receivers) = bounded(CHUNKS_IN_FLIGHT * threads);
    let reader =
        || pool.in_place_scope_fifo(|workers| hand_out_chunks(workers, queue, &relay, read, &work));
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .spawn_scoped(scope, reader)
            .map_err(Error::no_thread)?;
        let written = catching(|| write_in_order(&receivers, write));
        // After an error, these end the workers and the reader, which the scope waits for.
        relay.stop();
        drop(receivers);
        written
    })
}

/// The reader's loop. It gives each chunk to the `workers`, and that chunk's channel to the
/// `queue`.
///
/// It drops the queue when it returns, so the writer sees the end before the last work is done.
fn hand_out_chunks<'a, C: Send + 'a, P: Send + 'a>(
    workers: &ScopeFifo<'a>,
    queue: Sender<Outputs<P>>,
    observer: &'a dyn Observer,
    mut read: impl FnMut(&dyn Observer) -> Result<Option<C>>,
    work: &'a (impl Fn(C, &dyn Observer, &mut dyn FnMut(P)) -> Result<()> + Sync),
) {
    loop {
        let next = catching(|| {
            observer.check()?;
            read(observer)
        });
        let Some(chunk) = next.transpose() else {
            return;
        };
        let (outputs, receiver) = unbounded();
        // A send fails only if the writer has ended, and then nothing more is wanted.
        if queue.send(receiver).is_err() {
            return;
        }
        match chunk {
            Ok(chunk) => workers.spawn_fifo(move |_| work_on(chunk, work, &outputs, observer)),
            Err(error) => {
                let _ = outputs.send(Err(error));
                return;
            }
        }
    }
}

/// A worker's task. It sends the outputs of one chunk, and then any error or panic.
fn work_on<C, P>(
    chunk: C,
    work: impl Fn(C, &dyn Observer, &mut dyn FnMut(P)) -> Result<()>,
    outputs: &Sender<Result<P>>,
    observer: &dyn Observer,
) {
    let mut send = |output| {
        let _ = outputs.send(Ok(output));
    };
    let worked = catching(|| {
        observer.check()?;
        work(chunk, observer, &mut send)
    });
    if let Err(error) = worked {
        let _ = outputs.send(Err(error));
    }
}

/// The writer's loop. It drains the channel of each chunk in turn.
fn write_in_order<P>(
    chunks: &Receiver<Outputs<P>>,
    mut write: impl FnMut(Option<P>) -> Result<()>,
) -> Result<()> {
    while let Some(outputs) = receive(chunks, &mut write)? {
        while let Some(output) = receive(&outputs, &mut write)? {
            write(Some(output?))?;
        }
    }
    Ok(())
}

/// The next item of a channel, or `None` at its end. While it waits, it calls `write` with nothing.
fn receive<T, P>(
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
        let mut chunks = 0..2000;
        let mut written = Vec::new();
        let trip = |here: &str, item: usize| assert!(here != stage || item != at, "tripped");
        let result = run_in_order(
            threads,
            &(),
            |_| Ok(chunks.next().inspect(|&chunk| trip("read", chunk))),
            |chunk, _, send| {
                trip("work", chunk);
                for _ in 0..chunk % 4 {
                    send(chunk);
                }
                std::thread::yield_now();
                Ok(())
            },
            |output| {
                if let Some(output) = output {
                    trip("write", output);
                    written.push(output);
                }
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
