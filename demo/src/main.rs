//! `make demo`: sends manifests through `policy.wasm` as new objects, and prints each decision.
//!
//! Usage: demo [FILE [SETTINGS]]

mod host;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use corpus::Answer;
use fleet::{Key, Object, Side};
use host::Policy;
use node_autoscaling_lint::{InputError, Store, read_policy, read_settings};
use node_autoscaling_policy::User;
use serde_json::{Value, json};

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(2);
    }
}

fn run() -> Result<()> {
    let policy = Policy::load()?;
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    if let Some(file) = arguments.next() {
        return show(&policy, &file, arguments.next().as_deref());
    }
    std::env::set_current_dir(corpus::project_path(""))?;
    corpus::examples().iter().try_for_each(|example| show(&policy, &example.manifest, example.settings.as_deref()))
}

fn show(policy: &Policy, file: &Path, settings_file: Option<&Path>) -> Result<()> {
    let settings = match settings_file {
        Some(path) => read_settings(&path.display().to_string(), &read(path)?).map_err(describe)?,
        None => Value::Null,
    };
    let mut store = Store::of_text(&file.display().to_string(), &read(file)?);
    if let Some(error) = store.head.errors.pop() {
        return Err(describe(error));
    }

    let with_settings = settings_file.map(|path| format!(", with {}", path.display()));
    println!("\n{}{}", file.display(), with_settings.unwrap_or_default());
    if store.head.iter().next().is_none() {
        println!("  holds no Kubernetes objects");
    }
    // The snapshot only finds objects. The module judges them.
    let (unused_policy, user) = (read_policy("", "").map_err(describe)?, User::default());
    for object in store.snapshot(Side::Head, &unused_policy, &user).objects() {
        let payload = json!({ "request": request_to_create(object), "settings": settings }).to_string();
        let find = |[api_version, kind, namespace, name]: [&str; 4]| {
            let key = Key::in_version(api_version, kind, namespace, name);
            if name.is_empty() {
                let is_listed = |it: &Object<'_>| Key { name: String::new(), ..it.key().clone() } == key;
                let items: Value = object.snapshot.objects().filter(is_listed).map(|it| it.json()).collect();
                return Ok(Some(json!({ "items": items })));
            }
            Ok(object.find(&key).map(|found| found.json()))
        };
        let answer = Answer::parse(&policy.validate(&payload, &find)?)?;
        print_answer(&format!("{} {}", object.key().kind.escape_debug(), object.key().name.escape_debug()), &answer);
    }
    Ok(())
}

fn request_to_create(object: Object<'_>) -> Value {
    let Key { group, kind, namespace, name } = object.key();
    let version = object.text(&["apiVersion"]).rsplit('/').next();
    json!({
        "operation": "CREATE",
        "kind": { "group": group, "version": version, "kind": kind },
        "namespace": namespace,
        "name": name,
        "object": object.json(),
    })
}

fn print_answer(subject: &str, answer: &Answer) {
    let verdict = match (answer.accepted, &answer.mutated_object) {
        (false, _) => "DENIED",
        (true, Some(_)) => "accepted and fixed",
        (true, None) => "accepted",
    };
    println!("  {subject}: {verdict}");
    answer.denials().iter().for_each(|denial| println!("    {denial}"));
    answer.audit_annotations.iter().for_each(|(rule, change)| println!("    {rule}: {change}"));
    answer.warnings.iter().for_each(|warning| println!("    warning: {warning}"));
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| path.display().to_string())
}

fn describe(error: InputError) -> anyhow::Error {
    anyhow!("{}: {}", error.place.file, error.message)
}
