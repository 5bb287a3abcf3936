//! The case corpus, run natively.

use corpus::{Answer, Case, Recipe, Replay};
use node_autoscaling_policy::{ObjectRef, Outcome, Policy, User, Write, validate};

#[test]
fn every_case_gives_its_outcome() {
    corpus::check_all(&corpus::cases(), |case| {
        let replay = Replay::new(case);
        let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
        Answer::parse(&validate(&case.payload(), &lookup))?.check(case)?;
        replay.finish()
    });
}

#[test]
fn every_manifest_case_gives_its_outcome() {
    let cases: Vec<_> = corpus::case_files().unwrap().into_iter().flat_map(|file| file.manifest_cases).collect();
    corpus::check_all(&cases, |case| {
        let nothing = |_: ObjectRef<'_>| Ok(None);
        let write = Write {
            object: &case.request["object"],
            old: Some(&case.request["oldObject"]).filter(|old| !old.is_null()),
            namespace: case.request["namespace"].as_str().unwrap_or_default(),
            user: &User::default(),
        };
        let decision = Policy::new(&case.settings)?.evaluate_manifest(write, &nothing, &nothing)?;
        let rules =
            |outcome| decision.findings().filter(|it| it.outcome == outcome).map(|it| it.rule).collect::<Vec<_>>();
        let expect = &case.expect;
        let found = [Outcome::Denied, Outcome::Warned, Outcome::Fixed].map(rules);
        anyhow::ensure!(found.iter().eq([&expect.denied, &expect.warned, &expect.fixed]), "found {found:?}");
        let said: String = decision.findings().map(|it| format!("{}: {} {}", it.path, it.problem, it.remedy)).collect();
        anyhow::ensure!(expect.says.iter().all(|piece| said.contains(piece)), "said {said}");
        Ok(())
    });
}

#[test]
fn every_message_is_as_its_snapshot_has_it() {
    for file in corpus::case_files().unwrap() {
        let transcript: String = file.cases.iter().map(what_the_writer_is_told).collect();
        if !transcript.is_empty() {
            insta::assert_snapshot!(file.topic, transcript);
        }
    }
}

/// Empty for a request that passes in silence.
fn what_the_writer_is_told(case: &Case) -> String {
    let replay = Replay::new(case);
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let answer = Answer::parse(&validate(&case.payload(), &lookup)).unwrap();
    let denials = answer.denials().into_iter().map(|denial| format!("  denied: {denial}\n"));
    let warnings = answer.warnings.iter().map(|warning| format!("  warned: {warning}\n"));
    let fixes = answer.audit_annotations.iter().map(|(rule, change)| format!("  fixed: {rule}: {change}\n"));
    let lines: String = denials.chain(warnings).chain(fixes).collect();
    if lines.is_empty() { lines } else { format!("{}\n{lines}", case.name) }
}

#[test]
fn every_recipe_has_a_case_on_each_side_and_says_what_its_page_shows() {
    let (cases, recipes) = (corpus::cases(), corpus::recipes());
    assert_eq!(recipes.len(), corpus::read_text("docs/fleet.md").matches("```yaml").count());
    for Recipe { heading, settings, says } in recipes {
        assert!(Policy::new(&settings).unwrap().settings_warnings().is_empty(), "{heading}");
        let told: Vec<_> = cases.iter().filter(|case| case.settings == settings).map(what_the_writer_is_told).collect();
        let is_told_something =
            told.iter().any(|it| !it.is_empty() && it.contains(says.as_deref().unwrap_or_default()));
        assert!(is_told_something && told.iter().any(String::is_empty), "{heading}: {told:#?}");
    }
}

#[test]
fn every_recorded_request_has_a_case() {
    let cases = corpus::cases();
    for path in corpus::files_below("e2e-tests/requests") {
        let review = corpus::read_yaml(&path);
        assert!(cases.iter().any(|case| case.request == review["request"]), "{} has no case", path.display());
    }
}

#[test]
fn a_payload_that_gives_a_part_twice_is_refused() {
    let request = r#""request": {"operation": "DELETE"}"#;
    for (part, payload) in [
        ("request", format!("{{{request}, {request}}}")),
        ("settings", format!(r#"{{{request}, "settings": null, "settings": null}}"#)),
    ] {
        let answer = Answer::parse(&validate(payload.as_bytes(), &|_: ObjectRef<'_>| Ok(None))).unwrap();
        assert!(answer.message.unwrap().contains(&format!("duplicate field `{part}`")));
    }
}

#[test]
fn every_hostile_payload_gets_a_proper_answer() {
    for hostile in corpus::hostile_payloads() {
        hostile.check(&validate(&hostile.payload, &|_: ObjectRef<'_>| Ok(hostile.looked_up.clone()))).unwrap();
    }
}
