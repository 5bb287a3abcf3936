//! What is wrong with a setting.

use std::fmt;

use model::document::pointer;
use model::text::printable;

const PATH_LENGTH: usize = 120;
const CAUSE_LENGTH: usize = 300;

/// Why settings were refused. It names the setting and, for a misspelling, the nearest right name.
#[derive(Debug)]
pub struct SettingsError {
    pointer: String,
    message: String,
}

impl SettingsError {
    pub(crate) fn new(pointer: &str, cause: &str) -> Self {
        let shown = |step: String| if step.parse::<usize>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
        let path: String = pointer::steps(pointer).map(shown).collect();
        let message = format!("settings{}: {}", printable(&path, PATH_LENGTH), printable(cause, CAUSE_LENGTH));
        Self { pointer: pointer.to_owned(), message }
    }

    /// The setting, as a JSON pointer into the settings.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SettingsError {}
