//! How a user says which of several policies, or Clusters, is meant.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pick<'n> {
    Named(&'n str),
    /// None was named, though a flag could have.
    #[default]
    NotNamed,
    /// There is no flag, as in the playground, so the others must be taken out of the input.
    CannotName,
}

impl<'n> Pick<'n> {
    pub fn by_flag(value: Option<&'n str>) -> Self {
        value.map_or(Self::NotNamed, Self::Named)
    }

    pub fn name(self) -> Option<&'n str> {
        match self {
            Self::Named(name) => Some(name),
            Self::NotNamed | Self::CannotName => None,
        }
    }
}
