//! The reader's warnings on an object's text, as findings.

use super::kinds::Kinds;
use super::manifest::Manifest;
use crate::read::{TextFault, TextWarning};
use crate::report::{CHARACTER_LOOKALIKE, Diagnostic, KEY_REPEATED, Level};

impl Manifest {
    /// On a kind that is not read, only those that may have hidden one that is.
    pub(crate) fn text_warnings(&self, kinds: &Kinds) -> Vec<&TextWarning> {
        if self.warnings.is_empty() || kinds.reads(self) {
            return self.warnings.iter().collect();
        }
        let mut on_type: Vec<_> = self.warnings.iter().filter(|warning| warning.is_top_level).collect();
        if !on_type.is_empty() && (self.node.members().is_empty() || !kinds.are_named_in(self.location.text())) {
            on_type.clear();
        }
        on_type
    }

    pub(crate) fn diagnostic_of(&self, warning: &TextWarning) -> Diagnostic {
        let path = match &warning.cause {
            TextFault::RepeatedKey { key, .. } | TextFault::MissingSeparator { key, .. } if warning.is_top_level => {
                key.clone()
            }
            _ => self.node.path_to(warning.span.offset),
        };
        Diagnostic {
            place: self.place_at(warning.span),
            object: self.object(),
            cluster: None,
            pool: None,
            rule: if warning.is_repeated_key() { KEY_REPEATED } else { CHARACTER_LOOKALIKE },
            level: Level::Warn,
            path,
            problem: warning.problem() + ".",
            remedy: warning.remedy().to_owned() + ".",
            excuse: None,
            changed_by: None,
            new_value: None,
            on_pods: false,
            related: None,
            breaks: Vec::new(),
        }
    }
}
