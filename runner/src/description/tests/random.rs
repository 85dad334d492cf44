//! Whatever can be described generates, validates and shrinks.

use fastrand::Rng;

use super::{generator, make, parse, try_parse};
use crate::description::{Cut, Description, Scale, Structure};

/// Lines that fit anywhere after `n`. `§` makes their names their own.
const PARTS: &[&str] = &[
    "a§[n] in -10^18..10^18",
    "a§[n] in 1..2*n distinct sorted",
    "a§[n] in 1..99 odd descending",
    "a§[n] in 2..500 prime distinct",
    "a§[n] in -9..9, a§ != 0",
    "a§[n] in 0..3\nat least one a§ == 0",
    "a§[n] in 0..n\nwhere sum of a§ == n",
    "a§[n] in 1..10^9\nwhere sum of a§ <= 2 * n",
    "a§[n] in -5..5\nwhere sum of a§ >= 0",
    "a§[1..5] in 1..3 | 7 | 20..30",
    "a§[n] in \"L\" | \"R\"",
    "k§ in 0..n, a§[k§] in 1..n distinct",
    "k§ in 0..3, (x§ in 1..9, w§[1..3] of \"ab\")[k§]",
    "p§[n] permutation",
    "p§[n] permutation from 0",
    "p§[n - 1] in 1..i",
    "p§[n] parents",
    "p§[n] parents from 0",
    "p§[i in 2..n] parents",
    "l§[n] in 1..9\nr§[n] in l§[i]..9",
    "1 <= x§ < y§ < z§ <= n + 2",
    "x§, y§ in 1..n + 1, x§ * y§ % 2 == 0",
    "x§, y§, z§ in 0..n, x§ + y§ + z§ == n",
    "x§ in -10..10 with 2 decimals, y§ in x§..10.5 with up to 3 decimals",
    "x§ in 0..10^45, y§ in -10^40..10^40",
    "x§ in 0..2^64 - 1, h§ in 0..23 with 2 digits, 7, \"and\"",
    "s§[n] of \"a-cя-\", c§ of \"+-\"",
    "s§[1..20] of \"a-z \"",
    "s§[0..9] of \"a-z\" with distinct letters",
    "s§[1..9] of \"ab\"\nt§[len(s§)] of \"ab\"\nwhere s§ != t§",
    "t§ like \"hh:mm\", w§ like \"[A-Z][a-z]{0,5}-{1..300}\"",
    "g§[n][n + 1] of \".#@\"\nexactly one \"@\" in g§",
    "m§[n][n] in 1..9 symmetric with diagonal 0",
    "m§[n][n] of \"01\" symmetric",
    "tree on n vertices from 0, w§ in 1..9",
    "m§ in 0..50\nsimple connected graph on n vertices with m§ edges",
    "m§ in 0..50\ndirected acyclic graph on n vertices with m§ edges",
    "m§ in 0..50\nsimple directed graph on n vertices with m§ edges, w§ in 1..99 sorted",
    "m§ in 0..50\nacyclic graph on n vertices with m§ edges",
    "m§ in 0..20\nrepeat m§\nu§, v§ in 1..n, u§ != v§\nend",
    "repeat n distinct\nx§, y§ in 1..6\nend",
    "repeat n distinct\nl§ in 1..9, r§ in l§..9\nend",
    "repeat n\nx§ in 1..40 distinct, w§[1..2] of \"a-z\" distinct\nend",
    "repeat n sorted\nh§ in 0..23, m§ in 0..59\nend",
    "repeat n\ns§[1..50] of \"a-z\"\nend\nwhere sum of len(s§) <= 60",
    "repeat n\neither 1, l§ in 1..n, r§ in l§ + 1..n\nor \"get\", i§ in 1..n at least once\nor 3\nend",
    "repeat 0..9 until 0 0\nx§, y§ in 0..3\nend",
    "repeat 1..5 until \"a\"\nw§[1..2] of \"ab\"\nend",
];

