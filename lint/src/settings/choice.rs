//! Which of a file's documents hold the settings. Other kinds, such as the RBAC beside a policy, are passed over.

use fleet::Pick;

use super::document::{Block, Document, refuse_lost_text};
use super::{application, helm_release, manifests, policies, values};
use crate::read::{InputError, Node, bounded};

const MAX_NAMES_LISTED: usize = 20;

enum Form<'d> {
    Bare,
    Values,
    Policy,
    HelmRelease,
    /// With one of its sources.
    Application(&'d Node),
}

/// How sure it is that a document is about this policy, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Named,
    /// The module or the chart may have been renamed.
    Possible,
    OnlyForScale,
    /// Only `--policy` picks it.
    Unlikely,
}

struct Candidate<'d> {
    document: &'d Document,
    form: Form<'d>,
    matches: Match,
}

/// The documents that are left after the pick must all have the same settings.
pub(super) fn settings(file: &[Document], file_name: &str, pick: Pick<'_>) -> Result<Block, InputError> {
    let wanted = pick.name();
    let mut candidates: Vec<_> = file.iter().flat_map(|document| candidates(document, file)).collect();
    let mut names: Vec<_> = candidates.iter().map(|it| it.document.name()).filter(|name| !name.is_empty()).collect();
    names.dedup();
    let names: Vec<_> = names.into_iter().take(MAX_NAMES_LISTED).map(bounded).collect();
    let names = if names.is_empty() { "none with a name".to_owned() } else { names.join(", ") };

    candidates.retain(|it| wanted.map_or(it.matches != Match::Unlikely, |name| it.document.name() == name));
    let best = candidates.iter().map(|it| it.matches).min();
    candidates.retain(|it| Some(it.matches) == best);
    let Some((first, others)) = candidates.split_first() else {
        return Err(match (wanted, file.first()) {
            (None, Some(manifest)) => manifests::in_place_of_settings(manifest),
            _ => {
                let message = format!("holds no policy named {:?}; it has {names}", wanted.unwrap_or_default());
                InputError::in_file(file_name, message)
            }
        });
    };
    let as_json = |it: &Block| if it.settings.is_null() { serde_json::json!({}) } else { it.settings.to_json() };
    let mut block = first.block(file)?;
    let settings = as_json(&block);
    for other in others {
        let other_block = other.block(file)?;
        if as_json(&other_block) != settings {
            return Err(
                other_block.error(other_block.start, disagreement(first, other, block.start.line, &names, pick))
            );
        }
        block.notes.extend(other_block.notes);
    }
    if candidates.iter().all(Candidate::has_no_kind) {
        manifests::note_beside_settings(file, &mut block);
    }
    Ok(block)
}

/// What to say at `second`, whose settings are not those that `first` has on `first_line`.
fn disagreement(first: &Candidate<'_>, second: &Candidate<'_>, first_line: u32, names: &str, pick: Pick<'_>) -> String {
    let (first_name, second_name) = (first.document.name(), second.document.name());
    if !first_name.is_empty() && !second_name.is_empty() && first_name != second_name {
        let choose = if pick == Pick::CannotName { "keep only one of" } else { "pick with --policy from" };
        return format!("these settings differ from those on line {first_line}; {choose} {names}");
    }
    let remedy = match (&first.form, &second.form) {
        (Form::Bare, Form::Bare) | (Form::Values, Form::Values) => {
            "Remove the --- between them, and write each key once"
        }
        _ => "Move all the settings into one, and remove the other",
    };
    format!(
        "this is a second document, whose settings differ from those on line {first_line}, and documents are not \
         merged. {remedy}"
    )
}

fn candidates<'d>(document: &'d Document, file: &[Document]) -> Vec<Candidate<'d>> {
    let node = &document.node;
    let release = |is_named, may_be_ours| match (is_named, may_be_ours) {
        (true, _) => Match::Named,
        (false, true) => Match::Possible,
        (false, false) => Match::Unlikely,
    };
    let (form, matches) = if node.at(&["kind"]).is_none() {
        (if values::is_values_file(node) { Form::Values } else { Form::Bare }, Match::Named)
    } else if policies::KINDS.contains(&document.kind()) {
        let module = node.text_at(&["spec", "module"]);
        let matches = release(module.is_empty() || values::is_our_name(module), true);
        (Form::Policy, if policies::is_only_for_scale(document) { Match::OnlyForScale } else { matches })
    } else if helm_release::is_one(document) {
        let is_named = values::is_our_name(helm_release::chart(document, file));
        (Form::HelmRelease, release(is_named, node.at(&["spec", "values"]).is_some_and(values::may_be_ours)))
    } else {
        let of_source = |source| {
            let matches = release(application::names_our_chart(source), application::may_have_our_values(source));
            Candidate { document, form: Form::Application(source), matches }
        };
        return application::chart_sources(document).into_iter().map(of_source).collect();
    };
    vec![Candidate { document, form, matches }]
}

impl Candidate<'_> {
    fn has_no_kind(&self) -> bool {
        matches!(self.form, Form::Bare | Form::Values)
    }

    fn block(&self, file: &[Document]) -> Result<Block, InputError> {
        let document = self.document;
        refuse_lost_text(&document.warnings, &document.location)?;
        let block = match self.form {
            Form::Bare => {
                manifests::refuse_fragment(document)?;
                Block { settings: document.node.clone(), ..document.block() }
            }
            Form::Values => values::settings(&document.node, document.block())?,
            Form::Policy => policies::settings(document)?,
            Form::HelmRelease => helm_release::settings(document, file)?,
            Form::Application(source) => application::settings(document, source)?,
        };
        // A ConfigMap may have added to them.
        refuse_lost_text(&block.warnings, &block.location)?;
        Ok(block)
    }
}
