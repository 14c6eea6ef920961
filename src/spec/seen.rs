//! The values that a `distinct` clause has met so far.

use rustc_hash::FxHashSet;

/// Up to this many numbers, a scan beats hashing.
const SCAN: usize = 24;
/// Small numbers go in a bitmap, which keeps a million of them in cache.
const BITMAP: i128 = 1 << 25;

/// A set that can be rolled back to an earlier size.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    numbers: Vec<i128>,
    /// Both index `numbers`, once there are more than [`SCAN`] of them.
    bitmap: Vec<u64>,
    hashed: FxHashSet<i128>,
    indexed: usize,
    keys: Vec<Vec<i128>>,
    hashed_keys: FxHashSet<Vec<i128>>,
}

impl Seen {
    /// A group holds numbers or longer keys, never both.
    pub fn len(&self) -> usize {
        self.numbers.len() + self.keys.len()
    }

    #[inline]
    pub fn has(&self, number: i128) -> bool {
        match bit(number) {
            _ if self.indexed == 0 => self.numbers.contains(&number),
            Some((word, mask)) => self.bitmap.get(word).is_some_and(|bits| bits & mask != 0),
            None => self.hashed.contains(&number),
        }
    }

    /// Says whether the number is new.
    #[inline]
    pub fn add(&mut self, number: i128) -> bool {
        if self.has(number) {
            return false;
        }
        self.numbers.push(number);
        while self.indexed < self.numbers.len() && (self.indexed > 0 || self.numbers.len() > SCAN) {
            let number = self.numbers[self.indexed];
            self.indexed += 1;
            match bit(number) {
                Some((word, mask)) => {
                    self.bitmap.resize(self.bitmap.len().max(word + 1), 0);
                    self.bitmap[word] |= mask;
                }
                None => drop(self.hashed.insert(number)),
            }
        }
        true
    }

    pub fn has_key(&self, key: &[i128]) -> bool {
        self.hashed_keys.contains(key)
    }

    pub fn add_key(&mut self, key: Vec<i128>) -> bool {
        let new = self.hashed_keys.insert(key.clone());
        self.keys.extend(new.then_some(key));
        new
    }

    pub fn truncate(&mut self, len: usize) {
        for &number in self.numbers[..self.indexed].iter().skip(len) {
            match bit(number) {
                Some((word, mask)) => self.bitmap[word] &= !mask,
                None => drop(self.hashed.remove(&number)),
            }
        }
        self.numbers.truncate(len);
        self.indexed = self.indexed.min(len);
        for key in self.keys.drain(len.min(self.keys.len())..) {
            self.hashed_keys.remove(&key);
        }
    }
}

fn bit(number: i128) -> Option<(usize, u64)> {
    (0..BITMAP).contains(&number).then(|| (number as usize / 64, 1 << (number as usize % 64)))
}
