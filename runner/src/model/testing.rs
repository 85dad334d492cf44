//! What the property tests share.

use std::io::{self, Read};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}

pub fn bytes_of(alphabet: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    vec(proptest::sample::select(alphabet), 0..24)
}

pub fn cuts() -> impl Strategy<Value = Vec<usize>> {
    vec(1..20usize, 1..6)
}

/// Yields bytes in pieces of the given sizes.
pub struct Chunked<'a> {
    bytes: &'a [u8],
    sizes: std::iter::Cycle<std::slice::Iter<'a, usize>>,
}

impl<'a> Chunked<'a> {
    pub fn new(bytes: &'a [u8], sizes: &'a [usize]) -> Self {
        Chunked { bytes, sizes: sizes.iter().cycle() }
    }
}

impl Read for Chunked<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let size = target.len().min(*self.sizes.next().unwrap());
        self.bytes.read(&mut target[..size])
    }
}
