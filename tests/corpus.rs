//! The case corpus, run natively.

use corpus::{Answer, Replay};
use node_autoscaling_policy::{ObjectRef, validate};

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
fn every_recorded_request_has_a_case() {
    let cases = corpus::cases();
    for path in corpus::files_below("e2e-tests/requests") {
        let review = corpus::read_yaml(&path);
        assert!(cases.iter().any(|case| case.request == review["request"]), "{} has no case", path.display());
    }
}

#[test]
fn every_hostile_payload_gets_a_proper_answer() {
    let no_lookups = |object: ObjectRef<'_>| panic!("looked up {object:?}");
    for hostile in corpus::hostile_payloads() {
        hostile.check(&validate(&hostile.payload, &no_lookups)).unwrap();
    }
}
