//! Placeholders that a config's own commands fill in on the machine, before kubelet starts.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::document::{Field, Json};
use crate::objects::kubelet::Kubelet;
use crate::syntax::template;

/// A longer pattern is no placeholder. The bound keeps the search linear.
const MAX_PATTERN: usize = 128;

pub(super) struct BootCommands<'a> {
    /// The commands, and the files that they may run. Empty if there is no command.
    scripts: Vec<&'a str>,
    /// The words that `sed` replaces in the file which holds the labels and taints.
    replaced: HashSet<&'a str>,
    /// Every word of the scripts. Few configs need them.
    words: OnceCell<HashSet<&'a str>>,
}

impl<'a> BootCommands<'a> {
    /// `config_files` are parts of the paths at which the provider writes its config.
    pub(super) fn read(spec: &Field<'a, '_>, commands: &'static str, config_files: &[&str]) -> Self {
        // These fields are not judged, so a wrong type in them is no fault.
        let items = |name| spec.get(name).json().map_or(&[][..], Json::items);
        let mut scripts: Vec<_> = items(commands).iter().filter_map(Json::as_str).collect();
        if !scripts.is_empty() {
            scripts.extend(items("files").iter().filter_map(|file| file.key("content").as_str()));
        }
        let edits_config = |script: &&str| config_files.iter().any(|file| script.contains(file));
        let patterns = scripts.iter().copied().filter(edits_config).flat_map(sed_patterns);
        // In `s/zone=ZONE/…/`, it is the value that changes.
        let replaced = patterns.filter_map(|pattern| words(pattern).last()).collect();
        Self { scripts, replaced, words: OnceCell::new() }
    }

    /// Makes what the commands fill in unknown, so that it is neither refused nor predicted.
    pub(super) fn applied_to<'k>(&self, mut kubelet: Kubelet<'k>) -> Kubelet<'k> {
        kubelet.is_editable_at_boot = true;
        kubelet.has_boot_commands = !self.scripts.is_empty();
        if !kubelet.has_boot_commands {
            return kubelet;
        }
        let mut unnamed = Vec::new();
        for flag in kubelet.flags_mut() {
            let (path, mut seen) = (flag.path, HashSet::new());
            flag.hide_parts(|part| {
                let is_marked = template::has_placeholder_marks(part);
                if is_marked && !self.may_fill_in(part) && seen.insert(part.to_owned()) {
                    unnamed.push((path, part.to_owned()));
                }
                is_marked || words(part).any(|word| self.replaced.contains(word))
            });
        }
        // A script in the machine's image may know it.
        for (path, part) in unnamed {
            let problem = "is named by no boot command. Unless a script fills it in, the node will never join.";
            kubelet.note_ignored(path, part, problem, "Replace it in a command, or write the value.");
        }
        kubelet
    }

    fn may_fill_in(&self, placeholder: &str) -> bool {
        let known = self.words.get_or_init(|| self.scripts.iter().copied().flat_map(words).collect());
        words(placeholder).any(|word| known.contains(word)) || (placeholder.contains('$') && known.contains("envsubst"))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first half of each `s/pattern/replacement/`, whatever its delimiter. One with a space is about other text.
fn sed_patterns(script: &str) -> impl Iterator<Item = &str> {
    script.as_bytes().windows(3).enumerate().filter_map(move |(at, bytes)| {
        let [b' ' | b'"' | b'\'' | b';', b's', delimiter] = *bytes else { return None };
        let rest = b"/|#,@!:;~%+".contains(&delimiter).then(|| &script[at + 3..])?;
        let length = rest.bytes().take(MAX_PATTERN).position(|byte| byte == delimiter)?;
        Some(&rest[..length]).filter(|pattern| !pattern.contains(char::is_whitespace))
    })
}
