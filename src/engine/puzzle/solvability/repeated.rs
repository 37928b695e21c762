//! The solvable boards of a goal with repeated tiles, on any shape.
//!
//! Such a board is solvable exactly when each tile can be given a *home*, which is a goal cell of
//! its colour, so that the board is solvable with all its tiles told apart. A *class* is a set of
//! tiles that can only take each other's places, in the orders that its group allows. Each class is
//! decided alone, from the colours of its tiles in the order in which they are classified.

use super::classes::ClassedTile;
use super::group::Group;
use super::orders_of;
use super::puzzle_group::PuzzleGroup;
use crate::engine::puzzle::matching::{exchange_cost, pair_up};
use crate::engine::puzzle::{Puzzle, RandomStream, Shape};

/// To mend a parity, each tile is tried with this many of the next ones of its colour.
const PARTNERS: usize = 16;

/// A tile of a class.
#[derive(Clone, Copy)]
struct Member {
    colour: u32,
    cell: usize,
}

/// The boards that can be reached from a goal with repeated tiles.
pub(in crate::engine::puzzle) struct RepeatedGroup {
    /// The group of the goal with its tiles told apart, and numbered in reading order.
    group: PuzzleGroup,
    /// The colour of each of those numbers, from the blank's on.
    colours: Vec<u32>,
    /// The tiles of each class in the goal.
    goal: Vec<Vec<Member>>,
}

impl RepeatedGroup {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let group = PuzzleGroup::new(puzzle.shape(), puzzle.told_apart().goal_numbers());
        let mut colours = vec![0];
        colours.extend(puzzle.goal_numbers().iter().filter(|&&tile| tile != 0));
        let goal = members_by_class(&group, puzzle.goal_numbers());
        Self {
            group,
            colours,
            goal,
        }
    }

    /// Each class's group, with its tiles in the goal.
    fn classes(&self) -> impl Iterator<Item = (Group, &[Member])> {
        let groups = self.group.classes.groups.iter().copied();
        groups.zip(self.goal.iter().map(Vec::as_slice))
    }

    /// Whether a valid board can reach the goal.
    pub(super) fn contains(&self, tiles: &[u32]) -> bool {
        let on_board = members_by_class(&self.group, tiles);
        self.classes()
            .zip(&on_board)
            .all(|((group, goal), members)| homes_in_class(group, members, goal, None).is_some())
    }

    /// How many boards are solvable.
    pub(super) fn solvable_boards(&self) -> f64 {
        let orders = self.classes().map(|(group, goal)| orders(group, goal));
        self.group.placements() * orders.product::<f64>()
    }

    /// Whether every board is solvable.
    pub(super) fn contains_all(&self) -> bool {
        if self.group.components.len() > 1 {
            return false;
        }
        let mut classes = self.classes().filter(|(_, goal)| !goal.is_empty());
        match (classes.next(), classes.next()) {
            (Some((group, goal)), None) => orders(group, goal) == orders(Group::Symmetric, goal),
            // Two tiles that differ, from different classes, could be swapped.
            _ => self.colours.iter().all(|&colour| colour <= 1),
        }
    }

    /// Fills `tiles` with a uniform solvable board. Each stands for equally many of those whose
    /// tiles are told apart.
    pub(in crate::engine::puzzle) fn draw(&self, random: &mut RandomStream, tiles: &mut [u32]) {
        let by_rank = false;
        self.group.draw(by_rank, random, tiles);
        for tile in tiles {
            *tile = self.colours[*tile as usize];
        }
    }
}

impl Puzzle {
    /// The puzzle with the same blanks, whose tiles all differ.
    pub(crate) fn told_apart(&self) -> Self {
        let goal = self.goal_numbers();
        let blanks: Vec<usize> = (0..goal.len()).filter(|&cell| goal[cell] == 0).collect();
        self.with_blanks_at(&blanks)
    }

    /// A puzzle whose tiles all differ, and a solvable board of it. The blank's path in any of its
    /// solutions also solves this puzzle's solvable board `tiles`.
    pub(crate) fn tell_apart(&self, tiles: &[u32]) -> (Self, Vec<u32>) {
        let distinct = self.told_apart();
        let repeated = RepeatedGroup::new(self);
        let on_board = members_by_class(&repeated.group, tiles);
        let mut board = vec![0; tiles.len()];
        for ((group, goal), members) in repeated.classes().zip(&on_board) {
            let homes = homes_in_class(group, members, goal, Some(self.shape()));
            for (member, home) in members.iter().zip(homes.expect("it is solvable")) {
                board[member.cell] = distinct.goal_numbers()[goal[home as usize].cell];
            }
        }
        (distinct, board)
    }
}

fn members_by_class(group: &PuzzleGroup, tiles: &[u32]) -> Vec<Vec<Member>> {
    let mut classes = vec![Vec::new(); group.classes.groups.len()];
    for ClassedTile { class, cell } in group.classes.classify(tiles) {
        let colour = tiles[cell];
        classes[class].push(Member { colour, cell });
    }
    classes
}

fn colours_of(members: &[Member]) -> Vec<u32> {
    members.iter().map(|member| member.colour).collect()
}

