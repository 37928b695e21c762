//! Appends numbers and other short texts with no branch on their length, which would often be
//! mispredicted.

/// A text of up to 16 bytes, padded with zeros.
#[derive(Clone, Copy)]
pub(crate) struct ShortText {
    bytes: [u8; 16],
    length: usize,
}

/// The digits of each number below 100.
pub(crate) static NUMBERS: [ShortText; 100] = {
    let mut numbers = [ShortText::new(b""); 100];
    let mut number = 0;
    while number < 100 {
        let [tens, units] = [b'0' + number / 10, b'0' + number % 10];
        numbers[number as usize] = if number < 10 {
            ShortText::new(&[units])
        } else {
            ShortText::new(&[tens, units])
        };
        number += 1;
    }
    numbers
};

impl ShortText {
    pub(crate) const fn new(text: &[u8]) -> Self {
        let mut bytes = [0; 16];
        // This is `bytes[..text.len()]`, which a `const fn` cannot write.
        bytes.split_at_mut(text.len()).0.copy_from_slice(text);
        Self {
            bytes,
            length: text.len(),
        }
    }

    /// Appends the text. All 16 bytes are copied, since a copy of fixed size needs no branch, and
    /// the padding is then cut off.
    #[inline(always)]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

/// Appends a number in decimal.
#[inline(always)]
pub(crate) fn write_number(number: u64, out: &mut Vec<u8>) {
    match number {
        ..100 => NUMBERS[number as usize].write(out),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}
