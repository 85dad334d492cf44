//! What the exit code and the words of a checker or an interactor mean, under each protocol.

use crate::model::Protocol;

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Accepted,
    Wrong,
    Unreadable,
    /// A part of the test's points, from 0 to 1.
    Share(f64),
    /// On a scale that the checker does not state.
    Points(f64),
    /// It blames the test or itself.
    Failed,
    /// It broke, or kept to no protocol. The words follow its name.
    Broken(String),
}

/// What a helper left behind.
pub struct HelperOutput<'a> {
    pub code: i32,
    pub log: &'a str,
    /// Standard output under `cms`, and score.txt under `icpc`.
    pub score: Option<String>,
    /// score_multiplier.txt.
    pub multiplier: Option<String>,
}

pub fn read(protocol: Protocol, said: &HelperOutput) -> Reply {
    match protocol {
        Protocol::Testlib => testlib(said),
        Protocol::EolympLegacy => match testlib(said) {
            // Eolymp has no presentation error.
            Reply::Unreadable => Reply::Wrong,
            other => other,
        },
        Protocol::Icpc => icpc(said),
        Protocol::Cms if said.code == 0 => share(said.score.as_deref().unwrap_or_default(), "as its outcome"),
        Protocol::Cms => unknown_code(said.code),
    }
}

fn testlib(said: &HelperOutput) -> Reply {
    // `_pc(n)` exits with n, and only its words tell it from the other outcomes.
    let percent = said.log.lines().rev().find_map(|line| line.split_once("partially correct ("));
    if let Some(percent) = percent.and_then(|(_, rest)| number(rest.split(')').next()?)) {
        return Reply::Share(percent / 100.0);
    }
    match said.code {
        0 => Reply::Accepted,
        1 => Reply::Wrong,
        2 | 4 | 8 => Reply::Unreadable,
        3 => Reply::Failed,
        7 => points(said.log).map_or(Reply::Share(0.0), Reply::Points),
        code => unknown_code(code),
    }
}

/// Debug lines may come first, and may use the word too.
fn points(log: &str) -> Option<f64> {
    let first_number = |rest: &str| number(rest.split_whitespace().next()?);
    let at_start = log.lines().rev().find_map(|line| first_number(line.strip_prefix("points ")?));
    at_start.or_else(|| log.split("points").skip(1).find_map(first_number))
}

fn icpc(said: &HelperOutput) -> Reply {
    match (said.code, &said.score, &said.multiplier) {
        (43, ..) => Reply::Wrong,
        (42, None, None) => Reply::Accepted,
        (42, Some(score), None) => match number(score) {
            Some(points) => Reply::Points(points),
            None => {
                Reply::Broken(format!("wrote `{score}` in score.txt, where a number from 0 up is needed"))
            }
        },
        (42, None, Some(multiplier)) => share(multiplier, "in score_multiplier.txt"),
        (42, ..) => Reply::Broken("wrote both score.txt and score_multiplier.txt".into()),
        (code, ..) => unknown_code(code),
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn share(text: &str, place: &str) -> Reply {
    let first = text.split_whitespace().next().unwrap_or_default();
    match number(first) {
        Some(share @ ..=1.0) => Reply::Share(share),
        _ => Reply::Broken(format!("wrote `{first}` {place}, where a number from 0 to 1 is needed")),
    }
}

fn unknown_code(code: i32) -> Reply {
    Reply::Broken(format!("ended with exit code {code}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(protocol: Protocol, code: i32, log: &str, score: Option<&str>) -> Reply {
        read(protocol, &HelperOutput { code, log, score: score.map(Into::into), multiplier: None })
    }

    #[test]
    fn debug_lines_hide_no_outcome() {
        let testlib = |code, log| of(Protocol::Testlib, code, log, None);
        assert_eq!(testlib(0, "n = 5\npartially correct (0) no"), Reply::Share(0.0));
        assert_eq!(testlib(0, "n = 5partially correct (0) no"), Reply::Share(0.0));
        assert_eq!(testlib(3, "partially correct (3)"), Reply::Share(0.03));
        assert_eq!(testlib(7, "read points 12\npoints 2.5 near"), Reply::Points(2.5));
        assert_eq!(testlib(7, "points points_info=x"), Reply::Share(0.0));
    }

    #[test]
    fn a_score_that_is_no_number_is_the_checkers_fault() {
        for score in ["", "OK", "1.5", "-1", "nan"] {
            assert!(matches!(of(Protocol::Cms, 0, "", Some(score)), Reply::Broken(_)), "{score}");
        }
        assert!(matches!(of(Protocol::Icpc, 42, "", Some("many")), Reply::Broken(_)));
    }
}
