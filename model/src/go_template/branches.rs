//! Whether a template chooses by its data, or only copies it.

use super::parse::{BlockKind, Operand, Pipeline, TemplateNode};

/// What these give depends on what a value is, and is not simply that value in another form.
const DECIDING_FUNCTIONS: &str =
    "and or not empty default coalesce ternary eq ne lt le gt ge has hasKey contains hasPrefix hasSuffix";

pub(super) fn may_branch(nodes: &[TemplateNode]) -> bool {
    nodes.iter().any(|node| match node {
        TemplateNode::Text(_) => false,
        TemplateNode::Print(value) | TemplateNode::Assign { value, .. } => decides(value),
        TemplateNode::Block { kind: BlockKind::If | BlockKind::With, .. } => true,
        // A loop goes by how many items there are, whatever they hold.
        TemplateNode::Block { kind: BlockKind::Range, value, body, otherwise, .. } => {
            decides(value) || may_branch(body) || may_branch(otherwise)
        }
    })
}

fn decides(pipeline: &Pipeline) -> bool {
    let is_deciding = |operand: &Operand| match operand {
        Operand::Function(name) => DECIDING_FUNCTIONS.split(' ').any(|deciding| deciding == name),
        Operand::Nested(inner, _) => decides(inner),
        Operand::Literal(_) | Operand::Path(..) => false,
    };
    pipeline.iter().any(|command| looks_up_by_value(command) || command.iter().any(is_deciding))
}

/// An `index` whose key is not written out. With too few operands, the key comes down the pipeline.
fn looks_up_by_value(command: &[Operand]) -> bool {
    let [Operand::Function(name), _collection, keys @ ..] = command else { return false };
    name == "index" && (keys.is_empty() || keys.iter().any(|key| !matches!(key, Operand::Literal(_))))
}
