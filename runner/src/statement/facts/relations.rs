//! The single comparisons that the chains of a statement are made of.

use crate::statement::text::{Formula, Name, Passage};

#[derive(Clone)]
pub struct Relation {
    pub left: Formula,
    /// `<`, `≤`, `=` or `≠`.
    pub sign: char,
    pub right: Formula,
    /// The token of its chain.
    pub at: usize,
}

impl Relation {
    pub fn names(&self) -> Vec<&Name> {
        [self.left.names(), self.right.names()].concat()
    }
}

pub fn relations(text: &Passage) -> Vec<Relation> {
    let mut relations = Vec::new();
    for at in text.whole().filter(|&at| text.is_constraint(at)) {
        let Some(chain) = text.chain(at) else { continue };
        for (groups, &sign) in chain.groups.windows(2).zip(&chain.signs) {
            let (smaller, sign, larger) = match sign {
                '>' => (&groups[1], '<', &groups[0]),
                '≥' => (&groups[1], '≤', &groups[0]),
                _ => (&groups[0], sign, &groups[1]),
            };
            for left in smaller {
                for right in larger {
                    relations.push(Relation { left: left.clone(), sign, right: right.clone(), at });
                }
            }
        }
    }
    relations.truncate(300);
    // In `1 ≤ u ≠ v ≤ n`, both bounds hold for both.
    for apart in relations.clone().iter().filter(|relation| relation.sign == '≠') {
        let beside = |relation: &&Relation| relation.at == apart.at && relation.sign != '≠';
        for bound in relations.clone().iter().filter(beside) {
            if bound.right == apart.left {
                relations.push(Relation { right: apart.right.clone(), ..bound.clone() });
            }
            if bound.left == apart.right {
                relations.push(Relation { left: apart.left.clone(), ..bound.clone() });
            }
        }
    }
    relations
}
