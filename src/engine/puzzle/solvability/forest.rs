//! A depth-first forest of a shape's cells, which shows its blocks and bridges.
//!
//! An *edge* joins two neighbouring cells. A *bridge* is an edge that lies on no cycle, and a
//! *block* is a largest part that no single cell cuts in two. A *back edge* is one that the forest
//! does not use, and always joins a node to one of its ancestors.

use std::ops::Range;

use crate::engine::puzzle::{Direction, Shape};

/// No cell, or no node.
const NONE: u32 = u32::MAX;

/// A cell in the forest. Nodes are numbered in preorder, so each comes before its descendants.
pub(super) struct Node {
    pub(super) cell: u32,
    /// A root is its own parent.
    pub(super) parent: u32,
    /// Its *low point*: the least node that this one's subtree holds, or reaches by a back edge.
    low: u32,
    /// How many neighbours the cell has.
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

/// A depth-first tree for each connected component of a shape.
pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    /// The nodes of each connected component. A root has two neighbours only if its component is a
    /// plain cycle, so no root is in the middle of a corridor.
    pub(super) trees: Vec<Range<usize>>,
}

impl Forest {
    /// The forest of a shape. Each tree starts from a cell that does not have two neighbours, if
    /// its component has such a cell.
    pub(super) fn new(shape: &Shape) -> Self {
        let mut search = DepthFirstSearch {
            adjacency: adjacency(shape),
            numbers: vec![NONE; shape.cells()],
            nodes: Vec::with_capacity(shape.cells()),
        };
        let cells = 0..shape.cells() as u32;
        let mut trees = Vec::new();
        for cell in cells.clone() {
            if !search.has_visited(cell) && search.neighbours(cell).count() != 2 {
                trees.push(search.grow_tree(cell));
            }
        }
        // Only plain cycles are left.
        for cell in cells {
            if !search.has_visited(cell) {
                trees.push(search.grow_tree(cell));
            }
        }

        // Each node passes its low point on to its parent, after its descendants have done so.
        let mut nodes = search.nodes;
        for at in (0..nodes.len()).rev() {
            let parent = nodes[at].parent as usize;
            nodes[parent].low = nodes[parent].low.min(nodes[at].low);
        }
        Self { nodes, trees }
    }
}

/// A search without recursion, as a long corridor would overflow the stack.
struct DepthFirstSearch {
    adjacency: Vec<[u32; 4]>,
    /// The node of each cell, or [`NONE`] until the cell is visited.
    numbers: Vec<u32>,
    nodes: Vec<Node>,
}

impl DepthFirstSearch {
    fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> + use<> {
        self.adjacency[cell as usize]
            .into_iter()
            .filter(|&other| other != NONE)
    }

    fn has_visited(&self, cell: u32) -> bool {
        self.numbers[cell as usize] != NONE
    }

    /// Visits every cell that is connected to `root_cell`, and returns their nodes.
    fn grow_tree(&mut self, root_cell: u32) -> Range<usize> {
        let root = self.nodes.len() as u32;
        let mut at = self.visit(root_cell, root);
        // The links to the parents serve as the stack.
        loop {
            let node = &self.nodes[at as usize];
            let unvisited = self
                .neighbours(node.cell)
                .find(|&other| !self.has_visited(other));
            match unvisited {
                Some(cell) => at = self.visit(cell, at),
                None if at == root => return root as usize..self.nodes.len(),
                None => at = node.parent,
            }
        }
    }

    /// Adds the node of a cell, and returns its number.
    fn visit(&mut self, cell: u32, parent: u32) -> u32 {
        let number = self.nodes.len() as u32;
        let mut node = Node {
            cell,
            parent,
            low: number,
            degree: 0,
            back_edges: 0,
        };
        for neighbour in self.neighbours(cell) {
            node.degree += 1;
            // Every neighbour that already has a number is an ancestor.
            let ancestor = self.numbers[neighbour as usize];
            if ancestor != NONE && ancestor != parent {
                node.back_edges += 1;
                node.low = node.low.min(ancestor);
            }
        }
        self.nodes.push(node);
        self.numbers[cell as usize] = number;
        number
    }
}

/// Each cell's neighbours above, below, left and right, or [`NONE`]. One pass finds them all, where
/// [`Shape::neighbour`] would take a binary search for each.
fn adjacency(shape: &Shape) -> Vec<[u32; 4]> {
    let mut adjacency = vec![[NONE; 4]; shape.cells()];
    let mut join = |cell: usize, direction: Direction, other: usize| {
        adjacency[cell][direction as usize] = other as u32;
        adjacency[other][direction.opposite() as usize] = cell as u32;
    };
    // The row and number of the latest cell in each column.
    let mut latest: Vec<Option<(usize, usize)>> = vec![None; shape.cols()];
    for cell in 0..shape.cells() {
        let (row, col) = shape.position(cell);
        if let Some((other_row, other)) = latest[col]
            && other_row + 1 == row
        {
            join(cell, Direction::Up, other);
        }
        if col > 0
            && let Some((other_row, other)) = latest[col - 1]
            && other_row == row
        {
            join(cell, Direction::Left, other);
        }
        latest[col] = Some((row, cell));
    }
    adjacency
}
