//! Each operation of each version that the processor has, against the same on plain numbers.

use std::array;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{InstructionSet, Kernel, Lanes, MAX_LANES};

type Numbers = [u32; MAX_LANES];

/// The lengths of table at which some version takes other instructions, and some between them.
const TABLE_LENGTHS: [usize; 9] = [1, 8, 9, 15, 16, 24, 32, 33, 64];

/// Random numbers, many of which are at the edges of what a lane holds.
fn edgy_numbers(random: &mut ChaCha8Rng) -> Numbers {
    let edges = [0, 1, 31, 32, 33, 255, 256, 1 << 31, u32::MAX];
    array::from_fn(|_| match random.next_u32() % 3 {
        0 => edges[random.next_u32() as usize % edges.len()],
        1 => random.next_u32() % 40,
        _ => random.next_u32(),
    })
}

fn numbers_below(limit: usize, random: &mut ChaCha8Rng) -> Numbers {
    array::from_fn(|_| random.next_u32() % limit as u32)
}

fn bytes_below(limit: usize, random: &mut ChaCha8Rng) -> Numbers {
    array::from_fn(|_| map_bytes(random.next_u32(), |byte| byte % limit as u8))
}

fn map_bytes(word: u32, new_byte: impl Fn(u8) -> u8) -> u32 {
    u32::from_le_bytes(word.to_le_bytes().map(new_byte))
}

/// Checks each lane of a vector against what `expected` gives for its number.
#[track_caller]
fn assert_lanes<V: Lanes>(vector: V, expected: impl Fn(usize) -> u32) {
    let mut lanes = vec![0; V::COUNT];
    vector.store(&mut lanes);
    assert_eq!(lanes, (0..V::COUNT).map(expected).collect::<Vec<_>>());
}

/// Checks a mask in both ways that it can be used.
#[track_caller]
fn assert_mask<V: Lanes>(mask: V::Mask, expected: impl Fn(usize) -> bool) {
    let bits = (0..V::COUNT).map(|lane| u32::from(expected(lane)) << lane);
    assert_eq!(V::bits(mask), bits.sum::<u32>());
    let selected = V::select(mask, V::splat(u32::MAX), V::splat(7));
    assert_lanes(selected, |lane| if expected(lane) { u32::MAX } else { 7 });
}

fn check_arithmetic<V: Lanes>(random: &mut ChaCha8Rng) {
    let (a, b) = (edgy_numbers(random), edgy_numbers(random));
    let (left, right) = (V::load(&a), V::load(&b));
    assert_lanes(left + right, |lane| a[lane].wrapping_add(b[lane]));
    assert_lanes(left - right, |lane| a[lane].wrapping_sub(b[lane]));
    assert_lanes(left * right, |lane| a[lane].wrapping_mul(b[lane]));
    assert_lanes(left & right, |lane| a[lane] & b[lane]);
    assert_lanes(left | right, |lane| a[lane] | b[lane]);
    assert_lanes(left ^ right, |lane| a[lane] ^ b[lane]);
    assert_lanes(left << right, |lane| a[lane].unbounded_shl(b[lane]));
    assert_lanes(left >> right, |lane| a[lane].unbounded_shr(b[lane]));
    assert_lanes(left - b[0], |lane| a[lane].wrapping_sub(b[0]));

    let nonzero = a.map(|number| number.max(1));
    let zeros = V::load(&nonzero).trailing_zeros();
    assert_lanes(zeros, |lane| nonzero[lane].trailing_zeros());
}

fn check_comparisons<V: Lanes>(random: &mut ChaCha8Rng) {
    let (a, b) = (edgy_numbers(random), edgy_numbers(random));
    let (left, right) = (V::load(&a), V::load(&b));
    assert_mask::<V>(left.equals(right), |lane| a[lane] == b[lane]);
    assert_mask::<V>(left.is_zero(), |lane| a[lane] == 0);
    assert_mask::<V>(left.is_less(right), |lane| {
        a[lane].cast_signed() < b[lane].cast_signed()
    });
    assert_lanes(left.equal_bytes(right), |lane| {
        map_bytes(a[lane] ^ b[lane], |byte| if byte == 0 { 255 } else { 0 })
    });
}

fn check_moves_between_lanes<V: Lanes>(random: &mut ChaCha8Rng) {
    let values = edgy_numbers(random);
    let sources = numbers_below(V::COUNT, random);
    let permuted = V::load(&values).permute(V::load(&sources));
    assert_lanes(permuted, |lane| values[sources[lane] as usize]);

    let bits = random.next_u32() % (1 << V::COUNT);
    let expected: Vec<u32> = (0..32).filter(|lane| bits >> lane & 1 == 1).collect();
    let mut listed = Numbers::default();
    V::numbers_of(bits).store(&mut listed);
    assert_eq!(listed[..expected.len()], expected);
}

fn check_tables<V: Lanes>(random: &mut ChaCha8Rng) {
    let words: [u32; 64] = array::from_fn(|_| random.next_u32());
    let bytes = words.map(|word| word as u8);
    for len in TABLE_LENGTHS {
        let indices = numbers_below(len, random);
        let entry = |lane: usize| words[indices[lane] as usize];
        assert_lanes(V::load(&indices).look_up(&words, len), entry);
        assert_lanes(V::load(&indices).gather(&words[..len]), entry);

        let indices = bytes_below(len, random);
        assert_lanes(V::load(&indices).look_up_bytes(&bytes, len), |lane| {
            map_bytes(indices[lane], |index| bytes[usize::from(index)])
        });
    }
}

/// A gather is the one operation whose indices decide which memory it reads.
fn check_gather_stays_in_its_table<V: Lanes>(random: &mut ChaCha8Rng) {
    const OUTSIDE: u32 = 99;
    let mut memory = [OUTSIDE; 300];
    memory[1..4].fill(5);
    let gathered = V::load(&edgy_numbers(random)).gather(&memory[1..4]);
    assert_mask::<V>(gathered.equals(V::splat(OUTSIDE)), |_| false);
}

fn check_picked_bytes<V: Lanes>(random: &mut ChaCha8Rng) {
    for word_count in 1..=16 {
        let words: Vec<Numbers> = (0..word_count).map(|_| edgy_numbers(random)).collect();
        let vectors: Vec<V> = words.iter().map(|word| V::load(word)).collect();
        let indices = bytes_below(4 * word_count, random);
        assert_lanes(V::load(&indices).pick_bytes(&vectors), |lane| {
            map_bytes(indices[lane], |index| {
                words[usize::from(index / 4)][lane].to_le_bytes()[usize::from(index % 4)]
            })
        });
    }
}

struct AllChecks;

impl Kernel for AllChecks {
    fn run<V: Lanes>(self) {
        let random = &mut ChaCha8Rng::seed_from_u64(11);
        for _ in 0..300 {
            check_arithmetic::<V>(random);
            check_comparisons::<V>(random);
            check_moves_between_lanes::<V>(random);
            check_tables::<V>(random);
            check_gather_stays_in_its_table::<V>(random);
            check_picked_bytes::<V>(random);
        }
    }
}

#[test]
fn every_version_does_what_plain_numbers_do() {
    for instructions in InstructionSet::available() {
        println!("{instructions}");
        instructions.run(AllChecks);
    }
}
