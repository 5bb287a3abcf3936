//! What systemd does to a flag's value, since kubeadm hands kubelet's flags over in one variable.

use super::template;

#[derive(Debug, PartialEq)]
pub(crate) struct Argument {
    /// The value without its balanced quotes, and with its words as separate items.
    pub value: String,
    /// Words that whitespace cut off. Kubelet takes each for a command, and exits.
    pub strays: Vec<String>,
}

pub(crate) fn read(text: &str) -> Argument {
    let mut words = split_words(text);
    // From a word such as `--v=2` on, the text is further flags and no part of this value.
    let flag = words.iter().skip(1).position(|word| word.starts_with('-'));
    words.truncate(flag.map_or(words.len(), |at| at + 1));
    let mut value = String::new();
    for word in &words {
        let is_separated = value.is_empty() || value.ends_with(',') || word.starts_with(',');
        value.extend([if is_separated { "" } else { "," }, word]);
    }
    words.remove(0);
    Argument { value, strays: words }
}

/// The first word continues the flag's name, so it alone may be empty.
fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut open_quote = None;
    let mut copied = 0;
    let mut end_word = |word: String| {
        if words.is_empty() || !word.is_empty() {
            words.push(word);
        }
    };
    for (offset, c) in template::literal_chars(text) {
        let is_quote = match open_quote {
            Some(quote) => c == quote,
            None => matches!(c, '"' | '\'') && text[offset + 1..].contains(c),
        };
        let is_break = open_quote.is_none() && c.is_ascii_whitespace();
        if is_quote || is_break {
            word.push_str(&text[copied..offset]);
            copied = offset + 1;
        }
        if is_quote {
            open_quote = open_quote.xor(Some(c));
        } else if is_break {
            end_word(std::mem::take(&mut word));
        }
    }
    end_word(word + &text[copied..]);
    words
}
