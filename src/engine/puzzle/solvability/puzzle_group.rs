//! The solvable boards of any shape.
//!
//! The blanks can go anywhere in their own components. Wherever they are, a board is solvable
//! exactly when each tile is in the same class as in the goal, and each class's order differs from
//! the goal's by an element of its group. So the puzzle's group is the direct product of those
//! groups.
//!
//! A *class* is a set of tiles that can only ever take each other's places, and `classes.rs` finds
//! them. Each class's group is a *factor* of the puzzle's. It permutes *points*, which are the
//! indices of the class's tiles in the order in which `Classes::classify` gives them for the goal.

use std::ops::Range;

use super::binomial;
use super::classes::{ClassedTile, Classes};
use super::forest::Forest;
use super::group::Group;
use crate::engine::puzzle::Shape;

/// A connected part of the shape. No tile or blank ever leaves it.
#[derive(Clone, Copy)]
pub(super) struct Component {
    pub(super) cells: usize,
    pub(super) blanks: usize,
}

/// A tile's class in the goal, and its point in that class.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    pub(super) class: u32,
    pub(super) point: u32,
}

/// The boards that can be reached from a goal.
pub(in crate::engine::puzzle) struct PuzzleGroup {
    pub(super) components: Vec<Component>,
    /// Each cell's index in `components`.
    pub(super) component_of: Vec<u32>,
    pub(super) classes: Classes,
    /// The home of tile `t` is at `t - 1`.
    pub(super) homes: Vec<Home>,
    /// How many tiles the classes before each one have. A last entry has the total.
    starts: Vec<usize>,
}

impl PuzzleGroup {
    /// The group of a goal. Finding it takes time linear in the number of cells, and so does
    /// [`Self::contains`].
    pub(super) fn new(shape: &Shape, goal: &[u32]) -> Self {
        let forest = Forest::new(shape);
        let mut components = Vec::new();
        let mut component_of = vec![0; goal.len()];
        for (tree, index) in forest.trees.iter().zip(0..) {
            let mut blanks = 0;
            for node in &forest.nodes[tree.clone()] {
                component_of[node.cell as usize] = index;
                blanks += usize::from(goal[node.cell as usize] == 0);
            }
            components.push(Component {
                cells: tree.len(),
                blanks,
            });
        }
        let classes = Classes::new(forest, components.iter().map(|component| component.blanks));

        let tiles = goal.iter().filter(|&&tile| tile != 0).count();
        let mut homes = vec![Home::default(); tiles];
        let mut sizes = vec![0; classes.groups.len()];
        for ClassedTile { class, cell } in classes.classify(goal) {
            homes[goal[cell] as usize - 1] = Home {
                class: class as u32,
                point: sizes[class],
            };
            sizes[class] += 1;
        }

        let mut starts = vec![0];
        let mut total = 0;
        for size in sizes {
            total += size as usize;
            starts.push(total);
        }
        Self {
            components,
            component_of,
            classes,
            homes,
            starts,
        }
    }

    /// Each class's group, and where its tiles are in a list of all tiles by class.
    fn factors(&self) -> impl Iterator<Item = (Group, Range<usize>)> {
        let groups = self.classes.groups.iter().copied();
        let ranges = self.starts.windows(2).map(|ends| ends[0]..ends[1]);
        groups.zip(ranges)
    }

    /// Whether a valid board can reach the goal.
    pub(super) fn contains(&self, tiles: &[u32]) -> bool {
        // The permutation of each class, one after another, and each class's next place in them.
        let mut points = vec![0; self.homes.len()];
        let mut next = self.starts.clone();
        // A class lies within one component. So if a component has the wrong number of blanks, some
        // tile is found in the wrong class too.
        for ClassedTile { class, cell } in self.classes.classify(tiles) {
            let home = self.homes[tiles[cell] as usize - 1];
            if home.class as usize != class {
                return false;
            }
            points[next[class]] = home.point;
            next[class] += 1;
        }
        self.factors()
            .all(|(group, range)| group.contains(&points[range]))
    }

    /// The group of the class that has every tile, if there is such a class.
    fn only_factor(&self) -> Option<Group> {
        self.factors()
            .find(|(_, range)| range.len() == self.homes.len())
            .map(|(group, _)| group)
    }

    /// Whether the tiles can be put in any order.
    pub(in crate::engine::puzzle) fn is_symmetric(&self) -> bool {
        self.only_factor()
            .is_some_and(|group| group.is_symmetric(self.homes.len()))
    }

    /// Whether the group is that of all even permutations of the tiles.
    pub(super) fn is_alternating(&self) -> bool {
        self.only_factor() == Some(Group::Alternating)
    }

    /// How many placements of the blanks can be reached.
    pub(super) fn placements(&self) -> f64 {
        self.components
            .iter()
            .map(|component| binomial(component.cells, component.blanks))
            .product()
    }

    /// How many boards are solvable for each of those placements.
    pub(super) fn order(&self) -> f64 {
        self.factors()
            .map(|(group, range)| group.order(range.len()))
            .product()
    }
}
