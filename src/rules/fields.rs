//! Fields of the wrong type.

use super::{Context, Report};
use crate::document::{Expected, Json};

pub(super) fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for wrong in &cx.object.wrong_types {
        let text = wrong.text();
        let remedy = match (wrong.expected, wrong.found) {
            (Expected::String, Json::Number(_) | Json::Bool(_)) => "Put the value in quotes.".to_owned(),
            (Expected::Integer, _) if text.parse::<i32>().is_ok() => "Remove the quotes.".to_owned(),
            (expected, _) => format!("Write {expected} here."),
        };
        report.fault(
            &wrong.path,
            &[&text],
            format_args!("the value {wrong}, so it cannot be read."),
            format_args!("{remedy}"),
        );
    }
}
