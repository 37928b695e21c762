//! A depth-first forest of a shape's cells, with the low points that reveal its blocks and bridges.

use std::ops::Range;

use crate::engine::puzzle::Shape;

const NONE: u32 = u32::MAX;

/// A cell in the forest. Nodes are numbered in preorder, so each comes before its descendants.
pub(super) struct Node {
    pub(super) cell: u32,
    /// A root is its own parent.
    pub(super) parent: u32,
    /// The first node that this one's subtree holds or reaches by a back edge.
    low: u32,
    pub(super) degree: u8,
    /// How many neighbours are ancestors other than the parent.
    pub(super) back_edges: u8,
}

impl Node {
    /// Whether the edge from the parent lies on no cycle.
    pub(super) fn is_below_bridge(&self) -> bool {
        self.low > self.parent
    }

    /// Whether the edge from the parent is the first of a block that has a cycle.
    pub(super) fn starts_block(&self) -> bool {
        self.low == self.parent
    }
}

pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    /// The nodes of each connected component. A root has two neighbours only if its component is a
    /// plain cycle, so no root is in the middle of a corridor.
    pub(super) trees: Vec<Range<usize>>,
}

impl Forest {
    pub(super) fn new(shape: &Shape) -> Self {
        let adjacency = adjacency(shape);
        let neighbours = |cell: u32| {
            adjacency[cell as usize]
                .into_iter()
                .filter(|&other| other != NONE)
        };
        let cells = 0..adjacency.len() as u32;
        let (mut nodes, mut trees) = (Vec::<Node>::with_capacity(cells.len()), Vec::new());
        let mut numbers = vec![NONE; cells.len()];
        for root in cells
            .clone()
            .filter(|&cell| neighbours(cell).count() != 2)
            .chain(cells)
        {
            if numbers[root as usize] != NONE {
                continue;
            }
            let start = nodes.len();
            let mut next = Some((root, start as u32));
            while let Some((cell, parent)) = next {
                let number = nodes.len() as u32;
                // Every neighbour that already has a number is an ancestor.
                let around = || neighbours(cell).map(|other| numbers[other as usize]);
                let back = || around().filter(|&other| other != NONE && other != parent);
                let (degree, back_edges) = (around().count() as u8, back().count() as u8);
                nodes.push(Node {
                    cell,
                    parent,
                    low: back().fold(number, u32::min),
                    degree,
                    back_edges,
                });
                numbers[cell as usize] = number;

                // The parent links serve as the stack: back up to a node with an unvisited neighbour.
                let up = |&at: &u32| (at as usize != start).then(|| nodes[at as usize].parent);
                next = std::iter::successors(Some(number), up).find_map(|at| {
                    let mut around = neighbours(nodes[at as usize].cell);
                    Some((around.find(|&other| numbers[other as usize] == NONE)?, at))
                });
            }
            trees.push(start..nodes.len());
        }
        for at in (0..nodes.len()).rev() {
            let parent = nodes[at].parent as usize;
            nodes[parent].low = nodes[parent].low.min(nodes[at].low);
        }
        Self { nodes, trees }
    }
}

/// Each cell's neighbours above, below, left and right, or [`NONE`]. One pass finds them all, where
/// [`Shape::neighbour`] would take a binary search for each.
fn adjacency(shape: &Shape) -> Vec<[u32; 4]> {
    let mut adjacency = vec![[NONE; 4]; shape.cells()];
    // The row and number of the latest cell in each column.
    let mut latest = vec![None::<(usize, usize)>; shape.cols()];
    for cell in 0..shape.cells() {
        let (row, col) = shape.position(cell);
        let above = latest[col].filter(|&(other_row, _)| other_row + 1 == row);
        let left = latest[..col]
            .last()
            .copied()
            .flatten()
            .filter(|&(other_row, _)| other_row == row);
        for (side, neighbour) in [(0, above), (2, left)] {
            if let Some((_, other)) = neighbour {
                adjacency[cell][side] = other as u32;
                adjacency[other][side + 1] = cell as u32;
            }
        }
        latest[col] = Some((row, cell));
    }
    adjacency
}
