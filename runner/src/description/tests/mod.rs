mod generating;
mod random;
mod reading;

use fastrand::Rng;

use super::{Description, Generator, Made, Shape};
use crate::model::FormatText;
use crate::process::Cancel;

fn try_parse(text: &str) -> anyhow::Result<Description> {
    Description::parse(&FormatText::new(text, "d"))
}

fn parse(text: &str) -> Description {
    try_parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn generator(text: &str) -> Generator {
    Generator::new(parse(text).fitted(&[], None))
}

fn make(generator: &Generator, shape: &Shape, seed: u64) -> anyhow::Result<Made> {
    generator.make(shape, &mut Rng::with_seed(seed), &Cancel::default())
}
