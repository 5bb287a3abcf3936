//! A command line, as Go's pflag reads it.

use super::command::Word;
use super::discovery::Discovery;
use super::known_flags::{self, Type};
use crate::Place;
use crate::why::reason::{Code, Findings, Reason};

pub(super) const DISCOVERY: &str = "node-group-auto-discovery";
/// No real command line is longer, and each unknown word is compared with every flag.
const MAX_WORDS: usize = 1000;

/// How those flags start whose values change an answer.
const DECISIVE: [&str; 17] = [
    "blocking-system-pod",
    "cloud-provider",
    "cores-total",
    "expendable-pods",
    "force-ds",
    "ignore-",
    "max-nodes-total",
    "memory-total",
    "min-replica-count",
    DISCOVERY,
    "scale-down-enabled",
    "scale-down-gpu-utilization",
    "scale-down-unready-enabled",
    "scale-down-utilization",
    "skip-nodes-with-",
    "startup-taint",
    "status-taint",
];

#[derive(Clone)]
pub(super) struct Flag {
    pub name: String,
    pub value: String,
    pub written: String,
    pub place: Place,
}

/// The flags that it takes, and what is wrong with the others.
pub(super) fn parse(words: Vec<Word>) -> (Vec<Flag>, Findings) {
    let (mut flags, mut faults) = (Vec::new(), Findings::default());
    let mut words = words.into_iter().take(MAX_WORDS).take_while(|word| word.written != "--").peekable();
    while let Some(Word { mut written, text, place }) = words.next() {
        let Some(flag) = text.as_deref().unwrap_or(&written).strip_prefix("--") else {
            faults.extend(other_word(&written, text.is_some()).map(|fault| fault.at(place)));
            continue;
        };
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let name = name.replace('_', "-");
        let Some(of_type) = known_flags::type_of(&name) else {
            faults.extend(unknown_flag(&name, &written).map(|fault| fault.at(place)));
            continue;
        };
        let value = match attached {
            Some(value) => text.is_some().then(|| value.to_owned()),
            None if of_type == Type::Switch => {
                if words.peek().is_some_and(|next| known_flags::switch(&next.written) == Some(false)) {
                    let message = format!("The autoscaler reads --{name} as true, and passes over the word after it.");
                    faults
                        .remarks
                        .push(Reason::new(Code::Broken, message, format!("Write --{name}=false.")).at(place.clone()));
                }
                Some("true".to_owned())
            }
            None => {
                let Some(next) = words.next() else {
                    faults.add(exits(&written, "which has no value", format!("Write --{name}=VALUE.")).at(place));
                    break;
                };
                written = format!("{written} {}", next.written);
                next.text
            }
        };
        match value.as_deref().map(|value| refusal(&name, of_type, value)) {
            Some(None) => flags.push(Flag { name, value: value.unwrap_or_default(), written, place }),
            Some(Some(wanted)) => {
                faults.add(exits(&written, "which it cannot parse", format!("Give it {wanted}.")).at(place))
            }
            None if DECISIVE.iter().any(|start| name.starts_with(start)) => faults.add(unresolved(&written).at(place)),
            None => {}
        }
    }
    (flags, faults)
}

fn refusal(name: &str, of_type: Type, value: &str) -> Option<&'static str> {
    if name == DISCOVERY && !["asg:", "mig:", "label:"].iter().any(|other| value.starts_with(other)) {
        return Discovery::parse(value)
            .is_none()
            .then_some("clusterapi:clusterName=NAME,namespace=NAME, with one colon");
    }
    of_type.refuses(value)
}

fn exits(written: &str, cause: &str, remedy: String) -> Reason {
    Reason::new(Code::Broken, format!("The autoscaler exits at {written}, {cause}, so nothing is scaled."), remedy)
}

fn unresolved(written: &str) -> Reason {
    let message = format!("The autoscaler has {written}, and the input does not give that variable's value.");
    Reason::unknown(message, "Write the value out in the file that is checked.")
}

/// A flag that is like none may be a fork's, or a later version's. Its value is not quoted, as it may be a secret.
fn unknown_flag(name: &str, written: &str) -> Option<Reason> {
    let flag = written.split(['=', ' ']).next().unwrap_or_default();
    match name.split_once(' ') {
        Some((name, _)) => known_flags::type_of(name)
            .map(|_| exits(flag, "whose value follows a space in the same item", format!("Write --{name}=VALUE."))),
        None => {
            known_flags::meant_by(name).map(|meant| exits(flag, "which it does not know", format!("Write --{meant}.")))
        }
    }
}

/// A word that is no flag is passed over, but one dash starts a list of one-letter flags.
fn other_word(written: &str, is_resolved: bool) -> Option<Reason> {
    let name = written.split('=').next().unwrap_or_default();
    match name.strip_prefix('-') {
        Some(long) if long.len() > 1 && known_flags::type_of(long).is_some() => {
            Some(exits(name, "which has only one dash", format!("Write -{name}.")))
        }
        None if !is_resolved && written.starts_with(['$', '{']) => Some(unresolved(name)),
        _ => None,
    }
}
