//! Writes the corpus into `fuzz/corpus`, for the fuzzer to start from.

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
    }
    let verdicts = read_yaml("e2e-tests/verdicts.json");
    let texts = verdicts.as_object().into_iter().flatten().filter_map(|(_, texts)| texts.as_object()).flatten();
    for (number, (text, _)) in texts.enumerate() {
        write("syntax", number, text.as_bytes())?;
    }
    Ok(())
}
