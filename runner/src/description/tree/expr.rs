//! Arithmetic, with names as a statement writes them.

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Name {
    pub base: String,
    pub index: String,
}

impl Name {
    /// Whether it stands for one of many, as aᵢ does and a₁ does not.
    pub fn is_indexed(&self) -> bool {
        self.index.split(',').any(|part| is_running(part) || part.contains(['+', '-']))
    }

    /// `a` for aᵢ, and `x1` for both x₁ and xᵢ,₁.
    pub fn key(&self) -> String {
        let fixed = self.index.split(',').filter(|part| !part.contains(['+', '-']));
        let fixed =
            fixed.map(|part| if is_running(part) { part.trim_matches(['i', 'j', 'k']) } else { part });
        fixed.fold(self.base.clone(), |key, part| key + part)
    }
}

fn is_running(part: &str) -> bool {
    let letters = part.trim_matches(|character: char| character.is_ascii_digit());
    !letters.is_empty() && letters.len() <= 2 && letters.chars().all(|letter| "ijk".contains(letter))
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Formula {
    Number(String),
    Name(Name),
    /// A name, once it is known which value of the input it means.
    Field(usize),
    Negative(Box<Formula>),
    Op(Box<Formula>, char, Box<Formula>),
    /// `min`, `max`, `abs`, `len` or `sum`. A `tuple` is only compared, and never printed.
    Call(&'static str, Vec<Formula>),
}

impl Formula {
    pub fn number(value: impl ToString) -> Formula {
        let text = value.to_string();
        match text.strip_prefix('-') {
            Some(digits) => Formula::Number(digits.into()).negated(),
            None => Formula::Number(text),
        }
    }

    pub fn op(self, sign: char, other: Formula) -> Formula {
        Formula::Op(Box::new(self), sign, Box::new(other))
    }

    pub fn power(base: u32, exponent: impl ToString) -> Formula {
        Formula::number(base).op('^', Formula::number(exponent))
    }

    pub fn negated(self) -> Formula {
        match self {
            Formula::Negative(inner) => *inner,
            other => Formula::Negative(Box::new(other)),
        }
    }

    /// In its simplest form, so that `n - 1` plus 1 is `n`.
    pub fn plus(self, step: i64) -> Formula {
        let small = |expr: &Formula| match expr {
            Formula::Number(digits) => digits.parse::<i32>().ok().map(i64::from),
            _ => None,
        };
        if step == 0 {
            return self;
        }
        if let Some(value) = small(&self).or_else(|| Some(-small(&self.clone().negated())?)) {
            return Formula::number(value + step);
        }
        if let Formula::Op(left, sign @ ('+' | '-'), right) = &self
            && let Some(known) = small(right)
        {
            return left.clone().plus(step + if *sign == '+' { known } else { -known });
        }
        self.op(if step > 0 { '+' } else { '-' }, Formula::number(step.abs()))
    }

    /// Whether it is made of sums and products alone.
    pub fn only_grows(&self) -> bool {
        match self {
            Formula::Op(left, '+' | '*', right) => left.only_grows() && right.only_grows(),
            Formula::Call("len", _) | Formula::Field(_) | Formula::Number(_) => true,
            _ => false,
        }
    }

    pub fn leaves(&self) -> Vec<&Formula> {
        match self {
            Formula::Negative(inner) => inner.leaves(),
            Formula::Op(left, _, right) => [left.leaves(), right.leaves()].concat(),
            Formula::Call(_, arguments) => arguments.iter().flat_map(Formula::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        self.leaves().into_iter().filter_map(Formula::as_name).collect()
    }

    pub fn fields(&self) -> Vec<usize> {
        self.leaves().into_iter().filter_map(Formula::as_field).collect()
    }

    pub fn as_name(&self) -> Option<&Name> {
        if let Formula::Name(name) = self { Some(name) } else { None }
    }

    pub fn as_field(&self) -> Option<usize> {
        if let Formula::Field(id) = self { Some(*id) } else { None }
    }

    pub fn constant(&self) -> Option<f64> {
        self.value(&|_| None)
    }

    /// Near enough to compare bounds by. `field` gives what each value of the input is.
    pub fn value(&self, field: &dyn Fn(usize) -> Option<f64>) -> Option<f64> {
        Some(match self {
            Formula::Number(digits) => digits.parse().ok()?,
            Formula::Name(_) | Formula::Call("sum" | "tuple", _) => return None,
            Formula::Field(id) => field(*id)?,
            Formula::Negative(inner) => -inner.value(field)?,
            Formula::Op(left, sign, right) => {
                let (left, right) = (left.value(field)?, right.value(field)?);
                match sign {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => (left / right).floor(),
                    '%' => left % right,
                    _ => left.powf(right),
                }
            }
            Formula::Call(function, arguments) => {
                let values =
                    arguments.iter().map(|argument| argument.value(field)).collect::<Option<Vec<_>>>()?;
                match *function {
                    "min" => values.into_iter().reduce(f64::min)?,
                    "max" => values.into_iter().reduce(f64::max)?,
                    _ => values.first()?.abs(),
                }
            }
        })
    }

    /// With each name or field replaced. `None` if one cannot be.
    pub fn replaced(&self, leaf: &dyn Fn(&Formula) -> Option<Formula>) -> Option<Formula> {
        Some(match self {
            Formula::Number(_) => self.clone(),
            Formula::Name(_) | Formula::Field(_) => leaf(self)?,
            Formula::Negative(inner) => inner.replaced(leaf)?.negated(),
            Formula::Op(left, sign, right) => left.replaced(leaf)?.op(*sign, right.replaced(leaf)?),
            Formula::Call(function, arguments) => Formula::Call(
                function,
                arguments.iter().map(|argument| argument.replaced(leaf)).collect::<Option<_>>()?,
            ),
        })
    }

    /// As a description writes it.
    pub fn text(&self, field: &dyn Fn(usize) -> String) -> String {
        let part = |expr: &Formula, least: u8| match expr.binding() < least {
            true => format!("({})", expr.text(field)),
            false => expr.text(field),
        };
        match self {
            Formula::Number(digits) => match digits.trim_start_matches('0') {
                trimmed if trimmed.starts_with(|first: char| first.is_ascii_digit()) => trimmed.into(),
                trimmed => format!("0{trimmed}"),
            },
            Formula::Name(name) => name.key(),
            Formula::Field(id) => field(*id),
            Formula::Negative(inner) => format!("-{}", part(inner, 2)),
            Formula::Op(left, sign, right) => {
                let binding = self.binding();
                format!("{}{sign}{}", part(left, binding + u8::from(*sign == '^')), part(right, binding + 1))
            }
            Formula::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| argument.text(field)).collect();
                format!("{function}({})", arguments.join(", "))
            }
        }
    }

    fn binding(&self) -> u8 {
        match self {
            Formula::Op(_, '+' | '-', _) | Formula::Negative(_) => 1,
            Formula::Op(_, '^', _) => 3,
            Formula::Op(..) => 2,
            _ => 4,
        }
    }
}
