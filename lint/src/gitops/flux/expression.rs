//! The `${…}` of Flux's envsubst, which is not quite the shell's.

use crate::gitops::pattern::{Dialect, Pattern};

const MAX_DEPTH: usize = 32;
/// Trimming tries a pattern on each prefix of the value.
const MAX_TRIMMED_BYTES: usize = 4096;
/// Longer ones come first. Flux has no `${VAR-default}`.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", ":", "=", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%", "%"];

pub(super) enum Part<'t> {
    Text(String),
    Expression(Expression<'t>),
}

pub(super) struct Expression<'t> {
    pub name: &'t str,
    pub operator: Operator,
    pub arguments: Vec<Part<'t>>,
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    /// `${#VAR}`
    Length,
    /// What follows the name, if anything.
    After(&'static str),
}

/// `None` if Flux cannot parse it. `$$` is a dollar sign, and `$VAR` without braces is text.
pub(super) fn parse(text: &str) -> Option<Vec<Part<'_>>> {
    let (mut parser, mut parts) = (Parser { rest: text, depth: 0 }, Vec::new());
    while !parser.rest.is_empty() {
        parts.push(parser.part(&[], &["$$"])?);
    }
    Some(parts)
}

struct Parser<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// Takes one or more.
    fn take_run(&mut self, character: char) -> Option<()> {
        self.rest = self.rest.strip_prefix(character)?.trim_start_matches(character);
        Some(())
    }

    /// An expression, or some text up to the next one or to one of `ends`. An escape stands for its second character.
    fn part(&mut self, ends: &[char], escapes: &[&str]) -> Option<Part<'t>> {
        if self.take("${") {
            return self.expression().map(Part::Expression);
        }
        let mut text = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with("${") && !self.rest.starts_with(ends) {
            let is_escaped = escapes.iter().any(|escape| self.rest.starts_with(escape));
            let mut characters = self.rest.chars();
            text.extend(characters.nth(usize::from(is_escaped)));
            self.rest = characters.as_str();
        }
        (!text.is_empty()).then_some(Part::Text(text))
    }

    fn expression(&mut self) -> Option<Expression<'t>> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= MAX_DEPTH)?;
        let is_length = self.take("#");
        let end = self.rest.find(|it: char| !it.is_alphanumeric() && it != '_').filter(|end| *end > 0)?;
        let name;
        (name, self.rest) = self.rest.split_at(end);
        let (operator, arguments) = if is_length {
            (Operator::Length, Vec::new())
        } else {
            let sign = OPERATORS.into_iter().find(|sign| self.take(sign)).unwrap_or_default();
            (Operator::After(sign), self.arguments(sign)?)
        };
        self.depth -= 1;
        self.take("}").then_some(Expression { name, operator, arguments })
    }

    fn arguments(&mut self, sign: &str) -> Option<Vec<Part<'t>>> {
        let mut arguments = Vec::new();
        match sign {
            _ if Operator::is_default_sign(sign) => {
                while !self.rest.starts_with('}') {
                    arguments.push(self.part(&['}'], &[])?);
                }
            }
            ":" => {
                arguments.push(self.part(&[':', '}'], &[])?);
                if self.take_run(':').is_some() {
                    arguments.push(self.part(&['}'], &[])?);
                }
            }
            "#" | "##" | "%" | "%%" => arguments.push(self.part(&['}'], &[])?),
            "/" | "//" | "/#" | "/%" => {
                let escapes = ["$$", "\\/", "\\\\"];
                arguments.push(self.part(&['/'], &escapes)?);
                self.take_run('/')?;
                if !self.rest.starts_with('}') {
                    arguments.push(self.part(&['}'], &escapes)?);
                }
            }
            _ => {}
        }
        Some(arguments)
    }
}

impl Operator {
    /// Flux takes `:?` and `:+` for defaults too.
    fn is_default_sign(sign: &str) -> bool {
        matches!(sign, "=" | ":=" | ":-" | ":?" | ":+")
    }

    /// Whether a value that is not empty passes through as it is.
    pub(super) fn keeps_value(self) -> bool {
        matches!(self, Self::After(sign) if sign.is_empty() || Self::is_default_sign(sign))
    }

    /// The expression as text again.
    pub(super) fn written(self, name: &str, arguments: &[String]) -> String {
        match self {
            Self::Length => format!("${{#{name}}}"),
            Self::After(sign) if self.keeps_value() => format!("${{{name}{sign}{}}}", arguments.concat()),
            Self::After(sign) => format!("${{{name}{sign}{}}}", arguments.join(&sign[..1])),
        }
    }

    /// `None` if the result is not worked out: it would cut a character in two, or take too much.
    pub(super) fn apply(self, value: &str, arguments: &[String], max_bytes: usize) -> Option<String> {
        let Self::After(sign) = self else { return Some(value.len().to_string()) };
        let argument = |at: usize| arguments.get(at).map_or("", String::as_str);
        let (first, rest) = value.split_at(value.ceil_char_boundary(value.len().min(1)));
        let reversed = |text: &str| text.chars().rev().collect::<String>();
        Some(match (sign, arguments) {
            (",", _) => first.to_lowercase() + rest,
            (",,", _) => value.to_lowercase(),
            ("^", _) => first.to_uppercase() + rest,
            ("^^", _) => value.to_uppercase(),
            (":", _) => substring(value, arguments)?.to_owned(),
            ("#" | "##", _) => without_prefix(value, argument(0), sign == "##")?.to_owned(),
            ("%" | "%%", _) => reversed(without_prefix(&reversed(value), &reversed(argument(0)), sign == "%%")?),
            ("/", _) => value.replacen(argument(0), argument(1), 1),
            ("//", _) if value.len().saturating_mul(argument(1).len()) > max_bytes => return None,
            ("//", _) => value.replace(argument(0), argument(1)),
            ("/#", [old, new]) => value.strip_prefix(old).map_or_else(|| value.to_owned(), |rest| new.clone() + rest),
            ("/%", [old, new]) => value.strip_suffix(old).map_or_else(|| value.to_owned(), |it| it.to_owned() + new),
            _ if value.is_empty() && self.keeps_value() => arguments.concat(),
            _ => value.to_owned(),
        })
    }
}

/// By bytes. A negative position or length counts from the end, and one that is no number leaves the value whole.
fn substring<'v>(value: &'v str, arguments: &[String]) -> Option<&'v str> {
    let Ok(numbers) = arguments.iter().map(|it| it.parse()).collect::<Result<Vec<isize>, _>>() else {
        return Some(value);
    };
    let from = |origin: usize, offset: isize| {
        if offset < 0 { value.len() } else { origin }.saturating_add_signed(offset).min(value.len())
    };
    let start = from(0, *numbers.first()?);
    let end = numbers.get(1).map_or(value.len(), |length| from(start, *length));
    value.get(start..end.max(start))
}

fn without_prefix<'v>(value: &'v str, pattern: &str, takes_longest: bool) -> Option<&'v str> {
    if value.len() > MAX_TRIMMED_BYTES {
        return None;
    }
    let pattern = Pattern::new(pattern, Dialect::Greedy);
    let mut ends = (1..=value.len()).filter(|end| value.get(..*end).is_some_and(|prefix| pattern.matches(prefix)));
    let end = if takes_longest { ends.next_back() } else { ends.next() };
    Some(&value[end.unwrap_or(0)..])
}
