//! The single comparisons that the chains of a statement are made of.

use crate::statement::text::{Expr, Piece, Text};

#[derive(Clone)]
pub struct Relation {
    pub left: Expr,
    /// `<`, `≤`, `=` or `≠`.
    pub sign: char,
    pub right: Expr,
    /// The token of its chain.
    pub at: usize,
}

impl Relation {
    /// Such as `1 ≤ i ≤ n`, which says nothing of the input.
    pub fn is_about_indices(&self, is_field: impl Fn(&Expr) -> bool) -> bool {
        let is_index = |side: &Expr| {
            side.as_name()
                .is_some_and(|name| name.index.is_empty() && matches!(name.base.as_str(), "i" | "j" | "k"))
                && !is_field(side)
        };
        let is_many = |side: &Expr| side.as_name().is_some_and(|name| name.is_indexed());
        // `i ≤ a_i` bounds a, and `j ≤ k_i` does not bound k.
        let is_inner = self.left.as_name().is_some_and(|name| name.key() == "j");
        (is_index(&self.left) && (is_inner || !is_many(&self.right)))
            || (is_index(&self.right) && !is_many(&self.left))
    }
}

pub fn relations(text: &Text) -> Vec<Relation> {
    let mut relations = Vec::new();
    for at in text.whole().filter(|&at| text.is_constraint(at)) {
        let Some(Piece::Chain(chain)) = text.piece(at) else { continue };
        for (groups, &sign) in chain.groups.windows(2).zip(&chain.signs) {
            let (smaller, sign, larger) = match sign {
                '>' => (&groups[1], '<', &groups[0]),
                '≥' => (&groups[1], '≤', &groups[0]),
                _ => (&groups[0], sign, &groups[1]),
            };
            for left in smaller {
                relations.extend(larger.iter().map(|right| Relation {
                    left: left.clone(),
                    sign,
                    right: right.clone(),
                    at,
                }));
            }
        }
    }
    relations.truncate(300);
    // In `1 ≤ u ≠ v ≤ n`, both bounds hold for both.
    for apart in relations.clone().iter().filter(|relation| relation.sign == '≠') {
        let beside = |relation: &&Relation| relation.at == apart.at && relation.sign != '≠';
        for bound in relations.clone().iter().filter(beside) {
            relations.extend(
                (bound.right == apart.left).then(|| Relation { right: apart.right.clone(), ..bound.clone() }),
            );
            relations.extend(
                (bound.left == apart.right).then(|| Relation { left: apart.left.clone(), ..bound.clone() }),
            );
        }
    }
    relations
}
