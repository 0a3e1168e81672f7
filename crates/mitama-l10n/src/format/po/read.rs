use super::{ASIDE, COLUMN, EMPTY, NAME, REACHED_BY, SPEAKERS_NAME};
use crate::Problem;
use crate::record::{Record, line_of};
use crate::work::column_named;
use std::ops::Range;

/// A message, as far as it has been read.
#[derive(Default)]
pub(super) struct Message {
    /// Its lines in the file, counted from 0, with its comments.
    pub lines: Range<usize>,
    /// The index of the line on which its latest field starts.
    pub field_line: usize,
    /// `msgctxt`, `msgid` and `msgstr`.
    fields: [Option<String>; 3],
    /// What its comments say.
    pub record: Record,
    column: usize,
    may_be_empty: bool,
    /// The latest `#|` line is part of the old `msgid`.
    in_old_source: bool,
    is_obsolete: bool,
    is_damaged: bool,
}

/// The records, and the header.
pub(crate) fn read(
    label: &str,
    po: &str,
    problems: &mut Vec<Problem>,
) -> (Vec<Record>, Option<String>) {
    let mut malformed = |line: usize, message: &str| {
        problems.push(Problem::error("malformed", format!("{label}: line {}", line + 1), message));
    };
    let (mut records, mut header) = (Vec::new(), None);
    let all = messages(po, &mut malformed).into_iter().enumerate();
    for (index, message) in all.filter(|(_, message)| !message.is_damaged) {
        match message.fields {
            [None, None, None] => {}
            [None, Some(source), Some(_)] if source.is_empty() => {
                let lines = po.lines().take(message.lines.end).skip(message.lines.start);
                // Whatever the file was in, an export is in UTF-8.
                let is_utf_8 = |text: &String| text.to_lowercase().contains("charset=utf-8");
                header = Some(lines.flat_map(|line| [line, "\n"]).collect()).filter(is_utf_8);
            }
            [id, source @ Some(_), Some(text)] if id.is_some() || message.is_obsolete => {
                let mut record = message.record;
                let text = Some(text).filter(|text| !text.is_empty() || message.may_be_empty);
                // Emptying `msgstr` takes the translation away, and brings back no earlier one.
                let counting = if text.is_some() { message.column } else { 0 };
                for hidden in counting..record.work.columns.len() {
                    let draft = record.work.columns[hidden].take();
                    record.work.note(&draft.unwrap_or_default());
                }
                record.work.columns[message.column] = text;
                record.is_aside |= message.is_obsolete;
                let place = format!("{label}: line {}", message.field_line + 1);
                records.push(Record { place, index, id, source, ..record });
            }
            _ if message.is_obsolete => {}
            _ => malformed(
                message.field_line,
                "this message needs its `msgctxt`, `msgid` and `msgstr`, in that order",
            ),
        }
    }
    (records, header)
}

pub(super) fn messages(po: &str, malformed: &mut impl FnMut(usize, &str)) -> Vec<Message> {
    let (mut messages, mut message) = (Vec::new(), Message::default());
    for (index, line) in po.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let line = line.trim_start();
        let (text, is_obsolete) = match line.strip_prefix("#~") {
            Some(rest) if rest.starts_with('|') => continue,
            Some(rest) => (rest.trim(), true),
            None => (line.trim_end(), false),
        };
        let (keyword, rest) = text.split_at(text.find(['"', ' ', '\t']).unwrap_or(text.len()));
        let field = ["msgctxt", "msgid", "msgstr"].iter().position(|known| *known == keyword);
        let latest = message.fields.iter().rposition(Option::is_some);
        let is_comment = text.starts_with('#');
        if is_comment && latest == Some(2)
            || field.is_some() && field <= latest
            || message.is_obsolete && !is_obsolete
            || is_obsolete && !message.is_obsolete && latest == Some(2)
        {
            messages.push(std::mem::take(&mut message));
        }
        if is_obsolete
            && !message.is_obsolete
            && latest.is_some_and(|latest| latest < 2)
            && message.lines.end > 0
        {
            continue;
        }
        let start = if message.lines.is_empty() { index } else { message.lines.start };
        message.lines = start..index + 1;
        message.is_obsolete |= is_obsolete;
        let outcome = match (field, latest) {
            _ if is_comment => {
                message.comment(&line[1..]);
                Ok(())
            }
            (Some(field), _) => {
                message.field_line = index;
                unquote(rest.trim_start(), message.fields[field].insert(String::new()))
            }
            (None, Some(field)) if keyword.is_empty() => {
                unquote(rest, message.fields[field].get_or_insert_default())
            }
            _ => Err("expected `msgctxt`, `msgid`, `msgstr`, a quoted line or a comment"),
        };
        if let Err(fault) = outcome {
            message.is_damaged = true;
            if !is_obsolete {
                malformed(index, fault);
            }
        }
    }
    messages.push(message);
    messages
}

