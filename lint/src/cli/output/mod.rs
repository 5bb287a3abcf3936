//! The output formats.

mod github;
mod job_summary;
mod markdown;
mod plan;
mod sarif;
mod table;
mod text;
mod why;
mod words;

use std::io::{Result, Write};

use clap::ValueEnum;
use serde::Serialize;

use crate::Report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Like a compiler's messages
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions, and the job's summary
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// For a comment on a pull request, or a job's summary
    Markdown,
}

pub fn print(report: &Report, format: Format, out: &mut impl Write) -> Result<()> {
    match format {
        Format::Text => text::print(report, out),
        Format::Json => json(report, out),
        Format::Github => github::print(report, out).and_then(|()| job_summary::append(report)),
        Format::Markdown => markdown::print(report, out),
        Format::Sarif => json(&sarif::log(report), out),
    }
}

/// JSON allows some characters that drive a terminal. They can only be inside strings, where an escape is the same.
fn json(value: &impl Serialize, out: &mut impl Write) -> Result<()> {
    let escaped = words::escape(&serde_json::to_string_pretty(value)?, &['\n'], |c| format!("\\u{:04x}", u32::from(c)));
    writeln!(out, "{escaped}")
}

pub fn explain(id: &str, out: &mut impl Write) -> Result<()> {
    let rule = crate::rules().find(|rule| rule.id == id).expect("the argument is one of the ids");
    let only = if rule.is_for_manifests_only { ", in manifests only" } else { "" };
    writeln!(out, "{}: {}\n\n{}\n", rule.id, rule.summary, rule.explanation.trim_end())?;
    writeln!(out, "Applies to: {}{only}\nDefault action: {}", rule.kinds, rule.default_action)
}
