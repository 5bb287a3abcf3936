//! The settings. Their doc comments are published, in the JSON Schema and the settings reference.

pub(crate) mod advice;
mod ceilings;
mod conflicts;
mod conventions;
mod error;
mod exempt;
mod layout;
mod name_pattern;
mod nodes;
mod overrides;
mod parse;
mod pool_index;
mod readers;
mod section;
mod sections;
mod top_level;
mod values;
mod warnings;

pub use error::SettingsError;
pub(crate) use nodes::{RequiredLabel, RequiredTaint};
pub(crate) use pool_index::PoolIndex;
pub(crate) use top_level::Settings;
pub(crate) use values::RuleActions;
