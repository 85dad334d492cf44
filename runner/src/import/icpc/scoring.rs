//! The points of a scoring problem, by the legacy graders or by the keys of 2025-09.

use std::collections::BTreeSet;

use serde_json::Value;

use super::folders::Folders;
use crate::import::package::{ImportedGroup, Package};
use crate::import::yaml::words;
use crate::model::Scoring;

/// `has_scores` means that the output validator may give a test less than its all.
pub fn read(package: &mut Package, folders: &Folders, config: &Value, has_scores: bool) {
    let tests = package.test_names();
    let version = words(&config["problem_format_version"]).concat();
    // problemtools reads the old keys in packages of the draft too.
    let old_keys = ["accept_score", "grader_flags", "range"];
    let has_old_keys = tests.iter().any(|test| !folders.inherited(test, &old_keys).is_null());
    let mut reader =
        ScoringReader { folders, tests: &tests, has_scores, groups: Vec::new(), losses: BTreeSet::new() };
    if version.is_empty() || version.starts_with("legacy") || has_old_keys {
        reader.legacy("secret/");
        let ignores_samples =
            words(folders.inherited("", &["grader_flags"])).contains(&"ignore_sample".into());
        if !ignores_samples && number(folders.inherited("sample/", &["accept_score"])) != Some(0.0) {
            let loss = "the points of the samples, as there is no `ignore_sample`: here a sample earns none";
            reader.losses.insert(loss);
        }
    } else {
        reader.current();
    }
    if ["grading", "scoring"].iter().any(|key| config[key]["objective"] == "min") {
        reader.losses.insert("the objective `min`: here more points are better");
    }
    if tests.iter().any(|test| test.starts_with("sample/")) {
        let samples = ImportedGroup { name: "sample".into(), points: Some(0.0), ..ImportedGroup::default() };
        reader.groups.insert(0, samples);
    }
    let names: Vec<_> = reader.groups.iter().map(|group| group.name.clone()).collect();
    reader.groups.iter_mut().for_each(|group| group.needs.retain(|name| names.contains(name)));
    package.left_out.extend(reader.losses.into_iter().map(String::from));
    package.tables.groups = reader.groups;
}

struct ScoringReader<'a> {
    folders: &'a Folders,
    tests: &'a [String],
    has_scores: bool,
    groups: Vec<ImportedGroup>,
    losses: BTreeSet<&'static str>,
}

fn number(value: &Value) -> Option<f64> {
    words(value).last()?.parse().ok().filter(|number: &f64| number.is_finite())
}

impl ScoringReader<'_> {
    /// The sub-folders, and the tests that lie in the folder itself.
    fn children(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        let mut inner = BTreeSet::new();
        let mut own = Vec::new();
        for test in self.tests.iter().filter(|test| test.starts_with(folder)) {
            match test[folder.len()..].split_once('/') {
                Some((name, _)) => _ = inner.insert(format!("{folder}{name}/")),
                None => own.push(test.clone()),
            }
        }
        let mut inner = Vec::from_iter(inner);
        alphanumeric_sort::sort_str_slice(&mut inner);
        (inner, own)
    }

    /// A folder that adds up its sub-folders is only their sum. Any other is a group.
    fn legacy(&mut self, folder: &str) {
        let setting = |key| self.folders.inherited(folder, &[key]);
        let flags = words(setting("grader_flags"));
        let has = |flag: &str| flags.iter().any(|own| own == flag);
        let rule = flags.iter().map(String::as_str).rfind(|flag| ["sum", "avg", "min", "max"].contains(flag));
        let rule = rule.unwrap_or("sum");
        let pays_for_failure = number(setting("reject_score")).is_some_and(|score| score != 0.0);
        if *setting("grading") == "custom" || rule == "max" || pays_for_failure {
            let loss =
                "a custom grader, the grader flag `max` or a `reject_score`: the points here may differ";
            self.losses.insert(loss);
        }
        let stops = *setting("on_reject") != "continue";
        let (inner, own) = self.children(folder);
        let mut group =
            ImportedGroup { name: folder.trim_end_matches('/').into(), ..ImportedGroup::default() };
        let mut size = self.tests.iter().filter(|test| test.starts_with(folder)).count();
        if rule == "sum" && !inner.is_empty() {
            let first = self.groups.len();
            inner.iter().for_each(|folder| self.legacy(folder));
            // Judging stops at the first group that fails, so each needs the one before it.
            if stops {
                for index in first + 1..self.groups.len() {
                    let earlier = self.groups[index - 1].name.clone();
                    self.groups[index].needs.push(earlier);
                }
            }
            size = own.len();
            group.tests = own;
        }
        if size == 0 {
            return;
        }
        let each = number(setting("accept_score")).unwrap_or(1.0);
        let by_tests = if rule == "sum" { each * size as f64 } else { each };
        // A scoring validator is the only one that knows what a test is worth.
        let best = number(setting("range")).filter(|best| self.has_scores || *best < by_tests);
        group.points = Some(best.unwrap_or(by_tests));
        let survives_failure = has("always_accept") || has("accept_if_any_accepted");
        group.scoring = Some(match rule {
            "min" if self.has_scores => Scoring::Min,
            "sum" | "avg" if survives_failure || self.has_scores => Scoring::Each,
            _ => Scoring::All,
        });
        if stops && size > 1 && group.scoring == Some(Scoring::Each) {
            self.losses.insert("`on_reject: break` within a group: here the tests after a failed one still earn their points");
        }
        self.groups.push(group);
    }

    fn current(&mut self) {
        let (mut inner, _) = self.children("secret/");
        inner.retain(|folder| self.folders.own(folder).is_some());
        let key = |folder: &str, new: &str, draft: &str| {
            let own = self.folders.own(folder).unwrap_or(&Value::Null);
            if own[new].is_null() { own["scoring"][draft].clone() } else { own[new].clone() }
        };
        let score = |folder: &str| key(folder, "max_score", "score");
        let aggregation = |folder: &str| key(folder, "score_aggregation", "aggregation");
        let required = |folder: &str| words(&key(folder, "require_pass", "require_pass"));
        let whole = number(&score("secret/")).unwrap_or(100.0);
        let stated: Vec<_> = inner.iter().filter_map(|folder| number(&score(folder))).collect();
        let unstated = (inner.len() - stated.len()).max(1);
        let leftover = (whole - stated.iter().sum::<f64>()).max(0.0) / unstated as f64;
        let is_one = inner.is_empty();
        if is_one {
            inner.push("secret/".into());
        } else if aggregation("secret/").as_str().is_some_and(|rule| rule != "sum") {
            self.losses.insert("the `score_aggregation` of secret: here the groups are added up");
        }
        for folder in inner {
            if score(&folder) == "unbounded" {
                let loss = "an unbounded score: here a test is worth at most what the jury's answer gets";
                self.losses.insert(loss);
            }
            let scoring = match aggregation(&folder).as_str() {
                Some("min") => Scoring::Min,
                Some("sum") => Scoring::Each,
                None if is_one => Scoring::Each,
                _ => Scoring::All,
            };
            let mut needs = [required(&folder), required("secret/")].concat();
            needs.dedup();
            let points = number(&score(&folder)).unwrap_or(leftover);
            let group = ImportedGroup::scored(folder.trim_end_matches('/'), Some(points), scoring);
            self.groups.push(ImportedGroup { needs, ..group });
        }
    }
}
