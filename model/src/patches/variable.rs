//! Finds a variable, or a field of one, in the data that patches read.

use serde_json::Value;

use crate::go_template::FieldChain;

/// Follows the name in a `valueFrom.variable`, such as `disks[0].size`.
pub fn look_up<'v>(data: &'v Value, name: &str) -> Option<&'v Value> {
    name.split('.').try_fold(data, |value, step| match step.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((list, position)) => value.get(list)?.get(position.parse::<usize>().ok()?),
        None => value.get(step),
    })
}

/// The fields in such a name, as far as its first list.
pub(super) fn chain_of(name: &str) -> FieldChain {
    let before_list = name.split_once('[').map_or(name, |(start, _)| start);
    before_list.split('.').map(str::to_owned).collect()
}

/// What a chain of fields leads to. One that runs into a list or a scalar names all of it.
pub fn value_at<'v>(data: &'v Value, chain: &[String]) -> &'v Value {
    chain.iter().fold(data, |value, name| if value.is_object() { &value[name] } else { value })
}
