//! Label keys, values and domains.

const MAX_NAME: usize = 63;
const MAX_DOMAIN: usize = 253;
pub const MAX_KEY: usize = MAX_DOMAIN + 1 + MAX_NAME;

pub const RESERVED_DOMAINS: [&str; 2] = ["kubernetes.io", "k8s.io"];

/// What a key's name and a value must look like, for messages.
pub const FORM: &str = "at most 63 letters, digits, '-', '_' or '.', alphanumeric at both ends";

/// The domain, if the key has one, and the name.
pub fn split(key: &str) -> (Option<&str>, &str) {
    match key.bytes().position(|byte| byte == b'/') {
        Some(slash) => (Some(&key[..slash]), &key[slash + 1..]),
        None => (None, key),
    }
}

pub fn domain(key: &str) -> Option<&str> {
    split(key).0
}

pub fn name(key: &str) -> &str {
    split(key).1
}

/// The key's name, if its domain is exactly `domain`.
pub fn name_under<'k>(key: &'k str, domain: &str) -> Option<&'k str> {
    key.strip_prefix(domain)?.strip_prefix('/')
}

/// What Cluster API and Karpenter take for the domain: the whole key if it has no slash.
pub fn prefix(key: &str) -> &str {
    domain(key).unwrap_or(key)
}

/// Whether `domain` is `parent` or one of its subdomains.
pub fn is_under(domain: &str, parent: &str) -> bool {
    domain.strip_suffix(parent).is_some_and(|head| head.is_empty() || head.ends_with('.'))
}

/// Whether the key lies in the domains that Kubernetes keeps for itself.
pub fn is_reserved(key: &str) -> bool {
    domain(key).is_some_and(|domain| RESERVED_DOMAINS.iter().any(|reserved| is_under(domain, reserved)))
}

pub fn is_key(key: &str) -> bool {
    let (domain, name) = split(key);
    domain.is_none_or(is_domain) && !name.is_empty() && is_value(name)
}

pub fn is_value(value: &str) -> bool {
    let fits = value.len() <= MAX_NAME;
    value.is_empty() || (fits && is_word(value, |byte| byte.is_ascii_alphanumeric(), b"-_."))
}

pub fn is_domain(domain: &str) -> bool {
    let is_lower_or_digit = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    domain.len() <= MAX_DOMAIN && domain.split('.').all(|part| is_word(part, is_lower_or_digit, b"-"))
}

/// Letters, with `joiners` allowed anywhere but at the ends.
fn is_word(text: &str, is_letter: impl Fn(u8) -> bool, joiners: &[u8]) -> bool {
    text.bytes().next().is_some_and(&is_letter)
        && text.bytes().next_back().is_some_and(&is_letter)
        && text.bytes().all(|byte| is_letter(byte) || joiners.contains(&byte))
}
