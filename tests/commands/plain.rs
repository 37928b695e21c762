//! The rules, and slow searches by them. Nothing here uses slidemill's code.

use std::collections::HashMap;
use std::fmt;

use pathfinding::prelude::astar;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub const ELEVEN: &str = ". . 0 . ./. 1 2 3 ./4 5 6 7 8/. 9 10 11 ./. . 0 . .";
const BLANK: u16 = 0;
const HOLE: u16 = u16::MAX;

fn is_tile(content: u16) -> bool {
    content != BLANK && content != HOLE
}

/// The directions compare in canonical order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }
}

/// A legal move.
#[derive(Clone)]
pub struct Move {
    /// The move as results spell it by default.
    pub name: String,
    pub after: Board,
}

/// A tile that changes places with a blank beside it.
struct Slide {
    tile: u16,
    blank_direction: Direction,
    after: Board,
}

/// A full grid, row by row, with [`HOLE`] where there is no cell.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    cells: Vec<u16>,
    width: usize,
}

impl Board {
    /// Reads a drawing such as `1 2/. 0`, in which a dot is a hole.
    pub fn drawn(drawing: &str) -> Self {
        let words = drawing.split([' ', '/']);
        let cells: Vec<u16> = words.map(|word| word.parse().unwrap_or(HOLE)).collect();
        let rows = drawing.split('/').count();
        let width = cells.len() / rows;
        Self { cells, width }
    }

    /// The text that [`Self::drawn`] reads as this board.
    pub fn drawing(&self) -> String {
        let mut rows = Vec::new();
        for row in self.cells.chunks(self.width) {
            let mut words = Vec::new();
            for &content in row {
                if content == HOLE {
                    words.push(".".to_owned());
                } else {
                    words.push(content.to_string());
                }
            }
            rows.push(words.join(" "));
        }
        rows.join("/")
    }

    /// The goal `last` of a rectangle: the tiles in order, and then the blank.
    pub fn ordered(rows: usize, width: usize) -> Self {
        let mut cells: Vec<u16> = (1..rows * width).map(|tile| tile as u16).collect();
        cells.push(BLANK);
        Self { cells, width }
    }

    /// The cell beside `cell`, unless the grid ends there.
    fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        let height = self.cells.len() / self.width;
        let row = cell / self.width;
        let column = cell % self.width;
        match direction {
            Direction::Up if row > 0 => Some(cell - self.width),
            Direction::Down if row + 1 < height => Some(cell + self.width),
            Direction::Left if column > 0 => Some(cell - 1),
            Direction::Right if column + 1 < self.width => Some(cell + 1),
            _ => None,
        }
    }

    /// Every way in which a tile can slide into a blank.
    fn slides(&self) -> Vec<Slide> {
        let mut slides = Vec::new();
        for (blank, &content) in self.cells.iter().enumerate() {
            if content != BLANK {
                continue;
            }
            for blank_direction in Direction::ALL {
                let Some(cell) = self.neighbour(blank, blank_direction) else {
                    continue;
                };
                let tile = self.cells[cell];
                if is_tile(tile) {
                    let mut after = self.clone();
                    after.cells.swap(blank, cell);
                    slides.push(Slide {
                        tile,
                        blank_direction,
                        after,
                    });
                }
            }
        }
        slides
    }

    /// The legal moves, in canonical order.
    ///
    /// With one blank, a move is named and ordered by the blank's direction, as in `U`. With
    /// several, it is named and ordered by the tile and then the tile's direction, as in `7D`.
    pub fn moves(&self) -> Vec<Move> {
        let blanks = self.cells.iter().filter(|&&cell| cell == BLANK).count();
        let mut slides = self.slides();
        if blanks == 1 {
            slides.sort_by_key(|slide| slide.blank_direction);
        } else {
            slides.sort_by_key(|slide| (slide.tile, slide.blank_direction.opposite()));
        }

        let mut moves = Vec::new();
        for Slide {
            tile,
            blank_direction,
            after,
        } in slides
        {
            let name = if blanks == 1 {
                blank_direction.letter().to_string()
            } else {
                format!("{tile}{}", blank_direction.opposite().letter())
            };
            moves.push(Move { name, after });
        }
        moves
    }

    /// The board after a path in its usual spelling, unless a move is illegal.
    pub fn replay(&self, path: &str) -> Option<Self> {
        let mut board = self.clone();
        // The name of every move ends in its only letter.
        for name in path.split_inclusive(char::is_alphabetic).map(str::trim) {
            let step = board.moves().into_iter().find(|step| step.name == name)?;
            board = step.after;
        }
        Some(board)
    }

    /// The board after a path whose every move must be legal.
    pub fn after(&self, path: &str) -> Self {
        self.replay(path).expect("an illegal move")
    }

    /// The ends of random walks from this board. The number of steps is also the seed.
    pub fn walks(&self, count: usize, steps: usize) -> Vec<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(steps as u64);
        (0..count).map(|_| self.walk(steps, &mut random)).collect()
    }

    /// The end of a random walk that steps straight back only out of a dead end.
    fn walk(&self, steps: usize, random: &mut ChaCha8Rng) -> Self {
        let mut previous = self.clone();
        let mut board = self.clone();
        for _ in 0..steps {
            let draw = random.next_u32() as usize;
            let mut onward = board.moves();
            onward.retain(|step| step.after != previous);
            let next = if onward.is_empty() {
                previous
            } else {
                onward[draw % onward.len()].after.clone()
            };
            previous = board;
            board = next;
        }
        board
    }

    /// The sum of each tile's rows and columns from its place in `goal`.
    fn manhattan(&self, goal: &Self) -> usize {
        let mut sum = 0;
        for (cell, &content) in self.cells.iter().enumerate() {
            if is_tile(content) {
                let home = goal.cells.iter().position(|&tile| tile == content).unwrap();
                sum += (cell / self.width).abs_diff(home / self.width);
                sum += (cell % self.width).abs_diff(home % self.width);
            }
        }
        sum
    }

    /// The fewest moves to `goal`, by the pathfinding crate's A*.
    fn distance_to(&self, goal: &Self) -> usize {
        let successors = |board: &Self| board.moves().into_iter().map(|step| (step.after, 1));
        let estimate = |board: &Self| board.manhattan(goal);
        let is_goal = |board: &Self| board == goal;
        let (_path, distance) = astar(self, successors, estimate, is_goal).unwrap();
        distance
    }

    /// The canonical path: at each step, the first move that leads nearer to `goal`.
    pub fn path_to(&self, goal: &Self) -> Vec<String> {
        let mut path = Vec::new();
        let mut board = self.clone();
        for steps_left in (0..self.distance_to(goal)).rev() {
            let is_nearer = |step: &Move| step.after.distance_to(goal) == steps_left;
            let step = board.moves().into_iter().find(is_nearer).unwrap();
            path.push(step.name);
            board = step.after;
        }
        path
    }
}

