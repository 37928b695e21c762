//! One case of the search queue, from its first turn to its answer.
//!
//! Its *group* is the cases that it shares tables with. Its board and its paths have the tile
//! numbers of those tables, which may differ from its *own*. `schedule` says what its proof, its
//! passes and an anytime case are.

use super::groups::{Group, Member};
use super::lookup::Request;
use super::schedule::{Schedule, Situation, Turn};
use super::upper_bound::{PassCase, UpperBound};
use super::{Context, Solver, Status};
use crate::base::observer::Relay;
use crate::base::{Event, Result};
use crate::engine::puzzle::{KnownSolution, Packed, Renaming, Replay, Step, widen};
use crate::engine::search::approximate::lower_bound;
use crate::engine::search::{Case, Outcome};

/// A case in the queue.
pub(super) struct Pending<'a> {
    /// The caller's name for it.
    pub(super) id: usize,
    /// The number, for people, of the case that it is searched for.
    pub(super) number: u64,
    pub(super) member: Member<'a>,
    pub(super) case: Case,
    pub(super) schedule: Schedule,
    upper_bound: UpperBound,
    /// The most steps that the caller allows. The case's own limit falls with its upper bound.
    max_steps: u32,
}

/// A case that has left the queue.
pub(super) struct Ended {
    pub(super) id: usize,
    pub(super) case: Case,
    pub(super) status: Status,
    /// The length of its solution, or else its lower bound.
    pub(super) steps: u32,
    /// The solution in the case's own tile numbers, if one was asked for and found.
    pub(super) path: Vec<Step>,
}

impl<'a> Pending<'a> {
    /// A case of which only the optimum is an answer.
    pub(super) fn new(id: usize, number: u64, member: Member<'a>, case: Case) -> Self {
        Self {
            id,
            number,
            member,
            max_steps: case.max_steps,
            case,
            schedule: Schedule::default(),
            upper_bound: UpperBound::default(),
        }
    }

    /// Makes it an anytime case, which starts from a solution if one is `known`.
    pub(super) fn make_anytime(&mut self, group: &Group, known: Option<&KnownSolution>) {
        self.schedule = Schedule::anytime();
        let Some(known) = known else {
            return;
        };
        let mut known = known.clone();
        if let Some(own_goal) = self.member.own_goal {
            Renaming::new(own_goal, group.puzzle()).apply_to(&mut known.path);
        }
        self.upper_bound = UpperBound::given(group.puzzle(), &widen(&self.case.tiles), &known);
        self.take_upper_bound();
    }

    /// Whether it can leave the queue. An anytime case that is out of time must first have had its
    /// quickest passes.
    pub(super) fn has_ended(&self) -> bool {
        let is_owed_passes = self.schedule.is_anytime && !self.upper_bound.has_begun();
        self.case.outcome.is_some() || (self.case.time.is_spent() && !is_owed_passes)
    }

    /// Gives it one turn on all threads. A round of its proof lasts for about `round_seconds`.
    /// Returns the seconds that the proof has taken.
    pub(super) fn take_turn(
        &mut self,
        solver: &Solver,
        group: &Group,
        round_seconds: f64,
        context: Context,
    ) -> Result<f64> {
        let puzzle = group.puzzle();
        let memory = solver.free_memory();
        context.observer.notice(Event::Bound {
            case: self.number,
            steps: self.case.bound,
            share: self.case.position.share(),
            shortest: self.upper_bound.steps(),
        });
        let turn = self.schedule.next_turn(Situation {
            puzzle,
            case: &self.case,
            upper_bound: &self.upper_bound,
            can_have_databases: group.store.can_have_databases(),
            memory,
        });
        if turn == Turn::Proof {
            return self.search_for_proof(solver, group, round_seconds, context);
        }

        let tiles = widen(&self.case.tiles);
        self.case.raise_to(lower_bound(puzzle, &tiles));
        let case = PassCase {
            puzzle,
            tiles: &tiles,
            lower_bound: self.case.bound,
            time: &self.case.time,
            number: self.number,
            // The two bounds say more than the progress of a pass does.
            observer: &Relay::new(context.observer, |_| false),
        };
        match turn {
            Turn::Begin => self.upper_bound.begin(case),
            Turn::Pass(pass) => self.upper_bound.run_pass(case, pass),
            Turn::Finish | Turn::Proof => self.upper_bound.finish(case, memory),
        }
        self.take_upper_bound();
        if turn == Turn::Finish {
            self.case.outcome.get_or_insert(Outcome::Abandoned);
        }
        Ok(0.0)
    }

