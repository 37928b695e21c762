//! The canonical first move of every board in a perimeter, and a link to the board that it leads
//! to.
//!
//! A walk tries two or three neighbours at each step. If a batch would walk more steps than the
//! perimeter has boards, it is faster to find each board's move once, and then follow the links.
//!
//! A board's *place* is the number that the perimeter gives it, which no other board has. A
//! *section* is a run of places that one thread can link by itself.

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;

use super::perimeter::Probe;
use super::{MoveOrder, Pages, Perimeter, Walker, walk};
use crate::base::cpu::{accelerated, prefetch};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Slide, Step};

/// A board's first move, and the place of the board after it. The goal's link leads to itself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    step: Step,
    next: u32,
}

/// A link for each [place](Perimeter::place) of one perimeter.
pub(crate) struct NextMoves(Mmap);

impl NextMoves {
    /// About how long it takes to make one link.
    pub(crate) const SECONDS_PER_PLACE: f64 = 5e-8;

    /// The table's size for `perimeter`, if its places fit a `u32`.
    pub(crate) fn bytes_for(perimeter: &Perimeter) -> Option<usize> {
        let places = u32::try_from(perimeter.places()).ok()?;
        Some(places as usize * size_of::<Link>())
    }

    /// Links every board of `perimeter`, with the sections in parallel.
    pub(crate) fn new(
        puzzle: &Puzzle,
        perimeter: &Perimeter,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut pages = Pages::zeroed(perimeter.places() * size_of::<Link>())?;
        let sections = pages
            .as_mut_slice::<Link>()
            .par_chunks_mut(perimeter.section_places())
            .enumerate();
        sections.try_for_each_init(Vec::new, |walkers, (section, links)| {
            accelerated(
                #[inline(always)]
                || link_section(puzzle, perimeter, section, links, walkers),
            );
            observer.check()
        })?;
        Ok(Self(pages.freeze()?))
    }

    /// Follows the links from each of `places` for `steps` steps, and leaves there the place that
    /// it ends at. `paths` gets the `steps` moves of the first path, then those of the second, and
    /// so on. Moves past the goal mean nothing. The paths advance together, so that their reads
    /// overlap.
    #[inline(always)]
    pub(crate) fn follow(&self, places: &mut [u32], steps: usize, paths: &mut Vec<Step>) {
        let links: &[Link] = bytemuck::cast_slice(&self.0);
        paths.resize(places.len() * steps, Step::default());
        for step in 0..steps {
            for &place in places.iter() {
                prefetch(&links[place as usize]);
            }
            for (place, path) in places.iter_mut().zip(paths.chunks_exact_mut(steps)) {
                let link = links[*place as usize];
                path[step] = link.step;
                *place = link.next;
            }
        }
    }
}

/// Fills in the `links` of one section of a perimeter, by walking each of its boards one step.
/// `walkers` is scratch space.
#[inline(always)]
fn link_section(
    puzzle: &Puzzle,
    perimeter: &Perimeter,
    section: usize,
    links: &mut [Link],
    walkers: &mut Vec<Walker<Probe>>,
) {
    let first_place = section * links.len();
    walkers.clear();
    perimeter.for_each_board(section, |board, depth| {
        let probe = perimeter.probe(board);
        let id = perimeter.place(probe) - first_place;
        walkers.push(Walker::new(id, board, depth, probe));
    });
    for group in walkers.chunks_mut(64) {
        let pause_at_any_depth = |_| true;
        let record = |id: usize, slide: Slide| links[id].step = slide.into();
        walk(
            puzzle,
            perimeter,
            MoveOrder::Canonical,
            group,
            pause_at_any_depth,
            record,
        );
        for walker in group {
            links[walker.id].next = perimeter.place(walker.entry) as u32;
        }
    }
}
