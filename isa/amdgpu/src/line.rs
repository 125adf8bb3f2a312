//! The text of one instruction, gathered on the stack.

/// More than the longest instruction needs, and a power of two, so that indexing needs no check.
const CAPACITY: usize = 512;

/// Room past the capacity, so that a short text can be written with a longer, fixed length.
const SLACK: usize = 64;

/// UTF-8 is checked this many bytes at a time, but only where they are aligned and whole.
const BLOCK: usize = 16;

/// The digits of each byte, and in the last place how many they are.
static DIGITS: [[u8; 4]; 256] = {
    let (mut table, mut value) = ([[0; 4]; 256], 0);
    while value < 256 {
        let [hundreds, tens, ones] = [b'0' + value as u8 / 100, b'0' + value as u8 / 10 % 10, b'0' + value as u8 % 10];
        table[value] = match value {
            0..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        value += 1;
    }
    table
};

#[repr(C, align(16))]
pub(crate) struct Line {
    bytes: [u8; CAPACITY + SLACK],
    length: usize,
}

impl Line {
    #[inline]
    pub fn new() -> Self {
        Self { bytes: [0; CAPACITY + SLACK], length: 0 }
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        let blocks = self.bytes.get(..self.length.next_multiple_of(BLOCK));
        blocks.and_then(|bytes| str::from_utf8(bytes).ok()?.get(..self.length)).unwrap_or_default()
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.get(..self.length).unwrap_or_default()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) -> &mut Self {
        self.bytes[self.length % CAPACITY] = byte;
        self.length += 1;
        self
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + text.len()) {
            room.copy_from_slice(text.as_bytes());
            self.length += text.len();
        }
        self
    }

    #[inline]
    pub fn decimal(&mut self, value: u64) -> &mut Self {
        match u8::try_from(value) {
            Ok(small) => self.small_decimal(small),
            Err(_) => self.long_decimal(value),
        }
    }

    /// Without a branch, because the length of a register's number cannot be predicted.
    #[inline]
    pub fn small_decimal(&mut self, value: u8) -> &mut Self {
        let entry = DIGITS[usize::from(value)];
        self.bytes[self.length % CAPACITY..][..4].copy_from_slice(&entry);
        self.length += usize::from(entry[3]);
        self
    }

    fn long_decimal(&mut self, value: u64) -> &mut Self {
        let low = (value % 100) as u8;
        self.decimal(value / 100).byte(b'0' + low / 10).byte(b'0' + low % 10)
    }

    pub fn hex(&mut self, value: u64) -> &mut Self {
        self.text("0x");
        for digit in (0..=(value | 1).ilog2() / 4).rev() {
            self.byte(b"0123456789abcdef"[(value >> (4 * digit)) as usize & 15]);
        }
        self
    }

    /// The last `count` of eight hex digits, in capitals. All are worked out at once, a byte each.
    #[inline]
    pub fn capital_hex(&mut self, value: u32, count: usize) -> &mut Self {
        const ONES: u64 = u64::from_ne_bytes([1; 8]);
        let halves = u64::from(value >> 16) << 32 | u64::from(value & 0xffff);
        let bytes = (halves << 8 | halves) & 0x00ff_00ff_00ff_00ff;
        let digits = (bytes << 4 | bytes) & (15 * ONES);
        let letters = (digits + 6 * ONES) >> 4 & ONES;
        let text = digits + u64::from(b'0') * ONES + u64::from(b'A' - b'9' - 1) * letters;
        self.bytes[self.length % CAPACITY..][..8].copy_from_slice(&(text << (64 - 8 * count)).to_be_bytes());
        self.length += count;
        self
    }

    /// At most 64. Writing always that many needs no branch.
    #[inline]
    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.bytes[self.length % CAPACITY..][..SLACK].fill(b' ');
        self.length += count;
        self
    }

    /// Writes the sign, and leaves the digits to the caller.
    #[inline]
    pub fn sign(&mut self, value: i64) -> &mut Self {
        if value < 0 { self.byte(b'-') } else { self }
    }

    #[inline]
    pub fn signed(&mut self, value: i64) -> &mut Self {
        self.sign(value).decimal(value.unsigned_abs())
    }
}