    /// Searches at the case's bound for a round, and returns the seconds that it has taken.
    fn search_for_proof(
        &mut self,
        solver: &Solver,
        group: &Group,
        round_seconds: f64,
        context: Context,
    ) -> Result<f64> {
        let case = &mut self.case;
        let seconds_before = case.time.seconds();
        let nodes_before = case.nodes;
        let searcher = group.tables.searcher(group.puzzle(), solver.instructions);
        searcher.on_all_threads(case, round_seconds, context.observer)?;
        if let Some(saved) = context.saved {
            saved.save(self.number, group.puzzle(), case);
        }
        let seconds = case.time.seconds() - seconds_before;
        self.schedule.add_proof(seconds, case.nodes - nodes_before);
        Ok(seconds)
    }

    /// Tells the case of its shortest solution so far, which may end it.
    fn take_upper_bound(&mut self) {
        let case = &mut self.case;
        // Unless the canonical solution is wanted, only a shorter one is still of interest.
        if let Some(steps @ 1..) = self.upper_bound.steps()
            && !case.is_canonical
        {
            case.max_steps = case.max_steps.min(steps - 1);
        }
        if case.bound > case.max_steps {
            case.outcome = Some(Outcome::OverLimit);
        } else if self.upper_bound.is_short_enough() {
            case.outcome = Some(Outcome::Abandoned);
        }
    }

    /// The answer of a case that has ended.
    pub(super) fn end(self, group: &Group) -> Ended {
        let Self { id, mut case, .. } = self;
        if self.schedule.is_anytime {
            case.nodes += self.upper_bound.nodes;
        }
        let shortest = self.upper_bound.into_path();
        let shortest = shortest.filter(|path| path.len() <= self.max_steps as usize);
        let (status, steps, mut path) = match (case.outcome.take(), shortest) {
            (Some(Outcome::Found(start)), _) if case.wants_path => {
                let path = whole_path(group, self.member, &case, start);
                (Status::Solved, case.bound, path)
            }
            (Some(Outcome::Found(_)), _) => (Status::Solved, case.bound, Vec::new()),
            // The limit was one below this solution, so there is no shorter one.
            (Some(Outcome::OverLimit), Some(path)) => (Status::Solved, path.len() as u32, path),
            (Some(Outcome::OverLimit), None) => (Status::OverLimit, case.bound, Vec::new()),
            (_, Some(path)) if self.schedule.is_anytime => {
                (Status::Approximate, path.len() as u32, path)
            }
            _ => (Status::GaveUp, case.bound, Vec::new()),
        };
        if !case.wants_path {
            path.clear();
        }
        if let Some(renaming) = &case.own_numbers {
            renaming.apply_to(&mut path);
        }
        Ended {
            id,
            case,
            status,
            steps,
            path,
        }
    }
}

/// The whole solution of a case. The `path` that a search finds may stop where it enters the
/// perimeter, and the rest is then looked up.
fn whole_path(group: &Group, member: Member, case: &Case, mut path: Vec<Step>) -> Vec<Step> {
    let puzzle = group.puzzle();
    if path.len() < case.bound as usize {
        let start = widen(&case.searched_board(puzzle));
        let mut end = Vec::new();
        Replay::end_of(puzzle, &start, &path, &mut end);
        let request = Request {
            id: 0,
            board: Packed::new(&end),
            own_goal: member.own_goal,
        };
        let lookup = group.lookup(u32::MAX, true);
        lookup.run(&[request], |_, _, _, rest| path.extend(rest));
    }
    case.own_solution(puzzle, path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::Puzzle;
    use crate::engine::search::TimeBudget;
    use crate::engine::solver::groups::Groups;

    #[test]
    fn a_solution_ends_a_search_only_at_its_own_length() {
        let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse().unwrap();
        // This board is known to be 31 steps from the goal.
        let board = [8, 6, 7, 2, 5, 4, 3, 0, 1];
        let tiles = widen(&board);
        let solver = Solver::default();
        let moves = solver.solve_board(&puzzle, &tiles).unwrap().unwrap();
        let path = moves
            .iter()
            .map(|step| Step::new(step.tile(), step.direction()));
        let known = KnownSolution::to_shorten(path.collect());
        let mut groups = Groups::default();
        let member = groups.join(&solver, &puzzle);
        let group = &groups.list[member.group];

        for (bound, status) in [(29, Status::Approximate), (31, Status::Solved)] {
            let case = Case::new(board.into(), bound, 99, TimeBudget::new(None, 0.0).into());
            let mut pending = Pending::new(0, 1, member, case);
            pending.make_anytime(group, Some(&known));
            assert_eq!(pending.has_ended(), status == Status::Solved);
            let ended = pending.end(group);
            assert_eq!((ended.status, ended.steps), (status, 31));
        }
    }
}
