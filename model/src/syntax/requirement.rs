//! Requirements on a label, as Karpenter's `scheduling.Requirement` combines them.

use std::collections::BTreeSet;

/// Deprecated keys, each with the one that Karpenter reads in its place.
const ALIASES: [(&str, &str); 5] = [
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
];

/// The key under which Karpenter files a requirement or a label. kube-scheduler knows no aliases.
pub fn normalized_key(key: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, current)| current)
}

/// Why a requirement cannot be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    UnknownOperator,
    NoValues,
    NotOneNumber,
}

/// What a label may be. The default allows anything.
#[derive(Clone, Debug, Default)]
pub struct Allowed<'a> {
    /// `None` for any value.
    only: Option<BTreeSet<&'a str>>,
    except: BTreeSet<&'a str>,
    /// The lowest and the highest integer. With these, any other text is ruled out.
    bounds: Option<(i128, i128)>,
    must_exist: bool,
}

impl<'a> Allowed<'a> {
    pub fn new(operator: &str, values: &[&'a str]) -> Result<Self, Error> {
        const HIGHEST: i128 = i64::MAX as i128;
        let (any, present) = (Self::default(), Self { must_exist: true, ..Self::default() });
        let number = || match values {
            [text] => text.parse::<i64>().ok().filter(|number| *number >= 0).map(i128::from).ok_or(Error::NotOneNumber),
            _ => Err(Error::NotOneNumber),
        };
        Ok(match operator {
            "In" if values.is_empty() => return Err(Error::NoValues),
            "In" => Self::one_of(values),
            "NotIn" => Self { except: set_of(values), ..any },
            "Exists" => present,
            "DoesNotExist" => Self { only: Some(BTreeSet::new()), ..any },
            // No label's value starts with a minus.
            "Gt" => Self { bounds: Some((number()? + 1, HIGHEST)), ..present },
            "Gte" => Self { bounds: Some((number()?, HIGHEST)), ..present },
            "Lt" => Self { bounds: Some((0, number()? - 1)), ..present },
            "Lte" => Self { bounds: Some((0, number()?)), ..present },
            _ => return Err(Error::UnknownOperator),
        })
    }

    /// What `In` allows, or with one value a label.
    pub fn one_of(values: &[&'a str]) -> Self {
        Self { only: Some(set_of(values)), must_exist: true, ..Self::default() }
    }

    /// What both allow. Its cost goes by the size of `other`, so a long list can be folded.
    pub fn intersection(mut self, other: &Self) -> Self {
        match (&mut self.only, &other.only) {
            (Some(own), Some(others)) => own.retain(|value| others.contains(value)),
            (None, others) => self.only.clone_from(others),
            (Some(_), None) => {}
        }
        self.except.extend(&other.except);
        self.bounds = match (self.bounds, other.bounds) {
            (Some(own), Some(others)) => Some((own.0.max(others.0), own.1.min(others.1))),
            (own, others) => own.or(others),
        };
        self.must_exist |= other.must_exist;
        self
    }

    pub fn allows(&self, value: &str) -> bool {
        let is_within =
            |(lowest, highest)| value.parse::<i64>().is_ok_and(|it| (lowest..=highest).contains(&it.into()));
        self.only.as_ref().is_none_or(|only| only.contains(value))
            && !self.except.contains(value)
            && self.bounds.is_none_or(is_within)
    }

    /// Whether a Node that lacks the label matches, as kube-scheduler sees it. Karpenter forgets this: where no value
    /// is left, it goes on as if `DoesNotExist` had been written.
    pub fn allows_absence(&self) -> bool {
        !self.must_exist
    }

    /// The values that are left, in order, if an `In`, a label or `DoesNotExist` has listed them.
    pub fn listed(&self) -> Option<impl Iterator<Item = &'a str>> {
        Some(self.only.as_ref()?.iter().copied().filter(|value| self.allows(value)))
    }

    /// Whether `other` allows every value that this does. Absence is no value.
    pub fn is_within(&self, other: &Self) -> bool {
        if let Some(mut listed) = self.listed() {
            return listed.all(|value| other.allows(value));
        }
        if let Some(listed) = other.listed() {
            let is_own_integer = |text: &&str| is_plain_integer(text) && self.allows(text);
            return self.count() == Some(listed.filter(is_own_integer).count());
        }
        let is_in_bounds = |(lowest, highest)| self.bounds.is_some_and(|own| lowest <= own.0 && own.1 <= highest);
        other.bounds.is_none_or(is_in_bounds) && !other.except.iter().any(|value| self.allows(value))
    }

    /// Whether some values are taken out by name, and no list says which are left.
    pub fn is_open_with_exceptions(&self) -> bool {
        self.only.is_none() && !self.except.is_empty()
    }

    /// One value that it allows. Where any text will do, that is `any_text`.
    pub fn example(&self, any_text: &str) -> Option<String> {
        if let Some(mut listed) = self.listed() {
            return listed.next().map(str::to_owned);
        }
        let (lowest, highest) = self.bounds.unwrap_or((0, i64::MAX.into()));
        let mut candidates = [any_text.to_owned()].into_iter().chain((lowest..=highest).map(|it| it.to_string()));
        candidates.find(|value| self.allows(value))
    }

    /// How many values are left, or `None` if there is no end to them. An integer counts once, however it is spelled.
    pub fn count(&self) -> Option<usize> {
        if let Some(listed) = self.listed() {
            return Some(listed.count());
        }
        let (lowest, highest) = self.bounds?;
        let is_taken_out = |text: &&&str| {
            is_plain_integer(text) && text.parse::<i64>().is_ok_and(|it| (lowest..=highest).contains(&it.into()))
        };
        let integers = u32::try_from((highest - lowest + 1).max(0)).ok()?;
        Some(integers as usize - self.except.iter().filter(is_taken_out).count())
    }
}

/// For text that is an integer: whether it has no sign and no leading zero.
fn is_plain_integer(text: &str) -> bool {
    text == "0" || text.starts_with(|first| matches!(first, '1'..='9'))
}

/// Collecting would sort first, which adds much code to the module.
fn set_of<'a>(values: &[&'a str]) -> BTreeSet<&'a str> {
    let mut set = BTreeSet::new();
    set.extend(values);
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_of(requirements: &[(&str, &[&'static str])]) -> Allowed<'static> {
        let each = requirements.iter().map(|(operator, values)| Allowed::new(operator, values).unwrap());
        each.fold(Allowed::default(), |all, one| all.intersection(&one))
    }

    #[test]
    fn lists_and_bounds_combine() {
        let allowed = all_of(&[("In", &["2", "4", "8", "a"]), ("NotIn", &["4"]), ("Lte", &["8"]), ("Gt", &["2"])]);
        assert_eq!(allowed.listed().unwrap().collect::<Vec<_>>(), ["8"]);
        assert_eq!(all_of(&[("Gte", &["2"]), ("Lt", &["5"]), ("NotIn", &["3", "03", "9"])]).count(), Some(2));
        assert_eq!([all_of(&[("Lt", &["0"])]).count(), all_of(&[("Gt", &["0"])]).count()], [Some(0), None]);
    }

    #[test]
    fn one_set_is_within_another_only_if_no_value_escapes() {
        let two_to_three = all_of(&[("Gt", &["1"]), ("Lt", &["4"])]);
        assert!(two_to_three.is_within(&all_of(&[("In", &["2", "3", "a"])])));
        assert!(!two_to_three.is_within(&all_of(&[("In", &["2", "03"])])));
        assert!(two_to_three.is_within(&all_of(&[("Gt", &["0"]), ("NotIn", &["4", "a"])])));
        assert!(!two_to_three.is_within(&all_of(&[("Gt", &["2"])])));
        assert!(all_of(&[("NotIn", &["a", "b"])]).is_within(&all_of(&[("NotIn", &["a"])])));
        assert!(!all_of(&[("NotIn", &["a"])]).is_within(&all_of(&[("NotIn", &["a", "b"])])));
        assert!(!all_of(&[("Exists", &[])]).is_within(&all_of(&[("DoesNotExist", &[])])));
    }

    #[test]
    fn only_not_in_and_does_not_exist_allow_absence() {
        assert!(all_of(&[("NotIn", &["a"]), ("DoesNotExist", &[])]).allows_absence());
        for other in ["In", "Exists", "Gt", "Gte", "Lt", "Lte"] {
            assert!(!all_of(&[("NotIn", &["a"]), (other, &["1"])]).allows_absence(), "{other}");
        }
    }
}