fn description(rng: &mut Rng) -> String {
    let parts =
        (0..rng.usize(1..=3)).map(|index| PARTS[rng.usize(..PARTS.len())].replace('§', &index.to_string()));
    let case = format!("n in 1..25\n{}", parts.collect::<Vec<_>>().join("\n"));
    match rng.u8(..5) {
        0 => format!("t in 1..6\nrepeat t\n{case}\nend\nsum of n <= 30"),
        1 => format!("repeat 1..4\n{case}\nend"),
        2 => format!("repeat 1..3 until -1\n{case}\nend"),
        _ => case,
    }
}

/// Takes every cut that leaves a valid and shorter input, and lowers the values where none does.
fn cut_down(description: &Description, mut text: Vec<u8>) -> Vec<u8> {
    loop {
        let sample = description.sample(&text).unwrap();
        let mut cuts = Vec::new();
        for (list, length) in sample.lists().into_iter().enumerate().filter(|(_, length)| *length > 0) {
            let places = [(0, length.div_ceil(2)), (length - 1, 1), (length / 2, 1), (0, 1)];
            cuts.extend(places.map(|(at, size)| Cut { list, at, size }));
        }
        let is_better = |cut: &Vec<u8>| cut.len() < text.len() && description.validate(cut).is_ok();
        let mut zeroed = sample.values();
        sample.plain_indices().into_iter().for_each(|index| zeroed[index] = 0);
        let is_other = |lower: &Vec<u8>| *lower != text && description.validate(lower).is_ok();
        let lowered = || sample.with_values(zeroed).filter(is_other);
        match cuts.into_iter().flat_map(|cut| sample.cut(cut)).find(is_better).or_else(lowered) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

#[test]
fn what_is_generated_is_valid_is_written_back_the_same_and_shrinks() {
    let rng = &mut Rng::with_seed(1);
    let alone = PARTS.iter().map(|part| format!("n in 1..25\n{}", part.replace('§', "")));
    let mixed: Vec<_> = (0..150).map(|_| description(&mut Rng::with_seed(rng.u64(..)))).collect();
    for (number, text) in alone.chain(mixed).enumerate() {
        let description = parse(&text);
        let generator = generator(&text);
        let mut shapes = generator.largest();
        shapes.extend((0..6).map(|_| generator.any_shape(rng)));
        for round in 0..20 {
            let scale = Scale { length: rng.u64(..12), bits: rng.u32(..=64) };
            shapes.push(generator.small(scale, round % 2 == 0, rng));
        }
        for (index, shape) in shapes.iter().enumerate() {
            let made = make(&generator, shape, rng.u64(..))
                .unwrap_or_else(|error| panic!("{text}\n{error}\n{shape:?}"));
            let shown = String::from_utf8_lossy(&made.text);
            let sample =
                description.sample(&made.text).unwrap_or_else(|flaw| panic!("{text}\n{flaw}\n{shown}"));
            let written_back = sample.with_values(sample.values()).unwrap();
            assert_eq!(String::from_utf8_lossy(&written_back), shown, "{text}");
            if index == 1 && (number < PARTS.len() || number % 5 == 0) {
                let least = cut_down(&description, made.text.clone());
                assert!(least.len() < 120, "{text}\nshrinks only to\n{}", least.escape_ascii());
            }
        }
    }
}

#[test]
fn a_mangled_description_is_refused_or_still_works() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..1500 {
        let original = description(rng);
        let other = description(rng);
        let mut words: Vec<_> = original.split(' ').collect();
        let at = rng.usize(..words.len());
        let scraps = ["?", "0", "-", "10^30", "(", "i", "n", "any layout\n", "distinct", "0.5"];
        match rng.u8(..3) {
            0 => _ = words.remove(at),
            1 => words[at] = rng.choice(other.split(' ').collect::<Vec<_>>()).unwrap(),
            _ => words.insert(at, scraps[rng.usize(..scraps.len())]),
        }
        let text = words.join(" ");
        let Ok(description) = try_parse(&text) else { continue };
        let generator = generator(&text);
        if let Ok(made) = make(&generator, &generator.small(Scale { length: 3, bits: 3 }, true, rng), 1) {
            assert_eq!(description.validate(&made.text), Ok(()), "{text}\n{}", made.text.escape_ascii());
        }
    }
}
