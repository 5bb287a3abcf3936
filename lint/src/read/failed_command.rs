//! What a command leaves in a file when it fails, or when its messages are mixed into its output.

/// How kubectl, Helm and kustomize start a message. Most of these would pass for YAML.
const MESSAGE_STARTS: [&str; 8] = [
    "Error from server",
    "Error: ",
    "error: ",
    "Warning: ",
    "No resources found",
    "The connection to the server ",
    "Unable to connect to the server",
    "Unable to list ",
];

pub(crate) const EMPTY: &str = "this file is empty; did the command that wrote it fail?";
pub(crate) const ONLY_TEXT: &str =
    "this is text, and no Kubernetes object; did the command that wrote it fail, or lack -o json?";

/// The error for a line that is such a message. It quotes only the start, as the rest may hold anything.
pub(crate) fn stray_line(line: &[u8]) -> Option<String> {
    let known = MESSAGE_STARTS.into_iter().find(|start| line.starts_with(start.as_bytes()));
    // A key such as `error` in someone's values has a short value, and a message is a sentence.
    let is_sentence = |start: &&str| !start.ends_with(": ") || line[start.len()..].trim_ascii().contains(&b' ');
    let what = match known.filter(is_sentence) {
        Some(start) => format!("starts with {:?}", start.trim_end()),
        None if is_log_line(line) => "is from a log".to_owned(),
        None => return None,
    };
    Some(format!(
        "this line {what}, so it is a command's message and not its output. Check that the command worked, and save \
         its output without 2>&1"
    ))
}

/// As Kubernetes' programs write it: `E0102 15:04:05.000000`.
fn is_log_line(line: &[u8]) -> bool {
    let are_digits = |digits: [&u8; 6]| digits.into_iter().all(u8::is_ascii_digit);
    matches!(line, [b'I' | b'W' | b'E' | b'F', a, b, c, d, b' ', e, f, b':', ..] if are_digits([a, b, c, d, e, f]))
}
