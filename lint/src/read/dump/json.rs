//! Cuts JSON into objects. It follows only brackets and strings, and leaves the rest to whoever parses a part.

use std::io::BufRead;

use super::part::{Cut, Emit, ObjectType, Stop, type_in_json};
use crate::read::partial_dump::{ONE_PAGE, is_one_page};

/// Cuts the objects and arrays that the input starts with. Returns the line where they end, as YAML may follow.
pub(super) fn cut(input: &mut impl BufRead, emit: &mut Emit<'_>) -> Result<u32, Stop> {
    let mut cursor = Cursor { input, line: 1, column: 1 };
    loop {
        cursor.take_blank_lines()?;
        match cursor.input.fill_buf()?.trim_ascii_start().first() {
            Some(b'{') => cursor.object(emit)?,
            Some(b'[') => cursor.items(&ObjectType::default(), emit)?,
            _ => return Ok(cursor.line),
        }
    }
}

struct Cursor<'i, R> {
    input: &'i mut R,
    line: u32,
    column: u32,
}

impl<R: BufRead> Cursor<'_, R> {
    /// An object with `items` gives those, and any other itself.
    fn object(&mut self, emit: &mut Emit<'_>) -> Result<(), Stop> {
        self.peek(&mut Vec::new())?;
        let (line, column) = (self.line, self.column);
        let (mut bytes, mut is_list) = (Vec::new(), false);
        self.expect(b'{', &mut bytes)?;
        let mut is_first = true;
        while self.peek(&mut bytes)? != b'}' {
            if !std::mem::take(&mut is_first) {
                self.expect(b',', &mut bytes)?;
            }
            self.value(&mut bytes)?;
            let is_items = bytes.strip_suffix(br#""items""#).is_some_and(|before| !before.ends_with(b"\\"));
            self.expect(b':', &mut bytes)?;
            if is_items && !is_list && self.peek(&mut bytes)? == b'[' {
                is_list = true;
                self.items(&type_in_json(&bytes), emit)?;
                bytes.extend_from_slice(b"[]");
            } else {
                self.value(&mut bytes)?;
            }
        }
        self.expect(b'}', &mut bytes)?;
        if is_list {
            let has_more = serde_json::from_slice(&bytes).is_ok_and(|list| is_one_page(&list));
            return if has_more { Err(Stop::at(line, ONE_PAGE)) } else { Ok(()) };
        }
        let (own_type, list_type) = (type_in_json(&bytes), ObjectType::default());
        emit(Cut { bytes, line, column, is_json: true, own_type, list_type })
    }

    fn items(&mut self, list_type: &ObjectType, emit: &mut Emit<'_>) -> Result<(), Stop> {
        self.expect(b'[', &mut Vec::new())?;
        let mut last_length = None;
        while self.peek(&mut Vec::new())? != b']' {
            if last_length.is_some() {
                self.expect(b',', &mut Vec::new())?;
                self.peek(&mut Vec::new())?;
            }
            let (line, column) = (self.line, self.column);
            let mut bytes = Vec::with_capacity(last_length.unwrap_or(0));
            self.value(&mut bytes)?;
            last_length = Some(bytes.len());
            let own_type = type_in_json(&bytes);
            if own_type == ObjectType::default() && list_type.1.is_empty() && bytes.starts_with(b"{") {
                return Err(Stop::at(line, "this item has no kind; if its list has one, put that before the items"));
            }
            emit(Cut { bytes, line, column, is_json: true, own_type, list_type: list_type.clone() })?;
        }
        self.expect(b']', &mut Vec::new())
    }

    fn value(&mut self, taken: &mut Vec<u8>) -> Result<(), Stop> {
        match self.peek(taken)? {
            b'{' | b'[' | b'"' => {
                let mut nesting = Nesting::default();
                self.take(taken, |bytes| nesting.end_in(bytes))
            }
            b',' | b':' | b']' | b'}' => Err(Stop::at(self.line, "expected a JSON value")),
            _ => self.take(taken, |bytes| bytes.iter().position(|it| b",:]} \t\r\n".contains(it))),
        }
    }

    fn expect(&mut self, mark: u8, taken: &mut Vec<u8>) -> Result<(), Stop> {
        if self.peek(taken)? != mark {
            return Err(Stop::at(self.line, &format!("expected '{}' in this JSON", char::from(mark))));
        }
        self.take(taken, |_| Some(1))
    }

    /// Takes any space, and returns the byte after it.
    fn peek(&mut self, taken: &mut Vec<u8>) -> Result<u8, Stop> {
        self.take(taken, |bytes| bytes.iter().position(|it| !it.is_ascii_whitespace()))?;
        Ok(self.input.fill_buf()?[0])
    }

    /// Leaves the indentation of the next line, which matters if that is YAML.
    fn take_blank_lines(&mut self) -> Result<(), Stop> {
        loop {
            let bytes = self.input.fill_buf()?;
            let space = &bytes[..bytes.len() - bytes.trim_ascii_start().len()];
            let is_all_space = space.len() == bytes.len();
            let length = if is_all_space { Some(space.len()) } else { memchr::memrchr(b'\n', space).map(|at| at + 1) };
            match length {
                None | Some(0) => return Ok(()),
                _ => self.take(&mut Vec::new(), |_| length)?,
            }
        }
    }

    /// Moves bytes to `taken`, up to the end that `end_in` finds in one of the buffers that it is shown.
    fn take(&mut self, taken: &mut Vec<u8>, mut end_in: impl FnMut(&[u8]) -> Option<usize>) -> Result<(), Stop> {
        let first_line = self.line;
        loop {
            let bytes = self.input.fill_buf()?;
            if bytes.is_empty() {
                return Err(Stop::at(first_line, "the file ends inside this JSON; was the dump cut off?"));
            }
            let end = end_in(bytes);
            let passed = &bytes[..end.unwrap_or(bytes.len())];
            self.line = self.line.saturating_add(memchr::memchr_iter(b'\n', passed).count() as u32);
            let (start, column) = memchr::memrchr(b'\n', passed).map_or((0, self.column), |at| (at + 1, 1));
            let is_first_of_char = |byte: &&u8| !matches!(byte, 0x80..=0xbf);
            self.column = column.saturating_add(passed[start..].iter().filter(is_first_of_char).count() as u32);
            taken.extend_from_slice(passed);
            let length = passed.len();
            self.input.consume(length);
            Stop::unless_small(taken, first_line)?;
            if end.is_some() {
                return Ok(());
            }
        }
    }
}

/// How far inside an object, an array or a string the reading is.
#[derive(Default)]
struct Nesting {
    depth: usize,
    is_in_string: bool,
    /// The last buffer ended in a backslash.
    is_escaped: bool,
}

impl Nesting {
    fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = usize::from(std::mem::take(&mut self.is_escaped));
        loop {
            let rest = bytes.get(at..)?;
            at += 1 + if self.is_in_string {
                memchr::memchr2(b'"', b'\\', rest)?
            } else {
                rest.iter().position(|it| matches!(it, b'"' | b'{' | b'}' | b'[' | b']'))?
            };
            match bytes[at - 1] {
                b'\\' => {
                    self.is_escaped = at == bytes.len();
                    at += 1;
                }
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' | b'[' => self.depth += 1,
                _ => self.depth -= 1,
            }
            if self.depth == 0 && !self.is_in_string {
                return Some(at);
            }
        }
    }
}
