//! Charts that nothing names.

use super::*;

#[test]
fn a_chart_is_rendered_with_its_own_values() {
    let repository = Repository::with_chart(&[]);
    let plan = repository.edit("chart/values.yaml", "34.1", "34.2").plan();
    assert_eq!(plan, ["chart: release-name replace at chart/values.yaml:1"]);
    repository.reset().write("prod.yaml", "version: v1.34.2").is_unread(
        &[],
        "prod.yaml",
        "may hold values for chart/Chart.yaml",
    );
}

#[test]
fn a_template_that_its_own_values_turn_off_is_unknown() {
    let template = format!("{{{{ if .Values.on }}}}\n{}{{{{ end }}}}", workers("more", "v1.34.1"));
    let repository = Repository::with_chart(&[("chart/templates/more.yaml", &template)]);
    repository.edit("chart/templates/more.yaml", "34.1", "34.2");
    repository.is_unread(&[], "chart/templates/more.yaml", "gives nothing of chart/templates/more.yaml");
}

#[test]
fn a_local_dependency_needs_no_fetching() {
    let parent = "apiVersion: v2\nname: prod\nversion: 1.0.0\ndependencies: [{name: fleet, version: 1.0.0, repository: 'file://../chart'}]";
    let repository = Repository::with_chart(&[("prod/Chart.yaml", parent)]);
    let plan = repository.edit("chart/values.yaml", "34.1", "34.2").plan();
    assert_eq!(plan, ["prod: release-name replace at chart/values.yaml:1"]);
}

#[test]
fn a_file_that_a_template_reads_is_a_part_of_its_chart() {
    let template = workers("more", "{{ .Files.Get \"version.txt\" }}");
    let repository =
        Repository::with_chart(&[("chart/templates/more.yaml", &template), ("chart/version.txt", "v1.34.1")]);
    assert_eq!(repository.write("chart/version.txt", "v1.34.2").plan(), ["chart: more replace at chart/version.txt:1"]);
}

#[test]
fn a_kustomization_may_inflate_a_chart() {
    let listing = "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: chart, releaseName: a, valuesFile: values.yaml}]";
    let repository =
        Repository::with_chart(&[("prod/kustomization.yaml", listing), ("prod/values.yaml", "version: v1.33.1")]);
    assert_eq!(repository.edit("prod/values.yaml", "33.1", "33.2").plan(), ["prod: a replace at prod/values.yaml:1"]);
}

#[test]
fn helms_message_is_passed_on() {
    let repository = Repository::with_chart(&[]);
    repository.edit(
        "chart/templates/workers.yaml",
        "{{ .Values.version }}",
        "{{ required \"set the size\" .Values.size }}",
    );
    repository.is_unread(&[], "chart/templates/workers.yaml", "set the size");
}

#[test]
fn beside_values_that_nothing_names_its_own_are_not_enough() {
    let repository = Repository::with_chart(&[("chart/values-prod.yaml", "version: v1.33.1")]);
    repository.edit("chart/templates/workers.yaml", "metadata", "# a\nmetadata");
    repository.is_unread(&[], "chart/templates/workers.yaml", "and not with chart/values-prod.yaml");
}
