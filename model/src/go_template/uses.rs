//! Which of its data a template can read, even where it cannot be run.

use super::parse::{self, BlockKind, Operand, Pipeline, TemplateNode};

/// A variable and the fields below it, as in `["builtin", "cluster", "name"]`. An empty one is all of the data.
pub type FieldChain = Vec<String>;

/// Each chain of fields that the template names. One that does not parse here may read anything.
pub fn fields_used(template: &str) -> Vec<FieldChain> {
    let mut chains = Vec::new();
    match parse::template(template) {
        Ok(nodes) => add_of_nodes(&nodes, Dot::AllOfTheData, &mut chains),
        Err(_) => chains.push(FieldChain::new()),
    }
    chains
}

/// What `.` stands for.
#[derive(Clone, Copy, PartialEq)]
enum Dot {
    AllOfTheData,
    /// Inside `range` and `with`: a part of a value that some other chain has named.
    Part,
}

fn add_of_nodes(nodes: &[TemplateNode], dot: Dot, chains: &mut Vec<FieldChain>) {
    for node in nodes {
        match node {
            TemplateNode::Text(_) => {}
            TemplateNode::Print(value) | TemplateNode::Assign { value, .. } => add_of_pipeline(value, dot, chains),
            TemplateNode::Block { kind, value, body, otherwise, .. } => {
                add_of_pipeline(value, dot, chains);
                add_of_nodes(body, if *kind == BlockKind::If { dot } else { Dot::Part }, chains);
                add_of_nodes(otherwise, dot, chains);
            }
        }
    }
}

fn add_of_pipeline(pipeline: &Pipeline, dot: Dot, chains: &mut Vec<FieldChain>) {
    for operand in pipeline.iter().flatten() {
        match operand {
            Operand::Path(name, fields) if name == "$" || (name.is_empty() && dot == Dot::AllOfTheData) => {
                chains.push(fields.clone());
            }
            Operand::Nested(inner, _) => add_of_pipeline(inner, dot, chains),
            Operand::Path(..) | Operand::Literal(_) | Operand::Function(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn used(text: &str) -> Vec<String> {
        fields_used(text).iter().map(|chain| chain.join(".")).collect()
    }

    #[test]
    fn a_dot_outside_a_loop_is_all_of_the_data() {
        assert_eq!(used("a.b {{ range .x.y }}{{ . }}{{ $.z }}{{ $v.w }}{{ end }} c.d"), ["x.y", "z"]);
        assert_eq!(used("{{ with .x }}{{ else }}{{ toJson . }}{{ end }}{{ index $ `a` }}"), ["x", "", ""]);
    }

    #[test]
    fn a_keyword_in_a_comment_or_a_string_opens_no_block() {
        assert_eq!(used("{{/* with .a */}}{{ `range` }}{{ `{{ with .b }}` }}{{ index . `c` }}"), [""]);
    }

    #[test]
    fn a_template_that_does_not_parse_may_read_anything() {
        assert_eq!(used("{{ define `a` }}{{ .b }}{{ end }}"), [""]);
    }
}
