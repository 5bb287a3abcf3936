//! What the demo and the playground call, apart from the verdicts.

use corpus::read_text;
use fleet::{Key, Side};
use node_autoscaling_lint::{Level, Options, Store, check, read_policy, read_settings};
use node_autoscaling_policy::User;
use serde_json::{Value, json};

fn pod(name: &str, spec: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name }, "spec": spec })
}

#[test]
fn a_plain_check_lists_fixes_but_prints_no_fixed_object() {
    let store = Store::of_text("a", &read_text("examples/default-replicas.yaml"));
    let report = check(&read_policy("s", "").ok().unwrap(), store, &Options::default());
    assert_eq!((report.checked, report.count(Level::Fix), &report.documents[0].fixed), (1, 1, &None));
}

#[test]
fn a_lookup_finds_the_nearest_object_and_among_equals_the_last() {
    for (files, nearest) in [
        (["prod/a", "dev/a"], "prod/a"),
        (["prod/a", "prod/old/a"], "prod/a"),
        (["prod/old/a", "prod/a"], "prod/a"),
        (["prod/a", "prod/b"], "prod/b"),
    ] {
        let mut store = Store::of_text("prod/asker", &pod("asker", "").to_string());
        files.iter().for_each(|file| store.head.add(file, &pod("a", file).to_string()));
        let (policy, user) = (read_policy("s", "").ok().unwrap(), User::default());
        let snapshot = store.snapshot(Side::Head, &policy, &user);
        let asker = snapshot.objects().next().unwrap();
        let find = |name| asker.find(&Key::new("", "Pod", "default", name)).map(|found| found.json());
        assert_eq!([find("a"), find("b")], [Some(pod("a", nearest)), None], "{files:?}");
    }
}

#[test]
fn settings_are_given_as_json_or_refused_under_their_files_name() {
    for text in ["lookups: yes", "kind: ClusterAdmissionPolicy\nspec: {settings: {lookups: true}}"] {
        assert_eq!(read_settings("s.yaml", text).ok(), Some(json!({ "lookups": true })));
    }
    assert_eq!(read_settings("s.yaml", "").ok(), Some(Value::Null));
    assert_eq!(read_settings("s.yaml", "kind: Secret").unwrap_err().place.file, "s.yaml");
}

#[test]
fn anyone_who_is_impersonated_is_authenticated() {
    let groups = |user: &str, group: Option<&str>| {
        User::impersonating(user.into(), group.into_iter().map(String::from).collect()).groups
    };
    assert_eq!(groups("ada", None), ["system:authenticated"]);
    assert_eq!(groups("", Some("web")), ["web", "system:authenticated"]);
    assert_eq!(groups("", None), [""; 0]);
}
