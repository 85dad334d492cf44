//! Gives every field a name of its own: the statement's, or else the one that contestants would use.

use super::plan::{DraftField, Plan};

fn usual_names(field: &DraftField) -> &'static str {
    match () {
        _ if field.counts_cases => "tT",
        _ if field.is_count => "nmkq",
        _ if !field.is_number() => "stw",
        _ if field.length.is_some() => "abcd",
        _ => "xyzuvwabcd",
    }
}

pub fn name_fields(plan: &mut Plan) {
    let stated: Vec<_> =
        plan.fields.iter().filter_map(|field| field.said.name.as_ref()).map(|name| name.key()).collect();
    for id in plan.ids() {
        let field = &plan.fields[id];
        // The names of one kind of line end with it.
        let is_in_sight = |other: &&DraftField| !(other.is_of_a_kind && other.line < field.line);
        let is_taken =
            |name: &String| plan.fields[..id].iter().filter(is_in_sight).any(|other| other.name == *name);
        let is_odd = |letter: char| !letter.is_ascii_alphanumeric();
        let own = field.said.name.as_ref().map(|name| name.key().replace(is_odd, ""));
        let usual = usual_names(field).chars().map(String::from);
        let usual = usual.filter(|name| own.is_none() && !stated.contains(name));
        let stem = own.clone().unwrap_or(usual_names(field)[..1].into());
        let joint = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        let numbered =
            (2..).map(|number| format!("{stem}{joint}{number}")).filter(|name| !stated.contains(name));
        let name = own.iter().cloned().chain(usual).chain(numbered).find(|name| !is_taken(name));
        plan.fields[id].name = name.unwrap_or_default();
    }
}
