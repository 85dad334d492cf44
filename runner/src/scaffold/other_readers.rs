//! A program in C++ or Python that reads an input, and has only its answer left to write.

use super::reading_code::names;
use crate::description::tree::{Count, Formula, Part, Tree, ValueKind};
use crate::model::{Lang, Problem};

const TAKEN: &str = "and as auto break case char class const def del do double else float for from if in input int is lambda long \
                     main new not or pass print range row sys time try while with word line answer y0 y1 j0 j1";

const PYTHON_START: &str = "import sys

lines = [line.split()[::-1] for line in INPUT if line.strip()][::-1]


def word():
    found = lines[-1].pop()
    if not lines[-1]:
        lines.pop()
    return found


def line():
    return lines.pop()[::-1]

";

const CPP_START: &str = "#include <bits/stdc++.h>
using namespace std;

string line() {
    string text;
    getline(cin >> ws, text);
    return text;
}

int main() {";

struct CppOrPythonWriter<'a> {
    tree: &'a Tree<()>,
    is_cpp: bool,
    names: Vec<String>,
    text: String,
    depth: usize,
}

pub fn reader(lang: Lang, tree: &Tree<()>, problem: &Problem) -> String {
    let is_cpp = lang != Lang::Python;
    let mut writer =
        CppOrPythonWriter { tree, is_cpp, names: names(tree, TAKEN), text: String::new(), depth: 0 };
    let input = problem.input_file.as_ref().map_or("sys.stdin".into(), |name| format!("open({name:?})"));
    writer.line(CPP_START, PYTHON_START.replace("INPUT", &input));
    writer.depth = usize::from(is_cpp);
    if let Some(name) = &problem.input_file {
        writer.line(format!("freopen({name:?}, \"r\", stdin);"), "");
    }
    if let Some(name) = &problem.output_file {
        let python = format!("sys.stdout = open({name:?}, \"w\")");
        writer.line(format!("freopen({name:?}, \"w\", stdout);"), python);
    }
    writer.parts(&tree.parts, false);
    if !tree.parts.iter().any(|part| matches!(part, Part::Open(repeat) if tree.answers_each(*repeat))) {
        writer.answer();
    }
    writer.close();
    writer.text
}

impl CppOrPythonWriter<'_> {
    fn line(&mut self, cpp: impl AsRef<str>, python: impl AsRef<str>) {
        let line = if self.is_cpp { cpp.as_ref() } else { python.as_ref() };
        if !line.is_empty() {
            self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
        }
    }

    fn open(&mut self, cpp: String, python: String) {
        self.line(cpp + " {", python + ":");
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        self.line("}", "");
    }

    fn answer(&mut self) {
        let cpp = "throw logic_error(\"write the answer here\");";
        self.line(cpp, "raise NotImplementedError(\"write the answer here\")");
    }

    /// If they `are_kept`, each value joins a list of its name.
    fn parts(&mut self, mut parts: &[Part], are_kept: bool) {
        let mut is_in_kind = false;
        while let Some(part) = parts.first() {
            let mut length = 1;
            match part {
                Part::Field(id) => self.field(*id, are_kept),
                Part::Open(repeat) => {
                    length = Part::closing(parts);
                    self.repeat(*repeat, &parts[1..length]);
                }
                Part::Kind { literal, is_first, .. } => {
                    if *is_first {
                        self.line("string kind; cin >> kind;", "kind = word()");
                    }
                    self.open(format!("if (kind == {literal:?})"), format!("if kind == {literal:?}"));
                    self.line("", "pass");
                    is_in_kind = true;
                }
                Part::EndLine if std::mem::take(&mut is_in_kind) => self.close(),
                _ => {}
            }
            parts = &parts[length..];
        }
    }

    fn repeat(&mut self, repeat: usize, body: &[Part]) {
        let is_flat = !body.iter().any(|part| matches!(part, Part::Kind { .. } | Part::Open(_)));
        let is_kept = is_flat && !self.tree.answers_each(repeat);
        if is_kept {
            for id in self.tree.row(repeat) {
                let name = &self.names[id];
                self.line(format!("vector<{}> {name};", self.type_of(id)), format!("{name} = []"));
            }
        }
        match &self.tree.repeats[repeat].count {
            Count::Of(count) => {
                let count = self.formula(count, false);
                let cpp = format!("for (long long row = 0; row < {count}; row++)");
                self.open(cpp, format!("for _ in range({count})"));
            }
            Count::Rest => self.open("while ((cin >> ws).peek() != EOF)".into(), "while lines".into()),
            Count::Until(last) => {
                // The line that is not the last is read again, from its start.
                self.open(format!("for (auto start = cin.tellg(); line() != {last:?} && cin.seekg(start); start = cin.tellg())"), format!("while lines[-1][::-1] != {last:?}.split()"));
            }
        }
        self.parts(body, is_kept);
        if self.tree.answers_each(repeat) {
            self.answer();
        }
        self.close();
    }

    fn field(&mut self, id: usize, is_kept: bool) {
        let field = &self.tree.fields[id];
        let (name, kind) = (self.names[id].clone(), self.type_of(id));
        let target = if is_kept { format!("{name}.back()") } else { name.clone() };
        self.line(if is_kept { format!("{name}.emplace_back();") } else { format!("{kind} {name};") }, "");
        let convert = match field.form {
            ValueKind::Integer => "int",
            ValueKind::Real { .. } => "float",
            _ => "str",
        };
        let (cpp, python) = match &field.length {
            Some(Count::Of(count)) => {
                let is_beside = |other: &usize| self.tree.fields[*other].repeats == field.repeats;
                let count = self.formula(count, is_kept && count.fields().iter().all(is_beside));
                (
                    format!("{target}.resize({count}); for (auto &item : {target}) cin >> item;"),
                    format!("[{convert}(word()) for _ in range({count})]"),
                )
            }
            Some(_) => (
                format!(
                    "for (istringstream rest(line()); (rest >> ws).peek() != EOF;) rest >> {target}.emplace_back();"
                ),
                format!("[{convert}(item) for item in line()]"),
            ),
            None if field.has_spaces() => (format!("{target} = line();"), "\" \".join(line())".into()),
            None if field.is_text() => (format!("cin >> {target};"), "word()".into()),
            None => (format!("cin >> {target};"), format!("{convert}(word())")),
        };
        let python = if is_kept { format!("{name}.append({python})") } else { format!("{name} = {python}") };
        self.line(cpp, python);
    }

    fn type_of(&self, id: usize) -> String {
        let field = &self.tree.fields[id];
        let one = match field.form {
            ValueKind::Integer => "long long",
            ValueKind::Real { .. } => "long double",
            _ => "string",
        };
        if field.length.is_some() { format!("vector<{one}>") } else { one.into() }
    }

    /// A value of the row that is being read is the last of its list.
    fn formula(&self, expr: &Formula, is_of_row: bool) -> String {
        let last = if self.is_cpp { ".back()" } else { "[-1]" };
        match expr {
            Formula::Op(left, sign, right) => {
                let [left, right] = [left, right].map(|side| self.formula(side, is_of_row));
                match (sign, self.is_cpp) {
                    ('^', true) => format!("llround(pow({left}, {right}))"),
                    ('^', false) => format!("({left} ** {right})"),
                    ('/', false) => format!("({left} // {right})"),
                    _ => format!("({left} {sign} {right})"),
                }
            }
            _ => expr.text(&|id| format!("{}{}", self.names[id], if is_of_row { last } else { "" })),
        }
    }
}
