//! Text formats, read as the Go programs that consume them read them.

pub(crate) mod budget;
pub(crate) mod command_line;
pub(crate) mod cron;
pub(crate) mod duration;
pub(crate) mod known_domain;
pub(crate) mod kubelet;
pub(crate) mod label;
pub(crate) mod quantity;
pub(crate) mod requirement;
pub(crate) mod resource;
pub(crate) mod spelling;
pub(crate) mod taint;
pub(crate) mod template;
pub(crate) mod version;

#[cfg(test)]
mod exercise;
#[cfg(test)]
mod tests;

/// Splits off a leading sign, and says whether it was a minus.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Splits `12.5rest` into its whole digits, its fraction digits and the rest. Any may be empty.
fn split_decimal(text: &str) -> (&str, &str, &str) {
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    (whole, fraction, rest)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
