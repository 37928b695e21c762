//! The loop that drives every breadth-first search from a goal.

use crate::base::{Event, Observer, Result};

/// What a search does after a level.
pub(crate) enum Next {
    Stop,
    /// It goes on, and expects to reach this many states in all, which gives its progress.
    Advance {
        expected: f64,
    },
}

/// A breadth-first search that holds its latest level.
pub(crate) trait Bfs {
    /// How many states each level so far has.
    fn counts(&self) -> &[u64];

    /// How many states a whole search should reach.
    fn expected_states(&self) -> f64;

    /// Moves on to the next level. If there is none, it stays where it is and returns false.
    fn advance(&mut self, observer: &dyn Observer) -> Result<bool>;

    /// The latest level's distance from the goal.
    fn depth(&self) -> u32 {
        self.counts().len() as u32 - 1
    }

    /// How many states it has reached.
    fn reached(&self) -> f64 {
        self.counts().iter().sum::<u64>() as f64
    }

    /// Shows `visit` the latest level and each later one, until it says to stop. Returns true if
    /// the levels ran out first.
    fn run(
        &mut self,
        observer: &dyn Observer,
        mut visit: impl FnMut(&Self) -> Result<Next>,
    ) -> Result<bool> {
        while let Next::Advance { expected } = visit(self)? {
            let has_next_level = self.advance(observer)?;
            if !has_next_level {
                return Ok(true);
            }
            observer.notice(Event::Level {
                depth: self.depth(),
                share: (self.reached() / expected).min(1.0),
            });
        }
        Ok(false)
    }

    /// Searches to depth `limit`, or until no state is left.
    fn run_to(&mut self, limit: u32, observer: &dyn Observer) -> Result<()> {
        let expected = self.expected_states();
        self.run(observer, |bfs| {
            if bfs.depth() < limit {
                Ok(Next::Advance { expected })
            } else {
                Ok(Next::Stop)
            }
        })?;
        Ok(())
    }
}
