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
pub enum Expr {
    Number(String),
    Name(Name),
    /// A name, once it is known which value of the input it means.
    Field(usize),
    Negative(Box<Expr>),
    Op(Box<Expr>, char, Box<Expr>),
    /// `min`, `max`, `abs`, `len` or `sum`. A `tuple` is only compared, and never printed.
    Call(&'static str, Vec<Expr>),
}

impl Expr {
    pub fn number(value: impl ToString) -> Expr {
        let text = value.to_string();
        match text.strip_prefix('-') {
            Some(digits) => Expr::Number(digits.into()).negated(),
            None => Expr::Number(text),
        }
    }

    pub fn op(self, sign: char, other: Expr) -> Expr {
        Expr::Op(Box::new(self), sign, Box::new(other))
    }

    pub fn power(base: u32, exponent: impl ToString) -> Expr {
        Expr::number(base).op('^', Expr::number(exponent))
    }

    pub fn negated(self) -> Expr {
        match self {
            Expr::Negative(inner) => *inner,
            other => Expr::Negative(Box::new(other)),
        }
    }

    /// In its simplest form, so that `n - 1` plus 1 is `n`.
    pub fn plus(self, step: i64) -> Expr {
        let small = |expr: &Expr| match expr {
            Expr::Number(digits) => digits.parse::<i32>().ok().map(i64::from),
            _ => None,
        };
        if step == 0 {
            return self;
        }
        if let Some(value) = small(&self).or_else(|| Some(-small(&self.clone().negated())?)) {
            return Expr::number(value + step);
        }
        if let Expr::Op(left, sign @ ('+' | '-'), right) = &self
            && let Some(known) = small(right)
        {
            return left.clone().plus(step + if *sign == '+' { known } else { -known });
        }
        self.op(if step > 0 { '+' } else { '-' }, Expr::number(step.abs()))
    }

    /// Whether it is made of sums and products alone.
    pub fn only_grows(&self) -> bool {
        match self {
            Expr::Op(left, '+' | '*', right) => left.only_grows() && right.only_grows(),
            Expr::Call("len", _) | Expr::Field(_) | Expr::Number(_) => true,
            _ => false,
        }
    }

    pub fn leaves(&self) -> Vec<&Expr> {
        match self {
            Expr::Negative(inner) => inner.leaves(),
            Expr::Op(left, _, right) => [left.leaves(), right.leaves()].concat(),
            Expr::Call(_, arguments) => arguments.iter().flat_map(Expr::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        self.leaves().into_iter().filter_map(Expr::as_name).collect()
    }

    pub fn fields(&self) -> Vec<usize> {
        self.leaves().into_iter().filter_map(Expr::as_field).collect()
    }

    pub fn as_name(&self) -> Option<&Name> {
        if let Expr::Name(name) = self { Some(name) } else { None }
    }

    pub fn as_field(&self) -> Option<usize> {
        if let Expr::Field(id) = self { Some(*id) } else { None }
    }

    pub fn constant(&self) -> Option<f64> {
        self.value(&|_| None)
    }

    /// Near enough to compare bounds by. `field` gives what each value of the input is.
    pub fn value(&self, field: &dyn Fn(usize) -> Option<f64>) -> Option<f64> {
        Some(match self {
            Expr::Number(digits) => digits.parse().ok()?,
            Expr::Name(_) | Expr::Call("sum" | "tuple", _) => return None,
            Expr::Field(id) => field(*id)?,
            Expr::Negative(inner) => -inner.value(field)?,
            Expr::Op(left, sign, right) => {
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
            Expr::Call(function, arguments) => {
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
    pub fn replaced(&self, leaf: &dyn Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
        Some(match self {
            Expr::Number(_) => self.clone(),
            Expr::Name(_) | Expr::Field(_) => leaf(self)?,
            Expr::Negative(inner) => inner.replaced(leaf)?.negated(),
            Expr::Op(left, sign, right) => left.replaced(leaf)?.op(*sign, right.replaced(leaf)?),
            Expr::Call(function, arguments) => Expr::Call(
                function,
                arguments.iter().map(|argument| argument.replaced(leaf)).collect::<Option<_>>()?,
            ),
        })
    }

    /// As a description writes it.
    pub fn text(&self, field: &dyn Fn(usize) -> String) -> String {
        let part = |expr: &Expr, least: u8| match expr.binding() < least {
            true => format!("({})", expr.text(field)),
            false => expr.text(field),
        };
        match self {
            Expr::Number(digits) => match digits.trim_start_matches('0') {
                trimmed if trimmed.starts_with(|first: char| first.is_ascii_digit()) => trimmed.into(),
                trimmed => format!("0{trimmed}"),
            },
            Expr::Name(name) => name.key(),
            Expr::Field(id) => field(*id),
            Expr::Negative(inner) => format!("-{}", part(inner, 2)),
            Expr::Op(left, sign, right) => {
                let binding = self.binding();
                format!("{}{sign}{}", part(left, binding + u8::from(*sign == '^')), part(right, binding + 1))
            }
            Expr::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| argument.text(field)).collect();
                format!("{function}({})", arguments.join(", "))
            }
        }
    }

    fn binding(&self) -> u8 {
        match self {
            Expr::Op(_, '+' | '-', _) | Expr::Negative(_) => 1,
            Expr::Op(_, '^', _) => 3,
            Expr::Op(..) => 2,
            _ => 4,
        }
    }
}
