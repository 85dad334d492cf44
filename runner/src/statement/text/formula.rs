//! Reads the formulas among the words: sums and products, chains of comparisons, and lists with dots.

use super::lexer::{RawToken, TokenKind, is_comparison};
use super::names::Names;
use super::{Formula, Name};

/// Brackets within brackets, and the parts of one formula.
const DEEPEST: usize = 12;
const LONGEST: usize = 80;

/// `1 ≤ l, r ≤ n` has three groups and two signs.
#[derive(Clone, Debug)]
pub struct Chain {
    pub groups: Vec<Vec<Formula>>,
    pub signs: Vec<char>,
}

/// `a_1, a_2, …, a_n`.
#[derive(Clone, Debug)]
pub struct Listed {
    pub name: Name,
    pub first: i64,
    pub length: Option<Formula>,
    /// The sign between its members, if that is a comparison.
    pub order: Option<char>,
}

impl Listed {
    pub fn member(&self) -> Name {
        Name { base: self.name.base.clone(), index: "i".into() }
    }
}

#[derive(Clone)]
pub struct FormulaParser<'a> {
    pub lexemes: &'a [RawToken],
    pub names: &'a Names,
    pub at: usize,
    start: usize,
    depth: usize,
    /// A dash is then a minus, and a space may be a product.
    in_chain: bool,
    /// Those that were met inside a chain.
    pub lists: Vec<Listed>,
}

