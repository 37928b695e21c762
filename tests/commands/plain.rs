//! The rules, and slow searches by them. Nothing here uses slidemill's code.

use std::collections::HashMap;
use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub const ELEVEN: &str = ". . 0 . ./. 1 2 3 ./4 5 6 7 8/. 9 10 11 ./. . 0 . .";
const HOLE: u16 = u16::MAX;

/// A full grid, with [`HOLE`] where there is no cell.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    cells: Vec<u16>,
    width: usize,
}

impl Board {
    pub fn drawn(drawing: &str) -> Self {
        let cells: Vec<u16> = drawing
            .split([' ', '/'])
            .map(|cell| cell.parse().unwrap_or(HOLE))
            .collect();
        Self {
            width: cells.len() / drawing.split('/').count(),
            cells,
        }
    }

    /// The reverse of [`Self::drawn`].
    pub fn drawing(&self) -> String {
        let word = |&cell: &u16| {
            if cell == HOLE {
                ".".into()
            } else {
                cell.to_string()
            }
        };
        Vec::from_iter(
            self.cells
                .chunks(self.width)
                .map(|row| Vec::from_iter(row.iter().map(word)).join(" ")),
        )
        .join("/")
    }

    /// The goal `last` of a rectangle.
    pub fn ordered(rows: usize, width: usize) -> Self {
        Self {
            cells: (1..rows * width)
                .map(|tile| tile as u16)
                .chain([0])
                .collect(),
            width,
        }
    }

    /// Each move's usual spelling and the board after it, in canonical order.
    pub fn moves(&self) -> Vec<(String, Self)> {
        let (width, cells) = (self.width as isize, self.cells.len() as isize);
        let blanks: Vec<isize> = (0..cells)
            .filter(|&cell| self.cells[cell as usize] == 0)
            .collect();
        let mut moves = Vec::new();
        for &blank in &blanks {
            for (way, shift) in [-width, width, -1, 1].into_iter().enumerate() {
                let from = blank + shift;
                let is_next =
                    (0..cells).contains(&from) && (way < 2 || from / width == blank / width);
                if is_next && !matches!(self.cells[from as usize], 0 | HOLE) {
                    let (tile, mut after) = (self.cells[from as usize], self.clone());
                    after.cells.swap(blank as usize, from as usize);
                    moves.push(match blanks.len() {
                        1 => ((0, way), "UDLR"[way..=way].to_owned(), after),
                        _ => (
                            (tile, way ^ 1),
                            format!("{tile}{}", &"DURL"[way..=way]),
                            after,
                        ),
                    });
                }
            }
        }
        moves.sort();
        moves
            .into_iter()
            .map(|(_, name, after)| (name, after))
            .collect()
    }

    /// The board after a path in its usual spelling, unless a move is illegal.
    pub fn replay(&self, path: &str) -> Option<Self> {
        let mut names = path.split_inclusive(char::is_alphabetic).map(str::trim);
        names.try_fold(self.clone(), |board, name| {
            Some(
                board
                    .moves()
                    .into_iter()
                    .find(|(legal, _)| legal == name)?
                    .1,
            )
        })
    }

    /// The board after a path whose every move must be legal.
    pub fn after(&self, path: &str) -> Self {
        self.replay(path).expect("an illegal move")
    }

