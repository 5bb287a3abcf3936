//! The wildcards of Go's libraries and of Git, which differ in what `*` and braces mean.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// Go's `path.Match`: `*` stays in one segment, and braces are text.
    Segments,
    /// Git's pathspecs and the shell's `${VAR#pattern}`: `*` takes slashes too, and braces are text.
    Greedy,
    /// gobwas/glob: `*` takes slashes too, and braces list alternatives.
    GreedyWithBraces,
    /// doublestar: only `**` takes slashes, and braces list alternatives.
    DoubleStar,
}

/// One that does not parse matches nothing, as in Argo CD and Flux.
pub(super) struct Pattern(Option<GlobSet>);

impl Pattern {
    pub(super) fn new(pattern: &str, dialect: Dialect) -> Self {
        let has_alternatives = matches!(dialect, Dialect::GreedyWithBraces | Dialect::DoubleStar);
        let (mut glob, mut characters, mut is_after_star) = (String::new(), pattern.chars(), false);
        while let Some(character) = characters.next() {
            match character {
                '\\' => glob.extend(std::iter::once('\\').chain(characters.next())),
                '*' if is_after_star && dialect != Dialect::DoubleStar => {}
                '{' | '}' if !has_alternatives => glob.extend(['\\', character]),
                _ => glob.push(character),
            }
            is_after_star = character == '*';
        }
        let built = GlobBuilder::new(&glob)
            .literal_separator(matches!(dialect, Dialect::Segments | Dialect::DoubleStar))
            .backslash_escape(true)
            .empty_alternates(true)
            .build();
        Self(built.ok().and_then(|glob| GlobSetBuilder::new().add(glob).build().ok()))
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|matcher| matcher.is_match(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dialect_has_its_own_star_and_braces() {
        let dialects = [Dialect::Segments, Dialect::Greedy, Dialect::GreedyWithBraces, Dialect::DoubleStar];
        for (pattern, text, expected) in [
            ("a/*", "a/b/c", [false, true, true, false]),
            ("a/**", "a/b/c", [false, true, true, true]),
            ("a/**/c", "a/c", [false, false, false, true]),
            ("{a,b}.yaml", "b.yaml", [false, false, true, true]),
            ("{a}", "{a}", [true, true, false, false]),
            ("[a", "[a", [false; 4]),
        ] {
            assert_eq!(dialects.map(|it| Pattern::new(pattern, it).matches(text)), expected, "{pattern}");
        }
    }
}
