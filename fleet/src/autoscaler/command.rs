//! The words on the autoscaler's command line, from its container.

use model::syntax::{command_line, template};
use serde_json::Value;

use super::release::Release;
use crate::{Place, Sourced};

const PROGRAM: &str = "cluster-autoscaler";
const MAX_EXPANDED_BYTES: usize = 4096;

pub(super) struct CommandWord {
    /// Only this is ever quoted, as a variable's value may be a secret.
    pub written: String,
    /// With the values of its variables. `None` if the input does not give one of them.
    pub expanded: Option<String>,
    pub place: Place,
}

/// A container's image, without its digest.
pub(super) struct Image<'c> {
    /// All that comes before its name.
    folder: &'c str,
    name: &'c str,
    tag: &'c str,
}

/// The arguments of cluster-autoscaler. `None` unless the container runs it.
pub(super) fn words(container: &Value, place: &Place) -> Option<Vec<CommandWord>> {
    let mut written = command_and_args(container, place);
    let is_shell = written.first().is_some_and(|program| matches!(file_name(&program.value), "sh" | "bash"));
    if is_shell {
        written = written.iter().flat_map(words_of_script).collect();
    }
    // Outside a script, only the first word of a `command` is a program.
    let is_run = |at: &usize| is_shell || (*at == 0 && container["command"].is_array());
    let program = written.iter().position(|word| file_name(&word.value) == PROGRAM).filter(is_run);
    let runs_its_image = container["command"].is_null() && Image::of(container).is_the_autoscaler();
    let names_provider = written.iter().any(|word| word.value == "--cloud-provider=clusterapi");
    if program.is_none() && !runs_its_image && !names_provider {
        return None;
    }

    let ends_the_command = |word: &str| is_shell && matches!(word, "&&" | "||" | "|" | ";");
    let is_left_to_the_shell = |text: &str| is_shell && text.contains(['$', '`']);
    let after_program = written.into_iter().skip(program.map_or(0, |at| at + 1));
    let arguments = after_program.take_while(|word| !ends_the_command(&word.value));
    let word = |Sourced { value: written, place }: Sourced<String>| {
        let expanded = expand(&written, container).filter(|text| !is_left_to_the_shell(text));
        CommandWord { written, expanded, place }
    };
    Some(arguments.map(word).collect())
}

/// The value of an environment variable, if it is set in plain text.
pub(super) fn variable<'c>(container: &'c Value, name: &str) -> Option<&'c str> {
    container["env"].as_array()?.iter().rfind(|variable| variable["name"] == name)?["value"].as_str()
}

impl<'c> Image<'c> {
    pub(super) fn of(container: &'c Value) -> Self {
        let reference = container["image"].as_str().unwrap_or_default();
        let reference = reference.split('@').next().unwrap_or_default();
        let (folder, last_part) = reference.rsplit_once('/').unwrap_or(("", reference));
        let (name, tag) = last_part.split_once(':').unwrap_or((last_part, ""));
        Self { folder, name, tag }
    }

    pub(super) fn release(&self) -> Option<Release> {
        Release::of_tag(self.tag)
    }

    /// Whether it is upstream's own build of a known release, by its path and its tag. A mirror keeps both.
    pub(super) fn is_a_known_build(&self) -> bool {
        let architectures = ["", "-amd64", "-arm64", "-s390x"];
        file_name(self.folder) == "autoscaling"
            && self.name.strip_prefix(PROGRAM).is_some_and(|rest| architectures.contains(&rest))
            && self.release().is_some_and(|release| release.is_known() && self.tag == format!("v{release}"))
    }

    fn is_the_autoscaler(&self) -> bool {
        self.name.starts_with(PROGRAM) && !self.name.ends_with("operator")
    }
}

fn command_and_args(container: &Value, place: &Place) -> Vec<Sourced<String>> {
    let mut written = Vec::new();
    for list in ["command", "args"] {
        for (at, item) in container[list].as_array().into_iter().flatten().enumerate() {
            if let Some(text) = item.as_str() {
                written.push(Sourced { value: text.to_owned(), place: place.child(list).child(&at.to_string()) });
            }
        }
    }
    written
}

fn words_of_script(script: &Sourced<String>) -> Vec<Sourced<String>> {
    let words = command_line::words(&script.value.replace("\\\n", " "));
    words.into_iter().map(|value| Sourced { value, place: script.place.clone() }).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Replaces each `$(NAME)`, as kubelet does. `None` if a variable or a placeholder is left.
fn expand(word: &str, container: &Value) -> Option<String> {
    let mut parts = word.split("$(");
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (name, rest) = part.split_once(')').filter(|_| text.len() < MAX_EXPANDED_BYTES)?;
        text.extend([variable(container, name)?, rest]);
    }
    (!template::is_templated(&text) && !text.contains("$(")).then_some(text)
}