impl Message {
    /// What one line says, if it is a comment.
    pub fn of_comment(line: &str) -> Record {
        let mut message = Self::default();
        line.trim_start().strip_prefix('#').inspect(|comment| message.comment(comment));
        message.record
    }

    /// Takes a line without its `#`.
    fn comment(&mut self, line: &str) {
        let work = &mut self.record.work;
        match line.split_at_checked(1).unwrap_or_default() {
            (":", position) => self.record.line = line_of(position).or(self.record.line),
            (",", flags) => {
                for flag in flags.split(',').map(str::trim).filter(|flag| !flag.is_empty()) {
                    work.is_fuzzy |= flag == "fuzzy";
                    work.flags.extend((flag != "fuzzy").then(|| flag.into()));
                }
            }
            ("|", old) => {
                let (keyword, text) = old.split_at(old.find('"').unwrap_or(old.len()));
                self.in_old_source =
                    keyword.trim() == "msgid" || keyword.trim().is_empty() && self.in_old_source;
                if self.in_old_source {
                    _ = unquote(text.trim_end(), work.old_source.get_or_insert_default());
                }
            }
            (".", text) => self.our_comment(text.trim()),
            (" ", note) => work.notes.push(note.into()),
            _ => work.notes.push(line.into()),
        }
    }

    fn our_comment(&mut self, text: &str) {
        let (key, value) = text.split_once(": ").unwrap_or((text, ""));
        let mut unquoted = String::new();
        let quoted = unquote(value, &mut unquoted).ok().map(|()| unquoted);
        match (key, column_named(key), quoted) {
            _ if text == ASIDE => self.record.is_aside = true,
            (EMPTY, ..) => self.may_be_empty = true,
            (
                "speaker" | "voice" | "option" | "title" | "battle" | SPEAKERS_NAME | REACHED_BY,
                ..,
            ) => {}
            (COLUMN, ..) => self.column = column_named(value).unwrap_or(0),
            (NAME, _, name @ Some(_)) => self.record.name = name,
            (_, Some(column), draft @ Some(_)) => self.record.work.columns[column] = draft,
            _ => self.record.work.notes.push(text.into()),
        }
    }
}

fn unquote(quoted: &str, out: &mut String) -> Result<(), &'static str> {
    const QUOTES: &str =
        "expected text in straight double quotes, with `\\\"` for a quote inside it";
    let (mut rest, mut bytes) = (quoted.strip_prefix('"').ok_or(QUOTES)?, Vec::new());
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\']).ok_or(QUOTES)?);
        bytes.extend_from_slice(plain.as_bytes());
        let Some(escape) = special.strip_prefix('\\') else {
            out.push_str(str::from_utf8(&bytes).map_err(|_| "these escapes do not spell UTF-8")?);
            return if special == "\"" { Ok(()) } else { Err(QUOTES) };
        };
        let digits = escape.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let named = || {
            let index = b"ntr\"\\abfv"
                .iter()
                .position(|letter| escape.as_bytes().first() == Some(letter))?;
            Some(b"\n\t\r\"\\\x07\x08\x0C\x0B"[index])
        };
        let byte = u8::from_str_radix(&escape[..digits], 8).ok().or_else(named);
        bytes.push(byte.ok_or("this `\\` starts no escape; write `\\\\` for a backslash")?);
        rest = &escape[digits.max(1)..];
    }
}
