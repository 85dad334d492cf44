//! What the prose of a statement says is read, in order.

use std::ops::Range;

use super::{Hint, Offer, Slot};
use crate::statement::phrases::Sense;
use crate::statement::text::{Formula, Name, Passage, Piece};

const MOST_SLOTS: usize = 80;

/// One place where a name stands.
struct Mention {
    slot: Slot,
    key: String,
    /// How likely it is that the value is read here, and not just spoken of.
    weight: i32,
    is_declared: bool,
    is_bounded_here: bool,
}

pub fn offer(text: &Passage, described: usize) -> Offer {
    let mut offer = Offer::default();
    let mut mentions = Vec::new();
    for sentence in text.each_sentence() {
        if text.is_aside(sentence.start) {
            continue;
        }
        if sentence.start < described {
            offer.hints.extend(sentence.clone().filter_map(|at| hint(text, at)));
            offer.slots.extend(sentence.clone().filter_map(|at| unnamed(text, at)));
        }
        mentions.extend(mentions_in(text, sentence, described));
    }
    let bounded = bounded_names(text, text.whole());
    for mention in &mentions {
        offer.slots.extend(named(text, mention, &mentions, &bounded));
    }
    offer.slots.sort_by_key(|slot| slot.at);
    offer.slots.truncate(MOST_SLOTS);
    for slot in offer.slots.iter().filter(|slot| slot.counts_cases) {
        let count = slot.name.clone().map(Formula::Name);
        offer.hints.extend(count.map(|count| Hint { count, at: slot.at, noun: Some(Sense::Cases) }));
    }
    offer.hints.sort_by_key(|hint| hint.at);
    offer
}

/// "n lines", "2n distinct integers", "q queries".
fn hint(text: &Passage, at: usize) -> Option<Hint> {
    let count = text.amount(at)?;
    let noun = text.noun_after(at).and_then(|noun| text.sense(noun));
    let counts_something = matches!(text.piece(at + 1), Some(Piece::Word(_)))
        && count.constant().is_none()
        && text.sentence(at).contains(&(at + 1));
    (noun.is_some() || counts_something).then_some(Hint { count, at, noun })
}

/// A thing that is read, and given no name: "n integers", "the number of cases", "the adjacency matrix".
fn unnamed(text: &Passage, at: usize) -> Option<Slot> {
    let noun = text.sense(at)?;
    let is_thing = noun.is_value()
        || matches!(noun, Sense::CountOf | Sense::Matrix | Sense::Adjacency | Sense::Edges | Sense::Radius);
    let token = &text.tokens[at];
    let says = |senses: &[Sense]| text.has(text.sentence(at), senses);
    let is_described = noun == Sense::Edges && says(&[Sense::Loops, Sense::Twins, Sense::Cycles]);
    if !is_thing || is_described || token.is_bracketed || says(&[Sense::Promise, Sense::Sum]) {
        return None;
    }
    let names_follow = (at + 1..text.clause(at).end + 2)
        .any(|next| declaring_noun(text, next).is_some_and(|own| own == at || own == at + 1));
    // In "real numbers", the first noun says more.
    let follows_noun = match text.sense(at.wrapping_sub(1)) {
        Some(Sense::Adjacency) => noun == Sense::Matrix,
        before => before.is_some_and(Sense::is_value) && noun != Sense::Letters,
    };
    let counter = (at.saturating_sub(6)..at).rfind(|&before| text.noun_after(before) == Some(at));
    let length = counter.and_then(|before| text.amount(before));
    let is_general = text.is(text.sentence(at).start, &[Sense::All]) && !says(&[Sense::Lines, Sense::Cases]);
    if names_follow || follows_noun || (length.is_none() && is_general) {
        return None;
    }
    // In "integers n and m, the number of rows and the number of columns", nothing more is read.
    let is_gloss = length.is_none()
        && (text.sentence(at).start..at).any(|before| declaring_noun(text, before).is_some());
    let is_likely = !token.explains && !is_gloss && (length.is_some() || noun == Sense::CountOf);
    Some(Slot {
        at,
        noun: Some(noun),
        length: length.filter(|length| length.constant() != Some(1.0)),
        counts_cases: noun == Sense::CountOf && text.has(at..at + 4, &[Sense::Cases]),
        skip_cost: u32::from(is_likely),
        use_cost: if is_likely { 0 } else { 1 + u32::from(token.explains || is_gloss) },
        ..Slot::default()
    })
}

