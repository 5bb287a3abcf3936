//! Which of its data a template can read, even where it cannot be run.

/// A variable and the fields below it, as in `["builtin", "cluster", "name"]`. An empty one is all of the data.
pub type FieldChain = Vec<String>;

/// Each chain of fields that the template names.
///
/// It errs toward too many: a field of a loop's item is taken for one of the data's too.
pub fn fields_used(template: &str) -> Vec<FieldChain> {
    let Some((_, actions)) = template.split_once("{{") else { return Vec::new() };
    // Inside these the dot is part of a value that some other chain has named.
    let moves_dot = |word: &str| matches!(word, "range" | "with");
    let (mut chains, mut blocks) = (Vec::new(), Vec::new());
    for action in actions.split("{{") {
        // A string may hold the closing braces, so a doubtful action runs to the last of them.
        let action = action.rsplit_once("}}").map_or(action, |(inside, _)| inside);
        let mut words =
            action.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).filter(|it| !it.is_empty()).peekable();
        let keyword = words.peek().copied().unwrap_or_default();
        if keyword == "else" {
            blocks.last_mut().into_iter().for_each(|has_moved| *has_moved = false);
        }
        for word in words {
            let chain = word.strip_prefix('$').filter(|it| it.is_empty() || it.starts_with('.'));
            let is_moved_dot = word == "." && blocks.contains(&true);
            if let Some(chain) = chain.or(word.starts_with('.').then_some(word)).filter(|_| !is_moved_dot) {
                chains.push(chain.split('.').filter(|it| !it.is_empty()).map(str::to_owned).collect());
            }
        }
        match keyword {
            "if" | "range" | "with" | "define" | "block" => blocks.push(moves_dot(keyword)),
            "end" => _ = blocks.pop(),
            _ => {}
        }
    }
    chains
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_outside_a_loop_is_all_of_the_data() {
        let used = |text| fields_used(text).iter().map(|chain| chain.join(".")).collect::<Vec<_>>();
        assert_eq!(used("a.b {{ range .x.y }}{{ . }}{{ $.z }}{{ $v.w }}{{ end }} c.d"), ["x.y", "z"]);
        assert_eq!(used("{{ with .x }}{{ else }}{{ toJson . }}{{ end }}{{ index $ `a` }}"), ["x", "", ""]);
    }
}
