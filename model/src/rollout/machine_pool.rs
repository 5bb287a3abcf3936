//! The clouds' pools whose machines a MachinePool's new version may not replace.

use serde_json::Value;

use crate::Change;

/// Why a provider may keep a pool's machines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VersionIgnored {
    /// The version only chooses the image, and this pool names its own.
    PinnedImage,
    /// The provider changes the launch template, and starts no instance refresh.
    RefreshDisabled,
    /// The pool names its own image, and what this provider then does with a version is not known.
    Perhaps,
}

/// `kind` is that of the cloud's pool or of its template, and `specs` has the provider's fields.
pub fn version_ignored(kind: &str, specs: Change<&Value>) -> Option<VersionIgnored> {
    let keeps = |image: &str| specs.at(image).is_same() && !specs.at(image).after.is_null();
    match kind.trim_end_matches("Template") {
        "AWSMachinePool" if specs.at("/refreshPreferences/disable").after == true => {
            Some(VersionIgnored::RefreshDisabled)
        }
        "AWSMachinePool" if keeps("/awsLaunchTemplate/ami/id") => Some(VersionIgnored::PinnedImage),
        "AWSManagedMachinePool" if keeps("/awsLaunchTemplate/ami/id") => Some(VersionIgnored::Perhaps),
        "AzureMachinePool" if keeps("/template/image") => Some(VersionIgnored::Perhaps),
        _ => None,
    }
}
