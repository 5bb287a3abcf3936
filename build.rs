//! Turns the policy's metadata into the JSON that the module carries.

fn main() {
    println!("cargo::rerun-if-changed=policy-metadata/metadata.yml");
    #[cfg(feature = "guest")]
    write_metadata().expect("policy-metadata/metadata.yml should convert to JSON");
}

#[cfg(feature = "guest")]
fn write_metadata() -> Result<(), Box<dyn std::error::Error>> {
    let yaml = std::fs::read_to_string("policy-metadata/metadata.yml")?;
    let mut metadata: serde_json::Value = serde_saphyr::from_str(&yaml)?;
    metadata["protocolVersion"] = "v1".into();
    let path = std::path::Path::new(&std::env::var("OUT_DIR")?).join("metadata.json");
    Ok(std::fs::write(path, metadata.to_string())?)
}