/// Writes the board as results do, which leave the holes out.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut rows = Vec::new();
        for row in self.cells.chunks(self.width) {
            let cells = row.iter().filter(|&&cell| cell != HOLE);
            let words: Vec<String> = cells.map(u16::to_string).collect();
            rows.push(words.join(" "));
        }
        out.write_str(&rows.join("/"))
    }
}

/// The tiles of a board as results write it.
pub fn tiles(board: &str) -> Vec<u32> {
    board
        .split([' ', '/'])
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// Moves as results write them: `UL`, or `7D 2R` if they name tiles.
pub fn spelled(moves: &[String]) -> String {
    let names_tiles = moves.iter().any(|name| name.len() > 1);
    if names_tiles {
        moves.join(" ")
    } else {
        moves.concat()
    }
}

/// What a breadth-first search knows about a board that it has found.
#[derive(Clone, Copy)]
struct Found {
    depth: usize,
    shortest_paths: u64,
}

/// Every board within some steps of a goal, by breadth-first search.
pub struct Levels {
    /// The boards in the order in which they were found, so the nearest are first.
    pub boards: Vec<Board>,
    found: HashMap<Board, Found>,
}

impl Levels {
    pub fn around(goal: &Board, max_depth: usize) -> Self {
        let mut boards = vec![goal.clone()];
        let mut found = HashMap::new();
        found.insert(
            goal.clone(),
            Found {
                depth: 0,
                shortest_paths: 1,
            },
        );

        // The boards from `next` on are the search's queue.
        let mut next = 0;
        while next < boards.len() {
            let parent = found[&boards[next]];
            if parent.depth == max_depth {
                break;
            }
            let depth = parent.depth + 1;
            for step in boards[next].moves() {
                if let Some(child) = found.get_mut(&step.after) {
                    if child.depth == depth {
                        child.shortest_paths += parent.shortest_paths;
                    }
                } else {
                    found.insert(step.after.clone(), Found { depth, ..parent });
                    boards.push(step.after);
                }
            }
            next += 1;
        }
        Self { boards, found }
    }

    /// The distance from the goal of a board that the search must have found.
    pub fn depth(&self, board: &Board) -> usize {
        self.found[board].depth
    }

    pub fn depth_if_found(&self, board: &Board) -> Option<usize> {
        self.found.get(board).map(|found| found.depth)
    }

    /// The number of shortest paths between a board and the goal.
    pub fn shortest_paths(&self, board: &Board) -> u64 {
        self.found[board].shortest_paths
    }

    /// The distance of each board, by its [`tiles`].
    pub fn depths(&self) -> HashMap<Vec<u32>, usize> {
        self.boards
            .iter()
            .map(|board| (tiles(&board.to_string()), self.depth(board)))
            .collect()
    }

    /// The number of boards at each depth.
    pub fn counts(&self) -> Vec<usize> {
        let levels = self.boards.chunk_by(|a, b| self.depth(a) == self.depth(b));
        levels.map(|level| level.len()).collect()
    }

    /// The moves that lead nearer to the goal, in canonical order.
    pub fn best_moves(&self, board: &Board) -> Vec<Move> {
        let depth = self.depth(board);
        let mut moves = board.moves();
        moves.retain(|step| {
            self.depth_if_found(&step.after)
                .is_some_and(|next| next < depth)
        });
        moves
    }

    /// The canonical path: at each step, the first move that leads nearer to the goal.
    pub fn path(&self, start: &Board) -> Vec<String> {
        let mut path = Vec::new();
        let mut board = start.clone();
        while self.depth(&board) > 0 {
            let step = self.best_moves(&board).remove(0);
            path.push(step.name);
            board = step.after;
        }
        path
    }
}
