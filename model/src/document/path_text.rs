//! Paths as people read them, such as `spec.taints[0].key` or `metadata.labels[example.com/team]`.

use std::fmt::{self, Display, Write};

/// Its text is printed as it is, so the caller has escaped it, or hidden it.
#[derive(Clone, Copy)]
pub enum Step<T> {
    /// A name from the object's schema.
    Field(T),
    /// A user's key, or a list's item by its position or its name.
    Key(T),
}

impl<T: Display> Step<T> {
    /// For a step of a JSON pointer, where no schema says which of the two it is. `parent` is the step before it.
    pub fn of_member(name: &str, parent: &str, shown: T) -> Self {
        let is_identifier = name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
        if is_identifier && !matches!(parent, "labels" | "annotations") { Self::Field(shown) } else { Self::Key(shown) }
    }

    pub(super) fn write(&self, is_first: bool, out: &mut dyn Write) -> fmt::Result {
        match self {
            Self::Field(name) if is_first => write!(out, "{name}"),
            Self::Field(name) => write!(out, ".{name}"),
            Self::Key(key) => write!(out, "[{key}]"),
        }
    }

    pub fn append_to(&self, path: &mut String) {
        self.write(path.is_empty(), path).expect("writing to a string cannot fail");
    }
}
