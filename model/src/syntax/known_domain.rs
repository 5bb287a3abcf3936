//! What can be said of a label key's domain while placeholders are still in the key.

use super::{label, template};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KnownDomain<'k> {
    /// The key has no domain.
    None,
    Whole(&'k str),
    /// The domain starts with a placeholder's value, and lies under this one.
    Under(&'k str),
}

impl<'k> KnownDomain<'k> {
    /// `None` if placeholders hide all of it.
    pub fn of(key: &'k str) -> Option<Self> {
        if !template::is_templated(key) {
            return Some(label::domain(key).map_or(Self::None, Self::Whole));
        }
        let (domain, _) = template::split_once(key, '/')?;
        if !template::is_templated(domain) {
            return Some(Self::Whole(domain));
        }
        let (_, after_placeholders) = domain.rsplit_once('}')?;
        after_placeholders.split_once('.').map(|(_, parent)| Self::Under(parent))
    }

    pub fn is_under(self, parent: &str) -> bool {
        matches!(self, Self::Whole(domain) | Self::Under(domain) if label::is_under(domain, parent))
    }

    pub fn may_be_under(self, parent: &str) -> bool {
        self.is_under(parent) || matches!(self, Self::Under(domain) if label::is_under(parent, domain))
    }

    /// What a verdict on the domain rests on: the key itself, unless that holds a placeholder.
    pub fn or_key(self, key: &'k str) -> &'k str {
        match self {
            Self::Whole(domain) | Self::Under(domain) if template::is_templated(key) => domain,
            _ => key,
        }
    }
}
