//! Taints written as `key[=value]:Effect`.

use std::fmt;

use super::{label, template};

pub const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taint<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub effect: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaintError {
    Key,
    Value,
    Effect,
    Repeated,
}

impl<'a> Taint<'a> {
    pub fn parse(text: &'a str) -> Result<Self, TaintError> {
        Self::split(text).checked()
    }

    /// Its parts, whether they are valid or not.
    pub fn split(text: &'a str) -> Self {
        let (pair, effect) = template::split_once(text, ':').unwrap_or((text, ""));
        let (key, value) = template::split_once(pair, '=').unwrap_or((pair, ""));
        Self { key, value, effect }
    }

    pub fn checked(self) -> Result<Self, TaintError> {
        if !label::is_key(self.key) {
            Err(TaintError::Key)
        } else if !label::is_value(self.value) {
            Err(TaintError::Value)
        } else if !EFFECTS.contains(&self.effect) {
            Err(TaintError::Effect)
        } else {
            Ok(self)
        }
    }
}

impl fmt::Display for Taint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect)
    }
}

impl TaintError {
    /// The end of a sentence that starts with the taint.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Key => "has no valid key",
            Self::Value => "has an invalid value",
            Self::Effect => "has no valid effect",
            Self::Repeated => "repeats the key and effect of an earlier taint",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Key | Self::Value => "Write key=value:NoSchedule, with one comma and no space between taints.",
            Self::Effect => "Give it the effect NoSchedule, PreferNoSchedule or NoExecute, as in key=value:NoSchedule.",
            Self::Repeated => "Remove one of the two.",
        }
    }
}
