//! The plan, placed in its files.

use fleet::plan::{Effect, Machines, Size};
use serde::Serialize;

use crate::read::Place;

#[derive(Serialize)]
pub struct Plan {
    /// How many objects that have machines were compared.
    pub planned: usize,
    pub changes: Vec<Change>,
    /// False if some of the input could not be read, so that changes may be missing.
    #[serde(skip)]
    pub is_whole: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    #[serde(flatten)]
    pub place: Place,
    /// `Cluster` for a part of a topology, and [`Change::FILE`] for input that could not be compared.
    pub kind: String,
    pub namespace: String,
    pub cluster: Option<String>,
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub control_plane: bool,
    /// Set where several environments use the same names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub effects: Vec<Effect>,
    pub before: Option<Size>,
    pub after: Option<Size>,
    pub machines: Machines,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Serialize)]
pub struct Cause {
    #[serde(flatten)]
    pub place: Place,
    pub path: String,
    /// What it would do, if nothing held it up.
    pub effect: Effect,
    pub message: String,
    /// Whether the place is in the base, which a pull request does not show.
    #[serde(skip)]
    pub is_in_base: bool,
}

impl Plan {
    pub fn has(&self, effect: Effect) -> bool {
        self.changes.iter().any(|change| change.effects.contains(&effect))
    }
}

impl Change {
    pub const FILE: &str = "File";

    pub(crate) fn of_file(place: Place, message: String, is_in_base: bool) -> Self {
        let place = Place { excerpt: None, ..place };
        Self {
            kind: Self::FILE.to_owned(),
            namespace: String::new(),
            cluster: None,
            name: place.file.clone(),
            control_plane: false,
            folder: None,
            effects: vec![Effect::Unknown],
            before: None,
            after: None,
            machines: Machines { added: None, replaced: None, deleted: None },
            pace: None,
            nodes: Vec::new(),
            causes: vec![Cause {
                place: place.clone(),
                path: String::new(),
                effect: Effect::Unknown,
                message,
                is_in_base,
            }],
            place,
        }
    }
}
