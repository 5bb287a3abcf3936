//! Patches of a class that a setting depends on, and that could not be run.

use model::objects::patched::{NotRun, WhyNotRun};
use model::text::Quoted;

use super::{Context, Observation, Report};

pub(super) fn not_run(
    cx: &Context<'_, '_>,
    is_relevant: fn(&NotRun<'_>) -> bool,
    setting: &str,
    report: &mut Report<'_>,
) {
    for patch in cx.object.patched.iter().flat_map(|patched| &patched.not_run).filter(|it| is_relevant(it)) {
        let (cause, remedy) = match patch.cause {
            WhyNotRun::TooMuchWork => ("takes too much work", "Give the Cluster smaller variables."),
            WhyNotRun::NotUnderstood => ("could not be run", "Have the class's schema restrict its variables."),
            WhyNotRun::External => ("is external", "Have its extension restrict its variables."),
        };
        report.add(Observation {
            is_only_a_warning: patch.cause != WhyNotRun::TooMuchWork,
            is_shared: true,
            ..Observation::new(
                &patch.path,
                &[patch.patch],
                format_args!(
                    "the class's patch {} {cause}, so its result was not held to {setting}.",
                    Quoted(patch.patch)
                ),
                format_args!("{remedy}"),
            )
        });
    }
}
