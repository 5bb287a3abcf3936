//! A min and a max size.

use super::keys::Keys;
use super::metadata::StringMap;
use crate::document::{Field, Path};

pub struct Limits<'a> {
    pub min: Limit<'a>,
    pub max: Limit<'a>,
    /// For a provider's own fields. `None` for the autoscaler's annotations.
    pub provider_rules: Option<&'static SizeRules>,
}

/// What comes of bad sizes at a provider, each as the end of a sentence.
pub struct SizeRules {
    pub if_negative: &'static str,
    pub if_min_is_above_max: &'static str,
    /// `None` where it is not known to do harm.
    pub if_max_is_zero: Option<&'static str>,
    pub if_one_is_missing: &'static str,
    /// For a MachinePool's count. `None` where that is not used.
    pub if_count_is_outside: Option<&'static str>,
    /// False for integer fields.
    pub are_annotations: bool,
}

impl SizeRules {
    pub(super) const fn refused(consequence: &'static str) -> Self {
        Self {
            if_negative: consequence,
            if_min_is_above_max: consequence,
            if_max_is_zero: Some(consequence),
            if_one_is_missing: "",
            if_count_is_outside: None,
            are_annotations: false,
        }
    }
}

pub struct Limit<'a> {
    /// Where it is written, or else where it would go.
    pub path: Path<'a>,
    pub is_set: bool,
    /// `None` if it is absent or has the wrong type.
    pub text: Option<&'a str>,
    /// `None` unless the text is a count.
    pub count: Option<i32>,
}

/// Limits that the autoscaler acts on.
#[derive(Clone, Copy)]
pub struct Range {
    pub min: i32,
    pub max: i32,
}

/// A 32-bit integer of 0 or more. Rust reads the same forms as Go's `strconv`, such as `+3` and `007`.
pub fn parse_count(text: &str) -> Option<i32> {
    text.parse().ok().filter(|count| *count >= 0)
}

impl<'a> Limit<'a> {
    fn of_annotation(annotations: &StringMap<'a>, key: &'a str) -> Self {
        let entry = annotations.entry(key);
        let text = entry.flatten();
        let path = if entry.is_some() { annotations.path_of(key) } else { annotations.path };
        Self { path, is_set: entry.is_some(), count: text.and_then(parse_count), text }
    }

    /// A provider's own field. `default` is what the provider takes if that is absent.
    pub(super) fn of_field(field: Field<'a, '_>, default: Option<i32>) -> Self {
        let number = if field.is_set() { field.int32() } else { default };
        Self {
            path: field.path,
            is_set: field.is_set() || default.is_some(),
            text: number.map(|number| &*field.path.arena.alloc_str(&number.to_string())),
            count: number.filter(|number| *number >= 0),
        }
    }

    pub fn as_str(&self) -> &str {
        self.text.unwrap_or_default()
    }
}

impl<'a> Limits<'a> {
    pub(super) fn of_annotations(annotations: &StringMap<'a>, keys: &'a Keys) -> Self {
        Self::of_keys(annotations, &keys.min, &keys.max)
    }

    pub(super) fn of_keys(annotations: &StringMap<'a>, min_key: &'a str, max_key: &'a str) -> Self {
        let (min, max) = (Limit::of_annotation(annotations, min_key), Limit::of_annotation(annotations, max_key));
        Self { min, max, provider_rules: None }
    }

    pub(super) fn of_fields(min: Limit<'a>, max: Limit<'a>, rules: &'static SizeRules) -> Self {
        Self { min, max, provider_rules: Some(rules) }
    }

    /// A count as it would be written in a limit's place.
    pub fn spelled(&self, count: i32) -> String {
        if self.provider_rules.is_some_and(|rules| !rules.are_annotations) {
            count.to_string()
        } else {
            format!("\"{count}\"")
        }
    }

    pub fn usable(&self) -> Option<Range> {
        let (min, max) = (self.min.count?, self.max.count?);
        (min <= max && max > 0).then_some(Range { min, max })
    }

    /// Where min is, or where its annotation would go.
    pub fn min_path(&self, keys: &'a Keys) -> Path<'a> {
        if self.min.is_set || self.provider_rules.is_some() { self.min.path } else { self.min.path.key(&keys.min) }
    }

    pub fn paths(&self) -> [&Path<'a>; 2] {
        [&self.min.path, &self.max.path]
    }

    pub fn are_both_set(&self) -> bool {
        self.min.is_set && self.max.is_set
    }

    pub fn is_either_set(&self) -> bool {
        self.min.is_set || self.max.is_set
    }

    /// Whether the autoscaler has room to change the count.
    pub fn leave_room(&self) -> bool {
        self.usable().is_some_and(|range| range.min < range.max)
    }

    pub fn scale_from_zero(&self) -> bool {
        self.usable().is_some_and(|range| range.min == 0)
    }
}

impl Range {
    pub fn contains(self, count: i32) -> bool {
        self.clamp(count) == count
    }

    pub fn clamp(self, count: i32) -> i32 {
        count.clamp(self.min, self.max)
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}
