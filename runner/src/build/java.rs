//! Java ties a file's name to its public class. Students' files ignore that, and judges let them.

pub struct Classes {
    /// What the file must be called, without its ending.
    pub file: String,
    /// The full name of the class that has `main`.
    pub main: String,
}

pub fn classes(source: &str) -> Classes {
    let (mut package, mut current, mut public, mut main) = (String::new(), "Main", None, None);
    let (mut depth, mut is_public) = (0, false);
    let tokens = tokens(source);
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        match (*token, depth) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            ("package", 0) => {
                package = rest.iter().take_while(|token| **token != ";").copied().chain(["."]).collect()
            }
            ("public", 0) => is_public = true,
            ("class" | "interface" | "enum" | "record", 0)
                if rest.first().is_some_and(|name| name.chars().all(is_letter)) =>
            {
                current = rest[0];
                public = public.or(std::mem::take(&mut is_public).then_some(current));
            }
            ("void", 1)
                if rest.starts_with(&["main", "("]) && (main.is_none() || public == Some(current)) =>
            {
                main = Some(current)
            }
            _ => {}
        }
    }
    let main = main.or(public).unwrap_or(current);
    Classes { file: public.unwrap_or(main).into(), main: package + main }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and signs, without comments and literals.
pub fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let quotes = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = quotes.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().is_empty() && !inside.as_str().starts_with(close) {
                if inside.next() == Some('\\') && open == close {
                    inside.next();
                }
            }
            rest = inside.as_str().get(close.len()..).unwrap_or_default();
        } else {
            let size = if is_letter(first) {
                rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            tokens.push(&rest[..size]);
            rest = &rest[size..];
        }
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_literals_and_inner_classes_mislead_nothing() {
        let classes = super::classes(
            r#"package a.b; // public class No {
            class Start { char c = '{'; String s = "\" {"; public static void main(String[] x) {} }
            /* class Not */ public final class Shown { public static class Inner { void main() {} } }"#,
        );
        assert_eq!((&*classes.file, &*classes.main), ("Shown", "a.b.Start"));
    }
}
