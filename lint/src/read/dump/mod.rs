//! Reads a dump of a cluster as a stream, so that only one object is in memory at a time.
//!
//! This only cuts the text into parts. Each is then read as any manifest is, or passed over by its kind.

mod json;
mod leading;
mod page;
mod part;
mod yaml;

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use page::{Page, ServedObject};
pub(crate) use part::DumpPart;
use part::{Cut, Stop};
use serde_json::Value;

use super::input_error::InputError;
use super::source::{Place, Source};

/// Over twice what `kubectl get -o json` prints for the 150,000 pods that Kubernetes supports.
pub const MAX_DUMP_BYTES: u64 = 8 << 30;
/// A file up to this size is read whole, so that a list that was written by hand keeps its anchors.
pub const WHOLE_FILE_BYTES: usize = 2 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// One fault tends to repeat in every object.
const MAX_ERRORS: usize = 20;

pub struct Dump<R> {
    /// Names the file. It has no text.
    file: Source,
    input: R,
    whole_bytes: usize,
}

impl<R: Read> Dump<R> {
    /// `file` gives the name, and says whether it is piped. The input is UTF-8, or UTF-16 with a byte order mark.
    pub fn new(file: Source, input: R) -> Self {
        Self { file, input, whole_bytes: WHOLE_FILE_BYTES }
    }

    /// Cuts even a small file, for tests.
    pub fn always_cut(self) -> Self {
        Self { whole_bytes: 0, ..self }
    }

    /// Hands over each object whose kind is wanted. No error quotes the file, as it may hold secrets.
    pub fn objects(self, wants: impl Fn(&str) -> bool, mut keep: impl FnMut(Value)) -> Vec<InputError> {
        self.parts(|part, errors| {
            if part.object_type().is_some_and(|(_, kind)| !wants(&kind)) {
                return;
            }
            for document in part.documents() {
                match document.content {
                    Ok(node) if wants(node.text_at(&["kind"])) => keep(node.to_json()),
                    Ok(_) => {}
                    Err(unreadable) => errors.push(unreadable.at(&document.location)),
                }
            }
        })
    }

    pub(crate) fn parts(self, mut each: impl FnMut(DumpPart, &mut Vec<InputError>)) -> Vec<InputError> {
        let Self { file, input, whole_bytes } = self;
        let (mut errors, mut bounded) = (Vec::new(), input.take(MAX_DUMP_BYTES + 1));
        let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut bounded);
        let mut start = Vec::new();
        let ended = match text.by_ref().take(whole_bytes as u64 + 1).read_to_end(&mut start) {
            Ok(length) if length <= whole_bytes => {
                let whole = DumpPart::whole(&file, start);
                errors.extend(super::refuse_empty_pipe(whole.source()).err());
                each(whole, &mut errors);
                Ok(())
            }
            Ok(_) => {
                let mut rest = BufReader::with_capacity(BUFFER_BYTES, start.as_slice().chain(text));
                let mut emit = |cut: Cut| {
                    let line = cut.line;
                    each(DumpPart::new(&file, cut), &mut errors);
                    let message = "the rest of the file was not read, after so many errors";
                    if errors.len() < MAX_ERRORS { Ok(()) } else { Err(Stop::at(line, message)) }
                };
                json::cut(&mut rest, &mut emit).and_then(|line| yaml::cut(&mut rest, line, &mut emit))
            }
            Err(error) => Err(error.into()),
        };
        if bounded.limit() == 0 {
            errors.push(too_large(file.name()));
        } else if let Err(Stop { line, message }) = ended {
            let place =
                Place { line, column: line.map(|_| 1), is_piped: file.is_piped(), ..Place::whole_file(file.name()) };
            errors.push(InputError { place, message });
        }
        errors.iter_mut().for_each(|error| error.place.excerpt = None);
        errors
    }
}

/// The error for a dump past [`MAX_DUMP_BYTES`].
pub fn too_large(name: &str) -> InputError {
    InputError::in_file(name, format!("is larger than {} GiB; dump fewer kinds or namespaces", MAX_DUMP_BYTES >> 30))
}
