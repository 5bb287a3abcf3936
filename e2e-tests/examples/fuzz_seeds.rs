//! Writes the corpus into `fuzz/corpus`, for the fuzzer to start from.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use corpus::{project_path, read_yaml};
use serde_json::json;

fn main() -> Result<()> {
    let write = |target: &str, number: usize, seed: &[u8]| {
        let folder = project_path("fuzz/corpus").join(target);
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(format!("seed-{number}")), seed))
    };
    for (number, case) in corpus::cases().iter().enumerate() {
        let looked_up = case.lookups.iter().find_map(|exchange| exchange.returns.as_ref());
        let payload = json!({ "request": case.request, "settings": case.settings, "lookedUp": looked_up });
        write("validate", number, payload.to_string().as_bytes())?;
        write("validate_settings", number, case.settings.to_string().as_bytes())?;
        write("manifests", number, serde_saphyr::to_string(&case.request["object"])?.as_bytes())?;
        let list = json!({ "apiVersion": "v1", "items": [case.request["object"]], "kind": "List" });
        let dump = if number % 2 == 0 { format!("{list:#}") } else { serde_saphyr::to_string(&list)? };
        write("dump", number, dump.as_bytes())?;
    }
    let clusters = ["examples/why/waiting.yaml", "lint/tests/files/why/workload.json"];
    for (number, path) in (corpus::cases().len()..).zip(clusters) {
        write("dump", number, corpus::read_text(path).as_bytes())?;
    }
    // The guide shows each kind of file that holds settings.
    let guide = corpus::read_text("docs/deployment.md");
    let blocks = guide.split("```").filter_map(|block| block.strip_prefix("yaml\n"));
    for (number, block) in (corpus::cases().len()..).zip(blocks) {
        write("manifests", number, block.as_bytes())?;
    }
    for (number, seed) in plans()?.iter().enumerate() {
        write("plan", number, seed.as_bytes())?;
    }
    let verdicts = read_yaml("e2e-tests/verdicts.json");
    let texts = verdicts.as_object().into_iter().flatten().filter_map(|(_, texts)| texts.as_object()).flatten();
    for (number, (text, _)) in texts.enumerate() {
        write("syntax", number, text.as_bytes())?;
    }
    Ok(())
}

/// Each base of the plan's cases against itself, with each dump that a case has.
fn plans() -> Result<BTreeSet<String>> {
    let mut seeds = BTreeSet::new();
    for file in corpus::files_below("lint/tests/files/plan") {
        let file = read_yaml(file);
        let objects = file["base"].as_object().into_iter().flatten().map(|(_, it)| serde_saphyr::to_string(it));
        let base = objects.collect::<Result<Vec<_>, _>>()?.join("---\n");
        for case in file["cases"].as_array().into_iter().flatten() {
            let dump = case["live"].as_array().into_iter().flatten().map(|it| format!("{it}\n")).collect::<String>();
            seeds.insert([&*base, &base, &dump].join(corpus::NEXT_FILE));
        }
    }
    Ok(seeds)
}
