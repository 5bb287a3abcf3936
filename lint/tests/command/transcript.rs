//! JSON reports in a few lines each, so that a snapshot's diff can be read.

use serde_json::Value;

pub(crate) fn of_plan(report: &Value) -> String {
    let mut text = String::new();
    for change in items(&report["changes"]) {
        let facts = members(change, &["effects", "before", "after", "machines", "pace", "nodes"]);
        text += &format!("  {} {}{facts}\n", plain(&change["kind"]), plain(&change["name"]));
        for cause in items(&change["causes"]) {
            let place = format!("{}:{} {}", plain(&cause["file"]), cause["line"], plain(&cause["path"]));
            text += &format!("    {}: {} [{place}]\n", plain(&cause["effect"]), plain(&cause["message"]));
        }
    }
    text
}

pub(crate) fn of_why(report: &Value) -> String {
    let mut text = String::new();
    for pod in items(&report["pods"]) {
        text += &with_reasons(plain(&pod["kind"]), pod, "");
        for group in items(&pod["groups"]) {
            text += &with_reasons(plain(&group["kind"]), group, "  ");
        }
    }
    for node in items(&report["nodes"]) {
        text += &with_reasons("Node", node, "");
    }
    for assumption in items(&report["assumptions"]) {
        text += &format!("assumed: {}\n", plain(assumption));
    }
    text
}

fn with_reasons(kind: &str, item: &Value, indent: &str) -> String {
    let facts = members(item, &["count", "node", "group", "used"]);
    let mut text = format!("{indent}{kind} {}: {}{facts}\n", plain(&item["name"]), plain(&item["verdict"]));
    for reason in items(&item["reasons"]) {
        let (code, message, remedy) = (plain(&reason["code"]), plain(&reason["message"]), plain(&reason["remedy"]));
        text += &format!("{indent}  {code}: {message} | {remedy}{}\n", members(reason, &["line"]));
    }
    text
}

/// Those that are set, each as ` name=value`.
fn members(object: &Value, names: &[&str]) -> String {
    let set = names.iter().filter(|name| !object[**name].is_null());
    set.map(|name| format!(" {name}={}", object[*name]).replace('"', "")).collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn plain(text: &Value) -> &str {
    text.as_str().unwrap()
}
