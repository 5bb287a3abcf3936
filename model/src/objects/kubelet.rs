//! The labels and taints that a provider gives a Node as it joins, mostly through kubelet.

use std::collections::BTreeMap;

use super::metadata::StringMap;
use super::taints;
use crate::document::{Field, Path};
use crate::syntax::command_line::{self, Argument};
use crate::syntax::kubelet::{self, LABELS_FLAG, LabelError, TAINTS_FLAG};
use crate::syntax::{label, template};

#[derive(Default)]
pub struct Kubelet<'a> {
    /// Of two values for one key, the Node gets the later.
    pub labels: Vec<Flag<'a>>,
    /// Each list must be sound, and only the last is in force.
    pub taints: Vec<Vec<Flag<'a>>>,
    /// Taints that the provider adds once the Node exists.
    pub later_taints: Vec<Flag<'a>>,
    pub ignored_values: Vec<IgnoredValue<'a>>,
    /// Whether a machine template could give its Node synced labels. `None` if that is not known.
    pub has_machine_template: Option<bool>,
    /// Whether the values are written to a file that boot commands can edit before kubelet starts.
    pub is_editable_at_boot: bool,
    /// Whether its config has any such command.
    pub has_boot_commands: bool,
}

/// A value that the provider takes, and that will not do what it seems to.
pub struct IgnoredValue<'a> {
    pub path: Path<'a>,
    pub value: String,
    /// The end of a sentence that starts with the value.
    pub problem: &'static str,
    pub remedy: &'static str,
}

/// A field's share of the labels or taints, as kubelet's flags spell them.
pub struct Flag<'a> {
    pub path: Path<'a>,
    pub value: String,
    /// Words that whitespace cuts off the value.
    pub strays: Vec<String>,
    pub reader: &'static Validator,
    pub reaches_node: ReachesNode,
    /// Whether a class's patch writes it.
    pub is_from_patch: bool,
    /// Whether it is the value of a flag on a command line, which holds all the labels or taints in one comma list.
    pub is_argument: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ReachesNode {
    Yes,
    /// It is checked, and then does not reach the Node.
    No,
    /// It is checked, and whether it arrives depends on something that the config does not show.
    Maybe,
    /// It may never be read at all, so no verdict on its form is safe.
    Unknown,
}

/// The program that first checks a value, and what it does with a bad one.
pub struct Validator {
    /// Starts a sentence whose object is the bad value.
    pub refuses: &'static str,
    pub consequence: &'static str,
    /// Whether a value is a comma list, and not one label or taint.
    pub takes_lists: bool,
    /// Whether it refuses the keys in Kubernetes' domains that kubelet may not set.
    pub refuses_reserved_keys: bool,
    /// A further domain that it keeps for itself.
    pub own_domain: Option<&'static str>,
    /// A reserved domain that it sets by other means than kubelet.
    pub open_domain: Option<&'static str>,
}

pub(super) const KUBELET: Validator = Validator {
    refuses: "kubelet exits on",
    consequence: "so the node will never join",
    takes_lists: true,
    refuses_reserved_keys: true,
    own_domain: None,
    open_domain: None,
};

impl<'a> Flag<'a> {
    pub(super) fn new(path: Path<'a>, value: String, reader: &'static Validator) -> Self {
        Self {
            path,
            value,
            strays: Vec::new(),
            reader,
            reaches_node: ReachesNode::Yes,
            is_from_patch: false,
            is_argument: false,
        }
    }

    pub(super) fn of_argument(argument: Argument<Path<'a>>, reader: &'static Validator) -> Self {
        Self { strays: argument.strays, is_argument: true, ..Self::new(argument.place, argument.value, reader) }
    }

    /// One for each item of a list of strings.
    pub(super) fn of_strings(list: &Field<'a, '_>, reader: &'static Validator) -> Vec<Self> {
        list.strings_in_list().map(|(path, text)| Self::new(path, text.to_owned(), reader)).collect()
    }

    /// One for each entry of a map of labels.
    pub(super) fn of_labels(map: &Field<'a, '_>, reader: &'static Validator) -> Vec<Self> {
        let labels = StringMap::read(map);
        labels.iter().map(|(key, value)| Self::new(labels.path_of(key), format!("{key}={value}"), reader)).collect()
    }

    /// One for each item of a list of taints that are written as maps.
    pub(super) fn of_taints(list: &Field<'a, '_>, reader: &'static Validator) -> Vec<Self> {
        taints::read(list).into_iter().map(|it| Self::new(it.path, it.taint.to_string(), reader)).collect()
    }

    /// Puts a placeholder for each part of the value that is filled in later.
    pub(super) fn hide_parts(&mut self, mut is_unknown: impl FnMut(&str) -> bool) {
        for text in [&mut self.value].into_iter().chain(&mut self.strays) {
            *text = template::with_unknown_parts(text, &mut is_unknown);
        }
    }

    /// Its keys and values, if it holds labels.
    pub fn labels(&self) -> BTreeMap<&str, &str> {
        if self.reader.takes_lists {
            kubelet::labels(&self.value)
        } else {
            let (key, value) = template::split_once(&self.value, '=').unwrap_or((&self.value, ""));
            let mut labels = BTreeMap::new();
            labels.insert(key, value);
            labels
        }
    }

