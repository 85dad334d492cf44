//! Reads a file of any size through a fixed buffer, and walks two of them side by side.

use std::io::{self, Read};

pub struct Stream<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    filled: usize,
    /// The bytes that came before the buffer.
    before: u64,
    /// Kept aside, so that comparators stay plain. [`Stream::finish`] returns it.
    error: Option<io::Error>,
}

impl<'a> Stream<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Stream<'a> {
        Stream { source, buffer: vec![0; 32 << 10], at: 0, filled: 0, before: 0, error: None }
    }

    pub fn offset(&self) -> u64 {
        self.before + self.at as u64
    }

    /// The unread bytes at hand. Empty only at the end.
    #[inline(always)]
    pub fn rest(&mut self) -> &[u8] {
        if self.at == self.filled {
            self.refill();
        }
        &self.buffer[self.at..self.filled]
    }

    #[cold]
    fn refill(&mut self) {
        self.before += self.filled as u64;
        self.at = 0;
        self.filled = self.source.read(&mut self.buffer).unwrap_or_else(|error| {
            self.error = Some(error);
            0
        });
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        self.rest().first().copied()
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Returns the next byte that is not to be skipped.
    #[inline(always)]
    pub fn skip(&mut self, unwanted: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            match self.peek() {
                Some(byte) if unwanted(byte) => self.at += 1,
                other => return other,
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }
}

/// Moves both streams past the bytes that they share, and returns the last of those.
#[inline(always)]
pub fn skip_shared(output: &mut Stream, answer: &mut Stream) -> Option<u8> {
    let mut last = None;
    loop {
        let (ours, theirs) = (output.rest(), answer.rest());
        let size = ours.len().min(theirs.len());
        let shared = shared_prefix(&ours[..size], &theirs[..size]);
        last = ours[..shared].last().copied().or(last);
        output.advance(shared);
        answer.advance(shared);
        if shared < size || size == 0 {
            return last;
        }
    }
}

/// Eight bytes at a time, which is quick both for long runs and for short ones.
#[inline(always)]
fn shared_prefix(ours: &[u8], theirs: &[u8]) -> usize {
    let mut shared = 0;
    for (a, b) in ours.as_chunks::<8>().0.iter().zip(theirs.as_chunks::<8>().0) {
        let different = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if different != 0 {
            return shared + different.trailing_zeros() as usize / 8;
        }
        shared += 8;
    }
    shared + ours[shared..].iter().zip(&theirs[shared..]).take_while(|(a, b)| a == b).count()
}
