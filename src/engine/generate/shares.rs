//! Deals out depths, or lengths of walks, so that each gets its share of the cases.

/// A depth or a length of walk, and how many cases are to have it.
pub(super) struct Share {
    pub(super) length: u32,
    pub(super) cases: u64,
}

/// An equal share of `count` cases for each length. The first ones get any remainder.
pub(super) fn equal_shares(lengths: &[u32], count: u64) -> Vec<Share> {
    let parts = lengths.len() as u64;
    let mut shares = Vec::new();
    for (&length, place) in lengths.iter().zip(0..) {
        let mut cases = count / parts;
        if place < count % parts {
            cases += 1;
        }
        shares.push(Share { length, cases });
    }
    shares
}

/// The length of each case. Lengths are dealt in rounds of one case each, and one that has had its
/// share is left out of later rounds. So shares of three cases at length 5 and one at length 6 are
/// dealt as 5, 6, 5, 5.
pub(super) struct Deal {
    stages: Vec<Stage>,
}

/// Rounds that follow each other, and have the same lengths.
struct Stage {
    /// How many cases all its rounds have.
    cases: u64,
    /// The lengths that each of its rounds deals.
    round: Vec<u32>,
}

impl Deal {
    pub(super) fn new(mut shares: Vec<Share>) -> Self {
        let mut stages = Vec::new();
        let mut rounds_dealt = 0;
        shares.retain(|share| share.cases > 0);
        // Each stage lasts until the smallest share that is left has been dealt.
        while let Some(least) = shares.iter().map(|share| share.cases).min() {
            stages.push(Stage {
                cases: (least - rounds_dealt) * shares.len() as u64,
                round: shares.iter().map(|share| share.length).collect(),
            });
            rounds_dealt = least;
            shares.retain(|share| share.cases > rounds_dealt);
        }
        Self { stages }
    }

    /// How many cases are dealt.
    pub(super) fn total(&self) -> u64 {
        self.stages.iter().map(|stage| stage.cases).sum()
    }

    /// The length of a case, which counts from 0 and is below the total.
    pub(super) fn nth(&self, mut case: u64) -> u32 {
        for Stage { cases, round } in &self.stages {
            if case < *cases {
                return round[(case % round.len() as u64) as usize];
            }
            case -= cases;
        }
        unreachable!("the case is below the total")
    }
}
