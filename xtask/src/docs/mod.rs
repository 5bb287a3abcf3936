//! The reference pages in `docs/`. Their fixed words are in `templates/`.

mod providers;
mod rules;
mod settings;

use anyhow::Result;

use crate::file::File;

pub(crate) fn files() -> Result<Vec<File>> {
    Ok(vec![
        File::markdown("docs/providers.md", &providers::page()),
        File::markdown("docs/rules.md", &rules::page()?),
        File::markdown("docs/settings.md", &settings::page()?),
    ])
}
