//! Sections of the settings that an override can change key by key.

/// Defines a section with its defaults, and its twin for overrides, in which every key may be left out. An override's
/// value replaces the earlier one, unless `=>` names a function that merges the two.
///
/// A section with `#[serde(from)]` is read as its twin, which leaves one reader out of the module.
macro_rules! overridable_section {
    (@apply $field:expr, $value:ident) => { $field.clone_from($value) };
    (@apply $field:expr, $value:ident, $merge:path) => { $merge(&mut $field, $value.as_ref()) };
    (
        $(#[$attribute:meta])*
        $name:ident, $changes:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(=> $merge:path)?,)+
        }
        $(top_level_only { $(#[doc = $fixed_doc:literal])+ $fixed:ident: $fixed_type:ty, })?
    ) => {
        #[derive(Clone, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        $(#[$attribute])*
        pub(crate) struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)+
            $($(#[doc = $fixed_doc])+ pub $fixed: $fixed_type,)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ $($fixed: Default::default(),)? }
            }
        }

        #[derive(Default, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub(crate) struct $changes {
            $(
                $(#[doc = $doc])+
                #[serde(deserialize_with = "super::readers::given", skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )+
        }

        impl From<$changes> for $name {
            fn from(changes: $changes) -> Self {
                let mut section = Self::default();
                changes.apply_to(&mut section);
                section
            }
        }

        impl $changes {
            pub(super) fn apply_to(&self, section: &mut $name) {
                $(if let Some(value) = &self.$field {
                    overridable_section!(@apply section.$field, value $(, $merge)?);
                })+
            }
        }
    };
}
pub(super) use overridable_section;
