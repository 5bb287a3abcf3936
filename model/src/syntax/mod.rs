//! Text formats, read as the Go programs that consume them read them.

pub mod budget;
pub mod command_line;
pub mod cron;
pub mod duration;
pub mod known_domain;
pub mod kubelet;
pub mod label;
pub mod placeholder;
pub mod quantity;
pub mod requirement;
pub mod resource;
pub mod spelling;
pub mod taint;
pub mod template;
pub mod version;

#[cfg(any(test, feature = "fuzz"))]
pub mod exercise;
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
