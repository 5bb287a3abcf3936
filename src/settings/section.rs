//! Sections of the settings that an override can change key by key.

use serde::{Deserialize, Deserializer};

/// Defines a section with its defaults, and its twin for overrides, in which every key may be left out.
macro_rules! overridable_section {
    (
        $name:ident, $changes:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr,)+
        }
        $(top_level_only { $(#[doc = $fixed_doc:literal])+ $fixed:ident: $fixed_type:ty, })?
    ) => {
        #[derive(Clone, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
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
                #[serde(deserialize_with = "super::section::given", skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )+
        }

        impl $changes {
            pub(super) fn apply_to(&self, section: &mut $name) {
                $(if let Some(value) = &self.$field {
                    section.$field.clone_from(value);
                })+
            }
        }
    };
}
pub(super) use overridable_section;

/// Tells a key that is null, which lifts a bound, from one that is left out.
pub(super) fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}
