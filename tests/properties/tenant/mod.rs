//! A tenant plays against random bounds. No write that is accepted takes a group past one, or further past it.

mod bounds;
mod groups;

use std::collections::BTreeMap;

use bounds::{Bounds, bounds};
use corpus::Answer;
use groups::{Form, Group, group};
use node_autoscaling_policy::{ObjectRef, validate};
use proptest::prelude::*;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
enum Write {
    /// Takes the fields with these bits from another group.
    Update(Box<Group>, u8),
    Scale(i32),
}

fn write() -> impl Strategy<Value = Write> {
    // Few fields at a time, or hardly any update would pass.
    let update = (group(), any::<[u8; 2]>()).prop_map(|(other, [a, b])| Write::Update(other.into(), a & b));
    prop_oneof![3 => update, 1 => (0..14).prop_map(Write::Scale)]
}

fn send(request: Value, settings: Value, stored: Option<&Group>) -> Answer {
    let look_up = |asked: ObjectRef<'_>| {
        let class =
            json!({ "kind": "ClusterClass", "spec": { "workers": { "machineDeployments": [{ "class": "plain" }] } } });
        Ok(if asked.kind == "ClusterClass" { Some(class) } else { stored.map(Group::object) })
    };
    Answer::parse(&validate(json!({ "request": request, "settings": settings }).to_string().as_bytes(), &look_up))
        .unwrap()
}

/// As the chart's policy for `/scale` is sent it.
fn scale(stored: &Group, count: i32, bounds: &Bounds) -> Answer {
    let scale = |count| json!({ "apiVersion": "autoscaling/v1", "kind": "Scale", "spec": { "replicas": count } });
    let mut request = corpus::request(&scale(Some(count)), Some(&scale(stored.count)));
    request["resource"] = corpus::request(&stored.object(), None)["resource"].take();
    request["subResource"] = "scale".into();
    let mut settings = bounds.settings();
    settings["lookups"] = true.into();
    send(request, settings, Some(stored))
}

fn apply(new: &Group, stored: Option<&Group>, bounds: &Bounds) -> Answer {
    send(corpus::request(&new.object(), stored.map(Group::object).as_ref()), bounds.settings(), stored)
}

#[track_caller]
fn assert_no_worse(new: &Group, stored: Option<&Group>, bounds: &Bounds) {
    let before = stored.map(|stored| bounds.excesses(stored)).unwrap_or_default();
    for (bound, excess) in bounds.excesses(new) {
        let allowed = before.get(&bound).copied().unwrap_or(0);
        assert!(excess <= allowed, "{bound} went from {allowed} to {excess} past {bounds:?}:\n{stored:?}\n{new:?}");
    }
}

#[test]
fn no_accepted_write_takes_a_group_past_a_bound_or_further_past_it() {
    let mut seen = BTreeMap::<_, usize>::new();
    let game = (bounds(), group(), any::<bool>(), prop::collection::vec(write(), 8));
    for (bounds, mut stored, is_older_than_policy, writes) in crate::samples(game, 2000) {
        let mut note = |form: Form, verb, answer: &Answer| {
            let is_excused = answer.warnings.iter().any(|warning| warning.contains("Not denied"));
            let outcome = if !answer.accepted {
                "denied"
            } else if is_excused {
                "excused"
            } else {
                "accepted"
            };
            *seen.entry((form, verb, outcome)).or_default() += 1;
            answer.accepted
        };
        if !is_older_than_policy {
            let answer = apply(&stored, None, &bounds);
            if !note(stored.form, "create", &answer) {
                continue;
            }
            assert_no_worse(&stored, None, &bounds);
            let is_told = answer.warnings.iter().any(|warning| warning.contains("was not checked"));
            assert_eq!(is_told, bounds.cannot_check(&stored), "{bounds:?} {stored:?}");
        }
        for write in writes {
            let (new, verb, answer) = match write {
                Write::Scale(count) if stored.can_be_scaled() => {
                    (Group { count: Some(count), ..stored.clone() }, "scale", scale(&stored, count, &bounds))
                }
                Write::Scale(_) => continue,
                Write::Update(other, fields) => {
                    let new = stored.with_fields_of(&other, fields);
                    let answer = apply(&new, Some(&stored), &bounds);
                    (new, "update", answer)
                }
            };
            if note(stored.form, verb, &answer) {
                assert_no_worse(&new, Some(&stored), &bounds);
                stored = new;
            }
        }
    }

    // A policy that denied everything, or a tenant who never tried, would pass the above.
    for form in Form::ALL {
        let scalable = matches!(form, Form::Deployment | Form::Set | Form::StaticPool);
        let verbs = ["create", "update"].into_iter().chain(scalable.then_some("scale"));
        let outcomes = verbs.flat_map(|verb| [(verb, "accepted"), (verb, "denied")]).chain([("update", "excused")]);
        for (verb, outcome) in outcomes {
            assert!(
                seen.get(&(form, verb, outcome)) > Some(&5),
                "too few are {outcome}: {verb} of {form:?} in {seen:?}"
            );
        }
    }
}
