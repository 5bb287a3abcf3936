//! Warnings on what an object's text has and the API server never keeps, as findings.

use super::kinds::Kinds;
use super::manifest::Manifest;
use super::misplaced_keys;
use super::unknown_fields::{self, UnknownField};
use crate::read::{TextFault, TextWarning};
use crate::report::{CHARACTER_LOOKALIKE, Diagnostic, FIELD_UNKNOWN, KEY_REPEATED, Level};

pub(crate) enum Warning<'m> {
    OfReader(&'m TextWarning),
    UnknownField(UnknownField<'m>),
}

impl Warning<'_> {
    pub(crate) fn message(&self) -> String {
        match self {
            Self::OfReader(warning) => warning.message(),
            Self::UnknownField(field) => format!("{}. {}", field.problem(), field.remedy()),
        }
    }
}

impl Manifest {
    pub(crate) fn text_warnings(&self, kinds: &Kinds) -> Vec<Warning<'_>> {
        let mut fields = unknown_fields::find(&self.node);
        // Such a key is an error already.
        if !fields.is_empty() && misplaced_keys::find(&self.node).is_some() {
            fields.clear();
        }
        let of_reader = self.warnings_of_reader(kinds).into_iter().map(Warning::OfReader);
        of_reader.chain(fields.into_iter().map(Warning::UnknownField)).collect()
    }

    /// On a kind that is not read, only those that may have hidden one that is.
    fn warnings_of_reader(&self, kinds: &Kinds) -> Vec<&TextWarning> {
        if self.warnings.is_empty() || kinds.reads(self) {
            return self.warnings.iter().collect();
        }
        let mut on_type: Vec<_> = self.warnings.iter().filter(|warning| warning.is_top_level).collect();
        if !on_type.is_empty() && (self.node.members().is_empty() || !kinds.are_named_in(self.location.text())) {
            on_type.clear();
        }
        on_type
    }

    pub(crate) fn diagnostic_of(&self, warning: &Warning<'_>) -> Diagnostic {
        let (rule, place, path, problem, remedy) = match warning {
            Warning::OfReader(warning) => {
                let rule = if warning.is_repeated_key() { KEY_REPEATED } else { CHARACTER_LOOKALIKE };
                (
                    rule,
                    self.place_at(warning.span),
                    self.path_of_warning(warning),
                    warning.problem(),
                    warning.remedy().to_owned(),
                )
            }
            Warning::UnknownField(field) => {
                let place = self.written_place(&field.pointer).unwrap_or_else(|| self.place_at(field.span));
                (FIELD_UNKNOWN, place, self.node.path_of(&field.pointer), field.problem(), field.remedy())
            }
        };
        Diagnostic {
            place,
            object: self.object(),
            cluster: None,
            pool: None,
            folder: self.build_name(),
            rule,
            level: Level::Warn,
            path,
            problem: problem + ".",
            remedy: remedy + ".",
            excuse: None,
            changed_by: None,
            new_value: None,
            on_pods: false,
            related: None,
            breaks: Vec::new(),
        }
    }

    fn path_of_warning(&self, warning: &TextWarning) -> String {
        match &warning.cause {
            TextFault::RepeatedKey { key, .. } | TextFault::MissingSeparator { key, .. } if warning.is_top_level => {
                key.clone()
            }
            _ => self.node.path_to(warning.span.offset),
        }
    }
}
