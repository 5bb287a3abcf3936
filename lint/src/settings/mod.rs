//! The policy's settings, from whichever file drives the cluster.

mod application;
mod choice;
mod document;
mod helm_release;
mod invisible;
mod manifests;
mod policies;
mod values;

use document::{Block, Document};
use fleet::Pick;
use node_autoscaling_policy::Policy;
use serde_json::Value;

use crate::read::{self, InputError, Source};
use crate::store::FluxKustomization;

pub struct Settings {
    pub policy: Policy,
    /// What cannot mean what was intended, and what could not be read.
    pub notes: Vec<InputError>,
    /// The file held no document, so these are the defaults.
    pub is_empty: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { policy: Policy::new(&Value::Null).expect("the defaults are valid"), notes: Vec::new(), is_empty: true }
    }
}

impl Settings {
    /// Unless one of the file's policies or releases is picked, they must all have the same settings.
    pub fn read(source: Source, pick: Pick<'_>) -> Result<Self, InputError> {
        Self::read_as_written(source.clone(), pick).map_err(|error| {
            invisible::cause_of(&error, &source, |mended| Self::read_as_written(mended, pick).err()).unwrap_or(error)
        })
    }

    fn read_as_written(source: Source, pick: Pick<'_>) -> Result<Self, InputError> {
        let Some(mut block) = block_in(source, pick)? else { return Ok(Self::default()) };
        let policy = Policy::new(&block.settings.to_json()).map_err(|error| {
            let span = block.span_of(error.pointer());
            let cause = block.warnings.iter().find(|warning| warning.span.line == span.line);
            block.error(span, format!("{error}{}", cause.map(|it| format!("; {}", it.message())).unwrap_or_default()))
        })?;
        let mut notes = std::mem::take(&mut block.notes);
        notes.extend(block.warnings.iter().map(|warning| block.error(warning.span, warning.message())));
        notes.extend(invisible::notes_on_values(&block));
        notes.extend(policy.settings_warnings().iter().map(|it| block.error(block.span_of(it.pointer()), it)));
        notes.sort_by_key(|note| note.place.line);
        Ok(Self { policy, notes, is_empty: false })
    }
}

pub fn read_policy(name: &str, text: &str) -> Result<Policy, InputError> {
    Ok(Settings::read(Source::file(name, text), Pick::NotNamed)?.policy)
}

/// The settings as JSON; null if the file has none.
pub fn read_settings(name: &str, text: &str) -> Result<Value, InputError> {
    Ok(block_in(Source::file(name, text), Pick::NotNamed)?.map(|block| block.settings.to_json()).unwrap_or_default())
}

fn block_in(source: Source, pick: Pick<'_>) -> Result<Option<Block>, InputError> {
    read::refuse_empty_pipe(&source)?;
    let file_name = source.name().to_owned();
    let file = read::documents(source).into_iter().map(Document::new).collect::<Result<Vec<_>, _>>()?;
    if file.is_empty() && pick.name().is_none() {
        return Ok(None);
    }
    let mut block = choice::settings(&file, &file_name, pick)?;
    let not_applied = file.iter().find_map(|it| FluxKustomization::read(&it.node, &it.location)?.note());
    block.notes.extend(not_applied.map(|(place, message)| InputError { place, message }));
    Ok(Some(block))
}
