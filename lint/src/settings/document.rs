//! A document of a settings file, and the settings that it gives.

use crate::read::{self, InputError, Location, Node, Parsed, Span, TextFault, TextWarning};

pub(super) struct Document {
    pub location: Location,
    pub node: Node,
    pub warnings: Vec<TextWarning>,
}

/// Settings, with the place of each.
pub(super) struct Block {
    pub location: Location,
    /// The key that they are under, or else where they would be.
    pub start: Span,
    pub settings: Node,
    /// On the text that they were read from.
    pub warnings: Vec<TextWarning>,
    pub notes: Vec<InputError>,
}

impl Document {
    pub(super) fn new(Parsed { location, content, warnings, .. }: Parsed) -> Result<Self, InputError> {
        let node = content.map_err(|unreadable| unreadable.at(&location))?;
        // Whatever this document is, it may have swallowed the one with the settings.
        refuse_lost_text(warnings.iter().filter(|warning| warning.is_top_level), &location)?;
        Ok(Self { location, node, warnings })
    }

    pub(super) fn kind(&self) -> &str {
        self.node.text_at(&["kind"])
    }

    pub(super) fn name(&self) -> &str {
        self.node.text_at(&["metadata", "name"])
    }

    pub(super) fn is(&self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.node.text_at(&["apiVersion"]).split('/').next() == Some(group)
    }

    /// With no settings yet.
    pub(super) fn block(&self) -> Block {
        let (location, warnings) = (self.location.clone(), self.warnings.clone());
        Block { start: location.start, location, settings: Node::NULL, warnings, notes: Vec::new() }
    }
}

impl Block {
    pub(super) fn error(&self, span: Span, message: impl ToString) -> InputError {
        InputError::at(&self.location, span, message)
    }

    pub(super) fn note(&mut self, span: Span, message: impl ToString) {
        self.notes.push(self.error(span, message));
    }

    /// Takes the settings from `parent`, if it has any.
    pub(super) fn take_settings_from(&mut self, parent: &Node) {
        if let Some((span, settings)) = parent.child("settings") {
            (self.start, self.settings) = (span, settings.clone());
        }
    }

    /// Reads a string that holds YAML.
    pub(super) fn read_embedded(&mut self, key: Span, text: &str) -> Result<Node, InputError> {
        let (node, warnings) = read::embedded::parse(text, key, &self.location)?;
        refuse_lost_text(&warnings, &self.location)?;
        self.warnings.extend(warnings);
        Ok(node)
    }

    /// The setting that a JSON pointer leads to, or else its nearest parent.
    pub(super) fn span_of(&self, pointer: &str) -> Span {
        self.settings.nearest(pointer).0.unwrap_or(self.start)
    }
}

/// In settings, a lost value is a rule that is not enforced.
pub(super) fn refuse_lost_text<'w>(
    warnings: impl IntoIterator<Item = &'w TextWarning>,
    location: &Location,
) -> Result<(), InputError> {
    let lost = warnings.into_iter().find(|warning| !matches!(warning.cause, TextFault::LookalikeInValue(_)));
    lost.map_or(Ok(()), |warning| Err(InputError::at(location, warning.span, warning.message())))
}
