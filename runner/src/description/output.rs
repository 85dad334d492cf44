//! `output_format`: what any right output looks like. It may name the values of the input.

use anyhow::Result;

use super::form::Form;
use super::parse::{Line, lines_of};
use super::syntax::Description;
use crate::model::{Checker, FormatText, Mode, Problem};

/// A `?` stands for any number, and is kept in 64 bits.
const HUGE: &str = "4000000000000000000";

pub struct OutputFormat {
    /// Of the input too, if the output names its values.
    description: Description,
    checker: Checker,
}

impl OutputFormat {
    pub fn of(problem: &Problem) -> Result<Option<OutputFormat>> {
        let parse = |output| OutputFormat::parse(output, problem.input_format.as_ref(), &problem.checker);
        problem.output_format.as_ref().map(parse).transpose()
    }

    pub fn parse(output: &FormatText, input: Option<&FormatText>, checker: &Checker) -> Result<OutputFormat> {
        let own = lines_of(output, true);
        let parse = |lines: &[Line]| Description::parse_lines(lines, output);
        let description = match (parse(&own), input) {
            (Err(_), Some(input)) => {
                Description::parse(input)?;
                let given = lines_of(input, false);
                let by_case = case_by_case(&given, &own);
                parse(&[given, own].concat())
                    .or_else(|error| by_case.map_or(Err(error), |lines| parse(&lines)))?
            }
            (alone, _) => alone?,
        };
        Ok(OutputFormat { description, checker: checker.clone() })
    }

    /// Whatever the checker forgives is no flaw.
    pub fn flaw(&self, input: &[u8], output: &[u8]) -> Option<String> {
        let flaw = self.description.output_flaw(input, output, false)?;
        let plain = self.plainly_spelt(output);
        self.description.output_flaw(input, &plain, false)?;
        if matches!(self.checker, Checker::Mode(Mode::Lines | Mode::Exact)) {
            return Some(flaw);
        }
        self.description.output_flaw(input, &plain, true)?;
        self.description.output_flaw(input, output, true)
    }

    fn plainly_spelt(&self, output: &[u8]) -> Vec<u8> {
        let line = |line: &str| {
            line.split_whitespace().map(|token| self.plain(token)).collect::<Vec<_>>().join(" ") + "\n"
        };
        String::from_utf8_lossy(output).lines().map(line).collect::<String>().into()
    }

    fn plain(&self, token: &str) -> String {
        let forms = self.description.vars[self.description.output_vars.clone()].iter().map(|var| &var.form);
        let mut words = forms.flat_map(|form| if let Form::Choice(words) = form { &words[..] } else { &[] });
        if self.checker.ignores_case()
            && let Some(word) = words.find(|word| word.eq_ignore_ascii_case(token))
        {
            return word.clone();
        }
        let is_whole = token.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let has_tolerance = self.checker.tolerance().is_some();
        match token.parse::<f64>() {
            Ok(number) if number.abs() > 4e18 && (is_whole || (has_tolerance && number.is_finite())) => {
                format!("{}{HUGE}", if number < 0.0 { "-" } else { "" })
            }
            Ok(number) if has_tolerance && !is_whole && number.is_finite() => {
                let rounded = format!("{number:.6}");
                let short = rounded.trim_end_matches('0').trim_end_matches('.');
                if short == "-0" { "0" } else { short }.into()
            }
            _ => token.into(),
        }
    }
}

/// Where both are one `repeat` with the same count, a row of the output may name the values of its own case.
fn case_by_case<'a>(input: &[Line<'a>], output: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let count_of = |line: &Line<'a>| line.text.trim().strip_prefix("repeat ")?.split_whitespace().next();
    let head = output.iter().position(|line| !line.text.trim().is_empty())?;
    let count = count_of(&output[head])?;
    let end = input.iter().rposition(|line| line.text.trim() == "end")?;
    (input.iter().find_map(count_of) == Some(count)).then(|| [&input[..end], &output[head + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flaw(formats: [&str; 2], checker: &str, input: &str, output: &str) -> Option<String> {
        let texts = formats.map(|text| FormatText::new(text, "a flag"));
        let format = OutputFormat::parse(&texts[1], Some(&texts[0]), &checker.parse().unwrap()).unwrap();
        format.flaw(input.as_bytes(), output.as_bytes())
    }

    #[test]
    fn an_output_is_held_to_the_values_of_its_input() {
        let flaw = |output| flaw(["n in 1..9\na[1..9] in 1..9", "ans in 0..n"], "lines", "3\n5 5\n", output);
        assert_eq!(flaw("3\n"), None);
        assert!(flaw("4\n").unwrap().contains("ans is 4, above"));
        assert!(flaw("").unwrap().contains("the output ends"));
        assert!(flaw("1\n2\n").unwrap().contains("expected the end of the output"));
        assert!(flaw("1e+09\n").unwrap().contains("expected an integer"));
    }

    #[test]
    fn each_case_names_its_own_values() {
        let input_format = "t in 1..9\nrepeat t\nn in 1..9\nend\nsum of n <= 50";
        let flaw =
            |output| flaw([input_format, "repeat t\np[n] permutation\nend"], "lines", "2\n1\n2\n", output);
        assert_eq!(flaw("1\n2 1\n"), None);
        assert!(flaw("1\n2 2\n").unwrap().starts_with("line 2"));
    }

    #[test]
    fn what_the_checker_forgives_is_no_flaw() {
        let fits = |format, checker, output| flaw(["n in 1..9", format], checker, "2\n", output).is_none();
        assert!(fits("a[n] in 0..9", "tokens", "1\n2") && !fits("a[n] in 0..9", "lines", "1\n2"));
        let words = "ans in \"YES\" | \"NO\"";
        assert!(fits(words, "icpc", "yes") && !fits(words, "tokens", "yes"));
        let real = "ans in 0..? with up to 6 decimals";
        for output in ["1e-07", "-0.000000001", "0.33333333333333333333333", "1e+20"] {
            assert!(fits(real, "float:1e-6", output), "{output}");
        }
        assert!(!fits(real, "float:1e-6", "nan") && !fits(real, "float:1e-6", "inf"));
        assert!(fits("ans in 0..?", "lines", &"9".repeat(400)));
    }
}