    /// Why its reader would refuse this label.
    pub fn label_error(&self, key: &str, value: &str) -> Option<LabelError> {
        if self.reader.own_domain.is_some_and(|domain| key.starts_with(domain)) {
            return Some(LabelError::Reserved);
        }
        let is_open = self.reader.open_domain.is_some_and(|open| label::is_under(label::prefix(key), open));
        if self.reader.refuses_reserved_keys && !is_open {
            kubelet::label_error(key, value)
        } else {
            kubelet::form_error(key, value)
        }
    }

    /// Its items, if it holds taints.
    pub fn taints(&self) -> impl Iterator<Item = &str> {
        let (list, one) = if self.reader.takes_lists { (&*self.value, None) } else { ("", Some(&*self.value)) };
        kubelet::taints(list).chain(one)
    }
}

impl<'a> Kubelet<'a> {
    pub(super) fn new(labels: Vec<Flag<'a>>, taints: Vec<Flag<'a>>) -> Self {
        Self { labels, taints: vec![taints], ..Self::default() }
    }

    pub(super) fn of_maps(labels: &Field<'a, '_>, taints: &Field<'a, '_>, reader: &'static Validator) -> Self {
        Self::new(Flag::of_labels(labels, reader), Flag::of_taints(taints, reader))
    }

    pub(super) fn note_ignored(&mut self, path: Path<'a>, value: String, problem: &'static str, remedy: &'static str) {
        self.ignored_values.push(IgnoredValue { path, value, problem, remedy });
    }

    pub fn flags(&self) -> impl Iterator<Item = &Flag<'a>> {
        self.labels.iter().chain(self.taints.iter().flatten()).chain(&self.later_taints)
    }

    pub(super) fn flags_mut(&mut self) -> impl Iterator<Item = &mut Flag<'a>> {
        self.labels.iter_mut().chain(self.taints.iter_mut().flatten()).chain(&mut self.later_taints)
    }

    /// For values that are still worth checking, though no Node will get them.
    pub(super) fn lose_all(&mut self) {
        self.flags_mut().for_each(|flag| flag.reaches_node = ReachesNode::No);
    }

    /// Adds the labels and taints among the words of kubelet's command line.
    pub(super) fn add_words(&mut self, words: impl Iterator<Item = (Path<'a>, String)>) {
        for argument in command_line::arguments(words, |name| is_labels_or_taints(name.trim_start_matches('-'))) {
            if argument.name.starts_with('-') {
                let problem = "gets two more dashes from the provider, and kubelet knows no such flag.";
                self.note_ignored(argument.place, argument.name, problem, "Write the name without dashes.");
                continue;
            }
            // Kubelet merges the first flag when it is repeated, and starts the second afresh.
            if kubelet::is_flag(&argument.name, LABELS_FLAG) {
                self.labels.push(Flag::of_argument(argument, &KUBELET));
            } else {
                self.taints.push(vec![Flag::of_argument(argument, &KUBELET)]);
            }
        }
    }

    /// What is left to judge of values that may never be used as they stand: the domains of the labels.
    pub(super) fn into_uncertain(self) -> Self {
        Self::new(
            self.labels.into_iter().map(|flag| Flag { reaches_node: ReachesNode::Unknown, ..flag }).collect(),
            Vec::new(),
        )
    }

    /// The same values as a class's patch writes them at `path`, or `None` if there are none.
    pub(super) fn moved_to<'b>(mut self, path: &Path<'b>) -> Option<Kubelet<'b>> {
        // The boot commands are in the template, or in another patch.
        if self.is_editable_at_boot {
            self.flags_mut().for_each(|flag| flag.hide_parts(template::has_placeholder_marks));
        }
        let moved = |flags: Vec<Flag<'a>>| -> Vec<Flag<'b>> {
            let moved = |Flag { value, strays, reader, reaches_node, is_argument, .. }| Flag {
                path: *path,
                value,
                strays,
                reader,
                reaches_node,
                is_from_patch: true,
                is_argument,
            };
            flags.into_iter().map(moved).collect()
        };
        let moved_value =
            |IgnoredValue { value, problem, remedy, .. }| IgnoredValue { path: *path, value, problem, remedy };
        let kubelet = Kubelet {
            labels: moved(self.labels),
            taints: self.taints.into_iter().filter(|list| !list.is_empty()).map(moved).collect(),
            has_machine_template: self.has_machine_template,
            is_editable_at_boot: self.is_editable_at_boot,
            // Its template may have some.
            has_boot_commands: true,
            later_taints: moved(self.later_taints),
            ignored_values: self.ignored_values.into_iter().map(moved_value).collect(),
        };
        let count =
            kubelet.labels.len() + kubelet.taints.len() + kubelet.later_taints.len() + kubelet.ignored_values.len();
        (count > 0).then_some(kubelet)
    }

    /// Adds text that systemd splits into words, so that one flag's value can hold another flag.
    pub(super) fn add_line(&mut self, path: &Path<'a>, line: &str) {
        self.add_words(command_line::words(line).into_iter().map(|word| (*path, word)));
    }
}

/// The value of a flag, from a map of flags. A wrong type is a fault only where the value matters.
pub(super) fn argument_value<'a>(name: &str, value: &Field<'a, '_>) -> Option<&'a str> {
    if is_labels_or_taints(name) { value.string() } else { value.json()?.as_str() }
}

pub(super) fn is_labels_or_taints(flag: &str) -> bool {
    kubelet::is_flag(flag, LABELS_FLAG) || kubelet::is_flag(flag, TAINTS_FLAG)
}
