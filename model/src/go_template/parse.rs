//! From a template's text to its tree.

use serde_json::Value;

use super::not_understood::NotUnderstood;

const MAX_DEPTH: usize = 32;

pub(super) enum TemplateNode {
    Text(String),
    Print(Pipeline),
    /// `$name := …`, or with `=` to a variable that exists.
    Assign {
        name: String,
        is_new: bool,
        value: Pipeline,
    },
    Block {
        kind: BlockKind,
        names: Vec<String>,
        value: Pipeline,
        body: Vec<TemplateNode>,
        otherwise: Vec<TemplateNode>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockKind {
    If,
    With,
    Range,
}

/// Commands, each of which hands its result to the next as the last argument.
pub(super) type Pipeline = Vec<Vec<Operand>>;

pub(super) enum Operand {
    Literal(Value),
    Function(String),
    /// A variable, or the dot if its name is empty, and the fields below it.
    Path(String, Vec<String>),
    Nested(Pipeline, Vec<String>),
}

#[derive(PartialEq)]
enum Token<'t> {
    Text(&'t str),
    Open,
    Close,
    /// A keyword, a function, a number, a variable or a chain of fields.
    Word(&'t str),
    String(String),
    /// With the fields that follow a closing bracket.
    Mark(&'t str),
}

type ParseResult<T> = Result<T, NotUnderstood>;

fn malformed<T>() -> ParseResult<T> {
    Err(NotUnderstood::Malformed)
}

pub(super) fn template(text: &str) -> ParseResult<Vec<TemplateNode>> {
    let mut tokens = tokens(text)?;
    tokens.reverse();
    let mut parser = Parser { tokens, depth: 0 };
    let nodes = parser.nodes()?;
    if parser.tokens.is_empty() { Ok(nodes) } else { malformed() }
}

fn tokens(mut rest: &str) -> ParseResult<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    while let Some((text, action)) = rest.split_once("{{") {
        let trimmed = action.strip_prefix('-').filter(|it| it.starts_with(is_space));
        tokens.push(Token::Text(if trimmed.is_some() { text.trim_end_matches(is_space) } else { text }));
        rest = action_tokens(trimmed.unwrap_or(action), &mut tokens)?;
    }
    tokens.push(Token::Text(rest));
    Ok(tokens)
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}

/// Returns the text after the action.
fn action_tokens<'t>(mut rest: &'t str, tokens: &mut Vec<Token<'t>>) -> ParseResult<&'t str> {
    let comment = rest.trim_start_matches(is_space).strip_prefix("/*").and_then(|it| it.split_once("*/"));
    rest = comment.map_or(rest, |(_, after)| after);
    let start = tokens.len();
    tokens.push(Token::Open);
    loop {
        rest = rest.trim_start_matches(is_space);
        let after = rest.strip_prefix("}}").or_else(|| Some(rest.strip_prefix("-}}")?.trim_start_matches(is_space)));
        if let Some(after) = after {
            tokens.push(Token::Close);
            tokens.truncate(if comment.is_some() { start } else { tokens.len() });
            return Ok(after);
        }
        let word_length =
            |text: &str| text.find(|c: char| !c.is_alphanumeric() && !"_.$-".contains(c)).unwrap_or(text.len());
        let (token, length) = match rest.as_bytes() {
            [b'"' | b'`', ..] => string(rest).map_or_else(malformed, Ok)?,
            [b':', b'=', ..] => (Token::Mark(":="), 2),
            [b'(' | b'|' | b',' | b'=', ..] => (Token::Mark(&rest[..1]), 1),
            [b')', ..] => (Token::Mark(&rest[..=word_length(&rest[1..])]), 1 + word_length(&rest[1..])),
            _ if word_length(rest) == 0 => return malformed(),
            _ => (Token::Word(&rest[..word_length(rest)]), word_length(rest)),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

/// Go's escapes that JSON lacks are not understood.
fn string(text: &str) -> Option<(Token<'_>, usize)> {
    if let Some(raw) = text.strip_prefix('`') {
        return raw.find('`').map(|end| (Token::String(raw[..end].to_owned()), end + 2));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    Some((Token::String(value), strings.byte_offset()))
}

struct Parser<'t> {
    /// The next is the last.
    tokens: Vec<Token<'t>>,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn take(&mut self, token: &Token<'t>) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    fn expect(&mut self, token: &Token<'t>) -> ParseResult<()> {
        if self.take(token) { Ok(()) } else { malformed() }
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { Err(NotUnderstood::TooDeep) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    /// Stops at an `else` or an `end`, or when the tokens run out.
    fn nodes(&mut self) -> ParseResult<Vec<TemplateNode>> {
        let mut nodes = Vec::new();
        while let Some(token) = self.tokens.pop() {
            nodes.push(match (token, self.tokens.last()) {
                (Token::Text(text), _) => TemplateNode::Text(text.to_owned()),
                (_, Some(Token::Word("else" | "end"))) => break,
                _ => self.action()?,
            });
        }
        Ok(nodes)
    }

    fn action(&mut self) -> ParseResult<TemplateNode> {
        let keywords = [("if", BlockKind::If), ("with", BlockKind::With), ("range", BlockKind::Range)];
        if let Some((_, kind)) = keywords.into_iter().find(|(word, _)| self.take(&Token::Word(word))) {
            return self.deeper(|parser| parser.block(kind));
        }
        let node = match self.tokens[..] {
            [.., Token::Mark(mark @ (":=" | "=")), Token::Word(name)] => {
                self.tokens.truncate(self.tokens.len() - 2);
                TemplateNode::Assign { name: name.to_owned(), is_new: mark == ":=", value: self.pipeline()? }
            }
            _ => TemplateNode::Print(self.pipeline()?),
        };
        self.expect(&Token::Close).map(|()| node)
    }

    fn block(&mut self, kind: BlockKind) -> ParseResult<TemplateNode> {
        let mut names = Vec::new();
        while let [.., Token::Mark(":=" | ","), Token::Word(name)] = self.tokens[..] {
            names.push(name.to_owned());
            self.tokens.truncate(self.tokens.len() - 2);
        }
        let value = self.pipeline()?;
        self.expect(&Token::Close)?;
        let (body, mut otherwise) = (self.nodes()?, Vec::new());
        if self.take(&Token::Word("else")) {
            if !self.take(&Token::Close) {
                // In `else if`, the inner block's end is this one's too.
                return Ok(TemplateNode::Block { kind, names, value, body, otherwise: vec![self.action()?] });
            }
            otherwise = self.nodes()?;
        }
        self.expect(&Token::Word("end"))?;
        self.expect(&Token::Close).map(|()| TemplateNode::Block { kind, names, value, body, otherwise })
    }

    fn pipeline(&mut self) -> ParseResult<Pipeline> {
        let mut commands = vec![self.command()?];
        while self.take(&Token::Mark("|")) {
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    fn command(&mut self) -> ParseResult<Vec<Operand>> {
        let mut operands = Vec::new();
        while let Some(token) =
            self.tokens.pop_if(|it| matches!(it, Token::Word(_) | Token::String(_) | Token::Mark("(")))
        {
            operands.push(match token {
                Token::Word(word) => word_operand(word),
                Token::String(text) => Operand::Literal(text.into()),
                _ => match (self.deeper(Self::pipeline)?, self.tokens.pop()) {
                    (inner, Some(Token::Mark(close))) if close.starts_with(')') => {
                        Operand::Nested(inner, fields(close))
                    }
                    _ => return malformed(),
                },
            });
        }
        if operands.is_empty() { malformed() } else { Ok(operands) }
    }
}

fn word_operand(word: &str) -> Operand {
    if word.starts_with(['.', '$']) {
        return Operand::Path(word.split('.').next().unwrap_or_default().to_owned(), fields(word));
    }
    match serde_json::from_str(word) {
        Ok(literal @ (Value::Bool(_) | Value::Number(_))) => Operand::Literal(literal),
        _ if word == "nil" => Operand::Literal(Value::Null),
        _ => Operand::Function(word.to_owned()),
    }
}

fn fields(chain: &str) -> Vec<String> {
    chain.split('.').skip(1).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
