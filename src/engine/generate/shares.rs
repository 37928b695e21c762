//! Deals out depths, or lengths of walks, so that each gets its share of the cases.

/// Some values, each of which is to come a number of times. They come in turn, and one that has had its share
/// is left out of later rounds.
pub(super) struct Shares {
    /// How many cases each run of like rounds has, and the values of such a round.
    runs: Vec<(u64, Vec<u32>)>,
}

/// An equal share of `count` for each value. The first ones get any remainder.
pub(super) fn equal_shares(values: &[u32], count: u64) -> Vec<(u32, u64)> {
    let width = values.len() as u64;
    values
        .iter()
        .zip(0..)
        .map(|(&value, place)| (value, count / width + u64::from(place < count % width)))
        .collect()
}

impl Shares {
    pub(super) fn new(mut shares: Vec<(u32, u64)>) -> Self {
        let (mut runs, mut rounds) = (Vec::new(), 0);
        loop {
            shares.retain(|&(_, share)| share > rounds);
            let Some(least) = shares.iter().map(|&(_, share)| share).min() else {
                return Self { runs };
            };
            runs.push((
                (least - rounds) * shares.len() as u64,
                shares.iter().map(|&(value, _)| value).collect(),
            ));
            rounds = least;
        }
    }

    pub(super) fn total(&self) -> u64 {
        self.runs.iter().map(|(cases, _)| cases).sum()
    }

    /// The value of a case, which counts from 0 and is below the total.
    pub(super) fn nth(&self, mut case: u64) -> u32 {
        for (cases, values) in &self.runs {
            if case < *cases {
                return values[(case % values.len() as u64) as usize];
            }
            case -= cases;
        }
        unreachable!("the case is below the total")
    }
}
