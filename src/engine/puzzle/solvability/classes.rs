//! Sorts a board's tiles into classes that no step can change.
//!
//! The classes of a connected component depend on how many blanks it has.
//!
//! - With none, no tile moves.
//! - With one, put the blank on the root. A tile then stays in its *block*, a largest part that no
//!   single cell cuts in two. A block that is a cycle can only rotate, and any other allows every
//!   even permutation (Wilson, 1974). Wilson's one exception has odd cycles, and a grid has none.
//! - With several, a plain cycle can still only rotate. Anywhere else, the tiles that can enter a
//!   *junction* with a blank to spare can be put in any order (Kornhauser, Miller and Spirakis,
//!   1984). A junction is a cell with three or more neighbours, together with all the cells that it
//!   reaches without crossing a bridge. Junctions are joined by *corridors*, which are paths of
//!   bridges. A tile that can enter no junction keeps its place in the order of its corridor.
//!
//! The work is done on a depth-first forest of the cells, with a tree for each component. A *node*
//! is a cell's index in the forest's preorder, and a *bridge* is an edge that lies on no cycle.

use std::ops::Range;

use super::forest::Forest;
use super::group::Group;

/// What decides the class of the tile on a node, once a blank is on the root.
#[derive(Clone, Copy)]
enum Site {
    /// Any tile on the node is in this class.
    Class(u32),
    /// The node is in this corridor, so the class depends on where the blanks are.
    Corridor(u32),
}

/// A path of bridges in a component with several blanks. A dead end counts as a junction here. No
/// tile gets its class, since there is no room beyond it for the spare blank.
struct Corridor {
    /// The nodes run from just below the upper junction to the first cell of the lower one.
    first: usize,
    last: usize,
    /// How many blanks the component has.
    blanks: usize,
    /// The classes of the two junctions, and of the tiles that can enter neither.
    upper: u32,
    lower: u32,
    confined: u32,
}

impl Corridor {
    /// The class of the tile on `node`, whose subtree has `blanks_below` blanks. A tile needs a
    /// blank for each step to a junction, and one to spare.
    fn class(&self, node: usize, blanks_below: usize) -> u32 {
        let steps_up = node + 1 - self.first;
        let steps_down = self.last - node;
        if blanks_below > steps_down {
            self.lower
        } else if self.blanks > blanks_below + steps_up {
            self.upper
        } else {
            self.confined
        }
    }
}

/// A tile of a board: its class, and the cell that it is on.
pub(super) struct ClassedTile {
    pub(super) class: usize,
    pub(super) cell: usize,
}

/// The classes of a shape with a given number of blanks in each component.
pub(super) struct Classes {
    forest: Forest,
    /// The site of each node of the forest.
    sites: Vec<Site>,
    corridors: Vec<Corridor>,
    /// How the tiles of each class can be permuted. A class may have no tiles.
    pub(super) groups: Vec<Group>,
}

impl Classes {
    /// The classes when each tree of `forest` has this many `blanks`.
    pub(super) fn new(forest: Forest, blanks: impl Iterator<Item = usize>) -> Self {
        let sites = Vec::with_capacity(forest.nodes.len());
        let mut classes = Self {
            forest,
            sites,
            corridors: Vec::new(),
            groups: Vec::new(),
        };
        for (index, blanks) in blanks.enumerate() {
            let tree = classes.forest.trees[index].clone();
            match blanks {
                0 => {
                    let fixed = classes.add_class(Group::Trivial);
                    // Every node of the tree gets this site.
                    classes.sites.resize(tree.end, Site::Class(fixed));
                }
                1 => classes.add_blocks(tree),
                _ => classes.add_junctions(tree, blanks),
            }
        }
        classes
    }

    /// Adds a class with this group, and returns its index.
    fn add_class(&mut self, group: Group) -> u32 {
        self.groups.push(group);
        self.groups.len() as u32 - 1
    }

    /// The class of the block or junction that holds a node.
    fn class_at(&self, node: u32) -> u32 {
        match self.sites[node as usize] {
            Site::Class(class) => class,
            // Only a corridor's last node is asked about, and that is in the lower junction.
            Site::Corridor(corridor) => self.corridors[corridor as usize].lower,
        }
    }

