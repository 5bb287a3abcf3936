//! A command line, as Go's pflag reads it.

use std::collections::VecDeque;

use super::command::CommandWord;
use super::discovery;
use super::fault::AutoscalerFault;
use super::known_flags::{self, FlagType};
use crate::{Place, Sourced};

/// No real command line is longer, and each unknown word is compared with every flag.
const MAX_WORDS: usize = 1000;

/// How those flags start whose values change an answer.
const DECISIVE: [&str; 18] = [
    "blocking-system-pod",
    "cloud-provider",
    "cores-total",
    "enable-dynamic-resource-allocation",
    "expendable-pods",
    "force-ds",
    "ignore-",
    "max-nodes-total",
    "memory-total",
    "min-replica-count",
    discovery::FLAG,
    "scale-down-enabled",
    "scale-down-gpu-utilization",
    "scale-down-unready-enabled",
    "scale-down-utilization",
    "skip-nodes-with-",
    "startup-taint",
    "status-taint",
];

/// The flags that the autoscaler takes, and what is wrong with the other words.
#[derive(Default)]
pub(super) struct CommandLine {
    pub flags: Vec<GivenFlag>,
    pub faults: Vec<Sourced<AutoscalerFault>>,
    pub unresolved_words: Vec<Sourced<String>>,
    pub misread_switches: Vec<String>,
}

pub(super) struct GivenFlag {
    pub name: String,
    pub value: String,
    pub written: String,
    pub place: Place,
}

pub(super) fn parse(words: Vec<CommandWord>) -> CommandLine {
    let mut line = CommandLine::default();
    let mut rest: VecDeque<_> = words.into_iter().take(MAX_WORDS).take_while(|word| word.written != "--").collect();
    while let Some(word) = rest.pop_front() {
        match word.expanded.as_deref().unwrap_or(&word.written).strip_prefix("--") {
            Some(flag) => line.read_flag(flag, &word, &mut rest),
            None => line.read_other_word(&word),
        }
    }
    line
}

impl CommandLine {
    /// `flag` is the word without its dashes. Its value may be the first of the `rest`.
    fn read_flag(&mut self, flag: &str, word: &CommandWord, rest: &mut VecDeque<CommandWord>) {
        let (name, attached_value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (flag, None),
        };
        let name = name.replace('_', "-");
        let Some(flag_type) = known_flags::type_of(&name) else { return self.read_unknown_flag(&name, word) };

        let mut written = word.written.clone();
        let value = if let Some(value) = attached_value {
            word.expanded.is_some().then(|| value.to_owned())
        } else if flag_type == FlagType::Switch {
            if rest.front().is_some_and(|next| known_flags::switch(&next.written) == Some(false)) {
                self.misread_switches.push(name.clone());
            }
            Some("true".to_owned())
        } else if let Some(next) = rest.pop_front() {
            written = format!("{written} {}", next.written);
            next.expanded
        } else {
            return self.add_fault(AutoscalerFault::NoValue { written, name }, word);
        };

        match value {
            Some(value) if flag_type.takes(&value) => {
                self.flags.push(GivenFlag { name, value, written, place: word.place.clone() });
            }
            Some(_) => self.add_fault(AutoscalerFault::UnparsableValue { written, expected: flag_type }, word),
            None if DECISIVE.iter().any(|start| name.starts_with(start)) => self.add_unresolved(written, word),
            None => {}
        }
    }

    /// A flag that is like none may be a fork's, or a later version's, and so is no fault.
    fn read_unknown_flag(&mut self, name: &str, word: &CommandWord) {
        // Its value is not kept, as it may be a secret.
        let written = word.written.split(['=', ' ']).next().unwrap_or_default().to_owned();
        if let Some((name, _)) = name.split_once(' ') {
            if known_flags::type_of(name).is_some() {
                self.add_fault(AutoscalerFault::ValueAfterSpace { written, name: name.to_owned() }, word);
            }
        } else if let Some(meant) = known_flags::meant_by(name) {
            self.add_fault(AutoscalerFault::Misspelled { written, meant }, word);
        }
    }

    /// The autoscaler passes over a word that is no flag, but a variable may expand to flags.
    fn read_other_word(&mut self, word: &CommandWord) {
        let written = word.written.split('=').next().unwrap_or_default();
        if let Some(name) = written.strip_prefix('-') {
            if name.len() > 1 && known_flags::type_of(name).is_some() {
                self.add_fault(AutoscalerFault::OneDash { written: written.to_owned() }, word);
            }
        } else if word.expanded.is_none() && written.starts_with(['$', '{']) {
            self.add_unresolved(written.to_owned(), word);
        }
    }

    fn add_fault(&mut self, fault: AutoscalerFault, word: &CommandWord) {
        self.faults.push(Sourced { value: fault, place: word.place.clone() });
    }

    fn add_unresolved(&mut self, written: String, word: &CommandWord) {
        self.unresolved_words.push(Sourced { value: written, place: word.place.clone() });
    }
}