/// How many orders of colours a class with this `goal` can have.
fn orders(group: Group, goal: &[Member]) -> f64 {
    let mut colours = colours_of(goal);
    match group {
        Group::Trivial => 1.0,
        Group::Cyclic => {
            let is_period = |&shift: &usize| {
                colours.len().is_multiple_of(shift) && colours.starts_with(&colours[shift..])
            };
            (1..=colours.len()).find(is_period).unwrap_or(1) as f64
        }
        Group::Alternating | Group::Symmetric => {
            colours.sort_unstable();
            let counts: Vec<usize> = colours.chunk_by(u32::eq).map(<[u32]>::len).collect();
            if counts.len() == colours.len() {
                return group.order(colours.len());
            }
            // Swapping two alike tiles makes an odd order even.
            orders_of(&counts)
        }
    }
}

/// For each of a class's `members`, its place in the class's `goal`, by a permutation in its
/// `group` that keeps their colours. `None` if there is none. Given the `shape`, near homes are
/// preferred.
fn homes_in_class(
    group: Group,
    members: &[Member],
    goal: &[Member],
    shape: Option<&Shape>,
) -> Option<Vec<u32>> {
    if members.len() != goal.len() {
        return None;
    }
    let mut homes: Vec<u32> = (0..goal.len() as u32).collect();
    match group {
        Group::Trivial => {}
        Group::Cyclic => {
            homes.rotate_left(least_rotation(&colours_of(goal)));
            homes.rotate_right(least_rotation(&colours_of(members)));
        }
        Group::Alternating | Group::Symmetric => {
            let places = by_colour(members);
            for (&place, home) in places.iter().zip(by_colour(goal)) {
                homes[place] = home as u32;
            }
            let mut class = Assignment {
                members,
                goal,
                places,
                homes: &mut homes,
            };
            if let Some(shape) = shape {
                class.shorten_ways(shape);
            }
            if !group.contains(class.homes) {
                class.swap_two_alike(shape)?;
            }
        }
    }
    let mut pairs = members.iter().zip(&homes);
    let keeps_colours = pairs.all(|(member, &home)| member.colour == goal[home as usize].colour);
    keeps_colours.then_some(homes)
}

/// The places of some `members`, sorted by their colours.
fn by_colour(members: &[Member]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..members.len()).collect();
    places.sort_by_key(|&place| members[place].colour);
    places
}

/// The homes of a class whose tiles can take any order, or any even one.
struct Assignment<'a> {
    members: &'a [Member],
    goal: &'a [Member],
    /// The places of the members, sorted by their colours.
    places: Vec<usize>,
    /// The place in `goal` of each member.
    homes: &'a mut [u32],
}

impl Assignment<'_> {
    /// Shares the homes of each colour out anew, so that its tiles have short ways.
    fn shorten_ways(&mut self, shape: &Shape) {
        let members = self.members;
        let mut place_on = vec![0; shape.cells()];
        let mut home_on = vec![0; shape.cells()];
        for (place, (member, in_goal)) in members.iter().zip(self.goal).enumerate() {
            place_on[member.cell] = place;
            home_on[in_goal.cell] = place as u32;
        }
        let are_alike = |&one: &usize, &next: &usize| members[one].colour == members[next].colour;
        for alike in self.places.chunk_by(are_alike) {
            let mut cells: Vec<usize> = alike.iter().map(|&at| members[at].cell).collect();
            let mut homes: Vec<usize> = alike.iter().map(|&at| self.home_cell(at)).collect();
            pair_up(shape, &mut cells, &mut homes);
            for (cell, home) in cells.into_iter().zip(homes) {
                self.homes[place_on[cell]] = home_on[home];
            }
        }
    }

    fn home_cell(&self, place: usize) -> usize {
        self.goal[self.homes[place] as usize].cell
    }

    /// Changes the parity, at the least cost if the `shape` is given. `None` if no two are alike.
    fn swap_two_alike(&mut self, shape: Option<&Shape>) -> Option<()> {
        let members = self.members;
        let mut pairs = self.places.iter().enumerate().flat_map(|(at, &one)| {
            let later = self.places[at + 1..].iter().take(PARTNERS);
            later
                .take_while(move |&&other| members[other].colour == members[one].colour)
                .map(move |&other| [one, other])
        });
        let [one, other] = match shape {
            None => pairs.next()?,
            Some(shape) => pairs.min_by_key(|pair| {
                let cells = pair.map(|place| members[place].cell);
                exchange_cost(shape, cells, pair.map(|place| self.home_cell(place)))
            })?,
        };
        self.homes.swap(one, other);
        Some(())
    }
}

/// The place at which the least rotation of a ring starts, found in linear time. Two rings are
/// rotations of each other exactly if their least rotations are equal.
fn least_rotation(ring: &[u32]) -> usize {
    let length = ring.len();
    let mut best = 0;
    let mut rival = 1;
    let mut agreeing = 0;
    while rival < length && agreeing < length {
        let ours = ring[(best + agreeing) % length];
        let theirs = ring[(rival + agreeing) % length];
        if ours == theirs {
            agreeing += 1;
            continue;
        }
        // No rotation that starts within the loser's agreeing part can be the least.
        if ours < theirs {
            rival += agreeing + 1;
        } else {
            best = rival.max(best + agreeing + 1);
            rival = best + 1;
        }
        agreeing = 0;
    }
    best
}