    /// Gives each node the block of the edge from its parent. The bridges share one trivial class.
    fn add_blocks(&mut self, tree: Range<usize>) {
        let fixed = self.add_class(Group::Trivial);
        self.sites.push(Site::Class(fixed));
        for at in tree.skip(1) {
            let node = &self.forest.nodes[at];
            let back_edges = node.back_edges;
            let class = if node.is_below_bridge() {
                fixed
            } else if node.starts_block() {
                self.add_class(Group::Trivial)
            } else {
                self.class_at(node.parent)
            };
            // A block's first back edge closes a cycle, and a second makes it more than a cycle.
            let group = &mut self.groups[class as usize];
            for _ in 0..back_edges {
                *group = if *group == Group::Trivial {
                    Group::Cyclic
                } else {
                    Group::Alternating
                };
            }
            self.sites.push(Site::Class(class));
        }
    }

    /// Gives each node of a tree with several blanks its junction or its corridor.
    fn add_junctions(&mut self, tree: Range<usize>, blanks: usize) {
        // The forest gives a root two neighbours only if its component is a plain cycle.
        let is_cycle = self.forest.nodes[tree.start].degree == 2;
        let group = if is_cycle {
            Group::Cyclic
        } else {
            Group::Symmetric
        };
        let root = self.add_class(group);
        self.sites.push(Site::Class(root));
        while self.sites.len() < tree.end {
            let node = &self.forest.nodes[self.sites.len()];
            let class = self.class_at(node.parent);
            if node.is_below_bridge() {
                self.add_corridor(class, blanks);
            } else {
                self.sites.push(Site::Class(class));
            }
        }
    }

    /// Adds the corridor that starts at the next node. Its nodes are consecutive in preorder.
    fn add_corridor(&mut self, upper: u32, blanks: usize) {
        let first = self.sites.len();
        let nodes = self.forest.nodes[first..].iter();
        let steps = 1 + nodes.take_while(|node| node.degree == 2).count();
        // Two junctions share a class if a tile can go between them with a spare blank at each end.
        let lower = if blanks >= steps + 2 {
            upper
        } else {
            self.add_class(Group::Symmetric)
        };
        let confined = self.add_class(Group::Trivial);
        let site = Site::Corridor(self.corridors.len() as u32);
        // Every node of the corridor gets this site.
        self.sites.resize(first + steps, site);
        self.corridors.push(Corridor {
            first,
            last: first + steps - 1,
            blanks,
            upper,
            lower,
            confined,
        });
    }

    /// The class and the cell of each tile of a board, in the order of their nodes once a blank is
    /// on each root. Moves change the order in which a class's tiles come only by an element of its
    /// group.
    pub(super) fn classify(&self, tiles: &[u32]) -> impl Iterator<Item = ClassedTile> {
        let cells = self.slide_blanks_to_roots(tiles);
        // Only corridors need to know how many blanks each subtree has.
        let blanks_below = if self.corridors.is_empty() {
            Vec::new()
        } else {
            self.count_blanks_below(tiles, &cells)
        };
        cells
            .into_iter()
            .enumerate()
            .filter(move |&(_, cell)| tiles[cell as usize] != 0)
            .map(move |(node, cell)| ClassedTile {
                class: self.class_of_tile(node, &blanks_below) as usize,
                cell: cell as usize,
            })
    }

    /// Works out what happens if each tree's first blank slides up to its root. Returns, for each
    /// node, the cell of `tiles` whose tile or blank is then on that node.
    fn slide_blanks_to_roots(&self, tiles: &[u32]) -> Vec<u32> {
        let Forest { nodes, trees } = &self.forest;
        let mut cells: Vec<u32> = nodes.iter().map(|node| node.cell).collect();
        for tree in trees {
            let Some(mut blank) = tree.clone().find(|&at| tiles[cells[at] as usize] == 0) else {
                continue;
            };
            while blank != tree.start {
                let parent = nodes[blank].parent as usize;
                cells.swap(blank, parent);
                blank = parent;
            }
        }
        cells
    }

    /// How many blanks each node's subtree has, if node `n` holds `tiles[cells[n]]`.
    fn count_blanks_below(&self, tiles: &[u32], cells: &[u32]) -> Vec<u32> {
        let Forest { nodes, trees } = &self.forest;
        let mut blanks: Vec<u32> = cells
            .iter()
            .map(|&cell| u32::from(tiles[cell as usize] == 0))
            .collect();
        for tree in trees {
            for at in (tree.start + 1..tree.end).rev() {
                blanks[nodes[at].parent as usize] += blanks[at];
            }
        }
        blanks
    }

    /// The class of the tile on a node, once a blank is on the root.
    #[inline]
    fn class_of_tile(&self, node: usize, blanks_below: &[u32]) -> u32 {
        match self.sites[node] {
            Site::Class(class) => class,
            Site::Corridor(index) => {
                self.corridors[index as usize].class(node, blanks_below[node] as usize)
            }
        }
    }
}
