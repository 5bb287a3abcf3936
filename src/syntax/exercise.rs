//! What must hold for every parser on any text. The property tests and the fuzzer share it.

use super::taint::Taint;
use super::{duration, kubelet, label, quantity, spelling, systemd, template};

pub(crate) fn exercise(text: &str) {
    if let Some(nanoseconds) = duration::parse(text) {
        assert_eq!(duration::parse(&format!("{nanoseconds}ns")), Some(nanoseconds));
    }
    assert!(quantity::parse(text).is_none_or(|size| !size.is_nan()));

    for (key, value) in kubelet::labels(text) {
        let is_accepted = kubelet::label_error(key, value).is_none();
        assert!(!is_accepted || label::is_key(key) || template::is_templated(key));
    }
    for taint in kubelet::TaintReader::default().read(text).filter_map(|(_, taint)| taint.ok()) {
        assert_eq!(Taint::parse(&taint.to_string()), Ok(taint));
    }

    assert_eq!(template::split(text, ',').collect::<Vec<_>>().join(","), text);
    let argument = systemd::read(text);
    assert!(
        argument.value.len() <= text.len() && argument.strays.last().is_none_or(|last| argument.value.ends_with(last))
    );

    let (written, right) = text.split_once('=').unwrap_or((text, text));
    assert!(spelling::slip(written, right, 2).is_some() || spelling::typo(written, right).is_none());
    assert_eq!(spelling::slip(&right.to_ascii_uppercase(), right, 2), Some(spelling::Slip::Formatting));
}
