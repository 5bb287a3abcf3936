//! The words on the autoscaler's command line, from its container.

use model::syntax::{command_line, template};
use serde_json::Value;

use crate::Place;

const PROGRAM: &str = "cluster-autoscaler";

pub(super) struct Word {
    /// Only this is quoted, as a variable's value may be a secret.
    pub written: String,
    /// `None` if it rests on a variable that the input does not give.
    pub text: Option<String>,
    pub place: Place,
}

/// `None` unless the container runs cluster-autoscaler.
pub(super) fn words(container: &Value, place: &Place) -> Option<Vec<Word>> {
    let mut written = Vec::new();
    for list in ["command", "args"] {
        let items = container[list].as_array().into_iter().flatten().enumerate();
        written.extend(
            items.filter_map(|(at, it)| Some((it.as_str()?.to_owned(), place.child(list).child(&at.to_string())))),
        );
    }
    let is_shell = written.first().is_some_and(|(program, _)| matches!(file_name(program), "sh" | "bash"));
    if is_shell {
        let split = |(script, place): &(String, Place)| {
            let words = command_line::words(&script.replace("\\\n", " "));
            words.into_iter().map(|word| (word, place.clone())).collect::<Vec<_>>()
        };
        written = written.iter().flat_map(split).collect();
    }
    let program = written.iter().position(|(word, _)| file_name(word) == PROGRAM);
    let program = program.filter(|at| is_shell || (*at == 0 && container["command"].is_array()));
    let runs_its_image = container["command"].is_null() && image(container).0.starts_with(PROGRAM);
    let names_provider = written.iter().any(|(word, _)| word == "--cloud-provider=clusterapi");
    if program.is_none() && !names_provider && (!runs_its_image || image(container).0.ends_with("operator")) {
        return None;
    }
    let word = |(written, place): (String, Place)| {
        let text = expanded(&written, container).filter(|text| !(is_shell && text.contains(['$', '`'])));
        Word { written, text, place }
    };
    let own = written.into_iter().skip(program.map_or(0, |at| at + 1));
    Some(own.take_while(|(word, _)| !is_shell || !matches!(&**word, "&&" | "||" | "|" | ";")).map(word).collect())
}

/// The image's name without its registry, and its tag.
pub(super) fn image(container: &Value) -> (&str, &str) {
    let name = file_name(container["image"].as_str().unwrap_or_default().split('@').next().unwrap_or_default());
    name.split_once(':').unwrap_or((name, ""))
}

/// `Some(None)` if the variable is set, but not in plain text.
pub(super) fn variable<'c>(container: &'c Value, name: &str) -> Option<Option<&'c str>> {
    container["env"].as_array()?.iter().rfind(|it| it["name"] == name).map(|it| it["value"].as_str())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// Kubelet replaces each `$(NAME)`.
fn expanded(word: &str, container: &Value) -> Option<String> {
    const MAX_BYTES: usize = 4096;
    let mut parts = word.split("$(");
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (name, rest) = part.split_once(')').filter(|_| text.len() < MAX_BYTES)?;
        text.extend([variable(container, name)??, rest]);
    }
    (!template::is_templated(&text) && !text.contains("$(")).then_some(text)
}
