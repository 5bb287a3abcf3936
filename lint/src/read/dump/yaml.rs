//! Cuts YAML into documents, and a list as kubectl prints it into its items, by their indentation.

use std::io::{BufRead, Read};

use super::part::{Cut, Emit, ObjectType, Stop};
use crate::read::failed_command;
use crate::read::partial_dump::{APPENDED, CUT_OFF, ONE_PAGE, is_one_page};
use crate::read::source::MAX_FILE_BYTES;

const KEYS_OF_A_LIST: [&str; 3] = ["apiVersion:", "items:", "kind:"];

pub(super) fn cut(input: &mut impl BufRead, first_line: u32, emit: &mut Emit<'_>) -> Result<(), Stop> {
    let mut document = Document::new(first_line);
    let mut line = Vec::new();
    for number in first_line..u32::MAX {
        line.clear();
        if input.by_ref().take(MAX_FILE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return document.finish(emit);
        }
        if let Some(message) = failed_command::stray_line(&line) {
            return Err(Stop::at(number, &message));
        }
        if line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).starts_with(b"---") {
            std::mem::replace(&mut document, Document::new(number)).finish(emit)?;
        }
        document.add(&mut line, number, emit)?;
    }
    Err(Stop::at(u32::MAX, "the file has too many lines"))
}

/// Lines that belong together.
struct Block {
    bytes: Vec<u8>,
    line: u32,
    /// That of its keys.
    indent: Option<usize>,
    object_type: ObjectType,
}

impl Block {
    fn new(line: u32) -> Self {
        Self { bytes: Vec::new(), line, indent: None, object_type: ObjectType::default() }
    }

    fn add(&mut self, line: &[u8]) -> Result<(), Stop> {
        if let Some((indent, content)) = content_of(line)
            && !line.starts_with(b"---")
            && *self.indent.get_or_insert(indent) == indent
        {
            for (key, value) in [("apiVersion: ", &mut self.object_type.0), ("kind: ", &mut self.object_type.1)] {
                if let Some(written) = content.strip_prefix(key.as_bytes()) {
                    *value = plain_word(written).to_owned();
                }
            }
        }
        self.bytes.extend_from_slice(line);
        Stop::unless_small(&self.bytes, self.line)
    }

    fn cut(self, list_type: ObjectType) -> Cut {
        Cut { bytes: self.bytes, line: self.line, column: 1, is_json: false, own_type: self.object_type, list_type }
    }
}

struct Document {
    /// All but the items.
    own: Block,
    state: State,
    /// Which of [`KEYS_OF_A_LIST`] it has had.
    has_key: [bool; KEYS_OF_A_LIST.len()],
    /// The first line that repeats one of them.
    second_start: Option<u32>,
}

enum State {
    NoList,
    AfterItemsKey,
    InItem { dash_at: usize, item: Block },
    AfterItems,
}

impl Document {
    fn new(line: u32) -> Self {
        Self { own: Block::new(line), state: State::NoList, has_key: Default::default(), second_start: None }
    }

    fn add(&mut self, line: &mut [u8], number: u32, emit: &mut Emit<'_>) -> Result<(), Stop> {
        self.refuse_second_dump(line, number)?;
        let content = content_of(line);
        let indent = content.map(|(indent, _)| indent);
        let is_dash = content.is_some_and(|(_, it)| it == b"-" || it.starts_with(b"- "));
        let is_items_key = line.strip_prefix(b"items:").is_some_and(|rest| content_of(rest).is_none());
        let starts_item = match &mut self.state {
            State::InItem { dash_at, item } if indent.is_none_or(|indent| indent > *dash_at) => return item.add(line),
            State::InItem { dash_at, .. } => is_dash && indent == Some(*dash_at),
            State::AfterItemsKey if indent.is_none() => return self.own.add(line),
            State::AfterItemsKey => is_dash,
            State::NoList | State::AfterItems => false,
        };
        let next = match (indent, &self.state) {
            (Some(dash_at), _) if starts_item => {
                // Without its dash, an item is a document whose columns are still right.
                line[dash_at] = b' ';
                let mut item = Block::new(number);
                item.add(line)?;
                State::InItem { dash_at, item }
            }
            (Some(indent), State::InItem { .. }) if indent > 0 || is_dash => {
                return Err(Stop::at(number, "this line is not indented as the items above it are"));
            }
            (_, State::InItem { .. } | State::AfterItems) => State::AfterItems,
            _ if is_items_key => State::AfterItemsKey,
            _ => State::NoList,
        };
        if !starts_item {
            self.own.add(line)?;
        }
        match std::mem::replace(&mut self.state, next) {
            State::InItem { item, .. } => emit(item.cut(self.own.object_type.clone())),
            _ => Ok(()),
        }
    }

    /// The lines of a second list would pass for the first one's own, and never be read.
    fn refuse_second_dump(&mut self, line: &[u8], number: u32) -> Result<(), Stop> {
        if let Some(at) = KEYS_OF_A_LIST.iter().position(|key| line.starts_with(key.as_bytes()))
            && std::mem::replace(&mut self.has_key[at], true)
        {
            self.second_start.get_or_insert(number);
        }
        match self.second_start {
            Some(line) if !matches!(self.state, State::NoList) => Err(Stop::at(line, APPENDED)),
            _ => Ok(()),
        }
    }

    fn finish(self, emit: &mut Emit<'_>) -> Result<(), Stop> {
        let Self { own, state, has_key: [.., has_kind], second_start } = self;
        match state {
            // It is not known to be of one type, and so is parsed.
            State::NoList if second_start.is_some() => {
                return emit(Block { object_type: ObjectType::default(), ..own }.cut(ObjectType::default()));
            }
            State::NoList | State::AfterItemsKey => return emit(own.cut(ObjectType::default())),
            State::InItem { item, .. } => emit(item.cut(own.object_type.clone()))?,
            State::AfterItems => {}
        }
        if !has_kind {
            Err(Stop::at(own.line, CUT_OFF))
        } else if crate::read::value(String::from_utf8_lossy(&own.bytes).as_ref()).is_some_and(|it| is_one_page(&it)) {
            Err(Stop::at(own.line, ONE_PAGE))
        } else {
            Ok(())
        }
    }
}

/// The indentation and the rest, unless the line is blank or a comment.
fn content_of(line: &[u8]) -> Option<(usize, &[u8])> {
    let content = line.trim_ascii();
    let indent = line.iter().take_while(|byte| **byte == b' ').count();
    (!content.is_empty() && !content.starts_with(b"#")).then_some((indent, content))
}

/// Empty where only a parser can tell.
fn plain_word(written: &[u8]) -> &str {
    let word = str::from_utf8(written).unwrap_or_default().trim().trim_matches(['"', '\'']);
    if word.bytes().all(|it| it.is_ascii_alphanumeric() || b"./-".contains(&it)) { word } else { "" }
}