/// The noun of "integers n, m (…) and k", from any of its names.
pub fn declaring_noun(text: &Passage, name: usize) -> Option<usize> {
    text.name(name)?;
    let start = text.sentence(name).start;
    let is_hint = text.noun_after(name).is_some();
    let mut plain_words = 0;
    for at in (start..name).rev().filter(|&at| !text.tokens[at].is_bracketed) {
        match &text.tokens[at].piece {
            Piece::Sense(Sense::CountOf) => return Some(at),
            // Ukrainian and Russian have one word for a line and a string.
            Piece::Sense(Sense::Lines)
                if at + 1 == name
                    && !is_hint
                    && text.has(name..text.sentence(name).end, &[Sense::Letters])
                    && !text.is_mark(name + 1, "(") =>
            {
                return Some(at);
            }
            Piece::Sense(noun) if noun.is_value() || *noun == Sense::List => {
                // Not "the length of the string s".
                let is_spoken_of = matches!(noun, Sense::String | Sense::List)
                    && text.has(at.saturating_sub(3)..at, &[Sense::Length, Sense::Quantity]);
                let is_counted =
                    (at.saturating_sub(3).max(start)..at).rfind(|&before| text.is(before, &[Sense::CountOf]));
                let is_beside = plain_words == 0
                    || (plain_words == 1
                        && matches!(noun, Sense::Number | Sense::Integer)
                        && text.is(at + 1, &[Sense::Plain]));
                let is_a_letter =
                    *noun == Sense::Letters && text.written(name..name + 1).chars().all(char::is_uppercase);
                return is_counted.or((is_beside && !is_spoken_of && !is_hint && !is_a_letter).then_some(at));
            }
            Piece::Term(Formula::Name(_)) | Piece::Listed(_) | Piece::Mark(',' | ':' | '"')
                if plain_words == 0 => {}
            Piece::Mark('—' | '-') if at + 1 == name => {}
            Piece::Sense(Sense::And | Sense::All | Sense::Each | Sense::Separated) if plain_words == 0 => {}
            Piece::Word(_) | Piece::Sense(Sense::Plain | Sense::Cases | Sense::Edges | Sense::Lines)
                if plain_words < 6 && !is_hint =>
            {
                plain_words += 1
            }
            _ => return None,
        }
    }
    None
}

/// Those that a chain gives a bound to.
fn bounded_names(text: &Passage, within: Range<usize>) -> Vec<(Name, usize)> {
    let mut names = Vec::new();
    for at in within {
        let Some(chain) = text.chain(at) else { continue };
        if !text.is_constraint(at) || chain.signs.iter().all(|sign| "≠=".contains(*sign)) {
            continue;
        }
        let is_lower_bound = chain.groups.len() == 2 && chain.groups[0][0].constant().is_some();
        let groups = &chain.groups[..chain.groups.len() - usize::from(!is_lower_bound)];
        for member in groups.iter().flatten() {
            let member = if let Formula::Call("abs", inner) = member { &inner[0] } else { member };
            names.extend(member.as_name().map(|name| (name.clone(), at)));
        }
    }
    names
}

fn covers(bound: &Name, name: &Name) -> bool {
    bound.key() == name.key() || bound.key() == name.base
}

fn mentions_in(text: &Passage, sentence: Range<usize>, described: usize) -> Vec<Mention> {
    let bounded = bounded_names(text, sentence.clone());
    let is_aside = text.has(sentence.clone(), &[Sense::Promise, Sense::Sum])
        && !text.has(sentence.clone(), &[Sense::Lines]);
    let mut mentions: Vec<Mention> = Vec::new();
    let mut add = |mention: Mention| match mentions.iter_mut().find(|known| known.key == mention.key) {
        Some(known) if known.weight < mention.weight => *known = mention,
        Some(_) => {}
        None => mentions.push(mention),
    };
    for at in sentence.clone().filter(|&at| at < described) {
        let Some(name) = text.name(at) else { continue };
        let noun = declaring_noun(text, at);
        if noun.is_none() && text.noun_after(at).is_some() {
            continue;
        }
        // "The elements of a (1 ≤ a_i ≤ n)".
        let indexed = bounded.iter().find(|(bound, _)| bound.key() == name.key() && bound.is_indexed());
        let name = indexed.map_or(name, |(bound, _)| bound.clone());
        let listed = text.listed(at);
        let token = &text.tokens[at];
        let is_bounded_here = bounded.iter().any(|(bound, _)| covers(bound, &name));
        let is_bounded_next = bounded.iter().any(|(bound, chain)| covers(bound, &name) && *chain == at + 2);
        // The X of "n, the number of blocks in the set X".
        let is_a_count = |noun: usize| text.is(noun, &[Sense::CountOf]);
        let is_a_value = |before: usize| declaring_noun(text, before).is_some_and(|own| !is_a_count(own));
        let is_gloss = noun.is_some_and(|noun| is_a_count(noun) && (sentence.start..noun).any(is_a_value));
        let noun = noun.filter(|_| !is_gloss || is_bounded_here);
        let is_a_capital = name.index.is_empty() && name.base.starts_with(char::is_uppercase);
        if noun.is_none() && !is_bounded_here && is_a_capital && text.has(sentence.clone(), &[Sense::Letters])
        {
            continue;
        }
        let is_declared =
            (noun.is_some() || listed.is_some()) && !token.explains && !is_aside && !token.is_bracketed;
        let weight =
            1 + 4 * i32::from(is_declared) + 2 * i32::from(is_bounded_here) + i32::from(is_bounded_next)
                - i32::from(token.explains)
                - 2 * i32::from(is_aside);
        let counted = noun.and_then(|noun| {
            let leads_here = |first| first <= noun && !text.has(first..noun, &[Sense::Lines, Sense::Cases]);
            (noun.saturating_sub(5)..noun).rfind(|&before| text.noun_after(before).is_some_and(leads_here))
        });
        let amount =
            counted.and_then(|before| text.amount(before)).filter(|amount| amount.constant().is_none());
        let sense = noun.and_then(|noun| text.sense(noun));
        let slot = Slot {
            at,
            noun: if sense == Some(Sense::Lines) { Some(Sense::String) } else { sense },
            length: listed.and_then(|listed| listed.length.clone()).or(amount),
            first: listed.map(|listed| listed.first),
            counts_cases: counts_cases(text, at, noun),
            name: Some(name.clone()),
            ..Slot::default()
        };
        add(Mention { slot, key: name.key(), weight, is_declared, is_bounded_here });
    }
    for (name, at) in bounded {
        let weight = if at < described && !is_aside { 1 } else { -1 };
        let slot = Slot { at, name: Some(name.clone()), ..Slot::default() };
        add(Mention { slot, key: name.key(), weight, is_declared: false, is_bounded_here: true });
    }
    mentions
}

