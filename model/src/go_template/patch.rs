//! What else a ClusterClass's patch is read by: the variable that it names, and the worker classes that it selects.

use serde_json::Value;

/// Follows a name such as `disks[0].size`.
pub fn look_up<'v>(data: &'v Value, name: &str) -> Option<&'v Value> {
    name.split('.').try_fold(data, |value, step| match step.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((list, position)) => value.get(list)?.get(position.parse::<usize>().ok()?),
        None => value.get(step),
    })
}

/// For an item of `names` in a patch's selector.
pub fn selects_class(pattern: &str, worker_class: &str) -> bool {
    pattern == worker_class
        || pattern.strip_prefix('*').is_some_and(|end| worker_class.ends_with(end))
        || pattern.strip_suffix('*').is_some_and(|start| worker_class.starts_with(start))
}