impl<'a> FormulaParser<'a> {
    pub fn new(lexemes: &'a [RawToken], names: &'a Names, at: usize) -> FormulaParser<'a> {
        FormulaParser { lexemes, names, at, start: at, depth: 0, in_chain: false, lists: Vec::new() }
    }

    fn peek(&self) -> Option<&'a RawToken> {
        self.lexemes.get(self.at)
    }

    fn sign(&self) -> Option<char> {
        self.peek()?.sign().map(|sign| if sign == '—' && self.in_chain { '-' } else { sign })
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_there = self.sign() == Some(sign);
        self.at += usize::from(is_there);
        is_there
    }

    /// Takes nothing unless `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut FormulaParser<'a>) -> Option<T>) -> Option<T> {
        let mut trial = self.clone();
        let found = read(&mut trial)?;
        *self = trial;
        Some(found)
    }

    pub fn sum(&mut self) -> Option<Formula> {
        if let Some(added) = self.attempt(|parser| parser.list(true)) {
            return Some(Formula::Call("sum", vec![Formula::Name(added.member())]));
        }
        let mut sum = self.product()?;
        while let Some(sign @ ('+' | '-')) = self.sign() {
            let is_dash = self.peek()?.sign() == Some('—');
            let term = self.attempt(|parser| {
                parser.at += 1;
                let term = parser.product()?;
                // In "n ≤ 10 — 2 numbers follow", the dash is no minus.
                let goes_on = matches!(parser.peek().map(|next| &next.kind), Some(TokenKind::Word(..)));
                (!(is_dash && goes_on)).then_some(term)
            });
            let Some(term) = term else { break };
            sum = sum.op(sign, term);
        }
        Some(sum)
    }

    /// One or more, with commas between them.
    fn sums(&mut self) -> Option<Vec<Formula>> {
        let mut sums = vec![self.sum()?];
        while self.eat(',') {
            sums.push(self.sum()?);
        }
        Some(sums)
    }

    fn product(&mut self) -> Option<Formula> {
        let mut product = self.power()?;
        while let Some(next) = self.peek() {
            // A copy writes a fraction with nothing between its parts, as in n(n-1)2.
            let is_divisor = self.names.is_flat
                && !next.follows_space
                && matches!(next.kind, TokenKind::Number(_))
                && self.lexemes[self.at - 1].sign() == Some(')');
            if is_divisor {
                let sign = if matches!(product, Formula::Op(_, '*', _)) { '/' } else { '^' };
                product = product.op(sign, self.operand()?);
                continue;
            }
            let is_mod = matches!(&next.kind, TokenKind::Word(word, _) if word == "mod");
            let sign = next.sign().filter(|sign| "*/%".contains(*sign)).or(is_mod.then_some('%'));
            let is_implied = match &next.kind {
                TokenKind::Sign('(') => {
                    (self.in_chain || !next.follows_space) && !matches!(product, Formula::Call("tuple", _))
                }
                TokenKind::Word(..) => !next.follows_space,
                _ => false,
            };
            let factor = self.attempt(|parser| {
                parser.at += usize::from(sign.is_some());
                (sign.is_some() || is_implied).then(|| parser.power())?
            });
            let Some(factor) = factor else { break };
            product = product.op(sign.unwrap_or('*'), factor);
            // A description has no decimals in the bound of an integer, as in 2.5 * 10^5.
            if let Formula::Op(left, '*', _) = &product
                && matches!(&**left, Formula::Number(digits) if digits.contains('.'))
                && let Some(value) = product.constant().filter(|value| (1.0..1e19).contains(value))
            {
                product = Formula::number(value.round() as u64);
            }
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Formula> {
        let base = self.operand()?;
        let Some(exponent) = self.attempt(|parser| parser.eat('^').then(|| parser.operand())?) else {
            return Some(base);
        };
        Some(base.op('^', exponent))
    }

    fn operand(&mut self) -> Option<Formula> {
        if self.depth >= DEEPEST || self.at > self.start + LONGEST {
            return None;
        }
        self.depth += 1;
        let operand = self.attempt(FormulaParser::bare_operand);
        self.depth -= 1;
        operand
    }

    fn bare_operand(&mut self) -> Option<Formula> {
        let at = self.at;
        let sign = self.sign();
        let lexeme = self.peek()?;
        self.at += 1;
        match (&lexeme.kind, sign) {
            (TokenKind::Number(digits), _) => Some(self.number(digits, at)),
            (_, Some('-')) if self.in_chain || matches!(self.peek()?.kind, TokenKind::Number(_)) => {
                Some(self.product()?.negated())
            }
            (_, Some('(')) => {
                let mut members = self.sums()?;
                self.eat(')').then_some(())?;
                if members.len() == 1 {
                    return members.pop();
                }
                // Elsewhere, as in "pairs (x, y)", the names are read one by one.
                (self.sign() == Some('≠') || self.lexemes[..at].last()?.sign() == Some('≠'))
                    .then_some(Formula::Call("tuple", members))
            }
            (_, Some('|')) => Some(Formula::Call("abs", vec![self.sum().filter(|_| self.eat('|'))?])),
            (_, Some('∑')) => {
                // Its limits are passed over.
                if self.eat('_') {
                    let mut ahead = self.lexemes[self.at..].iter().take(12);
                    self.at += ahead.position(|next| next.sign() == Some('}'))? + 1;
                }
                if self.eat('^') {
                    self.operand()?;
                }
                Some(Formula::Call("sum", vec![self.product()?]))
            }
            (TokenKind::Word(word, _), _) => match word.as_str() {
                "min" => self.call("min"),
                "max" => self.call("max"),
                "abs" | "len" | "length" | "size" if self.sign() == Some('(') => self.call("abs"),
                _ => self.name(at).map(Formula::Name),
            },
            _ => None,
        }
    }

    fn number(&mut self, digits: &str, at: usize) -> Formula {
        if let Some(RawToken { kind: TokenKind::Word(word, _), follows_space: false, .. }) = self.peek()
            && let Some(exponent) = word.strip_prefix(['e', 'E']).filter(|rest| rest.parse::<u8>().is_ok())
        {
            self.at += 1;
            let power = Formula::power(10, exponent);
            return if digits == "1" { power } else { Formula::number(digits).op('*', power) };
        }
        if let [letter, minus, exponent, ..] = &self.lexemes[self.at..]
            && letter.kind == TokenKind::Word("e".into(), String::new())
            && minus.sign() == Some('-')
            && let (TokenKind::Number(exponent), false) = (&exponent.kind, letter.follows_space)
        {
            self.at += 3;
            return Formula::number(digits)
                .op('*', Formula::number(10).op('^', Formula::number(exponent).negated()));
        }
        if let Some((exponent, end)) = detached_exponent(self.lexemes, at) {
            self.at = end;
            return Formula::power(10, exponent);
        }
        match self.names.flattened_power(self.lexemes, at) {
            Some((base, exponent)) => Formula::number(base).op('^', Formula::number(exponent)),
            None => Formula::number(digits),
        }
    }

    /// A flattened second index, as in `ci,j`, is part of it.
    fn name(&mut self, at: usize) -> Option<Name> {
        let mut name = self.names.at(self.lexemes, at)?;
        if let [comma, next, ..] = &self.lexemes[self.at..]
            && name.index == "i"
            && comma.sign() == Some(',')
            && !next.follows_space
            && next.kind == TokenKind::Word("j".into(), String::new())
        {
            name.index += ",j";
            self.at += 2;
        }
        Some(name)
    }

    fn call(&mut self, function: &'static str) -> Option<Formula> {
        self.eat('(').then_some(())?;
        let arguments = self.sums()?;
        self.eat(')').then_some(Formula::Call(function, arguments))
    }

    pub fn listed(&mut self) -> Option<Listed> {
        self.list(false)
    }

    /// With `is_added`, it is `a_1 + … + a_n`.
    fn list(&mut self, is_added: bool) -> Option<Listed> {
        let name = self.names.at(self.lexemes, self.at).filter(|name| !name.index.is_empty())?;
        let is_member = |lexeme: &RawToken| matches!(&lexeme.kind, TokenKind::Word(word, _) if word.starts_with(&name.base));
        let mut order = None;
        let mut has_dots = false;
        // Up to the member after the dots. A flattened index leaves numbers and letters in between.
        let last = loop {
            self.at += 1;
            let next = self.peek().filter(|_| self.at < self.start + LONGEST)?;
            match &next.kind {
                TokenKind::Sign('…') => has_dots = true,
                TokenKind::Sign('+') if is_added => {}
                TokenKind::Sign(_) if is_added => return None,
                TokenKind::Word(..) if is_added && self.lexemes[self.at - 1].sign() != Some('+') => {
                    return None;
                }
                TokenKind::Sign(',') => {}
                TokenKind::Sign(sign) if is_comparison(*sign) => order = Some(*sign),
                // In `a_0 … a_{n-1} a_n`, the last is still to come.
                TokenKind::Word(_, index)
                    if has_dots
                        && index.contains('-')
                        && self.lexemes.get(self.at + 1).is_some_and(is_member) => {}
                TokenKind::Word(word, index) if has_dots && is_member(next) => {
                    break if index.is_empty() { &word[name.base.len()..] } else { index };
                }
                TokenKind::Number(_) if !next.follows_space => {}
                _ if is_member(next) => {}
                _ => return None,
            }
        };
        self.at += 1;
        let mut last = last.rsplit(',').next().unwrap_or_default().to_owned();
        while let [sign, next, ..] = &self.lexemes[self.at..]
            && let (Some(mark @ ('+' | '-' | ',')), false, false) =
                (sign.sign(), sign.follows_space, next.follows_space)
            && let TokenKind::Word(text, _) | TokenKind::Number(text) = &next.kind
            && text.len() <= 2
        {
            last = if mark == ',' { text.clone() } else { format!("{last}{mark}{text}") };
            self.at += 2;
        }
        let digits = name.index.rsplit(|character: char| !character.is_ascii_digit()).next();
        let first = digits.and_then(|digits| digits.parse().ok()).filter(|first| *first < 10).unwrap_or(1);
        Some(Listed { name, first, length: index_value(&last).map(|last| last.plus(1 - first)), order })
    }

    /// `bounded` are the names that earlier chains have bounded.
    pub fn chain(&mut self, bounded: &[Name]) -> Option<Chain> {
        let mut chain = Chain { groups: Vec::new(), signs: Vec::new() };
        chain.groups.push(self.group(&chain, bounded)?);
        while let Some(sign) = self.sign().filter(|sign| is_comparison(*sign)) {
            let next = self.attempt(|parser| {
                parser.at += 1;
                parser.in_chain = true;
                parser.group(&chain, bounded)
            });
            let Some(group) = next else { break };
            chain.signs.push(sign);
            chain.groups.push(group);
        }
        (!chain.signs.is_empty()).then_some(chain)
    }

    /// `x ∈ [1, n]` or `x ∈ {-1, 1}`, as the chains that say the same.
    pub fn membership(&mut self) -> Option<Vec<Chain>> {
        let names = self.sums()?;
        self.eat('∈').then_some(())?;
        self.in_chain = true;
        let is_range = self.eat('[');
        self.eat('{');
        let mut members = vec![self.sum()?];
        let is_next = |parser: &mut FormulaParser| {
            (parser.eat(',') || parser.eat(';') || parser.eat('…')).then_some(())?;
            parser.sum().filter(|member| {
                (is_range || member.constant().is_some()) && !parser.sign().is_some_and(is_comparison)
            })
        };
        while let Some(member) = self.attempt(is_next) {
            members.push(member);
        }
        let between = |low: Formula, high: Formula| Chain {
            groups: vec![vec![low], names.clone(), vec![high]],
            signs: vec!['≤', '≤'],
        };
        if is_range {
            return (members.len() == 2 && self.eat(']'))
                .then(|| vec![between(members.remove(0), members.remove(0))]);
        }
        self.eat('}');
        let values: Vec<_> =
            members.iter().map(|member| Some(member.constant()? as i64)).collect::<Option<_>>()?;
        let (&low, &high) =
            values.iter().min().zip(values.iter().max()).filter(|(low, high)| high.abs_diff(**low) < 10)?;
        let gaps = (low..high).filter(|value| !values.contains(value));
        let gaps = gaps
            .map(|gap| Chain { groups: vec![names.clone(), vec![Formula::number(gap)]], signs: vec!['≠'] });
        Some([between(Formula::number(low), Formula::number(high))].into_iter().chain(gaps).collect())
    }

    fn member(&mut self) -> Option<Formula> {
        let Some(listed) = self.attempt(FormulaParser::listed) else {
            return self.attempt(FormulaParser::sum);
        };
        let member = Formula::Name(listed.member());
        self.lists.push(listed);
        Some(member)
    }

    /// A comma either lists names within one chain, as in `1 ≤ a, b ≤ n`, or parts two chains.
    fn group(&mut self, chain: &Chain, bounded: &[Name]) -> Option<Vec<Formula>> {
        let is_variable = |expr: &Formula| matches!(expr, Formula::Name(_) | Formula::Call("abs", _));
        let mut group = vec![self.member()?];
        let mut trial = self.clone();
        let mut others = Vec::new();
        while is_variable(&group[0]) && trial.eat(',') {
            let is_new = |next: &Formula| {
                !chain.groups.iter().flatten().chain(&group).chain(&others).any(|own| own == next)
            };
            let Some(next) = trial.member().filter(is_variable).filter(is_new) else { return Some(group) };
            others.push(next);
        }
        let follows_variable = chain.groups.last().is_some_and(|last| is_variable(&last[0]));
        // The n of `1 ≤ k ≤ n, m ≤ 9` ends a chain if it has its bounds already.
        let is_bound = group[0].as_name().is_some_and(|name| bounded.contains(name));
        let is_one_chain = match trial.sign() {
            Some('≠' | '=') => chain.groups.is_empty(),
            Some(sign) if is_comparison(sign) => !(is_bound && follows_variable),
            _ => !follows_variable && trial.sign() == Some(')'),
        };
        if is_one_chain {
            group.append(&mut others);
            *self = trial;
        }
        Some(group)
    }
}

/// The 5 of `10 5`, which may stand on the next line, and where it ends.
fn detached_exponent(lexemes: &[RawToken], at: usize) -> Option<(&str, usize)> {
    let kind = |at: usize| lexemes.get(at).map(|lexeme| &lexeme.kind);
    let place = at + 1 + usize::from(kind(at + 1) == Some(&TokenKind::Break));
    let TokenKind::Number(exponent) = kind(place)? else { return None };
    let is_its_own = match kind(place + 1) {
        Some(TokenKind::Sign(sign)) => !is_comparison(*sign) || lexemes[..at].last()?.sign() == Some('-'),
        Some(TokenKind::Number(_)) => false,
        Some(TokenKind::Word(word, _)) => word.len() > 1,
        _ => true,
    };
    let is_ten = kind(at) == Some(&TokenKind::Number("10".into()))
        && !matches!(kind(at.wrapping_sub(1)), Some(TokenKind::Number(_)));
    (is_ten && is_its_own && matches!(exponent.parse(), Ok(2..=18))).then_some((exponent, place + 1))
}

/// An index such as `n-1`, read as a formula.
pub fn index_value(index: &str) -> Option<Formula> {
    let lexemes = super::lexer::lexemes(&format!("={index}"));
    let names = Names::of("^", &lexemes);
    let mut parser = FormulaParser::new(&lexemes, &names, 1);
    parser.sum().filter(|_| parser.at == lexemes.len())
}
