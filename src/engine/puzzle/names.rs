//! Tiles that are called by words.

use foldhash::HashMap;

/// The words for a goal's tiles. Each tile's number is the place, from 1, at which its word first
/// comes in the goal.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TileNames {
    /// The word for each number, from the blank's on.
    words: Vec<String>,
    /// The number of each tile's word.
    numbers: HashMap<Box<[u8]>, u32>,
    /// How many bytes the longest word has.
    longest: usize,
}

impl TileNames {
    /// The names of a goal whose tiles are these `words`, in reading order.
    pub(crate) fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        let mut names = Self {
            words: vec!["_".into()],
            numbers: HashMap::default(),
            longest: 1,
        };
        for word in words {
            if names.number(word.as_bytes()).is_none() {
                let number = names.words.len() as u32;
                names.numbers.insert(word.as_bytes().into(), number);
                names.words.push(word.into());
                names.longest = names.longest.max(word.len());
            }
        }
        names
    }

    /// Whether a word is a blank among named tiles. `x` is not, as it may be a name.
    pub(crate) fn is_blank(word: &[u8]) -> bool {
        matches!(word, b"_" | b"0")
    }

    /// The word for a tile, or for the blank if the `number` is 0.
    pub(crate) fn name(&self, number: u32) -> Option<&str> {
        self.words.get(number as usize).map(String::as_str)
    }

    /// The number of the tile that has this name.
    pub(crate) fn number(&self, name: &[u8]) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub(crate) fn longest(&self) -> usize {
        self.longest
    }

    pub(crate) fn any_contains(&self, letter: char) -> bool {
        self.words.iter().any(|word| word.contains(letter))
    }

    /// Each tile whose name `text` starts with, and the text after that. The longest is first.
    pub(crate) fn at_start_of<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = (u32, &'t [u8])> {
        (1..=self.longest.min(text.len()))
            .rev()
            .filter_map(|length| Some((self.number(&text[..length])?, &text[length..])))
    }
}
