//! Reads the case files. Their format is described in `e2e-tests/cases/_anchors.yaml`.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::{Case, Exchange, Expected, files_below, read_text, read_yaml, recipes, request};

/// The cases of one rule, or of one topic.
pub struct CaseFile {
    /// The file's name without its ending.
    pub topic: String,
    pub cases: Vec<Case>,
    /// What only the linter says.
    pub manifest_cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    #[serde(rename = "anchors")]
    _anchors: IgnoredAny,
    #[serde(default, rename = "manifestCases")]
    manifest_cases: Vec<WrittenCase>,
    #[serde(rename = "settingsFile")]
    settings_file: Option<String>,
    #[serde(default)]
    cases: Vec<WrittenCase>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCase {
    name: String,
    settings: Option<Value>,
    recipe: Option<String>,
    object: Option<Value>,
    before: Option<Value>,
    edit: Option<Value>,
    recorded: Option<String>,
    request: Option<Value>,
    #[serde(default)]
    lookups: Vec<Exchange>,
    #[serde(default)]
    expect: Expected,
}

const ANCHORS: &str = "e2e-tests/cases/_anchors.yaml";

/// A file that may use the cases' shared anchors.
pub fn read_with_anchors<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T> {
    Ok(serde_saphyr::from_str(&(read_text(ANCHORS) + &read_text(path)))?)
}

pub fn case_files() -> Result<Vec<CaseFile>> {
    let mut paths = files_below("e2e-tests/cases");
    paths.retain(|path| path != Path::new(ANCHORS));
    paths.iter().map(|path| read_file(path).with_context(|| path.display().to_string())).collect()
}

/// Every case, and after each fix a case which shows that evaluating its result changes nothing.
pub fn cases() -> Vec<Case> {
    let files = case_files().unwrap_or_else(|error| panic!("{error:#}"));
    let with_repeat = |case: Case| [repeat(&case), Some(case)].into_iter().rev().flatten();
    files.into_iter().flat_map(|file| file.cases).flat_map(with_repeat).collect()
}

fn repeat(case: &Case) -> Option<Case> {
    case.expect.changes.as_ref()?;
    let mut again = case.clone();
    again.name += ", evaluated again";
    again.request["object"] = case.result();
    again.expect = Expected { any_warnings: true, ..Expected::default() };
    Some(again)
}

fn read_file(path: &Path) -> Result<CaseFile> {
    let topic = path.file_stem().context("no file name")?.to_string_lossy().into_owned();
    let file: WrittenFile = read_with_anchors(path)?;
    let read_cases = |written: Vec<WrittenCase>| {
        let mut cases: Vec<Case> = Vec::new();
        for mut written in written {
            written.settings = written.settings.or_else(|| file.settings_file.as_ref().map(read_yaml));
            if let Some(heading) = &written.recipe {
                let recipe = recipes().into_iter().find(|recipe| recipe.heading == *heading);
                written.settings = Some(recipe.with_context(|| format!("there is no recipe {heading:?}"))?.settings);
            }
            let name = format!("{topic}: {}", written.name);
            cases.push(written.into_case(&name, cases.last()).context(name)?);
        }
        anyhow::Ok(cases)
    };
    let (cases, manifest_cases) = (read_cases(file.cases)?, read_cases(file.manifest_cases)?);
    Ok(CaseFile { topic, cases, manifest_cases })
}

impl WrittenCase {
    fn into_case(self, name: &str, previous: Option<&Case>) -> Result<Case> {
        let mut settings = json!({});
        let mut request = if let Some(recorded) = &self.recorded {
            read_yaml(format!("e2e-tests/requests/{recorded}.json"))["request"].take()
        } else if let Some(edit) = &self.edit {
            let previous = previous.context("an edit needs a case before it")?;
            settings = previous.settings.clone();
            request(&merged(&previous.result(), edit), Some(&previous.result()))
        } else {
            let object = self.object.context("a case needs an object, an edit or a recorded request")?;
            request(&object, self.before.map(|before| merged(&object, &before)).as_ref())
        };
        if let Some(overrides) = &self.request {
            json_patch::merge(&mut request, overrides);
        }
        let has_owners = |object| request[object]["metadata"].get("managedFields").is_some();
        let sets_only_user = |request: &Value| request.as_object().is_some_and(|it| it.keys().eq(["userInfo"]));
        let is_manifest = self.request.as_ref().is_none_or(sets_only_user)
            && self.recorded.is_none()
            && !has_owners("object")
            && !has_owners("oldObject")
            && self.lookups.iter().all(|exchange| exchange.fails.is_none())
            && !self.expect.mentions("lookup-failed");
        let settings = self.settings.unwrap_or(settings);
        Ok(Case { name: name.to_owned(), settings, request, lookups: self.lookups, expect: self.expect, is_manifest })
    }
}

fn merged(object: &Value, patch: &Value) -> Value {
    let mut object = object.clone();
    json_patch::merge(&mut object, patch);
    object
}
