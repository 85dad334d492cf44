//! How a value is spelt. Every value is an integer: a real is scaled, and a letter or a word is its
//! place in a list.

use crate::model::grouped;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// With leading zeros up to `width` digits.
    Integer {
        width: usize,
    },
    /// `is_padded` if it always has that many decimals.
    Real {
        decimals: u32,
        is_padded: bool,
    },
    Letter(Vec<char>),
    Choice(Vec<String>),
}

impl Form {
    pub fn decimals(&self) -> u32 {
        if let Form::Real { decimals, .. } = self { *decimals } else { 0 }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Form::Integer { .. } | Form::Real { .. })
    }

    #[inline]
    pub fn write(&self, value: i128, text: &mut Vec<u8>) {
        match self {
            Form::Integer { width: 0 } => match i64::try_from(value) {
                Ok(small) => text.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
                Err(_) => text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            },
            Form::Integer { width } => text.extend(format!("{value:0width$}").bytes()),
            Form::Real { decimals, is_padded } => {
                let digits = format!("{:01$}", value.unsigned_abs(), *decimals as usize + 1);
                let (whole, fraction) = digits.split_at(digits.len() - *decimals as usize);
                let fraction = if *is_padded { fraction } else { fraction.trim_end_matches('0') };
                let sign = if value < 0 { "-" } else { "" };
                let point = if fraction.is_empty() { "" } else { "." };
                text.extend([sign, whole, point, fraction].iter().flat_map(|part| part.bytes()));
            }
            Form::Letter(alphabet) => {
                text.extend_from_slice(alphabet[value as usize].encode_utf8(&mut [0; 4]).as_bytes())
            }
            Form::Choice(words) => text.extend_from_slice(words[value as usize].as_bytes()),
        }
    }

    pub fn spelt(&self, value: i128) -> String {
        let mut text = Vec::new();
        self.write(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// For the name of a shape, where 200000 is hard to take in.
    pub fn spoken(&self, value: i128) -> String {
        if matches!(self, Form::Integer { .. }) { grouped(value) } else { self.spelt(value) }
    }

    pub fn read(&self, token: &[u8]) -> Option<i128> {
        match self {
            // As in testlib, `+1`, `01` and `-0` are not integers.
            Form::Integer { width } => {
                let digits = token.strip_prefix(b"-").unwrap_or(token);
                let is_padded = digits.len() > 1 && digits[0] == b'0';
                let fits = token.len() >= *width && (!is_padded || token.len() == *width) && token != b"-0";
                let size = whole(digits).filter(|_| fits)?;
                Some(if digits.len() < token.len() { -size } else { size })
            }
            Form::Real { decimals, is_padded } => {
                let unsigned = token.strip_prefix(b"-").unwrap_or(token);
                let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
                let units = whole(parts.next()?)?;
                let fraction = parts.next();
                let missing = decimals.checked_sub(fraction.map_or(0, <[u8]>::len).try_into().ok()?)?;
                let fraction = fraction.map_or(Some(0), whole).filter(|_| missing == 0 || !is_padded)?;
                let size =
                    units.checked_mul(10i128.pow(*decimals))?.checked_add(fraction * 10i128.pow(missing))?;
                Some(if unsigned.len() < token.len() { -size } else { size })
            }
            Form::Letter(alphabet) => {
                let letter: char = str::from_utf8(token).ok()?.parse().ok()?;
                alphabet.iter().position(|&known| known == letter).map(|at| at as i128)
            }
            Form::Choice(words) => {
                words.iter().position(|word| word.as_bytes() == token).map(|at| at as i128)
            }
        }
    }

    /// For "expected …".
    pub fn expected(&self) -> String {
        match self {
            Form::Integer { width: 0 } => "an integer".into(),
            Form::Integer { width } => format!("an integer of {width} digits"),
            Form::Real { decimals, is_padded: true } => format!("a number with {decimals} decimals"),
            Form::Real { decimals, .. } => format!("a number with up to {decimals} decimals"),
            Form::Letter(alphabet) if alphabet.len() == 1 => format!("`{}`", alphabet[0]),
            Form::Letter(_) => "a character of its alphabet".into(),
            Form::Choice(words) => format!("`{}`", words.join("` or `")),
        }
    }
}

fn whole(digits: &[u8]) -> Option<i128> {
    let is_plain = (1..=38).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_plain.then(|| digits.iter().fold(0, |value, digit| 10 * value + i128::from(digit - b'0')))
}
