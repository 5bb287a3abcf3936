//! The built module in wasmtime: the corpus, and the module's own shape.

use std::rc::Rc;

use corpus::Replay;
use e2e_tests::{no_lookups, policy, policy_path};
use serde_json::{Value, json};
use wasmparser::{Parser, Payload};

#[test]
fn every_case_gives_its_outcome() {
    corpus::check_all(&corpus::cases(), |case| {
        let replay = Rc::new(Replay::new(case));
        let asked = Rc::clone(&replay);
        policy().validate(&case.payload(), Rc::new(move |object| asked.get(object)))?.check(case)?;
        replay.finish()
    });
}

/// The host caps memory and fuel, so this also shows that each stays within both.
#[test]
fn every_hostile_payload_gets_a_proper_answer() {
    for hostile in corpus::hostile_payloads() {
        let looked_up = hostile.looked_up.clone();
        let call =
            policy().call("validate", &hostile.payload, Rc::new(move |_| Ok(looked_up.clone()))).expect(hostile.name);
        hostile.check(&call.response).unwrap();
        println!("{}: {} fuel, {} MiB", hostile.name, call.fuel, call.memory_bytes >> 20);
    }
}

#[test]
fn it_speaks_protocol_v1_and_judges_settings() {
    assert_eq!(policy().call("protocol_version", b"", no_lookups()).unwrap().response, br#""v1""#);
    assert_eq!(policy().validate_settings(b"{}").unwrap(), json!({ "valid": true }));
    assert_eq!(policy().validate_settings(b"{\"lookup\":true}").unwrap()["valid"], false);
}

#[test]
fn it_carries_its_metadata_and_imports_only_wapc() {
    let module = std::fs::read(policy_path()).unwrap();
    let mut sections: Vec<Value> = Vec::new();
    for payload in Parser::new(0).parse_all(&module) {
        match payload.unwrap() {
            Payload::CustomSection(section) if section.name() == "io.kubewarden.metadata" => {
                sections.push(serde_json::from_slice(section.data()).unwrap());
            }
            Payload::ImportSection(imports) => {
                imports.into_imports().for_each(|import| assert_eq!(import.unwrap().module, "wapc"));
            }
            _ => {}
        }
    }
    let mut expected = corpus::read_yaml("policy-metadata/metadata.yml");
    expected["protocolVersion"] = "v1".into();
    assert_eq!(sections, [expected]);
}

#[test]
fn it_is_small() {
    let size = policy_path().metadata().unwrap().len();
    assert!(size <= 1_200_000, "policy.wasm has {size} bytes");
}
