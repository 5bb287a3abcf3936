//! What must hold for every parser on any text. The property tests and the fuzzer share it.

use super::quantity::Quantity;
use super::taint::Taint;
use super::{budget, command_line, cron, duration, kubelet, label, quantity, resource, spelling, template};

pub fn exercise(text: &str) {
    if let Some(nanoseconds) = duration::parse(text) {
        assert_eq!(duration::parse(&format!("{nanoseconds}ns")), Some(nanoseconds));
    }
    assert!(quantity::approximate(text).is_none_or(|size| !size.is_nan()));
    if let Some(amount) = Quantity::parse(text).filter(|it| (Quantity::ZERO..Quantity::whole(1 << 40)).contains(it)) {
        assert_eq!(Quantity::parse(&amount.to_string()), Some(amount));
    }
    assert!(budget::BudgetSize::parse(text).is_none_or(|size| size.of(7) <= 7));
    assert!(
        budget::minutes(text).is_none_or(|minutes| duration::parse(&format!("{minutes}m")) == duration::parse(text))
    );
    if let Err(resource::Unknown { meant: Some(meant) }) = resource::check_name(text) {
        assert_ne!(meant, text);
    }

    for (key, value) in kubelet::labels(text) {
        let is_accepted = kubelet::label_error(key, value).is_none();
        assert!(!is_accepted || label::is_key(key) || template::is_templated(key));
    }
    let mut reader = kubelet::TaintReader::default();
    for taint in kubelet::taints(text).filter_map(|item| reader.read(item)?.ok()) {
        assert_eq!(Taint::parse(&taint.to_string()), Ok(taint));
    }

    assert_eq!(template::split(text, ',').collect::<Vec<_>>().join(","), text);
    assert_eq!(template::with_unknown_parts(text, |_| false), text);
    let unmarked = template::with_unknown_parts(text, template::has_placeholder_marks);
    assert!(unmarked == text || template::is_templated(&unmarked));
    let words = command_line::words(&format!("--a={text}"));
    for argument in command_line::arguments(words.into_iter().enumerate(), |_| true) {
        assert!(argument.value.len() <= text.len());
        assert!(argument.strays.last().is_none_or(|last| argument.value.ends_with(last)));
    }
    assert!(!template::with_shell_placeholders(text).contains("$("));
    assert_eq!(cron::parse(&format!(" {text}\n")), cron::parse(text));
    if let Ok(times) = cron::parse(&format!("{text} * * * *")) {
        assert!(!(60..64).any(|minute| times.minutes.contains(minute)));
    }

    assert_eq!(spelling::slip(&text.to_ascii_uppercase(), text, 2), Some(spelling::Slip::Formatting));
    // Whatever the word, one more letter at its end is one typo, and three more are too many.
    if text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        assert_eq!(spelling::typo(&format!("{text}x"), text), Some(spelling::Slip::OneTypo));
        assert_eq!(spelling::slip(&format!("{text}xyz"), text, 2), None);
    }
}
