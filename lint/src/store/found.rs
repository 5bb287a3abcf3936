//! Files that were found in a folder. Most of a repository's YAML is no manifest of ours, and that is no error.

use std::collections::HashMap;

use fleet::plan::shapes_machines;

use super::kinds::Kinds;
use super::manifests::Manifests;
use crate::read::{self, Location, Parsed, Place, Source, failed_command, template};
use crate::report::PassedOver;

impl Manifests {
    /// Adds what the file holds for the policy, and counts the rest as passed over.
    pub fn add_found(&mut self, source: Source, kinds: &Kinds, is_chart_template: bool) {
        let whole_file = |is_template| if is_template { PassedOver::Template } else { PassedOver::NothingToJudge };
        if source.is_too_large && !kinds.are_named_in(source.text()) {
            return self.pass_over(PassedOver::TooLarge);
        }
        if self.is_for_why && is_left_by_failed_dump(&source) {
            return self.add_whole_file(source);
        }
        if self.is_for_why && source.is_blank() {
            self.empty_files.push(Place::whole_file(source.name()));
        }
        if !source.text().contains("kind") && !source.text().contains("apiVersion") {
            return self.pass_over(whole_file(is_chart_template));
        }
        let documents = read::documents(source);
        let has_template = is_chart_template || documents.iter().any(|it| it.is_template);
        // Many templates parse as they are, with an action in quotes in the place of each value.
        let mut has_action = once_for_each_text(template::has_action);
        let is_template = |it: &Parsed| it.is_template || (has_template && has_action(&it.location));
        let (templates, plain): (Vec<_>, Vec<_>) = documents.into_iter().partition(is_template);

        let (first, known_errors) = (self.objects.len(), self.errors.len());
        match self.add_plain(plain, kinds, has_template) {
            Some(0) if !has_template && self.errors.len() == known_errors => {
                self.whole_files.push(first..self.objects.len());
            }
            Some(dropped) => {
                templates.iter().for_each(|_| self.pass_over(PassedOver::Template));
                (0..dropped).for_each(|_| self.pass_over(PassedOver::OtherDocument));
            }
            None => self.pass_over(whole_file(has_template)),
        }
    }

    /// Returns how many were not kept, or `None` if there was nothing to judge.
    fn add_plain(&mut self, documents: Vec<Parsed>, kinds: &Kinds, has_template: bool) -> Option<usize> {
        // The fault may have cut a document off from its type, so the whole file is asked unless part is a template.
        let broken = documents.iter().find(|document| document.content.is_err()).filter(|_| !has_template);
        let is_file_ours = broken.is_some_and(|document| kinds.are_named_in(document.location.source.text()));
        let mut names_our_kinds = once_for_each_text(|text| kinds.are_named_in(text));
        let (mut has_ours, mut dropped) = (false, 0);
        for document in documents {
            match document.content {
                Ok(node) => {
                    let manifest = self.new_manifest(document.location, node, document.warnings);
                    let is_ours = kinds.is_ours(&manifest) || !manifest.text_warnings(kinds).is_empty();
                    has_ours |= is_ours;
                    // The rest, such as large CustomResourceDefinitions, would only take memory.
                    let is_template = self.keeps_templates && shapes_machines(manifest.api_version(), manifest.kind());
                    if is_ours || is_template || kinds.is_worth_naming(&manifest) {
                        self.add_object(manifest);
                    } else {
                        dropped += 1;
                    }
                }
                Err(_) if is_file_ours || names_our_kinds(&document.location) => {
                    has_ours = true;
                    self.add_parsed(document);
                }
                Err(_) => dropped += 1,
            }
        }
        has_ours.then_some(dropped)
    }
}

/// Repositories have empty YAML files, so such a one is only noted.
fn is_left_by_failed_dump(source: &Source) -> bool {
    let first_line = source.text().lines().next().unwrap_or_default();
    (source.is_blank() && source.name().ends_with(".json"))
        || failed_command::stray_line(first_line.as_bytes()).is_some()
}

/// A list's items share their text, and there may be thousands of them.
fn once_for_each_text(test: impl Fn(&str) -> bool) -> impl FnMut(&Location) -> bool {
    let mut answers = HashMap::new();
    move |location| *answers.entry(location.extent.start).or_insert_with(|| test(location.text()))
}
