//! A host's answer, and its comparison with a case.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Case;

/// A Kubewarden validation response.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub accepted: bool,
    pub message: Option<String>,
    pub mutated_object: Option<Value>,
    #[serde(default)]
    pub audit_annotations: BTreeMap<String, String>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Answer {
    pub fn parse(response: &[u8]) -> Result<Self> {
        serde_json::from_slice(response).context("the response is not a validation response")
    }

    /// Stands `{}` in for a fixed object, which may be deeper or hold larger numbers than a `Value` can.
    pub fn parse_shallow(response: &[u8]) -> Result<Self> {
        let mut members: BTreeMap<&str, &RawValue> = serde_json::from_slice(response)?;
        let stand_in = serde_json::from_str("{}")?;
        members.entry("mutated_object").and_modify(|object| *object = stand_in);
        Self::parse(&serde_json::to_vec(&members)?)
    }

    /// The lines of the denial, without their numbers.
    pub fn denials(&self) -> Vec<&str> {
        let Some(mut rest) = self.message.as_deref() else { return Vec::new() };
        let mut lines = Vec::new();
        while let Some((line, tail)) = rest.split_once(&format!(" ({}) ", lines.len() + 1)) {
            lines.push(line);
            rest = tail;
        }
        lines.into_iter().skip(1).chain([rest]).collect()
    }

    /// Whatever the input, the words are bounded and legal in an HTTP header, and a denial has no patch.
    pub fn check_form(&self) -> Result<()> {
        let texts = || self.message.iter().chain(&self.warnings).chain(self.audit_annotations.values());
        ensure!(texts().all(|text| text.bytes().all(|byte| matches!(byte, b' '..=b'~'))), "not printable ASCII");
        ensure!(texts().all(|text| text.len() <= 16 * 1024), "a text is over 16 KiB");
        ensure!(self.warnings.iter().all(|warning| warning.len() <= 256), "a warning is over 256 characters");
        ensure!(self.warnings.len() <= 16, "there are over 16 warnings");
        ensure!(self.accepted == self.message.is_none(), "only a denial has a message");
        ensure!(self.accepted || self.mutated_object.is_none(), "a denial carries a patch");
        ensure!(self.mutated_object.is_some() != self.audit_annotations.is_empty(), "audit and patch disagree");
        Ok(())
    }

    pub fn check(&self, case: &Case) -> Result<()> {
        self.check_form().and_then(|()| self.compare(case)).with_context(|| {
            format!("message {:?}, warnings {:?}, audit {:?}", self.message, self.warnings, self.audit_annotations)
        })
    }

    fn compare(&self, case: &Case) -> Result<()> {
        let expect = &case.expect;
        let rule_of = |line: &str| line.split(':').next().unwrap_or_default().to_owned();
        let denied: Vec<_> = self.denials().into_iter().map(rule_of).collect();
        ensure!(denied == expect.denied, "denied by {denied:?}, expected {:?}", expect.denied);
        let warned: Vec<_> = self.warnings.iter().map(|warning| rule_of(warning)).collect();
        ensure!(expect.any_warnings || warned == expect.warned, "warned by {warned:?}, expected {:?}", expect.warned);
        ensure!(self.warnings.iter().all(|warning| !warning.ends_with("...")), "a warning lost its advice");
        ensure!(!self.denials().iter().any(|line| line.ends_with(" more.")), "the denial counts findings it left out");

        let mut fixed = expect.fixed.clone();
        fixed.sort();
        ensure!(self.audit_annotations.keys().eq(&fixed), "expected fixes by {fixed:?}");
        let result = expect.changes.as_ref().map(|_| case.result());
        ensure!(self.mutated_object == result, "fixed to {}", self.mutated_object.clone().unwrap_or_default());

        let said = || self.message.iter().chain(&self.warnings).chain(self.audit_annotations.values());
        for piece in &expect.says {
            ensure!(said().any(|text| text.contains(piece)), "does not say {piece:?}");
        }
        for piece in &expect.says_not {
            ensure!(!said().any(|text| text.contains(piece)), "says {piece:?}");
        }
        Ok(())
    }
}