/// "The number of test cases t", or "t (…) — the number of test cases".
fn counts_cases(text: &Passage, name: usize, noun: Option<usize>) -> bool {
    let sentence = text.sentence(name);
    let is_counted =
        |at: &usize| text.is(*at, &[Sense::CountOf, Sense::Number]) && text.has(*at..at + 3, &[Sense::Cases]);
    let is_declared = |at: usize| !text.tokens[at].explains && declaring_noun(text, at).is_some();
    let is_alone = !sentence.clone().any(|at| at != name && is_declared(at));
    noun.is_some_and(|noun| is_counted(&noun)) || (is_alone && (name..sentence.end).any(|at| is_counted(&at)))
}

/// A name is read where it weighs most, and again wherever it is declared anew.
fn named(text: &Passage, mention: &Mention, all: &[Mention], bounded: &[(Name, usize)]) -> Option<Slot> {
    let name = mention.slot.name.as_ref()?;
    let same_key = all.iter().filter(|other| other.key == mention.key);
    let best = same_key
        .min_by_key(|other| (!other.is_declared, if other.is_declared { 0 } else { -other.weight }))?;
    let is_first = std::ptr::eq(best, mention);
    let is_sibling = |other: &Name| {
        other.base == name.base || (other.index.is_empty() && other.base.eq_ignore_ascii_case(&name.base))
    };
    let others = all.iter().filter(|other| other.is_declared && other.key != mention.key);
    let has_siblings = others.flat_map(|other| &other.slot.name).any(is_sibling);
    let is_index = matches!(mention.key.as_str(), "i" | "j");
    let is_read = |letter: char| all.iter().any(|other| other.is_declared && other.key == letter.to_string());
    let is_product = mention.key.len() == 2 && mention.key.chars().all(is_read);
    if !mention.is_declared && (!is_first || has_siblings || is_index || is_product) {
        return None;
    }
    let is_bounded =
        if is_first { bounded.iter().any(|(bound, _)| covers(bound, name)) } else { mention.is_bounded_here };
    // The n of "a string of n letters" is not read.
    let is_length = !mention.is_declared
        && text.whole().any(|at| text.name(at).as_ref() == Some(name) && text.is_length(at));
    let skip_cost = match (is_bounded, mention.is_declared) {
        _ if is_length => 0,
        (true, true) => 9,
        (true, false) => 6,
        (false, true) if is_first && mention.slot.noun != Some(Sense::List) => 4,
        (false, _) => 1,
    };
    Some(Slot { skip_cost, use_cost: u32::from(skip_cost <= 1), ..mention.slot.clone() })
}

/// The numbers at the ends of the chains in each slot's sentence, or else in any.
pub fn add_bounds(text: &Passage, slots: &mut [Slot]) {
    let bounded = bounded_names(text, text.whole());
    for slot in slots.iter_mut().filter(|slot| !slot.is(&[Sense::String, Sense::Letters])) {
        let Some(name) = &slot.name else { continue };
        let own: Vec<_> =
            bounded.iter().filter(|(bound, _)| covers(bound, name)).map(|(_, at)| *at).collect();
        let only = own.first().filter(|_| own.len() == 1);
        let near = own.iter().find(|at| text.sentence(slot.at).contains(at)).or(only);
        let Some(chain) = near.and_then(|&at| text.chain(at)) else { continue };
        let is_plain =
            chain.groups.iter().flatten().any(|member| member.as_name().is_some_and(|own| covers(own, name)));
        if is_plain && chain.signs.iter().all(|sign| "<≤=".contains(*sign)) {
            slot.low = chain.groups[0][0].constant();
            slot.high = chain.groups[chain.groups.len() - 1][0].constant();
        }
    }
}