    /// The ends of seeded walks that never step straight back.
    pub fn walks(&self, count: usize, steps: usize) -> Vec<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(steps as u64);
        let step = |[before, board]: [Self; 2], draw: u32| {
            let mut moves = board.moves();
            moves.retain(|(_, after)| *after != before);
            let next = moves
                .get(draw as usize % moves.len().max(1))
                .map_or(before, |(_, after)| after.clone());
            [board, next]
        };
        let mut walk = || {
            (0..steps)
                .map(|_| random.next_u32())
                .fold([self.clone(), self.clone()], step)
        };
        (0..count).map(|_| walk()[1].clone()).collect()
    }

    /// The sum of each tile's rows and columns from its place in `goal`.
    fn manhattan(&self, goal: &Self) -> usize {
        let gap = |(at, tile): (usize, &u16)| {
            let home = goal.cells.iter().position(|other| other == tile).unwrap();
            (at / self.width).abs_diff(home / self.width)
                + (at % self.width).abs_diff(home % self.width)
        };
        self.cells
            .iter()
            .enumerate()
            .filter(|(_, tile)| !matches!(**tile, 0 | HOLE))
            .map(gap)
            .sum()
    }

    /// The canonical path: at each step, the first move that the pathfinding crate's A* finds nearer.
    pub fn path_to(&self, goal: &Self) -> Vec<String> {
        let distance = |board: &Self| {
            let next = |board: &Self| board.moves().into_iter().map(|(_, after)| (after, 1));
            pathfinding::prelude::astar(
                board,
                next,
                |board| board.manhattan(goal),
                |board| board == goal,
            )
            .unwrap()
            .1
        };
        let mut board = self.clone();
        let step = |left| {
            let name;
            (name, board) = board
                .moves()
                .into_iter()
                .find(|(_, after)| distance(after) == left)
                .unwrap();
            name
        };
        (0..distance(self)).rev().map(step).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let row = |row: &[u16]| {
            Vec::from_iter(row.iter().filter(|&&cell| cell != HOLE).map(u16::to_string)).join(" ")
        };
        out.write_str(&Vec::from_iter(self.cells.chunks(self.width).map(row)).join("/"))
    }
}

/// The tiles of a board as results write it.
pub fn tiles(board: &str) -> Vec<u32> {
    board
        .split([' ', '/'])
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// Moves as results write them.
pub fn spelled(moves: &[String]) -> String {
    moves.join(if moves.iter().any(|name| name.len() > 1) {
        " "
    } else {
        ""
    })
}

/// Every board within some steps of a goal, by breadth-first search.
pub struct Levels {
    /// The boards, nearest first.
    pub boards: Vec<Board>,
    /// Each one's distance, and its number of shortest paths.
    pub facts: HashMap<Board, (usize, u64)>,
}

impl Levels {
    pub fn around(goal: &Board, limit: usize) -> Self {
        let (mut boards, mut facts) = (vec![goal.clone()], HashMap::from([(goal.clone(), (0, 1))]));
        let mut next = 0;
        while let Some(board) = boards.get(next).filter(|board| facts[board].0 < limit) {
            let (depth, ways) = facts[board];
            for (_, after) in board.moves() {
                let known = facts.entry(after.clone()).or_insert_with(|| {
                    boards.push(after);
                    (depth + 1, 0)
                });
                known.1 += if known.0 > depth { ways } else { 0 };
            }
            next += 1;
        }
        Self { boards, facts }
    }

    pub fn depth(&self, board: &Board) -> usize {
        self.facts[board].0
    }

    /// The distance of each board, by its [`tiles`].
    pub fn depths(&self) -> HashMap<Vec<u32>, usize> {
        self.boards
            .iter()
            .map(|board| (tiles(&board.to_string()), self.depth(board)))
            .collect()
    }

    pub fn counts(&self) -> Vec<usize> {
        self.boards
            .chunk_by(|a, b| self.depth(a) == self.depth(b))
            .map(<[_]>::len)
            .collect()
    }

    pub fn best_moves(&self, board: &Board) -> Vec<(String, Board)> {
        let is_nearer = |(_, after): &(_, Board)| {
            self.facts
                .get(after)
                .is_some_and(|fact| fact.0 < self.depth(board))
        };
        board.moves().into_iter().filter(is_nearer).collect()
    }

    /// The canonical moves to the goal.
    pub fn path(&self, board: &Board) -> Vec<String> {
        let best = |board: &Board| self.best_moves(board).into_iter().next();
        std::iter::successors(best(board), |(_, board)| best(board))
            .map(|(name, _)| name)
            .collect()
    }
}
